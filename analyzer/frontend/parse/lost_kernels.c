// A kernel that is missing from the module is either in an inactive branch or lost to an error. Only the preprocessor
// can tell which, and only if it keeps a record that slows every parse, so it is asked in a parse of its own, in the
// rare case that the answer matters.
#include "analyzer/frontend/parse/lost_kernels.h"

#include "analyzer/base/text.h"

typedef struct Written {
    const Token *name;
    const Declaration *declaration;
} Written;

typedef VECTOR(Written) WrittenList;

typedef struct Search {
    const Compiler *compiler;
    const StringList *arguments;
    const Reading *reading;
    IrModule *module;
    Arena *arena;
    Map listed_lines; // the path and line of each kernel's name in the module
    CXTranslationUnit recorded;
} Search;

static const char *line_key(Arena *arena, const char *path, unsigned line) {
    return arena_format(arena, "%u:%s", line, path);
}

static WrittenList unlisted_kernels(Search *search, Source *source) {
    WrittenList kernels = {0};
    FOR_EACH (declaration, *source_outline(search->compiler->sources, source)) {
        const Token *qualifier = NULL;
        bool is_listed = false;
        for (const Token *at = declaration->first; declaration->body && at < declaration->body; at = token_skip(at)) {
            qualifier = token_is(at, "__global__") ? at : qualifier;
            is_listed |=
                qualifier && map_get_string(&search->listed_lines, line_key(search->arena, source->path, at->line));
        }
        const Token *name = qualifier && !is_listed ? outline_function_name(qualifier) : NULL;
        if (name)
            PUSH(search->arena, kernels, (Written){name, declaration});
    }
    return kernels;
}

// The directive that opens the innermost branch around a place, or NULL.
static const Token *enclosing_branch(const Tokens *tokens, const char *place) {
    const Token *at = tokens->directives.items;
    while (at + 1 < tokens->directives.items + tokens->directives.count && at[1].text <= place)
        at++;
    for (int depth = 0; at > tokens->directives.items; at--) {
        depth += token_is_directive(at, "endif") - token_is_directive(at, "if ifdef ifndef");
        if (depth < 0)
            return at;
    }
    return NULL;
}

