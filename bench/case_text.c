/* Reading and writing a case's text form. */
#include "algorithm.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LIST_TYPE(enumerator, value, name, ...) [enumerator] = #name,
static const char *const types[] = {"", FERRY_TYPES(LIST_TYPE) NULL};
static const char *const methods[] = {"auto", "scalar", "vector", "async", "bulk", NULL};
static const char *const borders[] = {"zero", "clamp", "wrap", "reflect", "mirror", NULL};
static const char *const windows[] = {"dense", "star", "separable", NULL};
static const char *const ops[] = {"sum", "min", "max", "argmin", "argmax", NULL};
static const char *const formulas[] = {"", "axpy", "distance", "csr", NULL};
static const char *const spreads[] = {"no", "equal", "random", "power", NULL};
static const char *const distributions[] = {"uniform", "sorted",  "reversed",    "same", "two",
                                            "heavy",   "zipf",    "hashed_zipf", "bell", "low",
                                            "high",    "crowded", "sparse",      NULL};

typedef struct setting {
    const char *name;
    size_t offset;
    const char *const *words; /* NULL for a number */
} setting;

#define LIST_SETTING(name, words) {#name, offsetof(bench_case, name), words},
static const setting settings[] = {BENCH_SETTINGS(LIST_SETTING){NULL, 0, NULL}};

static bool is_listed(const setting *s, const bench_algorithm *algorithm, bool as_optional)
{
    bench_text all, word;
    bench_say(&all, " %s [src_offset] [dst_offset] ", algorithm->settings);
    bench_say(&word, as_optional ? " [%s] " : " %s ", s->name);
    return strstr(all.text, word.text) != NULL;
}

static size_t value_of(const bench_case *c, const setting *s)
{
    size_t value;
    memcpy(&value, (const char *)c + s->offset, sizeof value);
    return value;
}

bool bench_say(bench_text *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(out->text, sizeof out->text, format, args);
    va_end(args);
    return false;
}

bool bench_parse_size(const char *text, size_t *out)
{
    static const char *const units[] = {"", "", "K", "KiB", "M", "MiB", "G", "GiB"};
    if (!isdigit((unsigned char)*text))
        return false;
    char *unit;
    unsigned long long number = strtoull(text, &unit, 10);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        size_t shift = i / 2 * 10;
        if (strcasecmp(unit, units[i]) == 0 && number <= 1ULL << (40 - shift)) {
            *out = (size_t)number << shift;
            return true;
        }
    }
    return false;
}

static bool find_word(const char *const *words, const char *word, size_t *index)
{
    for (*index = 0; words[*index]; ++*index)
        if (strcasecmp(words[*index], word) == 0)
            return true;
    return false;
}

static bool parse_setting(char *word, bench_case *c, bench_text *why)
{
    char *text = strchr(word, '=');
    if (!text)
        return bench_say(why, "'%s' is not NAME=VALUE", word);
    *text++ = '\0';
    const setting *s = settings;
    while (s->name && strcasecmp(s->name, word) != 0)
        s++;
    if (!s->name || !(is_listed(s, c->algorithm, false) || is_listed(s, c->algorithm, true)))
        return bench_say(why, "%s has no setting '%s'", c->algorithm->name, word);
    size_t value;
    if (s->words ? !find_word(s->words, text, &value) : !bench_parse_size(text, &value))
        return bench_say(why, "'%s' is not a value for %s", text, s->name);
    memcpy((char *)c + s->offset, &value, sizeof value);
    return true;
}

bool bench_case_parse(const char *text, bench_case *out, bench_text *why)
{
    static const char spaces[] = " \t\r\n";
    bench_text copy;
    if (strlen(text) >= sizeof copy.text)
        return bench_say(why, "a case has at most %zu characters", sizeof copy.text - 1);
    bench_say(&copy, "%s", text);

    char *rest;
    char *word = strtok_r(copy.text, spaces, &rest);
    const bench_algorithm *const *named = bench_algorithms;
    while (word && *named && strcasecmp((*named)->name, word) != 0)
        named++;
    if (!word || !*named)
        return bench_say(why, "'%s' is not an algorithm", word ? word : "");
    *out = (bench_case){.algorithm = *named};
    while ((word = strtok_r(NULL, spaces, &rest)))
        if (!parse_setting(word, out, why))
            return false;
    for (const setting *s = settings; s->name; s++)
        if (is_listed(s, *named, false) && value_of(out, s) == 0)
            return bench_say(why, "%s needs a value for %s", (*named)->name, s->name);
    return bench_case_validate(out, why);
}

static bench_text format_value(const setting *s, size_t value)
{
    bench_text out;
    if (s->words)
        bench_say(&out, "%s", s->words[value]);
    else if (value % (1U << 20) == 0)
        bench_say(&out, "%zuM", value >> 20);
    else if (value % (1U << 10) == 0)
        bench_say(&out, "%zuK", value >> 10);
    else
        bench_say(&out, "%zu", value);
    return out;
}

bench_text bench_case_format(const bench_case *c)
{
    bench_text out;
    bench_say(&out, "%s", c->algorithm->name);
    for (const setting *s = settings; s->name; s++) {
        if (value_of(c, s) == 0)
            continue;
        bench_text before = out;
        bench_say(&out, "%s %s=%s", before.text, s->name, format_value(s, value_of(c, s)).text);
    }
    return out;
}

void bench_case_print_syntax(FILE *to)
{
    for (const bench_algorithm *const *each = bench_algorithms; *each; each++)
        fprintf(to, "  %-9s %s\n", (*each)->name, (*each)->settings);
    fputs("All take src_offset and dst_offset. Numbers may end in K, M or G. The words are:\n", to);
    for (const setting *s = settings; s->name; s++) {
        if (!s->words)
            continue;
        fprintf(to, "  %-9s", s->name);
        for (const char *const *word = s->words; *word; word++)
            fprintf(to, "%s%s", **word ? " " : "", *word);
        fputc('\n', to);
    }
}
