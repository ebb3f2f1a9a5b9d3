#include "analyzer/base/include_lines.h"

#include "analyzer/base/source_text.h"
#include "analyzer/base/text.h"

#include <string.h>

StringList included_names(Arena *arena, const char *path) {
    StringList names = {0};
    Arena *scratch = arena_create();
    SourceText source;
    const char *at = source_text_read(scratch, path, &source) ? "" : source.bytes;
    while ((at = strchr(at, '#'))) {
        at += 1 + strspn(at + 1, " \t");
        if (!string_starts_with(at, "include"))
            continue;
        at += strcspn(at, "\"<\n");
        if (*at == '"' || *at == '<')
            PUSH(arena, names, arena_strndup(arena, at + 1, strcspn(at + 1, "\">\n")));
    }
    arena_destroy(scratch);
    return names;
}
