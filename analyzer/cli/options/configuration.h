// Reads .cusynccheck.ini: the long options as `name = value` lines, with no sections.
#pragma once

#include "analyzer/cli/options/option_table.h"

typedef struct ConfigurationEntry {
    const OptionSpec *spec;
    const char *key; // as written
    const char *value;
    int line;
} ConfigurationEntry;

typedef VECTOR(ConfigurationEntry) Configuration;

// Both return NULL, or a message that opens with `name` and the line.
const char *configuration_parse(Arena *arena, const char *name, const char *text, Configuration *configuration);
// Applies the entries that suit options->command, and validates the rest. Paths and globs are relative to the project
// root.
const char *configuration_apply(Arena *arena, const char *name, const Configuration *configuration, Options *options);

// The values of the option with this long name, in order.
StringList configuration_values(Arena *arena, const Configuration *configuration, const char *option);
