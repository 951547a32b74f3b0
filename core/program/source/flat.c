#include "flat.h"

#include "macro.h"
#include "splice.h"

enum { MOST_EMPTY_LINES = 8 };

/* Compilers differ on trigraphs, and on bytes that are not UTF-8. */
static void write_literal(const char *text, FILE *out)
{
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at > 127)
            fprintf(out, "\\%03o", (unsigned char)*at);
        else
            fputs(*at == '?' && at[1] == '?' ? "?\\" : (char[]){*at, '\0'}, out);
    }
}

static void write_pragma(const ferry_macro *pragma, FILE *out)
{
    bool names_constants = !ferry_token_is(pragma->body[0], "pack");
    fputs("_Pragma(\"", out);
    for (size_t i = 0; i < pragma->body_count; i++) {
        const ferry_word *word = pragma->body[i].word;
        if (word->kind == FERRY_TOKEN_NAME || word->kind == FERRY_TOKEN_NUMBER ||
            word->kind == FERRY_TOKEN_PUNCTUATOR)
            fprintf(out, "%s%s ", i > 0 && names_constants ? ferry_prefix_of(word, false) : "",
                    word->text);
    }
    fputs("\")", out);
}

static void write_token(const ferry_outline *outline, size_t at, FILE *out)
{
    const ferry_word *word = outline->tokens[at].word;
    if (word->kind == FERRY_TOKEN_PRAGMA) {
        write_pragma(word->macro, out);
    } else if (word->kind == FERRY_TOKEN_STRING) {
        write_literal(word->text, out);
    } else {
        fputs(ferry_outline_prefix(outline, at), out);
        fputs(word->text, out);
    }
    fputc(' ', out);
}

/* Parentheses may be those of one of the layer's macros, where no directive can stand. */
void ferry_flat_write(const ferry_outline *outline, FILE *out)
{
    ferry_token place = {.file = outline->unit->end};
    size_t enclosed_until = 0;
    for (size_t at = 1; at + 1 < outline->count && outline->unit->status == FERRY_OK; at++) {
        ferry_token token = outline->tokens[at];
        if (token.file == place.file && token.line - place.line <= MOST_EMPTY_LINES) {
            for (; place.line < token.line; place.line++)
                fputc('\n', out);
        } else if (at > enclosed_until) {
            fputc('\n', out);
            ferry_write_line_mark(out, token.file, token.line);
            ferry_unit_charge(outline->unit, token, token.file->length);
            place = token;
        }
        write_token(outline, at, out);
        if (at > enclosed_until && !ferry_token_has_kind(token, FERRY_TOKEN_PUNCTUATOR) &&
            ferry_token_is(outline->tokens[at + 1], "("))
            enclosed_until = outline->partners[at + 1];
    }
    fputc('\n', out);
}

static void write_limit(const ferry_outline *outline, const ferry_declaration *kernel, FILE *out)
{
    size_t open = kernel->group_limit + 1;
    size_t end = ferry_outline_comma(outline, open + 1, outline->partners[open]);
    const char *name = outline->tokens[kernel->name].word->text;
    ferry_write_line_mark(out, outline->tokens[open].file, outline->tokens[open].line);
    for (const char *op = "/%"; *op; op++) {
        fputs("typedef struct { char bytes[1 + (", out);
        for (size_t at = open + 1; at < end; at++)
            write_token(outline, at, out);
        fprintf(out, ") %c %d]; } ferry_limit_%d_%s; ", *op, FERRY_LIMIT_RADIX, *op == '/', name);
    }
    fprintf(out,
            "FERRY_KERNEL void " FERRY_LIMIT_PREFIX
            "%s(ferry_limit_1_%s high, ferry_limit_0_%s low) {}\n",
            name, name, name);
}

/* A prototype may be the one that has the limit. */
void ferry_flat_write_limits(const ferry_outline *outline, FILE *out)
{
    for (size_t i = 0; i < outline->declaration_count; i++) {
        const ferry_declaration *kernel = &outline->declarations[i];
        ferry_meaning *meaning = outline->tokens[kernel->name].word->meaning;
        if (kernel->is_kernel && kernel->group_limit && !meaning->has_limit) {
            meaning->has_limit = true;
            write_limit(outline, kernel, out);
        }
    }
}

void ferry_flat_write_table_rule(const ferry_outline *outline, FILE *out)
{
    size_t tables = 0;
    for (size_t i = 0; i < outline->declaration_count; i++) {
        const ferry_declaration *table = &outline->declarations[i];
        if (!table->is_table || !table->has_value)
            continue;
        ferry_write_line_mark(out, outline->tokens[table->name].file,
                              outline->tokens[table->name].line);
        fprintf(out, "enum { ferry_tables_%zu = ", ++tables);
        if (tables > 1)
            fprintf(out, "ferry_tables_%zu + ", tables - 1);
        fputs("(int)sizeof ", out);
        write_token(outline, table->name, out);
        fprintf(out,
                "}; _Static_assert(ferry_tables_%zu <= %d, \"the FERRY_CONSTANT tables have over "
                "%d bytes, which some OpenCL drivers refuse. Pass a large one as an argument\");\n",
                tables, FERRY_PORTABLE_TABLE_BYTES, FERRY_PORTABLE_TABLE_BYTES);
    }
}
