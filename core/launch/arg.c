#include <ferry/host/plan.h>
#include <ferry/host/typed.h>
#include <string.h>

#include "base/arith.h"

ferry_arg ferry_arg_ptr(const void *address)
{
    return (ferry_arg){.kind = FERRY_ARG_PTR, .bytes = sizeof address, .data = address};
}

ferry_arg ferry_arg_buffer(const ferry_buffer *buffer)
{
    return (ferry_arg){.kind = FERRY_ARG_BUFFER, .bytes = sizeof(void *), .data = buffer};
}

/* The usual sizes go through a register, where a copy on the stack would stall the processor. */
static inline ferry_arg word_arg(uint32_t number, const void *value, size_t bytes)
{
    const void *word = NULL;
    memcpy((void *)&word, value, bytes);
    return (ferry_arg){.kind = FERRY_ARG_VALUE, .reserved = number, .bytes = bytes, .data = word};
}

ferry_arg ferry_arg_int(int64_t number)
{
    return FERRY_ARG(number);
}

ferry_arg ferry_arg_uint(uint64_t number)
{
    return FERRY_ARG(number);
}

ferry_arg ferry_arg_float(double number)
{
    return FERRY_ARG(number);
}

/* A NULL value is marked by having no bytes, which no parameter can match. */
ferry_arg ferry_arg_typed_value(uint32_t behind, const void *value, size_t bytes)
{
    uint32_t number = bytes == FERRY_NUMBER_BYTES(behind) ? behind : 0;
    if (value && bytes == sizeof(uint32_t))
        return word_arg(number, value, sizeof(uint32_t));
    if (value && bytes == sizeof(void *))
        return word_arg(number, value, sizeof(void *));
    ferry_arg arg = {
        .kind = FERRY_ARG_VALUE, .reserved = number, .bytes = value ? bytes : 0, .value = {0}};
    if (arg.bytes > sizeof arg.value)
        arg.data = value;
    else if (value)
        memcpy(arg.value, value, bytes);
    return arg;
}

ferry_arg(ferry_arg_value)(const void *value, size_t bytes)
{
    return ferry_arg_value(value, bytes);
}

ferry_arg ferry_arg_local(size_t bytes)
{
    return (ferry_arg){.kind = FERRY_ARG_LOCAL, .bytes = bytes};
}

ferry_arg ferry_arg_local_per_item(size_t bytes)
{
    return (ferry_arg){.kind = FERRY_ARG_LOCAL_PER_ITEM, .bytes = bytes};
}

ferry_arg ferry_arg_image(const ferry_image *image)
{
    return (ferry_arg){.kind = FERRY_ARG_IMAGE, .data = image};
}

/* These two follow the layouts of <ferry/device/record.h>. */
ferry_arg ferry_arg_record(size_t bytes, size_t align)
{
    size_t unit = ferry_max(align, FERRY_BANK_BYTES);
    return ferry_arg_local_per_item(ferry_mul_sat(ferry_div_up(bytes, unit) | 1, unit));
}

ferry_arg ferry_arg_scratch(size_t count, size_t elem_bytes)
{
    size_t cell_bytes = ferry_max(elem_bytes, FERRY_BANK_BYTES);
    size_t cells = elem_bytes ? ferry_div_up(count, cell_bytes / elem_bytes) : 0;
    return ferry_arg_local_per_item(ferry_mul_sat(cells, cell_bytes));
}
