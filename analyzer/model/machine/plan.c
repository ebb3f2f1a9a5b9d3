// Works out what a simulation must compute: the accesses that can conflict, the barriers and collectives, and only
// those terms, branches and loops that they depend on. A kernel's arithmetic mostly falls away.
#include "analyzer/model/machine/machine.h"

static void need_node(Machine *machine, const Node *node);
static void need_term(Machine *machine, const Term *term);

static void need_stores_to(Machine *machine, const Term *base) {
    if (!base || map_get_pointer(&machine->plan.tracked_bases, base))
        return;
    map_put_pointer(machine->arena, &machine->plan.tracked_bases, base, base);
    const EventList *stores = map_get_pointer(&machine->plan.stores_of_base, base);
    for (size_t i = 0; stores && i < stores->count; i++)
        plan_track_value(machine, stores->items[i]);
    if (base->kind == TERM_SELECT) {
        need_stores_to(machine, base->operands[1]->base);
        need_stores_to(machine, base->operands[2]->base);
    }
}

void plan_track_value(Machine *machine, const Event *store) {
    machine->plan.events[store->index].tracks_value = true;
    need_node(machine, store->node);
    need_term(machine, store->value);
    need_term(machine, store->expected);
}

static void need_term(Machine *machine, const Term *term) {
    if (!term || map_get_pointer(&machine->plan.term_matters, term))
        return;
    map_put_pointer(machine->arena, &machine->plan.term_matters, term, term);
    for (int i = 0; i < 3; i++)
        need_term(machine, term->operands[i]);
    for (uint32_t i = 0; i < term->cell_count; i++)
        need_term(machine, term->cells[i].value);
    if (term->kind == TERM_CARRIED) {
        need_node(machine, term->carried->loop->node);
        need_term(machine, term->carried->initial);
        need_term(machine, term->carried->next);
    } else if (term->kind == TERM_RESULT) {
        plan_track_value(machine, term->event);
        if (term->event->address)
            need_stores_to(machine, term->event->address->base);
    }
}

static void need_node(Machine *machine, const Node *node) {
    if (!node || machine->plan.nodes[node->id].matters)
        return;
    machine->plan.nodes[node->id].matters = true;
    need_node(machine, node->parent);
    need_term(machine, node->condition);
    FOR_EACH (leave, node->leaves)
        need_node(machine, *leave);
    if (node->event) {
        const Event *event = node->event;
        const Pattern *pattern = event->pattern ? event->pattern : &(Pattern){0};
        const Term *terms[] = {
            event->address,      event->mask,        event->lane,
            event->width,        event->identifier,  event->count,
            event->bytes,        event->barrier,     pattern->bytes,
            pattern->counts[0],  pattern->counts[1], pattern->strides[0],
            pattern->strides[1], pattern->swizzle,   event->kind == EVENT_MBARRIER ? event->value : NULL};
        for (size_t i = 0; i < COUNT_OF(terms); i++)
            need_term(machine, terms[i]);
    }
}

static void add_store(Machine *machine, const Term *base, Event *store, int depth) {
    EventList *stores = map_get_pointer(&machine->plan.stores_of_base, base);
    if (!stores)
        map_put_pointer(machine->arena, &machine->plan.stores_of_base, base, stores = NEW(machine->arena, EventList));
    PUSH(machine->arena, *stores, store);
    for (int i = 1; base && base->kind == TERM_SELECT && depth > 0 && i < 3; i++)
        add_store(machine, base->operands[i]->base, store, depth - 1);
}

static bool is_sync(const Event *event) {
    return event->kind == EVENT_BARRIER || event->action == WARP_SYNC || event->kind == EVENT_ASYNC_WAIT ||
           event_has_phases(event);
}

// To return from the kernel's last call is to return from the kernel.
static bool ends_thread(const Trace *trace, const Node *target) {
    for (const Node *around = target; around; around = around->parent)
        if (around->loop)
            return false;
    const Event *last = trace->events.count ? trace->events.items[trace->events.count - 1] : NULL;
    return target == trace->root || (target->is_call && last && last->node->id < target->end_id);
}

