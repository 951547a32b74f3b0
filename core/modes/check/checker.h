/* The checked mode, FERRY_CHECK=1. A device has a checker only while the mode is on. */
#ifndef FERRY_CORE_MODES_CHECK_CHECKER_H
#define FERRY_CORE_MODES_CHECK_CHECKER_H

#include <sys/queue.h>

#include "device/queue.h"
#include "memory/block.h"
#include "program/source/outline.h"

#include <ferry/device/check_report.h>

typedef struct ferry_checker {
    ferry_device *device;
    LIST_ENTRY(ferry_checker) among_open;

    /* For all that follows. It may be taken under a queue's lock, so whoever holds it speaks to the
     * plugin directly. */
    pthread_mutex_t lock;
    ferry_plugin_queue *queue;
    TAILQ_HEAD(ferry_blocks, ferry_block) blocks, held; /* live and freed; the newest first */
    size_t block_count, held_count, held_bytes;
    ferry_plugin_memory report; /* allocated with the first program that needs it */
    uint64_t report_address;    /* as kernels see it; 0 until then */
    ferry_kernel *probe;
} ferry_checker;

/* These two do nothing when the mode is off. The first refuses a FERRY_CHECK that is mistyped. */
ferry_status ferry_checker_open(ferry_device *device);
void ferry_checker_close(ferry_device *device);

/* The hooks. Memory gets room for guards outside what `block->memory` describes, and with its life
 * is listed and, unless imported, poisoned and guarded (guard.c). Data on its way to the device
 * draws a warning for an address that cannot be followed there (address.c). */
ferry_status ferry_checker_alloc(ferry_block *block);
ferry_status ferry_checker_block_born(ferry_block *block);
void ferry_checker_block_died(ferry_block *block);
void ferry_checker_hold_back(ferry_block *block);
void ferry_checker_release_held(ferry_device *device);
void ferry_checker_upload(const ferry_device *device, const void *data, size_t bytes);
bool ferry_checker_instrument(void *device, ferry_outline *outline, FILE *preface);
ferry_submit ferry_checker_submit;

/* These queue work on the checker's own queue, and the third waits for it. It passes on a failure
 * that came before, and waits even then, since the work may use the caller's memory (checker.c). */
ferry_status ferry_checker_copy(ferry_checker *checker, const ferry_plugin_memory *memory,
                                size_t offset, void *host, size_t bytes, bool to_device);
ferry_status ferry_checker_fill(ferry_checker *checker, const ferry_plugin_memory *memory,
                                size_t offset, uint32_t word, size_t count);
ferry_status ferry_checker_finish(ferry_checker *checker, ferry_status so_far);

/* Gives the checker its report block, if it has none yet (channel.c). */
ferry_status ferry_checker_open_report(ferry_checker *checker);

/* Tells the kernel about to run what it needs to know, and afterwards fetches what it found. */
ferry_status ferry_checker_send_facts(ferry_checker *checker, const ferry_command *command);
ferry_status ferry_checker_read_outcome(ferry_checker *checker, ferry_check_outcome *outcome);

/* Fails, with the cause, if the kernel broke a rule (finding.c). */
ferry_status ferry_checker_explain(const ferry_kernel *kernel, const ferry_plugin_launch *request,
                                   const ferry_check_outcome *outcome);

/* Fails if a guard of any live block has changed, and mends them all (guard.c). */
ferry_status ferry_checker_verify_guards(ferry_checker *checker, const ferry_kernel *kernel,
                                         const ferry_plugin_launch *request);

/* Fails if freed memory has changed (held.c). */
ferry_status ferry_checker_verify_held(ferry_checker *checker, const ferry_kernel *kernel,
                                       const ferry_plugin_launch *request);
ferry_status ferry_checker_poison(ferry_checker *checker, const ferry_block *block);

bool ferry_checker_looks_like_address(uint64_t word);

/* Warns of an address that the device could not follow in a by-value argument (address.c). */
void ferry_checker_values(const ferry_kernel *kernel, const ferry_plugin_launch *request);

/* What is left of a watched checker's device is printed at exit (leaks.c). */
void ferry_checker_watch(ferry_checker *checker);
void ferry_checker_forget(ferry_checker *checker);

#endif
