// How objects come to be: initialisation, copies, and braced lists.
#include "analyzer/frontend/lower/object.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"
#include "analyzer/frontend/lower/variable.h"

Operand cxx_construction(Lowerer *lw, const IrType *type, IrPosition position) {
    IrExpr *target = ir_node(lw, IR_UNKNOWN, lower_pointer_type(lw, type), position, 0, NULL);
    target->name = "object";
    return (Operand){.kind = CONSTRUCTION, .type = type, .position = position, .target = target};
}

// The address may be evaluated more than once.
const IrExpr *cxx_initialize(Lowerer *lw, const IrExpr *address, const IrType *type, Operand operand) {
    if (!type->is_reference) {
        operand = cxx_convert(lw, operand, type);
        if (operand.kind == PLACE && (operand.type->kind == IR_RECORD || type->kind == IR_ARRAY))
            operand = cxx_copy(lw, operand);
        if (operand.kind == CONSTRUCTION) {
            // The address may itself be the target of an enclosing construction, and not yet filled in.
            *operand.target = *IR_NODE(lw, IR_CAST, operand.target->type, address->position, address);
            if (address->kind == IR_ADDRESS || address->kind == IR_FIELD)
                *operand.target = *address;
            return operand.expr;
        }
    }
    return ir_store(lw, address, cxx_passed(lw, operand, type), type, address->position);
}

const IrExpr *cxx_default_initialize(Lowerer *lw, const IrExpr *address, const IrType *type) {
    return lower_special_call(lw, IR_CONSTRUCTOR, type, address, NULL);
}

static CXCursor member_initializer(Lowerer *lw, const IrField *field) {
    CXCursor declaration = field_info(field)->declaration;
    if (!ast_exists(declaration))
        return clang_getNullCursor();
    lower_note_errors_in_member(lw, ast_position(lw, declaration));
    CXCursor initializer = lower_field_initializer(lw, declaration);
    if (ast_exists(initializer) || !type_info(field->owner)->binding)
        return initializer;
    // clang instantiates an initializer only where it sees it used.
    Cursors written = lower_own_members(lw, field->owner, field->name);
    return written.count ? lower_field_initializer(lw, written.items[0]) : initializer;
}

const IrExpr *cxx_default_member(Lowerer *lw, const IrExpr *address, const IrField *field) {
    IrPosition position = address->position;
    CXCursor initializer = member_initializer(lw, field);
    if (!ast_exists(initializer))
        return type_info(field->owner)->is_union
                   ? NULL
                   : cxx_default_initialize(lw, ir_field(lw, address, field, position), field->type);
    Lowerer inner = *lw;
    inner.binding = type_info(field->owner)->binding;
    return cxx_initialize(&inner, ir_field(lw, address, field, position), field->type,
                          lower_initializer(&inner, initializer, field->type));
}

Operand cxx_default_value(Lowerer *lw, const IrType *type, bool is_zeroed, IrPosition position) {
    Operand object = cxx_construction(lw, type, position);
    const IrExpr *construct = cxx_default_initialize(lw, object.target, type);
    if (is_zeroed && !construct)
        return cxx_rvalue(ir_zero(lw, type, position));
    const IrExpr *zero = NULL;
    if (is_zeroed && (!construct->function || function_info(construct->function)->is_synthesised))
        zero = ir_store(lw, object.target, ir_zero(lw, type, position), type, position);
    object.expr = ir_sequence(lw, NULL, EXPRS(zero, construct), position);
    return object;
}

// The copy will be destroyed somewhere, so a function that makes one has to do with its destructor.
void lower_mark_copy(Lowerer *lw, IrExpr *load) {
    load->is_copy = true;
    if (load->type->destructor)
        lower_note_reference(lw, load->type->destructor);
}

Operand cxx_copy(Lowerer *lw, Operand source) {
    IrRole role = source.is_expiring ? IR_MOVE_CONSTRUCTOR : IR_COPY_CONSTRUCTOR;
    if (lower_special_member(lw, source.type, role)) {
        Operand object = cxx_construction(lw, source.type, source.position);
        object.expr = lower_special_call(lw, role, source.type, object.target, cxx_address(lw, source));
        return object;
    }
    const IrExpr *value = cxx_value(lw, source);
    if (source.type->kind != IR_RECORD || value->kind == IR_AGGREGATE)
        return cxx_rvalue(value);
    IrExpr *load = value->kind == IR_LOAD ? ir_moved(lw, value, source.position)
                                          : IR_NODE(lw, IR_LOAD, source.type, source.position, cxx_address(lw, source));
    lower_mark_copy(lw, load);
    return cxx_rvalue(load);
}

