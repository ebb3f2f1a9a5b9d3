// A string builder in an arena, and small string tests.
#pragma once

#include "analyzer/base/vector.h"

#include <stdbool.h>

// Start one with `Text text = {.arena = arena}`.
typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append(Text *text, const char *string);
void text_append_char(Text *text, char character);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
// Never NULL, and always terminated.
const char *text_string(const Text *text);

bool string_equals(const char *left, const char *right);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
bool string_list_contains(const StringList *list, const char *string);
// In byte order, each string once.
void string_list_sort_unique(StringList *list);
void string_list_extend(Arena *arena, StringList *list, const StringList *more);
// Splits at any of the characters of `separators`, and leaves out empty pieces.
StringList string_split(Arena *arena, const char *string, const char *separators);
// Without their line ends, empty ones too.
StringList string_lines(Arena *arena, const char *text);
const char *string_join(Arena *arena, const StringList *list, const char *separator);
