// What the commands print.
#pragma once

#include "analyzer/base/text.h"

// One line on standard error, with whatever a terminal would act on spelled out.
void console_line(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
// The same, after "cusynccheck: ".
void console_problem(Arena *arena, const char *message);
// Writes to `path`, or to standard output if that is NULL. Says so and returns false if it cannot.
bool console_deliver(const Text *text, const char *path);
