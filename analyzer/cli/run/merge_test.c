// Results on their way from a worker to the merged list.
#include "analyzer/cli/run/merge.h"

#include "analyzer/cli/run/result_codec.h"
#include "reports/testing.h"

static Unit unit_with(Arena *arena, const char *path, Severity severity, const char *witness, Coverage coverage) {
    Unit unit = {.request.path = path};
    Finding finding = sample_finding("/w/k.cuh", 3);
    finding.severity = severity;
    finding.witness = witness;
    PUSH(arena, unit.result.results.findings, finding);
    PUSH(arena, unit.result.results.kernels, (KernelCoverage){"k", "/w/k.cuh", 1, coverage, ""});
    return unit;
}

static void the_most_severe_and_the_worst_win_in_any_order(void **state) {
    Unit units[] = {unit_with(*state, "/w/a.cu", SEVERITY_NOTE, "a", COVERAGE_FULL),
                    unit_with(*state, "/w/b.cu", SEVERITY_WARNING, "c", COVERAGE_PARTIAL),
                    unit_with(*state, "/w/c.cu", SEVERITY_WARNING, "b", COVERAGE_FULL)};
    for (size_t first = 0; first < COUNT_OF(units); first++) {
        UnitList rotated = {0};
        for (size_t i = 0; i < COUNT_OF(units); i++)
            PUSH(*state, rotated, units[(first + i) % COUNT_OF(units)]);
        Results merged = merge_results(*state, &rotated);
        assert_int_equal(merged.findings.count, 1);
        assert_string_equal(merged.findings.items[0].witness, "b");
        assert_int_equal(merged.kernels.count, 1);
        assert_int_equal(merged.kernels.items[0].coverage, COVERAGE_PARTIAL);
    }
}

static void a_header_on_its_own_does_not_spoil_its_kernel(void **state) {
    UnitList units = {0};
    PUSH(*state, units, unit_with(*state, "/w/k.cuh", SEVERITY_NOTE, "", COVERAGE_SKIPPED));
    assert_int_equal(merge_results(*state, &units).kernels.items[0].coverage, COVERAGE_SKIPPED);
    PUSH(*state, units, unit_with(*state, "/w/z.cu", SEVERITY_NOTE, "", COVERAGE_FULL));
    assert_int_equal(merge_results(*state, &units).kernels.items[0].coverage, COVERAGE_FULL);
}

static void a_result_survives_encoding_and_any_damage_is_seen(void **state) {
    UnitResult sent = unit_with(*state, "/w/a.cu", SEVERITY_ERROR, "lane 1", COVERAGE_PARTIAL).result, received = {0};
    PUSH(*state, sent.results.findings.items[0].related, (Place){"/w/a.cu", 1, 2, 3, 4, "called here", true});
    PUSH(*state, sent.results.findings.items[0].steps, (Step){1, "reads", 7});
    Codec writer = codec_writer(*state);
    codec_result(&writer, &sent);
    Text bytes = codec_seal(&writer);

    Codec reader = codec_reader(*state, &bytes);
    codec_result(&reader, &received);
    assert_false(reader.is_damaged);
    assert_null(received.failure);
    const Finding *finding = &received.results.findings.items[0];
    assert_string_equal(finding->witness, "lane 1");
    assert_string_equal(finding->fix, "");
    assert_true(finding->related.items[0].is_call && finding->related.items[0].end_column == 4);
    assert_int_equal(finding->steps.items[0].line, 7);

    for (size_t at = 0; at < bytes.length; at++) {
        assert_true(codec_reader(*state, &(Text){*state, bytes.bytes, at}).is_damaged);
        bytes.bytes[at] ^= 1;
        reader = codec_reader(*state, &bytes);
        codec_result(&reader, &received);
        assert_true(reader.is_damaged && !received.results.findings.count);
        bytes.bytes[at] ^= 1;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_most_severe_and_the_worst_win_in_any_order),
        ARENA_TEST(a_header_on_its_own_does_not_spoil_its_kernel),
        ARENA_TEST(a_result_survives_encoding_and_any_damage_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
