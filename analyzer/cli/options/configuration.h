// Reads .cusynccheck.ini: the long options as `name = value` lines, with no sections.
#pragma once

#include "analyzer/cli/options/options.h"

// Applies the lines that suit options->command, and validates the rest. Paths and globs are relative to the project
// root. Returns NULL, or a message that opens with `name` and the line.
const char *configuration_apply(Arena *arena, const char *name, const char *text, Options *options);
