#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "backend.h"
#include "base/arith.h"
#include "base/error.h"
#include "base/log.h"
#include "binary.h"

static const ferry_host host = {
    .struct_bytes = sizeof host,
    .fail = ferry_set_error,
    .log = ferry_log,
    .binary_set_code = ferry_binary_set_code,
    .binary_add_kernel = ferry_binary_add_kernel,
    .binary_set_log = ferry_binary_set_log,
};

static const char *missing_slot(const ferry_plugin *table)
{
#define SLOT(name)                 \
    {                              \
#name, table->name != NULL \
    }
    const struct {
        const char *name;
        bool is_set;
    } required[] = {
        SLOT(attach),         SLOT(device_count), SLOT(device_describe), SLOT(device_open),
        SLOT(device_close),   SLOT(memory_alloc), SLOT(memory_free),     SLOT(queue_create),
        SLOT(queue_destroy),  SLOT(queue_finish), SLOT(queue_wait),      SLOT(copy),
        SLOT(launch),         SLOT(event_record), SLOT(event_wait),      SLOT(event_elapsed),
        SLOT(event_destroy),  SLOT(program_load), SLOT(program_destroy), SLOT(kernel_create),
        SLOT(kernel_destroy),
    };
#undef SLOT
    for (size_t i = 0; i < FERRY_COUNT(required); i++)
        if (!required[i].is_set)
            return required[i].name;
    if (table->graph_begin && !(table->graph_end && table->graph_launch && table->graph_destroy))
        return !table->graph_end      ? "graph_end"
               : !table->graph_launch ? "graph_launch"
                                      : "graph_destroy";
    return table->target_describe && !table->target_suits ? "target_suits" : NULL;
}

static ferry_status adopt_table(const char *path, const ferry_plugin *theirs, ferry_plugin *table)
{
    if (!theirs)
        return ferry_fail(FERRY_ERR_UNAVAILABLE, "%s gives no table of functions.", path);
    if (theirs->abi != FERRY_PLUGIN_ABI)
        return ferry_fail(FERRY_ERR_UNAVAILABLE,
                          "%s has plugin ABI version %u, and Ferry %s needs %d. Rebuild the plugin "
                          "against this Ferry.",
                          path, theirs->abi, ferry_version(), FERRY_PLUGIN_ABI);
    memset(table, 0, sizeof *table);
    memcpy(table, theirs,
           ferry_round_down(ferry_min(theirs->struct_bytes, sizeof *table), sizeof(void *)));
    const char *missing = missing_slot(table);
    if (missing)
        return ferry_fail(FERRY_ERR_UNAVAILABLE,
                          "%s is incomplete: its table of %u bytes lacks the required slot '%s'.",
                          path, theirs->struct_bytes, missing);
    return FERRY_OK;
}

/* The dynamic loader maps such a file without looking, and the process dies of SIGBUS. */
static bool is_cut_off(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ElfW(Ehdr) file;
    ElfW(Phdr) segment;
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    bool is_elf = pread(fd, &file, sizeof file, 0) == sizeof file &&
                  memcmp(file.e_ident, ELFMAG, SELFMAG) == 0 && file.e_phentsize == sizeof segment;
    bool is_whole = true;
    for (size_t i = 0; is_elf && is_whole && i < file.e_phnum; i++)
        is_whole = pread(fd, &segment, sizeof segment,
                         (off_t)(file.e_phoff + i * sizeof segment)) == sizeof segment &&
                   ferry_add_sat(segment.p_offset, segment.p_filesz) <= size;
    close(fd);
    return !is_whole;
}

ferry_status ferry_plugin_load(ferry_backend *backend)
{
    const char *path = backend->info.library;
    if (access(path, F_OK) != 0)
        return ferry_fail(
            FERRY_ERR_UNAVAILABLE,
            "its plugin %s does not exist. Build and install Ferry with this backend, "
            "or correct 'library' in plugins.conf.",
            path);
    if (is_cut_off(path))
        return ferry_fail(FERRY_ERR_UNAVAILABLE, "its plugin %s is cut off. Install it again.",
                          path);
    /* Never unmapped: drivers leave threads and exit handlers behind. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return ferry_fail(FERRY_ERR_UNAVAILABLE,
                          "its plugin does not load: %s. If that names a missing library, install "
                          "the package that has it.",
                          dlerror());
    const ferry_plugin *(*entry)(void);
    *(void **)&entry = dlsym(library, "ferry_plugin_entry");
    if (!entry)
        return ferry_fail(FERRY_ERR_UNAVAILABLE,
                          "%s is not a Ferry plugin: it exports no ferry_plugin_entry.", path);
    FERRY_TRY(adopt_table(path, entry(), &backend->table));
    backend->advice = dlsym(library, "ferry_plugin_advice");
    backend->table.attach(&host);
    ferry_log(FERRY_LOG_INFO, "loaded %s", path);
    return FERRY_OK;
}
