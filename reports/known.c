#include "reports/known.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "reports/identity.h"

#include <stdlib.h>
#include <string.h>

// How far a finding's ordinal may have moved, as like findings came, went or were suppressed, for it to stay known.
enum { ORDINAL_DRIFT = 32 };
enum { MOST_NEWS_SHOWN = 10 };

static const char news_opening[] = " (known before, but now also at ";

void known_findings_add_id(Arena *arena, KnownFindings *known, const char *id, Severity severity) {
    const Severity *before = map_get_string(&known->severity_by_id, id);
    if (!before || *before < severity)
        map_put_string(arena, &known->severity_by_id, id, arena_copy(arena, &severity, sizeof severity));
}

typedef struct IdMatching {
    Arena *arena;
    const KnownFindings *known;
    Map claimed, known_sources;
} IdMatching;

static void claim_id(IdMatching *matching, const Finding *finding, const char *id) {
    const Severity *severity = map_get_string(&matching->known->severity_by_id, id);
    if (!severity || *severity < finding->severity || map_get_string(&matching->claimed, id) ||
        map_get_string(&matching->known_sources, finding->source_id))
        return;
    map_put_string(matching->arena, &matching->claimed, id, id);
    map_put_string(matching->arena, &matching->known_sources, finding->source_id, id);
}

static void recognise_ids(Arena *arena, const char *root, const FindingList *findings, const KnownFindings *known) {
    IdMatching matching = {arena, known};
    FOR_EACH (finding, *findings)
        claim_id(&matching, finding, finding->source_id);
    FOR_EACH (finding, *findings) {
        size_t ordinal = finding->ordinal > ORDINAL_DRIFT ? finding->ordinal - ORDINAL_DRIFT : 0;
        for (; ordinal <= finding->ordinal + ORDINAL_DRIFT &&
               !map_get_string(&matching.known_sources, finding->source_id);
             ordinal++)
            claim_id(&matching, finding, finding_id_at(arena, root, finding, ordinal));
    }
    FOR_EACH (finding, *findings)
        if (map_get_string(&matching.known_sources, finding->source_id))
            FOR_EACH (mark, finding->marks)
                mark->is_known = true;
}

// The ways in which two marks of a kernel can be the same, the surest first.
typedef enum Likeness {
    SAME_STATEMENT, // the same text, and the same one among those with that text
    TWIN_COUNTED,   // the same text, though statements with that text came or went, so that its rank says nothing
    EDITED,         // `tile[i]` has become `tile[j]`
    RENAMED,        // `tile[i]` has become `buffer[i]`, and nothing before it has changed in length
    LIKENESS_COUNT,
} Likeness;

static const Trait trait_of[] = {
    [SAME_STATEMENT] = TRAIT_TEXT, [TWIN_COUNTED] = TRAIT_TEXT, [EDITED] = TRAIT_MENTION, [RENAMED] = TRAIT_OFFSET};

// `known` shares the kernel's name and the trait of this likeness.
static bool is_like(const Mark *known, const Mark *mark, Likeness likeness) {
    if (likeness == SAME_STATEMENT)
        return known->traits[TRAIT_RANK] == mark->traits[TRAIT_RANK];
    if (likeness == TWIN_COUNTED)
        return known->traits[TRAIT_TWINS] != mark->traits[TRAIT_TWINS];
    return known->traits[TRAIT_TEXT] != mark->traits[TRAIT_TEXT];
}

typedef VECTOR(Mark *) MarkPointers;

// Here is_known means, on both sides, that the mark has been paired.
static void pair_marks(Arena *arena, const KnownFindings *known, MarkList *before, MarkList *now, Likeness likeness) {
    Map candidates_of = {0};
    Trait trait = trait_of[likeness];
    FOR_EACH (old, *before) {
        MarkPointers **candidates =
            (MarkPointers **)map_slot(arena, &candidates_of, &old->traits[trait], sizeof(uint32_t));
        if (!*candidates)
            *candidates = NEW(arena, MarkPointers);
        PUSH(arena, **candidates, old);
    }
    for (int has_moved = 0; has_moved <= (known->has_left != NULL); has_moved++) {
        FOR_EACH (mark, *now) {
            const MarkPointers *candidates = map_get(&candidates_of, &mark->traits[trait], sizeof(uint32_t));
            for (size_t i = 0; candidates && !mark->is_known && i < candidates->count; i++) {
                Mark *old = candidates->items[i];
                if (!old->is_known && old->severity >= mark->severity && string_equals(old->kernel, mark->kernel) &&
                    is_like(old, mark, likeness) &&
                    (has_moved ? known->has_left(known->context, old)
                               : string_equals(old->kernel_path, mark->kernel_path)))
                    old->is_known = mark->is_known = true;
            }
        }
    }
}

