// Turns an operand into what its use needs: a value, an address, a member, or another type.
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/variable.h"

Operand cxx_rvalue(const IrExpr *expr) {
    return (Operand){.kind = RVALUE, .type = expr->type, .position = expr->position, .expr = expr};
}

Operand cxx_place(const IrExpr *address, IrPosition position) {
    return (Operand){.kind = PLACE,
                     .type = address->type->element,
                     .position = position,
                     .expr = address,
                     .is_volatile = type_info(address->type)->is_volatile};
}

Operand cxx_result(const IrExpr *expr) {
    return expr->type->is_reference ? cxx_place(expr, expr->position) : cxx_rvalue(expr);
}

Operand cxx_variable(Lowerer *lw, const IrVariable *variable, IrPosition position) {
    if (variable->type->is_reference)
        return cxx_place(ir_read(lw, variable, position), position);
    Operand place = cxx_place(ir_address(lw, variable, position), position);
    place.is_volatile = variable->is_volatile || (variable->type->kind == IR_ARRAY && variable->points_to_volatile);
    return place;
}

bool cxx_is_in_shared(Operand operand) {
    if (operand.kind != PLACE)
        return false;
    for (const IrExpr *address = operand.expr;; address = address->operands[0]) {
        if (address->kind == IR_ADDRESS)
            return address->variable->storage == IR_SHARED || address->variable->storage == IR_DYNAMIC_SHARED;
        if (address->kind == IR_FIELD && type_info(address->field->owner)->is_in_shared)
            return true;
        if (address->kind != IR_FIELD && address->kind != IR_INDEX && address->kind != IR_CAST)
            return false;
    }
}

// Indexing something opaque: in shared memory it is taken for an array, and anywhere else for a pointer.
static const IrExpr *opaque_pointer(Lowerer *lw, Operand operand) {
    enum { NOMINAL_ROW = 128 };
    const IrType *element = lower_opaque_type(lw, "auto"), *pointer = lower_pointer_type(lw, element);
    const IrExpr *expr = operand.expr;
    if (operand.type->kind == IR_OPAQUE && cxx_is_in_shared(operand)) {
        if (expr->kind == IR_INDEX && operand.type == element) {
            const IrExpr *row = ir_integer(lw, lw->unit->int_type, NOMINAL_ROW, operand.position);
            return ir_index(lw, expr->operands[0], ir_binary(lw, IR_MULTIPLY, expr->operands[1], row, expr->position),
                            expr->position);
        }
        if (expr->kind != IR_INDEX)
            return ir_cast(lw, expr, pointer);
    }
    expr = cxx_value(lw, operand);
    if (expr->kind == IR_BINARY && expr->op == IR_ADD && expr->operands[0]->type->kind == IR_OPAQUE &&
        lower_enter(lw)) {
        expr = ir_index(lw, opaque_pointer(lw, cxx_rvalue(expr->operands[0])), expr->operands[1], expr->position);
        lower_leave(lw);
    }
    return ir_cast(lw, expr, pointer);
}

Operand cxx_dereference(Lowerer *lw, Operand pointer, IrPosition position) {
    bool is_indexable = pointer.type->kind == IR_POINTER || pointer.type->kind == IR_ARRAY;
    Operand place = cxx_place(is_indexable ? cxx_decayed(lw, pointer) : opaque_pointer(lw, pointer), position);
    place.is_literal = pointer.is_literal && pointer.type->kind == IR_ARRAY;
    return place;
}

static bool is_free_of_effects(const IrExpr *aggregate) {
    for (size_t i = 0; i < aggregate->operand_count; i++)
        if (aggregate->operands[i]->kind != IR_BUILTIN && aggregate->operands[i]->kind != IR_INTEGER_CONSTANT)
            return false;
    return true;
}

static const IrExpr *extracted(Lowerer *lw, const IrExpr *record, const IrField *field, IrPosition position) {
    if (record->kind == IR_AGGREGATE && is_free_of_effects(record))
        for (size_t i = 0; i < record->operand_count && i < record->type->fields.count; i++)
            if (record->type->fields.items[i] == field)
                return ir_moved(lw, record->operands[i], position);
    IrExpr *member = IR_NODE(lw, IR_EXTRACT, field->type, position, record);
    member->field = field;
    return member;
}

