// Executes a loop's body once for all rounds. Whatever the body changes becomes a carried value; since that is known
// only afterwards, the body is executed again until it changes nothing new.
#include "analyzer/model/trace/builder.h"

enum { MOST_PASSES = 24 };

typedef struct Change {
    Object *object;
    bool is_whole;
    int64_t offset;
    Shape shape;
} Change;

typedef struct Changes {
    VECTOR(Change) list;
    bool has_grown;
    int64_t pass_began_at;
} Changes;

// Returns whether the change is new.
static bool note_change(Builder *builder, Changes *changes, Change change) {
    FOR_EACH (known, changes->list) {
        bool covers = known->offset <= change.offset &&
                      change.offset + change.shape.size <= known->offset + known->shape.size && !change.is_whole;
        if (known->object == change.object && (known->is_whole || covers))
            return false;
    }
    PUSH(builder->arena, changes->list, change);
    changes->has_grown = true;
    return true;
}

static Term *background(Term *contents) {
    return contents->kind == TERM_RECORD ? contents->operands[0] : contents;
}

// So is the memory behind a pointer that differs from round to round.
static bool is_new_in_every_pass(const Loop *loop, const Object *object) {
    return !object->variable && !loop_is_invariant(loop, object->initial);
}

static void find_changes(Builder *builder, void *changes, Object *object, Term *before, Term *after) {
    // A local that was declared outside the loop and is first written inside keeps its value afterwards.
    if (!before && object->declared_at && object->declared_at <= ((Changes *)changes)->pass_began_at)
        before = unset(builder, object, shape_of_type(object->variable->type));
    if (!before || !after || before == after)
        return;
    if (is_new_in_every_pass(builder->loop, object))
        return;
    if (background(before) == background(after) && after->kind == TERM_RECORD) {
        for (uint32_t i = 0; i < after->cell_count; i++) {
            const Cell *cell = &after->cells[i];
            if (term_member(builder->terms, before, cell->offset, cell->value->shape) != cell->value)
                note_change(builder, changes, (Change){object, false, cell->offset, cell->value->shape});
        }
        return;
    }
    // A record that is replaced whole is still carried member by member, where its members are known.
    const Term *layout = after->kind == TERM_RECORD ? after : before;
    bool is_new = note_change(builder, changes, (Change){object, true, 0, after->shape});
    for (uint32_t i = 0; i < layout->cell_count && is_new; i++)
        PUSH(builder->arena, ((Changes *)changes)->list,
             (Change){object, false, layout->cells[i].offset, layout->cells[i].value->shape});
}

static Term *changed_value(Builder *builder, const State *state, const Change *change) {
    Term *contents = state_read(state, change->object);
    return !contents || change->is_whole ? contents
                                         : term_member(builder->terms, contents, change->offset, change->shape);
}

static void begin_carrying(Builder *builder, Loop *loop, const Changes *changes) {
    State entry = state_snapshot(builder);
    builder->steps += (int64_t)changes->list.count;
    FOR_EACH (change, changes->list) {
        Term *initial = changed_value(builder, &entry, change);
        Carried *carried = NEW(builder->arena, Carried);
        *carried = (Carried){loop, .initial = initial ? initial : unset(builder, change->object, change->shape)};
        carried->self = term_intern(builder->terms, (Term){TERM_CARRIED, .shape = change->shape, .carried = carried});
        carried->self->name = change->object->variable ? change->object->variable->name : NULL;
        PUSH(builder->arena, loop->carried, carried);
        Term *contents = state_read(&builder->state, change->object);
        if (!contents && change->object->declared_at)
            contents = unset(builder, change->object, shape_of_type(change->object->variable->type));
        if (contents)
            state_write(builder, change->object,
                        change->is_whole ? carried->self
                                         : term_insert(builder->terms, contents, change->offset, carried->self));
    }
}

