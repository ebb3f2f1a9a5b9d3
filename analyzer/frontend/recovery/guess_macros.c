// Tells when an unknown name can only be a macro, because it stands where no type, function or value could, and writes
// a definition under which the code around it parses. What a qualifier means is read from its name.
#include "analyzer/base/words.h"
#include "analyzer/frontend/recovery/guess.h"

#include <string.h>

#define SPECIFIERS                                                                                                     \
    "const volatile static inline extern constexpr typename typedef virtual explicit friend __forceinline__"
#define CUDA_SPECIFIERS "__global__ __device__ __host__ __shared__ __constant__ __restrict__ __restrict"
#define STATEMENT_WORDS "return else case do new delete throw goto sizeof"

typedef struct Site {
    Arena *arena;
    const char *name;
    const Token *token, *after; // `after` follows the arguments, if there are any
    bool has_arguments, is_in_body, starts_statement;
} Site;

// Counts the names in the declaration that goes on at `at`: 2 in `const Tile<4> *tile`.
static int count_words(const Token *at, const Token **end) {
    int words = 0;
    for (; at->kind == TOKEN_WORD || token_is_any(at, "* & :: ~") || (words && token_skip_angles(at));
         at = token_is(at, "<") ? token_skip_angles(at) : at + 1)
        words += at->kind == TOKEN_WORD && !token_is(at - 1, "::") && !token_is_any(at, SPECIFIERS " " CUDA_SPECIFIERS);
    *end = at;
    return words;
}

static int count_words_before(const Token *at) {
    int words = 0;
    for (at--; at->kind == TOKEN_WORD || token_is_any(at, "* &"); at--) {
        if (token_is_any(at, STATEMENT_WORDS))
            return 0;
        words += at->kind == TOKEN_WORD && !token_is_capitals(at) && !token_is_any(at, SPECIFIERS " " CUDA_SPECIFIERS);
    }
    return words + (token_is(at, ">") && token_opening_angle(at) && !token_is(token_opening_angle(at) - 1, "template"));
}

static bool is_qualifier(const Site *site) {
    const Token *before = site->token - 1, *after = site->after, *end;
    if (after->kind != TOKEN_WORD)
        return (count_words_before(site->token) >= 2 && before->kind == TOKEN_WORD && token_is_any(after, ", ) ; =") &&
                !token_is_any(before, "int long char short double unsigned") && !site->has_arguments &&
                !token_is_any(before - 1, "struct class enum using")) ||
               (token_is(before, ")") && !site->is_in_body && token_is_any(after, "{ ;")) ||
               (!site->is_in_body && site->starts_statement && (token_is(after, "~") || !site->has_arguments) &&
                (after->kind == TOKEN_END || token_is_any(after, "} ; ~")));
    return count_words(after, &end) >= 2 || count_words_before(site->token) >= 1 || site->has_arguments ||
           token_is_any(after, "template namespace using operator " CUDA_SPECIFIERS) ||
           (token_is(end, "(") && guess_name_has(site->name, "HOST DEVICE INLINE"));
}

static bool declaration_has(const Token *token, const char *words) {
    for (const Token *at = token; at->kind != TOKEN_END && !token_is_any(at, "; { }"); at--)
        if (token_is_any(at, words))
            return true;
    for (const Token *at = token; at->kind != TOKEN_END && !token_is_any(at, "; { ("); at++)
        if (token_is_any(at, words))
            return true;
    return false;
}

static const char *qualifier_meaning(const Site *site) {
    const Token *end;
    count_words(site->after, &end);
    bool is_parameter = token_is_any(end, ", )") || token_is_any(site->token - 1, "( ,");
    bool is_on_function = token_is(end, "(") || token_is(end - 1, "operator");
    if (guess_name_has(site->name, "RESTRICT"))
        return "__restrict__";
    if (!is_on_function && !is_parameter && guess_name_has(site->name, site->is_in_body ? "SHARED LOCAL" : "SHARED"))
        return "__shared__";
    if (!is_on_function || site->has_arguments || declaration_has(site->token, "__global__"))
        return "";
    if (guess_name_has(site->name, "KERNEL GLOBAL") && declaration_has(site->token, "void") &&
        !guess_name_has(site->name, "FUNC INLINE"))
        return "__global__";
    if (guess_name_has(site->name, "DEVICE") && !guess_name_has(site->name, "HOST"))
        return "__device__";
    bool stands_alone = site->after->line > site->token->line + 1 || token_is(site->after, "template");
    bool is_inlining = guess_name_has(site->name, "INLINE") && declaration_has(site->token, "__device__");
    return stands_alone || is_inlining || guess_name_has(site->name, "API EXPORT DLL NAMESPACE BEGIN END WARN")
               ? ""
               : "__host__ __device__";
}

// The number of arguments before the one that is a lambda or holds statements, or -1 if there is none.
static int count_leading_arguments(const Token *open, bool *is_lambda) {
    int count = 0;
    for (const Token *at = open + 1; at < open + open->partner; at = token_skip(at)) {
        const Token *inner = at + token_is(at, "(");
        *is_lambda = token_is(inner, "[") && token_is_any(at - 1, "( ,");
        if (*is_lambda || token_is(at, ";") || (token_is(at, "{") && token_is(at + at->partner - 1, ";")) ||
            token_is_triple(at, "<"))
            return count;
        if (token_skip_angles(at))
            at = token_skip_angles(at) - 1;
        count += token_is(at, ",");
    }
    return -1;
}

