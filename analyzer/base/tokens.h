// A light lexer for C++ as it is written, with no preprocessing. It serves the work that is done before clang has read
// a file, or where clang has dropped code.
#pragma once

#include "analyzer/base/vector.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING, // character literals too
    TOKEN_HEADER, // the name in an #include, with its quotes or angle brackets
    TOKEN_SIGN,   // "<<" and ">>" are two signs each
} TokenKind;

typedef struct Token {
    const char *text;
    uint32_t length, line;
    int32_t partner; // the distance to the matching (), [] or {} bracket, or 0
    TokenKind kind;
} Token;

typedef VECTOR(Token) TokenList;

// A TOKEN_END opens and closes each list and follows each directive. Four more lie beyond each end of a list, so that
// looking a little ahead or behind needs no check.
typedef struct Tokens {
    const char *text;
    TokenList code, directives;
    unsigned deepest_nesting, deepest_line;
    bool is_balanced;
} Tokens;

// `text` is followed by a NUL. Brackets that open in both branches of an #if are counted once.
Tokens tokens_read(Arena *arena, const char *text, size_t length);
// The token that covers a byte, or NULL.
const Token *tokens_at(const Tokens *tokens, size_t offset);

unsigned token_column(const Tokens *tokens, const Token *token);

bool token_is(const Token *token, const char *text);
bool token_equals(const Token *left, const Token *right);
// `choices` are separated by spaces.
bool token_is_any(const Token *token, const char *choices);
bool token_starts_with(const Token *token, const char *prefix);
// Has the look of a macro: capitals, and no small letters.
bool token_is_capitals(const Token *token);
// Is the "#" of a directive with one of these names.
bool token_is_directive(const Token *token, const char *names);
const char *token_string(Arena *arena, const Token *token);

static inline const char *token_end(const Token *token) {
    return token->text + token->length;
}

// The token and the next two are this sign, as at either end of a launch's configuration.
bool token_is_triple(const Token *token, const char *sign);
// The first token after the ";" or brace that comes before this one.
const Token *token_statement_start(const Token *token);
// The start of the possibly qualified, templated or pasted name that ends before `end`, or NULL.
const Token *token_name_start(const Token *end);

// What follows a token, or the brackets that it opens. Never moves past a TOKEN_END.
const Token *token_skip(const Token *token);
// What follows the template arguments that open at `open`, or NULL if these do not look like any.
const Token *token_skip_angles(const Token *open);
// The "<" that matches `close`, or NULL.
const Token *token_opening_angle(const Token *close);
