/* A vendor's library, opened when it is first needed so that the plugin loads without it. */
#ifndef FERRY_BACKENDS_COMMON_LIBRARY_H
#define FERRY_BACKENDS_COMMON_LIBRARY_H

#include "plugin_util.h"

typedef struct library_function {
    const char *name;
    void **slot;
} library_function;

typedef struct library {
    const char *file;
    const char
        *folders; /* between colons; searched after LD_LIBRARY_PATH, before the loader is asked */
    const char *need, *remedy; /* the two halves of the message when it does not load */
    const library_function *functions;
    size_t function_count;
    void *handle;
} library;

/* For a struct of pointers that a list of functions declares and fills. A vendor's header may map
 * a name to that of its current version, so the name is expanded. */
#define DECLARE_FUNCTION(name) __typeof__(name) *(name);
#define EXPANDED_NAME(name) #name

/* Loads it and fills the slots, unless that has been done. */
ferry_status library_open(library *wanted);

/* Its file's path, size and time. A build from the cache asks for no more, and loading a compiler
 * takes longer than that may, so a library in one of the folders is not loaded. */
ferry_status library_identify(library *wanted, char *text, size_t capacity);

#endif
