// Widens atomics and fences, however their scope is spelled.
#include "rules/advice/slots.h"

#include "analyzer/base/text.h"

#include <string.h>

// Within one token, what stands for a narrow scope, and for the two wide ones.
static const struct {
    const char *start; // of the token
    const char *narrow, *device, *system;
} spellings[] = {
    {"thread_scope_", "_thread", "_device", "_system"},
    {"thread_scope_", "_block", "_device", "_system"},
    {"thread_scope_", "_device", NULL, "_system"},
    {"__NV_THREAD_SCOPE_", "_BLOCK", "_DEVICE", "_SYSTEM"},
    {"__NV_THREAD_SCOPE_", "_CLUSTER", "_DEVICE", "_SYSTEM"},
    {"__NV_THREAD_SCOPE_", "_DEVICE", NULL, "_SYSTEM"},
    {"__threadfence", "_block", "", "_system"},
    {"__threadfence", "_cluster", "", "_system"},
    {"atomic", "_block", "", "_system"},
    {"\"", "membar.cta", "membar.gl", "membar.sys"},
    {"\"", "membar.gl", NULL, "membar.sys"},
    {"\"", ".cta", ".gpu", ".sys"},
    {"\"", ".cluster", ".gpu", ".sys"},
    {"\"", ".gpu", NULL, ".sys"},
};

// NULL if the token names no scope that is too narrow.
static const char *widened(Arena *arena, const Token *token, Scope needed) {
    const char *text = token_string(arena, token);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *wide = needed == SCOPE_SYSTEM ? spellings[i].system : spellings[i].device;
        const char *at = strstr(text, spellings[i].narrow);
        if (wide && at && string_starts_with(text, spellings[i].start))
            return arena_format(arena, "%.*s%s%s", (int)(at - text), text, wide, at + strlen(spellings[i].narrow));
    }
    bool has_device_form = token_is_any(token, "__threadfence atomicAdd atomicSub atomicExch atomicCAS atomicMin "
                                               "atomicMax atomicInc atomicDec atomicAnd atomicOr atomicXor");
    return has_device_form && needed == SCOPE_SYSTEM ? arena_format(arena, "%s_system", text) : NULL;
}

static bool widen_phrase(Rewrite *rewrite, const Code *code, Phrase phrase, Scope needed) {
    bool is_widened = false;
    for (const Token *token = phrase.first; token < phrase.end; token++) {
        const char *text = widened(rewrite->arena, token, needed);
        if (text)
            rewrite_phrase(rewrite, code, (Phrase){token, token + 1}, text);
        is_widened |= text != NULL;
    }
    return is_widened;
}

// The scope is in the call, or else in the type of its object: `cuda::atomic_ref<int, cuda::thread_scope_block> flag`.
static void widen(const Adviser *adviser, Rewrite *rewrite, const Event *event, Scope needed) {
    const Statement *statement = statement_of(adviser, event->site);
    Phrase call = statement ? phrase_at(statement->code, event->site.position) : (Phrase){0};
    if (!call.first || widen_phrase(rewrite, statement->code, call, needed))
        return;
    const Statement *body = statement;
    while (body->parent)
        body = body->parent;
    for (const Token *name = call.first - 1; name > body->first; name--) {
        const Token *open =
            token_equals(name, call.first) && token_is(name - 1, ">") ? token_opening_angle(name - 1) : NULL;
        if (open && widen_phrase(rewrite, statement->code, (Phrase){open, name}, needed))
            return;
    }
}

// Any other atomic on the word that stays narrow would keep the finding.
static void propose_wider(const Adviser *adviser, const Event *event, const Event *word, Scope needed,
                          const char *fix) {
    Rewrite rewrite = {adviser->reporter->arena};
    widen(adviser, &rewrite, event, needed);
    FOR_EACH (other, adviser->kernel->trace->events)
        if ((*other)->access == ACCESS_ATOMIC && (*other)->scope < needed && same_word(*other, word))
            widen(adviser, &rewrite, *other, needed);
    propose(adviser, &rewrite, fix);
}

void advise_narrow_atomic(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *atomic,
                          Scope needed) {
    Adviser adviser = {reporter, finding, kernel};
    finding->fix = needed == SCOPE_SYSTEM
                       ? "use system scope: the form that ends in _system, or cuda::thread_scope_system"
                       : "use device scope: the form without _block, or cuda::thread_scope_device";
    if (wants_proposals(&adviser))
        propose_wider(&adviser, atomic, atomic, needed, finding->fix);
}

void advise_narrow_fence(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *fence,
                         const Event *word, Scope needed) {
    Adviser adviser = {reporter, finding, kernel};
    const char *call = needed == SCOPE_SYSTEM ? "__threadfence_system()" : "__threadfence()";
    if (fence->kind != EVENT_FENCE && fence->access != ACCESS_ATOMIC) {
        finding->fix =
            say(reporter, "also call %s, between the barrier and %s", call, name_line(&adviser, word->site.position));
        bool is_before = fence->index < word->index;
        propose_addition(&adviser, is_before ? fence : word, is_before ? word : fence, word, call_of(reporter, call));
        return;
    }
    finding->fix =
        say(reporter, "use %s, or cuda::thread_scope_%s", call, needed == SCOPE_SYSTEM ? "system" : "device");
    if (wants_proposals(&adviser))
        propose_wider(&adviser, fence, word, needed, finding->fix);
}
