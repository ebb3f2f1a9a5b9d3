// Source lines, paths, positions and JSON strings as every output format needs them.
#include "reports/formats/writer.h"

#include "analyzer/base/path.h"
#include "analyzer/base/source_text.h"
#include "reports/unicode.h"

static StringList *read_lines(Arena *arena, const char *path) {
    StringList *lines = NEW(arena, StringList);
    SourceText source;
    if (!source_text_read(arena, path, &source))
        *lines = string_lines(arena, source.bytes);
    return lines;
}

const char *writer_source_line(Writer *writer, const char *path, int line) {
    const Output *output = writer->output;
    if (output->read_line)
        return output->read_line(output->read_line_context, path, line);
    StringList *lines = map_get_string(&writer->lines_by_path, path);
    if (!lines) {
        lines = read_lines(writer->arena, path);
        map_put_string(writer->arena, &writer->lines_by_path, path, lines);
    }
    return line >= 1 && (size_t)line <= lines->count ? lines->items[line - 1] : NULL;
}

const char *writer_path_from_directory(const Writer *writer, const char *path) {
    return path_inside(writer->output->directory, path);
}

const char *writer_path_from_root(const Writer *writer, const char *path) {
    return path_inside(writer->output->root, path);
}

static int column_in_characters(Writer *writer, const char *path, int line, int byte_column) {
    const char *source = writer_source_line(writer, path, line);
    int column = byte_column;
    for (int at = 0; source && at < byte_column - 1 && source[at]; at++)
        if ((source[at] & 0xc0) == 0x80)
            column--;
    return column;
}

Place writer_place_in_characters(Writer *writer, const Place *place) {
    Place result = *place;
    result.line = place->line > 0 ? place->line : 1;
    result.column = column_in_characters(writer, place->path, place->line, place->column > 0 ? place->column : 1);
    result.end_column = column_in_characters(writer, place->path, place->end_line, place->end_column);
    if (result.end_line < result.line || result.end_column < 1 ||
        (result.end_line == result.line && result.end_column <= result.column)) {
        result.end_line = result.line;
        result.end_column = result.column + 1;
    }
    return result;
}

const char *writer_full_message(const Writer *writer, const Finding *finding, const char *separator) {
    Text message = {.arena = writer->arena};
    text_append(&message, finding->message);
    if (*finding->witness)
        text_format(&message, "%switness: %s", separator, finding->witness);
    if (*finding->fix)
        text_format(&message, "%sfix: %s", separator, finding->fix);
    return text_string(&message);
}

json_t *writer_json_string(const Writer *writer, const char *string) {
    json_t *value = json_string(string);
    return value ? value : json_string(unicode_repaired(writer->arena, string));
}

static int append_chunk(const char *bytes, size_t size, void *text) {
    text_append_bytes(text, bytes, size);
    return 0;
}

void writer_append_json(Writer *writer, json_t *document) {
    // ASCII only, so that a document printed to a terminal cannot steer it either.
    json_dump_callback(document, append_chunk, writer->text, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    text_append_char(writer->text, '\n');
    json_decref(document);
}
