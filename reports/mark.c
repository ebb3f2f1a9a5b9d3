#include "reports/mark.h"

#include "analyzer/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char severity_letters[] = {[SEVERITY_NOTE] = 'n', [SEVERITY_WARNING] = 'w', [SEVERITY_ERROR] = 'e', '\0'};

const char *mark_bare_name(const char *kernel) {
    return strrchr(kernel, ':') ? strrchr(kernel, ':') + 1 : kernel;
}

static int compare_kernels(const Mark *left, const Mark *right) {
    int order = strcmp(left->kernel, right->kernel);
    return order ? order : strcmp(left->kernel_path, right->kernel_path);
}

static int compare_traits(const Mark *left, const Mark *right) {
    int order = 0;
    for (int trait = 0; !order && trait < TRAIT_COUNT; trait++)
        order = (int)left->traits[trait] - (int)right->traits[trait];
    return order;
}

int mark_compare(const Mark *left, const Mark *right) {
    int order = compare_kernels(left, right);
    return order ? order : compare_traits(left, right);
}

static int compare_most_severe_first(const void *left_mark, const void *right_mark) {
    const Mark *left = left_mark, *right = right_mark;
    int order = mark_compare(left, right);
    return order ? order : (int)right->severity - (int)left->severity;
}

void marks_sort_unique(MarkList *marks) {
    SORT(*marks, compare_most_severe_first);
    size_t kept = 0;
    FOR_EACH (mark, *marks)
        if (!kept || mark_compare(&marks->items[kept - 1], mark))
            marks->items[kept++] = *mark;
    marks->count = kept;
}

const char *marks_format(Arena *arena, const Mark **next, const Mark *end) {
    Text words = {.arena = arena};
    for (const Mark *first = *next; *next < end && !compare_kernels(first, *next); ++*next) {
        text_format(&words, "%s%c", words.length ? " " : "", severity_letters[(*next)->severity]);
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            text_format(&words, "%0*x", TRAIT_DIGITS, (*next)->traits[trait]);
    }
    return text_string(&words);
}

bool marks_parse(Arena *arena, const char *words, Mark kernel, MarkList *marks) {
    StringList list = string_split(arena, words, " ");
    FOR_EACH (word, list) {
        const char *letter = strchr(severity_letters, **word), *digits = *word + 1;
        size_t length = strspn(digits, "0123456789abcdef");
        if (!letter || digits[length] || length != (size_t)TRAIT_COUNT * TRAIT_DIGITS)
            return false;
        kernel.severity = (Severity)(letter - severity_letters);
        for (int trait = 0; trait < TRAIT_COUNT; trait++, digits += TRAIT_DIGITS) {
            char number[TRAIT_DIGITS + 1] = "";
            kernel.traits[trait] = (uint32_t)strtoul(memcpy(number, digits, TRAIT_DIGITS), NULL, 16);
        }
        PUSH(arena, *marks, kernel);
    }
    return list.count > 0;
}
