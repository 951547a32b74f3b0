/* C's printf, in the part of it that OpenCL and CUDA share. */

#include "rules.h"

typedef struct call {
    ferry_outline *outline;
    size_t name, close;
    size_t comma; /* the one before the next argument, or `close` */
} call;

static void refuse(const call *to, const char *rule)
{
    ferry_unit_refuse(to->outline->unit, to->outline->tokens[to->name], "printf %s", rule);
}

static bool is_literal(const ferry_outline *outline, size_t at, size_t end)
{
    bool has_string = false;
    for (; at < end; at++) {
        has_string |= ferry_token_has_kind(outline->tokens[at], FERRY_TOKEN_STRING);
        if (!ferry_token_has_kind(outline->tokens[at], FERRY_TOKEN_STRING) &&
            !ferry_token_is_among(outline->tokens[at], "()"))
            return false;
    }
    return has_string;
}

/* Steps over an argument, and gives it this type unless that is NULL. */
static void take_argument(call *to, char conversion, const char *cast)
{
    ferry_outline *outline = to->outline;
    size_t before = to->comma;
    if (before == to->close) {
        refuse(to, "has fewer arguments than its format has conversions");
        return;
    }
    to->comma = ferry_outline_comma(outline, before + 1, to->close);
    if (conversion == 's' && !is_literal(outline, before + 1, to->comma))
        refuse(to, "takes only a literal for %s");
    if (cast) {
        ferry_outline_wrap(outline, before, "", cast);
        ferry_outline_wrap(outline, to->comma, ")", "");
    }
}

/* From after a %. Every wide integer is a long, and a narrow one is cut by a cast. */
static const char *convert(call *to, const char *at, char **out)
{
    size_t style = strspn(at, "-+ #0123456789."), length = strspn(at + style, "hljzt");
    char conversion = at[style + length];
    if (!conversion || !strchr("diouxXfFeEgGaAcsp", conversion) ||
        (length > 0 && strchr("csp", conversion))) {
        refuse(to, "has a conversion that OpenCL lacks. It has no *, %n, %L or wide characters");
        return "";
    }
    bool is_integer = strchr("diouxX", conversion), is_narrow = length > 0 && at[style] == 'h';
    static const char *const casts[2][2] = {{"(int)(uint16_t)(", "(int)(int16_t)("},
                                            {"(int)(uint8_t)(", "(int)(int8_t)("}};
    take_argument(to, conversion,
                  is_narrow ? casts[length > 1][strchr("di", conversion) != NULL] : NULL);
    *out = mempcpy(*out, at, style);
    if (is_integer && length > 0 && !is_narrow)
        *(*out)++ = 'l';
    *(*out)++ = conversion;
    return at + style + length + 1;
}

/* The literals as one. Where two meet, a digit after an escape must not join it. */
static char *join_literals(const ferry_outline *outline, size_t at, size_t end)
{
    size_t bytes = 1;
    for (size_t i = at; i < end; i++)
        bytes += outline->tokens[i].word->length;
    char *text = ferry_unit_alloc(outline->unit, bytes), *out = text;
    for (; text && at < end; at++) {
        const ferry_word *word = outline->tokens[at].word;
        if (word->kind != FERRY_TOKEN_STRING)
            continue;
        const char *escape = out > text ? memrchr(text, '\\', (size_t)(out - text)) : NULL;
        if (escape && escape[1 + strspn(escape + 1, "x0123456789abcdefABCDEF")] == '\0')
            out = stpcpy(out, "\"\"");
        out = mempcpy(out, word->text + 1, word->length - 2);
    }
    return text;
}

/* Its result differs among backends, so it has none. */
void ferry_rules_printf(ferry_outline *outline, size_t at)
{
    size_t first = at + 2, close = outline->partners[at + 1];
    size_t end = ferry_outline_comma(outline, first, close);
    call to = {outline, at, close, end};
    if (!is_literal(outline, first, end)) {
        refuse(&to, "takes only a literal for its format");
        return;
    }
    char *format = join_literals(outline, first, end), *out = format;
    if (!format)
        return;
    for (const char *next = format; *next;) {
        *out++ = *next++;
        if (next[-1] == '%' && *next == '%')
            *out++ = *next++;
        else if (next[-1] == '%')
            next = convert(&to, next, &out);
    }
    *out = '\0';
    for (size_t i = first; i < end; i++)
        ferry_outline_respell(outline, i, "");
    outline->tokens[first].word =
        ferry_word_format(outline->unit, FERRY_TOKEN_STRING, "\"%s\"", format);
    ferry_outline_respell(outline, at, "((void)printf");
    ferry_outline_wrap(outline, close, "", ")");
}
