// The baseline format: what it accepts, what it refuses, and that every name survives it.
#include "reports/baseline.h"

#include "analyzer/base/testing.h"

#include <limits.h>
#include <string.h>

#define HEADER "# cusynccheck baseline, version 2\n"
#define MARK "w0123456789abcdef0123456789abcd"
#define FIRST "a.h\tdrain\tstale-poll\twarning\t0123456789abcdef\ta.cu\tfwd::k\t" MARK " " MARK "\n"
#define SECOND "b c.cu\t\twarp-mask\tnote\tfedcba9876543210\n"

static Baseline parsed(Arena *arena, const char *text) {
    Baseline baseline = {0};
    int line;
    assert_null(baseline_parse(arena, text, strlen(text), &baseline, &line));
    return baseline;
}

static void a_merged_file_is_read_and_put_in_order(void **state) {
    Baseline baseline = parsed(*state, "\xef\xbb\xbf" HEADER SECOND "\n# remark\n" HEADER FIRST SECOND);
    assert_string_equal(baseline_format(*state, &baseline).bytes, HEADER FIRST SECOND);
    baseline = parsed(*state, "# cusynccheck baseline, version 1\r\na.cu\tf\tr\terror\t0123456789abcdef\r\n");
    assert_int_equal(baseline.items[0].severity, SEVERITY_ERROR);
    assert_int_equal(parsed(*state, "").count, 0);
}

static void faults_are_named_with_their_line(void **state) {
    const struct {
        const char *text, *cause;
        int line;
    } cases[] = {
        {"int main() {}\n", "not a cusynccheck baseline", 1},
        {"# cusynccheck baseline, version 3\n", "newer", 1},
        {HEADER FIRST "<<<<<<< HEAD\n", "merge conflict", 3},
        {HEADER "a.cu drain stale-poll\n", "expected", 2},
        {HEADER "a.cu\tf\tr\tfatal\t0123456789abcdef\n", "severity", 2},
        {HEADER "a.cu\tf\tr\tnote\t0123\n", "16 hex", 2},
        {HEADER "a.cu\tf\tr\tnote\t0123456789abcdef\ta.cu\tk\t" MARK "0\n", "damaged mark", 2},
        {HEADER "a%00\tf\tr\tnote\t0123456789abcdef\n", "escape", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int line;
        const char *error = baseline_parse(*state, cases[i].text, strlen(cases[i].text), &(Baseline){0}, &line);
        assert_non_null(error);
        assert_non_null(strstr(error, cases[i].cause));
        assert_int_equal(line, cases[i].line);
    }
}

static void random_names_survive(void **state) {
    const char *pieces[] = {"#", "%", "%41", "\t", "\n", "\r", " ", "=======", "\xc3\xa9", "\xef\xbb\xbf", "a", "/"};
    for (uint64_t round = 0; round < 5000; round++) {
        uint64_t seed = round;
        const char *path = arena_format(*state, "%s.cu", random_text(*state, &seed, pieces, COUNT_OF(pieces), 6));
        const char *function = random_text(*state, &seed, pieces, COUNT_OF(pieces), 6);
        Baseline baseline = {0};
        PUSH(*state, baseline, (BaselineEntry){path, function, "stale-poll", "0123456789abcdef"});
        Baseline again = parsed(*state, baseline_format(*state, &baseline).bytes);
        assert_int_equal(again.count, 1);
        assert_string_equal(again.items[0].path, path);
        assert_string_equal(again.items[0].function, function);
    }
}

static void random_files_are_refused_or_written_back_stably(void **state) {
    const char *pieces[] = {HEADER, FIRST, SECOND, FIRST, "\t", "\n", "%", "%2", "#", "note", "<<<<<<<", "\r"};
    size_t accepted = 0, refused = 0;
    for (uint64_t round = 0; round < 20000; round++) {
        uint64_t seed = round;
        const char *text = arena_format(*state, HEADER "%s", random_text(*state, &seed, pieces, COUNT_OF(pieces), 8));
        Baseline baseline = {0};
        int line;
        if (baseline_parse(*state, text, strlen(text) - random_below(&seed, 3), &baseline, &line)) {
            refused++;
            continue;
        }
        const char *written = baseline_format(*state, &baseline).bytes;
        Baseline again = parsed(*state, written);
        assert_string_equal(baseline_format(*state, &again).bytes, written);
        accepted += again.count > 0;
    }
    assert_in_range(accepted, 1000, INT_MAX);
    assert_in_range(refused, 1000, INT_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_merged_file_is_read_and_put_in_order),
        ARENA_TEST(faults_are_named_with_their_line),
        ARENA_TEST(random_names_survive),
        ARENA_TEST(random_files_are_refused_or_written_back_stably),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
