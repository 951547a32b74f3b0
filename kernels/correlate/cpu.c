/* Any dense window, from TYPE to DST. A group stages its tile and halo as sums, with the border
 * applied, for each plane of the window. The sums then run over the tile as over one long row,
 * which vectorises at any width; those that fall in the halo are dropped. */
#include "sums.h"

/* Fewer columns than this are walked downwards, since a row would not fill a vector. */
#define FEW_COLS 16

typedef FERRY_LOCAL_PTR(sum_t) sums_ptr;

/* With its halo. */
typedef struct tile {
    int64_t top, left, height, width;
} tile;

/* The cells of the window that count. An offset is from the tile's first sum. */
typedef struct taps {
    sum_t weights[CPU_MOST_TAPS];
    int32_t offsets[CPU_MOST_TAPS];
    uint32_t count;
} taps;

/* Stages rows that are all in the image. */
FERRY_INLINE void stage_rows(sums_ptr to, ferry_global_const_bytes from, int64_t rows, tile t,
                             const cpu_stencil_params *p)
{
    int64_t width = t.width, pitch = (int64_t)p->src_pitch;
    int64_t first = ferry_max(-t.left, 0), end = ferry_min(width, (int64_t)p->cols - t.left);
    if (end - first < FEW_COLS)
        first = end = width;
    for (int64_t y = 0; first < end && y < rows; y++) {
        FERRY_WIDE_LOOP
        for (int64_t x = first; x < end; x++)
            to[y * width + x] =
                WIDENED(TYPE, ferry_load(elem_t, from + y * pitch + (t.left + x) * ELEM));
    }
    for (int64_t x = first ? 0 : end; x < width; x = x + 1 == first ? end : x + 1) {
        int64_t col = ferry_border_element(t.left + x, (int64_t)p->pixels, p->channels, p->border);
        FERRY_PLAIN_LOOP
        for (int64_t y = 0; y < rows; y++)
            to[y * width + x] =
                col < 0 ? 0 : WIDENED(TYPE, ferry_load(elem_t, from + y * pitch + col * ELEM));
    }
}

/* Stages the tile's rows from `y` to before `end`, of what plane `z` stands for. */
FERRY_INLINE void stage_tile(sums_ptr to, ferry_global_const_bytes src, int64_t z, int64_t y,
                             int64_t end, tile t, const cpu_stencil_params *p)
{
    z = ferry_border_index(z, (int64_t)p->planes, p->border);
    for (int64_t run; y < end; y += run) {
        int64_t row = z < 0 ? -1 : ferry_border_index(t.top + y, (int64_t)p->rows, p->border);
        run = row == t.top + y && row >= 0 ? ferry_min(end - y, (int64_t)p->rows - row) : 1;
        if (row >= 0)
            stage_rows(to + y * t.width, src + z * p->src_plane_pitch + row * p->src_pitch, run, t,
                       p);
        else
            for (int64_t x = 0; x < t.width; x++)
                to[y * t.width + x] = 0;
    }
}

FERRY_INLINE sum_t weight_at(ferry_global_const_bytes stored, uint32_t i, uint32_t count,
                             const cpu_stencil_params *p)
{
    if (count > STENCIL_FEW_WEIGHTS)
        return ferry_load(sum_t, stored + i * SUM_BYTES);
    return SUM_FROM_BITS(SUM_BYTES == 8 ? p->weights[i] : p->weights[i / 2] >> i % 2 * 32);
}

/* The staged planes are a ring, in which the window's first is number `oldest`. */
FERRY_INLINE void list_taps(taps *list, ferry_global_const_bytes stored, uint32_t oldest, tile t,
                            const cpu_stencil_params *p)
{
    uint32_t deep = 2 * p->radius_z + 1, down = 2 * p->radius_y + 1, across = 2 * p->radius_x + 1;
    list->count = 0;
    for (uint32_t row = 0; row < deep * down; row++) {
        int64_t start = ((oldest + row / down) % deep * t.height + row % down) * t.width;
        FERRY_PLAIN_LOOP
        for (uint32_t x = 0; x < across; x++) {
            sum_t weight = weight_at(stored, row * across + x, deep * down * across, p);
            list->weights[list->count] = weight;
            list->offsets[list->count] = (int32_t)start + (int32_t)(x * p->channels);
            list->count += weight != 0 || !p->skips_zeros;
        }
    }
}

