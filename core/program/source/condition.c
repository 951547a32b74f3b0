/* The arithmetic of #if, in 64 bits. */
#include "condition.h"

#include <errno.h>
#include <stdlib.h>

#include "base/error.h"

typedef struct number {
    uint64_t bits;
    bool is_unsigned;
} number;

typedef struct parser {
    ferry_unit *unit;
    ferry_token directive;
    const ferry_token *at, *end;
    unsigned depth;
} parser;

static number truth(bool holds)
{
    return (number){holds, false};
}

static bool take(parser *p, const char *text)
{
    bool is_next = p->at != p->end && p->unit->status == FERRY_OK && ferry_token_is(*p->at, text);
    p->at += is_next;
    return is_next;
}

static void expect(parser *p, const char *text)
{
    if (!take(p, text))
        ferry_unit_refuse(p->unit, p->directive, "expected '%s' in the condition", text);
}

static number read_integer(parser *p, const char *text)
{
    char *suffix;
    bool is_binary = text[0] == '0' && (text[1] | 32) == 'b';
    errno = 0;
    uint64_t bits = strtoull(text + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    if (errno != 0 || suffix[strspn(suffix, "uUlL")] != '\0')
        ferry_unit_refuse(p->unit, p->directive, "'%s' is not an integer of 64 bits", text);
    return (number){bits, bits > INT64_MAX || strpbrk(suffix, "uU")};
}

static number read_character(parser *p, const char *text)
{
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    const char *at = text + 1, *letter = *at == '\\' ? strchr(letters, at[1]) : NULL,
               *rest = at + 1;
    unsigned long code = (unsigned char)*at;
    if (letter) {
        code = (unsigned char)meanings[letter - letters];
        rest = at + 2;
    } else if (*at == '\\') {
        char *end;
        code = strtoul(at + (at[1] == 'x' ? 2 : 1), &end, at[1] == 'x' ? 16 : 8);
        rest = end;
    }
    if (*text != '\'' || strcmp(rest, "'") != 0)
        ferry_unit_refuse(p->unit, p->directive, "%s is not one plain character", text);
    return (number){(uint64_t)(int64_t)(int8_t)code, false};
}

static bool is_less(number a, number b)
{
    return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static number shift(number a, number b, bool is_left)
{
    uint64_t fill = !a.is_unsigned && (int64_t)a.bits < 0 && !is_left ? UINT64_MAX : 0;
    if (b.bits >= 64)
        a.bits = fill;
    else
        a.bits = is_left ? a.bits << b.bits : ((a.bits ^ fill) >> b.bits) ^ fill;
    return a;
}

static uint64_t quotient_of(number a, number b)
{
    if (b.bits == 0)
        return 0;
    if (a.is_unsigned || b.is_unsigned)
        return a.bits / b.bits;
    return b.bits == UINT64_MAX ? 0 - a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
}

static number apply(const char *op, number a, number b)
{
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    switch (op[0] + (op[1] == op[0] ? 128 : 0)) {
    case '|' + 128: return truth(a.bits || b.bits);
    case '&' + 128: return truth(a.bits && b.bits);
    case '=' + 128: return truth(a.bits == b.bits);
    case '<' + 128: return shift(a, b, true);
    case '>' + 128: return shift(a, b, false);
    case '!': return truth(a.bits != b.bits);
    case '<': return truth(op[1] ? !is_less(b, a) : is_less(a, b));
    case '>': return truth(op[1] ? !is_less(a, b) : is_less(b, a));
    case '|': return (number){a.bits | b.bits, is_unsigned};
    case '^': return (number){a.bits ^ b.bits, is_unsigned};
    case '&': return (number){a.bits & b.bits, is_unsigned};
    case '+': return (number){a.bits + b.bits, is_unsigned};
    case '-': return (number){a.bits - b.bits, is_unsigned};
    case '*': return (number){a.bits * b.bits, is_unsigned};
    case '/': return (number){quotient_of(a, b), is_unsigned};
    default: return (number){a.bits - quotient_of(a, b) * b.bits, is_unsigned};
    }
}

/* From 1 for the loosest binary operator; 0 for any other token. */
static unsigned precedence_of(ferry_token token)
{
    static const char *const levels[][5] = {
        {"||"},
        {"&&"},
        {"|"},
        {"^"},
        {"&"},
        {"==", "!="},
        {"<", ">", "<=", ">="},
        {"<<", ">>"},
        {"+", "-"},
        {"*", "/", "%"},
    };
    for (unsigned level = 0; level < FERRY_COUNT(levels); level++)
        for (const char *const *op = levels[level]; *op; op++)
            if (ferry_token_is(token, *op))
                return level + 1;
    return 0;
}

/* NOLINTBEGIN(misc-no-recursion): read_operand stops at FERRY_MAX_NESTING levels. */

/* In each, `counts` is false in an operand that C does not evaluate. */
static number read_choice(parser *p, bool counts);
static number read_operand(parser *p, bool counts);

static number read_prefixed(parser *p, ferry_token token, bool counts)
{
    if (ferry_token_is(token, "(")) {
        number value = read_choice(p, counts);
        expect(p, ")");
        return value;
    }
    number value = read_operand(p, counts);
    switch (token.word->text[0]) {
    case '!': return truth(value.bits == 0);
    case '~': return (number){~value.bits, value.is_unsigned};
    case '-': return (number){0 - value.bits, value.is_unsigned};
    default: return value;
    }
}

static bool descend(parser *p)
{
    if (++p->depth > FERRY_MAX_NESTING)
        ferry_unit_fail(p->unit, FERRY_ERR_LIMIT, p->directive,
                        "the condition nests deeper than the limit of %d", FERRY_MAX_NESTING);
    return p->unit->status == FERRY_OK;
}

static number read_operand(parser *p, bool counts)
{
    ferry_token token = p->at != p->end ? *p->at++ : (ferry_token){.word = p->unit->end};
    if (ferry_token_has_kind(token, FERRY_TOKEN_NUMBER))
        return read_integer(p, token.word->text);
    if (ferry_token_has_kind(token, FERRY_TOKEN_CHARACTER))
        return read_character(p, token.word->text);
    number value = {0};
    if (ferry_token_is_among(token, "(!~-+")) {
        if (descend(p))
            value = read_prefixed(p, token, counts);
        p->depth--;
    } else if (!ferry_token_has_kind(token, FERRY_TOKEN_NAME)) {
        ferry_unit_refuse(p->unit, p->directive, "expected a value in the condition");
    } else if (take(p, "(")) {
        ferry_unit_refuse(p->unit, p->directive, "'%s' is not a macro", token.word->text);
    }
    return value;
}

static number read_binary(parser *p, unsigned loosest, bool counts)
{
    number left = read_operand(p, counts);
    while (p->at != p->end && p->unit->status == FERRY_OK && precedence_of(*p->at) >= loosest) {
        ferry_token op = *p->at++;
        bool is_settled = ferry_token_is(op, left.bits ? "||" : "&&");
        number right = read_binary(p, precedence_of(op) + 1, counts && !is_settled);
        if (counts && right.bits == 0 && ferry_token_is_among(op, "/%"))
            ferry_unit_refuse(p->unit, p->directive, "the condition divides by zero");
        left = apply(op.word->text, left, right);
    }
    return left;
}

static number read_choice(parser *p, bool counts)
{
    number test = read_binary(p, 1, counts);
    if (!take(p, "?") || !descend(p))
        return test;
    number first = read_choice(p, counts && test.bits);
    expect(p, ":");
    number second = read_choice(p, counts && !test.bits);
    p->depth--;
    return (number){test.bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

/* NOLINTEND(misc-no-recursion) */

bool ferry_condition_holds(ferry_unit *unit, ferry_token directive, const ferry_tokens *expression)
{
    if (expression->count == 0) {
        ferry_unit_refuse(unit, directive, "expected a condition");
        return false;
    }
    parser p = {unit, directive, expression->at, expression->at + expression->count, 0};
    number value = read_choice(&p, true);
    if (p.at != p.end)
        ferry_unit_refuse(unit, directive, "unexpected '%s' in the condition", p.at->word->text);
    return value.bits != 0;
}
