/* Checks a SPIR-V module's structure, and indexes what describing a kernel needs. */
#include "spirv_module.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC 0x07230203U
#define NEWEST_VERSION 0x00010600U
#define MAX_ID_BOUND 4194303U /* the specification's universal limit */

enum { ADDRESSING_PHYSICAL_64 = 2, MEMORY_MODEL_OPENCL = 2, EXECUTION_KERNEL = 6 };
enum { DECORATION_PACKED = 10, DECORATION_ALIGNMENT = 44, OPENCL_PRINTF = 184 };
enum {
    CAPABILITY_F64 = 10,
    CAPABILITY_I64_ATOMICS = 12,
    CAPABILITY_IMAGES = 13,
    CAPABILITY_BLOCK_READS = 5569,
};

#define REFUSE(error, ...) ferry_spirv_fail(error, FERRY_ERR_COMPILE, __VA_ARGS__)
#define CUT_OFF "the SPIR-V module is cut off or damaged: "

typedef struct reader {
    ferry_spirv *module;
    ferry_spirv_error *error;
    uint32_t at;
    uint32_t opencl_set; /* the id of the OpenCL.std instructions */
    bool has_model, in_function, in_block;
} reader;

ferry_status ferry_spirv_fail(ferry_spirv_error *error, ferry_status status, const char *format,
                              ...)
{
    va_list args;
    va_start(args, format);
    (void)vsnprintf(error->text, sizeof error->text, format, args);
    va_end(args);
    return status;
}

static ferry_status check_header(const void *bytes, size_t size, ferry_spirv_error *error)
{
    uint32_t header[SPIRV_HEADER_WORDS] = {0};
    if (size)
        memcpy(header, bytes, size < sizeof header ? size : sizeof header);
    if (header[0] == __builtin_bswap32(MAGIC))
        return REFUSE(error, "the SPIR-V module has the other byte order than this machine.");
    if (memcmp(header, "; SPIR-V", 8) == 0)
        return REFUSE(error, "the code is SPIR-V assembly text. Assemble it with spirv-as.");
    if (header[0] != MAGIC)
        return REFUSE(error, "the code is not SPIR-V: it begins with 0x%08x, not 0x%08x.",
                      header[0], MAGIC);
    if (size < sizeof header || size % 4 || size > FERRY_MAX_BINARY_BYTES)
        return REFUSE(error, CUT_OFF "%zu bytes are not a header and whole words.", size);
    if (header[1] < 0x00010000 || header[1] > NEWEST_VERSION || header[1] & 0xff)
        return REFUSE(error, "the SPIR-V module has version 0x%08x, which is not 1.0 to 1.6.",
                      header[1]);
    if (header[3] == 0 || header[3] > MAX_ID_BOUND || header[4] != 0)
        return REFUSE(error, CUT_OFF "its header has the id bound %u and the schema %u.", header[3],
                      header[4]);
    return FERRY_OK;
}

/* The string that starts at a word of the instruction, or NULL if it does not end inside it. */
static const char *string_at(const uint32_t *instruction, uint32_t first)
{
    uint32_t length = spirv_length(instruction);
    if (first >= length || !memchr(instruction + first, 0, sizeof(uint32_t) * (length - first)))
        return NULL;
    return (const char *)(instruction + first);
}

static ferry_status malformed(const reader *r)
{
    return REFUSE(r->error, CUT_OFF "the instruction at word %u (opcode %u) is malformed.", r->at,
                  spirv_opcode(r->module->words + r->at));
}

static ferry_status define_id(reader *r, uint32_t id)
{
    if (id == 0 || id >= r->module->id_bound || r->module->ids[id].at)
        return malformed(r);
    r->module->ids[id].at = r->at;
    return FERRY_OK;
}

static ferry_status read_model(reader *r, const uint32_t *instruction)
{
    r->has_model = true;
    if (spirv_operand(instruction, 2) != MEMORY_MODEL_OPENCL)
        return REFUSE(r->error, "the SPIR-V module is a graphics or Vulkan shader, not OpenCL "
                                "kernels. Compile it from OpenCL C, for spirv64.");
    if (spirv_operand(instruction, 1) != ADDRESSING_PHYSICAL_64)
        return REFUSE(r->error, "the SPIR-V module does not have 64-bit addresses. Compile it for "
                                "spirv64.");
    return FERRY_OK;
}

static ferry_status read_entry(reader *r, const uint32_t *instruction)
{
    if (!string_at(instruction, 3) || instruction[1] != EXECUTION_KERNEL)
        return malformed(r);
    r->module->entries[r->module->entry_count++] = r->at;
    return FERRY_OK;
}

