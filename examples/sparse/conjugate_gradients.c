/* Conjugate gradients, preconditioned with the diagonal. Each step is a formula, so there is no
 * kernel here. The dot products stay on the device, where the next formula reads them as a table,
 * so the host never waits inside an iteration: it records a batch of them as a sequence, and looks
 * at the numbers after each run. */
#include "sparse.h"

#include <math.h>

enum { BATCH = 16 };

/* With r the residual, z = r / diagonal, p the direction and q = A p. */
typedef struct dots {
    double rr, rz, pq;
} dots;

typedef struct solver {
    size_t rows, count;
    double *values;
    int32_t *columns, *offsets;
    double *diagonal, *x, *r, *p, *q;
    dots *history; /* before each iteration of a batch, and after the last */
    double goal;   /* for rr */
} solver;

#define EACH(name, elements) ferry_each(name, FERRY_F64, elements)
#define NUMBER(name, address) ferry_table(name, FERRY_F64, address, 1)
#define FORMULA(expression, ...)                                  \
    (&(ferry_formula){.text = (expression),                       \
                      .operands = (ferry_operand[]){__VA_ARGS__}, \
                      .operand_count =                            \
                          sizeof((ferry_operand[]){__VA_ARGS__}) / sizeof(ferry_operand)})

static void map(ferry_queue *queue, const solver *s, void *dst, const ferry_formula *formula)
{
    const ferry_map_desc desc = {
        .dst = dst, .count = s->rows, .type = FERRY_F64, .formula = formula};
    check(ferry_map(queue, &desc));
}

static void sum(ferry_queue *queue, const solver *s, void *dst, const ferry_formula *formula)
{
    const ferry_reduce_desc desc = {
        .dst = dst, .count = s->rows, .type = FERRY_F64, .formula = formula};
    check(ferry_reduce(queue, &desc));
}

/* q = A p: a sum for each row. */
static void multiply(ferry_queue *queue, const solver *s)
{
    const ferry_segments rows = {.count = s->rows, .offsets = s->offsets, .offset_type = FERRY_I32};
    const ferry_reduce_desc desc = {
        .dst = s->q,
        .count = s->count,
        .type = FERRY_F64,
        .formula =
            FORMULA("a * p[col]", EACH("a", s->values), ferry_each("col", FERRY_I32, s->columns),
                    ferry_table("p", FERRY_F64, s->p, s->rows)),
        .segments = &rows,
    };
    check(ferry_reduce(queue, &desc));
}

static void measure_residual(ferry_queue *queue, const solver *s, dots *into)
{
    sum(queue, s, &into->rr, FORMULA("u * v", EACH("u", s->r), EACH("v", s->r)));
    sum(queue, s, &into->rz, FORMULA("r * (r / d)", EACH("r", s->r), EACH("d", s->diagonal)));
}

/* Past the goal a vector stays as it is, so the rest of a batch does no harm. */
static void step(ferry_queue *queue, const solver *s, const dots *now, double *u, double way,
                 const double *v)
{
    map(queue, s, u,
        FORMULA("*rr > goal ? u + way * *rz / *pq * v : u", EACH("u", u), EACH("v", v),
                NUMBER("rr", &now->rr), NUMBER("rz", &now->rz), NUMBER("pq", &now->pq),
                ferry_scalar("way", FERRY_F64, ferry_arg_float(way)),
                ferry_scalar("goal", FERRY_F64, ferry_arg_float(s->goal))));
}

static void turn(ferry_queue *queue, const solver *s, const dots *before, const dots *now)
{
    map(queue, s, s->p,
        FORMULA("r / d + *rz / *old_rz * p", EACH("r", s->r), EACH("d", s->diagonal),
                EACH("p", s->p), NUMBER("rz", &now->rz), NUMBER("old_rz", &before->rz)));
}

static ferry_sequence *record_batch(ferry_device *device, const solver *s)
{
    ferry_queue *queue;
    check(ferry_sequence_begin(device, &queue));
    check(ferry_copy(queue, s->history, s->history + BATCH, sizeof(dots)));
    for (dots *now = s->history; now < s->history + BATCH; now++) {
        multiply(queue, s);
        sum(queue, s, &now->pq, FORMULA("u * v", EACH("u", s->p), EACH("v", s->q)));
        step(queue, s, now, s->x, 1, s->p);
        step(queue, s, now, s->r, -1, s->q);
        measure_residual(queue, s, now + 1);
        turn(queue, s, now, now + 1);
    }
    ferry_sequence *batch;
    check(ferry_sequence_end(queue, &batch));
    return batch;
}

