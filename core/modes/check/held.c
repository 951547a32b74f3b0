/* Freed memory is held back, poisoned, so that its addresses stay known as freed. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/arith.h"
#include "base/error.h"
#include "base/log.h"
#include "checker.h"
#include "memory/pool.h"
#include "program/program.h"

enum { MOST_HELD = 16384, WATCHED_BLOCKS = 64, WATCHED_WORDS = 64 << 10, SCANNED_WORDS = 512 };

static ferry_block *take_oldest(ferry_checker *checker)
{
    ferry_block *oldest = TAILQ_LAST(&checker->held, ferry_blocks);
    if (oldest) {
        TAILQ_REMOVE(&checker->held, oldest, among_checked);
        checker->held_count--;
        checker->held_bytes -= oldest->memory.bytes;
    }
    return oldest;
}

/* The pool takes no lock that is ever held while the checker's is taken. */
static void release_beyond(ferry_checker *checker, size_t count, size_t bytes)
{
    while (checker->held_count > count || (checker->held_count > 1 && checker->held_bytes > bytes))
        ferry_pool_put(take_oldest(checker));
}

static size_t words_of(const ferry_block *block)
{
    return ferry_min(ferry_div_up(block->bytes, 4), block->memory.bytes / 4);
}

ferry_status ferry_checker_poison(ferry_checker *checker, const ferry_block *block)
{
    return ferry_checker_finish(checker, ferry_checker_fill(checker, &block->memory, 0,
                                                            FERRY_CHECK_POISON, words_of(block)));
}

void ferry_checker_hold_back(ferry_block *block)
{
    ferry_checker *checker = block->device->checker;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    pthread_mutex_lock(&checker->lock);
    if (!block->device->lost && ferry_checker_poison(checker, block) == FERRY_OK) {
        TAILQ_INSERT_HEAD(&checker->held, block, among_checked);
        block->is_pointed_to = false;
        checker->held_count++;
        checker->held_bytes += block->memory.bytes;
        release_beyond(checker, MOST_HELD, block->device->info->memory_bytes / 4);
    } else {
        ferry_pool_put(block);
    }
    pthread_mutex_unlock(&checker->lock);
    ferry_attempt_end(&attempt, FERRY_OK);
}

void ferry_checker_release_held(ferry_device *device)
{
    pthread_mutex_lock(&device->checker->lock);
    release_beyond(device->checker, 0, 0);
    pthread_mutex_unlock(&device->checker->lock);
}

static ferry_status fetch(ferry_checker *checker, const ferry_block *block, size_t offset, void *to,
                          size_t bytes)
{
    return ferry_checker_finish(
        checker, ferry_checker_copy(checker, &block->memory, offset, to, bytes, false));
}

static ferry_status verify_poison(ferry_checker *checker, const ferry_block *block,
                                  const ferry_kernel *kernel, uint32_t *words)
{
    size_t count = ferry_min(words_of(block), WATCHED_WORDS), at = 0;
    FERRY_TRY(fetch(checker, block, 0, words, count * sizeof *words));
    while (at < count && words[at] == FERRY_CHECK_POISON)
        at++;
    if (at == count)
        return FERRY_OK;
    FERRY_TRY(ferry_checker_poison(checker, block));
    return ferry_fail(FERRY_ERR_INVALID,
                      "FERRY_CHECK: kernel '%s'%s wrote to the allocation of %zu bytes at %p, at "
                      "offset %zu, after it was freed.",
                      kernel->name,
                      block->memory.kind == FERRY_MEM_DEVICE ? "" : ", or the host before it,",
                      block->bytes, (void *)block->address, at * sizeof *words);
}

/* Whether the kernel read through the address cannot be told, so this only warns, and once. */
static void note_address(ferry_checker *checker, const ferry_kernel *kernel, size_t index,
                         uint64_t word)
{
    if (!ferry_checker_looks_like_address(word))
        return;
    for (ferry_block *at = TAILQ_FIRST(&checker->held); at; at = TAILQ_NEXT(at, among_checked)) {
        if (word - at->start < at->bytes && !at->is_pointed_to) {
            at->is_pointed_to = true;
            ferry_log(FERRY_LOG_WARNING,
                      "FERRY_CHECK: kernel '%s': the memory of argument %zu holds the address "
                      "%#" PRIx64 ", in memory that was freed. Reading there gives poison.",
                      kernel->name, index, word);
        }
    }
}

static ferry_status scan_arguments(ferry_checker *checker, const ferry_kernel *kernel,
                                   const ferry_plugin_launch *request)
{
    for (size_t i = 0; i < request->arg_count; i++) {
        const ferry_plugin_arg *arg = &request->args[i];
        if (arg->kind != FERRY_ARG_PTR || !arg->memory)
            continue;
        uint64_t words[SCANNED_WORDS];
        const ferry_block *block = FERRY_CONTAINER(ferry_block, memory, (uintptr_t)arg->memory);
        size_t bytes = ferry_min(block->bytes - arg->offset, sizeof words);
        FERRY_TRY(fetch(checker, block, arg->offset, words, bytes));
        for (size_t at = 0; at < bytes / sizeof *words; at++)
            note_address(checker, kernel, i, words[at]);
    }
    return FERRY_OK;
}

ferry_status ferry_checker_verify_held(ferry_checker *checker, const ferry_kernel *kernel,
                                       const ferry_plugin_launch *request)
{
    if (checker->held_count == 0 || !request->indirect || !checker->device->info->has_usm)
        return FERRY_OK;
    uint32_t *words = malloc(WATCHED_WORDS * sizeof *words);
    ferry_status status = words ? scan_arguments(checker, kernel, request) : ferry_fail_no_memory();
    size_t age = 0;
    for (ferry_block *at = TAILQ_FIRST(&checker->held); at && status == FERRY_OK;
         at = TAILQ_NEXT(at, among_checked))
        if (age++ < WATCHED_BLOCKS || at->is_pointed_to)
            status = verify_poison(checker, at, kernel, words);
    free(words);
    return status;
}
