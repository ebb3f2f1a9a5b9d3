// The body of a function: its parameters, what constructors and destructors do unsaid, and its returns.
#include "analyzer/base/text.h"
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
#include "analyzer/frontend/lower/variable.h"

static void add_parameter(Lowerer *lw, const Variable *variable) {
    PUSH(lw->arena, lw->frame->function->ir.parameters, &variable->ir);
}

static void define_parameters(Lowerer *lw) {
    FunctionInfo *info = lw->frame->function;
    IrPosition position = info->ir.position;
    if (info->has_this) {
        lw->frame->self = lower_new_variable(lw, "this", lower_pointer_type(lw, info->owner), position);
        add_parameter(lw, lw->frame->self);
    }
    TypeList types = lower_parameter_types(lw, &info->ir);
    Cursors parameters = ast_exists(info->declaration) ? ast_parameters(lw, info->declaration) : (Cursors){0};
    size_t next = 0;
    FOR_EACH (parameter, parameters) {
        const IrType *type = next < types.count ? types.items[next] : lower_opaque_type(lw, "auto");
        Variable *variable = lower_define_variable(lw, *parameter, type);
        variable->is_pack = lower_is_pack(*parameter);
        if (!variable->is_pack) {
            add_parameter(lw, variable);
            next++;
        }
        for (; variable->is_pack && next < types.count; next++) {
            Variable *element = lower_new_variable(lw, variable->ir.name, types.items[next], variable->ir.position);
            PUSH(lw->arena, variable->pack, element);
            add_parameter(lw, element);
        }
    }
    for (; next < types.count; next++)
        add_parameter(lw, lower_new_variable(lw, "", types.items[next], position));
}

// A by-value parameter moves into a local, which is destroyed like any other. A kernel's arguments are destroyed by the
// host, whose model judges a copy where it is made.
static void adopt_parameters(Lowerer *lw) {
    const IrFunction *function = &lw->frame->function->ir;
    if (function->is_host || function->is_kernel)
        return;
    FOR_EACH (parameter, function->parameters) {
        CXCursor declaration = ((const Variable *)*parameter)->declaration;
        const IrType *type = (*parameter)->type;
        if (!type->destructor || !ast_exists(declaration))
            continue;
        IrPosition position = (*parameter)->position;
        Variable *local = lower_define_variable(lw, declaration, type);
        lower_declare(lw, local);
        lower_emit_expression(
            lw, ir_store(lw, ir_address(lw, &local->ir, position), ir_read(lw, *parameter, position), type, position));
    }
}

// A returned local is built in place, unless the function also returns something else.
static void settle_named_returns(Frame *frame) {
    FOR_EACH (named, frame->named_returns)
        frame->returns_other_object |= named->variable != frame->named_returns.items[0].variable;
    FOR_EACH (named, frame->named_returns) {
        named->load->is_copy = frame->returns_other_object && named->is_shallow;
        named->variable->declare->is_moved_out = !named->load->is_copy;
    }
}

static const IrExpr *named_return(Lowerer *lw, Operand operand) {
    if (operand.kind != PLACE || operand.expr->kind != IR_ADDRESS || !operand.type->destructor ||
        operand.type != lw->frame->function->ir.result)
        return NULL;
    Variable *variable = (Variable *)operand.expr->variable;
    if (!variable->declare)
        return NULL;
    IrExpr *load = IR_NODE(lw, IR_LOAD, operand.type, operand.position, operand.expr);
    PUSH(lw->unit->scratch, lw->frame->named_returns,
         (NamedReturn){variable, load, !lower_special_member(lw, operand.type, IR_MOVE_CONSTRUCTOR)});
    return load;
}

// `return local;` appears as a call of the move constructor.
static CXCursor returned_object(Lowerer *lw, CXCursor value) {
    for (CXCursor inner = value;;) {
        CXCursor target = clang_getCursorReferenced(inner);
        if (inner.kind == CXCursor_DeclRefExpr)
            return target.kind == CXCursor_VarDecl &&
                           clang_equalTypes(clang_getCanonicalType(clang_getCursorType(inner)),
                                            clang_getCanonicalType(clang_getCursorType(value)))
                       ? inner
                       : value;
        Cursors parts = ast_expressions(lw, inner);
        if (parts.count != 1 || (inner.kind != CXCursor_UnexposedExpr &&
                                 (inner.kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(inner) != 1)))
            return value;
        inner = parts.items[0];
    }
}

