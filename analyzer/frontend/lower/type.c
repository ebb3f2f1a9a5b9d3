// Types other than records. Equal types are one object, so they compare by pointer; `const` is dropped.
#include "analyzer/frontend/lower/type.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/record.h"

static TypeInfo *interned(Lowerer *lw, const char *key, IrType type) {
    TypeInfo *info = map_get_string(&lw->unit->types, key);
    if (!info) {
        info = NEW(lw->arena, TypeInfo);
        *info = (TypeInfo){.ir = type, .alignment = type.size, .layout = FINISHED};
        info->ir.position.file = lw->unit->no_file;
        map_put_string(lw->arena, &lw->unit->types, key, info);
    }
    return info;
}

const IrType *lower_scalar_type(Lowerer *lw, IrTypeKind kind, int64_t size, bool is_signed) {
    const char key[] = {'#', (char)('a' + kind), (char)('a' + size), is_signed ? 's' : 'u', '\0'};
    return &interned(lw, key, (IrType){.kind = kind, .size = size, .is_signed = is_signed})->ir;
}

const IrType *lower_opaque_type(Lowerer *lw, const char *name) {
    TypeInfo *info = interned(lw, name, (IrType){.kind = IR_OPAQUE, .size = LOWER_OPAQUE_SIZE, .is_signed = true});
    if (!info->ir.name)
        info->ir.name = arena_strdup(lw->arena, name);
    return &info->ir;
}

const IrType *lower_indirect_type(Lowerer *lw, const IrType *element, bool is_reference, bool is_volatile) {
    element = without_reference(element);
    const IrType **slot = &type_info(element)->pointers[is_reference][is_volatile];
    if (!*slot) {
        TypeInfo *info = NEW(lw->arena, TypeInfo);
        *info = (TypeInfo){.alignment = LOWER_POINTER_SIZE, .layout = FINISHED, .is_volatile = is_volatile};
        info->ir = (IrType){.kind = IR_POINTER,
                            .size = LOWER_POINTER_SIZE,
                            .is_reference = is_reference,
                            .element = element,
                            .position.file = lw->unit->no_file};
        *slot = &info->ir;
    }
    return *slot;
}

const IrType *lower_pointer_type(Lowerer *lw, const IrType *element) {
    return lower_indirect_type(lw, element, false, false);
}

const IrType *lower_array_type(Lowerer *lw, const IrType *element, int64_t count, const IrExpr *count_expr) {
    const int64_t largest = INT64_C(1) << 52;
    if (count_expr && count_expr->kind == IR_INTEGER_CONSTANT && count_expr->integer >= 0) {
        count = count_expr->integer;
        count_expr = NULL;
    }
    lower_finish_record(lw, element);
    const char *key = arena_format(lw->unit->scratch, "#%p[%lld %llx]", (const void *)element, (long long)count,
                                   (unsigned long long)lower_hash_value(count_expr));
    int64_t room = count < 0 ? LOWER_NOMINAL_COUNT : count;
    int64_t size = room && element->size > largest / room ? largest : element->size * room;
    TypeInfo *info = interned(
        lw, key,
        (IrType){.kind = IR_ARRAY, .size = size, .element = element, .count = count, .count_expr = count_expr});
    info->alignment = type_info(element)->alignment;
    info->is_nominal = count_expr || type_info(element)->is_nominal;
    if (element->kind == IR_RECORD || element->kind == IR_ARRAY)
        info->ir.destructor = lower_special_member(lw, &info->ir, IR_DESTRUCTOR);
    return &info->ir;
}

const IrType *lower_decayed_type(Lowerer *lw, const IrType *type) {
    return type->kind == IR_ARRAY ? lower_pointer_type(lw, type->element) : type;
}

static const IrType *promoted(Lowerer *lw, const IrType *type) {
    return (type->kind == IR_BOOL || type->kind == IR_INTEGER) && type->size < 4 ? lw->unit->int_type : type;
}

// The usual arithmetic conversions.
const IrType *lower_common_type(Lowerer *lw, const IrType *left, const IrType *right) {
    left = promoted(lw, left);
    right = promoted(lw, right);
    if (left->kind != right->kind)
        return left->kind == IR_FLOAT ? left : right;
    if (left->size != right->size)
        return left->size > right->size ? left : right;
    return left->is_signed ? right : left;
}

