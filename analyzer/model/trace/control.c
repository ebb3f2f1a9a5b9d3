// Grows the tree of a trace: events, branches, and regions with the jumps that leave them.
#include "analyzer/model/trace/builder.h"

Site current_site(const Builder *builder) {
    Site site = {builder->position, builder->frame};
    while (site.position.file->origin != IR_PROJECT && site.frame->caller)
        site = (Site){site.frame->call, site.frame->caller};
    return site;
}

Term *number_of_place(Builder *builder, IrPosition position) {
    const uintptr_t key[] = {(uintptr_t)position.file, position.offset};
    void **number = map_slot(builder->arena, &builder->place_numbers, key, sizeof key);
    if (!*number)
        *number = term_constant(builder->terms, SHAPE_LONG, (int64_t)builder->place_numbers.count);
    return *number;
}

void give_up(Builder *builder, Cause cause, const char *format, ...) {
    GapList *gaps = &builder->trace->gaps;
    IrPosition position = current_site(builder).position;
    const Gap *last = gaps->count ? &gaps->items[gaps->count - 1] : NULL;
    if (last && last->cause == cause && last->position.file == position.file && last->position.line == position.line)
        return;
    va_list arguments;
    va_start(arguments, format);
    PUSH(builder->arena, *gaps, (Gap){cause, position, arena_vformat(builder->arena, format, arguments)});
    va_end(arguments);
}

void give_up_for_size(Builder *builder) {
    const GapList *gaps = &builder->trace->gaps;
    if (!gaps->count || gaps->items[gaps->count - 1].cause != CAUSE_TOO_LARGE)
        give_up(builder, CAUSE_TOO_LARGE, "it is too large once its calls are inlined");
}

Node *new_node(Builder *builder, NodeKind kind) {
    Node *node = builder->spare_nodes;
    if (node)
        builder->spare_nodes = node->next;
    else
        node = NEW(builder->arena, Node);
    *node = (Node){kind, .site = current_site(builder)};
    return node;
}

// Most blocks and returns of inlined code never become part of the tree.
static void recycle(Builder *builder, Node *node) {
    node->next = builder->spare_nodes;
    builder->spare_nodes = node;
}

