#include "reports/named_lines.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 8 };

static bool has_name(const char *path, const char *name) {
    return path && string_equals(path_name(path), path_name(name));
}

static const char *file_named(const Finding *finding, const char *name) {
    FOR_EACH (edit, finding->edits)
        if (has_name(edit->path, name))
            return edit->path;
    FOR_EACH (place, finding->related)
        if (has_name(place->path, name))
            return place->path;
    FOR_EACH (step, finding->steps)
        if (has_name(step->path, name))
            return step->path;
    return has_name(finding->place.path, name) ? finding->place.path : NULL;
}

// 0 unless the word is a number, perhaps at the end of a sentence.
static int line_number(const char *word) {
    size_t digits = strspn(word, "0123456789");
    return digits <= MOST_DIGITS && !isalpha((unsigned char)word[digits]) ? (int)strtol(word, NULL, 10) : 0;
}

// The line that is named from word `at` on. Its path is NULL if there is none.
static Place line_named_at(Arena *arena, const Finding *finding, const StringList *words, size_t at) {
    const char *const *word = &words->items[at], *colon = strchr(*word, ':');
    size_t words_left = words->count - at;
    if (colon)
        return (Place){file_named(finding, arena_strndup(arena, *word, colon - *word)), line_number(colon + 1)};
    if (words_left < 2 || !string_equals(*word, "line"))
        return (Place){0};
    bool names_file = words_left >= 4 && string_equals(word[2], "of") && *path_suffix(word[3]);
    return (Place){names_file ? file_named(finding, word[3]) : finding->place.path, line_number(word[1])};
}

PlaceList lines_named_by_fix(Arena *arena, const Finding *finding) {
    PlaceList lines = {0};
    StringList words = string_split(arena, finding->fix, " ,;()'`");
    for (size_t at = 0; at < words.count; at++) {
        Place named = line_named_at(arena, finding, &words, at);
        bool is_wanted = named.path && named.line > 0;
        FOR_EACH (known, lines)
            is_wanted = is_wanted && !(known->line == named.line && string_equals(known->path, named.path));
        if (is_wanted)
            PUSH(arena, lines, named);
    }
    return lines;
}
