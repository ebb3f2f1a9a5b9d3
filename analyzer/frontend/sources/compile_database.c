// Entries are translated only when a file asks for them, since a large project's database is mostly C++ that is never
// checked. Who includes a header is judged from the text of #include lines, whatever #if they stand under.
#include "analyzer/frontend/sources/compile_database.h"

#include "analyzer/base/file.h"
#include "analyzer/base/include_lines.h"
#include "analyzer/base/map.h"
#include "analyzer/base/path.h"
#include "analyzer/base/source_text.h"

#include <jansson.h>
#include <string.h>

typedef struct Move {
    const char *from, *to; // folders
} Move;

typedef VECTOR(Move) MoveList;

typedef struct Entry {
    const char *file, *directory;
    const char *command; // NULL if the entry came as `words`
    StringList words;
    size_t position;
    bool is_inner_step; // Bear may record the preprocessor runs that nvcc makes of the host compiler
    bool is_cuda, is_translated;
    MoveList moves; // for the paths in its command
    CompileCommand translated;
} Entry;

struct CompileDatabase {
    Arena *arena;
    const char *path;
    VECTOR(Entry) entries; // CUDA first, then by file
    size_t scanned;        // how many entries have had their includes followed
    Map includers;         // a header's path -> the first Entry that reaches it
};

const char *compile_database_find(Arena *arena, const char *root) {
    static const char *const places[] = {"compile_commands.json", "build/compile_commands.json"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (file_is_regular(path_join(arena, root, places[i])))
            return path_join(arena, root, places[i]);
    return NULL;
}

static bool compiles_cuda(const char *file, const char *line) {
    return string_ends_with(file, ".cu") || strstr(line, " -x cu") || strstr(line, " -xcuda") ||
           strstr(line, " -x=cu") || strstr(line, " --x=cu") || strstr(line, " --x cu");
}

static const char *read_entry(Arena *arena, const json_t *object, const char *folder, Entry *entry) {
    const char *file = json_string_value(json_object_get(object, "file"));
    const char *directory = json_string_value(json_object_get(object, "directory"));
    const char *command = json_string_value(json_object_get(object, "command"));
    const json_t *arguments = json_object_get(object, "arguments");
    if (!file)
        return "has no \"file\"";
    if (!command && !json_is_array(arguments))
        return "has neither \"command\" nor \"arguments\"";
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        if (!word)
            return "has an argument that is no string";
        PUSH(arena, entry->words, arena_strdup(arena, word));
    }
    entry->command = json_is_array(arguments) ? NULL : arena_strdup(arena, command);
    entry->directory = path_absolute(arena, folder, directory ? directory : ".");
    entry->file = path_resolve(arena, entry->directory, file);
    const char *line = entry->command ? entry->command : string_join(arena, &entry->words, " ");
    entry->is_cuda = compiles_cuda(entry->file, line);
    entry->is_inner_step = strstr(line, " -E ") && strstr(line, " -D__NVCC__");
    return NULL;
}

static int compare_entries(const void *left_entry, const void *right_entry) {
    const Entry *left = left_entry, *right = right_entry;
    int order = left->is_cuda != right->is_cuda ? right->is_cuda - left->is_cuda : strcmp(left->file, right->file);
    return order ? order : (left->position > right->position) - (left->position < right->position);
}

static const char *read_entries(CompileDatabase *database, const char *path, const json_t *array) {
    Arena *arena = database->arena;
    if (!json_is_array(array))
        return arena_format(arena, "%s: is not a list of compile commands", path);
    const char *folder = path_directory(arena, path);
    for (size_t i = 0; i < json_array_size(array); i++) {
        Entry entry = {.position = i};
        const char *fault = read_entry(arena, json_array_get(array, i), folder, &entry);
        if (fault)
            return arena_format(arena, "%s: entry %zu %s", path, i + 1, fault);
        if (!entry.is_inner_step)
            PUSH(arena, database->entries, entry);
    }
    SORT(database->entries, compare_entries);
    return NULL;
}

