/* `ferry compile`: gathers what each backend's compiler says as JSON, and prints that or text. */
#include "bundle_file.h"
#include "command.h"

#include <err.h>
#include <ferry/ferry.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: ferry compile [OPTION]... FILE\n"
    "Check portable kernels with the compiler of each backend that has one here, and show their\n"
    "parameters and static local memory. It needs no GPU. #include \"...\" finds the files beside\n"
    "FILE.\n\n"
    "  -o, --output BUNDLE        write one file that every backend loads; a header if .h or .hpp\n"
    "      --depfile FILE         with -o: write the files that it needs, as a rule of make\n"
    "      --fast-math            trade the last bits of floats, NaN and infinity for speed\n"
    "  -D, --define NAME[=VALUE]  define a macro\n"
    "  -b, --backend NAME         check only this backend, and fail without its compiler; "
    "repeatable\n"
    "      --werror               fail if a compiler warns\n"
    "  -q, --quiet                print only warnings and errors\n"
    "      --json                 print JSON\n"
    "  -h, --help                 show this text\n\n"
    "The exit status is 1 if a compiler refuses the file, if a kernel's parameters differ among\n"
    "backends, or if there is no compiler at all.";

typedef struct request {
    const char *path, *output, *depfile, **defines, **backends;
    size_t define_count, backend_count;
    bool as_json, is_strict, is_quiet, fast_math;
} request;

typedef struct findings {
    json_t *backends;
    size_t compiled, failed;
    bool fails_on_warning;
} findings;

static json_t *describe_kernel(const ferry_kernel_info *kernel)
{
    static const char *const kinds[] = {
        [FERRY_PARAM_UNKNOWN] = "unknown", [FERRY_PARAM_PTR] = "pointer",
        [FERRY_PARAM_VALUE] = "value",     [FERRY_PARAM_LOCAL] = "local",
        [FERRY_PARAM_IMAGE] = "image",     [FERRY_PARAM_IMAGE_ARRAY] = "image_array",
    };
    json_t *params = kernel->params ? json_array() : json_null();
    for (size_t i = 0; kernel->params && i < kernel->param_count; i++) {
        ferry_param param = kernel->params[i];
        const char *kind = kinds[param.kind < sizeof kinds / sizeof *kinds ? param.kind : 0];
        json_t *bytes = param.kind == FERRY_PARAM_VALUE ? json_integer(param.bytes) : NULL;
        json_array_append_new(params, json_pack("{ss so* so ss*}", "kind", kind, "bytes", bytes,
                                                "name", json_text(kernel->details[i].name), "type",
                                                ferry_number_name(kernel->details[i].number)));
    }
    return json_pack("{so so sI}", "name", json_text(kernel->name), "params", params,
                     "static_local_bytes", (json_int_t)kernel->static_local_bytes);
}

/* The first backend that has a kernel of this name. */
static const json_t *earlier_form(const findings *found, const json_t *kernel, const char **backend)
{
    for (size_t b = 0; b < json_array_size(found->backends); b++) {
        const json_t *kernels = json_object_get(json_array_get(found->backends, b), "kernels");
        *backend = json_member_text(json_array_get(found->backends, b), "name");
        for (size_t k = 0; k < json_array_size(kernels); k++)
            if (json_equal(json_object_get(json_array_get(kernels, k), "name"),
                           json_object_get(kernel, "name")))
                return json_array_get(kernels, k);
    }
    return NULL;
}

/* A compiler may know less of a type than another, so only kinds and sizes count. */
static bool have_same_params(const json_t *one, const json_t *other)
{
    const json_t *a = json_object_get(one, "params"), *b = json_object_get(other, "params");
    bool are_same = json_typeof(a) == json_typeof(b) && json_array_size(a) == json_array_size(b);
    for (size_t i = 0; are_same && i < json_array_size(a); i++) {
        const json_t *x = json_array_get(a, i), *y = json_array_get(b, i);
        are_same = json_equal(json_object_get(x, "kind"), json_object_get(y, "kind")) &&
                   json_integer_value(json_object_get(x, "bytes")) ==
                       json_integer_value(json_object_get(y, "bytes"));
    }
    return are_same;
}

/* Why the backend fails although its compiler took the source, or NULL. */
static json_t *objection_to(const findings *found, const json_t *kernels, const char *log)
{
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const char *backend;
        const json_t *kernel = json_array_get(kernels, i);
        const json_t *earlier = earlier_form(found, kernel, &backend);
        if (earlier && !have_same_params(earlier, kernel))
            return json_sprintf("the parameters of kernel '%s' are not those that it has on %s, so "
                                "no one launch suits both.",
                                json_member_text(kernel, "name"), backend);
    }
    return found->fails_on_warning && *log ? json_string("it has warnings, under --werror.") : NULL;
}

