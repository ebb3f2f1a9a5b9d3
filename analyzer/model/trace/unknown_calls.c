// Calls whose body is not followed. The result depends on the arguments, and what they point at may be overwritten.
#include "analyzer/base/text.h"
#include "analyzer/model/knowledge/guesses.h"
#include "analyzer/model/trace/host.h"

bool may_write_through(const Call *call, size_t index) {
    return index >= 64 || !(call->function->read_only_parameters >> index & 1);
}

bool pointee_shape(const Call *call, size_t index, Shape *shape) {
    const Term *address = call->arguments.items[index];
    const Object *object = term_object(address);
    const IrType *type = NULL;
    if (call->expr && call->expr->function && call->expr->operands[index]->type->kind == IR_POINTER)
        type = call->expr->operands[index]->type->element;
    if ((!type || type->kind == IR_VOID) && object && object->variable && address->kind == TERM_OBJECT)
        type = object->variable->type;
    if (!type || type->kind == IR_VOID || address->shape.form != FORM_POINTER || !address->base)
        return false;
    *shape = shape_of_type(type);
    return true;
}

static bool is_local(const Term *address) {
    return term_object(address) && term_object(address)->space == SPACE_LOCAL;
}

TermList inputs_of(Builder *builder, const Call *call) {
    TermList inputs = {0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        Term *argument = call->arguments.items[i];
        Shape shape;
        PUSH(builder->arena, inputs,
             is_local(argument) && pointee_shape(call, i, &shape) ? peek(builder, argument, shape) : argument);
    }
    return inputs;
}

// Could a function that nobody has seen reach memory that threads share, or be called for its effect?
static bool may_touch_shared_state(const Builder *builder, const Call *call) {
    FOR_EACH (argument, call->arguments) {
        Space space = space_of_address(builder, *argument);
        if (space == SPACE_SHARED || space == SPACE_GLOBAL)
            return true;
    }
    return call->is_result_unused;
}

// `vector.fill(0)` has a purpose other than a barrier, unless the local leads on to shared memory.
static bool fills_a_local(Builder *builder, const Call *call) {
    bool fills = false;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Shape shape;
        if (!is_local(call->arguments.items[i]) || !pointee_shape(call, i, &shape))
            continue;
        TermList objects = term_collect(builder->arena, peek(builder, call->arguments.items[i], shape), TERM_OBJECT);
        FOR_EACH (object, objects)
            if ((*object)->object->space == SPACE_SHARED)
                return false;
        fills |= may_write_through(call, i);
    }
    return fills;
}

// A function that is called for its value or to fill a local, and is given no shared memory, holds a barrier or a fence
// only if it is a collective or an atomic of some kind; those say so in their names.
static bool may_synchronize(Builder *builder, const Call *call) {
    FOR_EACH (argument, call->arguments)
        if (space_of_address(builder, *argument) == SPACE_SHARED)
            return true;
    // Nothing but its type, which is not known, says what calling an object does.
    if (name_suggests(call->function->qualified_name, GUESS_SYNCHRONIZES) ||
        string_equals(call->function->name, "operator()"))
        return true;
    return call->is_result_unused && !fills_a_local(builder, call);
}

// The toolkit's halves and other small numbers are classes, whose operators take them by reference.
static bool is_number_in_memory(const Builder *builder, const Call *call, size_t index, Shape *shape) {
    enum { LARGEST_NUMBER = 16 };
    Space space = space_of_address(builder, call->arguments.items[index]);
    bool is_operator = call->function->role != IR_PLAIN_FUNCTION ||
                       string_starts_with(call->function->name, "operator") || !may_write_through(call, index);
    return is_operator && !strchr(call->function->name, ' ') && (space == SPACE_SHARED || space == SPACE_GLOBAL) &&
           pointee_shape(call, index, shape) && shape->form == FORM_BYTES && shape->size <= LARGEST_NUMBER;
}

static void access_numbers(Builder *builder, const Call *call, TermList *inputs) {
    const IrFunction *function = call->function;
    bool replaces = function->role >= IR_CONSTRUCTOR || string_equals(function->name, "operator=");
    Shape shape;
    for (size_t i = replaces; i < inputs->count; i++)
        if (is_number_in_memory(builder, call, i, &shape))
            inputs->items[i] = load(builder, call->arguments.items[i], shape, ACCESS_PLAIN);
    if (inputs->count > replaces && may_write_through(call, 0) && is_number_in_memory(builder, call, 0, &shape))
        store(builder, call->arguments.items[0],
              term_unknown(builder->terms, TERM_OPAQUE, shape, function->name, inputs->items + replaces,
                           inputs->count - replaces),
              shape, ACCESS_PLAIN);
}

