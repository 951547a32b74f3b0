#include "outline.h"

#include <stdlib.h>

#include "parameters.h"
#include "preprocess.h"

static void pair_brackets(ferry_outline *outline)
{
    static const char openers[] = "([{", closers[] = ")]}";
    const ferry_token *tokens = outline->tokens;
    uint32_t open[FERRY_MAX_NESTING];
    size_t depth = 0;
    for (uint32_t i = 0; i < outline->count && outline->unit->status == FERRY_OK; i++) {
        const char *text = tokens[i].word->text;
        if (ferry_token_is_among(tokens[i], openers) && depth == FERRY_MAX_NESTING) {
            ferry_unit_fail(outline->unit, FERRY_ERR_LIMIT, tokens[i],
                            "brackets nest deeper than the limit of %d", FERRY_MAX_NESTING);
        } else if (ferry_token_is_among(tokens[i], openers)) {
            open[depth++] = i;
        } else if (ferry_token_is_among(tokens[i], closers) && depth == 0) {
            ferry_unit_refuse(outline->unit, tokens[i], "this '%s' closes nothing", text);
        } else if (ferry_token_is_among(tokens[i], closers)) {
            ferry_token opener = tokens[outline->partners[i] = open[--depth]];
            char wanted = closers[strchr(openers, opener.word->text[0]) - openers];
            outline->partners[open[depth]] = i;
            if (*text != wanted)
                ferry_unit_refuse(outline->unit, tokens[i], "expected '%c' for the '%s' on line %u",
                                  wanted, opener.word->text, opener.line);
        }
    }
    if (depth > 0)
        ferry_unit_refuse(outline->unit, tokens[open[depth - 1]], "this '%s' is never closed",
                          tokens[open[depth - 1]].word->text);
}

size_t ferry_outline_comma(const ferry_outline *outline, size_t at, size_t end)
{
    while (at < end && !ferry_token_is(outline->tokens[at], ","))
        at = ferry_outline_skip(outline, at);
    return at;
}

static size_t skip_enclosing(const ferry_outline *outline, size_t at)
{
    return ferry_token_is(outline->tokens[at + 1], "(") ? ferry_outline_skip(outline, at + 1)
                                                        : at + 1;
}

size_t ferry_outline_after_tag(const ferry_outline *outline, size_t at, size_t *tag)
{
    for (at++; ferry_token_has_role(outline->tokens[at], FERRY_ROLE_ENCLOSING);)
        at = skip_enclosing(outline, at);
    *tag = ferry_token_is_identifier(outline->tokens[at]) ? at : 0;
    return at + (*tag != 0);
}

uint32_t ferry_type_contents(ferry_type_facts type)
{
    if (type.pointers > 0)
        return FERRY_HOLDS_POINTER;
    return (type.flags & FERRY_HOLDS_BOOL) | (type.record ? type.record->type.flags : 0);
}

static ferry_meaning *meaning_in(ferry_unit *unit, ferry_meaning **slot)
{
    if (!*slot)
        *slot = ferry_unit_alloc(unit, sizeof **slot);
    return *slot;
}

static void add_member(ferry_outline *outline, const ferry_declaration *member, void *record)
{
    (void)outline;
    ((ferry_meaning *)record)->type.flags |= ferry_type_contents(member->type);
}

/* NOLINTBEGIN(misc-no-recursion): each level is in brackets, which nest to FERRY_MAX_NESTING. */

/* Only the first definition of a tag counts, which is the one at file scope if a kernel uses it. */
static size_t read_tagged(ferry_outline *outline, size_t at, ferry_type_facts *type)
{
    size_t tag, body = ferry_outline_after_tag(outline, at, &tag);
    ferry_meaning *unnamed = NULL;
    ferry_meaning *record =
        meaning_in(outline->unit, tag ? &outline->tokens[tag].word->tag_meaning : &unnamed);
    type->record = record;
    type->number = ferry_token_is(outline->tokens[at], "enum") ? FERRY_NUMBER_INTEGER + 4 : 0;
    if (!ferry_token_is(outline->tokens[body], "{"))
        return body;
    size_t end = outline->partners[body];
    if (record && !record->body && !ferry_token_is(outline->tokens[at], "enum")) {
        record->body = body;
        for (at = body + 1; at < end;)
            at = ferry_outline_declaration(outline, at, end, add_member, record);
    }
    return end + 1;
}

