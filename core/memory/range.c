#include "range.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/process.h"
#include "device/device.h"
#include "table.h"

void ferry_range_release(ferry_range *range)
{
    ferry_block_unpin(range->block);
    range->block = NULL;
}

static ferry_status check_inside(const char *what, const ferry_block *block, const void *address,
                                 size_t bytes)
{
    size_t offset = (uintptr_t)address - block->start;
    if (block->role == FERRY_BLOCK_INTERNAL)
        return ferry_fail(FERRY_ERR_INVALID, "%s is %p, in memory that was freed.", what, address);
    if ((uintptr_t)address < block->start)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s begins %zu bytes before the start of the allocation at %p.", what,
                          -offset, (void *)block->address);
    if (offset == block->bytes)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s is just past the end of its allocation of %zu bytes.", what,
                          block->bytes);
    if (offset > block->bytes || bytes > block->bytes - offset)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s runs past the end of its allocation: %zu bytes at offset %zu, of %zu bytes in all.",
            what, bytes, offset, block->bytes);
    return FERRY_OK;
}

/* The address just after device memory is that allocation's end. Were it taken for ordinary
 * memory, the host would touch it. But the application's own mapping may begin there too: it shows
 * by being readable where the device's memory is not. */
FERRY_OUT_OF_LINE static ferry_found pin_device_block_ending_at(uintptr_t address,
                                                                ferry_block **block)
{
    if (ferry_table_pin(address - 1, address, block) == FERRY_FOUND_LIVE &&
        (*block)->memory.kind == FERRY_MEM_DEVICE &&
        (ferry_process_can_read(address - 1) || !ferry_process_can_read(address)))
        return FERRY_FOUND_LIVE;
    ferry_block_unpin(*block);
    *block = NULL;
    return FERRY_FOUND_NOTHING;
}

static ferry_status look_up(const char *what, const void *address, size_t bytes, ferry_range *range)
{
    uintptr_t start = (uintptr_t)address;
    *range = (ferry_range){.address = (char *)start}; /* NOLINT(performance-no-int-to-ptr) */
    if (bytes == 0)
        return FERRY_OK;
    if (!address)
        return ferry_fail(FERRY_ERR_INVALID, "%s is NULL.", what);
    ferry_found found = ferry_table_pin(start, start + 1, &range->block);
    if (found == FERRY_FOUND_NOTHING && bytes > (size_t)PTRDIFF_MAX - ferry_min(start, PTRDIFF_MAX))
        return ferry_fail(FERRY_ERR_INVALID, "%s: %zu bytes at %p run past the end of memory.",
                          what, bytes, address);
    if (found == FERRY_FOUND_NOTHING)
        found = pin_device_block_ending_at(start, &range->block);
    if (found == FERRY_FOUND_NOTHING)
        found = ferry_table_pin(start, start + bytes, &range->block);
    if (found == FERRY_FOUND_FREED)
        return ferry_fail(FERRY_ERR_INVALID, "%s is %p, in memory that was freed.", what, address);
    if (found == FERRY_FOUND_NOTHING)
        return FERRY_OK;
    range->offset = start - range->block->start;
    ferry_status status = check_inside(what, range->block, address, bytes);
    if (status != FERRY_OK)
        ferry_range_release(range);
    return status;
}

/* Memory that went back to its driver has left the table, and looks ordinary. */
static ferry_status check_reachable(const char *what, const void *address, size_t bytes)
{
    enum { SMALLEST_PAGE = 4096 };
    uintptr_t first = (uintptr_t)address, last = first + bytes - 1;
    if (ferry_process_can_read(first) &&
        (first / SMALLEST_PAGE == last / SMALLEST_PAGE || ferry_process_can_read(last)))
        return FERRY_OK;
    return ferry_fail(FERRY_ERR_INVALID,
                      "%s: the %zu bytes at %p are not Ferry memory, and cannot be read by the "
                      "host. They were freed, or the size is wrong, or they are device memory that "
                      "needs ferry_import.",
                      what, bytes, address);
}

ferry_status ferry_range_find(const char *what, const void *address, size_t bytes,
                              ferry_range *range)
{
    FERRY_TRY(look_up(what, address, bytes, range));
    return bytes == 0 || range->block ? FERRY_OK : check_reachable(what, address, bytes);
}

ferry_status ferry_range_find_on(const ferry_device *device, const char *what, const void *address,
                                 size_t bytes, ferry_range *range)
{
    FERRY_TRY(look_up(what, address, bytes, range));
    if (bytes == 0 || (range->block && range->block->device == device))
        return FERRY_OK;
    if (!range->block)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s is %p, which is not Ferry memory: it is an ordinary host pointer, or "
            "was freed. Get memory from ferry_alloc or a buffer, and copy the data there.",
            what, address);
    const char *owner = range->block->device->info->selector;
    ferry_range_release(range);
    return ferry_fail(
        FERRY_ERR_INVALID,
        "%s is memory of another device, %s, not of %s. Copy it over with ferry_copy.", what, owner,
        device->info->selector);
}

ferry_status ferry_range_check_host(const char *what, const void *address, size_t bytes)
{
    ferry_range range;
    FERRY_TRY(look_up(what, address, bytes, &range));
    bool is_on_device = range.block && range.block->memory.kind == FERRY_MEM_DEVICE;
    ferry_range_release(&range);
    if (is_on_device)
        return ferry_fail(FERRY_ERR_INVALID, "%s is device memory, and must be host memory.", what);
    return FERRY_OK;
}

ferry_status ferry_rows_describe(const char *what, const void *address, size_t rows,
                                 size_t row_bytes, size_t pitch, ferry_rows *out)
{
    *out = (ferry_rows){address, rows, row_bytes, pitch ? pitch : row_bytes, 0};
    if (out->pitch < row_bytes)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s has a pitch of %zu bytes, less than its row of %zu. A pitch is in "
                          "bytes, and 0 means packed.",
                          what, pitch, row_bytes);
    if (rows == 0 || row_bytes == 0)
        return FERRY_OK;
    out->extent = ferry_add_sat(ferry_mul_sat(rows - 1, out->pitch), row_bytes);
    if (out->extent == SIZE_MAX)
        return ferry_fail(FERRY_ERR_INVALID, "%s: the size of %zu rows of %zu bytes overflows.",
                          what, rows, out->pitch);
    return FERRY_OK;
}

/* Drops the rows that end at or before `address`. */
static void skip_rows_before(uintptr_t address, uintptr_t *start, ferry_rows *rows)
{
    size_t skipped = ferry_min((address - *start - rows->row_bytes) / rows->pitch + 1, rows->rows);
    rows->rows -= skipped;
    *start += rows->rows ? skipped * rows->pitch : 0;
}

ferry_status ferry_rows_check_apart(const char *what, ferry_rows a, ferry_rows b)
{
    uintptr_t a_start = (uintptr_t)a.address, b_start = (uintptr_t)b.address;
    if (a.extent == 0 || b.extent == 0)
        return FERRY_OK;
    /* With equal pitches, the rows meet within a few steps or never. */
    for (size_t steps = 0; a.rows && b.rows && (a.pitch != b.pitch || steps < 4); steps++) {
        if (a_start + a.row_bytes <= b_start)
            skip_rows_before(b_start, &a_start, &a);
        else if (b_start + b.row_bytes <= a_start)
            skip_rows_before(a_start, &b_start, &b);
        else
            return ferry_fail(FERRY_ERR_INVALID, "%s overlap, at %#zx. Use separate memory.", what,
                              ferry_max(a_start, b_start));
    }
    return FERRY_OK;
}
