// Steps through text that should be UTF-8 but, like a path, need not be.
#pragma once

#include "analyzer/base/text.h"

#include <stdint.h>

typedef struct Character {
    uint32_t code; // the byte itself if the character is not valid
    size_t size;   // in bytes, at least 1
    bool is_valid;
} Character;

// The first character of a terminated string.
Character unicode_next(const char *string);

// Appends the escape for a character that a terminal would obey or misplace. Returns false for any other.
bool unicode_append_escape(Text *text, Character character);

// Returns `string` with U+FFFD for each byte that is not UTF-8.
const char *unicode_repaired(Arena *arena, const char *string);
