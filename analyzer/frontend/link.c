// Another file is found by its text, parsed with this file's flags as a unit of its own, and joined to this one by
// the symbols of its functions.
#include "analyzer/frontend/link.h"

#include "analyzer/base/path.h"
#include "analyzer/frontend/lower/symbol.h"
#include "analyzer/ir/surroundings.h"

#include <string.h>

// Other files take at most this many parses, and this fraction of the source that one file's parses may read. The count
// of headers takes in those of the system, since one file that uses Thrust costs as much as many that do not.
enum { MOST_OTHER_UNITS = 8, SHARE_OF_BYTES = 4, MOST_OTHER_HEADERS = 1500 };

typedef struct OtherFile {
    const char *path;
    Tokens tokens;
    Outline outline;
    bool is_included; // by this file, and so part of it already
    bool is_tried;
    ParsedUnit *unit; // NULL if it was not parsed
    ParseReport report;
} OtherFile;

typedef VECTOR(OtherFile *) OtherFiles;

struct Linker {
    IrSurroundings surroundings;
    Arena *arena;
    ParseRequest request;
    IrModule *module;
    OtherTargets *targets;
    ParseReport *report;
    Neighbours *neighbours;
    Map files, is_searched;
    Map definitions; // from a bare name to the IrFunctionList of the definitions in all units so far
    Map own_names;   // of those that are not in a header
    OtherFiles parsed;
    size_t bytes_read, headers_read;
};

static void list_definitions(Linker *linker, const IrModule *module) {
    FOR_EACH (function, module->functions) {
        IrFunctionList *list = map_get_string(&linker->definitions, (*function)->name);
        if (!list)
            map_put_string(linker->arena, &linker->definitions, (*function)->name,
                           list = NEW(linker->arena, IrFunctionList));
        PUSH(linker->arena, *list, *function);
        if (!(*function)->position.file->distance)
            map_put_string(linker->arena, &linker->own_names, (*function)->name, *function);
    }
}

static bool fits_budget(Linker *linker, const ParseRequest *request) {
    if (linker->parsed.count == MOST_OTHER_UNITS || linker->headers_read > MOST_OTHER_HEADERS)
        return false;
    Arena *scratch = arena_create();
    const Sources *sources = sources_load(scratch, request, &(const char *){NULL});
    size_t bytes = linker->bytes_read;
    for (size_t i = 0; sources && i < sources->all.count; i++)
        bytes += sources->all.items[i]->size;
    bool fits = sources && bytes <= request->recovery_bytes;
    linker->bytes_read = fits ? bytes : linker->bytes_read;
    for (size_t i = 0; sources && !fits && i < sources->all.count; i++)
        PUSH(linker->arena, linker->report->files_read, arena_strdup(linker->arena, sources->all.items[i]->path));
    arena_destroy(scratch);
    return fits;
}

static bool mentions_any(const Declaration *function, const Map *names) {
    for (const Token *at = function->body; at < function->last; at++)
        if (at->kind == TOKEN_WORD && map_get(names, at->text, at->length))
            return true;
    return false;
}

static bool is_kernel_or_host_template(const Declaration *function, const Token *name) {
    bool is_heavy = token_is(function->first, "template") && token_is(name - 1, "void");
    for (const Token *at = function->first; at < name; at++)
        is_heavy = (is_heavy || token_is(at, "__global__")) && !token_is(at, "__device__");
    return is_heavy && function->first == function->outermost;
}

// Most of a file's parse goes into instantiating its own kernels, so those, and the host templates that cannot lead to
// a function known so far, are cut down to declarations.
static const char *without_own_kernels(Linker *linker, const OtherFile *file) {
    Map leading = {0};
    for (size_t before = SIZE_MAX; before != leading.count;) {
        before = leading.count;
        FOR_EACH (function, file->outline) {
            const Token *name = function->body ? outline_function_name(function->first) : NULL;
            if (name && (mentions_any(function, &linker->own_names) || mentions_any(function, &leading)))
                *map_slot(linker->arena, &leading, name->text, name->length) = linker;
        }
    }
    char *text = arena_strdup(linker->arena, file->tokens.text);
    FOR_EACH (function, file->outline) {
        const Token *name = function->body ? outline_function_name(function->first) : NULL;
        if (!name || map_get(&leading, name->text, name->length) || !is_kernel_or_host_template(function, name))
            continue;
        // Directives stay, since they may define macros or close an #if that was opened outside.
        for (const Token *at = function->body; at <= function->last; at++)
            for (char *byte = text + (at->text - file->tokens.text), *end = byte + at->length; byte < end; byte++)
                *byte = *byte == '\n' ? '\n' : ' ';
        text[function->body->text - file->tokens.text] = ';';
    }
    return text;
}

