/* A selector is refused with a reason, or means what its plain spelling in capitals does. */
#include "fuzz.h"

#include <ctype.h>

#include "backend/selector.h"

static void spell(const ferry_selector *selector, char *text)
{
    static const char *const wishes[] = {"", " : gpu", " : cpu", " : "};
    char *end = text;
    *end = '\0';
    for (size_t i = 0; i < selector->count; i++) {
        const ferry_preference *one = &selector->preferences[i];
        end += sprintf(end, "%s%s%s", i ? ", " : "", one->backend, wishes[one->wish]);
        if (one->wish == FERRY_WISH_INDEX)
            end += sprintf(end, "%zu", one->index);
    }
    for (; text < end; text++)
        *text = (char)(*text == '_' ? '-' : toupper(*text));
}

static void check_spelling(const ferry_selector *parsed)
{
    char text[FERRY_MAX_PREFERENCES * 2 * FERRY_NAME_CAPACITY];
    ferry_selector again;
    spell(parsed, text);
    if (strlen(text) > FERRY_MAX_SELECTOR_BYTES)
        return;
    HOLDS(ferry_selector_parse("it", text, &again) == FERRY_OK && again.count == parsed->count);
    for (size_t i = 0; i < again.count; i++) {
        const ferry_preference *a = &parsed->preferences[i], *b = &again.preferences[i];
        HOLDS(strcmp(a->backend, b->backend) == 0 && a->wish == b->wish && a->index == b->index);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_as_text(data, size);
    ferry_selector parsed;
    ferry_status status = ferry_selector_parse("the origin", text, &parsed);
    if (status == FERRY_OK) {
        check_spelling(&parsed);
    } else {
        HOLDS(status == FERRY_ERR_INVALID || status == FERRY_ERR_LIMIT);
        HOLDS(strstr(ferry_last_error(), "the origin") == ferry_last_error());
    }
    free(text);
    return 0;
}
