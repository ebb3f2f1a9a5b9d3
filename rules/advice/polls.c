// Makes a poll volatile.
#include "rules/advice/adviser.h"

// For `*p`, `p[i]` or `&p[i]` with a `T *p` in the same function, the T as it is written there. Else NULL.
static const char *declared_type(const Adviser *adviser, const Event *read, const Code *code, Phrase word) {
    const Token *name = word.first + token_is_any(word.first, "* &");
    if (name->kind != TOKEN_WORD ||
        (name + 1 != word.end && (!token_is(name + 1, "[") || token_skip(name + 1) != word.end)))
        return NULL;
    const char *function_start = code->tokens.text + read->site.frame->function->position.offset;
    for (const Token *at = name - 1; at->text > function_start; at--) {
        const Token *star = at - 1;
        while (token_is_any(star, "const volatile __restrict__ __restrict"))
            star--;
        if (!token_equals(at, name) || !token_is(star, "*") || star[-1].kind != TOKEN_WORD)
            continue;
        Phrase type = {star, star};
        while (type.first[-1].kind == TOKEN_WORD || token_is(type.first - 1, "::"))
            type.first--;
        bool is_declaration = token_is_any(type.first - 1, "( , ; { }") && token_is_any(at + 1, ", ) = ;");
        return is_declaration && !phrase_find(type, "auto volatile void return __shared__ static")
                   ? phrase_text(adviser->reporter->arena, type)
                   : NULL;
    }
    return NULL;
}

// NULL for a type that cannot be named from a value of it.
static const char *type_of_value(const Adviser *adviser, Shape shape) {
    static const char *const signed_types[] = {[1] = "signed char", [2] = "short", [4] = "int", [8] = "long long"};
    if (shape.form == FORM_BOOL || (shape.form == FORM_FLOAT && shape.size >= 4))
        return shape.form == FORM_BOOL ? "bool" : shape.size == 4 ? "float" : "double";
    const char *type = shape.size >= 1 && shape.size <= 8 ? signed_types[shape.size] : NULL;
    if (!type || (shape.form != FORM_SIGNED && shape.form != FORM_UNSIGNED))
        return NULL;
    return shape.form == FORM_SIGNED ? type : say(adviser->reporter, "unsigned %s", shape.size == 1 ? "char" : type);
}

// Rewrites `x`, `x = v`, `__ldg(p)` or `__stcg(p, v)`. Returns false if the access has another form.
static bool make_volatile(const Adviser *adviser, Rewrite *rewrite, const Event *access) {
    Arena *arena = rewrite->arena;
    const Statement *statement = statement_of(adviser, access->site);
    Phrase whole = statement ? phrase_at(statement->code, access->site.position) : (Phrase){0};
    bool is_store = access->kind == EVENT_STORE, is_hinted = access->access == ACCESS_HINTED;
    const Term *value = is_store ? access->value : access->result;
    if (!whole.first || !value ||
        (is_hinted && (!token_starts_with(whole.first, "__") || token_skip(whole.first + 1) != whole.end)))
        return false;
    Phrase word = is_hinted ? phrase_in(whole.first + 1) : whole, stored = word;
    word.end = is_store ? phrase_find_outermost(word, is_hinted ? "," : "=") : word.end;
    if (!word.end)
        return false;
    stored.first = word.end + 1;
    const char *address = is_hinted ? say(adviser->reporter, phrase_find_outermost(word, "+ - ?") ? "(%s)" : "%s",
                                          phrase_text(arena, word))
                          : token_is(word.first, "*") ? phrase_text(arena, (Phrase){word.first + 1, word.end})
                                                      : say(adviser->reporter, "&%s", phrase_text(arena, word));
    // In a template, the type of one instantiation would be wrong for the others.
    const char *type = value->shape.form == FORM_POINTER ? say(adviser->reporter, "decltype(+*%s)", address)
                       : is_in_template(access->site)    ? declared_type(adviser, access, statement->code, word)
                                                         : type_of_value(adviser, value->shape);
    if (!type)
        return false;
    const char *text = say(adviser->reporter, "*(volatile %s *)%s", type, address);
    // Brackets keep the cast from taking in what follows.
    text = is_store                            ? say(adviser->reporter, "%s = %s", text, phrase_text(arena, stored))
           : token_is_any(whole.end, "-> [ .") ? say(adviser->reporter, "(%s)", text)
                                               : text;
    rewrite_phrase(rewrite, statement->code, whole, text);
    return true;
}

// The word's other accesses, such as a read before the first round, may race as well.
static void propose_poll(const Adviser *adviser, const Wait *wait, bool takes_every_access) {
    Rewrite rewrite = {adviser->reporter->arena};
    if (!make_volatile(adviser, &rewrite, wait->read))
        return;
    FOR_EACH (other, adviser->kernel->sync.waits)
        if (other->exit == wait->exit && other->read->access < ACCESS_VOLATILE)
            make_volatile(adviser, &rewrite, other->read);
    FOR_EACH (event, adviser->kernel->trace->events)
        if (takes_every_access && ((*event)->kind == EVENT_LOAD || (*event)->kind == EVENT_STORE) &&
            (*event)->access < ACCESS_VOLATILE && same_word(*event, wait->read))
            make_volatile(adviser, &rewrite, *event);
    propose(adviser, &rewrite,
            takes_every_access ? "make every access to it through a pointer to volatile"
                               : "read it through a pointer to volatile");
}

void advise_poll(Reporter *reporter, Finding *finding, const Kernel *kernel, const Wait *wait) {
    Adviser adviser = {reporter, finding, kernel};
    finding->fix = "read it through a pointer to volatile, or with cuda::atomic_ref<T>::load";
    if (wants_proposals(&adviser)) {
        propose_poll(&adviser, wait, false);
        propose_poll(&adviser, wait, true);
    }
}
