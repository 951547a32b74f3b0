/* No condition is known here, so a header is written at each #include, in every branch, unless it
 * is guarded and has surely been seen. */
#include "splice.h"

#include <stdlib.h>

#include "lexer.h"
#include "macro.h"

typedef struct splicer {
    ferry_expander expander;
    ferry_unit *unit;
    FILE *out;
    ferry_tokens line, expanded;
    long unsure; /* the open conditionals, less headers' own guards */
    unsigned depth;
    bool is_whole;
} splicer;

/* How much of a file has been written. */
typedef struct progress {
    const ferry_file *file;
    size_t bytes, joins;
} progress;

void ferry_write_line_mark(FILE *out, const ferry_word *file, uint32_t line)
{
    fprintf(out, "#line %u \"", line ? line : 1);
    for (const char *at = file->text; *at; at++) {
        if (strchr("\"\\?", *at))
            fputc('\\', out);
        fputc((unsigned char)*at < ' ' ? ' ' : *at, out);
    }
    fputs("\"\n", out);
}

/* Joined lines are parted again, so that each keeps its number. A NULL `out` leaves the text out.
 */
static void copy_until(progress *done, const char *end, FILE *out)
{
    const ferry_file *file = done->file;
    while (file->text + done->bytes < end) {
        bool joins = done->joins < file->join_count && file->text + file->joins[done->joins] < end;
        size_t stop = joins ? file->joins[done->joins++] : (size_t)(end - file->text);
        if (out) {
            fwrite(file->text + done->bytes, 1, stop - done->bytes, out);
            fputs(joins ? "\\\n" : "", out);
        }
        done->bytes = stop;
    }
}

/* Macros are kept only to name headers. One with a second definition may mean either, so it is
 * made to mean nothing. */
static void note_definition(splicer *s)
{
    if (s->line.count < 4 || !ferry_token_has_kind(s->line.at[2], FERRY_TOKEN_NAME))
        return;
    ferry_word *name = s->line.at[2].word;
    bool is_first_object = !name->macro && s->line.at[3].follows_space;
    for (size_t i = 3; i < s->line.count; i++)
        is_first_object &= !ferry_token_is(s->line.at[i], "##");
    ferry_macro_set(s->unit, name, s->line.at + 3, is_first_object ? s->line.count - 3 : 0);
}

static ferry_file *find_header(splicer *s, const ferry_file *includer, const ferry_token *tokens,
                               size_t count)
{
    if (!ferry_header_name(s->unit, tokens, count)) {
        s->expanded.count = 0;
        ferry_expand_all(&s->expander, tokens, count, &s->expanded);
        tokens = s->expanded.at;
        count = s->expanded.count;
    }
    const ferry_word *name = ferry_header_name(s->unit, tokens, count);
    ferry_file *file = name ? ferry_file_find(s->unit, includer, name->text, count == 1) : NULL;
    s->is_whole &= file != NULL;
    return file;
}

static bool asks_for_header(const ferry_tokens *line, size_t index)
{
    return ferry_token_is(line->at[index], "__has_include") && index + 2 < line->count &&
           ferry_token_is(line->at[index + 1], "(");
}

/* Writes the directive with 1 for each __has_include of one of the program's headers. */
static void write_directive(splicer *s, const ferry_file *includer)
{
    const ferry_tokens *line = &s->line;
    for (size_t i = 0; i < line->count; i++) {
        size_t close = i + 2;
        while (asks_for_header(line, i) && close + 1 < line->count &&
               !ferry_token_is(line->at[close], ")"))
            close++;
        bool is_found =
            asks_for_header(line, i) && find_header(s, includer, line->at + i + 2, close - i - 2);
        fprintf(s->out, "%s%s", i > 0 && line->at[i].follows_space ? " " : "",
                is_found ? "1" : line->at[i].word->text);
        i = is_found ? close : i;
    }
    fputc('\n', s->out);
}

/* NOLINTBEGIN(misc-no-recursion): includes nest to FERRY_MAX_INCLUDE_DEPTH. */

