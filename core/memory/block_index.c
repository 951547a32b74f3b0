#include "block_index.h"

#include <stdlib.h>
#include <string.h>

enum { LEAF_CAPACITY = 128 };

typedef struct leaf {
    size_t count;
    ferry_index_entry blocks[LEAF_CAPACITY];
} leaf;

/* The last entry that starts at or before the address, else the first. */
static size_t place_of(const ferry_index_entry *entries, size_t count, uintptr_t address)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low = entries[low + count / 2].start <= address ? low + count / 2 : low;
    return low;
}

static void insert_at(ferry_index_entry *entries, size_t *count, size_t at, ferry_index_entry added)
{
    memmove(entries + at + 1, entries + at, (*count - at) * sizeof *entries);
    entries[at] = added;
    ++*count;
}

static void remove_at(ferry_index_entry *entries, size_t *count, size_t at)
{
    --*count;
    memmove(entries + at, entries + at + 1, (*count - at) * sizeof *entries);
}

ferry_block *ferry_block_index_find(const ferry_block_index *index, uintptr_t start, uintptr_t end)
{
    if (index->count == 0)
        return NULL;
    const leaf *in = index->leaves[place_of(index->leaves, index->count, end - 1)].item;
    ferry_block *block = in->blocks[place_of(in->blocks, in->count, end - 1)].item;
    return block->start < end && start < block->end ? block : NULL;
}

static leaf *add_leaf(ferry_block_index *index, size_t at, uintptr_t start)
{
    if (index->count == index->capacity) {
        size_t capacity = 2 * index->capacity + 4;
        ferry_index_entry *leaves = reallocarray(index->leaves, capacity, sizeof *leaves);
        if (!leaves)
            return NULL;
        index->leaves = leaves;
        index->capacity = capacity;
    }
    leaf *added = calloc(1, sizeof *added);
    if (added)
        insert_at(index->leaves, &index->count, at, (ferry_index_entry){start, added});
    return added;
}

static bool make_room(ferry_block_index *index, uintptr_t start)
{
    enum { HALF = LEAF_CAPACITY / 2 };
    if (index->count == 0)
        return add_leaf(index, 0, start) != NULL;
    size_t at = place_of(index->leaves, index->count, start);
    leaf *lower = index->leaves[at].item;
    if (lower->count < LEAF_CAPACITY)
        return true;
    leaf *upper = add_leaf(index, at + 1, lower->blocks[HALF].start);
    if (!upper)
        return false;
    memcpy(upper->blocks, lower->blocks + HALF, HALF * sizeof *upper->blocks);
    lower->count = upper->count = HALF;
    return true;
}

static void free_if_empty(ferry_block_index *index)
{
    if (index->count == 0) {
        free(index->leaves);
        *index = (ferry_block_index){0};
    }
}

bool ferry_block_index_add(ferry_block_index *index, ferry_block *block)
{
    if (!make_room(index, block->start)) {
        free_if_empty(index);
        return false;
    }
    ferry_index_entry *entry = &index->leaves[place_of(index->leaves, index->count, block->start)];
    leaf *in = entry->item;
    size_t at = place_of(in->blocks, in->count, block->start);
    at += in->count > 0 && in->blocks[at].start < block->start;
    insert_at(in->blocks, &in->count, at, (ferry_index_entry){block->start, block});
    entry->start = in->blocks[0].start;
    return true;
}

void ferry_block_index_remove(ferry_block_index *index, const ferry_block *block)
{
    size_t at = place_of(index->leaves, index->count, block->start);
    leaf *in = index->leaves[at].item;
    remove_at(in->blocks, &in->count, place_of(in->blocks, in->count, block->start));
    index->leaves[at].start = in->blocks[0].start;
    if (in->count > 0)
        return;
    free(in);
    remove_at(index->leaves, &index->count, at);
    free_if_empty(index);
}
