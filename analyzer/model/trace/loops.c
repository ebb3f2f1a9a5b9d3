// Executes a loop's body once for all rounds. Whatever the body changes becomes a carried value; since that is known
// only afterwards, the body is executed again until it changes nothing new.
#include "analyzer/model/trace/local_tables.h"

enum { MOST_PASSES = 24, MOST_UNROLLED_ROUNDS = 256, MOST_UNROLLED_STEPS = 200000 };
// For a loop over the few members of a coordinate, which nothing is known to need.
enum { FEW_ROUNDS = 4, FEW_STEPS = 2000 };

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
    bool fills_table, fills_pointers; // it writes such a local array at an index that it carries
    bool fills_coordinate;
    enum { UNTRIED, UNROLLS, STAYS_ROLLED } unrolling;
} Changes;

// Returns whether the change is new.
static bool note_change(Builder *builder, Changes *changes, Change change) {
    int64_t covered = change.offset;
    for (int64_t before = covered - 1; before < covered;) {
        before = covered;
        FOR_EACH (known, changes->list) {
            if (known->object != change.object)
                continue;
            if (known->offset <= covered && covered < known->offset + known->shape.size && !change.is_whole)
                covered = known->offset + known->shape.size;
            if (known->is_whole || covered >= change.offset + change.shape.size)
                return false;
        }
    }
    PUSH(builder->arena, changes->list, change);
    changes->has_grown = true;
    return true;
}

static Term *background(Term *contents) {
    return contents->kind == TERM_RECORD ? contents->operands[0] : contents;
}

// In host code, the memory behind a pointer that differs from round to round is a new object in each pass.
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

