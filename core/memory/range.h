/* From a caller's address to (allocation, offset), with the bounds checked. In each call, `what`
 * begins a message, as in "ferry_copy: dst". */
#ifndef FERRY_CORE_MEMORY_RANGE_H
#define FERRY_CORE_MEMORY_RANGE_H

#include "block.h"

typedef struct ferry_range {
    ferry_block *block; /* pinned until ferry_range_release; NULL for ordinary memory */
    size_t offset;
    char *address;
} ferry_range;

/* Any memory: ordinary, or Ferry memory of any device. An empty range is always accepted. On a
 * failure the range is left released. Both ends of ordinary memory must be readable, which takes a
 * system call: this is for calls that block. */
ferry_status ferry_range_find(const char *what, const void *address, size_t bytes,
                              ferry_range *range);

/* For Ferry memory of this device only. */
ferry_status ferry_range_find_on(const ferry_device *device, const char *what, const void *address,
                                 size_t bytes, ferry_range *range);

/* Refuses device memory and freed memory. It keeps no pin. */
ferry_status ferry_range_check_host(const char *what, const void *address, size_t bytes);

void ferry_range_release(ferry_range *range);

static inline ferry_range ferry_range_of(ferry_block *block, size_t offset)
{
    return (ferry_range){block, offset, block->address + offset};
}

static inline ferry_range ferry_range_at(ferry_range range, size_t offset)
{
    return (ferry_range){range.block, range.offset + offset, range.address + offset};
}

/* Rows of bytes in memory. One row is a plain range. */
typedef struct ferry_rows {
    const void *address;
    size_t rows, row_bytes, pitch;
    size_t extent; /* from the first byte to the last */
} ferry_rows;

/* Gives a pitch of 0 its default, and refuses one that is too small or overflows. */
ferry_status ferry_rows_describe(const char *what, const void *address, size_t rows,
                                 size_t row_bytes, size_t pitch, ferry_rows *out);

static inline ferry_rows ferry_one_row(const void *address, size_t bytes)
{
    return (ferry_rows){address, 1, bytes, bytes, bytes};
}

/* FERRY_ERR_INVALID when the two share a byte. `what` is as in "ferry_copy: dst and src". */
ferry_status ferry_rows_check_apart(const char *what, ferry_rows a, ferry_rows b);

#endif
