// What the user asked for: the configuration file and the command line, read and validated.
#pragma once

#include "reports/finding.h"

#include <stdint.h>

// When several apply, 2 wins over 1, and 1 over 3.
typedef enum ExitStatus { STATUS_CLEAN, STATUS_FINDINGS, STATUS_ERROR, STATUS_INCOMPLETE } ExitStatus;

typedef enum Command {
    COMMAND_CHECK,
    COMMAND_FINDINGS,
    COMMAND_SHOW,
    COMMAND_TRIAGE,
    COMMAND_RUNS,
    COMMAND_DIFF,
    COMMAND_REPORT,
    COMMAND_MERGE,
    COMMAND_RULES,
    COMMAND_EXPLAIN,
    COMMAND_REPRO,
    COMMAND_DOCTOR,
    COMMAND_HELP,
    COMMAND_VERSION,
} Command;

typedef enum ColorChoice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

// The first three equal the least severity that fails.
typedef enum FailOn { FAIL_ON_NOTE, FAIL_ON_WARNING, FAIL_ON_ERROR, FAIL_ON_NEVER } FailOn;

typedef VECTOR(int) ArchitectureList;

// A path is absolute unless it says otherwise. A string that was not given is NULL.
typedef struct Options {
    Command command;
    StringList arguments;          // positional, as typed, without the command's name
    const char *working_directory; // links resolved
    const char *project_root;      // links resolved
    bool is_git_project;
    const char *configuration_path; // the file that was read, if any
    RuleCatalogue catalogue;

    // How files are read
    StringList flags;                  // -I, -D, -U, --std and what follows "--", in clang's spelling
    const char *compile_database;      // -p
    ArchitectureList architectures;    // 90 for sm_90; empty if not given
    const char *cuda_path;             // a folder, or "builtin"
    int64_t block_dim[3], grid_dim[3]; // all zero if not given

    // What is checked
    StringList rules;       // the ids left by --select and --ignore, sorted
    StringList excludes;    // globs, relative to the project root
    int shard, shard_count; // from 1; 1 of 1 by default

    // What is reported
    const char *format; // "text", "json", "sarif", "github" or "gitlab"; never NULL
    const char *output; // -o
    ColorChoice color;
    bool use_color; // for the findings: decided from `color`, NO_COLOR and where they go
    FailOn fail_on;
    bool strict;
    const char *baseline, *write_baseline;
    const char *base;         // a revision
    const char *database;     // never NULL
    bool database_is_default; // .cusynccheck/findings.db in the project root
    bool no_database;
    bool dump_ir, stats, quiet;

    // How the run goes
    int jobs;
    bool no_cache;
    int time_limit;   // seconds of processor time for a file
    int memory_limit; // MiB for a file

    // The other commands. `findings --status` is left to the command to validate.
    const char *rule_filter, *path_filter, *status_filter; // findings --rule, --path (as typed), --status
    const char *note;                                      // triage --note
    bool open;                                             // report --open
} Options;

// Returns NULL, or a message that names what is wrong.
const char *options_read(Arena *arena, int argument_count, char **arguments, Options *options);
