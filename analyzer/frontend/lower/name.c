// Names and member accesses, those that clang resolved and those that it left for instantiation.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/variable.h"

#include <string.h>

Operand lower_this(Lowerer *lw, IrPosition position) {
    Operand object;
    if (lower_captured(lw, NULL, position, &object))
        return object;
    if (lw->frame->self)
        return cxx_place(ir_read(lw, &lw->frame->self->ir, position), position);
    const IrType *type = lower_pointer_type(lw, lower_opaque_type(lw, "auto"));
    return cxx_place(ir_unknown(lw, "this", type, position, (ExprList){0}), position);
}

Operand lower_variable_use(Lowerer *lw, const Variable *variable, IrPosition position) {
    if (variable->is_pack && lw->pack_index < variable->pack.count)
        variable = variable->pack.items[lw->pack_index];
    Operand place;
    if (!lower_captured(lw, variable, position, &place))
        place = cxx_variable(lw, &variable->ir, position);
    place.constant = variable->constant;
    place.is_literal = variable->is_literal;
    return place;
}

// The type of threadIdx differs between headers, and has no fields in clang's own.
static const IrType *index_type(Lowerer *lw, CXCursor declaration) {
    const IrType *type = lower_type(lw, clang_getCursorType(declaration));
    const IrType *axis = lower_scalar_type(lw, IR_INTEGER, 4, false);
    for (size_t i = type->fields.count; i < 3 && type->kind == IR_RECORD; i++) {
        type_info(type)->is_dependent = true;
        type_info(type)->ir.is_empty = false;
        lower_add_field(lw, type, arena_format(lw->arena, "%c", (int)('x' + i)), axis, -1);
    }
    return type;
}

static const IrExpr *builtin_variable(Lowerer *lw, CXCursor declaration, IrPosition position) {
    static const char *const names[] = {[IR_THREAD_INDEX] = "threadIdx",
                                        [IR_BLOCK_INDEX] = "blockIdx",
                                        [IR_BLOCK_DIM] = "blockDim",
                                        [IR_GRID_DIM] = "gridDim"};
    if (ast_origin(lw, declaration) == IR_PROJECT)
        return NULL;
    const char *name = ast_name(lw, declaration);
    size_t builtin = 0;
    while (builtin < COUNT_OF(names) && !string_equals(name, names[builtin]))
        builtin++;
    if ((builtin == COUNT_OF(names) && !string_equals(name, "warpSize")) ||
        ast_is_function(clang_getCursorSemanticParent(declaration)))
        return NULL;
    if (builtin == COUNT_OF(names))
        return ir_integer(lw, lw->unit->int_type, 32, position);
    const IrExpr *axes[3];
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        IrExpr *axis = ir_node(lw, IR_BUILTIN, lower_scalar_type(lw, IR_INTEGER, 4, false), position, 0, NULL);
        axis->builtin = (IrBuiltin)builtin;
        axis->integer = (int64_t)i;
        axes[i] = axis;
    }
    return ir_node(lw, IR_AGGREGATE, index_type(lw, declaration), position, COUNT_OF(axes), axes);
}

static const IrExpr *enumerator(Lowerer *lw, CXCursor declaration, IrPosition position) {
    CXCursor enumeration = clang_getCursorSemanticParent(declaration);
    const IrType *type = lower_named_type(lw, enumeration);
    if (!ast_is_in_template(declaration) && !lower_mentions_placeholder(lw, declaration))
        return ir_integer(lw, type, clang_getEnumConstantDeclValue(declaration), position);
    Variable *known = lower_known_variable(lw, declaration);
    if (known)
        return lower_constant_use(lw, known->constant, position);
    known = lower_define_variable(lw, declaration, type);
    known->constant = ir_symbol(lw, known->ir.name, type, position);
    // It counts on from the last one that has an initializer.
    Cursors siblings = ast_children(lw, enumeration), initializer = {0};
    int64_t steps = -1;
    for (size_t i = 0; i < siblings.count; i++) {
        if (siblings.items[i].kind != CXCursor_EnumConstantDecl)
            continue;
        Cursors own = ast_expressions(lw, siblings.items[i]);
        steps = own.count ? 0 : steps + 1;
        initializer = own.count ? own : initializer;
        if (ast_identity(siblings.items[i]) == ast_identity(declaration))
            break;
    }
    Lowerer inner = *lw;
    inner.binding = lower_binding_for(lw->binding, declaration);
    const IrExpr *start =
        initializer.count ? lower_constant_expression(&inner, initializer.items[0]) : ir_zero(lw, type, position);
    if (start && !ast_is_recovered(lw, declaration)) {
        start = ir_cast(lw, start, type);
        known->constant = steps ? ir_binary(lw, IR_ADD, start, ir_integer(lw, type, steps, position), position) : start;
    }
    return lower_constant_use(lw, known->constant, position);
}

