/* The rules that the checked mode holds a staging call to, and how a kernel reports a broken one.
 * FERRY_CHECK_REPORT is the address of the device's ferry_check_report. */
#ifndef FERRY_DEVICE_CHECK_RULES_H
#define FERRY_DEVICE_CHECK_RULES_H

#include <ferry/device/check_report.h>

#define FERRY_REPORT ((FERRY_GLOBAL ferry_check_report *)FERRY_CHECK_REPORT)

#ifdef __OPENCL_C_VERSION__
typedef __constant char *ferry_check_text;
#else
typedef const char *ferry_check_text;
#endif

/* What a check is made of is the same at every call, and inlining it would only slow the build.
 * Such a function asks for no id, since PoCL inlines all that do. */
#define FERRY_OUT_OF_LINE FERRY_FUNC __attribute__((noinline))

/* One item's call, and the first rule that it breaks. */
typedef struct ferry_check_case {
    uint64_t call[FERRY_CALL_WORDS], details[2];
    uint32_t kind; /* 0 while there is none */
} ferry_check_case;

FERRY_FUNC void ferry_check_rule(ferry_check_case *own, uint32_t kind, uint64_t first,
                                 uint64_t second)
{
    if (own->kind == 0) {
        own->kind = kind;
        own->details[0] = first;
        own->details[1] = second;
    }
}

FERRY_FUNC void ferry_check_copy_name(FERRY_GLOBAL char *to, ferry_check_text file)
{
    FERRY_NO_UNROLL
    for (uint32_t i = 0; i < FERRY_CHECK_FILE_BYTES - 1 && file[i]; i++)
        to[i] = file[i];
}

/* The first item to get here has its say. */
FERRY_FUNC void ferry_check_tell(const ferry_check_case *own, ferry_check_text file,
                                 uint64_t group_rank, uint32_t rank)
{
    FERRY_GLOBAL ferry_check_finding *finding = &FERRY_REPORT->launch.outcome.first_finding;
    if (ferry_atomic_cas(&finding->kind, 0U, own->kind) != 0)
        return;
    FERRY_NO_UNROLL
    for (uint32_t i = 0; i < FERRY_CALL_WORDS; i++)
        finding->call[i] = own->call[i];
    finding->details[0] = own->details[0];
    finding->details[1] = own->details[1];
    finding->group_rank = group_rank;
    finding->item_rank = rank;
    ferry_check_copy_name(finding->file, file);
}

FERRY_INLINE uint64_t ferry_check_group_rank(void)
{
    return ferry_group_id(0) +
           ferry_group_count(0) * (ferry_group_id(1) + ferry_group_count(1) * ferry_group_id(2));
}

/* A group's place in the report, or NULL in the middle of a long launch. */
FERRY_FUNC FERRY_GLOBAL ferry_check_group *ferry_check_place(uint64_t rank)
{
    uint64_t count = FERRY_REPORT->launch.group_count;
    if (count <= FERRY_CHECK_GROUPS || rank < FERRY_CHECK_GROUPS / 2)
        return FERRY_REPORT->groups + rank;
    if (count - rank <= FERRY_CHECK_GROUPS / 2)
        return FERRY_REPORT->groups + (FERRY_CHECK_GROUPS - (count - rank));
    return 0;
}

/* From the first byte of one side of a call to its last. What overflows is UINT64_MAX. */
FERRY_FUNC uint64_t ferry_check_extent(const uint64_t *side)
{
    uint64_t row_bytes = side[1], rows = side[2], pitch = side[3];
    if (row_bytes == 0 || rows == 0)
        return 0;
    if (rows > 1 && pitch > (UINT64_MAX - row_bytes) / (rows - 1))
        return UINT64_MAX;
    return (rows - 1) * pitch + row_bytes;
}

FERRY_FUNC void ferry_check_global(ferry_check_case *own, uint64_t start, uint64_t bytes)
{
    uint32_t low = 0, high = FERRY_REPORT->launch.allocation_count;
    if (bytes == 0 || high > FERRY_CHECK_ALLOCATIONS)
        return;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (FERRY_REPORT->allocations[middle].start <= start)
            low = middle + 1;
        else
            high = middle;
    }
    FERRY_GLOBAL const ferry_check_range *below = &FERRY_REPORT->allocations[low ? low - 1 : 0];
    uint64_t offset = start - below->start;
    if (low == 0 || offset > below->bytes)
        ferry_check_rule(own, FERRY_FOUND_GLOBAL_STRAY, 0, 0);
    else if (bytes > below->bytes - offset)
        ferry_check_rule(own, FERRY_FOUND_GLOBAL_OVERRUN, offset, below->bytes);
}

FERRY_FUNC void ferry_check_local(ferry_check_case *own,
                                  FERRY_GLOBAL const ferry_check_group *group, uint64_t start,
                                  uint64_t bytes)
{
    if (bytes == 0)
        return;
    FERRY_NO_UNROLL
    for (uint32_t i = 0; i < group->local_count && i < FERRY_CHECK_LOCALS; i++) {
        uint64_t offset = start - group->locals[i].start, size = group->locals[i].bytes;
        if (offset < ferry_max(size, 1UL)) {
            if (bytes > size - offset)
                ferry_check_rule(own, FERRY_FOUND_LOCAL_OVERRUN, offset, size);
            return;
        }
    }
    if (group->local_count <= FERRY_CHECK_LOCALS &&
        group->local_arg_count == FERRY_REPORT->launch.local_arg_count)
        ferry_check_rule(own, FERRY_FOUND_LOCAL_STRAY, 0, 0);
}

