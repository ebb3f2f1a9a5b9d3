#include "rules/edits/rewrite.h"

#include "analyzer/base/text.h"

#include <string.h>

struct Splice {
    const Code *code;
    const char *start, *end;
    int rank; // orders insertions at one point
    size_t order;
    const char *text;
};

static void splice(Rewrite *rewrite, const Code *code, const char *start, const char *end, int rank, const char *text) {
    PUSH(rewrite->arena, rewrite->splices, (Splice){code, start, end, rank, rewrite->splices.count, text});
}

static const char *line_start(const Code *code, const char *at) {
    const char *previous_end = memrchr(code->tokens.text, '\n', (size_t)(at - code->tokens.text));
    return previous_end ? previous_end + 1 : code->tokens.text;
}

static const char *indent_of(Rewrite *rewrite, const Statement *statement) {
    const char *start = line_start(statement->code, statement->first->text);
    return arena_strndup(rewrite->arena, start, strspn(start, " \t"));
}

static bool starts_line(const Statement *statement) {
    return statement->first[-1].line < statement->first->line;
}

// The end of the token's line, if only blanks and whole comments follow it there; else NULL.
static const char *free_line_end(const Token *token) {
    const char *at = token_end(token), *end = strchrnul(at, '\n');
    for (at += strspn(at, " \t"); string_starts_with(at, "/*"); at += strspn(at, " \t")) {
        at = strstr(at + 2, "*/");
        if (!at || at > end)
            return NULL;
        at += 2;
    }
    return (at == end || string_starts_with(at, "//")) && end[-1] != '\\' && *end ? end : NULL;
}

// Each line of `text`, between `before` and `after`.
static const char *laid_out(Rewrite *rewrite, const char *before, const char *text, const char *after) {
    Text result = {.arena = rewrite->arena};
    StringList lines = string_split(rewrite->arena, text, "\n");
    FOR_EACH (line, lines)
        text_format(&result, "%s%s%s", before, *line, after);
    return text_string(&result);
}

// Where a line can go before a statement: above its comments and pragmas, but in its own branch of any #if. NULL if the
// statement shares its line with the one before.
static const char *line_before(const Statement *statement, bool *is_past_directive) {
    const char *previous_end = starts_line(statement) ? free_line_end(statement->first - 1) : NULL;
    const TokenList *directives = &statement->code->tokens.directives;
    *is_past_directive = false;
    if (!previous_end)
        return starts_line(statement) ? line_start(statement->code, statement->first->text) : NULL;
    const Token *stop = NULL; // the directive after which the line goes
    int depth = 0;
    for (size_t i = directives->count; i > 0 && directives->items[i - 1].text > previous_end; i--) {
        const Token *hash = &directives->items[i - 1];
        if (hash->text > statement->first->text || !token_is(hash, "#") || hash[-1].kind != TOKEN_END ||
            token_is_directive(hash, "pragma"))
            continue;
        stop = depth ? stop : hash;
        if (!depth && !token_is_directive(hash, "endif"))
            break;
        depth += token_is_directive(hash, "endif") - token_is_directive(hash, "if ifdef ifndef");
        stop = depth ? stop : NULL;
    }
    *is_past_directive = stop;
    while (stop && stop->kind != TOKEN_END)
        stop++;
    return (stop ? stop->text : previous_end) + 1;
}

// What goes after an inner statement comes first, and a closing brace after what it holds.
static void append(Rewrite *rewrite, const Statement *statement, const Statement *model, const char *text) {
    bool has_own_lines = starts_line(statement) || statement->first->line < statement->last->line;
    const char *end = has_own_lines ? free_line_end(statement->last) : NULL;
    const char *at = end ? end : token_end(statement->last);
    const char *before = end ? arena_format(rewrite->arena, "\n%s", indent_of(rewrite, model)) : " ";
    splice(rewrite, statement->code, at, at, -2 * statement->depth + (model != statement),
           laid_out(rewrite, before, text, ""));
}

static void ensure_in_block(Rewrite *rewrite, const Statement *statement) {
    if (statement->parent->kind == STATEMENT_BLOCK)
        return;
    FOR_EACH (known, rewrite->braced)
        if (*known == statement)
            return;
    PUSH(rewrite->arena, rewrite->braced, statement);
    bool is_past_directive;
    line_before(statement, &is_past_directive);
    rewrite->is_spoilt |= is_past_directive;
    const char *head_end = token_end(statement->first - 1);
    splice(rewrite, statement->code, head_end, head_end, 0, " {");
    append(rewrite, statement, statement->parent, "}");
}

static void prepend(Rewrite *rewrite, const Statement *statement, const Statement *model, const char *text) {
    bool is_past_directive;
    const char *line = line_before(statement, &is_past_directive), *at = line ? line : statement->first->text;
    splice(rewrite, statement->code, at, at, statement->depth,
           line ? laid_out(rewrite, indent_of(rewrite, model), text, "\n") : laid_out(rewrite, "", text, " "));
}

void rewrite_before(Rewrite *rewrite, const Statement *statement, const char *text) {
    ensure_in_block(rewrite, statement);
    prepend(rewrite, statement, statement, text);
}

