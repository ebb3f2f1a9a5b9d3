// A site is described by the calls that lead to it from the kernel, and each of those steps by its tokens and by where
// they stand in their function. Lines, columns, comments and paths play no part.
#include "rules/marks.h"

#include "analyzer/base/definitions.h"
#include "analyzer/base/text.h"

enum { MOST_TOKENS = 64 };

typedef struct TokenRange {
    const Token *start, *end;
} TokenRange;

typedef struct Description {
    uint64_t hashes[TRAIT_COUNT];
    bool is_in_macro;
} Description;

Place place_of(Reporter *reporter, IrPosition position, const char *note) {
    return (Place){arena_strdup(reporter->arena, position.file->path),
                   (int)position.line,
                   (int)position.column,
                   (int)position.end_line,
                   (int)position.end_column,
                   note};
}

static const Tokens *tokens_of(Reporter *reporter, const IrFile *file) {
    Tokens *tokens = map_get_pointer(&reporter->tokens_of, file);
    if (!tokens) {
        tokens = NEW(reporter->arena, Tokens);
        *tokens = tokens_read(reporter->arena, file->text ? file->text : "", file->text ? file->text_length : 0);
        map_put_pointer(reporter->arena, &reporter->tokens_of, file, tokens);
    }
    return tokens;
}

static TokenRange span_of(Reporter *reporter, IrPosition position) {
    const Tokens *tokens = tokens_of(reporter, position.file);
    const Token *start = position.offset < position.file->text_length ? tokens_at(tokens, position.offset) : NULL;
    TokenRange span = {start ? start : tokens->code.items, start ? start : tokens->code.items};
    while (span.end->kind != TOKEN_END && (size_t)(span.end->text - tokens->text) < position.end_offset)
        span.end++;
    return span;
}

// What is stored, and the body of a statement, may change while the site stays the same.
static TokenRange head_of(TokenRange span) {
    const Token *at = span.start;
    while (at < span.end && at < span.start + MOST_TOKENS && !token_is_any(at, "{ = += -= *= /= |= &= ^="))
        at = token_is(at, "[") ? token_skip(at) : at + 1;
    return (TokenRange){span.start, at < span.end ? at : span.end};
}

static TokenRange first_word_of(TokenRange span) {
    while (span.start < span.end && span.start->kind != TOKEN_WORD)
        span.start++;
    return (TokenRange){span.start, span.start + (span.start < span.end)};
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_pair(hash, hash_bytes(text, strlen(text)));
}

static uint64_t hash_span(TokenRange span) {
    uint64_t hash = 0;
    for (const Token *at = span.start; at < span.end; at++)
        hash = hash_pair(hash, hash_bytes(at->text, at->length));
    return hash;
}

static size_t count_occurrences(TokenRange text, TokenRange within) {
    size_t count = 0;
    ptrdiff_t length = text.end - text.start;
    for (const Token *at = within.start; length && within.end - at >= length; at++) {
        ptrdiff_t same = 0;
        while (same < length && token_equals(at + same, text.start + same))
            same++;
        count += same == length;
    }
    return count;
}

// Tells a function from its overloads and specializations in the file. The names of its parameters are left out.
static uint64_t hash_signature(Reporter *reporter, const IrFunction *function, size_t *overloads) {
    const Token *name = span_of(reporter, function->position).start, *open = definition_parameters(name);
    *overloads = open ? definitions_count(tokens_of(reporter, function->position.file), function->name) : 0;
    uint64_t hash = 0;
    for (const Token *at = name; *overloads > 1 && at < open + open->partner; at++)
        if (at->kind != TOKEN_WORD || !token_is_any(at + 1, ", ) ["))
            hash = hash_pair(hash, hash_span((TokenRange){at, at + 1}));
    return hash;
}

// The braces after the function's name; a constructor's `member{0}` is followed by more. Empty if there are none.
static TokenRange body_of(Reporter *reporter, const IrFunction *function) {
    const Token *at = span_of(reporter, function->position).start;
    while (at->kind != TOKEN_END && !token_is_any(at, "; }") &&
           !(token_is(at, "{") && (function->role != IR_CONSTRUCTOR || !token_is_any(token_skip(at), ", {"))))
        at = token_skip(at);
    return (TokenRange){at, token_is(at, "{") ? token_skip(at) : at};
}

static const IrFunction *definition_of(const IrFunction *function) {
    return function->definition ? function->definition : function;
}

bool body_holds(Reporter *reporter, const IrFunction *function, IrPosition position) {
    function = definition_of(function);
    if (function->position.file != position.file || position.file->origin != IR_PROJECT)
        return false;
    TokenRange body = body_of(reporter, function);
    const char *text = tokens_of(reporter, position.file)->text + position.offset;
    return body.start < body.end && body.start->text < text && text < body.end[-1].text;
}

