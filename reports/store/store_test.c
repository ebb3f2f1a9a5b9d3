// Tests how the store follows findings from run to run, with runs that are built by hand.
#include "reports/store/store.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"

#include <setjmp.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static const char ID[] = "00000000000000aa";

typedef struct Project {
    Arena *arena;
    const char *root, *database;
} Project;

static const char *at(const Project *project, const char *name) {
    return path_join(project->arena, project->root, name);
}

static void save(const Project *project, const char *name, const char *content) {
    assert_null(file_write_atomic(at(project, name), content, strlen(content)));
}

static int set_up(void **state) {
    Arena *arena = arena_create();
    Project *project = *state = NEW(arena, Project);
    *project = (Project){arena, file_temporary_directory(arena)};
    project->database = at(project, "main.db");
    save(project, "a.cu", "// a\n__global__ void drain() { wait(); }\n");
    save(project, "b.cu", "// b\n__global__ void drain() { wait(); }\n");
    save(project, "wait.cuh", "// wait\nwhile (!*flag) {}\n");
    return 0;
}

static int tear_down(void **state) {
    Project *project = *state;
    file_remove_tree(project->root);
    arena_destroy(project->arena);
    return 0;
}

// A checked file with the one kernel `drain`. Only `name` is needed.
typedef struct Check {
    const char *name;
    const char *finding_in, *header, *flag;
    const char *kernel; // another name for the kernel; "" for no kernel
    const char *rule;   // the one that is on, in place of the finding's
    const char *folder;
    Coverage coverage;
    bool failed;
} Check;

static Finding finding_in(const Project *project, const char *name) {
    Finding finding = {ID, "stale-poll", SEVERITY_WARNING, {at(project, name), 2, 1, 2, 6, "polls here"}};
    finding.function = finding.kernel = "drain";
    finding.anchor = "";
    finding.message = "it's \"stale\"; DROP TABLE finding; --";
    finding.witness = "thread 1 waits";
    finding.fix = "use an atomic load";
    finding.actors[0] = "thread 0";
    finding.actors[1] = "thread 1";
    PUSH(project->arena, finding.related, (Place){at(project, "b.cu"), 2, 27, 2, 33, "called here", true});
    PUSH(project->arena, finding.steps, (Step){1, "reads 0", 2});
    PUSH(project->arena, finding.steps, (Step){0, "writes 1", 0});
    if (file_exists(at(project, "far.cuh"))) {
        finding.fix = "use an atomic load on line 2 of far.cuh";
        PUSH(project->arena, finding.steps, (Step){1, "waits", 4, at(project, "far.cuh"), true});
        PUSH(project->arena, finding.edits, (Edit){at(project, "far.cuh"), 7, 1, 7, 6, "mended"});
    }
    return finding;
}

static void record(const Project *project, Check check) {
    Arena *arena = project->arena;
    RecordedFile file = {.path = at(project, check.name), .failed = check.failed};
    NewRun run = {.commit = "c0ffee", .version = "1.2.3"};
    if (check.header)
        PUSH(arena, file.project_files, at(project, check.header));
    if (check.flag)
        PUSH(arena, file.flags, check.flag);
    if (!check.failed && (!check.kernel || *check.kernel))
        PUSH(arena, file.results.kernels,
             (KernelCoverage){check.kernel ? check.kernel : "drain", file.path, 2, check.coverage, ""});
    if (check.finding_in)
        PUSH(arena, file.results.findings, finding_in(project, check.finding_in));
    run.findings = file.results.findings;
    PUSH(arena, run.files, file);
    PUSH(arena, run.rules, check.rule ? check.rule : "stale-poll");
    PUSH(arena, run.paths, check.folder ? check.folder : file.path);
    Store *store = store_open(arena, project->database, project->root, STORE_RECORD);
    store_record(store, &run);
    const char *error = store_close(store);
    assert_string_equal(error ? error : "", "");
}

static StoredFinding *stored_finding(const Project *project) {
    Store *store = store_open(project->arena, project->database, project->root, STORE_READ);
    StoredFindingList findings = store_findings(store, "");
    assert_null(store_close(store));
    assert_int_equal(findings.count, 1);
    return findings.items;
}

