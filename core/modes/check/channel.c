/* The host's side of the report block. OpenCL C 1.2 has no writable global variable, and a helper
 * function cannot see a kernel's arguments, so the block's address is compiled into the program. */
#include <stdlib.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "checker.h"
#include "program/program.h"

static const char probe_source[] =
    "FERRY_KERNEL void ferry_locate(FERRY_GLOBAL uint64_t *probed, FERRY_GLOBAL uint8_t *buffer)\n"
    "{\n"
    "    probed[0] = (uintptr_t)buffer;\n"
    "    probed[1] = (uintptr_t)probed;\n"
    "}\n";

static ferry_status build_probe(ferry_checker *checker)
{
    ferry_program_desc desc = {.code = probe_source, .name = "the checked mode's probe"};
    ferry_program *program;
    FERRY_TRY(ferry_program_build(checker->device, &desc, strlen(probe_source), false, &program));
    ferry_status status = ferry_program_find(program, "ferry_locate", &checker->probe);
    if (status != FERRY_OK)
        ferry_program_close(program);
    return status;
}

/* Only a kernel can tell where memory without an address lies. */
static ferry_status find_address(ferry_checker *checker, const ferry_plugin_memory *memory,
                                 uint64_t *address)
{
    if (memory->address) {
        *address = (uintptr_t)memory->address;
        return FERRY_OK;
    }
    if (!checker->probe)
        FERRY_TRY(build_probe(checker));
    ferry_plugin_arg args[] = {{.kind = FERRY_ARG_PTR, .memory = &checker->report},
                               {.kind = FERRY_ARG_PTR, .memory = memory}};
    ferry_plugin_launch launch = {.kernel = checker->probe->handle,
                                  .dims = 1,
                                  .groups = {1, 1, 1},
                                  .group = {1, 1, 1},
                                  .args = args,
                                  .arg_count = FERRY_COUNT(args)};
    uint64_t probed[2] = {0};
    FERRY_TRY(checker->device->plugin->launch(checker->queue, &launch));
    FERRY_TRY(ferry_checker_finish(
        checker, ferry_checker_copy(checker, &checker->report, 0, probed, sizeof probed, false)));
    if (checker->report_address && probed[1] != checker->report_address)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "FERRY_CHECK: %s moves its buffers between launches, so a kernel cannot "
                          "report there. Check on another device.",
                          checker->device->info->selector);
    *address = probed[0];
    return FERRY_OK;
}

ferry_status ferry_checker_open_report(ferry_checker *checker)
{
    const ferry_device *device = checker->device;
    if (checker->report.bytes == 0) {
        ferry_plugin_memory memory = {.bytes = sizeof(ferry_check_report)};
        FERRY_TRY(device->plugin->memory_alloc(device->handle, &memory));
        checker->report = memory;
    }
    return checker->report_address
               ? FERRY_OK
               : find_address(checker, &checker->report, &checker->report_address);
}

static bool is_argument(const ferry_block *block, const ferry_plugin_launch *request)
{
    for (size_t i = 0; i < request->arg_count; i++)
        if (request->args[i].kind == FERRY_ARG_PTR && request->args[i].memory == &block->memory)
            return true;
    return false;
}

static int compare_starts(const void *left, const void *right)
{
    const ferry_check_range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* A kernel can reach all memory that has an address, and the rest only as an argument. */
static ferry_status list_reachable(ferry_checker *checker, const ferry_plugin_launch *request,
                                   ferry_check_range *list, uint32_t *count)
{
    for (ferry_block *at = TAILQ_FIRST(&checker->blocks); at; at = TAILQ_NEXT(at, among_checked)) {
        if (!at->memory.address && !is_argument(at, request))
            continue;
        list[*count].bytes = at->bytes;
        FERRY_TRY(find_address(checker, &at->memory, &list[(*count)++].start));
    }
    qsort(list, *count, sizeof *list, compare_starts);
    return FERRY_OK;
}

static void describe_local_memory(const ferry_command *command, ferry_check_launch_facts *facts)
{
    _Static_assert(sizeof command->launch.local_padding == FERRY_CHECK_LOCALS, "one for each");
    const ferry_plugin_launch *request = &command->launch.request;
    facts->local_bytes =
        (uint32_t)(command->launch.kernel->info.static_local_bytes + request->local_bytes);
    for (size_t i = 0; i < request->arg_count; i++) {
        if (request->args[i].kind != FERRY_ARG_LOCAL)
            continue;
        size_t index = facts->local_arg_count++;
        if (index < FERRY_CHECK_LOCALS)
            facts->local_arg_bytes[index] =
                (uint32_t)request->args[i].bytes - command->launch.local_padding[index];
    }
}

static ferry_status send(ferry_checker *checker, const ferry_plugin_launch *request,
                         ferry_check_launch_facts *facts, ferry_check_range *list)
{
    const ferry_plugin_memory *report = &checker->report;
    FERRY_TRY(list_reachable(checker, request, list, &facts->allocation_count));
    FERRY_TRY(ferry_checker_copy(checker, report, offsetof(ferry_check_report, launch), facts,
                                 sizeof *facts, true));
    FERRY_TRY(ferry_checker_copy(
        checker, report, offsetof(ferry_check_report, allocations), list,
        ferry_min(facts->allocation_count, FERRY_CHECK_ALLOCATIONS) * sizeof *list, true));
    return ferry_checker_fill(checker, report, offsetof(ferry_check_report, groups), 0,
                              ferry_min(facts->group_count, FERRY_CHECK_GROUPS) *
                                  sizeof(ferry_check_group) / 4);
}

ferry_status ferry_checker_send_facts(ferry_checker *checker, const ferry_command *command)
{
    if (!checker->report_address)
        return FERRY_OK;
    const ferry_plugin_launch *request = &command->launch.request;
    ferry_check_range *list = calloc(checker->block_count + 1, sizeof *list);
    if (!list)
        return ferry_fail_no_memory();
    ferry_check_launch_facts facts = {
        .group_count = request->groups[0] * request->groups[1] * request->groups[2],
        .group_items = (uint32_t)(request->group[0] * request->group[1] * request->group[2]),
    };
    describe_local_memory(command, &facts);
    ferry_status status = ferry_checker_finish(checker, send(checker, request, &facts, list));
    free(list);
    return status;
}

ferry_status ferry_checker_read_outcome(ferry_checker *checker, ferry_check_outcome *outcome)
{
    if (!checker->report_address)
        return FERRY_OK;
    return ferry_checker_finish(checker,
                                ferry_checker_copy(checker, &checker->report,
                                                   offsetof(ferry_check_report, launch.outcome),
                                                   outcome, sizeof *outcome, false));
}
