// The commands that need neither the database nor a GPU. Each returns the exit status.
#pragma once

#include "analyzer/cli/database/database_commands.h"
#include "analyzer/cli/options/options.h"

ExitStatus command_check(Arena *arena, const Options *options);
ExitStatus command_doctor(Arena *arena, const Options *options);
ExitStatus command_rules(Arena *arena, const Options *options);
ExitStatus command_explain(Arena *arena, const Options *options);
ExitStatus command_help(Arena *arena);
ExitStatus command_version(Arena *arena);

static inline DatabaseSettings database_settings(const Options *options) {
    return (DatabaseSettings){.path = options->database,
                              .root = options->project_root,
                              .directory = options->working_directory,
                              .catalogue = options->catalogue,
                              .format = options->format,
                              .output = options->output,
                              .names_standard_output = options->names_standard_output,
                              .color = options->use_color};
}
