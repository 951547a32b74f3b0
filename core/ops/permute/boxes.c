/* Plans the kernels that take any layout. A group moves a box: a few elements along each axis.
 * Axis 0 is the run, in units. */
#include "permute.h"

enum {
    ITEMS = 256,
    BOX_BYTES = 32 << 10,
    DIRECT_BOX_BYTES = 16 << 10,
    /* Runs this long go straight from src to dst: the first if all are aligned. */
    ALIGNED_RUN_BYTES = 128,
    LONG_RUN_BYTES = 512,
    LINE_FAVOUR = 2,      /* lines may be this much longer than rows: scattered writes cost more */
    MOST_PERIOD = 1024,   /* units */
    MOST_GAP = 2 * CHUNK, /* that a row is staged with */
};

enum { NO_AXIS = PERMUTE_BOX_AXES };

typedef struct box {
    box_params p;
    size_t dims, unit;
    size_t by_src[PERMUTE_BOX_AXES]; /* the axes by the size of their steps in src */
    bool is_direct;
    size_t most_bytes, room;

    /* What measure() makes of the axes' tiles. A line or a row grows along its open axis. */
    size_t bytes, line_bytes, row_bytes, lines, rows, local_bytes;
    size_t line_open, row_open;
} box;

static bool is_full(const box_axis *axis)
{
    return axis->tile == axis->count;
}

static void measure_lines(box *b)
{
    size_t units = 1, k = 0;
    b->line_open = NO_AXIS;
    for (; k < (b->is_direct ? 1 : b->dims) && b->line_open == NO_AXIS; k++) {
        const box_axis *axis = &b->p.axes[k];
        if ((size_t)axis->dst_step != units * b->unit || units > MOST_PERIOD)
            break;
        b->p.period = (uint32_t)units;
        units *= axis->tile;
        b->line_open = is_full(axis) ? NO_AXIS : k;
    }
    b->p.line_axes = (1U << k) - 1;
    b->line_bytes = units * b->unit;
    b->lines = b->bytes / b->line_bytes;
}

/* Returns the local memory that the rows take, before padding. */
static size_t measure_rows(box *b)
{
    size_t i = 0;
    b->row_bytes = b->unit;
    b->row_open = NO_AXIS;
    b->p.row_axes = 0;
    for (; i < b->dims; i++) {
        box_axis *axis = &b->p.axes[b->by_src[i]];
        size_t step = ferry_magnitude(axis->src_step);
        if (step > b->row_bytes + MOST_GAP)
            break;
        b->p.row_axes |= 1U << b->by_src[i];
        axis->local_step = (int32_t)axis->src_step;
        b->row_bytes += (axis->tile - 1) * step;
        if (b->row_open == NO_AXIS && step > 0 && !is_full(axis))
            b->row_open = b->by_src[i];
    }
    /* No two rows share a chunk. */
    size_t bytes = b->row_bytes + CHUNK - b->unit;
    b->rows = 1;
    for (size_t k = 0; k < b->dims; k++) {
        box_axis *axis = &b->p.axes[k];
        if (b->p.row_axes >> k & 1)
            continue;
        size_t step = bytes + ((size_t)axis->src_step - bytes) % CHUNK;
        step += step % (2 * CHUNK) == 0 ? CHUNK : 0; /* which spreads the rows over the banks */
        axis->local_step = (int32_t)step;
        bytes += (axis->tile - 1) * step;
        b->rows *= axis->tile;
    }
    return bytes + 2 * CHUNK;
}

/* Local memory has the tables of lines, of rows and of a line's units, and then the rows. Returns
 * whether the box fits. */
static bool measure(box *b)
{
    b->bytes = b->unit;
    for (size_t k = 0; k < b->dims; k++)
        b->bytes *= b->p.axes[k].tile;
    measure_lines(b);
    if (b->is_direct) {
        b->local_bytes = 2 * b->lines * sizeof(int64_t);
    } else {
        size_t staged = measure_rows(b);
        b->p.rows_offset = (uint32_t)(b->lines * sizeof(int64_t));
        b->p.units_offset = (uint32_t)(b->p.rows_offset + b->rows * sizeof(int64_t));
        b->p.staged_offset = (uint32_t)ferry_round_up(
            b->p.units_offset + PERMUTE_TABLE_UNITS(b->p.period) * sizeof(uint16_t), CHUNK);
        b->local_bytes = b->p.staged_offset + ferry_padded(staged, b->p.pad_shift);
    }
    return b->bytes <= b->most_bytes && b->local_bytes <= b->room;
}

