/* The program's own malloc, in front of libc's or a sanitizer's. For one thread. */
#ifndef TESTS_FAULTS_HEAP_H
#define TESTS_FAULTS_HEAP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct heap_state {
    size_t fail_countdown; /* the allocation that takes it to 0 fails */
    bool keeps_failing;    /* and so do all after it, until `has_failed` is cleared */
    bool has_failed;
} heap_state;

extern heap_state heap;

/* Until this is called again, only the first few allocations from each place in the code and depth
 * of the stack count down. Those of a loop's later turns would fail in the same way. */
void heap_forget_places(void);

/* Live blocks, or under a sanitizer their bytes. */
size_t heap_in_use(void);

#endif
