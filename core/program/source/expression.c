#include "expression.h"

#include <stdlib.h>

#include "lexer.h"
#include "names.h"

enum { LONGEST_NAME = 255 };

static void check_token(ferry_unit *unit, ferry_token token, ferry_tokens *open)
{
    static const char pairs[] = "()[]{}";
    if (ferry_token_is_among(token, "([{")) {
        ferry_tokens_add(unit, open, token);
    } else if (ferry_token_is_among(token, ")]}")) {
        if (open->count == 0 ||
            open->at[--open->count].word->text[0] != strchr(pairs, token.word->text[0])[-1])
            ferry_unit_refuse(unit, token, "this '%s' closes nothing", token.word->text);
    } else if (ferry_token_is_among(token, open->count ? ";#" : ";#,") ||
               ferry_token_is(token, "_Pragma")) {
        ferry_unit_refuse(
            unit, token,
            "'%s' cannot stand in one expression. Statements go in a function of the prelude",
            token.word->text);
    }
}

ferry_status ferry_expression_check(const ferry_header *text)
{
    ferry_unit unit;
    ferry_tokens open = {0};
    bool is_empty = true;
    if (ferry_unit_open(&unit, NULL, text->name) == FERRY_OK) {
        ferry_lexer lexer =
            ferry_lexer_start(&unit, ferry_file_make(&unit, text->name, FERRY_FROM_DESCRIPTOR,
                                                     text->text, strlen(text->text)));
        for (ferry_token token;
             !ferry_token_has_kind(token = ferry_lex(&lexer), FERRY_TOKEN_END);) {
            is_empty &= ferry_token_has_kind(token, FERRY_TOKEN_NEWLINE);
            check_token(&unit, token, &open);
        }
        if (open.count > 0)
            ferry_unit_refuse(&unit, open.at[open.count - 1], "this '%s' is not closed",
                              open.at[open.count - 1].word->text);
        if (is_empty)
            ferry_unit_refuse(&unit, ((ferry_token){.line = 1}), "expected an expression");
    }
    ferry_status status = unit.status;
    free(open.at);
    ferry_unit_close(&unit);
    return status;
}

static const char *fault_of(const ferry_word *word)
{
    if (word->kind != FERRY_TOKEN_NAME)
        return "is not an identifier";
    if (word->roles & FERRY_ROLE_KEYWORD ||
        (word->roles & FERRY_ROLE_KEPT && strstr(word->text, "_t")))
        return "is a keyword or a type";
    return strncasecmp(word->text, "ferry_", strlen("ferry_")) == 0
               ? "begins as the library's names do"
               : NULL;
}

ferry_status ferry_name_fault(const char *name, const char **fault)
{
    *fault = "is over the limit of 255 bytes";
    if (strnlen(name, LONGEST_NAME + 1) > LONGEST_NAME)
        return FERRY_OK;
    *fault = "is not an identifier";
    if (!*name || name[strspn(name, FERRY_NAME_CHARACTERS)])
        return FERRY_OK;
    ferry_unit unit;
    if (ferry_unit_open(&unit, NULL, name) == FERRY_OK) {
        ferry_names_learn(&unit);
        *fault = fault_of(ferry_lex_whole(&unit, name));
    }
    ferry_status status = unit.status;
    ferry_unit_close(&unit);
    return status;
}
