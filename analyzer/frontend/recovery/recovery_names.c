// Finds where the project's files use the names that a round asks about, and which guess a name means.
#include "analyzer/frontend/recovery/recovery_round.h"

#include <string.h>

Name *round_name(Round *round, const Token *token) {
    void **name = map_slot(round->arena, &round->names, token->text, token->length);
    return *name = *name ? *name : NEW(round->arena, Name);
}

static const Token *alias_target(const Token *name) {
    if (token_is(name - 1, "using") && token_is(name + 1, "="))
        return name + 2 + token_is(name + 2, "typename");
    const Token *start = token_is(name + 1, ";") ? token_statement_start(name) : name;
    return token_is_any(start, "using typedef") && start + 1 < name ? start + 1 + token_is(start + 1, "typename")
                                                                    : NULL;
}

static void index_use(Round *round, Sources *sources, Source *source, const Token *token, bool is_code) {
    Name *name = token->kind == TOKEN_WORD ? map_get(&round->names, token->text, token->length) : NULL;
    if (name && !name->alias_target)
        name->alias_target = alias_target(token);
    if (!name || token_is_any(token - 1, ". -> ##") || (token_is(token - 1, "::") && token[-2].kind == TOKEN_WORD))
        return;
    NameUse use = {token, is_code ? outline_at(source_outline(sources, source), token->text) : NULL};
    PUSH(round->arena, name->uses, use);
    const Token *trouble =
        guess_is_declared_at(token) ? map_get_pointer(&round->troubled_lines, token_statement_start(token)) : NULL;
    name->has_broken_declaration |= trouble && trouble < token && !token_is_capitals(token);
}

static void index_source(Round *round, Sources *sources, Source *source) {
    const Tokens *tokens = source_tokens(sources, source);
    FOR_EACH (token, tokens->code)
        index_use(round, sources, source, token, true);
    FOR_EACH (hash, tokens->directives) {
        if (!token_is_directive(hash, "define") || hash[2].kind != TOKEN_WORD)
            continue;
        Name *name = map_get(&round->names, hash[2].text, hash[2].length);
        if (name)
            name->is_macro = true;
        for (const Token *token = hash + 3; token->kind != TOKEN_END; token++)
            index_use(round, sources, source, token, false);
    }
}

// In the order of the sources, since clang's own depends on what is precompiled.
void round_index_names(Round *round) {
    Sources *sources = round->recovery->sources;
    Map read = {0};
    FOR_EACH (path, round->reading->user_files)
        map_put_string(round->arena, &read, *path, *path);
    FOR_EACH (source, sources->all)
        if (!(*source)->is_third_party && map_get_string(&read, (*source)->path))
            index_source(round, sources, *source);
}

Guess *round_find_scope(Round *round, const char *qualified, bool creates) {
    Guess *scope = &round->guesses->global;
    if (strstr(qualified, "__csc_any") && !strchr(qualified, '<'))
        return scope;
    while (string_starts_with(qualified, "const ") || string_starts_with(qualified, "volatile "))
        qualified = strchr(qualified, ' ') + 1;
    for (const char *at = qualified + strspn(qualified, ":"); scope && *at;) {
        size_t length = strcspn(at, ":< ");
        scope = creates && *at != '(' ? guess_add(round->guesses, &scope->scoped, at, length)
                                      : guess_find(&scope->scoped, at, length);
        at += length;
        at += string_starts_with(at, "::") ? 2 : strlen(at);
    }
    return scope;
}

Guess *round_aliased_guess(Round *round, const char *spelling) {
    const Name *name = map_get_string(&round->names, spelling);
    Guess *guess = name && name->alias_target ? &round->guesses->global : NULL;
    for (const Token *at = guess ? name->alias_target : NULL; guess; at += 2) {
        guess = guess_find(&guess->scoped, at->text, at->length);
        if (!token_is(at + 1, "::"))
            break;
    }
    return guess;
}

const char *unqualified_name(const char *name) {
    const char *last = strrchr(name, ':') ? strrchr(name, ':') : strrchr(name, ' ');
    return last ? last + 1 : name;
}
