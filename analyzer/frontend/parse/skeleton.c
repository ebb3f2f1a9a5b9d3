// Gives clang the unit's directives without its code or its system headers, and with a declaration at the start of each
// arm. The declarations that come out name the arms that were compiled.
#include "analyzer/frontend/parse/skeleton.h"

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/toolkit.h"

#include <inttypes.h>
#include <string.h>

static const char *file_name(Arena *arena, const Source *source) {
    return arena_format(arena, VIRTUAL_ROOT "skeleton/%" PRIxPTR, (uintptr_t)source);
}

static const char *arm_name(Arena *arena, const Source *source, unsigned line) {
    return arena_format(arena, "arm_%" PRIxPTR "_%u", (uintptr_t)source, line);
}

Tokens skeleton_read(Arena *arena, const Source *source) {
    SourceText text = source->text;
    if (source->is_third_party && source_text_read(arena, source->path, &text))
        text = source->text;
    return tokens_read(arena, text.bytes, text.length);
}

static void write_includes(Text *text, const Source *source, const Token *name) {
    FOR_EACH (include, source->includes) {
        bool is_meant = !name || (name->length == strlen(include->spelling) + 2 &&
                                  string_starts_with(name->text + 1, include->spelling));
        if (include->source && is_meant)
            text_format(text, "#include \"%s\"\n", file_name(text->arena, include->source));
        if (name && is_meant)
            return;
    }
}

static void add_file(Skeleton *skeleton, const char *name, const Text *text) {
    Arena *arena = skeleton->compiler->sources->arena;
    PUSH(arena, skeleton->files, (struct CXUnsavedFile){name, arena_strdup(arena, text_string(text)), text->length});
}

static void add_source(Skeleton *skeleton, const Source *source) {
    Text text = {.arena = arena_create()};
    Tokens tokens = source->tokens ? *source->tokens : skeleton_read(text.arena, source);
    FOR_EACH (hash, tokens.directives) {
        if (token_is_directive(hash, "include"))
            write_includes(&text, source, hash + 2);
        if (!token_is_directive(hash, "if ifdef ifndef elif else endif define undef") &&
            !(token_is_directive(hash, "pragma") && token_is(hash + 2, "once")))
            continue;
        const Token *last = hash;
        while (last[1].kind != TOKEN_END)
            last++;
        text_append_bytes(&text, hash->text, (size_t)(token_end(last) - hash->text));
        text_append_char(&text, '\n');
        if (token_is_directive(hash, "if ifdef ifndef elif else"))
            text_format(&text, "extern int %s;\n", arm_name(text.arena, source, hash->line));
    }
    add_file(skeleton, file_name(skeleton->compiler->sources->arena, source), &text);
    arena_destroy(text.arena);
}

// The first file stands for the prelude, with the macros that conditions ask about. The second is the target's.
static void add_files(Skeleton *skeleton) {
    const Sources *sources = skeleton->compiler->sources;
    long version = toolkit_version_number(sources->arena, skeleton->compiler->toolkit);
    Text text = {.arena = sources->arena};
    text_format(&text,
                "#define __CUDACC__ 1\n#define __NVCC__ 1\n#define CUDART_VERSION %ld\n#define CUDA_VERSION %ld\n"
                "#define __CUDACC_VER_MAJOR__ %ld\n#define __CUDACC_VER_MINOR__ %ld\n#define __CUDA_ARCH_LIST__ "
                "__CUDA_ARCH__\n",
                version, version, version / 1000, version % 1000 / 10);
    text_append(&text, include_directive(text.arena, VIRTUAL_ROOT "skeleton/target.h"));
    write_includes(&text, &sources->forced, NULL);
    text_format(&text, "#include \"%s\"\n", file_name(text.arena, sources->main));
    add_file(skeleton, VIRTUAL_ROOT "skeleton/entry.cu", &text);
    add_file(skeleton, VIRTUAL_ROOT "skeleton/target.h", &(Text){.arena = text.arena});
    FOR_EACH (source, sources->all)
        add_source(skeleton, *source);
}

typedef struct Listing {
    Arena *arena;
    Map *arms;
} Listing;

static enum CXChildVisitResult list_arm(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const Listing *listing = data;
    map_put_string(listing->arena, listing->arms, compiler_string(listing->arena, clang_getCursorSpelling(cursor)),
                   listing->arms);
    return CXChildVisit_Continue;
}

static const Map *live_arms(Skeleton *skeleton, Target target) {
    const Compiler *compiler = skeleton->compiler;
    Arena *arena = compiler->sources->arena;
    Map *arms = map_get(&skeleton->live_arms, &target, sizeof target);
    if (arms)
        return arms;
    *map_slot(arena, &skeleton->live_arms, &target, sizeof target) = arms = NEW(arena, Map);
    if (!skeleton->files.count)
        add_files(skeleton);
    const char *macros = target_macros(arena, target, &compiler->sources->search.other_flags);
    skeleton->files.items[1].Contents = macros, skeleton->files.items[1].Length = strlen(macros);
    StringList arguments = compiler->arguments;
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2(compiler->index, skeleton->files.items[0].Filename, arguments.items,
                                (int)arguments.count, skeleton->files.items, skeleton->files.count,
                                CXTranslationUnit_KeepGoing, &unit);
    if (unit)
        clang_visitChildren(clang_getTranslationUnitCursor(unit), list_arm, &(Listing){arena, arms});
    clang_disposeTranslationUnit(unit);
    return arms;
}

bool skeleton_compiles(Skeleton *skeleton, Target target, const Source *source, unsigned line) {
    return map_get_string(live_arms(skeleton, target), arm_name(skeleton->compiler->sources->arena, source, line));
}
