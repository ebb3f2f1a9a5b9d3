// The module of a translation unit: lists the project's functions, and keeps the budgets under which their bodies
// are lowered later.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/roots.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

void lower_mark_incomplete(Lowerer *lw, Cause cause, IrPosition position, const char *why) {
    IrFunction *function = &lw->frame->function->ir;
    if (!function->incomplete.cause)
        function->incomplete = (Gap){cause, position, arena_strdup(lw->arena, why)};
}

bool lower_enter(Lowerer *lw) {
    Unit *unit = lw->unit;
    if (unit->depth >= LOWER_MAX_DEPTH || ++unit->steps > unit->most_steps) {
        lower_mark_incomplete(lw, CAUSE_TOO_LARGE, lw->frame->position,
                              unit->depth >= LOWER_MAX_DEPTH ? "the code is nested too deeply"
                                                             : "the function is too large");
        return false;
    }
    unit->depth++;
    return true;
}

void lower_leave(Lowerer *lw) {
    lw->unit->depth--;
}

Lowerer lower_detached(Lowerer *lw, const Binding *binding) {
    Frame *frame = NEW(lw->unit->scratch, Frame);
    frame->function = NEW(lw->unit->scratch, FunctionInfo);
    frame->function->declaration = clang_getNullCursor();
    frame->function->ir.result = lw->unit->void_type;
    frame->block = frame->scope = NEW(lw->unit->scratch, IrStmt);
    frame->position = lw->frame ? lw->frame->position : (IrPosition){.file = lw->unit->no_file};
    return (Lowerer){.unit = lw->unit, .arena = lw->arena, .frame = frame, .binding = binding};
}

static Lowerer begin_request(Unit *unit) {
    unit->scratch = arena_create();
    unit->steps = 0;
    unit->most_steps = LOWER_MAX_STEPS;
    return lower_detached(&(Lowerer){.unit = unit, .arena = unit->module.arena}, NULL);
}

static void end_request(Unit *unit) {
    arena_destroy(unit->scratch);
    unit->scratch = NULL;
}

static void lower_on_demand(IrModule *module, IrFunction *function) {
    Lowerer lw = begin_request(module->frontend);
    if (function->is_dependent && function->position.file->distance && !function->is_kernel)
        lw.unit->most_steps = LOWER_MAX_HELPER_STEPS;
    lower_body(&lw, function);
    module->lowering_steps += (int64_t)lw.unit->steps;
    end_request(module->frontend);
}

static IrFunction *find_overrider(IrModule *module, const IrType *type, IrFunction *method) {
    Lowerer lw = begin_request(module->frontend);
    IrFunction *overrider = lower_overrider(&lw, type, method);
    end_request(module->frontend);
    return overrider;
}

Cursors lower_project_names(Lowerer *lw, const char *name) {
    const Cursors *found = map_get_string(&lw->unit->names, name);
    return found ? (Cursors){found->items, found->count, found->count} : (Cursors){0};
}

static void remember_name(Lowerer *lw, CXCursor cursor) {
    const char *name = ast_name(lw, cursor);
    Cursors *list = map_get_string(&lw->unit->names, name);
    if (!list) {
        list = NEW(lw->arena, Cursors);
        map_put_string(lw->arena, &lw->unit->names, name, list);
    }
    PUSH(lw->arena, *list, cursor);
}

