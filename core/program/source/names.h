/* What a name in portable source is. A compiler sees each of the user's own names behind a prefix,
 * so that none can meet a keyword, macro or function that only some compilers have. */
#ifndef FERRY_CORE_SOURCE_NAMES_H
#define FERRY_CORE_SOURCE_NAMES_H

#include "unit.h"

/* For what the source declares at file scope; for tags; and for the rest, which is either declared
 * in a block or by <ferry/device/library.h>. */
#define FERRY_USER_PREFIX "ferry_user_"
#define FERRY_TAG_PREFIX "ferry_tag_"
#define FERRY_C_PREFIX "ferry_c_"

#define FERRY_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum {
    FERRY_ROLE_KEYWORD = 1 << 0,
    FERRY_ROLE_KEPT = 1 << 1,       /* no keyword, and yet it has no prefix */
    FERRY_ROLE_TYPE = 1 << 2,       /* a keyword that is part of an arithmetic type */
    FERRY_ROLE_QUALIFIER = 1 << 3,  /* one that may stand anywhere among a type's words */
    FERRY_ROLE_ENCLOSING = 1 << 4,  /* one that takes parentheses there, and declares nothing */
    FERRY_ROLE_TAGGING = 1 << 5,    /* struct, union and enum */
    FERRY_ROLE_VECTOR = 1 << 6,     /* a vector type, or a typedef of one in any scope */
    FERRY_ROLE_ATTRIBUTE = 1 << 7,  /* one that every compiler follows, or that changes nothing */
    FERRY_ROLE_DECLARED = 1 << 8,   /* by the source, at file scope */
    FERRY_ROLE_MEASURING = 1 << 9,  /* its operand is not evaluated */
    FERRY_ROLE_CHOOSING = 1 << 10,  /* ferry_min, ferry_max and ferry_clamp */
    FERRY_ROLE_COMPARING = 1 << 11, /* a punctuator whose result is an int in C alone */
    FERRY_ROLE_CHANGING = 1 << 12,  /* a punctuator that changes its operand */
};

/* Gives the unit's words their roles. */
void ferry_names_learn(ferry_unit *unit);

static inline bool ferry_token_has_role(ferry_token token, uint32_t roles)
{
    return (token.word->roles & roles) != 0;
}

static inline bool ferry_token_is_identifier(ferry_token token)
{
    return token.word->kind == FERRY_TOKEN_NAME && !ferry_token_has_role(token, FERRY_ROLE_KEYWORD);
}

/* What goes before the word in a compiler's text. */
const char *ferry_prefix_of(const ferry_word *word, bool is_tag);

/* The length of such a prefix at the start of the text, or 0. */
size_t ferry_prefix_length(const char *text);

#endif
