/* Kernels and launches. An append copies the kernel's arguments, group size and access flags. */
#include "driver.h"

#include <string.h>

typedef struct argument {
    uint32_t kind; /* a ferry_param_kind; 0 until it is set */
    uint32_t bytes, offset;
} argument;

typedef struct launch {
    cl_kernel native;
    size_t items[3], group[3], arg_count;
    unsigned char values[MAX_ARG_BYTES];
    argument args[FERRY_MAX_ARGS];
} launch;

typedef struct kernel {
    object base;
    ferry_plugin_kernel_info info;
    ze_kernel_indirect_access_flags_t indirect;
    launch next;
} kernel;

static uint32_t value_bytes(ferry_param param)
{
    if (param.kind == FERRY_PARAM_LOCAL)
        return 0;
    return param.kind == FERRY_PARAM_VALUE ? param.bytes : sizeof(void *);
}

static bool place_arguments(const ferry_plugin_kernel_info *info, launch *next)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < info->param_count; i++) {
        next->args[i].offset = (uint32_t)offset;
        offset += value_bytes(info->params[i]);
    }
    next->arg_count = info->param_count;
    return offset <= MAX_ARG_BYTES;
}

static ze_result_t create(ze_module_handle_t handle, const ze_kernel_desc_t *desc,
                          ze_kernel_handle_t *out)
{
    LOCKED;
    expect_stype(desc, ZE_STRUCTURE_TYPE_KERNEL_DESC, "kernel descriptor");
    module *parent = object_check(handle, MODULE);
    ferry_plugin_kernel_info info = {0};
    ferry_spirv_error error;
    launch next = {0};
    if (ferry_spirv_describe(parent->spirv, desc->pKernelName, &info, &error) != FERRY_OK)
        return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
    if (!place_arguments(&info, &next))
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    cl_int code = CL_SUCCESS;
    next.native = clCreateKernel(parent->program, desc->pKernelName, &code);
    runtime_check(code, "clCreateKernel");
    kernel *made = object_create(KERNEL, sizeof *made, parent);
    made->info = info;
    made->next = next;
    *out = (ze_kernel_handle_t)made;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_kernel_handle_t handle)
{
    LOCKED;
    object_destroy(handle, KERNEL);
    if (!device_lost)
        clReleaseKernel(((kernel *)handle)->next.native);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_kernel_handle_t handle, ze_kernel_properties_t *out)
{
    LOCKED;
    expect_stype(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES, "kernel properties");
    const ferry_plugin_kernel_info *info = &((kernel *)object_check(handle, KERNEL))->info;
    *out = (ze_kernel_properties_t){.stype = out->stype,
                                    .numKernelArgs = (uint32_t)info->param_count,
                                    .maxSubgroupSize = SUB_GROUP_ITEMS,
                                    .maxNumSubgroups = MAX_GROUP_ITEMS / SUB_GROUP_ITEMS,
                                    .localMemSize = (uint32_t)info->static_local_bytes};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_group_size(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z)
{
    LOCKED;
    kernel *found = object_check(handle, KERNEL);
    size_t group[3] = {x, y, z};
    const size_t *required = found->info.required_group;
    if (!x || !y || !z || (double)x * y * z > MAX_GROUP_ITEMS ||
        (required[0] && memcmp(required, group, sizeof group) != 0))
        return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
    memcpy(found->next.group, group, sizeof group);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_indirect_access(ze_kernel_handle_t handle,
                                       ze_kernel_indirect_access_flags_t flags)
{
    LOCKED;
    ((kernel *)object_check(handle, KERNEL))->indirect = flags;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_argument(ze_kernel_handle_t handle, uint32_t index, size_t bytes,
                                const void *value)
{
    LOCKED;
    kernel *found = object_check(handle, KERNEL);
    if (index >= found->info.param_count)
        violate("argument", "the kernel has no parameter %u", index);
    ferry_param param = found->info.params[index];
    bool fits = param.kind == FERRY_PARAM_LOCAL
                    ? !value && bytes > 0 && bytes <= LOCAL_BYTES
                    : bytes == value_bytes(param) && (value || param.kind == FERRY_PARAM_PTR);
    if (!fits)
        violate("argument", "%zu bytes at %p do not suit parameter %u", bytes, value, index);
    if (param.kind == FERRY_PARAM_PTR && value && memcmp(value, &(void *){NULL}, bytes) == 0)
        violate("argument",
                "some drivers keep parameter %u's last allocation, unless the value itself is NULL",
                index);
    argument *arg = &found->next.args[index];
    arg->kind = param.kind;
    arg->bytes = (uint32_t)bytes;
    if (value)
        memcpy(found->next.values + arg->offset, value, bytes);
    else
        memset(found->next.values + arg->offset, 0, value_bytes(param));
    return ZE_RESULT_SUCCESS;
}

static void *pointer_in(const launch *state, const argument *arg)
{
    void *pointer = NULL;
    memcpy(&pointer, state->values + arg->offset, sizeof pointer);
    return pointer;
}

static cl_int pass_argument(const launch *state, cl_uint index)
{
    const argument *arg = &state->args[index];
    switch (arg->kind) {
    case FERRY_PARAM_LOCAL: return clSetKernelArg(state->native, index, arg->bytes, NULL);
    case FERRY_PARAM_VALUE:
        return clSetKernelArg(state->native, index, arg->bytes, state->values + arg->offset);
    case FERRY_PARAM_PTR:
        return clSetKernelArgSVMPointer(state->native, index, pointer_in(state, arg));
    default:
        return clSetKernelArg(state->native, index, sizeof(cl_mem),
                              &((const image *)pointer_in(state, arg))->memory);
    }
}

static void run_launch(void *opaque)
{
    const launch *state = opaque;
    for (cl_uint i = 0; i < state->arg_count; i++)
        runtime_check(pass_argument(state, i), "setting an argument");
    const void *fault = NULL;
    if (runtime_launch(state->native, state->items, state->group, &fault))
        return;
    LOCKED;
    if (memory_find(fault))
        violate("residency",
                "a kernel touched %p, which is not resident: no argument points into its "
                "allocation, and the indirect-access flag is not set",
                fault);
    device_lost = true;
}

static void use_pointer(command *made, const kernel *launched, const void *pointer)
{
    if (pointer && memory_use(made, pointer, 0)->bytes > (uint64_t)1 << 32 &&
        !((const module *)launched->base.parent)->wide_offsets)
        violate("4 GiB", "a module with 32-bit offsets gets an allocation of more than 4 GiB");
}

static void use_arguments(command *made, const kernel *launched)
{
    size_t local_bytes = launched->info.static_local_bytes;
    for (size_t i = 0; i < launched->next.arg_count; i++) {
        const argument *arg = &launched->next.args[i];
        if (arg->kind == FERRY_PARAM_UNKNOWN)
            violate("argument", "argument %zu is not set", i);
        else if (arg->kind == FERRY_PARAM_LOCAL)
            local_bytes += arg->bytes;
        else if (arg->kind == FERRY_PARAM_PTR)
            use_pointer(made, launched, pointer_in(&launched->next, arg));
        else if (arg->kind != FERRY_PARAM_VALUE)
            command_use(made, object_check(pointer_in(&launched->next, arg), IMAGE));
    }
    if (local_bytes > LOCAL_BYTES)
        violate("launch", "a group needs %zu bytes of local memory", local_bytes);
}

static ze_result_t append_launch(ze_command_list_handle_t handle, ze_kernel_handle_t kernel_handle,
                                 const ze_group_count_t *groups, ze_event_handle_t signal,
                                 uint32_t wait_count, ze_event_handle_t *waits)
{
    command_list *list = list_enter(handle);
    LOCKED;
    kernel *launched = object_check(kernel_handle, KERNEL);
    if (list->ordinal != COMPUTE_ORDINAL)
        violate("queue", "a kernel is appended to a copy engine's list");
    launch *state = must_allocate(sizeof *state);
    *state = launched->next;
    state->items[0] = groups->groupCountX * state->group[0];
    state->items[1] = groups->groupCountY * state->group[1];
    state->items[2] = groups->groupCountZ * state->group[2];
    if (!state->items[0] || !state->items[1] || !state->items[2])
        violate("launch", "it has no groups, or no group size was set");

    command *made = command_create(wait_count, waits);
    command_use(made, &launched->base);
    use_arguments(made, launched);
    made->indirect = launched->indirect;
    made->run = run_launch;
    made->state = state;
    return command_submit(list, made, signal);
}

void add_kernel_commands(ze_command_list_dditable_t *table)
{
    table->pfnAppendLaunchKernel = append_launch;
}

DEFINE_TABLE(Kernel, kernel, {
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnGetProperties = get_properties;
    table->pfnSetGroupSize = set_group_size;
    table->pfnSetIndirectAccess = set_indirect_access;
    table->pfnSetArgumentValue = set_argument;
})
