/* The input is read as it is, and also after a good head, since no search would find the checksum.
 * What is accepted can be written and read again. */
#include "fuzz.h"

#include "program/bundle.h"
#include "program/packing.h"

static void read_bundle(const void *bytes, size_t size)
{
    ferry_bundle_contents bundle, again;
    if (ferry_bundle_read(bytes, size, &bundle) == FERRY_OK) {
        size_t written_size = 0;
        void *written = ferry_bundle_write(&bundle, &written_size);
        HOLDS(written_size <= size && ferry_bundle_read(written, written_size, &again) == FERRY_OK);
        HOLDS(again.target_count == bundle.target_count &&
              strcmp(again.source, bundle.source) == 0);
        ferry_bundle_release(&again);
        free(written);
    }
    ferry_bundle_release(&bundle);
}

static uint8_t *good_bundle(size_t *size)
{
    static const ferry_param params[] = {{FERRY_PARAM_PTR, 0}, {FERRY_PARAM_VALUE, 4}};
    ferry_bundle_contents bundle = {.source = "source"};
    ferry_binary *binary = &ferry_bundle_add(&bundle, "target")->binary;
    ferry_binary_set_code(binary, "code", 4);
    ferry_binary_add_kernel(binary, "a", "_a",
                            &(ferry_kernel_info){.params = params, .param_count = 2});
    uint8_t *bytes = ferry_bundle_write(&bundle, size);
    ferry_bundle_release(&bundle);
    return bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_bundle(data, size);

    /* The first byte says how much of a good bundle comes before the rest. */
    size_t good_size = 0;
    uint8_t *good = good_bundle(&good_size);
    size_t kept = size ? data[0] % (good_size + 1) : good_size, rest = size ? size - 1 : 0;
    uint8_t *mixed = realloc(good, kept + rest + !(kept + rest));
    HOLDS(mixed);
    memcpy(mixed + kept, data + size - rest, rest);
    ferry_pack_seal(mixed, kept + rest);
    read_bundle(mixed, kept + rest);
    free(mixed);
    return 0;
}
