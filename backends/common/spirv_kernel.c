/* Describes one kernel of a checked SPIR-V module: parameters, local memory and group size. */
#include "spirv_module.h"

#include <stdlib.h>
#include <string.h>

enum { MODE_LOCAL_SIZE = 17, IMAGE_2D = 1, READ_ONLY = 0, WRITE_ONLY = 1 };

/* The operands through which an instruction can refer to a function or a variable. The others may
 * be literals, which look like ids. */
static const struct {
    uint32_t first_op, last_op, first_word, last_word;
} references[] = {
    {OP_EXT_INST, OP_EXT_INST, 5, UINT16_MAX},
    {OP_SPEC_CONSTANT_OP, OP_SPEC_CONSTANT_OP, 4, 4},
    {OP_FUNCTION_CALL, OP_FUNCTION_CALL, 3, UINT16_MAX},
    {OP_LOAD, OP_LOAD, 3, 3},
    {OP_STORE, OP_COPY_MEMORY_SIZED, 1, 2},
    {OP_ACCESS_CHAIN, OP_IN_BOUNDS_PTR_ACCESS_CHAIN, 3, 3},
    {OP_COPY_OBJECT, OP_COPY_OBJECT, 3, 3},
    {OP_CONVERT_PTR_TO_U, OP_BITCAST, 3, 3},
    {OP_SELECT, OP_SELECT, 4, 5},
    {OP_ATOMIC_STORE, OP_ATOMIC_STORE, 1, 1},
    {OP_ATOMIC_LOAD, OP_ATOMIC_XOR, 3, 3},
    {OP_PHI, OP_PHI, 3, UINT16_MAX},
    {OP_GROUP_ASYNC_COPY, OP_GROUP_ASYNC_COPY, 4, 5},
};

/* The ids that a kernel reaches, in the order found. */
typedef struct reach {
    const ferry_spirv *module;
    uint32_t *found;
    size_t count;
    bool *seen;
} reach;

static void reach_id(reach *r, uint32_t id)
{
    if (!spirv_find(r->module, id)->at || r->seen[id])
        return;
    r->seen[id] = true;
    r->found[r->count++] = id;
}

static void reach_operands(reach *r, const uint32_t *instruction)
{
    uint32_t op = spirv_opcode(instruction);
    for (size_t i = 0; i < sizeof references / sizeof *references; i++) {
        if (op < references[i].first_op || op > references[i].last_op)
            continue;
        for (uint32_t word = references[i].first_word;
             word <= references[i].last_word && word < spirv_length(instruction); word++)
            reach_id(r, instruction[word]);
        return;
    }
}

static uint64_t add_local_variable(const ferry_spirv *module, const uint32_t *variable,
                                   uint64_t total)
{
    const uint32_t *pointer = spirv_definition(module, variable[1], OP_TYPE_POINTER);
    if (!pointer || spirv_operand(variable, 3) != STORAGE_LOCAL)
        return total;
    const spirv_id *type = spirv_find(module, spirv_operand(pointer, 3));
    uint32_t align = spirv_find(module, variable[2])->align;
    if (align < type->align)
        align = type->align;
    return spirv_round_up(total, align ? align : 1) + type->bytes;
}

/* Local variables belong to the module, so a kernel's are those that its calls reach. */
static bool sum_local_variables(const ferry_spirv *module, uint32_t function, size_t *bytes)
{
    reach r = {module, calloc(module->id_bound, sizeof *r.found), 0,
               calloc(module->id_bound, sizeof *r.seen)};
    bool has_memory = r.found && r.seen;
    if (has_memory)
        reach_id(&r, function);
    for (size_t i = 0; i < r.count; i++) {
        const uint32_t *instruction = module->words + module->ids[r.found[i]].at;
        if (spirv_opcode(instruction) == OP_VARIABLE)
            *bytes = add_local_variable(module, instruction, *bytes);
        else if (spirv_opcode(instruction) == OP_SPEC_CONSTANT_OP)
            reach_operands(&r, instruction);
        else if (spirv_opcode(instruction) == OP_FUNCTION)
            for (; spirv_opcode(instruction) != OP_FUNCTION_END;
                 instruction += spirv_length(instruction))
                reach_operands(&r, instruction);
    }
    free(r.found);
    free(r.seen);
    return has_memory;
}

static ferry_param describe_value(const ferry_spirv *module, uint32_t type)
{
    uint32_t bytes = spirv_find(module, type)->bytes;
    return (ferry_param){bytes ? FERRY_PARAM_VALUE : FERRY_PARAM_UNKNOWN, bytes};
}

