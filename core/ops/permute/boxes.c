/* Plans the kernels that take any layout. A group moves a box: a few units along each axis. Axis 0
 * is the run. A box is cut short along at most one axis of its lines and one of its rows. */
#include "permute.h"

enum {
    ITEMS = 256,
    BOX_BYTES = 40 << 10, /* 0.77 for f32 of 6 short axes on an H200; 0.75 at 32 KiB */
    DIRECT_BOX_BYTES = 16 << 10,
    /* Runs this long go straight from src to dst: the first if all are aligned. */
    ALIGNED_RUN_BYTES = 128,
    LONG_RUN_BYTES = 512,
    LINE_FAVOUR = 4,      /* lines outgrow rows of a fair length: scattered writes cost more */
    MOST_PERIOD = 1024,   /* units */
    MOST_GAP = 2 * CHUNK, /* that a row is staged with */
    SHARING_ITEMS = 8,
    WORD_SHARING_ITEMS = 32, /* where a unit is a word or more */
    SRC_RUN_BYTES = 2048,    /* enough of src for the groups that run at one time */
};

_Static_assert(BOX_BYTES + BOX_BYTES / 4 < 1 << PERMUTE_LOCAL_BITS,
               "a place holds any local offset");

enum { NO_AXIS = PERMUTE_BOX_AXES };

typedef struct axis {
    permute_axis whole;
    size_t side;
    bool is_in_line, is_in_row;
    int64_t local_step; /* the same as src_step modulo 16 */
} axis;

typedef struct box {
    axis axes[PERMUTE_BOX_AXES];     /* in dst's order */
    size_t by_src[PERMUTE_BOX_AXES]; /* the same by the size of their steps in src */
    size_t dims, unit;
    bool is_direct;
    size_t most_bytes, room;

    /* What measure() makes of the sides. A line or a row grows along its open axis. */
    size_t bytes, line_bytes, row_bytes, lines, rows, period;
    size_t close_bytes; /* that a row has before it skips a part of its open axis */
    size_t line_open, row_open;
    size_t table_bytes, staged_bytes;
} box;

static bool is_full(const axis *a)
{
    return a->side == a->whole.count;
}

static void measure_lines(box *b)
{
    size_t units = 1;
    bool goes_on = true;
    b->line_open = NO_AXIS;
    b->lines = 1;
    for (size_t k = 0; k < b->dims; k++) {
        axis *a = &b->axes[k];
        a->is_in_line =
            goes_on && (size_t)a->whole.dst_step == units * b->unit && units <= MOST_PERIOD;
        goes_on = a->is_in_line && is_full(a) && !b->is_direct;
        b->lines *= a->is_in_line ? 1 : a->side;
        if (!a->is_in_line)
            continue;
        b->period = a->side > 1 ? units : k > 0 ? b->period : 1;
        units *= a->side;
        b->line_open = is_full(a) ? NO_AXIS : k;
    }
    b->line_bytes = units * b->unit;
}

static void measure_rows(box *b)
{
    b->row_bytes = b->close_bytes = b->unit;
    b->row_open = NO_AXIS;
    for (size_t i = 0; i < b->dims; i++) {
        axis *a = &b->axes[b->by_src[i]];
        size_t step = ferry_magnitude(a->whole.src_step);
        a->is_in_row = step <= b->row_bytes + MOST_GAP;
        if (!a->is_in_row)
            continue;
        a->local_step = a->whole.src_step;
        b->row_bytes += (a->side - 1) * step;
        if (b->row_open == NO_AXIS && step > 0) {
            b->close_bytes = b->row_bytes;
            b->row_open = is_full(a) ? NO_AXIS : b->by_src[i];
        }
    }
    size_t bytes = b->row_bytes + CHUNK - b->unit; /* so that no two rows share a chunk */
    b->rows = 1;
    for (axis *a = b->axes; a < b->axes + b->dims; a++) {
        if (a->is_in_row)
            continue;
        size_t step = bytes + ((size_t)a->whole.src_step - bytes) % CHUNK;
        step += step % (2 * CHUNK) == 0 ? CHUNK : 0; /* which spreads the rows over the banks */
        a->local_step = (int64_t)step;
        bytes += (a->side - 1) * step;
        b->rows *= a->side;
    }
    b->staged_bytes = bytes + 2 * CHUNK;
}

