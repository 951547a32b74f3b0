/* Device memory that a queue keeps for the algorithms' intermediate results. */
#ifndef FERRY_CORE_MEMORY_SCRATCH_H
#define FERRY_CORE_MEMORY_SCRATCH_H

#include "range.h"

/* Until the matching end, which returns `status`, no other thread's launches use this queue's
 * scratch. After a failure there is no end to call. */
ferry_status ferry_scratch_begin(ferry_queue *queue, size_t bytes, ferry_range *out);
ferry_status ferry_scratch_end(ferry_queue *queue, ferry_status status);

/* Frees the scratch of each queue that is not between a begin and an end. */
void ferry_scratch_trim(ferry_device *device);

#endif
