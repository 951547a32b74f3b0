/* A module as the reader holds it, and the few numbers of the SPIR-V specification that it uses. */
#ifndef FERRY_COMMON_SPIRV_MODULE_H
#define FERRY_COMMON_SPIRV_MODULE_H

#include "spirv.h"

enum { SPIRV_HEADER_WORDS = 5 };

enum spirv_op {
    OP_NAME = 5,
    OP_EXT_INST_IMPORT = 11,
    OP_EXT_INST = 12,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_OP = 52,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_COPY_MEMORY_SIZED = 64,
    OP_ACCESS_CHAIN = 65,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_GROUP_DECORATE = 74,
    OP_COPY_OBJECT = 83,
    OP_CONVERT_PTR_TO_U = 117,
    OP_BITCAST = 124,
    OP_SELECT = 169,
    OP_ATOMIC_LOAD = 227,
    OP_ATOMIC_STORE = 228,
    OP_ATOMIC_XOR = 242,
    OP_PHI = 245,
    OP_LABEL = 248,
    OP_BRANCH = 249,
    OP_UNREACHABLE = 255,
    OP_GROUP_ASYNC_COPY = 259,
};

enum spirv_storage {
    STORAGE_CONSTANT = 0,
    STORAGE_LOCAL = 4,
    STORAGE_GLOBAL = 5,
    STORAGE_FUNCTION = 7,
};

typedef struct spirv_id {
    uint32_t at;       /* the word where it is defined; 0 for the kinds that are not tracked */
    uint32_t bytes;    /* of a type: 0 when it has no size, UINT32_MAX when it is too large */
    uint32_t align;    /* of a type, or of a variable that is decorated with one */
    uint32_t name_at;  /* the word where its name begins, or 0 */
    bool packed;       /* a struct without padding */
    bool named;        /* a name or a decoration refers to it */
    bool maybe_result; /* it stands where instructions have their result */
} spirv_id;

struct ferry_spirv {
    uint32_t *words;
    uint32_t word_count;
    spirv_id *ids;
    uint32_t id_bound;
    uint32_t *entries; /* the word of each OpEntryPoint */
    size_t entry_count;
    ferry_spirv_needs needs;
};

static inline uint32_t spirv_opcode(const uint32_t *instruction)
{
    return instruction[0] & 0xffff;
}

static inline uint32_t spirv_length(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}

/* A word of an instruction, or 0, which is never an id, past its end. */
static inline uint32_t spirv_operand(const uint32_t *instruction, uint32_t index)
{
    return index < spirv_length(instruction) ? instruction[index] : 0;
}

/* Never NULL: an id out of range gives that of 0, which nothing defines. */
static inline spirv_id *spirv_find(const ferry_spirv *module, uint32_t id)
{
    return &module->ids[id < module->id_bound ? id : 0];
}

/* The instruction that defines the id, if it has this opcode. */
static inline const uint32_t *spirv_definition(const ferry_spirv *module, uint32_t id,
                                               enum spirv_op op)
{
    uint32_t at = spirv_find(module, id)->at;
    return at && spirv_opcode(module->words + at) == op ? module->words + at : NULL;
}

/* `align` is at least 1. */
static inline uint64_t spirv_round_up(uint64_t bytes, uint32_t align)
{
    return (bytes + align - 1) / align * align;
}

/* Sets the size and alignment of the type that the instruction declares, from earlier types. */
void ferry_spirv_lay_out(ferry_spirv *module, const uint32_t *type);

ferry_status ferry_spirv_fail(ferry_spirv_error *error, ferry_status status, const char *format,
                              ...) __attribute__((format(printf, 3, 4)));

#endif
