// Picks the unknown names out of clang's errors, and has their uses read. Errors in host code that has nothing to do
// with CUDA are left alone, since another parse costs as much as the first.
#include "analyzer/frontend/recovery.h"

#include "analyzer/frontend/known_names.h"

#include <ctype.h>
#include <string.h>

typedef VECTOR(Use) UseList;

// One name, as the project's files have it.
typedef struct Name {
    UseList uses;              // unqualified ones
    const Token *alias_target; // the start of the name that a typedef or a using declaration gives it
    bool is_macro;
    bool has_broken_declaration; // it is declared, but after an error in the same declaration or statement
} Name;

typedef struct Round {
    Recovery *recovery;
    Guesses *guesses;
    Arena *arena;
    const Reading *reading;
    Map names;
    Map troubled_lines; // by the first token of the statement
    Map relevance;      // by Declaration
    Map studied;        // Guesses whose every use has been read
} Round;

static const char *const harmless_messages[] = {
    "reference to __host__ ",
    "reference to __device__ ",
    "reference to __global__ ",
    "static assertion failed",
    "requested alignment is less than",
    "use 'template' keyword to treat",
    "missing 'typename' prior to",
    "static_assert failed",
    "cannot use 'throw' in",
    "cannot use 'try' in",
    "cannot use variable-length arrays in",
    "cannot pass object of non-trivial type",
    "'launch_bounds' attribute",
    "'__launch_bounds__' attribute",
};

static const char *const undeclared_messages[] = {
    "use of undeclared identifier '", "unknown type name '",     "no template named '",
    "use of undeclared template '",   "no member named '",       "no type named '",
    "no namespace named '",           "unknown template name '", "explicit specialization of undeclared template",
    "expected namespace name",        "expected class name",
};

static bool starts_with_any(const char *message, const char *const *starts, size_t count) {
    while (count && !string_starts_with(message, starts[count - 1]))
        count--;
    return count > 0;
}

// The text between the first quotes that follow `mark`, or NULL.
static const char *quoted_after(Arena *arena, const char *message, const char *mark) {
    const char *at = strstr(message, mark), *open = at ? strchr(at, '\'') : NULL;
    return open ? arena_strndup(arena, open + 1, strcspn(open + 1, "'")) : NULL;
}

const char *problem_missing_header(Arena *arena, const Problem *problem) {
    return string_ends_with(problem->message, "' file not found") ? quoted_after(arena, problem->message, "") : NULL;
}

static Use use_at(Sources *sources, const char *path, unsigned offset) {
    Source *source = sources_project_file(sources, path);
    const Tokens *tokens = source ? source_tokens(sources, source) : NULL;
    const Token *token = tokens ? tokens_at(tokens, offset) : NULL;
    // A missing semicolon or bracket is reported just past the token before it.
    if (tokens && !token && offset)
        token = tokens_at(tokens, offset - 1);
    bool is_code = token && token >= tokens->code.items && token < tokens->code.items + tokens->code.count;
    return (Use){token, is_code ? outline_at(source_outline(sources, source), token->text) : NULL};
}

bool problem_loses_code(Sources *sources, const Problem *problem) {
    if (!*problem->path || starts_with_any(problem->message, harmless_messages, COUNT_OF(harmless_messages)))
        return false;
    const Token *token = use_at(sources, problem->path, problem->offset).token;
    return !token || !token_is_directive(token - 1, "error");
}

static bool is_relevant(Round *round, const Declaration *declaration) {
    if (!declaration)
        return true;
    void **answer = map_slot(round->arena, &round->relevance, (const void *)&declaration, sizeof declaration);
    if (!*answer)
        *answer = outline_concerns_cuda(declaration) ? (void *)round : (void *)declaration;
    return *answer == round;
}

static Name *name_of(Round *round, const Token *token) {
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
    Use use = {token, is_code ? outline_at(source_outline(sources, source), token->text) : NULL, source->path};
    PUSH(round->arena, name->uses, use);
    const Token *trouble =
        guess_is_declared_at(token) ? map_get_pointer(&round->troubled_lines, token_statement_start(token)) : NULL;
    name->has_broken_declaration |= trouble && trouble < token && !token_is_capitals(token);
}

