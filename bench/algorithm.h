/* How one algorithm is measured. algorithms/NAME.c defines bench_NAME, and is found by that name.
 */
#ifndef BENCH_ALGORITHM_H
#define BENCH_ALGORITHM_H

#include "cases.h"
#include "rig.h"
#include "terminal.h"

struct bench_algorithm {
    const char *name;
    const char *settings; /* those of BENCH_SETTINGS that it takes; the optional ones in brackets */
    void (*add_table)(bench_cases *cases, size_t size); /* its shapes with targets; may be NULL */
    bench_case (*plain)(size_t bytes);
    size_t turns; /* in each round of the sweep */
    void (*pick)(uint64_t *dice, bench_case *c, size_t bytes);

    /* Optional. Changes the usual layout, which has `count` elements on each side, or says why the
     * reference kernels cannot take the case. */
    bool (*lay_out)(const bench_case *c, bench_job *job, bench_text *why);
    void (*make_aux)(const bench_case *c, void *aux);           /* if the job has aux_bytes */
    ferry_status (*fill)(bench_rig *rig, const bench_job *job); /* optional: rewrites some of src */
    ferry_status (*run)(ferry_queue *queue, const bench_call *call, const bench_case *c);
    void (*loop)(const bench_call *call);  /* the same on the host; may be NULL */
    bool (*has_loop)(const bench_case *c); /* optional: leaves cases out */

    /* The file's own text, as portable source. Its kernel `check` adds what is wrong to `wrong`, or
     * else this function does. */
    const char *reference;
    ferry_status (*check)(bench_rig *rig, const bench_call *call);
};

#define ROW(title, share, ...) \
    bench_cases_add(cases, (bench_case){.name = (title), .target = (share), __VA_ARGS__})

size_t bench_square_side(size_t elements);

/* For lay_out: matrices of rows x cols in src, and of these sides in dst (case.c). */
bool bench_lay_out_matrices(const bench_case *c, size_t dst_rows, size_t dst_cols, bench_job *job,
                            bench_text *why);
uint64_t bench_kind_of(size_t type);
uint64_t bench_key_range(const bench_job *job); /* of the keys that the type holds exactly */

/* Puts a further array behind the input, adds it to the traffic, and gives its bytes from src. */
size_t bench_add_array(bench_job *job, size_t bytes);

/* segments.c. The first rounds the count down to whole segments, and starts the traffic with the
 * input. The last gives NULL for a case without segments. */
bool bench_lay_out_segments(const bench_case *c, bench_job *job, bench_text *why);
void bench_pick_segments(uint64_t *dice, bench_case *c, bool has_axes);
ferry_status bench_fill_segments(bench_rig *rig, const bench_job *job);
const ferry_segments *bench_segments(const bench_call *call, ferry_segments *room);

/* formulas.c. The last gives NULL for a case without a formula. */
typedef struct bench_formula_room {
    ferry_formula formula;
    ferry_operand operands[3];
} bench_formula_room;
bool bench_lay_out_formula(const bench_case *c, bench_job *job, bench_text *why);
const ferry_formula *bench_formula(const bench_call *call, bench_formula_room *room);

/* For pick (sweep.c). The last sets the type and src's offset, and gives the number of elements. */
#define PICK(dice, list) (list)[bench_below(dice, sizeof(list) / sizeof *(list))]
size_t bench_below(uint64_t *dice, size_t limit);
bool bench_one_in(uint64_t *dice, size_t times);
size_t bench_log_uniform(uint64_t *dice, size_t least, size_t most);
size_t bench_pick_offset(uint64_t *dice, size_t align);
size_t bench_pick_pitch(uint64_t *dice, size_t row_bytes, size_t align);
void bench_pick_shape(uint64_t *dice, bench_case *c, size_t elements);
ferry_type bench_pick_type(uint64_t *dice);
size_t bench_use_type(uint64_t *dice, bench_case *c, size_t type, size_t bytes);

/* What algorithms lend each other. */
void bench_copy_loop(const bench_call *call);
ferry_status bench_check_copy(bench_rig *rig, const bench_call *call);

/* algorithms/correlate.c: what it lends the stencil. */
bool bench_lay_out_window(const bench_case *c, bench_job *job, bench_text *why);
void bench_make_weights(const bench_case *c, void *weights);
bool bench_has_window_loop(const bench_case *c);
void bench_window_loop(const bench_call *call);

/* folds.c: what reductions and scans share. */
void bench_pick_fold(uint64_t *dice, bench_case *c, size_t bytes, size_t last_op);
bool bench_lay_out_fold(const bench_case *c, bench_job *job, bench_text *why);
ferry_status bench_check_fold(bench_rig *rig, const bench_call *call);
void bench_fold_loop(const bench_call *call); /* fold_loop.c */

#define BENCH_INLINE static inline __attribute__((always_inline))

/* Expands to a switch that makes `bytes` a constant, as it is in a program for one element type. */
#define BENCH_WITH_CONSTANT(bytes, function, call) \
    switch (bytes) {                               \
    case 1: function(call, 1); break;              \
    case 2: function(call, 2); break;              \
    case 3: function(call, 3); break;              \
    case 4: function(call, 4); break;              \
    case 8: function(call, 8); break;              \
    case 12: function(call, 12); break;            \
    case 16: function(call, 16); break;            \
    default: function(call, bytes); break;         \
    }

#endif