static bool is_array(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray || type.kind == CXType_DependentSizedArray;
}

static bool is_indirect(CXType type) {
    return type.kind == CXType_Pointer || type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

CXType lower_innermost_type(CXType type) {
    for (type = clang_getCanonicalType(type); is_indirect(type);)
        type = clang_getPointeeType(type);
    return type;
}

bool lower_is_dependent(CXType type) {
    type = clang_getCanonicalType(type);
    while (is_indirect(type) || type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
        type = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    if (type.kind == CXType_Record || type.kind == CXType_Enum)
        return clang_Type_getSizeOf(type) == CXTypeLayoutError_Dependent;
    return type.kind == CXType_Invalid || type.kind == CXType_Unexposed || type.kind == CXType_Dependent ||
           type.kind == CXType_Overload || type.kind == CXType_Auto || is_array(type);
}

bool lower_is_volatile(CXType type) {
    return type.kind != CXType_Invalid && clang_isVolatileQualifiedType(clang_getCanonicalType(type));
}

static const IrType *builtin_type(Lowerer *lw, CXType type) {
    if (type.kind == CXType_Void)
        return lw->unit->void_type;
    if (type.kind == CXType_Bool)
        return lw->unit->bool_type;
    if (type.kind == CXType_NullPtr)
        return lower_pointer_type(lw, lw->unit->void_type);
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        return lower_scalar_type(lw, IR_INTEGER, clang_Type_getSizeOf(type), type.kind >= CXType_Char_S);
    if ((type.kind >= CXType_Float && type.kind <= CXType_LongDouble) || type.kind == CXType_Float128 ||
        type.kind == CXType_Half || type.kind == CXType_Float16 || type.kind == CXType_BFloat16)
        return lower_scalar_type(lw, IR_FLOAT, clang_Type_getSizeOf(type), true);
    if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
        return lower_opaque_type(lw, "function");
    return NULL;
}

static const IrType *enum_type(Lowerer *lw, CXCursor declaration) {
    const IrType *type = builtin_type(lw, clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration)));
    return type ? type : lw->unit->int_type;
}

static const IrType *concrete_type(Lowerer *lw, CXType type);

static const IrType *make_concrete_type(Lowerer *lw, CXType type) {
    if (is_indirect(type)) {
        CXType pointee = clang_getPointeeType(type);
        return lower_indirect_type(lw, concrete_type(lw, pointee), type.kind != CXType_Pointer,
                                   lower_is_volatile(pointee));
    }
    if (is_array(type) || type.kind == CXType_Vector || type.kind == CXType_ExtVector || type.kind == CXType_Complex)
        return lower_array_type(lw, concrete_type(lw, clang_getElementType(type)),
                                type.kind == CXType_Complex ? 2 : clang_getNumElements(type), NULL);
    if (type.kind == CXType_Record)
        return lower_record_type(lw, clang_getTypeDeclaration(type), NULL);
    if (type.kind == CXType_Enum)
        return enum_type(lw, clang_getTypeDeclaration(type));
    if (type.kind == CXType_Atomic)
        return concrete_type(lw, clang_Type_getValueType(type));
    const IrType *builtin = builtin_type(lw, type);
    return builtin ? builtin : lower_opaque_type(lw, ast_string(lw->unit->scratch, clang_getTypeSpelling(type)));
}

static const IrType *concrete_type(Lowerer *lw, CXType type) {
    const IrType *known = map_get_pointer(&lw->unit->clang_types, type.data[0]);
    if (known)
        return known;
    if (!lower_enter(lw))
        return lower_opaque_type(lw, "auto");
    known = make_concrete_type(lw, clang_getCanonicalType(type));
    lower_leave(lw);
    map_put_pointer(lw->arena, &lw->unit->clang_types, type.data[0], known);
    return known;
}

// clang knows the bound of an array that a placeholder sizes, but it means nothing.
static bool may_have_placeholder_bound(Lowerer *lw, CXType type) {
    return lw->unit->has_placeholders && is_array(lower_innermost_type(type));
}

