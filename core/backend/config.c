#include "config.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"

/* inih cannot read this format: it cuts lines at 200 bytes, knows no quotes, and reports no empty
 * section. */
typedef struct parser {
    ferry_config *config;
    const char *next, *end;
    char line[FERRY_MAX_CONFIG_LINE + 1];
    int line_number;
    bool seen_library, seen_enabled;
    ferry_status status;
} parser;

__attribute__((format(printf, 3, 4))) static bool refuse(parser *p, ferry_status status,
                                                         const char *format, ...)
{
    char cause[400];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    p->status = ferry_fail(status, "%s:%d: %s", p->config->path, p->line_number, cause);
    return false;
}

static bool is_blank_or_comment(const char *text)
{
    text += strspn(text, " \t");
    return *text == '\0' || *text == '#' || *text == ';';
}

static bool begin_section(parser *p, char *text)
{
    ferry_config *config = p->config;
    ferry_config_entry entry = {.enabled = true};
    const char *name = ferry_text_trim(strsep(&text, "]"));
    if (!text || !is_blank_or_comment(text))
        return refuse(p, FERRY_ERR_INVALID, "a section is written [NAME], on a line of its own.");
    if (!ferry_text_name(name, entry.name))
        return refuse(p, FERRY_ERR_INVALID,
                      "'%.64s' is not a backend name: use up to %d letters, digits and '_'.", name,
                      FERRY_NAME_CAPACITY - 1);
    for (size_t i = 0; i < config->count; i++)
        if (strcmp(config->entries[i].name, entry.name) == 0)
            return refuse(p, FERRY_ERR_INVALID, "section [%s] is repeated. Merge the two.",
                          entry.name);
    if (config->count == FERRY_MAX_BACKENDS)
        return refuse(p, FERRY_ERR_LIMIT, "more than the limit of %d sections.",
                      FERRY_MAX_BACKENDS);
    config->entries[config->count++] = entry;
    p->seen_library = p->seen_enabled = false;
    return true;
}

/* Text that is pasted from a web page has no-break spaces, which look like any other. */
static void copy_with_plain_spaces(char *out, const char *text, const char *end)
{
    for (char quote = '\0'; text < end; text++) {
        bool is_no_break = !quote && end - text >= 2 && memcmp(text, "\xc2\xa0", 2) == 0;
        if (*text == quote)
            quote = '\0';
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        *out++ = (char)(is_no_break ? ' ' : *text);
        text += is_no_break;
    }
    *out = '\0';
}

static bool take_line(parser *p)
{
    const char *start = p->next += ferry_text_bom(p->next, (size_t)(p->end - p->next));
    while (p->next < p->end && *p->next != '\n' && *p->next != '\r')
        p->next++;
    size_t length = (size_t)(p->next - start);
    p->next += ferry_text_line_end(p->next, p->end);
    p->line_number++;
    if (memchr(start, '\0', length))
        return refuse(p, FERRY_ERR_INVALID,
                      "this line has a NUL byte, as in a UTF-16 file. Save the file as UTF-8.");
    if (length > FERRY_MAX_CONFIG_LINE)
        return refuse(p, FERRY_ERR_LIMIT, "this line is too long: %zu bytes, and the limit is %d.",
                      length, FERRY_MAX_CONFIG_LINE);
    copy_with_plain_spaces(p->line, start, start + length);
    return true;
}

/* The value without its quotes or comment, or NULL. */
static char *take_value(parser *p, char *after_key)
{
    char *value = after_key + strspn(after_key, " \t");
    if (strncmp(value, "“", strlen("“")) == 0 || strncmp(value, "‘", strlen("‘")) == 0) {
        refuse(p, FERRY_ERR_INVALID, "this value has typographic quotes. Use \" or none.");
        return NULL;
    }
    if (*value == '"' || *value == '\'') {
        char *close = strchr(value + 1, *value);
        if (!close || !is_blank_or_comment(close + 1)) {
            refuse(p, FERRY_ERR_INVALID, "a quoted value must end with its closing quote.");
            return NULL;
        }
        *close = '\0';
        return value + 1;
    }
    for (char *at = after_key; *at; at++)
        if ((*at == ' ' || *at == '\t') && is_blank_or_comment(at))
            *at = '\0';
    return ferry_text_trim(after_key);
}

