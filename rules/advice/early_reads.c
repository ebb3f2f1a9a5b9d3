// Parts a read from the write in its statement, so that a barrier can stand between them:
//     if (t < 16) s[t] += s[t + 16];      const auto old_s = t < 16 ? s[t + 16] : 0;
//                                         __syncwarp();
//                                         if (t < 16) s[t] += old_s;
#include "rules/advice/barriers.h"

// Is `inner` the first arm of an `if` whose condition can be worked out twice?
static bool is_simple_branch(const Adviser *adviser, const Statement *branch, const Statement *inner,
                             const Frame *frame) {
    return branch->kind == STATEMENT_IF && branch->inner.items[0] == inner &&
           !token_is(branch->condition - 1, "constexpr") && is_pure_condition(adviser, branch, frame);
}

static bool is_number(Shape shape) {
    return shape.form == FORM_SIGNED || shape.form == FORM_UNSIGNED || (shape.form == FORM_FLOAT && shape.size >= 4);
}

// The conditions under which the statement makes the read, "" if there are none, or NULL if they cannot be repeated.
static const char *conditions_of(const Adviser *adviser, const Event *read, const Statement *statement, Phrase phrase) {
    const Statement *at = statement_of(adviser, read->site);
    Phrase before_in_own = {at->first, phrase.first};
    if (at->kind == STATEMENT_CONTROL || phrase_find(before_in_own, "&& || ? {"))
        return NULL;
    const char *conditions = "";
    for (; at != statement; at = at->parent) {
        if (at->parent->kind == STATEMENT_BLOCK)
            continue;
        if (!is_simple_branch(adviser, at->parent, at, read->site.frame) || !is_number(read->result->shape))
            return NULL;
        Phrase condition = phrase_in(at->parent->condition);
        if (phrase_disturbs((Phrase){statement->first, condition.first}, condition))
            return NULL;
        const char *text = phrase_text(adviser->reporter->arena, condition);
        text = phrase_find_outermost(condition, "|| ? ,") ? say(adviser->reporter, "(%s)", text) : text;
        conditions = say(adviser->reporter, "%s%s%s", text, *conditions ? " && " : "", conditions);
    }
    return conditions;
}

// Nothing that the statement does before the read may matter to it.
static bool comes_first(const Adviser *adviser, const Event *read, const Statement *statement, Phrase phrase) {
    const Statement *own = statement_of(adviser, read->site);
    Phrase earlier = {statement->first, own->first};
    if (phrase_find(earlier, "return break continue goto") || phrase_calls(earlier) ||
        phrase_disturbs(earlier, phrase) || phrase_find((Phrase){own->first, phrase.first}, "++ --"))
        return false;
    for (size_t i = read->index; i-- > 0;) {
        const Event *event = adviser->kernel->trace->events.items[i];
        IrPosition position;
        if (!position_in_frame(event->site, read->site.frame, &position) || !statement_holds(statement, position))
            break;
        if (event->kind != EVENT_LOAD)
            return false;
    }
    return true;
}

// The read as it is written; empty if it is part of an update such as `+=`.
static Phrase phrase_of_read(const Adviser *adviser, const Event *read, const Code *code) {
    Phrase phrase = phrase_at(code, read->site.position);
    bool is_plain = phrase.first && read->kind == EVENT_LOAD && read->result && !read->is_in_library &&
                    statement_of(adviser, read->site) && !phrase_find(phrase, ASSIGNMENT_SIGNS) &&
                    !token_is_any(phrase.end, ASSIGNMENT_SIGNS) && !token_is_any(phrase.first - 1, "++ --");
    return is_plain ? phrase : (Phrase){0};
}

// The read to be moved for this one: itself, or an earlier one of the same element that is made whenever it is, as in
// `if (s[t + 1] > s[t]) s[t] = s[t + 1]`. NULL if there is none.
static const Event *read_to_move(const Adviser *adviser, const Event *read, const Statement *statement) {
    const Event *movable = NULL;
    for (size_t i = read->index + 1; i-- > 0 && phrase_of_read(adviser, read, statement->code).first;) {
        const Event *other = adviser->kernel->trace->events.items[i];
        if (other->kind != EVENT_LOAD || other->site.frame != read->site.frame ||
            !statement_holds(statement, other->site.position))
            break;
        Phrase phrase = phrase_of_read(adviser, other, statement->code);
        if (phrase.first && other->address == read->address && other->size == read->size &&
            guards_common(other->guard, read->guard) == other->guard &&
            comes_first(adviser, other, statement, phrase) && conditions_of(adviser, other, statement, phrase))
            movable = other;
    }
    return movable;
}

bool can_read_early(const Adviser *adviser, const Event *read, const Statement *statement) {
    return read_to_move(adviser, read, statement);
}

static const char *name_for(const Adviser *adviser, const Statement *statement, Phrase read) {
    Arena *arena = adviser->reporter->arena;
    const Token *word = read.first;
    while (word < read.end && word->kind != TOKEN_WORD)
        word++;
    return name_new_local(arena, statement,
                          arena_format(arena, "old_%s", word < read.end ? token_string(arena, word) : "value"),
                          read.first);
}

void rewrite_early_read(const Adviser *adviser, Rewrite *rewrite, const Event *read, const Statement *statement) {
    Code *code = statement->code;
    const Event *moved = read_to_move(adviser, read, statement);
    Phrase phrase = phrase_of_read(adviser, moved, code);
    const char *name = name_for(adviser, statement, phrase), *text = phrase_text(rewrite->arena, phrase);
    const char *conditions = conditions_of(adviser, moved, statement, phrase);
    if (rewrite_phrase(rewrite, code, phrase, name))
        rewrite_before(rewrite, statement,
                       *conditions ? say(adviser->reporter, "const auto %s = %s ? %s : 0;", name, conditions, text)
                                   : say(adviser->reporter, "const auto %s = %s;", name, text));
    // Any read of the element that stayed behind would race as this one did.
    const EventList *events = &adviser->kernel->trace->events;
    for (size_t i = moved->index + 1; i < events->count && events->items[i]->kind == EVENT_LOAD; i++)
        if (events->items[i]->site.frame == moved->site.frame &&
            read_to_move(adviser, events->items[i], statement) == moved)
            rewrite_phrase(rewrite, code, phrase_of_read(adviser, events->items[i], code), name);
}