// Finds the uses of the names that have been asked about.
static void index_names(Round *round) {
    Sources *sources = round->recovery->sources;
    FOR_EACH (path, round->reading->user_files) {
        Source *source = sources_project_file(sources, *path);
        if (!source)
            continue;
        const Tokens *tokens = source_tokens(sources, source);
        FOR_EACH (token, tokens->code)
            index_use(round, sources, source, token, true);
        bool is_definition = false;
        FOR_EACH (token, tokens->directives) {
            if (token->kind == TOKEN_WORD && token_is(token - 1, "define") && token_is_directive(token - 2, "define")) {
                Name *name = map_get(&round->names, token->text, token->length);
                is_definition = true;
                if (name)
                    name->is_macro = true;
            } else if ((is_definition &= token->kind != TOKEN_END)) {
                index_use(round, sources, source, token, false);
            }
        }
    }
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
    bool is_doubtful = false;
    const char *macro = NULL;
    // A use in plain code says more than one in another macro's body.
    for (size_t i = 0; !macro && i < uses->count; i++)
        if (uses->items[i].declaration || token_is(uses->items[i].token + 1, "(") || uses->items[i].token == token)
            macro = guess_macro(round->guesses, uses->items[i], &is_doubtful);
    if (macro) {
        guess = guess_add(round->guesses, &round->guesses->global.scoped, token->text, token->length);
        guess->macro = macro, guess->is_doubtful = is_doubtful;
    }
    return macro;
}

// The guess for a qualified name from a message, less its template arguments. `creates` adds the missing namespaces.
static Guess *find_scope(Round *round, const char *qualified, bool creates) {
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

// The guess that a name stands for through a typedef or a using declaration, or NULL.
static Guess *aliased_guess(Round *round, const char *spelling) {
    const Name *name = map_get_string(&round->names, spelling);
    Guess *guess = name && name->alias_target ? &round->guesses->global : NULL;
    for (const Token *at = guess ? name->alias_target : NULL; guess; at += 2) {
        guess = guess_find(&guess->scoped, at->text, at->length);
        if (!token_is(at + 1, "::"))
            break;
    }
    return guess;
}

// A variable that is not a constant by its name may well differ between threads, or be shared by them.
static bool is_doubtful_value(const Guess *guess) {
    bool is_constant =
        isupper((unsigned char)guess->name[0]) || (guess->name[0] == 'k' && !islower((unsigned char)guess->name[1]));
    return !guess->is_type && !guess->is_called && !guess->scoped.count && (guess->is_value || !guess->may_be_type) &&
           (!is_constant || guess->is_assigned || guess->is_indexed || guess->is_opaque);
}

static void learn_global(Round *round, const Problem *problem, Use use) {
    const Token *token = use.token;
    Name *name = name_of(round, token);
    Guess *guess = aliased_guess(round, token_string(round->arena, token));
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
    // Clang skips many uses. Those that could be of some local name instead are not trusted.
    FOR_EACH (other, name->uses) {
        bool is_scope = token_is(other->token + 1, "::");
        if (is_scope ? token_is(token + 1, "::") && !known_name_header(guess->name, other->token + 2)
                     : (guess->is_type && other->token[1].kind == TOKEN_WORD) ||
                           (token->length > 2 && !guess_is_declared_at(other->token) && !token_is(token + 1, "::") &&
                            (token_is_capitals(token) || (guess->is_called && token_is_any(other->token + 1, "( <")))))
            guess_read_use(round->guesses, guess, *other);
    }
}

static void learn_undeclared(Round *round, const Problem *problem, Use use) {
    const char *message = problem->message, *owner = quoted_after(round->arena, message, " in ");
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
    Guess *scope = find_scope(round, owner, is_namespace);
    if (scope && token_is_any(token - 1 - token_is(token - 1, "template"), ". ->")) {
        guess_read_member(round->guesses, scope, use);
    } else if (scope && !name_of(round, token)->has_broken_declaration) {
        Guess *guess = guess_add(round->guesses, &scope->scoped, token->text, token->length);
        guess->is_in_real_namespace |= is_namespace;
        guess->is_type |= string_starts_with(message, "no type named");
        guess_read_use(round->guesses, guess, use);
    }
}

// The tokens at or before a syntax error that may be undefined macros.
static UseList macro_suspects(Round *round, Use use) {
    UseList suspects = {0};
    const Token *at = use.token + (use.token[1].kind != TOKEN_END);
    for (int steps = 0; steps < 4 && at->kind != TOKEN_END; steps++, at += (token_is(at, ")") ? at->partner : 0) - 1)
        if (token_is_capitals(at))
            PUSH(round->arena, suspects, (Use){at, use.declaration});
    if (use.declaration && token_is_capitals(use.declaration->first))
        PUSH(round->arena, suspects, (Use){use.declaration->first, use.declaration});
    return suspects;
}

static bool is_syntax_error(const char *message) {
    return string_starts_with(message, "expected ") || string_starts_with(message, "a type specifier is required") ||
           string_starts_with(message, "variable has incomplete type");
}

// Marks the made-up functions and members in the statement as giving more than a number.
static void make_opaque(Guess *scope, const Token *start) {
    const GuessList *lists[] = {&scope->members, &scope->scoped};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (guess, *lists[i]) {
            for (const Token *at = start; at->kind != TOKEN_END && !token_is_any(at, "; { ,"); at = token_skip(at))
                (*guess)->is_opaque |= token_is(at, (*guess)->name) && (i == 0 || (*guess)->is_called) &&
                                       !token_is_any(at + 1, ". ->") &&
                                       (at[-1].kind != TOKEN_SIGN || !token_is_any(at - 1, "+ *"));
            make_opaque(*guess, start);
        }
    }
}

