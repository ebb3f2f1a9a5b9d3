// The writers, on findings whose text is awkward: tabs, wide and control characters, long lines and broken UTF-8.
#include "reports/output.h"

#include "reports/testing.h"

#include <jansson.h>
#include <string.h>

static const char *line_of(void *lines, const char *path, int line) {
    const StringList *list = lines;
    return !string_ends_with(path, "gone.cu") && line >= 1 && (size_t)line <= list->count ? list->items[line - 1]
                                                                                          : NULL;
}

// Every file holds `source`.
static const char *written(Arena *arena, OutputFormat format, Finding finding, const char *source, Output output) {
    StringList lines = string_split(arena, source, "\n");
    output.results.findings = (FindingList){&finding, 1, 1};
    output.root = "/p";
    output.directory = "/p/src";
    output.read_line = line_of;
    output.read_line_context = &lines;
    Text text = {.arena = arena};
    output_write(&text, format, &output);
    return text_string(&text);
}

static void assert_holds(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("no\n%s\nin\n%s", part, text);
}

static void text_shows_every_part_of_a_finding(void **state) {
    Finding finding = sample_finding("/p/src/a.cu", 3);
    finding.place = (Place){"/p/src/a.cu", 3, 8, 3, 13, "plain load"};
    finding.kernel = "consume";
    finding.witness = "thread 0 spins";
    finding.fix = "use an atomic load";
    PUSH(*state, finding.related, (Place){"/p/src/a.cu", 5, 1, 5, 6, "calls drain", true});
    PUSH(*state, finding.related, (Place){"/p/src/a.cuh", 1, 1, 1, 4, "declared here"});
    PUSH(*state, finding.related, (Place){"/p/src/a.cu", 6, 1, 6, 6, "the write"});
    PUSH(*state, finding.related, (Place){"/p/src/a.cu", 3, 1, 4, 2, "the loop"});
    PUSH(*state, finding.related, (Place){"/p/src/a.cu", 1, 6, 1, 10, ""});
    PUSH(*state, finding.related, (Place){"/p/src/gone.cu", 7, 1, 7, 2, "unreadable"});
    PUSH(*state, finding.steps, (Step){1, "sets the flag", 6});
    const char *source = "int *flag;\nint n;\nwhile (*flag) {\n}\ndrain();\n*flag = 0;";
    assert_string_equal(written(*state, FORMAT_TEXT, finding, source, (Output){.statuses = (const char *[]){"open"}}),
                        "a.cu:3:8: warning: the wait may never end [stale-poll]\n"
                        "   |\n"
                        " 1 | int *flag;\n"
                        "   |      ----\n"
                        " 2 | int n;\n"
                        " 3 | while (*flag) {\n"
                        "   | --------------- the loop\n"
                        "   |        ^^^^^ plain load\n"
                        "...\n"
                        " 6 | *flag = 0;\n"
                        "   | ----- the write\n"
                        "   |\n"
                        "  --> a.cuh:1:1\n"
                        "   |\n"
                        " 1 | int *flag;\n"
                        "   | --- declared here\n"
                        "  --> gone.cu:7:1: unreadable\n"
                        "   |\n"
                        "   = reached from: consume\n"
                        "       a.cu:5:1: calls drain\n"
                        "   = witness: thread 0 spins\n"
                        "       1. thread 1: sets the flag (line 6)\n"
                        "   = fix: use an atomic load\n"
                        "   = id: 0123456789abcdef\n"
                        "   = status: open\n\n");
}

static void a_step_in_another_file_names_it(void **state) {
    Finding finding = sample_finding("/p/src/a.cu", 1);
    PUSH(*state, finding.steps, (Step){0, "reads", 1, "/p/src/a.cu"});
    PUSH(*state, finding.steps, (Step){1, "writes", 9, "/p/src/b.cuh"});
    assert_holds(written(*state, FORMAT_TEXT, finding, "x", (Output){0}),
                 "1. thread 0: reads (line 1)\n       2. thread 1: writes (b.cuh:9)\n");
}

static void edits_are_drawn_as_a_diff(void **state) {
    Finding finding = sample_finding("/p/src/a.cu", 1);
    finding.fix = "mend it";
    const Edit edits[] = {{"/p/src/a.cu", 2, 1, 2, 1, "sync();\n"}, {"/p/src/a.cu", 3, 8, 3, 8, "{ "},
                          {"/p/src/a.cu", 3, 12, 3, 12, " }"},      {"/p/src/a.cu", 8, 5, 8, 5, "\nfence();"},
                          {"/p/src/b.cuh", 1, 1, 2, 1, ""},         {"/p/src/b.cuh", 8, 5, 8, 5, "\nlast();"}};
    finding.edits = (EditList){(Edit *)edits, COUNT_OF(edits)};
    const char *source = "a();\nb();\nif (x) c();\nd();\ne();\nf();\ng();\nh();";
    assert_holds(written(*state, FORMAT_TEXT, finding, source, (Output){0}), "   = fix: mend it\n"
                                                                             " 1 | a();\n"
                                                                             "   + sync();\n"
                                                                             " 2 | b();\n"
                                                                             " 3 - if (x) c();\n"
                                                                             "   + if (x) { c(); }\n"
                                                                             " 4 | d();\n"
                                                                             "...\n"
                                                                             " 8 | h();\n"
                                                                             "   + fence();\n"
                                                                             "  --> b.cuh:1:1\n"
                                                                             " 1 - a();\n"
                                                                             " 2 | b();\n"
                                                                             "...\n"
                                                                             " 8 | h();\n"
                                                                             "   + last();\n"
                                                                             "   = id:");
}

