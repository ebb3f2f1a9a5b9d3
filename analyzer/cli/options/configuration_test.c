// The configuration file: the forms that people write, and that every refusal names its line.
#include "analyzer/cli/options/configuration.h"

#include "analyzer/base/testing.h"

#include <stdlib.h>
#include <string.h>

static const char *apply(Arena *arena, const char *text, Options *options) {
    options->project_root = "/w";
    PUSH(arena, options->catalogue, (RuleInfo){"stale-poll"});
    Configuration configuration = {0};
    const char *error = configuration_parse(arena, "c.ini", text, &configuration);
    const char *value_error = configuration_apply(arena, "c.ini", &configuration, options);
    return error ? error : value_error;
}

static void comments_quotes_and_indentation_are_taken(void **state) {
    Options options = {0};
    assert_null(apply(*state,
                      "# a comment\n; another\n\n"
                      "  strict = Yes ; why\n"
                      "  fail-on: error # why\n"
                      "db = \"my #1.db\"\n"
                      "define =\n    N=4\n    D=2\n"
                      "  include=a b\n"
                      "exclude = gen/*, 'x'.cu ,third_party/\n    ./old\n"
                      "arch\xc2\xa0=\xc2\xa0sm_80 sm_70",
                      &options));
    assert_true(options.strict);
    assert_int_equal(options.fail_on, FAIL_ON_ERROR);
    assert_string_equal(options.database, "/w/my #1.db");
    assert_string_equal(string_join(*state, &options.compiler.flags, "|"), "-DN=4|-DD=2|-I/w/a b");
    assert_string_equal(string_join(*state, &options.excludes, "|"), "/w/gen/*|'x'.cu|third_party|/w/old");
    assert_int_equal(options.compiler.architectures.count, 2);
}

static void a_long_line_is_read_to_its_end(void **state) {
    Text text = {.arena = *state};
    text_append(&text, "select = stale-poll");
    for (int i = 1; i < 100; i++)
        text_append(&text, ", stale-poll");
    text_append(&text, "\nbogus = 1\n");
    Options options = {0};
    assert_string_equal(apply(*state, text.bytes, &options), "c.ini:2: unknown key 'bogus'");
    assert_int_equal(options.selected.count, 100);
}

static void faults_are_named_with_their_line(void **state) {
    static const char *const cases[][2] = {
        {"\n\nselct = stale-poll", "c.ini:3: unknown key 'selct'; did you mean 'select'?"},
        {"exclude = a\n  fail_on = never", "c.ini:2: unknown key 'fail_on'; did you mean 'fail-on'?"},
        {"--strict = true", "c.ini:1: unknown key '--strict'; did you mean 'strict'?"},
        {"ignore = stale-pol", "c.ini:1: ignore: unknown rule 'stale-pol'; did you mean 'stale-poll'?"},
        {"#\n[cusynccheck]\nstrict = true", "c.ini:2: this file has no sections"},
        {"strict\nbogus = 1", "c.ini:1: expected 'option = value'"},
        {"strict = maybe", "c.ini:1: strict: expected true or false, not 'maybe'"},
        {"note = x", "c.ini:1: 'note' can only be given on the command line"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(apply(*state, cases[i][0], &(Options){0}), cases[i][1]);
}

static void other_commands_take_only_what_suits_them(void **state) {
    Options options = {.command = COMMAND_RUNS};
    assert_null(apply(*state, "format = sarif\noutput = x\ndb = y\nstrict = on", &options));
    assert_int_equal(options.format, FORMAT_TEXT);
    assert_null(options.output);
    assert_string_equal(options.database, "/w/y");
    assert_non_null(apply(*state, "jobs = 0", &options));
}

static void random_files_are_taken_or_refused_at_a_line(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "\nstrict = ",
        "\nblock-dim=",
        "\nshard = ",
        "\nexclude = ",
        "\nflags = ",
        "\nselect:",
        "\narch = ",
        "\nD = ",
        "\n",
        "\n  ",
        " ",
        "stale-poll",
        "1",
        "/",
        ",",
        "\"",
        " ;",
        "#",
        "[",
        "=",
        "\xef\xbb\xbf",
        "9999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999"};
    size_t taken = 0, refused = 0;
    for (uint64_t round = 0; round < 20000; round++) {
        Arena *arena = arena_create();
        uint64_t seed = round;
        const char *text = random_text(arena, &seed, pieces, COUNT_OF(pieces), 12);
        long line_count = 1;
        for (const char *at = text; *at; at++)
            line_count += *at == '\n';
        Options options = {0};
        const char *error = apply(arena, text, &options);
        if (error)
            assert_in_range(strtol(error + strlen("c.ini:"), NULL, 10), 1, line_count);
        else
            assert_true(options.shard <= options.shard_count && options.block_dim[0] >= 0);
        refused += error != NULL;
        taken += error == NULL;
        arena_destroy(arena);
    }
    assert_true(taken > 1000 && refused > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(comments_quotes_and_indentation_are_taken),
        ARENA_TEST(a_long_line_is_read_to_its_end),
        ARENA_TEST(faults_are_named_with_their_line),
        ARENA_TEST(other_commands_take_only_what_suits_them),
        ARENA_TEST(random_files_are_taken_or_refused_at_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
