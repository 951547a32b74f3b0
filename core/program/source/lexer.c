#include "lexer.h"

#include <stdlib.h>

#include "base/error.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Text that is pasted from a page brings the last three: the no-break space, the one of no width,
 * and a byte-order mark. 032 is what ends a file on DOS. */
static size_t blank_length(const char *at)
{
    if (*at == ' ' || *at == '\t' || *at == '\v' || *at == '\f' || *at == '\032')
        return 1;
    if ((unsigned char)*at < 128)
        return 0;
    if (strncmp(at, "\xc2\xa0", 2) == 0)
        return 2;
    return strncmp(at, "\xe2\x80\x8b", 3) == 0 || strncmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* In UTF-8, E2 begins the typographic quotes, dashes and signs. */
static bool is_name_part(const char *at)
{
    unsigned char c = (unsigned char)*at;
    if (c > 127)
        return c != 0xe2 && blank_length(at) == 0;
    return is_digit(*at) || c == '_' || c == '$' || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static const char *end_of_number(const char *at)
{
    while (is_name_part(at) || *at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

/* NULL if the line ends first. */
static const char *end_of_quotes(const char *at)
{
    char quote = *at++;
    for (; *at != quote; at += at[0] == '\\' && at[1] > '\n' ? 2 : 1)
        if (*at == '\n' || *at == '\0')
            return NULL;
    return at + 1;
}

/* A digraph is spelt as what it stands for. */
static ferry_word *scan_punctuator(ferry_unit *unit, const char **at)
{
    static const struct {
        const char *typed, *meant;
    } longer[] = {
        {"%:%:", "##"}, {"%:", "#"},   {"<:", "["},   {":>", "]"},  {"<%", "{"},  {"%>", "}"},
        {"...", NULL},  {"<<=", NULL}, {">>=", NULL}, {"->", NULL}, {"++", NULL}, {"--", NULL},
        {"<<", NULL},   {">>", NULL},  {"<=", NULL},  {">=", NULL}, {"==", NULL}, {"!=", NULL},
        {"&&", NULL},   {"||", NULL},  {"*=", NULL},  {"/=", NULL}, {"%=", NULL}, {"+=", NULL},
        {"-=", NULL},   {"&=", NULL},  {"^=", NULL},  {"|=", NULL}, {"##", NULL},
    };
    const char *start = *at;
    for (size_t i = 0; !strchr("()[]{},;~?", *start) && i < FERRY_COUNT(longer); i++) {
        const char *typed = longer[i].typed, *meant = longer[i].meant ? longer[i].meant : typed;
        if (*typed == *start && strncmp(start, typed, strlen(typed)) == 0) {
            *at += strlen(typed);
            return ferry_word_of(unit, FERRY_TOKEN_PUNCTUATOR, meant, strlen(meant));
        }
    }
    return ferry_word_of(unit, FERRY_TOKEN_PUNCTUATOR, (*at)++, 1);
}

/* An encoding's prefix is part of its literal. */
static const char *quote_of(const char *start)
{
    const char *quote = start + (strncmp(start, "u8", 2) == 0 ? 2 : strchr("LuU", *start) != NULL);
    return *quote == '"' || *quote == '\'' ? quote : NULL;
}

static ferry_word *scan(ferry_unit *unit, const char **at)
{
    const char *start = *at, *quote = *start ? quote_of(start) : NULL, *end = start + 1;
    ferry_token_kind kind = FERRY_TOKEN_STRAY;
    if (*start == '\0')
        return unit->end;
    if (*start == '\n') {
        kind = FERRY_TOKEN_NEWLINE;
    } else if (quote && end_of_quotes(quote)) {
        kind = *quote == '"' ? FERRY_TOKEN_STRING : FERRY_TOKEN_CHARACTER;
        end = end_of_quotes(quote);
    } else if (quote) {
        end = strchrnul(start, '\n');
    } else if (is_digit(start[*start == '.'])) {
        kind = FERRY_TOKEN_NUMBER;
        end = end_of_number(end);
    } else if (is_name_part(start)) {
        for (kind = FERRY_TOKEN_NAME; is_name_part(end);)
            end++;
    } else if (strchr("[](){}.&*+-~!/%<>^|?:;=,#", *start)) {
        return scan_punctuator(unit, at);
    } else {
        while ((*end & 0xc0) == 0x80)
            end++;
    }
    *at = end;
    return ferry_word_of(unit, kind, start, (size_t)(end - start));
}

ferry_word *ferry_lex_whole(ferry_unit *unit, const char *text)
{
    const char *at = text;
    ferry_word *word = scan(unit, &at);
    return *at ? ferry_word_of(unit, FERRY_TOKEN_STRAY, text, strlen(text)) : word;
}

ferry_lexer ferry_lexer_start(ferry_unit *unit, ferry_file *file)
{
    if (!file || !ferry_file_prepare(unit, file))
        return (ferry_lexer){.unit = unit, .at = "", .name = unit->end};
    return (ferry_lexer){unit, file, file->text, 0, file->name, 1};
}

static void count_joins(ferry_lexer *lexer)
{
    const ferry_file *file = lexer->file;
    for (; lexer->joins_passed < file->join_count &&
           file->text + file->joins[lexer->joins_passed] <= lexer->at;
         lexer->joins_passed++)
        lexer->line++;
}

static void skip_comment(ferry_lexer *lexer)
{
    const char *end = lexer->at + 2;
    while (*end && (end[0] != '*' || end[1] != '/')) /* under ASan, strstr reads all the rest */
        end++;
    if (!*end)
        ferry_unit_refuse(lexer->unit, ((ferry_token){.file = lexer->name, .line = lexer->line}),
                          "the comment is never closed");
    for (end += *end ? 2 : 0; lexer->at < end; lexer->at++)
        lexer->line += *lexer->at == '\n';
}

static void skip_blanks(ferry_lexer *lexer)
{
    for (const char *before = NULL; lexer->at != before;) {
        before = lexer->at;
        count_joins(lexer);
        if (before[0] == '/' && before[1] == '/')
            lexer->at = strchr(before, '\n');
        else if (before[0] == '/' && before[1] == '*')
            skip_comment(lexer);
        else
            lexer->at += blank_length(before);
    }
}

ferry_token ferry_lex(ferry_lexer *lexer)
{
    ferry_token token = {.word = lexer->unit->end, .file = lexer->name, .line = lexer->line};
    if (!lexer->at || !lexer->file || lexer->unit->status != FERRY_OK)
        return token;
    const char *start = lexer->at;
    skip_blanks(lexer);
    token.line = lexer->line;
    token.follows_space = lexer->at > start || start == lexer->file->text || start[-1] == '\n';
    token.word = scan(lexer->unit, &lexer->at);
    lexer->line += ferry_token_has_kind(token, FERRY_TOKEN_NEWLINE);
    return token;
}

static bool ends_line(ferry_token token)
{
    return token.word->kind == FERRY_TOKEN_NEWLINE || token.word->kind == FERRY_TOKEN_END;
}

static void add_rest_of_line(ferry_lexer *lexer, ferry_tokens *line)
{
    for (ferry_token token; !ends_line(token = ferry_lex(lexer));)
        if (line)
            ferry_tokens_add(lexer->unit, line, token);
}

void ferry_lex_line(ferry_lexer *lexer, ferry_tokens *line)
{
    line->count = 0;
    add_rest_of_line(lexer, line);
}

bool ferry_lex_directive(ferry_lexer *lexer, ferry_tokens *line, const char **line_start)
{
    for (;;) {
        *line_start = lexer->at;
        ferry_token first = ferry_lex(lexer);
        if (ferry_token_has_kind(first, FERRY_TOKEN_END))
            return false;
        if (ferry_token_is(first, "#")) {
            line->count = 0;
            ferry_tokens_add(lexer->unit, line, first);
            add_rest_of_line(lexer, line);
            return lexer->unit->status == FERRY_OK;
        }
        if (!ends_line(first))
            add_rest_of_line(lexer, NULL);
    }
}

bool ferry_directive_is(const ferry_tokens *line, const char *name)
{
    return line->count > 1 && ferry_token_is(line->at[1], name);
}

bool ferry_directive_begins(const ferry_tokens *line, const char *start)
{
    return line->count > 1 && strncmp(line->at[1].word->text, start, strlen(start)) == 0;
}

int ferry_directive_nesting(const ferry_tokens *line)
{
    if (ferry_directive_is(line, "endif"))
        return -1;
    return ferry_directive_is(line, "if") || ferry_directive_is(line, "ifdef") ||
           ferry_directive_is(line, "ifndef");
}

/* False at the end of the file. */
static bool next_line(ferry_lexer *lexer, ferry_tokens *line)
{
    do
        ferry_lex_line(lexer, line);
    while (line->count == 0 && *lexer->at && lexer->unit->status == FERRY_OK);
    return line->count > 0;
}

static const ferry_word *subject_of(const ferry_tokens *line, const char *directive)
{
    return line->count > 2 && ferry_token_is(line->at[0], "#") &&
                   ferry_directive_is(line, directive)
               ? line->at[2].word
               : NULL;
}

static bool conditional_ends_file(ferry_lexer *lexer, ferry_tokens *line)
{
    const char *start;
    for (int depth = 1; ferry_lex_directive(lexer, line, &start);) {
        depth += ferry_directive_nesting(line);
        if (depth == 0)
            return !next_line(lexer, line);
        if (depth == 1 && ferry_directive_begins(line, "el"))
            return false;
    }
    return false;
}

void ferry_file_find_guard(ferry_unit *unit, ferry_file *file)
{
    if (file->has_been_surveyed)
        return;
    file->has_been_surveyed = true;
    ferry_lexer lexer = ferry_lexer_start(unit, file);
    ferry_tokens line = {0};
    next_line(&lexer, &line);
    const ferry_word *pragma = subject_of(&line, "pragma"), *tested = subject_of(&line, "ifndef");
    file->is_once |= pragma && strcmp(pragma->text, "once") == 0;
    if (tested && next_line(&lexer, &line) && subject_of(&line, "define") == tested &&
        conditional_ends_file(&lexer, &line))
        file->guard = tested;
    free(line.at);
}

const ferry_word *ferry_header_name(ferry_unit *unit, const ferry_token *tokens, size_t count)
{
    if (count == 1 && tokens->word->text[0] == '"' && tokens->word->kind == FERRY_TOKEN_STRING)
        return ferry_word_of(unit, FERRY_TOKEN_VERBATIM, tokens->word->text + 1,
                             tokens->word->length - 2);
    if (count > 2 && ferry_token_is(tokens[0], "<") && ferry_token_is(tokens[count - 1], ">"))
        return ferry_tokens_spell(unit, tokens + 1, count - 2);
    return NULL;
}
