#include "reports/identity.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"

#include <inttypes.h>
#include <string.h>

static int compare_findings(const void *left_finding, const void *right_finding) {
    const Finding *left = left_finding, *right = right_finding;
    int order = place_compare(&left->place, &right->place);
    order = order ? order : strcmp(left->rule, right->rule);
    order = order ? order : strcmp(left->function, right->function);
    order = order ? order : strcmp(left->anchor, right->anchor);
    order = order ? order : (int)right->severity - (int)left->severity;
    return order ? order : strcmp(left->message, right->message);
}

void findings_sort(FindingList *findings) {
    SORT(*findings, compare_findings);
}

static int compare_sources(const Finding *left, const Finding *right) {
    int order = place_compare(finding_source(left), finding_source(right));
    return order ? order : strcmp(left->rule, right->rule);
}

static int compare_within_sources(const void *left_pointer, const void *right_pointer) {
    const Finding *left = *(const Finding *const *)left_pointer, *right = *(const Finding *const *)right_pointer;
    int order = compare_sources(left, right);
    order = order ? order : (int)right->severity - (int)left->severity;
    order = order ? order : left->follows_at_source - right->follows_at_source;
    order = order ? order : strcmp(left->anchor, right->anchor);
    return order ? order : (left > right) - (left < right);
}

static const char *hashed(Arena *arena, const char *const parts[4], const char *tag, size_t ordinal) {
    Text key = {.arena = arena};
    for (size_t i = 0; i < 4; i++)
        text_append_bytes(&key, parts[i], strlen(parts[i]) + 1);
    text_format(&key, "%s%zu", tag, ordinal);
    return arena_format(arena, "%016" PRIx64, hash_bytes(key.bytes, key.length));
}

const char *finding_id_at(Arena *arena, const char *root, const Finding *finding, size_t ordinal) {
    const char *parts[] = {finding->rule, path_relative(arena, root, finding_source(finding)->path),
                           finding->wrapper ? finding->wrapper : finding->function, finding->anchor};
    return hashed(arena, parts, "", ordinal);
}

static const char *follower_id_at(Arena *arena, const char *root, const Finding *finding, size_t ordinal) {
    const char *parts[] = {finding->rule, path_relative(arena, root, finding->place.path), finding->function,
                           finding->anchor};
    return hashed(arena, parts, "+", ordinal);
}

// Like findings are those that would have the same id if each were the first.
static size_t next_ordinal(Arena *arena, Map *counts, const char *first_id) {
    size_t **count = (size_t **)map_slot(arena, counts, first_id, ID_LENGTH);
    if (!*count)
        *count = NEW(arena, size_t);
    return (**count)++;
}

void findings_identify(Arena *arena, const char *root, FindingList *findings) {
    findings_sort(findings);
    VECTOR(Finding *) by_source = {0};
    FOR_EACH (finding, *findings)
        PUSH(arena, by_source, finding);
    SORT(by_source, compare_within_sources);
    Map counts = {0};
    const Finding *first = NULL;
    FOR_EACH (at, by_source) {
        Finding *finding = *at;
        finding->follows_at_source = first && !compare_sources(first, finding);
        first = finding->follows_at_source ? first : finding;
        __typeof__(&finding_id_at) id_at = finding->follows_at_source ? follower_id_at : finding_id_at;
        finding->ordinal = next_ordinal(arena, &counts, id_at(arena, root, finding, 0));
        finding->id = id_at(arena, root, finding, finding->ordinal);
        finding->source_id = first->id;
    }
}
