// Small questions about libclang's cursors: their children, identities and names.
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/base/text.h"

#include <string.h>

typedef struct Collector {
    Arena *arena;
    Cursors cursors;
    unsigned (*accepts)(enum CXCursorKind kind);
    size_t most; // 0 for all
} Collector;

unsigned ast_is_template_parameter(enum CXCursorKind kind) {
    return kind >= CXCursor_TemplateTypeParameter && kind <= CXCursor_TemplateTemplateParameter;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data) {
    Collector *collector = data;
    // The parameters of a class come first, and its members are costly to load.
    if (collector->accepts == ast_is_template_parameter && ast_is_record(parent) && clang_isDeclaration(cursor.kind) &&
        !ast_is_template_parameter(cursor.kind))
        return CXChildVisit_Break;
    if (!collector->accepts || collector->accepts(cursor.kind))
        PUSH(collector->arena, collector->cursors, cursor);
    return collector->most && collector->cursors.count == collector->most ? CXChildVisit_Break : CXChildVisit_Continue;
}

static Cursors children_where(Lowerer *lw, CXCursor cursor, unsigned (*accepts)(enum CXCursorKind kind)) {
    Collector collector = {.arena = lw->unit->scratch, .accepts = accepts};
    if (ast_exists(cursor))
        clang_visitChildren(cursor, collect, &collector);
    return collector.cursors;
}

// libclang numbers a bit cast among the statements.
static unsigned is_expression(enum CXCursorKind kind) {
    return clang_isExpression(kind) || kind == CXCursor_BuiltinBitCastExpr;
}

static unsigned is_parameter(enum CXCursorKind kind) {
    return kind == CXCursor_ParmDecl;
}

Cursors ast_children(Lowerer *lw, CXCursor cursor) {
    return children_where(lw, cursor, NULL);
}

Cursors ast_expressions(Lowerer *lw, CXCursor cursor) {
    return children_where(lw, cursor, is_expression);
}

Cursors ast_template_parameters(Lowerer *lw, CXCursor cursor) {
    Cursors all = children_where(lw, cursor, ast_is_template_parameter), own = {0};
    // A member template that is defined outside its class also lists the parameters of the class.
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    bool is_out_of_line = ast_identity(parent) != ast_identity(clang_getCursorLexicalParent(cursor));
    size_t outer_count = 0;
    if (is_out_of_line && parent.kind == CXCursor_ClassTemplate)
        outer_count = children_where(lw, parent, ast_is_template_parameter).count;
    for (size_t i = 0; i + outer_count < all.count; i++)
        PUSH(lw->unit->scratch, own, all.items[i]);
    return own;
}

// The arguments tell how many parameters there are. One child more would load all the members from a precompiled
// header.
Cursors ast_parameters_of_instance(Lowerer *lw, CXCursor instance) {
    int count = clang_Cursor_getNumTemplateArguments(instance);
    if (count <= 0)
        return ast_template_parameters(lw, ast_template_of(instance));
    Collector collector = {.arena = lw->unit->scratch, .accepts = ast_is_template_parameter, .most = (size_t)count};
    clang_visitChildren(ast_template_of(instance), collect, &collector);
    return collector.cursors;
}

Cursors ast_parameters(Lowerer *lw, CXCursor function) {
    int count = clang_Cursor_getNumArguments(function);
    if (count < 0)
        return children_where(lw, function, is_parameter);
    Cursors parameters = {0};
    for (int i = 0; i < count; i++)
        PUSH(lw->unit->scratch, parameters, clang_Cursor_getArgument(function, (unsigned)i));
    return parameters;
}

typedef struct KindSearch {
    enum CXCursorKind kind;
    CXCursor found;
} KindSearch;

static enum CXChildVisitResult find_kind(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    KindSearch *search = data;
    // A function's attributes come before its parameters. Going on would load its body from a precompiled header.
    if (cursor.kind == CXCursor_ParmDecl && clang_isAttribute(search->kind))
        return CXChildVisit_Break;
    if (cursor.kind != search->kind)
        return CXChildVisit_Continue;
    search->found = cursor;
    return CXChildVisit_Break;
}