// In `template <int Rows, int Bytes = 2 * Rows>`, read as written, the second is no unknown of its own.
static const IrExpr *derived_default(Lowerer *lw, CXCursor parameter) {
    Cursors written = ast_expressions(lw, parameter);
    const IrExpr *value = written.count ? lower_constant_expression(lw, written.items[written.count - 1]) : NULL;
    while (value && value->kind == IR_CAST)
        value = value->operands[0];
    return value && value->kind == IR_BINARY && is_arithmetic(value->type) ? value : NULL;
}

static const IrExpr *value_parameter(Lowerer *lw, CXCursor declaration, IrPosition position) {
    const char *name = ast_name(lw, declaration);
    const IrType *type = lower_decayed_type(lw, lower_declared_type(lw, declaration, NULL));
    const TemplateArgument *argument = lower_bound(lw->binding, name);
    const IrExpr *given = argument ? argument->value : derived_default(lw, declaration);
    if (!given)
        return ir_symbol(lw, name, type, position);
    const IrExpr *value = lower_constant_use(lw, given, position);
    return is_arithmetic(type) ? ir_cast(lw, value, type) : value;
}

Operand lower_declaration_use(Lowerer *lw, CXCursor declaration, IrPosition position) {
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return cxx_rvalue(enumerator(lw, declaration, position));
    if (declaration.kind == CXCursor_NonTypeTemplateParameter)
        return cxx_rvalue(value_parameter(lw, declaration, position));
    if (ast_is_function(declaration)) {
        IrFunction *function = lower_function(lw, declaration, lower_binding_for(lw->binding, declaration));
        return cxx_place(ir_function_address(lw, function, position), position);
    }
    Variable *variable = lower_known_variable(lw, declaration);
    if (variable)
        return lower_variable_use(lw, variable, position);
    const IrExpr *builtin = declaration.kind == CXCursor_VarDecl ? builtin_variable(lw, declaration, position) : NULL;
    if (builtin)
        return cxx_rvalue(builtin);
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) < 0)
        return cxx_rvalue(ir_symbol(lw, ast_qualified_name(lw, declaration), lw->unit->int_type, position));
    variable = lower_variable(lw, declaration);
    if (variable->ir.storage == IR_AUTOMATIC && *variable->ir.name && !variable->constant)
        lower_mark_incomplete(lw, CAUSE_PARSE_ERROR, position,
                              arena_format(lw->unit->scratch, "the declaration of '%s' is hidden", variable->ir.name));
    return lower_variable_use(lw, variable, position);
}

static void look_up_overloads(Lowerer *lw, CXCursor reference, Written written, OpenCall *call) {
    call->name = ast_name(lw, reference);
    for (unsigned i = 0, count = clang_getNumOverloadedDecls(reference); i < count; i++) {
        CXCursor candidate = clang_getOverloadedDecl(reference, i);
        // A name from a using-declaration leads to its target.
        PUSH(lw->unit->scratch, call->candidates.cursors,
             ast_is_function(candidate) ? candidate : ast_definition(candidate));
    }
    written.at = ast_text_at(lw, clang_getCursorLocation(reference));
    written.at = scan_blank(written.at + scan_name_length(written.at));
    if (written.next < written.children.count || *written.at == '<')
        call->explicit_arguments = arena_copy(lw->unit->scratch, &written, sizeof written);
}

void lower_look_up(Lowerer *lw, CXCursor cursor, Cursors children, OpenCall *call) {
    Written written = {"", children};
    for (size_t i = 0; i < children.count; i++) {
        if (children.items[i].kind == CXCursor_OverloadedDeclRef) {
            written.next = i + 1;
            look_up_overloads(lw, children.items[i], written, call);
            return;
        }
    }
    const IrType *scope = NULL;
    if (cursor.kind == CXCursor_MemberRefExpr) {
        scope = call->object->type;
        written.next = ast_exists(lower_member_base(cursor, children));
        written.at = ast_trailing_name(lw, cursor);
        if (!written.at)
            written.at = lower_printed_place(lw, cursor);
        if (!written.at) {
            lower_mark_incomplete(lw, CAUSE_NOT_MODELLED, call->position,
                                  "a macro hides the name of a dependent member");
            written.at = "member";
        }
    } else {
        written.at = ast_text(lw, cursor);
        scope = lower_parse_qualifier(lw, &written);
    }
    size_t length = (*written.at == '~') + scan_name_length(written.at + (*written.at == '~'));
    call->name = arena_strndup(lw->unit->scratch, written.at, length);
    written.at = scan_blank(written.at + length);
    // A `<` that is not followed by template arguments is a comparison.
    if (*written.at == '<' && (written.next < children.count || *scan_angles(written.at) == '('))
        call->explicit_arguments = arena_copy(lw->unit->scratch, &written, sizeof written);
    if (scope)
        call->candidates = lower_find_members(lw, scope, *call->name == '~' ? DESTRUCTORS : call->name);
    if (!call->candidates.cursors.count)
        call->candidates.owner = scope;
}