static void write_file(splicer *s, ferry_file *file, ferry_token directive);

static unsigned long long number_of(const ferry_file *file)
{
    unsigned long long number = 0;
    for (const char *at = file->name->text; *at; at++)
        number = number * 131 + (unsigned char)*at;
    return number;
}

/* Returns whether it has written the directive's replacement. */
static bool run_directive(splicer *s, ferry_file *file)
{
    const ferry_tokens *line = &s->line;
    s->unsure += ferry_directive_nesting(line);
    if (ferry_directive_is(line, "define"))
        note_definition(s);
    if (ferry_directive_is(line, "pragma") && line->count == 3 &&
        ferry_token_is(line->at[2], "once")) {
        file->is_once = true;
        fprintf(s->out, "#define FERRY_ONCE_%llx\n", number_of(file));
        return true;
    }
    ferry_file *header = ferry_directive_is(line, "include")
                             ? find_header(s, file, line->at + 2, line->count - 2)
                             : NULL;
    if (header) {
        write_file(s, header, line->at[0]);
        return true;
    }
    for (size_t i = 0; i < line->count; i++) {
        if (asks_for_header(line, i)) {
            write_directive(s, file);
            return true;
        }
    }
    return false;
}

/* A compiler passes over the marks in a branch that it skips, so a new one follows each branch. */
static void write_lines(splicer *s, ferry_file *file)
{
    ferry_lexer lexer = ferry_lexer_start(s->unit, file);
    progress done = {file, 0, 0};
    bool has_own_marks = false;
    ferry_write_line_mark(s->out, file->name, 1);
    for (const char *start; ferry_lex_directive(&lexer, &s->line, &start);) {
        bool ends_branch =
            ferry_directive_begins(&s->line, "el") || ferry_directive_is(&s->line, "endif");
        has_own_marks |= ferry_directive_is(&s->line, "line");
        copy_until(&done, start, s->out);
        bool is_replaced = run_directive(s, file);
        copy_until(&done, lexer.at, is_replaced ? NULL : s->out);
        if (is_replaced || (ends_branch && !has_own_marks))
            ferry_write_line_mark(s->out, file->name, lexer.line);
    }
    if (lexer.file)
        copy_until(&done, file->text + file->bytes, s->out);
}

static void write_file(splicer *s, ferry_file *file, ferry_token directive)
{
    ferry_file_find_guard(s->unit, file);
    if ((file->guard || file->is_once) && (file->is_spliced || file->is_open))
        return;
    if (s->depth > FERRY_MAX_INCLUDE_DEPTH)
        ferry_unit_fail(s->unit, FERRY_ERR_LIMIT, directive,
                        "includes nest deeper than the limit of %d. Does a header include itself?",
                        FERRY_MAX_INCLUDE_DEPTH);
    ferry_unit_charge(s->unit, directive, file->given_bytes + file->name->length);
    if (s->unit->status != FERRY_OK)
        return;
    bool is_once = file->is_once;
    long unsure = s->unsure;
    file->is_spliced |= unsure == 0;
    file->is_open = true;
    s->unsure -= file->guard != NULL;
    s->depth++;
    if (is_once)
        fprintf(s->out, "#ifndef FERRY_ONCE_%llx\n", number_of(file));
    write_lines(s, file);
    fputs(is_once ? "#endif\n" : "", s->out);
    s->depth--;
    s->unsure = unsure;
    file->is_open = false;
}

/* NOLINTEND(misc-no-recursion) */

bool ferry_splice(ferry_unit *unit, ferry_file *const *files, size_t count, FILE *out)
{
    splicer s = {.expander = {.unit = unit}, .unit = unit, .out = out, .is_whole = true};
    for (size_t i = 0; i < count && files[i]; i++)
        write_file(&s, files[i], (ferry_token){.line = 1});
    ferry_expander_release(&s.expander);
    free(s.line.at);
    free(s.expanded.at);
    return s.is_whole;
}
