/* Drivers do not survive fork, and a child may inherit a held lock. So in a child forked after a
 * driver started, every call returns before it takes a lock, and clean-up does nothing. The same
 * holds late in the process's exit (open/exit.c). */
#ifndef FERRY_CORE_BASE_PROCESS_H
#define FERRY_CORE_BASE_PROCESS_H

#include <ferry/host/status.h>

/* Called before the first driver starts. */
void ferry_process_watch(void);

void ferry_process_note_exit(void);

bool ferry_process_forked(void);

/* In such a child, or that late. */
bool ferry_process_lacks_drivers(void);

/* FERRY_ERR_DEVICE_LOST when it lacks them. */
ferry_status ferry_process_check(void);

/* Whether the host can read the byte. It costs a system call, and touches nothing. */
bool ferry_process_can_read(uintptr_t address);

#endif
