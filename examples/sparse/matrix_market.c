/* Matrix Market files: coordinate or array; real, integer or pattern; general or symmetric. */
#include "sparse.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_LINE = 1024, MAX_WORDS = 5 }; /* the format's own limit, which comments may pass */

typedef struct reader {
    const char *path;
    FILE *file;
    size_t line, word_count;
    char text[MAX_LINE + 1];
    char *words[MAX_WORDS];
    bool is_array, is_pattern, is_symmetric;
    size_t triangle_lines[2]; /* of an entry below the diagonal, and one above */
} reader;

__attribute__((format(printf, 2, 3), noreturn)) static void refuse(const reader *r,
                                                                   const char *format, ...)
{
    char cause[300];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    errx(EXIT_FAILURE, "%s:%zu: %s", r->path, r->line, cause);
}

/* Any system's end of line is one '\n'. */
static int next_char(const reader *r)
{
    int c = getc_unlocked(r->file);
    if (c == EOF && ferror(r->file))
        err(EXIT_FAILURE, "cannot read %s", r->path);
    if (c == '\0')
        refuse(r, "this is not plain text. Unpack it, or save it as ASCII or UTF-8");
    if (c != '\r')
        return c;
    c = getc_unlocked(r->file);
    if (c != '\n')
        ungetc(c, r->file);
    return '\n';
}