Operand cxx_field(Lowerer *lw, Operand object, const IrField *field, IrPosition position) {
    if (object.kind == RVALUE && !object.type->destructor && field->type->kind != IR_ARRAY)
        return cxx_result(extracted(lw, object.expr, field, position));
    Operand member = cxx_place(ir_field(lw, cxx_address(lw, object), field, position), position);
    if (field->type->is_reference)
        return cxx_place(IR_NODE(lw, IR_LOAD, field->type, position, member.expr), position);
    member.is_volatile = object.is_volatile || field_info(field)->is_volatile;
    member.is_literal = object.is_literal;
    member.is_expiring = object.is_expiring;
    return member;
}

// A member or a base, wanted through any bases and anonymous members on the way.
typedef struct PathSearch {
    const void *declaration;
    const char *name;
    const IrType *base;
    VECTOR(const IrField *) path; // innermost first
} PathSearch;

static bool is_same_class(const IrType *left, const IrType *right) {
    const TypeInfo *first = type_info(left), *second = type_info(right);
    return left == right ||
           ((first->is_dependent || second->is_dependent) && ast_exists(first->members) &&
            ast_exists(second->members) && ast_identity(first->members) == ast_identity(second->members));
}

static bool is_wanted(const PathSearch *search, const IrField *field) {
    const FieldInfo *info = field_info(field);
    if (search->base)
        return field->is_base && is_same_class(field->type, search->base);
    if (search->declaration)
        return ast_exists(info->declaration) && ast_identity(info->declaration) == search->declaration;
    return *field->name && string_equals(field->name, search->name);
}

static bool find_path(Lowerer *lw, const IrType *type, PathSearch *search) {
    if (!lower_enter(lw))
        return false;
    lower_finish_record(lw, type);
    const IrField *step = NULL;
    for (size_t i = 0; i < type->fields.count && !step; i++)
        if (is_wanted(search, type->fields.items[i]))
            step = type->fields.items[i];
    for (size_t i = 0; i < type->fields.count && !step; i++)
        if (!*type->fields.items[i]->name && find_path(lw, type->fields.items[i]->type, search))
            step = type->fields.items[i];
    if (step)
        PUSH(lw->unit->scratch, search->path, step);
    lower_leave(lw);
    return step != NULL;
}

static bool follow_path(Lowerer *lw, Operand *object, PathSearch search, IrPosition position) {
    if (!find_path(lw, object->type, &search))
        return false;
    while (search.path.count)
        *object = cxx_field(lw, *object, search.path.items[--search.path.count], position);
    return true;
}

bool cxx_member(Lowerer *lw, Operand *object, CXCursor declaration, const char *name, IrPosition position) {
    return (ast_exists(declaration) &&
            follow_path(lw, object, (PathSearch){.declaration = ast_identity(declaration)}, position)) ||
           follow_path(lw, object, (PathSearch){.name = name}, position);
}

bool cxx_derives_from(Lowerer *lw, const IrType *derived, const IrType *base) {
    return is_same_class(derived, base) || find_path(lw, derived, &(PathSearch){.base = base});
}

Operand cxx_base(Lowerer *lw, Operand object, const IrType *base) {
    if (object.type != base)
        follow_path(lw, &object, (PathSearch){.base = base}, object.position);
    return object;
}

// Gives an operand that has no address a temporary to live in. Yields the temporary's address or, when its value
// goes on to become another object, that value.
static const IrExpr *through_temporary(Lowerer *lw, Operand operand, bool is_moved_out) {
    Variable *temporary = lower_new_variable(lw, "", operand.type, operand.position);
    IrStmt *declare = ir_statement(lw, IR_DECLARE, NULL, operand.position);
    declare->variable = &temporary->ir;
    declare->is_moved_out = is_moved_out;
    temporary->declare = declare;
    const IrExpr *address = ir_address(lw, &temporary->ir, operand.position);
    const IrExpr *initialize = cxx_initialize(lw, address, operand.type, operand);
    if (operand.type->destructor && !is_moved_out) {
        PUSH(lw->unit->scratch, lw->frame->temporaries, declare);
        declare = NULL;
    }
    const IrExpr *result = is_moved_out ? ir_read(lw, &temporary->ir, operand.position) : address;
    return ir_sequence(lw, declare, EXPRS(initialize, result), operand.position);
}