static void describe_nodes(Machine *machine) {
    const Trace *trace = machine->trace;
    FOR_EACH (at, trace->nodes) {
        const Node *node = *at;
        machine->plan.nodes[node->id].ends_thread = node->target && ends_thread(trace, node->target);
        for (const Node *around = node; node->target && around != node->target; around = around->parent)
            machine->plan.nodes[around->id].escapes = true;
        if (!node->event || node->event->kind == EVENT_STOP || node->event->kind == EVENT_FENCE)
            continue;
        for (const Node *around = node->parent; around; around = around->parent) {
            NodePlan *plan = &machine->plan.nodes[around->id];
            plan->has_sync |= is_sync(node->event);
            plan->has_barrier |= node->event->kind == EVENT_BARRIER;
            plan->has_phases |= event_has_phases(node->event) || node->event->barrier;
            bool is_in_second_arm = around->otherwise.first && node->id >= around->otherwise.first->id;
            plan->arm_has_phases[is_in_second_arm] |= event_has_phases(node->event);
            plan->has_work[is_in_second_arm] |= node->event->kind != EVENT_LOAD || node->event->space == SPACE_SHARED;
        }
    }
}

static bool is_builtin(Term *term, IrBuiltin builtin, int axis) {
    term = term ? term_without_conversions(term) : NULL;
    return term && term->kind == TERM_BUILTIN && term->value == 3 * (int)builtin + axis;
}

// Part of `x + blockDim.x * (y + blockDim.y * z)`, however that is bracketed.
static bool numbers_threads(const Term *term, int side, int axis) {
    Term *other = term->operands[!side] ? term_without_conversions(term->operands[!side]) : NULL;
    if (term_is(term, OP_ADD))
        return axis == 1 && term_is(other, OP_MULTIPLY) &&
               (is_builtin(other->operands[0], IR_THREAD_INDEX, 2) ||
                is_builtin(other->operands[1], IR_THREAD_INDEX, 2));
    if (term_is(term, OP_MULTIPLY) && axis == 2 && term_is(other, OP_MULTIPLY))
        other = other->operands[0];
    return term_is(term, OP_MULTIPLY) &&
           (is_builtin(other, IR_BLOCK_DIM, 0) || (axis == 2 && is_builtin(other, IR_BLOCK_DIM, 1)));
}

// By term id: does it go into anything that the trace does?
static bool *find_used_terms(Machine *machine) {
    const Trace *trace = machine->trace;
    bool *is_used = NEW_ARRAY(machine->arena, bool, trace->terms.all.count);
    FOR_EACH (node, trace->nodes) {
        const Event *event = (*node)->event ? (*node)->event : &(Event){0};
        const Term *terms[] = {(*node)->condition, event->address, event->value,      event->expected,
                               event->mask,        event->lane,    event->identifier, event->barrier};
        for (size_t i = 0; i < COUNT_OF(terms); i++)
            if (terms[i])
                is_used[terms[i]->id] = true;
        FOR_EACH (argument, event->arguments)
            is_used[(*argument)->id] = true;
    }
    FOR_EACH (loop, trace->loops)
        FOR_EACH (carried, (*loop)->carried)
            is_used[(*carried)->initial->id] = is_used[(*carried)->next->id] = true;
    for (size_t id = trace->terms.all.count; id-- > 0;) {
        const Term *term = trace->terms.all.items[id];
        for (int i = 0; i < 3 && is_used[id] && term->operands[i]; i++)
            is_used[term->operands[i]->id] = true;
        for (uint32_t i = 0; i < term->cell_count && is_used[id]; i++)
            is_used[term->cells[i].value->id] = true;
    }
    return is_used;
}

