#ifndef FERRY_CORE_MEMORY_MEMORY_H
#define FERRY_CORE_MEMORY_MEMORY_H

#include <ferry/host/memory.h>

ferry_status ferry_require_mem_kind(const ferry_device *device, ferry_mem_kind kind);

/* A free that comes too late in the exit to be done is still no leak. */
void ferry_note_late_free(const void *address);

/* Reads each buffer that has a write-back, for a destroy that comes that late (buffer.c). */
void ferry_buffers_save(void);

#endif
