// Picks the unknown names out of clang's errors, and has their uses read. Errors in host code that has nothing to do
// with CUDA are left alone, since another parse costs as much as the first.
#include "analyzer/frontend/recovery/recovery.h"

#include "analyzer/frontend/recovery/known_names.h"
#include "analyzer/frontend/recovery/recovery_round.h"

#include <string.h>

enum { GENERAL_ROUNDS = 3, MOST_ROUNDS = 5 };

static bool is_device_function(const Declaration *declaration) {
    for (const Token *at = declaration->first; declaration->body && at < declaration->body; at++)
        if (token_is_any(at, "__global__ __device__"))
            return true;
    return false;
}

static bool is_relevant(Round *round, const Declaration *declaration) {
    if (round->recovery->rounds >= GENERAL_ROUNDS)
        return round->recovery->rounds < MOST_ROUNDS && declaration && is_device_function(declaration);
    if (!declaration)
        return true;
    void **answer = map_slot(round->arena, &round->relevance, (const void *)&declaration, sizeof declaration);
    if (!*answer)
        *answer = outline_concerns_cuda(declaration) ? (void *)round : (void *)declaration;
    return *answer == round;
}

static bool add_known_header(Round *round, const char *scope, const Token *name) {
    if (token_is_any(name, "std cuda") && token_is(name + 1, "::") && !*scope)
        scope = token_string(round->arena, name), name += 2;
    const char *header = known_name_header(scope, name);
    // A name that its header did not bring after all is guessed like any other.
    if (!header || (string_list_contains(&round->guesses->headers, header) && !map_get_string(&round->studied, header)))
        return false;
    if (!map_get_string(&round->studied, header))
        PUSH(round->guesses->arena, round->guesses->headers, header);
    map_put_string(round->arena, &round->studied, header, header);
    return true;
}

// Returns true if some use of the name calls for a macro.
static bool guess_as_macro(Round *round, const Token *token, const UseList *uses) {
    Guess *guess = guess_find(&round->guesses->global.scoped, token->text, token->length);
    if (guess && guess->macro)
        return true;
    const char *macro = NULL;
    // A use in plain code says more than one in another macro's body.
    for (size_t i = 0; !macro && i < uses->count; i++)
        if (uses->items[i].declaration || token_is(uses->items[i].token + 1, "(") || uses->items[i].token == token)
            macro = guess_macro(round->guesses, uses->items[i]);
    if (macro) {
        guess = guess_add(round->guesses, &round->guesses->global.scoped, token->text, token->length);
        guess->macro = macro;
    }
    return macro;
}

// Clang skips many uses of a name. They are worth reading, unless they could be of some local name instead.
static bool is_same_entity(const Guess *guess, const Token *reported, const Token *other) {
    if (token_is(other + 1, "::"))
        return token_is(reported + 1, "::") && !known_name_header(guess->name, other + 2);
    if (guess->is_type && other[1].kind == TOKEN_WORD)
        return true;
    return other->length > 2 && !guess_is_declared_at(other) && !token_is(reported + 1, "::") &&
           (token_is_capitals(other) || (guess->is_called && token_is_any(other + 1, "( <")));
}

static void learn_global(Round *round, const Problem *problem, NameUse use) {
    const Token *token = use.token;
    Name *name = round_name(round, token);
    Guess *guess = round_aliased_guess(round, token_string(round->arena, token));
    if (!guess && (name->has_broken_declaration || add_known_header(round, "", token) ||
                   guess_as_macro(round, token, &name->uses)))
        return;
    guess = guess ? guess : guess_add(round->guesses, &round->guesses->global.scoped, token->text, token->length);
    // `f(NAME);` outside a function reads as a declaration, and so does `NAME * x;`.
    guess->is_type |= string_starts_with(problem->message, "unknown type name") && !token_is(token + 1, "::") &&
                      !(token_is_capitals(token) && token_is_any(token + 1, ", )"));
    guess_read_use(round->guesses, guess, use);
    if (map_get_pointer(&round->studied, guess))
        return;
    map_put_pointer(round->arena, &round->studied, guess, guess);
    FOR_EACH (other, name->uses)
        if (is_same_entity(guess, token, other->token))
            guess_read_use(round->guesses, guess, *other);
}

static void learn_undeclared(Round *round, const Problem *problem, NameUse use) {
    const char *message = problem->message, *owner = problem_quotation(round->arena, message, " in ");
    const Token *token = use.token;
    if (!owner) {
        // A qualified name that is reported at its end has a scope that is known.
        if (!token_is(token - 1, "::") || strstr(message, "global namespace"))
            learn_global(round, problem, use);
        return;
    }
    bool is_namespace = strstr(message, "in namespace '");
    if (is_namespace && add_known_header(round, owner, token))
        return;
    Guess *scope = round_find_scope(round, owner, is_namespace);
    if (scope && token_is_any(token - 1 - token_is(token - 1, "template"), ". ->")) {
        guess_read_member(round->guesses, scope, use);
    } else if (scope && !round_name(round, token)->has_broken_declaration) {
        Guess *guess = guess_add(round->guesses, &scope->scoped, token->text, token->length);
        guess->is_in_real_namespace |= is_namespace;
        guess->is_type |= string_starts_with(message, "no type named");
        guess_read_use(round->guesses, guess, use);
    }
}

