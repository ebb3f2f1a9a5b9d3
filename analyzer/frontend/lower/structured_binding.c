// The names of `auto [a, b] = whole` become references into the hidden object.
//
// For a tuple, libclang hides the calls of get<I> that the compiler made. Each name's type is known, though, and every
// common tuple stores an earlier element no deeper than a later one. So a name takes the shallowest free part of its
// type, and the match stands if that accounts for all of the tuple's data.
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/variable.h"

enum { MOST_PARTS = 1024 };

typedef struct Part {
    Operand place;
    size_t parent;
    bool is_taken, holds_taken;
} Part;

typedef VECTOR(Part) Parts;

static Operand element_of(Lowerer *lw, Operand array, size_t index) {
    Operand number = cxx_rvalue(ir_integer(lw, lw->unit->int_type, (int64_t)index, array.position));
    return cxx_operator(lw, "[]", OPERANDS(array, number), array.position);
}

// Breadth first, the whole first. What a reference refers to is not the tuple's, and is not entered.
static Parts parts_of(Lowerer *lw, Operand whole) {
    Parts parts = {0};
    PUSH(lw->unit->scratch, parts, (Part){whole});
    for (size_t i = 0; i < parts.count && parts.count < MOST_PARTS; i++) {
        Operand outer = parts.items[i].place;
        if (i && outer.expr->kind == IR_LOAD)
            continue;
        FOR_EACH (field, outer.type->fields)
            if (!lower_is_empty(lw, (*field)->type))
                PUSH(lw->unit->scratch, parts, (Part){cxx_field(lw, outer, *field, outer.position), i});
        for (int64_t at = 0; outer.type->kind == IR_ARRAY && at < outer.type->count && at < MOST_PARTS; at++)
            PUSH(lw->unit->scratch, parts, (Part){element_of(lw, outer, (size_t)at), i});
    }
    return parts;
}

static bool is_in_taken(const Parts *parts, size_t index) {
    while (index && !parts->items[index].is_taken)
        index = parts->items[index].parent;
    return index;
}

static bool take_part(Parts *parts, const IrType *type, Operand *place) {
    for (size_t i = 1; i < parts->count; i++) {
        if (parts->items[i].place.type != type || parts->items[i].holds_taken || is_in_taken(parts, i))
            continue;
        parts->items[i].is_taken = true;
        *place = parts->items[i].place;
        for (; i; i = parts->items[i].parent)
            parts->items[i].holds_taken = true;
        return true;
    }
    return false;
}

static bool match_tuple(Lowerer *lw, Operand whole, Cursors names, Operand *places) {
    Parts parts = parts_of(lw, whole);
    for (size_t i = 0; i < names.count; i++) {
        const IrType *type = without_reference(lower_declared_type(lw, names.items[i], NULL));
        if (lower_is_empty(lw, type))
            places[i] = cxx_rvalue(ir_zero(lw, type, whole.position));
        else if (!take_part(&parts, type, &places[i]))
            return false;
    }
    for (size_t i = 1; i < parts.count; i++)
        if (!parts.items[i].holds_taken && !is_in_taken(&parts, i))
            return false;
    return true;
}

static bool match_members(Lowerer *lw, Operand whole, Cursors names, Operand *places) {
    size_t count = 0;
    FOR_EACH (field, whole.type->fields)
        if (*(*field)->name && count++ < names.count)
            places[count - 1] = cxx_field(lw, whole, *field, whole.position);
    for (; whole.type->kind == IR_ARRAY && count < names.count; count++)
        places[count] = element_of(lw, whole, count);
    return count == names.count;
}

void lower_structured_binding(Lowerer *lw, CXCursor declaration, const IrVariable *whole) {
    Cursors children = ast_children(lw, declaration), names = {0};
    FOR_EACH (child, children)
        if (child->kind == CXCursor_UnexposedDecl)
            PUSH(lw->unit->scratch, names, *child);
    Operand object = cxx_variable(lw, whole, whole->position);
    Operand *places = NEW_ARRAY(lw->unit->scratch, Operand, names.count);
    bool is_matched = match_members(lw, object, names, places) || match_tuple(lw, object, names, places);
    for (size_t i = 0; i < names.count; i++) {
        if (!is_matched) {
            const IrType *type = without_reference(lower_declared_type(lw, names.items[i], NULL));
            Operand place = cxx_variable(lw, whole, ast_name_position(lw, names.items[i]));
            places[i] = cxx_rvalue(ir_unknown_of(lw, "tuple element", type, cxx_value(lw, place)));
        }
        lower_alias(lw, names.items[i], places[i]);
    }
}
