/* ferry-bench: the command line. */
#include "run.h"

#include "terminal.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PROGRAM "ferry-bench"

static const bench_rival *const built_rivals[] = {BENCH_RIVALS};
#define RIVAL_COUNT (sizeof built_rivals / sizeof built_rivals[0])

typedef struct command_line {
    bench_options options;
    regex_t filter;
    bool wants_help, chose_rivals;
} command_line;

static void print_help(void)
{
    puts("Usage: " PROGRAM " [OPTION]... [table | sweep | sizes | CASE... | -]\n"
         "Time and check Ferry's algorithms, as shares of the device's copy speed.\n\n"
         "  table   the shapes that have a target of their own (the default)\n"
         "  sweep   random cases of a quarter of the size or more, the worst first\n"
         "  sizes   each algorithm from 1 KiB up to the size\n"
         "  CASE    an algorithm and its settings: transpose rows=1000 cols=3 elem=4\n"
         "  -       cases from standard input, one a line\n\n"
         "  -d, --device SELECTOR  repeat it to compare devices (default: FERRY_BACKEND)\n"
         "  -s, --size BYTES       of the copy and the table's inputs (default: 1G if it suits)\n"
         "  -f, --filter REGEX     only the cases whose name or settings match\n"
         "  -r, --repeats N        timed runs of each case (default: 5)\n"
         "  -n, --count N          cases in the sweep (default: 240)\n"
         "      --seed N           of the sweep (default: 0)\n"
         "  -w, --worst N          print only this many of the sweep's cases\n"
         "      --rival NAME       run only the rivals named, or 'none'; may be repeated\n"
         "      --json             print JSON\n"
         "  -o, --save FILE        write the JSON to a file as well\n"
         "  -h, --help\n\n"
         "Algorithms and their settings, each written NAME=VALUE:");
    bench_case_print_syntax(stdout);
    fputs("\nRivals in this build:", stdout);
    for (size_t i = 0; i < RIVAL_COUNT; i++)
        printf(" %s", built_rivals[i]->name);
    putchar('\n');
}

static bool read_count(const char *option, const char *text, size_t most, size_t *out,
                       bench_text *why)
{
    return (bench_parse_size(text, out) && *out >= 1 && *out <= most) ||
           bench_say(why, "%s takes a number from 1 to %zu, not '%s'", option, most, text);
}

static bool choose_rival(bench_options *options, const char *name, bench_text *why)
{
    for (size_t i = 0; i < options->rival_count; i++)
        if (strcasecmp(options->rivals[i]->name, name) == 0)
            return true;
    for (size_t i = 0; i < RIVAL_COUNT; i++) {
        if (strcasecmp(built_rivals[i]->name, name) == 0) {
            options->rivals[options->rival_count++] = built_rivals[i];
            return true;
        }
    }
    return strcasecmp(name, "none") == 0 ||
           bench_say(why, "this build has no rival '%s'; -Dbench_rivals adds them", name);
}