static Operand unknown_object(Lowerer *lw, const IrType *type, Operands arguments, IrPosition position) {
    ExprList values = {0};
    FOR_EACH (argument, arguments)
        PUSH(lw->unit->scratch, values,
             cxx_is_in_shared(*argument) && argument->expr->kind == IR_ADDRESS ? argument->expr
                                                                               : cxx_decayed(lw, *argument));
    return cxx_rvalue(ir_unknown(lw, "construction", type, position, values));
}

static bool has_constructors(Lowerer *lw, const IrType *type) {
    Cursors constructors = lower_own_members(lw, type, CONSTRUCTORS);
    FOR_EACH (constructor, constructors)
        if (!clang_CXXMethod_isDefaulted(*constructor) && !clang_CXXMethod_isDeleted(*constructor))
            return true;
    return false;
}

static bool is_initializer_list(Lowerer *lw, const IrType *type) {
    return type->kind == IR_RECORD && type->fields.count == 2 && type->fields.items[0]->type->kind == IR_POINTER &&
           string_equals(ast_name(lw, type_info(type)->declaration), "initializer_list");
}

// The compiler itself points a std::initializer_list at an array of the items.
static Operand construct_initializer_list(Lowerer *lw, const IrType *type, Operands items, IrPosition position) {
    Operand array = items.items[0];
    if (items.count > 1 || array.type->kind != IR_ARRAY)
        array = cxx_from_list(lw, (Operand){.kind = BRACED_LIST, .position = position, .items = &items},
                              lower_array_type(lw, type->fields.items[0]->type->element, (int64_t)items.count, NULL));
    return cxx_rvalue(IR_NODE(lw, IR_AGGREGATE, type, position, cxx_decayed(lw, array),
                              ir_integer(lw, lw->unit->long_type, array.type->count, position)));
}

// `tuple(const T &...)` takes the class's own pack, which only the constructors that clang instantiated spell out.
static Cursors expanded_constructors(Lowerer *lw, const IrType *type, CXCursor written) {
    Cursors parameters = ast_parameters(lw, written), expanded = {0};
    if (written.kind != CXCursor_Constructor || !parameters.count ||
        !lower_is_pack(parameters.items[parameters.count - 1]))
        return expanded;
    Cursors methods = lower_methods(lw, type, CONSTRUCTORS);
    FOR_EACH (method, methods)
        if (method->kind == CXCursor_Constructor && clang_isCursorDefinition(*method))
            PUSH(lw->unit->scratch, expanded, *method);
    return expanded;
}

// `type(arguments)`, where clang did not say which constructor that is.
Operand cxx_construct(Lowerer *lw, const IrType *type, Operands arguments, IrPosition position) {
    if (!arguments.count)
        return cxx_default_value(lw, type, true, position);
    Operand first = arguments.items[0];
    if (is_initializer_list(lw, type) && first.kind != BRACED_LIST && first.type != type)
        return construct_initializer_list(lw, type, arguments, position);
    if (arguments.count == 1 && type->kind == IR_OPAQUE && first.kind != BRACED_LIST &&
        !(first.type->kind == IR_OPAQUE && first.type != type && type_info(first.type)->is_in_shared &&
          first.expr->kind == IR_ADDRESS))
        return cxx_rvalue(ir_cast(lw, cxx_decayed(lw, first), type));
    if (arguments.count == 1 &&
        (type->kind == IR_RECORD ? first.kind == BRACED_LIST || cxx_derives_from(lw, first.type, type)
                                 : type->kind != IR_OPAQUE || first.kind == BRACED_LIST)) {
        first = cxx_convert(lw, first, type);
        return first.kind == PLACE ? cxx_copy(lw, first) : first;
    }
    OpenCall call = {
        .candidates = {lower_own_members(lw, type, CONSTRUCTORS), type}, .arguments = arguments, .position = position};
    Resolution resolution = lower_resolve(lw, &call);
    if (resolution.function) {
        call.candidates.cursors = expanded_constructors(lw, type, resolution.declaration);
        Resolution expanded = lower_resolve(lw, &call);
        resolution = expanded.function && expanded.score >= 0 ? expanded : resolution;
    }
    if (resolution.function && resolution.score >= 0)
        return cxx_invoke(lw, resolution, &call);
    return unknown_object(lw, type, arguments, position);
}

// Braced lists. libclang shows them as written, so braces that were left out are put back here.

typedef struct ListReader {
    Operands items;
    size_t next;
    IrPosition position;
} ListReader;

static Operand read_aggregate(Lowerer *lw, ListReader *reader, const IrType *type);

static bool is_aggregate(Lowerer *lw, const IrType *type) {
    return type->kind == IR_ARRAY || (type->kind == IR_RECORD && type->fields.count && !has_constructors(lw, type));
}