/* Returns false if the request itself is wrong, which no other backend would take either. */
static bool check_backend(findings *found, const char *name, bool is_required,
                          const ferry_program_desc *desc)
{
    ferry_kernel_list *list;
    ferry_status status = ferry_backend_compile(name, desc, &list);
    if (status == FERRY_ERR_INVALID)
        return false;
    bool is_absent = status == FERRY_ERR_UNAVAILABLE || status == FERRY_ERR_UNSUPPORTED;
    json_t *kernels = json_array();
    for (size_t i = 0; list && i < list->kernel_count; i++)
        json_array_append_new(kernels, describe_kernel(list->kernels[i]));
    json_t *message =
        list ? objection_to(found, kernels, list->log) : json_text(ferry_last_error());
    const char *outcome = "skipped";
    if (!message) {
        outcome = "compiled";
        found->compiled++;
    } else if (is_required || !is_absent) {
        outcome = "failed";
        found->failed++;
    }
    json_array_append_new(found->backends,
                          json_pack("{so ss so so so}", "name", json_text(name), "outcome", outcome,
                                    "message", message ? message : json_string(""), "warnings",
                                    json_text(list ? list->log : ""), "kernels", kernels));
    ferry_kernel_list_destroy(list);
    return true;
}

static bool check_backends(findings *found, const request *asked, const ferry_program_desc *desc)
{
    size_t count = asked->backend_count;
    if (count == 0 && ferry_backend_count(&count) != FERRY_OK)
        return false;
    for (size_t i = 0; i < count; i++) {
        const ferry_backend_info *listed = NULL;
        if (asked->backend_count == 0 && ferry_backend_query(i, &listed) != FERRY_OK)
            return false;
        if (!check_backend(found, listed ? listed->name : asked->backends[i], !listed, desc))
            return false;
    }
    return true;
}

static void print_kernel(const json_t *kernel)
{
    const json_t *params = json_object_get(kernel, "params");
    printf("  %s(%s", json_member_text(kernel, "name"),
           json_is_null(params) ? "parameters that cannot be launched" : "");
    for (size_t i = 0; i < json_array_size(params); i++) {
        const json_t *param = json_array_get(params, i), *bytes = json_object_get(param, "bytes");
        printf("%s%s", i ? ", " : "", json_member_text(param, "kind"));
        if (bytes)
            printf("[%lld]", json_integer_value(bytes));
    }
    printf("): %lld bytes of static local memory\n",
           json_integer_value(json_object_get(kernel, "static_local_bytes")));
    for (size_t i = 0; i < json_array_size(params); i++) {
        const json_t *param = json_array_get(params, i);
        const char *kind = json_member_text(param, "kind"), *type = json_member_text(param, "type");
        printf("%s%s %s%s%s", i ? ", " : "    ", type ? type : kind,
               type && strcmp(kind, "pointer") == 0 ? "*" : "", json_member_text(param, "name"),
               i + 1 < json_array_size(params) ? "" : "\n");
    }
}

static void print_backend(const json_t *backend, bool is_quiet)
{
    const char *outcome = json_member_text(backend, "outcome");
    const json_t *kernels = json_object_get(backend, "kernels");
    if (is_quiet && strcmp(outcome, "failed") != 0) {
        fputs(json_member_text(backend, "warnings"), stderr);
        return;
    }
    print_styled(STYLE_BOLD, "%s: ", json_member_text(backend, "name"));
    if (strcmp(outcome, "compiled") == 0) {
        print_styled(STYLE_GOOD, "compiled%s\n",
                     json_array_size(kernels) ? "" : ", with no kernel");
        for (size_t i = 0; i < json_array_size(kernels); i++)
            print_kernel(json_array_get(kernels, i));
    } else if (strcmp(outcome, "skipped") == 0) {
        printf("skipped\n  %s\n", json_member_text(backend, "message"));
    } else {
        print_styled(STYLE_BAD, "failed\n");
        fflush(stdout);
        fprintf(stderr, "%s\n", json_member_text(backend, "message"));
    }
    fflush(stdout);
    fputs(json_member_text(backend, "warnings"), stderr);
}

