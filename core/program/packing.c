#include "packing.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"

enum { MAGIC_BYTES = 8, SIZE_AT = 16, IS_READ = 1, IS_WRITTEN = 2 };

void ferry_pack_number(FILE *out, uint64_t number)
{
    fwrite(&(uint64_t){htole64(number)}, sizeof number, 1, out);
}

void ferry_pack_text(FILE *out, const char *text)
{
    fwrite(text, strlen(text) + 1, 1, out);
}

FILE *ferry_pack_begin(ferry_writer *writer, const char *magic, uint64_t version)
{
    FILE *out = ferry_writer_begin(writer);
    if (out) {
        fwrite(magic, MAGIC_BYTES, 1, out);
        ferry_pack_number(out, version);
        ferry_pack_number(out, 0);
        ferry_pack_number(out, 0);
    }
    return out;
}

static void pack_kernel(FILE *out, const ferry_signature *kernel)
{
    ferry_pack_text(out, kernel->name);
    ferry_pack_text(out, kernel->symbol);
    ferry_pack_number(out, kernel->static_local_bytes);
    ferry_pack_number(out, kernel->group_limit);
    ferry_pack_number(out, kernel->has_params);
    ferry_pack_number(out, kernel->param_count);
    for (size_t i = 0; i < kernel->param_count; i++) {
        const ferry_param_detail *detail = &kernel->details[i];
        ferry_pack_text(out, detail->name);
        ferry_pack_number(out, kernel->params[i].kind);
        ferry_pack_number(out, kernel->params[i].bytes);
        ferry_pack_number(out, detail->number);
        ferry_pack_number(out, (detail->is_read ? IS_READ : 0U) |
                                   (detail->is_written ? IS_WRITTEN : 0U));
    }
}

void ferry_pack_binary(FILE *out, const ferry_binary *binary)
{
    ferry_pack_number(out, binary->kernel_count);
    for (size_t i = 0; i < binary->kernel_count; i++)
        pack_kernel(out, &binary->kernels[i]);
    ferry_pack_text(out, binary->log ? binary->log : "");
    ferry_pack_number(out, binary->code_bytes);
    if (binary->code)
        fwrite(binary->code, 1, binary->code_bytes, out);
}

static uint64_t checksum_of(const char *bytes, size_t size)
{
    return XXH3_64bits(bytes + FERRY_PACK_HEAD_BYTES, size - FERRY_PACK_HEAD_BYTES);
}

void ferry_pack_seal(void *bytes, size_t size)
{
    if (size < FERRY_PACK_HEAD_BYTES)
        return;
    uint64_t seal[] = {htole64(size), htole64(checksum_of(bytes, size))};
    memcpy((char *)bytes + SIZE_AT, seal, sizeof seal);
}

void *ferry_pack_end(ferry_writer *writer, size_t *size)
{
    char *bytes = ferry_writer_end(writer);
    *size = writer->bytes;
    if (bytes)
        ferry_pack_seal(bytes, *size);
    return bytes;
}

static void require(ferry_unpacker *from, bool condition)
{
    if (!condition && from->status == FERRY_OK)
        from->status = ferry_fail(FERRY_ERR_COMPILE, "it is damaged: its contents do not unpack.");
}

static const char *take(ferry_unpacker *from, size_t bytes)
{
    require(from, bytes <= from->left);
    if (from->status != FERRY_OK)
        return NULL;
    from->left -= bytes;
    from->at += bytes;
    return from->at - bytes;
}

uint64_t ferry_unpack_number(ferry_unpacker *from)
{
    uint64_t number = 0;
    const char *bytes = take(from, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return le64toh(number);
}

const char *ferry_unpack_text(ferry_unpacker *from)
{
    const char *text = take(from, strnlen(from->at, from->left) + 1);
    return text ? text : "";
}

static ferry_status check_head(ferry_unpacker *from, const char *magic, uint64_t version)
{
    const char *bytes = from->at;
    size_t size = from->left;
    if (memcmp(bytes, magic, size < MAGIC_BYTES ? size : MAGIC_BYTES) != 0)
        return ferry_fail(FERRY_ERR_COMPILE,
                          "it is another kind of file, or damaged: it does not begin with %s.",
                          magic);
    if (size < FERRY_PACK_HEAD_BYTES)
        return ferry_fail(FERRY_ERR_COMPILE, "it is cut short, at %zu bytes.", size);
    take(from, MAGIC_BYTES);
    uint64_t found = ferry_unpack_number(from), whole = ferry_unpack_number(from);
    if (found != version)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "it has format version %" PRIu64
                          ", and this library reads version %" PRIu64 ".%s",
                          found, version, found > version ? " It is from a newer Ferry." : "");
    if (whole != size)
        return ferry_fail(FERRY_ERR_COMPILE,
                          "it is %s, or damaged: it has %zu bytes, and should have %" PRIu64 ".",
                          whole > size ? "cut short" : "too long", size, whole);
    if (ferry_unpack_number(from) != checksum_of(bytes, size))
        return ferry_fail(FERRY_ERR_COMPILE, "it is damaged: its checksum is wrong.");
    return FERRY_OK;
}

ferry_unpacker ferry_unpack_begin(const void *bytes, size_t size, const char *magic,
                                  uint64_t version)
{
    ferry_unpacker from = {bytes, size, FERRY_OK};
    from.status = check_head(&from, magic, version);
    return from;
}

static void unpack_kernel(ferry_unpacker *from, ferry_binary *binary)
{
    ferry_param params[FERRY_MAX_ARGS];
    ferry_param_detail details[FERRY_MAX_ARGS];
    ferry_kernel_info info = {.struct_bytes = sizeof info, .details = details};
    const char *name = ferry_unpack_text(from);
    const char *symbol = ferry_unpack_text(from);
    info.static_local_bytes = ferry_unpack_number(from);
    size_t group_limit = ferry_unpack_number(from);
    info.params = ferry_unpack_number(from) ? params : NULL;
    info.param_count = ferry_unpack_number(from);
    require(from, info.param_count <= FERRY_MAX_ARGS);
    for (size_t i = 0; i < info.param_count && from->status == FERRY_OK; i++) {
        details[i].name = ferry_unpack_text(from);
        params[i].kind = (uint32_t)ferry_unpack_number(from);
        params[i].bytes = (uint32_t)ferry_unpack_number(from);
        details[i].number = (uint32_t)ferry_unpack_number(from);
        uint64_t access = ferry_unpack_number(from);
        details[i].is_read = access & IS_READ;
        details[i].is_written = access & IS_WRITTEN;
    }
    if (from->status == FERRY_OK)
        from->status = ferry_binary_add_kernel(binary, name, symbol, &info);
    if (from->status == FERRY_OK)
        binary->kernels[binary->kernel_count - 1].group_limit = group_limit;
}

void ferry_unpack_binary(ferry_unpacker *from, ferry_binary *binary)
{
    for (uint64_t left = ferry_unpack_number(from); left > 0 && from->status == FERRY_OK; left--)
        unpack_kernel(from, binary);
    const char *log = ferry_unpack_text(from);
    size_t code_bytes = ferry_unpack_number(from);
    const char *code = take(from, code_bytes);
    if (code)
        from->status = ferry_binary_set_code(binary, code, code_bytes);
    if (from->status == FERRY_OK)
        from->status = ferry_binary_set_log(binary, log, SIZE_MAX);
}

ferry_status ferry_unpack_end(ferry_unpacker *from)
{
    require(from, from->left == 0);
    return from->status;
}
