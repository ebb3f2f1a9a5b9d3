// What the writers of the output formats share.
#pragma once

#include "analyzer/base/map.h"
#include "reports/output.h"

#include <jansson.h>

typedef struct Writer {
    Arena *arena;
    Text *text;
    const Output *output;
    Map lines_by_path; // of StringList, read on first use
} Writer;

void write_text(Writer *writer);
void write_concise(Writer *writer);
void write_json(Writer *writer);
void write_sarif(Writer *writer);
void write_github(Writer *writer);
void write_gitlab(Writer *writer);
void write_markdown(Writer *writer);

// NULL if the file or the line cannot be read.
const char *writer_source_line(Writer *writer, const char *path, int line);

const char *writer_path_from_directory(const Writer *writer, const char *path);
const char *writer_path_from_root(const Writer *writer, const char *path);

// The place with an end, which is never before its start, and with columns that count characters instead of bytes.
Place writer_place_in_characters(Writer *writer, const Place *place);

// The message, witness and fix as one text, for formats that have a single field for them.
const char *writer_full_message(const Writer *writer, const Finding *finding, const char *separator);

// Jansson refuses strings that are not UTF-8, so these go through here.
json_t *writer_json_string(const Writer *writer, const char *string);
// Appends the document, and releases it.
void writer_append_json(Writer *writer, json_t *document);

// As in the JSON report. `status` may be NULL.
json_t *finding_object(const Writer *writer, const Finding *finding, const char *status);
// Adds the keys "kernels" and "causes" to `report`, and returns it.
json_t *with_coverage(const Writer *writer, json_t *report, const CoverageList *kernels);