/* Gives the targets that it has code for, or NULL after printing why it failed. */
static json_t *write_bundle(const request *asked, const ferry_program_desc *desc,
                            const findings *found)
{
    const char **names = must_have(calloc(found->compiled, sizeof *names));
    for (size_t i = 0, count = 0; count < found->compiled; i++)
        if (strcmp(json_member_text(json_array_get(found->backends, i), "outcome"), "compiled") ==
            0)
            names[count++] = json_member_text(json_array_get(found->backends, i), "name");
    ferry_bundle *bundle;
    json_t *targets = NULL;
    if (ferry_bundle_create(desc, names, found->compiled, &bundle) != FERRY_OK)
        warnx("%s", ferry_last_error());
    else if (bundle_file_write(bundle, asked->output, asked->depfile))
        targets = must_have(json_array());
    for (size_t i = 0; targets && bundle->targets[i]; i++)
        json_array_append_new(targets, json_text(bundle->targets[i]));
    ferry_bundle_destroy(bundle);
    free((void *)names);
    return targets;
}

static void print_findings(const request *asked, const findings *found, json_t *targets)
{
    if (asked->as_json) {
        print_json(json_pack("{so sO sO*}", "file", json_text(asked->path), "backends",
                             found->backends, "targets", targets));
        return;
    }
    for (size_t i = 0; i < json_array_size(found->backends); i++)
        print_backend(json_array_get(found->backends, i), asked->is_quiet);
    if (!targets || asked->is_quiet)
        return;
    printf("%s has the source, and %s", asked->output,
           json_array_size(targets) ? "code for" : "no compiled code");
    for (size_t i = 0; i < json_array_size(targets); i++)
        printf("%s %s", i ? "," : "", json_string_value(json_array_get(targets, i)));
    putchar('\n');
}

static int compile(const request *asked)
{
    ferry_program_desc desc = {.path = asked->path,
                               .defines = asked->defines,
                               .define_count = asked->define_count,
                               .fast_math = asked->fast_math};
    findings found = {.backends = must_have(json_array()), .fails_on_warning = asked->is_strict};
    bool is_checked = check_backends(&found, asked, &desc);
    bool is_good = is_checked && found.compiled > 0 && found.failed == 0;
    json_t *targets = is_good && asked->output ? write_bundle(asked, &desc, &found) : NULL;
    if (is_checked)
        print_findings(asked, &found, targets);
    else
        warnx("%s", ferry_last_error());
    fflush(stdout);
    if (is_checked && found.compiled + found.failed == 0)
        warnx("no backend has a compiler here, so %s was not checked", asked->path);
    is_good &= targets || !asked->output;
    json_decref(targets);
    json_decref(found.backends);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int parse_and_compile(int argc, char **argv, request *asked)
{
    static const struct option known[] = {
        {"define", required_argument, NULL, 'D'}, {"backend", required_argument, NULL, 'b'},
        {"werror", no_argument, NULL, 'W'},       {"json", no_argument, NULL, 'J'},
        {"output", required_argument, NULL, 'o'}, {"depfile", required_argument, NULL, 'M'},
        {"fast-math", no_argument, NULL, 'F'},    {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0},
    };
    for (int option; (option = getopt_long(argc, argv, "D:b:o:qh", known, NULL)) != -1;) {
        switch (option) {
        case 'D': asked->defines[asked->define_count++] = optarg; break;
        case 'b': asked->backends[asked->backend_count++] = optarg; break;
        case 'o': asked->output = optarg; break;
        case 'M': asked->depfile = optarg; break;
        case 'F': asked->fast_math = true; break;
        case 'q': asked->is_quiet = true; break;
        case 'W': asked->is_strict = true; break;
        case 'J': asked->as_json = true; break;
        case 'h': puts(help); return EXIT_SUCCESS;
        default: return usage_hint(argv[0]);
        }
    }
    if (optind == argc)
        return usage_error(argv[0], "name the file to compile");
    if (argc - optind > 1)
        return usage_error(argv[0], "unexpected argument '%s'", argv[optind + 1]);
    if (asked->depfile && !asked->output)
        return usage_error(argv[0], "--depfile needs --output");
    asked->path = argv[optind];
    return compile(asked);
}

int command_compile(int argc, char **argv)
{
    /* NVIDIA's OpenCL gives no warnings for source that its own cache has. */
    setenv("CUDA_CACHE_DISABLE", "1", true);
    const char **words = must_have(calloc(2 * (size_t)argc, sizeof *words));
    int status =
        parse_and_compile(argc, argv, &(request){.defines = words, .backends = words + argc});
    free((void *)words);
    return status;
}
