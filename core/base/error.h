/* Recording a failure, and the small checks that every public call begins with. */
#ifndef FERRY_CORE_BASE_ERROR_H
#define FERRY_CORE_BASE_ERROR_H

#include <ferry/host/status.h>

#define FERRY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* ferry_launch is compiled as one piece with all that it calls. This keeps a large function that
 * not every launch reaches out of it. */
#define FERRY_OUT_OF_LINE __attribute__((noinline))

/* Returns from the caller unless `call` succeeds. */
#define FERRY_TRY(call)                 \
    do {                                \
        ferry_status failure_ = (call); \
        if (failure_ != FERRY_OK)       \
            return failure_;            \
    } while (0)

/* Sets this thread's message, which may itself be one of the arguments, and returns `status`. */
ferry_status ferry_set_error(ferry_status status, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

/* The same, in a form from which a static analyser can see the result. */
#define ferry_fail(status, ...) (ferry_set_error(status, __VA_ARGS__), (ferry_status)(status))
#define ferry_fail_no_memory() ferry_fail(FERRY_ERR_NO_MEMORY, "the host is out of memory.")

/* For work that may fail and still let the call succeed, as when one backend gives way to the next.
 * If the attempt ends with FERRY_OK, the thread has its earlier message again, at the same address.
 * Attempts may nest. */
typedef struct ferry_attempt {
    char short_message[512];
    char *long_message;
} ferry_attempt;

void ferry_attempt_begin(ferry_attempt *attempt);
ferry_status ferry_attempt_end(ferry_attempt *attempt, ferry_status status);

#define FERRY_REQUIRE(pointer)                                                           \
    do {                                                                                 \
        if (!(pointer))                                                                  \
            return ferry_fail(FERRY_ERR_INVALID, "%s: %s is NULL.", __func__, #pointer); \
    } while (0)

/* For a result that a refused call leaves zero. */
#define FERRY_REQUIRE_OUT(out) \
    do {                       \
        FERRY_REQUIRE(out);    \
        *(out) = 0;            \
    } while (0)

#define FERRY_REQUIRE_DESC(desc)                                                                   \
    do {                                                                                           \
        FERRY_REQUIRE(desc);                                                                       \
        FERRY_TRY(ferry_require_zeros(__func__, (desc)->reserved, FERRY_COUNT((desc)->reserved))); \
    } while (0)

ferry_status ferry_require_zeros(const char *call, const uint64_t *reserved, size_t count);

/* a * b, or FERRY_ERR_INVALID naming `what` when that overflows. */
ferry_status ferry_multiply(const char *what, size_t a, size_t b, size_t *out);

#endif
