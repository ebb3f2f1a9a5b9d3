// What the uses of an undeclared name say about it, and the declaration that is made up from that.
#pragma once

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/outline.h"

// Some guesses let the code around them be read, but could hide synchronization. They are declared deprecated, with a
// message that ends so, and each use then counts as an error.
#define DOUBT_MESSAGE "' is not defined"

typedef struct Guess Guess;
typedef VECTOR(Guess *) GuessList;

struct Guess {
    const char *name;
    const char *macro; // if not NULL, what follows the name in its #define; nothing else then counts
    bool is_withdrawn; // the real declaration turned up, and they clashed
    bool is_doubtful;  // an unknown function that stands for a macro

    bool is_in_real_namespace;

    bool is_type, may_be_type, is_class, is_called, is_value;
    bool is_number;  // takes part in arithmetic
    bool is_opaque;  // does what a number cannot
    bool is_indexed; // for a type, its objects are
    bool is_pointer, is_assigned, is_case_label, is_integer, is_constexpr;
    StringList template_forms; // one letter for each argument: 't' for a type and 'v' for a value
    GuessList scoped;          // after "::"
    GuessList members;         // after "." or "->"
};

typedef struct Guesses {
    Arena *arena;
    Guess global; // its `scoped` are the global names, and its `members` those of any function's result
    StringList headers;
    bool needs_vector_operators;
    bool ignores_execution_spaces; // any function may call any other, on the host or the device
} Guesses;

// One place where a name is written.
typedef struct NameUse {
    const Token *token;
    const Declaration *declaration; // NULL in a macro's body
} NameUse;

Guess *guess_find(const GuessList *list, const char *name, size_t length);
Guess *guess_add(Guesses *guesses, GuessList *list, const char *name, size_t length);
// Whether the name has one of the space-separated `parts`, in either case.
bool guess_name_has(const char *name, const char *parts);

// Learns from a use of the guessed name, and from the names and members that follow it.
void guess_read_use(Guesses *guesses, Guess *guess, NameUse use);
// The same for a member that is asked of `owner`.
void guess_read_member(Guesses *guesses, Guess *owner, NameUse use);
// Whether the tokens around a name look like its declaration.
bool guess_is_declared_at(const Token *name);
// The rest of the #define that would make sense of this use, or NULL if it needs no macro.
const char *guess_macro(Guesses *guesses, NameUse use);

// The header that declares everything guessed.
const char *guesses_text(const Guesses *guesses);
