// Draws source lines so that an underline stands below the bytes it means, whatever tabs, wide characters and control
// characters precede them. Very long lines are cut down to the part around their first mark.
#include "reports/formats/snippet.h"

#include "reports/formats/edit_lines.h"
#include "reports/unicode.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

enum { TAB_WIDTH = 4, LONGEST_LINE = 160, CONTEXT_BEFORE_MARK = 40 }; // the last two in bytes

static const char ellipsis[] = "...";

typedef struct Label {
    const Place *place;
    bool is_primary;
    bool is_in_primary_file;
    size_t order;
} Label;

typedef VECTOR(Label) LabelList;

// The part of a source line that is shown, in bytes.
typedef struct Window {
    const char *line;
    size_t start, end;
} Window;

Style severity_style(Severity severity) {
    return severity == SEVERITY_ERROR ? STYLE_ERROR : severity == SEVERITY_WARNING ? STYLE_WARNING : STYLE_NOTE;
}

void write_styled(Writer *writer, Style style, const char *string) {
    static const char *const codes[] = {[STYLE_NOTE] = "1;36",   [STYLE_WARNING] = "1;33", [STYLE_ERROR] = "1;31",
                                        [STYLE_MARGIN] = "1;34", [STYLE_STRONG] = "1",     [STYLE_REMOVED] = "31",
                                        [STYLE_ADDED] = "32"};
    if (writer->output->color)
        text_format(writer->text, "\033[%sm%s\033[0m", codes[style], string);
    else
        text_append(writer->text, string);
}

const char *printable_position(const Writer *writer, const Place *place) {
    const char *path = output_line_start(
        writer->arena, output_printable(writer->arena, writer_path_from_directory(writer, place->path)));
    return arena_format(writer->arena, "%s:%d:%d", path, place->line, place->column);
}

static size_t clamp(long value, size_t low, size_t high) {
    return value < (long)low ? low : (size_t)value > high ? high : (size_t)value;
}

static size_t start_of_character(const char *line, size_t at) {
    while (at > 0 && (line[at] & 0xc0) == 0x80)
        at--;
    return at;
}

static Window window_around(const char *line, const Place *place) {
    size_t length = strlen(line);
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    if (length <= LONGEST_LINE)
        return (Window){line, 0, length};
    size_t start = clamp((long)place->column - 1 - CONTEXT_BEFORE_MARK, 0, length - LONGEST_LINE);
    return (Window){line, start_of_character(line, start), start_of_character(line, start + LONGEST_LINE)};
}

// Appends the window up to byte `end`, and returns how many terminal cells that takes.
static int render(Text *text, Window window, size_t end) {
    int cells = 0;
    if (window.start) {
        text_append(text, ellipsis);
        cells = (int)strlen(ellipsis);
    }
    for (size_t at = window.start; at < end;) {
        Character character = unicode_next(window.line + at);
        size_t before = text->length;
        if (character.code == '\t') {
            text_format(text, "%*s", TAB_WIDTH - cells % TAB_WIDTH, "");
            cells += (int)(text->length - before);
        } else if (unicode_append_escape(text, character)) {
            cells += (int)(text->length - before);
        } else {
            text_append_bytes(text, window.line + at, character.size);
            int width = wcwidth((wchar_t)character.code);
            cells += width < 0 ? 1 : width;
        }
        at += character.size;
    }
    return cells;
}

static int cells_before(Arena *arena, Window window, long byte_column) {
    return render(&(Text){.arena = arena}, window, clamp(byte_column - 1, window.start, window.end));
}

static void write_margin(Writer *writer, int margin, int line) {
    Arena *arena = writer->arena;
    write_styled(writer, STYLE_MARGIN,
                 line ? arena_format(arena, "%*d |", margin, line) : arena_format(arena, "%*s |", margin, ""));
}

static void write_source_line(Writer *writer, int margin, int number, Window window) {
    write_margin(writer, margin, number);
    if (window.end > window.start)
        text_append_char(writer->text, ' ');
    render(writer->text, window, window.end);
    const char *rest = window.line + window.end;
    text_format(writer->text, "%s\n", rest[strspn(rest, " \t")] ? ellipsis : "");
}

// A place that runs on over further lines is underlined to the end of its first.
static void write_underline(Writer *writer, int margin, Window window, const Label *label, Style primary_style) {
    const Place *place = label->place;
    int from = cells_before(writer->arena, window, place->column);
    int to = cells_before(writer->arena, window, place->end_line > place->line ? INT_MAX : place->end_column);
    Text marks = {.arena = writer->arena};
    for (int cell = from; cell == from || cell < to; cell++)
        text_append_char(&marks, label->is_primary ? '^' : '-');
    if (*place->note)
        text_format(&marks, " %s", output_printable(writer->arena, place->note));
    write_margin(writer, margin, 0);
    text_format(writer->text, " %*s", from, "");
    write_styled(writer, label->is_primary ? primary_style : STYLE_MARGIN, text_string(&marks));
    text_append_char(writer->text, '\n');
}