static bool set_filter(command_line *line, const char *pattern, bench_text *why)
{
    if (line->options.filter)
        return bench_say(why, "give one --filter, with | between alternatives");
    int error = regcomp(&line->filter, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
    if (error) {
        char reason[100];
        regerror(error, &line->filter, reason, sizeof reason);
        return bench_say(why, "--filter '%s': %s", pattern, reason);
    }
    line->options.filter = &line->filter;
    return true;
}

static bool read_option(command_line *line, int option, const char *value, bench_text *why)
{
    bench_options *options = &line->options;
    switch (option) {
    case 'd':
        if (options->selector_count == BENCH_MAX_DEVICES)
            return bench_say(why, "at most %d devices can be compared", BENCH_MAX_DEVICES);
        options->selectors[options->selector_count++] = value;
        return true;
    case 's': return bench_parse_input_size(value, &options->size, why);
    case 'f': return set_filter(line, value, why);
    case 'r': return read_count("--repeats", value, BENCH_MAX_REPEATS, &options->repeats, why);
    case 'n': return read_count("--count", value, 100000, &options->sweep_count, why);
    case 'w': return read_count("--worst", value, 100000, &options->worst, why);
    case 'S':
        return bench_parse_size(value, &options->seed) ||
               bench_say(why, "--seed takes a number, not '%s'", value);
    case 'R': line->chose_rivals = true; return choose_rival(options, value, why);
    case 'J': options->json = true; return true;
    case 'o': options->save_path = value; return true;
    case 'h': line->wants_help = true; return true;
    default: return false; /* getopt_long has said why */
    }
}

static bool add_case(bench_cases *cases, const char *text, bench_text *why)
{
    bench_case c;
    bench_text reason;
    if (!bench_case_parse(text, &c, &reason))
        return bench_say(why, "%s, in '%s'", reason.text, text);
    bench_cases_add(cases, c);
    return true;
}

/* Blank lines, comments from # on, and a byte-order mark are passed over. */
static bool read_case_lines(bench_cases *cases, FILE *from, bench_text *why)
{
    char *line = NULL;
    size_t room = 0;
    bool ok = true;
    while (ok && getline(&line, &room, from) >= 0) {
        char *text = line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
        text += strspn(text, " \t");
        text[strcspn(text, "#\r\n")] = '\0';
        ok = !*text || add_case(cases, text, why);
    }
    free(line);
    return ok;
}

static bool is_setting(const char *word)
{
    return word[strcspn(word, " \t=")] == '=';
}

/* A case may be one argument or several: its settings follow it. */
static bool read_case_words(bench_cases *cases, char **words, bench_text *why)
{
    while (*words) {
        bench_text text;
        bench_say(&text, "%s", *words++);
        for (; *words && is_setting(*words); words++) {
            bench_text before = text;
            bench_say(&text, "%s %s", before.text, *words);
        }
        if (strlen(text.text) + 1 == sizeof text.text)
            return bench_say(why, "the case '%.40s...' is too long", text.text);
        if (!(strcmp(text.text, "-") == 0 ? read_case_lines(cases, stdin, why)
                                          : add_case(cases, text.text, why)))
            return false;
    }
    return true;
}

static bool read_mode(bench_options *options, char **words, bench_text *why)
{
    static const char *const modes[] = {"table", "sweep", "sizes"};
    if (!words[0])
        return true;
    for (options->mode = 0; options->mode < BENCH_GIVEN; options->mode++)
        if (strcmp(words[0], modes[options->mode]) == 0)
            return !words[1] || bench_say(why, "'%s' cannot follow %s", words[1], words[0]);
    return read_case_words(&options->given, words, why);
}

static bool read_command_line(command_line *line, int argc, char **argv, bench_text *why)
{
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'}, {"size", required_argument, NULL, 's'},
        {"filter", required_argument, NULL, 'f'}, {"repeats", required_argument, NULL, 'r'},
        {"count", required_argument, NULL, 'n'},  {"seed", required_argument, NULL, 'S'},
        {"worst", required_argument, NULL, 'w'},  {"rival", required_argument, NULL, 'R'},
        {"json", no_argument, NULL, 'J'},         {"save", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0},
    };
    bench_options *options = &line->options;
    for (int option; (option = getopt_long(argc, argv, "d:s:f:r:n:w:o:h", known, NULL)) != -1;)
        if (!read_option(line, option, optarg, why))
            return false;
    for (size_t i = 0; i < RIVAL_COUNT && !line->chose_rivals; i++)
        options->rivals[options->rival_count++] = built_rivals[i];
    if (line->wants_help)
        return true;
    if (!read_mode(options, argv + optind, why))
        return false;
    if (options->mode != BENCH_SWEEP && (options->sweep_count || options->seed || options->worst))
        return bench_say(why, "--count, --seed and --worst are for the sweep");
    return true;
}

int main(int argc, char **argv)
{
    command_line line = {0};
    bench_text why = {""};
    int status = EXIT_SUCCESS;
    if (!read_command_line(&line, argc, argv, &why))
        status = why.text[0] ? usage_error(PROGRAM, "%s", why.text) : usage_hint(PROGRAM);
    else if (line.wants_help)
        print_help();
    else
        status = bench_run(&line.options);
    if (line.options.filter)
        regfree(&line.filter);
    free(line.options.given.at);
    return flush_output(status);
}
