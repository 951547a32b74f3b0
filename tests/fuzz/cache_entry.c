/* The input is read as it is, and also as changes to a good entry whose checksum is then put right,
 * since no search would get past that. What is accepted can be written and read again. */
#include "fuzz.h"

#include "program/cache/entry.h"
#include "program/packing.h"

static const ferry_cache_key key = {16, 61};

static void read_entry(const void *bytes, size_t size)
{
    ferry_binary binary = {0}, again = {0};
    if (ferry_cache_entry_read(bytes, size, &key, &binary)) {
        HOLDS(!binary.code && !binary.kernels);
        return;
    }
    size_t written_size = 0;
    void *written = ferry_cache_entry_write(&key, &binary, &written_size);
    HOLDS(written_size <= size && !ferry_cache_entry_read(written, written_size, &key, &again));
    HOLDS(again.kernel_count == binary.kernel_count && again.code_bytes == binary.code_bytes);
    HOLDS(memcmp(again.code, binary.code, binary.code_bytes) == 0);
    ferry_binary_release(&again);
    ferry_binary_release(&binary);
    free(written);
}

static uint8_t *good_entry(size_t *size)
{
    static const ferry_param params[] = {{FERRY_PARAM_PTR, 0}, {FERRY_PARAM_VALUE, 12}};
    ferry_binary binary = {0};
    ferry_binary_set_code(&binary, "code", 4);
    ferry_binary_add_kernel(&binary, "a", "_a", &(ferry_kernel_info){0});
    ferry_binary_add_kernel(&binary, "b", "b",
                            &(ferry_kernel_info){.params = params, .param_count = 2});
    uint8_t *entry = ferry_cache_entry_write(&key, &binary, size);
    ferry_binary_release(&binary);
    return entry;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_entry(data, size);

    /* Each pair is a place and a byte. An odd one at the end cuts the entry short. */
    size_t entry_size = 0;
    uint8_t *entry = good_entry(&entry_size);
    for (size_t i = 0; i + 1 < size; i += 2)
        entry[data[i] % entry_size] = data[i + 1];
    size_t kept = size % 2 ? data[size - 1] % entry_size + 1 : entry_size;
    uint8_t *cut = realloc(entry, kept);
    HOLDS(cut);
    ferry_pack_seal(cut, kept);
    read_entry(cut, kept);
    free(cut);
    return 0;
}
