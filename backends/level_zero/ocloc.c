/* libocloc, Intel's offline compiler, opened when source first has to be compiled. Its header is
 * C++ only, so the two functions are declared here. */
#include "../common/options.h"
#include "backend.h"

#include <stdio.h>
#include <string.h>

typedef int invoke_function(unsigned arg_count, const char **args, uint32_t source_count,
                            const uint8_t **sources, const uint64_t *source_sizes,
                            const char **source_names, uint32_t header_count,
                            const uint8_t **headers, const uint64_t *header_sizes,
                            const char **header_names, uint32_t *output_count, uint8_t ***outputs,
                            uint64_t **output_sizes, char ***output_names);
typedef int free_function(uint32_t *output_count, uint8_t ***outputs, uint64_t **output_sizes,
                          char ***output_names);

static invoke_function *invoke;
static free_function *free_output;

static const library_function functions[] = {{"oclocInvoke", (void **)&invoke},
                                             {"oclocFreeOutput", (void **)&free_output}};
library ocloc_library = {
    .file = "libocloc.so",
    .need = "compiling source for Level Zero needs libocloc",
    .remedy = "Install intel-ocloc (intel-opencl-icd on Debian 12), or load SPIR-V.",
    .functions = functions,
    .function_count = COUNT(functions),
};

/* A plain compile that fails prints its command line on stdout; one in a list of jobs does not. It
 * would make a folder for its output, were it not given one that exists. */
ferry_status level_zero_ocloc_compile(const ferry_plugin_source *source, const char *options,
                                      ocloc_result *result)
{
    const char *args[] = {"ocloc", "multi", "ferry_jobs", "-q"};
    char job[64 + OPTIONS_CAPACITY];
    snprintf(job, sizeof job, "-file ferry_source.cl -out_dir . %s", options);
    const char *names[] = {"ferry_jobs", "ferry_source.cl"};
    const uint8_t *texts[] = {(const uint8_t *)job, (const uint8_t *)source->text};
    uint64_t sizes[] = {strlen(job) + 1, strlen(source->text) + 1}; /* ocloc counts the NUL */
    *result = (ocloc_result){0};
    TRY(library_open(&ocloc_library));

    /* A compile swaps the process's signal handlers and puts them back. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    result->code = invoke(COUNT(args), args, COUNT(names), texts, sizes, names, 0, NULL, NULL, NULL,
                          &result->count, &result->data, &result->sizes, &result->names);
    pthread_mutex_unlock(&lock);
    return FERRY_OK;
}

const void *level_zero_ocloc_output(const ocloc_result *result, const char *suffix, size_t *size)
{
    size_t suffix_length = strlen(suffix);
    for (uint32_t i = 0; i < result->count; i++) {
        size_t length = strlen(result->names[i]);
        if (length >= suffix_length &&
            strcmp(result->names[i] + length - suffix_length, suffix) == 0) {
            *size = result->sizes[i];
            return result->data[i];
        }
    }
    *size = 0;
    return NULL;
}

void level_zero_ocloc_free(ocloc_result *result)
{
    if (result->names)
        free_output(&result->count, &result->data, &result->sizes, &result->names);
}