#define ASSERT_STATUS_AFTER(expected, ...)                                                                             \
    do {                                                                                                               \
        record(*state, (Check){__VA_ARGS__});                                                                          \
        assert_string_equal(stored_finding(*state)->status, expected);                                                 \
    } while (0)

static void a_finding_comes_back_whole_after_its_file_changed(void **state) {
    record(*state, (Check){"a.cu", "wait.cuh", "wait.cuh"});
    save(*state, "wait.cuh", "something else\n");
    StoredFinding *stored = stored_finding(*state);
    Finding given = finding_in(*state, "wait.cuh");
    assert_string_equal(stored->finding.message, given.message);
    assert_string_equal(stored->finding.place.path, given.place.path);
    assert_int_equal(stored->finding.place.end_column, 6);
    assert_int_equal(stored->finding.severity, SEVERITY_WARNING);
    assert_int_equal(stored->finding.related.count, 1);
    assert_true(stored->finding.related.items[0].is_call);
    assert_int_equal(stored->finding.steps.count, 2);
    assert_string_equal(stored->finding.actors[stored->finding.steps.items[0].actor], "thread 1");
    assert_string_equal(stored_source_line(stored, given.place.path, 2), "while (!*flag) {}");
    assert_null(stored_source_line(stored, given.place.path, 3));
}

static void steps_and_edits_come_back_with_the_lines_that_they_and_the_fix_name(void **state) {
    const char *far = at(*state, "far.cuh");
    save(*state, "far.cuh", "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n");
    record(*state, (Check){"a.cu", "a.cu"});
    StoredFinding *stored = stored_finding(*state);
    assert_null(stored->finding.steps.items[1].path);
    assert_string_equal(stored->finding.steps.items[2].path, far);
    assert_true(stored->finding.steps.items[2].is_blocked);
    assert_int_equal(stored->finding.edits.count, 1);
    assert_int_equal(stored->finding.edits.items->end_column, 6);
    assert_string_equal(stored->finding.edits.items->text, "mended");
    StringList kept = {0};
    for (int line = 1; line <= 9; line++)
        if (stored_source_line(stored, far, line))
            PUSH(((Project *)*state)->arena, kept, stored_source_line(stored, far, line));
    assert_string_equal(string_join(((Project *)*state)->arena, &kept, " "), "two four six seven eight");
}

static void a_finding_is_new_open_fixed_and_reopened(void **state) {
    ASSERT_STATUS_AFTER("new", "a.cu", "a.cu");
    ASSERT_STATUS_AFTER("new", "b.cu");
    ASSERT_STATUS_AFTER("open", "a.cu", "a.cu");
    ASSERT_STATUS_AFTER("fixed", "a.cu");
    ASSERT_STATUS_AFTER("fixed", "a.cu");
    ASSERT_STATUS_AFTER("reopened", "a.cu", "a.cu");
    ASSERT_STATUS_AFTER("open", "a.cu", "a.cu");
    const StoredFinding *stored = stored_finding(*state);
    assert_int_equal(stored->history.count, 3);
    assert_int_equal(stored->history.items[1].run, 4);
    assert_int_equal(stored->first_run, 1);
    assert_int_equal(stored->last_run, 7);
}

static void silence_without_a_full_analysis_fixes_nothing(void **state) {
    record(*state, (Check){"a.cu", "a.cu"});
    save(*state, "a.cu", "// edited\n__global__ void drain() {}\n");
    ASSERT_STATUS_AFTER("new", "a.cu", .rule = "shared-race");
    ASSERT_STATUS_AFTER("new", "a.cu", .failed = true);
    ASSERT_STATUS_AFTER("new", "a.cu", .coverage = COVERAGE_PARTIAL);
    ASSERT_STATUS_AFTER("new", "a.cu", .coverage = COVERAGE_SKIPPED);
    save(*state, "a.cu", "__global__ void renamed() {}\n");
    ASSERT_STATUS_AFTER("new", "a.cu", .kernel = "renamed", .coverage = COVERAGE_PARTIAL);
    ASSERT_STATUS_AFTER("fixed", "a.cu", .kernel = "renamed");
}