/* Splits a line into words, up to a '%' unless it is the first. Returns false at the file's end. */
static bool read_line(reader *r)
{
    size_t length = 0;
    bool in_comment = false;
    int c;
    r->line++;
    while ((c = next_char(r)) != '\n' && c != EOF) {
        in_comment |= c == '%' && r->line > 1;
        if (!in_comment && length == MAX_LINE)
            refuse(r, "the line has more than %d characters", MAX_LINE);
        if (!in_comment)
            r->text[length++] = (char)c;
    }
    r->text[length] = '\0';
    char *rest = r->text + (strncmp(r->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    r->word_count = 0;
    for (char *word; (word = strtok_r(rest, " \t\f\v\x1a", &rest)); r->word_count++)
        if (r->word_count < MAX_WORDS)
            r->words[r->word_count] = word;
    return c != EOF || length > 0;
}

static bool read_words(reader *r)
{
    while (read_line(r))
        if (r->word_count > 0)
            return true;
    r->line--;
    return false;
}

static bool is_word(const reader *r, size_t index, const char *word)
{
    return strcasecmp(r->words[index], word) == 0;
}

static void read_banner(reader *r)
{
    if (!read_line(r))
        refuse(r, "the file is empty");
    if (r->word_count != 5 ||
        !(is_word(r, 0, "%%MatrixMarket") || is_word(r, 0, "%MatrixMarket")) ||
        !is_word(r, 1, "matrix"))
        refuse(
            r,
            "a Matrix Market file begins like '%%%%MatrixMarket matrix coordinate real symmetric'");
    r->is_array = is_word(r, 2, "array");
    r->is_pattern = is_word(r, 3, "pattern") && !r->is_array;
    r->is_symmetric = is_word(r, 4, "symmetric") || is_word(r, 4, "hermitian");
    if (!r->is_array && !is_word(r, 2, "coordinate"))
        refuse(r, "the format is '%.40s', and must be coordinate or array", r->words[2]);
    if (!r->is_pattern && !is_word(r, 3, "real") && !is_word(r, 3, "double") &&
        !is_word(r, 3, "integer"))
        refuse(r, "the values are '%.40s', and must be real, integer or a coordinate pattern",
               r->words[3]);
    if (!r->is_symmetric && !is_word(r, 4, "general"))
        refuse(r, "the matrix is '%.40s', and must be general or symmetric", r->words[4]);
}

static void require_words(const reader *r, size_t count, const char *which)
{
    if (r->word_count != count)
        refuse(r, "expected %s, and found %zu %s", which, r->word_count,
               r->word_count == 1 ? "word" : "words");
}

static size_t whole_number(const reader *r, size_t index, const char *what, size_t least,
                           size_t most)
{
    char *end;
    long long number = strtoll(r->words[index], &end, 10);
    if (*end || number < (long long)least || number > (long long)most)
        refuse(r, "%s is '%.40s', and must be a whole number from %zu to %zu", what,
               r->words[index], least, most);
    return (size_t)number;
}

/* Fortran writes 1.5D+03, and leaves out the letter in 1.5-103. */
static double real_number(const reader *r, size_t index)
{
    const char *word = r->words[index];
    char *end, spelt[MAX_LINE + 2];
    double number = strtod(word, &end);
    bool has_letter = *end && strchr("DdQq", *end);
    if (has_letter || (strlen(end) == 4 && strchr("+-", *end) && strchr(word, '.'))) {
        snprintf(spelt, sizeof spelt, "%.*se%s", (int)(end - word), word, end + has_letter);
        number = strtod(spelt, &end);
    }
    if (*end || !isfinite(number))
        refuse(r, "the value '%.40s' is not a finite number, such as -1.5e3", word);
    return number;
}

/* Returns the number of entries that follow. */
static size_t read_sizes(reader *r, matrix *m)
{
    if (!read_words(r))
        refuse(r, "the file ends before its line of sizes");
    require_words(r, r->is_array ? 2 : 3,
                  r->is_array ? "the numbers of rows and columns"
                              : "the numbers of rows, columns and entries");
    m->rows = whole_number(r, 0, "the number of rows", 1, MAX_SIDE);
    m->cols = whole_number(r, 1, "the number of columns", 1, MAX_SIDE);
    if (r->is_symmetric && m->rows != m->cols)
        refuse(r, "a symmetric matrix cannot be %zu x %zu", m->rows, m->cols);
    if (!r->is_array)
        return whole_number(r, 2, "the number of entries", 0, MAX_ENTRIES);
    size_t count = r->is_symmetric ? m->rows * (m->rows + 1) / 2 : m->rows * m->cols;
    if (count > MAX_ENTRIES)
        refuse(r, "the array has %zu entries, and the limit is %d", count, MAX_ENTRIES);
    return count;
}

/* Memory grows with what the file holds, not with what it promises. */
void matrix_add(matrix *m, size_t row, size_t col, double value)
{
    if (m->count == m->room) {
        m->room = 2 * m->room + 64;
        m->entries = reallocarray(m->entries, m->room, sizeof(entry));
        if (!m->entries)
            errx(EXIT_FAILURE, "out of memory");
    }
    m->entries[m->count++] = (entry){(int32_t)row, (int32_t)col, value};
}

/* An array's entry has the place that is given, and any other its own. */
static void read_entry(reader *r, matrix *m, size_t row, size_t col)
{
    if (r->is_array) {
        require_words(r, 1, "one value");
    } else {
        require_words(r, r->is_pattern ? 2 : 3,
                      r->is_pattern ? "a row and a column" : "a row, a column and a value");
        row = whole_number(r, 0, "the row", 1, m->rows) - 1;
        col = whole_number(r, 1, "the column", 1, m->cols) - 1;
    }
    double value = r->is_pattern ? 1 : real_number(r, r->word_count - 1);
    matrix_add(m, row, col, value);
    if (!r->is_symmetric || row == col)
        return;
    size_t opposite = r->triangle_lines[row > col];
    if (opposite)
        refuse(r,
               "a symmetric file holds one triangle, and line %zu is in the other. If it holds "
               "both, call it general",
               opposite);
    r->triangle_lines[row < col] = r->line;
    matrix_add(m, col, row, value); /* NOLINT(readability-suspicious-call-argument): the mirror */
}

matrix matrix_read(const char *path)
{
    reader r = {.path = path, .file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb")};
    if (!r.file)
        err(EXIT_FAILURE, "cannot read %s", path);
    matrix m = {0};
    read_banner(&r);
    size_t count = read_sizes(&r, &m), sizes_line = r.line;
    for (size_t i = 0, row = 0, col = 0; i < count; i++) {
        if (!read_words(&r))
            refuse(&r, "the file ends after %zu of the %zu entries that line %zu promises", i,
                   count, sizes_line);
        read_entry(&r, &m, row, col);
        if (++row == m.rows) {
            col++;
            row = r.is_symmetric ? col : 0;
        }
    }
    if (read_words(&r))
        refuse(&r, "there is more than the %zu entries that line %zu promises", count, sizes_line);
    if (r.file != stdin)
        fclose(r.file);
    return m;
}

static int compare_places(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->row != b->row ? a->row - b->row : a->col - b->col;
}

void matrix_sort(matrix *m)
{
    if (m->count == 0)
        return;
    qsort(m->entries, m->count, sizeof(entry), compare_places);
    entry *last = m->entries;
    for (const entry *e = last + 1; e < m->entries + m->count; e++) {
        if (compare_places(last, e) == 0)
            last->value += e->value;
        else
            *++last = *e;
    }
    m->count = (size_t)(last - m->entries) + 1;
}

double matrix_at(const matrix *sorted, int32_t row, int32_t col)
{
    const entry place = {row, col, 0};
    const entry *found = sorted->count ? bsearch(&place, sorted->entries, sorted->count,
                                                 sizeof place, compare_places)
                                       : NULL;
    return found ? found->value : 0;
}

void vector_write(const char *path, const double *values, size_t count)
{
    FILE *file = fopen(path, "w");
    if (file)
        fprintf(file, "%%%%MatrixMarket matrix array real general\n%zu 1\n", count);
    for (size_t i = 0; file && i < count; i++)
        fprintf(file, "%.17g\n", values[i]);
    if (!file || ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
}
