#include "analyzer/base/definitions.h"

const Token *definition_parameters(const Token *name) {
    const Token *after_arguments = token_skip_angles(name + 1);
    const Token *open = after_arguments ? after_arguments : name + 1;
    return token_is(open, "(") && open->partner > 0 ? open : NULL;
}

// Between its parameters and its body a function may have qualifiers, attributes and a result type.
static bool is_defined_here(const Token *name) {
    const Token *at = definition_parameters(name);
    while (at && (at->kind == TOKEN_WORD || token_is_any(at, "( [ -> :: < > * &")))
        at = token_skip(at);
    return at && token_is(at, "{");
}

size_t definitions_count(const Tokens *tokens, const char *name) {
    size_t count = 0;
    FOR_EACH (token, tokens->code)
        count += token->kind == TOKEN_WORD && token_is(token, name) && is_defined_here(token);
    return count;
}