// The value of an assignment is what was stored: reading it back would be an access that the program does not make.
static const IrExpr *stored_value(Lowerer *lw, const IrExpr *store) {
    const IrExpr *value = store->operands[1];
    if (ir_is_closed(value, false))
        return ir_sequence(lw, NULL, EXPRS(store, value), store->position);
    Operand kept = cxx_rvalue(value);
    kept.type = store->type;
    const IrExpr *keep = through_temporary(lw, kept, true), *read = keep->operands[keep->operand_count - 1];
    IrExpr *copy = ir_store(lw, store->operands[0], keep, store->type, store->position);
    copy->is_volatile = store->is_volatile;
    return ir_sequence(lw, NULL, EXPRS(copy, read), store->position);
}

static const IrExpr *loaded(Lowerer *lw, Operand place) {
    if (place.constant)
        return lower_constant_use(lw, place.constant, place.position);
    if (place.expr->kind == IR_STORE)
        return stored_value(lw, place.expr);
    if (place.items)
        return IR_NODE(lw, IR_CONDITIONAL, place.type, place.position, place.expr->operands[0],
                       cxx_value(lw, place.items->items[0]), cxx_value(lw, place.items->items[1]));
    if (place.type == lower_opaque_type(lw, "function"))
        return place.expr;
    IrExpr *load = IR_NODE(lw, IR_LOAD, place.type, place.position, place.expr);
    load->is_volatile = place.is_volatile;
    return load;
}

const IrExpr *cxx_value(Lowerer *lw, Operand operand) {
    if (operand.kind == BRACED_LIST)
        operand = cxx_from_list(lw, operand, operand.type);
    if (operand.kind == CONSTRUCTION)
        return through_temporary(lw, operand, true);
    return operand.kind == PLACE ? loaded(lw, operand) : operand.expr;
}

const IrExpr *cxx_address(Lowerer *lw, Operand operand) {
    if (operand.kind != PLACE)
        return through_temporary(lw, operand, false);
    const IrType *pointer = lower_indirect_type(lw, operand.type, false, operand.is_volatile);
    if (operand.expr->kind == IR_STORE)
        return IR_NODE(lw, IR_CAST, pointer, operand.position, operand.expr);
    if (operand.expr->type == pointer)
        return operand.expr;
    IrExpr *address = ir_moved(lw, operand.expr, operand.expr->position);
    address->type = pointer;
    return address;
}

const IrExpr *cxx_decayed(Lowerer *lw, Operand operand) {
    if (operand.type->kind != IR_ARRAY)
        return cxx_value(lw, operand);
    return IR_NODE(lw, IR_INDEX, lower_indirect_type(lw, operand.type->element, false, operand.is_volatile),
                   operand.position, cxx_address(lw, operand), ir_zero(lw, lw->unit->int_type, operand.position));
}

const IrExpr *cxx_discarded(Lowerer *lw, Operand operand) {
    if (operand.kind == PLACE || (operand.kind == RVALUE && !operand.type->destructor))
        return operand.expr;
    return cxx_address(lw, operand);
}

const IrExpr *cxx_condition(Lowerer *lw, Operand operand) {
    return ir_cast(lw, cxx_decayed(lw, cxx_convert(lw, operand, lw->unit->bool_type)), lw->unit->bool_type);
}

