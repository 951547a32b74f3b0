#include "selector.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static bool parse_wish(const char *text, ferry_preference *preference)
{
    char word[FERRY_NAME_CAPACITY];
    if (!ferry_text_name(text, word))
        return false;
    size_t digits = strspn(word, "0123456789");
    if (strcmp(word, "gpu") == 0) {
        preference->wish = FERRY_WISH_GPU;
    } else if (strcmp(word, "cpu") == 0) {
        preference->wish = FERRY_WISH_CPU;
    } else if (digits <= 9 && word[digits] == '\0') {
        preference->wish = FERRY_WISH_INDEX;
        preference->index = strtoul(word, NULL, 10);
    } else {
        return false;
    }
    return true;
}

/* Returns what is wrong, or NULL. */
static const char *parse_preference(char *text, ferry_preference *preference)
{
    const char *backend = ferry_text_trim(strsep(&text, ":"));
    *preference = (ferry_preference){.wish = FERRY_WISH_ANY};
    if (!*backend)
        return "has no backend name";
    if (!ferry_text_name(backend, preference->backend))
        return "does not begin with a backend name, which is letters, digits and '_'";
    if (text && !parse_wish(ferry_text_trim(text), preference))
        return "needs a device index, 'gpu' or 'cpu' after the colon";
    return NULL;
}

ferry_status ferry_selector_parse(const char *origin, const char *text, ferry_selector *selector)
{
    char copy[FERRY_MAX_SELECTOR_BYTES + 1];
    size_t length = strnlen(text, sizeof copy);
    if (length == sizeof copy)
        return ferry_fail(FERRY_ERR_LIMIT, "%s is longer than the limit of %d bytes.", origin,
                          FERRY_MAX_SELECTOR_BYTES);
    memcpy(copy, text, length + 1);

    selector->count = 0;
    char *rest = ferry_text_trim(copy);
    if (!*rest)
        return FERRY_OK;
    while (rest) {
        if (selector->count == FERRY_MAX_PREFERENCES)
            return ferry_fail(FERRY_ERR_LIMIT, "%s has more than the limit of %d preferences.",
                              origin, FERRY_MAX_PREFERENCES);
        const char *fault =
            parse_preference(strsep(&rest, ","), &selector->preferences[selector->count++]);
        if (fault)
            return ferry_fail(FERRY_ERR_INVALID,
                              "%s '%s': preference %zu %s. Write a comma-separated list of "
                              "BACKEND[:INDEX|gpu|cpu].",
                              origin, text, selector->count, fault);
    }
    return FERRY_OK;
}
