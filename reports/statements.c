#include "reports/statements.h"

#include "analyzer/base/tokens.h"

#include <string.h>

// Whether the brackets hold more than one statement, or a block that does.
static bool holds_several(const Token *open) {
    int count = 0;
    for (const Token *at = open + 1; at < open + open->partner && count < 2; at++) {
        count += token_is(at, ";");
        if (token_is(at, "for") && token_is(at + 1, "("))
            at += 1 + at[1].partner;
    }
    return count > 1;
}

// The last token of the statement that starts here.
static const Token *end_of_statement(const Token *at) {
    for (; at[1].kind != TOKEN_END && !token_is_any(at, "; }"); at++) {
        if (token_is(at, "for") && token_is(at + 1, "(")) {
            at += 1 + at[1].partner;
        } else if (token_is(at, "{")) {
            if (at->partner <= 0 || holds_several(at))
                break;
            at += at->partner;
            if (!token_is_any(at + 1, "; , )"))
                break;
        }
        if (at[1].kind == TOKEN_END || token_is(at + 1, "}"))
            break;
    }
    return at;
}

LineRangeList statements_find(Arena *arena, const char *source) {
    Tokens tokens = tokens_read(arena, source, strlen(source));
    LineRangeList statements = {0};
    for (const Token *start = tokens.code.items + 1; start->kind != TOKEN_END;) {
        const Token *end = end_of_statement(start);
        PUSH(arena, statements, (LineRange){(int)start->line, (int)end->line});
        start = end + 1;
    }
    return statements;
}

LineRange statements_on(const LineRangeList *statements, int line) {
    LineRange lines = {line, line};
    FOR_EACH (statement, *statements) {
        if (statement->first > line || statement->last < line)
            continue;
        lines.first = statement->first < lines.first ? statement->first : lines.first;
        lines.last = statement->last > lines.last ? statement->last : lines.last;
    }
    return lines;
}
