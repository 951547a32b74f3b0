#ifndef FERRY_CORE_MEMORY_COPY_H
#define FERRY_CORE_MEMORY_COPY_H

#include "range.h"

/* ferry_copy, for ranges that are checked and not empty. */
ferry_status ferry_copy_ranges(ferry_queue *queue, ferry_range dst, ferry_range src, size_t bytes);

/* The queue that moves a range's bytes to and from the host: `queue` itself for its own device's
 * memory, and the owner's for another's device memory. NULL when the host can just touch them. */
ferry_queue *ferry_queue_for(ferry_queue *queue, ferry_range range);

/* Waits for the work of each other device that owns one of the two. */
ferry_status ferry_copy_await_owners(ferry_queue *queue, ferry_range dst, ferry_range src);

#endif
