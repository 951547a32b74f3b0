/* C's preprocessing tokens. */
#ifndef FERRY_CORE_SOURCE_LEXER_H
#define FERRY_CORE_SOURCE_LEXER_H

#include "file.h"

typedef struct ferry_lexer {
    ferry_unit *unit;
    ferry_file *file;
    const char *at;
    size_t joins_passed;
    const ferry_word *name; /* with `line`, the place that #line may have set */
    uint32_t line;
} ferry_lexer;

/* A NULL file, as after a failure, has no tokens. */
ferry_lexer ferry_lexer_start(ferry_unit *unit, ferry_file *file);

/* Each line ends in a newline token. Comments are white space. */
ferry_token ferry_lex(ferry_lexer *lexer);

/* The rest of the line, less its newline, in place of what the list held. */
void ferry_lex_line(ferry_lexer *lexer, ferry_tokens *line);

/* Passes over lines up to a directive, and reads that. Its first token is the #. */
bool ferry_lex_directive(ferry_lexer *lexer, ferry_tokens *line, const char **line_start);

/* The token that is all of this text, or one of kind FERRY_TOKEN_STRAY. */
ferry_word *ferry_lex_whole(ferry_unit *unit, const char *text);

/* How a directive changes the depth of conditionals: 1, 0 or -1. */
int ferry_directive_nesting(const ferry_tokens *line);

/* Whether it is this one, or one whose name begins so. */
bool ferry_directive_is(const ferry_tokens *line, const char *name);
bool ferry_directive_begins(const ferry_tokens *line, const char *start);

/* Sets the file's `guard`, if one conditional holds all of it and defines the macro that it tests,
 * and `is_once`, if it begins with #pragma once. */
void ferry_file_find_guard(ferry_unit *unit, ferry_file *file);

/* The name in the tokens of "name" or <name>, or NULL if they are neither. */
const ferry_word *ferry_header_name(ferry_unit *unit, const ferry_token *tokens, size_t count);

#endif
