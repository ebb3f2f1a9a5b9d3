#include "analyzer/cli/gate/gate_links.h"

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/outline.h"

#include <string.h>

// Names are kept as hashes, since a large tree has millions.
typedef struct Function {
    const char *path;
    uint64_t name;
    VECTOR(uint64_t) uses;
    bool is_device, is_static, is_inline;
} Function;

typedef VECTOR(const Function *) FunctionList;

struct Links {
    Arena *arena;
    FunctionList all;
    Map by_name, by_path; // of FunctionList
};

Links *links_create(Arena *arena) {
    return arena_copy(arena, &(Links){arena}, sizeof(Links));
}

static void add_to_list(Arena *arena, Map *lists, const void *key, size_t key_size, const Function *function) {
    FunctionList **list = (FunctionList **)map_slot(arena, lists, key, key_size);
    if (!*list)
        *list = NEW(arena, FunctionList);
    PUSH(arena, **list, function);
}

static FunctionList list_at(const Map *lists, const void *key, size_t key_size) {
    const FunctionList *list = map_get(lists, key, key_size);
    return list ? *list : (FunctionList){0};
}

static void add_function(Links *links, Arena *scratch, const char *path, const Declaration *declaration) {
    const Token *name = outline_function_name(declaration->first);
    Function *function = NEW(links->arena, Function);
    *function = (Function){path, name ? hash_bytes(name->text, name->length) : 0};
    for (const Token *at = declaration->first; name && at < name; at++) {
        function->is_device |= token_is(at, "__device__");
        function->is_static |= token_is(at, "static") && declaration->first == declaration->outermost;
        function->is_inline |= token_is_any(at, "inline __inline__ __forceinline__");
    }
    Map seen = {0};
    for (const Token *at = declaration->body; at < declaration->last; at++) {
        if (at->kind != TOKEN_WORD || !token_is_any(at + 1, "( < ) , ;") || map_get(&seen, at->text, at->length))
            continue;
        *map_slot(scratch, &seen, at->text, at->length) = function;
        PUSH(links->arena, function->uses, hash_bytes(at->text, at->length));
    }
    PUSH(links->arena, links->all, function);
    add_to_list(links->arena, &links->by_name, &function->name, sizeof function->name, function);
    add_to_list(links->arena, &links->by_path, path, strlen(path), function);
}

void links_add(Links *links, const char *path, const char *text, size_t length) {
    Arena *scratch = arena_create();
    Tokens tokens = tokens_read(scratch, text, length);
    Outline outline = outline_read(scratch, &tokens);
    FOR_EACH (declaration, outline)
        if (declaration->body)
            add_function(links, scratch, path, declaration);
    arena_destroy(scratch);
}

// A name that a file defines itself means that function, in a tree of samples that each have their `launch`.
static bool defines(const Links *links, const char *path, uint64_t name) {
    FunctionList own = list_at(&links->by_path, path, strlen(path));
    FOR_EACH (function, own)
        if ((*function)->name == name)
            return true;
    return false;
}

StringList links_device_users(const Links *links, const StringList *paths) {
    Map offered = {0};
    FOR_EACH (path, *paths) {
        FunctionList own =
            string_ends_with(*path, ".cu") ? list_at(&links->by_path, *path, strlen(*path)) : (FunctionList){0};
        FOR_EACH (function, own)
            if ((*function)->is_device && !(*function)->is_static && !(*function)->is_inline)
                add_to_list(links->arena, &offered, &(*function)->name, sizeof(uint64_t), *function);
    }
    StringList users = {0};
    for (size_t i = 0; offered.count && i < links->all.count; i++) {
        const Function *function = links->all.items[i];
        FOR_EACH (name, function->uses)
            if (map_get(&offered, name, sizeof *name) && !defines(links, function->path, *name))
                PUSH(links->arena, users, function->path);
    }
    string_list_sort_unique(&users);
    return users;
}

static bool is_header(const char *path) {
    static const char *const compiled[] = {".cu", ".cpp", ".cc", ".cxx", ".c"};
    for (size_t i = 0; i < COUNT_OF(compiled); i++)
        if (string_ends_with(path, compiled[i]))
            return false;
    return true;
}

static void visit(Arena *arena, Map *seen, FunctionList *queue, const Function *function) {
    if (map_get_pointer(seen, function))
        return;
    map_put_pointer(arena, seen, function, function);
    PUSH(arena, *queue, function);
}

StringList links_callees(const Links *links, const StringList *paths) {
    Arena *arena = links->arena;
    Map seen = {0}, followed = {0};
    FunctionList queue = {0};
    FOR_EACH (path, *paths) {
        FunctionList own = list_at(&links->by_path, *path, strlen(*path));
        FOR_EACH (function, own)
            visit(arena, &seen, &queue, *function);
    }
    StringList callees = {0};
    for (size_t i = 0; i < queue.count; i++) {
        const Function *caller = queue.items[i];
        FOR_EACH (name, caller->uses) {
            bool is_own = defines(links, caller->path, *name);
            if (!is_own && map_get(&followed, name, sizeof *name))
                continue;
            if (!is_own)
                *map_slot(arena, &followed, name, sizeof *name) = (void *)caller;
            FunctionList candidates = is_own ? list_at(&links->by_path, caller->path, strlen(caller->path))
                                             : list_at(&links->by_name, name, sizeof *name);
            FOR_EACH (at, candidates) {
                const Function *callee = *at;
                bool is_private = !is_header(callee->path) && (callee->is_static || callee->is_inline);
                if (callee->name != *name || (!is_own && is_private))
                    continue;
                visit(arena, &seen, &queue, callee);
                if (!is_own && !is_header(callee->path))
                    PUSH(arena, callees, callee->path);
            }
        }
    }
    string_list_sort_unique(&callees);
    return callees;
}
