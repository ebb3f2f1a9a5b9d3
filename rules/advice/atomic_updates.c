// Spells an update as one atomic: `x += v`, `x++`, `x = x + v`, `x = max(x, v)` and `atomicExch(&x, x + v)`.
#include "rules/advice/collisions.h"

#include "analyzer/base/text.h"

typedef struct Update {
    const char *address, *share;
    char sign; // as written; 0 for a minimum or maximum
} Update;

static const char *address_of(const Adviser *adviser, Phrase target) {
    if (token_is(target.first, "(") && token_skip(target.first) == target.end)
        target = phrase_in(target.first);
    bool is_dereference = token_is(target.first, "*");
    return say(adviser->reporter, "%s%s", is_dereference ? "" : "&",
               phrase_text(adviser->reporter->arena, (Phrase){target.first + is_dereference, target.end}));
}

// `old` is the read of the old value, within `value`.
static bool read_share(Arena *arena, Phrase value, Phrase old, Update *update) {
    if (!old.first || old.first < value.first || old.end > value.end)
        return false;
    bool is_call = token_is_any(value.first, "min max") && token_skip(value.first + 1) == value.end;
    value = is_call ? phrase_in(value.first + 1) : value;
    const Token *sign = old.first == value.first ? old.end : old.end == value.end ? old.first - 1 : NULL;
    if (!sign || !token_is_any(sign, is_call ? "," : "+ | & ^"))
        return false;
    update->sign = is_call ? '\0' : *sign->text;
    update->share = phrase_text(arena, sign == old.end ? (Phrase){sign + 1, value.end} : (Phrase){value.first, sign});
    return true;
}

static bool read_update(const Adviser *adviser, const Statement *statement, const Event *read, Update *update) {
    Arena *arena = adviser->reporter->arena;
    Phrase all = {statement->first, statement->last}, old = phrase_at(statement->code, read->site.position);
    if (token_is(all.first, "atomicExch") && token_skip(all.first + 1) == all.end) {
        Phrase arguments = phrase_in(all.first + 1);
        const Token *comma = phrase_find_outermost(arguments, ",");
        update->address = comma ? phrase_text(arena, (Phrase){arguments.first, comma}) : NULL;
        return comma && read_share(arena, (Phrase){comma + 1, arguments.end}, old, update);
    }
    const Token *sign = phrase_find_outermost(all, ASSIGNMENT_SIGNS);
    if (!sign || phrase_find_outermost(all, ",") ||
        phrase_find_outermost((Phrase){sign + 1, all.end}, ASSIGNMENT_SIGNS))
        return false;
    bool is_step = token_is_any(sign, "++ --");
    *update = (Update){address_of(adviser, sign == all.first ? (Phrase){sign + 1, all.end} : (Phrase){all.first, sign}),
                       is_step ? "1" : phrase_text(arena, (Phrase){sign + 1, all.end}), *sign->text};
    if (is_step)
        return sign == all.first || sign + 1 == all.end;
    return !token_is(sign, "=") || read_share(arena, (Phrase){sign + 1, all.end}, old, update);
}

// NULL where CUDA has no such atomic for the type.
static const char *name_atomic(char sign, Operation operation, Shape shape) {
    bool is_integer =
        (shape.form == FORM_SIGNED && shape.size == 4) || (shape.form == FORM_UNSIGNED && shape.size >= 4);
    if ((sign == '+' || sign == '-') && operation <= OP_SUBTRACT)
        return sign == '-' && is_integer && shape.size == 4                  ? "atomicSub"
               : is_integer || (shape.form == FORM_FLOAT && shape.size >= 4) ? "atomicAdd"
                                                                             : NULL;
    return !is_integer                          ? NULL
           : sign == '&' && operation == OP_AND ? "atomicAnd"
           : sign == '|' && operation == OP_OR  ? "atomicOr"
           : sign == '^' && operation == OP_XOR ? "atomicXor"
           : !sign && operation == OP_MIN       ? "atomicMin"
           : !sign && operation == OP_MAX       ? "atomicMax"
                                                : NULL;
}

// An operator, or a function in a header, is likely to serve locals too, on which an atomic aborts the kernel.
static bool may_serve_others(const Adviser *adviser, const Event *write) {
    const IrFunction *function = write->site.frame->function;
    return function->position.file != adviser->kernel->trace->function->position.file ||
           string_starts_with(function->name, "operator");
}

void propose_atomic_update(const Adviser *adviser, const Event *read, const Event *write, Operation operation) {
    const Statement *statement = statement_of(adviser, write->site);
    Update update;
    if (!statement || may_serve_others(adviser, write) || statement->kind != STATEMENT_SIMPLE ||
        token_is(statement->first, "return") || statement_of(adviser, read->site) != statement ||
        !read_update(adviser, statement, read, &update))
        return;
    const char *atomic = name_atomic(update.sign, operation, write->value->shape);
    if (!atomic)
        return;
    bool negates = update.sign == '-' && string_equals(atomic, "atomicAdd");
    Rewrite rewrite = {adviser->reporter->arena};
    rewrite_phrase(
        &rewrite, statement->code, (Phrase){statement->first, statement->last},
        say(adviser->reporter, negates ? "%s(%s, -(%s))" : "%s(%s, %s)", atomic, update.address, update.share));
    propose(adviser, &rewrite, say(adviser->reporter, "make the whole update one %s", atomic));
}
