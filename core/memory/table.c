#include "table.h"

#include <stdalign.h>

#include "base/error.h"
#include "block_index.h"

/* Every launch reads the index, and only a trip to the driver changes it. So a reader takes just
 * its thread's own lock, which has a cache line to itself, and a writer takes them all. */
enum { LOCKS = 16 };
static struct {
    alignas(64) pthread_mutex_t mutex;
} locks[LOCKS];
static ferry_block_index blocks;

__attribute__((constructor)) static void create_locks(void)
{
    for (size_t i = 0; i < LOCKS; i++)
        pthread_mutex_init(&locks[i].mutex, NULL);
}

static pthread_mutex_t *own_lock(void)
{
    static atomic_uint threads;
    static _Thread_local pthread_mutex_t *own;
    if (!own)
        own = &locks[threads++ % LOCKS].mutex;
    return own;
}

static void for_all_locks(int (*action)(pthread_mutex_t *))
{
    for (size_t i = 0; i < LOCKS; i++)
        action(&locks[i].mutex);
}

ferry_status ferry_table_insert(ferry_block *block)
{
    for_all_locks(pthread_mutex_lock);
    bool is_taken = ferry_block_index_find(&blocks, block->start, block->end) != NULL;
    bool is_added = !is_taken && ferry_block_index_add(&blocks, block);
    for_all_locks(pthread_mutex_unlock);
    if (is_taken)
        return ferry_fail(FERRY_ERR_INVALID,
                          "the %zu bytes at %p overlap memory that Ferry already has.",
                          block->memory.bytes, (void *)block->address);
    return is_added ? FERRY_OK : ferry_fail_no_memory();
}

void ferry_table_remove(ferry_block *block)
{
    for_all_locks(pthread_mutex_lock);
    ferry_block_index_remove(&blocks, block);
    for_all_locks(pthread_mutex_unlock);
}

ferry_found ferry_table_pin(uintptr_t start, uintptr_t end, ferry_block **out)
{
    pthread_mutex_t *lock = own_lock();
    pthread_mutex_lock(lock);
    ferry_block *found = ferry_block_index_find(&blocks, start, end);
    *out = found && ferry_block_pin(found) ? found : NULL;
    pthread_mutex_unlock(lock);
    if (*out)
        return FERRY_FOUND_LIVE;
    return found ? FERRY_FOUND_FREED : FERRY_FOUND_NOTHING;
}

bool ferry_table_covers(uintptr_t start, uintptr_t end)
{
    pthread_mutex_t *lock = own_lock();
    pthread_mutex_lock(lock);
    bool is_covered = ferry_block_index_find(&blocks, start, end) != NULL;
    pthread_mutex_unlock(lock);
    return is_covered;
}
