// What the user asked for: the configuration file and the command line, read and validated.
#pragma once

#include "analyzer/frontend/sources/flags.h"
#include "analyzer/frontend/sources/toolkit.h"
#include "reports/output.h"

#include <stdint.h>

#define DEFAULT_DATABASE_FOLDER ".cusynccheck"
#define DEFAULT_DATABASE DEFAULT_DATABASE_FOLDER "/findings.db"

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
    COMMAND_WHY, // only while the command line is read: it is a check that prints something else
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

// A path is absolute unless it says otherwise. A string that was not given is NULL.
typedef struct Options {
    Command command;
    StringList arguments;           // positional, as typed, without the command's name
    const char *working_directory;  // links resolved
    const char *project_root;       // links resolved
    const char *configuration_path; // the file that was read, if any
    RuleCatalogue catalogue;

    // How files are read
    CompilerFlags compiler;       // -I, -D, -U, --std, --arch and what follows "--"
    const char *compile_database; // the file that -p leads to, or that was found
    bool no_compile_database;
    const char *cuda_path;             // a folder, or "builtin"
    Toolkit toolkit;                   // for `check` and `doctor`
    int64_t block_dim[3], grid_dim[3]; // all zero if not given

    // What is checked
    StringList instantiations;    // "scale<float, 128>"
    StringList selected, ignored; // as given
    StringList rules;             // the ids that those leave, sorted
    StringList excludes;          // globs: absolute, or with no slash to match a name at any depth
    bool with_includers;
    int shard, shard_count; // from 1; 1 of 1 by default

    // What is reported
    OutputFormat format;
    const char *output;
    bool names_standard_output; // -o -
    ColorChoice color;
    bool use_color; // for the findings: decided from `color`, NO_COLOR and where they go
    FailOn fail_on;
    bool strict;
    const char *baseline, *write_baseline;
    const char *base; // a revision
    bool changed;
    StringList gate_notices; // what the tree's configuration and links were refused, or have loosened
    const char *job_summary;
    const char *database;
    bool no_database;
    bool dump_ir;         // print the intermediate form instead of checking
    bool dump_trace;      // with dump_ir: print it as far on as the traces
    const char *why_path; // with dump_ir: print what the model made of this line
    unsigned why_line;
    bool stats, quiet, verbose;

    // Edits
    bool fix, diff, no_edits;

    // How the run goes
    int jobs;
    bool no_cache;
    int cache_size;      // MiB
    bool has_time_limit; // it was given
    int time_limit;      // seconds of processor time for a file
    int memory_limit;    // MiB for a file

    // The other commands
    StringList rule_filters, path_filters, status_filters; // findings, as typed
    bool all;                                              // findings
    const char *note;                                      // triage
    bool open;                                             // report
} Options;

// Returns NULL, or a message that names what is wrong.
const char *options_read(Arena *arena, int argument_count, char **arguments, Options *options);
