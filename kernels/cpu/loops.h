/* Hints about loops, for the compiler inside a CPU's driver. */
#ifndef FERRY_KERNELS_CPU_LOOPS_H
#define FERRY_KERNELS_CPU_LOOPS_H

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
/* For scattered accesses: the gathers and scatters of a vector unit are slower than plain moves. */
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll_count(8)")
/* For a loop that is short or seldom runs, and is not worth the compiler's time. */
#define PLAIN_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
/* For a loop whose turns do not depend on each other through memory. This says what `restrict`
 * would, which Oclgrind cannot run once it is inlined. Not for a float sum, which it may reorder.
 */
#define WIDE_LOOP _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#else
#define SCALAR_LOOP
#define PLAIN_LOOP
#define WIDE_LOOP
#endif

/* Begins each kernel. A group is one item, so it never returns. But PoCL 7 puts barriers into any
 * loop that all items are known to take, and may then run a lone item's code twice. */
#define LONE_ITEM()             \
    if (ferry_local_id(0) != 0) \
    return

#endif
