/* Reduces a piece of src in each group, to one element of dst. The order is fixed, so a float sum
 * is the same on every run. */
#include "reduce.h"
#include "chunks.h"
#include "fold.h"

FERRY_KERNEL void ferry_reduce(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), reduce_params p,
                               ferry_local_arg space)
{
    chunked array = cut_into_chunks(RANGE(src), p.count);
    uint64_t first = (uint64_t)GROUP * p.group_chunks;
    uint64_t end = ferry_min(first + p.group_chunks, array.chunk_count);
    total_t total = IDENTITY;
#define ADD_CHUNK(words) total = COMBINE(total, fold_words(words, CHUNK_ELEMS))
    EACH_CHUNK(array, first, end, CHUNKS_IN_FLIGHT * ITEMS, ADD_CHUNK)
    for (uint32_t i = RANK; first == 0 && i < array.loose_count; i += ITEMS)
        total = COMBINE(total, (total_t)loose_element(array, i));

    total = FOR_TOTAL(ferry_group_reduce)(OP, total, ferry_local_ptr(total_t, space));
    if (RANK == 0)
        ((FERRY_GLOBAL dst_t *)RANGE(dst))[GROUP] = (dst_t)total;
}
