/* Sequences: commands that are recorded and checked once, then run many times at little cost. */
#ifndef FERRY_HOST_SEQUENCE_H
#define FERRY_HOST_SEQUENCE_H

#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

/* Makes a queue that records its commands and runs none. It takes launches, and copies, fills and
 * algorithms within the device's Ferry memory. Values and patterns are read now, and memory at
 * each run. Whatever would block or mark a point in time is FERRY_ERR_INVALID: a finish, an event,
 * an image transfer, ordinary memory or another device's, and running a sequence.
 * ferry_queue_destroy drops the recording. */
FERRY_API ferry_status ferry_sequence_begin(ferry_device *device, ferry_queue **recorder);

/* Turns a queue from ferry_sequence_begin into a sequence, and destroys it whatever the status. The
 * sequence keeps its programs and images alive, but not its memory: if some has been freed
 * already, the call is FERRY_ERR_INVALID. */
FERRY_API ferry_status ferry_sequence_end(ferry_queue *recorder, ferry_sequence **out);

/* Queues the recorded commands on any queue of the sequence's device, and returns. Runs of one
 * sequence never overlap: each waits for the one before. If memory that a command names has been
 * freed, the call is FERRY_ERR_INVALID and nothing runs. */
FERRY_API ferry_status ferry_sequence_run(ferry_queue *queue, ferry_sequence *sequence);

/* Runs that are already queued survive it. */
FERRY_API void ferry_sequence_destroy(ferry_sequence *sequence);

FERRY_END_DECLS
#endif
