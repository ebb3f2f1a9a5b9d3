// The contents of the locals along one path, kept in a radix tree so that paths share all that they did not change.
#include "analyzer/model/trace/builder.h"

enum { FANOUT_BITS = 4, FANOUT = 1 << FANOUT_BITS, TOP_LEVEL = 5 };

struct Contents {
    uint32_t epoch;
    void *slots[FANOUT]; // Contents, or at level 0 Terms
};

static size_t slot_of(uint32_t id, int level) {
    return id >> (level * FANOUT_BITS) & (FANOUT - 1);
}

static void *slot_at(const Contents *node, size_t slot) {
    return node ? node->slots[slot] : NULL;
}

Term *state_read(const State *state, const Object *object) {
    void *found = state->contents;
    for (int level = TOP_LEVEL; level >= 0 && found; level--)
        found = slot_at(found, slot_of(object->id, level));
    return found ? found : object->initial;
}

static Contents *writable(Builder *builder, Contents *node) {
    if (node && node->epoch == builder->epoch)
        return node;
    node = node ? arena_copy(builder->scratch, node, sizeof *node) : NEW(builder->scratch, Contents);
    node->epoch = builder->epoch;
    return node;
}

void state_write(Builder *builder, const Object *object, Term *contents) {
    // A dead state may still be held as the exit of a region.
    if (builder->state.is_dead)
        return;
    Contents *node = builder->state.contents = writable(builder, builder->state.contents);
    for (int level = TOP_LEVEL; level > 0; level--) {
        void **slot = &node->slots[slot_of(object->id, level)];
        node = *slot = writable(builder, *slot);
    }
    node->slots[slot_of(object->id, 0)] = contents;
}

State state_snapshot(Builder *builder) {
    builder->epoch++;
    return builder->state;
}

void state_assume(Builder *builder, Term *condition) {
    if (term_is_constant(condition)) {
        builder->state.is_dead |= !condition->value;
        return;
    }
    const Guard *outer = builder->state.guard;
    Guard guard = {outer, condition, outer ? outer->depth + 1 : 1};
    builder->state.guard = arena_copy(builder->arena, &guard, sizeof guard);
}

typedef struct Comparison {
    Builder *builder;
    ChangeVisitor *visit;
    void *context;
} Comparison;

static void compare(const Comparison *comparison, void *before, void *after, int level, uint32_t id) {
    if (before == after)
        return;
    if (level < 0) {
        Object *object = comparison->builder->objects.items[id];
        // The locals of a call that has returned are never read again.
        if (object->is_alive && !*object->is_alive)
            return;
        comparison->builder->steps++;
        comparison->visit(comparison->builder, comparison->context, object, before ? before : object->initial,
                          after ? after : object->initial);
        return;
    }
    for (size_t slot = 0; slot < FANOUT; slot++)
        compare(comparison, slot_at(before, slot), slot_at(after, slot), level - 1, id << FANOUT_BITS | slot);
}

void state_visit_changes(Builder *builder, const State *before, ChangeVisitor *visit, void *context) {
    State after = state_snapshot(builder);
    compare(&(Comparison){builder, visit, context}, before->contents, after.contents, TOP_LEVEL, 0);
}

static Term *conditions_since(Builder *builder, const Guard *guard, const Guard *common) {
    Term *all = term_constant(builder->terms, SHAPE_BOOL, true);
    for (; guard != common; guard = guard->outer)
        all = term_and(builder->terms, guard->condition, all);
    return all;
}

static void merge_object(Builder *builder, void *is_other, Object *object, Term *other, Term *current) {
    // A local that only one path declared is out of scope by now, or is a temporary that only that path reads.
    if (other)
        state_write(builder, object, current ? term_select(builder->terms, is_other, other, current) : other);
}

void state_merge(Builder *builder, State other) {
    if (other.is_dead)
        return;
    if (builder->steps > builder->most_steps) {
        give_up_for_size(builder);
        return;
    }
    if (builder->state.is_dead) {
        builder->state = other;
        return;
    }
    const Guard *common = guards_common(builder->state.guard, other.guard);
    Term *is_other = conditions_since(builder, other.guard, common);
    Term *is_current = conditions_since(builder, builder->state.guard, common);
    state_visit_changes(builder, &other, merge_object,
                        term_is_constant(is_other) ? term_not(builder->terms, is_current) : is_other);
    builder->state.guard = common;
    state_assume(builder, term_or(builder->terms, is_other, is_current));
}
