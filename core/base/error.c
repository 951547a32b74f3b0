#include "error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A message lives here, so that running out of memory can be reported. One that does not fit, such
 * as a compiler's log, is also kept whole on the heap until the thread ends. */
static _Thread_local char short_message[sizeof((ferry_attempt){0}.short_message)];
static pthread_key_t long_message;
static bool has_long_message;

__attribute__((constructor)) static void create_key(void)
{
    has_long_message = pthread_key_create(&long_message, free) == 0;
}

static void keep_long_message(char *text)
{
    free(pthread_getspecific(long_message));
    if (pthread_setspecific(long_message, text) != 0)
        free(text);
}

ferry_status ferry_set_error(ferry_status status, const char *format, ...)
{
    char start[sizeof short_message], *whole = NULL;
    va_list args;
    va_start(args, format);
    int length = vsnprintf(start, sizeof start, format, args);
    va_end(args);
    if (has_long_message) {
        va_start(args, format);
        if (length >= (int)sizeof start && vasprintf(&whole, format, args) < 0)
            whole = NULL;
        va_end(args);
        keep_long_message(whole);
    }
    memcpy(short_message, start, sizeof start);
    return status;
}

void ferry_attempt_begin(ferry_attempt *attempt)
{
    memcpy(attempt->short_message, short_message, sizeof short_message);
    attempt->long_message = has_long_message ? pthread_getspecific(long_message) : NULL;
    if (attempt->long_message)
        pthread_setspecific(long_message, NULL);
}

ferry_status ferry_attempt_end(ferry_attempt *attempt, ferry_status status)
{
    if (status != FERRY_OK) {
        free(attempt->long_message);
        return status;
    }
    memcpy(short_message, attempt->short_message, sizeof short_message);
    if (has_long_message)
        keep_long_message(attempt->long_message);
    return FERRY_OK;
}

const char *ferry_last_error(void)
{
    const char *whole = has_long_message ? pthread_getspecific(long_message) : NULL;
    return whole ? whole : short_message;
}

const char *ferry_status_name(ferry_status status)
{
    static const char *const names[] = {
        "FERRY_OK",         "FERRY_ERR_INVALID",   "FERRY_ERR_UNAVAILABLE", "FERRY_ERR_UNSUPPORTED",
        "FERRY_ERR_LIMIT",  "FERRY_ERR_NO_MEMORY", "FERRY_ERR_COMPILE",     "FERRY_ERR_DEVICE_LOST",
        "FERRY_ERR_DRIVER",
    };
    return (size_t)status < FERRY_COUNT(names) ? names[status] : "unknown status";
}

ferry_status ferry_require_zeros(const char *call, const uint64_t *reserved, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        if (reserved[i] != 0)
            return ferry_fail(
                FERRY_ERR_INVALID,
                "%s: reserved[%zu] is not zero. Zero the whole descriptor; or, if the "
                "program was built for a later Ferry, upgrade this one (%s).",
                call, i, ferry_version());
    return FERRY_OK;
}

ferry_status ferry_multiply(const char *what, size_t a, size_t b, size_t *out)
{
    if (__builtin_mul_overflow(a, b, out))
        return ferry_fail(FERRY_ERR_INVALID, "%s: the size %zu x %zu overflows.", what, a, b);
    return FERRY_OK;
}
