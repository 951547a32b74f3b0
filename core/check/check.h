/* The checked mode, FERRY_CHECK=1, as the rest of the core sees it. A device has a checker only
 * while the mode is on, and the calls that take a device or its children need one. */
#ifndef FERRY_CORE_CHECK_CHECK_H
#define FERRY_CORE_CHECK_CHECK_H

#include "../block.h"
#include "../program/source/outline.h"
#include "../queue.h"

typedef struct ferry_checker ferry_checker;

/* What the environment says now. A device keeps what it said at its opening (checker.c). */
bool ferry_check_is_asked_for(void);

/* These two do nothing when the mode is off. The first refuses a FERRY_CHECK that is mistyped. */
ferry_status ferry_checker_open(ferry_device *device);
void ferry_checker_close(ferry_device *device);

/* Whether the library's own kernels are to be built from source, to be checked like a user's. */
bool ferry_check_wants_source(const ferry_device *device);

/* memory_alloc, with room for guards outside what `block->memory` describes (guard.c). */
ferry_status ferry_check_alloc(ferry_block *block);

/* A block's life has started: it is listed and, unless imported, poisoned and guarded. */
ferry_status ferry_check_block_born(ferry_block *block);
void ferry_check_block_died(ferry_block *block);

/* The `instrument` of ferry_source_options, for a device (instrument.c). */
bool ferry_check_instrument(void *device, ferry_outline *outline, FILE *preface);

/* The plugin's launch slot, with every check around it (launch.c). */
ferry_status ferry_check_launch(ferry_plugin_queue *queue, const ferry_command *command);

/* Warns of an address that the device could not follow in data on its way there (address.c). */
void ferry_check_upload(const ferry_device *device, const void *data, size_t bytes);

/* Clean-up that comes too late in the exit to be done is still no leak. The second may be called
 * with the mode off (leaks.c). */
void ferry_check_forgive_handle(ferry_device *device);
void ferry_check_forgive_memory(const void *address);

#endif