static ferry_status read_import(reader *r, const uint32_t *instruction)
{
    const char *name = string_at(instruction, 2);
    if (!name)
        return malformed(r);
    if (strcmp(name, "OpenCL.std") == 0)
        r->opencl_set = instruction[1];
    else if (strcmp(name, "OpenCL.DebugInfo.100") != 0 && strcmp(name, "SPIRV.debug") != 0)
        return REFUSE(r->error,
                      "the SPIR-V module imports the instructions '%.100s', which are not "
                      "OpenCL's. Remove them, as spirv-opt --strip-nonsemantic does.",
                      name);
    return define_id(r, instruction[1]);
}

static void read_capability(ferry_spirv_needs *needs, uint32_t capability)
{
    needs->f64 |= capability == CAPABILITY_F64;
    needs->i64_atomics |= capability == CAPABILITY_I64_ATOMICS;
    needs->images |= capability == CAPABILITY_IMAGES;
    needs->block_reads |= capability == CAPABILITY_BLOCK_READS;
}

static ferry_status read_annotation(reader *r, const uint32_t *instruction)
{
    spirv_id *target = spirv_find(r->module, spirv_operand(instruction, 1));
    if (target == r->module->ids || spirv_length(instruction) < 3)
        return malformed(r);
    target->named = true;
    if (spirv_opcode(instruction) == OP_NAME) {
        target->name_at = (uint32_t)(instruction + 2 - r->module->words);
        return string_at(instruction, 2) ? FERRY_OK : malformed(r);
    }
    target->packed |= instruction[2] == DECORATION_PACKED;
    if (instruction[2] == DECORATION_ALIGNMENT)
        target->align = spirv_operand(instruction, 3);
    return FERRY_OK;
}

static void read_group_decoration(ferry_spirv *module, const uint32_t *instruction)
{
    const spirv_id *group = spirv_find(module, spirv_operand(instruction, 1));
    for (uint32_t i = 2; i < spirv_length(instruction); i++) {
        spirv_id *target = spirv_find(module, instruction[i]);
        target->packed |= group->packed;
        if (group->align)
            target->align = group->align;
    }
}

/* Functions hold blocks, and each block ends in a branch or a return. */
static ferry_status track_nesting(reader *r, uint32_t op)
{
    bool well_placed = true;
    if (op == OP_FUNCTION || op == OP_FUNCTION_END) {
        well_placed = r->in_function == (op == OP_FUNCTION_END) && !r->in_block;
        r->in_function = op == OP_FUNCTION;
    } else if (op >= OP_LABEL && op <= OP_UNREACHABLE) {
        well_placed = r->in_function && r->in_block == (op != OP_LABEL);
        r->in_block = op == OP_LABEL;
    }
    return well_placed ? FERRY_OK : malformed(r);
}

static ferry_status read_type(reader *r, const uint32_t *instruction)
{
    ferry_status status = FERRY_OK;
    if (spirv_opcode(instruction) != OP_TYPE_FORWARD_POINTER)
        status = define_id(r, spirv_operand(instruction, 1));
    if (status == FERRY_OK)
        ferry_spirv_lay_out(r->module, instruction);
    return status;
}

static ferry_status read_instruction(reader *r, const uint32_t *instruction)
{
    uint32_t op = spirv_opcode(instruction);
    if (op == OP_NAME || op == OP_DECORATE)
        return read_annotation(r, instruction);
    if (op != OP_ENTRY_POINT && op != OP_EXECUTION_MODE && op != OP_CAPABILITY) {
        spirv_find(r->module, spirv_operand(instruction, 1))->maybe_result = true;
        spirv_find(r->module, spirv_operand(instruction, 2))->maybe_result = true;
    }
    if (op >= OP_TYPE_VOID && op <= OP_TYPE_FORWARD_POINTER)
        return read_type(r, instruction);
    switch (op) {
    case OP_MEMORY_MODEL: return read_model(r, instruction);
    case OP_ENTRY_POINT: return read_entry(r, instruction);
    case OP_EXT_INST_IMPORT: return read_import(r, instruction);
    case OP_CAPABILITY: read_capability(&r->module->needs, spirv_operand(instruction, 1)); break;
    case OP_GROUP_DECORATE: read_group_decoration(r->module, instruction); break;
    case OP_EXT_INST:
        r->module->needs.printf |= spirv_operand(instruction, 3) == r->opencl_set &&
                                   spirv_operand(instruction, 4) == OPENCL_PRINTF;
        break;
    case OP_CONSTANT:
    case OP_SPEC_CONSTANT:
    case OP_SPEC_CONSTANT_OP:
    case OP_VARIABLE:
    case OP_FUNCTION: return define_id(r, spirv_operand(instruction, 2));
    default: break;
    }
    return FERRY_OK;
}

