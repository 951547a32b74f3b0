#ifndef FERRY_CORE_SOURCE_DIAGNOSTICS_H
#define FERRY_CORE_SOURCE_DIAGNOSTICS_H

#include "unit.h"

/* Writes what a compiler said of portable source in the user's terms: with the names as they were
 * typed, and with the user's own lines in place of the preprocessed ones and their columns. */
void ferry_diagnostics_write(const ferry_unit *unit, const char *log, FILE *out);

#endif
