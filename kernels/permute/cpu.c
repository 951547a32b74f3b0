/* Permutes elements of ELEM bytes. Wide matrices are STAGED a tile at a time, so that both src
 * and dst are touched in long runs and no pitch can crowd one set of the cache. Narrow ones have
 * such runs already, and are moved directly, as are large elements at a pitch that crowds no set.
 */
#include "../cpu_bytes.h"
#include "params.h"

#define WORD_ROWS CPU_WORD_ROWS(ELEM)
#define WORD CPU_WORD_BYTES(ELEM)

typedef struct tile {
    ferry_global_bytes dst;
    ferry_global_const_bytes src;
    uint64_t inner, middle;
} tile;

FERRY_INLINE void move_element(ferry_global_bytes to, ferry_global_const_bytes from)
{
    memcpy(to, from, ELEM);
}

FERRY_INLINE void move_line(tile t, uint64_t line, cpu_permute_params p)
{
    ferry_global_bytes to = t.dst + line * p.middle.dst_step;
    ferry_global_const_bytes from = t.src + line * p.middle.src_step;
    if (ELEM == 1 && p.inner.dst_step == 1 && p.inner.src_step == 1) {
        copy_to_global(to, from, t.inner);
        return;
    }
    FERRY_SCALAR_LOOP
    for (uint64_t i = 0; i < t.inner; i++)
        move_element(to + i * p.inner.dst_step, from + i * p.inner.src_step);
}

#if STAGED

/* Joining the elements of several rows vectorises, and leaves fewer things to move one by one. */
FERRY_INLINE void stage_words(ferry_local_bytes to, ferry_global_const_bytes from, uint64_t pitch,
                              uint64_t cols)
{
#if WORD_ROWS == 1
    copy_to_local(to, from, cols * ELEM);
#else
    FERRY_WIDE_LOOP
    for (uint64_t x = 0; x < cols; x++) {
        uint64_t word = 0;
        FERRY_UNROLL
        for (uint32_t y = 0; y < WORD_ROWS; y++) {
            BITS_OF(ELEM) bits;
            memcpy(&bits, from + y * pitch + x * ELEM, ELEM);
            word |= (uint64_t)bits << 8 * ELEM * y;
        }
        ferry_store_local(uint64_t, to + x * WORD, word);
    }
#endif
}

/* Each word but the last is written with its padding, which the next one covers. */
FERRY_INLINE void write_column(ferry_global_bytes to, ferry_local_const_bytes from, uint64_t pitch,
                               uint64_t words)
{
    uint64_t last = words - 1;
    FERRY_SCALAR_LOOP
    for (uint64_t w = 0; w < last; w++)
        memcpy(to + w * WORD, from + w * pitch, CPU_PADDED_BYTES(WORD));
    memcpy(to + last * WORD, from + last * pitch, WORD);
}

FERRY_INLINE void move_tile(tile t, cpu_permute_params p, ferry_local_bytes staged)
{
    uint64_t words = t.middle / WORD_ROWS;
    for (uint64_t w = 0; w < words; w++)
        stage_words(staged + w * p.staged_pitch, t.src + w * WORD_ROWS * p.middle.src_step,
                    p.middle.src_step, t.inner);
    for (uint64_t x = 0; words > 0 && x < t.inner; x++)
        write_column(t.dst + x * p.inner.dst_step, staged + x * WORD, p.staged_pitch, words);
    FERRY_PLAIN_LOOP
    for (uint64_t y = words * WORD_ROWS; y < t.middle; y++)
        move_line(t, y, p);
}

#else

#define MOST_FIELDS 4

/* With a constant number of fields, packed structs are split and joined by vector shuffles. The
 * inner loop's bound is a literal, since PoCL unrolls it before it inlines the function. */
FERRY_INLINE void move_fields(ferry_global_bytes to, ferry_global_const_bytes from, uint64_t count,
                              uint64_t fields, uint64_t pitch, bool splits)
{
    FERRY_WIDE_LOOP
    for (uint64_t i = 0; i < count; i++) {
        FERRY_UNROLL
        for (uint64_t f = 0; f < MOST_FIELDS; f++) {
            uint64_t in_struct = (i * fields + f) * ELEM, in_array = f * pitch + i * ELEM;
            if (f < fields)
                move_element(to + (splits ? in_array : in_struct),
                             from + (splits ? in_struct : in_array));
        }
    }
}

FERRY_INLINE bool move_structs(tile t, uint64_t fields, cpu_permute_params p)
{
    if (t.middle != fields || 8 % ELEM != 0)
        return false;
    cpu_axis along = p.inner, across = p.middle;
    if (along.src_step == fields * ELEM && across.src_step == ELEM && along.dst_step == ELEM)
        move_fields(t.dst, t.src, t.inner, fields, across.dst_step, true);
    else if (along.dst_step == fields * ELEM && across.dst_step == ELEM && along.src_step == ELEM)
        move_fields(t.dst, t.src, t.inner, fields, across.src_step, false);
    else
        return false;
    return true;
}

FERRY_INLINE void move_tile(tile t, cpu_permute_params p, ferry_local_bytes staged)
{
    if (move_structs(t, 2, p) || move_structs(t, 3, p) || move_structs(t, 4, p))
        return;
    for (uint64_t line = 0; line < t.middle; line++)
        move_line(t, line, p);
}

#endif

/* Moves the tile to its place on one axis, takes that place out of its number, and gives its length
 * there. */
FERRY_INLINE uint64_t place_tile(tile *t, uint64_t *number, cpu_axis axis)
{
    uint64_t tiles = (axis.count + axis.tile - 1) / axis.tile, first = *number % tiles * axis.tile;
    *number /= tiles;
    t->dst += first * axis.dst_step;
    t->src += first * axis.src_step;
    return ferry_min(axis.tile, axis.count - first);
}

FERRY_KERNEL void ferry_permute_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                    cpu_permute_params p, ferry_local_arg space)
{
    for (uint64_t turn = 0; turn < p.group_tiles; turn++) {
        uint64_t number = (uint64_t)GROUP * p.group_tiles + turn;
        tile t = {RANGE(dst), RANGE(src), 0, 0};
        t.middle = place_tile(&t, &number, p.middle);
        t.inner = place_tile(&t, &number, p.inner);
        uint64_t outer = place_tile(&t, &number, p.outer);
        for (uint32_t k = 0; k <= PERMUTE_OUTER_AXES && p.further[k].count > 0; k++) {
            cpu_axis axis = {p.further[k].count, 1, p.further[k].dst_step, p.further[k].src_step};
            place_tile(&t, &number, axis);
        }
        if (number > 0)
            return;
        for (; outer > 0; outer--, t.dst += p.outer.dst_step, t.src += p.outer.src_step)
            move_tile(t, p, ferry_local_ptr(uint8_t, space));
    }
}
