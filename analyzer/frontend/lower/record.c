// Records: their layout, from clang where it has one and nominal otherwise, and the lookup of their members.
#include "analyzer/frontend/lower/record.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

#include <string.h>

static int64_t aligned(int64_t offset, int64_t alignment) {
    return alignment > 1 ? (offset + alignment - 1) / alignment * alignment : offset;
}

static int64_t end_of_fields(const IrType *type) {
    if (!type->fields.count)
        return 0;
    const IrField *last = type->fields.items[type->fields.count - 1];
    bool is_empty_base = last->is_base && last->type->kind == IR_RECORD && !last->type->fields.count;
    return last->offset + (is_empty_base ? 0 : last->type->size);
}

// A negative offset asks for the next free one.
FieldInfo *lower_add_field(Lowerer *lw, const IrType *owner, const char *name, const IrType *type, int64_t offset) {
    TypeInfo *record = type_info(owner);
    lower_finish_record(lw, type);
    if (type_info(type)->layout == IN_PROGRESS)
        type = lower_opaque_type(lw, type->name);
    int64_t alignment = type_info(type)->alignment;
    if (offset < 0 || record->is_nominal)
        offset = record->is_union ? 0 : aligned(end_of_fields(owner), alignment);
    FieldInfo *field = NEW(lw->arena, FieldInfo);
    field->ir = (IrField){name, type, owner, offset};
    PUSH(lw->arena, record->ir.fields, &field->ir);
    record->is_nominal |= type_info(type)->is_nominal;
    if (record->is_nominal || record->is_dependent) {
        const int64_t largest = INT64_C(1) << 56;
        record->alignment = alignment > record->alignment ? alignment : record->alignment;
        int64_t size = aligned(offset + type->size, record->alignment);
        if (size > record->ir.size)
            record->ir.size = size < largest ? size : largest;
    }
    return field;
}

const IrField *lower_nominal_field(Lowerer *lw, const IrType *owner, const char *name, const IrType *type) {
    enum { PLACES = 200 };
    const char *key = arena_format(lw->unit->scratch, "%p %p %s", (const void *)owner, (const void *)type, name);
    FieldInfo *field = map_get_string(&lw->unit->fields, key);
    if (field)
        return &field->ir;
    int64_t place = 1 + (int64_t)(hash_bytes(name, strlen(name)) % PLACES);
    // The members of vector types are the commonest, and must never meet.
    if (strlen(name) == 1 && strchr("xyzw", *name))
        place = 1 + (*name - 'w' + 3) % 4;
    field = NEW(lw->arena, FieldInfo);
    field->ir = (IrField){arena_strdup(lw->arena, name), type, owner, *name ? place * IR_NOMINAL_FIELD_SPACING : 0};
    map_put_string(lw->arena, &lw->unit->fields, key, field);
    return &field->ir;
}

CXCursor lower_field_initializer(Lowerer *lw, CXCursor field) {
    Cursors expressions = ast_expressions(lw, field);
    if (!expressions.count || clang_Cursor_isBitField(field))
        return clang_getNullCursor();
    CXCursor last = expressions.items[expressions.count - 1];
    // Bounds and template arguments are children too.
    char before = ast_character_before(lw, clang_getRangeStart(clang_getCursorExtent(last)));
    const char *after = ast_text_at(lw, clang_getCursorLocation(field));
    after = scan_blank(after + scan_name_length(after));
    while (*after == '[')
        after = scan_blank(scan_item(after));
    return before == '=' || *after == '=' || *after == '{' ? last : clang_getNullCursor();
}

typedef struct Layout {
    Lowerer *lw;
    TypeInfo *record;
} Layout;

static enum CXVisitorResult add_member(CXCursor cursor, CXClientData data) {
    Layout *layout = data;
    Lowerer *lw = layout->lw;
    bool is_bit_field = clang_Cursor_isBitField(cursor);
    // clang spells the field of an anonymous struct or union with the name of its type.
    bool is_anonymous = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(clang_getCursorType(cursor)));
    const char *name = is_anonymous ? "" : ast_bare_name(lw, cursor);
    if (is_bit_field && !*name)
        return CXVisit_Continue;
    const IrType *type = lower_declared_type(lw, cursor, NULL);
    int64_t bits = layout->record->is_dependent ? -1 : clang_Cursor_getOffsetOfField(cursor);
    if (is_bit_field && bits >= 0 && type->kind == IR_INTEGER) {
        int64_t size = 1;
        while (size < type->size && size * 8 < bits % 8 + clang_getFieldDeclBitWidth(cursor))
            size *= 2;
        type = lower_scalar_type(lw, IR_INTEGER, size, type->is_signed);
    }
    FieldInfo *field = lower_add_field(lw, &layout->record->ir, name, type, bits < 0 ? -1 : bits / 8);
    field->declaration = cursor;
    field->ir.first_bit = is_bit_field && bits >= 0 ? (int)(bits % 8) : 0;
    field->ir.bits = is_bit_field ? clang_getFieldDeclBitWidth(cursor) : 0;
    // In a template each has a place of its own, and a width that is not known is that of its type.
    if (field->ir.bits < 0 || field->ir.first_bit + field->ir.bits > 64)
        field->ir.bits = 0;
    field->is_volatile = lower_is_volatile(clang_getCursorType(cursor));
    return CXVisit_Continue;
}

