/* The syntax of a selector. */
#ifndef FERRY_CORE_BACKEND_SELECTOR_H
#define FERRY_CORE_BACKEND_SELECTOR_H

#include <ferry/host/device.h>

#include "base/text.h"

#define FERRY_MAX_PREFERENCES 32

typedef enum ferry_wish {
    FERRY_WISH_ANY,
    FERRY_WISH_GPU,
    FERRY_WISH_CPU,
    FERRY_WISH_INDEX,
} ferry_wish;

typedef struct ferry_preference {
    char backend[FERRY_NAME_CAPACITY];
    ferry_wish wish;
    size_t index;
} ferry_preference;

typedef struct ferry_selector {
    size_t count; /* 0 for a blank selector */
    ferry_preference preferences[FERRY_MAX_PREFERENCES];
} ferry_selector;

/* `origin` is what messages call the text. */
ferry_status ferry_selector_parse(const char *origin, const char *text, ferry_selector *selector);

#endif
