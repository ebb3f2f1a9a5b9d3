#include "reports/edits.h"

#include "analyzer/base/testing.h"
#include "analyzer/base/text.h"

static const char *read_line(void *context, const char *path, int line) {
    static const char *const lines[] = {"if (c)", "    a = b;", "end();"};
    (void)context, (void)path;
    return line >= 1 && line <= 3 ? lines[line - 1] : NULL;
}

static const char *describe(Arena *arena, Edit *edits, size_t count) {
    HunkList hunks = {0};
    if (!edits_hunks(arena, &(EditList){edits, count}, read_line, NULL, &hunks))
        return "misfit";
    Text text = {.arena = arena};
    FOR_EACH (hunk, hunks)
        text_format(&text, "%d-[%s]+[%s]", hunk->line, string_join(arena, &hunk->removed, "|"),
                    string_join(arena, &hunk->added, "|"));
    return text_string(&text);
}

static void hunks_hold_only_the_lines_that_change(void **state) {
    assert_string_equal(describe(*state, &(Edit){"k", 3, 1, 3, 1, "x();\n"}, 1), "3-[]+[x();]");
    assert_string_equal(describe(*state, &(Edit){"k", 2, 11, 2, 11, "\nx();"}, 1), "3-[]+[x();]");
    assert_string_equal(describe(*state, &(Edit){"k", 2, 1, 3, 1, ""}, 1), "2-[    a = b;]+[]");
    Edit three[] = {{"k", 1, 7, 1, 7, " {"}, {"k", 2, 5, 2, 6, "p"}, {"k", 2, 9, 2, 10, "q"}};
    assert_string_equal(describe(*state, three, 3), "1-[if (c)]+[if (c) {]2-[    a = b;]+[    p = q;]");
}

static void edits_that_do_not_fit_are_refused(void **state) {
    assert_string_equal(describe(*state, &(Edit){"k", 3, 1, 4, 1, ""}, 1), "misfit");
    assert_string_equal(describe(*state, &(Edit){"k", 1, 8, 1, 8, "x"}, 1), "misfit");
    assert_string_equal(describe(*state, (Edit[]){{"k", 2, 5, 2, 9, "x"}, {"k", 2, 7, 2, 7, "y"}}, 2), "misfit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(hunks_hold_only_the_lines_that_change),
        ARENA_TEST(edits_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
