// Splits source text into tokens, keeps directives apart from code, and pairs brackets.
#include "analyzer/base/tokens.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16, LONGEST_TEMPLATE_ARGUMENTS = 400, MARGIN = 4 };

// Open brackets are a linked stack, so that an #else can go back to how things stood at the #if.
typedef struct Bracket {
    const struct Bracket *outer;
    size_t index;
    unsigned depth;
} Bracket;

typedef struct Branch {
    const Bracket *brackets;
    bool is_disabled; // by `#if 0`
} Branch;

typedef struct Lexer {
    Arena *arena;
    Tokens tokens;
    const char *at, *end;
    uint32_t line;
    const Bracket *code_brackets, *directive_brackets;
    VECTOR(Branch) branches;
    size_t directive; // the index of the current directive's "#", or 0
} Lexer;

static bool is_word_byte(char byte) {
    return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_' || byte == '$' ||
           (unsigned char)byte >= 0x80;
}

static void advance_to(Lexer *lexer, const char *to) {
    for (const char *at = lexer->at; (at = memchr(at, '\n', (size_t)(to - at))); at++)
        lexer->line++;
    lexer->at = to;
}

static const char *after(const Lexer *lexer, const char *from, const char *mark, size_t length) {
    const char *found = memmem(from, (size_t)(lexer->end - from), mark, length);
    return found ? found + length : lexer->end;
}

// Stops at a token or at the end of a logical line.
static void skip_space(Lexer *lexer) {
    for (;;) {
        const char *at = lexer->at += strspn(lexer->at, " \t\f\v");
        if (at[0] == '\\' && at[1 + strspn(at + 1, " \t")] == '\n') {
            advance_to(lexer, strchr(at, '\n') + 1);
        } else if (at[0] == '/' && at[1] == '*') {
            advance_to(lexer, after(lexer, at + 2, "*/", 2));
        } else if (at[0] == '/' && at[1] == '/') {
            do
                at = strchrnul(at + 1, '\n');
            while (*at && at[-1] == '\\');
            advance_to(lexer, at);
        } else {
            return;
        }
    }
}

// An unclosed literal ends with its line, as an apostrophe in an #error does.
static const char *literal_end(const char *at, char closing) {
    for (at++; *at && *at != '\n' && *at != closing; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == closing);
}

static const char *raw_literal_end(const Lexer *lexer, const char *quote) {
    char closing[LONGEST_RAW_DELIMITER + 2] = ")";
    size_t length = strcspn(quote + 1, "( \n");
    if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
        return literal_end(quote, '"');
    memcpy(closing + 1, quote + 1, length);
    closing[length + 1] = '"';
    return after(lexer, quote + length + 2, closing, length + 2);
}