static size_t axis_to_grow(const box *b)
{
    if (b->line_open != NO_AXIS &&
        (b->row_open == NO_AXIS || b->line_bytes < TUNE("P_FAVOUR", LINE_FAVOUR) * b->row_bytes))
        return b->line_open;
    if (b->row_open != NO_AXIS)
        return b->row_open;
    for (size_t k = 0; k < b->dims; k++)
        if (!is_full(&b->p.axes[k]))
            return k;
    return NO_AXIS;
}

/* Doubles one side after another, and takes half a step when a whole one is too much. */
static void grow(box *b)
{
    measure(b);
    for (size_t k; (k = axis_to_grow(b)) != NO_AXIS;) {
        box_axis *axis = &b->p.axes[k];
        uint32_t before = axis->tile;
        axis->tile = (uint32_t)ferry_min(2 * (size_t)before, axis->count);
        if (measure(b))
            continue;
        axis->tile = (uint32_t)ferry_min(before + before / 2, axis->count);
        if (!measure(b))
            axis->tile = before;
        break;
    }
    /* Evening a side out gives it fewer units, and keeps its boxes' starts as aligned as it was. */
    box even = *b;
    for (size_t k = 0; k < b->dims; k++) {
        box_axis *axis = &even.p.axes[k];
        size_t step = ferry_low_bit(axis->tile | (axis->count < 256 ? 1 : FERRY_SECTOR_BYTES));
        if (!is_full(axis))
            axis->tile = (uint32_t)ferry_even_piece(axis->count, axis->tile, step);
    }
    if (measure(&even))
        *b = even;
    measure(b);
}

/* Neighbouring groups share sectors, so they go first along the axis where they lie closest.
 * Returns their number. */
static size_t order_groups(box *b)
{
    size_t groups = 1;
    for (uint32_t left = (1U << b->dims) - 1; left != 0;) {
        size_t next = 0, least = SIZE_MAX;
        for (size_t k = 0; k < b->dims; k++) {
            const box_axis *axis = &b->p.axes[k];
            size_t distance =
                axis->tile * ferry_min((size_t)axis->dst_step,
                                       TUNE("P_ORDER", 1) * ferry_magnitude(axis->src_step));
            if (left >> k & 1 && distance < least) {
                least = distance;
                next = k;
            }
        }
        left ^= 1U << next;
        box_axis *axis = &b->p.axes[next];
        size_t tiles = ferry_div_up(axis->count, axis->tile);
        axis->apart = (box_divisor){(uint32_t)groups, (uint32_t)(UINT32_MAX / groups)};
        axis->tiles = (box_divisor){(uint32_t)tiles, (uint32_t)(UINT32_MAX / tiles)};
        groups *= tiles;
    }
    return groups;
}

/* How many items share a line or a row of so many accesses. Each makes a few, as long as that
 * leaves the group enough pieces to share out evenly. */
static uint32_t items_for(size_t accesses, size_t count, size_t items)
{
    size_t sharing = 1;
    while (sharing < ferry_min(accesses, items) &&
           (sharing < 8 || (sharing < 32 && 6 * sharing <= accesses) ||
            (sharing * count < 4 * items && 8 * sharing <= accesses)))
        sharing *= 2;
    return (uint32_t)sharing;
}

/* Where, before padding, the box's unit `index` in dst's order is staged. */
static size_t unit_offset(const box *b, size_t index)
{
    size_t offset = 0;
    for (size_t k = 0; k < b->dims; index /= b->p.axes[k++].tile) {
        const box_axis *axis = &b->p.axes[k];
        size_t at = index % axis->tile;
        offset +=
            (axis->local_step < 0 ? axis->tile - 1 - at : at) * ferry_magnitude(axis->local_step);
    }
    return offset;
}