/* Local memory has the tables of lines, of rows and of a line's units, and then the rows. Returns
 * whether the box fits. */
static bool measure(box *b)
{
    measure_lines(b);
    b->bytes = b->lines * b->line_bytes;
    if (b->is_direct)
        b->rows = b->lines;
    else
        measure_rows(b);
    b->table_bytes = ferry_round_up((b->lines + b->rows) * sizeof(int64_t) +
                                        PERMUTE_TABLE_UNITS(b->period) * sizeof(uint16_t),
                                    CHUNK);
    return b->bytes <= b->most_bytes && b->table_bytes + b->staged_bytes <= b->room;
}

/* Doubles a side, or else makes it as long as fits and returns false. */
static bool lengthen(box *b, axis *a)
{
    size_t fits = a->side, too_long = ferry_min(2 * fits, a->whole.count);
    a->side = too_long;
    if (measure(b))
        return true;
    while (too_long - fits > 1 + fits / 16) {
        a->side = (fits + too_long) / 2;
        *(measure(b) ? &fits : &too_long) = a->side;
    }
    a->side = fits;
    measure(b);
    return false;
}

/* So that the last box along the axis is nearly as long as the others. Those of a long axis begin
 * on sectors if the first does. */
static void even_out(box *b, axis *a)
{
    size_t before = a->side, step = FERRY_SECTOR_BYTES / b->unit;
    a->side = ferry_even_piece(a->whole.count, before,
                               a->whole.count > 4 * before && before >= 2 * step ? step : 1);
    a->side = is_full(a) || measure(b) ? a->side : before;
    measure(b);
}

static void grow(box *b)
{
    measure(b);
    for (;;) {
        size_t favour = b->close_bytes < FERRY_LINE_BYTES ? 1 : LINE_FAVOUR;
        bool line_is_shorter = b->line_bytes < favour * b->close_bytes;
        size_t next = b->row_open == NO_AXIS || (b->line_open != NO_AXIS && line_is_shorter)
                          ? b->line_open
                          : b->row_open;
        size_t other = b->line_open + b->row_open - next;
        for (size_t k = 0; next == NO_AXIS && k < b->dims; k++)
            next = is_full(&b->axes[k]) ? NO_AXIS : k;
        if (next == NO_AXIS)
            return;
        if (lengthen(b, &b->axes[next]))
            continue;
        /* What evening one side out leaves, the other may use. */
        even_out(b, &b->axes[next]);
        if (other != NO_AXIS && other != next) {
            lengthen(b, &b->axes[other]);
            even_out(b, &b->axes[other]);
        }
        return;
    }
}

static void describe(box *b, const ferry_layout *layout)
{
    size_t run = layout->run_bytes;
    size_t skews = ((uintptr_t)layout->dst.address + layout->dst_origin) |
                   ((uintptr_t)layout->src.address + layout->src_origin) | run;
    for (size_t i = 0; i < layout->dims; i++)
        skews |= (size_t)layout->axes[i].dst_step | (size_t)layout->axes[i].src_step;
    b->unit = ferry_low_bit(skews | CHUNK);
    b->is_direct = run >= (b->unit == CHUNK ? ALIGNED_RUN_BYTES : LONG_RUN_BYTES);
    if (b->is_direct && b->unit < CHUNK)
        b->unit = b->unit < 4 ? 1 : 4;
    b->dims = layout->dims + 1;
    b->row_open = NO_AXIS;
    for (size_t k = 0; k < b->dims; k++) {
        permute_axis units = {run / b->unit, (int64_t)b->unit, (int64_t)b->unit};
        b->axes[k] = (axis){k ? layout->axes[k - 1] : units, .side = 1, .is_in_row = k == 0};
        size_t at = k, step = ferry_magnitude(b->axes[k].whole.src_step);
        for (; at > 0 && ferry_magnitude(b->axes[b->by_src[at - 1]].whole.src_step) > step; at--)
            b->by_src[at] = b->by_src[at - 1];
        b->by_src[at] = k;
    }
}

/* ---- From the box to the kernels' parameters ---- */

