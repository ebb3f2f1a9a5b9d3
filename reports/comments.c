// A scanner that knows just enough of C++'s tokens to tell comments from code: strings, raw strings, character
// literals, digit separators, spliced lines and conditional directives.
#include "reports/comments.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

typedef struct Scanner {
    Arena *arena;
    const char *at, *line_start;
    int line;
    int last_code_line;
    size_t comments_before_code; // how many there were at the last token
    VECTOR(Branch *) branches;
    CommentList comments;
} Scanner;

static void advance_to(Scanner *scanner, const char *end) {
    for (; scanner->at < end; scanner->at++) {
        if (*scanner->at == '\n') {
            scanner->line++;
            scanner->line_start = scanner->at + 1;
        }
    }
}

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || (unsigned char)at[length] >= 0x80)
        length++;
    return length;
}

static bool is_word(const char *at, const char *word) {
    return word_length(at) == strlen(word) && string_starts_with(at, word);
}

static const char *end_of_spliced_line(const char *at) {
    const char *end = strchrnul(at, '\n');
    while (*end && end > at && end[-1] == '\\')
        end = strchrnul(end + 1, '\n');
    return end;
}

// An unclosed quote, like an apostrophe in #error, ends with its line.
static const char *end_of_quoted(const char *at) {
    char quote = *at++;
    for (; *at && *at != '\n'; at++) {
        if (*at == quote)
            return at + 1;
        if (*at == '\\' && at[1])
            at++;
    }
    return at;
}

static const char *end_of_raw_string(Arena *arena, const char *quote) {
    size_t length = strcspn(quote + 1, "() \\\t\n");
    if (quote[1 + length] != '(' || length > LONGEST_RAW_DELIMITER)
        return end_of_quoted(quote);
    const char *closer = arena_format(arena, ")%.*s\"", (int)length, quote + 1);
    const char *end = strstr(quote, closer);
    return end ? end + strlen(closer) : quote + strlen(quote);
}

static const char *end_of_token(Arena *arena, const char *at) {
    if (*at == '"' || *at == '\'')
        return end_of_quoted(at);
    const char *end = at + word_length(at);
    if (isdigit((unsigned char)*at))
        while ((*end == '\'' || *end == '.') && word_length(end + 1))
            end += 1 + word_length(end + 1);
    if (*end == '"' &&
        (is_word(at, "R") || is_word(at, "LR") || is_word(at, "uR") || is_word(at, "UR") || is_word(at, "u8R")))
        return end_of_raw_string(arena, end);
    return end > at ? end : at + 1;
}

// `#ifndef NAME` with `#define NAME` on the next line.
static bool opens_include_guard(const char *directive) {
    if (!is_word(directive, "ifndef"))
        return false;
    const char *name = skip_blanks(directive + strlen("ifndef"));
    const char *next = strchrnul(name, '\n');
    next += strspn(next, " \t\n");
    if (*next != '#' || !is_word(skip_blanks(next + 1), "define"))
        return false;
    const char *defined = skip_blanks(skip_blanks(next + 1) + strlen("define"));
    return word_length(defined) == word_length(name) && strncmp(defined, name, word_length(name)) == 0;
}

static void read_directive(Scanner *scanner, const char *directive) {
    bool opens = is_word(directive, "if") || is_word(directive, "ifdef") || is_word(directive, "ifndef");
    bool continues = is_word(directive, "else") || string_starts_with(directive, "elif");
    if ((continues || is_word(directive, "endif")) && scanner->branches.count)
        scanner->branches.items[--scanner->branches.count]->last_line = scanner->line;
    if (opens || continues) {
        Branch *branch = NEW(scanner->arena, Branch);
        *branch = (Branch){scanner->line, INT_MAX, !scanner->last_code_line && opens_include_guard(directive)};
        PUSH(scanner->arena, scanner->branches, branch);
    }
}

static void read_token(Scanner *scanner) {
    if (*scanner->at == '#' && scanner->last_code_line != scanner->line)
        read_directive(scanner, skip_blanks(scanner->at + 1));
    for (; scanner->comments_before_code < scanner->comments.count; scanner->comments_before_code++) {
        Comment *comment = &scanner->comments.items[scanner->comments_before_code];
        comment->has_code_after = comment->end_line == scanner->line;
    }
    advance_to(scanner, end_of_token(scanner->arena, scanner->at));
    scanner->last_code_line = scanner->line;
}

static void read_comment(Scanner *scanner) {
    const char *text = scanner->at + 2;
    const char *closer = scanner->at[1] == '*' ? strstr(text, "*/") : NULL;
    const char *end = closer ? closer : scanner->at[1] == '*' ? text + strlen(text) : end_of_spliced_line(text);
    Comment comment = {
        .text = arena_strndup(scanner->arena, text, (size_t)(end - text)),
        .line = scanner->line,
        .column = (int)(scanner->at - scanner->line_start) + 1,
        .has_code_before = scanner->last_code_line == scanner->line,
        .branch = scanner->branches.count ? scanner->branches.items[scanner->branches.count - 1] : NULL,
    };
    advance_to(scanner, closer ? closer + 2 : end);
    comment.end_line = scanner->line;
    PUSH(scanner->arena, scanner->comments, comment);
}

CommentList comments_find(Arena *arena, const char *source) {
    Scanner scanner = {.arena = arena, .at = source, .line_start = source, .line = 1};
    while (*scanner.at) {
        const char *at = scanner.at;
        if (isspace((unsigned char)*at) || (*at == '\\' && at[1] == '\n'))
            advance_to(&scanner, at + 1);
        else if (*at == '/' && (at[1] == '/' || at[1] == '*'))
            read_comment(&scanner);
        else
            read_token(&scanner);
    }
    return scanner.comments;
}