static const char *dispatch_macro(const Site *site) {
    bool is_lambda = false;
    int count = count_leading_arguments(site->token + 1, &is_lambda);
    if (count < 0)
        return NULL;
    Text text = {.arena = site->arena};
    text_append(&text, "(");
    for (int i = 0; i < count; i++)
        text_format(&text, "__csc_%d, ", i);
    text_append(&text, is_lambda ? "...) (__VA_ARGS__)()" : "...) { __VA_ARGS__; }");
    return text_string(&text);
}

// A call to a function of which nothing is known, named after the macro.
static const char *unknown_call(Guesses *guesses, const Site *site) {
    const char *name = arena_format(site->arena, "%s_", site->name);
    Guess *function = guess_add(guesses, &guesses->global.scoped, name, strlen(name));
    function->is_called = function->is_number = function->is_doubtful = true;
    return arena_format(site->arena, "%s()", name);
}

// These guesses make a macro do nothing, so none is made of a name like CHECK_BARRIER. It becomes an unknown call.
static bool is_named_as_idle(const Site *site, const char *words) {
    return name_has_word(site->name, words) && !name_has_word(site->name, SYNCHRONIZING_WORDS);
}

static const char *statement_macro(Guesses *guesses, const Site *site) {
    const Token *first = site->token + 2;
    bool names_counter = site->has_arguments && first->kind == TOKEN_WORD && token_is(first + 1, ",");
    const char *parameters = site->has_arguments ? "(...)" : "";
    if (is_named_as_idle(site, "*unroll pragma unused fallthrough"))
        return parameters;
    if (names_counter && guess_name_has(site->name, "KERNEL_LOOP GRID_STRIDE"))
        return "(i, n, ...) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)";
    const char *call = unknown_call(guesses, site);
    if (names_counter && name_has_word(site->name, "loop for each foreach forall"))
        return arena_format(site->arena, "(i, ...) for (int i = %s; %s; i = %s)", call, call, call);
    if (token_is(site->after, "{"))
        return arena_format(site->arena, "%s if (%s)", parameters, call);
    return arena_format(site->arena, "%s %s%s", parameters, call, token_is(site->after, ";") ? "" : ";");
}

static const char *macro_in_body(Guesses *guesses, const Site *site) {
    const Token *after = site->after;
    const char *dispatch = site->has_arguments ? dispatch_macro(site) : NULL;
    if (dispatch || !site->starts_statement)
        return dispatch;
    if (site->has_arguments && is_named_as_idle(site, "*assert *check expect expects enforce try safe")) {
        const char *end = after->kind == TOKEN_WORD || token_is(after, "}") ? ";" : "";
        return arena_format(
            site->arena,
            after == site->token + 3 ? "(...) __csc_any()%s" : "(first, ...) ((void)(first), __csc_any())%s", end);
    }
    bool is_alone = after->line > after[-1].line && (after->kind == TOKEN_WORD || token_is_any(after, "} {"));
    if (is_alone || token_is_any(after, "for if while") || token_is(after, site->has_arguments ? "{" : ";"))
        return statement_macro(guesses, site);
    return NULL;
}

static const char *macro_outside_body(const Site *site) {
    if (!site->has_arguments || !site->starts_statement)
        return NULL;
    if (token_is(site->after, "{"))
        return "(...) static void __CSC_JOIN(__csc_function_, __COUNTER__)()";
    return token_is(site->after, ".") ? NULL : "(...)";
}

const char *guess_macro(Guesses *guesses, NameUse use) {
    const Token *token = use.token, *before = token - 1;
    bool is_reserved = token_starts_with(token, "__") && !token_is(token + 1, "(");
    if ((!token_is_capitals(token) && !is_reserved) || token->length < 2 || token_is_any(before, ":: . ->"))
        return NULL;
    Site site = {guesses->arena,
                 token_string(guesses->arena, token),
                 token,
                 token + 1,
                 token_is(token + 1, "("),
                 !use.declaration || (use.declaration->body && token > use.declaration->body)};
    site.after = site.has_arguments ? token_skip(token + 1) : token + 1;
    site.starts_statement = before->kind == TOKEN_END || token_is_any(before, "; { } else") ||
                            (token_is(before, ")") && token_is_any(before + before->partner - 1, "if for while")) ||
                            (before->line < token->line && (token_is_any(before, ") :") || token_is_capitals(before)) &&
                             !token_is_any(site.after, "= , )"));
    const char *macro = site.is_in_body ? macro_in_body(guesses, &site) : macro_outside_body(&site);
    if (macro)
        return macro;
    if (is_qualifier(&site))
        return arena_format(site.arena, "%s %s", site.has_arguments ? "(...)" : "", qualifier_meaning(&site));
    // A made-up constant is the same in every thread, which a name like LOCAL_ID is not.
    bool may_vary = string_ends_with(site.name, "_ID") || string_ends_with(site.name, "IDX") ||
                    string_ends_with(site.name, "TID") || guess_name_has(site.name, "THREAD_INDEX LANE_INDEX");
    if (may_vary && site.is_in_body && !site.has_arguments && !token_is(before, "case"))
        return arena_format(site.arena, " %s", unknown_call(guesses, &site));
    return NULL;
}
