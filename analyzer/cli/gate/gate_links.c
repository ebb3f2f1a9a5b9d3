#include "analyzer/cli/gate/gate_links.h"

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/outline.h"

#include <string.h>

// Or a macro. Names are kept as hashes, since a large tree has millions.
typedef struct Function {
    const char *path;
    uint64_t name;
    VECTOR(uint64_t) uses;
    bool is_device;
    bool is_private;      // only a file that has its text can use it
    bool has_device_code; // it is device code, or launches some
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

static bool shows_device_code(const Token *at) {
    return token_is_triple(at, "<") || token_is_any(at, "__global__ __device__ thrust cub") ||
           token_starts_with(at, "cudaLaunch") || token_starts_with(at, "cuLaunch");
}

static void add_function(Links *links, Arena *scratch, const char *path, const Token *name,
                         const Declaration *declaration) {
    Function *function = NEW(links->arena, Function);
    *function = (Function){path, name ? hash_bytes(name->text, name->length) : 0,
                           .is_private = declaration->first != declaration->outermost};
    for (const Token *at = declaration->first; at < declaration->body; at++) {
        function->is_device |= token_is(at, "__device__");
        function->is_private |= token_is_any(at, "static inline __inline__ __forceinline__");
        function->has_device_code |= shows_device_code(at);
    }
    Map seen = {0};
    for (const Token *at = declaration->body; at < declaration->last; at++) {
        function->has_device_code |= shows_device_code(at);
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
            add_function(links, scratch, path, outline_function_name(declaration->first), declaration);
    FOR_EACH (hash, tokens.directives) {
        if (!token_is_directive(hash, "define") || hash[2].kind != TOKEN_WORD)
            continue;
        Declaration macro = {.first = hash + 3, .last = hash + 3, .body = hash + 3};
        while (macro.last->kind != TOKEN_END)
            macro.last++;
        add_function(links, scratch, path, hash + 2, &macro);
    }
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
            if ((*function)->is_device && !(*function)->is_private)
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

typedef struct Call {
    const Function *caller, *callee;
} Call;

typedef struct Walk {
    Arena *arena;
    const IncludeGraph *graph;
    Map seen, seen_files, includers_of;
    FunctionList queue;
    VECTOR(Call) calls;
} Walk;

static void visit(Walk *walk, const Function *function) {
    if (map_get_pointer(&walk->seen, function))
        return;
    map_put_pointer(walk->arena, &walk->seen, function, function);
    map_put_string(walk->arena, &walk->seen_files, function->path, function);
    PUSH(walk->arena, walk->queue, function);
}

// A function of a header, or a private one, counts if a file that the walk has come through includes it.
static bool is_within_reach(Walk *walk, const Function *function) {
    if (!is_header(function->path) && !function->is_private)
        return true;
    StringList *includers = map_get_string(&walk->includers_of, function->path);
    if (!includers) {
        const char *path = function->path;
        includers = NEW(walk->arena, StringList);
        *includers = include_graph_reaching(walk->graph, &(StringList){&path, 1, 1});
        map_put_string(walk->arena, &walk->includers_of, path, includers);
    }
    for (size_t i = !is_header(function->path); i < includers->count; i++)
        if (map_get_string(&walk->seen_files, includers->items[i]))
            return true;
    return false;
}

static void follow_calls(const Links *links, Walk *walk, const Function *caller) {
    FOR_EACH (name, caller->uses) {
        FunctionList namesakes = list_at(&links->by_name, name, sizeof *name);
        bool is_in_own_file = namesakes.count && defines(links, caller->path, *name);
        FOR_EACH (callee, namesakes) {
            bool is_called = string_equals((*callee)->path, caller->path) ||
                             ((!is_in_own_file || is_header((*callee)->path)) && is_within_reach(walk, *callee));
            if (!is_called)
                continue;
            visit(walk, *callee);
            PUSH(walk->arena, walk->calls, (Call){caller, *callee});
        }
    }
}

StringList links_callees(const Links *links, const IncludeGraph *graph, const StringList *paths) {
    Arena *arena = links->arena;
    Walk walk = {arena, graph};
    FOR_EACH (path, *paths) {
        FunctionList own = list_at(&links->by_path, *path, strlen(*path));
        FOR_EACH (function, own)
            visit(&walk, *function);
    }
    for (size_t i = 0; i < walk.queue.count; i++)
        follow_calls(links, &walk, walk.queue.items[i]);

    Map leads_to_device = {0};
    FOR_EACH (function, walk.queue)
        if ((*function)->has_device_code)
            map_put_pointer(arena, &leads_to_device, *function, *function);
    for (size_t count = 0; count != leads_to_device.count;) {
        count = leads_to_device.count;
        FOR_EACH (call, walk.calls)
            if (map_get_pointer(&leads_to_device, call->callee))
                map_put_pointer(arena, &leads_to_device, call->caller, call->caller);
    }
    StringList callees = {0};
    FOR_EACH (function, walk.queue)
        if (!is_header((*function)->path) && map_get_pointer(&leads_to_device, *function))
            PUSH(arena, callees, (*function)->path);
    string_list_sort_unique(&callees);
    return callees;
}
