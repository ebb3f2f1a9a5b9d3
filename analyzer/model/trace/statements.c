// Executes statements, and whole functions as the root of a trace.
#include "analyzer/model/trace/local_tables.h"

static void execute_block(Builder *builder, const IrStmt *block) {
    Region region;
    region_begin(builder, &region, block, NODE_BLOCK);
    FOR_EACH (statement, block->statements)
        execute(builder, *statement);
    region_destroy_locals(builder, &region);
    region_end(builder, &region);
}

// A costly initializer is run from the first place that gets to it. Elsewhere the variable is like any other global:
//
//     const Devices &devices() { static Devices all = probe_devices(); return all; }   // test_host_gaps.py
static void initialize_static(Builder *builder, const IrStmt *block) {
    enum { MOST_REPEATED_STEPS = 2000 };
    TraceContext *context = builder->context;
    const Frame *first = map_get_pointer(&context->initialized_in, block->variable);
    if (first && first != builder->frame)
        return;
    int64_t steps = builder->steps;
    execute_block(builder, block);
    if (builder->steps - steps > MOST_REPEATED_STEPS && builder->trace->is_host)
        map_put_pointer(context->module->arena, &context->initialized_in, block->variable, builder->frame);
}

static void execute_if(Builder *builder, const IrStmt *statement) {
    Term *condition = evaluate(builder, statement->expr);
    builder->position = statement->expr->position;
    if (term_is_constant(condition) && condition->shape.form == FORM_BOOL) {
        execute(builder, condition->value ? statement->then_branch : statement->else_branch);
        return;
    }
    Branch branch = branch_begin(builder, condition);
    execute(builder, statement->then_branch);
    branch_otherwise(builder, &branch);
    execute(builder, statement->else_branch);
    branch_end(builder, &branch);
}

static void declare(Builder *builder, const IrStmt *statement) {
    const IrVariable *variable = statement->variable;
    if (variable->storage != IR_AUTOMATIC)
        return;
    Object *object = object_of_variable(builder, variable);
    object->declared_at = ++builder->steps;
    state_write(builder, object, NULL);
    if (variable->cleanup || (variable->type->destructor && !statement->is_moved_out))
        PUSH(builder->arena, builder->region->to_destroy, statement);
}

// `target` is NULL to leave the call.
static void leave(Builder *builder, const IrStmt *target) {
    Region *region = builder->region;
    while (region->statement && region->statement != target)
        region = region->outer;
    if (region->statement != target)
        give_up(builder, CAUSE_NOT_MODELLED, "a jump into another statement is not followed");
    else
        region_leave(builder, region);
}

void execute(Builder *builder, const IrStmt *statement) {
    if (!statement || builder->state.is_dead)
        return;
    builder->position = statement->position;
    switch (statement->kind) {
    case IR_BLOCK:
        (statement->variable ? initialize_static : execute_block)(builder, statement);
        break;
    case IR_EVALUATE:
        builder->is_result_unused = statement->expr->kind == IR_CALL;
        evaluate(builder, statement->expr);
        break;
    case IR_DECLARE:
        declare(builder, statement);
        break;
    case IR_IF:
        execute_if(builder, statement);
        break;
    case IR_LOOP:
        execute_loop(builder, statement);
        break;
    case IR_LEAVE:
        leave(builder, statement->target);
        break;
    case IR_RETURN:
        if (statement->expr) {
            Term *result = evaluate(builder, statement->expr);
            state_write(builder, result_object(builder), result);
        }
        leave(builder, NULL);
        break;
    }
}

static void link_nodes(Trace *trace, Node *node, Node *parent, Loop *loop) {
    for (; node; node = node->next) {
        node->parent = parent;
        node->id = (uint32_t)trace->nodes.count;
        PUSH(trace->arena, trace->nodes, node);
        if (node->event)
            node->event->loop = loop;
        if (node->loop) {
            node->loop->outer = loop;
            PUSH(trace->arena, trace->loops, node->loop);
        }
        link_nodes(trace, node->body.first, node, node->loop ? node->loop : loop);
        link_nodes(trace, node->otherwise.first, node, loop);
        node->end_id = (uint32_t)trace->nodes.count;
    }
}

static Term *parameter_term(Builder *builder, const IrFunction *function, const IrVariable *parameter) {
    Shape shape = shape_of_type(parameter->type);
    Term *input = term_input(builder->terms, shape, parameter, parameter->name);
    if (function->is_kernel || builder->trace->is_host || shape.form == FORM_POINTER ||
        map_get_pointer(&builder->hints->is_uniform, parameter))
        return input;
    // Each thread may pass its own value to a device function.
    return term_unknown(builder->terms, TERM_GUESS, shape, parameter->name, &input, 1);
}

