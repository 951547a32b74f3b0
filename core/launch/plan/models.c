/* The built-in device models. */
#include <stdio.h>

#include "base/text.h"
#include "device/device.h"
#include "plan.h"

enum { KIB = 1024, MOST_ALIASES = 3 };

/* A GPU takes the first row whose vendor is in its own, and one of whose `devices` is in its name.
 */
typedef struct known_model {
    const char *vendor;
    const char *devices[MOST_ALIASES];
    ferry_model model;
} known_model;

#define NVIDIA                                                                             \
    .max_group_items = 1024, .max_group_size = {1024, 1024, 64}, .lanes = 32, .banks = 32, \
    .merges_pair_reads = true
#define NVIDIA_UNIT(kib, driver_kib, items, groups)                                     \
    NVIDIA, .local_bytes = ((kib) - (driver_kib)) * KIB, .unit_local_bytes = (kib)*KIB, \
            .driver_local_bytes = (driver_kib)*KIB, .unit_items = (items), .unit_groups = (groups)
/* An Intel core's items are its hardware threads times the widest sub-group. */
#define INTEL(kib, unit_kib, items)                                                           \
    .local_bytes = (kib)*KIB, .unit_local_bytes = (unit_kib)*KIB, .max_group_items = (items), \
    .max_group_size = {items, items, items}, .lanes = 16, .banks = 16, .serialises_writes = true

static const known_model known[] = {
    {"NVIDIA", {"Tesla T4", "RTX 20"}, {"t4", "NVIDIA Turing", NVIDIA_UNIT(64, 0, 1024, 16)}},
    {"NVIDIA", {"A100-", "A100 "}, {"a100", "NVIDIA A100", NVIDIA_UNIT(164, 1, 2048, 32)}},
    {"NVIDIA",
     {"GeForce RTX 30"},
     {"rtx3090", "NVIDIA GeForce RTX 30 series", NVIDIA_UNIT(100, 1, 1536, 16)}},
    {"NVIDIA",
     {"GeForce RTX 40", "NVIDIA L4"},
     {"rtx4090", "NVIDIA GeForce RTX 40 series, L4, L40", NVIDIA_UNIT(100, 1, 1536, 24)}},
    {"NVIDIA",
     {"H100", "H200"},
     {"h100", "NVIDIA H100, H200", NVIDIA_UNIT(228, 1, 2048, 32), .banks_are_measured = true}},
    {"NVIDIA", {""}, {"nvidia", "any NVIDIA GPU since Volta", NVIDIA, .local_bytes = 48 * KIB}},
    {"Intel",
     {"Iris(R) Xe"},
     {"iris_xe", "Intel Iris Xe", INTEL(64, 128, 512), .unit_items = 112 * 32}},
    {"Intel",
     {"Arc(TM) A"},
     {"a770", "Intel Arc A series", INTEL(64, 128, 1024), .unit_items = 128 * 32}},
    {"Intel",
     {"GPU Max"},
     {"max1550", "Intel Data Center GPU Max", INTEL(128, 128, 1024), .unit_items = 64 * 32}},
    {"Intel", {""}, {"intel", "any Intel GPU since Gen9", INTEL(64, 0, 256)}},
    {"Advanced Micro Devices",
     {"gfx90a", "gfx942"},
     {"mi300", "AMD Instinct MI200, MI300", .local_bytes = 64 * KIB, .max_group_items = 1024,
      .max_group_size = {1024, 1024, 1024}, .unit_local_bytes = 64 * KIB, .unit_items = 2048,
      .lanes = 64, .banks = 32}},
};

const char *ferry_model_name(size_t index)
{
    return index < FERRY_COUNT(known) ? known[index].model.name : NULL;
}

ferry_status ferry_model_find(const char *name, ferry_model *out)
{
    FERRY_REQUIRE_RESULT(out);
    FERRY_REQUIRE(name);
    char wanted[FERRY_NAME_CAPACITY], all[FERRY_COUNT(known) * FERRY_NAME_CAPACITY];
    bool is_name = ferry_text_name(name, wanted);
    size_t length = 0;
    for (size_t i = 0; i < FERRY_COUNT(known); i++) {
        if (is_name && strcmp(wanted, known[i].model.name) == 0) {
            *out = known[i].model;
            return FERRY_OK;
        }
        length += (size_t)snprintf(all + length, sizeof all - length, "%s%s", i ? ", " : "",
                                   known[i].model.name);
    }
    return ferry_fail(FERRY_ERR_INVALID, "there is no device model '%s'. The models are %s.", name,
                      all);
}

static bool matches(const known_model *row, const ferry_device_info *info)
{
    if (!info->is_gpu || !strcasestr(info->vendor, row->vendor))
        return false;
    for (size_t i = 0; i < MOST_ALIASES && row->devices[i]; i++)
        if (strcasestr(info->name, row->devices[i]))
            return true;
    return false;
}

ferry_status ferry_device_model(const ferry_device *device, ferry_model *out)
{
    FERRY_REQUIRE_RESULT(out);
    FERRY_RESOLVE(DEVICE, device);
    const ferry_device_info *info = device->info;
    out->lanes = info->lanes;
    for (size_t i = 0; i < FERRY_COUNT(known) && !out->banks; i++)
        if (matches(&known[i], info))
            *out = known[i].model;
    out->name = info->selector;
    out->summary = info->name;
    out->local_bytes = info->local_bytes;
    out->max_group_items = info->max_group_items;
    memcpy(out->max_group_size, info->max_group_size, sizeof out->max_group_size);
    if (device->traits->unit_local_bytes)
        out->unit_local_bytes = device->traits->unit_local_bytes;
    return FERRY_OK;
}