CXCursor ast_child_of_kind(CXCursor cursor, enum CXCursorKind kind) {
    KindSearch search = {kind, clang_getNullCursor()};
    if (ast_exists(cursor))
        clang_visitChildren(cursor, find_kind, &search);
    return search.found;
}

CXCursor ast_sampled_block(Lowerer *lw, CXCursor body) {
    Cursors statements = ast_children(lw, body);
    if (statements.count != 1 || statements.items[0].kind != CXCursor_IfStmt)
        return body;
    CXCursor test = statements.items[0];
    CXCursor keys = ast_child_of_kind(ast_child_of_kind(test, CXCursor_DeclStmt), CXCursor_VarDecl);
    if (!string_equals(ast_name(lw, keys), "__csc_keys"))
        return body;
    // What is discarded leaves an empty block in newer versions of clang.
    CXCursor block = ast_child_of_kind(test, CXCursor_CompoundStmt);
    return ast_children(lw, block).count ? block : clang_getNullCursor();
}

bool ast_exists(CXCursor cursor) {
    return cursor.kind != 0 && !clang_isInvalid(cursor.kind);
}

CXCursor ast_definition(CXCursor cursor) {
    CXCursor definition = clang_getCursorDefinition(cursor);
    return ast_exists(definition) ? definition : cursor;
}

// A member template of an instantiated class is itself an instantiation, so there may be several steps.
CXCursor ast_template_of(CXCursor cursor) {
    CXCursor found = clang_getNullCursor();
    for (cursor = clang_getSpecializedCursorTemplate(cursor); ast_exists(cursor);
         cursor = clang_getSpecializedCursorTemplate(cursor)) {
        found = ast_definition(cursor);
        if (cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            break;
    }
    return found;
}

// clang_equalCursors compares these words; reading them gives a key for a map.
const void *ast_identity(CXCursor declaration) {
    return clang_getCanonicalCursor(declaration).data[0];
}

const void *ast_node(CXCursor statement) {
    return statement.data[1];
}

bool ast_is_expression(CXCursor cursor) {
    return is_expression(cursor.kind);
}

bool ast_names_function(CXCursor expression) {
    CXCursor target = clang_getCursorReferenced(expression);
    return expression.kind == CXCursor_DeclRefExpr &&
           (ast_is_function(target) || target.kind == CXCursor_OverloadedDeclRef);
}

bool ast_is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction || cursor.kind == CXCursor_FunctionTemplate;
}

bool ast_is_record(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool ast_is_in_template(CXCursor declaration) {
    for (; clang_isDeclaration(declaration.kind); declaration = clang_getCursorSemanticParent(declaration))
        if (declaration.kind == CXCursor_FunctionTemplate || declaration.kind == CXCursor_ClassTemplate ||
            declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

const char *ast_string(Arena *arena, CXString string) {
    const char *bytes = clang_getCString(string);
    const char *copy = arena_strdup(arena, bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

const char *ast_name(Lowerer *lw, CXCursor cursor) {
    return ast_string(lw->unit->scratch, clang_getCursorSpelling(cursor));
}

const char *ast_bare_name(Lowerer *lw, CXCursor cursor) {
    const char *name = ast_name(lw, cursor);
    if (string_starts_with(name, "operator"))
        return arena_strdup(lw->arena, name);
    // What has no name is spelled "(unnamed struct at FILE:LINE)".
    return arena_strndup(lw->arena, name, strcspn(name, "<( "));
}

const char *ast_qualified_name(Lowerer *lw, CXCursor cursor) {
    const char *name = ast_bare_name(lw, cursor);
    for (CXCursor scope = clang_getCursorSemanticParent(cursor);
         clang_isDeclaration(scope.kind) && !ast_is_function(scope); scope = clang_getCursorSemanticParent(scope)) {
        if (scope.kind == CXCursor_Namespace ? clang_Cursor_isInlineNamespace(scope) : !ast_is_record(scope))
            continue;
        const char *prefix = ast_bare_name(lw, scope);
        if (*prefix)
            name = arena_format(lw->arena, "%s::%s", prefix, name);
    }
    return name;
}
