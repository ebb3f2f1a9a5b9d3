// Parses one file with libclang, against the embedded headers, and hands the unit to lowering.
#include "analyzer/frontend/frontend.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/source_text.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define EMBEDDED "analyzer/frontend/headers/"
#define VIRTUAL "/cusynccheck/"

struct ParsedUnit {
    CXIndex index;
    CXTranslationUnit unit;
    IrModule *module;
};

typedef struct Reading {
    Arena *arena;
    ParseReport *report;
    CXTranslationUnit unit;
} Reading;

static const char *take(Arena *arena, CXString string) {
    const char *bytes = clang_getCString(string);
    char *copy = arena_strdup(arena, bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

const char *frontend_version(Arena *arena) {
    return take(arena, clang_getClangVersion());
}

static const char *resource_directory(Arena *arena) {
    const char *version = strstr(frontend_version(arena), "version ");
    long major = version ? strtol(version + strlen("version "), NULL, 10) : 0;
    return arena_format(arena, "/usr/lib/llvm-%ld/lib/clang/%ld", major, major);
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Reading *reading = data;
    const char *path = take(reading->arena, clang_File_tryGetRealPathName(file));
    if (!*path || string_starts_with(path, VIRTUAL) || string_list_contains(&reading->report->files_read, path))
        return;
    PUSH(reading->arena, reading->report->files_read, path);
    if (!clang_Location_isInSystemHeader(clang_getLocationForOffset(reading->unit, file, 0)))
        PUSH(reading->arena, reading->report->project_files, path);
}

ParsedUnit *frontend_parse(Arena *arena, const ParseRequest *request, ParseReport *report, const char **error) {
    SourceText text;
    *error = source_text_read(arena, request->path, &text);
    if (*error)
        return NULL;
    VECTOR(struct CXUnsavedFile) files = {0};
    PUSH(arena, files, (struct CXUnsavedFile){request->path, text.bytes, text.length});
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (string_starts_with(file->path, EMBEDDED))
            PUSH(arena, files,
                 (struct CXUnsavedFile){arena_format(arena, VIRTUAL "%s", file->path + strlen(EMBEDDED)), file->bytes,
                                        file->size});
    const char *fixed[] = {"-xcuda",
                           "--cuda-device-only",
                           "-nocudainc",
                           "-nocudalib",
                           "-std=c++17",
                           "-w",
                           "-ferror-limit=0",
                           "-Xclang",
                           "-target-sdk-version=12.8",
                           "-resource-dir",
                           resource_directory(arena),
                           arena_format(arena, "--cuda-gpu-arch=sm_%d", request->architecture),
                           "-isystem",
                           "/cusynccheck/modelled",
                           "-idirafter",
                           "/cusynccheck/fallback",
                           "-include",
                           "/cusynccheck/prelude.h"};
    StringList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        PUSH(arena, arguments, fixed[i]);
    if (request->toolkit) {
        PUSH(arena, arguments, "-DCUSYNCCHECK_TOOLKIT");
        PUSH(arena, arguments, arena_format(arena, "-isystem%s/include", request->toolkit));
        PUSH(arena, arguments, arena_format(arena, "-isystem%s/include/cccl", request->toolkit));
    } else {
        PUSH(arena, arguments, "-isystem" VIRTUAL "builtin");
    }
    FOR_EACH (flag, request->flags)
        PUSH(arena, arguments, *flag);
    ParsedUnit *parsed = NEW(arena, ParsedUnit);
    parsed->index = clang_createIndex(0, 0);
    if (clang_parseTranslationUnit2(parsed->index, request->path, arguments.items, (int)arguments.count, files.items,
                                    files.count, CXTranslationUnit_KeepGoing, &parsed->unit) != CXError_Success) {
        clang_disposeIndex(parsed->index);
        *error = "libclang could not parse it";
        return NULL;
    }
    clang_getInclusions(parsed->unit, note_file, &(Reading){arena, report, parsed->unit});
    LowerRequest lowering = {parsed->unit, VIRTUAL "modelled"};
    for (unsigned i = 0, count = clang_getNumDiagnostics(parsed->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parsed->unit, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && !clang_Location_isInSystemHeader(location))
            PUSH(arena, lowering.errors, (ParseError){location, take(arena, clang_getDiagnosticSpelling(diagnostic))});
        clang_disposeDiagnostic(diagnostic);
    }
    parsed->module = lower_unit(arena, &lowering);
    parsed->module->architecture = request->architecture;
    return parsed;
}

IrModule *frontend_module(ParsedUnit *unit) {
    return unit->module;
}

void frontend_close(ParsedUnit *unit) {
    clang_disposeTranslationUnit(unit->unit);
    clang_disposeIndex(unit->index);
}
