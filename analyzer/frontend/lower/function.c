// Functions as their callers see them: identity, attributes and signature.
#include "analyzer/frontend/lower/function.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/roots.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

#include <string.h>

static enum CXCursorKind function_kind(CXCursor declaration) {
    return declaration.kind == CXCursor_FunctionTemplate ? clang_getTemplateCursorKind(declaration) : declaration.kind;
}

IrRole lower_role(CXCursor declaration) {
    switch (function_kind(declaration)) {
    case CXCursor_Constructor:
        if (declaration.kind == CXCursor_FunctionTemplate)
            return IR_CONSTRUCTOR;
        return clang_CXXConstructor_isCopyConstructor(declaration)   ? IR_COPY_CONSTRUCTOR
               : clang_CXXConstructor_isMoveConstructor(declaration) ? IR_MOVE_CONSTRUCTOR
                                                                     : IR_CONSTRUCTOR;
    case CXCursor_Destructor:
        return IR_DESTRUCTOR;
    case CXCursor_CXXMethod:
    case CXCursor_ConversionFunction:
        return clang_CXXMethod_isStatic(declaration)                   ? IR_PLAIN_FUNCTION
               : clang_CXXMethod_isCopyAssignmentOperator(declaration) ? IR_COPY_ASSIGNMENT
               : clang_CXXMethod_isMoveAssignmentOperator(declaration) ? IR_MOVE_ASSIGNMENT
                                                                       : IR_METHOD;
    default:
        return IR_PLAIN_FUNCTION;
    }
}

bool lower_is_pack(CXCursor parameter) {
    CXType type = clang_getCursorType(parameter);
    if (type.kind != CXType_Unexposed)
        return false;
    CXString spelling = clang_getTypeSpelling(type);
    bool is_pack = string_ends_with(clang_getCString(spelling), "...");
    clang_disposeString(spelling);
    return is_pack;
}

// libclang has no call for this, so the text before the name is read. All instantiations share that text.
static bool is_constexpr(Lowerer *lw, CXCursor declaration) {
    if (declaration.kind == CXCursor_FunctionDecl && !clang_Cursor_isFunctionInlined(declaration))
        return false;
    const char *name = ast_text_at(lw, clang_getCursorLocation(declaration));
    bool *known = map_get_pointer(&lw->unit->is_constexpr, name);
    if (known || !*name)
        return known && *known;
    known = NEW(lw->arena, bool);
    map_put_pointer(lw->arena, &lw->unit->is_constexpr, name, known);
    *known = ast_has_specifier(lw, declaration, "constexpr");
    return *known;
}

static bool is_closure(Lowerer *lw, CXType type) {
    type = clang_getCanonicalType(clang_getNonReferenceType(type));
    return type.kind == CXType_Record && string_starts_with(ast_name(lw, clang_getTypeDeclaration(type)), "(lambda");
}

bool lower_only_computes(Lowerer *lw, CXCursor declaration) {
    if (!is_constexpr(lw, declaration))
        return false;
    Cursors parameters = ast_parameters(lw, declaration);
    FOR_EACH (parameter, parameters)
        if (is_closure(lw, clang_getCursorType(*parameter)))
            return false;
    return true;
}

size_t lower_parameter_count(Lowerer *lw, CXCursor parameter) {
    const TemplateArgument *length =
        lower_is_pack(parameter) ? lower_bound(lw->binding, ast_name(lw, parameter)) : NULL;
    return length && length->value ? (size_t)length->value->integer : 1;
}

static const IrType *parameter_type(Lowerer *lw, CXCursor parameter, size_t element) {
    const IrType *type = lower_declared_type(lw, parameter, NULL);
    bool is_pack = lw->binding && lower_is_pack(parameter);
    if (is_pack || (lw->binding && without_reference(type)->kind == IR_OPAQUE)) {
        const char *name = ast_name(lw, parameter);
        const TemplateArgument *taken = lower_argument_named(
            lower_arguments_of(lw->binding), is_pack ? lower_pack_element_name(lw, name, element) : name);
        if (taken && taken->type)
            return taken->type;
    }
    if (type->kind == IR_ARRAY)
        return lower_indirect_type(lw, type->element, false, lower_is_volatile(clang_getCursorType(parameter)));
    return type == lower_opaque_type(lw, "function") ? lower_pointer_type(lw, type) : type;
}

