/* The backends that plugins.conf lists, for programs that show or choose devices themselves. */
#ifndef FERRY_HOST_BACKEND_H
#define FERRY_HOST_BACKEND_H

#include <ferry/host/program.h>

FERRY_BEGIN_DECLS

typedef struct ferry_backend_info { /* owned by the library, valid until exit; grows at its end */
    size_t struct_bytes;
    const char *name;    /* "NAME:0" up to "NAME:device_count - 1" are its selectors */
    const char *library; /* the plugin's path */
    const char *config;  /* the path of the plugins.conf that lists it */
    const char *reason;  /* why it has no device, and what to do; "" when it has one */
    size_t device_count;
    bool enabled; /* in plugins.conf */
    bool loaded;  /* the plugin itself, which may still lack a driver or a device */
} ferry_backend_info;

/* The number of sections in plugins.conf. Loads no plugin. */
FERRY_API ferry_status ferry_backend_count(size_t *out);

/* Loads the backend at `index` in plugins.conf's order and describes it. A backend that cannot load
 * is not a failure of this call: `reason` says why. */
FERRY_API ferry_status ferry_backend_query(size_t index, const ferry_backend_info **out);

typedef struct ferry_kernel_list { /* made by the library; grows at its end */
    size_t struct_bytes;
    const ferry_kernel_info *const *kernels; /* max_group_items and required_group are 0 */
    size_t kernel_count;
    const char *log; /* the compiler's warnings, or "" */
} ferry_kernel_list;

/* Compiles portable source only to check it, and lists its kernels. It blocks, and uses no cache.
 * `backend` is a name in plugins.conf. Its compiler targets a typical device and needs no driver;
 * where the compiler comes with a device, as on OpenCL, this opens the one that the name selects.
 *
 * An unknown or disabled backend, or a missing plugin or compiler, is FERRY_ERR_UNAVAILABLE.
 * Another format, or a plugin that takes no portable source, is FERRY_ERR_UNSUPPORTED. Code that
 * does not build is FERRY_ERR_COMPILE, as are tables too large for some devices. The caller
 * destroys the list. */
FERRY_API ferry_status ferry_backend_compile(const char *backend, const ferry_program_desc *desc,
                                             ferry_kernel_list **out);

FERRY_API void ferry_kernel_list_destroy(ferry_kernel_list *list);

FERRY_END_DECLS
#endif
