// Reads suppressions out of a source's comments, and matches findings against them.
#include "reports/suppression.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <string.h>

static const char marker[] = "cusynccheck:";
static const char verb[] = "ignore";

// What follows "cusynccheck: ignore" at the start of `text`, or NULL.
static const char *after_opening(const char *text) {
    text += strspn(text, "/*!< \t");
    if (!string_starts_with(text, marker))
        return NULL;
    text += strlen(marker);
    text += strspn(text, " \t\n*");
    return string_starts_with(text, verb) ? text + strlen(verb) : NULL;
}

// After code, a suppression may follow another remark, as in `x++; // NOLINT // cusynccheck: ...`. On a line of its
// own that shape is code that was commented out.
static const char *find_suppression(const Comment *comment) {
    const char *rest = after_opening(comment->text);
    if (!comment->has_code_before)
        return rest;
    for (const char *at = comment->text; !rest && (at = strstr(at, "//")); at += strspn(at, "/*!< \t"))
        rest = after_opening(at);
    return rest;
}

static bool is_rule(const RuleCatalogue *catalogue, const char *id) {
    FOR_EACH (rule, *catalogue)
        if (string_equals(rule->id, id))
            return true;
    return false;
}

static bool holds_words(const char *text) {
    while (*text && !isalnum((unsigned char)*text) && (unsigned char)*text < 0x80)
        text++;
    return *text != '\0';
}

// Reads "[rule, rule] reason". Returns the fault, or NULL.
static const char *read_rules(Arena *arena, const char *text, const RuleCatalogue *catalogue, StringList *rules) {
    text += strspn(text, " \t");
    const char *close = text + strcspn(text, "]");
    if (*text == '[' && *close == ']') {
        char *list = arena_strndup(arena, text + 1, (size_t)(close - text - 1)), *state = NULL;
        for (const char *id = strtok_r(list, ", \t\n*", &state); id; id = strtok_r(NULL, ", \t\n*", &state)) {
            if (!is_rule(catalogue, id))
                return arena_format(arena, "suppression names the unknown rule '%s' and has no effect", id);
            if (!string_list_contains(rules, id))
                PUSH(arena, *rules, id);
        }
    }
    if (!rules->count)
        return "suppression names no rule and has no effect; write `cusynccheck: ignore[rule-id] the reason`";
    return holds_words(close + 1) ? NULL : "suppression gives no reason and has no effect; add one after the ]";
}

static bool stands_alone(const Comment *comment) {
    return !comment->has_code_before && !comment->has_code_after;
}

// A formatter breaks a long comment into lines that start in the same column. Joins those to a suppression again.
static CommentList join_wrapped_lines(Arena *arena, const CommentList *comments) {
    CommentList joined = {0};
    FOR_EACH (comment, *comments) {
        Comment *last = joined.count ? &joined.items[joined.count - 1] : NULL;
        if (last && strstr(last->text, marker) && !strstr(comment->text, marker) && stands_alone(comment) &&
            !last->has_code_after && comment->line == last->end_line + 1 &&
            (!last->has_code_before || comment->column == last->column)) {
            last->text = arena_format(arena, "%s %s", last->text, comment->text + strspn(comment->text, "/!<"));
            last->end_line = comment->end_line;
        } else {
            PUSH(arena, joined, *comment);
        }
    }
    return joined;
}

// Suppressions that stand alone may be stacked: all of them apply to the line below the last.
static int *target_lines(Arena *arena, const CommentList *comments) {
    int *targets = NEW_ARRAY(arena, int, comments->count);
    for (size_t i = comments->count; i-- > 0;) {
        const Comment *comment = &comments->items[i], *next = comment + 1;
        if (!find_suppression(comment))
            continue;
        if (!stands_alone(comment))
            targets[i] = comment->has_code_before ? comment->line : comment->end_line;
        else if (i + 1 < comments->count && targets[i + 1] && next->line <= comment->end_line + 1)
            targets[i] = targets[i + 1];
        else
            targets[i] = comment->end_line + 1;
    }
    return targets;
}

SuppressionList suppressions_parse(Arena *arena, const char *source, const RuleCatalogue *catalogue) {
    SuppressionList suppressions = {0};
    if (!strstr(source, marker))
        return suppressions;
    CommentList lines = comments_find(arena, source), comments = join_wrapped_lines(arena, &lines);
    LineRangeList statements = statements_find(arena, source);
    const int *targets = target_lines(arena, &comments);
    for (size_t i = 0; i < comments.count; i++) {
        const Comment *comment = &comments.items[i];
        if (!targets[i])
            continue;
        Suppression suppression = {comment->line, comment->column, targets[i], statements_on(&statements, targets[i])};
        suppression.branch = comment->branch && !comment->branch->is_include_guard ? comment->branch : NULL;
        StringList rules = {0};
        suppression.fault = read_rules(arena, find_suppression(comment), catalogue, &rules);
        if (suppression.fault) {
            PUSH(arena, suppressions, suppression);
            continue;
        }
        FOR_EACH (rule, rules) {
            suppression.rule = *rule;
            PUSH(arena, suppressions, suppression);
        }
    }
    return suppressions;
}

bool suppressions_hide(SuppressionList *suppressions, const char *rule, int line) {
    bool is_hidden = false;
    FOR_EACH (suppression, *suppressions)
        if (suppression->lines.first <= line && line <= suppression->lines.last &&
            string_equals(suppression->rule, rule))
            is_hidden = suppression->is_used = true;
    return is_hidden;
}
