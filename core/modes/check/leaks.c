/* The list goes to stderr and not to the log, whose callback may not outlive main. */
#include <stdio.h>

#include "base/arith.h"
#include "base/process.h"
#include "checker.h"

enum { MOST_LISTED = 20 };

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, ferry_checker) open_checkers;

void ferry_checker_watch(ferry_checker *checker)
{
    pthread_mutex_lock(&open_lock);
    LIST_INSERT_HEAD(&open_checkers, checker, among_open);
    pthread_mutex_unlock(&open_lock);
}

void ferry_checker_forget(ferry_checker *checker)
{
    pthread_mutex_lock(&open_lock);
    LIST_REMOVE(checker, among_open);
    pthread_mutex_unlock(&open_lock);
}

static void list_block(const ferry_block *block)
{
    static const char *const kinds[] = {"device", "host", "shared"};
    static const char *const roles[] = {
        [FERRY_BLOCK_USER] = "an allocation",
        [FERRY_BLOCK_BUFFER] = "a buffer",
        [FERRY_BLOCK_IMPORT] = "an import",
    };
    fprintf(stderr, "ferry leak: %s: %s of %zu bytes of %s memory at %p\n",
            block->device->info->selector, roles[block->role], block->bytes,
            kinds[block->memory.kind], (void *)block->address);
}

static void list_leaks(ferry_checker *checker)
{
    const char *selector = checker->device->info->selector;
    size_t count = 0, bytes = 0, explained = checker->device->late_releases;
    /* Another thread is inside a launch, which may never end. */
    if (pthread_mutex_trylock(&checker->lock) != 0)
        return;
    for (ferry_block *at = TAILQ_FIRST(&checker->blocks); at; at = TAILQ_NEXT(at, among_checked)) {
        explained += at->role != FERRY_BLOCK_INTERNAL;
        if (at->role == FERRY_BLOCK_INTERNAL || at->is_freed_late)
            continue;
        if (count++ < MOST_LISTED)
            list_block(at);
        else
            bytes += at->bytes;
    }
    pthread_mutex_unlock(&checker->lock);
    if (count > MOST_LISTED)
        fprintf(stderr, "ferry leak: %s: %zu more allocations, of %zu bytes together\n", selector,
                count - MOST_LISTED, bytes);
    size_t held = checker->device->references, handles = held - ferry_min(held, explained);
    if (handles > 0)
        fprintf(stderr,
                "ferry leak: %s: %zu handle%s: of the device itself, or of its programs, queues, "
                "events, images or sequences\n",
                selector, handles, handles == 1 ? "" : "s");
}

/* A library's destructor runs after the program's atexit handlers, which may still clean up. */
__attribute__((destructor)) static void list_all_leaks(void)
{
    if (ferry_process_forked())
        return;
    pthread_mutex_lock(&open_lock);
    for (ferry_checker *at = LIST_FIRST(&open_checkers); at; at = LIST_NEXT(at, among_open))
        list_leaks(at);
    pthread_mutex_unlock(&open_lock);
}