static void take_pointee(ferry_outline *outline, const ferry_declaration *pointee, void *type)
{
    (void)outline;
    *(ferry_type_facts *)type = pointee->type;
}

static size_t read_pointer_macro(ferry_outline *outline, size_t at, ferry_type_facts *type)
{
    size_t end = skip_enclosing(outline, at);
    ferry_outline_declaration(outline, at + 2, end - 1, take_pointee, type);
    type->pointers++;
    type->flags |=
        ferry_token_is(outline->tokens[at], "FERRY_LOCAL_PTR") ? FERRY_IS_LOCAL : FERRY_IS_CONSTANT;
    return end;
}

static void read_type_name(ferry_token name, ferry_type_facts *type)
{
    uint32_t flags = type->flags;
    if (name.word->meaning)
        *type = name.word->meaning->type;
    else
        *type = ferry_library_type(name.word->text);
    type->flags |= flags | (ferry_token_has_role(name, FERRY_ROLE_VECTOR) ? FERRY_IS_VECTOR : 0);
}

static void read_keyword(ferry_token word, size_t at, ferry_declaration *made)
{
    if (ferry_token_has_role(word, FERRY_ROLE_TYPE))
        made->type.number = ferry_number_with(made->type.number, word.word->text);
    made->is_typedef |= ferry_token_is(word, "typedef");
    made->is_kernel |= ferry_token_is(word, "FERRY_KERNEL");
    made->is_table |= ferry_token_is(word, "FERRY_CONSTANT");
    made->type.flags |= (ferry_token_is(word, "FERRY_GLOBAL") ? FERRY_IS_GLOBAL : 0) |
                        (ferry_token_is(word, "_Bool") ? FERRY_HOLDS_BOOL : 0);
    if (ferry_token_is(word, "FERRY_GROUP_LIMIT") || ferry_token_is(word, "FERRY_RESIDENT_GROUPS"))
        made->group_limit = at;
}

/* The first identifier is the type's, unless keywords have given the type. */
static size_t read_specifiers(ferry_outline *outline, size_t at, size_t end,
                              ferry_declaration *made)
{
    for (bool has_type = false; at < end;) {
        ferry_token word = outline->tokens[at];
        bool adds_type = true;
        read_keyword(word, at, made);
        if (ferry_token_has_role(word, FERRY_ROLE_TAGGING)) {
            at = read_tagged(outline, at, &made->type);
        } else if (ferry_token_is(word, "FERRY_LOCAL_PTR") ||
                   ferry_token_is(word, "FERRY_CONSTANT_PTR")) {
            at = read_pointer_macro(outline, at, &made->type);
        } else if (ferry_token_is_identifier(word) && !has_type) {
            read_type_name(outline->tokens[at++], &made->type);
        } else if (ferry_token_has_role(word, FERRY_ROLE_KEYWORD) ||
                   ferry_token_has_kind(word, FERRY_TOKEN_PRAGMA)) {
            adds_type = ferry_token_has_role(word, FERRY_ROLE_TYPE);
            at = ferry_token_has_role(word, FERRY_ROLE_ENCLOSING) ? skip_enclosing(outline, at)
                                                                  : at + 1;
        } else {
            break;
        }
        has_type |= adds_type;
    }
    return at;
}

/* Up to the comma or semicolon after it, or to the end of a function's body. */
static size_t read_declarator(const ferry_outline *outline, size_t at, size_t end,
                              ferry_declaration *made)
{
    while (at < end && !made->body && !ferry_token_is_among(outline->tokens[at], ",;")) {
        ferry_token word = outline->tokens[at];
        size_t next = ferry_outline_skip(outline, at);
        if (made->has_value) {
            at = next;
            continue;
        }
        if (ferry_token_has_role(word, FERRY_ROLE_ENCLOSING))
            next = skip_enclosing(outline, at);
        else if (ferry_token_is_identifier(word) && !made->name)
            made->name = at;
        else if (ferry_token_is(word, "(") && !made->name)
            next = at + 1;
        else if (ferry_token_is(word, "(") && !made->parameters)
            made->parameters = at;
        else if (ferry_token_is(word, "{"))
            made->body = at;
        made->type.pointers += ferry_token_is(word, "*");
        made->type.flags |= ferry_token_is(word, "[") ? FERRY_IS_ARRAY : 0;
        made->has_value = ferry_token_is(word, "=");
        at = next;
    }
    return at;
}

