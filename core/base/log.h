#ifndef FERRY_CORE_BASE_LOG_H
#define FERRY_CORE_BASE_LOG_H

#include <ferry/host/log.h>
#include <stdatomic.h>

/* Without FERRY_LOG or a callback: 0, until the checked mode raises it. */
extern atomic_uint ferry_log_default_level;

void ferry_log(ferry_log_level level, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