static void add_unpaired(Arena *arena, MarkList *marks, const MarkList *more) {
    FOR_EACH (mark, *more) {
        PUSH(arena, *marks, *mark);
        marks->items[marks->count - 1].is_known = false;
    }
}

static int compare_marks(const void *left, const void *right) {
    return mark_compare(left, right);
}

// Marks are matched whichever finding holds them, since a barrier that is added may split or move a finding.
static void recognise_marks(Arena *arena, const FindingList *findings, const KnownFindings *known) {
    MarkList before = {0}, now = {0};
    add_unpaired(arena, &before, &known->marks);
    FOR_EACH (finding, *findings)
        add_unpaired(arena, &now, &finding->marks);
    marks_sort_unique(&before);
    marks_sort_unique(&now);
    for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        pair_marks(arena, known, &before, &now, likeness);
    FOR_EACH (finding, *findings)
        FOR_EACH (mark, finding->marks) {
            const Mark *paired = now.items ? bsearch(mark, now.items, now.count, sizeof *mark, compare_marks) : NULL;
            mark->is_known |= paired && paired->is_known;
        }
}

void findings_recognise(const char *root, const FindingList *findings, const KnownFindings *known) {
    Arena *scratch = arena_create();
    if (known->severity_by_id.count)
        recognise_ids(scratch, root, findings, known);
    if (known->marks.count)
        recognise_marks(scratch, findings, known);
    arena_destroy(scratch);
}

bool finding_shares_marks(const char *root, const Finding *finding, const KnownFindings *known) {
    Arena *scratch = arena_create();
    Finding copy = *finding;
    copy.marks = (MarkList){0};
    add_unpaired(scratch, &copy.marks, &finding->marks);
    findings_recognise(root, &(FindingList){&copy, 1, 1}, known);
    bool is_shared = false;
    FOR_EACH (mark, copy.marks)
        is_shared |= mark->is_known;
    arena_destroy(scratch);
    return is_shared;
}

bool mark_is_new(const Finding *finding, const Mark *mark, Severity failing) {
    return !mark->is_known && (mark->severity >= finding->severity || mark->severity >= failing);
}

bool finding_is_new(const Finding *finding, Severity failing) {
    FOR_EACH (mark, finding->marks)
        if (mark_is_new(finding, mark, failing))
            return true;
    return !finding->marks.count;
}

static int compare_by_place(const void *left_mark, const void *right_mark) {
    const Mark *left = left_mark, *right = right_mark;
    int order = place_compare(&left->second, &right->second);
    order = order ? order : place_compare(&left->first, &right->first);
    return order ? order : mark_compare(left, right);
}

static Place place_of_news(Arena *arena, const Mark *mark) {
    Place place = mark->second;
    if (!place_compare(&mark->first, &mark->second))
        place.note = arena_format(arena, "new: this goes wrong in '%s'", mark->kernel);
    else if (string_equals(mark->first.path, place.path))
        place.note = arena_format(arena, "new: this races with line %d in '%s'", mark->first.line, mark->kernel);
    else
        place.note = arena_format(arena, "new: this races with %s:%d in '%s'", path_name(mark->first.path),
                                  mark->first.line, mark->kernel);
    return place;
}

void finding_point_at_news(Arena *arena, Finding *finding, Severity failing) {
    MarkList news = {0};
    bool has_known = false;
    FOR_EACH (mark, finding->marks) {
        has_known |= mark->is_known;
        if (mark_is_new(finding, mark, failing))
            PUSH(arena, news, *mark);
    }
    if (!has_known || !news.count || strstr(finding->message, news_opening))
        return;
    SORT(news, compare_by_place);
    finding->message =
        arena_format(arena, "%s%s%s:%d in '%s')", finding->message, news_opening, path_name(news.items[0].second.path),
                     news.items[0].second.line, news.items[0].kernel);
    // The list may be shared with other copies of the finding.
    finding->related.capacity = finding->related.count;
    for (size_t i = 0; i < news.count && i < MOST_NEWS_SHOWN; i++)
        if (!i || place_compare(&news.items[i - 1].second, &news.items[i].second))
            PUSH(arena, finding->related, place_of_news(arena, &news.items[i]));
}
