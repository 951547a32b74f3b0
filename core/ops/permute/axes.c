/* Brings a layout into its simplest form, and chooses the kernel for it. */
#include "permute.h"

enum {
    /* A matrix with sides this long in dst and in src needs no other axis to make good runs. */
    LONG_LINE_BYTES = 512,
    LONG_ROW_BYTES = 64,
    LARGE_MATRIX_BYTES = 8 << 10, /* and this much is enough work for a group */
};

static void sort_by_dst(ferry_layout *layout)
{
    size_t kept = 0;
    for (size_t i = 0; i < layout->dims; i++) {
        permute_axis axis = layout->axes[i];
        if (axis.count == 1)
            continue;
        if (axis.dst_step < 0) {
            layout->dst_origin += (axis.count - 1) * (size_t)axis.dst_step;
            layout->src_origin += (axis.count - 1) * (size_t)axis.src_step;
            axis = (permute_axis){axis.count, -axis.dst_step, -axis.src_step};
        }
        size_t at = kept++;
        for (; at > 0 && layout->axes[at - 1].dst_step > axis.dst_step; at--)
            layout->axes[at] = layout->axes[at - 1];
        layout->axes[at] = axis;
    }
    layout->dims = kept;
}

/* The run takes part as an axis of bytes. */
static void merge_axes(ferry_layout *layout)
{
    permute_axis run = {layout->run_bytes, 1, 1}, *last = &run;
    size_t kept = 0;
    for (size_t i = 0; i < layout->dims; i++) {
        permute_axis axis = layout->axes[i];
        if (axis.dst_step == (int64_t)last->count * last->dst_step &&
            axis.src_step == (int64_t)last->count * last->src_step) {
            last->count *= axis.count;
        } else {
            last = &layout->axes[kept++];
            *last = axis;
        }
    }
    layout->run_bytes = run.count;
    layout->dims = kept;
}

/* False if a side that is short would be longer together with an axis of the batch. */
static bool add_batch_axis(ferry_matrices *m, permute_axis axis)
{
    size_t line_bytes = m->rows * m->elem_bytes, row_bytes = m->cols * m->elem_bytes;
    if (m->count == 1) {
        m->count = axis.count;
        m->dst_stride = (size_t)axis.dst_step;
        m->src_stride = (size_t)axis.src_step;
    } else {
        m->outer[m->outer_dims++] = axis;
    }
    return (line_bytes >= LONG_LINE_BYTES ||
            (size_t)axis.dst_step >= m->dst_pitch * (m->cols - 1) + line_bytes) &&
           (row_bytes >= LONG_ROW_BYTES || axis.src_step == 0 ||
            ferry_magnitude(axis.src_step) >= m->src_pitch * (m->rows - 1) + row_bytes);
}

/* Whether the layout is a batch of transposes, and best moved as one. */
static bool find_matrices(const ferry_layout *layout, ferry_matrices *m)
{
    size_t elem = layout->run_bytes;
    const permute_axis *rows = NULL, *cols = NULL, *end = layout->axes + layout->dims;
    for (const permute_axis *axis = layout->axes; axis < end; axis++) {
        if (axis->dst_step == (int64_t)elem)
            rows = axis;
        else if (axis->src_step == (int64_t)elem)
            cols = axis;
    }
    if (elem > FERRY_MAX_ELEM_BYTES || (!rows && !cols) || (layout->dims > 2 && (!rows || !cols)))
        return false;
    *m = (ferry_matrices){layout, rows ? rows->count : 1, cols ? cols->count : 1, elem, .count = 1};
    if (rows && rows->src_step < (int64_t)(m->cols * elem))
        return false;
    m->dst_pitch = cols ? (size_t)cols->dst_step : m->rows * elem;
    m->src_pitch = rows ? (size_t)rows->src_step : m->cols * elem;
    for (const permute_axis *axis = layout->axes; axis < end; axis++)
        if (axis != rows && axis != cols && !add_batch_axis(m, *axis))
            return false;
    return m->rows * m->cols * elem >= LARGE_MATRIX_BYTES ||
           (m->outer_dims == 0 && (m->count == 1 || (int64_t)m->src_stride > 0));
}

ferry_status ferry_permute_run(ferry_queue *queue, ferry_layout *layout)
{
    sort_by_dst(layout);
    merge_axes(layout);
    if (ferry_takes_cpu_form(queue))
        return ferry_permute_cpu(queue, layout);
    ferry_matrices matrices;
    return find_matrices(layout, &matrices) ? ferry_permute_matrices(queue, &matrices)
                                            : ferry_permute_boxes(queue, layout);
}