/* FERRY_PARAM_UNKNOWN for a type that a launch cannot pass. */
static ferry_param describe_param(const ferry_spirv *module, uint32_t type)
{
    const uint32_t *image = spirv_definition(module, type, OP_TYPE_IMAGE);
    if (image && spirv_operand(image, 3) == IMAGE_2D && spirv_operand(image, 4) == 0)
        return (ferry_param){spirv_operand(image, 5) ? FERRY_PARAM_IMAGE_ARRAY : FERRY_PARAM_IMAGE,
                             0};
    const uint32_t *pointer = spirv_definition(module, type, OP_TYPE_POINTER);
    if (!pointer)
        return describe_value(module, type);
    switch (spirv_operand(pointer, 2)) {
    case STORAGE_CONSTANT:
    case STORAGE_GLOBAL: return (ferry_param){FERRY_PARAM_PTR, 0};
    case STORAGE_LOCAL: return (ferry_param){FERRY_PARAM_LOCAL, 0};
    case STORAGE_FUNCTION: return describe_value(module, spirv_operand(pointer, 3)); /* a struct */
    default: return (ferry_param){FERRY_PARAM_UNKNOWN, 0};
    }
}

/* A kernel's integers have no sign. */
static ferry_param_detail describe_type(const ferry_spirv *module, uint32_t type)
{
    const uint32_t *image = spirv_definition(module, type, OP_TYPE_IMAGE);
    if (image)
        return (ferry_param_detail){.is_read = spirv_operand(image, 9) == READ_ONLY,
                                    .is_written = spirv_operand(image, 9) == WRITE_ONLY};
    const uint32_t *pointer = spirv_definition(module, type, OP_TYPE_POINTER);
    type = pointer ? spirv_operand(pointer, 3) : type;
    uint32_t bytes = spirv_find(module, type)->bytes;
    uint32_t class = spirv_definition(module, type, OP_TYPE_FLOAT) ? FERRY_NUMBER_FLOAT
                     : spirv_definition(module, type, OP_TYPE_INT) ? FERRY_NUMBER_INTEGER
                                                                   : 0;
    bool is_plain = class && bytes > 0 && bytes <= 8 && (bytes & (bytes - 1)) == 0;
    return (ferry_param_detail){.number = is_plain ? class + bytes : 0};
}

static void name_params(const ferry_spirv *module, const uint32_t *function,
                        ferry_plugin_kernel_info *info)
{
    const uint32_t *instruction = function + spirv_length(function);
    for (size_t i = 0; i < info->param_count && spirv_opcode(instruction) == OP_FUNCTION_PARAMETER;
         i++) {
        uint32_t name_at = spirv_find(module, spirv_operand(instruction, 2))->name_at;
        info->details[i].name = name_at ? (const char *)(module->words + name_at) : NULL;
        instruction += spirv_length(instruction);
    }
}

static ferry_status describe_params(const ferry_spirv *module, const char *name, uint32_t function,
                                    ferry_plugin_kernel_info *info, ferry_spirv_error *error)
{
    const uint32_t *definition = module->words + module->ids[function].at;
    const uint32_t *type = module->words + module->ids[definition[4]].at;
    size_t count = spirv_length(type) > 3 ? spirv_length(type) - 3 : 0;
    if (count > FERRY_MAX_ARGS)
        return ferry_spirv_fail(error, FERRY_ERR_LIMIT,
                                "kernel '%.100s' has %zu parameters; the limit is %d. Pass a "
                                "struct.",
                                name, count, FERRY_MAX_ARGS);
    for (size_t i = 0; i < count; i++) {
        info->params[i] = describe_param(module, type[3 + i]);
        info->details[i] = describe_type(module, type[3 + i]);
        if (info->params[i].kind == FERRY_PARAM_UNKNOWN)
            return ferry_spirv_fail(error, FERRY_ERR_UNSUPPORTED,
                                    "parameter %zu of kernel '%.100s' is not a value, a pointer or "
                                    "a 2D image, so a launch cannot pass it.",
                                    i, name);
    }
    info->param_count = count;
    info->has_params = true;
    name_params(module, definition, info);
    return FERRY_OK;
}

static void find_required_group(const ferry_spirv *module, uint32_t function, size_t group[3])
{
    const uint32_t *instruction = module->words + SPIRV_HEADER_WORDS;
    for (; spirv_opcode(instruction) != OP_FUNCTION; instruction += spirv_length(instruction))
        if (spirv_opcode(instruction) == OP_EXECUTION_MODE && spirv_length(instruction) == 6 &&
            instruction[1] == function && instruction[2] == MODE_LOCAL_SIZE)
            for (size_t d = 0; d < 3; d++)
                group[d] = instruction[3 + d];
}

ferry_status ferry_spirv_describe(const ferry_spirv *module, const char *name,
                                  ferry_plugin_kernel_info *info, ferry_spirv_error *error)
{
    size_t index = 0;
    while (index < module->entry_count && strcmp(ferry_spirv_kernel_name(module, index), name) != 0)
        index++;
    if (index == module->entry_count)
        return ferry_spirv_fail(error, FERRY_ERR_INVALID, "the program has no kernel '%.200s'.",
                                name);
    uint32_t function = module->words[module->entries[index] + 2];
    find_required_group(module, function, info->required_group);
    if (!sum_local_variables(module, function, &info->static_local_bytes))
        return ferry_spirv_fail(error, FERRY_ERR_NO_MEMORY,
                                "no memory to describe kernel '%.200s'.", name);
    return describe_params(module, name, function, info, error);
}
