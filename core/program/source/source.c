#include "source.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/print.h"
#include "diagnostics.h"
#include "flat.h"
#include "parameters.h"
#include "rules.h"
#include "splice.h"

/* What a source may test with #if. <ferry/native.h> tells the layer the same. */
static void describe_target(const ferry_source_options *options, char *text, size_t capacity)
{
    const ferry_device_info *info = options->info;
    const ferry_plugin_traits *traits = options->traits;
    const struct {
        const char *name;
        size_t value;
    } macros[] = {
        {"FERRY_HAS_F64", info->has_f64},
        {"FERRY_HAS_I64_ATOMICS", info->has_i64_atomics},
        {"FERRY_HAS_IMAGES", info->has_images},
        {"FERRY_HAS_BULK_COPY", info->has_bulk_copy},
        {"FERRY_LANES", traits->lanes_exchange ? info->lanes : 1},
        {"FERRY_ARGS_ARE_CONSTANTS", traits->args_are_constants},
        {"FERRY_ARGS_ARE_REGISTERS", traits->args_are_registers},
        {"FERRY_FLUSHES_DENORMALS", traits->flushes_denormals},
    };
    size_t length = 0;
    *text = '\0';
    for (size_t i = 0; i < FERRY_COUNT(macros); i++)
        if (macros[i].value)
            length += (size_t)snprintf(text + length, capacity - length, "#define %s %zu\n",
                                       macros[i].name, macros[i].value);
}

/* It is the same for all of a backend's programs, and takes longer than most of them. */
static void splice_layer(ferry_unit *unit, ferry_backend *backend)
{
    if (backend->layer)
        return;
    ferry_writer writer;
    FILE *layer = ferry_writer_begin(&writer);
    ferry_file *first = ferry_file_find(unit, unit->main, "ferry/device.h", false);
    if (layer)
        ferry_splice(unit, &first, 1, layer);
    char *text = ferry_writer_end(&writer);
    if (!text)
        ferry_unit_fail_no_memory(unit);
    if (unit->status != FERRY_OK ||
        !atomic_compare_exchange_strong(&backend->layer, &(char *){NULL}, text))
        free(text);
}

static void write_outline(ferry_source *source, const ferry_source_options *options,
                          ferry_outline *outline, ferry_writer *writer)
{
    FILE *out = writer->out;
    ferry_unit *unit = &source->unit;
    if (options->wants_kernels)
        ferry_parameters_read(outline, &source->declared);
    fputs("#define FERRY_DEVICE_CODE 1\n", out);
    fputs(options->traits->flushes_denormals ? "#define FERRY_FLUSHES_DENORMALS 1\n" : "", out);
    static const char *const for_lanes[] = {"ferry_lane", "ferry_group_reduce", "ferry_group_scan",
                                            NULL};
    if (options->traits->lanes_exchange && ferry_outline_mentions(outline, for_lanes))
        fprintf(out, "#define FERRY_USES_LANES %zu\n", options->info->lanes);
    source->is_cacheable =
        !options->instrument || !options->instrument(options->context, outline, out);
    ferry_rules_respell(outline);
    source->layer_at = ferry_writer_text(writer) ? writer->bytes : 0;
    ferry_flat_write(outline, out);
    if (options->wants_kernels && unit->status == FERRY_OK)
        ferry_flat_write_limits(outline, out);
    if (options->is_for_any_device && unit->status == FERRY_OK)
        ferry_flat_write_table_rule(outline, out);
}

static void write_portable(ferry_source *source, const ferry_source_options *options,
                           ferry_writer *writer)
{
    ferry_unit *unit = &source->unit;
    char target[512];
    ferry_outline outline;
    describe_target(options, target, sizeof target);
    ferry_files_add_library(unit, ferry_device_headers);
    ferry_files_add_library(unit, options->backend->table.native_headers);
    ferry_outline_read(unit, target, &outline);
    if (unit->status == FERRY_OK)
        ferry_rules_check(&outline);
    if (unit->status == FERRY_OK)
        write_outline(source, options, &outline, writer);
    ferry_outline_release(&outline);
}

/* What such an option brings in is not in the cache's key. */
static bool may_name_a_file(const char *option)
{
    return *option != '-' || strncmp(option, "-I", 2) == 0 || strncmp(option, "-i", 2) == 0 ||
           strstr(option, "include") || strstr(option, "file");
}

/* Defines are text rather than compiler options, so that no value can become an option. */
static void write_native(ferry_source *source, FILE *out)
{
    ferry_unit *unit = &source->unit;
    source->is_cacheable =
        ferry_splice(unit, (ferry_file *[]){ferry_file_of_defines(unit), unit->main}, 2, out);
    for (size_t i = 0; i < unit->desc->option_count; i++)
        source->is_cacheable &= !may_name_a_file(unit->desc->options[i]);
}

