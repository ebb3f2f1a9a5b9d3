// The source lines of a finding, drawn in a margin with their places underlined and labelled.
#pragma once

#include "reports/formats/writer.h"

typedef enum Style {
    STYLE_NOTE,
    STYLE_WARNING,
    STYLE_ERROR,
    STYLE_MARGIN,
    STYLE_STRONG,
    STYLE_REMOVED,
    STYLE_ADDED
} Style;

Style severity_style(Severity severity);

// `string` must already be printable.
void write_styled(Writer *writer, Style style, const char *string);

// Draws every place of the finding but its calls. `margin` is the width of the widest line number.
void write_snippets(Writer *writer, const Finding *finding, int margin);

// Draws the finding's edits as a diff, if it has any.
void write_edits(Writer *writer, const Finding *finding, int margin);

// "path:line:column", printable.
const char *printable_position(const Writer *writer, const Place *place);
