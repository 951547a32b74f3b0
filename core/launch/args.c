#include <stdarg.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "base/number.h"
#include "device/device.h"
#include "launch.h"
#include "memory/image.h"

/* One argument, and the parameter that it is for. Without a signature, that is an unknown one. */
typedef struct pairing {
    const ferry_kernel *kernel;
    size_t index;
    const ferry_arg *arg;
    ferry_param param;
    const ferry_param_detail *detail;
} pairing;

typedef struct phrase {
    char text[64];
} phrase;

static ferry_param_kind kind_of(const ferry_arg *arg)
{
    if (arg->kind == FERRY_ARG_PTR || arg->kind == FERRY_ARG_BUFFER)
        return FERRY_PARAM_PTR;
    if (arg->kind == FERRY_ARG_IMAGE)
        return ferry_image_of(arg)->desc.layers ? FERRY_PARAM_IMAGE_ARRAY : FERRY_PARAM_IMAGE;
    return ferry_arg_is_local(arg) ? FERRY_PARAM_LOCAL : FERRY_PARAM_VALUE;
}

static phrase describe(uint32_t kind, size_t bytes, uint32_t number)
{
    static const char *const kinds[] = {
        [FERRY_PARAM_UNKNOWN] = "a pointer or a value",
        [FERRY_PARAM_PTR] = "a pointer",
        [FERRY_PARAM_VALUE] = "a value",
        [FERRY_PARAM_LOCAL] = "local memory (ferry_arg_local)",
        [FERRY_PARAM_IMAGE] = "a 2D image",
        [FERRY_PARAM_IMAGE_ARRAY] = "an image array",
    };
    const char *name = ferry_number_name(number);
    const char *general = kinds[kind < FERRY_COUNT(kinds) ? kind : 0];
    phrase made;
    if (name && kind == FERRY_PARAM_PTR)
        snprintf(made.text, sizeof made.text, "a pointer to %s", name);
    else if (name && kind == FERRY_PARAM_VALUE)
        snprintf(made.text, sizeof made.text, "%s %s (a value of %u bytes)",
                 strchr("i8", *name) ? "an" : "a", name, FERRY_NUMBER_BYTES(number));
    else if (bytes && (kind == FERRY_PARAM_VALUE || kind == FERRY_PARAM_UNKNOWN))
        snprintf(made.text, sizeof made.text, "%s of %zu bytes", general, bytes);
    else
        snprintf(made.text, sizeof made.text, "%s", general);
    return made;
}

__attribute__((cold, format(printf, 2, 3))) static ferry_status refuse(const pairing *p,
                                                                       const char *format, ...)
{
    char rest[320];
    va_list values;
    va_start(values, format);
    vsnprintf(rest, sizeof rest, format, values);
    va_end(values);
    const char *name = p->detail->name;
    return ferry_fail(FERRY_ERR_INVALID, "kernel '%s': argument %zu%s%s%s %s", p->kernel->name,
                      p->index, *name ? ", '" : "", name, *name ? "'," : "", rest);
}

static ferry_status refuse_mismatch(const pairing *p, const char *advice)
{
    phrase given = describe(kind_of(p->arg), p->arg->bytes, p->arg->reserved);
    if (p->arg->kind == FERRY_ARG_NUMBER)
        ferry_number_spell(p->arg, given.text, sizeof given.text);
    return refuse(p, "is %s, and the launch passes %s.%s",
                  describe(p->param.kind, p->param.bytes, p->detail->number).text, given.text,
                  advice);
}

static ferry_status check_image(const pairing *p)
{
    const ferry_image *image = ferry_image_of(p->arg);
    if (!image)
        return refuse(p, "is an image that %s.", p->arg->data ? "was destroyed" : "is NULL");
    if (image->device != p->kernel->program->device)
        return refuse(p, "is an image of another device, %s, not of %s.",
                      image->device->info->selector, p->kernel->program->device->info->selector);
    return FERRY_OK;
}

static ferry_status check_well_made(const pairing *p)
{
    const ferry_arg *arg = p->arg;
    if (arg->kind < FERRY_ARG_PTR || arg->kind > FERRY_ARG_BUFFER ||
        ((arg->reserved || arg->kind == FERRY_ARG_NUMBER) && !ferry_number_name(arg->reserved)))
        return refuse(p,
                      "has kind %u and reserved %u. Make each argument with FERRY_ARG or a "
                      "ferry_arg_ function.",
                      arg->kind, arg->reserved);
    if (arg->kind == FERRY_ARG_VALUE &&
        (arg->bytes == 0 || (arg->bytes > sizeof arg->value && !arg->data)))
        return refuse(p, "is a value that is NULL or has 0 bytes.");
    if (arg->kind == FERRY_ARG_BUFFER && !ferry_handle_object(FERRY_HANDLE_BUFFER, arg->data))
        return refuse(p, "is a buffer that %s.", arg->data ? "was destroyed" : "is NULL");
    return arg->kind == FERRY_ARG_IMAGE ? check_image(p) : FERRY_OK;
}

static size_t passed_bytes(const pairing *p)
{
    if (p->arg->kind == FERRY_ARG_NUMBER)
        return FERRY_NUMBER_BYTES(p->detail->number);
    return p->arg->kind == FERRY_ARG_VALUE ? p->arg->bytes : sizeof(void *);
}

