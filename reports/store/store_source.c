// The source that the store keeps or compares. Hashing needs only the bytes, so a file is decoded when first quoted.
#include "reports/store/store_source.h"

#include "analyzer/base/file.h"
#include "analyzer/base/source_text.h"

#include <ctype.h>
#include <string.h>

enum { CONTEXT_LINES = 3, LONGEST_SPAN_LINES = 12, LONGEST_LINE_BYTES = 1000 };

typedef struct SourceFile {
    Text content;
    int64_t digest;
    const char *text;       // decoded; NULL until needed
    StringList line_starts; // into `text`
} SourceFile;

static SourceFile *read_file(SourceFiles *files, const char *path) {
    SourceFile *file = map_get_string(&files->by_path, path);
    if (file)
        return file;
    file = NEW(files->arena, SourceFile);
    map_put_string(files->arena, &files->by_path, path, file);
    if (file_is_regular(path) && !file_read(files->arena, path, &file->content))
        file->digest = (int64_t)hash_bytes(file->content.bytes, file->content.length);
    else
        file->text = "";
    return file;
}

static const SourceFile *decode_file(SourceFiles *files, const char *path) {
    SourceFile *file = read_file(files, path);
    if (file->text)
        return file;
    SourceText decoded;
    file->text =
        source_text_decode(files->arena, file->content.bytes, file->content.length, &decoded) ? "" : decoded.bytes;
    for (const char *line = file->text; *line; line += *line == '\n') {
        PUSH(files->arena, file->line_starts, line);
        line = strchrnul(line, '\n');
    }
    return file;
}

int64_t source_digest(SourceFiles *files, const char *path) {
    return read_file(files, path)->digest;
}

static void append_line(Text *text, const char *line) {
    size_t length = 0;
    while (length < LONGEST_LINE_BYTES && line[length] && line[length] != '\n')
        length++;
    while ((line[length] & 0xc0) == 0x80)
        length++;
    text_append_bytes(text, line, length);
    text_append(text, line[length] && line[length] != '\n' ? "...\n" : "\n");
}

static int last_line_around(const Place *place) {
    int span = place->end_line - place->line;
    return place->line + (span < 0 ? 0 : span > LONGEST_SPAN_LINES ? LONGEST_SPAN_LINES : span) + CONTEXT_LINES;
}

static const char *source_lines(SourceFiles *files, const char *path, int first, int last) {
    const SourceFile *file = decode_file(files, path);
    Text text = {.arena = files->arena};
    for (int line = first; line > 0 && line <= last && (size_t)line <= file->line_starts.count; line++)
        append_line(&text, file->line_starts.items[line - 1]);
    return text_string(&text);
}

const char *source_around(SourceFiles *files, const Place *place, int *first_line) {
    *first_line = place->line > CONTEXT_LINES ? place->line - CONTEXT_LINES : 1;
    return source_lines(files, place->path, *first_line, last_line_around(place));
}

bool source_around_holds(const Place *place, const char *path, int line) {
    return line >= place->line - CONTEXT_LINES && line <= last_line_around(place) && string_equals(place->path, path);
}

const char *source_line(SourceFiles *files, const char *path, int line) {
    return source_lines(files, path, line, line);
}

static const char *after_comment(const char *at) {
    if (at[1] == '/')
        return strchrnul(at, '\n');
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static bool word_is(const char *word, size_t length, const char *expected) {
    return strlen(expected) == length && memcmp(word, expected, length) == 0;
}

bool source_names_kernel(SourceFiles *files, const char *path, const char *name) {
    bool in_kernel_heading = false;
    for (const char *at = decode_file(files, path)->text; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] & 0x80)
            length++;
        if (in_kernel_heading && length && word_is(at, length, name))
            return true;
        if (word_is(at, length, "__global__"))
            in_kernel_heading = true;
        else if (*at == '{' || *at == ';')
            in_kernel_heading = false;
        at = at[0] == '/' && (at[1] == '/' || at[1] == '*') ? after_comment(at) : at + (length ? length : 1);
    }
    return false;
}
