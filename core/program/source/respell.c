#include "rules.h"

/* The form of ferry_min that is a constant expression repeats its arguments, so its text triples
 * with each level at the most. */
enum { MOST_REPEATING_LEVELS = 8 };

/* OpenCL's `long long` has 128 bits. From the first of a run of a type's keywords; returns its end.
 */
static size_t shorten_type(ferry_outline *outline, size_t at)
{
    bool has_long = false;
    for (; ferry_token_has_role(outline->tokens[at], FERRY_ROLE_TYPE | FERRY_ROLE_QUALIFIER);
         at++) {
        ferry_token word = outline->tokens[at];
        /* C++ has another `auto`, and lacks the next two. */
        if ((has_long && ferry_token_is(word, "long")) || ferry_token_is(word, "auto") ||
            ferry_token_is(word, "register") || ferry_token_is(word, "_Noreturn"))
            ferry_outline_respell(outline, at, "");
        has_long |= ferry_token_is(word, "long");
    }
    return at;
}

static void shorten_suffix(ferry_outline *outline, size_t at)
{
    const char *text = outline->tokens[at].word->text, *twice = strstr(text, "ll");
    twice = twice ? twice : strstr(text, "LL");
    if (twice)
        outline->tokens[at].word = ferry_word_format(outline->unit, FERRY_TOKEN_NUMBER, "%.*s%s",
                                                     (int)(twice - text), text, twice + 1);
}

/* In C++ a comparison is a bool, and ?: and the comma keep their operands' narrow types. */
static void promote_measured(ferry_outline *outline, size_t keyword)
{
    size_t open = keyword + 1, inner = open;
    if (ferry_token_is(outline->tokens[open], "!"))
        ferry_outline_wrap(outline, open, "+", "");
    if (!ferry_token_is(outline->tokens[open], "("))
        return;
    while (ferry_token_is(outline->tokens[inner + 1], "(") &&
           outline->partners[inner + 1] + 1 == outline->partners[inner])
        inner++;
    size_t close = outline->partners[open], at = inner + 1;
    while (at < outline->partners[inner] &&
           !ferry_token_has_role(outline->tokens[at], FERRY_ROLE_COMPARING))
        at = ferry_outline_skip(outline, at);
    if (ferry_outline_comma(outline, inner + 1, outline->partners[inner]) <
        outline->partners[inner])
        ferry_unit_refuse(outline->unit, outline->tokens[keyword],
                          "the size of a comma expression differs in C++");
    if (at < outline->partners[inner]) {
        ferry_outline_wrap(outline, open, "", "FERRY_PROMOTED(");
        ferry_outline_wrap(outline, close, ")", "");
    }
}

static bool is_call(const ferry_outline *outline, size_t at)
{
    return ferry_token_is_identifier(outline->tokens[at]) &&
           ferry_token_is(outline->tokens[at + 1], "(");
}

static size_t end_of_operand(const ferry_outline *outline, size_t at)
{
    const ferry_token *tokens = outline->tokens;
    while (ferry_token_is(tokens[at], "*"))
        at++;
    at = ferry_outline_skip(outline, at);
    while (at + 2 < outline->count &&
           (ferry_token_is_among(tokens[at], "[.") || ferry_token_is(tokens[at], "->")))
        at = ferry_token_is(tokens[at], "[") ? ferry_outline_skip(outline, at) : at + 2;
    return at;
}

/* What may be volatile, and so change between two reads. */
static bool reads_memory(const ferry_outline *outline, size_t at)
{
    ferry_token token = outline->tokens[at], before = outline->tokens[at - 1];
    bool follows_operand =
        !ferry_token_has_kind(before, FERRY_TOKEN_PUNCTUATOR) || ferry_token_is_among(before, ")]");
    return ferry_token_is(token, "[") || ferry_token_is(token, "->") ||
           (ferry_token_is(token, "*") && !follows_operand);
}

