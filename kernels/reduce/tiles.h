/* Where segments begin, and what of them lies in a tile. Offsets that fall or pass the end give
 * wrong tiles, but never one outside the elements or the segments. */
#ifndef FERRY_KERNELS_REDUCE_TILES_H
#define FERRY_KERNELS_REDUCE_TILES_H

#include "../common.h"
#include "params.h"

typedef struct {
    segment_shape shape;
    ferry_global_const_bytes offsets;
    FERRY_GLOBAL const uint64_t
        *cuts; /* of ragged segments: the one that is open as a tile begins */
} segment_list;

/* The elements, and the segments that end among them. */
typedef struct {
    uint64_t first, end, first_segment, end_segment;
} tile_span;

FERRY_INLINE uint64_t given_offset(const segment_list *list, uint64_t segment)
{
    if (list->shape.offset_bytes == 8)
        return ferry_load(uint64_t, list->offsets + 8 * segment);
    uint32_t word = ferry_load(uint32_t, list->offsets + 4 * segment);
    return list->shape.offsets_are_signed ? (uint64_t)(int64_t)(int32_t)word : word;
}

FERRY_INLINE uint64_t first_element(const segment_list *list, uint64_t segment)
{
    if (list->shape.offset_bytes == 0)
        return segment * list->shape.length;
    return ferry_min(given_offset(list, segment), list->shape.elements);
}

/* The low words of the first elements of segments `first + n`, for `count` n that are `step` apart.
 * Past `end`, n stays at the last. Offsets may pass the end of the elements. */
FERRY_INLINE void load_ends(uint32_t *ends, const segment_list *list, uint64_t first, uint32_t n,
                            uint32_t step, uint32_t end, uint32_t count)
{
    uint32_t bytes = list->shape.offset_bytes;
    FERRY_UNROLL
    for (uint32_t k = 0; k < count; k++) {
        uint32_t at = ferry_min(n + k * step, end - 1);
        ends[k] = bytes ? ferry_load(uint32_t, list->offsets + first * bytes + at * bytes)
                        : ((uint32_t)first + at) * (uint32_t)list->shape.length;
    }
}

/* The steps before a ragged segment. */
FERRY_INLINE uint64_t steps_before(const segment_list *list, uint64_t segment)
{
    uint64_t origin = first_element(list, 0);
    return ferry_max(first_element(list, segment), origin) - origin + segment;
}

FERRY_INLINE tile_span span_of(const segment_list *list, uint32_t tile)
{
    segment_shape p = list->shape;
    tile_span span;
    if (p.offset_bytes) {
        uint64_t steps = first_element(list, 0) + tile * p.tile_steps,
                 last = first_element(list, p.segments);
        span.first_segment = list->cuts[tile];
        span.end_segment = ferry_clamp(list->cuts[tile + 1], span.first_segment,
                                       span.first_segment + p.tile_steps);
        span.first = ferry_min(steps - span.first_segment, last);
        span.end =
            ferry_min(span.first + p.tile_steps - (span.end_segment - span.first_segment), last);
    } else if (p.tile_rows) {
        span.first_segment = tile * p.tile_rows;
        span.end_segment = ferry_min(span.first_segment + p.tile_rows, p.segments);
        span.first = span.first_segment * p.length;
        span.end = span.end_segment * p.length;
    } else {
        span.first = tile * p.tile_steps;
        span.end = ferry_min(span.first + p.tile_steps, p.elements);
        span.first_segment = span.first / p.length;
        span.end_segment = span.end / p.length;
    }
    return span;
}

/* The tile in which the segment that is open as `tile` begins has its first element. */
FERRY_INLINE uint32_t tile_of_start(const segment_list *list, uint32_t tile, tile_span span,
                                    uint64_t start)
{
    if (start >= span.first)
        return tile;
    uint64_t steps = list->shape.offset_bytes ? steps_before(list, span.first_segment) : start;
    return (uint32_t)ferry_min(steps / list->shape.tile_steps, tile);
}

#endif
