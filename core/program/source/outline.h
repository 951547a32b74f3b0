/* Preprocessed source, with its brackets paired and its declarations at file scope listed. No
 * statement or expression is parsed: that is the compiler's work. */
#ifndef FERRY_CORE_SOURCE_OUTLINE_H
#define FERRY_CORE_SOURCE_OUTLINE_H

#include "names.h"

enum {
    FERRY_IS_GLOBAL = 1 << 0, /* these three tell where a pointer points */
    FERRY_IS_LOCAL = 1 << 1,
    FERRY_IS_CONSTANT = 1 << 2,
    FERRY_IS_LOCAL_ARG = 1 << 3,
    FERRY_IS_VECTOR = 1 << 4,
    FERRY_IS_ARRAY = 1 << 5,
    FERRY_HOLDS_BOOL = 1 << 6,
    FERRY_HOLDS_POINTER = 1 << 7,
    FERRY_IS_IMAGE_IN = 1 << 8,
    FERRY_IS_IMAGE_OUT = 1 << 9,
};

/* What the rules need to know of a type. */
typedef struct ferry_type_facts {
    uint32_t flags, pointers;
    uint32_t number;                    /* as in ferry_param_detail */
    const struct ferry_meaning *record; /* of a struct, which may be defined later */
} ferry_type_facts;

/* Positions are indices of tokens, and 0 is none. */
typedef struct ferry_declaration {
    ferry_type_facts type;
    size_t start, name, parameters, body, end;
    size_t group_limit; /* FERRY_GROUP_LIMIT or FERRY_RESIDENT_GROUPS */
    bool is_typedef, is_kernel, is_table, has_value;
} ferry_declaration;

typedef struct ferry_meaning {
    ferry_type_facts type; /* of a typedef or a tag */
    size_t body;           /* of a function */
    /* For the search for recursion. */
    struct ferry_meaning *caller;
    size_t next_call;
    bool is_running;
    bool has_limit;
} ferry_meaning;

typedef struct ferry_outline {
    ferry_unit *unit;
    /* The first and the last token are of kind FERRY_TOKEN_END, so each other has neighbours. */
    ferry_token *tokens;
    size_t count;
    uint32_t *partners; /* of each bracket */
    ferry_declaration *declarations;
    size_t declaration_count, declaration_capacity;
} ferry_outline;

/* Preprocesses the unit's main file. The outline is released whether or not that succeeds. */
void ferry_outline_read(ferry_unit *unit, const char *target, ferry_outline *outline);
void ferry_outline_release(ferry_outline *outline);

/* The position after the token, or after the brackets that it opens. */
static inline size_t ferry_outline_skip(const ferry_outline *outline, size_t at)
{
    return (outline->partners[at] > at ? outline->partners[at] : at) + 1;
}

/* The first comma from `at` that is outside any brackets, or else `end`. */
size_t ferry_outline_comma(const ferry_outline *outline, size_t at, size_t end);

/* Reads one declaration of any scope, and calls `found` for each name in it. Returns its end. */
typedef void ferry_declaration_found(ferry_outline *outline, const ferry_declaration *declaration,
                                     void *context);
size_t ferry_outline_declaration(ferry_outline *outline, size_t at, size_t end,
                                 ferry_declaration_found *found, void *context);

/* The same for each parameter of a function. */
void ferry_outline_parameters(ferry_outline *outline, const ferry_declaration *function,
                              ferry_declaration_found *found, void *context);

/* From struct, union or enum to its opening brace, or to whatever follows its tag. */
size_t ferry_outline_after_tag(const ferry_outline *outline, size_t at, size_t *tag);

/* FERRY_HOLDS_BOOL and FERRY_HOLDS_POINTER, for a value of the type. */
uint32_t ferry_type_contents(ferry_type_facts type);

/* Whether a token begins with one of these, which end with NULL. */
bool ferry_outline_mentions(const ferry_outline *outline, const char *const *starts);

/* The token as a compiler is to see it. */
const char *ferry_outline_prefix(const ferry_outline *outline, size_t at);

/* Puts text around the token, or in its place. No rule then sees the token as what it was. */
void ferry_outline_wrap(ferry_outline *outline, size_t at, const char *before, const char *after);
void ferry_outline_respell(ferry_outline *outline, size_t at, const char *text);

#endif
