// Calls in host code: which bodies are followed, and what is left of the others.
#include "analyzer/base/text.h"
#include "analyzer/model/knowledge/host_api.h"
#include "analyzer/model/symbolic/substitute.h"
#include "analyzer/model/trace/host.h"

static bool is_runtime_function(const IrFunction *function) {
    return is_gpu_api(function) || string_starts_with(function->name, "__csc_atomic") ||
           string_starts_with(function->name, "__csc_work") ||
           string_equals(function->name, "__csc_set_current_stream");
}

// The class that a constructor or an assignment copies or moves, if it has a destructor.
static const IrType *type_copied_by(const IrFunction *function) {
    if (function->role < IR_COPY_CONSTRUCTOR || function->role > IR_MOVE_ASSIGNMENT || !function->parameters.count)
        return NULL;
    const IrType *type = function->parameters.items[0]->type->element;
    // Our own renderings copy as their libraries do.
    return type && type->destructor && function->position.file->origin != IR_MODELLED ? type : NULL;
}

bool host_function_uses_cuda(TraceContext *context, IrFunction *function) {
    if (function->is_kernel || is_runtime_function(function) || map_get_pointer(&context->is_passed_over, function))
        return true;
    if (function->only_computes || (function->position.file->origin == IR_SYSTEM && !function->may_call_project))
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
    bool builds_runtime_record = string_starts_with(function->name, "make_cuda") ||
                                 (function->role == IR_CONSTRUCTOR && (string_starts_with(function->name, "cuda") ||
                                                                       string_starts_with(function->name, "CU")));
    bool may_launch = function->may_call_project && host_function_uses_cuda(builder->context, function);
    if (function->position.file->origin == IR_SYSTEM && !builds_runtime_record && !may_launch)
        return false;
    // These pick the stream and the buffers by their types, which a template that is read as written does not have.
    if (function->is_dependent && (string_equals(function->qualified_name, "thrust::__runner::__run") ||
                                   string_equals(function->qualified_name, "cub::__queue")))
        return false;
    // Host code that does not touch CUDA only works out sizes, which is worth a bounded effort. A launch's shape is
    // worth more.
    if (!host_function_uses_cuda(builder->context, function) && !string_equals(function->result->name, "dim3") &&
        !string_equals(function->name, "dim3") &&
        (builder->frame->depth > DEEPEST_HELPER || builder->steps > MOST_HELPER_STEPS))
        return false;
    return !map_get_pointer(&builder->context->is_passed_over, function);
}

static bool is_in_local(const Term *address) {
    return term_object(address) && term_object(address)->space == SPACE_LOCAL;
}

bool is_host_library_local(const Builder *builder, const Term *address) {
    if (!builder->trace->is_host || builder->position.file->origin == IR_PROJECT || !is_in_local(address))
        return false;
    const IrVariable *variable = term_object(address)->variable;
    return !variable || !variable->name[0] || variable->position.file->origin != IR_PROJECT;
}

// The type that an argument points at; NULL if that is not known.
static const IrType *pointee_type(const Call *call, size_t index) {
    const IrType *type = call->expr && call->expr->function ? call->expr->operands[index]->type : NULL;
    return type && type->kind == IR_POINTER ? type->element : NULL;
}

// What one of our renderings of a library does goes by the name that the project called.
static const char *name_as_called(const Builder *builder, const IrFunction *function) {
    const char *name = function->name;
    for (const Frame *frame = builder->frame; frame && frame->function->position.file->origin == IR_MODELLED;
         frame = frame->caller)
        name = frame->function->qualified_name;
    return name;
}