static const IrType *written_array(Lowerer *lw, CXType type, Cursors children) {
    // The outermost bound comes last.
    const IrExpr *bound = NULL;
    if (type.kind != CXType_IncompleteArray && children.count &&
        clang_isExpression(children.items[children.count - 1].kind)) {
        CXCursor written = children.items[--children.count];
        if (type.kind == CXType_DependentSizedArray ||
            (type.kind == CXType_ConstantArray && lower_mentions_placeholder(lw, written)))
            bound = lower_constant_expression(lw, written);
    }
    const IrType *element = lower_written_type(lw, clang_getArrayElementType(type), children, NULL);
    return lower_array_type(lw, element, bound ? -1 : clang_getArraySize(type), bound);
}

static const IrType *make_written_type(Lowerer *lw, CXType type, Cursors children, const IrType *deduced) {
    if (is_array(type))
        return written_array(lw, type, children);
    if (is_indirect(type)) {
        CXType pointee = clang_getPointeeType(type);
        bool is_reference = type.kind != CXType_Pointer, is_volatile = lower_is_volatile(pointee);
        if (deduced && !is_reference) {
            is_volatile |= type_info(deduced)->is_volatile;
            deduced = deduced->element;
        }
        return lower_indirect_type(lw, lower_written_type(lw, pointee, children, deduced), is_reference, is_volatile);
    }
    if (deduced)
        return deduced;
    if (type.kind == CXType_Elaborated && clang_Type_getNamedType(type).kind != CXType_Unexposed)
        type = clang_Type_getNamedType(type);
    if (type.kind == CXType_Typedef || type.kind == CXType_Record || type.kind == CXType_Enum)
        return lower_named_type(lw, clang_getTypeDeclaration(type));
    if (!lower_is_dependent(type))
        return concrete_type(lw, type);
    if (type.kind == CXType_Invalid || type.kind == CXType_Dependent || type.kind == CXType_Overload)
        return lower_opaque_type(lw, "auto");
    Written written = {ast_string(lw->unit->scratch, clang_getTypeSpelling(type)), children};
    return lower_parse_type(lw, &written);
}

const IrType *lower_written_type(Lowerer *lw, CXType type, Cursors children, const IrType *deduced) {
    const IrType *known = map_get_pointer(&lw->unit->clang_types, type.data[0]);
    if ((known || !lower_is_dependent(type)) && !may_have_placeholder_bound(lw, type))
        return known ? known : concrete_type(lw, type);
    if (!lower_enter(lw))
        return lower_opaque_type(lw, "auto");
    const IrType *result = make_written_type(lw, type, children, deduced);
    lower_leave(lw);
    return result;
}

const IrType *lower_type(Lowerer *lw, CXType type) {
    return lower_written_type(lw, type, (Cursors){0}, NULL);
}

const IrType *lower_declared_type(Lowerer *lw, CXCursor declaration, const IrType *deduced) {
    bool is_alias = declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl;
    CXType type = is_alias ? clang_getTypedefDeclUnderlyingType(declaration) : clang_getCursorType(declaration);
    if (!lower_is_dependent(type) && !may_have_placeholder_bound(lw, type))
        return concrete_type(lw, type);
    Cursors children = ast_children(lw, declaration);
    // libclang does not check that a base specifier is no declaration before it reads it as one.
    CXCursor initializer = declaration.kind == CXCursor_FieldDecl  ? lower_field_initializer(lw, declaration)
                           : clang_isDeclaration(declaration.kind) ? clang_Cursor_getVarDeclInitializer(declaration)
                                                                   : clang_getNullCursor();
    if (children.count && ast_exists(initializer))
        children.count--;
    return lower_written_type(lw, type, children, deduced);
}

const IrType *lower_named_type(Lowerer *lw, CXCursor declaration) {
    const Binding *binding = lower_binding_for(lw->binding, declaration);
    if (ast_is_record(declaration))
        return lower_record_type(lw, declaration, binding);
    if (declaration.kind == CXCursor_EnumDecl)
        return enum_type(lw, declaration);
    if (declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl) {
        Lowerer inner = *lw;
        inner.binding = binding;
        return lower_declared_type(&inner, declaration, NULL);
    }
    const char *name = ast_name(lw, declaration);
    const TemplateArgument *argument = lower_bound(lw->binding, name);
    return argument && argument->type ? argument->type : lower_opaque_type(lw, *name ? name : "auto");
}