static enum CXVisitorResult add_base(CXCursor cursor, CXClientData data) {
    Layout *layout = data;
    const IrType *type = lower_declared_type(layout->lw, cursor, NULL);
    int64_t bits = -1;
#ifdef LIBCLANG_HAS_ACCESSORS
    if (!layout->record->is_dependent)
        bits = clang_getOffsetOfBase(layout->record->declaration, cursor);
#endif
    lower_add_field(layout->lw, &layout->record->ir, "", type, bits < 0 ? -1 : bits / 8)->ir.is_base = true;
    return CXVisit_Continue;
}

static void lay_out_as_written(Layout *layout, bool bases_only) {
    Cursors children = ast_children(layout->lw, layout->record->members);
    FOR_EACH (child, children) {
        if (child->kind == CXCursor_CXXBaseSpecifier)
            add_base(*child, layout);
        else if (!bases_only && child->kind == CXCursor_FieldDecl)
            add_member(*child, layout);
        else if (!bases_only && clang_Cursor_isAnonymousRecordDecl(*child))
            lower_add_field(layout->lw, &layout->record->ir, "", lower_named_type(layout->lw, *child), -1);
    }
}

static void lay_out(Lowerer *lw, TypeInfo *record) {
    Lowerer inner = lower_detached(lw, record->binding);
    Layout layout = {&inner, record};
    CXType type = clang_getCursorType(record->declaration);
    if (record->is_dependent) {
        lay_out_as_written(&layout, false);
    } else {
#ifdef LIBCLANG_HAS_ACCESSORS
        clang_visitCXXBaseClasses(type, add_base, &layout);
#else
        lay_out_as_written(&layout, true);
#endif
        clang_Type_visitFields(type, add_member, &layout);
    }
    // A table of virtual functions is no field, but shows in the size or the alignment.
    record->ir.is_empty = !record->is_dependent && (record->ir.fields.count || record->ir.size == 1) &&
                          !ast_is_recovered(lw, record->declaration) && record->alignment < LOWER_POINTER_SIZE;
    FOR_EACH (field, record->ir.fields)
        record->ir.is_empty &= (*field)->type->is_empty;
    int arguments = clang_Type_getNumTemplateArguments(type);
    if (arguments > 0 && string_starts_with(record->ir.name, "std::")) {
        CXType last = clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, (unsigned)arguments - 1));
        record->ir.uses_std_allocator =
            last.kind == CXType_Record &&
            string_equals(ast_qualified_name(lw, clang_getTypeDeclaration(last)), "std::allocator");
    }
    if (record->is_dependent || !clang_isPODType(type))
        record->ir.destructor = lower_special_member(&inner, &record->ir, IR_DESTRUCTOR);
}

// A record that is only pointed to waits until the outermost one is done, so that one never sees half of another.
void lower_finish_record(Lowerer *lw, const IrType *type) {
    TypeInfo *record = type_info(type);
    Unit *unit = lw->unit;
    if (record->layout != NOT_STARTED || !lower_enter(lw))
        return;
    record->layout = IN_PROGRESS;
    unit->record_depth++;
    lay_out(lw, record);
    record->layout = FINISHED;
    while (unit->record_depth == 1 && unit->unfinished_records.count)
        lower_finish_record(lw, &unit->unfinished_records.items[--unit->unfinished_records.count]->ir);
    unit->record_depth--;
    lower_leave(lw);
}