void lower_return(Lowerer *lw, CXCursor cursor) {
    FunctionInfo *info = lw->frame->function;
    IrPosition position = lw->frame->position;
    Cursors values = ast_expressions(lw, cursor);
    const IrExpr *value = NULL;
    if (values.count) {
        bool has_destructor = info->ir.result->destructor;
        Operand operand = lower_expression(lw, has_destructor ? returned_object(lw, values.items[0]) : values.items[0]);
        if (info->has_deduced_result && operand.kind != BRACED_LIST) {
            info->has_deduced_result = false;
            info->ir.result = info->ir.result->is_reference
                                  ? lower_indirect_type(lw, operand.type, true, operand.is_volatile)
                                  : lower_decayed_type(lw, operand.type);
        }
        value = named_return(lw, operand);
        if (info->ir.result->kind == IR_VOID) {
            lower_emit_expression(lw, cxx_discarded(lw, operand));
        } else if (!value) {
            lw->frame->returns_other_object = true;
            value = cxx_passed(lw, operand, info->ir.result);
        }
    }
    lower_emit(lw, lw->frame->return_target ? ir_leave(lw, lw->frame->return_target, position)
                                            : ir_statement(lw, IR_RETURN, value, position));
}

static void lower_written_body(Lowerer *lw, Cursors children) {
    IrFunction *function = &lw->frame->function->ir;
    CXCursor body = children.items[--children.count];
    if (function->role >= IR_CONSTRUCTOR && function->role <= IR_MOVE_CONSTRUCTOR) {
        size_t first = children.count;
        while (first && !clang_isDeclaration(children.items[first - 1].kind) &&
               !clang_isAttribute(children.items[first - 1].kind))
            first--;
        lower_member_initializers(lw, (Cursors){children.items + first, children.count - first});
    }
    if (function->role != IR_DESTRUCTOR) {
        lower_contents(lw, function->is_kernel ? ast_sampled_block(lw, body) : body);
        return;
    }
    // The members are destroyed however the body is left.
    OpenBlock block = lower_open(lw, IR_BLOCK, function->position, true);
    lw->frame->return_target = block.block;
    lower_contents(lw, body);
    lower_emit(lw, lower_close(lw, block));
    lower_memberwise(lw, IR_DESTRUCTOR);
}

// Our headers spell __launch_bounds__ as an annotation, the one attribute whose arguments libclang shows.
static const IrExpr *launch_bound(Lowerer *lw, CXCursor function) {
    Cursors children = ast_children(lw, function);
    FOR_EACH (child, children) {
        if (child->kind != CXCursor_AnnotateAttr || !string_equals(ast_name(lw, *child), "launch_bounds"))
            continue;
        Cursors bounds = ast_expressions(lw, *child);
        // The first of the list in its parentheses, which a list of variables has a conversion around.
        while (bounds.count &&
               (bounds.items[0].kind == CXCursor_ParenExpr ||
                (bounds.items[0].kind == CXCursor_UnexposedExpr && ast_expressions(lw, bounds.items[0]).count == 1) ||
                clang_getCursorBinaryOperatorKind(bounds.items[0]) == CXBinaryOperator_Comma))
            bounds = ast_expressions(lw, bounds.items[0]);
        return bounds.count ? lower_constant_expression(lw, bounds.items[0]) : NULL;
    }
    return NULL;
}

// __cluster_dims__ is spelled likewise, with enough ones after its arguments to make three.
static void read_cluster_dims(Lowerer *lw, CXCursor declaration, IrFunction *function) {
    Cursors children = ast_children(lw, declaration);
    FOR_EACH (child, children) {
        if (child->kind != CXCursor_AnnotateAttr || !string_equals(ast_name(lw, *child), "cluster_dims"))
            continue;
        Cursors sizes = ast_expressions(lw, *child);
        for (size_t axis = 0; axis < 3 && sizes.count >= 3; axis++)
            function->cluster_dims[axis] = lower_constant_expression(lw, sizes.items[axis]);
    }
}

void lower_body(Lowerer *outer, IrFunction *function) {
    FunctionInfo *info = function_info(function);
    Frame frame = {.function = info, .position = function->position};
    Lowerer *lw = &(Lowerer){outer->unit, outer->arena, &frame, info->binding};
    if (function->is_left_out)
        return;
    bool is_memberwise = info->is_synthesised || clang_CXXMethod_isDefaulted(info->declaration);
    Cursors children = is_memberwise || function->is_unresolved ? (Cursors){0} : ast_children(lw, info->declaration);
    // A template lists its attributes last.
    while (children.count && clang_isAttribute(children.items[children.count - 1].kind))
        children.count--;
    if (is_memberwise ? function->role < IR_CONSTRUCTOR
                      : !children.count || !clang_isStatement(children.items[children.count - 1].kind))
        return;
    lower_finish_record(lw, function->result);
    if (info->owner)
        lower_finish_record(lw, info->owner);
    define_parameters(lw);
    OpenBlock body = lower_open(lw, IR_BLOCK, function->position, true);
    adopt_parameters(lw);
    if (is_memberwise) {
        lower_memberwise(lw, function->role);
    } else {
        lower_note_parse_errors(lw, ast_position(lw, info->declaration));
        lower_written_body(lw, children);
    }
    function->body = lower_close(lw, body);
    settle_named_returns(&frame);
    if (info->has_deduced_result)
        function->result = lw->unit->void_type;
    if (function->is_kernel) {
        function->max_threads = launch_bound(lw, info->declaration);
        read_cluster_dims(lw, info->declaration, function);
    }
}
