/* conjugate-gradients: the command line, and the checks before and after solving. */
#include "sparse.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>

static const char usage[] =
    "Usage: conjugate-gradients [OPTION]... A.mtx [B.mtx]\n"
    "Solve A x = b for a symmetric, positive definite matrix. The files are in the Matrix Market\n"
    "format, and - is standard input. Without B.mtx, b is all ones.\n\n"
    "  -o, --output FILE    write x\n"
    "  -t, --tolerance T    for the length of b - A x, over that of b (default: 1e-8)\n"
    "  -n, --iterations N   give up after this many (default: 10000)\n"
    "  -s, --shift S        add S to A's diagonal, which a pattern needs\n"
    "  -h, --help\n\n"
    "A has at most 100,000,000 rows and 1,000,000,000 entries.\n";

typedef struct settings {
    const char *output;
    double tolerance, iterations, shift;
} settings;

static double number_between(const char *option, double least, double most)
{
    char *end;
    double number = strtod(optarg, &end);
    if (end == optarg || *end || !(number >= least && number <= most))
        errx(EXIT_USAGE, "%s takes a number from %g to %g, not '%s'", option, least, most, optarg);
    return number;
}

static settings read_options(int argc, char **argv)
{
    static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                          {"tolerance", required_argument, NULL, 't'},
                                          {"iterations", required_argument, NULL, 'n'},
                                          {"shift", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    settings s = {.tolerance = 1e-8, .iterations = 10000};
    int option;
    while ((option = getopt_long(argc, argv, "o:t:n:s:h", known, NULL)) != -1 && option != '?') {
        switch (option) {
        case 'o': s.output = optarg; break;
        case 't': s.tolerance = number_between("--tolerance", 1e-16, 1); break;
        case 'n': s.iterations = number_between("--iterations", 1, 1e15); break;
        case 's': s.shift = number_between("--shift", 0, 1e300); break;
        default: exit(fputs(usage, stdout) < 0);
        }
    }
    if (option == '?' || optind == argc || argc - optind > 2) {
        fputs(usage, stderr);
        exit(EXIT_USAGE);
    }
    return s;
}

/* Mirror images may differ by the rounding of the file's digits. */
static void require_symmetry(const matrix *a, const char *path)
{
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        double mirror = matrix_at(a, e->col, e->row), gap = fabs(e->value - mirror);
        if (gap > 0 &&
            gap > 1e-10 * sqrt(matrix_at(a, e->row, e->row)) * sqrt(matrix_at(a, e->col, e->col)))
            errx(EXIT_FAILURE,
                 "%s is not symmetric: entry (%d, %d) is %.15g, and (%d, %d) is %.15g", path,
                 e->row + 1, e->col + 1, e->value, e->col + 1, e->row + 1, mirror);
    }
}

static matrix read_system(const char *path, double shift)
{
    matrix a = matrix_read(path);
    if (a.rows != a.cols)
        errx(EXIT_FAILURE, "%s is %zu x %zu, and must be square", path, a.rows, a.cols);
    for (size_t i = 0; shift > 0 && i < a.rows; i++)
        matrix_add(&a, i, i, shift);
    matrix_sort(&a);
    for (int32_t i = 0; i < (int32_t)a.rows; i++)
        if (matrix_at(&a, i, i) <= 0)
            errx(EXIT_FAILURE,
                 "%s is not positive definite: entry (%d, %d) is %g. --shift adds to the diagonal",
                 path, i + 1, i + 1, matrix_at(&a, i, i));
    require_symmetry(&a, path);
    return a;
}

static double *read_right_side(const char *path, size_t rows)
{
    double *b = host_array(rows, sizeof *b);
    if (!path) {
        for (size_t i = 0; i < rows; i++)
            b[i] = 1;
        return b;
    }
    matrix given = matrix_read(path);
    if (given.rows * given.cols != rows || (given.rows > 1 && given.cols > 1))
        errx(EXIT_FAILURE, "%s is %zu x %zu, and must be %zu x 1", path, given.rows, given.cols,
             rows);
    for (size_t i = 0; i < given.count; i++)
        b[given.entries[i].row + given.entries[i].col] += given.entries[i].value;
    free(given.entries);
    return b;
}

/* Divides by a power of two, which it returns, so that the squares neither vanish nor overflow. */
static int normalise(double *b, size_t rows)
{
    double largest = 0;
    for (size_t i = 0; i < rows; i++)
        largest = fmax(largest, fabs(b[i]));
    int power;
    frexp(largest, &power);
    for (size_t i = 0; i < rows; i++)
        b[i] = ldexp(b[i], -power);
    return power;
}

/* The iteration's own residual drifts from this one when the matrix is nearly singular. */
static double relative_residual(const matrix *a, const double *b, const double *x)
{
    double rr = 0, bb = 0;
    for (size_t row = 0, i = 0; row < a->rows; row++) {
        double r = b[row];
        for (; i < a->count && (size_t)a->entries[i].row == row; i++)
            r -= a->entries[i].value * x[a->entries[i].col];
        rr += r * r;
        bb += b[row] * b[row];
    }
    return bb > 0 ? sqrt(rr / bb) : 0;
}

int main(int argc, char **argv)
{
    settings s = read_options(argc, argv);
    matrix a = read_system(argv[optind], s.shift);
    double *b = read_right_side(argv[optind + 1], a.rows), *x = host_array(a.rows, sizeof *x);
    int power = normalise(b, a.rows);

    ferry_device *device;
    check(ferry_device_open(NULL, &device));
    size_t iterations = solve(device, &a, b, x, s.tolerance, (size_t)s.iterations);
    ferry_device_close(device);

    double residual = relative_residual(&a, b, x);
    if (!(residual <= 2 * s.tolerance))
        errx(EXIT_FAILURE,
             "no convergence: rounding leaves a relative residual of %.3g after %zu iterations. "
             "Try a larger --tolerance",
             residual, iterations);
    for (size_t i = 0; i < a.rows; i++) {
        x[i] = ldexp(x[i], power);
        if (!isfinite(x[i]))
            errx(EXIT_FAILURE, "element %zu of x is too large for a double", i + 1);
    }
    if (s.output)
        vector_write(s.output, x, a.rows);
    printf("%zu rows, %zu entries: a relative residual of %.3g after %zu iterations\n", a.rows,
           a.count, residual, iterations);
    free(a.entries);
    free(b);
    free(x);
    return fflush(stdout) != 0;
}
