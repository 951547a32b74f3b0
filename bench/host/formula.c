/* What a formula adds to a warm call. */
#include "host.h"

enum { COUNT = 256, ALLOWED_NS = 1000 };

static float *a, *b, *total;

static void sum(size_t calls, bool has_formula)
{
    ferry_queue *queue = ferry_device_queue(device);
    for (size_t i = 0; i < calls; i++) {
        ferry_reduce_desc desc = {.dst = total, .count = COUNT, .type = FERRY_F32};
        ferry_operand operands[3];
        const ferry_formula formula = {
            .text = "scale * (a - b) * (a - b)", .operands = operands, .operand_count = 3};
        if (has_formula) {
            operands[0] = ferry_each("a", FERRY_F32, a);
            operands[1] = ferry_each("b", FERRY_F32, b);
            operands[2] = ferry_scalar("scale", FERRY_F32, ferry_arg_float(2));
            desc.formula = &formula;
        } else {
            desc.src = a;
        }
        require_ok(ferry_reduce(queue, &desc));
    }
    float got;
    require_ok(ferry_copy(queue, &got, total, sizeof got));
    require_code("checking the sum", (int)got != (has_formula ? 8 : 3) * COUNT);
}

static void plain_sums(size_t calls)
{
    sum(calls, false);
}

static void formula_sums(size_t calls)
{
    sum(calls, true);
}

static float *filled(float value)
{
    void *memory;
    require_ok(ferry_alloc(device, FERRY_MEM_DEVICE, COUNT * sizeof value, &memory));
    require_ok(ferry_fill(ferry_device_queue(device), memory, &value, sizeof value, COUNT));
    return memory;
}

void measure_formula(void)
{
    a = filled(3), b = filled(1), total = filled(0);
    double ns[2];
    time_pair(formula_sums, plain_sums, ns);
    report("reduce with a formula of 3 operands", ns[0], "ferry_reduce of an array", ns[1],
           1 + ALLOWED_NS / ns[1]);
    require_ok(ferry_free(a));
    require_ok(ferry_free(b));
    require_ok(ferry_free(total));
}