// The host model sees no store to a local that the runtime has yet to be given. So a record that describes a copy or a
// fill is passed by value, as is a handle that is pushed onto a vector, and a list of a graph's nodes is stored once
// more.
static Term *show_argument(Builder *builder, const Call *call, size_t index) {
    Term *argument = call->arguments.items[index];
    const IrType *type = pointee_type(call, index);
    bool is_pushed =
        index == 1 && is_container_method(call->function) && string_ends_with(call->function->name, "_back");
    if (type && type->kind == IR_POINTER && is_pushed)
        return peek(builder, argument, SHAPE_POINTER);
    if (!type || !is_gpu_api(call->function))
        return argument;
    if (type->kind == IR_RECORD &&
        (string_equals(type->name, "cudaMemcpy3DParms") || string_equals(type->name, "cudaMemsetParams")))
        return peek(builder, argument, shape_of_type(type));
    Object *list = is_in_local(argument) ? term_object(argument) : NULL;
    if (list && !list->is_exposed && !may_write_through(call, index) && strstr(call->function->name, "GraphAdd") &&
        type->kind != IR_RECORD) {
        Shape shape = shape_of_type(list->variable->type);
        emit_access(builder, (Event){EVENT_STORE, .address = argument->base, .size = shape.size,
                                     .value = peek(builder, argument->base, shape)});
    }
    return argument;
}

// Code that is not followed may keep a copy of a tensor, whose memory then outlives the variable.
static void share_tensors(Builder *builder, const Call *call) {
    for (size_t i = 0; i < call->arguments.count && call->function->position.file->origin != IR_MODELLED; i++) {
        const IrType *type = pointee_type(call, i);
        if (!type || type->kind != IR_RECORD || !is_in_local(call->arguments.items[i]))
            continue;
        FOR_EACH (field, type->fields)
            if (string_equals((*field)->name, "__owned"))
                poke(builder, term_offset(builder->terms, call->arguments.items[i], (*field)->offset),
                     term_constant(builder->terms, SHAPE_POINTER, 0));
    }
}

static void overwrite_outputs(Builder *builder, const Call *call, Event *event) {
    for (size_t i = 0; i < call->arguments.count && event->node; i++) {
        Term *argument = call->arguments.items[i];
        Shape shape;
        if (is_in_local(argument) && host_function_uses_cuda(builder->context, call->function))
            expose(builder, argument);
        if (!may_write_through(call, i) || !pointee_shape(call, i, &shape))
            continue;
        Term output = {TERM_RESULT,    .shape = shape,         .value = 1 + (int64_t)i,
                       .event = event, .name = argument->name, .field = argument->field};
        if (event->is_in_library)
            output.name = NULL, output.field = NULL;
        poke(builder, argument, term_intern(builder->terms, output));
    }
}

Term *call_on_host(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    TermList arguments = {0};
    for (size_t i = 0; i < call->arguments.count; i++)
        PUSH(builder->arena, arguments, show_argument(builder, call, i));
    Event *event =
        emit(builder, (Event){EVENT_CALL, .spelling = name_as_called(builder, function), .function = function,
                              .arguments = arguments, .type = arguments.count ? pointee_type(call, 0) : NULL});
    bool is_getter = function->role == IR_METHOD && !may_write_through(call, 0);
    // Two objects of which nothing is known may look alike, but do not own the same memory.
    bool is_pointer = call->result.form == FORM_POINTER || call->result.form == FORM_ANY;
    TermList inputs = is_getter ? inputs_of(builder, call) : (TermList){0};
    if (is_getter && is_pointer && call->arguments.count)
        PUSH(builder->arena, inputs, call->arguments.items[0]);
    if (is_container_method(function) && arguments.count && is_in_local(arguments.items[0]) && event->type)
        event->expected = peek(builder, arguments.items[0], shape_of_type(event->type));
    share_tensors(builder, call);
    overwrite_outputs(builder, call, event);
    if (!is_getter)
        return give_result(builder, event, call->result);
    // The host model may know better, and finds the term here.
    return event->value = term_unknown(builder->terms, TERM_OPAQUE, call->result, function->qualified_name,
                                       inputs.items, inputs.count);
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