/* So many weights stay in registers for one pass over the sums. */
#define DEFINE_PASS(n)                                                                           \
    FERRY_INLINE uint32_t add_##n(sums_ptr sums, sums_ptr from, int64_t count, const taps *list, \
                                  uint32_t first)                                                \
    {                                                                                            \
        FERRY_WIDE_LOOP                                                                          \
        for (int64_t at = 0; at < count; at++) {                                                 \
            sum_t sum = first == 0 ? 0 : sums[at];                                               \
            FERRY_UNROLL                                                                         \
            for (uint32_t i = 0; i < (n); i++)                                                   \
                sum = fma(list->weights[first + i], from[at + list->offsets[first + i]], sum);   \
            sums[at] = sum;                                                                      \
        }                                                                                        \
        return first + (n);                                                                      \
    }
DEFINE_PASS(9)
DEFINE_PASS(7)
DEFINE_PASS(3)
DEFINE_PASS(1)

FERRY_INLINE void add_taps(sums_ptr sums, sums_ptr from, int64_t count, const taps *list)
{
    for (int64_t at = 0; list->count == 0 && at < count; at++)
        sums[at] = 0;
    for (uint32_t done = 0; done < list->count;) {
        uint32_t left = list->count - done;
        done = left >= 9   ? add_9(sums, from, count, list, done)
               : left >= 7 ? add_7(sums, from, count, list, done)
               : left >= 3 ? add_3(sums, from, count, list, done)
                           : add_1(sums, from, count, list, done);
    }
}

FERRY_INLINE void write_rows(ferry_global_bytes to, uint64_t pitch, sums_ptr sums, int64_t rows,
                             int64_t cols, int64_t width)
{
    for (int64_t y = 0; cols >= FEW_COLS && y < rows; y++) {
        FERRY_WIDE_LOOP
        for (int64_t x = 0; x < cols; x++)
            ferry_store(result_t, to + y * pitch + x * DST_ELEM,
                        sum_as_element(sums[y * width + x]));
    }
    for (int64_t x = 0; cols < FEW_COLS && x < cols; x++) {
        FERRY_PLAIN_LOOP
        for (int64_t y = 0; y < rows; y++)
            ferry_store(result_t, to + y * pitch + x * DST_ELEM,
                        sum_as_element(sums[y * width + x]));
    }
}

FERRY_KERNEL void ferry_correlate_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(weights),
                                      cpu_stencil_params p, ferry_local_arg space)
{
    uint64_t across = (p.cols + p.tile_cols - 1) / p.tile_cols;
    uint64_t down = (p.rows + p.tile_rows - 1) / p.tile_rows;
    int64_t front = (uint64_t)GROUP / across / down * p.tile_planes;
    int64_t top = (uint64_t)GROUP / across % down * p.tile_rows;
    int64_t left = (uint64_t)GROUP % across * p.tile_cols;
    int64_t planes = ferry_min(p.tile_planes, p.planes - front);
    int64_t rows = ferry_min(p.tile_rows, p.rows - top),
            cols = ferry_min(p.tile_cols, p.cols - left);
    int64_t near = p.radius_x * p.channels, behind = 2 * p.radius_z;
    tile t = {top - p.radius_y, left - near, rows + 2 * p.radius_y, cols + 2 * near};
    sums_ptr sums = ferry_local_ptr(sum_t, space), ring = sums + p.band_rows * t.width;
    taps list;

    /* Each band stages only the rows that it is the first to need, while they are wanted in cache.
     */
    for (int64_t z = -behind; z < planes; z++) {
        sums_ptr newest = ring + (z + behind) % (behind + 1) * t.height * t.width;
        if (z == 0 || (z > 0 && behind > 0))
            list_taps(&list, RANGE(weights), (uint32_t)(z % (behind + 1)), t, &p);
        for (int64_t y = 0, staged = 0; y < rows; y += p.band_rows) {
            int64_t band = ferry_min(p.band_rows, rows - y), needed = y + band + 2 * p.radius_y;
            stage_tile(newest, RANGE(src), front + z + p.radius_z, staged, needed, t, &p);
            staged = needed;
            if (z < 0)
                continue;
            add_taps(sums, ring + y * t.width, band * t.width - 2 * near, &list);
            write_rows(RANGE(dst) + (front + z) * p.dst_plane_pitch + (top + y) * p.dst_pitch +
                           left * DST_ELEM,
                       p.dst_pitch, sums, band, cols, t.width);
        }
    }
}
