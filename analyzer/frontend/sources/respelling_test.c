// Each rewrite, the look-alikes that must stay as they are, and the lexer and outline on text that is no C++ at all.
#include "analyzer/frontend/sources/respelling.h"

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/recovery/guess.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char *respelled(Arena *arena, const char *source) {
    SourceText text = {source, strlen(source)};
    Tokens tokens = tokens_read(arena, text.bytes, text.length);
    respell(arena, &tokens, &text);
    return text.bytes;
}

static void assert_becomes(const char *source, const char *expected) {
    Arena *arena = arena_create();
    assert_string_equal(respelled(arena, source), expected);
    arena_destroy(arena);
}

static void assert_unchanged(const char *source) {
    assert_becomes(source, source);
}

static void drops_the_alignment_of_shared_memory(void **state) {
    (void)state;
    assert_becomes("__shared__ alignas(16) int s[4];", "__shared__             int s[4];");
    assert_unchanged("struct alignas(16) Tile { alignas(8) int a; };");
}

static void drops_a_comma_that_ends_template_arguments(void **state) {
    (void)state;
    assert_becomes("struct S<A, B,\n> {};", "struct S<A, B \n> {};");
    assert_unchanged("COMPARE(a, >, b); ORDER(a, >);");
}

static void joins_the_brackets_of_a_launch(void **state) {
    (void)state;
    assert_becomes("k << <1, 32 >> >(p);", "k <<< 1, 32 >>> (p);");
    assert_becomes("k<2> < < <n >> 5, f(a > b) > > > (p);", "k<2> <<<  n >> 5, f(a > b) >>>   (p);");
    assert_becomes("k <<\n  <1, 1>>\n>(p);", "k <<<\n   1, 1>>>\n (p);");
    assert_becomes("#define RUN(k) k<< <1, 1>> >()\n", "#define RUN(k) k<<< 1, 1>>> ()\n");
    assert_becomes("k<<<n, {4, 8}>>>();", "k<<<n,dim3{4, 8}>>>();");
    assert_unchanged("friend S &operator<< <T>(S &, A<B<C<T>> > &);");
    assert_unchanged("// k << <1, 1>> >();\nconst char *s = \"<< < >> >\", *r = R\"x(\" << <1>> >)x\";");
}

static void doubles_the_percent_sign_of_a_register(void **state) {
    (void)state;
    assert_becomes("asm volatile(\"mov.u32 %0, %laneid;\" : \"=r\"(l));",
                   "asm volatile(\"mov.u32 %0,%%laneid;\" : \"=r\"(l));");
    assert_becomes("asm(\"mov %0,%smid;\" : \"=r\"(l));", "asm(\"mov %0,%%smid;\" : \"=r\"(l));");
    assert_unchanged("asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(l));");
    assert_unchanged("asm(\"mov.u32 r, %laneid;\"); printf(\"%d\", a ? b : c);");
}

static void refers_to_explicit_instantiations(void **state) {
    (void)state;
    assert_becomes("template __global__ void k<7>(int *);\n",
                   "template __global__ void k<7>(int *); static void (*__CSC_INSTANCE) (int *) = & k<7>;\n");
    assert_becomes("template int f(int); int x;",
                   "template int f(int); int x; static int (*__CSC_INSTANCE) (int) = & f;");
    assert_becomes("template void Ring<4>::pop() const;",
                   "template void Ring<4>::pop() const; static auto __CSC_INSTANCE = & Ring<4>::pop;");
    assert_becomes("#define ONE(T) template T f_##T<T>(T)\n",
                   "#define ONE(T) template T f_##T<T>(T); static T (*__CSC_INSTANCE) (T) = & f_##T<T>\n");
    assert_unchanged("extern template void k<7>(int *); template <> void k<8>(int *); int a = b.template c<1>();");
}

static void marks_a_call_to_a_member_template(void **state) {
    (void)state;
    assert_becomes("{ Tile<T>::sum<4>(x); }", "{ Tile<T>::template sum<4>(x); }");
    assert_becomes("{ tile.sum<N>(x); }", "{ tile.template sum<N>(x); }");
    assert_unchanged("{ tile.template sum<N>(x); f(a.size < n, b > (c)); tensor.data<float>(); }");
    assert_unchanged("template <> void Tile<int>::sum<4>(int); bool b = Tile<T>::size < 4;");
}

static void outlines_code_whose_branches_each_open_a_brace(void **state) {
    (void)state;
    const char *source = "namespace n {\n#if A\nvoid f(int) {\n#else\nvoid f(long) {\n#endif\n}\n"
                         "struct S { int g() { return 1; } };\n__global__ void BOUNDS(1) k(int *p) {}\n}\n";
    Arena *arena = arena_create();
    Tokens tokens = tokens_read(arena, source, strlen(source));
    Outline outline = outline_read(arena, &tokens);
    assert_true(tokens.is_balanced);
    assert_int_equal(outline.count, 5);
    assert_null(outline.items[1].body);
    assert_non_null(outline.items[2].body);
    assert_ptr_equal(outline.items[2].outermost, outline.items[1].first);
    assert_true(token_is(outline_function_name(outline.items[4].first), "k"));
    arena_destroy(arena);
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void no_text_moves_a_line_or_upsets_the_guesses(void **state) {
    (void)state;
    const char *pieces[] = {"<",         "<< <", ">",      ">> >",       "(",          ")",         "{",
                            "}",         "[",    "]",      ";",          ",",          "::",        ".",
                            "=",         "*",    "\n",     "\n#define ", "\n#if 0\n",  "\n#else\n", "\n#endif\n",
                            "\\\n",      "\"",   "'",      "/*",         "*/",         "//",        "R\"(",
                            "template ", "asm",  "\"%a\"", ":",          "class ",     "const ",    "namespace ",
                            "void ",     "x ",   "NAME ",  "1",          "\n#include "};
    for (uint64_t seed = 0; seed < 20000; seed++) {
        Arena *arena = arena_create();
        Text source = {.arena = arena};
        for (uint64_t i = 0; i <= seed % 24; i++)
            text_append(&source, pieces[hash_pair(seed, i) % COUNT_OF(pieces)]);
        assert_int_equal(count_lines(respelled(arena, source.bytes)), count_lines(source.bytes));
        Tokens tokens = tokens_read(arena, source.bytes, source.length);
        Outline outline = outline_read(arena, &tokens);
        Guesses guesses = {arena};
        FOR_EACH (token, tokens.code) {
            if (token->kind != TOKEN_WORD)
                continue;
            NameUse use = {token, outline_at(&outline, token->text)};
            Guess *guess = guess_add(&guesses, &guesses.global.scoped, token->text, token->length);
            guess->macro = guess_macro(&guesses, use);
            guess_read_use(&guesses, guess, use);
        }
        assert_non_null(strstr(guesses_text(&guesses), "__csc_any"));
        arena_destroy(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joins_the_brackets_of_a_launch),
        cmocka_unit_test(drops_a_comma_that_ends_template_arguments),
        cmocka_unit_test(drops_the_alignment_of_shared_memory),
        cmocka_unit_test(doubles_the_percent_sign_of_a_register),
        cmocka_unit_test(refers_to_explicit_instantiations),
        cmocka_unit_test(marks_a_call_to_a_member_template),
        cmocka_unit_test(outlines_code_whose_branches_each_open_a_brace),
        cmocka_unit_test(no_text_moves_a_line_or_upsets_the_guesses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
