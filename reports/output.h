// Writes results in one of the output formats. Each format has a file of its own in reports/formats/.
#pragma once

#include "analyzer/base/text.h"
#include "reports/finding.h"

typedef enum OutputFormat {
    FORMAT_TEXT,
    FORMAT_CONCISE,
    FORMAT_JSON,
    FORMAT_SARIF,
    FORMAT_GITHUB,
    FORMAT_GITLAB,
    FORMAT_MARKDOWN,
} OutputFormat;

// Returns false for a name that is not that of a format, in small letters.
bool output_format_parse(const char *name, OutputFormat *format);

// Returns a line of source without its line end, or NULL if it is not known.
typedef const char *(*SourceLineReader)(void *context, const char *path, int line);

typedef struct Output {
    Results results;
    const char *const *statuses; // NULL, or the stored status of each finding
    RuleCatalogue rules;         // SARIF describes them
    const char *root;            // the project root: paths in SARIF, GitHub and GitLab output are relative to it
    const char *directory;       // the current folder: paths in text and JSON are relative to it
    bool color;
    bool is_incomplete;         // some file could not be checked
    StringList notices;         // about the run itself, for the formats that a pull request shows
    SourceLineReader read_line; // NULL reads the files on disk
    void *read_line_context;
} Output;

// Appends the whole document to `text`, and works in its arena.
void output_write(Text *text, OutputFormat format, const Output *output);

// Returns `string` as it is safe to print on one line of a terminal: control characters, direction overrides and bytes
// that are not UTF-8 are spelled out, as in "\x1b".
const char *output_printable(Arena *arena, const char *string);
// Returns printable text such that a GitHub runner does not take a line that starts with it for a command, as it does
// with "::name" after any white space.
const char *output_line_start(Arena *arena, const char *line);