static void finish_carrying(Builder *builder, Loop *loop, const Changes *changes) {
    for (size_t i = 0; i < loop->carried.count; i++) {
        Carried *carried = loop->carried.items[i];
        Term *next = builder->state.is_dead ? NULL : changed_value(builder, &builder->state, &changes->list.items[i]);
        carried->next = next ? next : carried->self;
    }
}

// What a discarded pass added to the regions around the loop.
typedef struct Mark {
    Region *region;
    size_t exits, leaves, loop_exits;
} Mark;

typedef VECTOR(Mark) MarkList;

static MarkList mark_regions(Builder *builder) {
    MarkList marks = {0};
    for (Region *region = builder->region; region; region = region->statement ? region->outer : NULL) {
        const Node *node = region->node;
        PUSH(builder->arena, marks,
             (Mark){region, region->exits.count, node->leaves.count, node->loop ? node->loop->exits.count : 0});
    }
    return marks;
}

static void rewind_regions(const MarkList *marks) {
    FOR_EACH (mark, *marks) {
        Node *node = mark->region->node;
        mark->region->exits.count = mark->exits;
        node->leaves.count = mark->leaves;
        if (node->loop)
            node->loop->exits.count = mark->loop_exits;
    }
}

static void execute_pass(Builder *builder, Region *region, const IrStmt *statement, Changes *changes) {
    builder->position = statement->position;
    region_begin(builder, region, statement, NODE_LOOP);
    Loop *loop = region->node->loop = NEW(builder->arena, Loop);
    *loop = (Loop){region->node, builder->loop, builder->state.guard, (uint32_t)builder->trace->events.count,
                   .first_term = (uint32_t)builder->terms->all.count};
    builder->loop = loop;
    changes->pass_began_at = builder->steps;
    begin_carrying(builder, loop, changes);
    State head = state_snapshot(builder);
    FOR_EACH (inner, statement->statements)
        execute(builder, *inner);
    region_destroy_locals(builder, region);
    finish_carrying(builder, loop, changes);
    changes->has_grown = false;
    if (!builder->state.is_dead)
        state_visit_changes(builder, &head, find_changes, changes);
    else if (!loop->carried.count)
        region->node->kind = NODE_BLOCK;
    loop->end_event = (uint32_t)builder->trace->events.count;
    builder->loop = loop->outer;
}

// The next pass over a loop around this one would carry objects that are gone, and never come to an end.
static void forget_passing_changes(const Builder *builder, Changes *changes) {
    const Loop *outermost = builder->loop;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    size_t kept = 0;
    FOR_EACH (change, changes->list)
        if (!outermost || !is_new_in_every_pass(outermost, change->object))
            changes->list.items[kept++] = *change;
    changes->list.count = kept;
}

void execute_loop(Builder *builder, const IrStmt *statement) {
    // What a loop changes is remembered, or nested loops would take exponential time.
    const void *key[] = {builder->frame, statement};
    void **slot = map_slot(builder->arena, &builder->changed_by_loop, (const void *)key, sizeof key);
    Changes *changes = *slot ? *slot : (*slot = NEW(builder->arena, Changes));
    State entry = state_snapshot(builder);
    MarkList marks = mark_regions(builder);
    Region region;
    for (int pass = 1;; pass++) {
        execute_pass(builder, &region, statement, changes);
        if (!changes->has_grown)
            break;
        if (pass == MOST_PASSES) {
            give_up(builder, CAUSE_NOT_MODELLED, "what a loop changes could not be worked out");
            break;
        }
        builder->trace->events.count = region.node->loop->first_event;
        builder->region = region.outer;
        builder->list = region.outer_list;
        builder->state = entry;
        rewind_regions(&marks);
    }
    forget_passing_changes(builder, changes);
    // A loop that never comes round, such as `do { } while (0)`, is a block.
    if (region.node->kind == NODE_BLOCK)
        region.node->loop = NULL;
    builder->state.is_dead = true;
    region_end(builder, &region);
}
