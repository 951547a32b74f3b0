/* What the topics of the conformance suite share. docs/testing.md says how to add one. */
#ifndef TESTS_CONFORMANCE_SUITE_H
#define TESTS_CONFORMANCE_SUITE_H

#include "harness.h"

/* ---- The device under test ---- */

extern ferry_device *device;
extern ferry_queue *queue; /* the device's own */
extern const ferry_device_info *info;

typedef enum effort { LEVEL_SMALL, LEVEL_DEFAULT, LEVEL_LARGE } effort;
extern effort level;

static inline size_t by_level(size_t small, size_t usual, size_t large)
{
    return level == LEVEL_SMALL ? small : level == LEVEL_DEFAULT ? usual : large;
}

/* Whether to try many variants. A processor's driver takes far longer over each than a GPU's. */
static inline bool is_thorough(void)
{
    return level == LEVEL_LARGE || (level == LEVEL_DEFAULT && info->is_gpu);
}

static inline bool has_kind(ferry_mem_kind kind)
{
    return kind == FERRY_MEM_DEVICE ||
           (kind == FERRY_MEM_HOST ? info->has_host_mem : info->has_shared_mem);
}

static inline bool has_type(ferry_type type)
{
    return type != FERRY_F64 || info->has_f64;
}

/* ---- Regions: device memory with a mirror on the host (region.c) ----
 *
 * Both start with the same random bytes, which are an input's data and an output's poison. A test
 * runs Ferry on `device` and its reference on `host`, then verifies that they agree, the guard
 * bytes on both sides included. Regions are freed by the next begin_case, or when the test ends. */
typedef struct region {
    uint8_t *device, *host;
    size_t bytes;
    size_t before, after; /* guard bytes */
} region;

/* `skew` is how far it starts past an address that is aligned for everything. */
region region_create(size_t bytes, size_t skew);
region region_of_kind(ferry_mem_kind kind, size_t bytes, size_t skew);
region region_holding(const void *data, size_t bytes);

/* For data that is only read. The device gets nothing until region_upload. At the small level it
 * lies at the end of its allocation, so that a memory checker sees a read past it. */
region region_input(size_t bytes, size_t skew);

void region_upload(region from_mirror);

/* The device's bytes, valid as long as the region. */
void *region_read(region of_device);

#define region_verify(checked) region_verify_at(__FILE__, __LINE__, checked)
void region_verify_at(const char *file, int line, region checked);

/* describe_case, after freeing the regions of the case before. */
void begin_case(const char *format, ...) PRINTF_LIKE(1);
void release_regions(void);

/* ---- The suite's own kernels (kernels.c) ---- */

/* A file of kernels/, or one that the build made from it. `bytes` is NULL if there is none. */
typedef struct embedded_file {
    const char *name;
    const void *bytes; /* with a NUL after the last */
    size_t size;
} embedded_file;

extern const embedded_file embedded_files[]; /* ends with a NULL name */
embedded_file find_embedded(const char *name);

/* A kernel of a portable file in kernels/, which may include "shared.h". Each file is built once.
 */
ferry_kernel *suite_kernel(const char *file, const char *name);
ferry_kernel *find_suite_kernel(const char *file, const char *name); /* NULL if it has none */
void release_programs(void);

/* A CPU's compiler takes minutes over wide runs of lanes, so there the small level tries less. */
static inline bool spares_the_compiler(void)
{
    return level == LEVEL_SMALL && !info->is_gpu && info->lanes >= 32;
}

/* It then defines TWO_TYPES for the kernels, and tries lanes on u32 and i64 alone. */
static inline bool tries_lanes_on(ferry_type type)
{
    return has_type(type) && (!spares_the_compiler() || type == FERRY_U32 || type == FERRY_I64);
}

typedef struct shape {
    size_t x, y, z;
} shape;

static inline size_t shape_items(shape of)
{
    return of.x * of.y * of.z;
}

/* The index-th group shape to try the kernel with, or false after the last. `cheap` is how many to
 * try at the default level on a CPU, whose driver compiles the kernel again for each. */
bool next_shape(const ferry_kernel *kernel, size_t index, size_t cheap, shape *out);

#define VALUE(type, ...) ferry_arg_value(&(type){__VA_ARGS__}, sizeof(type))
#define ARGS(...) (const ferry_arg[]){__VA_ARGS__}, COUNT_OF(((ferry_arg[]){__VA_ARGS__}))

/* Launches a row of groups on `queue`. The last two parameters are ARGS(...). */
ferry_status launch_groups(ferry_kernel *kernel, size_t groups, shape group, const ferry_arg *args,
                           size_t arg_count);

/* Queues a kernel that takes milliseconds to change the SLOW_BYTES at `data`, and does the same
 * to `mirror`. A command that should wait for it and does not sees the old bytes. */
enum { SLOW_BYTES = 32 * sizeof(uint32_t) };
void launch_slow_work(ferry_queue *on, void *data, void *mirror);

/* Fails unless a launch and a copy still give the right result. */
void assert_device_works(void);

/* ---- Sizes and numbers (values.c) ---- */

typedef struct size_list {
    size_t count, at[256];
} size_list;

/* 0, each power of two up to `limit` with its neighbours, and some between. The small level keeps
 * few of them. */
size_list sizes_up_to(size_t limit);
void add_sizes_around(size_list *list, size_t boundary);

/* A multiple of `unit`: 0 half of the time, since aligned data has paths of its own. */
size_t random_skew(size_t unit);

/* The pitch of a row: packed, padded to 16 bytes, or padded by a few `unit`s. */
size_t random_pitch(size_t row_bytes, size_t unit);

static inline size_t span_of(size_t rows, size_t row_bytes, size_t pitch)
{
    return rows && row_bytes ? (rows - 1) * pitch + row_bytes : 0;
}

/* Holds every value of every ferry_type exactly. */
typedef long double number;

bool is_float(ferry_type type);
bool is_half(ferry_type type);
bool is_signed(ferry_type type);
number lowest_of(ferry_type type); /* an infinity for floats, like the next */
number highest_of(ferry_type type);
number load_number(ferry_type type, const void *array, size_t index);
void store_number(ferry_type type, void *array, size_t index, number value);

/* For the integer types: sign-extended, and cut to the type's width. */
uint64_t load_integer(ferry_type type, const void *array, size_t index);
void store_integer(ferry_type type, void *array, size_t index, uint64_t value);

#endif
