#include "values.h"

#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "base/number.h"
#include "base/types.h"

ferry_operand ferry_each(const char *name, ferry_type type, const void *elements)
{
    return (ferry_operand){name, FERRY_OPERAND_EACH, type, .value = ferry_arg_ptr(elements)};
}

ferry_operand ferry_table(const char *name, ferry_type type, const void *elements, size_t count)
{
    return (ferry_operand){name, FERRY_OPERAND_TABLE, type, count,
                           .value = ferry_arg_ptr(elements)};
}

ferry_operand ferry_scalar(const char *name, ferry_type type, ferry_arg number)
{
    return (ferry_operand){name, FERRY_OPERAND_SCALAR, type, .value = number};
}

#define LABEL(k) "the formula's operands[" #k "]"
static const char *const labels[FERRY_MAX_OPERANDS] = {
    LABEL(0), LABEL(1), LABEL(2),  LABEL(3),  LABEL(4),  LABEL(5),  LABEL(6),  LABEL(7),
    LABEL(8), LABEL(9), LABEL(10), LABEL(11), LABEL(12), LABEL(13), LABEL(14), LABEL(15)};

static ferry_status take_number(const ferry_operand *operand, const char *what, uint64_t *bits)
{
    const ferry_arg *number = &operand->value;
    uint32_t wanted = ferry_type_number(operand->type);
    char given[64] = "what is no number of that type";
    if (number->kind == FERRY_ARG_NUMBER && ferry_number_name(number->reserved)) {
        if (ferry_number_convert(number, wanted, bits))
            return FERRY_OK;
        ferry_number_spell(number, given, sizeof given);
    } else if (number->kind == FERRY_ARG_VALUE && number->bytes == FERRY_NUMBER_BYTES(wanted) &&
               (!number->reserved || ferry_numbers_agree(number->reserved, wanted))) {
        memcpy(bits, number->value, number->bytes);
        return FERRY_OK;
    }
    return ferry_fail(FERRY_ERR_INVALID, "%s, '%.80s', is %s, and cannot hold %s.", what,
                      operand->name, ferry_type_name(operand->type), given);
}

static ferry_status add_operand(const ferry_queue *queue, ferry_values *values,
                                const ferry_operand *operand, size_t count)
{
    const char *what = labels[values->operand_count];
    ferry_array *array = &values->operands[values->operand_count++];
    FERRY_TRY(ferry_require_zeros(what, operand->reserved, FERRY_COUNT(operand->reserved)));
    if (!operand->name || operand->kind < FERRY_OPERAND_EACH ||
        operand->kind > FERRY_OPERAND_SCALAR ||
        (operand->kind != FERRY_OPERAND_SCALAR && operand->value.kind != FERRY_ARG_PTR))
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s has no name or no kind. Make each with ferry_each, ferry_table or ferry_scalar.",
            what);
    FERRY_TRY(ferry_require_type(queue, what, operand->type));
    size_t bytes = ferry_type_bytes(operand->type);
    if (operand->kind == FERRY_OPERAND_SCALAR) {
        *array = (ferry_array){0};
        return take_number(operand, what, &array->range.offset);
    }
    if (operand->kind == FERRY_OPERAND_TABLE)
        return ferry_array_describe(what, operand->value.data, operand->count, bytes, bytes, array);
    values->widest = ferry_max(values->widest, bytes);
    values->read_bytes += bytes;
    FERRY_TRY(ferry_array_describe(what, operand->value.data, count, bytes, bytes, array));
    array->may_be_first = true;
    return FERRY_OK;
}

static ferry_status add_formula(const ferry_queue *queue, ferry_values *values, size_t count)
{
    const ferry_formula *formula = values->user.formula;
    FERRY_TRY(
        ferry_require_zeros("the formula", formula->reserved, FERRY_COUNT(formula->reserved)));
    if (formula->operand_count > FERRY_MAX_OPERANDS)
        return ferry_fail(FERRY_ERR_LIMIT, "the formula has %zu operands, and the limit is %d.",
                          formula->operand_count, FERRY_MAX_OPERANDS);
    if (!formula->text || (formula->operand_count > 0 && !formula->operands))
        return ferry_fail(FERRY_ERR_INVALID, "the formula has NULL for its %s.",
                          formula->text ? "operands" : "text");
    for (size_t k = 0; k < formula->operand_count; k++)
        FERRY_TRY(add_operand(queue, values, &formula->operands[k], count));
    return FERRY_OK;
}

ferry_status ferry_values_describe(const ferry_queue *queue, ferry_values *values,
                                   size_t own_arrays, const char *what, const void *plain,
                                   size_t count)
{
    const ferry_user_code *user = &values->user;
    size_t bytes = user->type ? ferry_type_bytes(user->type) : user->custom->bytes;
    values->operands = values->arrays + own_arrays;
    values->operand_count = values->read_bytes = 0;
    values->widest = user->type ? bytes : user->formula ? 4 : 16;
    if (user->formula && plain)
        return ferry_fail(FERRY_ERR_INVALID, "%s and a formula are both given. Give one of them.",
                          what);
    if (user->formula) {
        FERRY_TRY(add_formula(queue, values, count));
    } else {
        FERRY_TRY(ferry_array_describe(what, plain, count, bytes, user->type ? bytes : 1,
                                       values->operands));
        values->operands[values->operand_count++].may_be_first = true;
        values->read_bytes = bytes;
    }
    ferry_user_code_digest(&values->user);
    return FERRY_OK;
}

static size_t array_count(const ferry_values *values)
{
    return (size_t)(values->operands - values->arrays) + values->operand_count;
}

ferry_status ferry_values_find(const ferry_queue *queue, ferry_values *values)
{
    values->is_in_place = false;
    for (size_t i = 1; i < array_count(values); i++)
        values->is_in_place |= ferry_arrays_are_same(values->arrays, &values->arrays[i]);
    return ferry_arrays_find(queue, values->arrays, array_count(values));
}

ferry_status ferry_values_release(ferry_values *values, ferry_status status)
{
    return ferry_arrays_release(values->arrays, array_count(values), status);
}
