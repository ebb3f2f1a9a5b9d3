// Special members. Where the compiler would write one that has work to do, a function is made up that does it member
// by member; and the parts of constructors and destructors that their source leaves unsaid.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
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

static bool is_assignment(IrRole role) {
    return role == IR_COPY_ASSIGNMENT || role == IR_MOVE_ASSIGNMENT;
}

static bool takes_source(IrRole role) {
    return role != IR_CONSTRUCTOR && role != IR_DESTRUCTOR;
}

#ifdef LIBCLANG_HAS_ACCESSORS
typedef struct MethodList {
    Arena *arena;
    Cursors cursors;
} MethodList;

static enum CXVisitorResult collect_method(CXCursor cursor, CXClientData data) {
    MethodList *list = data;
    PUSH(list->arena, list->cursors, cursor);
    return CXVisit_Continue;
}
#endif

Cursors lower_methods(Lowerer *lw, const IrType *type, const char *name) {
#ifdef LIBCLANG_HAS_ACCESSORS
    if (!type_info(type)->is_dependent) {
        MethodList list = {lw->unit->scratch};
        clang_visitCXXMethods(clang_getCursorType(type_info(type)->declaration), collect_method, &list);
        return list.cursors;
    }
#endif
    return lower_own_members(lw, type, name);
}

static CXCursor declared_member(Lowerer *lw, const IrType *type, IrRole role) {
    Cursors methods = lower_methods(lw, type,
                                    role == IR_DESTRUCTOR ? DESTRUCTORS
                                    : is_assignment(role) ? "operator="
                                                          : CONSTRUCTORS);
    FOR_EACH (method, methods)
        if (lower_role(*method) == role &&
            (role != IR_CONSTRUCTOR || clang_CXXConstructor_isDefaultConstructor(*method)))
            return ast_definition(*method);
    return clang_getNullCursor();
}

static bool is_user_provided(CXCursor method) {
    return ast_exists(method) && !clang_CXXMethod_isDefaulted(method) && !clang_CXXMethod_isDeleted(method);
}

static bool members_have_work(Lowerer *lw, const IrType *type, IrRole role) {
    if (type->kind == IR_ARRAY)
        return lower_special_member(lw, type->element, role) != NULL;
    FOR_EACH (field, type->fields) {
        Cursors written = role == IR_CONSTRUCTOR ? lower_own_members(lw, type, (*field)->name) : (Cursors){0};
        if (written.count && written.items[0].kind == CXCursor_FieldDecl &&
            (ast_exists(lower_field_initializer(lw, written.items[0])) ||
             lower_has_lost_initializer(ast_position(lw, written.items[0]))))
            return true;
        if (!type_info(type)->is_union && lower_special_member(lw, (*field)->type, role))
            return true;
    }
    return false;
}

static IrFunction *synthesise(Lowerer *lw, const IrType *type, IrRole role) {
    const IrType *record = type;
    while (record->kind == IR_ARRAY)
        record = record->element;
    const char *name = ast_bare_name(lw, type_info(record)->declaration);
    if (role == IR_DESTRUCTOR || is_assignment(role))
        name = role == IR_DESTRUCTOR ? arena_format(lw->arena, "~%s", name) : "operator=";
    FunctionInfo *info = NEW(lw->arena, FunctionInfo);
    *info = (FunctionInfo){.binding = type_info(record)->binding,
                           .owner = type,
                           .has_this = true,
                           .is_synthesised = true,
                           .knows_parameter_types = true};
    info->ir = (IrFunction){.name = name,
                            .module = &lw->unit->module,
                            .qualified_name = arena_format(lw->arena, "%s::%s", record->name, name),
                            .position = ast_name_position(lw, type_info(record)->declaration),
                            .role = role,
                            .is_device = true,
                            .is_host = true,
                            .result = lw->unit->void_type,
                            .is_dependent = type_info(record)->is_dependent};
    if (takes_source(role))
        PUSH(lw->arena, info->parameter_types, lower_indirect_type(lw, type, true, false));
    return &info->ir;
}

static IrFunction *find_special_member(Lowerer *lw, const IrType *type, IrRole role) {
    if (type->kind == IR_RECORD && ast_exists(type_info(type)->declaration)) {
        CXCursor method = declared_member(lw, type, role);
        if (!ast_exists(method) && (role == IR_MOVE_CONSTRUCTOR || role == IR_MOVE_ASSIGNMENT))
            method = declared_member(lw, type, role == IR_MOVE_CONSTRUCTOR ? IR_COPY_CONSTRUCTOR : IR_COPY_ASSIGNMENT);
        if (is_user_provided(method))
            return lower_function(lw, method, lower_binding_for(type_info(type)->binding, method));
    }
    return members_have_work(lw, type, role) ? synthesise(lw, type, role) : NULL;
}

