#include "preprocess.h"

#include <stdlib.h>

#include "base/error.h"
#include "condition.h"
#include "lexer.h"
#include "macro.h"
#include "names.h"

typedef struct conditional {
    ferry_token directive;
    bool has_run, has_else;
} conditional;

typedef struct open_file {
    ferry_lexer lexer;
    size_t conditionals_below;
} open_file;

typedef struct preprocessor {
    ferry_expander expander; /* first, so that its `read` finds the rest */
    ferry_unit *unit;
    open_file files[FERRY_MAX_INCLUDE_DEPTH + 1];
    size_t depth;
    conditional *conditionals;
    size_t conditional_count, conditional_capacity;
    ferry_tokens line;     /* the directive in hand, from its # */
    ferry_tokens expanded; /* what follows its name, once expand_line has run */
    bool is_at_line_start;
    bool is_in_skeleton;
} preprocessor;

static open_file *current(preprocessor *p)
{
    return &p->files[p->depth - 1];
}

static void enter(preprocessor *p, ferry_file *file, ferry_token directive)
{
    if (p->depth == FERRY_COUNT(p->files))
        ferry_unit_fail(p->unit, FERRY_ERR_LIMIT, directive,
                        "includes nest deeper than the limit of %d. Does a header include itself?",
                        FERRY_MAX_INCLUDE_DEPTH);
    ferry_unit_charge(p->unit, directive, file ? file->given_bytes : 0);
    if (p->unit->status == FERRY_OK)
        p->files[p->depth++] = (open_file){ferry_lexer_start(p->unit, file), p->conditional_count};
    p->is_at_line_start = true;
}

static void expand_line(preprocessor *p, size_t first)
{
    p->expanded.count = 0;
    ferry_expand_all(&p->expander, p->line.at + first, p->line.count - first, &p->expanded);
}

