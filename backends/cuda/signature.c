/* Kernel signatures, from the compiler. PTX names the kernels, but there a pointer looks like an
 * integer. So a second pass instantiates a template with a number for each parameter, its type
 * of number times 2^20 plus its size times 8 plus its kind, and the numbers are read back from the
 * instance's mangled name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/signature.h"
#include "backend.h"
#include "compiler.h"

_Static_assert(FERRY_PARAM_PTR == 1 && FERRY_PARAM_VALUE == 2 && FERRY_NUMBER_UNSIGNED == 0x100 &&
                   FERRY_NUMBER_SIGNED == 0x200 && FERRY_NUMBER_INTEGER == 0x300 &&
                   FERRY_NUMBER_FLOAT == 0x400,
               "the probe spells these out");

/* A type of <ferry/native.h> tells its own kind, as the size of its member type ferry_param_kind.
 */
static const char probe[] =
    "\ntemplate <class ferry_t> struct ferry_number {\n"
    "    static const unsigned ferry_value = 0;\n"
    "};\n"
    "template <class ferry_t> struct ferry_number<const ferry_t> : ferry_number<ferry_t> {};\n"
    "#define FERRY_NUMBER(type, kind) template <> struct ferry_number<type> { \\\n"
    "    static const unsigned ferry_value = (kind + sizeof(type)) << 20; };\n"
    "#define FERRY_INTEGER(type) FERRY_NUMBER(unsigned type, 0x100) FERRY_NUMBER(signed type, "
    "0x200)\n"
    "FERRY_INTEGER(char) FERRY_INTEGER(short) FERRY_INTEGER(int) FERRY_INTEGER(long)\n"
    "FERRY_INTEGER(long long) FERRY_NUMBER(bool, 0x100) FERRY_NUMBER(char, 0x300)\n"
    "FERRY_NUMBER(float, 0x400) FERRY_NUMBER(double, 0x400)\n"
    "template <class ferry_t> struct ferry_code {\n"
    "    template <class ferry_u> static typename ferry_u::ferry_param_kind &ferry_kind(int);\n"
    "    template <class ferry_u> static char (&ferry_kind(...))[2];\n"
    "    static const unsigned ferry_value = ferry_number<ferry_t>::ferry_value +\n"
    "        8 * sizeof(ferry_t) + sizeof(ferry_kind<ferry_t>(0));\n"
    "};\n"
    "template <class ferry_t> struct ferry_code<ferry_t *> {\n"
    "    static const unsigned ferry_value = ferry_number<ferry_t>::ferry_value + 1;\n"
    "};\n"
    "template <unsigned...> struct ferry_codes {};\n"
    "template <class... ferry_t>\n"
    "ferry_codes<ferry_code<ferry_t>::ferry_value...> ferry_codes_of(void (*)(ferry_t...));\n"
    "template <class> __global__ void ferry_signature() {}\n";

typedef struct entry {
    char *symbol;
    char *name;       /* as the source has it */
    char *expression; /* NULL for a kernel that its name alone does not identify */
} entry;

typedef struct entries {
    entry *list;
    size_t count;
} entries;

/* A plain C++ function is _Z, its name's length and its name; a template's goes on with I. */
static char *plain_name(const char *symbol)
{
    char *name = NULL;
    size_t length = strncmp(symbol, "_Z", 2) == 0 ? strtoul(symbol + 2, &name, 10) : 0;
    return length > 0 && length < strlen(name) && name[length] != 'I' ? strndup(name, length)
                                                                      : strdup(symbol);
}

static ferry_status list_entries(const char *ptx, entries *found)
{
    static const char marker[] = ".entry ";
    for (const char *at = ptx; (at = strstr(at, marker));) {
        at += strlen(marker);
        entry *list = reallocarray(found->list, found->count + 1, sizeof *list);
        if (!list)
            return FAIL_NO_MEMORY();
        found->list = list;
        entry *added = &list[found->count++];
        *added = (entry){.symbol = strndup(at, strcspn(at, "( \n"))};
        if (!added->symbol || !(added->name = plain_name(added->symbol)))
            return FAIL_NO_MEMORY();
    }
    return FERRY_OK;
}

