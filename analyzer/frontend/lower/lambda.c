// Lambdas: which variable each field of a closure holds, and the closure's value.
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/variable.h"

typedef struct CapturedUse {
    const Variable *variable; // NULL for `this`
    CXSourceLocation location;
} CapturedUse;

typedef struct UseSearch {
    Lowerer *lw;
    VECTOR(CapturedUse) uses;
} UseSearch;

// The lambda's own variables are not known yet, so those that are known lie outside it.
static enum CXChildVisitResult find_use(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    UseSearch *search = data;
    Lowerer *lw = search->lw;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_VariableRef)
        return CXChildVisit_Recurse;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    const Variable *variable = clang_isDeclaration(declaration.kind) ? lower_known_variable(lw, declaration) : NULL;
    if (variable && variable->ir.storage == IR_AUTOMATIC && declaration.kind != CXCursor_EnumConstantDecl)
        PUSH(lw->unit->scratch, search->uses, (CapturedUse){variable, clang_getCursorLocation(cursor)});
    return CXChildVisit_Recurse;
}

static const IrField *field_for(const TypeInfo *closure, const Variable *variable) {
    FOR_EACH (capture, closure->captures)
        if (capture->variable == variable)
            return capture->field;
    return NULL;
}

// A field stands where its variable is first used. The one that matches no variable holds `this`.
static void match_fields(Lowerer *lw, TypeInfo *closure, const UseSearch *search) {
    FOR_EACH (field, closure->ir.fields) {
        CXSourceLocation location = clang_getCursorLocation(field_info(*field)->declaration);
        const Variable *variable = NULL;
        FOR_EACH (use, search->uses)
            if (!variable && clang_equalLocations(use->location, location))
                variable = use->variable;
        if (variable || !field_for(closure, NULL))
            PUSH(lw->arena, closure->captures, (Capture){variable, *field});
    }
}

static bool is_captured_by_reference(const char *list, const char *name) {
    bool is_default = false;
    for (const char *at = list; *at == '[' || *at == ',';) {
        at++;
        bool has_ampersand = scan_word(&at, "&");
        if (scan_word(&at, name))
            return has_ampersand;
        is_default |= has_ampersand && (*at == ',' || *at == ']');
        while (*at && *at != ',' && *at != ']')
            at = scan_item(at);
    }
    return is_default;
}

// In a template, clang has not yet decided what is captured.
static void add_fields(Lowerer *lw, TypeInfo *closure, const UseSearch *search, const char *list) {
    if (lw->frame->self) {
        const IrType *pointer = lower_pointer_type(lw, lower_this(lw, lw->frame->position).type);
        PUSH(lw->arena, closure->captures, (Capture){NULL, &lower_add_field(lw, &closure->ir, "", pointer, -1)->ir});
    }
    FOR_EACH (use, search->uses) {
        const Variable *variable = use->variable;
        if (variable->constant || variable->is_pack || field_for(closure, variable))
            continue;
        const IrType *type = without_reference(variable->ir.type);
        if (is_captured_by_reference(list, variable->ir.name))
            type = lower_indirect_type(lw, type, true,
                                       lower_variable_use(lw, variable, variable->ir.position).is_volatile);
        PUSH(lw->arena, closure->captures, (Capture){variable, &lower_add_field(lw, &closure->ir, "", type, -1)->ir});
    }
}

// `[name = value]` is a variable of the function around, which the lambda then captures.
static void declare_initialized_captures(Lowerer *lw, CXCursor lambda) {
    Cursors children = ast_children(lw, lambda);
    FOR_EACH (child, children) {
        CXCursor declaration = clang_getCursorReferenced(*child);
        if (child->kind == CXCursor_VariableRef &&
            clang_equalLocations(clang_getCursorLocation(*child), clang_getCursorLocation(declaration)))
            lower_declaration(lw, declaration, NULL);
    }
}

static const IrExpr *captured_value(Lowerer *lw, const TypeInfo *closure, const IrField *field, IrPosition position) {
    FOR_EACH (capture, closure->captures) {
        if (capture->field != field)
            continue;
        if (capture->variable) {
            Operand place = lower_variable_use(lw, capture->variable, position);
            place.constant = field->type->is_reference ? NULL : place.constant;
            return cxx_passed(lw, place, field->type);
        }
        Operand object = lower_this(lw, position);
        return field->type->kind == IR_POINTER ? cxx_address(lw, object) : cxx_passed(lw, object, field->type);
    }
    return ir_unknown(lw, "capture", field->type, position, (ExprList){0});
}

// A lambda is checked even if nothing that we can see calls it. Reading a generic one as written is slow, though, and
// is of use only where it may go to an unseen launcher, or is in the file that was named.
static void note_call_operator(Lowerer *lw, const TypeInfo *closure) {
    Cursors operators = lower_own_members(lw, &closure->ir, "operator()");
    if (!operators.count)
        return;
    const IrFunction *around = &lw->frame->function->ir;
    CXCursor call = operators.items[0];
    bool is_skipped = call.kind == CXCursor_FunctionTemplate &&
                      (around->is_device ||
                       (ast_file(lw, call)->distance && !ast_exists(ast_child_of_kind(call, CXCursor_CUDADeviceAttr))));
    if (!is_skipped)
        lower_note_reference(lw, lower_function(lw, call, closure->binding));
}

Operand lower_lambda(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    TypeInfo *closure = type_info(lower_named_type(lw, clang_getTypeDeclaration(clang_getCursorType(cursor))));
    if (closure->ir.kind != IR_RECORD)
        return cxx_rvalue(ir_unknown(lw, "lambda", &closure->ir, position, (ExprList){0}));
    lower_finish_record(lw, &closure->ir);
    declare_initialized_captures(lw, cursor);
    if (!closure->has_captures) {
        closure->has_captures = true;
        UseSearch search = {lw};
        clang_visitChildren(cursor, find_use, &search);
        if (closure->is_dependent)
            add_fields(lw, closure, &search, ast_text(lw, cursor));
        else
            match_fields(lw, closure, &search);
    }
    note_call_operator(lw, closure);
    ExprList values = {0};
    FOR_EACH (field, closure->ir.fields)
        PUSH(lw->unit->scratch, values, captured_value(lw, closure, *field, position));
    return cxx_rvalue(ir_node(lw, IR_AGGREGATE, &closure->ir, position, values.count, values.items));
}

// The function that a lambda converts to has an empty body until code is generated, so the lambda stands for it.
Operand lower_lambda_as_pointer(Lowerer *lw, const IrType *closure, IrPosition position) {
    Cursors operators = lower_own_members(lw, closure, "operator()");
    if (operators.count != 1 || operators.items[0].kind == CXCursor_FunctionTemplate) {
        const IrType *pointer = lower_pointer_type(lw, lower_opaque_type(lw, "function"));
        return cxx_rvalue(ir_unknown(lw, "generic lambda", pointer, position, (ExprList){0}));
    }
    IrFunction *function = lower_function(lw, operators.items[0], type_info(closure)->binding);
    return cxx_rvalue(ir_function_address(lw, function, position));
}

bool lower_captured(Lowerer *lw, const Variable *variable, IrPosition position, Operand *place) {
    const FunctionInfo *function = lw->frame->function;
    const IrField *field =
        function->ir.role == IR_LAMBDA && lw->frame->self ? field_for(type_info(function->owner), variable) : NULL;
    if (!field)
        return false;
    *place = cxx_field(lw, cxx_place(ir_read(lw, &lw->frame->self->ir, position), position), field, position);
    if (!variable && field->type->kind == IR_POINTER)
        *place = cxx_dereference(lw, *place, position);
    return true;
}
