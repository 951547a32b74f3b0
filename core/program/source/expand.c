/* Macro replacement. A replacement is a frame that stands before the rest of the input, and its
 * macro is active until the frame has been read to its end. */
#include <stdlib.h>

#include "lexer.h"
#include "macro.h"

typedef struct ferry_frame {
    ferry_token *owned;
    const ferry_token *at, *end;
    ferry_macro *macro; /* NULL: tokens that expand alone, so reading stops at their end */
} ferry_frame;

typedef struct argument {
    size_t first, count; /* among the call's tokens */
    ferry_tokens expanded;
    bool is_expanded;
} argument;

typedef struct call {
    ferry_token name;
    ferry_macro *macro;
    ferry_tokens tokens;
    argument *arguments;
    ferry_tokens result;
} call;

static bool push(ferry_expander *expander, ferry_frame frame)
{
    if (!ferry_unit_grow(expander->unit, (void **)&expander->frames, expander->frame_count,
                         &expander->frame_capacity, sizeof frame)) {
        free(frame.owned);
        return false;
    }
    if (frame.macro)
        frame.macro->is_active = true;
    expander->frames[expander->frame_count++] = frame;
    return true;
}

static void pop(ferry_expander *expander)
{
    ferry_frame *frame = &expander->frames[--expander->frame_count];
    if (frame->macro)
        frame->macro->is_active = false;
    free(frame->owned);
}

void ferry_expander_release(ferry_expander *expander)
{
    while (expander->frame_count > 0)
        pop(expander);
    free(expander->frames);
}

static ferry_token read_unexpanded(ferry_expander *expander)
{
    ferry_token token = expander->unread, end = {.word = expander->unit->end};
    expander->unread.word = NULL;
    if (expander->unit->status != FERRY_OK)
        return end;
    while (!token.word && expander->frame_count > 0) {
        ferry_frame *frame = &expander->frames[expander->frame_count - 1];
        if (frame->at != frame->end)
            token = *frame->at++;
        else if (frame->macro)
            pop(expander);
        else
            return end;
    }
    if (!token.word)
        token = expander->read ? expander->read(expander) : end;
    token.is_painted |= token.word->macro && token.word->macro->is_active;
    return token;
}

static void add(ferry_unit *unit, const call *to, ferry_tokens *list, ferry_token token)
{
    ferry_unit_charge(unit, to->name, token.word->length + 1);
    if (unit->status == FERRY_OK)
        ferry_tokens_add(unit, list, token);
}

static void check_argument_count(ferry_unit *unit, const call *to, size_t given)
{
    size_t wanted = to->macro->parameter_count, least = wanted - to->macro->is_variadic;
    if (wanted == 0 && given == 1 && to->tokens.count == 0)
        return;
    if (given < least || given > wanted)
        ferry_unit_refuse(unit, to->name, "the macro '%s' takes %zu arguments, and has %zu",
                          to->name.word->text, least, given);
}

/* From after the opening parenthesis. */
static void read_arguments(ferry_expander *expander, call *to)
{
    ferry_unit *unit = expander->unit;
    size_t index = 0, depth = 0, most = to->macro->parameter_count;
    for (ferry_token token; !ferry_token_is(token = read_unexpanded(expander), ")") || depth > 0;) {
        if (ferry_token_has_kind(token, FERRY_TOKEN_END)) {
            ferry_unit_refuse(unit, to->name, "expected ')' to end the arguments of the macro '%s'",
                              to->name.word->text);
            return;
        }
        depth = depth + ferry_token_is(token, "(") - ferry_token_is(token, ")");
        bool takes_rest = to->macro->is_variadic && index + 1 == most;
        if (depth == 0 && !takes_rest && ferry_token_is(token, ",")) {
            if (++index < most)
                to->arguments[index].first = to->tokens.count;
            continue;
        }
        add(unit, to, &to->tokens, token);
        if (index < most)
            to->arguments[index].count++;
    }
    check_argument_count(unit, to, index + 1);
}

