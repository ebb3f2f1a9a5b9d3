// Stable ids, and the comparison of findings with those known before.
#include "reports/identity.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"

#include <inttypes.h>
#include <string.h>

// How far a finding's ordinal may have moved, as like findings came, went or were suppressed, for it to stay known.
enum { ORDINAL_DRIFT = 32 };

static int compare_findings(const void *left_finding, const void *right_finding) {
    const Finding *left = left_finding, *right = right_finding;
    int order = strcmp(left->place.path, right->place.path);
    order = order ? order : left->place.line - right->place.line;
    order = order ? order : left->place.column - right->place.column;
    order = order ? order : strcmp(left->rule, right->rule);
    order = order ? order : strcmp(left->function, right->function);
    order = order ? order : strcmp(left->anchor, right->anchor);
    order = order ? order : (int)right->severity - (int)left->severity;
    return order ? order : strcmp(left->message, right->message);
}

// What like findings have in common.
static Text likeness(Arena *arena, const char *root, const Finding *finding) {
    const char *parts[] = {finding->rule, path_relative(arena, root, finding->place.path), finding->function,
                           finding->anchor};
    Text key = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_append_bytes(&key, parts[i], strlen(parts[i]) + 1);
    return key;
}

static const char *id_of(const Text *key, size_t ordinal) {
    Text whole = {.arena = key->arena};
    text_append_bytes(&whole, key->bytes, key->length);
    text_format(&whole, "%zu", ordinal);
    return arena_format(key->arena, "%016" PRIx64, hash_bytes(whole.bytes, whole.length));
}

static size_t next_ordinal(Map *counts, const Text *key) {
    void **count = map_slot(key->arena, counts, key->bytes, key->length);
    if (!*count)
        *count = NEW(key->arena, size_t);
    return (*(size_t *)*count)++;
}

void findings_identify(Arena *arena, const char *root, FindingList *findings) {
    SORT(*findings, compare_findings);
    Map counts = {0};
    FOR_EACH (finding, *findings) {
        Text key = likeness(arena, root, finding);
        finding->id = id_of(&key, next_ordinal(&counts, &key));
    }
}

void known_findings_add(Arena *arena, KnownFindings *known, const char *id, Severity severity) {
    const Severity *before = map_get_string(&known->severity_by_id, id);
    if (!before || *before < severity)
        map_put_string(arena, &known->severity_by_id, id, arena_copy(arena, &severity, sizeof severity));
}

// Each known finding excuses one present finding.
static bool claim(Arena *arena, const KnownFindings *known, Map *claimed, const char *id, Severity severity) {
    const Severity *known_severity = map_get_string(&known->severity_by_id, id);
    if (!known_severity || *known_severity < severity || map_get_string(claimed, id))
        return false;
    map_put_string(arena, claimed, id, id);
    return true;
}

static bool claim_like(const KnownFindings *known, Map *claimed, const Text *key, size_t ordinal, Severity severity) {
    size_t first = ordinal > ORDINAL_DRIFT ? ordinal - ORDINAL_DRIFT : 0;
    for (size_t other = first; other <= ordinal + ORDINAL_DRIFT; other++)
        if (claim(key->arena, known, claimed, id_of(key, other), severity))
            return true;
    return false;
}

FindingList findings_not_known(Arena *arena, const char *root, const FindingList *findings,
                               const KnownFindings *known) {
    if (!known->severity_by_id.count)
        return *findings;
    Arena *scratch = arena_create();
    Map claimed = {0}, counts = {0};
    bool *is_known = NEW_ARRAY(scratch, bool, findings->count);
    for (size_t i = 0; i < findings->count; i++)
        is_known[i] = claim(scratch, known, &claimed, findings->items[i].id, findings->items[i].severity);
    FindingList unknown = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        Text key = likeness(scratch, root, finding);
        size_t ordinal = next_ordinal(&counts, &key);
        if (!is_known[i] && !claim_like(known, &claimed, &key, ordinal, finding->severity))
            PUSH(arena, unknown, *finding);
    }
    arena_destroy(scratch);
    return unknown;
}