static ferry_status read_instructions(ferry_spirv *module, ferry_spirv_error *error)
{
    reader r = {.module = module, .error = error, .at = SPIRV_HEADER_WORDS};
    while (r.at < module->word_count) {
        const uint32_t *instruction = module->words + r.at;
        uint32_t length = spirv_length(instruction);
        if (length == 0 || length > module->word_count - r.at)
            return REFUSE(error, CUT_OFF "the instruction at word %u has %u words, and %u remain.",
                          r.at, length, module->word_count - r.at);
        ferry_status status = track_nesting(&r, spirv_opcode(instruction));
        if (status == FERRY_OK)
            status = read_instruction(&r, instruction);
        if (status != FERRY_OK)
            return status;
        r.at += length;
    }
    if (r.in_function)
        return REFUSE(error, CUT_OFF "it ends inside a function.");
    if (!r.has_model)
        return REFUSE(error, CUT_OFF "it has no memory model.");
    return FERRY_OK;
}

/* A module that is cut between two instructions still refers to what came after the cut. */
static ferry_status check_references(const ferry_spirv *module, ferry_spirv_error *error)
{
    for (uint32_t at = SPIRV_HEADER_WORDS; at < module->word_count;
         at += spirv_length(module->words + at)) {
        const uint32_t *instruction = module->words + at;
        uint32_t op = spirv_opcode(instruction);
        if (op != OP_ENTRY_POINT && op != OP_FUNCTION_CALL)
            continue;
        uint32_t id = spirv_operand(instruction, op == OP_ENTRY_POINT ? 2 : 3);
        const uint32_t *function = spirv_definition(module, id, OP_FUNCTION);
        if (!function || !spirv_definition(module, spirv_operand(function, 4), OP_TYPE_FUNCTION))
            return REFUSE(error, CUT_OFF "it lacks the function %%%u.", id);
    }
    for (uint32_t id = 1; id < module->id_bound; id++)
        if (module->ids[id].named && !module->ids[id].maybe_result)
            return REFUSE(error, CUT_OFF "it names %%%u, which it does not define.", id);
    return FERRY_OK;
}

static ferry_spirv *copy_module(const void *bytes, size_t size)
{
    ferry_spirv *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    module->word_count = (uint32_t)(size / 4);
    module->words = malloc(size);
    if (module->words) {
        memcpy(module->words, bytes, size);
        module->id_bound = module->words[3];
        module->ids = calloc(module->id_bound, sizeof *module->ids);
        /* An entry point takes four words or more. */
        module->entries = calloc(module->word_count / 4, sizeof *module->entries);
    }
    if (module->ids && module->entries)
        return module;
    ferry_spirv_destroy(module);
    return NULL;
}

ferry_status ferry_spirv_read(const void *bytes, size_t size, ferry_spirv **out,
                              ferry_spirv_error *error)
{
    ferry_status status = check_header(bytes, size, error);
    if (status != FERRY_OK)
        return status;
    ferry_spirv *module = copy_module(bytes, size);
    if (!module)
        return ferry_spirv_fail(error, FERRY_ERR_NO_MEMORY,
                                "no memory to read a SPIR-V module of %zu bytes.", size);
    status = read_instructions(module, error);
    if (status == FERRY_OK)
        status = check_references(module, error);
    if (status == FERRY_OK)
        *out = module;
    else
        ferry_spirv_destroy(module);
    return status;
}

/* Intel's driver 22.43 says 1.2, takes the 1.4 that its own compiler writes, and exits on 1.5. */
static ferry_status check_for_driver(const ferry_spirv *module, unsigned driver_minor,
                                     ferry_spirv_error *error)
{
    unsigned minor = module->words[1] >> 8 & 0xff, newest = driver_minor > 4 ? driver_minor : 4;
    if (minor > newest)
        return REFUSE(error,
                      "the module is SPIR-V 1.%u, and the driver takes up to 1.%u. Translate it "
                      "with --spirv-max-version=1.%u.",
                      minor, newest, newest);
    if (module->entry_count == 0)
        return REFUSE(error, "the SPIR-V module has no kernel: it is cut off, or a library.");
    return FERRY_OK;
}

ferry_status ferry_spirv_read_program(const ferry_plugin_code *code, unsigned driver_minor,
                                      ferry_spirv **out, ferry_spirv_error *error)
{
    ferry_status status = ferry_spirv_read(code->bytes, code->size, out, error);
    if (status != FERRY_OK || code->compiled)
        return status;
    status = check_for_driver(*out, driver_minor, error);
    if (status != FERRY_OK) {
        ferry_spirv_destroy(*out);
        *out = NULL;
    }
    return status;
}

void ferry_spirv_destroy(ferry_spirv *module)
{
    if (!module)
        return;
    free(module->words);
    free(module->ids);
    free(module->entries);
    free(module);
}

ferry_spirv_needs ferry_spirv_get_needs(const ferry_spirv *module)
{
    return module->needs;
}

size_t ferry_spirv_kernel_count(const ferry_spirv *module)
{
    return module->entry_count;
}

const char *ferry_spirv_kernel_name(const ferry_spirv *module, size_t index)
{
    return string_at(module->words + module->entries[index], 3);
}