static void withdraw(Guess *scope, const Token *name, bool is_global) {
    FOR_EACH (guess, scope->scoped) {
        (*guess)->is_withdrawn |= (is_global || (*guess)->is_in_real_namespace) && token_is(name, (*guess)->name);
        withdraw(*guess, name, false);
    }
}

// The name without its qualifiers and its scope.
static const char *bare_name(const char *name) {
    const char *last = strrchr(name, ':') ? strrchr(name, ':') : strrchr(name, ' ');
    return last ? last + 1 : name;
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
            open ? find_scope(round, arena_strndup(round->arena, open + 1, (size_t)(end - open - 1)), false) : NULL;
        if (type && !type->is_integer && !guess_name_has(type->name, "2 3 4"))
            type->is_class |= end[-1] != '*';
    }
}

static void refine_type(Round *round, Guess *type, const char *message, Use use) {
    if (string_starts_with(message, "member reference "))
        guess_read_member(round->guesses, strstr(message, "not a pointer") ? &round->guesses->global : type,
                          (Use){use.token + token_is_any(use.token, ". ->"), use.declaration});
    if (strstr(message, "is not a class, namespace"))
        guess_read_use(round->guesses, type, use);
    type->is_class |= strstr(message, "not a pointer") || strstr(message, "subscripted value") ||
                      strstr(message, "not a function or function pointer");
    type->is_integer |= string_starts_with(message, "invalid operands");
}

// Corrects the earlier guesses that the code has turned out not to fit.
static void refine(Round *round, const char *message, Use use) {
    Guesses *guesses = round->guesses;
    const char *first = quoted_after(round->arena, message, "");
    Guess *named = first ? find_scope(round, first, false) : NULL;
    named = named || !first ? named : aliased_guess(round, bare_name(first));
    if (named && named != &guesses->global && !named->is_called)
        refine_type(round, named, message, use);
    refine_conversion(round, message);
    if (strstr(message, "redefinition") || strstr(message, "conflicts with") ||
        string_starts_with(message, "reference to '"))
        withdraw(&guesses->global, use.token, true);
    else if (strstr(message, ": call to __"))
        guesses->ignores_execution_spaces = true;
    else if (strstr(message, " incomplete type '") && !strpbrk(first, "<(") && strstr(first, "::") &&
             has_missing_headers(round) && !strstr(first, "std::") && (named = find_scope(round, first, true)))
        named->is_type = named->is_class = named->is_in_real_namespace = true;
    else if (strstr(message, "invalid operands") || strstr(message, "no viable overloaded '") ||
             strstr(message, "to unary expression"))
        guesses->needs_vector_operators |=
            guess_name_has(message, "float2' float3' float4' double2' double3' double4' int2' int3' int4'") ||
            (strstr(message, "overloaded") && !strstr(message, "'='"));
    else if (strstr(message, " 'int'") && !string_starts_with(message, "no matching"))
        make_opaque(&guesses->global, use.token);
}

static bool is_undeclared(const Problem *problem, Use use) {
    return use.token->kind == TOKEN_WORD &&
           starts_with_any(problem->message, undeclared_messages, COUNT_OF(undeclared_messages));
}

