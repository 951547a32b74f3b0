/* Checks of a user's text that the library is to put inside source of its own. */
#ifndef FERRY_CORE_PROGRAM_SOURCE_EXPRESSION_H
#define FERRY_CORE_PROGRAM_SOURCE_EXPRESSION_H

#include <ferry/host/program.h>

/* That it is not empty, and cannot end the expression that it stands in. */
ferry_status ferry_expression_check(const ferry_header *text);

/* What keeps it from being a variable's name, as in "is a keyword"; or NULL. */
ferry_status ferry_name_fault(const char *name, const char **fault);

#endif