static ferry_status check_matches(const pairing *p, ferry_converted *converted)
{
    const ferry_arg *arg = p->arg;
    uint32_t wanted = p->detail->number;
    bool is_handle = arg->kind == FERRY_ARG_IMAGE && p->kernel->native.image_is_value;
    ferry_param_kind kind = is_handle ? FERRY_PARAM_VALUE : kind_of(arg);
    bool is_open = p->param.kind == FERRY_PARAM_UNKNOWN &&
                   (kind != FERRY_PARAM_LOCAL || !p->kernel->info.params);
    if (!is_open && p->param.kind != kind)
        return refuse_mismatch(p, "");
    if (arg->kind == FERRY_ARG_NUMBER) {
        converted->bytes = FERRY_NUMBER_BYTES(wanted);
        if (ferry_number_convert(arg, wanted, &converted->word))
            return FERRY_OK;
        return refuse_mismatch(p, wanted ? " It cannot hold that."
                                         : " That has no known type of number to convert to, so "
                                           "use ferry_arg_value.");
    }
    bool has_other_size = (is_open || kind == FERRY_PARAM_VALUE) && p->param.bytes != 0 &&
                          p->param.bytes != passed_bytes(p);
    if (has_other_size || (arg->reserved && FERRY_NUMBER_BYTES(wanted) > 1 &&
                           !ferry_numbers_agree(arg->reserved, wanted)))
        return refuse_mismatch(p, kind == FERRY_PARAM_PTR ? " If that is meant, cast it to void *."
                                                          : " Pass the parameter's own type.");
    return FERRY_OK;
}

/* A kernel's reads of an image do not see its own writes. */
static ferry_status check_image_apart(const pairing *p, const ferry_arg *args)
{
    const ferry_param_detail *details = p->kernel->info.details;
    for (size_t i = 0; i < p->index; i++)
        if (args[i].kind == FERRY_ARG_IMAGE && args[i].data == p->arg->data &&
            ((details[i].is_read && p->detail->is_written) ||
             (details[i].is_written && p->detail->is_read)))
            return refuse(p,
                          "is the same image as argument %zu, and a kernel cannot both read "
                          "and write one. Write to a second image.",
                          i);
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

FERRY_OUT_OF_LINE static ferry_status
check_each(const ferry_kernel *kernel, const ferry_launch_desc *desc, ferry_converted *converted)
{
    if (desc->arg_count > FERRY_MAX_ARGS)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "kernel '%s': the launch has %zu arguments, and the limit is %d.",
                          kernel->name, desc->arg_count, FERRY_MAX_ARGS);
    if (desc->arg_count > 0 && !desc->args)
        return ferry_fail(FERRY_ERR_INVALID, "kernel '%s': args is NULL, and arg_count is %zu.",
                          kernel->name, desc->arg_count);
    FERRY_TRY(check_count(kernel, desc));
    static const ferry_param_detail no_detail = {.name = ""};
    const ferry_kernel_info *info = &kernel->info;
    size_t total = 0, next = 0;
    for (size_t i = 0; i < desc->arg_count; i++) {
        pairing p = {kernel, i, &desc->args[i], {FERRY_PARAM_UNKNOWN, 0}, &no_detail};
        bool has_param = !is_implicit(kernel, p.arg);
        if (has_param && info->params) {
            p.param = info->params[next];
            p.detail = &info->details[next++];
        }
        FERRY_TRY(check_well_made(&p));
        if (has_param)
            FERRY_TRY(check_matches(&p, &converted[i]));
        if (p.param.kind >= FERRY_PARAM_IMAGE)
            FERRY_TRY(check_image_apart(&p, desc->args));
        total = ferry_add_sat(total, passed_bytes(&p));
    }
    return check_total_size(kernel, total);
}

/* True only if check_each would agree. This is all that most launches need, and much less code. */
static bool is_plain_match(const ferry_arg *arg, ferry_param param, uint32_t number,
                           ferry_converted *converted)
{
    bool has_its_type = arg->reserved == 0 || arg->reserved == number;
    converted->bytes = FERRY_NUMBER_BYTES(number);
    if (param.kind == FERRY_PARAM_PTR)
        return arg->kind == FERRY_ARG_PTR && has_its_type;
    if (param.kind != FERRY_PARAM_VALUE || number == 0)
        return false;
    if (arg->kind == FERRY_ARG_VALUE)
        return has_its_type && arg->bytes == converted->bytes;
    return arg->kind == FERRY_ARG_NUMBER && arg->reserved &&
           ferry_number_convert(arg, number, &converted->word);
}

ferry_status ferry_launch_check_args(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                     ferry_converted *converted)
{
    const ferry_kernel_info *info = &kernel->info;
    bool is_plain =
        info->params && desc->args && desc->arg_count == info->param_count &&
        desc->arg_count * sizeof(uint64_t) <= kernel->program->device->info->max_arg_bytes;
    for (size_t i = 0; is_plain && i < desc->arg_count; i++)
        is_plain =
            is_plain_match(&desc->args[i], info->params[i], info->details[i].number, &converted[i]);
    return is_plain ? FERRY_OK : check_each(kernel, desc, converted);
}
