/* The heat equation on a plate with cold edges, over MPI. Each rank keeps a band of rows on a
 * device of its own, between two halo rows that hold its neighbours' nearest. */
#include "../common.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SIDE = 32768, MAX_STEPS = 1000000000 };

static const float rate = 0.125F; /* diffusivity * time step / spacing^2; stable up to 1/4 */

static const char usage[] =
    "Usage: mpirun -n RANKS mpi-heat ROWS COLS STEPS [FILE]\n"
    "Cool a plate, and compare it with the exact solution. FILE gets the plate as raw floats.\n"
    "ROWS and COLS are at most 32768, and each rank needs a row.\n";

typedef struct plate {
    size_t rows, cols, steps;
} plate;

typedef struct band {
    size_t first, rows, cols;
    int above, below;  /* ranks; MPI_PROC_NULL at the plate's edge */
    float *now, *next; /* on the device, with the halo rows */
    float *host;       /* the same shape */
    ferry_queue *queue;
} band;

/* A product of sines is an eigenvector of the step, so its future is known exactly. */
static double wave(const plate *p, size_t y, size_t x, double down, double across, size_t steps)
{
    double a = M_PI * down / (double)(p->rows + 1), b = M_PI * across / (double)(p->cols + 1);
    double decay = 1 - (double)rate * (4 - 2 * cos(a) - 2 * cos(b));
    return pow(decay, (double)steps) * sin(a * (double)(y + 1)) * sin(b * (double)(x + 1));
}

static double exact(const plate *p, size_t y, size_t x, size_t steps)
{
    return 80 * wave(p, y, x, 1, 1, steps) + 20 * wave(p, y, x, 4, 3, steps);
}

static size_t count_devices(const char *backend)
{
    const ferry_backend_info *info;
    size_t index = 0;
    do
        check(ferry_backend_query(index++, &info));
    while (strcmp(info->name, backend) != 0);
    return info->device_count;
}

/* Unless FERRY_BACKEND has an index, the ranks of one machine take the backend's devices in turn.
 * They pass over those of another kind: a CPU among GPUs would hold them all up. */
static ferry_device *open_own_device(void)
{
    MPI_Comm machine;
    int turn;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &turn);
    MPI_Comm_free(&machine);

    ferry_device *selected, *own = NULL;
    check(ferry_device_open(NULL, &selected));
    const ferry_device_info *info = ferry_device_get_info(selected);
    const char *asked = getenv("FERRY_BACKEND");
    if (asked && strcasestr(asked, info->selector))
        return selected;
    for (size_t index = 0, count = count_devices(info->backend); turn >= 0; index++) {
        char selector[FERRY_MAX_SELECTOR_BYTES];
        snprintf(selector, sizeof selector, "%s:%zu", info->backend, index % count);
        ferry_device_close(own);
        check(ferry_device_open(selector, &own));
        turn -= ferry_device_get_info(own)->is_gpu == info->is_gpu;
    }
    ferry_device_close(selected);
    return own;
}

static band create_band(const plate *p, ferry_device *device, int rank, int ranks)
{
    size_t first = p->rows * (size_t)rank / (size_t)ranks;
    size_t rows = p->rows * (size_t)(rank + 1) / (size_t)ranks - first;
    size_t bytes = (rows + 2) * p->cols * sizeof(float);
    band b = {.first = first,
              .rows = rows,
              .cols = p->cols,
              .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
              .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL,
              .now = device_memory(device, bytes),
              .next = device_memory(device, bytes),
              .host = calloc(bytes, 1),
              .queue = ferry_device_queue(device)};
    if (!b.host)
        errx(EXIT_FAILURE, "out of memory");
    for (size_t i = 0; i < rows * b.cols; i++)
        b.host[b.cols + i] = (float)exact(p, first + i / b.cols, i % b.cols, 0);
    check(ferry_copy(b.queue, b.now, b.host, bytes));
    return b;
}

/* Through the host, so that ranks may be on different backends. Nothing arrives from past the
 * plate's edge, and so that halo stays cold. */
