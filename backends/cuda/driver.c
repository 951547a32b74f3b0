#include "driver.h"

#include <dlfcn.h>

cuda_driver driver;

ferry_status cuda_driver_open(void)
{
#define LIST_FUNCTION(name) {EXPANDED_NAME(name), (void **)&driver.name},
    static const library_function functions[] = { DRIVER_FUNCTIONS(LIST_FUNCTION) };
    static library libcuda = {.file = "libcuda.so.1",
                              .need = "NVIDIA's driver does not load",
                              .remedy = "Install a current driver for your GPU.",
                              .functions = functions,
                              .function_count = COUNT(functions)};
    TRY(library_open(&libcuda));
    *(void **)&driver.get_param_info = dlsym(libcuda.handle, "cuFuncGetParamInfo");
    return FERRY_OK;
}
