// Code that is compiled away has no syntax tree, so its words are all there is to go by. An arm is no loss if the one
// taken in its place synchronizes too:
//
//     #if __CUDA_ARCH__ >= 800
//         return __reduce_add_sync(~0u, x);
//     #else
//         for (int d = 16; d; d /= 2) x += __shfl_xor_sync(~0u, x, d);
//
// test_targets.py has the tests.
#include "analyzer/frontend/parse/other_targets.h"

#include "analyzer/base/text.h"

#include <string.h>

// One for each set of features that code commonly tests for, in the order in which they are preferred.
static const Target candidates[] = {{90, TARGET_SPECIFIC},
                                    {100, TARGET_SPECIFIC},
                                    {120, TARGET_SPECIFIC},
                                    {103, TARGET_SPECIFIC},
                                    {89},
                                    {80},
                                    {75},
                                    {70},
                                    {60}};

typedef struct Arm {
    const Token *hash;
    const struct Arm *outer, *first; // the arm around it, and the #if of its own chain
    bool synchronizes, does_work, leaves;
} Arm;

typedef VECTOR(Arm *) Arms;

typedef struct Outlined {
    Tokens tokens;
    Outline outline;
} Outlined;

static bool holds_any(const Token *token, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (memmem(token->text, token->length, parts[i], strlen(parts[i])))
            return true;
    return false;
}

static void read_token(Arm *arm, const Token *token) {
    static const char *const in_names[] = {"sync", "Sync", "SYNC", "arrier", "fence", "atomic", "__shared__", "__shfl"};
    static const char *const in_assembly[] = {"sync", "bar.", "barrier", "fence", "atom.", "red.", "wait", "tcgen05"};
    if (token->kind == TOKEN_WORD)
        arm->synchronizes |= holds_any(token, in_names, COUNT_OF(in_names));
    else if (token->kind == TOKEN_STRING && token_is_any(token_statement_start(token), "asm __asm__"))
        arm->synchronizes |= holds_any(token, in_assembly, COUNT_OF(in_assembly));
    bool is_call = token->kind == TOKEN_WORD && token_is_any(token + 1, "( <") && !token_is_capitals(token) &&
                   !token_is_any(token, "printf assert static_assert __trap if asm volatile sizeof");
    arm->does_work |= arm->synchronizes || is_call || token_is_any(token, "= += -= |=");
    arm->leaves |= token_is_any(token, "return __trap assert");
}

static Arms arms_in(Arena *arena, const Tokens *tokens, const Declaration *function) {
    Arms arms = {0}, open = {0};
    const Token *code = function->body, *hash = tokens->directives.items, *end = hash + tokens->directives.count;
    for (; hash < end && hash->text < function->last->text; hash++) {
        if (hash->text < function->body->text || !token_is_directive(hash, "if ifdef ifndef elif else endif"))
            continue;
        for (; code->text < hash->text; code++)
            FOR_EACH (arm, open)
                read_token(*arm, code);
        const Arm *before = open.count && token_is_directive(hash, "elif else endif") ? open.items[--open.count] : NULL;
        if (token_is_directive(hash, "endif"))
            continue;
        Arm *arm = NEW(arena, Arm);
        *arm = (Arm){hash, open.count ? open.items[open.count - 1] : NULL, before ? before->first : arm};
        PUSH(arena, arms, arm);
        PUSH(arena, open, arm);
    }
    return arms;
}

// The first target under which the arm is compiled, or left out, as `is_live` says. NULL if a checked one is such.
static const char *target_where(OtherTargets *targets, const Source *source, unsigned line, bool is_live,
                                bool may_be_older) {
    if (skeleton_compiles(&targets->skeleton, targets->own, source, line) == is_live)
        return NULL;
    FOR_EACH (checked, targets->checked)
        if (skeleton_compiles(&targets->skeleton, *checked, source, line) == is_live)
            return NULL;
    for (const Target *target = candidates; target < candidates + COUNT_OF(candidates); target++)
        if ((may_be_older || target_compare(*target, targets->own) > 0) &&
            skeleton_compiles(&targets->skeleton, *target, source, line) == is_live)
            return target_name(targets->skeleton.compiler->sources->arena, *target);
    return NULL;
}