static bool call_conversion(Lowerer *lw, Operand *operand, const IrType *type) {
    Candidates found = lower_find_members(lw, operand->type, CONVERSIONS);
    Resolution best = {0};
    FOR_EACH (candidate, found.cursors) {
        IrFunction *function = lower_function(lw, *candidate, type_info(found.owner)->binding);
        const IrType *result = without_reference(function->result);
        int score = result == type ? 3 : result->kind == type->kind ? 2 : type->kind != IR_RECORD;
        if (score > best.score)
            best = (Resolution){function, *candidate, score};
    }
    if (best.function)
        *operand = cxx_invoke(lw, best, &(OpenCall){.object = operand, .position = operand->position});
    return best.function != NULL;
}

static const IrExpr *converted_pointer(Lowerer *lw, const IrExpr *pointer, const IrType *type) {
    const IrType *from = pointer->type->element;
    if (pointer->type->kind != IR_POINTER || from->kind != IR_RECORD || type->element->kind != IR_RECORD ||
        pointer->kind == IR_INTEGER_CONSTANT)
        return ir_cast(lw, pointer, type);
    PathSearch down = {.base = from};
    int64_t offset = 0;
    if (find_path(lw, type->element, &down))
        FOR_EACH (step, down.path)
            offset += (*step)->offset;
    if (offset) {
        const IrType *bytes = lower_pointer_type(lw, lower_scalar_type(lw, IR_INTEGER, 1, true));
        const IrExpr *back = ir_integer(lw, lw->unit->long_type, -offset, pointer->position);
        return ir_cast(lw, ir_index(lw, ir_cast(lw, pointer, bytes), back, pointer->position), type);
    }
    return ir_cast(lw, cxx_base(lw, cxx_place(pointer, pointer->position), type->element).expr, type);
}

static Operand converted(Lowerer *lw, Operand operand, const IrType *type) {
    const IrType *from = operand.type;
    if (type->kind == IR_RECORD && from->kind == IR_RECORD && cxx_derives_from(lw, from, type))
        return cxx_base(lw, operand, type);
    if (type->kind == IR_VOID)
        return cxx_rvalue(ir_cast(lw, cxx_discarded(lw, operand), type));
    if (type->kind == IR_POINTER && type_info(from)->is_closure)
        return lower_lambda_as_pointer(lw, from, operand.position);
    if (from->kind == IR_RECORD && call_conversion(lw, &operand, type) &&
        (operand.type == type || operand.type->kind == IR_RECORD))
        return operand;
    if (type->kind == IR_RECORD)
        return cxx_construct(lw, type, OPERANDS(operand), operand.position);
    const IrExpr *value = cxx_decayed(lw, operand);
    return cxx_rvalue(type->kind == IR_POINTER ? converted_pointer(lw, value, type) : ir_cast(lw, value, type));
}

// A place of the right type stays a place. What is opaque on either side is taken to be of the right type.
Operand cxx_convert(Lowerer *lw, Operand operand, const IrType *type) {
    if (operand.kind == BRACED_LIST)
        return cxx_from_list(lw, operand, type);
    if (operand.type == type || type->kind == IR_ARRAY || type->kind == IR_OPAQUE ||
        (operand.type->kind == IR_OPAQUE && type->kind == IR_RECORD) || !lower_enter(lw))
        return operand;
    operand = converted(lw, operand, type);
    lower_leave(lw);
    return operand;
}

const IrExpr *cxx_passed(Lowerer *lw, Operand operand, const IrType *type) {
    if (type->is_reference) {
        if (operand.kind != PLACE || operand.type->kind != IR_OPAQUE)
            operand = cxx_convert(lw, operand, type->element);
        bool is_bit_field = operand.kind == PLACE && operand.expr->kind == IR_FIELD && operand.expr->field->bits;
        if (is_bit_field || (operand.kind == PLACE && operand.constant && !type_info(type)->is_volatile))
            operand = cxx_rvalue(cxx_value(lw, operand));
        return cxx_address(lw, operand);
    }
    operand = cxx_convert(lw, operand, type);
    if (operand.kind == PLACE && operand.type->kind == IR_RECORD)
        operand = cxx_copy(lw, operand);
    return type->kind == IR_ARRAY ? cxx_value(lw, operand) : cxx_decayed(lw, operand);
}
