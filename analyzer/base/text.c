#include "analyzer/base/text.h"

#include <string.h>

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = (text->length + length) * 2 + 32;
        char *grown = arena_alloc(text->arena, text->capacity);
        text->bytes = text->length ? memcpy(grown, text->bytes, text->length) : grown;
    }
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char character) {
    text_append_bytes(text, &character, 1);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_append(text, arena_vformat(text->arena, format, arguments));
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

bool string_equals(const char *left, const char *right) {
    return left == right || (left && right && strcmp(left, right) == 0);
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

bool string_list_contains(const StringList *list, const char *string) {
    FOR_EACH (item, *list)
        if (string_equals(*item, string))
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void string_list_sort_unique(StringList *list) {
    SORT(*list, compare_strings);
    size_t kept = 0;
    FOR_EACH (item, *list)
        if (!kept || !string_equals(list->items[kept - 1], *item))
            list->items[kept++] = *item;
    list->count = kept;
}

void string_list_extend(Arena *arena, StringList *list, const StringList *more) {
    FOR_EACH (item, *more)
        PUSH(arena, *list, *item);
}

StringList string_split(Arena *arena, const char *string, const char *separators) {
    StringList pieces = {0};
    for (string += strspn(string, separators); *string; string += strspn(string, separators)) {
        size_t length = strcspn(string, separators);
        PUSH(arena, pieces, arena_strndup(arena, string, length));
        string += length;
    }
    return pieces;
}

StringList string_lines(Arena *arena, const char *text) {
    StringList lines = {0};
    for (char *rest = arena_strdup(arena, text); rest && *rest;)
        PUSH(arena, lines, strsep(&rest, "\n"));
    return lines;
}

const char *string_join(Arena *arena, const StringList *list, const char *separator) {
    Text joined = {.arena = arena};
    for (size_t i = 0; i < list->count; i++) {
        text_append(&joined, i ? separator : "");
        text_append(&joined, list->items[i]);
    }
    return text_string(&joined);
}