/* The group's first item keeps the list of its local memory, and alone reads it. */
FERRY_OUT_OF_LINE void ferry_check_list_local(uint64_t group_rank, uint32_t rank, uint64_t start,
                                              uint64_t bytes, uint32_t is_arg)
{
    FERRY_GLOBAL ferry_check_group *group = ferry_check_place(group_rank);
    if (!group || rank != 0)
        return;
    if (group->local_count < FERRY_CHECK_LOCALS) {
        group->locals[group->local_count].start = start;
        group->locals[group->local_count].bytes = bytes;
    }
    group->local_count++;
    group->local_arg_count += is_arg;
}

/* PoCL crashes when a static array's address is folded into a function that is out of line. */
FERRY_INLINE uint64_t ferry_check_address(ferry_local_const_bytes start)
{
    volatile uint64_t address = (uintptr_t)start;
    return address;
}

#define ferry_check_add_local(start, bytes, is_arg)                     \
    ferry_check_list_local(ferry_check_group_rank(), ferry_item_rank(), \
                           ferry_check_address((ferry_local_const_bytes)(start)), bytes, is_arg)

/* Before the first barrier of a check. A group with a place has its ranges judged once. */
FERRY_OUT_OF_LINE void ferry_check_arrive(ferry_check_case *own, uint64_t group_rank, uint32_t rank)
{
    FERRY_GLOBAL ferry_check_group *group = ferry_check_place(group_rank);
    uint64_t local_bytes = ferry_check_extent(own->call + FERRY_WORD_LOCAL);
    if (group) {
        ferry_atomic_add(&group->arrivals, 1U);
        if (rank != 0)
            return;
        FERRY_NO_UNROLL
        for (uint32_t i = 0; i < FERRY_CALL_WORDS; i++)
            group->call[i] = own->call[i];
        ferry_check_local(own, group, own->call[FERRY_WORD_LOCAL], local_bytes);
    }
    if (local_bytes > FERRY_REPORT->launch.local_bytes)
        ferry_check_rule(own, FERRY_FOUND_LOCAL_EXCESS, 0, FERRY_REPORT->launch.local_bytes);
    if (local_bytes > 0)
        ferry_check_global(own, own->call[FERRY_WORD_GLOBAL],
                           ferry_check_extent(own->call + FERRY_WORD_GLOBAL));
}

/* Between the two barriers. */
FERRY_OUT_OF_LINE void ferry_check_compare(ferry_check_case *own, ferry_check_text file,
                                           uint64_t group_rank, uint32_t rank)
{
    FERRY_GLOBAL ferry_check_group *group = ferry_check_place(group_rank);
    if (group) {
        uint32_t items = FERRY_REPORT->launch.group_items, present = group->arrivals % items;
        if (present != 0)
            ferry_check_rule(own, FERRY_FOUND_ABSENCE, present, items);
        FERRY_NO_UNROLL
        for (uint32_t i = 0; i < FERRY_CALL_WORDS; i++)
            if (group->call[i] != own->call[i])
                ferry_check_rule(own, FERRY_FOUND_DIFFERENCE, i, group->call[i]);
        if (own->kind != 0)
            ferry_atomic_or(&group->has_failed, 1U);
    }
    if (own->kind != 0)
        ferry_check_tell(own, file, group_rank, rank);
}

FERRY_OUT_OF_LINE uint32_t ferry_check_failure(const ferry_check_case *own, uint64_t group_rank)
{
    FERRY_GLOBAL const ferry_check_group *group = ferry_check_place(group_rank);
    return group ? group->has_failed : own->kind;
}

/* A ticket is the number of the site that counts it, from 1; or 0 if none does. */
FERRY_OUT_OF_LINE uint32_t ferry_check_open_ticket(ferry_check_text file, uint32_t line,
                                                   uint32_t call, uint64_t group_rank)
{
    FERRY_NO_UNROLL
    for (uint32_t i = 0; i < FERRY_CHECK_SITES && ferry_check_place(group_rank); i++) {
        FERRY_GLOBAL ferry_check_site *site = &FERRY_REPORT->launch.outcome.sites[i];
        uint32_t owner = ferry_atomic_cas(&site->line, 0U, line);
        if (owner == 0) {
            site->call = call;
            ferry_check_copy_name(site->file, file);
        }
        if (owner == 0 || owner == line) {
            ferry_atomic_add(&site->open_tickets, 1);
            return i + 1;
        }
    }
    return 0;
}

FERRY_FUNC void ferry_check_close_ticket(uint32_t ticket)
{
    if (ticket - 1 < FERRY_CHECK_SITES)
        ferry_atomic_sub(&FERRY_REPORT->launch.outcome.sites[ticket - 1].open_tickets, 1);
}

/* Whether the call may go ahead. Every item meets both barriers whatever it finds, so a finding
 * cannot become a hang. */
FERRY_INLINE bool ferry_check_call(ferry_check_case *own, ferry_check_text file)
{
    ferry_check_arrive(own, ferry_check_group_rank(), ferry_item_rank());
    ferry_barrier();
    ferry_check_compare(own, file, ferry_check_group_rank(), ferry_item_rank());
    ferry_barrier();
    return ferry_check_failure(own, ferry_check_group_rank()) == 0;
}

#endif
