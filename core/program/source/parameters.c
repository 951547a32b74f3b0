#include "parameters.h"

#include "base/error.h"

ferry_type_facts ferry_library_type(const char *name)
{
    enum { SIGNED = FERRY_NUMBER_SIGNED, UNSIGNED = FERRY_NUMBER_UNSIGNED };
    static const struct {
        const char *name;
        uint32_t number, flags;
    } types[] = {
        {"int8_t", SIGNED + 1, 0},
        {"uint8_t", UNSIGNED + 1, 0},
        {"int16_t", SIGNED + 2, 0},
        {"uint16_t", UNSIGNED + 2, 0},
        {"int32_t", SIGNED + 4, 0},
        {"uint32_t", UNSIGNED + 4, 0},
        {"int64_t", SIGNED + 8, 0},
        {"uint64_t", UNSIGNED + 8, 0},
        {"ptrdiff_t", SIGNED + 8, 0},
        {"size_t", UNSIGNED + 8, 0},
        {"intptr_t", SIGNED + 8, 0},
        {"uintptr_t", UNSIGNED + 8, 0},
        {"ferry_f16", FERRY_NUMBER_FLOAT + 2, 0},
        {"ferry_bf16", FERRY_NUMBER_BFLOAT + 2, 0},
        {"ferry_local_arg", 0, FERRY_IS_LOCAL_ARG},
        {"ferry_image_in", 0, FERRY_IS_IMAGE_IN},
        {"ferry_image_array_in", 0, FERRY_IS_IMAGE_IN},
        {"ferry_image_out", 0, FERRY_IS_IMAGE_OUT},
        {"ferry_image_array_out", 0, FERRY_IS_IMAGE_OUT},
    };
    for (size_t i = 0; i < FERRY_COUNT(types); i++)
        if (strcmp(name, types[i].name) == 0)
            return (ferry_type_facts){.flags = types[i].flags, .number = types[i].number};
    return (ferry_type_facts){0};
}

uint32_t ferry_number_with(uint32_t number, const char *keyword)
{
    static const struct {
        const char *keyword;
        uint32_t number;
    } parts[] = {{"char", 1},
                 {"short", 2},
                 {"long", 8},
                 {"int", 0},
                 {"signed", 0},
                 {"unsigned", FERRY_NUMBER_UNSIGNED},
                 {"float", FERRY_NUMBER_FLOAT + 4},
                 {"double", FERRY_NUMBER_FLOAT + 8}};
    number = number ? number : FERRY_NUMBER_SIGNED + 4;
    for (size_t i = 0; i < FERRY_COUNT(parts); i++) {
        uint32_t class = FERRY_NUMBER_CLASS(parts[i].number),
                 bytes = FERRY_NUMBER_BYTES(parts[i].number);
        if (strcmp(keyword, parts[i].keyword) == 0)
            return (class ? class : FERRY_NUMBER_CLASS(number)) +
                   (bytes ? bytes : FERRY_NUMBER_BYTES(number));
    }
    return 0;
}

typedef struct listing {
    ferry_param_detail details[FERRY_MAX_ARGS];
    size_t count;
} listing;

static void note_parameter(ferry_outline *outline, const ferry_declaration *parameter,
                           void *context)
{
    listing *list = context;
    if (list->count < FERRY_MAX_ARGS)
        list->details[list->count++] = (ferry_param_detail){
            .name = parameter->name ? outline->tokens[parameter->name].word->text : "",
            .number = parameter->type.number,
            .is_read = parameter->type.flags & FERRY_IS_IMAGE_IN,
            .is_written = parameter->type.flags & FERRY_IS_IMAGE_OUT,
        };
}

void ferry_parameters_read(ferry_outline *outline, ferry_binary *declared)
{
    static const ferry_param unknown[FERRY_MAX_ARGS];
    ferry_unit *unit = outline->unit;
    for (size_t i = 0; i < outline->declaration_count && unit->status == FERRY_OK; i++) {
        const ferry_declaration *kernel = &outline->declarations[i];
        if (!kernel->is_kernel || !kernel->parameters || !kernel->body)
            continue;
        listing list = {.count = 0};
        ferry_outline_parameters(outline, kernel, note_parameter, &list);
        ferry_kernel_info info = {.struct_bytes = sizeof info,
                                  .params = unknown,
                                  .param_count = list.count,
                                  .details = list.details};
        if (unit->status == FERRY_OK)
            unit->status = ferry_binary_add_kernel(
                declared, outline->tokens[kernel->name].word->text, "", &info);
    }
}

ferry_status ferry_parameters_apply(const ferry_binary *declared, ferry_binary *compiled)
{
    for (size_t k = 0; k < compiled->kernel_count; k++) {
        ferry_signature *kernel = &compiled->kernels[k];
        const ferry_signature *written = ferry_binary_find(declared, kernel->name);
        if (!written || written->param_count != kernel->param_count)
            continue;
        ferry_param_detail details[FERRY_MAX_ARGS];
        for (size_t i = 0; i < kernel->param_count; i++) {
            details[i] = written->details[i];
            if (!details[i].number && kernel->params[i].kind == FERRY_PARAM_VALUE)
                details[i].number = kernel->details[i].number;
        }
        FERRY_TRY(ferry_signature_set_details(kernel, details));
    }
    return FERRY_OK;
}
