/* A launch that is timed both as portable source and as CUDA C, with the same arguments. */
#ifndef BENCH_NATIVE_TRIAL_H
#define BENCH_NATIVE_TRIAL_H

#include <ferry/ferry.h>

enum { MOST_ARRAYS = 5, MOST_NUMBERS = 2 };

typedef enum source { MATMUL, DECODE, PRIMITIVES, SOURCES } source;

/* The arguments are the arrays, the numbers that are not 0, and any local memory. */
typedef struct trial {
    size_t items[2], group[2];
    struct {
        void *host;
        size_t bytes;
    } arrays[MOST_ARRAYS]; /* the first is the result, and starts as zeros */
    uint32_t numbers[MOST_NUMBERS];
    size_t local_bytes;
    /* Ends the program unless the result of one launch is right. */
    void (*check)(const struct trial *done);
} trial;

typedef struct trial_kind {
    const char *name; /* of the kernel in CUDA C */
    const char *portable_name;
    source source;
    size_t group_items;
    /* The trial's `group` is set already. A CPU device gets a smaller one. */
    void (*prepare)(trial *made, const struct trial_kind *kind, const ferry_device_info *info);
} trial_kind;

extern const trial_kind trial_kinds[]; /* ends with a NULL name */

#endif