// A helper that numbers the threads of any block, picks its first or prints its place does not suggest that this one
// has rows. Tested by shared-race/printed_axes.cu.
static void forget_idle_axes(Machine *machine) {
    const Trace *trace = machine->trace;
    if (!machine->plan.reads_thread_axis[1] && !machine->plan.reads_thread_axis[2])
        return;
    const bool *is_used = find_used_terms(machine);
    for (int axis = 1; axis < 3; axis++) {
        bool is_read = false, is_numbering = false, has_other_use = false;
        FOR_EACH (at, trace->terms.all) {
            const Term *term = *at;
            is_read |= is_used[term->id] && is_builtin(*at, IR_THREAD_INDEX, axis);
            for (int side = 0; side < 3 && is_used[term->id] && !term_is(term, OP_CONVERT); side++) {
                if (!is_builtin(term->operands[side], IR_THREAD_INDEX, axis))
                    continue;
                bool picks_first =
                    term_is(term, OP_EQUAL) && term_is_constant(term->operands[1]) && !term->operands[1]->value;
                bool numbers = picks_first || (term->kind == TERM_OPERATION && numbers_threads(term, side, axis));
                is_numbering |= numbers;
                has_other_use |= !numbers;
            }
        }
        FOR_EACH (loop, trace->loops)
            FOR_EACH (carried, (*loop)->carried)
                has_other_use |= is_builtin((*carried)->initial, IR_THREAD_INDEX, axis);
        machine->plan.reads_thread_axis[axis] = is_read && (!is_numbering || has_other_use);
    }
}

static bool is_polled(const Trace *trace, const Event *test) {
    if (test->action != MBARRIER_TEST || !test->loop)
        return false;
    FOR_EACH (exit, test->loop->exits)
        if ((*exit)->guard && term_depends_on_event(trace->arena, (*exit)->guard->condition, test))
            return true;
    return false;
}

static void describe_event(Machine *machine, const Event *event) {
    Plan *plan = &machine->plan;
    plan->events[event->index].is_polled = is_polled(machine->trace, event);
    plan->uses_cluster |=
        event->kind == EVENT_CLUSTER_ARRIVE ||
        (event->kind != EVENT_MBARRIER && event->kind != EVENT_FENCE && event->scope == SCOPE_CLUSTER) ||
        (event->mask && event->address);
    plan->has_cluster_barrier |=
        event->kind == EVENT_CLUSTER_WAIT || (event->kind == EVENT_BARRIER && event->scope == SCOPE_CLUSTER);
    plan->has_mbarriers |= event->kind == EVENT_MBARRIER;
    plan->has_spans |= is_span(event);
    plan->has_async_proxy |= event_uses_async_proxy(event);
    plan->has_dependency_wait |= event->kind == EVENT_DEPENDENCY_WAIT;
    if (event->kind == EVENT_ASYNC_WAIT || event->kind == EVENT_ATOMIC)
        plan_track_value(machine, event);
    else if (!event->address || event->kind == EVENT_MBARRIER || event->kind == EVENT_REGISTER_USE ||
             event_is_async(event) || is_stray_access(event))
        need_node(machine, event->node);
}

static void find_arrays_read_in_several_places(Machine *machine) {
    const EventList *events = &machine->trace->events;
    Map first_place = {0}, has_several = {0};
    FOR_EACH (event, *events) {
        const Term *place = (*event)->kind == EVENT_LOAD ? (*event)->place : NULL;
        const Term *first = place ? map_get_pointer(&first_place, place->base) : NULL;
        if (place != first)
            map_put_pointer(machine->arena, first ? &has_several : &first_place, place->base, place);
    }
    FOR_EACH (event, *events)
        machine->plan.events[(*event)->index].is_also_read_elsewhere =
            (*event)->kind == EVENT_LOAD && map_get_pointer(&has_several, (*event)->place->base);
}

