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

static int way_of_shuffle(const char *name)
{
    return strstr(name, "_xor")    ? 'x'
           : strstr(name, "_up")   ? 'p'
           : strstr(name, "_down") ? 'd'
                                   : 'l';
}

static void check_lane_call(ferry_outline *outline, size_t at)
{
    const char *name = outline->tokens[at].word->text;
    size_t end = outline->partners[at + 1], comma = ferry_outline_comma(outline, at + 2, end);
    if (strstr(name, "shuffle") && comma < end) {
        const ferry_word *check = ferry_word_format(
            outline->unit, FERRY_TOKEN_VERBATIM, " ferry_check_shuffle(__FILE__, __LINE__, '%c',",
            way_of_shuffle(name));
        ferry_outline_wrap(outline, comma, "", check->text);
        ferry_outline_wrap(outline, end, ")", "");
    }
    ferry_outline_wrap(outline, at, "(ferry_check_lanes(__FILE__, __LINE__), ", "");
    ferry_outline_wrap(outline, end, "", ")");
}

bool ferry_checker_instrument(void *device, ferry_outline *outline, FILE *preface)
{
    static const char *const checked[] = {
        "ferry_local_arg", "ferry_stage", "ferry_unstage", "ferry_image_", "ferry_lane_",
        "ferry_expect",    NULL};
    if (!ferry_outline_mentions(outline, checked))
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
    for (size_t at = 1; at + 1 < outline->count; at++)
        if (ferry_token_begins(outline->tokens[at], "ferry_lane_") &&
            !ferry_token_is(outline->tokens[at], "ferry_lane_id") &&
            ferry_token_is(outline->tokens[at + 1], "("))
            check_lane_call(outline, at);
    return true;
}
