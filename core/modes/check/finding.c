/* What a kernel found, in words. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "checker.h"
#include "program/program.h"

static const char *const call_names[] = {
    [FERRY_CALL_STAGE] = "ferry_stage",
    [FERRY_CALL_STAGE_BEGIN] = "ferry_stage_begin",
    [FERRY_CALL_STAGE_BULK] = "ferry_stage_bulk",
    [FERRY_CALL_STAGE_2D] = "ferry_stage_2d",
    [FERRY_CALL_STAGE_2D_BEGIN] = "ferry_stage_2d_begin",
    [FERRY_CALL_STAGE_TILE_BEGIN] = "ferry_stage_tile_begin",
    [FERRY_CALL_STAGE_HALO] = "ferry_stage_halo",
    [FERRY_CALL_STAGE_HALO_3D] = "ferry_stage_halo_3d",
    [FERRY_CALL_FETCH_HALO] = "ferry_fetch_halo",
    [FERRY_CALL_UNSTAGE] = "ferry_unstage",
    [FERRY_CALL_UNSTAGE_UNSYNCED] = "ferry_unstage_unsynced",
    [FERRY_CALL_UNSTAGE_BULK] = "ferry_unstage_bulk",
    [FERRY_CALL_UNSTAGE_2D] = "ferry_unstage_2d",
    [FERRY_CALL_UNSTAGE_2D_UNSYNCED] = "ferry_unstage_2d_unsynced",
    [FERRY_CALL_IMAGE_READ] = "a read of an image",
    [FERRY_CALL_IMAGE_WRITE] = "a write to an image",
    [FERRY_CALL_LANES] = "a call for lanes",
    [FERRY_CALL_EXPECT] = "ferry_expect",
};

static const char *const word_names[FERRY_CALL_WORDS] = {
    "source line", "primitive",      "local address", "size in bytes", "number of rows",
    "local pitch", "global address", "image's row",   "image's rows",  "global pitch",
    "top",         "left",           "border",
};

typedef struct phrase {
    char text[400];
} phrase;

/* Sizes are shown signed, since a huge one is nearly always a difference that went below 0. */
static phrase describe_side(const ferry_check_finding *finding, size_t first_word)
{
    const uint64_t *side = finding->call + first_word;
    bool is_global = first_word == FERRY_WORD_GLOBAL;
    bool is_read = is_global == (finding->call[FERRY_WORD_CALL] < FERRY_CALL_UNSTAGE);
    char rows[80] = "";
    if (side[2] != 1)
        snprintf(rows, sizeof rows, "%" PRId64 " rows, %" PRId64 " bytes apart, of ",
                 (int64_t)side[2], (int64_t)side[3]);
    phrase made;
    snprintf(made.text, sizeof made.text, "it %s %s%" PRId64 " bytes of %s memory",
             is_read ? "reads" : "writes", rows, (int64_t)side[1], is_global ? "global" : "local");
    return made;
}

static ferry_status explain_difference(const ferry_check_finding *finding)
{
    size_t word = finding->details[0] % FERRY_CALL_WORDS;
    int64_t own = (int64_t)finding->call[word], first = (int64_t)finding->details[1];
    const char *advice = "The whole group must make the same call, with the same arguments.";
    if (word == FERRY_WORD_LOCAL || word == FERRY_WORD_GLOBAL)
        return ferry_fail(FERRY_ERR_INVALID,
                          "its %s is %" PRId64 " bytes from that of the group's first item. %s",
                          word_names[word], (int64_t)((uint64_t)own - (uint64_t)first), advice);
    return ferry_fail(FERRY_ERR_INVALID,
                      "its %s is %" PRId64 ", and that of the group's first item is %" PRId64
                      ". %s",
                      word_names[word], own, first, advice);
}

