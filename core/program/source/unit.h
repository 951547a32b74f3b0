/* One source on its way to a compiler: its words, its files, its warnings and its first failure.
 * After a failure every reader sees the end of its input, so callers test `status` only where they
 * would otherwise use what is missing. */
#ifndef FERRY_CORE_SOURCE_UNIT_H
#define FERRY_CORE_SOURCE_UNIT_H

#include <stdio.h>
#include <string.h>

#include <ferry/host/program.h>

#include "base/writer.h"

typedef enum ferry_token_kind {
    FERRY_TOKEN_END,
    FERRY_TOKEN_NEWLINE,
    FERRY_TOKEN_NAME,
    FERRY_TOKEN_NUMBER,
    FERRY_TOKEN_STRING,
    FERRY_TOKEN_CHARACTER,
    FERRY_TOKEN_PUNCTUATOR,
    FERRY_TOKEN_STRAY,    /* a character that C has no use for, or an unclosed quote */
    FERRY_TOKEN_PRAGMA,   /* its tokens are the body of the word's macro */
    FERRY_TOKEN_VERBATIM, /* text that a rule put in a token's place */
} ferry_token_kind;

/* A spelling. Equal ones are the same object, which holds all that is known of the name. */
typedef struct ferry_word {
    struct ferry_word *next;
    struct ferry_macro *macro;
    struct ferry_file *file;
    struct ferry_meaning *meaning, *tag_meaning;
    ferry_token_kind kind;
    uint32_t roles;     /* of names.h */
    uint32_t parameter; /* from 1, while a macro that has it is being defined */
    uint32_t length;
    char text[];
} ferry_word;

typedef struct ferry_token {
    ferry_word *word;
    const ferry_word *file;
    uint32_t line;
    uint16_t parameter; /* from 1, in a macro's body */
    bool follows_space;
    bool is_painted; /* it was met inside its own macro, and never expands */
} ferry_token;

typedef struct ferry_tokens {
    ferry_token *at;
    size_t count, capacity;
} ferry_tokens;

typedef struct ferry_unit {
    const ferry_program_desc *desc;
    const char *name;
    ferry_status status;
    size_t source_bytes, expanded_bytes; /* against their limits */
    struct ferry_file *main;
    FILE *paths; /* optional: gets those of the files that are read, each with a NUL */
    ferry_word *end;

    struct ferry_chunk *chunks;
    ferry_word **buckets;
    size_t bucket_count, word_count;

    ferry_writer warnings;
} ferry_unit;

/* The unit is closed whether or not this succeeds. */
ferry_status ferry_unit_open(ferry_unit *unit, const ferry_program_desc *desc, const char *name);
void ferry_unit_close(ferry_unit *unit);

/* Zeroed memory that lives as long as the unit, or NULL. */
void *ferry_unit_alloc(ferry_unit *unit, size_t bytes);

/* Makes room for one more element in an array of the heap, which the caller frees. */
bool ferry_unit_grow(ferry_unit *unit, void **array, size_t count, size_t *capacity, size_t bytes);

/* These give the unit's `end` after a failure. */
ferry_word *ferry_word_of(ferry_unit *unit, ferry_token_kind kind, const char *text, size_t length);
ferry_word *ferry_word_format(ferry_unit *unit, ferry_token_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* NULL if the unit has not met it. */
ferry_word *ferry_word_find(const ferry_unit *unit, ferry_token_kind kind, const char *text,
                            size_t length);

void ferry_tokens_add(ferry_unit *unit, ferry_tokens *list, ferry_token token);

/* The tokens' text, with a space where the source had any. */
ferry_word *ferry_tokens_spell(ferry_unit *unit, const ferry_token *tokens, size_t count);

/* Counts text that was read or made against FERRY_MAX_EXPANDED_BYTES. */
void ferry_unit_charge(ferry_unit *unit, ferry_token at, size_t bytes);

/* The first failure sets the thread's message, in the form of a compiler's. */
void ferry_unit_fail(ferry_unit *unit, ferry_status status, ferry_token at, const char *format, ...)
    __attribute__((cold, format(printf, 4, 5)));
#define ferry_unit_refuse(unit, at, ...) ferry_unit_fail(unit, FERRY_ERR_COMPILE, at, __VA_ARGS__)
void ferry_unit_fail_no_memory(ferry_unit *unit);

void ferry_unit_warn(ferry_unit *unit, ferry_token at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool ferry_token_is(ferry_token token, const char *text)
{
    return token.word->text[0] == text[0] && strcmp(token.word->text, text) == 0;
}

static inline bool ferry_token_begins(ferry_token token, const char *start)
{
    return strncmp(token.word->text, start, strlen(start)) == 0;
}

static inline bool ferry_token_has_kind(ferry_token token, ferry_token_kind kind)
{
    return token.word->kind == kind;
}

/* Whether it is one of these punctuators of one character. */
static inline bool ferry_token_is_among(ferry_token token, const char *characters)
{
    return token.word->kind == FERRY_TOKEN_PUNCTUATOR && token.word->length == 1 &&
           strchr(characters, token.word->text[0]);
}

#endif
