/* What makes portable source mean the same to every compiler. */
#ifndef FERRY_CORE_SOURCE_RULES_H
#define FERRY_CORE_SOURCE_RULES_H

#include "outline.h"

/* Refuses what would differ among backends, or build on only some (rules.c). */
void ferry_rules_check(ferry_outline *outline);

/* Respells what a compiler would read otherwise than C does (respell.c). */
void ferry_rules_respell(ferry_outline *outline);

/* Does both for the call of printf at this position (printf.c). */
void ferry_rules_printf(ferry_outline *outline, size_t at);

#endif
