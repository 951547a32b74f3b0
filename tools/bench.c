/* `ferry bench`: the benchmark's table, on one device. */
#include "command.h"

#include "run.h"

#include <getopt.h>
#include <regex.h>
#include <stdlib.h>

static const char help[] =
    "Usage: ferry bench [OPTION]... [SELECTOR]\n"
    "Check each algorithm on a device, and show its speed as a share of the device's own\n"
    "copy speed. SELECTOR is a device as in FERRY_BACKEND, which is the default.\n\n"
    "  -s, --size BYTES  of each input, such as 64M (default: what suits the device)\n"
    "      --brief       one case of each algorithm\n"
    "      --json        print JSON\n"
    "  -h, --help        show this text\n\n"
    "The exit status is 1 if a kernel fails or gives a wrong result. A slow one is no failure.";

static const char brief_cases[] =
    "^(staged copy|permute f16.*|transpose f32, square|correlate RGB.*|stencil f32, radius 1|map "
    "f32.*|"
    "reduce f32|scan u32|select u32, 50.*|sort u32|histogram u8, uniform|lookup u8, 1-.*)$";

int command_bench(int argc, char **argv)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},
        {"brief", no_argument, NULL, 'B'},
        {"json", no_argument, NULL, 'J'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    bench_options options = {.mode = BENCH_TABLE, .rivals = {&bench_loop}, .rival_count = 1};
    bench_text why;
    static regex_t brief;
    for (int option; (option = getopt_long(argc, argv, "s:h", known, NULL)) != -1;) {
        switch (option) {
        case 's':
            if (!bench_parse_input_size(optarg, &options.size, &why))
                return usage_error(argv[0], "%s", why.text);
            break;
        case 'B':
            if (!options.filter && regcomp(&brief, brief_cases, REG_EXTENDED | REG_NOSUB) == 0)
                options.filter = &brief;
            break;
        case 'J': options.json = true; break;
        case 'h': puts(help); return EXIT_SUCCESS;
        default: return usage_hint(argv[0]);
        }
    }
    if (argc - optind > 1)
        return usage_error(argv[0], "unexpected argument '%s'", argv[optind + 1]);
    options.selectors[0] = argv[optind];
    return bench_run(&options);
}