TypeList lower_parameter_types(Lowerer *lw, IrFunction *function) {
    FunctionInfo *info = function_info(function);
    if (info->knows_parameter_types)
        return info->parameter_types;
    info->knows_parameter_types = true;
    Lowerer inside = lower_detached(lw, info->binding);
    Cursors parameters = ast_parameters(lw, info->signature);
    FOR_EACH (parameter, parameters)
        for (size_t i = 0, count = lower_parameter_count(&inside, *parameter); i < count; i++)
            PUSH(lw->arena, info->parameter_types, parameter_type(&inside, *parameter, i));
    return info->parameter_types;
}

void lower_note_reference(Lowerer *lw, IrFunction *function) {
    if (map_get_pointer(&lw->frame->referenced, function))
        return;
    map_put_pointer(lw->unit->scratch, &lw->frame->referenced, function, function);
    PUSH(lw->arena, lw->frame->function->ir.referenced, function);
}

IrFunction *lower_named_function(Lowerer *lw, const char *name, const IrType *result, bool is_unresolved) {
    const char *key = arena_format(lw->unit->scratch, "the function named %s", name);
    FunctionInfo *info = map_get_string(&lw->unit->functions, key);
    if (!info) {
        info = NEW(lw->arena, FunctionInfo);
        name = arena_strdup(lw->arena, name);
        info->ir = (IrFunction){name,
                                name,
                                {lw->unit->no_file},
                                .is_device = true,
                                .is_host = true,
                                .is_unresolved = is_unresolved,
                                .result = result,
                                .is_lowered = true};
        info->knows_parameter_types = true;
        map_put_string(lw->arena, &lw->unit->functions, key, info);
    }
    return &info->ir;
}

typedef struct AttributeSearch {
    Lowerer *lw;
    IrFunction *function;
} AttributeSearch;

// Attributes are the first children.
static enum CXChildVisitResult read_attribute(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const AttributeSearch *search = data;
    IrFunction *function = search->function;
    function->is_kernel |= cursor.kind == CXCursor_CUDAGlobalAttr;
    function->is_device |= cursor.kind == CXCursor_CUDAGlobalAttr || cursor.kind == CXCursor_CUDADeviceAttr;
    function->is_host |= cursor.kind == CXCursor_CUDAHostAttr;
    if (cursor.kind == CXCursor_UnexposedAttr && function->result->kind == IR_VOID &&
        function->role == IR_PLAIN_FUNCTION)
        function->is_noreturn |= string_starts_with(ast_text(search->lw, cursor), "noreturn");
    return clang_isAttribute(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Break;
}

static void read_attributes(Lowerer *lw, FunctionInfo *info) {
    IrFunction *function = &info->ir;
    clang_visitChildren(info->declaration, read_attribute, &(AttributeSearch){lw, function});
    // The attributes of a template are those of the function in it, which no cursor names.
    if (info->declaration.kind == CXCursor_FunctionTemplate && !function->is_device) {
        Cursors children = ast_children(lw, info->declaration);
        FOR_EACH (child, children)
            read_attribute(*child, *child, &(AttributeSearch){lw, function});
    }
    if (function->result->kind == IR_VOID && !function->is_kernel)
        function->is_noreturn |=
            strstr(ast_string(lw->unit->scratch, clang_getTypeSpelling(clang_getCursorType(info->signature))),
                   "noreturn") != NULL;
    if (function->role == IR_LAMBDA) {
        CXCursor around = clang_getCursorSemanticParent(type_info(info->owner)->declaration);
        const IrFunction *outer =
            ast_is_function(around) ? lower_function(lw, around, lower_binding_for(info->binding, around)) : NULL;
        function->name = function->qualified_name = outer ? outer->name : "lambda";
        function->position = ast_name_position(lw, type_info(info->owner)->declaration);
        if (outer && !function->is_device && !function->is_host) {
            function->is_device = outer->is_device;
            function->is_host = outer->is_host;
        }
    }
    function->is_host |= !function->is_device;
}

static uint64_t read_only_parameters(Lowerer *lw, const FunctionInfo *info) {
    uint64_t mask = info->has_this && clang_CXXMethod_isConst(info->signature);
    Cursors parameters = ast_parameters(lw, info->signature);
    for (size_t i = 0; i < parameters.count && i + info->has_this < 64; i++) {
        CXType pointee = clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(parameters.items[i])));
        if (pointee.kind != CXType_Invalid && clang_isConstQualifiedType(pointee))
            mask |= UINT64_C(1) << (i + info->has_this);
    }
    return mask;
}