const char *other_target_of_arm(OtherTargets *targets, const Source *source, const Token *hash) {
    return target_where(targets, source, hash->line, true, false);
}

static bool is_taken(OtherTargets *targets, const Source *source, const Arm *arm) {
    return !arm || skeleton_compiles(&targets->skeleton, targets->own, source, arm->hash->line);
}

// The text alone often tells, which spares asking the preprocessor.
static bool has_stand_in(OtherTargets *targets, const Source *source, const Arms *arms, const Arm *lost) {
    bool has_else = false, do_all = true;
    FOR_EACH (arm, *arms) {
        has_else |= (*arm)->first == lost->first && token_is_directive((*arm)->hash, "else");
        do_all &= (*arm)->first != lost->first || (*arm)->synchronizes;
    }
    if (has_else && do_all)
        return true;
    FOR_EACH (arm, *arms)
        if ((*arm)->first == lost->first && (*arm)->synchronizes && is_taken(targets, source, *arm))
            return true;
    return false;
}

static const char *target_for(OtherTargets *targets, const Source *source, const Arms *arms, const Arm *arm,
                              bool is_idle) {
    bool is_wanted =
        is_idle ? arm->does_work || arm->leaves : arm->synchronizes && !has_stand_in(targets, source, arms, arm);
    if (!is_wanted || !is_taken(targets, source, arm->outer))
        return NULL;
    return target_where(targets, source, arm->hash->line, arm->does_work, is_idle);
}

static const Outlined *outline_of(OtherTargets *targets, Source *source) {
    Sources *sources = targets->skeleton.compiler->sources;
    Outlined *outlined = map_get_pointer(&targets->outlines, source);
    if (!outlined) {
        map_put_pointer(sources->arena, &targets->outlines, source, outlined = NEW(sources->arena, Outlined));
        outlined->tokens =
            source->is_third_party ? skeleton_read(sources->arena, source) : *source_tokens(sources, source);
        outlined->outline = outline_read(sources->arena, &outlined->tokens);
    }
    return outlined;
}

static IrOtherTarget search_function(OtherTargets *targets, IrPosition position, bool is_idle) {
    Sources *sources = targets->skeleton.compiler->sources;
    Source *source = map_get_string(&sources->by_path, position.file->path);
    if (!source || position.offset >= source->size)
        return (IrOtherTarget){0};
    const Outlined *outlined = outline_of(targets, source);
    const Declaration *function = outline_at(&outlined->outline, outlined->tokens.text + position.offset);
    Arms arms = function && function->body ? arms_in(sources->arena, &outlined->tokens, function) : (Arms){0};
    FOR_EACH (arm, arms) {
        const char *name = target_for(targets, source, &arms, *arm, is_idle);
        if (!name)
            continue;
        const char *detail =
            arena_format(sources->arena, "%s compiles away %s, which %s has", target_name(sources->arena, targets->own),
                         is_idle ? "its body" : "synchronizing code", name);
        uint32_t line = (*arm)->hash->line;
        return (IrOtherTarget){name, {CAUSE_OTHER_TARGET, {position.file, line, 1, line, 1}, detail}};
    }
    return (IrOtherTarget){0};
}

IrOtherTarget other_target_of_functions(OtherTargets *targets, const IrFunctionList *functions, bool is_idle) {
    Arena *arena = targets->skeleton.compiler->sources->arena;
    FOR_EACH (function, *functions) {
        IrPosition position = (*function)->position;
        const uintptr_t key[] = {(uintptr_t)position.file, position.offset, is_idle};
        IrOtherTarget *answer = map_get(&targets->answers, key, sizeof key);
        if (!answer) {
            answer = NEW(arena, IrOtherTarget);
            *answer = search_function(targets, position, is_idle);
            *map_slot(arena, &targets->answers, key, sizeof key) = answer;
        }
        if (answer->name)
            return *answer;
    }
    return (IrOtherTarget){0};
}
