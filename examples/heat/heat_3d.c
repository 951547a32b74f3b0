/* The heat equation in a cube with cold faces, solved twice: by ferry_correlate, and by the kernel
 * of step.cl. */
#include "../common.h"

#include <math.h>
#include <stdio.h>

#include "step.cl.h"

enum { MAX_SIDE = 2048, MAX_STEPS = 1000000000 };
enum { ITEMS = 64, DEEP = 4, HIGH = 8, WIDE = 30 }; /* a group, and its block in step.cl */

static const float rate = 0.125F; /* diffusivity * time step / spacing^2; stable up to 1/6 */

static const char usage[] = "Usage: heat-3d SIDE STEPS\n"
                            "Cool a cube of up to 2048 cells a side, and compare it with the exact "
                            "solution.\nFERRY_BACKEND chooses the device.\n";

typedef struct cube {
    size_t side, cells, steps;
    ferry_queue *queue;
    float *now, *next; /* on the device */
} cube;

/* A product of sines is an eigenvector of the step, so its future is known exactly. */
static void add_wave(const cube *c, float *cells, double height, const double *waves, size_t steps)
{
    static double sines[3][MAX_SIDE];
    double decay = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double angle = M_PI * waves[axis] / (double)(c->side + 1);
        decay -= (double)rate * (2 - 2 * cos(angle));
        for (size_t i = 0; i < c->side; i++)
            sines[axis][i] = sin(angle * (double)(i + 1));
    }
    height *= pow(decay, (double)steps);
    for (size_t row = 0; row < c->side * c->side; row++)
        for (size_t x = 0; x < c->side; x++)
            *cells++ +=
                (float)(height * sines[0][row / c->side] * sines[1][row % c->side] * sines[2][x]);
}

static float *exact(const cube *c, size_t steps)
{
    float *cells = calloc(c->cells, sizeof *cells);
    if (!cells)
        errx(EXIT_FAILURE, "no host memory for %zu cells", c->cells);
    add_wave(c, cells, 80, (double[]){1, 1, 1}, steps);
    add_wave(c, cells, 20, (double[]){2, 4, 3}, steps);
    return cells;
}

/* The zeros among the weights cost nothing. */
static void step_by_correlation(const cube *c)
{
    const double r = (double)rate;
    const double weights[3][3][3] = {
        {{0, 0, 0}, {0, r, 0}, {0, 0, 0}},
        {{0, r, 0}, {r, 1 - 6 * r, r}, {0, r, 0}},
        {{0, 0, 0}, {0, r, 0}, {0, 0, 0}},
    };
    const ferry_correlate_desc step = {
        .dst = c->next,
        .src = c->now,
        .type = FERRY_F32,
        .dims = 3,
        .shape = {c->side, c->side, c->side},
        .radius = {1, 1, 1},
        .border = FERRY_BORDER_ZERO,
        .weights = (const double *)weights,
    };
    check(ferry_correlate(c->queue, &step));
}

static void step_by_kernel(const cube *c, ferry_kernel *kernel)
{
    size_t blocks =
        ((c->side - 1) / DEEP + 1) * ((c->side - 1) / HIGH + 1) * ((c->side - 1) / WIDE + 1);
    double passed = (double)rate, kept = 1 - 6 * passed;
    const ferry_launch_desc step = {.items = {blocks * ITEMS},
                                    .group = {ITEMS},
                                    FERRY_ARGS(c->next, c->now, c->side, passed, kept)};
    check(ferry_launch(c->queue, kernel, &step));
}

/* The caller frees the result. */
static float *solve(cube c, ferry_kernel *kernel)
{
    float *cells = exact(&c, 0);
    check(ferry_copy(c.queue, c.now, cells, c.cells * sizeof *cells));
    for (size_t step = 0; step < c.steps; step++) {
        if (kernel)
            step_by_kernel(&c, kernel);
        else
            step_by_correlation(&c);
        float *done = c.next;
        c.next = c.now;
        c.now = done;
    }
    check(ferry_copy(c.queue, cells, c.now, c.cells * sizeof *cells));
    return cells;
}

static void report(const cube *c, const char *how, float *cells, const float *wanted)
{
    float worst = 0;
    for (size_t i = 0; i < c->cells && !isnan(worst); i++)
        worst = fabsf(cells[i] - wanted[i]) <= worst ? worst : fabsf(cells[i] - wanted[i]);
    printf("%s: the largest difference from the exact solution is %g\n", how, (double)worst);
    free(cells);
}

int main(int argc, char **argv)
{
    require_arguments(argc, argv, 2, usage);
    cube c = {read_number("SIDE", argv[1], 1, MAX_SIDE),
              .steps = read_number("STEPS", argv[2], 0, MAX_STEPS)};
    c.cells = c.side * c.side * c.side;

    ferry_device *device;
    ferry_program *program;
    ferry_kernel *kernel;
    check(ferry_device_open(NULL, &device));
    check(ferry_program_create(device, &(ferry_program_desc){.code = step_cl, .name = "step.cl"},
                               &program));
    check(ferry_program_kernel(program, "heat_step", &kernel));
    c.queue = ferry_device_queue(device);
    c.now = device_memory(device, c.cells * sizeof *c.now);
    c.next = device_memory(device, c.cells * sizeof *c.next);

    float *wanted = exact(&c, c.steps);
    report(&c, "ferry_correlate", solve(c, NULL), wanted);
    report(&c, "step.cl", solve(c, kernel), wanted);

    free(wanted);
    check(ferry_free(c.now));
    check(ferry_free(c.next));
    ferry_program_destroy(program);
    ferry_device_close(device);
    return EXIT_SUCCESS;
}
