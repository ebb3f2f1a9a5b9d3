// Calls: decides which bodies to follow, and inlines them.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/host.h"

enum { DEEPEST_CALL = 128, MOST_RECURSIVE_CALLS = 2 };

// `f<N / 2>` never reaches the specialization that ends it while N is unknown.
static bool may_recur_for_ever(const IrFunction *function) {
    FOR_EACH (argument, function->template_arguments)
        if (argument->is_unknown)
            return true;
    return false;
}

static bool should_inline(Builder *builder, IrFunction *function) {
    return (!builder->trace->is_host || host_follows(builder, function)) &&
           ir_function_body(builder->context->module, function);
}

static void report_recursion(Builder *builder, const IrFunction *function) {
    give_up(builder, CAUSE_NOT_MODELLED, "the recursion in '%s' is cut short", function->name);
}

// Returns the outermost call of the same function if this one would go too deep, else NULL.
static Frame *recursion_to_cut(const Builder *builder, const IrFunction *function) {
    const Frame *outermost = builder->frame;
    int active = 0;
    for (const Frame *frame = builder->frame; frame; frame = frame->caller)
        if (frame->function == function ||
            (may_recur_for_ever(function) && frame->function->pattern == function->pattern)) {
            outermost = frame;
            active++;
        }
    bool is_allowed =
        active < (builder->trace->is_host ? 1 : MOST_RECURSIVE_CALLS) && builder->frame->depth < DEEPEST_CALL;
    return is_allowed ? NULL : (Frame *)outermost;
}

// A recursion that only computes hides nothing. Whether it does more is known once its outermost call returns.
static Term *cut_recursion(Builder *builder, Call call, Frame *outermost) {
    call.is_pure = outermost->first_event == builder->trace->events.count && builder->frame->depth < DEEPEST_CALL;
    FOR_EACH (argument, call.arguments)
        call.is_pure &= (*argument)->shape.form != FORM_POINTER || space_of_address(builder, *argument) == SPACE_LOCAL;
    outermost->is_cut_short = true;
    if (!call.is_pure)
        report_recursion(builder, call.function);
    return call_without_body(builder, &call);
}

// Frames are shared between the passes over a loop, so that a callee's locals are the same objects each time.
static Frame *enter_frame(Builder *builder, const Call *call) {
    const void *key[] = {builder->frame, call->key, call->function};
    void **slot = map_slot(builder->scratch, &builder->frame_of, (const void *)key, sizeof key);
    if (!*slot) {
        Frame frame = {builder->frame, call->function, builder->position,
                       builder->frame ? builder->frame->depth + 1 : 0};
        *slot = arena_copy(builder->arena, &frame, sizeof frame);
    }
    Frame *frame = *slot;
    if (!map_get_pointer(&builder->is_inlined, call->function)) {
        map_put_pointer(builder->scratch, &builder->is_inlined, call->function, frame);
        PUSH(builder->arena, builder->trace->inlined, call->function);
    }
    return frame;
}

static void **locals_slot(Builder *builder, const Frame *frame) {
    const void *key = builder->trace->is_host ? (const void *)frame : frame->function;
    return map_slot(builder->scratch, &builder->locals_of, (const void *)&key, sizeof key);
}

// A recursive call cannot share the locals of the one that is still running.
static Locals *begin_locals(Builder *builder, const Frame *frame) {
    void **slot = locals_slot(builder, frame);
    Locals *locals = *slot;
    if (!locals || locals->is_alive)
        locals = *slot = NEW(builder->arena, Locals);
    locals->is_alive = true;
    FOR_EACH (object, locals->objects)
        if (!builder->trace->is_host && state_read(&builder->state, *object))
            state_write(builder, *object, NULL);
    return locals;
}

// What is missing from a library's function is entered at the project's call into it.
static void note_incomplete(Builder *builder, const IrFunction *function) {
    Gap gap = function->incomplete;
    if (!gap.cause || (function->position.file->origin == IR_SYSTEM && builder->trace->is_host))
        return;
    if (function->position.file->origin != IR_PROJECT && builder->frame)
        gap.position = current_site(builder).position;
    PUSH(builder->arena, builder->trace->gaps, gap);
    builder->trace->has_lost_code = true;
}

