/* Some drivers print a kernel's output through the C library's stdout, and others past it. Flushing
 * before a launch and after a finish keeps the host's lines and the kernel's in order on both. */
#ifndef FERRY_CORE_BASE_PRINT_H
#define FERRY_CORE_BASE_PRINT_H

/* Called for a source that names printf. */
void ferry_print_expect(void);

/* Leaves stdout alone in a process whose kernels cannot print. */
void ferry_print_flush(void);

#endif