static enum CXChildVisitResult find_function_reference(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (cursor.kind != CXCursor_DeclRefExpr || !ast_is_function(clang_getCursorReferenced(cursor)))
        return CXChildVisit_Recurse;
    *(CXCursor *)data = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

typedef struct Listing {
    Lowerer *lw;
    Cursors definitions;
} Listing;

static void list_instantiation(Listing *listing, CXCursor variable) {
    CXCursor function = clang_getNullCursor();
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
    if (ast_exists(initializer) && find_function_reference(initializer, variable, &function) == CXChildVisit_Recurse)
        clang_visitChildren(initializer, find_function_reference, &function);
    if (ast_exists(function) && ast_origin(listing->lw, ast_definition(function)) == IR_PROJECT)
        PUSH(listing->lw->unit->scratch, listing->definitions, function);
}

static enum CXChildVisitResult list_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
    Listing *listing = data;
    Lowerer *lw = listing->lw;
    if (!clang_isDeclaration(cursor.kind))
        return CXChildVisit_Continue;
    if (ast_origin(lw, cursor) != IR_PROJECT) {
        bool may_hold_constant = cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_Namespace ||
                                 cursor.kind == CXCursor_EnumDecl || ast_is_record(cursor);
        if (may_hold_constant && ast_is_recovered(lw, cursor))
            lw->unit->has_placeholders = true;
        return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_EnumDecl ||
        cursor.kind == CXCursor_FriendDecl)
        return CXChildVisit_Recurse;
    if (!ast_is_record(parent))
        remember_name(lw, cursor);
    if (cursor.kind == CXCursor_VarDecl && string_starts_with(ast_name(lw, cursor), INSTANTIATION_PREFIX))
        list_instantiation(listing, cursor);
    else if (ast_is_function(cursor) && lower_is_root(lw, cursor) && clang_isCursorDefinition(cursor) &&
             !clang_CXXMethod_isDeleted(cursor) && !clang_CXXMethod_isDefaulted(cursor))
        PUSH(lw->unit->scratch, listing->definitions, cursor);
    return ast_is_record(cursor) && !ast_file(lw, cursor)->is_vendored ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static void list_functions(Lowerer *lw) {
    Listing listing = {.lw = lw};
    clang_visitChildren(clang_getTranslationUnitCursor(lw->unit->clang), list_declaration, &listing);
    lower_limit_roots(lw, &listing.definitions);
    Map listed = {0};
    FOR_EACH (definition, listing.definitions) {
        lw->unit->steps = 0;
        IrFunction *function = lower_function(lw, *definition, NULL);
        // An `extern template` is compiled in another file, and checked there.
        if (function->pattern && !clang_isCursorDefinition(function_info(function)->signature)) {
            function->pattern = NULL;
            function->is_lowered = true;
        }
        if (function->is_lowered || map_get_pointer(&listed, function))
            continue;
        map_put_pointer(lw->unit->scratch, &listed, function, function);
        PUSH(lw->arena, lw->unit->module.functions, function);
    }
}

IrModule *lower_unit(Arena *arena, const LowerRequest *request) {
    Unit *unit = NEW(arena, Unit);
    unit->module =
        (IrModule){.arena = arena, .lower = lower_on_demand, .find_overrider = find_overrider, .frontend = unit};
    unit->clang = request->unit;
    unit->main_path = request->main_path;
    unit->project_root = request->project_root;
    unit->include_folders = request->include_folders;
    for (size_t i = 0; i < request->file_count; i++)
        map_put_string(arena, &unit->given_files, request->files[i].Filename, &request->files[i]);
    if (request->modelled_directory)
        unit->modelled_directory = arena_strdup(arena, request->modelled_directory);
    unit->no_file = arena_copy(arena, &(IrFile){.path = "<built-in>", .origin = IR_SYSTEM}, sizeof(IrFile));

    Lowerer lw = begin_request(unit);
    unit->void_type = lower_scalar_type(&lw, IR_VOID, 1, false);
    unit->bool_type = lower_scalar_type(&lw, IR_BOOL, 1, false);
    unit->int_type = lower_scalar_type(&lw, IR_INTEGER, 4, true);
    unit->long_type = lower_scalar_type(&lw, IR_INTEGER, 8, true);
    unit->size_type = lower_scalar_type(&lw, IR_INTEGER, 8, false);
    FOR_EACH (error, request->errors)
        PUSH(arena, unit->errors, (LocatedError){ast_point(&lw, error->location), arena_strdup(arena, error->message)});
    list_functions(&lw);
    end_request(unit);
    return &unit->module;
}