CompileDatabase *compile_database_load(Arena *arena, const char *path, const char **error) {
    CompileDatabase *database = NEW(arena, CompileDatabase);
    database->arena = arena;
    database->path = path;
    Arena *scratch = arena_create();
    Text bytes;
    SourceText text;
    const char *cause = file_read(scratch, path, &bytes);
    if (!cause)
        cause = source_text_decode(scratch, bytes.bytes, bytes.length, &text);
    if (cause) {
        *error = arena_format(arena, "%s: %s", path, cause);
    } else {
        json_error_t syntax;
        json_t *array = json_loadb(text.bytes, text.length, 0, &syntax);
        *error = array ? read_entries(database, path, array)
                       : arena_format(arena, "%s:%d: %s", path, syntax.line, syntax.text);
        json_decref(array);
    }
    arena_destroy(scratch);
    return *error ? NULL : database;
}

static const char *moved(Arena *arena, const MoveList *moves, const char *path) {
    FOR_EACH (move, *moves)
        if (path_is_under(move->from, path))
            return path_resolve(arena, move->to, path_inside(move->from, path));
    return path;
}

// The folder that, taken for `root`, makes the most entries name a file. NULL if none does.
static const char *original_root(const CompileDatabase *database, const char *root) {
    Arena *arena = database->arena;
    Map votes = {0};
    const char *best = NULL;
    size_t most = 0;
    FOR_EACH (entry, database->entries) {
        for (const char *slash = entry->file; slash; slash = strchr(slash + 1, '/')) {
            if (!file_is_regular(path_join(arena, root, slash + 1)))
                continue;
            size_t length = slash == entry->file ? 1 : (size_t)(slash - entry->file);
            size_t **count = (size_t **)map_slot(arena, &votes, entry->file, length);
            *count = *count ? *count : NEW(arena, size_t);
            if (++**count > most) {
                most = **count;
                best = arena_strndup(arena, entry->file, length);
            }
        }
    }
    return best;
}

// The database is written to the top of the build folder, which may have been anywhere.
static const char *original_build_folder(const CompileDatabase *database) {
    const char *folder = database->entries.items[0].directory;
    FOR_EACH (entry, database->entries)
        while (!path_is_under(folder, entry->directory))
            folder = path_directory(database->arena, folder);
    return folder;
}

const char *compile_database_fit(CompileDatabase *database, const char *root) {
    Arena *arena = database->arena;
    bool has_cuda = false, names_a_file = false;
    FOR_EACH (entry, database->entries) {
        bool exists = file_is_regular(entry->file);
        if (exists && path_is_under(root, entry->file))
            return NULL;
        has_cuda |= entry->is_cuda;
        names_a_file |= exists;
    }
    const char *original = original_root(database, root), *name = path_inside(root, database->path);
    if (!original)
        return has_cuda && !names_a_file
                   ? arena_format(arena, "%s lists no file of this project, so its flags may be wrong for them", name)
                   : NULL;
    MoveList moves = {0};
    PUSH(arena, moves, (Move){original, root});
    const char *build_folder = original_build_folder(database);
    if (!path_is_under(original, build_folder) && !file_exists(build_folder))
        PUSH(arena, moves, (Move){build_folder, path_directory(arena, database->path)});
    // Another checkout on this machine keeps its own entries, since its files may be named too.
    for (size_t i = 0, count = database->entries.count; i < count; i++) {
        if (file_is_regular(database->entries.items[i].file))
            PUSH(arena, database->entries, database->entries.items[i]);
        Entry *entry = &database->entries.items[i];
        entry->file = moved(arena, &moves, entry->file);
        entry->directory = moved(arena, &moves, entry->directory);
        entry->moves = moves;
    }
    SORT(database->entries, compare_entries);
    return arena_format(arena, "%s was made for %s, which is taken to be this project", name, original);
}

// A response file must be found before its flags can be moved.
static void move_response_files(Arena *arena, const MoveList *moves, StringList *words) {
    StringList result = {0};
    FOR_EACH (word, *words) {
        const char *path = strchr(*word, '/');
        const char *there = path && (path == *word || strchr("@=", path[-1])) ? moved(arena, moves, path) : NULL;
        bool is_moved = there && !string_starts_with(*word, "-D") && file_is_regular(there);
        PUSH(arena, result, is_moved ? arena_format(arena, "%.*s%s", (int)(path - *word), *word, there) : *word);
    }
    *words = result;
}

size_t compile_database_size(const CompileDatabase *database) {
    return database->entries.count;
}

