/* Memory. Every allocation has an address, on every device, and arithmetic on it works. Memory that
 * Ferry allocated or imported is "Ferry memory"; the rest of the process's is "ordinary". */
#ifndef FERRY_HOST_MEMORY_H
#define FERRY_HOST_MEMORY_H

#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

#define FERRY_MAX_PATTERN_BYTES 256

/* Kernels can use all three kinds. The host may touch the last two, while no queued work does. */
typedef enum ferry_mem_kind {
    FERRY_MEM_DEVICE,
    FERRY_MEM_HOST,   /* pinned, for fast copies; needs has_host_mem */
    FERRY_MEM_SHARED, /* moves to whoever uses it; needs has_shared_mem */
} ferry_mem_kind;

/* Allocates uninitialised memory, aligned to 128 bytes or more. 0 bytes gives NULL. More than
 * max_alloc_bytes is FERRY_ERR_LIMIT, and a kind that the device lacks FERRY_ERR_UNSUPPORTED. More
 * than memory_bytes in all is FERRY_ERR_NO_MEMORY, even where the driver would overcommit. */
FERRY_API ferry_status ferry_alloc(ferry_device *device, ferry_mem_kind kind, size_t bytes,
                                   void **out);

/* Frees what ferry_alloc returned, or NULL. The memory is reused only when every queue has passed
 * this point, and the call does not wait for that. Any other address is FERRY_ERR_INVALID. */
FERRY_API ferry_status ferry_free(void *address);

/* Freed memory is pooled for later allocations. This waits for the work that still uses it, and
 * gives it back to the driver. ferry_alloc does the same before it reports FERRY_ERR_NO_MEMORY. */
FERRY_API ferry_status ferry_device_trim(ferry_device *device);

/* Asynchronous between Ferry memories of the queue's device, of any kind. Either side may be
 * ordinary memory, or another device's; the call then returns when the copy is done. The work
 * on all that other device's queues comes first. Overlap is FERRY_ERR_INVALID. */
FERRY_API ferry_status ferry_copy(ferry_queue *queue, void *dst, const void *src, size_t bytes);

typedef struct ferry_copy_2d_desc {
    void *dst;
    const void *src;
    size_t rows, row_bytes;
    size_t dst_pitch, src_pitch; /* bytes from one row to the next; 0 for packed rows */
    uint64_t reserved[4];
} ferry_copy_2d_desc;

/* ferry_copy for rows, with the same rules. The bytes between rows are left alone, and the two
 * sides may interleave as long as they share no byte. */
FERRY_API ferry_status ferry_copy_2d(ferry_queue *queue, const ferry_copy_2d_desc *desc);

/* Writes `count` copies of the pattern to Ferry memory, at any alignment. Asynchronous. The pattern
 * is host memory of up to FERRY_MAX_PATTERN_BYTES, and the call copies it. */
FERRY_API ferry_status ferry_fill(ferry_queue *queue, void *dst, const void *pattern,
                                  size_t pattern_bytes, size_t count);

/* A buffer is device memory tied to host data. `init` and `write_back` may be ordinary memory or
 * Ferry memory of any kind. */
typedef struct ferry_buffer_desc {
    size_t bytes;
    const void *init; /* copied in by create; may be NULL */
    void *write_back; /* may be NULL, or the same as init; must stay valid until destroy */
    /* Without `init`, a buffer starts as a copy of `write_back`, so that bytes which no kernel
     * writes come back as they were. This promises that all are written, and saves that copy. */
    bool is_overwritten;
    uint64_t reserved[3];
} ferry_buffer_desc;

/* Blocks until the data is copied. If that is Ferry memory, its device's queued work comes first.
 */
FERRY_API ferry_status ferry_buffer_create(ferry_device *device, const ferry_buffer_desc *desc,
                                           ferry_buffer **out);

/* Usable wherever device memory is, but for ferry_free. NULL for NULL or an empty buffer. */
FERRY_API void *ferry_buffer_address(const ferry_buffer *buffer);

/* Waits for the work on all the device's queues and writes the buffer back, if it has a
 * `write_back`. The buffer is destroyed whatever the status, which says whether the data arrived.
 */
FERRY_API ferry_status ferry_buffer_destroy(ferry_buffer *buffer);

FERRY_END_DECLS
#endif
