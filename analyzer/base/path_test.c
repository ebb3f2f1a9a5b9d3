// Paths as text, whole files, and running programs.
#include "analyzer/base/path.h"

#include "analyzer/base/file.h"
#include "analyzer/base/process.h"
#include "analyzer/base/testing.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void paths_are_put_in_normal_form(void **state) {
    assert_string_equal(path_absolute(*state, "/a/b", "../c//./d/"), "/a/c/d");
    assert_string_equal(path_absolute(*state, "/a", "../../.."), "/");
    assert_string_equal(path_absolute(*state, "/a", "/x/..y/.z"), "/x/..y/.z");
    assert_string_equal(path_directory(*state, "/a"), "/");
    assert_string_equal(path_directory(*state, "a"), ".");
    assert_string_equal(path_suffix("a.d/b"), "");
}

static void a_longer_name_is_not_under_a_shorter_one(void **state) {
    assert_false(path_is_under("/a/b", "/a/bc"));
    assert_true(path_is_under("/", "/a"));
    assert_string_equal(path_inside("/a/b", "/a/bc"), "/a/bc");
    assert_string_equal(path_inside("/a/b", "/a/b"), ".");
    assert_string_equal(path_inside("/", "/a/b"), "a/b");
    assert_string_equal(path_relative(*state, "/a/b", "/a/bc/d"), "../bc/d");
}

static void writing_keeps_links_and_modes(void **state) {
    Arena *arena = *state;
    const char *folder = file_temporary_directory(arena);
    const char *file = path_join(arena, folder, "x/y/file"), *link = path_join(arena, folder, "link");
    assert_string_equal(file_write_atomic(file, "old", 3), "No such file or directory");
    assert_null(file_make_directories(path_directory(arena, file)));
    assert_null(file_write_atomic(file, "old", 3));
    assert_string_equal(file_make_directories(path_join(arena, file, "below")), "Not a directory");
    assert_int_equal(chmod(file, 0640), 0);
    assert_int_equal(symlink(file, link), 0);
    assert_null(file_write_atomic(link, "new", 3));

    Text content;
    struct stat status;
    assert_null(file_read(arena, file, &content));
    assert_string_equal(content.bytes, "new");
    assert_int_equal(stat(file, &status), 0);
    assert_int_equal(status.st_mode & ALLPERMS, 0640);
    assert_string_equal(path_resolve(arena, folder, "link/absent"), path_join(arena, file, "absent"));
    file_remove_tree(folder);
    assert_false(file_exists(folder));
}

static void programs_get_input_and_environment(void **state) {
    enum { MORE_THAN_A_PIPE_HOLDS = 1 << 20 };
    char *input = memset(arena_alloc(*state, MORE_THAN_A_PIPE_HOLDS), 'x', MORE_THAN_A_PIPE_HOLDS);
    ProcessRequest request = {ARGUMENTS("sh", "-c", "cat; echo \"$GIVEN,$HOME,$PWD\" >&2; exit 3"), "/",
                              ARGUMENTS("GIVEN=a b", "HOME"), input, MORE_THAN_A_PIPE_HOLDS};
    ProcessResult result = process_run(*state, &request);
    assert_int_equal(result.status, 3);
    assert_int_equal(result.output.length, MORE_THAN_A_PIPE_HOLDS);
    assert_string_equal(result.errors.bytes, "a b,,/\n");
    assert_string_equal(process_output(*state, NULL, ARGUMENTS("echo", "$HOME;*")), "$HOME;*");
}

static void programs_that_are_absent_or_slow_are_told_apart(void **state) {
    ProcessResult absent = process_run(*state, &(ProcessRequest){ARGUMENTS("no-such-program")});
    assert_int_equal(absent.status, 127);
    assert_false(absent.timed_out);
    assert_true(process_run(*state, &(ProcessRequest){ARGUMENTS("sleep", "60"), .timeout_seconds = 1}).timed_out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(paths_are_put_in_normal_form),
        ARENA_TEST(a_longer_name_is_not_under_a_shorter_one),
        ARENA_TEST(writing_keeps_links_and_modes),
        ARENA_TEST(programs_get_input_and_environment),
        ARENA_TEST(programs_that_are_absent_or_slow_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