IrFunction *lower_special_member(Lowerer *lw, const IrType *type, IrRole role) {
    TypeInfo *info = type_info(type);
    // Those of the standard library are never followed, and are slow to find.
    if (type->kind == IR_RECORD
            ? string_starts_with(type->name, "std::") && ast_origin(lw, info->declaration) == IR_SYSTEM
            : type->kind != IR_ARRAY)
        return NULL;
    lower_finish_record(lw, type);
    if (!info->knows_special[role] && lower_enter(lw)) {
        info->knows_special[role] = true;
        info->special[role] = find_special_member(lw, type, role);
        lower_leave(lw);
    }
    return info->special[role];
}

const IrExpr *lower_special_call(Lowerer *lw, IrRole role, const IrType *type, const IrExpr *object,
                                 const IrExpr *source) {
    IrFunction *function = lower_special_member(lw, type, role);
    if (!function)
        return NULL;
    IrPosition position = source ? source->position : object->position;
    if (role == IR_DESTRUCTOR || function_info(function)->is_synthesised)
        return ir_call(lw, function, source ? EXPRS(object, source) : EXPRS(object), position);
    // There may be default arguments, or a parameter that takes the source by value.
    Operand place = cxx_place(object, position);
    OpenCall call = {.object = &place, .position = position};
    if (source)
        PUSH(lw->unit->scratch, call.arguments, cxx_place(source, position));
    return cxx_invoke(lw, (Resolution){function, function_info(function)->signature}, &call).expr;
}

static const IrExpr *member_step(Lowerer *lw, IrRole role, const IrExpr *object, const IrExpr *source,
                                 const IrType *type) {
    const IrExpr *call = lower_special_call(lw, role, type, object, source);
    if (call || !source)
        return call;
    IrExpr *load = IR_NODE(lw, IR_LOAD, type, source->position, source);
    load->is_copy = type->kind == IR_RECORD;
    return ir_store(lw, object, load, type, object->position);
}

static void each_element(Lowerer *lw, IrRole role, Operand object, const IrExpr *source) {
    IrPosition position = object.position;
    const IrType *array = object.type, *index_type = lw->unit->long_type;
    const IrVariable *counter = lower_local(lw, index_type, cxx_rvalue(ir_zero(lw, index_type, position)));
    const IrExpr *index = ir_read(lw, counter, position);
    const IrExpr *count = array->count_expr ? ir_cast(lw, array->count_expr, index_type)
                                            : ir_integer(lw, index_type, array->count, position);
    OpenBlock loop = lower_open(lw, IR_LOOP, position, true);
    lower_emit(lw, ir_leave_if(lw, ir_binary(lw, IR_GREATER_EQUAL, index, count, position), loop.block));
    const IrExpr *from = source ? ir_index(lw, cxx_decayed(lw, cxx_place(source, position)), index, position) : NULL;
    const IrExpr *element = ir_index(lw, cxx_decayed(lw, object), index, position);
    lower_emit_expression(lw, member_step(lw, role, element, from, array->element));
    lower_emit_expression(lw, ir_increment(lw, counter, position));
    lower_emit(lw, lower_close(lw, loop));
}

// Whether a class that is copied member by member frees, in a destructor of its own, a pointer that the copy shares.
static bool may_own_pointer(const IrType *type) {
    if (!type->destructor || function_info(type->destructor)->is_synthesised)
        return false;
    FOR_EACH (field, type->fields)
        if ((*field)->type->kind == IR_POINTER)
            return true;
    return false;
}

void lower_memberwise(Lowerer *lw, IrRole role) {
    IrFunction *function = &lw->frame->function->ir;
    IrPosition position = function->position;
    Operand object = lower_this(lw, position);
    const IrExpr *source = takes_source(role) ? ir_read(lw, function->parameters.items[1], position) : NULL;
    if (object.type->kind == IR_ARRAY) {
        each_element(lw, role, object, source);
        return;
    }
    if (source && may_own_pointer(object.type)) {
        IrExpr *whole = IR_NODE(lw, IR_LOAD, object.type, position, source);
        lower_mark_copy(lw, whole);
        lower_emit_expression(lw, whole);
    }
    size_t count = role == IR_DESTRUCTOR && type_info(object.type)->is_union ? 0 : object.type->fields.count;
    for (size_t i = 0; i < count; i++) {
        const IrField *field = object.type->fields.items[role == IR_DESTRUCTOR ? count - 1 - i : i];
        lower_emit_expression(lw,
                              role == IR_CONSTRUCTOR
                                  ? cxx_default_member(lw, object.expr, field)
                                  : member_step(lw, role, ir_field(lw, object.expr, field, position),
                                                source ? ir_field(lw, source, field, position) : NULL, field->type));
    }
}