/* Takes the host's array. */
static void *upload(ferry_device *device, void *array, size_t bytes)
{
    void *copy = device_memory(device, bytes);
    check(ferry_copy(ferry_device_queue(device), copy, array, bytes));
    free(array);
    return copy;
}

static void upload_matrix(ferry_device *device, const matrix *a, solver *s)
{
    double *values = host_array(a->count, sizeof *values),
           *diagonal = host_array(a->rows, sizeof *diagonal);
    int32_t *columns = host_array(a->count, sizeof *columns),
            *offsets = host_array(a->rows + 1, sizeof *offsets);
    for (size_t i = 0; i < a->count; i++) {
        const entry *e = &a->entries[i];
        values[i] = e->value;
        columns[i] = e->col;
        offsets[e->row + 1] = (int32_t)i + 1;
        if (e->row == e->col)
            diagonal[e->row] = e->value;
    }
    s->values = upload(device, values, a->count * sizeof *values);
    s->columns = upload(device, columns, a->count * sizeof *columns);
    s->offsets = upload(device, offsets, (a->rows + 1) * sizeof *offsets);
    s->diagonal = upload(device, diagonal, a->rows * sizeof *diagonal);
}

/* From x = 0. Returns b's squared length. */
static double start(ferry_device *device, const double *b, solver *s)
{
    ferry_queue *queue = ferry_device_queue(device);
    size_t bytes = s->rows * sizeof *b;
    s->x = upload(device, host_array(s->rows, sizeof *b), bytes);
    s->p = upload(device, host_array(s->rows, sizeof *b), bytes);
    s->r = device_memory(device, bytes);
    s->q = device_memory(device, bytes);
    s->history = upload(device, host_array(BATCH + 1, sizeof(dots)), (BATCH + 1) * sizeof(dots));
    check(ferry_copy(queue, s->r, b, bytes));
    dots *first = s->history + BATCH;
    measure_residual(queue, s, first);
    turn(queue, s, first, first);
    double bb;
    check(ferry_copy(queue, &bb, &first->rr, sizeof bb));
    return bb;
}

static void require_progress(const dots *now, size_t iteration)
{
    if (!isfinite(now->rr) || !isfinite(now->pq))
        errx(EXIT_FAILURE,
             "no convergence: the numbers overflow in iteration %zu. Is the matrix singular?",
             iteration);
    if (now->pq <= 0)
        errx(EXIT_FAILURE,
             "the matrix is not positive definite: iteration %zu found a p with p'Ap = %g",
             iteration, now->pq);
}

size_t solve(ferry_device *device, const matrix *a, const double *b, double *x, double tolerance,
             size_t most_iterations)
{
    ferry_queue *queue = ferry_device_queue(device);
    solver s = {.rows = a->rows, .count = a->count};
    upload_matrix(device, a, &s);
    double bb = start(device, b, &s);
    s.goal = tolerance * tolerance * bb;
    ferry_sequence *batch = record_batch(device, &s);

    dots history[BATCH];
    size_t done = 0;
    for (;; done++) {
        if (done % BATCH == 0) {
            check(ferry_sequence_run(queue, batch));
            check(ferry_copy(queue, history, s.history, sizeof history));
        }
        const dots *now = &history[done % BATCH];
        if (now->rr <= s.goal)
            break;
        require_progress(now, done + 1);
        if (done == most_iterations)
            errx(EXIT_FAILURE, "no convergence: the relative residual is %.3g after %zu iterations",
                 sqrt(now->rr / bb), done);
    }
    check(ferry_copy(queue, x, s.x, s.rows * sizeof *x));

    ferry_sequence_destroy(batch);
    void *const arrays[] = {s.values, s.columns, s.offsets, s.diagonal, s.x,
                            s.r,      s.p,       s.q,       s.history};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check(ferry_free(arrays[i]));
    return done;
}
