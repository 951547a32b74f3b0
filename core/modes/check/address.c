/* Addresses that a device cannot follow, in data that goes to it. Bytes have no type, so this is a
 * guess, and it is made narrow enough that ordinary data does not trip it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/arith.h"
#include "base/log.h"
#include "base/process.h"
#include "checker.h"
#include "memory/table.h"
#include "program/program.h"

/* An array of structs shows its pointers early, and each further word is one more chance to err. */
enum { SCANNED_BYTES = 4096 };

/* Heaps, stacks and libraries lie above 2^46. A word whose low half is small is more likely two
 * 32-bit numbers, or one and its padding. */
bool ferry_checker_looks_like_address(uint64_t word)
{
    return word >> 46 != 0 && word >> 48 == 0 && (uint32_t)word >> 16 != 0;
}

/* What is wrong with the word as a pointer on this device, or NULL. The end of an allocation counts
 * as inside it. */
static const char *objection_to(const ferry_device *device, uint64_t word)
{
    if (!ferry_checker_looks_like_address(word))
        return NULL;
    if (!ferry_table_covers(word - 1, word + 1))
        return ferry_process_can_read(word)
                   ? "an ordinary host address, which a kernel cannot follow. Put "
                     "what it points to in memory from ferry_alloc"
                   : NULL;
    return device->info->has_usm ? NULL
                                 : "a Ferry address, which a kernel on a device without has_usm "
                                   "cannot follow. Pass it with ferry_arg_ptr";
}

static void scan(const ferry_device *device, const char *what, const void *data, size_t bytes)
{
    uint64_t word;
    for (size_t at = 0; at + sizeof word <= ferry_min(bytes, SCANNED_BYTES); at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        const char *objection = objection_to(device, word);
        if (objection) {
            ferry_log(FERRY_LOG_WARNING,
                      "FERRY_CHECK: %s holds %#" PRIx64 " at byte offset %zu: %s.", what, word, at,
                      objection);
            return;
        }
    }
}

void ferry_checker_upload(const ferry_device *device, const void *data, size_t bytes)
{
    char what[128];
    snprintf(what, sizeof what, "a copy of %zu bytes to %s", bytes, device->info->selector);
    scan(device, what, data, bytes);
}

void ferry_checker_values(const ferry_kernel *kernel, const ferry_plugin_launch *request)
{
    for (size_t i = 0; i < request->arg_count; i++) {
        if (request->args[i].kind != FERRY_ARG_VALUE)
            continue;
        char what[256];
        snprintf(what, sizeof what, "kernel '%.200s': argument %zu", kernel->name, i);
        scan(kernel->program->device, what, request->args[i].value, request->args[i].bytes);
    }
}
