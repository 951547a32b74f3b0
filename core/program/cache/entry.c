#include "entry.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 2 };
static const char magic[8] = {'F', 'E', 'R', 'R', 'Y', 'B', 'I', 'N'};

typedef struct entry_head {
    char magic[8];
    uint64_t version;
    uint64_t checksum; /* of all that follows it */
    ferry_cache_key key;
    uint64_t kernel_count, code_bytes;
} entry_head;

/* Followed by the parameters, then the name and the symbol with their NULs. */
typedef struct kernel_head {
    uint64_t static_local_bytes;
    uint32_t has_params, param_count;
} kernel_head;

static uint64_t checksum_of(const char *bytes, size_t size)
{
    return XXH3_64bits(bytes + offsetof(entry_head, key), size - offsetof(entry_head, key));
}

void ferry_cache_entry_seal(void *bytes, size_t size)
{
    if (size < sizeof(entry_head))
        return;
    uint64_t checksum = checksum_of(bytes, size);
    memcpy((char *)bytes + offsetof(entry_head, checksum), &checksum, sizeof checksum);
}

static size_t kernel_bytes(const ferry_signature *kernel)
{
    return sizeof(kernel_head) + kernel->param_count * sizeof(ferry_param) + strlen(kernel->name) +
           strlen(kernel->symbol) + 2;
}

static char *write_kernel(char *at, const ferry_signature *kernel)
{
    kernel_head head = {kernel->static_local_bytes, kernel->has_params,
                        (uint32_t)kernel->param_count};
    at = mempcpy(at, &head, sizeof head);
    at = mempcpy(at, kernel->params, kernel->param_count * sizeof(ferry_param));
    at = stpcpy(at, kernel->name) + 1;
    return stpcpy(at, kernel->symbol) + 1;
}

void *ferry_cache_entry_write(const ferry_cache_key *key, const ferry_binary *binary, size_t *size)
{
    entry_head head = {.version = FORMAT_VERSION,
                       .key = *key,
                       .kernel_count = binary->kernel_count,
                       .code_bytes = binary->code_bytes};
    memcpy(head.magic, magic, sizeof magic);
    const char *log = binary->log ? binary->log : "";
    *size = sizeof head + strlen(log) + 1 + binary->code_bytes;
    for (size_t i = 0; i < binary->kernel_count; i++)
        *size += kernel_bytes(&binary->kernels[i]);
    char *bytes = malloc(*size);
    if (!bytes)
        return NULL;
    char *at = mempcpy(bytes, &head, sizeof head);
    for (size_t i = 0; i < binary->kernel_count; i++)
        at = write_kernel(at, &binary->kernels[i]);
    memcpy(stpcpy(at, log) + 1, binary->code, binary->code_bytes);
    ferry_cache_entry_seal(bytes, *size);
    return bytes;
}

typedef struct reader {
    const char *at;
    size_t left;
} reader;

static bool take(reader *from, void *out, size_t bytes)
{
    if (bytes > from->left)
        return false;
    memcpy(out, from->at, bytes);
    *from = (reader){from->at + bytes, from->left - bytes};
    return true;
}

static bool take_text(reader *from, const char **out)
{
    size_t bytes = strnlen(from->at, from->left) + 1;
    if (bytes > from->left)
        return false;
    *out = from->at;
    *from = (reader){from->at + bytes, from->left - bytes};
    return true;
}

static bool take_kernel(reader *from, ferry_binary *binary)
{
    kernel_head head;
    ferry_param params[FERRY_MAX_ARGS];
    const char *name, *symbol;
    if (!take(from, &head, sizeof head) || head.param_count > FERRY_MAX_ARGS ||
        !take(from, params, head.param_count * sizeof *params) || !take_text(from, &name) ||
        !take_text(from, &symbol))
        return false;
    ferry_kernel_info info = {.params = head.has_params ? params : NULL,
                              .param_count = head.param_count,
                              .static_local_bytes = head.static_local_bytes};
    return ferry_binary_add_kernel(binary, name, symbol, &info) == FERRY_OK;
}

static bool take_contents(reader *from, const entry_head *head, ferry_binary *binary)
{
    for (uint64_t i = 0; i < head->kernel_count; i++)
        if (!take_kernel(from, binary))
            return false;
    const char *log;
    return take_text(from, &log) && head->code_bytes == from->left &&
           ferry_binary_set_log(binary, log, SIZE_MAX) == FERRY_OK &&
           ferry_binary_set_code(binary, from->at, from->left) == FERRY_OK;
}

const char *ferry_cache_entry_read(const void *bytes, size_t size, const ferry_cache_key *key,
                                   ferry_binary *binary)
{
    reader from = {bytes, size};
    entry_head head;
    if (!take(&from, &head, sizeof head) || memcmp(head.magic, magic, sizeof magic) != 0)
        return "it is not an entry";
    if (head.version != FORMAT_VERSION)
        return "it has another format version";
    if (head.checksum != checksum_of(bytes, size))
        return "its checksum is wrong";
    if (memcmp(&head.key, key, sizeof *key) != 0)
        return "it is of another program";
    if (take_contents(&from, &head, binary))
        return NULL;
    ferry_binary_release(binary);
    return "its contents do not unpack";
}
