#include "window.h"

#include <math.h>

int64_t source_index(int64_t index, int64_t size, ferry_border border)
{
    while (index < 0 || index >= size) {
        bool is_before = index < 0;
        switch (border) {
        case FERRY_BORDER_ZERO: return -1;
        case FERRY_BORDER_CLAMP: return is_before ? 0 : size - 1;
        case FERRY_BORDER_WRAP: index += is_before ? size : -size; break;
        case FERRY_BORDER_REFLECT: index = is_before ? -1 - index : 2 * size - 1 - index; break;
        default: index = size == 1 ? 0 : is_before ? -index : 2 * size - 2 - index; break;
        }
    }
    return index;
}

/* A dense window over packed values. */
typedef struct pass {
    const ferry_correlate_desc *desc;
    bool skips_zeros, has_doubles;
    size_t radius[3];
    const double *weights;
    int64_t *sources[3]; /* of each index from -radius on */
} pass;

static double weighted_sum(const pass *p, const double *values, size_t z, size_t y, size_t x)
{
    const ferry_correlate_desc *desc = p->desc;
    const double *weight = p->weights;
    int64_t rows = (int64_t)desc->shape[1], cols = (int64_t)desc->shape[2];
    double sum = 0;
    for (const int64_t *k = p->sources[0] + z; k <= p->sources[0] + z + 2 * p->radius[0]; k++)
        for (const int64_t *j = p->sources[1] + y; j <= p->sources[1] + y + 2 * p->radius[1]; j++)
            for (size_t i = 0; i <= 2 * p->radius[2]; i++, weight++) {
                int64_t col = p->sources[2][x + i], at = (*k * rows + *j) * cols + col;
                double value = (*k | *j | col) < 0 ? 0 : values[at * (int64_t)desc->channels];
                if (*weight != 0 || !p->skips_zeros)
                    sum = p->has_doubles ? fma(*weight, value, sum)
                                         : (double)fmaf((float)*weight, (float)value, (float)sum);
            }
    return sum;
}

static void *allocate(size_t count)
{
    void *words = calloc(count, sizeof(double));
    if (!words)
        fail_with("no host memory for the reference");
    return words;
}

/* Frees `values`. */
static double *run_pass(pass p, double *values)
{
    const size_t *sides = p.desc->shape, channels = p.desc->channels;
    for (size_t axis = 0; axis < 3; axis++) {
        p.sources[axis] = allocate(sides[axis] + 2 * p.radius[axis]);
        for (size_t i = 0; i < sides[axis] + 2 * p.radius[axis]; i++)
            p.sources[axis][i] = source_index((int64_t)i - (int64_t)p.radius[axis],
                                              (int64_t)sides[axis], p.desc->border);
    }
    double *sums = allocate(sides[0] * sides[1] * sides[2] * channels), *sum = sums;
    for (size_t row = 0; row < sides[0] * sides[1]; row++)
        for (size_t x = 0; x < sides[2]; x++)
            for (size_t c = 0; c < channels; c++)
                *sum++ = weighted_sum(&p, values + c, row / sides[1], row % sides[1], x);
    for (size_t axis = 0; axis < 3; axis++)
        free(p.sources[axis]);
    free(values);
    return sums;
}

static number rounded(ferry_type type, double sum)
{
    if (is_float(type))
        return (number)sum;
    return fminl(fmaxl(isnan(sum) ? 0 : (number)rint(sum), lowest_of(type)), highest_of(type));
}

static size_t row_offset(const ferry_correlate_desc *desc, const size_t *pitches, size_t row)
{
    return row / desc->shape[1] * pitches[0] + row % desc->shape[1] * pitches[1];
}

void correlate_on_host(const ferry_correlate_desc *desc, bool skips_zeros)
{
    size_t rows = desc->shape[0] * desc->shape[1], cols = desc->shape[2] * desc->channels;
    if (rows * cols == 0)
        return;
    double *values = allocate(rows * cols);
    for (size_t row = 0; row < rows; row++) {
        const char *from = (const char *)desc->src + row_offset(desc, desc->src_pitches, row);
        for (size_t x = 0; x < cols; x++)
            values[row * cols + x] = (double)load_number(desc->type, from, x);
    }
    const unsigned *radius = desc->radius;
    pass whole = {desc,
                  skips_zeros,
                  desc->type == FERRY_F64 || desc->dst_type == FERRY_F64,
                  {radius[0], radius[1], radius[2]},
                  .weights = desc->weights};
    if (!desc->separable)
        values = run_pass(whole, values);
    whole.weights += desc->separable ? 2 * (radius[0] + radius[1] + radius[2]) + 3 : 0;
    for (size_t axis = 3; desc->separable && axis-- > 0;) {
        memset(whole.radius, 0, sizeof whole.radius);
        whole.radius[axis] = radius[axis];
        whole.weights -= 2 * radius[axis] + 1;
        values = run_pass(whole, values);
    }
    for (size_t row = 0; row < rows; row++) {
        char *to = (char *)desc->dst + row_offset(desc, desc->dst_pitches, row);
        for (size_t x = 0; x < cols; x++)
            store_number(desc->dst_type, to, x, rounded(desc->dst_type, values[row * cols + x]));
    }
    free(values);
}
