// Variables: their storage, their declarations, and the constants that reads of them fold to.
#include "analyzer/frontend/lower/variable.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/statement.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"

#include <string.h>

Variable *lower_new_variable(Lowerer *lw, const char *name, const IrType *type, IrPosition position) {
    Variable *variable = NEW(lw->arena, Variable);
    lower_finish_record(lw, type);
    variable->ir = (IrVariable){.name = name, .type = type, .position = position};
    variable->ir.points_to_volatile = type_info(type)->is_volatile;
    return variable;
}

static IrStorage storage_of(Lowerer *lw, CXCursor declaration) {
    if (declaration.kind == CXCursor_ParmDecl)
        return IR_AUTOMATIC;
    bool is_global = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1;
    bool is_device =
        is_global && lw->frame->function->ir.is_device && ast_is_function(clang_getCursorSemanticParent(declaration));
    Cursors children = clang_Cursor_hasAttrs(declaration) ? ast_children(lw, declaration) : (Cursors){0};
    FOR_EACH (child, children) {
        if (child->kind == CXCursor_CUDASharedAttr)
            return clang_Cursor_hasVarDeclExternalStorage(declaration) == 1 ? IR_DYNAMIC_SHARED : IR_SHARED;
        if (child->kind == CXCursor_CUDAConstantAttr)
            return IR_CONSTANT_MEMORY;
        if (child->kind == CXCursor_AnnotateAttr && strstr(ast_name(lw, *child), "managed"))
            return IR_MANAGED;
        is_device |= child->kind == CXCursor_CUDADeviceAttr;
    }
    if (!is_global)
        return IR_AUTOMATIC;
    // clang drops this attribute from CUDA code.
    if (ast_origin(lw, declaration) == IR_PROJECT && ast_is_declared_with(lw, declaration, "__managed__"))
        return IR_MANAGED;
    return is_device ? IR_DEVICE : IR_HOST_STATIC;
}

static void **slot_of(Lowerer *lw, CXCursor declaration) {
    const void *key[] = {ast_identity(declaration), lower_binding_for(lw->binding, declaration)};
    return map_slot(lw->arena, &lw->unit->variables, (const void *)key, sizeof key);
}

Variable *lower_known_variable(Lowerer *lw, CXCursor declaration) {
    return *slot_of(lw, declaration);
}

Variable *lower_define_variable(Lowerer *lw, CXCursor declaration, const IrType *type) {
    Variable *variable =
        lower_new_variable(lw, ast_bare_name(lw, declaration), type, ast_name_position(lw, declaration));
    CXType written = clang_getCursorType(declaration), canonical = clang_getCanonicalType(written);
    variable->declaration = declaration;
    variable->ir.storage = storage_of(lw, declaration);
    variable->ir.is_restrict = written.kind != CXType_Invalid && clang_isRestrictQualifiedType(canonical);
    if (type->kind == IR_ARRAY)
        variable->ir.points_to_volatile = lower_is_volatile(written);
    else
        variable->ir.is_volatile =
            lower_is_volatile(written) && clang_getArrayElementType(canonical).kind == CXType_Invalid;
    if (type->kind == IR_OPAQUE && (variable->ir.storage == IR_SHARED || variable->ir.storage == IR_DYNAMIC_SHARED))
        type_info(type)->is_in_shared = true;
    *slot_of(lw, declaration) = variable;
    return variable;
}

static bool is_const(CXCursor declaration) {
    CXType type = clang_getCursorType(declaration);
    return type.kind != CXType_Invalid && clang_isConstQualifiedType(clang_getCanonicalType(type)) &&
           !lower_is_volatile(type);
}

static bool is_auto(Lowerer *lw, CXCursor declaration) {
    CXType type = clang_getCursorType(declaration);
    if (!lower_is_dependent(type))
        return false;
    while (type.kind == CXType_Pointer || type.kind == CXType_LValueReference || type.kind == CXType_RValueReference)
        type = clang_getPointeeType(type);
    return type.kind == CXType_Auto || type.kind == CXType_Dependent ||
           (type.kind == CXType_Unexposed && ast_is_declared_with(lw, declaration, "auto "));
}

static const IrType *deduced_type(Lowerer *lw, CXCursor declaration, Operand initial) {
    CXType written = clang_getCursorType(declaration);
    if (written.kind == CXType_LValueReference || written.kind == CXType_RValueReference)
        return lower_indirect_type(lw, initial.type, true, initial.is_volatile);
    if (initial.type->kind == IR_ARRAY)
        return lower_indirect_type(lw, initial.type->element, false, initial.is_volatile);
    return written.kind == CXType_Pointer ? lower_declared_type(lw, declaration, initial.type) : initial.type;
}

