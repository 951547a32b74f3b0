#include "read_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "arith.h"
#include "error.h"

static ferry_status refuse(const char *path, int cause)
{
    return ferry_fail(cause == ENOMEM ? FERRY_ERR_NO_MEMORY : FERRY_ERR_INVALID,
                      "cannot read %s: %s.", path, strerror(cause));
}

static ferry_status read_stream(FILE *stream, const char *path, size_t limit, char **out,
                                size_t *bytes)
{
    struct stat file;
    size_t known = fstat(fileno(stream), &file) == 0 ? (size_t)file.st_size : 0;
    for (size_t room = known + 4096; known <= limit && !feof(stream); room *= 2) {
        char *larger = realloc(*out, room + 1);
        if (!larger)
            return ferry_fail_no_memory();
        *out = larger;
        known = *bytes += fread(larger + *bytes, 1, ferry_min(room, limit + 1) - *bytes, stream);
        larger[*bytes] = '\0';
        if (ferror(stream))
            return refuse(path, errno);
    }
    if (known > limit)
        return ferry_fail(FERRY_ERR_LIMIT, "%s is over the limit of %zu bytes.", path, limit);
    return FERRY_OK;
}

ferry_status ferry_read_file(const char *path, size_t limit, char **out, size_t *bytes)
{
    *out = NULL;
    *bytes = 0;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return refuse(path, errno);
    ferry_status status = read_stream(stream, path, limit, out, bytes);
    fclose(stream);
    if (status != FERRY_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}
