/* A user's formula and operator, as the source that comes before a skeleton's. */
#ifndef FERRY_CORE_OPS_USER_CODE_H
#define FERRY_CORE_OPS_USER_CODE_H

#include <ferry/host/formula.h>
#include <xxhash.h>

#include "device/device.h"

/* What becomes of a formula's value. */
typedef enum ferry_use {
    FERRY_USE_CONVERTED,
    FERRY_USE_STORED, /* the skeleton itself rounds it to a half */
    FERRY_USE_TESTED, /* it is 1 or 0 */
} ferry_use;

typedef struct ferry_user_code {
    const ferry_formula *formula; /* either may be NULL */
    const ferry_operator *custom;
    ferry_type type, dst_type; /* of their results; 0 for the operator's struct */
    ferry_use use;
    XXH128_hash_t digest;
} ferry_user_code;

static inline bool ferry_user_code_exists(const ferry_user_code *user)
{
    return user && (user->formula || user->custom);
}

/* Sets `digest`, from all the text and types that a skeleton's settings do not tell. */
void ferry_user_code_digest(ferry_user_code *user);

/* Checks the text, and compiles it with the skeleton's source. */
ferry_status ferry_user_code_build(ferry_device *device, const ferry_user_code *user,
                                   const char *name, const char *skeleton, ferry_program **out);

#endif