static void other_macros_fix_nothing_until_the_text_changes(void **state) {
    record(*state, (Check){"a.cu", "a.cu", .flag = "-DFAST"});
    ASSERT_STATUS_AFTER("new", "a.cu");
    ASSERT_STATUS_AFTER("new", "a.cu", .flag = "-DFAST", .kernel = "");
    save(*state, "a.cu", "__global__ void drain() {}\n");
    ASSERT_STATUS_AFTER("fixed", "a.cu");
}

static void an_inactive_kernel_is_not_fixed_but_a_removed_one_is(void **state) {
    record(*state, (Check){"a.cu", "a.cu"});
    save(*state, "a.cu", "#ifdef FAST\n__global__ /* ; */ void __launch_bounds__(32)\ndrain() {}\n#endif\n");
    ASSERT_STATUS_AFTER("new", "a.cu", .kernel = "");
    save(*state, "a.cu", "// __global__ void drain() {}\n__device__ void drain() {}\n");
    ASSERT_STATUS_AFTER("fixed", "a.cu", .kernel = "");
}

static void a_header_is_fixed_once_every_file_that_showed_it_agrees(void **state) {
    record(*state, (Check){"a.cu", "wait.cuh", "wait.cuh"});
    record(*state, (Check){"b.cu", "wait.cuh", "wait.cuh"});
    ASSERT_STATUS_AFTER("open", "wait.cuh", .kernel = "");
    ASSERT_STATUS_AFTER("open", "a.cu", .header = "wait.cuh");
    ASSERT_STATUS_AFTER("fixed", "b.cu", .header = "wait.cuh");
}

static void a_header_that_is_no_longer_included_waits_for_its_own_check(void **state) {
    record(*state, (Check){"a.cu", "wait.cuh", "wait.cuh"});
    ASSERT_STATUS_AFTER("new", "a.cu");
    ASSERT_STATUS_AFTER("fixed", "wait.cuh", .kernel = "");
}

static void a_deleted_header_is_fixed_through_the_file_that_included_it(void **state) {
    record(*state, (Check){"a.cu", "wait.cuh", "wait.cuh"});
    unlink(at(*state, "wait.cuh"));
    ASSERT_STATUS_AFTER("new", "b.cu");
    ASSERT_STATUS_AFTER("fixed", "a.cu");
}

static void a_renamed_includer_does_not_keep_a_header_open(void **state) {
    record(*state, (Check){"a.cu", "wait.cuh", "wait.cuh"});
    unlink(at(*state, "a.cu"));
    ASSERT_STATUS_AFTER("open", "b.cu", "wait.cuh", "wait.cuh");
    ASSERT_STATUS_AFTER("fixed", "b.cu", .header = "wait.cuh");
}

static void a_deleted_file_is_fixed_by_a_run_on_its_folder(void **state) {
    const Project *project = *state;
    record(project, (Check){"a.cu", "a.cu"});
    ASSERT_STATUS_AFTER("new", "b.cu", .folder = project->root);
    unlink(at(project, "a.cu"));
    ASSERT_STATUS_AFTER("new", "b.cu");
    ASSERT_STATUS_AFTER("new", "a.cu", .failed = true);
    ASSERT_STATUS_AFTER("new", "b.cu", .folder = project->root, .rule = "shared-race");
    ASSERT_STATUS_AFTER("fixed", "b.cu", .folder = project->root);
}

static void coverage_is_that_of_each_files_last_analysis(void **state) {
    const Project *project = *state;
    record(project, (Check){"a.cu"});
    record(project, (Check){"b.cu"});
    record(project, (Check){"a.cu", .coverage = COVERAGE_PARTIAL});
    record(project, (Check){"c.cu", .failed = true});
    Store *store = store_open(project->arena, project->database, project->root, STORE_READ);
    CoverageList kernels = store_kernels(store, (PathFilter){0});
    FileRemarkList failed = store_remarks(store);
    assert_null(store_close(store));
    assert_int_equal(kernels.count, 2);
    assert_int_equal(kernels.items[0].coverage, COVERAGE_PARTIAL);
    assert_int_equal(kernels.items[1].coverage, COVERAGE_FULL);
    assert_int_equal(failed.count, 1);
    assert_string_equal(failed.items[0].path, at(project, "c.cu"));
}

static Project with_database(const Project *project, const char *name) {
    return (Project){project->arena, project->root, at(project, name)};
}

