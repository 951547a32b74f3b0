/* The copies and fills that no driver does in every case. Their ranges are checked, and not empty.
 */
#ifndef FERRY_CORE_OPS_COPIES_COPIES_H
#define FERRY_CORE_OPS_COPIES_COPIES_H

#include "kernels/copies/params.h"
#include "memory/copy.h"
#include "ops/ops.h"

enum { MOVE_ITEMS = 256, MOVE_STEPS = 8 }; /* of a GPU's group, and of each of its items */

/* ferry_copy_2d. */
ferry_status ferry_copy_rows(ferry_queue *queue, ferry_range dst, const ferry_rows *dst_rows,
                             ferry_range src, const ferry_rows *src_rows);

/* The same within the queue's device, by a kernel. `shape` has the rows' number and length. */
ferry_status ferry_move_rows(ferry_queue *queue, ferry_range dst, size_t dst_pitch, ferry_range src,
                             size_t src_pitch, const ferry_rows *shape);

/* ferry_fill. */
ferry_status ferry_fill_range(ferry_queue *queue, ferry_range dst, const void *pattern,
                              size_t pattern_bytes, size_t count);

/* Host data that is too large for a pass's parameters, with no wait. */
ferry_status ferry_upload(ferry_queue *queue, ferry_range dst, const void *data, size_t bytes);

#endif