bool is_macro_use(Reporter *reporter, IrPosition position) {
    TokenRange span = span_of(reporter, position);
    if (span.start == span.end || span.start->kind != TOKEN_WORD ||
        (span.start + 1 != span.end && !(token_is(span.start + 1, "(") && token_skip(span.start + 1) == span.end)))
        return false;
    FOR_EACH (token, tokens_of(reporter, position.file)->directives)
        if (token_is_directive(token, "define") && token_equals(token + 2, span.start))
            return true;
    return token_is_capitals(span.start);
}

static const Description *describe_step(Reporter *reporter, const IrFunction *function, IrPosition position) {
    uintptr_t key[] = {(uintptr_t)function, (uintptr_t)position.file, position.offset, position.end_offset};
    Description **known = (Description **)map_slot(reporter->arena, &reporter->descriptions, key, sizeof key);
    if (*known)
        return *known;
    Description *step = *known = NEW(reporter->arena, Description);
    TokenRange text = head_of(span_of(reporter, position)), word = first_word_of(text);
    TokenRange body =
        text.start < text.end && body_holds(reporter, function, position) ? body_of(reporter, function) : text;
    size_t overloads;
    uint64_t signature = hash_signature(reporter, function, &overloads);
    step->hashes[TRAIT_TEXT] = hash_text(hash_span(text), function->qualified_name);
    step->hashes[TRAIT_TWINS] = hash_pair(overloads, count_occurrences(text, body));
    step->hashes[TRAIT_RANK] = hash_pair(signature, count_occurrences(text, (TokenRange){body.start, text.end}));
    signature = hash_text(signature, function->qualified_name);
    step->hashes[TRAIT_MENTION] =
        hash_pair(hash_pair(signature, hash_span(word)), count_occurrences(word, (TokenRange){body.start, word.end}));
    step->hashes[TRAIT_OFFSET] = hash_pair(signature, (uint64_t)(text.start - body.start));
    step->is_in_macro = is_macro_use(reporter, position);
    return step;
}

static void describe_site(Reporter *reporter, Site site, const Frame *root, Description *whole) {
    // A variable that was handed down is declared in one of the callers.
    for (const Frame *frame = site.frame; frame; frame = frame->caller)
        if (body_holds(reporter, frame->function, site.position)) {
            site.frame = frame;
            break;
        }
    for (; site.frame; site = (Site){site.frame->call, site.frame == root ? NULL : site.frame->caller}) {
        if (site.position.file->origin != IR_PROJECT)
            continue;
        const Description *step = describe_step(reporter, definition_of(site.frame->function), site.position);
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            whole->hashes[trait] = hash_pair(whole->hashes[trait], step->hashes[trait]);
        whole->is_in_macro |= step->is_in_macro;
    }
}

// All the code of a macro has one text and one place, so what goes wrong there is counted.
static size_t count_repeat(Reporter *reporter, const Frame *root, const Description *description) {
    uint64_t key[] = {(uintptr_t)root, description->hashes[TRAIT_TEXT], description->hashes[TRAIT_RANK]};
    size_t **count = (size_t **)map_slot(reporter->arena, &reporter->repeats, key, sizeof key);
    if (!*count)
        *count = NEW(reporter->arena, size_t);
    return (**count)++;
}

void add_mark(Reporter *reporter, Finding *finding, Severity severity, const char *kind, const Frame *root,
              const Site *sites, size_t site_count) {
    Description whole = {0};
    for (size_t i = 0; i < site_count; i++) {
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            whole.hashes[trait] = hash_text(whole.hashes[trait], kind);
        describe_site(reporter, sites[i], root, &whole);
    }
    size_t repeat = whole.is_in_macro ? count_repeat(reporter, root, &whole) : 0;
    const IrFunction *kernel = definition_of(root->function);
    Mark mark = {kernel->qualified_name, kernel->position.file->path, severity};
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        mark.traits[trait] = hash_pair(whole.hashes[trait], repeat) & TRAIT_MASK;
    FOR_EACH (known, finding->marks)
        if (known->severity >= severity && !mark_compare(known, &mark))
            return;
    mark.kernel = arena_strdup(reporter->arena, mark.kernel);
    mark.kernel_path = arena_strdup(reporter->arena, mark.kernel_path);
    mark.first = place_of(reporter, sites[0].position, "");
    mark.second = place_of(reporter, sites[site_count - 1].position, "");
    PUSH(reporter->arena, finding->marks, mark);
}
