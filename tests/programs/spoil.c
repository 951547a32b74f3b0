/* Linked into ferry-bench with --wrap, this spoils one byte of each result before it is checked:
 * the last, or with SPOIL=first the last of the first element. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>

ferry_status __real_bench_count_wrong(bench_rig *rig, const bench_call *call, uint64_t *wrong);
ferry_status __wrap_bench_count_wrong(bench_rig *rig, const bench_call *call, uint64_t *wrong);

ferry_status __wrap_bench_count_wrong(bench_rig *rig, const bench_call *call, uint64_t *wrong)
{
    if (call->c->algorithm != &bench_copies) {
        const char *which = getenv("SPOIL");
        bool is_first = which && strcmp(which, "first") == 0;
        char *last = (char *)call->dst + (is_first ? call->job.dst_elem : call->job.dst_span) - 1;
        unsigned char byte;
        TRY(ferry_copy(rig->queue, &byte, last, 1));
        byte ^= 1U;
        TRY(ferry_copy(rig->queue, last, &byte, 1));
    }
    return __real_bench_count_wrong(rig, call, wrong);
}
