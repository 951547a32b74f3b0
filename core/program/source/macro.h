/* Defining macros (macro.c), and expanding them (expand.c). */
#ifndef FERRY_CORE_SOURCE_MACRO_H
#define FERRY_CORE_SOURCE_MACRO_H

#include "unit.h"

typedef enum ferry_macro_kind {
    FERRY_MACRO_OBJECT,
    FERRY_MACRO_FUNCTION,
    FERRY_MACRO_LINE,
    FERRY_MACRO_FILE,
    FERRY_MACRO_COUNTER,
} ferry_macro_kind;

typedef struct ferry_macro {
    ferry_macro_kind kind;
    bool is_variadic;
    bool is_active;   /* its replacement is being read */
    bool is_standard; /* a source may define it again, unwarned */
    size_t parameter_count, body_count;
    ferry_token body[];
} ferry_macro;

/* Gives the word an object-like macro with this body, or NULL. */
ferry_macro *ferry_macro_set(ferry_unit *unit, ferry_word *name, const ferry_token *body,
                             size_t count);

/* The tokens are those after #define. False if the name had another definition. */
bool ferry_macro_define(ferry_unit *unit, ferry_token directive, const ferry_token *tokens,
                        size_t count);

/* The text as a string literal. */
ferry_word *ferry_quote(ferry_unit *unit, const char *text);

/* Gives the tokens of a source with their macros expanded. */
typedef struct ferry_expander {
    ferry_unit *unit;
    ferry_token (*read)(struct ferry_expander *); /* the source; NULL for none */
    struct ferry_frame *frames;                   /* what stands before the source's next token */
    size_t frame_count, frame_capacity;
    ferry_token unread;
    unsigned depth;
    uint32_t counter;
    bool is_in_condition; /* `defined` then keeps its operand from expanding */
} ferry_expander;

ferry_token ferry_expand_next(ferry_expander *expander);

/* Expands these tokens alone, onto the end of `out`. */
void ferry_expand_all(ferry_expander *expander, const ferry_token *tokens, size_t count,
                      ferry_tokens *out);

void ferry_expander_release(ferry_expander *expander);

#endif