/* Whether the arguments are safe to evaluate twice, as every constant expression is. */
static bool may_repeat(const ferry_outline *outline, size_t call)
{
    size_t ends[MOST_REPEATING_LEVELS], levels = 0;
    for (size_t at = call; at < outline->partners[call + 1]; at++) {
        ferry_token token = outline->tokens[at];
        bool chooses = ferry_token_has_role(token, FERRY_ROLE_CHOOSING);
        while (levels > 0 && ends[levels - 1] < at)
            levels--;
        if (ferry_token_has_role(token, FERRY_ROLE_MEASURING))
            at = end_of_operand(outline, at + 1) - 1;
        else if (chooses && levels < MOST_REPEATING_LEVELS)
            ends[levels++] = outline->partners[at + 1];
        else if (ferry_token_has_role(token, FERRY_ROLE_CHANGING) || is_call(outline, at) ||
                 reads_memory(outline, at))
            return false;
    }
    return true;
}

static bool is_in_function(const ferry_outline *outline, size_t at, size_t *declaration)
{
    const ferry_declaration *all = outline->declarations;
    while (*declaration < outline->declaration_count && all[*declaration].end <= at)
        ++*declaration;
    return *declaration < outline->declaration_count && all[*declaration].body &&
           all[*declaration].body < at;
}

static void drop_assertion(ferry_outline *outline, size_t at)
{
    const ferry_word *off = ferry_word_find(outline->unit, FERRY_TOKEN_NAME, "NDEBUG", 6);
    if (!off || !off->macro)
        ferry_unit_refuse(outline->unit, outline->tokens[at],
                          "a kernel cannot stop the program, so it has no assert. Define NDEBUG, "
                          "or test and print");
    for (size_t i = outline->partners[at + 1]; i > at; i--)
        ferry_outline_respell(outline, i, "");
    ferry_outline_respell(outline, at, "((void)0)");
}

static void respell_call(ferry_outline *outline, size_t at)
{
    if (ferry_token_has_role(outline->tokens[at], FERRY_ROLE_DECLARED))
        return;
    if (ferry_token_is(outline->tokens[at], "printf"))
        ferry_rules_printf(outline, at);
    else if (ferry_token_is(outline->tokens[at], "assert"))
        drop_assertion(outline, at);
}

static void keep_attribute_names(ferry_outline *outline, size_t keyword)
{
    size_t end =
        ferry_token_is(outline->tokens[keyword + 1], "(") ? outline->partners[keyword + 2] : 0;
    for (size_t at = keyword + 3; at < end; at = ferry_outline_comma(outline, at, end) + 1)
        ferry_outline_respell(outline, at, outline->tokens[at].word->text);
}

/* The choices go first, since they must see every call as it was. */
void ferry_rules_respell(ferry_outline *outline)
{
    const ferry_token *tokens = outline->tokens;
    for (size_t at = 1, declaration = 0; at + 1 < outline->count; at++)
        if (ferry_token_has_role(tokens[at], FERRY_ROLE_CHOOSING) && is_call(outline, at) &&
            is_in_function(outline, at, &declaration) && !may_repeat(outline, at))
            ferry_outline_wrap(outline, at, "", "_once");
    for (size_t at = 1; at + 1 < outline->count && outline->unit->status == FERRY_OK; at++) {
        if (ferry_token_has_role(tokens[at], FERRY_ROLE_TYPE | FERRY_ROLE_QUALIFIER))
            at = shorten_type(outline, at) - 1;
        else if (ferry_token_has_kind(tokens[at], FERRY_TOKEN_NUMBER))
            shorten_suffix(outline, at);
        else if (ferry_token_has_kind(tokens[at], FERRY_TOKEN_CHARACTER))
            ferry_outline_wrap(outline, at, "(+", ")"); /* it is a char in C++ */
        else if (ferry_token_is(tokens[at], "sizeof"))
            promote_measured(outline, at);
        else if (ferry_token_is(tokens[at], "__attribute__"))
            keep_attribute_names(outline, at);
        else if (is_call(outline, at))
            respell_call(outline, at);
    }
}