// A single line between two that are shown takes no more room than the dots that would replace it.
static void write_gap(Writer *writer, int margin, const Place *above, const Place *below) {
    int distance = below->line - above->line;
    const char *between = distance == 2 ? writer_source_line(writer, above->path, above->line + 1) : NULL;
    if (between) {
        write_source_line(writer, margin, above->line + 1, window_around(between, &(Place){0}));
    } else if (distance > 1) {
        write_styled(writer, STYLE_MARGIN, ellipsis);
        text_append_char(writer->text, '\n');
    }
}

static void write_file_heading(Writer *writer, int margin, const Place *place, const char *note) {
    text_format(writer->text, "%*s", margin, "");
    write_styled(writer, STYLE_MARGIN, "-->");
    text_format(writer->text, " %s%s%s\n", printable_position(writer, place), *note ? ": " : "",
                output_printable(writer->arena, note));
}

static int compare_labels(const void *left_label, const void *right_label) {
    const Label *left = left_label, *right = right_label;
    if (left->is_in_primary_file != right->is_in_primary_file)
        return left->is_in_primary_file ? -1 : 1;
    int by_path = strcmp(left->place->path, right->place->path);
    if (by_path)
        return by_path;
    if (left->place->line != right->place->line)
        return left->place->line < right->place->line ? -1 : 1;
    if (left->place->column != right->place->column)
        return left->place->column < right->place->column ? -1 : 1;
    return left->order < right->order ? -1 : left->order > right->order;
}

static LabelList sorted_labels(Arena *arena, const Finding *finding) {
    LabelList labels = {0};
    PUSH(arena, labels, (Label){&finding->place, true, true, 0});
    FOR_EACH (place, finding->related)
        if (!place->is_call)
            PUSH(arena, labels, (Label){place, false, string_equals(place->path, finding->place.path), labels.count});
    SORT(labels, compare_labels);
    return labels;
}

static void write_empty_margin(Writer *writer, int margin) {
    write_margin(writer, margin, 0);
    text_append_char(writer->text, '\n');
}

void write_snippets(Writer *writer, const Finding *finding, int margin) {
    LabelList labels = sorted_labels(writer->arena, finding);
    const Place *above = NULL;
    Window window = {0};
    FOR_EACH (label, labels) {
        const Place *place = label->place;
        const char *line = writer_source_line(writer, place->path, place->line);
        if (!line) {
            if (!label->is_primary || *place->note)
                write_file_heading(writer, margin, place, place->note);
            continue;
        }
        bool starts_file = !above || !string_equals(above->path, place->path);
        if (starts_file) {
            if (above)
                write_empty_margin(writer, margin);
            if (!label->is_in_primary_file)
                write_file_heading(writer, margin, place, "");
            write_empty_margin(writer, margin);
        } else {
            write_gap(writer, margin, above, place);
        }
        if (starts_file || above->line != place->line || (long)place->column - 1 > (long)window.end) {
            window = window_around(line, place);
            write_source_line(writer, margin, place->line, window);
        }
        write_underline(writer, margin, window, label, severity_style(finding->severity));
        above = place;
    }
    if (above)
        write_empty_margin(writer, margin);
}

static void write_changed_line(Writer *writer, int margin, const EditLine *line, Window window) {
    Text text = {.arena = writer->arena};
    text_format(&text, "%*s %c ", margin, line->number ? arena_format(writer->arena, "%d", line->number) : "",
                line->mark);
    render(&text, window, window.end);
    write_styled(writer, line->mark == '+' ? STYLE_ADDED : STYLE_REMOVED, text_string(&text));
    text_append_char(writer->text, '\n');
}

void write_edits(Writer *writer, const Finding *finding, int margin) {
    EditLineList lines = edit_lines(writer, &finding->edits);
    Place above = {finding->place.path};
    FOR_EACH (line, lines) {
        Place place = {line->path, line->number, 1};
        if (!string_equals(above.path, line->path)) {
            above = (Place){line->path};
            write_file_heading(writer, margin, &(Place){line->path, line->number ? line->number : 1, 1}, "");
        }
        if (above.line && line->number)
            write_gap(writer, margin, &above, &place);
        if (line->number)
            above = place;
        if (line->mark == ' ')
            write_source_line(writer, margin, line->number, window_around(line->text, &place));
        else
            write_changed_line(writer, margin, line, (Window){line->text, 0, strlen(line->text)});
    }
}
