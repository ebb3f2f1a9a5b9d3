// Calls and launches: decides which bodies to follow, and inlines them.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/builder.h"

enum { DEEPEST_CALL = 128, MOST_RECURSIVE_CALLS = 2 };

static bool is_runtime_function(const IrFunction *function) {
    const char *name = function->name;
    return function->position.file->origin != IR_PROJECT && function->role == IR_PLAIN_FUNCTION &&
           (string_starts_with(name, "cuda") || string_starts_with(name, "cuMem") ||
            string_starts_with(name, "__csc_atomic"));
}

// The class that a constructor or an assignment copies or moves, if it has a destructor.
static const IrType *type_copied_by(const IrFunction *function) {
    if (function->role < IR_COPY_CONSTRUCTOR || function->role > IR_MOVE_ASSIGNMENT || !function->parameters.count)
        return NULL;
    const IrType *type = function->parameters.items[0]->type->element;
    return type && type->destructor ? type : NULL;
}

bool host_function_uses_cuda(TraceContext *context, IrFunction *function) {
    if (function->is_kernel || is_runtime_function(function) || map_get_pointer(&context->is_passed_over, function))
        return true;
    if (function->position.file->origin == IR_SYSTEM)
        return false;
    // The answer is the function itself for yes. It is no while being worked out, which ends recursion.
    const void *known = map_get_pointer(&context->host_relevance, function);
    if (known)
        return known == function;
    map_put_pointer(context->module->arena, &context->host_relevance, function, context);
    ir_function_body(context->module, function);
    const IrType *copied = type_copied_by(function);
    bool uses_cuda = copied && host_function_uses_cuda(context, copied->destructor);
    for (size_t i = 0; i < function->referenced.count && !uses_cuda; i++)
        uses_cuda = host_function_uses_cuda(context, function->referenced.items[i]);
    if (uses_cuda)
        map_put_pointer(context->module->arena, &context->host_relevance, function, function);
    return uses_cuda;
}

