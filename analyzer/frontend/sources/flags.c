#include "analyzer/frontend/sources/flags.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/source_text.h"
#include "analyzer/frontend/sources/toolkit.h"

#include <ctype.h>
#include <string.h>

// Lists and response files may hold each other, and themselves.
enum { NESTING_LIMIT = 8, RESPONSE_FILE_LIMIT = 256 };

typedef enum Meaning {
    INCLUDE_FOLDER,
    SYSTEM_FOLDER,
    FORCED_INCLUDE,
    MACRO,
    STANDARD,
    ARCHITECTURE,
    DEFAULT_STREAM,
    RESPONSE_FILE,
    HOST_FLAGS,
    UNUSED_VALUE, // listed so that its value is not taken for a flag
} Meaning;

// Each takes its value as the next word or after "=".
typedef struct KnownFlag {
    const char *name;
    Meaning meaning;
    const char *clang_name;
    bool may_be_joined; // as in -Iinclude
} KnownFlag;

static const KnownFlag known_flags[] = {
    {"-I", INCLUDE_FOLDER, "-I", true},
    {"--include-path", INCLUDE_FOLDER, "-I"},
    {"--include-directory", INCLUDE_FOLDER, "-I"},
    {"-isystem", SYSTEM_FOLDER, "-isystem", true},
    {"--system-include", SYSTEM_FOLDER, "-isystem"},
    {"-iquote", SYSTEM_FOLDER, "-iquote", true},
    {"-idirafter", SYSTEM_FOLDER, "-idirafter", true},
    {"-include-pch", UNUSED_VALUE},
    {"-include", FORCED_INCLUDE, "-include", true},
    {"--include", FORCED_INCLUDE, "-include"},
    {"--pre-include", FORCED_INCLUDE, "-include"},
    {"-imacros", FORCED_INCLUDE, "-imacros", true},
    {"-D", MACRO, "-D", true},
    {"--define-macro", MACRO, "-D"},
    {"-U", MACRO, "-U", true},
    {"--undefine-macro", MACRO, "-U"},
    {"-std", STANDARD},
    {"--std", STANDARD},
    {"-arch", ARCHITECTURE},
    {"--gpu-architecture", ARCHITECTURE},
    {"-gencode", ARCHITECTURE},
    {"--generate-code", ARCHITECTURE},
    {"--cuda-gpu-arch", ARCHITECTURE},
    {"--offload-arch", ARCHITECTURE},
    {"-default-stream", DEFAULT_STREAM},
    {"--default-stream", DEFAULT_STREAM},
    {"-fgpu-default-stream", DEFAULT_STREAM},
    {"@", RESPONSE_FILE, NULL, true},
    {"-optf", RESPONSE_FILE},
    {"--options-file", RESPONSE_FILE},
    {"-Xcompiler", HOST_FLAGS},
    {"--compiler-options", HOST_FLAGS},
    {"-Wp,", HOST_FLAGS, NULL, true},
    {"-o", UNUSED_VALUE},
    {"-MF", UNUSED_VALUE},
    {"-MT", UNUSED_VALUE},
    {"-MQ", UNUSED_VALUE},
    {"-Xptxas", UNUSED_VALUE},
    {"--ptxas-options", UNUSED_VALUE},
    {"-Xlinker", UNUSED_VALUE},
    {"--linker-options", UNUSED_VALUE},
    {"-Xnvlink", UNUSED_VALUE},
    {"-Xcudafe", UNUSED_VALUE},
    {"-Xfatbin", UNUSED_VALUE},
    {"-Xarchive", UNUSED_VALUE},
};

typedef struct Translation {
    Arena *arena;
    const char *directory;
    CompilerFlags *result;
    const char *fault;
    int depth, response_files;
} Translation;

static void translate_words(Translation *translation, const StringList *words);

static void note_fault(Translation *translation, const char *fault) {
    if (!translation->fault)
        translation->fault = fault;
}

bool flags_is_standard(const char *name) {
    static const char *const years[] = {"98", "03", "0x", "11", "1y", "14", "1z",
                                        "17", "2a", "20", "2b", "23", "2c", "26"};
    if (string_starts_with(name, "c++") || string_starts_with(name, "gnu++"))
        for (size_t i = 0; i < COUNT_OF(years); i++)
            if (string_equals(strchr(name, '+') + 2, years[i]))
                return true;
    return false;
}

