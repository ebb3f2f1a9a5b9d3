// UTF-8 decoding, and the escapes that keep users' text from steering a terminal.
#include "reports/unicode.h"

Character unicode_next(const char *string) {
    static const uint32_t smallest_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    Character lone_byte = {bytes[0], 1, bytes[0] < 0x80};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return lone_byte;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return lone_byte;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest_code[size] || code > 0x10ffff || is_surrogate ? lone_byte : (Character){code, size, true};
}

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f);
}

// Line separators, and the marks that reorder the text around them.
static bool changes_layout(uint32_t code) {
    return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

bool unicode_append_escape(Text *text, Character character) {
    if (character.is_valid && !is_control(character.code) && !changes_layout(character.code))
        return false;
    text_format(text, character.size == 1 ? "\\x%02x" : "\\u%04x", character.code);
    return true;
}

const char *unicode_repaired(Arena *arena, const char *string) {
    Text repaired = {.arena = arena};
    while (*string) {
        Character character = unicode_next(string);
        if (character.is_valid)
            text_append_bytes(&repaired, string, character.size);
        else
            text_append(&repaired, "\xef\xbf\xbd");
        string += character.size;
    }
    return text_string(&repaired);
}