static void append_list(NodeList *list, NodeList more) {
    if (!more.first)
        return;
    *(list->last ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

void append_node(Builder *builder, Node *node) {
    append_list(builder->list, (NodeList){node, node});
}

Event *emit(Builder *builder, Event event) {
    // Every write has a value, though what an engine writes is not followed.
    if (event.kind == EVENT_ASYNC_COPY && !event.value)
        event.value = term_unknown(builder->terms, TERM_OPAQUE, (Shape){FORM_BYTES, 16}, "copy", &event.address, 1);
    Event *emitted = arena_copy(builder->arena, &event, sizeof event);
    emitted->arguments = (TermList){0};
    FOR_EACH (argument, event.arguments)
        PUSH(builder->arena, emitted->arguments, *argument);
    emitted->index = (uint32_t)builder->trace->events.count;
    emitted->first_term = (uint32_t)builder->terms->all.count;
    emitted->site = current_site(builder);
    emitted->is_in_library = emitted->site.frame != builder->frame;
    emitted->guard = builder->state.guard;
    emitted->loop = builder->loop;
    if (!builder->state.is_dead) {
        emitted->node = new_node(builder, NODE_EVENT);
        emitted->node->event = emitted;
        append_node(builder, emitted->node);
        PUSH(builder->arena, builder->trace->events, emitted);
    }
    return emitted;
}

Term *give_result(Builder *builder, Event *event, Shape shape) {
    if (!event->node)
        return term_constant(builder->terms, shape, 0);
    return event->result = term_intern(builder->terms, (Term){TERM_RESULT, .shape = shape, .event = event});
}

void emit_stop(Builder *builder) {
    emit(builder, (Event){EVENT_STOP});
    for (Region *region = builder->region; region && !builder->state.is_dead; region = region->outer)
        region->is_escaped = true;
    builder->state.is_dead = true;
}

Branch branch_begin(Builder *builder, Term *condition) {
    Branch branch = {new_node(builder, NODE_BRANCH), builder->list, state_snapshot(builder)};
    branch.node->condition = term_convert(builder->terms, SHAPE_BOOL, condition);
    branch.node->guard = builder->state.guard;
    builder->list = &branch.node->body;
    state_assume(builder, branch.node->condition);
    return branch;
}

void branch_otherwise(Builder *builder, Branch *branch) {
    State taken = state_snapshot(builder);
    builder->state = branch->other;
    branch->other = taken;
    builder->list = &branch->node->otherwise;
    state_assume(builder, term_not(builder->terms, branch->node->condition));
}

void branch_end(Builder *builder, Branch *branch) {
    Node *node = branch->node;
    if (builder->list == &node->body)
        branch_otherwise(builder, branch);
    state_merge(builder, branch->other);
    builder->list = branch->outer_list;
    if (term_is_constant(node->condition))
        append_list(builder->list, node->condition->value ? node->body : node->otherwise);
    else if (node->body.first || node->otherwise.first)
        append_node(builder, node);
}

void region_begin(Builder *builder, Region *region, const IrStmt *statement, NodeKind kind) {
    *region = (Region){builder->region,      statement,    new_node(builder, kind), builder->list,
                       builder->state.guard, builder->loop};
    builder->region = region;
    builder->list = &region->node->body;
}

static void call_on_local(Builder *builder, IrFunction *function, const IrStmt *declaration) {
    if (!function || builder->state.is_dead)
        return;
    Call call = {function, .key = declaration, .result = SHAPE_INT,
                 .is_result_unused = function->role != IR_DESTRUCTOR};
    builder->position = declaration->position;
    PUSH(builder->arena, call.arguments,
         address_of_object(builder, object_of_variable(builder, declaration->variable)));
    perform_call(builder, &call);
}

void region_destroy_locals(Builder *builder, const Region *region) {
    for (size_t i = region->to_destroy.count; i-- > 0;) {
        const IrStmt *declaration = region->to_destroy.items[i];
        call_on_local(builder, declaration->variable->cleanup, declaration);
        call_on_local(builder, declaration->is_moved_out ? NULL : declaration->variable->type->destructor, declaration);
    }
}

void region_leave(Builder *builder, Region *target) {
    IrPosition position = builder->position;
    for (Region *region = builder->region; region != target->outer; region = region->outer)
        region_destroy_locals(builder, region);
    builder->position = position;
    if (builder->state.is_dead)
        return;
    Node *leave = new_node(builder, NODE_LEAVE);
    leave->target = target->node;
    leave->guard = builder->state.guard;
    bool ends_loop = false;
    for (Region *region = builder->region; region != target->outer; region = region->outer) {
        region->is_escaped |= region != target;
        ends_loop |= region->node->loop != NULL;
        if (region->node->loop)
            PUSH(builder->arena, region->node->loop->exits, leave);
    }
    // A jump that every thread in a block takes only skips dead code, and needs no node.
    if (target->node->loop || builder->state.guard != target->entry_guard || builder->loop != target->loop) {
        append_node(builder, leave);
        PUSH(builder->arena, target->node->leaves, leave);
    } else if (!ends_loop)
        recycle(builder, leave);
    PUSH(builder->scratch, target->exits, builder->state);
    builder->state.is_dead = true;
}

void region_end(Builder *builder, Region *region) {
    // Latest first, so that each merge undoes one condition.
    for (size_t i = region->exits.count; i-- > 0;)
        state_merge(builder, region->exits.items[i]);
    if (!region->is_escaped)
        builder->state.guard = region->entry_guard;
    builder->region = region->outer;
    builder->list = region->outer_list;
    if (region->node->loop || region->node->leaves.count || !region->outer)
        append_node(builder, region->node);
    else {
        append_list(builder->list, region->node->body);
        if (!region->statement || region->statement->kind == IR_BLOCK)
            recycle(builder, region->node);
    }
}
