/* A module is refused with a reason, or each of its kernels can be asked about. */
#include "fuzz.h"

#include "spirv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ferry_plugin_code code = {.format = FERRY_FORMAT_SPIRV, .bytes = data, .size = size};
    ferry_spirv *module = NULL;
    ferry_spirv_error error = {""};
    if (ferry_spirv_read_program(&code, 4, &module, &error) != FERRY_OK) {
        HOLDS(*error.text);
        return 0;
    }
    ferry_spirv_get_needs(module);
    HOLDS(ferry_spirv_kernel_count(module) > 0);
    for (size_t i = 0; i < ferry_spirv_kernel_count(module); i++) {
        ferry_plugin_kernel_info info = {0};
        ferry_status status =
            ferry_spirv_describe(module, ferry_spirv_kernel_name(module, i), &info, &error);
        HOLDS(status == FERRY_OK ? info.param_count <= FERRY_MAX_ARGS : *error.text != '\0');
    }
    ferry_spirv_destroy(module);
    return 0;
}
