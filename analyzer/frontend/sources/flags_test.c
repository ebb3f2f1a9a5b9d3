// Compiler command lines: what is kept, how it is spelled, and that no text gets an unknown flag through.
#include "analyzer/frontend/sources/flags.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/testing.h"

#include <string.h>

// The flags joined by "|", then any targets and the fault.
static const char *translated_in(Arena *arena, const char *directory, const char *command) {
    StringList words = flags_split(arena, command);
    CompilerFlags result = {0};
    const char *fault = flags_translate(arena, &words, directory, &result);
    FOR_EACH (architecture, result.architectures)
        PUSH(arena, result.flags, target_name(arena, *architecture) + strlen("sm_"));
    if (fault)
        PUSH(arena, result.flags, fault);
    return string_join(arena, &result.flags, "|");
}

static void only_what_changes_the_meaning_is_kept(void **state) {
    static const char *const cases[][2] = {
        {"ccache /opt/nvcc -ccbin g++ -forward-unknown-to-host-compiler -O3 -x cu -c a.cu -o -Dout.o", ""},
        {"-Ia -I b -I=c --include-path d,e --include-path=../f", "-I/w/a|-I/w/b|-I/w/c|-I/w/d|-I/w/e|-I/f"},
        {"-isystem=/s -isystem t -iquoteq", "-isystem|/s|-isystem|/w/t|-iquote|/w/q"},
        {"-include pre.h --pre-include=other.h -Xclang -include-pch -Xclang -Dx.pch",
         "-include|pre.h|-include|other.h"},
        {"-Xclang -include -Xclang pre.h", "-include|pre.h"},
        {"-DA -D B=1 -DC,D=2 -UE", "-DA|-DB=1|-DC|-DD=2|-UE"},
        {"-DSIZES=1,2 '-DMAX(a,b)=f(a,b)' '-DT=a\\,b' -DS=\\\"x,y\\\"",
         "-DSIZES=1,2|-DMAX(a,b)=f(a,b)|-DT=a,b|-DS=\"x,y\""},
        {"-std=c++14 --std c++20 -std=gnu11 -stdlib=libc++", "-std=c++14|-std=c++20"},
        {"-gencode arch=compute_80,code=sm_86 --generate-code=arch=compute_52,code=[compute_52,sm_53]", "52|80"},
        {"-gencode=arch=compute_90a,code=\\\"sm_90a,compute_90\\\" -arch sm_90 -arch=native", "90|90a"},
        {"--cuda-gpu-arch=sm_70 --offload-arch=gfx906", "70"},
        {"-Xcompiler -fPIC,-DH,-Wall -Xcompiler='-DI -Ih' --compiler-options \"'-DJ'\" -Wp,-DK",
         "-DH|-DI|-I/w/h|-DJ|-DK"},
        {"-Xptxas -Dp -Xcudafe -Uq -MT -Ir", ""},
        {"--default-stream legacy --default-stream=per-thread", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"},
        {"-I\"a b\" -Ic\\ d \\\n -D'E=it'\\''s'", "-I/w/a b|-I/w/c d|-DE=it's"},
        {"-D=1 -DA", "-DA|-D needs a macro name, not '1'"},
        {"-DA -I", "-DA|-I needs a value"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(translated_in(*state, "/w", cases[i][0]), cases[i][1]);
}

static void write_file(Arena *arena, const char *folder, const char *name, const char *content) {
    assert_null(file_write_atomic(path_join(arena, folder, name), content, strlen(content)));
}

static void response_files_nest_but_not_for_ever(void **state) {
    Arena *arena = *state;
    const char *folder = file_temporary_directory(arena);
    write_file(arena, folder, "outer.rsp", "\xef\xbb\xbf-I\"/a b\"\r\n@inner.rsp");
    write_file(arena, folder, "inner.rsp", "-DINNER");
    write_file(arena, folder, "loop.rsp", "@loop.rsp @loop.rsp @loop.rsp @loop.rsp");
    assert_string_equal(translated_in(arena, folder, "--options-file outer.rsp -DZ"), "-I/a b|-DINNER|-DZ");
    assert_non_null(strstr(translated_in(arena, folder, "@loop.rsp"), "nested too deeply"));
    assert_non_null(strstr(translated_in(arena, folder, "@gone.rsp -DZ"), "gone.rsp: No such file"));
    file_remove_tree(folder);
}

static void preferred_folders_come_first_and_preferred_macros_last(void **state) {
    StringList preferred = flags_split(*state, "-DN=2 -I/mine"), others = flags_split(*state, "-I/theirs -DN=1");
    StringList combined = flags_combine(*state, &preferred, &others);
    assert_string_equal(string_join(*state, &combined, " "), "-I/mine -I/theirs -DN=1 -DN=2");
}

static void assert_allowed(const StringList *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        i += string_starts_with(flag, "-i");
        if (string_starts_with(flag, "-i"))
            assert_true(i < flags->count && *flags->items[i]);
        else if (string_starts_with(flag, "-std="))
            assert_true(flags_is_standard(flag + strlen("-std=")));
        else
            assert_true(string_starts_with(flag, "-I/") || (flag[0] == '-' && strchr("DU", flag[1]) && flag[2]));
    }
}

static void random_command_lines_give_only_allowed_flags(void **state) {
    (void)state;
    static const char *const pieces[] = {
        " ",     " ",      " ",     " -I",        " -D",    " -U",   " -isystem",  " -include", " -Xcompiler",
        " -Wp,", " -std=", "c++17", " -gencode ", "arch=",  "code=", "compute_80", "sm_",       "99999999999999999999",
        "=",     ",",      "\\",    "\"",         "'",      "(",     ")",          "name",      " -Xclang",
        "\n",    " @",     " -o",   "[",          " -arch", "../"};
    size_t kept = 0;
    for (uint64_t round = 0; round < 20000; round++) {
        Arena *arena = arena_create();
        uint64_t seed = round;
        StringList words = flags_split(arena, random_text(arena, &seed, pieces, COUNT_OF(pieces), 25));
        CompilerFlags result = {0};
        flags_translate(arena, &words, "/no/such/folder", &result);
        assert_allowed(&result.flags);
        for (size_t i = 1; i < result.architectures.count; i++)
            assert_true(target_compare(result.architectures.items[i - 1], result.architectures.items[i]) < 0);
        kept += result.flags.count;
        arena_destroy(arena);
    }
    assert_true(kept > 2000);
}

static void any_word_survives_quoting(void **state) {
    static const char *const pieces[] = {" ", "\\", "\"", "'", "\n", "$", "a"};
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        const char *word = random_text(*state, &seed, pieces, COUNT_OF(pieces), 10);
        Text quoted = {.arena = *state};
        for (const char *at = word; *at; at++)
            text_format(&quoted, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        StringList words = flags_split(*state, arena_format(*state, " \"%s\" last", text_string(&quoted)));
        assert_int_equal(words.count, 2);
        assert_string_equal(words.items[0], word);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(only_what_changes_the_meaning_is_kept),
        ARENA_TEST(response_files_nest_but_not_for_ever),
        ARENA_TEST(preferred_folders_come_first_and_preferred_macros_last),
        ARENA_TEST(random_command_lines_give_only_allowed_flags),
        ARENA_TEST(any_word_survives_quoting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
