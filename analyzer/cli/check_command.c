// The `check` command, in order: find the files, analyse them, pass the findings through the gate and the database,
// print them, and sum up.
#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/commands.h"
#include "analyzer/cli/console.h"
#include "analyzer/cli/fix/fix.h"
#include "analyzer/cli/gate/gate.h"
#include "analyzer/cli/run/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct CheckRun {
    Arena *arena;
    const Options *options;
    CompileDatabase *compile_database;
    Inputs inputs;
    CheckOutcome outcome;
    struct timespec began;
    bool has_error;
} CheckRun;

static void analyse_snapshot(void *context, const char *snapshot, const StringList *files, Results *results) {
    const CheckRun *run = context;
    *results = check_files(run->arena, &(CheckRequest){run->options, run->compile_database, snapshot, *files}).results;
}

static bool is_excluded(void *context, const char *path) {
    const CheckRun *run = context;
    return inputs_is_excluded(run->arena, run->options, path);
}

static StringList forced_includes(void *context, const char *path) {
    const CheckRun *run = context;
    StringList flags = {0}, names = {0};
    string_list_extend(run->arena, &flags, &run->options->compiler.flags);
    CompileCommandList commands =
        run->compile_database ? compile_database_commands(run->compile_database, path) : (CompileCommandList){0};
    FOR_EACH (command, commands)
        string_list_extend(run->arena, &flags, &command->flags.flags);
    for (size_t i = 0; i + 1 < flags.count; i++)
        if (string_equals(flags.items[i], "-include") || string_equals(flags.items[i], "-imacros"))
            PUSH(run->arena, names, flags.items[i + 1]);
    return names;
}

static Gate *open_gate(CheckRun *run) {
    const Options *options = run->options;
    Severity failing = options->fail_on == FAIL_ON_NOTE ? SEVERITY_NOTE : SEVERITY_WARNING;
    return gate_open(run->arena, &(GateSettings){.root = options->project_root,
                                                 .directory = options->working_directory,
                                                 .baseline = options->baseline,
                                                 .write_baseline = options->write_baseline,
                                                 .base_revision = options->base,
                                                 .failing = failing,
                                                 .is_strict = options->strict,
                                                 .catalogue = options->catalogue,
                                                 .rules = options->rules,
                                                 .paths = run->inputs.paths,
                                                 .analyse_snapshot = analyse_snapshot,
                                                 .is_excluded = is_excluded,
                                                 .forced_includes = forced_includes,
                                                 .context = run});
}

static bool keep_affected(CheckRun *run, Gate *gate) {
    size_t count = run->inputs.files.count;
    if (!gate_keep_affected(gate, &run->inputs.files))
        return false;
    run->inputs.unaffected = count - run->inputs.files.count;
    if (!run->options->quiet)
        console_line(run->arena, "cusynccheck: the change can affect %zu of %zu files", run->inputs.files.count, count);
    return true;
}

static void report_unmatched_instantiations(const CheckRun *run) {
    FOR_EACH (text, run->options->instantiations) {
        bool is_matched = false;
        FOR_EACH (unit, run->outcome.units)
            is_matched |= string_list_contains(&unit->result.report.instantiated, *text);
        if (!is_matched)
            console_line(run->arena, "cusynccheck: --instantiate '%s' matches no kernel template in these files",
                         *text);
    }
}

static void report_failures(CheckRun *run) {
    report_unmatched_instantiations(run);
    StringList problems = {0};
    string_list_extend(run->arena, &problems, &run->inputs.problems);
    FOR_EACH (unit, run->outcome.units)
        if (unit->result.failure)
            PUSH(run->arena, problems,
                 arena_format(run->arena, "%s: %s", path_inside(run->options->working_directory, unit->request.path),
                              unit->result.failure));
    string_list_sort_unique(&problems);
    FOR_EACH (problem, problems)
        console_problem(run->arena, *problem);
    run->has_error |= problems.count > 0;
}

