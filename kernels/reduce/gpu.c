/* Reduces a piece of src in each group, to one element of dst. The order is fixed, so a float sum
 * is the same on every run. */
#include "fold.h"
#include "params.h"

typedef total_t visitor;

FERRY_INLINE void visit_chunk(total_t *total, const uint32_t *words)
{
    *total = COMBINE(*total, fold_words(words, 16 / SIZE_OF(TYPE)));
}

#include "../chunks.h"

FERRY_KERNEL void ferry_reduce_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), reduce_params p,
                                   ferry_local_arg space)
{
    chunked array = cut_into_chunks(RANGE(src), p.count);
    uint64_t first = (uint64_t)GROUP * p.group_share;
    uint64_t end = ferry_min(first + p.group_share, array.chunk_count);
    total_t total = IDENTITY;
    visit_chunks(&total, array, first, end, CHUNKS_IN_FLIGHT * ITEMS);
    for (uint32_t i = RANK; first == 0 && i < array.loose_count; i += ITEMS)
        total = COMBINE(total, (total_t)loose_element(array, i));

    total = FOR_TOTAL(ferry_group_reduce)(OP, total, ferry_local_ptr(total_t, space));
    if (RANK == 0)
        ((FERRY_GLOBAL dst_t *)RANGE(dst))[GROUP] = (dst_t)total;
}
