/* Launches, allocations, transfers and sequences. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host.h"

#define LAUNCH_TARGET 1.08

enum {
    MOST_THREADS = 4,
    ALLOC_BYTES = 4 << 20,
    SMALL_TRANSFER_BYTES = 64 << 10,
    SEQUENCE_LAUNCHES = 100,
    MANY_ALLOCATIONS = 100000,
};

/* What one thread launches on. */
typedef struct lane {
    ferry_queue *queue;
    void *words;
    uint32_t launches; /* what each word should hold */
    raw_lane *raw;
    size_t count; /* for its thread to launch */
} lane;

static lane lanes[MOST_THREADS], *const first = lanes;
static size_t threads, transfer_bytes;
static ferry_kernel *kernel;
static ferry_sequence *sequence;
static void *pinned, *on_device;

static void launch(ferry_queue *queue, void *words)
{
    require_ok(FERRY_LAUNCH(queue, kernel, ITEMS, (uint32_t *)words, ITEMS, 1));
}

static void make_current(bool is_current)
{
    if (raw->make_current)
        raw->make_current(is_current);
}

static void *launch_on_lane(void *which)
{
    lane *on = which;
    for (size_t i = 0; i < on->count; i++)
        launch(on->queue, on->words);
    require_ok(ferry_queue_finish(on->queue));
    on->launches += (uint32_t)on->count;
    return NULL;
}

static void *launch_on_raw_lane(void *which)
{
    const lane *on = which;
    make_current(true);
    for (size_t i = 0; i < on->count; i++)
        raw->launch(on->raw);
    raw->finish(on->raw);
    return NULL;
}

static void launches(size_t count)
{
    first->count = count;
    launch_on_lane(first);
}

static void raw_launches(size_t count)
{
    first->count = count;
    launch_on_raw_lane(first);
}

static void launches_without_context(size_t count)
{
    make_current(false);
    launches(count);
    make_current(true);
}

static void run_threads(void *(*body)(void *), size_t count)
{
    pthread_t running[MOST_THREADS];
    for (size_t i = 0; i < threads; i++) {
        lanes[i].count = (count + i) / threads;
        require_code("pthread_create", pthread_create(&running[i], NULL, body, &lanes[i]));
    }
    for (size_t i = 0; i < threads; i++)
        pthread_join(running[i], NULL);
}

static void threaded_launches(size_t count)
{
    run_threads(launch_on_lane, count);
}

static void raw_threaded_launches(size_t count)
{
    run_threads(launch_on_raw_lane, count);
}

static void report_heap_use(void)
{
    heap_count ours = count_allocations(launches, 100),
               theirs = count_allocations(raw_launches, 100);
    printf("  heap allocations in 100 launches: %zu by Ferry, %zu by the driver; %zu in the raw "
           "calls\n",
           ours.ferrys, ours.all - ours.ferrys, theirs.all);
}

/* The first lane's raw calls go, for the time, to Ferry's kind of memory. */
static void compare_alike(void (*ours)(size_t), const char *name, void (*theirs)(size_t),
                          double target)
{
    if (!raw->lane_adopt || !ferry_device_get_info(device)->has_usm)
        return;
    void *words;
    require_ok(ferry_alloc(device, FERRY_MEM_DEVICE, ITEMS * sizeof(uint32_t), &words));
    raw_lane *plain = first->raw;
    first->raw = raw->lane_adopt((raw_memory){words, on_device, pinned});
    if (first->raw) {
        compare("  beside raw calls on Ferry's memory", ours, name, theirs, target);
        raw->lane_destroy(first->raw);
    }
    first->raw = plain;
    require_ok(ferry_free(words));
}

static void measure_launches(void)
{
    compare("launch", launches, raw->launch_name, raw_launches, LAUNCH_TARGET);
    compare_alike(launches, raw->launch_name, raw_launches, LAUNCH_TARGET);
    if (raw->make_current)
        compare("  on a thread with no current context", launches_without_context, raw->launch_name,
                raw_launches, LAUNCH_TARGET);
    char what[64];
    snprintf(what, sizeof what, "  from %zu threads, each with a queue", threads);
    compare(what, threaded_launches, raw->launch_name, raw_threaded_launches, 0);
    report_heap_use();
}

static bool launches_on_allocation;

static void allocations(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *memory;
        require_ok(ferry_alloc(device, FERRY_MEM_DEVICE, ALLOC_BYTES, &memory));
        if (launches_on_allocation)
            launch(first->queue, memory);
        require_ok(ferry_free(memory));
    }
    require_ok(ferry_queue_finish(first->queue));
}

static void raw_allocations(size_t count)
{
    for (size_t i = 0; i < count; i++)
        raw->alloc_and_free(first->raw, ALLOC_BYTES, launches_on_allocation);
    raw->finish(first->raw);
}

static void measure_allocations(void)
{
    compare("allocate and free 4 MiB", allocations, raw->alloc_name, raw_allocations, 0);
    launches_on_allocation = true;
    compare("  with a launch on it between", allocations, raw->alloc_name, raw_allocations, 0);
    require_ok(ferry_device_trim(device));
}

