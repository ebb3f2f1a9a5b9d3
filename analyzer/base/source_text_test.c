// The same program, saved in each of the ways that people save it, decodes to the same lines.
#include "analyzer/base/source_text.h"

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_decodes(const char *bytes, size_t length, const char *expected) {
    Arena *arena = arena_create();
    SourceText text;
    assert_null(source_text_decode(arena, bytes, length, &text));
    assert_string_equal(text.bytes, expected);
    assert_int_equal(text.length, strlen(expected));
    assert_int_equal(text.was_converted, length != text.length || memcmp(bytes, expected, length) != 0);
    arena_destroy(arena);
}

static void leaves_utf8_alone(void **state) {
    (void)state;
    assert_decodes(BYTES(""), "");
    assert_decodes(BYTES("int a; // caf\xc3\xa9\n\tint b;"), "int a; // caf\xc3\xa9\n\tint b;");
}

static void ends_lines_with_line_feeds(void **state) {
    (void)state;
    assert_decodes(BYTES("a\r\nb\rc\nd\r"), "a\nb\nc\nd\n");
    assert_decodes(BYTES("a\r\n\x1a"), "a\n ");
}

static void reads_unicode_with_and_without_a_mark(void **state) {
    (void)state;
    assert_decodes(BYTES("\xef\xbb\xbfint"), "int");
    assert_decodes(BYTES("\xff\xfei\0\r\0\n\0\xe9\0"), "i\n\xc3\xa9");
    assert_decodes(BYTES("\xfe\xff\0i\0\n"), "i\n");
    assert_decodes(BYTES("i\0n\0t\0 \0x\0;\0"), "int x;");
    assert_decodes(BYTES("\xff\xfe\0\0i\0\0\0"), "i");
}

static void takes_stray_bytes_for_latin1(void **state) {
    (void)state;
    assert_decodes(BYTES("// d\xe9j\xe0 vu\nint"), "// d\xc3\xa9j\xc3\xa0 vu\nint");
    assert_decodes(BYTES("// cut \xe2"), "// cut \xc3\xa2");
}

static void a_backslash_inside_a_gbk_character_joins_no_lines(void **state) {
    (void)state;
    assert_decodes(BYTES("// \xd6\xd0\xce\xc4\xd5\x5c\nint"), "// \xe4\xb8\xad\xe6\x96\x87\xe8\xaa\xa0\nint");
}

static void refuses_what_is_not_text(void **state) {
    (void)state;
    Arena *arena = arena_create();
    SourceText text;
    assert_string_equal(source_text_decode(arena, BYTES("\177ELF\2\1\1\0\0\0\0\0"), &text), "is a binary file");
    assert_string_equal(source_text_decode(arena, BYTES("\1\2\3\4\5\6\7\x10"), &text), "is a binary file");
    assert_string_equal(source_text_read(arena, "/", &text), "Is a directory");
    assert_string_equal(source_text_read(arena, "/dev/null", &text), "is not a regular file");
    assert_string_equal(source_text_read(arena, "/no/such/file.cu", &text), "No such file or directory");
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaves_utf8_alone),
        cmocka_unit_test(ends_lines_with_line_feeds),
        cmocka_unit_test(reads_unicode_with_and_without_a_mark),
        cmocka_unit_test(takes_stray_bytes_for_latin1),
        cmocka_unit_test(a_backslash_inside_a_gbk_character_joins_no_lines),
        cmocka_unit_test(refuses_what_is_not_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