// The argument of an attribute such as __launch_bounds__, once the body has been executed.
static Term *evaluate_attribute(Builder *builder, const IrExpr *expr) {
    if (!expr)
        return NULL;
    builder->state.is_dead = false;
    builder->frame = arena_copy(builder->arena, &(Frame){.function = builder->trace->function}, sizeof(Frame));
    builder->locals = NEW(builder->arena, Locals);
    builder->list = NEW(builder->arena, NodeList);
    size_t event_count = builder->trace->events.count;
    Term *value = evaluate(builder, expr);
    builder->trace->events.count = event_count;
    return value;
}

// No one function may take the time of the whole file, least of all one that the file does not use: host code that
// dispatches over many template arguments, a header's function that nothing calls, or a template whose unknown
// arguments end no recursion.
static int64_t steps_allowed(const TraceContext *context, const IrFunction *function, bool is_host) {
    bool is_in_header = function->position.file->distance;
    if (is_host)
        return MOST_HOST_STEPS - context->host_steps / 2;
    if (function->is_kernel || function->role == IR_LAMBDA)
        return function->is_kernel && function->is_dependent && is_in_header ? MOST_STEPS_AS_WRITTEN
                                                                             : MOST_DEVICE_STEPS;
    return is_in_header ? LEAST_STEPS : function->is_dependent ? MOST_STEPS_AS_WRITTEN : MOST_DEVICE_STEPS;
}

static Trace *build(TraceContext *context, IrFunction *function, bool is_host, Hints *hints) {
    Arena *arena = arena_create();
    Trace *trace = NEW(arena, Trace);
    *trace = (Trace){arena, function, is_host, .terms = {.arena = arena}};
    NodeList top = {0};
    int64_t most_steps = steps_allowed(context, function, is_host);
    Builder builder = {context,       trace,      arena,        arena_create(),
                       &trace->terms, .epoch = 1, .list = &top, .position = function->position,
                       .hints = hints};
    builder.most_steps = most_steps > LEAST_STEPS ? most_steps : LEAST_STEPS;

    Call call = {function, .result = shape_of_type(function->result)};
    ir_function_body(context->module, function);
    FOR_EACH (parameter, function->parameters)
        PUSH(arena, call.arguments, parameter_term(&builder, function, *parameter));
    inline_call(&builder, &call);
    trace->max_threads = evaluate_attribute(&builder, function->max_threads);
    for (int axis = 0; axis < 3; axis++)
        trace->cluster_dims[axis] = evaluate_attribute(&builder, function->cluster_dims[axis]);
    *(is_host ? &context->host_steps : &context->device_steps) += builder.steps;
    trace->root = top.first;
    link_nodes(trace, trace->root, NULL, NULL);
    if (!is_host)
        tables_find_needed(&builder);
    arena_destroy(builder.scratch);
    return trace;
}

static bool note_parameter(TermWalk *walk, Term *term) {
    if (term->kind == TERM_GUESS && term->operands[0] && term->operands[0]->kind == TERM_INPUT)
        map_put_pointer(walk->arena, walk->context, term->operands[0]->source, term->operands[0]->source);
    return term->depends_on & ON_GUESS;
}

// A parameter of a device function that decides who reaches a barrier must be the same in all threads.
static void find_uniform_parameters(const Trace *trace, Hints *hints) {
    TermWalk walk = {hints->arena, note_parameter, &hints->is_uniform};
    FOR_EACH (event, trace->events)
        for (const Guard *guard = (*event)->guard; guard && (*event)->kind == EVENT_BARRIER; guard = guard->outer)
            term_walk(&walk, guard->condition);
}

bool trace_is_too_large(const Trace *trace) {
    return trace->gaps.count && trace->gaps.items[trace->gaps.count - 1].cause == CAUSE_TOO_LARGE;
}

Trace *trace_build(TraceContext *context, IrFunction *function, bool is_host) {
    enum { MOST_BUILDS = 3 };
    Hints hints = {arena_create()};
    Trace *trace = build(context, function, is_host, &hints);
    if (!is_host && !function->is_kernel)
        find_uniform_parameters(trace, &hints);
    // A table may be filled from another, which shows only once the first is followed.
    for (size_t builds = 1, known = 0;
         builds < MOST_BUILDS && known < hints.is_table.count + hints.is_uniform.count && !trace_is_too_large(trace);
         builds++) {
        known = hints.is_table.count + hints.is_uniform.count;
        Trace *better = build(context, function, false, &hints);
        if (trace_is_too_large(better)) {
            trace_destroy(better);
            break;
        }
        trace_destroy(trace);
        trace = better;
    }
    arena_destroy(hints.arena);
    return trace;
}