static IrModule *module_of(Linker *linker, OtherFile *file) {
    ParseRequest request = linker->request;
    request.path = file->path;
    request.recovery_bytes /= SHARE_OF_BYTES;
    if (!file->is_tried && fits_budget(linker, &request)) {
        request.overlays = (OverlayList){0};
        PUSH(linker->arena, request.overlays, (Overlay){file->path, without_own_kernels(linker, file)});
        file->unit = frontend_parse_other(linker->arena, &request, &file->report);
    }
    if (!file->is_tried && file->unit) {
        PUSH(linker->arena, linker->parsed, file);
        linker->headers_read += file->report.files_read.count;
        string_list_extend(linker->arena, &linker->report->files_read, &file->report.files_read);
        string_list_extend(linker->arena, &linker->report->files_absent, &file->report.files_absent);
        string_list_extend(linker->arena, &linker->report->searched_names, &file->report.searched_names);
        string_list_sort_unique(&linker->report->files_read);
        frontend_module(file->unit)->surroundings = &linker->surroundings;
        list_definitions(linker, frontend_module(file->unit));
    }
    file->is_tried = true;
    return file->unit ? frontend_module(file->unit) : NULL;
}

// A method's file must name its class too.
static OtherFiles files_naming(Linker *linker, const IrFunction *function) {
    Arena *arena = linker->arena;
    ParseReport *report = linker->report;
    if (!map_get_string(&linker->is_searched, function->name))
        PUSH(arena, report->searched_words, function->name);
    map_put_string(arena, &linker->is_searched, function->name, function);
    StringList scopes = string_split(arena, function->qualified_name, ":");
    const char *owner = function->role != IR_PLAIN_FUNCTION && scopes.count > 1 ? scopes.items[scopes.count - 2] : "";
    StringList paths = neighbours_naming(linker->neighbours, linker->request.path, function->name);
    OtherFiles files = {0};
    FOR_EACH (path, paths) {
        const char *text = neighbour_text(linker->neighbours, *path);
        OtherFile *file = map_get_string(&linker->files, *path);
        if (!strstr(text, owner))
            continue;
        if (!file) {
            file = arena_copy(arena, &(OtherFile){*path, tokens_read(arena, text, strlen(text))}, sizeof *file);
            file->outline = outline_read(arena, &file->tokens);
            file->is_included = string_list_contains(&report->project_files, *path);
            map_put_string(arena, &linker->files, *path, file);
        }
        PUSH(arena, files, file);
    }
    return files;
}

static bool declares(const OtherFile *file, const char *name, bool with_body) {
    FOR_EACH (declaration, file->outline) {
        const Token *written = !declaration->body == !with_body ? outline_function_name(declaration->first) : NULL;
        if (written && token_is(written, name))
            return true;
    }
    return false;
}

static bool defines(const OtherFile *file, const char *name) {
    return !file->is_included && declares(file, name, true);
}

static bool uses(const OtherFile *file, const char *name) {
    FOR_EACH (declaration, file->outline)
        for (const Token *at = declaration->body; at && at < declaration->last; at++)
            if (token_is(at, name) && token_is_any(at + 1, "( < ) , ;"))
                return true;
    return false;
}

static bool are_same(IrSurroundings *self, IrFunction *first, IrFunction *second) {
    Arena *arena = ((Linker *)self)->arena;
    return first->module != second->module && lower_is_external(first) && lower_is_external(second) &&
           string_equals(lower_symbol(arena, first), lower_symbol(arena, second));
}

static IrFunction *known_definition(Linker *linker, IrFunction *declared) {
    const IrFunctionList *namesakes = map_get_string(&linker->definitions, declared->name);
    for (size_t i = 0; namesakes && i < namesakes->count; i++)
        if (are_same(&linker->surroundings, declared, namesakes->items[i]))
            return namesakes->items[i];
    return NULL;
}

