/* Making a bundle. All of it is compiled from its one flat source, as a later load may be. */
#include <ferry/host/bundle.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/handle.h"
#include "base/log.h"
#include "offline.h"
#include "program/bundle.h"
#include "program/source/source.h"

/* The typical target's failure is the source's. Another may only lack what the source needs. */
static ferry_status add_target(ferry_offline_job *job, const char *name,
                               ferry_bundle_contents *contents)
{
    ferry_bundle_target *target = ferry_bundle_add(contents, name);
    if (!target)
        return ferry_fail_no_memory();
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = ferry_offline_compile(job, &target->binary);
    if (status != FERRY_OK && status != FERRY_ERR_NO_MEMORY && job->target > 0) {
        ferry_log(FERRY_LOG_INFO, "the bundle has no code for %s: %s", name, ferry_last_error());
        ferry_binary_release(&contents->targets[--contents->target_count].binary);
        status = FERRY_OK;
    }
    return ferry_attempt_end(&attempt, status);
}

static ferry_status add_backend(const char *typed, const ferry_program_desc *desc,
                                ferry_bundle_contents *contents)
{
    ferry_offline_job job = {.desc = desc};
    FERRY_TRY(ferry_program_desc_check(desc, &job.code_bytes));
    FERRY_TRY(ferry_offline_backend(typed, &job.backend));
    for (const ferry_plugin *plugin = &job.backend->table; plugin->target_describe; job.target++) {
        ferry_device_info info = {.struct_bytes = sizeof info};
        ferry_plugin_traits traits = {.struct_bytes = sizeof traits};
        const char *name = plugin->target_describe(job.target, &info, &traits);
        if (!name)
            break;
        FERRY_TRY(add_target(&job, name, contents));
    }
    contents->prints |= job.prints;
    return FERRY_OK;
}

/* One block: its loan, the bundle, its two lists, the paths, and the bytes. */
static ferry_status gather(const ferry_bundle_contents *contents, ferry_writer *paths,
                           ferry_bundle **out)
{
    size_t size, file_count = 0;
    const char *text = ferry_writer_text(paths);
    for (size_t i = 0; text && i < paths->bytes; i++)
        file_count += text[i] == '\0';
    size_t entries = contents->target_count + file_count + 2;
    void *bytes = text ? ferry_bundle_write(contents, &size) : NULL;
    size_t head = sizeof(ferry_loan) + sizeof **out + entries * sizeof(char *);
    ferry_loan *loan = bytes ? calloc(1, head + paths->bytes + size) : NULL;
    if (loan) {
        *out = (ferry_bundle *)(loan + 1);
        ferry_loan_begin(loan, *out);
        const char **targets = (const char **)(*out + 1),
                   **files = targets + contents->target_count + 1;
        char *path = memcpy((void *)(targets + entries), text, paths->bytes);
        for (size_t i = 0; i < contents->target_count; i++)
            targets[i] = contents->targets[i].name;
        for (size_t i = 0; i < file_count; i++, path += strlen(path) + 1)
            files[i] = path;
        **out = (ferry_bundle){sizeof **out, memcpy(path, bytes, size), size, targets, files};
    }
    free(bytes);
    return loan ? FERRY_OK : ferry_fail_no_memory();
}

ferry_status ferry_bundle_create(const ferry_program_desc *desc, const char *const *backends,
                                 size_t backend_count, ferry_bundle **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_REQUIRE_DESC(desc);
    for (size_t i = 0; i < backend_count; i++)
        FERRY_REQUIRE(backends && backends[i]);
    size_t code_bytes;
    FERRY_TRY(ferry_offline_check(__func__, desc, &code_bytes));
    char *source = NULL;
    ferry_writer paths;
    ferry_status status = ferry_writer_begin(&paths)
                              ? ferry_source_flatten(desc, code_bytes, &source, paths.out)
                              : ferry_fail_no_memory();
    ferry_program_desc flat = {
        .code = source, .name = ferry_program_desc_name(desc), .fast_math = desc->fast_math};
    ferry_bundle_contents contents = {.source = source, .fast_math = desc->fast_math};
    if (status == FERRY_OK)
        status = ferry_program_desc_check(&flat, &code_bytes);
    for (size_t i = 0; i < backend_count && status == FERRY_OK; i++)
        status = add_backend(backends[i], &flat, &contents);
    if (status == FERRY_OK)
        status = gather(&contents, &paths, out);
    ferry_bundle_release(&contents);
    free(ferry_writer_end(&paths));
    free(source);
    return status;
}

void ferry_bundle_destroy(ferry_bundle *bundle)
{
    free(ferry_loan_end(bundle));
}
