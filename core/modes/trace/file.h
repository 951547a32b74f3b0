/* The process's one trace file: a JSON array in the Trace Event Format, whole after each record. */
#ifndef FERRY_CORE_MODES_TRACE_FILE_H
#define FERRY_CORE_MODES_TRACE_FILE_H

#include <ferry/host/status.h>
#include <jansson.h>

/* Starts the file, unless that is the one in use. */
ferry_status ferry_trace_file_open(const char *path);

/* Takes over the record, which may be NULL. */
void ferry_trace_file_add(json_t *record);

#endif
