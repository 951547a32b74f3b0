#ifndef FERRY_CORE_MODES_SEQUENCE_SEQUENCE_H
#define FERRY_CORE_MODES_SEQUENCE_SEQUENCE_H

#include <ferry/host/sequence.h>

#include "device/queue.h"
#include "memory/block.h"

/* A command with its own copy of all that it points to. Images and values follow `args`. */
typedef struct ferry_step {
    struct ferry_step *next;
    ferry_command command;
    ferry_image **images;
    size_t image_count;
    ferry_plugin_arg args[];
} ferry_step;

/* Memory that the commands name. The library's own scratch stays pinned. The application's does
 * not, so that freeing it has its usual effect: each run finds and pins it anew. */
typedef struct ferry_use {
    ferry_block *block; /* may dangle, unless it is pinned */
    uintptr_t address;
    uint64_t life;
    bool is_scratch;
} ferry_use;

struct ferry_sequence {
    ferry_device *device;
    ferry_step *steps, **end;
    size_t step_count;
    ferry_use *uses;
    size_t use_count, use_capacity;
    bool lost_a_step; /* for lack of memory, perhaps in the middle of an algorithm */

    ferry_plugin_graph *graph; /* NULL: the core submits the steps */

    pthread_mutex_t lock;          /* around a run */
    const ferry_queue *last_queue; /* only compared */
    ferry_plugin_event *last_run;
    ferry_retiree retiree;
};

/* ---- steps.c ---- */

ferry_submit ferry_sequence_record;

/* Lets go of the steps and all that they hold. */
void ferry_sequence_release_steps(ferry_sequence *sequence);

/* ---- uses.c ---- */

/* For memory that the caller has pinned, or NULL. */
ferry_status ferry_sequence_add_use(ferry_sequence *sequence, const ferry_plugin_memory *memory);
void ferry_sequence_merge_uses(ferry_sequence *sequence);
void ferry_sequence_release_uses(ferry_sequence *sequence);

/* Pins all of the memory, or none if some was freed. */
ferry_status ferry_sequence_pin(ferry_sequence *sequence);
void ferry_sequence_unpin(ferry_sequence *sequence);

#endif