/* The macros of these are defined before any source. */
static bool is_standard(const char *name)
{
    static const char *const names[] = {
        "assert.h", "float.h",  "inttypes.h", "limits.h", "math.h",   "stdalign.h", "stdbool.h",
        "stddef.h", "stdint.h", "stdio.h",    "stdlib.h", "string.h", "tgmath.h",
    };
    for (size_t i = 0; i < FERRY_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* `*file` stays NULL for a header that the source already has. */
static bool find_header(preprocessor *p, const ferry_token *tokens, size_t count, ferry_file **file)
{
    const ferry_word *name = ferry_header_name(p->unit, tokens, count);
    *file = NULL;
    if (!name) {
        ferry_unit_refuse(p->unit, p->line.at[0], "expected \"name\" or <name>");
        return false;
    }
    if (count == 1 || !is_standard(name->text))
        *file = ferry_file_find(p->unit, current(p)->lexer.file, name->text, count == 1);
    if (*file && (*file)->origin == FERRY_FROM_LIBRARY) {
        *file = NULL;
        return true;
    }
    return *file || is_standard(name->text);
}

static void run_include(preprocessor *p)
{
    const ferry_token *tokens = p->line.at + 2;
    size_t count = p->line.count - 2;
    if (!ferry_header_name(p->unit, tokens, count)) {
        expand_line(p, 2);
        tokens = p->expanded.at;
        count = p->expanded.count;
    }
    ferry_file *file;
    if (!find_header(p, tokens, count, &file))
        ferry_unit_refuse(p->unit, p->line.at[0], "%s is not among the program's headers%s",
                          ferry_tokens_spell(p->unit, tokens, count)->text,
                          p->unit->desc->path ? ", or beside its file" : "");
    if (!file)
        return;
    bool is_repeated = file->has_been_surveyed;
    ferry_file_find_guard(p->unit, file);
    if (!is_repeated || !(file->is_once || (file->guard && file->guard->macro)))
        enter(p, file, p->line.at[0]);
}

/* Puts 1 or 0 in place of each __has_include(name). */
static void answer_has_include(preprocessor *p, ferry_tokens *tokens)
{
    size_t kept = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        ferry_token token = tokens->at[i];
        size_t close = i + 2;
        if (ferry_token_is(token, "__has_include") && close < tokens->count &&
            ferry_token_is(tokens->at[i + 1], "(")) {
            while (close + 1 < tokens->count && !ferry_token_is(tokens->at[close], ")"))
                close++;
            ferry_file *file;
            bool is_found = find_header(p, tokens->at + i + 2, close - i - 2, &file);
            token.word = ferry_word_of(p->unit, FERRY_TOKEN_NUMBER, is_found ? "1" : "0", 1);
            i = close;
        }
        tokens->at[kept++] = token;
    }
    tokens->count = kept;
}

static ferry_word *subject_of(preprocessor *p)
{
    if (p->line.count > 2 && ferry_token_has_kind(p->line.at[2], FERRY_TOKEN_NAME))
        return p->line.at[2].word;
    ferry_unit_refuse(p->unit, p->line.at[0], "expected a macro's name after #%s",
                      p->line.at[1].word->text);
    return p->unit->end;
}

/* Of an #if, an #else or any of their kin. */
static bool branch_is_taken(preprocessor *p)
{
    const char *name = p->line.at[1].word->text;
    if (strcmp(name, "else") == 0)
        return true;
    if (strstr(name, "def")) {
        const ferry_word *subject = subject_of(p);
        bool is_defined = subject->macro || strcmp(subject->text, "__has_include") == 0;
        return is_defined != (strstr(name, "ndef") != NULL);
    }
    p->expander.is_in_condition = true;
    expand_line(p, 2);
    p->expander.is_in_condition = false;
    answer_has_include(p, &p->expanded);
    return ferry_condition_holds(p->unit, p->line.at[0], &p->expanded);
}

static bool is_branch(const ferry_tokens *line)
{
    return ferry_directive_is(line, "else") || ferry_directive_is(line, "elif") ||
           ferry_directive_is(line, "elifdef") || ferry_directive_is(line, "elifndef");
}

/* Reads the directive that ends the branch, if the file has one. */
static bool skip_branch(preprocessor *p)
{
    const char *start;
    for (long depth = 0; ferry_lex_directive(&current(p)->lexer, &p->line, &start);) {
        depth += ferry_directive_nesting(&p->line);
        if (depth < 0 || (depth == 0 && is_branch(&p->line)))
            return true;
    }
    return false;
}

static void run_branches(preprocessor *p)
{
    if (p->conditional_count == current(p)->conditionals_below) {
        ferry_unit_refuse(p->unit, p->line.at[0], "#%s has no #if", p->line.at[1].word->text);
        return;
    }
    conditional *open = &p->conditionals[p->conditional_count - 1];
    do {
        if (ferry_directive_is(&p->line, "endif")) {
            p->conditional_count--;
            return;
        }
        if (open->has_else)
            ferry_unit_refuse(p->unit, p->line.at[0], "#%s follows #else",
                              p->line.at[1].word->text);
        open->has_else = ferry_directive_is(&p->line, "else");
        if (!open->has_run && branch_is_taken(p)) {
            open->has_run = true;
            return;
        }
    } while (skip_branch(p));
}

static void run_if(preprocessor *p)
{
    if (!ferry_unit_grow(p->unit, (void **)&p->conditionals, p->conditional_count,
                         &p->conditional_capacity, sizeof *p->conditionals))
        return;
    p->conditionals[p->conditional_count++] = (conditional){.directive = p->line.at[0]};
    run_branches(p);
}

static void run_define(preprocessor *p)
{
    if (!ferry_macro_define(p->unit, p->line.at[0], p->line.at + 2, p->line.count - 2))
        ferry_unit_warn(p->unit, p->line.at[0], "the macro '%s' is defined again",
                        p->line.at[2].word->text);
    ferry_macro *macro = subject_of(p)->macro;
    if (macro)
        macro->is_standard = current(p)->lexer.file->origin == FERRY_FROM_LIBRARY;
}

/* What a string literal says, as far as a pragma or a file's name can need. */
static const ferry_word *unquote(ferry_unit *unit, const ferry_word *literal)
{
    char *text = ferry_unit_alloc(unit, literal->length), *end = text;
    for (const char *at = strchr(literal->text, '"') + 1; text && at[1]; at++) {
        at += at[0] == '\\' && (at[1] == '\\' || at[1] == '"');
        *end++ = *at;
    }
    return ferry_word_of(unit, FERRY_TOKEN_VERBATIM, text, (size_t)(end - text));
}

static void run_line(preprocessor *p)
{
    expand_line(p, ferry_directive_is(&p->line, "line") ? 2 : 1);
    const ferry_token *tokens = p->expanded.at;
    char *end = NULL;
    unsigned long line = p->expanded.count > 0 ? strtoul(tokens->word->text, &end, 10) : 0;
    bool has_name = p->expanded.count > 1;
    if (!end || *end || line > INT32_MAX ||
        (has_name && !ferry_token_has_kind(tokens[1], FERRY_TOKEN_STRING))) {
        ferry_unit_refuse(p->unit, p->line.at[0], "expected a line's number, and perhaps \"name\"");
        return;
    }
    current(p)->lexer.line = (uint32_t)line;
    if (has_name)
        current(p)->lexer.name = unquote(p->unit, tokens[1].word);
}

/* The library's own source follows a user's, and neither is to meet the other's macros or names. */
static void begin_skeleton(preprocessor *p)
{
    p->is_in_skeleton = true;
    for (size_t i = 0; i < p->unit->bucket_count; i++)
        for (ferry_word *word = p->unit->buckets[i]; word; word = word->next)
            if (word->kind == FERRY_TOKEN_NAME && word->macro && !word->macro->is_standard)
                word->macro = NULL;
}

/* A pragma that every compiler follows becomes a token. The rest give none. */
static ferry_token run_pragma(preprocessor *p, ferry_token at, const ferry_token *tokens,
                              size_t count)
{
    ferry_token first = count > 0 ? *tokens : (ferry_token){.word = p->unit->end};
    at.word = NULL;
    if (ferry_token_is(first, "unroll") || ferry_token_is(first, "nounroll") ||
        ferry_token_is(first, "pack")) {
        ferry_tokens expanded = {0};
        ferry_tokens_add(p->unit, &expanded, first);
        ferry_expand_all(&p->expander, tokens + 1, count - 1, &expanded);
        at.word = ferry_word_format(p->unit, FERRY_TOKEN_PRAGMA, "#pragma %s",
                                    ferry_tokens_spell(p->unit, expanded.at, expanded.count)->text);
        ferry_macro_set(p->unit, at.word, expanded.at, expanded.count);
        free(expanded.at);
    } else if (ferry_token_is(first, "once") && p->depth > 0) {
        current(p)->lexer.file->is_once = true;
    } else if (ferry_token_is(first, "ferry_skeleton") && p->depth == 1) {
        begin_skeleton(p);
    } else if (ferry_token_is(first, "push_macro") || ferry_token_is(first, "pop_macro")) {
        ferry_unit_refuse(p->unit, at, "portable source has no #pragma %s", first.word->text);
    } else {
        ferry_unit_warn(p->unit, at, "#pragma %.80s is not portable, and is ignored",
                        ferry_tokens_spell(p->unit, tokens, count)->text);
    }
    return at;
}

static const char *rest_of_line(preprocessor *p)
{
    return ferry_tokens_spell(p->unit, p->line.at + 2, p->line.count - 2)->text;
}

static void run_directive(preprocessor *p)
{
    const ferry_tokens *line = &p->line;
    if (ferry_directive_is(line, "define"))
        run_define(p);
    else if (ferry_directive_is(line, "undef"))
        subject_of(p)->macro = NULL;
    else if (ferry_directive_is(line, "include"))
        run_include(p);
    else if (ferry_directive_nesting(line) > 0)
        run_if(p);
    else if (ferry_directive_nesting(line) < 0 || is_branch(line))
        run_branches(p);
    else if (ferry_directive_is(line, "line") || line->at[1].word->kind == FERRY_TOKEN_NUMBER)
        run_line(p);
    else if (ferry_directive_is(line, "error"))
        ferry_unit_refuse(p->unit, line->at[0], "#error %s", rest_of_line(p));
    else if (ferry_directive_is(line, "warning"))
        ferry_unit_warn(p->unit, line->at[0], "#warning %s", rest_of_line(p));
    else
        ferry_unit_refuse(p->unit, line->at[0], "#%s is not a directive", line->at[1].word->text);
}

static void leave(preprocessor *p)
{
    if (p->conditional_count > current(p)->conditionals_below)
        ferry_unit_refuse(p->unit, p->conditionals[p->conditional_count - 1].directive,
                          "this conditional has no #endif");
    p->depth--;
}

/* The next token of the text that the directives leave. */
static ferry_token read_text(ferry_expander *expander)
{
    preprocessor *p = (preprocessor *)expander;
    while (p->depth > 0 && p->unit->status == FERRY_OK) {
        ferry_lexer *lexer = &current(p)->lexer, before = *lexer;
        ferry_token token = ferry_lex(lexer);
        const char *start;
        if (p->is_at_line_start && ferry_token_is(token, "#")) {
            *lexer = before;
            if (!ferry_lex_directive(lexer, &p->line, &start) || p->line.count == 1)
                continue;
            if (!ferry_directive_is(&p->line, "pragma"))
                run_directive(p);
            else if ((token = run_pragma(p, token, p->line.at + 2, p->line.count - 2)).word)
                return token;
        } else if (ferry_token_has_kind(token, FERRY_TOKEN_END)) {
            leave(p);
        } else if (!(p->is_at_line_start = ferry_token_has_kind(token, FERRY_TOKEN_NEWLINE))) {
            return token;
        }
    }
    return (ferry_token){.word = p->unit->end};
}

static ferry_token run_pragma_operator(preprocessor *p, ferry_token at)
{
    bool is_opened = ferry_token_is(ferry_expand_next(&p->expander), "(");
    ferry_token literal = ferry_expand_next(&p->expander);
    if (!is_opened || !ferry_token_has_kind(literal, FERRY_TOKEN_STRING) ||
        !ferry_token_is(ferry_expand_next(&p->expander), ")")) {
        ferry_unit_refuse(p->unit, at, "expected a string in parentheses after _Pragma");
        return at;
    }
    const ferry_word *text = unquote(p->unit, literal.word);
    ferry_lexer lexer = ferry_lexer_start(
        p->unit, ferry_file_make(p->unit, "_Pragma", FERRY_FROM_LIBRARY, text->text, text->length));
    lexer.name = at.file;
    lexer.line = at.line;
    ferry_lex_line(&lexer, &p->line);
    return run_pragma(p, at, p->line.at, p->line.count);
}

static void run_file(preprocessor *p, ferry_file *file, ferry_tokens *out)
{
    enter(p, file, (ferry_token){.line = 1});
    for (ferry_token token;
         !ferry_token_has_kind(token = ferry_expand_next(&p->expander), FERRY_TOKEN_END);) {
        if (ferry_token_is(token, "_Pragma"))
            token = run_pragma_operator(p, token);
        if (token.word && p->is_in_skeleton && *ferry_prefix_of(token.word, false))
            token.word =
                ferry_word_format(p->unit, FERRY_TOKEN_NAME, "ferry_own_%s", token.word->text);
        if (token.word)
            ferry_tokens_add(p->unit, out, token);
    }
}

static void define_changing(ferry_unit *unit, const char *name, ferry_macro_kind kind)
{
    ferry_macro *macro =
        ferry_macro_set(unit, ferry_word_of(unit, FERRY_TOKEN_NAME, name, strlen(name)), NULL, 0);
    if (macro) {
        macro->kind = kind;
        macro->is_standard = true;
    }
}

void ferry_preprocess(ferry_unit *unit, const char *target, ferry_tokens *out)
{
    preprocessor p = {.expander = {.unit = unit, .read = read_text}, .unit = unit};
    define_changing(unit, "__LINE__", FERRY_MACRO_LINE);
    define_changing(unit, "__FILE__", FERRY_MACRO_FILE);
    define_changing(unit, "__COUNTER__", FERRY_MACRO_COUNTER);
    run_file(&p, ferry_file_make(unit, "target", FERRY_FROM_LIBRARY, target, strlen(target)), out);
    run_file(&p, ferry_file_find(unit, unit->main, "ferry/device/integers.h", false), out);
    run_file(&p, ferry_file_find(unit, unit->main, "ferry/device/standard.h", false), out);
    run_file(&p, ferry_file_of_defines(unit), out);
    run_file(&p, unit->main, out);
    ferry_expander_release(&p.expander);
    free(p.conditionals);
    free(p.line.at);
    free(p.expanded.at);
}