StringList flags_split(Arena *arena, const char *command) {
    StringList words = {0};
    while (*command) {
        Text word = {.arena = arena};
        bool is_word = false;
        for (char quote = 0; *command && (quote || !isspace((unsigned char)*command)); command++) {
            if (*command == '\\' && command[1] && quote != '\'' && (!quote || strchr("\"\\$`\n", command[1]))) {
                if (*++command == '\n')
                    continue;
                text_append_char(&word, *command);
            } else if (quote ? *command == quote : *command == '"' || *command == '\'') {
                quote = (char)(quote ? 0 : *command);
            } else {
                text_append_char(&word, *command);
            }
            is_word = true;
        }
        if (is_word)
            PUSH(arena, words, text_string(&word));
        command += *command != '\0';
    }
    return words;
}

// nvcc reads most values as lists. A comma is kept if it is escaped, quoted or in parentheses.
static StringList split_at_commas(Arena *arena, const char *list) {
    StringList items = {0};
    while (*list) {
        Text item = {.arena = arena};
        bool is_quoted = false;
        for (int depth = 0; *list && (*list != ',' || is_quoted || depth > 0); list++) {
            list += list[0] == '\\' && list[1] == ',';
            is_quoted ^= *list == '"';
            depth += (*list == '(') - (*list == ')');
            text_append_char(&item, *list);
        }
        if (item.length)
            PUSH(arena, items, text_string(&item));
        list += *list == ',';
    }
    return items;
}

static bool starts_with_macro_name(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && !isdigit((unsigned char)*text) && (!*end || *end == '=' || *end == '(');
}

// `-DA,B=1` defines two macros, but `-DSIZES=1,2` can only mean one.
static void add_macros(Translation *translation, const char *flag, const char *value) {
    Arena *arena = translation->arena;
    StringList macros = split_at_commas(arena, value);
    FOR_EACH (macro, macros) {
        if (!starts_with_macro_name(*macro)) {
            macros.items[0] = value;
            macros.count = 1;
        }
    }
    FOR_EACH (macro, macros) {
        if (starts_with_macro_name(*macro))
            PUSH(arena, translation->result->flags, arena_format(arena, "%s%s", flag, *macro));
        else
            note_fault(translation, arena_format(arena, "%s needs a macro name, not '%s'", flag, *macro));
    }
}

static void add_path(Translation *translation, const KnownFlag *flag, const char *value) {
    Arena *arena = translation->arena;
    StringList *flags = &translation->result->flags;
    const char *path = path_resolve(arena, translation->directory, value);
    if (flag->meaning == FORCED_INCLUDE && !file_exists(path))
        path = value;
    // --cuda-path alone chooses the toolkit. Under -I, its headers would also pass for the project's.
    if (flag->meaning != FORCED_INCLUDE && toolkit_owns_folder(arena, path))
        return;
    if (flag->meaning == INCLUDE_FOLDER) {
        PUSH(arena, *flags, arena_format(arena, "-I%s", path));
    } else {
        PUSH(arena, *flags, flag->clang_name);
        PUSH(arena, *flags, path);
    }
}

static void add_paths(Translation *translation, const KnownFlag *flag, const char *value) {
    if (file_exists(path_join(translation->arena, translation->directory, value))) {
        add_path(translation, flag, value);
        return;
    }
    StringList paths = split_at_commas(translation->arena, value);
    FOR_EACH (path, paths)
        add_path(translation, flag, *path);
}

// __CUDA_ARCH__ follows the virtual architecture, so what stands after "code=" does not count.
static void add_architectures(Translation *translation, const char *value) {
    StringList parts = string_split(translation->arena, value, ",=[]\"' ");
    bool is_code = false;
    FOR_EACH (part, parts) {
        is_code = string_equals(*part, "code") || (is_code && !string_equals(*part, "arch"));
        Target target = target_parse(*part);
        if (target.number && !is_code)
            target_add(translation->arena, &translation->result->architectures, target);
    }
}

static void add_response_files(Translation *translation, const char *value) {
    Arena *arena = translation->arena;
    StringList names = split_at_commas(arena, value);
    FOR_EACH (name, names) {
        const char *path = path_join(arena, translation->directory, *name);
        SourceText text;
        const char *error = ++translation->response_files > RESPONSE_FILE_LIMIT ? "too many response files"
                                                                                : source_text_read(arena, path, &text);
        if (error) {
            note_fault(translation, arena_format(arena, "response file %s: %s", path, error));
            continue;
        }
        StringList words = flags_split(arena, text.bytes);
        translate_words(translation, &words);
    }
}

