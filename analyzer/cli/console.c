#include "analyzer/cli/console.h"

#include "analyzer/base/file.h"
#include "reports/output.h"

#include <stdio.h>
#include <unistd.h>

void console_line(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vformat(arena, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s\n", output_line_start(arena, output_printable(arena, line)));
}

void console_problem(Arena *arena, const char *message) {
    console_line(arena, "cusynccheck: %s", message);
}

bool console_deliver(const Text *text, const char *path) {
    const char *error = path ? file_write_atomic(path, text_string(text), text->length)
                             : file_write_descriptor(STDOUT_FILENO, text_string(text), text->length);
    if (error)
        console_line(text->arena, "cusynccheck: cannot write %s: %s", path ? path : "the output", error);
    return !error;
}