static Finding finding_at(const char *source, const char *marked) {
    Finding finding = sample_finding("/p/src/a.cu", 1);
    finding.place.column = (int)(strstr(source, marked) - source) + 1;
    finding.place.end_column = finding.place.column + (int)strlen(marked);
    return finding;
}

static void underlines_stand_below_what_they_mean(void **state) {
    const char *source = "\ta\t/*\u65e5\u672ce\u0301\x1b*/ *flag;";
    assert_holds(written(*state, FORMAT_TEXT, finding_at(source, "*flag"), source, (Output){0}),
                 " 1 |     a   /*\u65e5\u672ce\u0301\\x1b*/ *flag;\n"
                 "   |                       ^^^^^\n");
}

static void a_long_line_is_cut_around_its_mark(void **state) {
    const char *source = arena_format(*state, "%05000d*flag%05000d", 0, 0);
    const char *text = written(*state, FORMAT_TEXT, finding_at(source, "*flag"), source, (Output){0});
    assert_holds(text, arena_format(*state, " 1 | ...%040d*flag%0115d...\n   | %43s^^^^^\n", 0, 0, ""));
}

static void colour_is_written_on_request(void **state) {
    assert_holds(written(*state, FORMAT_TEXT, sample_finding("/p/src/a.cu", 1), "x", (Output){.color = true}),
                 "\033[1;33mwarning:\033[0m");
}

static void what_steers_a_terminal_is_spelled_out(void **state) {
    assert_string_equal(output_printable(*state, "\x1b[2J\r\n\xc2\x9b\xe2\x80\x8f\xff\xc0\x80\u00e9"),
                        "\\x1b[2J\\x0d\\x0a\\u009b\\u200f\\xff\\xc0\\x80\u00e9");
}

static void annotations_are_escaped(void **state) {
    Finding finding = sample_finding("/p/src/a,b:%.cu", 1);
    finding.message = "100%\r\n::error::a, b";
    assert_string_equal(written(*state, FORMAT_GITHUB, finding, "x", (Output){0}),
                        "::warning file=src/a%2Cb%3A%25.cu,line=1,endLine=1,col=1,endColumn=2,"
                        "title=cusynccheck (stale-poll)::100%25%0D%0A::error::a, b\n");
}

static void sarif_counts_characters_and_bounds_descriptions(void **state) {
    const char *source = "/*\u65e5\u672c*/ *flag;";
    Finding finding = finding_at(source, "*flag");
    finding.place.path = "/p/src/\u00e9 #1.cu";
    Output output = {0};
    PUSH(*state, output.rules,
         (RuleInfo){"stale-poll", "A wait", SEVERITY_WARNING, arena_format(*state, "# stale-poll\n\n%02000d\n", 0)});
    const char *text = written(*state, FORMAT_SARIF, finding, source, output);
    assert_holds(text, "\"uri\": \"src/%C3%A9%20%231.cu\"");
    assert_holds(text, "\"startColumn\": 8,");
    assert_holds(text, "\"endColumn\": 13\n");
    assert_holds(text, arena_format(*state, "\"%01021d...\"", 0));
}

static void no_text_or_position_breaks_a_format(void **state) {
    const char *pieces[] = {"\x1b", "\t", "\r", "\n", "\"", "%s", "\xe6\x97", "\u65e5", "word ", "{", "](", "\\"};
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        const char *noise = random_text(*state, &seed, pieces, COUNT_OF(pieces), 100);
        Finding finding = sample_finding(arena_format(*state, "/p/%s", noise), (int)random_below(&seed, 3));
        finding.place.column = (int)random_below(&seed, 200);
        finding.place.end_line = (int)random_below(&seed, 3);
        finding.message = finding.fix = finding.witness = finding.function = finding.place.note = noise;
        PUSH(*state, finding.edits,
             (Edit){finding.place.path, finding.place.line, finding.place.column, finding.place.end_line, 2, noise});
        OutputFormat format = (OutputFormat)(round % (FORMAT_GITLAB + 1));
        const char *text = written(*state, format, finding, noise, (Output){0});
        assert_null(strpbrk(text, "\x1b\r\t\a"));
        if (format == FORMAT_GITHUB || format == FORMAT_CONCISE)
            assert_string_equal(strchr(text, '\n'), "\n");
        if (format == FORMAT_TEXT || format == FORMAT_CONCISE || format == FORMAT_GITHUB)
            continue;
        json_t *document = json_loads(text, 0, NULL);
        assert_non_null(document);
        assert_holds(text, finding.id);
        json_decref(document);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(text_shows_every_part_of_a_finding),
        ARENA_TEST(a_step_in_another_file_names_it),
        ARENA_TEST(edits_are_drawn_as_a_diff),
        ARENA_TEST(underlines_stand_below_what_they_mean),
        ARENA_TEST(a_long_line_is_cut_around_its_mark),
        ARENA_TEST(colour_is_written_on_request),
        ARENA_TEST(what_steers_a_terminal_is_spelled_out),
        ARENA_TEST(annotations_are_escaped),
        ARENA_TEST(sarif_counts_characters_and_bounds_descriptions),
        ARENA_TEST(no_text_or_position_breaks_a_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
