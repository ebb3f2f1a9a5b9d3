#include "analyzer/frontend/sources/target.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_ARCHITECTURE = 10, NEWEST_ARCHITECTURE = 199 };

static const char *const suffixes[] = {[TARGET_PORTABLE] = "", [TARGET_FAMILY] = "f", [TARGET_SPECIFIC] = "a"};

Target target_parse(const char *name) {
    if (string_starts_with(name, "sm_") || string_starts_with(name, "compute_") || string_starts_with(name, "lto_"))
        name = strchr(name, '_') + 1;
    char *end = NULL;
    long number = isdigit((unsigned char)*name) ? strtol(name, &end, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (number >= OLDEST_ARCHITECTURE && number <= NEWEST_ARCHITECTURE && string_equals(end, suffixes[i]))
            return (Target){(int)number, (TargetVariant)i};
    return (Target){0};
}

const char *target_name(Arena *arena, Target target) {
    return arena_format(arena, "sm_%d%s", target.number, suffixes[target.variant]);
}

int target_compare(Target left, Target right) {
    return left.number != right.number ? left.number - right.number : (int)left.variant - (int)right.variant;
}

static int compare_items(const void *left, const void *right) {
    return target_compare(*(const Target *)left, *(const Target *)right);
}

void target_add(Arena *arena, TargetList *list, Target target) {
    FOR_EACH (listed, *list)
        if (!target_compare(*listed, target))
            return;
    PUSH(arena, *list, target);
    SORT(*list, compare_items);
}

static void define(Text *text, const char *name, const char *value) {
    text_format(text, "#undef %.*s\n#define %s %s\n", (int)strcspn(name, "("), name, name, value);
}

// As `nvcc --dryrun` shows them. The two that take a number are the toolkit's, which was read for no target.
const char *target_macros(Arena *arena, Target target, const StringList *flags) {
    Text text = {.arena = arena};
    const char *number = arena_format(arena, "%d0", target.number);
    bool is_given = false;
    FOR_EACH (flag, *flags)
        is_given |= string_starts_with(*flag, "-D__CUDA_ARCH__") || string_equals(*flag, "-U__CUDA_ARCH__");
    text_append(&text, "#pragma clang system_header\n#ifndef __CSC_HAS_TARGET\n#define __CSC_HAS_TARGET\n");
    if (!is_given)
        define(&text, "__CUDA_ARCH__", number);
    if (target.variant >= TARGET_FAMILY) {
        define(&text, "__CUDA_ARCH_FAMILY_SPECIFIC__", number);
        define(&text, "__CUDA_HAS_ARCH_FAMILY_SPECIFIC(N)",
               arena_format(arena, "((N) <= %d && (N) / 10 == %d)", target.number, target.number / 10));
    }
    if (target.variant == TARGET_SPECIFIC) {
        define(&text, "__CUDA_ARCH_SPECIFIC__", number);
        define(&text, "__CUDA_HAS_ARCH_SPECIFIC(N)", arena_format(arena, "((N) == %d)", target.number));
        define(&text, arena_format(arena, "__CUDA_ARCH_FEAT_SM%d_ALL", target.number), "1");
    }
    text_append(&text, "#endif\n");
    return text_string(&text);
}
