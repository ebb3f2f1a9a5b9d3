#include "analyzer/cli/fix/edited_file.h"

#include "analyzer/base/file.h"

#include <iconv.h>
#include <string.h>
#include <sys/stat.h>

enum { CONTEXT_LINES = 3, WIDEST_CHARACTER = 4 };

// A line with its end, in the file's encoding.
typedef struct SavedLine {
    const char *bytes;
    size_t length, end_length;
} SavedLine;

typedef VECTOR(SavedLine) SavedLines;

static bool append_encoded(Text *text, const char *encoding, const char *string) {
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if ((ssize_t)converter == -1)
        return false;
    size_t input_left = strlen(string), capacity = input_left * WIDEST_CHARACTER + 1, output_left = capacity;
    char *input = (char *)string, *start = arena_alloc(text->arena, capacity), *output = start;
    bool is_valid = iconv(converter, &input, &input_left, &output, &output_left) != (size_t)-1;
    iconv_close(converter);
    text_append_bytes(text, start, capacity - output_left);
    return is_valid;
}

static Text encoded(Arena *arena, const char *encoding, const char *string) {
    Text text = {.arena = arena};
    return append_encoded(&text, encoding, string) ? text : (Text){0};
}

static bool has_at(const Text *text, size_t at, const Text *part) {
    return part->length && part->length <= text->length - at && !memcmp(text->bytes + at, part->bytes, part->length);
}

static SavedLines split_lines(Arena *arena, const Text *bytes, const char *encoding) {
    const Text ends[] = {encoded(arena, encoding, "\r\n"), encoded(arena, encoding, "\n"),
                         encoded(arena, encoding, "\r")};
    size_t start = 0, unit = ends[1].length ? ends[1].length : 1;
    SavedLines lines = {0};
    for (size_t at = 0; at < bytes->length;) {
        size_t end_length = 0;
        for (size_t i = 0; i < COUNT_OF(ends) && !end_length; i++)
            end_length = has_at(bytes, at, &ends[i]) ? ends[i].length : 0;
        at += end_length ? end_length : unit;
        if (end_length) {
            PUSH(arena, lines, (SavedLine){bytes->bytes + start, at - start, end_length});
            start = at;
        }
    }
    PUSH(arena, lines, (SavedLine){bytes->bytes + start, bytes->length - start});
    return lines;
}

// A new line ends as its neighbour does. The result is decoded again, and must be the text that was verified.
static const char *edited_bytes(Arena *arena, const OpenFile *file, Text *bytes) {
    SavedLines saved = split_lines(arena, &file->bytes, file->encoding);
    Text mark = encoded(arena, file->encoding, "\xef\xbb\xbf"), plain_end = encoded(arena, file->encoding, "\n");
    SavedLine model =
        saved.count > 1 ? saved.items[0] : (SavedLine){plain_end.bytes, plain_end.length, plain_end.length};
    *bytes = (Text){.arena = arena};
    bool is_valid = saved.count == file->original.lines.count;
    if (has_at(&file->bytes, 0, &mark) && file->edited.lines.items[0].is_changed)
        text_append_bytes(bytes, mark.bytes, mark.length);
    for (size_t i = 0; is_valid && i < file->edited.lines.count; i++) {
        const DraftLine *line = &file->edited.lines.items[i];
        const SavedLine *own = line->origin ? &saved.items[line->origin - 1] : &model;
        model = own->end_length ? *own : model;
        if (!line->is_changed) {
            text_append_bytes(bytes, own->bytes, own->length);
            continue;
        }
        is_valid = append_encoded(bytes, file->encoding, line->text);
        if (i + 1 < file->edited.lines.count)
            text_append_bytes(bytes, model.bytes + model.length - model.end_length, model.end_length);
    }
    SourceText decoded;
    is_valid = is_valid && !source_text_decode(arena, bytes->bytes, bytes->length, &decoded) &&
               string_equals(decoded.bytes, draft_text(arena, &file->edited));
    return is_valid ? NULL : arena_format(arena, "the edits cannot be written in its encoding, %s", file->encoding);
}

static bool is_before(struct timespec early, struct timespec late) {
    return early.tv_sec < late.tv_sec || (early.tv_sec == late.tv_sec && early.tv_nsec < late.tv_nsec);
}

