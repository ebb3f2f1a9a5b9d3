// Over a library such as CUTLASS, each instantiation of a kernel costs clang a second and 50 MB, and a few nested
// switches make dozens. The body becomes `if constexpr (taken) { ... }`, which holds for the first few instantiations
// and for each that brings a new value of some argument. test_instances.py has the tests.
#include "analyzer/frontend/parse/sampling.h"

#include "analyzer/frontend/sources/editor.h"

#include <string.h>

// Whether [at, end) has the word, or a macro of this file that has.
static bool says(const Tokens *tokens, const Token *at, const Token *end, const char *word) {
    for (; at < end; at = token_skip(at)) {
        if (token_is(at, word))
            return true;
        if (!token_is_capitals(at))
            continue;
        bool is_its_definition = false;
        FOR_EACH (part, tokens->directives) {
            if (part->kind == TOKEN_END)
                is_its_definition = token_is_directive(part + 1, "define") && token_equals(part + 3, at);
            if (is_its_definition && token_is(part, word))
                return true;
        }
    }
    return false;
}

// Under an #if, another brace may take the place of either.
static bool are_always_paired(const Tokens *tokens, const Token *open, const Token *close) {
    int depth = 0;
    FOR_EACH (hash, tokens->directives) {
        if (hash->kind == TOKEN_END || hash->text < open->text || hash->text > close->text)
            continue;
        if (!depth && token_is_directive(hash, "elif else endif"))
            return false;
        depth += token_is_directive(hash, "if ifdef ifndef") - token_is_directive(hash, "endif");
    }
    return !depth;
}

// No column of code moves, since nothing follows either brace on its line.
static bool can_wrap(const Tokens *tokens, const Declaration *kernel) {
    const Token *open = kernel->body, *close = kernel->last;
    return open && open[1].line > open->line && (close[1].kind == TOKEN_END || close[1].line > close->line) &&
           says(tokens, kernel->first, open, "__global__") && says(tokens, kernel->first, open, "template") &&
           are_always_paired(tokens, open, close);
}

void sample_kernel_templates(Sources *sources) {
    FOR_EACH (item, sources->all) {
        Source *source = *item;
        if (!source->may_have_kernels || source->is_third_party || !source->is_balanced)
            continue;
        Editor editor = {arena_create()};
        FOR_EACH (declaration, *source_outline(sources, source)) {
            if (!can_wrap(source->tokens, declaration))
                continue;
            editor_replace(&editor, token_end(declaration->body), 0, "__CSC_SAMPLE ");
            editor_replace(&editor, token_end(declaration->last), 0, "__CSC_SAMPLE_END ");
        }
        source_apply(sources, source, &editor);
    }
}
