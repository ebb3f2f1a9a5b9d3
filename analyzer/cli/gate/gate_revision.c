// --base: analyses a copy of another revision, and compares its findings and coverage with today's. Only the files that
// can have given what is in question are analysed there.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/run/workers.h"

#include <errno.h>
#include <string.h>

typedef struct Comparison {
    Gate *gate;
    const char *root; // of the copy
    StringList files; // all that it holds
    Map is_analysed;
    // What it gave, with the paths of the project.
    KnownFindings shown, suppressed;
    CoverageList incomplete_kernels;
} Comparison;

// A kernel or host function of today's, about which the revision is asked.
typedef struct Question {
    const char *name, *path;
} Question;

typedef VECTOR(Question) QuestionList;

bool gate_resolve_base(Gate *gate) {
    Arena *arena = gate->arena;
    const char *revision = gate->settings.base_revision, *root = gate->settings.root;
    if (!revision)
        return true;
    ProcessResult shallow =
        process_run(arena, &(ProcessRequest){ARGUMENTS("git", "rev-parse", "--is-shallow-repository"), root});
    if (shallow.status != 0)
        return gate_fail(gate, "--base %s needs a git repository: %.*s", revision,
                         (int)strcspn(text_string(&shallow.errors), "\n"), text_string(&shallow.errors));
    const char *commit = arena_format(arena, "%s^{commit}", revision);
    gate->base_commit =
        process_output(arena, root, ARGUMENTS("git", "rev-parse", "--quiet", "--verify", "--end-of-options", commit));
    if (gate->base_commit && *gate->base_commit != '^')
        return true;
    if (string_starts_with(text_string(&shallow.output), "true"))
        return gate_fail(gate,
                         "--base %s: unknown revision. This clone is shallow: run `git fetch --unshallow`, or check "
                         "out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab",
                         revision);
    return gate_fail(gate, "--base %s: unknown revision; if it is a remote's branch, fetch it first", revision);
}

static const char *moved(Arena *arena, const char *path, const char *from, const char *to) {
    return path_is_under(from, path) ? path_join(arena, to, path_inside(from, path)) : path;
}

static const char *path_in_copy(const Comparison *comparison, const char *path) {
    return moved(comparison->gate->arena, path, comparison->gate->settings.root, comparison->root);
}

static const char *path_in_project(const Comparison *comparison, const char *path) {
    return moved(comparison->gate->arena, path, comparison->root, comparison->gate->settings.root);
}

static void ask(Arena *arena, QuestionList *questions, const char *name, const char *path) {
    FOR_EACH (asked, *questions)
        if (string_equals(asked->name, name) && string_equals(asked->path, path))
            return;
    PUSH(arena, *questions, (Question){name, path});
}

static void ask_about_findings(const Gate *gate, const FindingList *findings, QuestionList *questions) {
    FOR_EACH (finding, *findings)
        FOR_EACH (mark, finding->marks)
            if (mark_is_new(finding, mark, gate->settings.failing))
                ask(gate->arena, questions, mark->kernel, mark->kernel_path);
}

static QuestionList open_questions(const Gate *gate) {
    QuestionList questions = {0};
    ask_about_findings(gate, &gate->findings, &questions);
    ask_about_findings(gate, &gate->suppressed, &questions);
    FOR_EACH (kernel, gate->incomplete_kernels)
        ask(gate->arena, &questions, kernel->name, kernel->path);
    return questions;
}

// The revision's own versions of the analysed files that hold or include the kernels.
static StringList counterparts(const Comparison *comparison, const QuestionList *questions) {
    Gate *gate = comparison->gate;
    StringList files = {0};
    FOR_EACH (question, *questions) {
        size_t count_before = files.count;
        if (gate_was_analysed(gate, question->path))
            PUSH(gate->arena, files, question->path);
        StringList includers = string_ends_with(question->path, ".cu") && files.count > count_before
                                   ? (StringList){0}
                                   : gate_includers(gate, question->path);
        FOR_EACH (includer, includers)
            if (gate_was_analysed(gate, *includer))
                PUSH(gate->arena, files, *includer);
        if (files.count == count_before) {
            string_list_extend(gate->arena, &files, &gate->analysed);
            break;
        }
    }
    FOR_EACH (path, files)
        *path = path_in_copy(comparison, *path);
    return files;
}

static bool held_kernel_that_left(const Comparison *comparison, const char *path, const QuestionList *questions) {
    Gate *gate = comparison->gate;
    const char *today = path_in_project(comparison, path);
    if (has_cuda_suffix(path) && !file_exists(today))
        return true;
    Arena *scratch = arena_create();
    Text before, now;
    bool has_changed =
        !file_read(scratch, path, &before) && (file_read(scratch, today, &now) || before.length != now.length ||
                                               memcmp(before.bytes, now.bytes, now.length) != 0);
    arena_destroy(scratch);
    for (size_t i = 0; has_changed && i < questions->count; i++)
        if (gate_file_defines(gate, path, questions->items[i].name) &&
            gate_kernel_has_left(gate, today, questions->items[i].name))
            return true;
    return false;
}