static Operand unresolved_name(Lowerer *lw, CXCursor cursor, const OpenCall *name) {
    const Candidates *found = &name->candidates;
    IrFunction *function = lower_resolve_address(lw, name);
    if (function)
        return cxx_place(ir_function_address(lw, function, name->position), name->position);
    if (found->cursors.count && found->owner && !name->explicit_arguments) {
        Lowerer inner = *lw;
        inner.binding = type_info(found->owner)->binding;
        return lower_declaration_use(&inner, found->cursors.items[0], name->position);
    }
    const char *spelling = ast_spelling(lw, cursor);
    if (!*spelling || (found->owner && found->owner->kind == IR_OPAQUE && !strchr(spelling, '<')))
        spelling = arena_format(lw->unit->scratch, "%s::%s",
                                found->owner && found->owner->name ? found->owner->name : "", name->name);
    return cxx_rvalue(ir_symbol(lw, spelling, lw->unit->int_type, name->position));
}

Operand lower_reference(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (clang_isDeclaration(declaration.kind)) {
        Operand use = lower_declaration_use(lw, declaration, position);
        // The initializer of a static member is instantiated only when its value is needed.
        if (use.kind == PLACE && !use.constant && use.expr->kind == IR_ADDRESS &&
            use.expr->variable->storage == IR_HOST_STATIC)
            use.constant = lower_evaluate(lw, cursor, use.type, position);
        return use;
    }
    Cursors children = ast_children(lw, cursor);
    // A template parameter that was replaced by its argument.
    if (!ast_exists(declaration) && clang_getCursorType(cursor).kind != CXType_Dependent && children.count &&
        clang_isExpression(children.items[children.count - 1].kind))
        return lower_expression(lw, children.items[children.count - 1]);
    OpenCall name = {.position = position};
    lower_look_up(lw, cursor, children, &name);
    return unresolved_name(lw, cursor, &name);
}

// An implicit `this` is no child, and template arguments are.
CXCursor lower_member_base(CXCursor member, Cursors children) {
    if (!children.count || !clang_isExpression(children.items[0].kind))
        return clang_getNullCursor();
    CXCursor first = children.items[0];
    bool is_base = clang_getCursorReferenced(member).kind == CXCursor_FieldDecl ||
                   clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(first)),
                                        clang_getRangeStart(clang_getCursorExtent(member)));
    return is_base ? first : clang_getNullCursor();
}

static bool is_arrow(Lowerer *lw, CXCursor member, CXCursor base) {
    if (!lower_is_dependent(clang_getCursorType(base)) && clang_isDeclaration(clang_getCursorReferenced(member).kind))
        return false;
    const char *after = ast_text_at(lw, clang_getRangeEnd(clang_getCursorExtent(base)));
    return string_starts_with(scan_blank(after), "->");
}

Operand lower_member_object(Lowerer *lw, CXCursor member, Cursors children) {
    CXCursor base = lower_member_base(member, children);
    if (!ast_exists(base))
        return lower_this(lw, ast_position(lw, member));
    Operand object = lower_expression(lw, base);
    bool is_pointer = object.type->kind == IR_POINTER || object.type->kind == IR_ARRAY;
    if (!is_pointer && !is_arrow(lw, member, base))
        return object;
    if (object.type->kind == IR_RECORD)
        cxx_call_member(lw, object, "operator->", (Operands){0}, object.position, &object);
    return cxx_dereference(lw, object, object.position);
}

static Operand nominal_member(Lowerer *lw, Operand object, const char *name, const IrType *type, IrPosition position) {
    if (!type) {
        const char *owner = object.type->name ? object.type->name : "auto";
        type = lower_opaque_type(lw, arena_format(lw->unit->scratch, "%.200s::%s", owner, name));
    }
    return cxx_field(lw, object, lower_nominal_field(lw, object.type, name, type), position);
}

Operand lower_member_access(Lowerer *lw, CXCursor cursor) {
    Cursors children = ast_children(lw, cursor);
    CXCursor declaration = clang_getCursorReferenced(cursor);
    IrPosition position = ast_position(lw, cursor);
    if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_EnumConstantDecl ||
        ast_is_function(declaration))
        return lower_declaration_use(lw, declaration, position);

    Operand object = lower_member_object(lw, cursor, children);
    OpenCall name = {.object = &object, .position = position};
    if (declaration.kind == CXCursor_FieldDecl)
        name.name = ast_name(lw, declaration);
    else
        lower_look_up(lw, cursor, children, &name);
    if (cxx_member(lw, &object, declaration.kind == CXCursor_FieldDecl ? declaration : clang_getNullCursor(), name.name,
                   position)) {
        if (object.is_literal)
            object.constant = lower_evaluate(lw, cursor, object.type, position);
        return object;
    }
    if (name.candidates.cursors.count)
        return unresolved_name(lw, cursor, &name);
    bool is_typed = declaration.kind == CXCursor_FieldDecl;
    return nominal_member(lw, object, name.name, is_typed ? lower_declared_type(lw, declaration, NULL) : NULL,
                          position);
}
