#include "rules.h"

static void refuse(const ferry_outline *outline, size_t at, const char *rule)
{
    ferry_unit_refuse(outline->unit, outline->tokens[at], "%s", rule);
}

static const char *fault_of_parameter(ferry_type_facts type)
{
    uint32_t pointers = type.pointers + (type.flags & FERRY_IS_ARRAY ? 1 : 0);
    if (pointers > 1)
        return "is a pointer to a pointer, T **. Put the pointers in a struct in Ferry memory";
    if (pointers == 1 && type.flags & FERRY_IS_LOCAL)
        return "points to local memory. Take a ferry_local_arg, and call ferry_local_ptr";
    if (pointers == 1 && !(type.flags & (FERRY_IS_GLOBAL | FERRY_IS_CONSTANT)))
        return "does not say where it points. Write FERRY_GLOBAL before its type";
    if (pointers == 0 && ferry_type_contents(type) & FERRY_HOLDS_BOOL)
        return "is or holds a bool, which OpenCL cannot pass. Use uint8_t";
    if (pointers == 0 && ferry_type_contents(type) & FERRY_HOLDS_POINTER)
        return "is a struct that holds a pointer. Put the struct in Ferry memory";
    return NULL;
}

static void check_parameter(ferry_outline *outline, const ferry_declaration *parameter,
                            void *context)
{
    (void)context;
    const char *fault = fault_of_parameter(parameter->type);
    if (fault)
        ferry_unit_refuse(outline->unit, outline->tokens[parameter->start],
                          "the kernel's parameter '%s' %s",
                          outline->tokens[parameter->name].word->text, fault);
}

static ferry_meaning *callee_at(const ferry_outline *outline, size_t at)
{
    ferry_meaning *callee = outline->tokens[at].word->meaning;
    return callee && callee->body && ferry_token_is(outline->tokens[at + 1], "(") ? callee : NULL;
}

/* Follows each call once, with the callers as the stack. */
static void check_recursion(const ferry_outline *outline, ferry_meaning *function)
{
    if (function->next_call)
        return;
    function->next_call = function->body;
    function->is_running = true;
    while (function) {
        size_t at = function->next_call++;
        ferry_meaning *callee = callee_at(outline, at);
        if (at == outline->partners[function->body]) {
            function->is_running = false;
            function = function->caller;
        } else if (callee && callee->is_running) {
            ferry_unit_refuse(outline->unit, outline->tokens[at],
                              "'%s' is recursive, and OpenCL has no stack. Use a loop",
                              outline->tokens[at].word->text);
        } else if (callee && !callee->next_call) {
            callee->caller = function;
            callee->next_call = callee->body;
            callee->is_running = true;
            function = callee;
        }
    }
}

static void mark_vector_typedef(ferry_outline *outline, const ferry_declaration *found,
                                void *context)
{
    (void)context;
    if (found->name && found->type.flags & FERRY_IS_VECTOR && !found->type.pointers)
        outline->tokens[found->name].word->roles |= FERRY_ROLE_VECTOR;
}

static void check_body(ferry_outline *outline, const ferry_declaration *function)
{
    size_t end = outline->partners[function->body], read_until = 0;
    for (size_t at = function->body; at < end; at++) {
        if (ferry_token_is(outline->tokens[at], "static"))
            refuse(outline, at,
                   "OpenCL has no static variable in a function. Make it a FERRY_CONSTANT table "
                   "at file scope");
        if (at >= read_until && ferry_token_is(outline->tokens[at], "typedef"))
            read_until = ferry_outline_declaration(outline, at, end, mark_vector_typedef, NULL);
    }
    check_recursion(outline, outline->tokens[function->name].word->meaning);
}

static void check_declaration(ferry_outline *outline, const ferry_declaration *declaration)
{
    if (declaration->has_value && !declaration->is_table)
        ferry_unit_refuse(outline->unit, outline->tokens[declaration->name],
                          "'%s' is at file scope, so it needs FERRY_CONSTANT, in place of static "
                          "and const",
                          outline->tokens[declaration->name].word->text);
    if (declaration->is_kernel && declaration->parameters)
        ferry_outline_parameters(outline, declaration, check_parameter, NULL);
    if (declaration->body)
        check_body(outline, declaration);
}

static void check_members(const ferry_outline *outline, size_t keyword)
{
    size_t tag, body = ferry_outline_after_tag(outline, keyword, &tag);
    if (!ferry_token_is(outline->tokens[body], "{") ||
        ferry_token_is(outline->tokens[keyword], "enum"))
        return;
    if (outline->partners[body] == body + 1)
        refuse(outline, body, "an empty struct has another size in C++. Give it a member");
    for (size_t at = body + 1; at < outline->partners[body]; at = ferry_outline_skip(outline, at))
        if (ferry_token_is(outline->tokens[at], ":"))
            refuse(outline, at, "OpenCL has no bit-fields. Use shifts and masks");
}

