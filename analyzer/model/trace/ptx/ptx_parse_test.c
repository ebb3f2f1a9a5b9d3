#include "analyzer/base/map.h"
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx/parse.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static void splits_instructions_and_operands(void **state) {
    (void)state;
    Arena *arena = arena_create();
    PtxProgram program =
        ptx_parse(arena, "{ .reg .pred p; // why\n AGAIN: @!p ld.acquire.gpu.shared::cta.v2.u32 {%0, %1}, [%2 + 8];\n"
                         "membar.gl; }");
    assert_int_equal(program.count, 2);
    const PtxInstruction *load = program.items;
    assert_string_equal(load->predicate, "!p");
    assert_true(ptx_is(load, "ld") && !ptx_is(load, "l") && ptx_has(load, "shared") && !ptx_has(load, "share"));
    assert_int_equal(ptx_number_after(load, "v", 1) * ptx_type(load, 0).size, 8);
    assert_int_equal(load->operands.count, 2);
    assert_string_equal(load->operands.items[0], "{%0,%1}");
    assert_string_equal(load->operands.items[1], "[%2+8]");
    assert_null(program.items[1].predicate);
    arena_destroy(arena);
}

static void finds_the_label_in_the_nearest_braces(void **state) {
    (void)state;
    Arena *arena = arena_create();
    PtxProgram program = ptx_parse(arena, "{ L: trap; @ !p bra.uni L; } { bra L; trap; L : } bra L;");
    assert_int_equal(program.count, 5);
    assert_string_equal(program.items[1].predicate, "!p");
    assert_int_equal(program.items[1].target, 0);
    assert_int_equal(program.items[2].target, 4);
    assert_int_equal(program.items[4].target, -1);
    arena_destroy(arena);
}

static void reads_qualifiers_after_blanks_and_comments_among_operands(void **state) {
    (void)state;
    Arena *arena = arena_create();
    PtxProgram program = ptx_parse(arena, "cvt.rn\n .bf16x2 .f32 a, /* ; */ [b, {c, d}] // ,\n;");
    assert_int_equal(program.count, 1);
    assert_string_equal(program.items[0].opcode, "cvt.rn.bf16x2.f32");
    assert_int_equal(ptx_type(program.items, 0).size, 4);
    assert_int_equal(program.items[0].operands.count, 2);
    StringList members = ptx_members(arena, program.items[0].operands.items[1]);
    assert_string_equal(string_join(arena, &members, " "), "b {c,d}");
    arena_destroy(arena);
}

static void accepts_any_text(void **state) {
    (void)state;
    static const char *const pieces[] = {"ld", ".u32", " ",  ";",  "{",  "}",  "[",    "]", ",",    "%0", "@",
                                         ":",  "::",   "/*", "*/", "//", "\n", "\xff", ".", "bra ", "(",  "!"};
    for (uint64_t seed = 0; seed < 20000; seed++) {
        Arena *arena = arena_create();
        Text text = {.arena = arena};
        for (uint64_t i = 0; i < seed % 14; i++)
            text_append(&text, pieces[hash_pair(seed, i) % COUNT_OF(pieces)]);
        PtxProgram program = ptx_parse(arena, text_string(&text));
        FOR_EACH (instruction, program) {
            assert_true(instruction->target >= -1 && instruction->target <= (int)program.count);
            assert_true(ptx_type(instruction, 0).size > 0);
            FOR_EACH (operand, instruction->operands)
                assert_true(**operand && !strpbrk(*operand, " ;\n"));
        }
        arena_destroy(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(splits_instructions_and_operands),
                                       cmocka_unit_test(finds_the_label_in_the_nearest_braces),
                                       cmocka_unit_test(reads_qualifiers_after_blanks_and_comments_among_operands),
                                       cmocka_unit_test(accepts_any_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
