#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "base/read_file.h"
#include "config.h"

/* Where the installed plugins and plugins.conf are: `ferry` beside libferry, or in a build folder,
 * libferry's own folder. */
static char plugin_folder[PATH_MAX + sizeof "/ferry/plugins.conf"];

/* At load time, since the library's path may be relative to a directory that the program leaves. */
__attribute__((constructor)) static void find_plugin_folder(void)
{
    Dl_info self;
    char path[PATH_MAX];
    if (!dladdr(plugin_folder, &self) || !realpath(self.dli_fname, path))
        return;
    const char *folder = dirname(path);
    snprintf(plugin_folder, sizeof plugin_folder, "%s/ferry/plugins.conf", folder);
    bool is_installed = access(plugin_folder, F_OK) == 0;
    snprintf(plugin_folder, sizeof plugin_folder, "%s%s", folder, is_installed ? "/ferry" : "");
}

static char *join(const char *folder, const char *rest)
{
    char *path;
    return asprintf(&path, "%s/%s", folder, rest) < 0 ? NULL : path;
}

const char *ferry_absolute_folder(const char *variable)
{
    const char *folder = secure_getenv(variable);
    return folder && folder[0] == '/' ? folder : NULL;
}

static char *choose_path(const char *named)
{
    if (named) {
        char here[PATH_MAX];
        return named[0] != '/' && getcwd(here, sizeof here) ? join(here, named) : strdup(named);
    }
    const char *xdg = ferry_absolute_folder("XDG_CONFIG_HOME"),
               *home = ferry_absolute_folder("HOME");
    if (xdg || home) {
        char *own =
            xdg ? join(xdg, "ferry/plugins.conf") : join(home, ".config/ferry/plugins.conf");
        if (!own || access(own, F_OK) == 0)
            return own;
        free(own);
    }
    return join(plugin_folder, "plugins.conf");
}

ferry_status ferry_config_load(ferry_config *config)
{
    config->count = 0;
    config->path = NULL;
    const char *named;
    FERRY_TRY(ferry_text_path_variable("FERRY_PLUGINS_CONF", &named));
    config->path = choose_path(named);
    if (!config->path)
        return ferry_fail_no_memory();
    char *text;
    size_t bytes;
    ferry_status status = ferry_read_file(config->path, FERRY_MAX_CONFIG_BYTES, &text, &bytes);
    if (status != FERRY_OK)
        return ferry_fail(status, "%s FERRY_PLUGINS_CONF names the list of plugins to use.",
                          ferry_last_error());
    ferry_log(FERRY_LOG_INFO, "reading %s", config->path);
    status = ferry_config_parse(config, text, bytes);
    free(text);
    return status;
}

char *ferry_config_library_path(const ferry_config *config, const ferry_config_entry *entry)
{
    const char *library = entry->library, *home = ferry_absolute_folder("HOME");
    char *path;
    if (!library)
        return asprintf(&path, "%s/libferry_%s.so", plugin_folder, entry->name) < 0 ? NULL : path;
    if (library[0] == '/')
        return strdup(library);
    if (home && strncmp(library, "~/", 2) == 0)
        return join(home, library + 2);
    if (!strchr(library, '/'))
        return join(plugin_folder, library);
    const char *file = strrchr(config->path, '/');
    int folder = file ? (int)(file - config->path) : 0;
    return asprintf(&path, "%.*s/%s", folder, config->path, library) < 0 ? NULL : path;
}
