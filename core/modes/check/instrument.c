/* Portable source under the checked mode. No macro reaches the start of a kernel's body, where its
 * local arguments must be poisoned, so that is added here. */
#include <inttypes.h>

#include "checker.h"

typedef struct local_arguments {
    size_t names[FERRY_CHECK_LOCALS], count;
} local_arguments;

static void note_local(ferry_outline *outline, const ferry_declaration *parameter, void *context)
{
    (void)outline;
    local_arguments *locals = context;
    if (parameter->type.flags & FERRY_IS_LOCAL_ARG && locals->count < FERRY_CHECK_LOCALS)
        locals->names[locals->count++] = parameter->name;
}

static void add_prologue(ferry_outline *outline, const ferry_declaration *kernel)
{
    local_arguments locals = {0};
    ferry_outline_parameters(outline, kernel, note_local, &locals);
    for (size_t i = 0; i < locals.count; i++) {
        size_t name = locals.names[i];
        const ferry_word *call = ferry_word_format(
            outline->unit, FERRY_TOKEN_VERBATIM, " ferry_check_local_arg(%s%s, %zu);",
            ferry_outline_prefix(outline, name), outline->tokens[name].word->text, i);
        if (name)
            ferry_outline_wrap(outline, kernel->body, "", call->text);
    }
    if (locals.count > 0)
        ferry_outline_wrap(outline, kernel->body, "", " ferry_barrier();");
}

static bool has_something_to_check(const ferry_outline *outline)
{
    static const char *const starts[] = {"ferry_local_arg", "ferry_stage", "ferry_unstage",
                                         "ferry_image_"};
    for (size_t at = 0; at < outline->count; at++)
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (strncmp(outline->tokens[at].word->text, starts[i], strlen(starts[i])) == 0)
                return true;
    return false;
}

bool ferry_checker_instrument(void *device, ferry_outline *outline, FILE *preface)
{
    if (!has_something_to_check(outline))
        return false;
    ferry_checker *checker = ((ferry_device *)device)->checker;
    pthread_mutex_lock(&checker->lock);
    outline->unit->status = ferry_device_note(device, ferry_checker_open_report(checker));
    fprintf(preface, "#define FERRY_CHECK_REPORT %#" PRIx64 "UL\n", checker->report_address);
    pthread_mutex_unlock(&checker->lock);
    for (size_t i = 0; i < outline->declaration_count; i++) {
        const ferry_declaration *function = &outline->declarations[i];
        if (function->is_kernel && function->parameters && function->body)
            add_prologue(outline, function);
    }
    return true;
}
