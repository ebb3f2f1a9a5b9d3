#include "analyzer/base/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_lower(char character) {
    return islower((unsigned char)character);
}

static bool is_upper(char character) {
    return isupper((unsigned char)character);
}

// In CTASync, the last capital belongs to the next word.
static size_t word_length(const char *word) {
    size_t length = 0;
    while (is_upper(word[length]) && !(length && is_lower(word[length + 1])))
        length++;
    while (is_lower(word[length]))
        length++;
    return length;
}

static bool word_matches(const char *word, size_t length, const char *pattern, size_t pattern_length) {
    bool is_ending = pattern[0] == '*', is_start = pattern[pattern_length - 1] == '*';
    size_t fixed = pattern_length - (is_ending || is_start);
    return (is_ending || is_start ? length >= fixed : length == fixed) &&
           !strncasecmp(word + (is_ending ? length - fixed : 0), pattern + is_ending, fixed);
}

bool name_has_word(const char *name, const char *words) {
    for (size_t length; *name; name += length ? length : 1) {
        length = word_length(name);
        for (const char *pattern = words; length && *pattern; pattern += strspn(pattern, " ")) {
            size_t pattern_length = strcspn(pattern, " ");
            if (word_matches(name, length, pattern, pattern_length))
                return true;
            pattern += pattern_length;
        }
    }
    return false;
}