// The bytes tell of a change since the file was opened for editing, and its time of one before that. A time in the
// future is only another machine's clock.
static bool has_changed(Arena *arena, const OpenFile *file, struct timespec run_began) {
    Text bytes;
    struct stat status;
    struct timespec now;
    if (file_read(arena, file->original.path, &bytes) || stat(file->original.path, &status) != 0)
        return true;
    clock_gettime(CLOCK_REALTIME, &now);
    return bytes.length != file->bytes.length || !has_at(&bytes, 0, &file->bytes) ||
           (is_before(run_began, status.st_mtim) && is_before(status.st_mtim, now));
}

const char *edited_file_save(Arena *arena, const OpenFile *file, struct timespec run_began) {
    Text bytes;
    const char *error = edited_bytes(arena, file, &bytes);
    if (!error && has_changed(arena, file, run_began))
        error = "it changed during the run";
    return error ? error : file_write_atomic(file->original.path, bytes.bytes, bytes.length);
}

// The last piece of a file that ends its last line is no line.
static size_t line_count(const SavedLines *lines) {
    return lines->count - !lines->items[lines->count - 1].length;
}

static void append_lines(Text *diff, char sign, const SavedLines *lines, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        text_append_char(diff, sign);
        text_append_bytes(diff, lines->items[i].bytes, lines->items[i].length);
        if (!lines->items[i].end_length)
            text_append(diff, "\n\\ No newline at end of file\n");
    }
}

static size_t end_of(const Hunk *hunk) {
    return (size_t)hunk->line - 1 + hunk->removed.count;
}

// Hunks whose context would touch go under one heading. Positions count from 0.
static void append_hunks(Text *diff, const HunkList *hunks, const SavedLines *old, const SavedLines *new) {
    size_t old_at = 0, new_at = 0;
    for (size_t i = 0; i < hunks->count;) {
        size_t old_first = (size_t)hunks->items[i].line - 1;
        old_first -= old_first < CONTEXT_LINES ? old_first : CONTEXT_LINES;
        size_t new_first = new_at + old_first - old_at;
        Text body = {.arena = diff->arena};
        old_at = old_first, new_at = new_first;
        do {
            const Hunk *hunk = &hunks->items[i++];
            size_t start = (size_t)hunk->line - 1;
            append_lines(&body, ' ', old, old_at, start);
            append_lines(&body, '-', old, start, end_of(hunk));
            new_at += start - old_at;
            append_lines(&body, '+', new, new_at, new_at + hunk->added.count);
            old_at = end_of(hunk), new_at += hunk->added.count;
        } while (i < hunks->count && (size_t)hunks->items[i].line - 1 <= old_at + CONTEXT_LINES + CONTEXT_LINES);
        size_t trailing = line_count(old) - old_at < CONTEXT_LINES ? line_count(old) - old_at : CONTEXT_LINES;
        append_lines(&body, ' ', old, old_at, old_at + trailing);
        old_at += trailing, new_at += trailing;
        text_format(diff, "@@ -%zu,%zu +%zu,%zu @@\n", old_first + 1, old_at - old_first, new_first + 1,
                    new_at - new_first);
        text_append_bytes(diff, body.bytes, body.length);
    }
}

static SavedLines decoded_lines(Arena *arena, const Draft *draft) {
    Text text = {.arena = arena};
    text_append(&text, draft_text(arena, draft));
    return split_lines(arena, &text, "UTF-8");
}

const char *edited_file_diff(Text *diff, const OpenFile *file, const char *name) {
    Arena *arena = diff->arena;
    Text bytes;
    const char *error = edited_bytes(arena, file, &bytes);
    if (error)
        return error;
    SavedLines old = split_lines(arena, &file->bytes, file->encoding), new = split_lines(arena, &bytes, file->encoding);
    // `patch` takes neither wide characters nor lines that end in a lone CR. Such a file's diff is only for reading.
    if (memchr(bytes.bytes, 0, bytes.length) || !memchr(bytes.bytes, '\n', bytes.length))
        old = decoded_lines(arena, &file->original), new = decoded_lines(arena, &file->edited);
    // A tab ends a name that has blanks in it.
    const char *after_name = strchr(name, ' ') ? "\t" : "";
    text_format(diff, "--- a/%s%s\n+++ b/%s%s\n", name, after_name, name, after_name);
    HunkList hunks = draft_hunks(arena, &file->original, &file->edited);
    append_hunks(diff, &hunks, &old, &new);
    return NULL;
}