static bool set_enabled(parser *p, ferry_config_entry *entry, const char *value)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    char word[FERRY_NAME_CAPACITY];
    for (size_t i = 0; i < FERRY_COUNT(words); i++)
        if (ferry_text_name(value, word) && strcmp(word, words[i]) == 0) {
            entry->enabled = i % 2 == 1;
            return true;
        }
    return refuse(p, FERRY_ERR_INVALID,
                  "'enabled' is '%.64s'. Write yes, no, on, off, true or false.", value);
}

static bool set_library(parser *p, ferry_config_entry *entry, const char *value)
{
    if (!*value)
        return refuse(p, FERRY_ERR_INVALID, "'library' is empty. Give a file, or drop the line.");
    entry->library = strdup(value);
    return entry->library || refuse(p, FERRY_ERR_NO_MEMORY, "the host is out of memory.");
}

static bool take_setting(parser *p, char *line)
{
    const char *typed_key = ferry_text_trim(strsep(&line, "=:"));
    if (!line)
        return refuse(p, FERRY_ERR_INVALID,
                      "this line is not a [section], a 'key = value' or a comment.");
    char key[FERRY_NAME_CAPACITY] = "";
    ferry_text_name(typed_key, key);
    bool is_library = strcmp(key, "library") == 0;
    if (!is_library && strcmp(key, "enabled") != 0)
        return refuse(p, FERRY_ERR_INVALID,
                      "unknown key '%s'. The keys are 'library' and 'enabled'.", typed_key);
    if (p->config->count == 0)
        return refuse(p, FERRY_ERR_INVALID, "'%s' comes before any [section].", key);
    ferry_config_entry *entry = &p->config->entries[p->config->count - 1];
    bool *seen = is_library ? &p->seen_library : &p->seen_enabled;
    if (*seen)
        return refuse(p, FERRY_ERR_INVALID, "'%s' is repeated in [%s].", key, entry->name);
    *seen = true;
    const char *value = take_value(p, line);
    return value && (is_library ? set_library(p, entry, value) : set_enabled(p, entry, value));
}

ferry_status ferry_config_parse(ferry_config *config, const char *text, size_t bytes)
{
    parser p = {.config = config, .next = text, .end = text + bytes};
    while (p.status == FERRY_OK && p.next < p.end && take_line(&p)) {
        char *line = ferry_text_trim(p.line);
        if (*line == '[')
            begin_section(&p, line + 1);
        else if (!is_blank_or_comment(line))
            take_setting(&p, line);
    }
    return p.status;
}

void ferry_config_release(ferry_config *config)
{
    for (size_t i = 0; i < config->count; i++)
        free(config->entries[i].library);
    free(config->path);
}

ferry_status ferry_config_find(const ferry_config *config, const char *name,
                               const ferry_config_entry **out)
{
    char names[FERRY_MAX_BACKENDS * (FERRY_NAME_CAPACITY + 2)] = "none", *end = names;
    const char *nearest = NULL;
    size_t least = ferry_max(strlen(name) / 3, 2) + 1;
    for (size_t i = 0; i < config->count; i++) {
        const char *listed = config->entries[i].name;
        size_t distance = ferry_text_distance(name, listed);
        if (distance == 0) {
            *out = &config->entries[i];
            return FERRY_OK;
        }
        if (distance < least) {
            least = distance;
            nearest = listed;
        }
        end = stpcpy(stpcpy(end, i ? ", " : ""), listed);
    }
    if (nearest)
        return ferry_fail(FERRY_ERR_UNAVAILABLE,
                          "%s: unknown backend. %s lists %s. Did you mean '%s'?", name,
                          config->path, names, nearest);
    return ferry_fail(FERRY_ERR_UNAVAILABLE, "%s: unknown backend. %s lists %s.", name,
                      config->path, names);
}
