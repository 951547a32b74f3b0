/* What the PNG examples' main functions share. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include "../common.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Ends the program with its usage, unless the arguments are two paths and then `third`, which is ""
 * or a space and a name. */
static inline void expect_arguments(int argc, char **argv, const char *third, const char *purpose)
{
    bool wants_help = argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
    if (argc == (*third ? 4 : 3) && !wants_help)
        return;
    fprintf(wants_help ? stdout : stderr,
            "Usage: %s INPUT.png OUTPUT.png%s\n%s\nFERRY_BACKEND chooses the device.\n",
            program_invocation_short_name, third, purpose);
    exit(wants_help ? EXIT_SUCCESS : EXIT_USAGE);
}

#endif
