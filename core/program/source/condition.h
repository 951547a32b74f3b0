#ifndef FERRY_CORE_SOURCE_CONDITION_H
#define FERRY_CORE_SOURCE_CONDITION_H

#include "unit.h"

/* Whether the expression of an #if, with its macros expanded, is not 0. */
bool ferry_condition_holds(ferry_unit *unit, ferry_token directive, const ferry_tokens *expression);

#endif
