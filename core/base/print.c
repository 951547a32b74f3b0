#include "print.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

static atomic_bool kernels_may_print;

void ferry_print_expect(void)
{
    kernels_may_print = true;
}

void ferry_print_flush(void)
{
    if (atomic_load_explicit(&kernels_may_print, memory_order_relaxed))
        fflush(stdout);
}