// Where the token that the error is about is written.
static Use locate(Round *round, const Problem *problem) {
    Sources *sources = round->recovery->sources;
    Use use = use_at(sources, problem->path, problem->offset);
    if (!use.token || !problem_loses_code(sources, problem) || !is_relevant(round, use.declaration) ||
        problem_missing_header(round->arena, problem))
        return (Use){0};
    use = use_at(sources, problem->spelled_path, problem->spelled_offset);
    const char *name = quoted_after(round->arena, problem->message, "");
    if (!name || !starts_with_any(problem->message, undeclared_messages, COUNT_OF(undeclared_messages)) ||
        (use.token && token_is(use.token, name)))
        return use;
    for (const Token *at = use.token; at && token_is(at + 1, "::"); at += 2)
        if (token_is(at + 2, name))
            return (Use){at + 2, use.declaration};
    // The name was pasted together, or comes from a system macro.
    Tokens alone = tokens_read(round->arena, arena_format(round->arena, "(%s)", name), strlen(name) + 2);
    return (Use){alone.code.items + 2};
}

static void learn(Round *round, const Problem *problem, Use use) {
    bool is_explained = false;
    if (is_syntax_error(problem->message) || (use.declaration && !use.declaration->body)) {
        UseList suspects = macro_suspects(round, use);
        FOR_EACH (suspect, suspects) {
            bool is_outside = !is_syntax_error(problem->message);
            if (!name_of(round, suspect->token)->is_macro &&
                (!is_outside || (suspect->token == use.declaration->first && token_is(suspect->token + 1, "("))))
                is_explained |= guess_as_macro(round, suspect->token, &(UseList){suspect, 1});
        }
    }
    if (is_explained)
        return;
    if (is_undeclared(problem, use))
        learn_undeclared(round, problem, use);
    else
        refine(round, problem->message, use);
}

static void add_doubt(Recovery *recovery, const char *message, const char *path, const Token *token) {
    const Source *source = sources_project_file(recovery->sources, path);
    if (source && token)
        PUSH(recovery->guesses.arena, recovery->doubts,
             (Doubt){message, path, token->line, token_column(source->tokens, token)});
}

// Every use of a doubtful guess counts as an error, though clang no longer sees one.
static void record_doubts(Round *round) {
    Recovery *recovery = round->recovery;
    FOR_EACH (item, round->guesses->global.scoped) {
        Guess *guess = *item;
        Name *name = map_get_string(&round->names, guess->name);
        if (!name || map_get_string(&recovery->doubted_names, guess->name) ||
            !(guess->macro ? guess->is_doubtful : is_doubtful_value(guess)))
            continue;
        map_put_string(recovery->guesses.arena, &recovery->doubted_names, guess->name, guess);
        const char *message = arena_format(recovery->guesses.arena, "'%s' is not defined", guess->name);
        // A use in a macro's body is known only through its errors, and clang reports only some of the others.
        FOR_EACH (problem, round->reading->problems)
            if (string_equals(quoted_after(round->arena, problem->message, ""), guess->name))
                add_doubt(recovery, message, problem->path,
                          use_at(recovery->sources, problem->path, problem->offset).token);
        FOR_EACH (use, name->uses)
            if (guess->macro && use->declaration)
                add_doubt(recovery, message, use->path, use->token);
    }
}

bool recovery_learn(Recovery *recovery, const Reading *reading) {
    Arena *arena = recovery->guesses.arena = recovery->sources->arena;
    Round round = {recovery, &recovery->guesses, arena_create(), reading};
    Use *uses = NEW_ARRAY(round.arena, Use, reading->problems.count);
    bool has_any = false;
    for (size_t i = 0; i < reading->problems.count; i++) {
        const Token *token = (uses[i] = locate(&round, &reading->problems.items[i])).token;
        if (!token)
            continue;
        has_any = true;
        name_of(&round, token);
        const char *quoted = quoted_after(round.arena, reading->problems.items[i].message, "");
        if (quoted)
            name_of(&round, &(Token){bare_name(quoted), strlen(bare_name(quoted))});
        UseList suspects = macro_suspects(&round, uses[i]);
        FOR_EACH (suspect, suspects)
            name_of(&round, suspect->token);
        if (!map_get_pointer(&round.troubled_lines, token_statement_start(token)))
            map_put_pointer(round.arena, &round.troubled_lines, token_statement_start(token), token);
    }
    const char *before = guesses_text(&recovery->guesses);
    if (has_any)
        index_names(&round);
    for (size_t i = 0; i < reading->problems.count; i++) {
        const Problem *problem = &reading->problems.items[i];
        if (uses[i].token) {
            learn(&round, problem, uses[i]);
            map_put_string(arena, &recovery->troubled_files, problem->path, problem->path);
        }
    }
    record_doubts(&round);
    arena_destroy(round.arena);
    const char *after = guesses_text(&recovery->guesses);
    if (string_equals(before, after))
        return false;
    recovery->text = after;
    return true;
}