static void round_trips(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        require_ok(ferry_copy(first->queue, on_device, pinned, transfer_bytes));
        require_ok(ferry_copy(first->queue, pinned, on_device, transfer_bytes));
    }
    require_ok(ferry_queue_finish(first->queue));
}

static void raw_round_trips(size_t count)
{
    for (size_t i = 0; i < count; i++)
        raw->round_trip(first->raw, transfer_bytes);
    raw->finish(first->raw);
}

static void measure_transfers(void)
{
    if (!ferry_device_get_info(device)->has_host_mem)
        return;
    require_ok(ferry_alloc(device, FERRY_MEM_HOST, TRANSFER_BYTES, &pinned));
    require_ok(ferry_alloc(device, FERRY_MEM_DEVICE, TRANSFER_BYTES, &on_device));
    memset(pinned, 1, TRANSFER_BYTES);
    transfer_bytes = TRANSFER_BYTES;
    compare("64 MiB pinned, to the device and back", round_trips, "the raw copies", raw_round_trips,
            1 / 0.95);
    transfer_bytes = SMALL_TRANSFER_BYTES;
    compare("64 KiB pinned, to the device and back", round_trips, "the raw copies", raw_round_trips,
            1 / 0.95);
    compare_alike(round_trips, "the raw copies", raw_round_trips, 1 / 0.95);
    require_ok(ferry_free(pinned));
    require_ok(ferry_free(on_device));
}

static void replays(size_t count)
{
    for (size_t i = 0; i < count; i++)
        require_ok(ferry_sequence_run(first->queue, sequence));
    require_ok(ferry_queue_finish(first->queue));
    first->launches += (uint32_t)(count * SEQUENCE_LAUNCHES);
}

static void issues(size_t count)
{
    launches(count * SEQUENCE_LAUNCHES);
}

static void measure_sequence(void)
{
    ferry_queue *recorder;
    require_ok(ferry_sequence_begin(device, &recorder));
    for (size_t i = 0; i < SEQUENCE_LAUNCHES; i++)
        launch(recorder, first->words);
    require_ok(ferry_sequence_end(recorder, &sequence));
    compare("run a sequence of 100 launches", replays, "100 ferry_launch", issues,
            raw->has_graphs ? 0.5 : 0);
    ferry_sequence_destroy(sequence);
}

static void *crowd[MANY_ALLOCATIONS];
static size_t crowd_size;

/* They go through the allocations in no order, as unkind to the processor's caches as can be. */
static void lookups(size_t count)
{
    static size_t index;
    void *native;
    size_t offset;
    for (size_t i = 0; i < count; i++) {
        index = (index + 48271) % crowd_size;
        require_ok(ferry_memory_native(crowd[index], &native, &offset));
    }
}

/* Some drivers slow down with each allocation, so this stops when its time is up. */
static void grow_crowd(size_t size)
{
    for (double end = now_ns() + 1.5e9; crowd_size < size && now_ns() < end; crowd_size++)
        require_ok(ferry_alloc(device, FERRY_MEM_DEVICE, 128, &crowd[crowd_size]));
}

static void measure_crowd(void)
{
    grow_crowd(10);
    double lookup_ns = time_work(lookups), launch_ns = time_work(launches);
    grow_crowd(MANY_ALLOCATIONS);
    char what[64];
    snprintf(what, sizeof what, "look up any of %zu allocations", crowd_size);
    report(what, time_work(lookups), "any of 10", lookup_ns, 0);
    report("  launch beside them", time_work(launches), "beside 10", launch_ns, 0);
    while (crowd_size > 0)
        require_ok(ferry_free(crowd[--crowd_size]));
}

static void open_lane(lane *opened)
{
    require_ok(ferry_queue_create(device, &opened->queue));
    require_ok(ferry_alloc(device, FERRY_MEM_DEVICE, ITEMS * sizeof(uint32_t), &opened->words));
    require_ok(ferry_fill(opened->queue, opened->words, &(uint32_t){0}, sizeof(uint32_t), ITEMS));
    opened->raw = raw->lane_create();
}

/* A figure counts only if every launch that it timed has run. */
static void close_lane(const lane *closed)
{
    uint32_t words[ITEMS];
    require_ok(ferry_copy(closed->queue, words, closed->words, sizeof words));
    for (size_t i = 0; i < ITEMS; i++)
        require_code("counting the launches that ran", words[i] != closed->launches);
    raw->lane_destroy(closed->raw);
    require_ok(ferry_free(closed->words));
    ferry_queue_destroy(closed->queue);
}

void measure_calls(void)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    threads = processors < MOST_THREADS ? 2 : MOST_THREADS;
    ferry_program *program;
    kernel = build_kernel(0, &program);
    for (size_t i = 0; i < threads; i++)
        open_lane(&lanes[i]);
    measure_launches();
    measure_formula();
    measure_sequence();
    measure_allocations();
    measure_transfers();
    measure_builds();
    measure_crowd();
    for (size_t i = 0; i < threads; i++)
        close_lane(&lanes[i]);
    ferry_program_destroy(program);
}
