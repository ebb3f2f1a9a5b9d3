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

static bool rewrite_poll(const Adviser *adviser, Rewrite *rewrite, const Event *read) {
    const Statement *statement = statement_of(adviser, read->site);
    Phrase whole = statement ? phrase_at(statement->code, read->site.position) : (Phrase){0}, word = whole;
    if (!whole.first || !read->result)
        return false;
    const char *address = say(adviser->reporter, "&%s", phrase_text(rewrite->arena, whole));
    if (read->access == ACCESS_HINTED) {
        if (!token_starts_with(whole.first, "__ld") || token_skip(whole.first + 1) != whole.end)
            return false;
        word = phrase_in(whole.first + 1);
        address = phrase_text(rewrite->arena,
                              phrase_find_outermost(word, "+ - ?") ? (Phrase){whole.first + 1, whole.end} : word);
    } else if (token_is(whole.first, "*")) {
        address = phrase_text(rewrite->arena, (Phrase){whole.first + 1, whole.end});
    }
    // In a template, the type of one instantiation would be wrong for the others.
    Shape shape = read->result->shape;
    const char *type = shape.form == FORM_POINTER   ? say(adviser->reporter, "decltype(+*%s)", address)
                       : is_in_template(read->site) ? declared_type(adviser, read, statement->code, word)
                                                    : type_of_value(adviser, shape);
    // Brackets keep the cast from taking in what follows.
    bool needs_brackets = token_is_any(whole.end, "-> [ .");
    if (type)
        rewrite_phrase(
            rewrite, statement->code, whole,
            say(adviser->reporter, needs_brackets ? "(*(volatile %s *)%s)" : "*(volatile %s *)%s", type, address));
    return type;
}

void advise_poll(Reporter *reporter, Finding *finding, const Kernel *kernel, const Wait *wait) {
    Adviser adviser = {reporter, finding, kernel};
    finding->fix = "read it through a pointer to volatile, or with cuda::atomic_ref<T>::load";
    Rewrite rewrite = {reporter->arena};
    if (!wants_proposals(&adviser) || !rewrite_poll(&adviser, &rewrite, wait->read))
        return;
    FOR_EACH (other, kernel->sync.waits)
        if (other->exit == wait->exit && other->read->access < ACCESS_VOLATILE)
            rewrite_poll(&adviser, &rewrite, other->read);
    propose(&adviser, &rewrite, "read it through a pointer to volatile");
}