static void choose_padding(box *b, const ferry_model *model)
{
    size_t word_units = PERMUTE_WORD_BYTES(b->unit) / b->unit, sharing = b->p.line_items;
    ferry_samples samples = {.unit = b->unit};
    for (size_t sample = 0; sample < PADDING_SAMPLES; sample++)
        for (size_t lane = 0; lane < model->lanes; lane++)
            samples.offsets[sample][lane] =
                unit_offset(b, (sample + lane / sharing) * b->line_bytes / b->unit +
                                   (sample * sharing + lane % sharing) * word_units);
    b->p.pad_shift = ferry_best_padding(model, &samples, NO_PADDING);
}

static void describe(box *b, const ferry_layout *layout)
{
    size_t dst_skews = (uintptr_t)layout->dst.address + layout->dst_origin;
    size_t src_skews = (uintptr_t)layout->src.address + layout->src_origin;
    size_t run = layout->run_bytes;
    for (size_t i = 0; i < layout->dims; i++) {
        dst_skews |= (size_t)layout->axes[i].dst_step;
        src_skews |= (size_t)layout->axes[i].src_step;
    }
    b->unit = ferry_low_bit(dst_skews | src_skews | run | CHUNK);
    b->is_direct = run >= (b->unit == CHUNK ? TUNE("P_ALIGNED", ALIGNED_RUN_BYTES)
                                            : TUNE("P_RUN", LONG_RUN_BYTES));
    if (b->is_direct && b->unit < CHUNK)
        b->unit = b->unit < 4 ? 1 : 4;
    b->dims = layout->dims + 1;
    b->p.src_extent = layout->src_extent;
    b->p.src_origin = layout->src_origin;
    b->p.pad_shift = NO_PADDING;
    for (size_t k = 0; k < PERMUTE_BOX_AXES; k++) {
        permute_axis from = {k ? 1 : run / b->unit, (int64_t)b->unit, (int64_t)b->unit};
        from = k > 0 && k < b->dims ? layout->axes[k - 1] : from;
        b->p.axes[k] = (box_axis){from.count, from.dst_step, from.src_step, .tile = 1};
    }
    for (size_t k = 0; k < b->dims; k++) {
        size_t at = k, step = ferry_magnitude(b->p.axes[k].src_step);
        for (; at > 0 && ferry_magnitude(b->p.axes[b->by_src[at - 1]].src_step) > step; at--)
            b->by_src[at] = b->by_src[at - 1];
        b->by_src[at] = k;
    }
}

ferry_status ferry_permute_boxes(ferry_queue *queue, const ferry_layout *layout)
{
    box b = {.row_open = NO_AXIS};
    describe(&b, layout);
    ferry_pass pass = {.ranges = {ferry_range_at(layout->dst, layout->dst_origin), layout->src},
                       .range_count = 2,
                       FERRY_PARAMS(b.p)};
    FERRY_TRY(ferry_variant_get(queue->device, b.is_direct ? "permute/runs" : "permute/boxes",
                                FERRY_SETTINGS({"UNIT", .number = b.unit}), &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, b.is_direct ? TUNE("P_DITEMS", ITEMS)
                                                              : TUNE("P_ITEMS", ITEMS));
    b.most_bytes = b.is_direct ? TUNE("P_DBYTES", DIRECT_BOX_BYTES) : TUNE("P_BYTES", BOX_BYTES);
    /* Padding adds up to an eighth. */
    b.room = ferry_min(ferry_local_room(pass.kernel) / 9 * 8, b.most_bytes + b.most_bytes / 4);
    grow(&b);

    size_t word = b.is_direct ? CHUNK : PERMUTE_WORD_BYTES(b.unit);
    b.p.line_mask =
        (uint32_t)(b.line_bytes >= TUNE("P_SECTOR", FERRY_LINE_BYTES) ? FERRY_SECTOR_BYTES : word) -
        1;
    b.p.line_items = items_for(ferry_div_up(b.line_bytes, word), b.lines, pass.items);
    b.p.row_items = items_for(ferry_div_up(b.row_bytes, CHUNK), b.rows, pass.items);
    b.p.by_period = ferry_divisor_magic(b.p.period);
    ferry_model model;
    if (!b.is_direct && ferry_worth_modelling(queue->device, layout->src_extent, &model))
        choose_padding(&b, &model);
    measure(&b);
    pass.local_bytes = b.local_bytes;
    pass.groups = order_groups(&b);
    return ferry_pass_run(queue, &pass);
}
