#include "bundle.h"

#include <stdlib.h>

#include "base/error.h"
#include "packing.h"

#define MAGIC "FERRYPAK"
enum { FORMAT_VERSION = 1, HAS_FAST_MATH = 1, PRINTS = 2 };

ferry_bundle_target *ferry_bundle_add(ferry_bundle_contents *bundle, const char *name)
{
    ferry_bundle_target *targets =
        reallocarray(bundle->targets, bundle->target_count + 1, sizeof *targets);
    if (!targets)
        return NULL;
    bundle->targets = targets;
    targets[bundle->target_count] = (ferry_bundle_target){.name = name};
    return &targets[bundle->target_count++];
}

void ferry_bundle_release(ferry_bundle_contents *bundle)
{
    for (size_t i = 0; i < bundle->target_count; i++)
        ferry_binary_release(&bundle->targets[i].binary);
    free(bundle->targets);
}

void *ferry_bundle_write(const ferry_bundle_contents *bundle, size_t *size)
{
    ferry_writer writer;
    FILE *out = ferry_pack_begin(&writer, MAGIC, FORMAT_VERSION);
    if (out) {
        ferry_pack_number(out, (bundle->fast_math ? HAS_FAST_MATH : 0U) |
                                   (bundle->prints ? PRINTS : 0U));
        ferry_pack_text(out, bundle->source);
        ferry_pack_number(out, bundle->target_count);
        for (size_t i = 0; i < bundle->target_count; i++) {
            ferry_pack_text(out, bundle->targets[i].name);
            ferry_pack_binary(out, &bundle->targets[i].binary);
        }
    }
    return ferry_pack_end(&writer, size);
}

ferry_status ferry_bundle_read(const void *bytes, size_t size, ferry_bundle_contents *bundle)
{
    ferry_unpacker from = ferry_unpack_begin(bytes, size, MAGIC, FORMAT_VERSION);
    uint64_t flags = ferry_unpack_number(&from);
    *bundle = (ferry_bundle_contents){.source = ferry_unpack_text(&from),
                                      .fast_math = flags & HAS_FAST_MATH,
                                      .prints = flags & PRINTS};
    for (uint64_t left = ferry_unpack_number(&from); left > 0 && from.status == FERRY_OK; left--) {
        ferry_bundle_target *target = ferry_bundle_add(bundle, ferry_unpack_text(&from));
        if (!target)
            return ferry_fail_no_memory();
        ferry_unpack_binary(&from, &target->binary);
    }
    return ferry_unpack_end(&from);
}
