/* Ferry's host API: run GPU kernels on OpenCL, CUDA or Level Zero, chosen at run time.
 *
 * These rules hold for every call, so the headers by topic do not repeat them.
 *
 * Failures     A call that fails returns a status and leaves a sentence in ferry_last_error(). A
 *              refused call changes nothing, and sets a handle that it would have returned to NULL.
 *              NULL for a required pointer is FERRY_ERR_INVALID.
 * Descriptors  A zero field means the default. `reserved` must be zero: later fields are cut from
 *              it. A descriptor is read during the call only.
 * Sizes        They are in bytes unless the name says otherwise. Size 0 succeeds and does nothing.
 * Lifetimes    A child keeps its parent alive, so objects may be destroyed in any order, and while
 *              queued work uses them. Destroying NULL does nothing. A destroyed handle is
 *              FERRY_ERR_INVALID; a call with no status treats it as NULL.
 * Threads      Any object may be used from any thread, and from several at once.
 * Faults       After a kernel fault, and in a child forked after a device was opened, calls return
 *              FERRY_ERR_DEVICE_LOST. Destroying and freeing still work. */
#ifndef FERRY_H
#define FERRY_H

#include <ferry/host/backend.h>
#include <ferry/host/bundle.h>
#include <ferry/host/correlate.h>
#include <ferry/host/device.h>
#include <ferry/host/image.h>
#include <ferry/host/interop.h>
#include <ferry/host/launch.h>
#include <ferry/host/log.h>
#include <ferry/host/memory.h>
#include <ferry/host/permute.h>
#include <ferry/host/plan.h>
#include <ferry/host/program.h>
#include <ferry/host/queue.h>
#include <ferry/host/sequence.h>
#include <ferry/host/sort.h>
#include <ferry/host/staging.h>
#include <ferry/host/status.h>
#include <ferry/host/typed.h>

#endif
