#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/process.h"
#include "copy.h"
#include "device/queue.h"
#include "memory.h"
#include "pool.h"

struct ferry_buffer {
    ferry_block *block; /* NULL when empty */
    /* Stays pinned, so that Ferry memory which is freed too early is not reused and then written.
     */
    ferry_range write_back;

    LIST_ENTRY(ferry_buffer) tied; /* among those that have a write-back */
    bool is_saved;                 /* at exit: in `saved`, or in `write_back` if that is NULL */
    void *saved;
};

static pthread_mutex_t tied_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, ferry_buffer) tied_buffers;

static ferry_status copy_and_wait(ferry_device *device, ferry_range dst, ferry_range src,
                                  size_t bytes)
{
    FERRY_TRY(ferry_copy_ranges(device->own_queue, dst, src, bytes));
    return ferry_queue_finish(device->own_queue);
}

static ferry_status copy_in(ferry_block *block, const void *init)
{
    ferry_range from;
    FERRY_TRY(ferry_range_find("ferry_buffer_create: init", init, block->bytes, &from));
    ferry_status status = from.block ? ferry_device_settle(from.block->device) : FERRY_OK;
    if (status == FERRY_OK)
        status = copy_and_wait(block->device, ferry_range_of(block, 0), from, block->bytes);
    ferry_range_release(&from);
    return status;
}

static ferry_status fill_in(ferry_buffer *buffer, ferry_device *device,
                            const ferry_buffer_desc *desc)
{
    if (desc->bytes == 0)
        return FERRY_OK;
    FERRY_TRY(
        ferry_pool_get(device, FERRY_MEM_DEVICE, desc->bytes, FERRY_BLOCK_BUFFER, &buffer->block));
    if (desc->write_back)
        FERRY_TRY(ferry_range_find("ferry_buffer_create: write_back", desc->write_back, desc->bytes,
                                   &buffer->write_back));
    const void *init = desc->init || desc->is_overwritten ? desc->init : desc->write_back;
    return init ? copy_in(buffer->block, init) : FERRY_OK;
}

static void release(ferry_buffer *buffer)
{
    ferry_range_release(&buffer->write_back);
    ferry_block_free(buffer->block);
    free(buffer);
}

ferry_status ferry_buffer_create(ferry_device *device, const ferry_buffer_desc *desc,
                                 ferry_buffer **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(device));
    ferry_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return ferry_fail_no_memory();
    ferry_status status = fill_in(buffer, device, desc);
    if (status == FERRY_OK && !(*out = ferry_handle_issue(FERRY_HANDLE_BUFFER, buffer)))
        status = FERRY_ERR_NO_MEMORY;
    if (status != FERRY_OK) {
        release(buffer);
        return status;
    }
    if (buffer->write_back.address) {
        pthread_mutex_lock(&tied_lock);
        LIST_INSERT_HEAD(&tied_buffers, buffer, tied);
        pthread_mutex_unlock(&tied_lock);
    }
    return FERRY_OK;
}

void *ferry_buffer_address(const ferry_buffer *buffer)
{
    buffer = ferry_handle_object(FERRY_HANDLE_BUFFER, buffer);
    return buffer && buffer->block ? buffer->block->address : NULL;
}

static ferry_status copy_out(ferry_block *block, void *address)
{
    ferry_range target;
    FERRY_TRY(ferry_range_find("ferry_buffer_destroy: write_back", address, block->bytes, &target));
    ferry_status status = ferry_device_settle(block->device);
    if (status == FERRY_OK)
        status = copy_and_wait(block->device, target, ferry_range_of(block, 0), block->bytes);
    ferry_range_release(&target);
    return status;
}

/* Ordinary memory is not written yet. If the buffer is never destroyed, it may be a dead stack. */
void ferry_buffers_save(void)
{
    pthread_mutex_lock(&tied_lock);
    for (ferry_buffer *buffer = LIST_FIRST(&tied_buffers); buffer;
         buffer = LIST_NEXT(buffer, tied)) {
        void *target = buffer->write_back.address;
        if (!buffer->write_back.block)
            target = buffer->saved = malloc(buffer->block->bytes);
        buffer->is_saved = target && copy_out(buffer->block, target) == FERRY_OK;
    }
    pthread_mutex_unlock(&tied_lock);
}

static ferry_status write_back_without_driver(const ferry_buffer *buffer)
{
    if (!buffer->is_saved || ferry_process_forked())
        return ferry_process_check();
    if (buffer->saved)
        memcpy(buffer->write_back.address, buffer->saved, buffer->block->bytes);
    return FERRY_OK;
}

static ferry_status write_back(ferry_buffer *buffer)
{
    pthread_mutex_lock(&tied_lock);
    LIST_REMOVE(buffer, tied);
    pthread_mutex_unlock(&tied_lock);
    return copy_out(buffer->block, buffer->write_back.address);
}

ferry_status ferry_buffer_destroy(ferry_buffer *buffer)
{
    if (!buffer)
        return FERRY_OK;
    buffer = ferry_handle_revoke(FERRY_HANDLE_BUFFER, buffer);
    if (!buffer)
        return ferry_fail(FERRY_ERR_INVALID, "%s: the buffer was already destroyed.", __func__);
    if (ferry_process_lacks_drivers()) {
        ferry_note_late_free(ferry_buffer_address(buffer));
        return buffer->write_back.address ? write_back_without_driver(buffer) : FERRY_OK;
    }
    ferry_status status = buffer->write_back.address ? write_back(buffer) : FERRY_OK;
    release(buffer);
    return status;
}
