/* FERRY_TRACE: each command runs between two events, and is written out once they are done. A
 * failure of the trace never fails a command. */
#ifndef FERRY_CORE_MODES_TRACE_TRACE_H
#define FERRY_CORE_MODES_TRACE_TRACE_H

#include "device/queue.h"

/* Sets the device's `trace`, if FERRY_TRACE asks for one. Needs the device's own queue. */
ferry_status ferry_trace_open(ferry_device *device);

/* For a device whose queues have finished. */
void ferry_trace_close(ferry_device *device);

#endif
