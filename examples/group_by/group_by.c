/* SELECT customer, SUM(amount) GROUP BY customer, over random sales: sort the pairs, select where
 * the customer changes, and sum the segments between. */
#include "../common.h"

#include <inttypes.h>

enum { MAX_COUNT = 1000000000, MAX_AMOUNT = 100000 };

static const char usage[] = "Usage: group-by SALES CUSTOMERS\n"
                            "Total random sales by customer, and check the totals on the host.\n"
                            "FERRY_BACKEND chooses the device.\n";

/* Each array is on the device, with room for a group for each sale. */
typedef struct table {
    size_t sales;
    uint32_t *customers, *amounts;
    uint32_t *starts; /* of the groups, and then the end of the last */
    uint32_t *names;
    uint64_t *totals, *start_count;
} table;

/* Returns the number of groups, which is all that the host waits for. */
static size_t group_by(ferry_queue *queue, const table *t)
{
    check(ferry_sort(queue, &(ferry_sort_desc){.dst = t->customers,
                                               .src = t->customers,
                                               .count = t->sales,
                                               .type = FERRY_U32,
                                               .dst_values = t->amounts,
                                               .src_values = t->amounts,
                                               .value_bytes = sizeof *t->amounts}));

    ferry_operand operands[] = {ferry_table("key", FERRY_U32, t->customers, t->sales),
                                ferry_scalar("end", FERRY_U64, ferry_arg_uint(t->sales))};
    ferry_formula changes = {.text = "i == 0 || i == end || key[i] != key[i - 1]",
                             .operands = operands,
                             .operand_count = 2};
    check(ferry_select(queue, &(ferry_select_desc){.dst = t->starts,
                                                   .count = t->sales + 1,
                                                   .elem_bytes = sizeof *t->starts,
                                                   .formula = &changes,
                                                   .kept = t->start_count}));
    uint64_t starts;
    check(ferry_copy(queue, &starts, t->start_count, sizeof starts));

    ferry_segments groups = {.count = starts - 1, .offsets = t->starts, .offset_type = FERRY_U32};
    check(ferry_reduce(queue, &(ferry_reduce_desc){.dst = t->totals,
                                                   .src = t->amounts,
                                                   .count = t->sales,
                                                   .type = FERRY_U32,
                                                   .dst_type = FERRY_U64,
                                                   .segments = &groups}));
    check(ferry_lookup(queue, &(ferry_lookup_desc){.dst = t->names,
                                                   .src = t->starts,
                                                   .count = groups.count,
                                                   .type = FERRY_U32,
                                                   .table = t->customers,
                                                   .entries = t->sales,
                                                   .entry_bytes = sizeof *t->names}));
    return groups.count;
}

static void *host_memory(size_t count, size_t elem_bytes)
{
    void *memory = calloc(count + 1, elem_bytes);
    if (!memory)
        errx(EXIT_FAILURE, "no host memory for %zu elements", count);
    return memory;
}

static uint32_t random_below(size_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((state >> 32) * limit >> 32);
}

/* A few customers buy most. Returns each one's total, which the caller frees. */
static uint64_t *make_sales(ferry_queue *queue, const table *t, size_t customers)
{
    uint64_t *totals = host_memory(customers, sizeof *totals);
    uint32_t *who = host_memory(2 * t->sales, sizeof *who), *amounts = who + t->sales;
    for (size_t i = 0; i < t->sales; i++) {
        who[i] = random_below(random_below(customers) + 1);
        amounts[i] = random_below(MAX_AMOUNT) + 1;
        totals[who[i]] += amounts[i];
    }
    check(ferry_copy(queue, t->customers, who, t->sales * sizeof *who));
    check(ferry_copy(queue, t->amounts, amounts, t->sales * sizeof *amounts));
    free(who);
    return totals;
}

static void compare(ferry_queue *queue, const table *t, size_t groups, const uint64_t *wanted,
                    size_t customers)
{
    uint32_t *names = host_memory(groups, sizeof *names);
    uint64_t *totals = host_memory(groups, sizeof *totals), all = 0;
    check(ferry_copy(queue, names, t->names, groups * sizeof *names));
    check(ferry_copy(queue, totals, t->totals, groups * sizeof *totals));
    size_t group = 0;
    for (size_t customer = 0; customer < customers; customer++) {
        if (wanted[customer] == 0)
            continue;
        if (group == groups || names[group] != customer || totals[group] != wanted[customer])
            errx(EXIT_FAILURE, "customer %zu lacks the host's total", customer);
        all += totals[group++];
    }
    if (group != groups)
        errx(EXIT_FAILURE, "there are %zu groups, and the host has %zu", groups, group);
    printf("%zu customers spent %" PRIu64 ", each as the host finds\n", groups, all);
    free(names);
    free(totals);
}

int main(int argc, char **argv)
{
    require_arguments(argc, argv, 2, usage);
    table t = {.sales = read_number("SALES", argv[1], 0, MAX_COUNT)};
    size_t customers = read_number("CUSTOMERS", argv[2], 1, MAX_COUNT), room = t.sales + 1;

    ferry_device *device;
    check(ferry_device_open(NULL, &device));
    ferry_queue *queue = ferry_device_queue(device);
    t.customers = device_memory(device, room * sizeof *t.customers);
    t.amounts = device_memory(device, room * sizeof *t.amounts);
    t.starts = device_memory(device, room * sizeof *t.starts);
    t.names = device_memory(device, room * sizeof *t.names);
    t.totals = device_memory(device, room * sizeof *t.totals);
    t.start_count = device_memory(device, sizeof *t.start_count);

    uint64_t *wanted = make_sales(queue, &t, customers);
    compare(queue, &t, group_by(queue, &t), wanted, customers);

    free(wanted);
    void *arrays[] = {t.customers, t.amounts, t.starts, t.names, t.totals, t.start_count};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check(ferry_free(arrays[i]));
    ferry_device_close(device);
    return EXIT_SUCCESS;
}
