/* The `ferry` command: finds the subcommand. */
#include "command.h"

#include <ferry/ferry.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 32, MAX_TYPOS = 2 };

typedef struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} command;

static const command commands[] = {
    {"info", command_info, "list the backends and their devices"},
    {"compile", command_compile, "check portable kernels, or bundle them for every backend"},
#ifndef FERRY_LIBRARY_ONLY
    {"conform", command_conform, "test a device, and print a report for a bug report"},
    {"bench", command_bench, "check and time the algorithms on a device"},
    {"plan", command_plan, "show what fits in local memory, and its bank conflicts"},
#endif
    {NULL, NULL, NULL},
};

static void print_help(FILE *to)
{
    fputs("Usage: ferry COMMAND [OPTION]...\n"
          "Inspect and measure the devices that Ferry runs on.\n\n"
          "Commands:\n",
          to);
    for (const command *c = commands; c->name; c++)
        fprintf(to, "  %-15s%s\n", c->name, c->summary);
    fputs("\nOptions:\n"
          "  -h, --help     show this text; each command has its own\n"
          "  -V, --version  show the version of the library\n\n"
          "The exit status is 0 for success, 1 for a failure and 2 for a wrong command line.\n",
          to);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The letters to add, drop or change to make `name` of `typed`. */
static size_t count_typos(const char *typed, const char *name)
{
    size_t length = least(strlen(name), MAX_NAME), costs[MAX_NAME + 1];
    for (size_t i = 0; i <= length; i++)
        costs[i] = i;
    for (; *typed; typed++) {
        size_t diagonal = costs[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t changed = diagonal + (tolower((unsigned char)*typed) != name[i - 1]);
            diagonal = costs[i];
            costs[i] = least(changed, least(costs[i], costs[i - 1]) + 1);
        }
    }
    return costs[length];
}

static int refuse_unknown(const char *typed)
{
    const char *nearest = NULL;
    size_t fewest = MAX_TYPOS + 1;
    for (const command *c = commands; c->name; c++) {
        bool is_longer_form = strncmp(typed, c->name, strlen(c->name)) == 0;
        size_t typos = is_longer_form ? 1 : count_typos(typed, c->name);
        if (typos < fewest) {
            fewest = typos;
            nearest = c->name;
        }
    }
    if (nearest)
        return usage_error("ferry", "no command '%s'. Did you mean '%s'?", typed, nearest);
    return usage_error("ferry", "no %s '%s'", *typed == '-' ? "option" : "command", typed);
}

static int run_command(int argc, char **argv)
{
    for (const command *c = commands; c->name; c++) {
        if (strcmp(argv[0], c->name) == 0) {
            static char full_name[sizeof "ferry " + MAX_NAME];
            snprintf(full_name, sizeof full_name, "ferry %s", c->name);
            argv[0] = full_name;
            return c->run(argc, argv);
        }
    }
    return refuse_unknown(argv[0]);
}

static bool is_one_of(const char *word, const char *brief, const char *full)
{
    return strcmp(word, brief) == 0 || strcmp(word, full) == 0;
}

int main(int argc, char **argv)
{
    int status = EXIT_SUCCESS;
    if (argc < 2) {
        print_help(stderr);
        status = EXIT_USAGE;
    } else if (strcmp(argv[1], "help") == 0 && argc > 2) {
        char option[] = "--help";
        status = run_command(2, (char *[]){argv[2], option, NULL});
    } else if (is_one_of(argv[1], "-h", "--help") || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
    } else if (is_one_of(argv[1], "-V", "--version")) {
        printf("ferry %s\n", ferry_version());
    } else {
        status = run_command(argc - 1, argv + 1);
    }
    return flush_output(status);
}
