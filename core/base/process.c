#include "process.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "error.h"

/* Written only in the child, while it has one thread. */
static bool forked;
static atomic_bool exiting;

static void note_fork(void)
{
    forked = true;
}

static void register_handler(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

void ferry_process_watch(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handler);
}

bool ferry_process_forked(void)
{
    return forked;
}

void ferry_process_note_exit(void)
{
    exiting = true;
}

bool ferry_process_lacks_drivers(void)
{
    return forked || exiting;
}

ferry_status ferry_process_check(void)
{
    if (forked)
        return ferry_fail(FERRY_ERR_DEVICE_LOST,
                          "this process was forked after a device was opened, and GPU drivers do "
                          "not survive that. Fork first, or exec in the child.");
    if (exiting)
        return ferry_fail(
            FERRY_ERR_DEVICE_LOST,
            "the process is exiting, and its drivers have shut down. Only clean-up "
            "works now; for more, register the exit handler after ferry_device_open.");
    return FERRY_OK;
}

/* Linux reads the new signal mask before it refuses the action, so this changes nothing. Unlike
 * mincore it sees protection, and unlike process_vm_readv it can read what a device mapped. */
bool ferry_process_can_read(uintptr_t address)
{
    const long no_action = -1;
    const uintptr_t mask_bytes = 8, word = address - address % mask_bytes;
    return word != 0 &&
           (syscall(SYS_rt_sigprocmask, no_action, word, NULL, mask_bytes) == 0 || errno != EFAULT);
}
