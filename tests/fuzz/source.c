/* Any text, as portable source, as native source and as a header of each, and then as a compiler's
 * log of itself. A refusal names a place. */
#include "fuzz.h"

#include "program/source/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const ferry_header native[] = {{"ferry/native.h", ""}, {NULL, NULL}};
    static ferry_backend backend = {.table.native_headers = native};
    char *text = copy_as_text(data, size), *half = strstr(text, "@@");
    ferry_header header = {"a/b.h", half ? half + 2 : ""};
    ferry_program_desc desc = {.code = text, .name = "k.c", .headers = &header, .header_count = 1};
    ferry_source_options options = {.backend = &backend,
                                    .info = &(ferry_device_info){0},
                                    .traits = &(ferry_plugin_traits){0},
                                    .wants_kernels = true,
                                    .is_for_any_device = true};
    for (; desc.format <= FERRY_FORMAT_OPENCL_C; desc.format++) {
        ferry_source source;
        ferry_binary binary = {0};
        ferry_status status = ferry_source_prepare(
            &desc, half ? (size_t)(half - text) : strlen(text), &options, &source);
        HOLDS(status == FERRY_OK || ((status == FERRY_ERR_COMPILE || status == FERRY_ERR_LIMIT) &&
                                     strstr(ferry_last_error(), ": error: ")));
        ferry_binary_set_log(&binary, text, size);
        if (status == FERRY_OK)
            HOLDS(ferry_source_interpret(&source, &binary) == FERRY_OK && source.view.text);
        ferry_source_explain(&source, status);
        ferry_binary_release(&binary);
        ferry_source_release(&source);
    }
    free(text);
    return 0;
}