static enum CXChildVisitResult find_declaration(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    *(bool *)found = clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_CXXBaseSpecifier;
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

// An instantiation has no children, so its members are read from its template.
static void find_members(Lowerer *lw, TypeInfo *record) {
    record->members = record->declaration;
    CXCursor pattern = ast_template_of(record->declaration);
    if (!ast_exists(pattern) || record->declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
        return;
    bool has_members = false;
    clang_visitChildren(record->declaration, find_declaration, &has_members);
    if (has_members)
        return;
    CXCursor parent = clang_getCursorSemanticParent(record->declaration);
    const Binding *outer = ast_is_record(parent) ? type_info(lower_record_type(lw, parent, NULL))->binding : NULL;
    record->members = pattern;
    record->binding = lower_bind_instance(lw, record->declaration, &record->ir, outer);
}

static const IrType *system_template(Lowerer *lw, CXCursor declaration) {
    const IrType *type = lower_opaque_type(lw, ast_qualified_name(lw, declaration));
    type_info(type)->declaration = declaration;
    return type;
}

// Laying a class out from its template can take seconds. So that waits until the class is used if only a signature
// names it, or if it is a specialization that clang never had to instantiate.
static const IrType *laid_out(Lowerer *lw, TypeInfo *record) {
    if (record->layout != NOT_STARTED || record->is_put_off || (record->is_dependent && lw->unit->signature_depth))
        return &record->ir;
    if (lw->unit->record_depth)
        PUSH(lw->arena, lw->unit->unfinished_records, record);
    else
        lower_finish_record(lw, &record->ir);
    return &record->ir;
}

const IrType *lower_record_type(Lowerer *lw, CXCursor declaration, const Binding *binding) {
    declaration = ast_definition(declaration);
    const void *key[] = {ast_identity(declaration), binding};
    if (binding && binding->instance && binding->owner == key[0])
        return binding->instance;
    TypeInfo *record = map_get(&lw->unit->types, (const void *)key, sizeof key);
    if (record)
        return record->is_dependent ? laid_out(lw, record) : &record->ir;
    bool is_template = ast_is_in_template(declaration);
    if (is_template && ast_origin(lw, declaration) == IR_SYSTEM && !binding)
        return system_template(lw, declaration);

    record = NEW(lw->arena, TypeInfo);
    *map_slot(lw->arena, &lw->unit->types, (const void *)key, sizeof key) = record;
    CXType type = clang_getCursorType(declaration);
    int64_t size = is_template || clang_isInvalidDeclaration(declaration) ? -1 : clang_Type_getSizeOf(type);
    *record = (TypeInfo){.declaration = declaration, .binding = binding, .is_dependent = size < 0};
    record->alignment = size < 0 ? 1 : clang_Type_getAlignOf(type);
    record->is_union =
        clang_getTemplateCursorKind(declaration) == CXCursor_UnionDecl || declaration.kind == CXCursor_UnionDecl;
    record->is_closure = string_starts_with(ast_name(lw, declaration), "(lambda");
    record->ir = (IrType){.kind = IR_RECORD, .size = size < 0 ? 1 : size, .position.file = lw->unit->no_file};
    record->ir.name = record->is_closure ? "lambda" : ast_qualified_name(lw, declaration);
    if (ast_origin(lw, declaration) == IR_PROJECT)
        record->ir.position = ast_name_position(lw, declaration);

    lw->unit->record_depth++;
    find_members(lw, record);
    lw->unit->record_depth--;
    if (record->is_closure && record->is_dependent)
        record->layout = FINISHED; // its fields come with its captures
    record->is_put_off = size < 0 && !is_template && record->binding;
    return laid_out(lw, record);
}

static void index_members(Lowerer *lw, Map *index, CXCursor parent) {
    Cursors children = ast_children(lw, parent);
    FOR_EACH (child, children) {
        if (!clang_isDeclaration(child->kind) || child->kind == CXCursor_UsingDeclaration ||
            ast_is_template_parameter(child->kind))
            continue;
        if (child->kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(*child))
            index_members(lw, index, *child);
        enum CXCursorKind kind =
            child->kind == CXCursor_FunctionTemplate ? clang_getTemplateCursorKind(*child) : child->kind;
        const char *name = kind == CXCursor_Constructor          ? CONSTRUCTORS
                           : kind == CXCursor_Destructor         ? DESTRUCTORS
                           : kind == CXCursor_ConversionFunction ? CONVERSIONS
                                                                 : ast_name(lw, *child);
        Cursors *list = map_get_string(index, name);
        if (!list) {
            list = NEW(lw->arena, Cursors);
            map_put_string(lw->arena, index, name, list);
        }
        PUSH(lw->arena, *list, *child);
    }
}

Cursors lower_own_members(Lowerer *lw, const IrType *type, const char *name) {
    CXCursor members = type_info(type)->members;
    if (!ast_exists(members))
        return (Cursors){0};
    Map *index = map_get_pointer(&lw->unit->members, ast_identity(members));
    if (!index) {
        index = NEW(lw->arena, Map);
        index_members(lw, index, members);
        map_put_pointer(lw->arena, &lw->unit->members, ast_identity(members), index);
    }
    const Cursors *found = map_get_string(index, name);
    return found ? (Cursors){found->items, found->count, found->count} : (Cursors){0};
}

Candidates lower_find_members(Lowerer *lw, const IrType *type, const char *name) {
    Candidates found = {lower_own_members(lw, type, name), type};
    if (found.cursors.count || !lower_enter(lw))
        return found;
    lower_finish_record(lw, type);
    for (size_t i = 0; i < type->fields.count && !found.cursors.count; i++)
        if (type->fields.items[i]->is_base)
            found = lower_find_members(lw, type->fields.items[i]->type, name);
    lower_leave(lw);
    return found;
}

bool lower_is_empty(Lowerer *lw, const IrType *type) {
    lower_finish_record(lw, type);
    return type->is_empty;
}