static void fold(Lowerer *lw, Variable *variable, const IrExpr *value) {
    CXCursor declaration = variable->declaration;
    const IrType *type = variable->ir.type;
    variable->is_literal = type->kind == IR_RECORD || type->kind == IR_ARRAY;
    if (variable->is_literal)
        return;
    if (value && ir_is_closed(value, false))
        variable->constant = value;
    else
        variable->constant = lower_evaluate(lw, declaration, type, variable->ir.position);
    if (variable->constant || !value)
        return;
    bool is_member = ast_is_record(clang_getCursorSemanticParent(declaration));
    if (!is_member && !ast_is_declared_with(lw, declaration, "constexpr"))
        return;
    if (ir_is_closed(value, true))
        variable->constant = value;
    else if (is_arithmetic(type) || type->kind == IR_OPAQUE)
        variable->constant = ir_symbol(lw, ast_qualified_name(lw, declaration), type, variable->ir.position);
}

// A variable that is used without its declaration having been lowered: a global or a static member, mostly.
Variable *lower_variable(Lowerer *lw, CXCursor declaration) {
    Variable *variable = lower_known_variable(lw, declaration);
    if (variable)
        return variable;
    declaration = ast_definition(declaration);
    Lowerer outside = lower_detached(lw, lower_binding_for(lw->binding, declaration));
    variable = lower_define_variable(&outside, declaration, lower_declared_type(&outside, declaration, NULL));
    if (ast_is_recovered(lw, declaration) && (is_const(declaration) || is_arithmetic(variable->ir.type))) {
        variable->constant = ir_symbol(lw, variable->ir.name, variable->ir.type, variable->ir.position);
        return variable;
    }
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    if (!is_const(declaration) || declaration.kind == CXCursor_ParmDecl)
        return variable;
    variable->constant = lower_evaluate(lw, declaration, variable->ir.type, variable->ir.position);
    const IrExpr *value = variable->constant;
    if (!value && ast_exists(initializer)) {
        Operand initial = lower_initializer(&outside, initializer, variable->ir.type);
        if (is_auto(lw, declaration))
            variable->ir.type = deduced_type(lw, declaration, initial);
        value = cxx_passed(&outside, initial, variable->ir.type);
        fold(&outside, variable, value);
    }
    if (variable->ir.storage != IR_AUTOMATIC)
        variable->ir.constant_value = value;
    return variable;
}

IrStmt *lower_declare(Lowerer *lw, Variable *variable) {
    variable->declare = ir_statement(lw, IR_DECLARE, NULL, variable->ir.position);
    variable->declare->variable = &variable->ir;
    PUSH(lw->arena, lw->frame->scope->statements, variable->declare);
    return variable->declare;
}

static const IrExpr *initialize(Lowerer *lw, const IrVariable *variable, Operand initial) {
    IrPosition position = variable->position;
    if (variable->type->is_reference && initial.kind != PLACE) {
        // The temporary lives as long as the reference.
        initial = cxx_convert(lw, initial, variable->type->element);
        initial = cxx_variable(lw, lower_local(lw, initial.type, initial), initial.position);
    }
    const IrExpr *expr = cxx_initialize(lw, ir_address(lw, variable, position), variable->type, initial);
    if (expr->kind == IR_STORE && variable->is_volatile) {
        IrExpr *store = ir_moved(lw, expr, position);
        store->is_volatile = true;
        expr = store;
    }
    lower_emit_expression(lw, expr);
    return expr->kind == IR_STORE ? expr->operands[1] : NULL;
}

const IrVariable *lower_local(Lowerer *lw, const IrType *type, Operand initial) {
    Variable *variable = lower_new_variable(lw, "", type, initial.position);
    lower_declare(lw, variable);
    initialize(lw, &variable->ir, initial);
    return &variable->ir;
}

static bool is_invalid_type(const IrType *type) {
    while (type->element)
        type = type->element;
    return type->kind == IR_RECORD && ast_exists(type_info(type)->declaration) &&
           clang_isInvalidDeclaration(type_info(type)->declaration);
}

