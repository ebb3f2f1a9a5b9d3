// Reads the options and hands over to the command.
#include "analyzer/cli/commands.h"
#include "analyzer/cli/console.h"
#include "analyzer/cli/repro.h"

#include <signal.h>

static int run_command(Arena *arena, const Options *options) {
    DatabaseSettings database = database_settings(options);
    const char **operands = options->arguments.items;
    FindingFilter filter = {options->rule_filters, options->path_filters, options->status_filters, options->all};
    switch (options->command) {
    case COMMAND_CHECK:
    case COMMAND_WHY:
        return command_check(arena, options);
    case COMMAND_FINDINGS:
        return database_findings(arena, &database, &filter);
    case COMMAND_SHOW:
        return database_show(arena, &database, operands[0]);
    case COMMAND_TRIAGE:
        return database_triage(arena, &database, &options->arguments, &filter, options->note);
    case COMMAND_RUNS:
        return database_runs(arena, &database);
    case COMMAND_DIFF:
        return database_diff(arena, &database, operands[0], operands[1]);
    case COMMAND_REPORT:
        return database_report(arena, &database, options->open);
    case COMMAND_MERGE:
        return database_merge(arena, &database, &options->arguments);
    case COMMAND_RULES:
        return command_rules(arena, options);
    case COMMAND_EXPLAIN:
        return command_explain(arena, options);
    case COMMAND_REPRO:
        return repro_command(arena, &options->arguments, options->cuda_path);
    case COMMAND_DOCTOR:
        return command_doctor(arena, options);
    case COMMAND_HELP:
        return command_help(arena);
    case COMMAND_VERSION:
        return command_version(arena);
    }
    return STATUS_ERROR;
}

int main(int argument_count, char **arguments) {
    // A write past the limit on file size then fails like any other, and the findings are still printed.
    (void)signal(SIGXFSZ, SIG_IGN);
    Arena *arena = arena_create();
    Options options;
    const char *error = options_read(arena, argument_count, arguments, &options);
    if (error)
        console_problem(arena, error);
    int status = error ? STATUS_ERROR : run_command(arena, &options);
    arena_destroy(arena);
    return status;
}