static void finish_carrying(Builder *builder, Loop *loop, Changes *changes) {
    for (size_t i = 0; i < loop->carried.count; i++) {
        Carried *carried = loop->carried.items[i];
        Term *next = builder->state.is_dead ? NULL : changed_value(builder, &builder->state, &changes->list.items[i]);
        carried->next = next ? next : carried->self;
        table_note_carried(builder, changes->list.items[i].object, carried->self);
        // An address keeps the base that it has on entry, so one that the loop is the first to set would have none.
        changes->fills_coordinate |= carried->self->shape.form == FORM_POINTER && term_is_unset(carried->initial);
        // The accesses to a local leave no event.
        if (next && carried->self->base && next->base && !builder->trace->is_host &&
            space_of_address(builder, carried->self) == SPACE_LOCAL && space_of_address(builder, next) > SPACE_LOCAL)
            give_up(builder, CAUSE_ADDRESS_UNKNOWN, "a loop moves '%s' from a local to other memory",
                    carried->self->name ? carried->self->name : "a pointer");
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

typedef enum Outlook { UNDECIDED, GOES_ON, LEAVES } Outlook;

// What the test at the head of a loop would do now. Nothing is changed.
static Outlook foresee_test(Builder *builder, const IrStmt *loop) {
    const IrStmt *test = loop->statements.count ? loop->statements.items[0] : NULL;
    if (builder->state.is_dead || !test || test->kind != IR_IF || test->else_branch ||
        test->then_branch->target != loop)
        return UNDECIDED;
    State state = state_snapshot(builder);
    NodeList *list = builder->list, unused = {0};
    size_t event_count = builder->trace->events.count;
    builder->list = &unused;
    Term *leaves = evaluate(builder, test->expr);
    bool is_known = term_is_constant(leaves) && !builder->state.is_dead && builder->trace->events.count == event_count;
    builder->state = state;
    builder->list = list;
    builder->trace->events.count = event_count;
    return !is_known ? UNDECIDED : leaves->value ? LEAVES : GOES_ON;
}

// The first pass carries nothing and so is the first round. If the test then ends the loop, it is a plain block.
static void execute_pass(Builder *builder, Region *region, const IrStmt *statement, Changes *changes) {
    builder->position = statement->position;
    region_begin(builder, region, statement, NODE_LOOP);
    Loop *loop = region->node->loop = NEW(builder->arena, Loop);
    *loop = (Loop){region->node, builder->loop, builder->state.guard, (uint32_t)builder->trace->events.count,
                   .first_term = (uint32_t)builder->terms->all.count};
    builder->loop = loop;
    map_put_pointer(builder->arena, &builder->changed_by_loop, loop, changes);
    changes->pass_began_at = builder->steps;
    begin_carrying(builder, loop, changes);
    State head = state_snapshot(builder);
    FOR_EACH (inner, statement->statements)
        execute(builder, *inner);
    region_destroy_locals(builder, region);
    if (!loop->carried.count && foresee_test(builder, statement) == LEAVES)
        execute(builder, statement->statements.items[0]);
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

void loop_note_table_write(Builder *builder, const Term *address, Shape shape, bool is_needed) {
    const Term *latest = address->latest;
    Changes *changes = latest && latest->kind == TERM_CARRIED
                           ? map_get_pointer(&builder->changed_by_loop, latest->carried->loop)
                           : NULL;
    if (changes) {
        *(is_needed ? &changes->fills_table : &changes->fills_coordinate) = true;
        changes->fills_pointers |= is_needed && shape.form == FORM_POINTER;
    }
}

// One execution of a loop, with what is needed to take back a pass over it.
typedef struct Attempt {
    const IrStmt *statement;
    Changes *changes;
    State entry;
    MarkList marks;
    size_t event_count;
    Region region;
} Attempt;

static void take_back(Builder *builder, const Attempt *attempt) {
    builder->trace->events.count = attempt->event_count;
    builder->region = attempt->region.outer;
    builder->list = attempt->region.outer_list;
    builder->state = attempt->entry;
    rewind_regions(&attempt->marks);
}

// Runs the rounds one after another, so that a table gets a plain term for each element and a pointer keeps its base:
//
//     for (int i = 0; i < 4; i++) rows[i] = tile + i * 32;       // test_lowering.py, "pointer_table"
static bool unroll(Builder *builder, Attempt *attempt) {
    const IrStmt *statement = attempt->statement;
    bool is_needed = attempt->changes->fills_table;
    int64_t limit = builder->steps + (is_needed ? MOST_UNROLLED_STEPS : FEW_STEPS);
    builder->position = statement->position;
    region_begin(builder, &attempt->region, statement, NODE_BLOCK);
    for (int round = 0; !builder->state.is_dead; round++) {
        if (round > (is_needed ? MOST_UNROLLED_ROUNDS : FEW_ROUNDS) || builder->steps > limit ||
            foresee_test(builder, statement) == UNDECIDED) {
            attempt->changes->unrolling = STAYS_ROLLED;
            take_back(builder, attempt);
            return false;
        }
        FOR_EACH (inner, statement->statements)
            execute(builder, *inner);
        region_destroy_locals(builder, &attempt->region);
        attempt->region.to_destroy.count = 0;
    }
    attempt->changes->unrolling = UNROLLS;
    return true;
}

// Unrolling repeats a loop's events, which only a table of pointers is worth.
static bool is_worth_unrolling(const Builder *builder, const Attempt *attempt) {
    const Changes *changes = attempt->changes;
    return changes->unrolling == UNTRIED && (changes->fills_table || changes->fills_coordinate) &&
           (changes->fills_pointers || builder->trace->events.count == attempt->event_count);
}

static void execute_passes(Builder *builder, Attempt *attempt) {
    Changes *changes = attempt->changes;
    for (int pass = 1; changes->unrolling != UNROLLS || !unroll(builder, attempt); pass++) {
        execute_pass(builder, &attempt->region, attempt->statement, changes);
        if (is_worth_unrolling(builder, attempt))
            changes->unrolling = UNROLLS;
        else if (!changes->has_grown)
            return;
        else if (pass >= MOST_PASSES) {
            give_up(builder, CAUSE_NOT_MODELLED, "what a loop changes could not be worked out");
            return;
        }
        take_back(builder, attempt);
    }
}

void execute_loop(Builder *builder, const IrStmt *statement) {
    // What a loop changes is remembered, or nested loops would take exponential time.
    const void *key[] = {builder->frame, statement};
    void **slot = map_slot(builder->arena, &builder->changed_by_loop, (const void *)key, sizeof key);
    Changes *changes = *slot ? *slot : (*slot = NEW(builder->arena, Changes));
    Attempt attempt = {statement, changes, state_snapshot(builder), mark_regions(builder),
                       builder->trace->events.count};
    execute_passes(builder, &attempt);
    forget_passing_changes(builder, changes);
    // A loop that never comes round, such as `do { } while (0)`, is a block.
    if (attempt.region.node->kind == NODE_BLOCK)
        attempt.region.node->loop = NULL;
    builder->state.is_dead = true;
    region_end(builder, &attempt.region);
}
