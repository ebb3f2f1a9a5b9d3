// The command line that makes clang read code as nvcc does, and the reading of its diagnostics.
#include "analyzer/frontend/parse/compiler.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/lower.h"
#include "analyzer/frontend/recovery/guess.h"
#include "analyzer/frontend/sources/respelling.h"

#include <stdlib.h>
#include <string.h>

// -fgpu-rdc is left out on purpose: under it, libclang 22 takes a launch in any lambda for one from the device.
static const char *const fixed_arguments[] = {
    "-xcuda",
    "--cuda-device-only",
    "--cuda-gpu-arch=sm_90", // every target is this one with other macros, so that they share precompiled headers
    "-nocudainc",
    "-nocudalib",
    ("--cuda-path=" VIRTUAL_ROOT), // keeps clang from looking for a toolkit of its own
    "-std=c++17",
    "-Wno-everything", // clang makes errors of several things that nvcc only warns about
    // With C++20's modules on, libclang 19 takes a precompiled __device__ overload for its host twin, and may crash.
    "-Xclang",
    "-fno-cxx-modules",
    "-ferror-limit=0",
    "-fno-spell-checking", // a misspelling that clang corrected would be analysed as something else
    "-fbracket-depth=1024",
    "-ftemplate-backtrace-limit=0",
    "-D__CSC_JOIN_(a,b)=a##b",
    "-D__CSC_JOIN(a,b)=__CSC_JOIN_(a,b)",
    ("-D" INSTANCE_NAME_MACRO "=__CSC_JOIN(" INSTANTIATION_PREFIX ",__COUNTER__)"),
};

static void add_option(Arena *arena, StringList *arguments, const char *option, const char *value) {
    PUSH(arena, *arguments, option);
    PUSH(arena, *arguments, value);
}

static void add_folders(Arena *arena, StringList *arguments, const char *option, const StringList *folders) {
    FOR_EACH (folder, *folders)
        add_option(arena, arguments, option, *folder);
}

// A file that keeps its CUDA code under `#if PROJECT_USE_CUDA` is only ever given to nvcc with that switch on. These
// come before the user's flags, which can undo them.
static void add_cuda_switches(Arena *arena, StringList *arguments, const Tokens *tokens) {
    static const char *const endings[] = {"USE_CUDA",    "HAVE_CUDA",    "HAS_CUDA",   "WITH_CUDA",
                                          "ENABLE_CUDA", "CUDA_ENABLED", "GOOGLE_CUDA"};
    bool is_condition = false;
    FOR_EACH (token, tokens->directives) {
        if (token[-1].kind == TOKEN_END)
            is_condition = token_is_directive(token, "if ifdef");
        for (size_t i = 0; is_condition && token->kind == TOKEN_WORD && i < COUNT_OF(endings); i++) {
            const char *flag = arena_format(arena, "-D%.*s", (int)token->length, token->text);
            if (string_ends_with(flag, endings[i]) && !string_list_contains(arguments, flag))
                PUSH(arena, *arguments, flag);
        }
    }
}

