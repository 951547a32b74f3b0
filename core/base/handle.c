#include "handle.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "process.h"

/* From the lowest bit: a 1, the kind, the index, and the entry's uses, which never run out. */
enum { KIND_SHIFT = 1, INDEX_SHIFT = 5, USES_SHIFT = 29 };
enum { MOST_HANDLES = 1 << (USES_SHIFT - INDEX_SHIFT), CHUNK_ENTRIES = 4096 };

typedef struct entry {
    _Atomic uintptr_t handle; /* even once it is revoked */
    _Atomic(void *) object;   /* or the next entry that is free */
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry first_chunk[CHUNK_ENTRIES], *free_entries;
static _Atomic(entry *) chunks[MOST_HANDLES / CHUNK_ENTRIES] = {first_chunk};
static size_t entry_count;
static ferry_loan *loans;

static entry *take_entry(void)
{
    entry *taken = free_entries;
    if (taken) {
        free_entries = taken->object;
        return taken;
    }
    size_t chunk = entry_count / CHUNK_ENTRIES;
    if (entry_count == MOST_HANDLES)
        return NULL;
    if (chunks[chunk] == NULL)
        chunks[chunk] = calloc(CHUNK_ENTRIES, sizeof(entry));
    if (chunks[chunk] == NULL)
        return NULL;
    taken = &chunks[chunk][entry_count % CHUNK_ENTRIES];
    taken->handle = entry_count++ << INDEX_SHIFT;
    return taken;
}

void *ferry_handle_issue(ferry_handle_kind kind, void *object)
{
    pthread_mutex_lock(&lock);
    entry *taken = take_entry();
    pthread_mutex_unlock(&lock);
    if (!taken) {
        ferry_set_error(FERRY_ERR_NO_MEMORY, "there is no room for another handle.");
        return NULL;
    }
    uintptr_t handle = (taken->handle >> INDEX_SHIFT << INDEX_SHIFT) + ((uintptr_t)1 << USES_SHIFT);
    handle |= (uintptr_t)kind << KIND_SHIFT | 1;
    taken->object = object;
    taken->handle = handle;
    return (void *)handle; /* NOLINT(performance-no-int-to-ptr) */
}

static entry *entry_of(ferry_handle_kind kind, uintptr_t handle)
{
    size_t index = (handle >> INDEX_SHIFT) % MOST_HANDLES;
    entry *chunk = chunks[index / CHUNK_ENTRIES];
    bool is_of_kind = handle % (1U << INDEX_SHIFT) >> KIND_SHIFT == kind;
    return chunk && is_of_kind ? &chunk[index % CHUNK_ENTRIES] : NULL;
}

void *ferry_handle_object(ferry_handle_kind kind, const void *handle)
{
    uintptr_t bits = (uintptr_t)handle;
    if (bits % 2 == 0)
        return (void *)bits; /* NOLINT(performance-no-int-to-ptr) */
    entry *found = entry_of(kind, bits);
    void *object = found ? found->object : NULL;
    return found && found->handle == bits ? object : NULL;
}

void *ferry_handle_revoke(ferry_handle_kind kind, const void *handle)
{
    uintptr_t bits = (uintptr_t)handle;
    void *object = ferry_handle_object(kind, handle);
    entry *found = object && bits % 2 ? entry_of(kind, bits) : NULL;
    if (!found)
        return object;
    if (!atomic_compare_exchange_strong(&found->handle, &bits, bits - 1))
        return NULL;
    /* In a forked child the lock may be another thread's for ever. There and late in the exit the
     * object is not freed, and a leak checker still finds it here. */
    if (!ferry_process_lacks_drivers()) {
        pthread_mutex_lock(&lock);
        found->object = free_entries;
        free_entries = found;
        pthread_mutex_unlock(&lock);
    }
    return object;
}

void ferry_handle_refuse(const char *call, const char *name, ferry_handle_kind kind,
                         const void *handle)
{
    const char *fault = "was destroyed";
    if (!handle)
        fault = "is NULL";
    else if (!entry_of(kind, (uintptr_t)handle))
        fault = "is not a handle of that type";
    else if (kind == FERRY_HANDLE_KERNEL)
        fault = "was destroyed, with its program";
    else if (kind == FERRY_HANDLE_DEVICE)
        fault = "was closed";
    ferry_set_error(FERRY_ERR_INVALID, "%s: %s %s.", call, name, fault);
}

void ferry_loan_begin(ferry_loan *loan, const void *lent)
{
    pthread_mutex_lock(&lock);
    *loan = (ferry_loan){loans, lent};
    loans = loan;
    pthread_mutex_unlock(&lock);
}

ferry_loan *ferry_loan_end(const void *lent)
{
    if (ferry_process_forked())
        return NULL;
    pthread_mutex_lock(&lock);
    ferry_loan **link = &loans;
    while (*link && (*link)->lent != lent)
        link = &(*link)->next;
    ferry_loan *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}
