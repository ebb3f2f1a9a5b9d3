// Corrects the guesses of earlier rounds, from the errors that show where the code does not fit them.
#include "analyzer/frontend/recovery/recovery_round.h"

#include <string.h>

typedef enum Demand { DEMAND_OPAQUE, DEMAND_NUMBER, DEMAND_CONSTANT } Demand;

// A wrong type is the fault of an outermost call or member, while the other demands reach those nested deeper.
static bool is_operand(const Guess *guess, const Token *start, Demand demand) {
    for (const Token *at = start; at->kind != TOKEN_END && !token_is_any(at, demand == DEMAND_OPAQUE ? "; { ," : "; {");
         at = demand == DEMAND_OPAQUE ? token_skip(at) : at + 1)
        if (token_is(at, guess->name) && !token_is_any(at + 1, ". ->") &&
            (demand != DEMAND_OPAQUE || !token_is_any(at - 1, "+ *")))
            return true;
    return false;
}

// Asks something more of the made-up functions and members in the expression at `start`.
static void make_demand(Guess *scope, const Token *start, Demand demand) {
    const GuessList *lists[] = {&scope->members, &scope->scoped};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (item, *lists[i]) {
            Guess *guess = *item;
            if ((lists[i] == &scope->members || guess->is_called) && is_operand(guess, start, demand)) {
                guess->is_opaque |= demand == DEMAND_OPAQUE;
                guess->is_number |= demand != DEMAND_OPAQUE;
                guess->is_constexpr |= demand == DEMAND_CONSTANT;
            }
            make_demand(guess, start, demand);
        }
    }
}

static void withdraw(Guess *scope, const Token *name, bool is_global) {
    FOR_EACH (guess, scope->scoped) {
        (*guess)->is_withdrawn |= (is_global || (*guess)->is_in_real_namespace) && token_is(name, (*guess)->name);
        withdraw(*guess, name, false);
    }
}

static bool has_missing_headers(const Round *round) {
    FOR_EACH (problem, round->reading->problems)
        if (problem_missing_header(round->arena, problem))
            return true;
    return false;
}

// A made-up class, unlike a number, converts to and from pointers and other classes.
static void refine_conversion(Round *round, const char *message) {
    if (!string_starts_with(message, "cannot initialize") && !string_starts_with(message, "no viable conversion") &&
        !string_starts_with(message, "cast from pointer"))
        return;
    for (const char *end = message; (end = strstr(end, "' (aka '")); end++) {
        const char *open = memrchr(message, '\'', (size_t)(end - message));
        Guess *type =
            open ? round_find_scope(round, arena_strndup(round->arena, open + 1, (size_t)(end - open - 1)), false)
                 : NULL;
        if (type && !type->is_integer && !guess_name_has(type->name, "2 3 4"))
            type->is_class |= end[-1] != '*';
    }
}

static void refine_type(Round *round, Guess *type, const char *message, NameUse use) {
    if (string_starts_with(message, "member reference "))
        guess_read_member(round->guesses, strstr(message, "not a pointer") ? &round->guesses->global : type,
                          (NameUse){use.token + token_is_any(use.token, ". ->"), use.declaration});
    if (strstr(message, "is not a class, namespace"))
        guess_read_use(round->guesses, type, use);
    type->is_class |= strstr(message, "not a pointer") || strstr(message, "subscripted value") ||
                      strstr(message, "not a function or function pointer");
    type->is_integer |= string_starts_with(message, "invalid operands");
}

// A class that the project only declares is defined by a header that is missing.
static void complete_class(Round *round, const char *name) {
    if (strpbrk(name, "<(") || !strstr(name, "::") || strstr(name, "std::") || !has_missing_headers(round))
        return;
    Guess *type = round_find_scope(round, name, true);
    if (type)
        type->is_type = type->is_class = type->is_in_real_namespace = true;
}

void round_refine(Round *round, const char *message, NameUse use) {
    Guesses *guesses = round->guesses;
    const char *first = problem_quotation(round->arena, message, "");
    Guess *named = first ? round_find_scope(round, first, false) : NULL;
    named = named || !first ? named : round_aliased_guess(round, unqualified_name(first));
    if (named && named != &guesses->global && !named->is_called)
        refine_type(round, named, message, use);
    refine_conversion(round, message);
    if (strstr(message, "redefinition") || strstr(message, "conflicts with") ||
        string_starts_with(message, "reference to '"))
        withdraw(&guesses->global, use.token, true);
    else if (strstr(message, ": call to __"))
        guesses->ignores_execution_spaces = true;
    else if (strstr(message, " incomplete type '"))
        complete_class(round, first);
    else if (strstr(message, "invalid operands") || strstr(message, "no viable overloaded '") ||
             strstr(message, "to unary expression"))
        guesses->needs_vector_operators |=
            guess_name_has(message, "float2' float3' float4' double2' double3' double4' int2' int3' int4'") ||
            (strstr(message, "overloaded") && !strstr(message, "'='"));
    else if (strstr(message, "constant expression") || string_starts_with(message, "variable length array"))
        make_demand(&guesses->global, use.token, DEMAND_CONSTANT);
    else if (strstr(message, "is ambiguous") || strstr(message, "'__csc_any'"))
        make_demand(&guesses->global, use.token, DEMAND_NUMBER);
    else if (strstr(message, " 'int'") && !string_starts_with(message, "no matching"))
        make_demand(&guesses->global, use.token, DEMAND_OPAQUE);
}