static size_t merge(const Project *into, Project *from) {
    Store *store = store_open(into->arena, into->database, into->root, STORE_WRITE);
    size_t runs = store_merge(store, &(StringList){&from->database, 1, 1});
    const char *error = store_close(store);
    assert_string_equal(error ? error : "", "");
    return runs;
}

static void triage(const Project *project, const char *verdict) {
    Store *store = store_open(project->arena, project->database, project->root, STORE_WRITE);
    store_triage(store, ID, verdict, "");
    assert_null(store_close(store));
}

static void merging_follows_time_in_either_order_and_only_once(void **state) {
    Project early = with_database(*state, "early.db"), late = with_database(*state, "late.db");
    record(&early, (Check){"a.cu", "a.cu"});
    save(*state, "a.cu", "\nthe later text\n");
    record(&late, (Check){"a.cu", "a.cu"});
    record(&early, (Check){"a.cu"});
    triage(&late, "intended");
    triage(&early, "confirmed");
    assert_int_equal(merge(&early, &late), 1);
    assert_int_equal(merge(&late, &early), 2);
    assert_int_equal(merge(&late, &early), 0);
    assert_int_equal(merge(&late, &late), 0);
    StoredFinding *both[] = {stored_finding(&early), stored_finding(&late)};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        assert_string_equal(both[i]->status, "fixed");
        assert_string_equal(both[i]->verdict, "confirmed");
        assert_int_equal(both[i]->history.count, 4);
        assert_string_equal(stored_source_line(both[i], at(*state, "a.cu"), 2), "the later text");
    }
}

static void a_fresh_shard_fixes_what_it_no_longer_sees(void **state) {
    Project shard = with_database(*state, "shard.db");
    record(*state, (Check){"a.cu", "a.cu"});
    record(&shard, (Check){"a.cu"});
    merge(*state, &shard);
    assert_string_equal(stored_finding(*state)->status, "fixed");
}

static void a_diff_compares_what_was_there_after_each_run(void **state) {
    const Project *project = *state;
    record(project, (Check){"b.cu"});
    record(project, (Check){"a.cu", "a.cu"});
    record(project, (Check){"b.cu"});
    record(project, (Check){"a.cu"});
    Store *store = store_open(project->arena, project->database, project->root, STORE_READ);
    assert_int_equal(store_findings_gained(store, 1, 3).count, 1);
    assert_int_equal(store_findings_gained(store, 3, 2).count, 0);
    assert_int_equal(store_findings_gained(store, 4, 3).count, 1);
    assert_int_equal(store_findings_gained(store, 1, 4).count, 0);
    assert_null(store_close(store));
}

// An empty file is schema 0, so this takes the path of every older schema.
static void reading_migrates_a_copy_and_leaves_the_file(void **state) {
    const Project *project = *state;
    save(project, "main.db", "");
    Store *store = store_open(project->arena, project->database, project->root, STORE_READ);
    assert_int_equal(store_runs(store).count, 0);
    assert_null(store_close(store));
    Text content;
    assert_null(file_read(project->arena, project->database, &content));
    assert_int_equal(content.length, 0);
    ASSERT_STATUS_AFTER("new", "a.cu", "a.cu");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_finding_comes_back_whole_after_its_file_changed),
        TEST(steps_and_edits_come_back_with_the_lines_that_they_and_the_fix_name),
        TEST(a_finding_is_new_open_fixed_and_reopened),
        TEST(silence_without_a_full_analysis_fixes_nothing),
        TEST(other_macros_fix_nothing_until_the_text_changes),
        TEST(an_inactive_kernel_is_not_fixed_but_a_removed_one_is),
        TEST(a_header_is_fixed_once_every_file_that_showed_it_agrees),
        TEST(a_header_that_is_no_longer_included_waits_for_its_own_check),
        TEST(a_deleted_header_is_fixed_through_the_file_that_included_it),
        TEST(a_renamed_includer_does_not_keep_a_header_open),
        TEST(a_deleted_file_is_fixed_by_a_run_on_its_folder),
        TEST(coverage_is_that_of_each_files_last_analysis),
        TEST(merging_follows_time_in_either_order_and_only_once),
        TEST(a_fresh_shard_fixes_what_it_no_longer_sees),
        TEST(a_diff_compares_what_was_there_after_each_run),
        TEST(reading_migrates_a_copy_and_leaves_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
