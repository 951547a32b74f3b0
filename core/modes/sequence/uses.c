#include <stdlib.h>

#include "base/error.h"
#include "memory/table.h"
#include "sequence.h"

static int by_life(const void *left, const void *right)
{
    const ferry_use *a = left, *b = right;
    return (a->life > b->life) - (a->life < b->life);
}

void ferry_sequence_merge_uses(ferry_sequence *sequence)
{
    if (sequence->use_count == 0)
        return;
    ferry_use *uses = sequence->uses;
    qsort(uses, sequence->use_count, sizeof *uses, by_life);
    size_t kept = 1;
    for (size_t i = 1; i < sequence->use_count; i++) {
        if (uses[i].life != uses[kept - 1].life)
            uses[kept++] = uses[i];
        else if (uses[i].is_scratch)
            ferry_block_unpin(uses[i].block);
    }
    sequence->use_count = kept;
}

static ferry_status refuse_freed(uintptr_t address)
{
    return ferry_fail(FERRY_ERR_INVALID,
                      "the sequence uses the memory at %#zx, which was freed. Keep memory for as "
                      "long as its sequence runs, or record again.",
                      (size_t)address);
}

ferry_status ferry_sequence_add_use(ferry_sequence *sequence, const ferry_plugin_memory *memory)
{
    if (!memory)
        return FERRY_OK;
    if (sequence->use_count == sequence->use_capacity) {
        size_t capacity = 2 * sequence->use_capacity + 16;
        ferry_use *uses = reallocarray(sequence->uses, capacity, sizeof *uses);
        if (!uses)
            return ferry_fail_no_memory();
        sequence->uses = uses;
        sequence->use_capacity = capacity;
    }
    ferry_block *block = FERRY_CONTAINER(ferry_block, memory, (uintptr_t)memory);
    ferry_use use = {block, block->start, block->life, block->role == FERRY_BLOCK_INTERNAL};
    if (use.is_scratch && !ferry_block_pin(block))
        return refuse_freed(use.address);
    sequence->uses[sequence->use_count++] = use;
    return FERRY_OK;
}

static void unpin_uses(const ferry_use *uses, size_t count, bool scratch)
{
    for (size_t i = 0; i < count; i++)
        if (uses[i].is_scratch == scratch)
            ferry_block_unpin(uses[i].block);
}

void ferry_sequence_release_uses(ferry_sequence *sequence)
{
    unpin_uses(sequence->uses, sequence->use_count, true);
    free(sequence->uses);
}

/* A later allocation may have the same address, but not the same life. */
static bool pin_again(const ferry_use *use)
{
    ferry_block *block;
    ferry_table_pin(use->address, use->address + 1, &block);
    if (block && block->life == use->life)
        return true;
    ferry_block_unpin(block);
    return false;
}

ferry_status ferry_sequence_pin(ferry_sequence *sequence)
{
    for (size_t i = 0; i < sequence->use_count; i++) {
        const ferry_use *use = &sequence->uses[i];
        if (!use->is_scratch && !pin_again(use)) {
            unpin_uses(sequence->uses, i, false);
            return refuse_freed(use->address);
        }
    }
    return FERRY_OK;
}

void ferry_sequence_unpin(ferry_sequence *sequence)
{
    unpin_uses(sequence->uses, sequence->use_count, false);
}