void rewrite_after(Rewrite *rewrite, const Statement *statement, const char *text) {
    ensure_in_block(rewrite, statement);
    append(rewrite, statement, statement, text);
}

bool rewrite_phrase(Rewrite *rewrite, const Code *code, Phrase phrase, const char *text) {
    FOR_EACH (known, rewrite->splices)
        if (known->start == phrase.first->text && known->end == token_end(phrase.end - 1))
            return false;
    splice(rewrite, code, phrase.first->text, token_end(phrase.end - 1), 0, text);
    return true;
}

void rewrite_remove(Rewrite *rewrite, const Statement *statement) {
    const char *start = statement->first->text, *end = token_end(statement->last);
    end += strspn(end, " \t");
    if (starts_line(statement) && *end == '\n')
        start = line_start(statement->code, start), end++;
    splice(rewrite, statement->code, start, end, 0, "");
}

// Does a statement of the block, before `at`, declare a name that is used from there on?
static bool declares_for_later(const Statement *block, const Statement *at) {
    for (size_t i = 0; block->inner.items[i] != at; i++) {
        const Statement *earlier = block->inner.items[i];
        const Token *second = earlier->first + 1;
        bool is_declaration =
            earlier->first->kind == TOKEN_WORD && (second->kind == TOKEN_WORD || token_is_any(second, "* & && < ::"));
        if (earlier->kind == STATEMENT_SIMPLE && is_declaration &&
            phrase_disturbs(phrase_of(earlier), (Phrase){at->first, block->last}))
            return true;
    }
    return false;
}

bool can_interrupt(const Statement *outermost, const Statement *statement) {
    if (!statement_is_inside(statement, outermost) ||
        phrase_find((Phrase){outermost->first, statement->first}, "return break continue goto"))
        return false;
    for (const Statement *at = statement; at != outermost; at = at->parent->parent) {
        const Statement *block = at->parent, *branch = block->parent;
        if (block->kind != STATEMENT_BLOCK || !branch || branch->kind != STATEMENT_IF || branch->inner.count != 1 ||
            phrase_find_outermost(phrase_in(branch->condition), "= ; ,") || declares_for_later(block, at))
            return false;
    }
    return true;
}

bool can_keep_condition(const Statement *outermost, const Statement *statement) {
    return statement->parent->parent == outermost && outermost->condition == outermost->first + 1;
}

void rewrite_interrupt(Rewrite *rewrite, const Statement *outermost, const Statement *statement, const char *text,
                       bool keeps_condition) {
    Arena *arena = rewrite->arena;
    ensure_in_block(rewrite, outermost);
    const char *kept = keeps_condition ? name_new_local(arena, outermost, "takes_part", outermost->first) : NULL;
    if (kept) {
        Phrase condition = phrase_in(outermost->condition);
        prepend(rewrite, outermost, outermost,
                arena_format(arena, "const bool %s = %s;", kept, phrase_text(arena, condition)));
        rewrite_phrase(rewrite, outermost->code, condition, kept);
    }
    for (const Statement *at = statement; at != outermost; at = at->parent->parent)
        prepend(rewrite, statement, at->parent->parent, "}");
    prepend(rewrite, statement, outermost, text);
    for (int depth = outermost->depth; depth < statement->depth; depth += 2) {
        const Statement *branch = statement;
        while (branch->depth > depth)
            branch = branch->parent;
        Phrase head = {branch->first, token_skip(branch->condition)};
        prepend(rewrite, statement, branch,
                kept ? arena_format(arena, "if (%s) {", kept) : arena_format(arena, "%s {", phrase_text(arena, head)));
    }
}

static int compare_splices(const void *left_splice, const void *right_splice) {
    const Splice *left = left_splice, *right = right_splice;
    if (left->code != right->code)
        return strcmp(left->code->file->path, right->code->file->path);
    if (left->start != right->start || left->end != right->end)
        return (left->start != right->start ? left->start < right->start : left->end < right->end) ? -1 : 1;
    return left->rank != right->rank ? left->rank - right->rank : (int)left->order - (int)right->order;
}

static void locate(const Code *code, const char *at, int *line, int *column) {
    *line = 1;
    for (const char *end = code->tokens.text; (end = memchr(end, '\n', (size_t)(at - end))); end++)
        ++*line;
    *column = (int)(at - line_start(code, at)) + 1;
}

EditList rewrite_edits(Rewrite *rewrite) {
    EditList edits = {0};
    SORT(rewrite->splices, compare_splices);
    FOR_EACH (next, rewrite->splices) {
        const Splice *previous = next > rewrite->splices.items && next[-1].code == next->code ? next - 1 : NULL;
        rewrite->is_spoilt |= previous && previous->end > next->start;
        // Changes that touch become one edit, whose order no later sorting can upset.
        if (!previous || previous->end != next->start) {
            Edit edit = {arena_strdup(rewrite->arena, next->code->file->path), .text = ""};
            locate(next->code, next->start, &edit.line, &edit.column);
            PUSH(rewrite->arena, edits, edit);
        }
        Edit *edit = &edits.items[edits.count - 1];
        edit->text = arena_format(rewrite->arena, "%s%s", edit->text, next->text);
        locate(next->code, next->end, &edit->end_line, &edit->end_column);
    }
    return rewrite->is_spoilt ? (EditList){0} : edits;
}
