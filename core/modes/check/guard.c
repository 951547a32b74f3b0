/* Poison in new memory, and guards around it. The guards lie outside `block->memory`, so the rest
 * of the core, and the user, see the same bounds and alignment as without them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "checker.h"
#include "program/program.h"

enum { GUARD_BYTES = 512 }; /* a multiple of what any driver aligns device memory to */

typedef struct guards {
    unsigned char before[GUARD_BYTES], after[GUARD_BYTES];
} guards;

/* Memory without an address has no guard before it, since its offsets are the driver's own. */
static size_t bytes_before(const ferry_block *block)
{
    return block->guarded.address ? GUARD_BYTES : 0;
}

ferry_status ferry_checker_alloc(ferry_block *block)
{
    const ferry_device *device = block->device;
    ferry_plugin_memory whole = block->memory;
    whole.bytes += sizeof(guards);
    if (whole.bytes > device->info->max_alloc_bytes)
        return device->plugin->memory_alloc(device->handle, &block->memory);
    FERRY_TRY(device->plugin->memory_alloc(device->handle, &whole));
    block->guarded = whole;
    block->memory.state = whole.state;
    block->memory.address = whole.address ? (char *)whole.address + bytes_before(block) : NULL;
    block->memory.native = whole.native == whole.address ? block->memory.address : whole.native;
    return FERRY_OK;
}

/* No two blocks have the same guards, or a copy that overruns both would go unseen. No byte is 0 or
 * 255, which are the likeliest to be written. */
static void make_guards(const ferry_block *block, guards *made)
{
    uint64_t state = block->start;
    for (size_t i = 0; i < sizeof *made; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        ((unsigned char *)made)[i] = (unsigned char)(128 + (state >> 57) % 127);
    }
}

static ferry_status move_guards(ferry_checker *checker, const ferry_block *block, guards *host,
                                bool to_device)
{
    size_t before = bytes_before(block);
    FERRY_TRY(ferry_checker_copy(checker, &block->guarded, 0, host->before, before, to_device));
    return ferry_checker_copy(checker, &block->guarded, before + block->bytes, host->after,
                              GUARD_BYTES, to_device);
}

static ferry_status write_guards(ferry_checker *checker, const ferry_block *block)
{
    guards made;
    make_guards(block, &made);
    return ferry_checker_finish(
        checker, block->guarded.bytes ? move_guards(checker, block, &made, true) : FERRY_OK);
}

static ferry_status arm(ferry_checker *checker, const ferry_block *block)
{
    FERRY_TRY(ferry_checker_poison(checker, block));
    return write_guards(checker, block);
}

ferry_status ferry_checker_block_born(ferry_block *block)
{
    ferry_checker *checker = block->device->checker;
    pthread_mutex_lock(&checker->lock);
    TAILQ_INSERT_HEAD(&checker->blocks, block, among_checked);
    checker->block_count++;
    ferry_status status = block->role == FERRY_BLOCK_IMPORT ? FERRY_OK : arm(checker, block);
    pthread_mutex_unlock(&checker->lock);
    return ferry_device_note(block->device, status);
}

void ferry_checker_block_died(ferry_block *block)
{
    ferry_checker *checker = block->device->checker;
    pthread_mutex_lock(&checker->lock);
    TAILQ_REMOVE(&checker->blocks, block, among_checked);
    checker->block_count--;
    pthread_mutex_unlock(&checker->lock);
}

static void name_argument(const ferry_block *block, const ferry_plugin_launch *request, char *text,
                          size_t capacity)
{
    for (size_t i = request->arg_count; i-- > 0;)
        if (request->args[i].kind == FERRY_ARG_PTR && request->args[i].memory == &block->memory)
            snprintf(text, capacity, " (argument %zu)", i);
}

static ferry_status explain_damage(const ferry_block *block, const guards *seen, const guards *made,
                                   const ferry_kernel *kernel, const ferry_plugin_launch *request)
{
    size_t first = 0;
    while (first < GUARD_BYTES && seen->after[first] == made->after[first])
        first++;
    bool is_after = first < GUARD_BYTES;
    for (first = is_after ? first : 0; !is_after && seen->before[first] == made->before[first];)
        first++;
    char argument[48] = "";
    name_argument(block, request, argument, sizeof argument);
    return ferry_fail(
        FERRY_ERR_INVALID,
        "FERRY_CHECK: kernel '%s'%s wrote %s of the allocation of %zu bytes at %p%s, at offset "
        "%td. Test each index against the size: a launch is rounded up to whole groups.",
        kernel->name, block->memory.kind == FERRY_MEM_DEVICE ? "" : ", or the host before it,",
        is_after ? "past the end" : "before the start", block->bytes, (void *)block->address,
        argument, (ptrdiff_t)first + (is_after ? (ptrdiff_t)block->bytes : -GUARD_BYTES));
}

static ferry_status read_all_guards(ferry_checker *checker, guards *seen)
{
    for (ferry_block *at = TAILQ_FIRST(&checker->blocks); at; at = TAILQ_NEXT(at, among_checked)) {
        make_guards(at, seen);
        if (at->guarded.bytes)
            FERRY_TRY(move_guards(checker, at, seen, false));
        seen++;
    }
    return FERRY_OK;
}

static ferry_status judge_all_guards(ferry_checker *checker, const guards *seen,
                                     const ferry_kernel *kernel, const ferry_plugin_launch *request)
{
    ferry_status status = FERRY_OK;
    for (ferry_block *at = TAILQ_FIRST(&checker->blocks); at; at = TAILQ_NEXT(at, among_checked)) {
        guards made;
        make_guards(at, &made);
        if (memcmp(seen, &made, sizeof made) != 0) {
            FERRY_TRY(write_guards(checker, at));
            status = explain_damage(at, seen, &made, kernel, request);
        }
        seen++;
    }
    return status;
}

ferry_status ferry_checker_verify_guards(ferry_checker *checker, const ferry_kernel *kernel,
                                         const ferry_plugin_launch *request)
{
    guards *seen = calloc(checker->block_count + 1, sizeof *seen);
    if (!seen)
        return ferry_fail_no_memory();
    ferry_status status = ferry_checker_finish(checker, read_all_guards(checker, seen));
    if (status == FERRY_OK)
        status = judge_all_guards(checker, seen, kernel, request);
    free(seen);
    return status;
}
