// A file that includes a large library must not pay for all of it. What the file uses is always read. Of the rest, a
// vendored header gives nothing, and the project's own headers give their kernels and, nearest first, a bounded amount
// of the functions that may synchronize.
#include "analyzer/frontend/lower/roots.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"

#include <string.h>

enum { MOST_ROOT_BYTES = 512 * 1024 }; // of the functions in headers that are no kernels

// Does another project start here, as at a submodule or a copied library?
static bool is_project_folder(Lowerer *lw, const char *folder) {
    static const char *const names[] = {"third_party", "third-party", "thirdparty",   "3rdparty",
                                        "3rd_party",   "external",    "extern",       "vendor",
                                        "deps",        "_deps",       "site-packages"};
    static const char *const marks[] = {".git", "LICENSE", "LICENSE.txt", "LICENSE.TXT", "LICENSE.md", "COPYING"};
    bool *known = map_get_string(&lw->unit->is_project_folder, folder);
    if (known)
        return *known;
    known = NEW(lw->arena, bool);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        *known |= !strcasecmp(path_name(folder), names[i]);
    for (size_t i = 0; i < COUNT_OF(marks) && !*known; i++)
        *known = file_exists(path_join(lw->unit->scratch, folder, marks[i]));
    map_put_string(lw->arena, &lw->unit->is_project_folder, folder, known);
    return *known;
}

static bool is_included_from_outside(Lowerer *lw, const char *path) {
    const Unit *unit = lw->unit;
    if (!unit->project_root || path_is_under(unit->project_root, path) ||
        !path_is_under(unit->project_root, unit->main_path))
        return false;
    FOR_EACH (folder, unit->include_folders) {
        const char *real = path_resolve(unit->scratch, "/", *folder);
        if (path_is_under(real, path) && !path_is_under(real, unit->main_path))
            return true;
    }
    return false;
}

void lower_place_file(Lowerer *lw, IrFile *file) {
    const char *main_path = lw->unit->main_path;
    if (string_equals(file->path, main_path) || file->path[0] != '/')
        return;
    Arena *scratch = lw->unit->scratch;
    file->distance = 1;
    file->is_vendored = is_included_from_outside(lw, file->path);
    const char *shared = path_directory(scratch, file->path);
    for (; !path_is_under(shared, main_path); shared = path_directory(scratch, shared)) {
        file->is_vendored = file->is_vendored || is_project_folder(lw, shared);
        file->distance++;
    }
    for (const char *at = path_inside(shared, main_path); *at; at++)
        file->distance += *at == '/';
}

static bool mentions(const char *text, size_t length, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (memmem(text, length, words[i], strlen(words[i])))
            return true;
    return false;
}

static bool has_kernels_or_launches(Lowerer *lw, const IrFile *file) {
    static const char *const signs[] = {"__global__", "<<<"};
    bool *known = map_get_pointer(&lw->unit->has_kernels, file);
    if (!known) {
        known = NEW(lw->arena, bool);
        *known = mentions(file->text, file->text_length, signs, COUNT_OF(signs));
        map_put_pointer(lw->arena, &lw->unit->has_kernels, file, known);
    }
    return *known;
}

// A macro may spell the qualifier, so the text does not tell.
static bool is_kernel(CXCursor function) {
    return clang_getCursorResultType(function).kind == CXType_Void &&
           ast_exists(ast_child_of_kind(function, CXCursor_CUDAGlobalAttr));
}

bool lower_is_root(Lowerer *lw, CXCursor function) {
    // Without their first letters, where those come in either case.
    static const char *const signs[] = {"shared", "tomic", "volatile", "ync",   "ence", "asm",
                                        "while",  "ock(",  "arrier",   "aunch", "shfl"};
    // A kernel that is no template is compiled into the file, used or not.
    if (ast_file(lw, function)->is_vendored)
        return function.kind == CXCursor_FunctionDecl && is_kernel(function);
    IrPosition extent = ast_position(lw, function);
    const IrFile *file = extent.file;
    return !file->text || extent.end_offset > file->text_length || !file->distance ||
           has_kernels_or_launches(lw, file) ||
           mentions(file->text + extent.offset, extent.end_offset - extent.offset, signs, COUNT_OF(signs)) ||
           is_kernel(function);
}

static bool names_any(const char *text, const char *end, const Map *names) {
    for (size_t length; text < end; text += length ? length : 1) {
        length = scan_name_length(text);
        if (length && map_get(names, text, length))
            return true;
    }
    return false;
}

