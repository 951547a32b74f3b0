/* A backend: a section of plugins.conf, its plugin and its devices. It lives until exit. */
#ifndef FERRY_CORE_BACKEND_BACKEND_H
#define FERRY_CORE_BACKEND_BACKEND_H

#include <ferry/host/backend.h>
#include <ferry/plugin.h>

#include "config.h"

/* A device, open or not. */
typedef struct ferry_slot {
    ferry_device_info info;
    ferry_plugin_traits traits;
    size_t index;
    size_t memory_limit; /* SIZE_MAX when the plugin gives no memory_bytes */
    char selector[FERRY_NAME_CAPACITY + 24];
    ferry_device *open; /* under the backends' lock, like the next */
    bool has_exit_handler;
} ferry_slot;

typedef struct ferry_backend {
    ferry_backend_info info;
    ferry_plugin table; /* a copy, with the slots that an older plugin lacks left NULL */
    const char *advice; /* the plugin's, or NULL */
    ferry_slot *slots;
    _Atomic(char *) layer; /* <ferry/device.h> as one text, once a program has needed it */
    ferry_status status;   /* FERRY_OK once it has devices; else goes with info.reason */
    char name[FERRY_NAME_CAPACITY];
    char reason[1024];
    struct ferry_backend *next;
} ferry_backend;

/* One lock covers loading plugins and opening devices. The calls below need it. */
void ferry_backends_lock(void);
void ferry_backends_unlock(void);

/* Loads the entry's plugin and starts its driver, or tries again. Fails only for lack of memory:
 * a backend that is not usable has its status and reason. */
ferry_status ferry_backend_get(const ferry_config *config, const ferry_config_entry *entry,
                               ferry_backend **out);

/* Opens a plugin and checks its table (loader.c). */
ferry_status ferry_plugin_load(ferry_backend *backend);

#endif
