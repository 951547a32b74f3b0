/* Scan. A tile waits in local memory, where each item owns a stretch of it: the items total their
 * stretches, the group learns what came before, and the items scan their stretches from there. */
#include "../reduce/alone.h"
#include "../reduce/staged.h"
#include "params.h"

#define CHUNK_ELEMS (IS_STRUCT(DST) ? 1 : 16 / SIZE_OF(DST))
#define ROUNDS SCAN_ROUNDS(SIZE_OF(TYPE), SIZE_OF(DST))

typedef struct {
    const operands *from;
    scan_params p;
} job;

FERRY_INLINE uint64_t tile_start(scan_params p, uint32_t tile)
{
    return tile ? ferry_min((uint64_t)tile * (ROUNDS * p.stretch * ITEMS) - p.lead, p.count) : 0;
}

FERRY_INLINE total_t total_of_tile(const job *work, uint32_t tile)
{
    uint64_t first = tile_start(work->p, tile);
    return fold_alone(work->from, first, 1, ROUNDS * work->p.stretch, 0,
                      (uint32_t)(tile_start(work->p, tile + 1) - first));
}

#include "../reduce/whole_chain.h"

/* How many of `count` elements lie in [start, start + length). */
FERRY_INLINE uint32_t part_of(uint32_t count, uint32_t start, uint32_t length)
{
    return start < count ? ferry_min(count - start, length) : 0;
}

FERRY_INLINE total_t fold_stretch(total_t total, ferry_local_const_bytes input, uint32_t count)
{
    value_t values[CHUNK_ELEMS];
    uint32_t done = 0;
    for (; done + CHUNK_ELEMS <= count; done += CHUNK_ELEMS) {
        load_chunk(values, input + done * SIZE_OF(TYPE), CHUNK_ELEMS);
#if IS_ROUNDED || OP == CUSTOM
        FERRY_UNROLL
        for (uint32_t i = 0; i < CHUNK_ELEMS; i++)
            total = combine(total, values[i]);
#else
        total = combine(total, fold_values(values, CHUNK_ELEMS, 0));
#endif
    }
    FERRY_NO_UNROLL
    for (; CHUNK_ELEMS > 1 && done < count; done++)
        total = combine(total, staged_value(input + done * SIZE_OF(TYPE)));
    return total;
}

/* A user's operator never sees what lies past the last element. */
FERRY_INLINE void scan_stretch(ferry_local_bytes output, ferry_local_const_bytes input,
                               uint32_t count, total_t total, const carries *before,
                               bool is_exclusive)
{
    total = IS_ROUNDED ? total : with_carries(before, total);
    FERRY_NO_UNROLL
    for (uint32_t done = 0; done < count; done += CHUNK_ELEMS) {
        value_t values[CHUNK_ELEMS];
        total_t results[CHUNK_ELEMS];
        load_chunk(values, input + done * SIZE_OF(TYPE), CHUNK_ELEMS);
        FERRY_UNROLL
        for (uint32_t i = 0; i < CHUNK_ELEMS; i++) {
            total_t next = OP != CUSTOM || done + i < count ? combine(total, values[i]) : total;
            results[i] = is_exclusive ? total : next;
            results[i] = IS_ROUNDED ? with_carries(before, results[i]) : results[i];
            total = next;
        }
        store_chunk(output + done * SIZE_OF(DST), results, CHUNK_ELEMS);
    }
}

FERRY_KERNEL void ferry_scan_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_OUT(signals) OPERAND_PARAMS,
                                 scan_params p, ferry_local_arg space)
{
    DECLARE_OPERANDS
    local_totals scratch = ferry_local_ptr(total_t, space), runs = scratch + ITEMS;
    local_totals seen = runs + RUNS, starts = seen + CHAIN_FAN * p.chain.levels;
    ferry_local_bytes input = ferry_local_ptr(uint8_t, space) + p.input_offset;
    ferry_local_bytes output = ferry_local_ptr(uint8_t, space) + p.output_offset;
    uint64_t first = tile_start(p, GROUP);
    uint32_t count = (uint32_t)(tile_start(p, GROUP + 1) - first), round_count = p.stretch * ITEMS;
    /* This asks for the whole tile sooner than staging does. */
    prefetch_values(&from, first, count, p.count);
    staged_values staged = {input, first, 0, count};
    begin_staging(staged, &from);
    finish_staging(staged, &from);
    ferry_barrier();

    total_t own = NEUTRAL;
    FERRY_UNROLL
    for (uint32_t i = 0; i < ROUNDS; i++) {
        uint32_t start = (RANK * ROUNDS + i) * p.stretch;
        if (ROUNDS > 1)
            starts[RANK * ROUNDS + i] = own;
        own = fold_stretch(own, input + start * SIZE_OF(TYPE), part_of(count, start, p.stretch));
    }
    total_t near = fold_runs(scratch, own);
    scratch[RANK] = near;
    job work = {&from, p};
    chain c = {(FERRY_GLOBAL signal_word *)RANGE(signals), p.chain, 0};
    own = fold_local(runs, 0, RANK == 0 ? RUNS : 0);
    uint32_t levels = look_all_the_way_back(&work, c, GROUP, own, seen);

    count = p.chain.only_publishes ? 0 : count;
    FERRY_NO_UNROLL
    for (uint32_t turn = 0; turn < ROUNDS; turn++) {
        uint32_t which = turn * ITEMS + RANK, owner = which / ROUNDS, start = which * p.stretch;
        uint32_t own_count = part_of(count, start, p.stretch);
        ferry_local_bytes to = output + RANK * p.stretch * SIZE_OF(DST);
        carries before = gather_carries(scratch[owner], fold_local(runs, 0, owner / RUN_ITEMS),
                                        seen, count ? levels : 0);
        own = ROUNDS > 1 ? starts[which] : NEUTRAL;
#if ROUNDS > 1
        ferry_barrier();
#endif
        if (p.is_exclusive)
            scan_stretch(to, input + start * SIZE_OF(TYPE), own_count, own, &before, true);
        else
            scan_stretch(to, input + start * SIZE_OF(TYPE), own_count, own, &before, false);
#if IS_ROUNDED
        if (p.is_exclusive && first + start == 0 && count > 0)
            ferry_store_local(dst_t, to, 0);
#endif
        ferry_barrier();
        ferry_unstage_unsynced(RANGE(dst) + (first + turn * round_count) * SIZE_OF(DST), output,
                               part_of(count, turn * round_count, round_count) * SIZE_OF(DST));
    }
}
