/* Compiling for a backend rather than for a device, to check a source and list its kernels. */
#include <stdlib.h>

#include "base/handle.h"
#include "offline.h"

typedef struct owned_list {
    ferry_loan loan;
    ferry_kernel_list view;
    ferry_binary binary; /* what `infos` point into */
    const ferry_kernel_info **pointers;
    ferry_kernel_info infos[];
} owned_list;

/* Takes over the binary if it succeeds. */
static ferry_status make_list(ferry_binary *binary, ferry_kernel_list **out)
{
    size_t count = binary->kernel_count;
    owned_list *list = malloc(sizeof *list + count * (sizeof *list->infos + sizeof(void *)));
    if (!list)
        return ferry_fail_no_memory();
    list->pointers = (const ferry_kernel_info **)(list->infos + count);
    for (size_t i = 0; i < count; i++) {
        const ferry_signature *kernel = &binary->kernels[i];
        list->infos[i] = (ferry_kernel_info){
            .struct_bytes = sizeof *list->infos,
            .name = kernel->name,
            .params = kernel->has_params ? kernel->params : NULL,
            .param_count = kernel->param_count,
            .static_local_bytes = kernel->static_local_bytes,
            .details = kernel->has_params ? kernel->details : NULL,
        };
        list->pointers[i] = &list->infos[i];
    }
    list->view = (ferry_kernel_list){sizeof list->view, list->pointers, count, binary->log};
    list->binary = *binary;
    *binary = (ferry_binary){0};
    *out = &list->view;
    ferry_loan_begin(&list->loan, *out);
    return FERRY_OK;
}

ferry_status ferry_backend_compile(const char *backend, const ferry_program_desc *desc,
                                   ferry_kernel_list **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_REQUIRE(backend);
    FERRY_REQUIRE_DESC(desc);
    ferry_offline_job job = {.desc = desc};
    FERRY_TRY(ferry_offline_check(__func__, desc, &job.code_bytes));
    FERRY_TRY(ferry_offline_backend(backend, &job.backend));
    ferry_backends_lock();
    bool has_device = job.backend->info.device_count > 0;
    ferry_backends_unlock();
    ferry_device *opened = NULL;
    if (has_device && !job.backend->table.target_describe)
        FERRY_TRY(ferry_device_open(job.backend->name, &opened));
    job.device = ferry_handle_object(FERRY_HANDLE_DEVICE, opened);
    ferry_binary binary = {0};
    ferry_status status = ferry_offline_compile(&job, &binary);
    if (status == FERRY_OK)
        status = make_list(&binary, out);
    ferry_binary_release(&binary);
    ferry_device_close(opened);
    return status;
}

void ferry_kernel_list_destroy(ferry_kernel_list *list)
{
    owned_list *owned = (owned_list *)ferry_loan_end(list);
    if (owned)
        ferry_binary_release(&owned->binary);
    free(owned);
}