static ExitStatus print_ir(const CheckRun *run) {
    Text text = {.arena = run->arena};
    FOR_EACH (unit, run->outcome.units) {
        if (!unit->result.ir || (run->options->why_path && !*unit->result.ir))
            continue;
        if (run->outcome.units.count > 1)
            text_format(&text, "// %s for sm_%d\n", path_inside(run->options->working_directory, unit->request.path),
                        unit->request.architecture);
        text_append(&text, unit->result.ir);
    }
    if (run->options->why_path && !text.length && !run->has_error)
        text_append(&text, "this line is in no kernel or device function that was checked; for a header, name a source "
                           "that includes it after the line\n");
    return console_deliver(&text, run->options->output) && !run->has_error ? STATUS_CLEAN : STATUS_ERROR;
}

static RecordedRun describe_run(const CheckRun *run, const Gate *gate, const Results *identified) {
    RecordedRun recorded = {.paths = run->inputs.paths,
                            .rules = run->options->rules,
                            .suppressed = gate_suppressed(gate),
                            .is_quiet = run->options->quiet,
                            .has_baseline = run->options->baseline || run->options->write_baseline};
    FOR_EACH (finding, identified->findings)
        PUSH(run->arena, recorded.findings, *finding);
    FOR_EACH (unit, run->outcome.units)
        PUSH(run->arena, recorded.files,
             (RecordedFile){.path = unit->request.path,
                            .failed = unit->result.failure != NULL,
                            .results = unit->result.results,
                            .project_files = unit->result.report.project_files,
                            .flags = unit->request.flags,
                            .missing_headers = unit->result.report.missing_headers,
                            .remarks = unit->result.report.remarks,
                            .failure = unit->result.failure,
                            .architecture = unit->request.architecture});
    return recorded;
}

static void offer_edits(const CheckRun *run, RecordedRun *recorded, FindingList *shown) {
    DatabaseSettings settings = database_settings(run->options);
    FindingList open = run->options->no_database ? *shown : database_unjudged(run->arena, &settings, recorded, shown);
    FindingList verified = fix_verify(run->arena, run->options, &run->outcome, &open);
    fix_hand_on(run->arena, &verified, shown);
    fix_hand_on(run->arena, &verified, &recorded->findings);
}

// Leaves what is to be shown in summary->shown.
static void filter_findings(CheckRun *run, Gate *gate, Summary *summary) {
    const Options *options = run->options;
    summary->shown = run->outcome.results;
    gate_identify(gate, &run->outcome.files, &run->outcome.project_files, &summary->shown);
    RecordedRun recorded = describe_run(run, gate, &summary->shown);
    run->has_error |= !gate_hide_known(gate, &summary->shown);
    summary->hidden = gate_summary(gate);
    if (!options->no_edits && !options->fix && !options->diff && summary->shown.findings.count)
        offer_edits(run, &recorded, &summary->shown.findings);
    // A run that only met bad paths leaves no database behind.
    if (!options->no_database && (run->outcome.units.count || !run->has_error)) {
        DatabaseSettings settings = database_settings(options);
        run->has_error |= !database_record(run->arena, &settings, &recorded, &summary->shown, &summary->triaged);
    }
}

static Text formatted(const CheckRun *run, const Results *shown, OutputFormat format) {
    const Options *options = run->options;
    Text text = {.arena = run->arena};
    output_write(
        &text, format,
        &(Output){.results = *shown,
                  .rules = options->catalogue,
                  .root = options->project_root,
                  .directory = options->working_directory,
                  .color = options->use_color,
                  .notices = options->gate_notices,
                  .is_incomplete = run->inputs.problems.count || run->outcome.files.count < run->inputs.files.count});
    return text;
}