// A kernel may have been in another file, or have been included from other files than today.
static StringList earlier_homes(const Comparison *comparison, const QuestionList *questions) {
    Arena *arena = comparison->gate->arena;
    StringList homes = {0}, files = {0};
    FOR_EACH (question, *questions)
        PUSH(arena, homes, path_in_copy(comparison, question->path));
    FOR_EACH (path, comparison->files)
        if (held_kernel_that_left(comparison, *path, questions))
            PUSH(arena, homes, *path);
    string_list_sort_unique(&homes);
    IncludeGraph graph = include_graph_build(arena, &comparison->files, NULL);
    FOR_EACH (home, homes) {
        StringList includers = include_graph_includers(&graph, *home);
        string_list_extend(arena, &files, &includers);
        if (map_get_string(&graph.is_checked, *home) || !includers.count)
            PUSH(arena, files, *home);
    }
    return files;
}

static void add_incomplete_kernel(Comparison *comparison, KernelCoverage kernel) {
    kernel.path = path_in_project(comparison, kernel.path);
    FOR_EACH (listed, comparison->incomplete_kernels)
        if (listed->line == kernel.line && string_equals(listed->name, kernel.name) &&
            string_equals(listed->path, kernel.path))
            return;
    PUSH(comparison->gate->arena, comparison->incomplete_kernels, kernel);
}

static void analyse(Comparison *comparison, const StringList *candidates) {
    Gate *gate = comparison->gate;
    Arena *arena = gate->arena;
    StringList files = {0};
    FOR_EACH (candidate, *candidates) {
        const char *real = path_real(arena, *candidate);
        if (real && path_is_under(comparison->root, real) && file_is_regular(real) &&
            !map_get_string(&comparison->is_analysed, real) &&
            !gate->settings.is_excluded(gate->settings.context, path_in_project(comparison, real))) {
            map_put_string(arena, &comparison->is_analysed, real, real);
            PUSH(arena, files, real);
        }
    }
    string_list_sort_unique(&files);
    Results results = {0};
    if (files.count)
        gate->settings.analyse_snapshot(gate->settings.context, comparison->root, &files, &results);
    Map suppressions = {0};
    FOR_EACH (finding, results.findings) {
        KnownFindings *known =
            gate_is_suppressed(gate, &suppressions, finding) ? &comparison->suppressed : &comparison->shown;
        FOR_EACH (mark, finding->marks) {
            mark->kernel_path = path_in_project(comparison, mark->kernel_path);
            PUSH(arena, known->marks, *mark);
        }
    }
    FOR_EACH (kernel, results.kernels)
        if (kernel->coverage != COVERAGE_FULL)
            add_incomplete_kernel(comparison, *kernel);
}

// Each kernel that was incomplete excuses one of today's.
static CoverageList newly_incomplete(const Comparison *comparison) {
    Gate *gate = comparison->gate;
    CoverageList kernels = {0};
    const CoverageList *before = &comparison->incomplete_kernels;
    bool *is_used = NEW_ARRAY(gate->arena, bool, before->count);
    FOR_EACH (kernel, gate->kernels) {
        bool is_excused = kernel->coverage == COVERAGE_FULL;
        for (size_t i = 0; !is_excused && i < before->count; i++) {
            const KernelCoverage *old = &before->items[i];
            is_excused = !is_used[i] && string_equals(old->name, kernel->name) &&
                         (string_equals(old->path, kernel->path) || gate_kernel_has_left(gate, old->path, old->name));
            is_used[i] |= is_excused;
        }
        if (!is_excused)
            PUSH(gate->arena, kernels, *kernel);
    }
    return kernels;
}

// What was suppressed there excuses only what is suppressed today, so that removing a comment brings its finding back.
static void compare(Comparison *comparison) {
    Gate *gate = comparison->gate;
    findings_recognise(gate->settings.root, &gate->findings, &comparison->shown);
    findings_recognise(gate->settings.root, &gate->suppressed, &comparison->shown);
    findings_recognise(gate->settings.root, &gate->suppressed, &comparison->suppressed);
    if (gate->settings.is_strict)
        gate->incomplete_kernels = newly_incomplete(comparison);
}

static void compare_with_copy(Comparison *comparison, QuestionList questions) {
    Gate *gate = comparison->gate;
    StringList files = counterparts(comparison, &questions);
    analyse(comparison, &files);
    compare(comparison);
    questions = open_questions(gate);
    if (questions.count) {
        files = earlier_homes(comparison, &questions);
        analyse(comparison, &files);
        compare(comparison);
    }
    // A comment that the change adds is for the finding as it is now. An older one was not written for what came later.
    FOR_EACH (finding, gate->suppressed)
        if (finding_is_new(finding, gate->settings.failing) &&
            finding_shares_marks(gate->settings.root, finding, &comparison->suppressed))
            PUSH(gate->arena, gate->outgrown, *finding);
}

bool gate_compare_with_base(Gate *gate) {
    Arena *arena = gate->arena;
    QuestionList questions = open_questions(gate);
    if (!questions.count)
        return true;
    // A signal that ends the run waits until the copy is gone. It stops the analysis at once all the same.
    sigset_t signals = signals_hold();
    const char *scratch = file_temporary_directory(arena);
    bool is_read = scratch || gate_fail(gate, "--base: cannot create a temporary folder: %s", strerror(errno));
    if (scratch) {
        Comparison comparison = {gate, path_join(arena, scratch, "tree"), .shown = gate_nothing_known(gate),
                                 .suppressed = gate_nothing_known(gate)};
        is_read = gate_copy_base(gate, comparison.root, path_join(arena, scratch, "index"), &comparison.files);
        if (is_read)
            compare_with_copy(&comparison, questions);
        file_remove_tree(scratch);
    }
    signals_release(&signals);
    return is_read;
}
