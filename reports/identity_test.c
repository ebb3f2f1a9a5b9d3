// What an id depends on, and how findings are matched with known ones.
#include "reports/identity.h"

#include "reports/known.h"
#include "reports/testing.h"

static const char *id_alone(Arena *arena, const char *root, Finding finding) {
    findings_identify(arena, root, &(FindingList){&finding, 1, 1});
    return finding.id;
}

static FindingList like_findings(Arena *arena, int count) {
    FindingList findings = {0};
    for (int line = count; line > 0; line--)
        PUSH(arena, findings, sample_finding("/p/a.cu", line));
    findings_identify(arena, "/p", &findings);
    return findings;
}

static FindingList findings_not_known(Arena *arena, const char *root, FindingList *findings,
                                      const KnownFindings *known) {
    FOR_EACH (finding, *findings)
        finding->marks = (MarkList){NEW(arena, Mark), 1, 1};
    findings_recognise(root, findings, known);
    FindingList unknown = {0};
    FOR_EACH (finding, *findings)
        if (finding_is_new(finding, SEVERITY_NOTE))
            PUSH(arena, unknown, *finding);
    return unknown;
}

static void an_id_is_the_same_in_any_clone_and_release(void **state) {
    Finding moved = sample_finding("/other/clone/src/a.cu", 90);
    moved.message = "reworded";
    assert_string_equal(id_alone(*state, "/p", sample_finding("/p/src/a.cu", 1)), "994ab950642bbd58");
    assert_string_equal(id_alone(*state, "/other/clone", moved), "994ab950642bbd58");
}

static void each_part_changes_the_id(void **state) {
    Finding original = sample_finding("/p/a.cu", 1), changed[] = {original, original, original, original};
    changed[0].rule = changed[1].function = changed[2].anchor = "other";
    changed[3].place.path = "/p/b.cu";
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        assert_string_not_equal(id_alone(*state, "/p", changed[i]), id_alone(*state, "/p", original));
}

static void like_findings_are_told_apart_and_counted(void **state) {
    FindingList two = like_findings(*state, 2), three = like_findings(*state, 3), one = like_findings(*state, 1);
    assert_int_equal(two.items[0].place.line, 1);
    assert_string_not_equal(two.items[0].id, two.items[1].id);
    KnownFindings known = {0};
    known_findings_add_id(*state, &known, two.items[1].id, SEVERITY_WARNING);
    assert_int_equal(findings_not_known(*state, "/p", &one, &known).count, 0);
    assert_int_equal(findings_not_known(*state, "/p", &two, &known).items[0].place.line, 1);
    assert_int_equal(findings_not_known(*state, "/p", &three, &known).count, 2);
}

static void a_finding_that_became_more_severe_is_new(void **state) {
    FindingList findings = like_findings(*state, 1);
    KnownFindings known = {0};
    known_findings_add_id(*state, &known, findings.items[0].id, SEVERITY_NOTE);
    assert_int_equal(findings_not_known(*state, "/p", &findings, &known).count, 1);
    known_findings_add_id(*state, &known, findings.items[0].id, SEVERITY_ERROR);
    assert_int_equal(findings_not_known(*state, "/p", &findings, &known).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_id_is_the_same_in_any_clone_and_release),
        ARENA_TEST(each_part_changes_the_id),
        ARENA_TEST(like_findings_are_told_apart_and_counted),
        ARENA_TEST(a_finding_that_became_more_severe_is_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
