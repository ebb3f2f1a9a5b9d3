// Starts from each parameter's first candidate, and changes one at a time for as long as that helps. A failed assertion
// counts most. A constant that is a quotient should come out even, or a loop over it may have no rounds:
//
//     constexpr int rounds = Tile / Threads;
#include "analyzer/frontend/recovery/template_arguments.h"

#include "analyzer/frontend/recovery/estimate.h"

#include <string.h>

enum { COST_OF_FAILURE = 100, COST_OF_REMAINDER = 10, MOST_CHANGES = 12, MOST_FACTS = 400 };

// A constant with its initializer, or with no name, something that an assertion demands.
typedef struct Fact {
    const Token *name, *first;
} Fact;

typedef struct Chooser {
    const TemplateParameters *parameters;
    VECTOR(Fact) facts;
    size_t *choices; // by parameter
} Chooser;

// Each side of an `&&` is a demand of its own, so that meeting one of them counts as progress.
static void add_demands(Arena *arena, Chooser *chooser, const Token *open) {
    PUSH(arena, chooser->facts, (Fact){NULL, open + 1});
    size_t count = chooser->facts.count;
    for (const Token *at = open + 1; at < open + open->partner; at = token_skip(at)) {
        if (token_is_any(at, "|| or ?")) {
            chooser->facts.count = count;
            return;
        }
        if (token_is_any(at, "&& and"))
            PUSH(arena, chooser->facts, (Fact){NULL, at + 1});
    }
}

static void read_facts(Arena *arena, Chooser *chooser, const Declaration *kernel) {
    bool is_in_constant = false;
    for (const Token *at = kernel->body; at < kernel->last && chooser->facts.count < MOST_FACTS; at++) {
        is_in_constant =
            token_is_any(at, "constexpr const enum") ? !token_is(at - 1, "if") : is_in_constant && !token_is(at, ";");
        if (is_in_constant && at->kind == TOKEN_WORD && token_is(at + 1, "="))
            PUSH(arena, chooser->facts, (Fact){at, at + 2});
        if (at->kind == TOKEN_WORD && token_is(at + 1, "(") && strcasestr(token_string(arena, at), "assert"))
            add_demands(arena, chooser, at + 1);
    }
}

static int cost_of_choices(const Chooser *chooser) {
    Estimator estimator = {arena_create()};
    int cost = 0;
    for (size_t i = 0; i < chooser->parameters->count; i++) {
        const TemplateParameter *parameter = &chooser->parameters->items[i];
        cost += chooser->choices[i] != 0;
        Estimate value = parameter->fallback ? estimate(&estimator, parameter->fallback)
                                             : estimate_of_text(parameter->candidates.items[chooser->choices[i]]);
        if (parameter->name)
            estimator_define(&estimator, parameter->name, value);
    }
    FOR_EACH (fact, chooser->facts) {
        Estimate value = estimate(&estimator, fact->first);
        value.is_known &= token_is_any(estimator.at, ", ; ) }");
        if (fact->name)
            estimator_define(&estimator, fact->name, value);
        else if (value.is_known && !value.value)
            cost += COST_OF_FAILURE;
    }
    arena_destroy(estimator.arena);
    return cost + COST_OF_REMAINDER * estimator.remainders;
}

// Returns whether any change helped.
static bool make_best_change(Chooser *chooser) {
    int least = cost_of_choices(chooser);
    size_t *best_place = NULL, best_choice = 0;
    for (size_t i = 0; least >= COST_OF_REMAINDER && i < chooser->parameters->count; i++) {
        size_t *choice = &chooser->choices[i], before = *choice;
        for (*choice = 0; *choice < chooser->parameters->items[i].candidates.count; ++*choice) {
            int cost = cost_of_choices(chooser);
            if (cost < least)
                least = cost, best_place = choice, best_choice = *choice;
        }
        *choice = before;
    }
    if (best_place)
        *best_place = best_choice;
    return best_place;
}

static const char *spell_choices(Arena *arena, const Chooser *chooser) {
    StringList arguments = {0};
    for (size_t i = 0; i < chooser->parameters->count && !chooser->parameters->items[i].fallback; i++)
        PUSH(arena, arguments, chooser->parameters->items[i].candidates.items[chooser->choices[i]]);
    return string_join(arena, &arguments, ", ");
}

StringList template_arguments(Arena *arena, const Declaration *kernel, const TemplateParameters *parameters) {
    Chooser chooser = {parameters, .choices = NEW_ARRAY(arena, size_t, parameters->count)};
    read_facts(arena, &chooser, kernel);
    for (int changes = 0; changes < MOST_CHANGES && make_best_change(&chooser); changes++)
        continue;
    StringList lists = {0};
    PUSH(arena, lists, spell_choices(arena, &chooser));
    int failures = cost_of_choices(&chooser) / COST_OF_FAILURE;
    for (size_t i = 0; i < parameters->count; i++) {
        if (parameters->items[i].kind != PARAMETER_TRUTH || parameters->items[i].fallback)
            continue;
        chooser.choices[i] ^= 1;
        chooser.choices[i] ^= cost_of_choices(&chooser) / COST_OF_FAILURE > failures;
    }
    const char *turned = spell_choices(arena, &chooser);
    if (!string_list_contains(&lists, turned))
        PUSH(arena, lists, turned);
    return lists;
}