static const IrExpr *read_element(Lowerer *lw, ListReader *reader, const IrType *type) {
    Operand *item = &reader->items.items[reader->next];
    bool is_whole = item->kind == BRACED_LIST || item->type->kind == IR_OPAQUE ||
                    (type->kind == IR_ARRAY ? item->type == type || (item->kind == RVALUE && item->expr->name)
                                            : cxx_derives_from(lw, item->type, type));
    item->designator = NULL;
    if (is_whole || !is_aggregate(lw, type) || !lower_enter(lw)) {
        reader->next++;
        return cxx_passed(lw, *item, type);
    }
    const IrExpr *value = cxx_value(lw, read_aggregate(lw, reader, type));
    lower_leave(lw);
    return value;
}

static const IrExpr *omitted_member(Lowerer *lw, const IrField *field, IrPosition position) {
    CXCursor initializer = member_initializer(lw, field);
    if (!ast_exists(initializer))
        return cxx_value(lw, cxx_default_value(lw, field->type, true, position));
    Lowerer inner = *lw;
    inner.binding = type_info(field->owner)->binding;
    return cxx_passed(&inner, lower_initializer(&inner, initializer, field->type), field->type);
}

static Operand read_union(Lowerer *lw, ListReader *reader, const IrType *type) {
    Operand object = cxx_construction(lw, type, reader->position);
    Operand member = cxx_place(object.target, reader->position);
    const char *designator = reader->items.items[reader->next].designator;
    if (!designator || !cxx_member(lw, &member, clang_getNullCursor(), designator, reader->position))
        member = cxx_field(lw, member, type->fields.items[0], reader->position);
    object.expr = ir_store(lw, member.expr, read_element(lw, reader, member.type), member.type, reader->position);
    return object;
}

static Operand read_aggregate(Lowerer *lw, ListReader *reader, const IrType *type) {
    if (type_info(type)->is_union && reader->next < reader->items.count)
        return read_union(lw, reader, type);
    ExprList values = {0};
    for (size_t before = SIZE_MAX; type->kind == IR_ARRAY && reader->next < reader->items.count &&
                                   reader->next != before &&
                                   (type->count < 0 || (int64_t)values.count < type->count);) {
        before = reader->next;
        PUSH(lw->unit->scratch, values, read_element(lw, reader, type->element));
    }
    FOR_EACH (field, type->fields) {
        const Operand *item = reader->next < reader->items.count ? &reader->items.items[reader->next] : NULL;
        bool is_given = item && (!item->designator || string_equals(item->designator, (*field)->name));
        PUSH(lw->unit->scratch, values,
             is_given ? read_element(lw, reader, (*field)->type) : omitted_member(lw, *field, reader->position));
    }
    return cxx_rvalue(ir_node(lw, IR_AGGREGATE, type, reader->position, values.count, values.items));
}

Operand cxx_from_list(Lowerer *lw, Operand list, const IrType *type) {
    Operands items = *list.items;
    if (!items.count)
        return cxx_default_value(lw, type, true, list.position);
    bool is_copy = items.count == 1 && items.items[0].type == type && items.items[0].kind != BRACED_LIST;
    if (is_copy || !is_aggregate(lw, type))
        return cxx_construct(lw, type, items, list.position);
    ListReader reader = {items, 0, list.position};
    Operand object = read_aggregate(lw, &reader, type);
    if (reader.next == items.count)
        return object;
    Operands rest = {0};
    PUSH(lw->unit->scratch, rest, object);
    while (reader.next < items.count)
        PUSH(lw->unit->scratch, rest, items.items[reader.next++]);
    return unknown_object(lw, type, rest, list.position);
}

Operand lower_list(Lowerer *lw, CXCursor cursor) {
    Operands *items = NEW(lw->unit->scratch, Operands);
    *items = lower_expressions(lw, ast_expressions(lw, cursor));
    Operand list = {.kind = BRACED_LIST, .position = ast_position(lw, cursor), .items = items};
    CXType type = clang_getCursorType(cursor);
    bool is_typed = type.kind != CXType_Void && !lower_is_dependent(type);
    list.type = is_typed ? lower_type(lw, type) : lower_opaque_type(lw, "auto");
    return is_typed ? cxx_from_list(lw, list, list.type) : list;
}

// In a template, the arguments of `T x(a, b)` are a node with no type.
Operand lower_initializer(Lowerer *lw, CXCursor cursor, const IrType *type) {
    if (cursor.kind != CXCursor_UnexposedExpr || clang_getCursorType(cursor).kind != CXType_Invalid)
        return lower_expression(lw, cursor);
    Operands arguments = lower_expressions(lw, ast_expressions(lw, cursor));
    if (arguments.count == 1 && (!type || type->is_reference))
        return arguments.items[0];
    return cxx_construct(lw, type ? type : lower_opaque_type(lw, "auto"), arguments, ast_position(lw, cursor));
}