// One written entry of a constructor's list.
typedef struct MemberInitializer {
    const IrField *field; // the direct member or base that it is, or is in; NULL if it delegates
    const IrExpr *address;
    const IrType *type;
    CXCursor value;
} MemberInitializer;

static const IrField *outermost_field(const IrExpr *address) {
    const IrField *field = NULL;
    for (; address->kind == IR_FIELD; address = address->operands[0])
        field = address->field;
    return field;
}

static bool member_entry(Lowerer *lw, CXCursor reference, MemberInitializer *entry) {
    IrPosition position = ast_position(lw, reference);
    Operand member = lower_this(lw, position);
    if (!cxx_member(lw, &member, clang_getCursorReferenced(reference), ast_name(lw, reference), position))
        return false;
    entry->address = member.expr->kind == IR_LOAD ? member.expr->operands[0] : member.expr;
    entry->field = outermost_field(entry->address);
    entry->type = entry->address->field->type;
    return true;
}

static bool base_entry(Lowerer *lw, Cursors written, MemberInitializer *entry) {
    CXType clang_type = clang_getCursorType(entry->value);
    const IrType *type = lower_is_dependent(clang_type) ? NULL : lower_type(lw, clang_type);
    if ((!type || type->kind != IR_RECORD) && !written.count)
        return false;
    if (!type || type->kind != IR_RECORD)
        type = lower_parse_type(lw, &(Written){ast_text(lw, written.items[0]), written});
    Operand object = lower_this(lw, ast_position(lw, entry->value));
    Operand base = cxx_base(lw, object, type);
    entry->address = base.expr;
    entry->field = outermost_field(base.expr);
    entry->type = base.type;
    return entry->field || cxx_derives_from(lw, object.type, type);
}

static void run_entry(Lowerer *lw, const MemberInitializer *entry) {
    Operand value = lower_initializer(lw, entry->value, entry->type);
    lower_emit_expression(lw, cxx_initialize(lw, entry->address, entry->type, value));
}

// A constructor from `using Base::Base` keeps the base's name, and passes its parameters on with no written entry.
static bool run_inherited(Lowerer *lw, Operand object, const IrField *field) {
    const IrFunction *constructor = &lw->frame->function->ir;
    if (!field->is_base || field->type->kind != IR_RECORD ||
        !string_equals(constructor->name, ast_bare_name(lw, type_info(field->type)->declaration)) ||
        string_equals(constructor->name, ast_bare_name(lw, type_info(object.type)->declaration)))
        return false;
    Operands arguments = {0};
    for (size_t i = 1; i < constructor->parameters.count; i++)
        PUSH(lw->unit->scratch, arguments, cxx_variable(lw, constructor->parameters.items[i], object.position));
    lower_emit_expression(lw, cxx_initialize(lw, ir_field(lw, object.expr, field, object.position), field->type,
                                             cxx_construct(lw, field->type, arguments, object.position)));
    return true;
}

// The children are those between the parameters and the body: each entry's names, then its value.
void lower_member_initializers(Lowerer *lw, Cursors children) {
    VECTOR(MemberInitializer) entries = {0};
    for (size_t start = 0, i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        // A base that was a template parameter has no name among the children.
        bool is_construction = clang_getCanonicalType(clang_getCursorType(child)).kind == CXType_Record;
        if (!clang_isExpression(child.kind) || (i == start && !is_construction))
            continue;
        bool is_member = i > start && children.items[i - 1].kind == CXCursor_MemberRef;
        char before = ast_character_before(lw, clang_getRangeStart(clang_getCursorExtent(child)));
        if (!is_member && (before == '<' || (before == ',' && child.kind != CXCursor_CallExpr)))
            continue; // a template argument of the base
        MemberInitializer entry = {.value = child};
        if (is_member ? member_entry(lw, children.items[i - 1], &entry)
                      : base_entry(lw, (Cursors){children.items + start, i - start, i - start}, &entry))
            PUSH(lw->unit->scratch, entries, entry);
        start = i + 1;
    }
    if (entries.count == 1 && !entries.items[0].field) {
        run_entry(lw, &entries.items[0]);
        return;
    }
    Operand object = lower_this(lw, lw->frame->function->ir.position);
    FOR_EACH (field, object.type->fields) {
        bool is_written = type_info(object.type)->is_union && entries.count;
        FOR_EACH (entry, entries) {
            if (entry->field == *field)
                run_entry(lw, entry);
            is_written |= entry->field == *field;
        }
        if (!is_written && !run_inherited(lw, object, *field))
            lower_emit_expression(lw, cxx_default_member(lw, object.expr, *field));
    }
}