static bool is_delicate(const Term *term) {
    if (term->kind != TERM_BOUNDED && term->kind != TERM_OPERATION)
        return false;
    return term->depends_on & ON_INPUT &&
           (term->kind == TERM_BOUNDED || term_is(term, OP_SHIFT_LEFT) || term_is(term, OP_SHIFT_RIGHT) ||
            term_is(term, OP_DIVIDE) || (term_is(term, OP_AND) && term->shape.form != FORM_BOOL));
}

// `warp * BLOCKS + blockIdx.x` numbers the warps of a grid of that many blocks. Tested by global-race/grid_width.cu.
static Term *grid_width_in(const Term *sum) {
    for (int side = 0; side < 2 && term_is(sum, OP_ADD); side++) {
        Term *product = term_without_conversions(sum->operands[!side]);
        if (!is_builtin(sum->operands[side], IR_BLOCK_INDEX, 0) || !term_is(product, OP_MULTIPLY))
            continue;
        Term *left = term_without_conversions(product->operands[0]),
             *right = term_without_conversions(product->operands[1]);
        if (left->is_compile_time != right->is_compile_time)
            return left->is_compile_time ? left : right;
    }
    return NULL;
}

void plan_kernel(Machine *machine) {
    const Trace *trace = machine->trace;
    machine->plan.nodes = NEW_ARRAY(machine->arena, NodePlan, trace->nodes.count);
    machine->plan.events = NEW_ARRAY(machine->arena, EventPlan, trace->events.count);
    FOR_EACH (term, trace->terms.all) {
        int64_t which = (*term)->value;
        machine->plan.grid_width = machine->plan.grid_width ? machine->plan.grid_width : grid_width_in(*term);
        if (is_delicate(*term))
            PUSH(machine->arena, machine->plan.delicate, *term);
        if (term_is(*term, OP_EQUAL) && term_without_conversions((*term)->operands[0])->is_compile_time &&
            term_is_constant((*term)->operands[1]))
            PUSH(machine->arena, machine->plan.parameter_tests, *term);
        if ((*term)->kind == TERM_BUILTIN && which < 3 * IR_BLOCK_DIM)
            (which < 3 ? machine->plan.reads_thread_axis : machine->plan.reads_block_axis)[which % 3] = true;
        machine->plan.reads_thread_axis[0] |= (*term)->kind == TERM_BUILTIN && which == BUILTIN_RANK;
        machine->plan.reads_block_axis[0] |= (*term)->kind == TERM_BUILTIN && which == BUILTIN_BLOCK_RANK;
        machine->plan.uses_cluster |= (*term)->kind == TERM_BUILTIN && which >= BUILTIN_CLUSTER_RANK;
    }
    forget_idle_axes(machine);
    FOR_EACH (event, trace->events) {
        if (event_writes(*event)) {
            add_store(machine, (*event)->address->base, *event, 4);
            machine->plan.has_global_writes |= (*event)->space == SPACE_GLOBAL;
        }
    }
    describe_nodes(machine);
    find_arrays_read_in_several_places(machine);
    FOR_EACH (event, trace->events)
        describe_event(machine, *event);
    for (size_t i = 0; i < trace->loops.count; i++)
        machine->plan.nodes[trace->loops.items[i]->node->id].loop_number = (int)i;
}

// The base of what the host passes for a base in the kernel.
static const Term *bound_base(const Machine *machine, const Term *base) {
    const Term *argument = base ? map_get_pointer(&machine->plan.binding, base) : NULL;
    return argument && argument->base ? argument->base : base;
}

