/* A plugins.conf is refused with its line, or means the same indented and with Windows' habits. */
#include "fuzz.h"

#include "backend/config.h"

static ferry_status parse(const char *text, size_t bytes, ferry_config *config)
{
    *config = (ferry_config){.path = strdup("file")};
    return ferry_config_parse(config, text, bytes);
}

static void check_resaved(const uint8_t *data, size_t size, const ferry_config *config)
{
    char *text = malloc(4 * size + 4);
    HOLDS(text);
    char *end = stpcpy(text, ferry_text_bom((const char *)data, size) ? "" : "\xef\xbb\xbf");
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n' && !ferry_text_bom((const char *)data + i + 1, size - i - 1))
            end = stpcpy(end, "\r\n\t");
        else
            *end++ = (char)data[i];
    }
    ferry_config again;
    HOLDS(parse(text, (size_t)(end - text), &again) == FERRY_OK && again.count == config->count);
    for (size_t i = 0; i < again.count; i++) {
        const ferry_config_entry *a = &config->entries[i], *b = &again.entries[i];
        HOLDS(*a->name && strcmp(a->name, b->name) == 0 && a->enabled == b->enabled);
        HOLDS(a->library ? b->library && strcmp(a->library, b->library) == 0 : !b->library);
    }
    ferry_config_release(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ferry_config config;
    ferry_status status = parse((const char *)data, size, &config);
    if (status != FERRY_OK) {
        HOLDS(status == FERRY_ERR_INVALID || status == FERRY_ERR_LIMIT);
        HOLDS(strncmp(ferry_last_error(), "file:", 5) == 0);
        HOLDS(strtoul(ferry_last_error() + 5, NULL, 10) - 1 < size);
    } else if (size < FERRY_MAX_CONFIG_LINE - 4) {
        check_resaved(data, size, &config);
    }
    ferry_config_release(&config);
    return 0;
}