static void paste(ferry_unit *unit, call *to, ferry_token right)
{
    ferry_token *left = &to->result.at[to->result.count - 1];
    ferry_unit_charge(unit, to->name, (size_t)left->word->length + right.word->length);
    const ferry_word *text =
        ferry_word_format(unit, FERRY_TOKEN_VERBATIM, "%s%s", left->word->text, right.word->text);
    left->word = ferry_lex_whole(unit, text->text);
    left->is_painted = false;
    if (ferry_token_has_kind(*left, FERRY_TOKEN_STRAY))
        ferry_unit_refuse(unit, to->name, "'##' makes '%s', which is not one token", text->text);
}

/* NOLINTBEGIN(misc-no-recursion): an argument expands by itself, to FERRY_MAX_NESTING levels. */

/* What the body's token at `*index` stands for. */
static ferry_tokens replacement_of(ferry_expander *expander, call *to, size_t *index,
                                   bool is_pasted, ferry_token *own)
{
    const ferry_macro *macro = to->macro;
    *own = macro->body[*index];
    own->file = to->name.file;
    own->line = to->name.line;
    bool is_quoted = macro->kind == FERRY_MACRO_FUNCTION && ferry_token_is(*own, "#");
    *index += is_quoted;
    size_t parameter = macro->body[*index].parameter;
    if (!parameter)
        return (ferry_tokens){own, 1, 0};
    argument *given = &to->arguments[parameter - 1];
    ferry_tokens typed = {given->count ? to->tokens.at + given->first : NULL, given->count, 0};
    if (is_quoted) {
        own->word = ferry_quote(expander->unit,
                                ferry_tokens_spell(expander->unit, typed.at, typed.count)->text);
        return (ferry_tokens){own, 1, 0};
    }
    if (is_pasted ||
        (*index + 1 < macro->body_count && ferry_token_is(macro->body[*index + 1], "##")))
        return typed;
    if (!given->is_expanded)
        ferry_expand_all(expander, typed.at, typed.count, &given->expanded);
    given->is_expanded = true;
    return given->expanded;
}

/* In `, ## __VA_ARGS__`, as GNU C has it, the comma goes if the arguments are empty. */
static bool joins_comma_to_rest(const ferry_macro *macro, size_t index)
{
    return macro->is_variadic && macro->body[index].parameter == macro->parameter_count &&
           ferry_token_is(macro->body[index - 2], ",");
}

static void replace(ferry_expander *expander, call *to)
{
    ferry_unit *unit = expander->unit;
    bool has_left = false;
    for (size_t i = 0; i < to->macro->body_count && unit->status == FERRY_OK; i++) {
        bool is_pasted = ferry_token_is(to->macro->body[i], "##");
        i += is_pasted;
        bool is_optional = is_pasted && joins_comma_to_rest(to->macro, i);
        ferry_token own;
        ferry_tokens piece = replacement_of(expander, to, &i, is_pasted, &own);
        ferry_unit_charge(unit, to->name, 1);
        if (is_optional && piece.count == 0 && to->result.count > 0)
            to->result.count--;
        for (size_t k = 0; k < piece.count && unit->status == FERRY_OK; k++) {
            ferry_token token = piece.at[k];
            token.follows_space = k == 0 ? own.follows_space : token.follows_space;
            if (k == 0 && is_pasted && has_left && !is_optional)
                paste(unit, to, token);
            else
                add(unit, to, &to->result, token);
        }
        has_left = piece.count > 0 || (is_pasted && has_left && !is_optional);
    }
    if (to->result.count > 0)
        to->result.at[0].follows_space = to->name.follows_space;
}

