#include "macro.h"

#include <stdlib.h>

ferry_macro *ferry_macro_set(ferry_unit *unit, ferry_word *name, const ferry_token *body,
                             size_t count)
{
    ferry_macro *macro = ferry_unit_alloc(unit, sizeof *macro + count * sizeof *body);
    if (!macro || unit->status != FERRY_OK)
        return NULL;
    for (; macro->body_count < count; macro->body_count++) {
        ferry_token *token = &macro->body[macro->body_count];
        *token = body[macro->body_count];
        token->parameter = (uint16_t)token->word->parameter;
        token->follows_space &= macro->body_count > 0;
    }
    return name->macro = macro;
}

typedef struct parameters {
    ferry_tokens names;
    bool is_variadic;
} parameters;

static void add_parameter(ferry_unit *unit, parameters *list, ferry_token name)
{
    if (!ferry_token_has_kind(name, FERRY_TOKEN_NAME) || name.word->parameter)
        ferry_unit_refuse(unit, name, "'%s' cannot be a parameter of this macro", name.word->text);
    else if (list->names.count == UINT16_MAX)
        ferry_unit_fail(unit, FERRY_ERR_LIMIT, name, "a macro has over %d parameters", UINT16_MAX);
    else
        ferry_tokens_add(unit, &list->names, name);
    if (unit->status == FERRY_OK)
        name.word->parameter = (uint32_t)list->names.count;
}

/* From the opening parenthesis. Returns the index after the closing one. */
static size_t read_parameters(ferry_unit *unit, const ferry_token *tokens, size_t count,
                              parameters *list)
{
    if (count > 1 && ferry_token_is(tokens[1], ")"))
        return 2;
    for (size_t i = 1; i + 1 < count && unit->status == FERRY_OK; i += 2) {
        ferry_token name = tokens[i];
        bool is_named_rest = ferry_token_is(tokens[i + 1], "...");
        list->is_variadic = is_named_rest || ferry_token_is(name, "...");
        if (ferry_token_is(name, "..."))
            name.word = ferry_word_of(unit, FERRY_TOKEN_NAME, "__VA_ARGS__", strlen("__VA_ARGS__"));
        add_parameter(unit, list, name);
        i += is_named_rest;
        if (i + 1 < count && ferry_token_is(tokens[i + 1], ")"))
            return i + 2;
        if (i + 1 == count || list->is_variadic || !ferry_token_is(tokens[i + 1], ","))
            break;
    }
    ferry_unit_refuse(unit, tokens[0], "expected ')' to end the macro's parameters");
    return count;
}

static void check_body(ferry_unit *unit, const ferry_macro *macro)
{
    for (size_t i = 0; i < macro->body_count; i++) {
        ferry_token token = macro->body[i];
        bool is_last = i + 1 == macro->body_count;
        if (ferry_token_is(token, "##") && (i == 0 || is_last))
            ferry_unit_refuse(unit, token, "'##' cannot begin or end a macro");
        if (macro->kind == FERRY_MACRO_FUNCTION && ferry_token_is(token, "#") &&
            (is_last || !macro->body[i + 1].parameter))
            ferry_unit_refuse(unit, token, "expected a parameter of the macro after '#'");
    }
}

static bool are_alike(const ferry_macro *a, const ferry_macro *b)
{
    bool is_alike = a->kind == b->kind && a->parameter_count == b->parameter_count &&
                    a->body_count == b->body_count;
    for (size_t i = 0; is_alike && i < a->body_count; i++)
        is_alike = a->body[i].word == b->body[i].word;
    return is_alike;
}

bool ferry_macro_define(ferry_unit *unit, ferry_token directive, const ferry_token *tokens,
                        size_t count)
{
    if (count == 0 || !ferry_token_has_kind(*tokens, FERRY_TOKEN_NAME) ||
        ferry_token_is(*tokens, "defined")) {
        ferry_unit_refuse(unit, directive, "expected a macro's name after #define");
        return true;
    }
    const ferry_macro *old = tokens->word->macro;
    parameters list = {0};
    bool is_function = count > 1 && ferry_token_is(tokens[1], "(") && !tokens[1].follows_space;
    size_t body = 1 + (is_function ? read_parameters(unit, tokens + 1, count - 1, &list) : 0);
    ferry_macro *macro = ferry_macro_set(unit, tokens->word, tokens + body, count - body);
    if (macro) {
        macro->kind = is_function ? FERRY_MACRO_FUNCTION : FERRY_MACRO_OBJECT;
        macro->parameter_count = list.names.count;
        macro->is_variadic = list.is_variadic;
        check_body(unit, macro);
    }
    for (size_t i = 0; i < list.names.count; i++)
        list.names.at[i].word->parameter = 0;
    free(list.names.at);
    return !old || !macro || old->is_standard || are_alike(old, macro);
}

ferry_word *ferry_quote(ferry_unit *unit, const char *text)
{
    char *quoted = malloc(2 * strlen(text) + 2), *end = quoted;
    if (!quoted) {
        ferry_unit_fail_no_memory(unit);
        return unit->end;
    }
    for (*end++ = '"'; *text; text++) {
        if (*text == '"' || *text == '\\')
            *end++ = '\\';
        *end++ = (char)(*text == '\n' || *text == '\r' ? ' ' : *text);
    }
    *end++ = '"';
    ferry_word *word = ferry_word_of(unit, FERRY_TOKEN_STRING, quoted, (size_t)(end - quoted));
    free(quoted);
    return word;
}
