// Every command and option, described once for the command line, the configuration file and --help.
#pragma once

#include "analyzer/cli/options/options.h"

enum { ANY_NUMBER = -1 };

typedef struct CommandSpec {
    const char *name;
    const char *operands;
    int least_operands, most_operands;
    const char *help;
} CommandSpec;

// Indexed by Command.
extern const CommandSpec command_specs[COMMAND_VERSION + 1];

typedef struct Setting Setting;

typedef struct OptionSpec {
    const char *name;
    char letter;
    const char *value_name; // NULL for a switch
    unsigned commands;      // a bit for each Command that takes it
    const char *(*apply)(const Setting *setting);
    size_t field; // the offset in Options, for the functions that serve several options
    const char *help;
    const char *heading; // opens a group in --help
} OptionSpec;

// One use of an option.
struct Setting {
    Arena *arena;
    Options *options;
    const OptionSpec *spec;
    const char *value;     // "true" for a switch on the command line
    const char *directory; // what a path or glob is relative to
};

// Ends with a spec that has no name.
extern const OptionSpec option_specs[];

static inline bool option_applies_to(const OptionSpec *spec, Command command) {
    return (spec->commands >> command & 1) != 0;
}

// By long name, or by letter if `name` is one. Returns NULL for an unknown name.
const OptionSpec *option_find(const char *name);
// Both return "; did you mean 'PREFIXname'?" if a known name is near, and else "".
const char *option_suggestion(Arena *arena, const char *prefix, const char *name);
const char *name_suggestion(Arena *arena, const char *prefix, const char *name, const StringList *known);
// Returns NULL for a known rule.
const char *option_check_rule(Arena *arena, const RuleCatalogue *catalogue, const char *id);