// The toolkit's arithmetic on halves, random numbers and matrix fragments cannot synchronize anything.
static bool is_pure_library_function(const IrFunction *function) {
    static const char *const prefixes[] = {"__", "curand", "nvcuda::", "operator", "tex", "surf", "cuC", "make_cu"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (string_starts_with(function->qualified_name, prefixes[i]))
            return true;
    return false;
}

// `f<N / 2>` never reaches the specialization that ends it while N is unknown.
static bool may_recur_for_ever(const IrFunction *function) {
    FOR_EACH (argument, function->template_arguments)
        if (argument->is_unknown)
            return true;
    return false;
}

static bool should_inline(Builder *builder, IrFunction *function) {
    enum { DEEPEST_HOST_HELPER = 12, MOST_HOST_HELPER_STEPS = 300000 };
    TraceContext *context = builder->context;
    bool builds_runtime_record = function->role == IR_CONSTRUCTOR && string_starts_with(function->name, "cuda");
    if (function->position.file->origin == IR_SYSTEM && !builds_runtime_record &&
        (builder->trace->is_host || is_pure_library_function(function)))
        return false;
    // Host code that does not touch CUDA only works out sizes, which is worth a bounded effort.
    if (builder->trace->is_host && !host_function_uses_cuda(context, function) &&
        (builder->frame->depth > DEEPEST_HOST_HELPER || builder->steps > MOST_HOST_HELPER_STEPS))
        return false;
    if (builder->trace->is_host && map_get_pointer(&context->is_passed_over, function))
        return false;
    return ir_function_body(context->module, function);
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
    void **slot = map_slot(builder->arena, &builder->frame_of, (const void *)key, sizeof key);
    if (!*slot) {
        Frame frame = {builder->frame, call->function, builder->position,
                       builder->frame ? builder->frame->depth + 1 : 0};
        *slot = arena_copy(builder->arena, &frame, sizeof frame);
    }
    Frame *frame = *slot;
    if (!map_get_pointer(&builder->is_inlined, call->function)) {
        map_put_pointer(builder->arena, &builder->is_inlined, call->function, frame);
        PUSH(builder->arena, builder->trace->inlined, call->function);
    }
    return frame;
}

Term *inline_call(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    IrPosition position = builder->position;
    Frame *frame = enter_frame(builder, call);
    builder->frame = frame;
    frame->is_running = true;
    frame->first_event = builder->trace->events.count;
    if (function->incomplete.cause && function->position.file->origin != IR_SYSTEM) {
        PUSH(builder->arena, builder->trace->gaps, function->incomplete);
        builder->trace->has_lost_code = true;
    }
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
    frame->is_running = false;
    if (frame->is_cut_short && frame->first_event != builder->trace->events.count)
        report_recursion(builder, function);
    region_end(builder, &region);
    Term *result = state_read(&builder->state, result_object(builder));
    state_write(builder, result_object(builder), NULL);
    builder->frame = builder->frame->caller;
    builder->position = position;
    return result ? term_convert(builder->terms, call->result, result) : guess(builder, call->result, function->name);
}

static void emit_launch(Builder *builder, TermList arguments, bool is_cooperative) {
    Term *kernel = term_without_conversions(arguments.items[IR_LAUNCH_KERNEL]);
    emit(builder, (Event){EVENT_LAUNCH, .function = kernel->kind == TERM_FUNCTION ? kernel->function : NULL,
                          .arguments = arguments, .is_cooperative = is_cooperative});
}

// cudaLaunchKernel(kernel, grid, block, void **arguments, shared, stream)
static bool launch_through_runtime(Builder *builder, const Call *call) {
    bool is_cooperative = string_equals(call->function->name, "cudaLaunchCooperativeKernel");
    if ((!is_cooperative && !string_equals(call->function->name, "cudaLaunchKernel")) || call->arguments.count < 4)
        return false;
    Term **given = call->arguments.items, *kernel = term_without_conversions(given[0]);
    TermList arguments = {0};
    for (size_t i = 0; i < 6; i++)
        if (i != 3)
            PUSH(builder->arena, arguments,
                 i < call->arguments.count ? given[i] : term_constant(builder->terms, SHAPE_LONG, 0));
    if (kernel->kind == TERM_FUNCTION)
        ir_function_body(builder->context->module, kernel->function);
    for (size_t i = 0; kernel->kind == TERM_FUNCTION && i < kernel->function->parameters.count; i++) {
        Shape shape = shape_of_type(kernel->function->parameters.items[i]->type);
        Term *address = peek(builder, term_offset(builder->terms, given[3], 8 * (int64_t)i), SHAPE_POINTER);
        Term *value = address ? peek(builder, address, shape) : NULL;
        PUSH(builder->arena, arguments,
             value ? value : term_input(builder->terms, shape, NEW(builder->arena, char), NULL));
    }
    emit_launch(builder, arguments, is_cooperative);
    return true;
}

// cudaLaunchKernelEx(&configuration, kernel, arguments...), whose configuration opens with the grid, block, shared
// size and stream. Its attributes may make the launch cooperative.
static bool launch_with_configuration(Builder *builder, const Call *call) {
    static const struct {
        int64_t offset;
        Shape shape;
    } members[] = {{0, {FORM_BYTES, 12}}, {12, {FORM_BYTES, 12}}, {24, {FORM_UNSIGNED, 8}}, {32, {FORM_POINTER, 8}}};
    if (!builder->trace->is_host || !string_equals(call->function->name, "cudaLaunchKernelEx") ||
        call->arguments.count < 2)
        return false;
    Term **given = call->arguments.items, *kernel = term_without_conversions(given[1]);
    if (kernel->kind != TERM_FUNCTION || !ir_function_body(builder->context->module, kernel->function))
        return false;
    TermList arguments = {0};
    PUSH(builder->arena, arguments, kernel);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        PUSH(builder->arena, arguments,
             peek(builder, term_offset(builder->terms, given[0], members[i].offset), members[i].shape));
    // The arguments are forwarding references.
    for (size_t i = 0; i < kernel->function->parameters.count && i + 2 < call->arguments.count; i++)
        PUSH(builder->arena, arguments,
             peek(builder, given[i + 2], shape_of_type(kernel->function->parameters.items[i]->type)));
    Term *attribute_count = peek(builder, term_offset(builder->terms, given[0], 48), SHAPE_UNSIGNED);
    emit_launch(builder, arguments, !term_is_constant(attribute_count) || attribute_count->value != 0);
    return true;
}

// What a copy constructor or an assignment has made of its two objects shows whether the copy is deep.
static void emit_copy(Builder *builder, const Call *call) {
    const IrType *type = builder->trace->is_host ? type_copied_by(call->function) : NULL;
    if (!type || call->arguments.count < 2 || call->arguments.items[1]->shape.form != FORM_POINTER)
        return;
    Term *copy = call->arguments.items[0], *original = call->arguments.items[1];
    if (copy == original)
        return;
    emit(builder,
         (Event){EVENT_COPY, .address = original, .value = peek(builder, copy, shape_of_type(type)),
                 .expected = peek(builder, original, shape_of_type(type)), .arguments = call->arguments, .type = type});
    expose(builder, copy);
    expose(builder, original);
}

// Our bodies for Thrust's algorithms say only how they wait on the host.
static bool is_algorithm_on_device(const Builder *builder, const Call *call) {
    const IrFunction *function = call->function;
    return !builder->trace->is_host && function->role == IR_PLAIN_FUNCTION && call->arguments.count >= 3 &&
           string_starts_with(function->qualified_name, "thrust::") && !string_starts_with(function->name, "make_") &&
           !string_equals(function->name, "tie");
}

Term *perform_call(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    bool is_own = function->position.file->origin == IR_PROJECT && !function->is_unresolved &&
                  ir_function_body(builder->context->module, function);
    if (!is_own) {
        if (launch_through_runtime(builder, call) || launch_with_configuration(builder, call))
            return term_constant(builder->terms, call->result, 0);
        Term *result = call_primitive(builder, call);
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

static Term *call_through_pointer(Builder *builder, Call call, Term *callee, int depth) {
    enum { DEEPEST_CHOICE = 6 };
    callee = term_without_conversions(callee);
    if (callee->kind == TERM_FUNCTION) {
        call.function = callee->function;
        return perform_call(builder, &call);
    }
    if (callee->kind != TERM_SELECT || depth == DEEPEST_CHOICE) {
        IrFunction unknown = {"a function pointer", "", builder->position, .is_unresolved = true};
        call.function = arena_copy(builder->arena, &unknown, sizeof unknown);
        call.is_result_unused = true;
        return call_without_body(builder, &call);
    }
    Branch branch = branch_begin(builder, callee->operands[0]);
    Term *first = call_through_pointer(builder, call, callee->operands[1], depth + 1);
    branch_otherwise(builder, &branch);
    Term *second = call_through_pointer(builder, call, callee->operands[2], depth + 1);
    branch_end(builder, &branch);
    return term_select(builder->terms, callee->operands[0], first, second);
}

static TermList evaluate_operands(Builder *builder, const IrExpr *expr, size_t first) {
    TermList values = {0};
    for (size_t i = first; i < expr->operand_count; i++)
        PUSH(builder->arena, values, evaluate(builder, expr->operands[i]));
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
    return callee ? call_through_pointer(builder, call, callee, 0) : perform_call(builder, &call);
}

Term *evaluate_launch(Builder *builder, const IrExpr *expr) {
    emit_launch(builder, evaluate_operands(builder, expr, 0), false);
    return term_constant(builder->terms, SHAPE_INT, 0);
}