static void bind_parameters(Machine *machine, const Launch *launch) {
    Terms *terms = &machine->trace->terms;
    Map argument_of = {0};
    for (size_t i = 0; i < launch->arguments.count; i++)
        map_put_pointer(machine->arena, &argument_of, machine->trace->function->parameters.items[i],
                        launch->arguments.items[i]);
    machine->plan.binding = (Map){0};
    for (size_t i = 0; i < terms->all.count; i++) {
        Term *input = terms->all.items[i];
        Term *argument = input->kind == TERM_INPUT ? map_get_pointer(&argument_of, input->source) : NULL;
        // A number that stands for a pointer of unknown type is no address.
        bool is_number =
            argument && argument->shape.form != FORM_BYTES && !argument->base && !term_is_constant(argument);
        if (!argument || (is_number && input->shape.form == FORM_POINTER))
            continue;
        bool is_scalar = argument->shape.form != FORM_BYTES && input->value == 0 &&
                         (argument->shape.form != FORM_ANY || input->shape.form != FORM_POINTER);
        map_put_pointer(machine->arena, &machine->plan.binding, input,
                        is_scalar ? term_convert(terms, input->shape, argument)
                                  : term_extract(terms, argument, input->value, input->shape));
    }
}

// Two pointers that change places in each round both come to be written through.
static void note_swapped_pointer(const Machine *machine, Map *is_written, const Carried *carried) {
    const Term *first = carried->self->base, *second = carried->next ? carried->next->base : NULL;
    if (first && second && carried->next->kind == TERM_CARRIED &&
        map_get_pointer(is_written, bound_base(machine, first)))
        map_put_pointer(machine->arena, is_written, bound_base(machine, second), carried);
}

void plan_launch(Machine *machine, const Launch *launch) {
    const Trace *trace = machine->trace;
    bind_parameters(machine, launch);
    Map is_written = {0};
    FOR_EACH (event, trace->events)
        if (event_writes(*event))
            map_put_pointer(machine->arena, &is_written, bound_base(machine, (*event)->place->base), *event);
    FOR_EACH (loop, trace->loops)
        FOR_EACH (carried, (*loop)->carried)
            note_swapped_pointer(machine, &is_written, *carried);
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        const Term *base = event->address ? event->address->base : NULL;
        if (event->space != SPACE_SHARED && (!base || event->space != SPACE_GLOBAL))
            continue;
        machine->plan.events[event->index].is_watched =
            event->space == SPACE_SHARED || base->kind == TERM_SELECT ||
            map_get_pointer(&machine->plan.stores_of_base, base) ||
            map_get_pointer(&is_written, bound_base(machine, event->place->base));
        if (machine->plan.events[event->index].is_watched || event->access >= ACCESS_VOLATILE ||
            machine->plan.has_dependency_wait)
            need_node(machine, event->node);
    }
}

typedef struct ExitTest {
    Machine *machine;
    const Loop *loop;
    bool is_counted, reads_memory;
} ExitTest;

static bool examine_exit(TermWalk *walk, Term *term) {
    ExitTest *test = walk->context;
    if (loop_is_invariant(test->loop, term))
        return false;
    if (term->kind == TERM_RESULT)
        test->reads_memory = true;
    if (term->kind == TERM_RESULT ||
        (term->kind == TERM_CARRIED &&
         (term->carried->loop != test->loop || !carried_step(&test->machine->trace->terms, term->carried))))
        test->is_counted = false;
    return true;
}

static void add_exit_test(Machine *machine, const Loop *loop, Term *condition) {
    NodePlan *plan = &machine->plan.nodes[loop->node->id];
    Terms *terms = &machine->trace->terms;
    Term *stays = term_not(terms, condition);
    if (term_is(condition, OP_OR) || term_is(stays, OP_AND)) {
        for (int i = 0; i < 2; i++)
            add_exit_test(machine, loop,
                          term_is(condition, OP_OR) ? condition->operands[i] : term_not(terms, stays->operands[i]));
        return;
    }
    ExitTest test = {machine, loop, true};
    term_walk(&(TermWalk){machine->arena, examine_exit, &test}, condition);
    plan->has_data_exit |= test.reads_memory;
    if (test.is_counted)
        PUSH(machine->arena, plan->counted_exits, condition);
}