// Other commands of the same step may have written there.
static void append_job_summary(CheckRun *run, const Results *shown) {
    Text text = formatted(run, shown, FORMAT_MARKDOWN);
    text_append_char(&text, '\n');
    int file = open(run->options->job_summary, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const char *error = file < 0 ? strerror(errno) : file_write_descriptor(file, text.bytes, text.length);
    if (file >= 0)
        close(file);
    if (error)
        console_problem(run->arena, arena_format(run->arena, "cannot write %s: %s", run->options->job_summary, error));
    run->has_error |= error != NULL;
}

static void print_findings(CheckRun *run, const Results *shown) {
    const Options *options = run->options;
    if (options->job_summary)
        append_job_summary(run, shown);
    Text text = formatted(run, shown, options->format);
    if (console_deliver(&text, options->output))
        return;
    run->has_error = true;
    if (options->output)
        console_deliver(&text, NULL);
}

// The summary lists all incomplete kernels alike, and under --base only these fail.
static void report_newly_incomplete(const CheckRun *run, const Gate *gate) {
    CoverageList kernels = run->options->base ? gate_incomplete_kernels(gate) : (CoverageList){0};
    FOR_EACH (kernel, kernels)
        console_line(run->arena, "%s:%d: --strict: '%s' is %s, which it was not in %s: %s",
                     path_inside(run->options->working_directory, kernel->path), kernel->line, kernel->name,
                     coverage_name(kernel->coverage), run->options->base, kernel->reason);
}

static ExitStatus judge(const CheckRun *run, const Gate *gate, const Results *shown) {
    if (run->has_error)
        return STATUS_ERROR;
    if (run->options->write_baseline)
        return STATUS_CLEAN;
    FOR_EACH (finding, shown->findings)
        if ((int)finding->severity >= (int)run->options->fail_on)
            return STATUS_FINDINGS;
    return gate_incomplete_kernels(gate).count ? STATUS_INCOMPLETE : STATUS_CLEAN;
}

// What remains is found by checking the saved files afresh, so that the report and the database are of them.
static ExitStatus check_again(const CheckRun *run) {
    Options again = *run->options;
    again.fix = false, again.no_edits = true;
    ExitStatus status = command_check(run->arena, &again);
    return run->has_error ? STATUS_ERROR : status;
}

ExitStatus command_check(Arena *arena, const Options *options) {
    CheckRun run = {arena, options};
    clock_gettime(CLOCK_REALTIME, &run.began);
    Summary summary = {options, &run.inputs, &run.outcome, .started_at = process_clock()};
    const char *error = NULL;
    if (options->compile_database)
        run.compile_database = compile_database_load(arena, options->compile_database, &error);
    if (error) {
        console_problem(arena, arena_format(arena, "%s; --no-compile-commands checks without it", error));
        return STATUS_ERROR;
    }
    FOR_EACH (notice, options->gate_notices)
        console_problem(arena, *notice);
    const char *fit = run.compile_database ? compile_database_fit(run.compile_database, options->project_root) : NULL;
    if (fit && !options->quiet)
        console_problem(arena, fit);
    run.inputs = inputs_collect(arena, options, run.compile_database);
    Gate *gate = open_gate(&run);
    if (!gate || (options->changed && options->base && !keep_affected(&run, gate)))
        return STATUS_ERROR;

    summary.collected_at = process_clock();
    run.outcome =
        check_files(arena, &(CheckRequest){options, run.compile_database, options->project_root, run.inputs.files});
    summary.analysed_at = process_clock();
    if (options->dump_ir) {
        report_failures(&run);
        return print_ir(&run);
    }
    run.has_error = run.inputs.problems.count > 0;
    filter_findings(&run, gate, &summary);
    if (options->fix || options->diff) {
        Fixing fixing = fix_findings(arena, options, &run.outcome, &summary.shown.findings, run.began);
        run.has_error |= fixing.has_error;
        if (fixing.saved_files)
            return check_again(&run);
    }
    if (!options->diff)
        print_findings(&run, &summary.shown);
    report_failures(&run);
    report_newly_incomplete(&run, gate);
    if (!options->quiet)
        summary_print(arena, &summary);
    if (options->stats)
        summary_print_statistics(arena, &summary);
    return judge(&run, gate, &summary.shown);
}
