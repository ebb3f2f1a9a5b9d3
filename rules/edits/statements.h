// A function's statements as they are written, before preprocessing. Edits go by these rather than by the IR, so they
// never fall inside a macro's body.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/tokens.h"
#include "analyzer/ir/ir.h"

typedef struct Code {
    const IrFile *file;
    Tokens tokens;
    Map bodies;    // from an opening brace to its Statement
    Map new_names; // that proposals declare, so that no two findings choose the same
} Code;

typedef enum StatementKind {
    STATEMENT_SIMPLE,
    STATEMENT_BLOCK,
    STATEMENT_IF,
    STATEMENT_CONTROL, // a loop, a switch, or a macro with a body
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    Code *code;
    const struct Statement *parent; // NULL for a function's body
    int depth;
    const Token *first, *last;
    const Token *condition; // the "(" of an `if`
    VECTOR(const struct Statement *) inner;
} Statement;

// The innermost statement of the function that holds the position. NULL if that is not the project's code, or if a
// macro wrote the function. `codes` keeps each file's Code.
const Statement *statement_at(Arena *arena, Map *codes, const IrFunction *function, IrPosition position);
bool statement_holds(const Statement *statement, IrPosition position);
bool statement_is_inside(const Statement *statement, const Statement *outer);

// Tokens from `first` up to, not including, `end`.
typedef struct Phrase {
    const Token *first, *end;
} Phrase;

// Empty unless the position begins and ends with whole tokens, and closes the brackets that it opens.
Phrase phrase_at(const Code *code, IrPosition position);
const char *phrase_text(Arena *arena, Phrase phrase);
// The first of these space-separated tokens, or NULL. The second function does not look inside brackets.
const Token *phrase_find(Phrase phrase, const char *choices);
const Token *phrase_find_outermost(Phrase phrase, const char *choices);
// Does it call anything, but for a few functions that are known to have no effect?
bool phrase_calls(Phrase phrase);
// May `code` declare or change one of the names in `uses`?
bool phrase_disturbs(Phrase code, Phrase uses);

// A name for a new local of the statement's function, which begins with `stem` and is nowhere in the file. Each `owner`
// gets its own, and the same again.
const char *name_new_local(Arena *arena, const Statement *statement, const char *stem, const Token *owner);

#define ASSIGNMENT_SIGNS "= += -= *= /= %= &= |= ^= ++ --"

static inline Phrase phrase_of(const Statement *statement) {
    return (Phrase){statement->first, statement->last + 1};
}

// What is between a bracket and its partner.
static inline Phrase phrase_in(const Token *open) {
    return (Phrase){open + 1, open + open->partner};
}