typedef enum list { LINES, ROWS, UNITS } list;

/* An axis that is cut short comes last, so that a short box only has fewer things. Returns the last
 * one's step. */
static int64_t list_sides(const box *b, list which, box_side *sides)
{
    box_side *next = sides;
    for (size_t i = 0; i < 2 * b->dims; i++) {
        const axis *a = &b->axes[i % b->dims];
        bool is_listed = which == ROWS ? !a->is_in_row : a->is_in_line == (which == UNITS);
        if (!is_listed || a->side == 1 || is_full(a) != (i < b->dims))
            continue;
        int64_t global = which == LINES ? a->whole.dst_step : which == ROWS ? a->whole.src_step : 0;
        *next++ = (box_side){global * (1 << PERMUTE_LOCAL_BITS) + a->local_step, (uint32_t)a->side,
                             ferry_divisor_magic(a->side)};
    }
    next -= next > sides;
    next->magic = 0;
    return next->step;
}

static box_axis axis_of_boxes(const box *b, const axis *a)
{
    size_t count = ferry_div_up(a->whole.count, a->side), less = count * a->side - a->whole.count;
    size_t reach = a->is_in_row ? less * ferry_magnitude(a->whole.src_step) : 0;
    return (box_axis){(int64_t)a->side * a->whole.dst_step,
                      (int64_t)a->side * a->whole.src_step,
                      (uint32_t)count,
                      (uint32_t)(UINT32_MAX / count),
                      .lines = (uint16_t)(a->is_in_line ? 0 : b->lines / a->side * less),
                      .line_bytes = (uint16_t)(a->is_in_line ? b->line_bytes / a->side * less : 0),
                      .rows = (uint16_t)(a->is_in_row ? 0 : b->rows / a->side * less),
                      .row_bytes = (uint16_t)reach,
                      .back = (uint16_t)(a->whole.src_step < 0 ? reach : 0)};
}

/* The first axis along which boxes are still to be listed, in dst's order or else in src's. */
static size_t next_axis(const box *b, const bool *is_listed, bool by_src)
{
    for (size_t i = 0; i < b->dims; i++) {
        size_t k = by_src ? b->by_src[i] : i;
        if (!is_listed[k] && !is_full(&b->axes[k]) && (!by_src || b->axes[k].whole.src_step != 0))
            return k;
    }
    return NO_AXIS;
}

/* Neighbouring boxes share sectors and pages. So groups go along the axis that continues dst, and
 * then along whichever continues the side that they cover less of. Returns their number. */
static size_t list_axes(const box *b, box_params *p)
{
    for (const axis *a = b->axes; a < b->axes + b->dims; a++)
        if (a->is_in_row && a->whole.src_step < 0)
            p->sizes.back += (uint32_t)((a->side - 1) * ferry_magnitude(a->whole.src_step));
    bool is_listed[PERMUTE_BOX_AXES] = {0};
    size_t groups = 1;
    for (size_t listed = 0, k; (k = next_axis(b, is_listed, false)) != NO_AXIS; listed++) {
        size_t other = next_axis(b, is_listed, true);
        if (listed > 0 && other != NO_AXIS &&
            ferry_magnitude(b->axes[other].whole.src_step) * b->axes[other].side <
                ferry_min(ferry_magnitude(b->axes[k].whole.dst_step) * b->axes[k].side,
                          SRC_RUN_BYTES))
            k = other;
        is_listed[k] = true;
        p->axes[listed] = axis_of_boxes(b, &b->axes[k]);
        groups *= ferry_div_up(b->axes[k].whole.count, b->axes[k].side);
    }
    return groups;
}

/* How many items share each of `count` lines or rows. They are few, as long as that leaves the
 * group enough pieces to share out evenly. */
static uint32_t items_for(const box *b, size_t bytes, size_t count, size_t items)
{
    size_t few = b->unit < sizeof(uint32_t) ? SHARING_ITEMS : WORD_SHARING_ITEMS;
    size_t sharing = 1, chunks = ferry_div_up(bytes, CHUNK);
    while (sharing < ferry_min(chunks, items) &&
           (sharing < few || (sharing * count < 2 * items && 4 * sharing <= chunks)))
        sharing *= 2;
    return (uint32_t)sharing;
}

