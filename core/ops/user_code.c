#include "user_code.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/types.h"
#include "base/writer.h"
#include "program/program.h"
#include "program/source/expression.h"
#include "program/source/source.h"

/* Each text is a header, so that a compiler's messages name it and count its own lines. */
enum { OPERATOR_PRELUDE, PRELUDE, TYPE, IDENTITY, COMBINE, FORMULA, TEXTS };

static void list_texts(const ferry_user_code *user, ferry_header texts[TEXTS])
{
    const ferry_formula *formula = user->formula;
    const ferry_operator *custom = user->custom;
    texts[OPERATOR_PRELUDE] = (ferry_header){"operator.prelude", custom ? custom->prelude : NULL};
    texts[PRELUDE] = (ferry_header){"formula.prelude", formula ? formula->prelude : NULL};
    texts[TYPE] = (ferry_header){"operator.type", custom ? custom->type : NULL};
    texts[IDENTITY] = (ferry_header){"operator.identity", custom ? custom->identity : NULL};
    texts[COMBINE] = (ferry_header){"operator.combine", custom ? custom->combine : NULL};
    texts[FORMULA] = (ferry_header){"formula", formula ? formula->text : NULL};
}

static XXH128_hash_t digest_of(const char *text, uint64_t seed)
{
    return XXH3_128bits_withSeed(text, text ? strnlen(text, FERRY_MAX_SOURCE_BYTES + 1) : 0, seed);
}

void ferry_user_code_digest(ferry_user_code *user)
{
    if (!ferry_user_code_exists(user))
        return;
    ferry_header texts[TEXTS];
    XXH128_hash_t parts[TEXTS + FERRY_MAX_OPERANDS];
    size_t count = 0;
    list_texts(user, texts);
    for (size_t i = 0; i < TEXTS; i++)
        if (texts[i].text)
            parts[count++] = digest_of(texts[i].text, i);
    for (size_t k = 0; user->formula && k < user->formula->operand_count; k++) {
        const ferry_operand *operand = &user->formula->operands[k];
        parts[count++] = digest_of(operand->name, (uint64_t)operand->kind << 32 | operand->type);
    }
    user->digest = XXH3_128bits(parts, count * sizeof *parts);
}

static ferry_status check_names(const ferry_formula *formula)
{
    for (size_t k = 0; formula && k < formula->operand_count; k++) {
        const char *name = formula->operands[k].name, *fault = NULL;
        FERRY_TRY(ferry_name_fault(name, &fault));
        fault = strcmp(name, "i") == 0 ? "is the index" : fault;
        for (size_t other = 0; other < k; other++)
            fault = strcmp(name, formula->operands[other].name) == 0 ? "another has too" : fault;
        if (fault)
            return ferry_fail(FERRY_ERR_INVALID,
                              "the formula's operands[%zu] has the name '%.80s', which %s.", k,
                              name, fault);
    }
    return FERRY_OK;
}

/* A mistake in the lines around the text, such as a result of the wrong type, is put down to it
 * too. */
static void write_around(FILE *out, const char *before, const ferry_header *text, const char *after)
{
    fprintf(out, "#line 1 \"%s\"\n%s\n#include \"%s\"\n#line 1 \"%s\"\n%s\n", text->name, before,
            text->name, text->name, after);
}

static void write_result(FILE *out, const ferry_header *text, ferry_type type, ferry_use use)
{
    const char *name = ferry_type_name(type);
    char before[128];
    if (!type)
        snprintf(before, sizeof before, "ferry_custom ferry_made =");
    else if (use == FERRY_USE_TESTED)
        snprintf(before, sizeof before, "return (!!(");
    else if (!ferry_type_is_float(type))
        snprintf(before, sizeof before, "return (ferry_convert_%s(", name);
    else if (ferry_type_is_half(type) && use == FERRY_USE_CONVERTED)
        snprintf(before, sizeof before, "return ferry_from_%s(ferry_to_%s(", name, name);
    else
        snprintf(before, sizeof before, "return ((%s)(", ferry_type_in_source(type));
    write_around(out, before, text, type ? ")); }" : "; return ferry_made; }");
}

static const char *spelt(ferry_type type)
{
    return type ? ferry_type_in_source(type) : "ferry_custom";
}