// The tokens at or before a syntax error that may be undefined macros.
static UseList macro_suspects(Round *round, NameUse use) {
    UseList suspects = {0};
    const Token *at = use.token + (use.token[1].kind == TOKEN_WORD);
    for (int steps = 0; steps < 4 && at->kind != TOKEN_END; steps++, at += (token_is(at, ")") ? at->partner : 0) - 1)
        if (token_is_capitals(at))
            PUSH(round->arena, suspects, (NameUse){at, use.declaration});
    if (use.declaration && token_is_capitals(use.declaration->first))
        PUSH(round->arena, suspects, (NameUse){use.declaration->first, use.declaration});
    return suspects;
}

static bool is_syntax_error(const char *message) {
    return string_starts_with(message, "expected ") || string_starts_with(message, "a type specifier is required") ||
           string_starts_with(message, "variable has incomplete type");
}

static bool is_undeclared(const Problem *problem, NameUse use) {
    return use.token->kind == TOKEN_WORD && problem_names_undeclared(problem);
}

// Where the token that the error is about is written.
static NameUse locate(Round *round, const Problem *problem) {
    Sources *sources = round->recovery->sources;
    NameUse use = problem_use(sources, problem->path, problem->offset);
    if (!use.token || !problem_loses_code(sources, problem) || !is_relevant(round, use.declaration) ||
        problem_missing_header(round->arena, problem) || string_ends_with(problem->message, DOUBT_MESSAGE))
        return (NameUse){0};
    use = problem_use(sources, problem->spelled_path, problem->spelled_offset);
    const char *name = problem_quotation(round->arena, problem->message, "");
    if (!name || !problem_names_undeclared(problem) || (use.token && token_is(use.token, name)))
        return use;
    for (const Token *at = use.token; at && token_is(at + 1, "::"); at += 2)
        if (token_is(at + 2, name))
            return (NameUse){at + 2, use.declaration};
    // The name was pasted together, or comes from a system macro.
    Tokens alone = tokens_read(round->arena, arena_format(round->arena, "(%s)", name), strlen(name) + 2);
    return (NameUse){alone.code.items + 2};
}

static void learn(Round *round, const Problem *problem, NameUse use) {
    bool is_explained = false;
    if (is_syntax_error(problem->message) || (use.declaration && !use.declaration->body)) {
        UseList suspects = macro_suspects(round, use);
        FOR_EACH (suspect, suspects) {
            bool is_outside = !is_syntax_error(problem->message);
            if (!round_name(round, suspect->token)->is_macro &&
                (!is_outside || (suspect->token == use.declaration->first && token_is(suspect->token + 1, "("))))
                is_explained |= guess_as_macro(round, suspect->token, &(UseList){suspect, 1});
        }
    }
    if (is_explained)
        return;
    if (is_undeclared(problem, use))
        learn_undeclared(round, problem, use);
    else
        round_refine(round, problem->message, use);
}

bool recovery_learn(Recovery *recovery, const Reading *reading) {
    Arena *arena = recovery->guesses.arena = recovery->sources->arena;
    Round round = {recovery, &recovery->guesses, arena_create(), reading};
    NameUse *uses = NEW_ARRAY(round.arena, NameUse, reading->problems.count);
    bool has_any = false;
    for (size_t i = 0; i < reading->problems.count; i++) {
        const Token *token = (uses[i] = locate(&round, &reading->problems.items[i])).token;
        if (!token)
            continue;
        has_any = true;
        round_name(&round, token);
        const char *quoted = problem_quotation(round.arena, reading->problems.items[i].message, "");
        if (quoted)
            round_name(&round, &(Token){unqualified_name(quoted), strlen(unqualified_name(quoted))});
        UseList suspects = macro_suspects(&round, uses[i]);
        FOR_EACH (suspect, suspects)
            round_name(&round, suspect->token);
        if (!map_get_pointer(&round.troubled_lines, token_statement_start(token)))
            map_put_pointer(round.arena, &round.troubled_lines, token_statement_start(token), token);
    }
    const char *before = guesses_text(&recovery->guesses);
    if (has_any)
        round_index_names(&round);
    for (size_t i = 0; i < reading->problems.count; i++) {
        const Problem *problem = &reading->problems.items[i];
        if (uses[i].token) {
            learn(&round, problem, uses[i]);
            map_put_string(arena, &recovery->troubled_files, problem->path, problem->path);
        }
    }
    arena_destroy(round.arena);
    const char *after = guesses_text(&recovery->guesses);
    if (string_equals(before, after))
        return false;
    recovery->text = after;
    recovery->rounds++;
    return true;
}
