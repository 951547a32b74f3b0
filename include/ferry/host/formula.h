/* What an algorithm can take from its caller: values as a formula, an operator, and segments. Their
 * text is portable source. It is compiled into the algorithm's own kernel on first use, and cached;
 * other numbers, counts and addresses do not compile it again. A mistake in it is
 * FERRY_ERR_COMPILE. */
#ifndef FERRY_HOST_FORMULA_H
#define FERRY_HOST_FORMULA_H

#include <ferry/host/arg.h>

FERRY_BEGIN_DECLS

/* Past these, a call gives FERRY_ERR_LIMIT. */
#define FERRY_MAX_OPERANDS 16
#define FERRY_MAX_OPERATOR_BYTES 64

enum { FERRY_OPERAND_EACH = 1, FERRY_OPERAND_TABLE, FERRY_OPERAND_SCALAR };

/* Made by the functions below, which cannot fail: the algorithm reports a bad one. */
typedef struct ferry_operand {
    const char *name; /* an identifier other than `i` */
    uint32_t kind;
    ferry_type type;
    size_t count;
    ferry_arg value;
    uint64_t reserved[2];
} ferry_operand;

/* In the formula, `name` is elements[i]. An f16 or a bf16 appears as a float. */
FERRY_API ferry_operand ferry_each(const char *name, ferry_type type, const void *elements);

/* It is a pointer to the `count` elements, which the formula must not read past. */
FERRY_API ferry_operand ferry_table(const char *name, ferry_type type, const void *elements,
                                    size_t count);

/* It is the number, converted as for a launch. */
FERRY_API ferry_operand ferry_scalar(const char *name, ferry_type type, ferry_arg number);

/* A value for each index. It may be worked out more than once. A float becomes an integer by
 * truncating and saturating, and a NaN gives 0; an integer wraps. The `dst` of a map, scan or
 * select may be exactly a ferry_each operand with elements of the same size. */
typedef struct ferry_formula {
    const char *text;    /* an expression over the operands and `i`, the flat index as a uint64_t */
    const char *prelude; /* types, macros and functions that it uses, or NULL */
    const ferry_operand *operands;
    size_t operand_count;
    uint64_t reserved[4];
} ferry_formula;

/* An associative operator. It need not commute: `a` comes before `b` in the input. Without a
 * struct, both have the call's dst_type, or are floats if that is a half. */
typedef struct ferry_operator {
    const char *prelude;  /* or NULL. It comes before the formula's, which can use it */
    const char *type;     /* a struct of the prelude, in place of type and dst_type; or NULL */
    size_t bytes;         /* of that struct. Arrays of it may have any alignment */
    const char *identity; /* an expression, or a struct's initialiser */
    const char *combine;  /* the same, over `a` and `b` */
    uint64_t reserved[4];
} ferry_operator;

/* Cuts a call's elements into `count` segments, which are handled apart and may be empty.
 *
 * Regular: the input is a packed [count][length][inner] array, whose size is the call's count, and
 * the segments run along its middle axis.
 * Ragged: segment s is the elements from offsets[s] up to offsets[s + 1]. Those outside every
 * segment are not used, and their outputs are left alone. Offsets that fall or pass the end give
 * undefined results, but touch no memory outside the call's; the checked mode reports them. */
typedef struct ferry_segments {
    size_t count;
    size_t length, inner;   /* of regular ones; an `inner` of 0 is 1 */
    const void *offsets;    /* count + 1 of them, in Ferry memory; NULL for regular segments */
    ferry_type offset_type; /* an integer of 32 or 64 bits */
    uint64_t reserved[4];
} ferry_segments;

FERRY_END_DECLS
#endif