static ferry_status explain_rule(const ferry_check_finding *finding)
{
    const uint64_t *details = finding->details;
    phrase global = describe_side(finding, FERRY_WORD_GLOBAL);
    phrase local = describe_side(finding, FERRY_WORD_LOCAL);
    switch (finding->kind) {
    case FERRY_FOUND_GLOBAL_STRAY:
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s at %#" PRIx64 ", which is outside every allocation. The index is out "
                          "of range, or the pointer is the host's or was freed.",
                          global.text, finding->call[FERRY_WORD_GLOBAL]);
    case FERRY_FOUND_GLOBAL_OVERRUN:
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s at offset %" PRIu64 ", past the end of an allocation of %" PRIu64
                          " bytes. Cut the last tile to what is left.",
                          global.text, details[0], details[1]);
    case FERRY_FOUND_LOCAL_STRAY:
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s, from outside every local argument and array of the kernel.",
                          local.text);
    case FERRY_FOUND_LOCAL_OVERRUN:
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s at offset %" PRIu64 ", past the end of a local argument or array of "
                          "%" PRIu64 " bytes. ferry_arg_local takes bytes, not elements.",
                          local.text, details[0], details[1]);
    case FERRY_FOUND_LOCAL_EXCESS:
        return ferry_fail(FERRY_ERR_INVALID, "%s, and the group has %" PRIu64 " bytes in all.",
                          local.text, details[1]);
    case FERRY_FOUND_ABSENCE:
        return ferry_fail(FERRY_ERR_INVALID,
                          "only %" PRIu64 " of the group's %" PRIu64 " items make the call. No "
                          "item may return before it, or skip it.",
                          details[0], details[1]);
    case FERRY_FOUND_MISALIGNMENT:
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s, and an address, a pitch or the row's size is not a multiple of 16. "
                          "ferry_stage_2d_begin takes any.",
                          global.text);
    case FERRY_FOUND_GROUP_SIZE:
        return ferry_fail(FERRY_ERR_INVALID,
                          "it is told of %" PRIu64 " items, and the group has %" PRIu64 ".",
                          details[0], details[1]);
    case FERRY_FOUND_PIXEL_TYPE:
        return ferry_fail(FERRY_ERR_INVALID,
                          "the image holds u8, and no value is converted. Use the _u32 form.");
    case FERRY_FOUND_LANE_ABSENCE:
        return ferry_fail(FERRY_ERR_INVALID,
                          "only %" PRIu64 " of the run's %" PRIu64
                          " lanes make it. None may return before it, or skip it.",
                          details[0], details[1]);
    case FERRY_FOUND_MISSING_LANE:
        return ferry_fail(
            FERRY_ERR_INVALID,
            "it reads lane %" PRIu64 " of a run that has %" PRIu64
            ". Make the group a multiple of FERRY_LANES, and a mask or a distance less than it.",
            details[0], details[1]);
    default: return explain_difference(finding);
    }
}

static phrase describe_rank(size_t rank, const size_t size[3])
{
    phrase made;
    snprintf(made.text, sizeof made.text, "(%zu, %zu, %zu)", rank % size[0],
             rank / size[0] % size[1], rank / size[0] / size[1]);
    return made;
}

static ferry_status explain_tickets(const ferry_kernel *kernel, const ferry_check_site *sites)
{
    for (const ferry_check_site *site = sites; site < sites + FERRY_CHECK_SITES; site++)
        if (site->open_tickets != 0)
            return ferry_fail(FERRY_ERR_INVALID,
                              "FERRY_CHECK: kernel '%s', %.*s:%u: %s: a ticket is %s. Every item "
                              "calls ferry_stage_wait once for each, before the data is read.",
                              kernel->name, (int)sizeof site->file, site->file, site->line,
                              call_names[site->call % FERRY_COUNT(call_names)],
                              site->open_tickets > 0 ? "never waited for" : "waited for twice");
    return FERRY_OK;
}

ferry_status ferry_checker_explain(const ferry_kernel *kernel, const ferry_plugin_launch *request,
                                   const ferry_check_outcome *outcome)
{
    const ferry_check_finding *finding = &outcome->first_finding;
    if (finding->kind == 0)
        return explain_tickets(kernel, outcome->sites);
    char file[FERRY_CHECK_FILE_BYTES + 1] = "";
    memcpy(file, finding->file, sizeof finding->file);
    phrase group = describe_rank(finding->group_rank, request->groups);
    phrase item = describe_rank(finding->item_rank, request->group);
    char *text = file;
    strsep(&text, "\n");
    ferry_status status = finding->kind == FERRY_FOUND_UNEXPECTED
                              ? ferry_fail(FERRY_ERR_INVALID, "%s.", text ? text : "it is false")
                              : explain_rule(finding);
    return ferry_fail(status, "FERRY_CHECK: kernel '%s', %s:%" PRIu64 ", group %s, item %s: %s: %s",
                      kernel->name, file, finding->call[FERRY_WORD_LINE], group.text, item.text,
                      call_names[finding->call[FERRY_WORD_CALL] % FERRY_COUNT(call_names)],
                      ferry_last_error());
}
