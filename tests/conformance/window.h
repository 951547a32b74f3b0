/* The reference for ferry_correlate and ferry_stencil (window.c). The order of their arithmetic is
 * specified, so results are compared bit for bit. */
#ifndef TESTS_CONFORMANCE_WINDOW_H
#define TESTS_CONFORMANCE_WINDOW_H

#include "suite.h"

enum { BORDERS = FERRY_BORDER_MIRROR + 1 };

/* The index that `index` stands for, or -1 for a zero. */
int64_t source_index(int64_t index, int64_t size, ferry_border border);

/* `desc` has 3 axes, host memory, and no field left to its default. */
void correlate_on_host(const ferry_correlate_desc *desc, bool skips_zeros);

#endif