static bool is_identified_by_name(const entries *all, const entry *one)
{
    for (size_t i = 0; i < all->count; i++)
        if (&all->list[i] != one && strcmp(all->list[i].name, one->name) == 0)
            return false;
    return strncmp(one->name, "_Z", 2) != 0;
}

static ferry_status ask(nvrtcProgram program, const entries *all, entry *one)
{
    char *expression;
    if (!is_identified_by_name(all, one))
        return FERRY_OK;
    if (asprintf(&expression, "ferry_signature<decltype(ferry_codes_of(&%s))>", one->name) < 0)
        return FAIL_NO_MEMORY();
    one->expression = expression;
    return NVRTC_CALL(nvrtcAddNameExpression, program, expression);
}

/* The assembler logs "entry function 'SYMBOL'" and later "Used 10 registers, 512 bytes smem", where
 * it leaves out a size of 0. The cubin's own sizes include what the system reserves. */
static size_t static_local_bytes(const char *log, const char *symbol)
{
    static const char marker[] = "entry function '";
    size_t length = strlen(symbol);
    while ((log = strstr(log, marker))) {
        log += strlen(marker);
        if (strncmp(log, symbol, length) == 0 && log[length] == '\'')
            break;
    }
    const char *line = log ? strstr(log, ": Used ") : NULL;
    const char *unit = line ? strstr(line, " bytes smem") : NULL;
    if (!unit || unit > strchrnul(line, '\n'))
        return 0;
    return strtoul(memrchr(line, ' ', (size_t)(unit - line)), NULL, 10);
}

static ferry_status report(nvrtcProgram program, const entry *one, const char *log,
                           ferry_binary *binary)
{
    ferry_plugin_kernel_info signature = {.has_params = program && one->expression,
                                          .static_local_bytes =
                                              static_local_bytes(log, one->symbol)};
    const char *mangled = "";
    if (signature.has_params)
        TRY(NVRTC_CALL(nvrtcGetLoweredName, program, one->expression, &mangled));
    for (const char *at = mangled; (at = strstr(at, "Lj")); at += 2) {
        uint32_t code = (uint32_t)strtoul(at + 2, NULL, 10), kind = code % 8;
        uint32_t bytes = kind == FERRY_PARAM_VALUE ? code % (1 << 20) / 8 : 0;
        signature_add(&signature, (ferry_param){kind, bytes}, code >> 20);
    }
    return signature_report(&signature, one->name, one->symbol, binary);
}

static ferry_status run_probe(const ferry_plugin_source *source, int arch, entries *found,
                              nvrtcProgram *program)
{
    char *text;
    if (asprintf(&text, "#define FERRY_SIGNATURES_ONLY\n%s%s", source->text, probe) < 0)
        return FAIL_NO_MEMORY();
    ferry_status status = cuda_compiler_create(text, program);
    free(text);
    for (size_t i = 0; i < found->count && status == FERRY_OK; i++)
        status = ask(*program, found, &found->list[i]);
    return status == FERRY_OK ? cuda_compiler_run(*program, source, arch, CUDA_PTX) : status;
}

ferry_status cuda_report_kernels(const ferry_plugin_source *source, int arch, const char *ptx,
                                 const char *log, ferry_binary *binary)
{
    entries found = {0};
    nvrtcProgram program = NULL;
    ferry_status status = list_entries(ptx, &found);
    if (status == FERRY_OK && found.count > 0)
        status = run_probe(source, arch, &found, &program);
    /* CUDA C may hide a kernel's name, in a namespace for one. The driver then tells what it can.
     */
    bool answered = status == FERRY_OK;
    if (status == FERRY_ERR_COMPILE && source->format == FERRY_FORMAT_CUDA_C)
        status = FERRY_OK;
    for (size_t i = 0; i < found.count; i++) {
        if (status == FERRY_OK)
            status = report(answered ? program : NULL, &found.list[i], log, binary);
        free(found.list[i].symbol);
        free(found.list[i].name);
        free(found.list[i].expression);
    }
    free(found.list);
    if (program)
        nvrtc.nvrtcDestroyProgram(&program);
    return status;
}
