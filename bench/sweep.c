/* Random cases: the shapes that nobody tuned for. */
#include "algorithm.h"

#include <math.h>

#define SWEEP_TARGET 0.70 /* on any card, unless `pick` sets a target */

size_t bench_below(uint64_t *dice, size_t limit)
{
    return bench_hash(++*dice) % limit;
}

bool bench_one_in(uint64_t *dice, size_t times)
{
    return bench_below(dice, times) == 0;
}

size_t bench_log_uniform(uint64_t *dice, size_t least, size_t most)
{
    double part = (double)bench_below(dice, 1 << 30) / 0x1p30;
    return (size_t)((double)least * pow((double)(most + 1) / (double)least, part));
}

size_t bench_pick_offset(uint64_t *dice, size_t align)
{
    return bench_one_in(dice, 3) ? 0 : bench_below(dice, 128 / align) * align;
}

/* Memory moves whole sectors, so the copy speed is a fair ceiling only while the gaps are small. */
size_t bench_pick_pitch(uint64_t *dice, size_t row_bytes, size_t align)
{
    size_t most = (row_bytes / 16 < 512 ? row_bytes / 16 : 512) / align;
    return most == 0 || bench_one_in(dice, 2) ? 0
                                              : row_bytes + (1 + bench_below(dice, most)) * align;
}

/* The short side is log-uniform, and so is the aspect ratio. */
void bench_pick_shape(uint64_t *dice, bench_case *c, size_t elements)
{
    size_t narrow = bench_log_uniform(dice, 1, (size_t)sqrt((double)elements));
    bool is_tall = bench_one_in(dice, 2);
    c->rows = is_tall ? bench_divide_up(elements, narrow) : narrow;
    c->cols = is_tall ? narrow : bench_divide_up(elements, narrow);
}

size_t bench_use_type(uint64_t *dice, bench_case *c, size_t type, size_t bytes)
{
    size_t elem = ferry_type_bytes((ferry_type)type);
    c->type = type;
    c->src_offset = bench_pick_offset(dice, elem);
    return bench_divide_up(bytes, elem);
}

ferry_type bench_pick_type(uint64_t *dice)
{
#define LIST_TYPE(enumerator, ...) enumerator,
    static const ferry_type types[] = { FERRY_TYPES(LIST_TYPE) };
    return PICK(dice, types);
}

static const bench_algorithm *whose_turn(size_t turn)
{
    const bench_algorithm *const *each = bench_algorithms;
    for (; turn >= (*each)->turns; each = each[1] ? each + 1 : bench_algorithms)
        turn -= (*each)->turns;
    return *each;
}

void bench_cases_add_sweep(bench_cases *cases, size_t size, size_t count, uint64_t seed)
{
    size_t round = 0;
    for (const bench_algorithm *const *each = bench_algorithms; *each; each++)
        round += (*each)->turns;
    for (size_t i = 0; round > 0 && i < count; i++) {
        uint64_t dice = bench_hash(bench_hash(seed) + i);
        bench_case c = {.algorithm = whose_turn(i % round), .target = (double)NAN};
        c.algorithm->pick(&dice, &c, size + bench_below(&dice, size / 4));
        if (isnan(c.target))
            c.target = c.fast_target = SWEEP_TARGET;
        bench_cases_add(cases, c);
    }
}
