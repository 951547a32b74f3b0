/* C's preprocessor, for portable source. It is Ferry's own because the libraries for this read only
 * files, keep global state, and leak or exit on bad input. */
#ifndef FERRY_CORE_SOURCE_PREPROCESS_H
#define FERRY_CORE_SOURCE_PREPROCESS_H

#include "file.h"

/* The tokens of the unit's main file, after the macros of the standard headers, those in `target`
 * and the descriptor's defines. The caller frees them. */
void ferry_preprocess(ferry_unit *unit, const char *target, ferry_tokens *out);

#endif