// The maths library and the runtime hand results back through pointers. What an algorithm writes is not followed.
static void write_through_pointers(Builder *builder, const Call *call, const TermList *inputs) {
    const IrFunction *function = call->function;
    bool is_algorithm = name_suggests(function->qualified_name, GUESS_ALGORITHM);
    for (size_t i = 0; i < call->arguments.count && function->role == IR_PLAIN_FUNCTION; i++) {
        Term *address = call->arguments.items[i];
        Space space = space_of_address(builder, address);
        Shape shape;
        if ((space != SPACE_SHARED && space != SPACE_GLOBAL) || !may_write_through(call, i) ||
            !pointee_shape(call, i, &shape))
            continue;
        bool is_result = shape.form != FORM_BYTES && (i ? inputs->items[0]->shape.form == FORM_FLOAT
                                                        : name_suggests(function->name, GUESS_FILLS_FIRST_ARGUMENT));
        if (is_result)
            store(builder, address, term_unknown(builder->terms, TERM_OPAQUE, shape, function->name, inputs->items, 1),
                  shape, ACCESS_PLAIN);
        else if (is_algorithm && (function->result->kind == IR_VOID || function->result->kind == IR_POINTER) &&
                 !function->result->is_reference)
            give_up(builder, CAUSE_NOT_MODELLED, "what '%s' writes is not followed", function->name);
    }
}

// What one thread makes of its own data is data too, whatever the function. So is `make_real4(0)`.
static bool is_made_of_data(const TermList *inputs) {
    bool is_constant = inputs->count;
    FOR_EACH (input, *inputs) {
        if ((*input)->depends_on & ON_EVENT && (*input)->shape.form != FORM_POINTER)
            return true;
        is_constant &= term_is_constant(*input);
    }
    return is_constant;
}

static void report_missing_body(Builder *builder, const IrFunction *function) {
    FOR_EACH (other, builder->context->module->functions) {
        if (builder->frame->function->is_dependent && string_equals((*other)->name, function->name)) {
            give_up(builder, CAUSE_INSTANCES_LEFT,
                    "which '%s' is called depends on template arguments that nothing gives", function->name);
            return;
        }
    }
    // The module lists only what a file uses of a vendored header.
    if (builder->frame->function->is_dependent && !function->module)
        give_up(builder, CAUSE_MISSING_BODY, "'%s' cannot be looked up without the template's arguments",
                function->name);
    else
        give_up(builder, CAUSE_MISSING_BODY, "the body of '%s' is not visible", function->name);
}

// Our own headers leave out only the bodies of what is pure. Others, such as NVSHMEM, keep theirs in object files.
static bool is_unknown_function(Builder *builder, const Call *call) {
    const IrFunction *function = call->function;
    IrOrigin origin = function->position.file->origin;
    if (call->is_pure || function->is_unresolved || origin != IR_SYSTEM)
        return !call->is_pure && (function->is_unresolved || origin == IR_PROJECT);
    return !name_suggests(function->qualified_name, GUESS_HARMLESS) && may_synchronize(builder, call);
}

Term *call_without_body(Builder *builder, const Call *call) {
    if (builder->trace->is_host)
        return call_on_host(builder, call);
    IrFunction *function = call->function;
    bool is_unknown = is_unknown_function(builder, call), synchronizes = is_unknown && may_synchronize(builder, call);
    if (is_unknown) {
        if (synchronizes)
            emit(builder,
                 (Event){EVENT_CALL, .spelling = function->name, .function = function, .arguments = call->arguments});
        if (synchronizes || may_touch_shared_state(builder, call) || !function->is_unresolved)
            report_missing_body(builder, function);
    }
    TermKind kind = is_unknown || !call->arguments.count ? TERM_GUESS : TERM_OPAQUE;
    TermList inputs = inputs_of(builder, call);
    if (!is_unknown) {
        access_numbers(builder, call, &inputs);
        write_through_pointers(builder, call, &inputs);
    }
    if (is_unknown && is_made_of_data(&inputs) && !synchronizes)
        kind = TERM_OPAQUE;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Shape shape;
        if (!is_local(call->arguments.items[i]) || !may_write_through(call, i) || !pointee_shape(call, i, &shape))
            continue;
        // A constructor or an assignment does not look at what it replaces.
        size_t skipped = i == 0 && function->role >= IR_CONSTRUCTOR;
        poke(builder, call->arguments.items[i],
             term_unknown(builder->terms, kind, shape, function->name, inputs.items + skipped, inputs.count - skipped));
    }
    if (function->result && function->result->is_reference && call->arguments.count &&
        string_starts_with(function->name, "operator") && string_ends_with(function->name, "="))
        return call->arguments.items[0];
    return term_unknown(builder->terms, kind, call->result, function->name, inputs.items, inputs.count);
}
