#include "analyzer/base/map.h"
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx.h"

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
    assert_int_equal(ptx_element_count(load) * ptx_element_size(load), 8);
    assert_int_equal(load->operands.count, 2);
    assert_string_equal(load->operands.items[0], "{%0,%1}");
    assert_string_equal(load->operands.items[1], "[%2+8]");
    assert_null(program.items[1].predicate);
    arena_destroy(arena);
}

static void accepts_any_text(void **state) {
    (void)state;
    static const char *const pieces[] = {"ld", ".u32", " ",  ";",  "{",  "}",  "[",  "]",    ",", "%0",
                                         "@",  ":",    "::", "/*", "*/", "//", "\n", "\xff", "."};
    for (uint64_t seed = 0; seed < 20000; seed++) {
        Arena *arena = arena_create();
        Text text = {.arena = arena};
        for (uint64_t i = 0; i < seed % 14; i++)
            text_append(&text, pieces[hash_pair(seed, i) % COUNT_OF(pieces)]);
        PtxProgram program = ptx_parse(arena, text_string(&text));
        FOR_EACH (instruction, program) {
            assert_non_null(strstr(text_string(&text), instruction->opcode));
            FOR_EACH (operand, instruction->operands)
                assert_true(**operand && !strpbrk(*operand, " ;\n"));
        }
        arena_destroy(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(splits_instructions_and_operands),
                                       cmocka_unit_test(accepts_any_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
