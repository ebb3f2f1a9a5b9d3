// Calls through pointers and of virtual functions. Each is followed to every target that its terms name.
#include "analyzer/model/trace/builder.h"

enum { MOST_TARGETS = 64 };

typedef struct Dispatch {
    Term *(*call_target)(Builder *builder, Call call, Term *target);
    int targets_left;
} Dispatch;

// Makes a branch of each choice in the pointer.
static Term *dispatch(Builder *builder, Dispatch *how, Call call, Term *pointer) {
    int64_t offset;
    Term *choice = term_without_conversions(term_split_offset(term_without_conversions(pointer), &offset));
    if (choice->kind != TERM_SELECT || --how->targets_left <= 0)
        return how->call_target(builder, call, term_without_conversions(pointer));
    Branch branch = branch_begin(builder, choice->operands[0]);
    Term *first = dispatch(builder, how, call, term_offset(builder->terms, choice->operands[1], offset));
    branch_otherwise(builder, &branch);
    Term *second = dispatch(builder, how, call, term_offset(builder->terms, choice->operands[2], offset));
    branch_end(builder, &branch);
    return term_select(builder->terms, choice->operands[0], first, second);
}

static TermList with_object(Builder *builder, Term *object, TermList arguments, size_t first_kept) {
    TermList all = {0};
    PUSH(builder->arena, all, object);
    for (size_t i = first_kept; i < arguments.count; i++)
        PUSH(builder->arena, all, arguments.items[i]);
    return all;
}

// On the device the target may hold a barrier, which the event stands for.
static void lose_target(Builder *builder, const Call *call, const char *what) {
    give_up(builder, CAUSE_INDIRECT_CALL, "the target of %s is not known", what);
    emit(builder, (Event){EVENT_CALL, .spelling = call->function->name, .function = call->function,
                          .arguments = call->arguments});
}

static Term *call_function(Builder *builder, Call call, Term *target) {
    if (target->kind == TERM_FUNCTION) {
        call.function = target->function;
        // A lambda that became a pointer captures nothing, and never looks at its object.
        if (call.function->role == IR_LAMBDA)
            call.arguments = with_object(builder, term_constant(builder->terms, SHAPE_POINTER, 0), call.arguments, 0);
        return perform_call(builder, &call);
    }
    // No thread calls a null pointer and goes on.
    if (term_is_constant(target) && !builder->trace->is_host) {
        emit_stop(builder);
        return term_constant(builder->terms, call.result, 0);
    }
    IrFunction unknown = {"a function pointer", "", builder->position, .is_unresolved = true};
    call.function = arena_copy(builder->arena, &unknown, sizeof unknown);
    call.is_result_unused = true;
    if (builder->trace->is_host)
        return call_without_body(builder, &call);
    lose_target(builder, &call, "a call through a pointer");
    return term_unknown(builder->terms, TERM_GUESS, call.result, unknown.name, call.arguments.items,
                        call.arguments.count);
}

Term *call_through_pointer(Builder *builder, Call call, Term *callee) {
    return dispatch(builder, &(Dispatch){call_function, MOST_TARGETS}, call, callee);
}

typedef struct Overrider {
    IrFunction *function;
    int64_t offset; // of its class, from the start of the variable
} Overrider;

// Looks for a part of class `wanted` at `offset` in a `type` that starts at `start`. On the way back out, each class
// that derives from it may put its own function in place, up to the first that holds it as a member or an element.
static bool find_part(Builder *builder, const IrType *type, int64_t start, int64_t offset, const Call *call,
                      Overrider *found, bool *is_whole) {
    const IrType *wanted = call->expr->operands[0]->type->element;
    bool is_here = type == wanted && start == offset;
    if (type->kind == IR_ARRAY && type->element->size > 0) {
        start += (offset - start) / type->element->size * type->element->size;
        is_here = find_part(builder, type->element, start, offset, call, found, is_whole);
        *is_whole |= is_here;
    }
    for (size_t i = 0; i < type->fields.count && !is_here; i++) {
        const IrField *field = type->fields.items[i];
        int64_t at = start + field->offset;
        is_here = at <= offset && offset < at + field->type->size &&
                  find_part(builder, field->type, at, offset, call, found, is_whole);
        *is_whole |= is_here && !field->is_base;
    }
    IrModule *module = builder->context->module;
    IrFunction *own = is_here && !*is_whole ? module->find_overrider(module, type, call->function) : NULL;
    if (own)
        *found = (Overrider){own, start};
    return is_here;
}

// The class of an object is evident if it lies in a variable.
static Term *call_method(Builder *builder, Call call, Term *address) {
    int64_t offset;
    Term *root = term_split_offset(address, &offset);
    const IrVariable *variable = root->kind == TERM_OBJECT ? root->object->variable : NULL;
    Overrider found = {0};
    bool is_whole = false;
    if (variable && find_part(builder, variable->type, 0, offset, &call, &found, &is_whole) && found.function) {
        call.function = found.function;
        address = term_offset(builder->terms, root, found.offset);
    } else if (!builder->trace->is_host) {
        lose_target(builder, &call, arena_format(builder->arena, "the virtual call of '%s'", call.function->name));
        if (!ir_function_body(builder->context->module, call.function))
            return term_unknown(builder->terms, TERM_GUESS, call.result, call.function->name, &address, 1);
    }
    call.arguments = with_object(builder, address, call.arguments, 1);
    return perform_call(builder, &call);
}

Term *call_virtual(Builder *builder, Call call) {
    return dispatch(builder, &(Dispatch){call_method, MOST_TARGETS}, call, call.arguments.items[0]);
}