size_t ferry_outline_declaration(ferry_outline *outline, size_t at, size_t end,
                                 ferry_declaration_found *found, void *context)
{
    ferry_declaration shared = {.start = at};
    at = read_specifiers(outline, at, end, &shared);
    for (;;) {
        ferry_declaration made = shared;
        made.end = read_declarator(outline, at, end, &made);
        found(outline, &made, context);
        if (made.body || made.end >= end)
            return made.end;
        at = made.end + 1;
        if (ferry_token_is(outline->tokens[made.end], ";"))
            return at;
    }
}

/* NOLINTEND(misc-no-recursion) */

void ferry_outline_parameters(ferry_outline *outline, const ferry_declaration *function,
                              ferry_declaration_found *found, void *context)
{
    size_t at = function->parameters + 1, end = outline->partners[function->parameters];
    if (at + 1 == end && ferry_token_is(outline->tokens[at], "void"))
        return;
    while (at < end) {
        size_t comma = ferry_outline_comma(outline, at, end);
        ferry_outline_declaration(outline, at, comma, found, context);
        at = comma + 1;
    }
}

static void add_declaration(ferry_outline *outline, const ferry_declaration *found, void *context)
{
    (void)context;
    ferry_word *name = outline->tokens[found->name].word;
    if (!found->name || !meaning_in(outline->unit, &name->meaning) ||
        !ferry_unit_grow(outline->unit, (void **)&outline->declarations, outline->declaration_count,
                         &outline->declaration_capacity, sizeof *found))
        return;
    outline->declarations[outline->declaration_count++] = *found;
    bool is_vector = found->is_typedef && found->type.flags & FERRY_IS_VECTOR &&
                     !found->type.pointers && !(found->type.flags & FERRY_IS_ARRAY);
    name->roles &= ~(uint32_t)FERRY_ROLE_VECTOR;
    name->roles |= FERRY_ROLE_DECLARED | (is_vector ? FERRY_ROLE_VECTOR : 0);
    name->meaning->type = found->type;
    if (found->body)
        name->meaning->body = found->body;
}

void ferry_outline_read(ferry_unit *unit, const char *target, ferry_outline *outline)
{
    ferry_tokens tokens = {0};
    ferry_token end = {.word = unit->end};
    ferry_names_learn(unit);
    ferry_tokens_add(unit, &tokens, end);
    ferry_preprocess(unit, target, &tokens);
    ferry_tokens_add(unit, &tokens, end);
    *outline = (ferry_outline){.unit = unit, .tokens = tokens.at, .count = tokens.count};
    if (unit->status != FERRY_OK)
        return;
    outline->partners = calloc(tokens.count + 1, sizeof *outline->partners);
    if (!outline->partners) {
        ferry_unit_fail_no_memory(unit);
        return;
    }
    pair_brackets(outline);
    for (size_t at = 1; at + 1 < outline->count && unit->status == FERRY_OK;)
        at = ferry_outline_declaration(outline, at, outline->count - 1, add_declaration, NULL);
}

void ferry_outline_release(ferry_outline *outline)
{
    free(outline->tokens);
    free(outline->partners);
    free(outline->declarations);
}

bool ferry_outline_mentions(const ferry_outline *outline, const char *const *starts)
{
    for (size_t at = 0; at < outline->count; at++)
        for (const char *const *start = starts; *start; start++)
            if (ferry_token_begins(outline->tokens[at], *start))
                return true;
    return false;
}

const char *ferry_outline_prefix(const ferry_outline *outline, size_t at)
{
    size_t before = at - 1;
    while (
        ferry_token_is(outline->tokens[before], ")") &&
        ferry_token_has_role(outline->tokens[outline->partners[before] - 1], FERRY_ROLE_ENCLOSING))
        before = outline->partners[before] - 2;
    return ferry_prefix_of(outline->tokens[at].word,
                           ferry_token_has_role(outline->tokens[before], FERRY_ROLE_TAGGING));
}

void ferry_outline_respell(ferry_outline *outline, size_t at, const char *text)
{
    outline->tokens[at].word =
        ferry_word_of(outline->unit, FERRY_TOKEN_VERBATIM, text, strlen(text));
}

void ferry_outline_wrap(ferry_outline *outline, size_t at, const char *before, const char *after)
{
    outline->tokens[at].word =
        ferry_word_format(outline->unit, FERRY_TOKEN_VERBATIM, "%s%s%s%s", before,
                          ferry_outline_prefix(outline, at), outline->tokens[at].word->text, after);
}
