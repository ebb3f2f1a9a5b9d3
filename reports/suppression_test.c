// Which comments are suppressions, which line each applies to, and that no text upsets the parser.
#include "reports/suppression.h"

#include "reports/testing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define IGNORE "cusynccheck: ignore[stale-poll] known"

static SuppressionList parse(Arena *arena, const char *source) {
    RuleCatalogue catalogue = {0};
    PUSH(arena, catalogue, (RuleInfo){.id = "stale-poll"});
    PUSH(arena, catalogue, (RuleInfo){.id = "warp-mask"});
    // On the heap and of exact size, so that the sanitizer sees a read past its end.
    char *exact = strdup(source);
    SuppressionList suppressions = suppressions_parse(arena, exact, &catalogue);
    free(exact);
    return suppressions;
}

static void comments_apply_to_their_line_or_the_next(void **state) {
    const struct {
        const char *source, *targets;
    } cases[] = {
        {"x(); // " IGNORE, "1"},
        {"\t//" IGNORE "\nx();", "2"},
        {"// " IGNORE "\n\nx();", "2"},
        {"/* " IGNORE " */ x();\ny();", "1"},
        {"/* " IGNORE "\n and more */\nx();", "3"},
        {"#define WAIT \\\n /* " IGNORE " */ \\\n x();", "3"},
        {"// " IGNORE "\n// cusynccheck: ignore[warp-mask] too\nx();", "3 3"},
        {"// cusynccheck: ignore[stale-poll, warp-mask] both\nx();", "2 2"},
        {"x(); // NOLINT // " IGNORE, "1"},
        {"x(1'000, '\"'); // " IGNORE, "1"},
        {"x(\"/*\", \"\\\\\"); // " IGNORE, "1"},
        {"#error don't\nx(); // " IGNORE, "2"},
        {"x(R\"a(\")\n)a\"); // " IGNORE, "2"},
        {"// x(); // " IGNORE "\ny();", ""},
        {"x(\"// " IGNORE "\");", ""},
        {"x(\"\\\" // " IGNORE "\");", ""},
        {"x(u8R\"a(\n// " IGNORE "\n)a\");", ""},
        {"x(\"a\\\n// " IGNORE "\");", ""},
        {"/* write\n// " IGNORE "\n*/ x();", ""},
        {"// cusynccheck: a static checker", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SuppressionList suppressions = parse(*state, cases[i].source);
        StringList targets = {0};
        FOR_EACH (suppression, suppressions) {
            assert_null(suppression->fault);
            PUSH(*state, targets, arena_format(*state, "%d", suppression->target_line));
        }
        if (!string_equals(string_join(*state, &targets, " "), cases[i].targets))
            fail_msg("lines '%s' are suppressed by: %s", string_join(*state, &targets, " "), cases[i].source);
    }
}

static void a_comment_covers_its_statement_however_that_is_laid_out(void **state) {
    const struct {
        const char *source;
        int first, last;
    } cases[] = {
        {"w();\nx(a,\n  b); // " IGNORE "\ny();", 2, 3},
        {"// " IGNORE "\n// and more\nx(a,\n  b);\ny();", 3, 4},
        {"// cusynccheck:\n// ignore[stale-poll]\n// known\nx();", 4, 4},
        {"x(); // cusynccheck: ignore[stale-poll]\n     // known\ny();", 1, 1},
        {"w();\nwhile (!*flag) {\n} // " IGNORE "\ny();", 2, 3},
        {"// " IGNORE "\nfor (i = 0; i < n; i++)\n  x();\ny();", 2, 3},
        {"// " IGNORE "\nif (a) {\n  x();\n}\ny();", 2, 4},
        {"// " IGNORE "\nif (a) {\n  x();\n  y();\n}", 2, 2},
        {"if (a) {\n  x();\n  y();\n} // " IGNORE "\nz();", 4, 4},
        {"void f() {\n  x(); // " IGNORE "\n  y();\n}", 2, 2},
        {"if (a)\n  x(); // " IGNORE "\nelse\n  y();", 1, 2},
        {"run([] {\n  x(); // " IGNORE "\n  y();\n});", 2, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Suppression *only = parse(*state, cases[i].source).items;
        if (!only || only->fault || only->lines.first != cases[i].first || only->lines.last != cases[i].last)
            fail_msg("other lines are suppressed by: %s", cases[i].source);
    }
}

static void faulty_comments_say_why_and_hide_nothing(void **state) {
    const char *cases[][2] = {
        {"x(); // cusynccheck: ignore[stale-poll]", "no reason"},
        {"x(); /* cusynccheck: ignore[stale-poll] -- */", "no reason"},
        {"x(); // cusynccheck: ignore[stale-poll, stale-pol] typo", "unknown rule 'stale-pol'"},
        {"x(); // cusynccheck: ignore[] all", "no rule"},
        {"x(); // cusynccheck: ignore all", "no rule"},
        {"x(); // cusynccheck: ignore[stale-poll unclosed", "no rule"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SuppressionList suppressions = parse(*state, cases[i][0]);
        assert_int_equal(suppressions.count, 1);
        assert_non_null(strstr(suppressions.items[0].fault, cases[i][1]));
        assert_false(suppressions_hide(&suppressions, "stale-poll", 1));
    }
}

static void only_the_named_rule_on_the_target_line_is_hidden(void **state) {
    SuppressionList suppressions = parse(*state, "x(); // " IGNORE "\ny(); // cusynccheck: ignore[warp-mask] other");
    assert_true(suppressions_hide(&suppressions, "stale-poll", 1));
    assert_false(suppressions_hide(&suppressions, "stale-poll", 2));
    assert_true(suppressions.items[0].is_used);
    assert_false(suppressions.items[1].is_used);
}

static void an_include_guard_is_no_branch(void **state) {
    SuppressionList suppressions =
        parse(*state, "#ifndef A_H\n#define A_H\n// " IGNORE "\n#if X\n#else\n// " IGNORE "\n#endif\n#endif\n");
    assert_null(suppressions.items[0].branch);
    assert_int_equal(suppressions.items[1].branch->first_line, 5);
    assert_int_equal(suppressions.items[1].branch->last_line, 7);
}

static void random_sources_give_only_sound_suppressions(void **state) {
    (void)state;
    const char *whole = "// " IGNORE;
    const char *pieces[] = {whole, "cusynccheck:", " ignore", "[", "]",     ",",       "warp-mask", "//",
                            "/*",  "*/",           "\"",      "'", "\\",    "\n",      "R\"",       "(",
                            ")",   "1'",           " ",       "x", "\n#if", "\n#else", "\n#endif",  "#ifndef "};
    size_t valid_count = 0;
    for (uint64_t round = 0; round < 20000; round++) {
        Arena *arena = arena_create();
        uint64_t seed = round;
        const char *source = random_text(arena, &seed, pieces, COUNT_OF(pieces), 30);
        int line_count = 1;
        for (const char *at = source; *at; at++)
            line_count += *at == '\n';
        SuppressionList suppressions = parse(arena, source);
        FOR_EACH (suppression, suppressions) {
            assert_true(!suppression->rule != !suppression->fault);
            assert_in_range(suppression->line, 1, line_count);
            assert_in_range(suppression->target_line, suppression->line, line_count + 1);
            valid_count += suppression->rule != NULL;
        }
        // Inside a raw string, the same text holds no comment.
        assert_int_equal(parse(arena, arena_format(arena, "x(R\"end(%s)end\");", source)).count, 0);
        arena_destroy(arena);
    }
    assert_in_range(valid_count, 1000, INT_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(comments_apply_to_their_line_or_the_next),
        ARENA_TEST(a_comment_covers_its_statement_however_that_is_laid_out),
        ARENA_TEST(faulty_comments_say_why_and_hide_nothing),
        ARENA_TEST(only_the_named_rule_on_the_target_line_is_hidden),
        ARENA_TEST(an_include_guard_is_no_branch),
        ARENA_TEST(random_sources_give_only_sound_suppressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
