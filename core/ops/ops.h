/* What all the algorithms share. Each checks its descriptor, and hands the request to its form for
 * the device's class, which plans one or more passes. */
#ifndef FERRY_CORE_OPS_OPS_H
#define FERRY_CORE_OPS_OPS_H

#include "arrays.h"
#include "base/arith.h"
#include "base/error.h"
#include "base/types.h"
#include "device/queue.h"
#include "launch/plan/plan.h"
#include "memory/scratch.h"
#include "values.h"
#include "variant.h"

#define FERRY_PASS_RANGES 6

/* One launch of a variant. Its kernel takes the number of its first group; each range as its
 * allocation and an offset, which needs no sub-buffer where there is no USM; then a skeleton's
 * operands, likewise; then its parameters as one struct; then local memory, if it uses any. */
typedef struct ferry_pass {
    ferry_kernel *kernel;
    size_t groups, items;
    ferry_range ranges[FERRY_PASS_RANGES];
    size_t range_count;
    const ferry_values *values;
    const void *params;
    size_t params_bytes, local_bytes;
} ferry_pass;

/* In a pass's initialiser. */
#define FERRY_PARAMS(value) .params = &(value), .params_bytes = sizeof(value)

/* The local memory that the kernel's one local argument can have (pass.c). */
size_t ferry_local_room(const ferry_kernel *kernel);

/* `wanted`, or less if the kernel cannot have that many items in a group. */
size_t ferry_fitting_items(const ferry_kernel *kernel, size_t wanted);

/* Lowers `*groups` to how many of the pass's a compute unit holds at once, if that is known. */
ferry_status ferry_pass_resident(const ferry_pass *pass, size_t *groups);

ferry_status ferry_pass_run(ferry_queue *queue, const ferry_pass *pass);

static inline bool ferry_takes_cpu_form(const ferry_queue *queue)
{
    return queue->device->variants->class == FERRY_CLASS_CPU;
}

/* The least multiple of `step` with which as few pieces cover `total` as with `most`. */
static inline size_t ferry_even_piece(size_t total, size_t most, size_t step)
{
    most = ferry_max(ferry_round_down(most, step), step);
    return ferry_round_up(ferry_div_up(total, ferry_max(ferry_div_up(total, most), 1)), step);
}

/* ---- GPU forms. Their tuning values are wishes: where a device has less local memory or smaller
 * groups, a pass shrinks to fit. A figure beside a value is a share of the copy speed on an H100,
 * at that value and then at the one named. ---- */

enum {
    CHUNK = 16, /* the bytes of an item's widest access */
    FERRY_LINE_BYTES = 128,
    FERRY_SECTOR_BYTES = 32, /* the least that the memory writes without reading it first */
};

/* Whether so many bytes take far longer than trying several layouts on the device's model. */
static inline bool ferry_worth_modelling(const ferry_device *device, size_t bytes,
                                         ferry_model *model)
{
    return bytes >= 16 << 20 && ferry_device_model(device, model) == FERRY_OK && model->banks > 0;
}

/* ---- CPU forms. A group is one item, which is one thread's turn at a long piece of the work, in
 * loops that the device's compiler can vectorise. ---- */

enum {
    FERRY_CPU_LINE_BYTES = 64,
    FERRY_CPU_PIECE_BYTES = 128 << 10, /* less work is done sooner than another thread wakes */
};

/* A group's share of `count` things: `least` or more, and small enough that each thread gets
 * several, so that a slow thread holds up no other. */
static inline size_t ferry_cpu_share(const ferry_queue *queue, size_t count, size_t least)
{
    size_t groups = 16 * (size_t)queue->device->info->compute_units;
    return ferry_max(ferry_div_up(count, groups), ferry_max(least, 1));
}

#endif