static void write_operator(FILE *out, const ferry_user_code *user, const ferry_header *texts)
{
    if (texts[TYPE].text) {
        write_around(out, "typedef", &texts[TYPE], "ferry_custom;");
        fprintf(out,
                "#line 1\n_Static_assert(sizeof(ferry_custom) == %zu, \"the operator has %zu for "
                "its bytes, which is not the size of this type\");\n",
                user->custom->bytes, user->custom->bytes);
    }
    const char *type = spelt(user->dst_type);
    fprintf(out, "FERRY_INLINE %s ferry_identity(void) {\n", type);
    write_result(out, &texts[IDENTITY], user->dst_type, FERRY_USE_STORED);
    fprintf(out, "FERRY_INLINE %s ferry_combine(%s a, %s b) {\n", type, type, type);
    write_result(out, &texts[COMBINE], user->dst_type, FERRY_USE_STORED);
}

static void write_formula(FILE *out, const ferry_user_code *user, const ferry_header *text)
{
    const ferry_operand *operands = user->formula->operands;
    size_t count = user->formula->operand_count;
    for (size_t k = 0; k < count; k++)
        fprintf(out,
                "#ifdef %s\n#line 1 \"formula\"\n#error the operand %s has the name of a "
                "macro\n#endif\n",
                operands[k].name, operands[k].name);
    fprintf(out, "#line 1 \"formula\"\nFERRY_INLINE %s ferry_formula(uint64_t i",
            spelt(user->type));
    for (size_t k = 0; k < count; k++)
        if (operands[k].kind == FERRY_OPERAND_TABLE)
            fprintf(out, ", ferry_global_const_bytes ferry_table_%zu", k);
        else
            fprintf(out, ", %s %s", spelt(operands[k].type), operands[k].name);
    fputs(") {", out);
    for (size_t k = 0; k < count; k++) {
        bool is_half = ferry_type_is_half(operands[k].type);
        const char *start = is_half ? "ferry_" : "",
                   *type = is_half ? ferry_type_name(operands[k].type) : spelt(operands[k].type);
        if (operands[k].kind == FERRY_OPERAND_TABLE)
            fprintf(out,
                    " FERRY_GLOBAL const %s%s *%s = (FERRY_GLOBAL const %s%s *)ferry_table_%zu;",
                    start, type, operands[k].name, start, type, k);
    }
    fputc('\n', out);
    write_result(out, text, user->type, user->use);
}

static void write_source(FILE *out, const ferry_user_code *user, const ferry_header *texts,
                         const char *name)
{
    static const char *const kinds[] = {"", "EACH", "TABLE", "SCALAR"};
    for (size_t i = OPERATOR_PRELUDE; i <= PRELUDE; i++)
        if (texts[i].text)
            write_around(out, "", &texts[i], "_Static_assert(1, \"\");");
    if (user->custom)
        write_operator(out, user, texts);
    if (user->formula)
        write_formula(out, user, &texts[FORMULA]);
    fprintf(out, "#pragma ferry_skeleton\n#line 1 \"%s\"\n", name);
    fputs(user->formula ? "#define OPERANDS(EACH, TABLE, SCALAR)" : "", out);
    for (size_t k = 0; user->formula && k < user->formula->operand_count; k++) {
        const ferry_operand *operand = &user->formula->operands[k];
        fprintf(out, " %s(%zu, %s)", kinds[operand->kind], k, ferry_type_row(operand->type));
    }
}

ferry_status ferry_user_code_build(ferry_device *device, const ferry_user_code *user,
                                   const char *name, const char *skeleton, ferry_program **out)
{
    ferry_header texts[TEXTS], given[TEXTS];
    ferry_program_desc desc = {.code = skeleton, .name = name, .headers = given};
    size_t bytes;
    list_texts(user, texts);
    for (size_t i = 0; i < TEXTS; i++)
        if (texts[i].text)
            given[desc.header_count++] = texts[i];
    FERRY_TRY(ferry_program_desc_check(&desc, &bytes));
    FERRY_TRY(check_names(user->formula));
    for (size_t i = TYPE; i < TEXTS; i++)
        FERRY_TRY(texts[i].text ? ferry_expression_check(&texts[i]) : FERRY_OK);

    ferry_writer writer;
    if (ferry_writer_begin(&writer)) {
        write_source(writer.out, user, texts, name);
        fputs(skeleton, writer.out);
    }
    char *source = ferry_writer_end(&writer);
    desc.code = source;
    ferry_status status = source ? ferry_program_build(device, &desc, strlen(source), false, out)
                                 : ferry_fail_no_memory();
    free(source);
    return status;
}
