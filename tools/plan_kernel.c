/* `ferry plan --source`: a real kernel, with stand-ins for the arguments that are not local. */
#include "plan.h"

#include <err.h>
#include <stdlib.h>

static void check_local_count(const ferry_kernel_info *info, size_t given)
{
    size_t wanted = 0;
    for (size_t i = 0; i < info->param_count; i++)
        wanted += info->params[i].kind == FERRY_PARAM_LOCAL;
    if (wanted != given)
        errx(EXIT_FAILURE,
             "kernel '%s' takes %zu local arguments, and the command line has %zu. Each --local, "
             "--per-item and --tile is one.",
             info->name, wanted, given);
}

static ferry_status plan_on_device(ferry_device *device, const ferry_kernel *kernel,
                                   ferry_launch_desc launch, ferry_launch_plan *out)
{
    static const char unread_value[sizeof launch.args->value]; /* only a launch reads more */
    const ferry_kernel_info *info = ferry_kernel_get_info(kernel);
    const ferry_arg *next_local = launch.args;
    ferry_arg args[FERRY_MAX_ARGS];
    ferry_image *images[FERRY_MAX_ARGS] = {NULL};
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < info->param_count && status == FERRY_OK; i++) {
        ferry_param param = info->params[i];
        if (param.kind == FERRY_PARAM_LOCAL) {
            args[i] = *next_local++;
        } else if (param.kind == FERRY_PARAM_PTR) {
            args[i] = ferry_arg_ptr(NULL);
        } else if (param.kind == FERRY_PARAM_VALUE) {
            args[i] = ferry_arg_value(unread_value, param.bytes);
        } else {
            ferry_image_desc pixel = {1, 1,        param.kind == FERRY_PARAM_IMAGE_ARRAY,
                                      4, FERRY_U8, {0}};
            status = ferry_image_create(device, &pixel, &images[i]);
            args[i] = ferry_arg_image(images[i]);
        }
    }
    launch.args = args;
    launch.arg_count = info->param_count;
    if (status == FERRY_OK)
        status = ferry_plan_launch(kernel, &launch, out);
    for (size_t i = 0; i < info->param_count; i++)
        ferry_image_destroy(images[i]);
    return status;
}

ferry_status plan_kernel_launch(const plan_request *request, ferry_device *device,
                                const ferry_model *model, const ferry_launch_desc *launch,
                                ferry_launch_plan *out)
{
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_program_desc desc = {.path = request->source,
                               .defines = request->defines,
                               .define_count = request->define_count};
    ferry_status status = ferry_program_create(device, &desc, &program);
    if (status == FERRY_OK)
        status = ferry_program_kernel(program, request->kernel, &kernel);
    if (status == FERRY_OK) {
        const ferry_kernel_info *info = ferry_kernel_get_info(kernel);
        check_local_count(info, launch->arg_count);
        status = model ? ferry_plan_model_launch(model, info->static_local_bytes, launch, out)
                       : plan_on_device(device, kernel, *launch, out);
    }
    ferry_program_destroy(program);
    return status;
}