/* Where, before padding, thing `index` of a list is staged. */
static size_t staged_at(const box_side *sides, size_t index)
{
    size_t place = 0;
    for (; sides->magic != 0; index /= sides++->count)
        place += index % sides->count * (size_t)sides->step;
    return place + index * (size_t)sides->step;
}

static uint32_t choose_padding(const box *b, const box_params *p, const ferry_model *model)
{
    ferry_samples samples = {.unit = b->unit};
    for (size_t sample = 0; sample < PADDING_SAMPLES; sample++)
        for (size_t lane = 0; lane < model->lanes; lane++) {
            size_t line = (sample * model->lanes + lane) / p->line_items % p->sizes.lines;
            size_t at = (sample * p->line_items + lane % p->line_items) * CHUNK % b->line_bytes;
            samples.offsets[sample][lane] = (uint16_t)(p->sizes.back + staged_at(p->lines, line) +
                                                       staged_at(p->units, at / b->unit));
        }
    return ferry_best_padding(model, &samples, NO_PADDING);
}

static void plan_staging(const box *b, const ferry_layout *layout, size_t items, box_params *p)
{
    size_t skews = ((uintptr_t)layout->dst.address + layout->dst_origin) | b->line_bytes;
    for (const axis *a = b->axes; a < b->axes + b->dims; a++)
        skews |= (size_t)a->whole.dst_step * (a->is_in_line ? is_full(a) ? 0 : a->whole.count : 1);
    if (skews % CHUNK != 0)
        p->end_units =
            (uint32_t)(ferry_min(2 * (CHUNK - ferry_low_bit(skews)), b->line_bytes) / b->unit);
    p->line_mask = b->line_bytes >= FERRY_LINE_BYTES ? FERRY_SECTOR_BYTES - 1 : CHUNK - 1;
    p->line_items = items_for(b, b->line_bytes, p->sizes.lines, items);
    p->row_items = items_for(b, b->row_bytes, b->rows, items);
    p->period = (uint32_t)b->period;
    p->by_period = ferry_divisor_magic(b->period);
    p->period_step = (uint32_t)list_sides(b, UNITS, p->units);
    p->rows_offset = (uint32_t)(p->sizes.lines * sizeof(int64_t));
    p->units_offset = (uint32_t)(p->rows_offset + b->rows * sizeof(int64_t));
    p->staged_offset = (uint32_t)b->table_bytes;
}

ferry_status ferry_permute_boxes(ferry_queue *queue, const ferry_layout *layout)
{
    box b = {0};
    describe(&b, layout);
    box_params p = {.src_extent = layout->src_extent,
                    .src_origin = layout->src_origin,
                    .pad_shift = NO_PADDING};
    ferry_pass pass = {.ranges = {ferry_range_at(layout->dst, layout->dst_origin), layout->src},
                       .range_count = 2,
                       FERRY_PARAMS(p)};
    FERRY_TRY(ferry_variant_get(queue->device, b.is_direct ? "permute/runs" : "permute/boxes",
                                FERRY_SETTINGS({"UNIT", .number = b.unit}), &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, ITEMS);
    b.most_bytes = b.is_direct ? DIRECT_BOX_BYTES : BOX_BYTES;
    /* Padding adds up to an eighth. */
    b.room = ferry_min(ferry_local_room(pass.kernel) / 9 * 8, b.most_bytes + b.most_bytes / 4);
    grow(&b);

    p.sizes = (box_sizes){(uint32_t)b.lines, (uint32_t)b.line_bytes, (uint32_t)b.rows,
                          .row_bytes = (uint32_t)b.row_bytes};
    pass.groups = list_axes(&b, &p);
    list_sides(&b, LINES, p.lines);
    list_sides(&b, ROWS, p.rows);
    if (!b.is_direct)
        plan_staging(&b, layout, pass.items, &p);
    ferry_model model;
    if (!b.is_direct && ferry_worth_modelling(queue->device, pass.groups * b.bytes, &model))
        p.pad_shift = choose_padding(&b, &p, &model);
    pass.local_bytes = b.table_bytes + ferry_padded(b.staged_bytes, p.pad_shift);
    return ferry_pass_run(queue, &pass);
}
