/* Solving A x = b for a sparse matrix from a file. A function that fails says why and exits. */
#ifndef EXAMPLES_SPARSE_H
#define EXAMPLES_SPARSE_H

#include "../common.h"

/* Indices and offsets have 32 bits, with room for both triangles and a diagonal. */
enum { MAX_SIDE = 100000000, MAX_ENTRIES = 1000000000 };

typedef struct entry {
    int32_t row, col; /* from 0 */
    double value;
} entry;

typedef struct matrix {
    size_t rows, cols, count, room;
    entry *entries;
} matrix;

static inline void *host_array(size_t count, size_t bytes)
{
    void *array = calloc(count, bytes);
    if (!array)
        errx(EXIT_FAILURE, "out of memory");
    return array;
}

/* ---- matrix_market.c ---- */

/* "-" is standard input. A symmetric file gives both triangles. */
matrix matrix_read(const char *path);
void matrix_add(matrix *m, size_t row, size_t col, double value);

/* Puts the entries in row-major order, and adds up those of one place. */
void matrix_sort(matrix *m);
double matrix_at(const matrix *sorted, int32_t row, int32_t col);

void vector_write(const char *path, const double *values, size_t count);

/* ---- conjugate_gradients.c ---- */

/* `a` is sorted and symmetric, with a positive diagonal. Iterates until the residual is at most
 * `tolerance` times b's length, and returns how often. */
size_t solve(ferry_device *device, const matrix *a, const double *b, double *x, double tolerance,
             size_t most_iterations);

#endif
