/* This file is built without sanitizers, which call malloc before they are ready. */
#include "heap.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

enum { PLACE_BITS = 16, TURNS_COUNTED = 2 };

heap_state heap;
static size_t live_blocks;
static uint8_t turns[1 << PLACE_BITS];

#define WEAK __attribute__((weak))
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *block, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);
WEAK void *__interceptor_malloc(size_t bytes);
WEAK void *__interceptor_calloc(size_t count, size_t bytes);
WEAK void *__interceptor_realloc(void *block, size_t bytes);
WEAK void *__interceptor_memalign(size_t alignment, size_t bytes);
WEAK void __interceptor_free(void *block);
WEAK size_t __sanitizer_get_current_allocated_bytes(void);

#define NEXT(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

void *malloc(size_t bytes);
void *calloc(size_t count, size_t bytes);
void *realloc(void *block, size_t bytes);
int posix_memalign(void **out, size_t alignment, size_t bytes);
void free(void *block);

size_t heap_in_use(void)
{
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                   : live_blocks;
}

void heap_forget_places(void)
{
    memset(turns, 0, sizeof turns);
}

static bool is_counted(const void *caller)
{
    uint64_t place = (uintptr_t)caller ^ (uintptr_t)__builtin_frame_address(0) << 28;
    uint8_t *seen = &turns[place * 0x9e3779b97f4a7c15U >> (64 - PLACE_BITS)];
    return *seen < TURNS_COUNTED && ++*seen;
}

static bool fails_for(const void *caller)
{
    bool fails = (heap.has_failed && heap.keeps_failing) ||
                 (heap.fail_countdown > 0 && is_counted(caller) && --heap.fail_countdown == 0);
    if (fails) {
        heap.has_failed = true;
        errno = ENOMEM;
    }
    return fails;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *malloc(size_t bytes)
{
    return fails_for(__builtin_return_address(0)) ? NULL : counted(NEXT(malloc)(bytes));
}

void *calloc(size_t count, size_t bytes)
{
    return fails_for(__builtin_return_address(0)) ? NULL : counted(NEXT(calloc)(count, bytes));
}

void *realloc(void *block, size_t bytes)
{
    if (fails_for(__builtin_return_address(0)))
        return NULL;
    return block ? NEXT(realloc)(block, bytes) : counted(NEXT(malloc)(bytes));
}

int posix_memalign(void **out, size_t alignment, size_t bytes)
{
    *out =
        fails_for(__builtin_return_address(0)) ? NULL : counted(NEXT(memalign)(alignment, bytes));
    return *out ? 0 : ENOMEM;
}

void free(void *block)
{
    live_blocks -= block != NULL;
    NEXT(free)(block);
}