Term *inline_call(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    IrPosition position = builder->position;
    Frame *frame = enter_frame(builder, call);
    note_incomplete(builder, function);
    builder->frame = frame;
    Locals *outer_locals = builder->locals;
    builder->locals = begin_locals(builder, frame);
    frame->first_event = builder->trace->events.count;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const IrVariable *parameter = function->parameters.items[i];
        Shape shape = shape_of_type(parameter->type);
        Term *argument = i < call->arguments.count ? call->arguments.items[i] : guess(builder, shape, parameter->name);
        state_write(builder, object_of_variable(builder, parameter), term_convert(builder->terms, shape, argument));
    }
    state_write(builder, result_object(builder), NULL);
    Region region;
    region_begin(builder, &region, NULL, NODE_BLOCK);
    region.node->is_call = true;
    execute(builder, function->body);
    builder->locals->is_alive = false;
    if (frame->is_cut_short && frame->first_event != builder->trace->events.count)
        report_recursion(builder, function);
    region_end(builder, &region);
    Term *result = state_read(&builder->state, result_object(builder));
    state_write(builder, result_object(builder), NULL);
    // Lowering makes temporaries where C++ has none, and a reference to one must stay good.
    if (result && term_object(result) && term_object(result)->is_alive == &builder->locals->is_alive &&
        !builder->trace->is_host)
        *locals_slot(builder, frame) = NULL;
    builder->locals = outer_locals;
    builder->frame = builder->frame->caller;
    builder->position = position;
    return result ? term_convert(builder->terms, call->result, result) : guess(builder, call->result, function->name);
}

// Our bodies for Thrust's algorithms say only how they wait on the host.
static bool is_algorithm_on_device(const Builder *builder, const Call *call) {
    const IrFunction *function = call->function;
    return !builder->trace->is_host && function->position.file->origin == IR_MODELLED &&
           function->role == IR_PLAIN_FUNCTION && call->arguments.count >= 3 &&
           string_starts_with(function->qualified_name, "thrust::") && !string_starts_with(function->name, "make_") &&
           !string_equals(function->name, "tie");
}

Term *perform_call(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    bool is_own = function->position.file->origin == IR_PROJECT && !function->is_unresolved &&
                  ir_function_body(builder->context->module, function);
    if (!is_own) {
        Term *result = call_launcher(builder, call);
        result = result ? result : call_primitive(builder, call);
        if (result)
            return result;
    }
    if (function->is_noreturn) {
        emit_stop(builder);
        return term_constant(builder->terms, call->result, 0);
    }
    if (is_algorithm_on_device(builder, call) || !should_inline(builder, function))
        return call_without_body(builder, call);
    Frame *outermost = recursion_to_cut(builder, function);
    if (outermost)
        return cut_recursion(builder, *call, outermost);
    Term *result = inline_or_look_up(builder, call);
    emit_copy(builder, call);
    return result;
}

static TermList evaluate_operands(Builder *builder, const IrExpr *expr, size_t first) {
    TermList values = {0};
    for (size_t i = first; i < expr->operand_count; i++)
        PUSH(builder->scratch, values, evaluate(builder, expr->operands[i]));
    builder->position = expr->position;
    return values;
}

Term *evaluate_call(Builder *builder, const IrExpr *expr) {
    Call call = {expr->function, expr, expr, .result = shape_of_type(expr->type),
                 .is_result_unused = builder->is_result_unused};
    builder->is_result_unused = false;
    Term *callee = expr->function ? NULL : evaluate(builder, expr->operands[0]);
    call.arguments = evaluate_operands(builder, expr, callee ? 1 : 0);
    if (builder->state.is_dead)
        return term_constant(builder->terms, call.result, 0);
    if (callee)
        return call_through_pointer(builder, call, callee);
    return expr->is_virtual ? call_virtual(builder, call) : perform_call(builder, &call);
}