// The compiler and any launcher before it are words that are no flags, so they drop out by themselves.
static CompileCommand translate(Arena *arena, Entry *entry) {
    if (!entry->is_translated) {
        entry->is_translated = true;
        StringList words = entry->command ? flags_split(arena, entry->command) : entry->words;
        if (entry->moves.count)
            move_response_files(arena, &entry->moves, &words);
        CompilerFlags *flags = &entry->translated.flags;
        entry->translated.fault = flags_translate(arena, &words, entry->directory, flags);
        FOR_EACH (move, entry->moves)
            flags->flags = flags_relocate(arena, &flags->flags, move->from, move->to);
    }
    return entry->translated;
}

static const char *find_header(Arena *arena, const char *name, const char *includer, const StringList *directories) {
    const char *found = path_real(arena, path_join(arena, path_directory(arena, includer), name));
    for (size_t i = 0; !found && i < directories->count; i++)
        found = path_real(arena, path_join(arena, directories->items[i], name));
    return found;
}

// Headers under -isystem are not followed: they do not lead back to the project.
static void follow_includes(CompileDatabase *database, Entry *entry) {
    Arena *scratch = arena_create();
    StringList flags = translate(database->arena, entry).flags.flags, directories = {0}, pending = {0};
    for (size_t i = 0; i < flags.count; i++) {
        if (string_starts_with(flags.items[i], "-I"))
            PUSH(scratch, directories, flags.items[i] + strlen("-I"));
        else if (string_equals(flags.items[i], "-iquote"))
            PUSH(scratch, directories, flags.items[++i]);
    }
    PUSH(scratch, pending, entry->file);
    while (pending.count) {
        const char *file = pending.items[--pending.count];
        StringList names = included_names(scratch, file);
        FOR_EACH (name, names) {
            const char *header = find_header(scratch, *name, file, &directories);
            if (header && !map_get_string(&database->includers, header)) {
                map_put_string(database->arena, &database->includers, header, entry);
                PUSH(scratch, pending, header);
            }
        }
    }
    arena_destroy(scratch);
}

static Entry *find_includer(CompileDatabase *database, const char *header) {
    while (!map_get_string(&database->includers, header) && database->scanned < database->entries.count &&
           database->entries.items[database->scanned].is_cuda)
        follow_includes(database, &database->entries.items[database->scanned++]);
    return map_get_string(&database->includers, header);
}

static Entry *find_nearest(CompileDatabase *database, const char *path) {
    Entry *nearest = NULL;
    size_t longest = 0;
    FOR_EACH (entry, database->entries) {
        size_t shared = 0;
        while (path[shared] && path[shared] == entry->file[shared])
            shared++;
        if (entry->is_cuda && shared > longest) {
            longest = shared;
            nearest = entry;
        }
    }
    return nearest;
}

// Commands that differ only in their targets become one.
static void add_command(Arena *arena, CompileCommandList *commands, CompileCommand command) {
    const char *flags = string_join(arena, &command.flags.flags, "\n");
    CompileCommand *same = NULL;
    FOR_EACH (listed, *commands)
        if (string_equals(string_join(arena, &listed->flags.flags, "\n"), flags))
            same = listed;
    if (!same) {
        PUSH(arena, *commands, (CompileCommand){{command.flags.flags}, command.fault});
        same = &commands->items[commands->count - 1];
    }
    FOR_EACH (architecture, command.flags.architectures)
        target_add(arena, &same->flags.architectures, *architecture);
}

CompileCommandList compile_database_commands(CompileDatabase *database, const char *path) {
    Arena *arena = database->arena;
    CompileCommandList commands = {0};
    FOR_EACH (entry, database->entries)
        if (string_equals(entry->file, path))
            add_command(arena, &commands, translate(arena, entry));
    if (commands.count)
        return commands;
    Entry *lender = find_includer(database, path);
    lender = lender ? lender : find_nearest(database, path);
    if (lender)
        add_command(arena, &commands, translate(arena, lender));
    return commands;
}

bool compile_database_builds_as_cuda(const CompileDatabase *database, const char *path) {
    const Entry wanted = {.file = path, .is_cuda = true};
    size_t low = 0, high = database->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_entries(&database->entries.items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < database->entries.count && database->entries.items[low].is_cuda &&
           string_equals(database->entries.items[low].file, path);
}