static void find_result(Lowerer *lw, FunctionInfo *info) {
    CXType type = clang_getCursorResultType(info->signature);
    Cursors written = {0};
    if (lower_is_dependent(type)) {
        Cursors children = ast_children(lw, info->signature);
        FOR_EACH (child, children)
            if (clang_isReference(child->kind) || ast_is_expression(*child))
                PUSH(lw->unit->scratch, written, *child);
        while (type.kind == CXType_Pointer || type.kind == CXType_LValueReference ||
               type.kind == CXType_RValueReference)
            type = clang_getPointeeType(type);
        info->has_deduced_result = type.kind == CXType_Auto || type.kind == CXType_Dependent;
        type = clang_getCursorResultType(info->signature);
    }
    info->ir.result = lower_written_type(lw, type, written, NULL);
}

// An instantiation that clang did not complete is read from its template.
static void borrow_template(Lowerer *lw, FunctionInfo *info, CXCursor pattern) {
    CXCursor parent = clang_getCursorSemanticParent(info->signature);
    const Binding *outer = ast_is_record(parent) ? type_info(lower_named_type(lw, parent))->binding : NULL;
    info->binding =
        pattern.kind == CXCursor_FunctionTemplate ? lower_bind_instance(lw, info->signature, NULL, outer) : outer;
    info->declaration = pattern;
}

static uint64_t identity_of(const TemplateArgument *argument) {
    if (!argument || !argument->value)
        return argument ? (uintptr_t)argument->type : 0;
    return lower_hash_value(argument->value);
}

static bool has_unknown_value(const Binding *binding) {
    for (size_t i = 0; binding && i < binding->arguments.count; i++)
        if (binding->arguments.items[i].value && binding->arguments.items[i].value->operand_count)
            return true;
    return false;
}

// A class that is only named as an argument is not worth lowering, so clang's own identity for it is used.
static uint64_t identity_in_instance(CXCursor instance, unsigned index, bool *is_known) {
    enum CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(instance, index);
    *is_known = kind == CXTemplateArgumentKind_Type || kind == CXTemplateArgumentKind_Integral;
    if (kind == CXTemplateArgumentKind_Type)
        return (uintptr_t)clang_getCanonicalType(clang_Cursor_getTemplateArgumentType(instance, index)).data[0];
    return *is_known ? (uint64_t)clang_Cursor_getTemplateArgumentValue(instance, index) : 0;
}

static void list_template_arguments(Lowerer *lw, FunctionInfo *info) {
    IrFunction *function = &info->ir;
    CXCursor pattern = function_info(function->pattern)->declaration;
    Cursors parameters = ast_template_parameters(lw, pattern);
    // libclang gives no arguments for a method, nor for a pack or a template among them, and hides `auto` parameters.
    if (pattern.kind == CXCursor_FunctionTemplate &&
        (info->binding ? !parameters.count
                       : clang_Cursor_getNumTemplateArguments(info->signature) != (int)parameters.count))
        return;
    FOR_EACH (parameter, parameters) {
        const TemplateArgument *argument = lower_bound(info->binding, ast_name(lw, *parameter));
        bool is_known = true;
        uint64_t identity =
            info->binding ? identity_of(argument)
                          : identity_in_instance(info->signature, (unsigned)(parameter - parameters.items), &is_known);
        if (!is_known && *ast_name(lw, *parameter)) {
            function->template_arguments.count = 0;
            return;
        }
        enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(*parameter)).kind;
        PUSH(lw->arena, function->template_arguments,
             (IrTemplateArgument){identity, kind > CXType_Bool && kind <= CXType_Int128,
                                  argument && argument->value && argument->value->operand_count});
    }
    CXCursor parent = clang_getCursorSemanticParent(info->signature);
    if (ast_is_record(parent))
        PUSH(lw->arena, function->template_arguments,
             (IrTemplateArgument){(uintptr_t)lower_named_type(lw, parent),
                                  .is_unknown = has_unknown_value(lower_binding_for(info->binding, parent))});
}