static StringList arguments_of(const Compiler *compiler) {
    Sources *sources = compiler->sources;
    Arena *arena = sources->arena;
    const SearchPath *search = &sources->search;
    StringList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(fixed_arguments); i++)
        PUSH(arena, arguments, fixed_arguments[i]);
    if (search->resource_directory)
        add_option(arena, &arguments, "-resource-dir", search->resource_directory);
    if (compiler->toolkit)
        PUSH(arena, arguments, "-DCUSYNCCHECK_TOOLKIT");
    add_folders(arena, &arguments, "-iquote", &search->quoted);
    if (!search->is_in_library)
        add_option(arena, &arguments, "-I", MODELLED_DIRECTORY);
    add_folders(arena, &arguments, "-I", &search->project);
    if (search->is_in_library) {
        add_option(arena, &arguments, "-I", MODELLED_DIRECTORY);
        PUSH(arena, arguments, "-D_CCCL_NO_SYSTEM_HEADER"); // or its headers call themselves the system's
    }
    add_option(arena, &arguments, "-I", FOUND_DIRECTORY);
    add_folders(arena, &arguments, "-isystem", &search->third_party);
    add_folders(arena, &arguments, "-isystem", &search->toolkit);
    if (search->sysroot) {
        add_option(arena, &arguments, "--sysroot", search->sysroot);
        add_option(arena, &arguments, "-stdlib++-isystem", path_join(arena, search->sysroot, SYSROOT_CXX_HEADERS));
        add_folders(arena, &arguments, "-idirafter", &search->machine);
    }
    add_option(arena, &arguments, "-idirafter", FALLBACK_DIRECTORY);
    add_cuda_switches(arena, &arguments, source_tokens(sources, sources->main));
    FOR_EACH (flag, search->other_flags) {
        // The prelude needs C++11, which takes nearly all older code.
        bool is_too_old = string_starts_with(*flag, "-std=") && (strstr(*flag, "98") || strstr(*flag, "03"));
        PUSH(arena, arguments, is_too_old ? "-std=c++11" : *flag);
    }
    return arguments;
}

Compiler compiler_create(Sources *sources, const ParseRequest *request) {
    Compiler compiler = {sources, clang_createIndex(0, getenv("CUSYNCCHECK_DIAGNOSTICS") != NULL), request->toolkit};
    compiler.arguments = arguments_of(&compiler);
    Target target = {request->architecture, request->variant};
    compiler.target_header = arena_format(sources->arena, VIRTUAL_ROOT "%s.h", target_name(sources->arena, target));
    sources_add_virtual(sources, compiler.target_header,
                        target_macros(sources->arena, target, &sources->search.other_flags));
    return compiler;
}

void compiler_destroy(Compiler *compiler) {
    clang_disposeIndex(compiler->index);
}