static bool find_other_change(TermWalk *walk, Term *term) {
    ExitTest *test = walk->context;
    if (loop_is_invariant(test->loop, term))
        return false;
    const NodePlan *plan = &test->machine->plan.nodes[test->loop->node->id];
    bool is_ring = false;
    for (size_t i = 0; i < test->loop->carried.count; i++)
        is_ring |= test->loop->carried.items[i]->self == term && plan->is_ring[i];
    test->reads_memory |= term->kind == TERM_RESULT || (term->kind == TERM_CARRIED && !is_ring);
    return true;
}

static bool stays_in_few_values(Term *next) {
    next = term_without_conversions(next);
    return next->kind == TERM_SELECT || next->kind == TERM_CARRIED || term_is(next, OP_XOR) || term_is(next, OP_NOT) ||
           term_is(next, OP_REMAINDER) || term_is(next, OP_AND) ||
           (term_is(next, OP_SUBTRACT) && !next->operands[0]->latest);
}

// A ring's next value is computed from rings alone.
static void find_rings(Machine *machine, const Loop *loop) {
    enum { MOST_CARRIED = 256 };
    NodePlan *plan = &machine->plan.nodes[loop->node->id];
    plan->is_ring = NEW_ARRAY(machine->arena, bool, loop->carried.count);
    for (size_t i = 0; i < loop->carried.count && loop->carried.count < MOST_CARRIED; i++)
        plan->is_ring[i] = !plan->steps.items[i] && stays_in_few_values(loop->carried.items[i]->next);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < loop->carried.count; i++) {
            ExitTest test = {machine, loop};
            if (plan->is_ring[i])
                term_walk(&(TermWalk){machine->run.arena, find_other_change, &test}, loop->carried.items[i]->next);
            plan->is_ring[i] &= !test.reads_memory;
            has_changed |= test.reads_memory;
        }
    }
}

static void plan_loop(Machine *machine, const Loop *loop) {
    // Deeper nests run fewer rounds of each loop, which keeps their product in bounds.
    static const int rounds_by_depth[] = {16, 6, 4, 3, 2};
    NodePlan *plan = &machine->plan.nodes[loop->node->id];
    size_t depth = (size_t)plan->height;
    for (const Loop *outer = loop->outer; outer; outer = outer->outer)
        depth++;
    plan->rounds = rounds_by_depth[depth < COUNT_OF(rounds_by_depth) ? depth : COUNT_OF(rounds_by_depth) - 1];
    // A wait that leaves some groups pending shows a ring that is too short only once that many rounds have gone by.
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *wait = machine->trace->events.items[i];
        if (wait->kind == EVENT_ASYNC_WAIT && wait->loop == loop && term_is_constant(wait->value) &&
            wait->value->value < WARP && wait->value->value + 2 > plan->rounds)
            plan->rounds = (int)wait->value->value + 2;
    }
    if (plan->is_ring)
        return;
    FOR_EACH (carried, loop->carried)
        PUSH(machine->arena, plan->steps, carried_step(&machine->trace->terms, *carried));
    find_rings(machine, loop);
    FOR_EACH (exit, loop->exits) {
        const Node *branch = (*exit)->parent;
        if (branch->kind != NODE_BRANCH)
            continue;
        bool is_in_second_arm = branch->otherwise.first && (*exit)->id >= branch->otherwise.first->id;
        if (branch->parent == loop->node)
            add_exit_test(machine, loop,
                          is_in_second_arm ? term_not(&machine->trace->terms, branch->condition) : branch->condition);
        else
            plan->has_data_exit = true;
    }
}

void plan_loops(Machine *machine) {
    const Trace *trace = machine->trace;
    FOR_EACH (loop, trace->loops) {
        int height = 1;
        for (const Loop *outer = (*loop)->outer; outer && machine->plan.nodes[(*loop)->node->id].matters;
             outer = outer->outer, height++)
            if (machine->plan.nodes[outer->node->id].height < height)
                machine->plan.nodes[outer->node->id].height = height;
    }
    FOR_EACH (loop, trace->loops)
        if (machine->plan.nodes[(*loop)->node->id].matters)
            plan_loop(machine, *loop);
}