// It launches nothing, and its containers and smart pointers are given the project's classes all the time.
static bool is_standard_library(const IrFunction *function) {
    return string_starts_with(function->qualified_name, "std::") ||
           string_starts_with(function->qualified_name, "__gnu_cxx::");
}

static void describe(Lowerer *lw, FunctionInfo *info) {
    IrFunction *function = &info->ir;
    CXCursor declaration = info->declaration, pattern = ast_template_of(declaration);
    bool has_body = clang_isCursorDefinition(declaration);
    if (!has_body && ast_exists(pattern) && clang_isCursorDefinition(pattern) && ast_origin(lw, pattern) != IR_SYSTEM)
        borrow_template(lw, info, pattern);
    // An explicit specialization is a function of its own.
    else if (has_body && !clang_equalLocations(clang_getCursorLocation(declaration), clang_getCursorLocation(pattern)))
        pattern = clang_getNullCursor();
    function->name = ast_bare_name(lw, declaration);
    function->qualified_name = ast_qualified_name(lw, declaration);
    // To count its lines, clang would read all of a header such as cuda.h.
    const IrFile *file = ast_file(lw, info->declaration);
    function->position =
        file->origin == IR_SYSTEM && !has_body ? (IrPosition){file} : ast_name_position(lw, info->declaration);
    function->role = lower_role(declaration);
    function->is_dependent = ast_is_in_template(info->declaration);
    function->is_unresolved = ast_is_recovered(lw, declaration);
    info->has_this = function->role != IR_PLAIN_FUNCTION;

    Lowerer inside = lower_detached(lw, info->binding);
    if (info->has_this)
        info->owner = lower_named_type(&inside, clang_getCursorSemanticParent(declaration));
    if (info->has_this && type_info(info->owner)->is_closure && string_equals(function->name, "operator()"))
        function->role = IR_LAMBDA;
    find_result(&inside, info);
    read_attributes(&inside, info);
    CXCursor body = function->is_kernel ? ast_child_of_kind(declaration, CXCursor_CompoundStmt) : clang_getNullCursor();
    function->is_left_out = ast_exists(body) && !ast_exists(ast_sampled_block(lw, body));
    function->only_computes = function->role != IR_LAMBDA && lower_only_computes(lw, declaration);
    function->read_only_parameters = read_only_parameters(lw, info);
    function->may_call_project = function->position.file->origin == IR_SYSTEM && has_body && ast_exists(pattern) &&
                                 !is_standard_library(function) && lower_is_given_project_type(lw, declaration);
    if (ir_may_lead_to_project(function) && (info->binding || ast_exists(pattern))) {
        function->pattern = lower_function(lw, ast_exists(pattern) ? pattern : declaration, NULL);
        if (function->is_dependent || !function->only_computes)
            list_template_arguments(&inside, info);
    }
}

IrFunction *lower_function(Lowerer *lw, CXCursor declaration, const Binding *binding) {
    if (binding && !ast_is_in_template(declaration))
        binding = NULL;
    const void *key[] = {ast_identity(declaration), binding};
    FunctionInfo *info = map_get(&lw->unit->functions, (const void *)key, sizeof key);
    if (info)
        return &info->ir;
    info = NEW(lw->arena, FunctionInfo);
    *map_slot(lw->arena, &lw->unit->functions, (const void *)key, sizeof key) = info;
    info->declaration = info->signature = ast_definition(declaration);
    info->binding = binding;
    info->ir.result = lw->unit->void_type;
    info->ir.module = &lw->unit->module;
    lw->unit->signature_depth++;
    describe(lw, info);
    lw->unit->signature_depth--;
    return &info->ir;
}