const char *compiler_string(Arena *arena, CXString string) {
    const char *bytes = clang_getCString(string);
    const char *copy = arena_strdup(arena, bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

const char *compiler_file_path(Arena *arena, CXFile file) {
    if (!file)
        return NULL;
    const char *name = compiler_string(arena, clang_getFileName(file));
    const char *path = string_starts_with(name, VIRTUAL_ROOT) ? NULL : path_real(arena, name);
    return path ? path : name;
}

static bool rejects_precompiled_header(Arena *arena, CXTranslationUnit unit) {
    bool is_rejected = false;
    // clang_getDiagnostic would build the whole set again for each one, as soon as any has a note.
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count && !is_rejected; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const char *category = compiler_string(arena, clang_getDiagnosticCategoryText(diagnostic));
        is_rejected = string_starts_with(category, "AST Deserialization");
        clang_disposeDiagnostic(diagnostic);
    }
    return is_rejected;
}

CXTranslationUnit compiler_parse(const Compiler *compiler, const char *path, const StringList *extra_arguments,
                                 unsigned options) {
    Arena *arena = compiler->sources->arena;
    StringList arguments = {0};
    FOR_EACH (argument, compiler->arguments)
        PUSH(arena, arguments, *argument);
    FOR_EACH (argument, *extra_arguments)
        PUSH(arena, arguments, *argument);
    UnsavedFiles files = sources_for_clang(compiler->sources);
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2(compiler->index, path, arguments.items, (int)arguments.count, files.items, files.count,
                                options | CXTranslationUnit_KeepGoing, &unit);
    if (unit && rejects_precompiled_header(arena, unit)) {
        clang_disposeTranslationUnit(unit);
        return NULL;
    }
    return unit;
}

typedef struct Describer {
    const Compiler *compiler;
    CXTranslationUnit unit;
    Reading *reading;
    Map paths; // by CXFile
    Map listed, user_files;
} Describer;

static const char *path_of(Describer *describer, CXFile file) {
    Arena *arena = describer->compiler->sources->arena;
    const char *path = map_get_pointer(&describer->paths, file);
    if (!path && file)
        map_put_pointer(arena, &describer->paths, file, path = compiler_file_path(arena, file));
    return path;
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    Describer *describer = data;
    const Sources *sources = describer->compiler->sources;
    const char *path = path_of(describer, file);
    if (!path || string_starts_with(path, VIRTUAL_ROOT) || map_get_string(&describer->listed, path))
        return;
    map_put_string(sources->arena, &describer->listed, path, path);
    PUSH(sources->arena, describer->reading->files, path);
    // Finding a file's own location is slow, and what a system header includes is one too.
    if (sources_project_file(sources, path) ||
        (depth && !clang_Location_isInSystemHeader(stack[0]) &&
         !clang_Location_isInSystemHeader(clang_getLocationForOffset(describer->unit, file, 0)))) {
        PUSH(sources->arena, describer->reading->user_files, path);
        map_put_string(sources->arena, &describer->user_files, path, path);
    }
}

static bool place_in_project(Describer *describer, CXSourceLocation location, Problem *problem) {
    CXFile file = NULL;
    clang_getFileLocation(location, &file, NULL, NULL, &problem->offset);
    problem->path = path_of(describer, file);
    return problem->path && map_get_string(&describer->user_files, problem->path);
}

static unsigned line_in_main_file(Describer *describer, CXSourceLocation location) {
    CXFile file = NULL;
    unsigned line = 0;
    clang_getFileLocation(location, &file, &line, NULL, NULL);
    return string_equals(path_of(describer, file), describer->compiler->sources->main->path) ? line : 0;
}

static void note_problem(Describer *describer, CXDiagnostic diagnostic) {
    Arena *arena = describer->compiler->sources->arena;
    Problem problem = {compiler_string(arena, clang_getDiagnosticSpelling(diagnostic))};
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) {
        const char *reason = strstr(problem.message, ": '");
        if (!reason || !string_ends_with(reason, DOUBT_MESSAGE))
            return;
        problem.message = reason + strlen(": ");
    }
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    CXFile file = NULL;
    clang_getSpellingLocation(location, &file, NULL, NULL, &problem.spelled_offset);
    problem.spelled_path = file ? path_of(describer, file) : "";
    bool is_placed = place_in_project(describer, location, &problem);
    problem.root_line = line_in_main_file(describer, location);
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0, count = notes ? clang_getNumDiagnosticsInSet(notes) : 0; i < count; i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        const char *text = compiler_string(arena, clang_getDiagnosticSpelling(note));
        const char *mismatch = strstr(text, "not viable: call to __");
        if (mismatch && !strstr(problem.message, ": call to __"))
            problem.message = arena_format(arena, "%s%s", problem.message, strchr(mismatch, ':'));
        // A brace that is never closed is missed at the end of the file, which lies in no function.
        if (is_placed && string_equals(text, "to match this '{'"))
            is_placed = place_in_project(describer, clang_getDiagnosticLocation(note), &problem);
        if (string_starts_with(text, "in instantiation of")) {
            problem.is_in_instantiation = true;
            problem.root_line = line_in_main_file(describer, clang_getDiagnosticLocation(note));
            is_placed = is_placed || place_in_project(describer, clang_getDiagnosticLocation(note), &problem);
        }
    }
    if (!is_placed)
        problem.path = "";
    PUSH(arena, describer->reading->problems, problem);
}

void compiler_describe(const Compiler *compiler, CXTranslationUnit unit, Reading *reading) {
    Describer describer = {compiler, unit, reading};
    FOR_EACH (path, reading->files)
        map_put_string(compiler->sources->arena, &describer.listed, *path, *path);
    FOR_EACH (path, reading->user_files)
        map_put_string(compiler->sources->arena, &describer.user_files, *path, *path);
    clang_getInclusions(unit, note_file, &describer);
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        note_problem(&describer, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
}
