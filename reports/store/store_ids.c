// Pairs the findings of a run with the stored ones of the same rule, file and function, by their source text.
#include "reports/store/store_identity.h"

#include "reports/known.h"
#include "reports/store/store_source.h"
#include "reports/store/store_sql.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// A finding of either side. Its texts have no white space, so that layout plays no part.
typedef struct Described {
    const char *id;
    const char *span;
    StringList lines; // around the place
    int own_line;     // among those
    MarkList marks;
    bool is_fixed, is_paired;
} Described;

typedef VECTOR(Described) DescribedList;

typedef struct Pairing {
    Described *now, *stored;
    int score;
} Pairing;

typedef struct Matching {
    Store *store;
    SourceFiles sources;
    Map known_ids, taken;
} Matching;

static const char *squeezed(Arena *arena, const char *text, size_t length) {
    char *result = arena_strndup(arena, text, length), *end = result;
    for (const char *at = result; *at; at++)
        if (!isspace((unsigned char)*at))
            *end++ = *at;
    *end = '\0';
    return result;
}

static Described describe(Arena *arena, const char *id, const Place *place, const char *source, int first_line) {
    Described described = {id, .lines = string_lines(arena, source), .own_line = place->line - first_line};
    Text span = {.arena = arena};
    int line = first_line;
    FOR_EACH (text, described.lines) {
        size_t start = line == place->line && place->column > 0 ? strnlen(*text, (size_t)place->column - 1) : 0;
        size_t end = line == place->end_line && place->end_column > 0 ? strnlen(*text, (size_t)place->end_column - 1)
                                                                      : strlen(*text);
        if (line >= place->line && line <= place->end_line && start < end)
            text_append(&span, squeezed(arena, *text + start, end - start));
        *text = squeezed(arena, *text, strlen(*text));
        line++;
    }
    described.span = text_string(&span);
    return described;
}

static const char *line_near(const Described *described, int distance) {
    int index = described->own_line + distance;
    return index >= 0 && (size_t)index < described->lines.count ? described->lines.items[index] : "";
}

static DescribedList stored_like(Store *store, const Finding *finding) {
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT id, place.line, place.\"column\", end_line, end_column, source_line, source, kind = 'fixed' "
        "FROM finding CROSS JOIN place ON place.finding = id AND position = 0 JOIN state ON state.finding = id "
        "WHERE finding.file = ?1 AND +rule = ?2 AND function = ?3 ORDER BY place.line, place.\"column\", id",
        VALUES(sql_integer(store_file_id(store->root, finding->place.path)), sql_text(finding->rule),
               sql_text(finding->function)));
    DescribedList stored = {0};
    while (sql_next(store, row)) {
        Place place = {finding->place.path, sql_column_position(row, 1), sql_column_position(row, 2),
                       sql_column_position(row, 3), sql_column_position(row, 4)};
        Described described = describe(store->row_arena, sql_column_text(store, row, 0), &place,
                                       sql_column_text(store, row, 6), sql_column_position(row, 5));
        described.is_fixed = sqlite3_column_int(row, 7);
        PUSH(store->row_arena, stored, described);
    }
    FOR_EACH (described, stored)
        described->marks = store_seen_marks(store, described->id);
    return stored;
}

static bool shares_marks(Store *store, const Described *now, const Described *stored) {
    Finding finding = {.marks = now->marks};
    return finding_shares_marks(store->root, &finding, &(KnownFindings){stored->marks});
}

// `fwd::k` and `bwd::k` have one bare name, and may have one text.
static bool is_in_other_kernel(const Finding *finding, const Described *now, const Described *stored) {
    if (!stored->marks.count || !string_equals(finding->function, finding->kernel))
        return false;
    FOR_EACH (old, stored->marks)
        FOR_EACH (mark, now->marks)
            if (string_equals(old->kernel, mark->kernel))
                return false;
    return true;
}

static size_t count_twins(const DescribedList *list, const Described *one) {
    size_t count = 0;
    FOR_EACH (other, *list)
        count += !other->is_fixed && string_equals(other->span, one->span);
    return count;
}

// Each sign outweighs all that follow it.
static int score_of(const Described *now, const Described *stored, bool has_as_many_twins) {
    enum { CONTEXT = 3 };
    bool has_same_id = string_equals(now->id, stored->id);
    int score = string_equals(now->span, stored->span);
    score = score * 2 + string_equals(line_near(now, 0), line_near(stored, 0));
    score = score * 2 + !stored->is_fixed;
    score = score * 2 + (has_same_id && has_as_many_twins);
    score *= 2 * CONTEXT + 2;
    for (int distance = -CONTEXT; distance <= CONTEXT; distance++)
        score += string_equals(line_near(now, distance), line_near(stored, distance));
    return score * 2 + has_same_id;
}

static int compare_best_first(const void *left_pairing, const void *right_pairing) {
    const Pairing *left = left_pairing, *right = right_pairing;
    if (left->score != right->score)
        return right->score - left->score;
    return left->now != right->now ? (left->now > right->now) - (left->now < right->now)
                                   : (left->stored > right->stored) - (left->stored < right->stored);
}

static const char *take_id(Matching *matching, const char *id) {
    const char *kept = arena_strdup(matching->store->arena, id);
    map_put_string(matching->store->arena, &matching->taken, id, kept);
    return kept;
}