static void shift_row(band *b, size_t sent_row, int to, size_t halo_row, int from)
{
    size_t sent = sent_row * b->cols, halo = halo_row * b->cols, bytes = b->cols * sizeof(float);
    check(ferry_copy(b->queue, b->host + sent, b->now + sent, bytes));
    MPI_Sendrecv(b->host + sent, (int)b->cols, MPI_FLOAT, to, 0, b->host + halo, (int)b->cols,
                 MPI_FLOAT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check(ferry_copy(b->queue, b->now + halo, b->host + halo, bytes));
}

static void step(band *b)
{
    shift_row(b, 1, b->above, b->rows + 1, b->below);
    shift_row(b, b->rows, b->below, 0, b->above);

    /* The halo rows get results too, which the next exchange replaces. */
    const float weights[3][3] = {{0, rate, 0}, {rate, 1 - 4 * rate, rate}, {0, rate, 0}};
    ferry_stencil_desc stencil = {.dst = b->next,
                                  .src = b->now,
                                  .rows = b->rows + 2,
                                  .cols = b->cols,
                                  .type = FERRY_F32,
                                  .radius = 1,
                                  .border = FERRY_BORDER_ZERO,
                                  .weights = weights};
    check(ferry_stencil(b->queue, &stencil));
    float *old = b->now;
    b->now = b->next;
    b->next = old;
}

static double largest_error(const plate *p, const band *b)
{
    double largest = 0;
    for (size_t i = 0; i < b->rows * b->cols; i++) {
        double wanted = exact(p, b->first + i / b->cols, i % b->cols, p->steps);
        double error = fabs((double)b->host[b->cols + i] - wanted);
        largest = fmax(largest, isnan(error) ? (double)INFINITY : error);
    }
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return largest;
}

/* Rank 0 takes each band in turn into its own host memory, whose halo rows leave room for a larger.
 */
static void write_plate(band *b, const char *path, int rank, int ranks)
{
    int count = (int)(b->rows * b->cols);
    float *cells = b->host + b->cols;
    if (rank > 0) {
        MPI_Send(cells, count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    FILE *file = fopen(path, "wb");
    for (int from = 0; file && from < ranks; from++) {
        if (from > 0) {
            MPI_Status status;
            MPI_Recv(cells, (int)((b->rows + 1) * b->cols), MPI_FLOAT, from, 0, MPI_COMM_WORLD,
                     &status);
            MPI_Get_count(&status, MPI_FLOAT, &count);
        }
        fwrite(cells, sizeof *cells, (size_t)count, file);
    }
    if (!file || ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
}

static void solve(const plate *p, const char *path, int rank, int ranks)
{
    ferry_device *device = open_own_device();
    band b = create_band(p, device, rank, ranks);
    printf("rank %d: rows %zu to %zu on %s\n", rank, b.first, b.first + b.rows - 1,
           ferry_device_get_info(device)->selector);
    for (size_t i = 0; i < p->steps; i++)
        step(&b);
    check(ferry_copy(b.queue, b.host + b.cols, b.now + b.cols, b.rows * b.cols * sizeof(float)));
    double error = largest_error(p, &b);
    if (rank == 0)
        printf("largest difference from the exact solution: %.3g degrees\n", error);
    if (path)
        write_plate(&b, path, rank, ranks);
    free(b.host);
    check(ferry_free(b.now));
    check(ferry_free(b.next));
    ferry_device_close(device);
}

static bool parse(const char *text, size_t least, size_t most, size_t *out)
{
    char *end;
    *out = strtoul(text, &end, 10);
    return end != text && *end == '\0' && *out >= least && *out <= most;
}

int main(int argc, char **argv)
{
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        return fputs(usage, stdout) < 0;
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    plate p;
    bool is_understood =
        (argc == 4 || argc == 5) && parse(argv[1], (size_t)ranks, MAX_SIDE, &p.rows) &&
        parse(argv[2], 1, MAX_SIDE, &p.cols) && parse(argv[3], 0, MAX_STEPS, &p.steps);
    if (is_understood)
        solve(&p, argv[4], rank, ranks);
    else if (rank == 0)
        fputs(usage, stderr);
    MPI_Finalize();
    return is_understood ? EXIT_SUCCESS : EXIT_USAGE;
}
