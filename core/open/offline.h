/* Compiling portable source for a backend rather than for a device. */
#ifndef FERRY_CORE_OPEN_OFFLINE_H
#define FERRY_CORE_OPEN_OFFLINE_H

#include "backend/backend.h"
#include "backend/binary.h"

/* Checks the descriptor, as `call`, and gives the size of its code. */
ferry_status ferry_offline_check(const char *call, const ferry_program_desc *desc,
                                 size_t *code_bytes);

/* A loaded backend that takes portable source, by its name as it was typed. */
ferry_status ferry_offline_backend(const char *typed, ferry_backend **out);

typedef struct ferry_offline_job {
    ferry_backend *backend;
    const ferry_program_desc *desc;
    size_t code_bytes;
    ferry_device *device; /* or NULL, for the plugin's `target` */
    size_t target;
    bool prints; /* a result */
} ferry_offline_job;

/* Fills an empty binary, which the caller releases whether or not this succeeds. */
ferry_status ferry_offline_compile(ferry_offline_job *job, ferry_binary *binary);

#endif
