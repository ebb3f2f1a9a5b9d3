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

// As `nvcc --dryrun` shows them.
void target_add_macros(Arena *arena, Target target, StringList *arguments) {
    PUSH(arena, *arguments, "-U__CUDA_ARCH__");
    PUSH(arena, *arguments, arena_format(arena, "-D__CUDA_ARCH__=%d0", target.number));
    if (target.variant >= TARGET_FAMILY)
        PUSH(arena, *arguments, arena_format(arena, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%d0", target.number));
    if (target.variant == TARGET_SPECIFIC) {
        PUSH(arena, *arguments, arena_format(arena, "-D__CUDA_ARCH_SPECIFIC__=%d0", target.number));
        PUSH(arena, *arguments, arena_format(arena, "-D__CUDA_ARCH_FEAT_SM%d_ALL", target.number));
    }
}