static const char *number_end(const char *at) {
    while (is_word_byte(*at) || *at == '.' || (*at == '\'' && is_word_byte(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *sign_end(const char *at) {
    if (at[0] == '.' && at[1] == '.' && at[2] == '.')
        return at + 3;
    bool is_pair = (at[0] == at[1] && strchr(":#&|+-", at[0])) || (at[1] == '=' && strchr("=!<>+-*/%&|^", at[0])) ||
                   (at[0] == '-' && at[1] == '>');
    return at + 1 + is_pair;
}

static bool expects_header(const Lexer *lexer) {
    const TokenList *list = &lexer->tokens.directives;
    return lexer->directive && list->count == lexer->directive + 2 &&
           token_is_any(&list->items[list->count - 1], "include include_next");
}

static Token read_token(Lexer *lexer) {
    const char *start = lexer->at, *end = start;
    TokenKind kind = TOKEN_STRING;
    if (isdigit((unsigned char)start[*start == '.'])) {
        kind = TOKEN_NUMBER, end = number_end(start);
    } else if (is_word_byte(*start)) {
        while (is_word_byte(*end))
            end++;
        if (*end == '"' && token_is_any(&(Token){start, end - start}, "R u8R LR uR UR"))
            end = raw_literal_end(lexer, end);
        else
            kind = TOKEN_WORD;
    } else if ((*start == '<' || *start == '"') && expects_header(lexer)) {
        kind = TOKEN_HEADER, end = literal_end(start, *start == '<' ? '>' : '"');
    } else if (*start == '"' || *start == '\'') {
        end = literal_end(start, *start);
    } else {
        kind = TOKEN_SIGN, end = sign_end(start);
    }
    Token token = {start, end - start, lexer->line, .kind = kind};
    if (kind == TOKEN_STRING || kind == TOKEN_HEADER)
        advance_to(lexer, end);
    lexer->at = end;
    return token;
}

static void pair_bracket(Lexer *lexer, TokenList *list, const Bracket **open) {
    size_t index = list->count - 1;
    Token *token = &list->items[index];
    char sign = token->text[0];
    if (sign == '(' || sign == '[' || sign == '{') {
        Bracket bracket = {*open, index, *open ? (*open)->depth + 1 : 1};
        *open = arena_copy(lexer->arena, &bracket, sizeof bracket);
        if (bracket.depth > lexer->tokens.deepest_nesting)
            lexer->tokens.deepest_nesting = bracket.depth, lexer->tokens.deepest_line = token->line;
    } else if (sign == ')' || sign == ']' || sign == '}') {
        // A brace also ends any other bracket that was left open inside it.
        while (sign == '}' && *open && list->items[(*open)->index].text[0] != '{')
            *open = (*open)->outer;
        if (*open && list->items[(*open)->index].text[0] == (sign == ')' ? '(' : sign - 2)) {
            token->partner = -(int32_t)(index - (*open)->index);
            token[token->partner].partner = -token->partner;
            *open = (*open)->outer;
        } else if (!lexer->directive) {
            lexer->tokens.is_balanced = false;
        }
    }
}

static void end_directive(Lexer *lexer) {
    PUSH(lexer->arena, lexer->tokens.directives, (Token){lexer->at, 0, lexer->line});
    const Token *hash = &lexer->tokens.directives.items[lexer->directive];
    lexer->directive = 0, lexer->directive_brackets = NULL;
    if (token_is_directive(hash, "if ifdef ifndef")) {
        PUSH(lexer->arena, lexer->branches, (Branch){lexer->code_brackets, token_is(hash + 2, "0")});
    } else if (lexer->branches.count && token_is_directive(hash, "else elif elifdef elifndef endif")) {
        Branch *branch = &lexer->branches.items[lexer->branches.count - 1];
        bool is_last = token_is(hash + 1, "endif");
        if (!is_last || branch->is_disabled)
            lexer->code_brackets = branch->brackets;
        branch->is_disabled = false;
        lexer->branches.count -= is_last;
    }
}

static void add_margin(Arena *arena, TokenList *list, const char *place) {
    for (int i = 0; i < MARGIN; i++)
        PUSH(arena, *list, (Token){place});
}

static void hide_margins(Arena *arena, TokenList *list, const char *end) {
    add_margin(arena, list, end);
    *list = (TokenList){list->items + MARGIN, list->count - MARGIN - MARGIN};
}

Tokens tokens_read(Arena *arena, const char *text, size_t length) {
    Lexer lexer = {arena, {text, .is_balanced = true}, text, text + length, 1};
    Tokens *tokens = &lexer.tokens;
    add_margin(arena, &tokens->code, text);
    add_margin(arena, &tokens->directives, text);
    PUSH(arena, tokens->code, (Token){text});
    PUSH(arena, tokens->directives, (Token){text});
    bool starts_line = true;
    for (skip_space(&lexer); *lexer.at; skip_space(&lexer)) {
        if (*lexer.at == '\n') {
            if (lexer.directive)
                end_directive(&lexer);
            lexer.at++, lexer.line++, starts_line = true;
            continue;
        }
        if (starts_line && *lexer.at == '#')
            lexer.directive = tokens->directives.count;
        starts_line = false;
        Token token = read_token(&lexer);
        TokenList *list = lexer.directive ? &tokens->directives : &tokens->code;
        PUSH(arena, *list, token);
        if (token.kind == TOKEN_SIGN)
            pair_bracket(&lexer, list, lexer.directive ? &lexer.directive_brackets : &lexer.code_brackets);
    }
    if (lexer.directive)
        end_directive(&lexer);
    PUSH(arena, tokens->code, (Token){lexer.end, 0, lexer.line});
    hide_margins(arena, &tokens->code, lexer.end);
    hide_margins(arena, &tokens->directives, lexer.end);
    tokens->is_balanced &= !lexer.code_brackets;
    return *tokens;
}

static const Token *find_token(const TokenList *list, const char *place) {
    size_t low = 0, high = list->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(list->items[middle].text <= place ? &low : &high) = middle;
    }
    const Token *token = &list->items[low];
    return place < token->text + token->length ? token : NULL;
}

const Token *tokens_at(const Tokens *tokens, size_t offset) {
    const Token *token = find_token(&tokens->code, tokens->text + offset);
    return token ? token : find_token(&tokens->directives, tokens->text + offset);
}

unsigned token_column(const Tokens *tokens, const Token *token) {
    const char *line_end = memrchr(tokens->text, '\n', (size_t)(token->text - tokens->text));
    return token->text - (line_end ? line_end + 1 : tokens->text) + 1;
}

bool token_is(const Token *token, const char *text) {
    return token->text[0] == text[0] && token->length == strlen(text) && !memcmp(token->text, text, token->length);
}

bool token_equals(const Token *left, const Token *right) {
    return left->length == right->length && !memcmp(left->text, right->text, left->length);
}

bool token_is_any(const Token *token, const char *choices) {
    for (const char *at = choices; token->length && (at = strchr(at, token->text[0])); at++)
        if ((at == choices || at[-1] == ' ') && !strncmp(at, token->text, token->length) &&
            (at[token->length] == ' ' || !at[token->length]))
            return true;
    return false;
}

bool token_starts_with(const Token *token, const char *prefix) {
    return token->length >= strlen(prefix) && !memcmp(token->text, prefix, strlen(prefix));
}

bool token_is_capitals(const Token *token) {
    bool has_capital = false;
    for (size_t i = 0; i < token->length; i++) {
        if (islower((unsigned char)token->text[i]))
            return false;
        has_capital |= isupper((unsigned char)token->text[i]) != 0;
    }
    return has_capital && token->kind == TOKEN_WORD;
}

bool token_is_directive(const Token *token, const char *names) {
    return token_is(token, "#") && token[-1].kind == TOKEN_END && token_is_any(token + 1, names);
}

const char *token_string(Arena *arena, const Token *token) {
    return arena_strndup(arena, token->text, token->length);
}

const Token *token_skip(const Token *token) {
    return token->kind == TOKEN_END ? token : token + (token->partner > 0 ? token->partner : 0) + 1;
}

const Token *token_skip_angles(const Token *open) {
    if (!token_is(open, "<") || token_is_any(open + 1, "< <="))
        return NULL;
    int depth = 0, budget = LONGEST_TEMPLATE_ARGUMENTS;
    for (const Token *at = open; at->kind != TOKEN_END && at->partner >= 0 && budget--; at = token_skip(at)) {
        if (token_is_any(at, "; &&") && !token_is_any(at + 1, ", >"))
            break;
        if (token_is(at, "<") && token_is(at + 1, "<"))
            at++;
        else if (token_is(at, "<"))
            depth++;
        else if (token_is(at, ">") && --depth == 0)
            return at + 1;
    }
    return NULL;
}

const Token *token_opening_angle(const Token *close) {
    int depth = 0, budget = LONGEST_TEMPLATE_ARGUMENTS;
    for (const Token *at = close; at->kind != TOKEN_END && at->partner <= 0 && !token_is(at, ";") && budget--;
         at += at->partner - 1) {
        if (token_is(at, "<") && token_is(at - 1, "<"))
            at--;
        else if (token_is(at, ">"))
            depth++;
        else if (token_is(at, "<") && --depth == 0)
            return at;
    }
    return NULL;
}

bool token_is_triple(const Token *token, const char *sign) {
    return token_is(token, sign) && token_is(token + 1, sign) && token_is(token + 2, sign);
}

const Token *token_statement_start(const Token *token) {
    while (token[-1].kind != TOKEN_END && !token_is_any(token - 1, "; { }"))
        token--;
    return token;
}

const Token *token_name_start(const Token *end) {
    for (const Token *at = end - 1;; at -= 2) {
        if (token_is(at, ">")) {
            at = token_opening_angle(at);
            if (!at)
                return NULL;
            at--;
        }
        if (at->kind != TOKEN_WORD && at->kind != TOKEN_NUMBER)
            return NULL;
        if (!token_is_any(at - 1, ":: ##"))
            return at;
        if (token_is_any(at - 2, "void __global__"))
            return at - 1;
    }
}
