/* The test-only plugin: devices in host memory, which a test shapes, watches and makes fail.
 *
 * A test links this library and lists it in a plugins.conf, so both see the one `fake`. Commands
 * take effect at once, but count as unfinished while `holds_work` is set. The plugin checks the
 * core against the rules of <ferry/plugin.h>, and keeps the first that is broken. */
#ifndef TESTS_DRIVERS_FAKE_H
#define TESTS_DRIVERS_FAKE_H

#include <ferry/plugin.h>

enum { FAKE_MAX_DEVICES = 4 };

typedef enum fake_object {
    FAKE_DEVICE,
    FAKE_MEMORY,
    FAKE_QUEUE,
    FAKE_EVENT,
    FAKE_PROGRAM,
    FAKE_KERNEL,
    FAKE_OBJECT_KINDS,
} fake_object;

typedef struct fake_state {
    /* ---- Set by the test. The core reads the first four once for each plugins.conf. ---- */
    ferry_plugin table;
    size_t device_count;
    ferry_device_info infos[FAKE_MAX_DEVICES]; /* memory_bytes is enforced */
    ferry_plugin_traits traits;

    bool holds_work; /* work finishes only when something waits for it, or at fake_finish_work */

    /* Counts down at each call that can fail, or only at those to `fail_slot`. The call that takes
     * it to 0 fails with `fail_status`. To fail each call in turn, try 1, 2, 3... until
     * `failed_slot` stays NULL. */
    size_t fail_countdown;
    const char *fail_slot;
    ferry_status fail_status;

    /* ---- Set by the plugin ---- */
    const char *failed_slot;
    const char *broken_rule;
    size_t calls; /* that can fail */
    size_t waits; /* calls that had to block for unfinished work */
    size_t live[FAKE_OBJECT_KINDS], created[FAKE_OBJECT_KINDS];
    size_t launches;
    ferry_plugin_launch last_launch; /* its `args` are the next field, whose pointers dangle */
    ferry_plugin_arg last_args[FERRY_MAX_ARGS];
} fake_state;

FERRY_API extern fake_state fake;

/* Back to the whole table, one GPU with every capability but images, and counts of zero. */
FERRY_API void fake_reset(void);

FERRY_API void fake_finish_work(void);
FERRY_API size_t fake_live_objects(void);

/* Source that holds "#error" does not compile. Any other has these kernels, which do nothing:
 *   nothing()
 *   use(pointer)
 *   tile(local, local)      with FAKE_STATIC_LOCAL_BYTES
 *   big(a value of FAKE_BIG_BYTES)
 *   fault()                 loses the device, which the next wait reports
 * The library's algorithms load, and do nothing too. */
enum { FAKE_STATIC_LOCAL_BYTES = 1024, FAKE_BIG_BYTES = 2000 };

#endif