// nvcc preprocesses device code with the host compiler too, so its macros and folders count.
static void add_host_flags(Translation *translation, const char *value) {
    StringList words = {0}, groups = flags_split(translation->arena, value);
    FOR_EACH (group, groups) {
        StringList items = split_at_commas(translation->arena, *group);
        string_list_extend(translation->arena, &words, &items);
    }
    translate_words(translation, &words);
}

static void apply(Translation *translation, const KnownFlag *flag, const char *value) {
    Arena *arena = translation->arena;
    switch (flag->meaning) {
    case INCLUDE_FOLDER:
    case SYSTEM_FOLDER:
    case FORCED_INCLUDE:
        add_paths(translation, flag, value);
        break;
    case MACRO:
        add_macros(translation, flag->clang_name, value);
        break;
    case STANDARD:
        if (flags_is_standard(value))
            PUSH(arena, translation->result->flags, arena_format(arena, "-std=%s", value));
        break;
    case ARCHITECTURE:
        add_architectures(translation, value);
        break;
    case DEFAULT_STREAM:
        if (string_equals(value, "per-thread"))
            PUSH(arena, translation->result->flags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
        break;
    case RESPONSE_FILE:
        add_response_files(translation, value);
        break;
    case HOST_FLAGS:
        add_host_flags(translation, value);
        break;
    case UNUSED_VALUE:
        break;
    }
}

// Leaves *value NULL if the word does not hold it.
static const KnownFlag *recognise(const char *word, const char **value) {
    for (const KnownFlag *flag = known_flags; flag < known_flags + COUNT_OF(known_flags); flag++) {
        if (!string_starts_with(word, flag->name))
            continue;
        const char *rest = word + strlen(flag->name);
        if (!*rest || *rest == '=' || flag->may_be_joined) {
            *value = *rest ? rest + (*rest == '=') : NULL;
            return flag;
        }
    }
    return NULL;
}

// Clang hands the word after one of these to its front end, which reads it as if it stood alone.
static size_t next_word(const StringList *words, size_t at) {
    while (at < words->count &&
           (string_equals(words->items[at], "-Xclang") || string_equals(words->items[at], "-Xpreprocessor")))
        at++;
    return at;
}

static void translate_words(Translation *translation, const StringList *words) {
    if (translation->depth == NESTING_LIMIT) {
        note_fault(translation, "response files or flag lists are nested too deeply");
        return;
    }
    translation->depth++;
    for (size_t at = 0; at < words->count; at++) {
        const char *value = NULL;
        const KnownFlag *flag = recognise(words->items[at], &value);
        if (flag && !value) {
            at = next_word(words, at + 1);
            value = at < words->count ? words->items[at] : NULL;
        }
        if (flag && value && *value)
            apply(translation, flag, value);
        else if (flag && flag->meaning < HOST_FLAGS)
            note_fault(translation, arena_format(translation->arena, "%s needs a value", flag->name));
    }
    translation->depth--;
}

const char *flags_translate(Arena *arena, const StringList *words, const char *directory, CompilerFlags *flags) {
    Translation translation = {arena, directory, flags};
    translate_words(&translation, words);
    return translation.fault;
}

StringList flags_combine(Arena *arena, const StringList *preferred, const StringList *others) {
    StringList combined = {0};
    FOR_EACH (flag, *preferred)
        if (string_starts_with(*flag, "-I"))
            PUSH(arena, combined, *flag);
    string_list_extend(arena, &combined, others);
    FOR_EACH (flag, *preferred)
        if (!string_starts_with(*flag, "-I"))
            PUSH(arena, combined, *flag);
    return combined;
}

StringList flags_relocate(Arena *arena, const StringList *flags, const char *root, const char *copy) {
    StringList relocated = {0};
    FOR_EACH (flag, *flags) {
        const char *prefix = string_starts_with(*flag, "-I") ? "-I" : "", *path = *flag + strlen(prefix);
        const char *moved = path_is_under(root, path) ? path_absolute(arena, copy, path_inside(root, path)) : NULL;
        PUSH(arena, relocated, moved && file_exists(moved) ? arena_format(arena, "%s%s", prefix, moved) : *flag);
    }
    return relocated;
}
