#include "permute.h"

/* dst or src by its own axes. The steps are the strides' magnitudes, in rising order, of the axes
 * that lead anywhere. */
typedef struct side {
    const char *what;
    size_t shape[FERRY_MAX_DIMS];
    int64_t strides[FERRY_MAX_DIMS];
    size_t origin; /* how far the lowest byte lies before the given address */
    size_t step_count;
    struct {
        size_t axis, bytes;
        size_t below; /* the bytes that an element and the smaller steps span */
    } steps[FERRY_MAX_DIMS];
    size_t extent;
} side;

static ferry_status check_axes(const ferry_permute_desc *desc)
{
    if (desc->dims > FERRY_MAX_DIMS)
        return ferry_fail(FERRY_ERR_LIMIT, "ferry_permute: dims is %u, and the limit is %d.",
                          desc->dims, FERRY_MAX_DIMS);
    if (desc->dims > 0 && !desc->shape)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_permute: shape is NULL, and dims is %u.",
                          desc->dims);
    for (unsigned k = 0, seen = 0; desc->order && k < desc->dims; k++) {
        unsigned axis = desc->order[k];
        if (axis >= desc->dims || seen >> axis & 1)
            return ferry_fail(FERRY_ERR_INVALID,
                              "ferry_permute: order[%u] is %u. Name each axis from 0 to %u once.",
                              k, axis, desc->dims - 1);
        seen |= 1U << axis;
    }
    return FERRY_OK;
}

static void add_step(side *s, size_t axis)
{
    size_t bytes = ferry_magnitude(s->strides[axis]), at = s->step_count++;
    for (; at > 0 && s->steps[at - 1].bytes > bytes; at--)
        s->steps[at] = s->steps[at - 1];
    s->steps[at].axis = axis;
    s->steps[at].bytes = bytes;
}

/* The number of bytes is known not to overflow. */
static ferry_status measure(side *s, const ferry_permute_desc *desc, const ptrdiff_t *strides)
{
    for (size_t axis = desc->dims, packed = desc->elem_bytes; axis-- > 0;
         packed *= s->shape[axis]) {
        s->strides[axis] = strides ? strides[axis] : (int64_t)packed;
        if (s->shape[axis] > 1)
            add_step(s, axis);
    }
    s->extent = desc->elem_bytes;
    for (size_t i = 0; i < s->step_count; i++) {
        size_t axis = s->steps[i].axis,
               reach = ferry_mul_sat(s->shape[axis] - 1, s->steps[i].bytes);
        s->steps[i].below = s->extent;
        s->extent = ferry_add_sat(s->extent, reach);
        s->origin += s->strides[axis] < 0 ? reach : 0;
        if (s->extent > PTRDIFF_MAX)
            return ferry_fail(
                FERRY_ERR_INVALID,
                "%s: axis %zu, with %zu elements at a stride of %td bytes, overflows.", s->what,
                axis, s->shape[axis], (ptrdiff_t)s->strides[axis]);
    }
    return FERRY_OK;
}

static ferry_status check_nesting(const side *dst)
{
    for (size_t i = 0; i < dst->step_count; i++)
        if (dst->steps[i].bytes < dst->steps[i].below)
            return ferry_fail(
                FERRY_ERR_INVALID,
                "ferry_permute: dst's axes overlap: dst_strides[%zu] is %td, and must "
                "step over the %zu bytes that an element and the smaller strides span.",
                dst->steps[i].axis, (ptrdiff_t)dst->strides[dst->steps[i].axis],
                dst->steps[i].below);
    return FERRY_OK;
}

static size_t common_divisor(size_t a, size_t b)
{
    while (b != 0) {
        size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The sparsest rows that hold all of the side, so that the other side may lie in their gaps. */
static ferry_array cover(const side *s, const void *address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a bad stride may lead anywhere. */
    ferry_rows best = ferry_one_row((const void *)((uintptr_t)address - s->origin), s->extent);
    for (size_t i = s->step_count, pitch = 0; i-- > 0 && s->steps[i].bytes > 0;) {
        size_t row_bytes = s->steps[i].below;
        pitch = common_divisor(s->steps[i].bytes, pitch);
        size_t rows = (s->extent - row_bytes) / pitch + 1;
        if (ferry_mul_sat(rows, row_bytes) < best.rows * best.row_bytes)
            best = (ferry_rows){best.address, rows, row_bytes, pitch, s->extent};
    }
    return (ferry_array){.what = s->what, .rows = best, .align = 1};
}

static ferry_status find_sides(const ferry_queue *queue, const ferry_permute_desc *desc,
                               const side *dst, const side *src, ferry_array arrays[2])
{
    /* Each given address comes first, so that a bad stride is not blamed on it. */
    for (size_t i = 0; i < 2; i++) {
        const side *s = i ? src : dst;
        const void *address = i ? desc->src : desc->dst;
        arrays[i] = cover(s, address);
        if (s->origin == 0)
            continue;
        ferry_range given;
        FERRY_TRY(
            ferry_range_find_on(queue->device, s->what, address, s->extent - s->origin, &given));
        size_t room = given.offset;
        ferry_range_release(&given);
        if (s->origin > room)
            return ferry_fail(FERRY_ERR_INVALID,
                              "%s: its negative strides reach %zu bytes back, and it is only %zu "
                              "into its allocation. Give the address of the element whose indices "
                              "are all 0.",
                              s->what, s->origin, room);
    }
    return ferry_arrays_find(queue, arrays, 2);
}

ferry_status ferry_permute(ferry_queue *queue, const ferry_permute_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(ferry_require_elem_bytes("ferry_permute: elem_bytes", desc->elem_bytes));
    FERRY_TRY(check_axes(desc));
    side dst = {.what = "ferry_permute: dst"}, src = {.what = "ferry_permute: src"};
    size_t bytes = desc->elem_bytes;
    for (unsigned k = 0; k < desc->dims; k++) {
        src.shape[k] = desc->shape[k];
        dst.shape[k] = desc->shape[desc->order ? desc->order[k] : k];
        bytes = ferry_mul_sat(bytes, desc->shape[k]);
    }
    if (bytes == 0)
        return FERRY_OK;
    if (bytes > PTRDIFF_MAX)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_permute: the shape's size in bytes overflows.");
    FERRY_TRY(measure(&dst, desc, desc->dst_strides));
    FERRY_TRY(measure(&src, desc, desc->src_strides));
    FERRY_TRY(check_nesting(&dst));
    ferry_array arrays[2];
    FERRY_TRY(find_sides(queue, desc, &dst, &src, arrays));

    ferry_layout layout = {arrays[0].range, arrays[1].range,  dst.origin,        src.origin,
                           src.extent,      desc->elem_bytes, .dims = desc->dims};
    for (unsigned k = 0; k < desc->dims; k++)
        layout.axes[k] = (permute_axis){dst.shape[k], dst.strides[k],
                                        src.strides[desc->order ? desc->order[k] : k]};
    return ferry_arrays_release(arrays, 2, ferry_permute_run(queue, &layout));
}
