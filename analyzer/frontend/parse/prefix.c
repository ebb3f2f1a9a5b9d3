// Lists the leading includes depth first, each header after those that it leads with. Two files that spell their
// beginnings differently, one naming a common header and one reaching it through another, thus give the same layers.
#include "analyzer/frontend/parse/prefix.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"

#include <string.h>

// Weights are bytes of project code, or what takes about as long to parse.
enum { LAYER_WEIGHT = 300000, LIBRARY_WEIGHT = 300000, C_HEADER_WEIGHT = 10000, MOST_LAYERS = 6, DEEPEST_DESCENT = 64 };

typedef struct Planner {
    Sources *sources;
    Layers layers;
    Layer open;
    Map listed;  // Sources and system files that a layer includes
    Map weighed; // those that a layer may reach
} Planner;

static bool mark(Arena *arena, Map *marks, const char *path) {
    void **slot = map_slot(arena, marks, path, strlen(path));
    bool is_new = !*slot;
    *slot = marks;
    return is_new;
}

static size_t system_weight(const char *file) {
    const char *name = path_name(file);
    if (string_starts_with(file, MODELLED_DIRECTORY) || string_starts_with(file, FALLBACK_DIRECTORY) ||
        string_starts_with(name, "cuda_fp") || string_starts_with(name, "cuda_bf") || string_ends_with(name, ".hpp"))
        return LIBRARY_WEIGHT;
    bool wraps_c_header = name[0] == 'c' && !string_starts_with(name, "chrono") && !string_starts_with(name, "co");
    return *path_suffix(name) || wraps_c_header ? C_HEADER_WEIGHT : LIBRARY_WEIGHT;
}

static void weigh(Planner *planner, const Include *include) {
    Arena *arena = planner->sources->arena;
    if (include->system_file && mark(arena, &planner->weighed, include->system_file))
        planner->open.weight += system_weight(include->system_file);
    if (include->source && mark(arena, &planner->weighed, include->source->path)) {
        planner->open.weight += include->source->is_third_party ? C_HEADER_WEIGHT : include->source->text.length;
        PUSH(arena, planner->open.sources, include->source);
    }
}

static void add_include(Planner *planner, const Include *include) {
    PUSH(planner->sources->arena, planner->open.includes, include);
    size_t next = planner->open.sources.count;
    for (weigh(planner, include); next < planner->open.sources.count; next++)
        FOR_EACH (inner, planner->open.sources.items[next]->includes)
            weigh(planner, inner);
}

static void close_layer(Planner *planner, bool is_required) {
    planner->open.is_required = is_required;
    PUSH(planner->sources->arena, planner->layers, planner->open);
    planner->open = (Layer){0};
}

// A header's leading includes can be read before it only if they are sure to be read, and cannot tell the difference.
static bool can_descend(const Planner *planner, const Source *source) {
    if (source->is_third_party || source_is_cyclic(source))
        return false;
    FOR_EACH (flag, planner->sources->search.other_flags)
        if (source->guard && strstr(*flag, source->guard))
            return false;
    return !source->guard || map_get_string(&planner->sources->tested_macros, source->guard) == source;
}

// Returns false once something has been met that must stay ahead of all that follows.
static bool list_leading_includes(Planner *planner, const Source *includer, int depth) {
    FOR_EACH (include, includer->includes) {
        const Source *source = include->source;
        if (!include->is_leading || depth > DEEPEST_DESCENT || source == planner->sources->main)
            return false;
        const char *file = source ? source->path : include->system_file;
        if (!file || map_get_string(&planner->listed, file))
            continue;
        if (source && !source->is_guarded) {
            if (!can_descend(planner, source) || !list_leading_includes(planner, source, depth + 1) ||
                !source->has_only_includes)
                return false;
            continue;
        }
        if (source ? !source->is_balanced : string_ends_with(file, ".inc") || string_ends_with(file, ".def"))
            return false;
        // Whatever stops the descent is then read as part of the header itself.
        if (source && can_descend(planner, source))
            list_leading_includes(planner, source, depth + 1);
        mark(planner->sources->arena, &planner->listed, file);
        add_include(planner, include);
        if (source && planner->open.weight >= LAYER_WEIGHT && planner->layers.count < MOST_LAYERS - 1)
            close_layer(planner, false);
    }
    return true;
}