/* OpenCL fills a vector from such a cast, and CUDA sets only its first field. */
static void check_vector_name(const ferry_outline *outline, size_t at)
{
    const ferry_token *tokens = outline->tokens;
    size_t open = at - 1, close = at + 1;
    while (ferry_token_has_role(tokens[open], FERRY_ROLE_QUALIFIER))
        open--;
    while (ferry_token_has_role(tokens[close], FERRY_ROLE_QUALIFIER))
        close++;
    if (!ferry_token_is(tokens[open], "(") || !ferry_token_is(tokens[close], ")"))
        return;
    ferry_token before = tokens[open - 1];
    if (!ferry_token_has_kind(before, FERRY_TOKEN_NAME) || ferry_token_is(before, "return"))
        refuse(outline, at,
               "a cast to a vector type differs among backends. Use ferry_make_f32x4(x, y, z, w) "
               "or its like, or braces in a declaration");
}

static void check_attributes(const ferry_outline *outline, size_t keyword)
{
    if (!ferry_token_is(outline->tokens[keyword + 1], "("))
        return;
    size_t end = outline->partners[keyword + 2];
    for (size_t at = keyword + 3; at < end; at = ferry_outline_comma(outline, at, end) + 1)
        if (!ferry_token_has_role(outline->tokens[at], FERRY_ROLE_ATTRIBUTE))
            ferry_unit_refuse(outline->unit, outline->tokens[at],
                              "not every backend follows the attribute '%s'",
                              outline->tokens[at].word->text);
}

static bool is_long_double_constant(const char *text, size_t length)
{
    bool is_hexadecimal = text[0] == '0' && (text[1] | 32) == 'x';
    return (text[length - 1] | 32) == 'l' && strpbrk(text, is_hexadecimal ? "pP" : ".eE");
}

static void check_literal(const ferry_outline *outline, size_t at)
{
    const ferry_word *word = outline->tokens[at].word;
    bool is_quoted = word->kind == FERRY_TOKEN_STRING || word->kind == FERRY_TOKEN_CHARACTER;
    if (word->kind == FERRY_TOKEN_STRAY && strpbrk(word->text, "\"'"))
        refuse(outline, at, "a quote is never closed");
    else if (word->kind == FERRY_TOKEN_STRAY || ferry_token_is(outline->tokens[at], "#") ||
             ferry_token_is(outline->tokens[at], "##"))
        ferry_unit_refuse(outline->unit, outline->tokens[at], "stray '%s'%s", word->text,
                          (unsigned char)word->text[0] > 127 ? ", which is not ASCII" : "");
    else if (is_quoted && !strchr("\"'", word->text[0]))
        refuse(outline, at, "portable source has no wide or prefixed literals");
    else if (word->kind == FERRY_TOKEN_NUMBER && is_long_double_constant(word->text, word->length))
        refuse(outline, at, "no device has long double. Leave out the suffix L");
}

/* From the first of a run of a type's keywords. */
static void check_type_words(const ferry_outline *outline, size_t at)
{
    bool has_long = false, has_double = false;
    for (; ferry_token_has_role(outline->tokens[at], FERRY_ROLE_TYPE | FERRY_ROLE_QUALIFIER);
         at++) {
        has_long |= ferry_token_is(outline->tokens[at], "long");
        has_double |= ferry_token_is(outline->tokens[at], "double");
    }
    if (has_long && has_double)
        refuse(outline, at - 1, "no device has long double. Use double");
}

static void check_token(const ferry_outline *outline, size_t at)
{
    const uint32_t type_roles = FERRY_ROLE_TYPE | FERRY_ROLE_QUALIFIER;
    ferry_token token = outline->tokens[at];
    if (!ferry_token_has_kind(token, FERRY_TOKEN_NAME))
        check_literal(outline, at);
    else if (ferry_token_has_role(token, FERRY_ROLE_TAGGING))
        check_members(outline, at);
    else if (ferry_token_has_role(token, FERRY_ROLE_VECTOR))
        check_vector_name(outline, at);
    else if (ferry_token_is(token, "__attribute__"))
        check_attributes(outline, at);
    else if (ferry_token_is(token, "_Generic"))
        refuse(outline, at, "CUDA has no _Generic");
    else if (ferry_token_has_role(token, type_roles) &&
             !ferry_token_has_role(outline->tokens[at - 1], type_roles))
        check_type_words(outline, at);
}

/* A source may give the name of one of the library's vector types to a variable. */
static void release_vector_names(const ferry_outline *outline)
{
    for (const ferry_token *token = outline->tokens + 1;
         token + 1 < outline->tokens + outline->count; token++)
        if (!ferry_token_has_role(*token, FERRY_ROLE_DECLARED) &&
            token->word->roles & FERRY_ROLE_VECTOR &&
            (ferry_token_has_role(token[-1], FERRY_ROLE_TYPE) ||
             ferry_token_is_among(token[1], "=[;")))
            token->word->roles &= ~(uint32_t)FERRY_ROLE_VECTOR;
}

void ferry_rules_check(ferry_outline *outline)
{
    const ferry_unit *unit = outline->unit;
    release_vector_names(outline);
    for (size_t i = 0; i < outline->declaration_count && unit->status == FERRY_OK; i++)
        check_declaration(outline, &outline->declarations[i]);
    for (size_t at = 1; at + 1 < outline->count && unit->status == FERRY_OK; at++)
        check_token(outline, at);
}