// Of the .cu files that define the name, only the nearest count. If two of those define the function, neither does.
static IrFunction *find_definition(Linker *linker, IrFunction *declared) {
    OtherFiles files = files_naming(linker, declared);
    OtherFile *home = NULL;
    IrFunction *found = NULL;
    FOR_EACH (file, files) {
        if (home && neighbours_closeness((*file)->path, linker->request.path) <
                        neighbours_closeness(home->path, linker->request.path))
            break;
        IrModule *module =
            string_ends_with((*file)->path, ".cu") && defines(*file, declared->name) ? module_of(linker, *file) : NULL;
        for (size_t i = 0; module && i < module->functions.count; i++) {
            IrFunction *function = module->functions.items[i];
            if (!string_equals(function->name, declared->name) || !are_same(&linker->surroundings, declared, function))
                continue;
            if (home)
                return NULL;
            home = *file, found = function;
        }
    }
    return found;
}

static void link_function(IrSurroundings *self, IrFunction *declared) {
    Linker *linker = (Linker *)self;
    bool is_device_function = declared->is_device && !declared->is_kernel;
    // Host code is followed into other files only on the way up from this file's launches.
    if ((!is_device_function && declared->module == linker->module) || !lower_is_external(declared))
        return;
    IrFunction *definition = known_definition(linker, declared);
    if (is_device_function && (!definition || definition->module != linker->module))
        definition = find_definition(linker, declared);
    if (!definition || !ir_function_body(definition->module, definition))
        return;
    declared->definition = definition;
    declared->body = definition->body;
    declared->parameters = definition->parameters;
    declared->referenced = definition->referenced;
    declared->incomplete = definition->incomplete;
}

// In a tree of samples many files define `launch`, and a call means the one nearest to it.
static bool means_another(const OtherFiles *definers, const OtherFile *caller, const char *home) {
    FOR_EACH (other, *definers)
        if (*other == caller ||
            neighbours_closeness((*other)->path, caller->path) > neighbours_closeness(home, caller->path))
            return true;
    return false;
}

static IrModuleList find_callers(IrSurroundings *self, IrFunction *callee, bool *is_complete) {
    Linker *linker = (Linker *)self;
    const IrFile *home = callee->position.file;
    IrModuleList modules = {0};
    // What a header defines is checked with each file that includes it, under that file's calls.
    bool is_in_header = home->distance || path_is_header(home->path);
    if ((callee->module == linker->module && is_in_header) || !lower_is_external(callee) ||
        string_equals(callee->name, "main"))
        return modules;
    OtherFiles files = files_naming(linker, callee), definers = {0};
    FOR_EACH (file, files)
        if (!string_equals((*file)->path, home->path) && defines(*file, callee->name))
            PUSH(linker->arena, definers, *file);
    bool is_in_some_header = false;
    FOR_EACH (file, files)
        is_in_some_header =
            is_in_some_header || (path_is_header((*file)->path) &&
                                  (string_equals((*file)->path, home->path) || declares(*file, callee->name, false)));
    FOR_EACH (file, files) {
        // Without a declaration in sight, the same word means something else.
        if ((*file)->is_included || !uses(*file, callee->name) ||
            !(is_in_some_header || declares(*file, callee->name, false)) || means_another(&definers, *file, home->path))
            continue;
        IrModule *module = module_of(linker, *file);
        *is_complete = *is_complete && module;
        if (module)
            PUSH(linker->arena, modules, module);
    }
    return modules;
}

static IrOtherTarget compiled_away(IrSurroundings *self, const IrFunctionList *functions, bool is_idle) {
    return other_target_of_functions(((Linker *)self)->targets, functions, is_idle);
}

Linker *linker_create(Arena *arena, const ParseRequest *request, IrModule *module, OtherTargets *targets,
                      Neighbours *neighbours, ParseReport *report) {
    Linker *linker = NEW(arena, Linker);
    *linker = (Linker){
        {link_function, find_callers, are_same, compiled_away}, arena, *request, module, targets, report, neighbours};
    module->surroundings = &linker->surroundings;
    list_definitions(linker, module);
    return linker;
}

void linker_finish_report(Linker *linker) {
    ParseReport *report = linker->report;
    if (!report->searched_words.count)
        return;
    report->neighbours_stamp = neighbours_stamp(linker->neighbours, linker->request.path);
    report->neighbours_digest = neighbours_digest(linker->neighbours, linker->request.path, &report->searched_words);
}

void linker_close(Linker *linker) {
    FOR_EACH (file, linker->parsed)
        frontend_close((*file)->unit);
}
