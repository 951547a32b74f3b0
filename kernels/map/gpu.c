/* Stores a formula's values as TYPE. */
#include "../vectors.h"
#include "params.h"

FERRY_INLINE void store_vector(ferry_global_bytes to, const operands *from, const vector *loaded,
                               uint32_t at)
{
    uint32_t words[4];
    pack_values(words, loaded, from);
    store_global_words(to + at * (WIDTH * SIZE_OF(TYPE)), words, WIDTH * SIZE_OF(TYPE));
}

DEFINE_VISITS(store_vectors, ferry_global_bytes, store_vector)

FERRY_KERNEL void ferry_map_gpu(FIRST_GROUP, RANGE_OUT(dst) OPERAND_PARAMS, map_params p)
{
    DECLARE_OPERANDS
    FERRY_GLOBAL TYPE_OF(TYPE) *to = (FERRY_GLOBAL TYPE_OF(TYPE) *)RANGE(dst);
    uint64_t first = p.lead + GROUP * p.group_count;
    uint32_t count = (uint32_t)ferry_min(p.count - first, p.group_count), loose = count % WIDTH;
    store_vectors((ferry_global_bytes)(to + first), &from, first, count / WIDTH);
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < loose + (GROUP == 0 ? (uint32_t)p.lead : 0); n += ITEMS) {
        uint64_t i = n < loose ? first + count - loose + n : n - loose;
        value_t value = value_at(&from, i);
        to[i] = NARROWED(TYPE, value);
    }
}
