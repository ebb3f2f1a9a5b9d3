// Sorts clang's errors by their wording, since libclang gives them no numbers.
#include "analyzer/frontend/recovery/problems.h"

#include <string.h>

static const char *const harmless_messages[] = {
    "reference to __host__ ",
    "reference to __device__ ",
    "reference to __global__ ",
    "static assertion ",
    "requested alignment is less than",
    "use 'template' keyword to treat",
    "missing 'typename' prior to",
    "static_assert failed",
    "cannot use 'throw' in",
    "cannot use 'try' in",
    "cannot use variable-length arrays in",
    "cannot pass object of non-trivial type",
    "'annotate' attribute",
    "invalid operand number in inline asm", // nvcc refuses it too, unless it is never instantiated
};

static const char *const undeclared_messages[] = {
    "use of undeclared identifier '", "unknown type name '",     "no template named '",
    "use of undeclared template '",   "no member named '",       "no type named '",
    "no namespace named '",           "unknown template name '", "explicit specialization of undeclared template",
    "expected namespace name",        "expected class name",
};

static bool starts_with_any(const char *message, const char *const *starts, size_t count) {
    while (count && !string_starts_with(message, starts[count - 1]))
        count--;
    return count > 0;
}

const char *problem_quotation(Arena *arena, const char *message, const char *mark) {
    const char *at = strstr(message, mark), *open = at ? strchr(at, '\'') : NULL;
    return open ? arena_strndup(arena, open + 1, strcspn(open + 1, "'")) : NULL;
}

const char *problem_missing_header(Arena *arena, const Problem *problem) {
    return string_ends_with(problem->message, "' file not found") ? problem_quotation(arena, problem->message, "")
                                                                  : NULL;
}

NameUse problem_use(Sources *sources, const char *path, unsigned offset) {
    Source *source = sources_project_file(sources, path);
    const Tokens *tokens = source ? source_tokens(sources, source) : NULL;
    const Token *token = tokens ? tokens_at(tokens, offset) : NULL;
    // A missing semicolon or bracket is reported just past the token before it.
    if (tokens && !token && offset)
        token = tokens_at(tokens, offset - 1);
    bool is_code = token && token >= tokens->code.items && token < tokens->code.items + tokens->code.count;
    return (NameUse){token, is_code ? outline_at(source_outline(sources, source), token->text) : NULL};
}

bool problem_loses_code(Sources *sources, const Problem *problem) {
    if (!*problem->path || starts_with_any(problem->message, harmless_messages, COUNT_OF(harmless_messages)) ||
        string_ends_with(problem->message, "' shadows template parameter"))
        return false;
    const Token *token = problem_use(sources, problem->path, problem->offset).token;
    return !token || !token_is_directive(token - 1, "error");
}

bool problem_names_undeclared(const Problem *problem) {
    return starts_with_any(problem->message, undeclared_messages, COUNT_OF(undeclared_messages));
}