// The #if whose outcome made the preprocessor skip a token, or NULL if it did not.
static const Token *skipping_branch(Search *search, Source *source, const Token *token) {
    const Tokens *tokens = source_tokens(search->compiler->sources, source);
    if (!enclosing_branch(tokens, token->text))
        return NULL;
    if (!search->recorded)
        search->recorded =
            compiler_parse(search->compiler, search->compiler->sources->entry, search->arguments,
                           CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
    CXFile file = search->recorded ? clang_getFile(search->recorded, source->path) : NULL;
    CXSourceRangeList *ranges = file ? clang_getSkippedRanges(search->recorded, file) : NULL;
    const Token *branch = NULL;
    for (unsigned i = 0; ranges && !branch && i < ranges->count; i++) {
        unsigned start, end, offset = token->text - tokens->text;
        clang_getFileLocation(clang_getRangeStart(ranges->ranges[i]), NULL, NULL, NULL, &start);
        clang_getFileLocation(clang_getRangeEnd(ranges->ranges[i]), NULL, NULL, NULL, &end);
        const Token *hash = start <= offset && offset < end ? tokens_at(tokens, start) : NULL;
        // A guarded header that is included again is skipped whole.
        if (hash && !(source->guard && token_is(hash + 2, source->guard)))
            branch = enclosing_branch(tokens, hash[1].text);
    }
    if (ranges)
        clang_disposeSourceRangeList(ranges);
    return branch;
}

static const char *directive_text(Arena *arena, const Token *hash) {
    Text text = {.arena = arena};
    text_append_char(&text, '#');
    for (const Token *at = hash + 1; at->kind != TOKEN_END; at++)
        text_format(&text, "%s%.*s", at > hash + 1 && at->text != at[-1].text + at[-1].length ? " " : "",
                    (int)at->length, at->text);
    return text_string(&text);
}

// The error in the kernel's declaration, else the last one before it, else any in its file. NULL if there is none.
static const Problem *likely_cause(const Search *search, const Source *source, const Declaration *declaration) {
    const Problem *cause = NULL;
    FOR_EACH (problem, search->reading->problems) {
        if (!string_equals(problem->path, source->path))
            continue;
        const char *place = source->text.bytes + problem->offset;
        if (declaration && place >= declaration->first->text)
            return place <= declaration->last->text || !cause ? problem : cause;
        cause = problem;
    }
    return cause;
}

// `target` is one that compiles it, or NULL if an error is to blame.
static void add_lost(Search *search, Source *source, Written kernel, const char *target) {
    Arena *arena = search->module->arena;
    const Token *name = kernel.name;

    IrFile file = {source->path, IR_PROJECT, source->text.bytes, source->text.length};
    uint32_t column = token_column(source->tokens, name), offset = name->text - source->text.bytes;
    const Problem *cause = likely_cause(search, source, kernel.declaration);
    unsigned line = 1;
    for (size_t i = 0; cause && i < cause->offset && i < source->text.length; i++)
        line += source->text.bytes[i] == '\n';
    IrPosition position = {arena_copy(arena, &file, sizeof file),
                           name->line,
                           column,
                           name->line,
                           column + name->length,
                           offset,
                           offset + name->length};
    const char *reason = target  ? arena_format(arena, "it is compiled only for other targets, such as %s", target)
                         : cause ? arena_format(arena, "line %u: %s", line, cause->message)
                                 : "its definition could not be parsed";
    PUSH(arena, search->module->lost_kernels,
         (IrLostKernel){token_string(arena, name), position, reason, target ? CAUSE_OTHER_TARGET : CAUSE_PARSE_ERROR,
                        target});
}

// The #if, #elif or #else that opens the innermost arm around a place, or NULL.
static const Token *enclosing_arm(const Tokens *tokens, const char *place) {
    const Token *arm = enclosing_branch(tokens, place), *end = tokens->directives.items + tokens->directives.count;
    int depth = 0;
    for (const Token *at = arm; at && at < end && (at->kind == TOKEN_END || at->text < place); at++) {
        depth += token_is_directive(at, "if ifdef ifndef") - token_is_directive(at, "endif");
        arm = depth == 1 && token_is_directive(at, "elif else") ? at : arm;
    }
    return arm;
}

static bool add_those_of_other_targets(Search *search, OtherTargets *targets) {
    Source *source = search->compiler->sources->main;
    size_t count = search->module->lost_kernels.count;
    WrittenList kernels = source->may_have_kernels ? unlisted_kernels(search, source) : (WrittenList){0};
    FOR_EACH (kernel, kernels) {
        const Token *arm = enclosing_arm(source->tokens, kernel->name->text);
        const char *target = arm ? other_target_of_arm(targets, source, arm) : NULL;
        if (target)
            add_lost(search, source, *kernel, target);
    }
    return search->module->lost_kernels.count > count;
}

const char *find_lost_kernels(const Compiler *compiler, const StringList *arguments, const Reading *reading,
                              OtherTargets *targets, IrModule *module) {
    Sources *sources = compiler->sources;
    Search search = {compiler, arguments, reading, module, sources->arena};
    bool main_has_kernels = false;
    FOR_EACH (function, module->functions) {
        const IrPosition *position = &(*function)->position;
        if ((*function)->is_kernel) {
            map_put_string(search.arena, &search.listed_lines,
                           line_key(search.arena, position->file->path, position->line), module);
            main_has_kernels |= string_equals(position->file->path, sources->main->path);
        }
    }
    main_has_kernels |= targets && add_those_of_other_targets(&search, targets);
    const Token *inactive = NULL;
    FOR_EACH (path, reading->user_files) {
        Source *source = sources_project_file(sources, *path);
        bool has_errors = source && likely_cause(&search, source, NULL);
        if (!source || !source->may_have_kernels || (!has_errors && (source != sources->main || main_has_kernels)))
            continue;
        WrittenList kernels = unlisted_kernels(&search, source);
        FOR_EACH (kernel, kernels) {
            const Token *branch = skipping_branch(&search, source, kernel->name);
            if (!branch)
                add_lost(&search, source, *kernel, NULL);
            if (source == sources->main)
                main_has_kernels |= !branch, inactive = inactive ? inactive : branch;
        }
    }
    clang_disposeTranslationUnit(search.recorded);
    return inactive && !main_has_kernels
               ? arena_format(search.arena,
                              "all kernels are in inactive branches, the first of them under %s (line %u)",
                              directive_text(search.arena, inactive), inactive->line)
               : NULL;
}
