#include "entry.h"

#include "base/error.h"
#include "program/packing.h"

#define MAGIC "FERRYBIN"
enum { FORMAT_VERSION = 2 };

void *ferry_cache_entry_write(const ferry_cache_key *key, const ferry_binary *binary, size_t *size)
{
    ferry_writer writer;
    FILE *out = ferry_pack_begin(&writer, MAGIC, FORMAT_VERSION);
    if (out) {
        ferry_pack_number(out, key->low);
        ferry_pack_number(out, key->high);
        ferry_pack_binary(out, binary);
    }
    return ferry_pack_end(&writer, size);
}

ferry_status ferry_cache_entry_read(const void *bytes, size_t size, const ferry_cache_key *key,
                                    ferry_binary *binary)
{
    ferry_unpacker from = ferry_unpack_begin(bytes, size, MAGIC, FORMAT_VERSION);
    uint64_t low = ferry_unpack_number(&from), high = ferry_unpack_number(&from);
    ferry_unpack_binary(&from, binary);
    ferry_status status = ferry_unpack_end(&from);
    if (status == FERRY_OK && (low != key->low || high != key->high))
        status = ferry_fail(FERRY_ERR_COMPILE, "it is of another program.");
    if (status != FERRY_OK)
        ferry_binary_release(binary);
    return status;
}
