/* A device's life. This layer alone knows all of its parts. */
#ifndef FERRY_CORE_OPEN_OPEN_H
#define FERRY_CORE_OPEN_OPEN_H

#include "device/device.h"

/* Opens the slot's device, or takes another reference to it. Needs the backends' lock. */
ferry_status ferry_device_acquire(ferry_backend *backend, ferry_slot *slot, ferry_device **out);

/* Drivers take themselves apart in exit handlers, and crash if work is still running or a call
 * comes afterwards. So Ferry waits for the work of each watched device first, and from just before
 * the drivers' handlers it answers without them. The first needs the backends' lock (exit.c). */
ferry_status ferry_exit_watch(ferry_device *device);
void ferry_exit_forget(ferry_device *device);

#endif