static void pair(Matching *matching, Described *now, Described *stored) {
    now->is_paired = stored->is_paired = true;
    map_put_string(matching->store->arena, &matching->known_ids, now->id, take_id(matching, stored->id));
}

static Described *holder_of(const DescribedList *stored, const char *id) {
    FOR_EACH (described, *stored)
        if (string_equals(described->id, id))
            return described;
    return NULL;
}

static bool is_untouched(Arena *arena, const Described *now, const Described *stored) {
    return !stored->is_fixed && now->own_line == stored->own_line && string_equals(now->span, stored->span) &&
           string_equals(string_join(arena, &now->lines, "\n"), string_join(arena, &stored->lines, "\n"));
}

static void pair_by_text(Matching *matching, const Finding *like, DescribedList *current, DescribedList *stored) {
    Arena *arena = matching->store->row_arena;
    FOR_EACH (now, *current) {
        Described *holder = holder_of(stored, now->id);
        if (holder && is_untouched(arena, now, holder) && !is_in_other_kernel(like, now, holder))
            pair(matching, now, holder);
    }
    VECTOR(Pairing) pairings = {0};
    FOR_EACH (now, *current) {
        if (now->is_paired)
            continue;
        const Described *holder = holder_of(stored, now->id);
        bool has_as_many_twins = count_twins(current, now) == count_twins(stored, now);
        FOR_EACH (old, *stored) {
            // A finding that has an id from a like one, since fixed, must keep it through an edit too.
            bool may_be_edited = holder && holder->is_fixed && !old->is_fixed;
            if (!old->is_paired && !is_in_other_kernel(like, now, old) &&
                (string_equals(now->span, old->span) || (may_be_edited && shares_marks(matching->store, now, old))))
                PUSH(arena, pairings, (Pairing){now, old, score_of(now, old, has_as_many_twins)});
        }
    }
    SORT(pairings, compare_best_first);
    FOR_EACH (pairing, pairings)
        if (!pairing->now->is_paired && !pairing->stored->is_paired)
            pair(matching, pairing->now, pairing->stored);
}

static bool still_stands(Matching *matching, const char *path, const Described *stored) {
    const char *line;
    for (int number = 1; *(line = source_line(&matching->sources, path, number)); number++)
        if (string_equals(squeezed(matching->store->row_arena, line, strlen(line)), line_near(stored, 0)))
            return true;
    return false;
}

static void match_group(Matching *matching, const Finding *const *group, size_t count) {
    Store *store = matching->store;
    DescribedList stored = stored_like(store, *group), current = {0};
    for (size_t i = 0; stored.count && i < count; i++) {
        int first_line;
        const char *source = source_around(&matching->sources, &group[i]->place, &first_line);
        PUSH(store->row_arena, current, describe(store->row_arena, group[i]->id, &group[i]->place, source, first_line));
        current.items[i].marks = group[i]->marks;
    }
    pair_by_text(matching, *group, &current, &stored);
    // What is left keeps its id, as a finding whose statement was edited does, unless that is plainly another's.
    FOR_EACH (now, current) {
        const Described *holder = now->is_paired ? NULL : holder_of(&stored, now->id);
        if (holder && holder->marks.count && !shares_marks(store, now, holder) &&
            (is_in_other_kernel(*group, now, holder) || still_stands(matching, (*group)->place.path, holder)))
            take_id(matching, holder->id);
    }
}

static int compare_groups(const Finding *left, const Finding *right) {
    int order = strcmp(left->place.path, right->place.path);
    order = order ? order : strcmp(left->rule, right->rule);
    return order ? order : strcmp(left->function, right->function);
}

static int compare_by_group(const void *left_pointer, const void *right_pointer) {
    const Finding *left = *(const Finding *const *)left_pointer, *right = *(const Finding *const *)right_pointer;
    int order = compare_groups(left, right);
    order = order ? order : place_compare(&left->place, &right->place);
    return order ? order : strcmp(left->id, right->id);
}

static const char *unused_id(Matching *matching, const char *id) {
    Store *store = matching->store;
    while (map_get_string(&matching->taken, id) ||
           sql_number(store, "SELECT 1 FROM finding WHERE id = ?1", VALUES(sql_text(id))))
        id = arena_format(store->arena, "%016" PRIx64, hash_bytes(id, strlen(id)));
    return take_id(matching, id);
}

Map store_known_ids(Store *store, const FindingList *findings) {
    Matching matching = {store, {.arena = store->arena}};
    VECTOR(const Finding *) sorted = {0};
    FOR_EACH (finding, *findings)
        PUSH(store->arena, sorted, finding);
    SORT(sorted, compare_by_group);
    for (size_t start = 0, end = 0; start < sorted.count; start = end) {
        while (end < sorted.count && !compare_groups(sorted.items[start], sorted.items[end]))
            end++;
        store_begin_scratch(store);
        match_group(&matching, sorted.items + start, end - start);
        store_end_scratch(store);
    }
    FOR_EACH (finding, sorted)
        if (!map_get_string(&matching.known_ids, (*finding)->id) && map_get_string(&matching.taken, (*finding)->id))
            map_put_string(store->arena, &matching.known_ids, (*finding)->id, unused_id(&matching, (*finding)->id));
    return matching.known_ids;
}
