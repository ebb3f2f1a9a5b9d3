// Calls in host code: which bodies are followed, and what is left of the others.
#include "analyzer/base/text.h"
#include "analyzer/model/symbolic/substitute.h"
#include "analyzer/model/trace/host.h"

static bool is_runtime_function(const IrFunction *function) {
    const char *name = function->name;
    return function->position.file->origin != IR_PROJECT && function->role == IR_PLAIN_FUNCTION &&
           (string_starts_with(name, "cuda") || string_starts_with(name, "cuMem") ||
            string_starts_with(name, "cuLaunch") || string_starts_with(name, "__csc_atomic"));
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
    if (function->position.file->origin == IR_SYSTEM && !function->may_call_project)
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

bool host_follows(Builder *builder, IrFunction *function) {
    enum { DEEPEST_HELPER = 12, MOST_HELPER_STEPS = 300000 };
    bool builds_runtime_record = function->role == IR_CONSTRUCTOR && (string_starts_with(function->name, "cuda") ||
                                                                      string_starts_with(function->name, "CU"));
    bool may_launch = function->may_call_project && host_function_uses_cuda(builder->context, function);
    if (function->position.file->origin == IR_SYSTEM && !builds_runtime_record && !may_launch)
        return false;
    // Host code that does not touch CUDA only works out sizes, which is worth a bounded effort.
    if (!host_function_uses_cuda(builder->context, function) &&
        (builder->frame->depth > DEEPEST_HELPER || builder->steps > MOST_HELPER_STEPS))
        return false;
    return !map_get_pointer(&builder->context->is_passed_over, function);
}

static bool is_in_local(const Term *address) {
    return term_object(address) && term_object(address)->space == SPACE_LOCAL;
}

Term *call_on_host(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    Event *event = emit(
        builder, (Event){EVENT_CALL, .spelling = function->name, .function = function, .arguments = call->arguments});
    bool is_getter = function->role == IR_METHOD && !may_write_through(call, 0);
    // Two objects of which nothing is known may look alike, but do not own the same memory.
    bool is_pointer = call->result.form == FORM_POINTER || call->result.form == FORM_ANY;
    TermList inputs = is_getter ? inputs_of(builder, call) : (TermList){0};
    if (is_getter && is_pointer && call->arguments.count)
        PUSH(builder->arena, inputs, call->arguments.items[0]);
    for (size_t i = 0; i < call->arguments.count && event->node; i++) {
        Term *argument = call->arguments.items[i];
        Shape shape;
        if (is_in_local(argument) && host_function_uses_cuda(builder->context, function))
            expose(builder, argument);
        if (!may_write_through(call, i) || !pointee_shape(call, i, &shape))
            continue;
        Term output = {TERM_RESULT,    .shape = shape,         .value = 1 + (int64_t)i,
                       .event = event, .name = argument->name, .field = argument->field};
        poke(builder, argument, term_intern(builder->terms, output));
    }
    if (is_getter)
        return term_unknown(builder->terms, TERM_OPAQUE, call->result, function->qualified_name, inputs.items,
                            inputs.count);
    return give_result(builder, event, call->result);
}

// What a copy constructor or an assignment has made of its two objects shows whether the copy is deep.
void emit_copy(Builder *builder, const Call *call) {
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

typedef struct Assumption {
    Term *condition;
    bool holds;
} Assumption;

static Term *replace_condition(Substitution *substitution, Term *term) {
    const Assumption *assumption = substitution->context;
    if (term == assumption->condition)
        return term_constant(substitution->terms, SHAPE_BOOL, assumption->holds);
    return term->kind == TERM_OPERATION || term->kind == TERM_SELECT ? NULL : term;
}

// The condition of the first choice among constants that the offset is computed from; NULL if it has other unknowns.
static Term *first_choice(Term *offset, int depth) {
    if (offset->kind == TERM_SELECT)
        return offset->operands[0];
    if (offset->kind != TERM_OPERATION || depth == 0)
        return NULL;
    Term *left = offset->operands[0], *right = offset->operands[1];
    if (right && left->kind == TERM_OBJECT)
        return first_choice(right, depth - 1);
    return !right || term_is_constant(right) ? first_choice(left, depth - 1) : NULL;
}

static Term *lift_choices(Builder *builder, Term *address, int depth) {
    enum { DEEPEST_OFFSET = 8 };
    Term *condition = depth ? first_choice(address, DEEPEST_OFFSET) : NULL, *sides[2];
    if (!condition)
        return address;
    for (int holds = 0; holds < 2; holds++) {
        Substitution assumed = {builder->terms, replace_condition, &(Assumption){condition, holds}};
        sides[holds] = lift_choices(builder, substitute(&assumed, address), depth - 1);
    }
    return term_select(builder->terms, condition, sides[true], sides[false]);
}

Term *lift_index_choice(Builder *builder, Term *address) {
    enum { MOST_CHOICES = 3 };
    bool is_indexed_local = builder->trace->is_host && is_in_local(address) && address->kind == TERM_OPERATION;
    return is_indexed_local ? lift_choices(builder, address, MOST_CHOICES) : address;
}