static Layers plan(Sources *sources, const IncludeList *libraries) {
    Planner planner = {sources};
    Include *prelude = NEW(sources->arena, Include);
    prelude->spelling = prelude->system_file = VIRTUAL_ROOT "prelude.h";
    add_include(&planner, prelude);
    planner.open.suits_any_target = true;
    close_layer(&planner, true);
    FOR_EACH (include, sources->forced.includes)
        add_include(&planner, include);
    if (planner.open.includes.count)
        close_layer(&planner, true);
    FOR_EACH (library, *libraries)
        if (mark(sources->arena, &planner.listed, (*library)->system_file))
            add_include(&planner, *library);
    if (planner.open.weight >= LAYER_WEIGHT) {
        planner.open.suits_any_target = !sources->forced.includes.count;
        close_layer(&planner, false);
    }
    if (can_descend(&planner, sources->main))
        list_leading_includes(&planner, sources->main, 0);
    if (planner.open.weight >= LAYER_WEIGHT)
        close_layer(&planner, false);
    return planner.layers;
}

static bool is_cxx_library(const Sources *sources, const Include *include) {
    return include->system_file && !strpbrk(include->spelling, "./") && !string_equals(include->spelling, "cassert") &&
           (strstr(include->system_file, "/c++/") ||
            (sources->search.sysroot && path_is_under(sources->search.sysroot, include->system_file)));
}

static int compare_spellings(const void *left, const void *right) {
    return strcmp((*(const Include *const *)left)->spelling, (*(const Include *const *)right)->spelling);
}

// The C++ library's headers that the layers up to the heaviest are sure to read. Read first and in sorted order, they
// make a layer that serves every target, and files that name some of them ahead of a common header.
static IncludeList libraries_ahead(Sources *sources, const Layers *layers) {
    IncludeList pending = {0}, libraries = {0};
    size_t count = 0, weight = 0;
    FOR_EACH (layer, *layers) {
        for (size_t i = 0; !layer->is_required && i < layer->includes.count; i++)
            PUSH(sources->arena, pending, layer->includes.items[i]);
        count = layer->weight > weight ? pending.count : count;
        weight += layer->is_required ? 0 : layer->weight;
    }
    pending.count = count;
    Map seen = {0};
    for (size_t next = 0; next < pending.count; next++) {
        const Source *source = pending.items[next]->source;
        if (is_cxx_library(sources, pending.items[next]))
            PUSH(sources->arena, libraries, pending.items[next]);
        if (!source || !mark(sources->arena, &seen, source->path))
            continue;
        // The library's names could then clash with the project's earlier than they really do.
        if (strstr(source->text.bytes, "using namespace std;"))
            return (IncludeList){0};
        FOR_EACH (include, source->includes)
            if (!include->is_conditional)
                PUSH(sources->arena, pending, include);
    }
    SORT(libraries, compare_spellings);
    return libraries;
}

Layers prefix_layers(Sources *sources) {
    Layers as_written = plan(sources, &(IncludeList){0});
    IncludeList libraries = libraries_ahead(sources, &as_written);
    return libraries.count ? plan(sources, &libraries) : as_written;
}

// These may be included in any order, unlike C headers, which macros often configure.
static bool is_library(const Include *include, const Map *files_read) {
    const char *file = include->system_file;
    if (!file || system_weight(file) < LIBRARY_WEIGHT || string_ends_with(file, ".hpp"))
        return false;
    return string_starts_with(file, VIRTUAL_ROOT) ? include->is_leading || string_starts_with(file, MODELLED_DIRECTORY)
                                                  : map_get_string(files_read, file) != NULL;
}

Layers prefix_with_libraries(Sources *sources, const Layers *layers, size_t count, const StringList *files_read) {
    Planner planner = {sources};
    for (size_t i = 0; i < count; i++)
        PUSH(sources->arena, planner.layers, layers->items[i]);
    Map read = {0};
    FOR_EACH (file, *files_read)
        mark(sources->arena, &read, *file);
    FOR_EACH (source, sources->all)
        FOR_EACH (include, (*source)->includes)
            if (!(*source)->is_third_party && map_get_string(&read, (*source)->path) && is_library(include, &read) &&
                mark(sources->arena, &planner.listed, include->system_file))
                add_include(&planner, include);
    if (planner.open.includes.count)
        close_layer(&planner, false);
    return planner.layers;
}