static void begin_replacement(ferry_expander *expander, ferry_token name)
{
    call made = {.name = name, .macro = name.word->macro};
    size_t count = made.macro->parameter_count;
    ferry_unit_charge(expander->unit, name, count);
    made.arguments = calloc(count + 1, sizeof *made.arguments);
    if (!made.arguments) {
        ferry_unit_fail_no_memory(expander->unit);
        return;
    }
    if (made.macro->kind == FERRY_MACRO_FUNCTION)
        read_arguments(expander, &made);
    replace(expander, &made);
    for (size_t i = 0; i < count; i++)
        free(made.arguments[i].expanded.at);
    free(made.arguments);
    free(made.tokens.at);
    ferry_token *result = made.result.at;
    push(expander,
         (ferry_frame){result, result, result ? result + made.result.count : NULL, made.macro});
}

static bool is_called(ferry_expander *expander)
{
    ferry_token next = read_unexpanded(expander);
    if (!ferry_token_is(next, "(") && !ferry_token_has_kind(next, FERRY_TOKEN_END))
        expander->unread = next;
    return ferry_token_is(next, "(");
}

static ferry_word *value_of(ferry_expander *expander, ferry_token name)
{
    if (name.word->macro->kind == FERRY_MACRO_FILE)
        return ferry_quote(expander->unit, name.file->text);
    return ferry_word_format(expander->unit, FERRY_TOKEN_NUMBER, "%u",
                             name.word->macro->kind == FERRY_MACRO_LINE ? name.line
                                                                        : expander->counter++);
}

static ferry_word *test_definition(ferry_expander *expander, ferry_token defined)
{
    ferry_token name = read_unexpanded(expander);
    bool is_enclosed = ferry_token_is(name, "(");
    name = is_enclosed ? read_unexpanded(expander) : name;
    if (!ferry_token_has_kind(name, FERRY_TOKEN_NAME) ||
        (is_enclosed && !ferry_token_is(read_unexpanded(expander), ")")))
        ferry_unit_refuse(expander->unit, defined, "expected a macro's name after 'defined'");
    bool is_defined = name.word->macro || ferry_token_is(name, "__has_include");
    return ferry_word_of(expander->unit, FERRY_TOKEN_NUMBER, is_defined ? "1" : "0", 1);
}

ferry_token ferry_expand_next(ferry_expander *expander)
{
    for (;;) {
        ferry_token token = read_unexpanded(expander);
        const ferry_macro *macro = token.word->macro;
        if (expander->is_in_condition && ferry_token_is(token, "defined")) {
            token.word = test_definition(expander, token);
            return token;
        }
        if (!macro || token.is_painted || !ferry_token_has_kind(token, FERRY_TOKEN_NAME))
            return token;
        if (macro->kind > FERRY_MACRO_FUNCTION) {
            token.word = value_of(expander, token);
            ferry_unit_charge(expander->unit, token, token.word->length);
            return token;
        }
        /* A directive on the way to the parenthesis may undefine the macro. */
        if (macro->kind == FERRY_MACRO_FUNCTION && !is_called(expander))
            return token;
        if (token.word->macro == macro)
            begin_replacement(expander, token);
        else
            ferry_unit_refuse(expander->unit, token, "'%s' changes before its arguments",
                              token.word->text);
    }
}

void ferry_expand_all(ferry_expander *expander, const ferry_token *tokens, size_t count,
                      ferry_tokens *out)
{
    if (count == 0)
        return;
    if (expander->depth == FERRY_MAX_NESTING) {
        ferry_unit_fail(expander->unit, FERRY_ERR_LIMIT, *tokens,
                        "macros' arguments nest deeper than the limit of %d", FERRY_MAX_NESTING);
        return;
    }
    size_t below = expander->frame_count;
    if (!push(expander, (ferry_frame){NULL, tokens, tokens + count, NULL}))
        return;
    expander->depth++;
    for (ferry_token token;
         !ferry_token_has_kind(token = ferry_expand_next(expander), FERRY_TOKEN_END);)
        ferry_tokens_add(expander->unit, out, token);
    expander->depth--;
    while (expander->frame_count > below)
        pop(expander);
}

/* NOLINTEND(misc-no-recursion) */