// A header's host function matters only if it names a kernel, a launch, an asynchronous call, a flag or a cudaFree, or
// a function or class that matters. Whatever the file calls is read all the same.
static void drop_idle_host_functions(Lowerer *lw, Cursors *roots) {
    static const char *const signs[] = {"<<<", "aunch", "AUNCH", "sync", "Sync", "Free", "FREE", "volatile", "tomic"};
    Arena *scratch = lw->unit->scratch;
    bool *matters = NEW_ARRAY(scratch, bool, roots->count);
    IrPosition *extents = NEW_ARRAY(scratch, IrPosition, roots->count);
    Map names = {0};
    for (bool is_first = true, is_growing = true; is_growing; is_first = false) {
        is_growing = false;
        for (size_t i = 0; i < roots->count; i++) {
            CXCursor root = roots->items[i];
            IrPosition extent = extents[i] = is_first ? ast_position(lw, root) : extents[i];
            if (matters[i])
                continue;
            const char *text = extent.end_offset <= extent.file->text_length ? extent.file->text : NULL;
            matters[i] =
                !text || !extent.file->distance || names_any(text + extent.offset, text + extent.end_offset, &names) ||
                (is_first && (is_kernel(root) || mentions(text + extent.offset, extent.end_offset - extent.offset,
                                                          signs, COUNT_OF(signs))));
            const char *name = matters[i] ? ast_name(lw, root) : "";
            name += *name == '~';
            if (scan_name_length(name))
                *map_slot(scratch, &names, name, scan_name_length(name)) = roots;
            is_growing |= matters[i];
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < roots->count; i++)
        if (matters[i] || ast_exists(ast_child_of_kind(roots->items[i], CXCursor_CUDADeviceAttr)))
            roots->items[kept++] = roots->items[i];
    roots->count = kept;
}

typedef struct Candidate {
    size_t index;
    int distance;
    uint32_t bytes;
} Candidate;

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->distance != b->distance ? a->distance - b->distance : a->index < b->index ? 1 : -1;
}

// Among headers that are equally near, later ones come first: they build on the earlier.
void lower_limit_roots(Lowerer *lw, Cursors *roots) {
    drop_idle_host_functions(lw, roots);
    VECTOR(Candidate) candidates = {0};
    for (size_t i = 0; i < roots->count; i++) {
        IrPosition extent = ast_position(lw, roots->items[i]);
        if (extent.file->distance)
            PUSH(lw->unit->scratch, candidates,
                 (Candidate){i, extent.file->distance, extent.end_offset - extent.offset});
    }
    SORT(candidates, compare_candidates);
    size_t bytes = 0, kept = 0;
    FOR_EACH (candidate, candidates) {
        CXCursor *root = &roots->items[candidate->index];
        if (is_kernel(*root))
            continue;
        bytes += candidate->bytes;
        if (bytes > MOST_ROOT_BYTES)
            *root = clang_getNullCursor();
    }
    FOR_EACH (root, *roots)
        if (ast_exists(*root))
            roots->items[kept++] = *root;
    roots->count = kept;
}

static bool mentions_project(Lowerer *lw, CXType type) {
    type = lower_innermost_type(type);
    if (type.kind != CXType_Record)
        return false;
    CXCursor declaration = clang_getTypeDeclaration(type);
    bool *known = map_get_pointer(&lw->unit->mentions_project, ast_identity(declaration));
    if (known)
        return *known;
    known = NEW(lw->arena, bool);
    map_put_pointer(lw->arena, &lw->unit->mentions_project, ast_identity(declaration), known);
    *known = ast_origin(lw, declaration) == IR_PROJECT || lower_is_given_project_type(lw, declaration);
    for (int i = 0, count = clang_Type_getNumTemplateArguments(type); i < count && !*known; i++)
        *known = mentions_project(lw, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
    return *known;
}

// libclang gives no template arguments for a method or a pack, so the parameters' types are asked too.
bool lower_is_given_project_type(Lowerer *lw, CXCursor instance) {
    CXCursor parent = clang_getCursorSemanticParent(instance);
    if (ast_is_record(parent) ? mentions_project(lw, clang_getCursorType(parent))
                              : ast_is_function(parent) && lower_is_given_project_type(lw, parent))
        return true;
    if (!ast_is_function(instance))
        return false;
    for (int i = 0, count = clang_Cursor_getNumTemplateArguments(instance); i < count; i++)
        if (mentions_project(lw, clang_Cursor_getTemplateArgumentType(instance, (unsigned)i)))
            return true;
    for (int i = 0, count = clang_Cursor_getNumArguments(instance); i < count; i++)
        if (mentions_project(lw, clang_getCursorType(clang_Cursor_getArgument(instance, (unsigned)i))))
            return true;
    return false;
}