// `__attribute__((cleanup(f)))`. libclang shows only where the attribute is spelled.
static void find_cleanup(Lowerer *lw, Variable *variable) {
    Cursors children =
        clang_Cursor_hasAttrs(variable->declaration) ? ast_children(lw, variable->declaration) : (Cursors){0};
    FOR_EACH (child, children) {
        const char *text =
            child->kind == CXCursor_UnexposedAttr ? ast_text_at(lw, clang_getCursorLocation(*child)) : "";
        if (scan_word(&text, "gnu"))
            scan_word(&text, "::");
        if ((!scan_word(&text, "cleanup") && !scan_word(&text, "__cleanup__")) || !scan_word(&text, "("))
            continue;
        Cursors found = lower_project_names(lw, arena_strndup(lw->unit->scratch, text, scan_name_length(text)));
        if (found.count && found.items[0].kind == CXCursor_FunctionDecl) {
            variable->ir.cleanup = lower_function(lw, found.items[0], NULL);
            lower_note_reference(lw, variable->ir.cleanup);
        } else
            lower_mark_unfollowed(lw, variable->ir.position, "the function of a cleanup attribute is not followed");
    }
}

void lower_alias(Lowerer *lw, CXCursor declaration, Operand target) {
    Variable *name =
        lower_define_variable(lw, declaration, lower_indirect_type(lw, target.type, true, target.is_volatile));
    lower_declare(lw, name);
    initialize(lw, &name->ir, target);
}

static const IrVariable *define_and_initialize(Lowerer *lw, CXCursor declaration, IrStorage storage,
                                               const Operand *initial) {
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    bool is_deduced = is_auto(lw, declaration);
    Operand written = {0};
    if (is_deduced && !initial && ast_exists(initializer)) {
        written = lower_initializer(lw, initializer, NULL);
        initial = &written;
    }
    const IrType *type =
        is_deduced && initial ? deduced_type(lw, declaration, *initial) : lower_declared_type(lw, declaration, NULL);
    // In a template, clang leaves the bound of `int a[] = {...}` open.
    if (type->kind == IR_ARRAY && type->count < 0 && !type->count_expr && initializer.kind == CXCursor_InitListExpr)
        type = lower_array_type(lw, type->element, (int64_t)ast_expressions(lw, initializer).count, NULL);
    Variable *variable = lower_define_variable(lw, declaration, type);
    if (clang_isInvalidDeclaration(declaration) || is_invalid_type(type))
        lower_mark_incomplete(lw, CAUSE_PARSE_ERROR, variable->ir.position,
                              arena_format(lw->unit->scratch, "the type of '%s' has errors", variable->ir.name));
    if (storage == IR_AUTOMATIC) {
        find_cleanup(lw, variable);
        lower_declare(lw, variable);
    }
    if (!initial && ast_exists(initializer)) {
        written = lower_initializer(lw, initializer, type);
        initial = &written;
    }
    if (initial && type->is_reference && type->element->kind == IR_OPAQUE && initial->kind == PLACE &&
        initial->expr->kind == IR_CAST && cxx_is_in_shared(*initial))
        type_info(type->element)->is_in_shared = true;
    const IrExpr *value = initial ? initialize(lw, &variable->ir, *initial) : NULL;
    if (!initial && storage == IR_AUTOMATIC)
        lower_emit_expression(lw,
                              cxx_default_initialize(lw, ir_address(lw, &variable->ir, variable->ir.position), type));
    if (initial && is_const(declaration))
        fold(lw, variable, value);
    if (declaration.kind == CXCursor_UnexposedDecl)
        lower_structured_binding(lw, declaration, &variable->ir);
    return &variable->ir;
}

// `initial` replaces the written initializer.
void lower_declaration(Lowerer *lw, CXCursor declaration, const Operand *initial) {
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) < 0)
        return; // a type, or some other declaration that does nothing
    IrStorage storage = storage_of(lw, declaration);
    if (storage != IR_AUTOMATIC && (storage != IR_HOST_STATIC || is_const(declaration))) {
        Variable *variable = lower_variable(lw, declaration);
        if (variable->ir.storage == IR_HOST_STATIC)
            variable->ir.storage = storage;
        return;
    }
    if (storage == IR_AUTOMATIC) {
        define_and_initialize(lw, declaration, storage, initial);
        return;
    }
    OpenBlock open = lower_open(lw, IR_BLOCK, ast_position(lw, declaration), false);
    open.block->variable = define_and_initialize(lw, declaration, storage, initial);
    lower_emit(lw, lower_close(lw, open));
}
