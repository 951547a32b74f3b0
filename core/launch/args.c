#include "base/arith.h"
#include "base/error.h"
#include "device/device.h"
#include "launch.h"
#include "memory/image.h"

static const char *const param_kinds[] = {
    [FERRY_PARAM_UNKNOWN] = "a pointer or a value",
    [FERRY_PARAM_PTR] = "a pointer (ferry_arg_ptr)",
    [FERRY_PARAM_VALUE] = "a value (ferry_arg_value)",
    [FERRY_PARAM_LOCAL] = "local memory (ferry_arg_local)",
    [FERRY_PARAM_IMAGE] = "a 2D image (ferry_arg_image)",
    [FERRY_PARAM_IMAGE_ARRAY] = "an image array (ferry_arg_image)",
};

static ferry_param_kind kind_of(const ferry_arg *arg)
{
    if (ferry_arg_is_local(arg))
        return FERRY_PARAM_LOCAL;
    if (arg->kind == FERRY_ARG_IMAGE)
        return ((const ferry_image *)arg->data)->desc.layers ? FERRY_PARAM_IMAGE_ARRAY
                                                             : FERRY_PARAM_IMAGE;
    return arg->kind == FERRY_ARG_PTR ? FERRY_PARAM_PTR : FERRY_PARAM_VALUE;
}

static size_t passed_bytes(const ferry_arg *arg)
{
    return arg->kind == FERRY_ARG_VALUE ? arg->bytes : sizeof(void *);
}

static ferry_status check_image(const ferry_kernel *kernel, const ferry_image *image, size_t index)
{
    if (!image)
        return ferry_fail(FERRY_ERR_INVALID, "kernel '%s': argument %zu is an image that is NULL.",
                          kernel->name, index);
    if (image->device != kernel->program->device)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s': argument %zu is an image of another device, %s, not of %s.",
                          kernel->name, index, image->device->info->selector,
                          kernel->program->device->info->selector);
    return FERRY_OK;
}

static ferry_status check_well_made(const ferry_kernel *kernel, const ferry_arg *arg, size_t index)
{
    if (arg->kind < FERRY_ARG_PTR || arg->kind > FERRY_ARG_IMAGE || arg->reserved != 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s': argument %zu has kind %u and reserved %u. Make each "
                          "argument with a ferry_arg_ function.",
                          kernel->name, index, arg->kind, arg->reserved);
    if (arg->kind == FERRY_ARG_VALUE &&
        (arg->bytes == 0 || (arg->bytes > sizeof arg->value && !arg->data)))
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s': argument %zu is a value that is NULL or has 0 bytes.",
                          kernel->name, index);
    return arg->kind == FERRY_ARG_IMAGE ? check_image(kernel, arg->data, index) : FERRY_OK;
}

static ferry_status check_matches(const ferry_kernel *kernel, const ferry_arg *arg, size_t index,
                                  ferry_param param)
{
    bool is_handle = arg->kind == FERRY_ARG_IMAGE && kernel->native.image_is_value;
    ferry_param_kind kind = is_handle ? FERRY_PARAM_VALUE : kind_of(arg);
    bool is_open = param.kind == FERRY_PARAM_UNKNOWN && kind != FERRY_PARAM_LOCAL;
    if (!is_open && param.kind != kind)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s': argument %zu is %s, and the kernel takes %s there.",
                          kernel->name, index, param_kinds[kind_of(arg)],
                          param_kinds[param.kind < FERRY_COUNT(param_kinds) ? param.kind : 0]);
    if ((is_open || kind == FERRY_PARAM_VALUE) && param.bytes != 0 &&
        param.bytes != passed_bytes(arg))
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s': argument %zu has %zu bytes, and the kernel takes %u there. "
                          "Pass a variable of the parameter's own type.",
                          kernel->name, index, passed_bytes(arg), param.bytes);
    return FERRY_OK;
}

static bool is_implicit(const ferry_kernel *kernel, const ferry_arg *arg)
{
    return kernel->native.local_is_implicit && ferry_arg_is_local(arg);
}

static ferry_status check_count(const ferry_kernel *kernel, const ferry_launch_desc *desc)
{
    size_t implicit = 0;
    for (size_t i = 0; kernel->native.local_is_implicit && i < desc->arg_count; i++)
        implicit += is_implicit(kernel, &desc->args[i]);
    if (implicit > 1)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s' is native code with one block of dynamic local memory, and "
                          "the launch has %zu local arguments. Pass one.",
                          kernel->name, implicit);
    if (kernel->info.params && desc->arg_count - implicit != kernel->info.param_count)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s' takes %zu arguments, and the launch has %zu.", kernel->name,
                          kernel->info.param_count, desc->arg_count - implicit);
    return FERRY_OK;
}

static ferry_status check_total_size(const ferry_kernel *kernel, size_t total)
{
    const ferry_device_info *device = kernel->program->device->info;
    if (total > device->max_arg_bytes)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "kernel '%s' has %zu bytes of arguments; %s allows %zu. Pass large data by pointer.",
            kernel->name, total, device->selector, device->max_arg_bytes);
    return FERRY_OK;
}

ferry_status ferry_launch_check_args(const ferry_kernel *kernel, const ferry_launch_desc *desc)
{
    if (desc->arg_count > FERRY_MAX_ARGS)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "kernel '%s': the launch has %zu arguments, and the limit is %d.",
                          kernel->name, desc->arg_count, FERRY_MAX_ARGS);
    if (desc->arg_count > 0 && !desc->args)
        return ferry_fail(FERRY_ERR_INVALID, "kernel '%s': args is NULL, and arg_count is %zu.",
                          kernel->name, desc->arg_count);
    FERRY_TRY(check_count(kernel, desc));
    const ferry_param *param = kernel->info.params;
    size_t total = 0;
    for (size_t i = 0; i < desc->arg_count; i++) {
        FERRY_TRY(check_well_made(kernel, &desc->args[i], i));
        if (param && !is_implicit(kernel, &desc->args[i]))
            FERRY_TRY(check_matches(kernel, &desc->args[i], i, *param++));
        total = ferry_add_sat(total, passed_bytes(&desc->args[i]));
    }
    return check_total_size(kernel, total);
}