ferry_status ferry_source_prepare(const ferry_program_desc *desc, size_t code_bytes,
                                  const ferry_source_options *options, ferry_source *source)
{
    *source = (ferry_source){.view = {.format = desc->format,
                                      .name = ferry_program_desc_name(desc),
                                      .headers = options->backend->table.native_headers,
                                      .wants_kernels = options->wants_kernels,
                                      .fast_math = desc->fast_math,
                                      .options = desc->options,
                                      .option_count = desc->option_count,
                                      .target = options->target},
                             .backend = options->backend};
    while (source->view.headers && source->view.headers[source->view.header_count].name)
        source->view.header_count++;
    ferry_unit *unit = &source->unit;
    FERRY_TRY(ferry_unit_open(unit, desc, source->view.name));
    ferry_files_open(unit, code_bytes);
    FERRY_TRY(unit->status);
    ferry_writer writer;
    FILE *out = ferry_writer_begin(&writer);
    if (out && desc->format == FERRY_FORMAT_PORTABLE)
        write_portable(source, options, &writer);
    else if (out)
        write_native(source, out);
    source->text = ferry_writer_end(&writer);
    if (!source->text)
        ferry_unit_fail_no_memory(unit);
    source->view.text = source->text;
    source->prints = ferry_word_find(unit, FERRY_TOKEN_NAME, "printf", strlen("printf")) != NULL;
    if (source->prints)
        ferry_print_expect();
    return unit->status;
}

ferry_status ferry_source_add_layer(ferry_source *source)
{
    if (source->view.format != FERRY_FORMAT_PORTABLE)
        return FERRY_OK;
    splice_layer(&source->unit, source->backend);
    FERRY_TRY(source->unit.status);
    char *text;
    if (asprintf(&text, "%.*s%s%s", (int)source->layer_at, source->text, source->backend->layer,
                 source->text + source->layer_at) < 0)
        return ferry_fail_no_memory();
    free(source->text);
    source->view.text = source->text = text;
    return FERRY_OK;
}

ferry_status ferry_source_flatten(const ferry_program_desc *desc, size_t code_bytes, char **text,
                                  FILE *paths)
{
    ferry_source source = {0};
    ferry_writer writer;
    FILE *out = ferry_writer_begin(&writer);
    ferry_status status = ferry_unit_open(&source.unit, desc, ferry_program_desc_name(desc));
    if (status == FERRY_OK) {
        source.unit.paths = paths;
        ferry_files_open(&source.unit, code_bytes);
        if (out && source.unit.status == FERRY_OK)
            write_native(&source, out);
        status = source.unit.status;
    }
    *text = ferry_writer_end(&writer);
    ferry_source_release(&source);
    return status == FERRY_OK && !*text ? ferry_fail_no_memory() : status;
}

void ferry_source_release(ferry_source *source)
{
    ferry_unit_close(&source->unit);
    ferry_binary_release(&source->declared);
    free(source->text);
}

/* For the caller to free; NULL when out of memory. */
static char *in_users_terms(const ferry_source *source, const char *first, const char *log)
{
    ferry_writer writer;
    FILE *out = ferry_writer_begin(&writer);
    if (out) {
        ferry_diagnostics_write(&source->unit, first, out);
        if (source->view.format == FERRY_FORMAT_PORTABLE)
            ferry_diagnostics_write(&source->unit, log, out);
        else
            fputs(log, out);
    }
    return ferry_writer_end(&writer);
}

ferry_status ferry_source_explain(const ferry_source *source, ferry_status status)
{
    if (status != FERRY_ERR_COMPILE && status != FERRY_ERR_LIMIT)
        return status;
    char *message = in_users_terms(source, "", ferry_last_error());
    size_t length = message ? strlen(message) : 0;
    while (length > 0 && message[length - 1] == '\n')
        length--;
    if (message)
        ferry_set_error(status, "%.*s", (int)length, message);
    free(message);
    return status;
}

static void take_limit(ferry_binary *binary, const ferry_signature *probe)
{
    uint32_t high = probe->params[0].bytes, low = probe->params[1].bytes;
    for (size_t i = 0; high > 0 && low > 0 && i < binary->kernel_count; i++)
        if (strcmp(binary->kernels[i].name, probe->name + strlen(FERRY_LIMIT_PREFIX)) == 0)
            binary->kernels[i].group_limit = (high - 1) * FERRY_LIMIT_RADIX + low - 1;
}

static void interpret_kernels(ferry_binary *binary)
{
    for (size_t i = 0; i < binary->kernel_count; i++) {
        char *name = binary->kernels[i].name;
        size_t prefix = ferry_prefix_length(name);
        memmove(name, name + prefix, strlen(name + prefix) + 1);
    }
    for (size_t i = binary->kernel_count; i-- > 0;) {
        if (strncmp(binary->kernels[i].name, FERRY_LIMIT_PREFIX, strlen(FERRY_LIMIT_PREFIX)) == 0) {
            take_limit(binary, &binary->kernels[i]);
            ferry_binary_remove_kernel(binary, i);
        }
    }
}

ferry_status ferry_source_interpret(ferry_source *source, ferry_binary *binary)
{
    const char *own = ferry_writer_text(&source->unit.warnings);
    char *log = own ? in_users_terms(source, own, binary->log ? binary->log : "") : NULL;
    if (!log)
        return ferry_fail_no_memory();
    free(binary->log);
    binary->log = log;
    if (source->view.format == FERRY_FORMAT_PORTABLE)
        interpret_kernels(binary);
    return ferry_parameters_apply(&source->declared, binary);
}
