/* From a program's descriptor to the one text that a compiler gets, and back from what it says. */
#ifndef FERRY_CORE_SOURCE_SOURCE_H
#define FERRY_CORE_SOURCE_SOURCE_H

#include "backend/backend.h"
#include "backend/binary.h"
#include "outline.h"

typedef struct ferry_source_options {
    ferry_backend *backend;
    const ferry_device_info *info; /* with the traits, what the target has */
    const ferry_plugin_traits *traits;
    size_t target; /* the plugin's, when there is no device */
    bool wants_kernels;
    bool is_for_any_device; /* also refuse what only some devices would */
    /* Optional. It may change portable source, and write directives that go before the layer. It
     * returns whether the result holds an address, and so suits only this process. */
    bool (*instrument)(void *context, ferry_outline *outline, FILE *preface);
    void *context;
} ferry_source_options;

typedef struct ferry_source {
    ferry_plugin_source view;
    ferry_unit unit;
    ferry_backend *backend;
    char *text;
    size_t layer_at;       /* where portable source's layer goes */
    ferry_binary declared; /* its kernels, as parameters.h reads them */
    bool is_cacheable, prints;
} ferry_source;

static inline bool ferry_format_is_source(ferry_format format)
{
    return format == FERRY_FORMAT_PORTABLE || format == FERRY_FORMAT_OPENCL_C ||
           format == FERRY_FORMAT_CUDA_C;
}

/* Checks all of a descriptor that does not depend on the device, and gives the size of its code,
 * which is 0 with a path (descriptor.c). */
ferry_status ferry_program_desc_check(const ferry_program_desc *desc, size_t *code_bytes);
const char *ferry_program_desc_name(const ferry_program_desc *desc);
const char *ferry_format_name(ferry_format format);

/* For a checked descriptor, which must outlive the source. The source is released whether or not
 * this succeeds. */
ferry_status ferry_source_prepare(const ferry_program_desc *desc, size_t code_bytes,
                                  const ferry_source_options *options, ferry_source *source);
void ferry_source_release(ferry_source *source);

/* Completes the text for a compiler, which takes longer than finding the result in the cache. */
ferry_status ferry_source_add_layer(ferry_source *source);

/* The source with its defines and all that it may include, as one text that is not preprocessed,
 * for the caller to free. `paths` gets those of the files that were read, each with a NUL. */
ferry_status ferry_source_flatten(const ferry_program_desc *desc, size_t code_bytes, char **text,
                                  FILE *paths);

/* Puts a compiler's result into the user's terms: the kernels' names and limits, and the log. */
ferry_status ferry_source_interpret(ferry_source *source, ferry_binary *binary);

/* The same for the thread's message, after a failure with this status, which it returns. */
ferry_status ferry_source_explain(const ferry_source *source, ferry_status status);

#endif
