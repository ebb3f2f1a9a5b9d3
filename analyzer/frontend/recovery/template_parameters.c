// Candidates come, in this order, from the kernel's uses in nearby files and in strings, from the specializations and
// classes that its body asks for, and from the parameter's name. test_templates.py has the tests.
#include "analyzer/frontend/recovery/template_parameters.h"

#include <ctype.h>
#include <string.h>

typedef struct Reader {
    Arena *arena;
    Sources *sources;
    const Declaration *kernel;
    int attempt;
} Reader;

// The first row with a word that the name has wins. Sizes are small, and one warpgroup covers a tile.
static const struct {
    const char *words, *values[2];
} usual_sizes[] = {
    {"warp_size wave_size lanes", {"32", "32"}},
    {"multicast cluster groups split splits pad padding batch", {"1", "1"}},
    {"per vec vector items unroll warps tm tn elements pack", {"4", "2"}},
    {"threads thread tpb nt", {"128", "256"}},
    {"stage stages buffers ranks depth radius", {"2", "4"}},
    {"sm sms blocks", {"4", "4"}},
    {"swizzle alignment gran", {"128", "128"}},
    {"shape hidden len length total capacity max", {"1024", "1024"}},
    {"block_size blocksize block_dim blockdim block_x", {"128", "256"}},
    {"block bm bn dim", {"64", "128"}},
};

StringList namespaces_around(Arena *arena, const Tokens *tokens, const Token *token) {
    StringList names = {0};
    for (const Token *at = tokens->code.items + 1; at<token; at = at + at->partner> token ? at + 1 : token_skip(at)) {
        const Token *brace = at + 1;
        while (token_is(at, "namespace") && (brace->kind == TOKEN_WORD || token_is(brace, "::")))
            brace++;
        if (token_is(at, "namespace") && token_is(brace, "{") && brace + brace->partner > token)
            PUSH(arena, names,
                 brace == at + 1 ? "" : arena_strndup(arena, at[1].text, (size_t)(token_end(brace - 1) - at[1].text)));
    }
    return names;
}

static void offer(const Reader *reader, TemplateParameter *parameter, const char *text) {
    if (!string_list_contains(&parameter->candidates, text))
        PUSH(reader->arena, parameter->candidates, text);
}

static const char *text_between(Arena *arena, const Token *first, const Token *end) {
    return arena_strndup(arena, first->text, (size_t)(token_end(end - 1) - first->text));
}

// The comma or closing angle that ends the template argument or parameter.
static const Token *item_end(const Token *at, const Token *close) {
    while (at < close && !token_is(at, ","))
        at = token_skip_angles(at) && token_skip_angles(at) <= close ? token_skip_angles(at) : token_skip(at);
    return at < close ? at : close;
}

static bool is_plain_type(const Token *token) {
    return token_is_any(token, "float double int unsigned char short long half __half __nv_bfloat16 int8_t uint8_t "
                               "int32_t uint32_t int64_t uint64_t size_t float2 float4");
}

// Offers the argument at `position` of the list that `open` begins, if it means the same everywhere.
static void offer_literal(const Reader *reader, TemplateParameter *parameter, const Token *open, size_t position) {
    const Token *close = token_skip_angles(open), *at = open + 1;
    for (; close && position && at < close; position--)
        at = item_end(at, close - 1) + 1;
    if (close && at < close && item_end(at, close - 1) == at + 1 &&
        (parameter->kind == PARAMETER_TYPE ? is_plain_type(at)
                                           : at->kind == TOKEN_NUMBER || token_is_any(at, "true false")))
        offer(reader, parameter, token_string(reader->arena, at));
}

// A launcher often passes a constant that is named like the parameter: `constexpr int kThreads = 128;`.
static void offer_namesake(const Reader *reader, TemplateParameter *parameter, const char *text) {
    const char *definition = arena_format(reader->arena, " %s = ", token_string(reader->arena, parameter->name));
    const char *value = strstr(text, definition);
    value = value ? value + strlen(definition) : "";
    size_t digits = strspn(value, "0123456789");
    if (digits && value[digits] == ';')
        offer(reader, parameter, arena_strndup(reader->arena, value, digits));
}

static void offer_from_uses(const Reader *reader, TemplateParameters *parameters, const char *text, const char *name) {
    enum { LONGEST_USE = 400 };
    for (const char *at = text; (at = strstr(at, name)); at++) {
        if (at[strlen(name)] != '<' || (at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '_')))
            continue;
        const char *use = arena_strndup(reader->arena, at, strnlen(at, LONGEST_USE));
        Tokens tokens = tokens_read(reader->arena, use, strlen(use));
        FOR_EACH (parameter, *parameters) {
            if (parameter->fallback)
                continue;
            offer_literal(reader, parameter, tokens.code.items + 2, (size_t)(parameter - parameters->items));
            if (parameter->kind == PARAMETER_INTEGER && parameter->name)
                offer_namesake(reader, parameter, text);
        }
    }
}

// For `Vec<T, N>` in the kernel, `struct Vec<float, N>` offers float.
static void offer_from_specializations(const Reader *reader, TemplateParameter *parameter, const Token *use) {
    const Token *open = use - 1;
    while (token_is(open, ",") && open[-1].kind != TOKEN_SIGN)
        open -= 2;
    if (!token_is(open, "<") || open[-1].kind != TOKEN_WORD)
        return;
    const char *head = arena_format(reader->arena, "struct %s<", token_string(reader->arena, open - 1));
    FOR_EACH (source, reader->sources->all) {
        const TokenList *code =
            strstr((*source)->text.bytes, head) ? &source_tokens(reader->sources, *source)->code : NULL;
        for (size_t i = 0; code && i < code->count; i++)
            if (token_is(&code->items[i], "struct") && token_equals(&code->items[i + 1], open - 1))
                offer_literal(reader, parameter, &code->items[i + 2], (size_t)(use - open) / 2);
    }
}

// For `Policy::apply` in the kernel, the first plain class that has an `apply`.
static void offer_class_with(const Reader *reader, TemplateParameter *parameter, const Token *member) {
    const char *word = token_string(reader->arena, member);
    FOR_EACH (source, reader->sources->all) {
        if (!strstr((*source)->text.bytes, word) ||
            neighbours_closeness((*source)->path, reader->sources->main->path) + 2 <
                neighbours_closeness(reader->sources->main->path, reader->sources->main->path))
            continue;
        FOR_EACH (declaration, *source_outline(reader->sources, *source)) {
            const Token *owner = declaration->outermost, *at = declaration->first;
            if (owner == at || !token_is_any(owner, "struct class") || owner[1].kind != TOKEN_WORD)
                continue;
            while (at < declaration->last && at != declaration->body && !token_equals(at, member))
                at = token_skip(at);
            if (!token_equals(at, member))
                continue;
            StringList path = namespaces_around(reader->arena, (*source)->tokens, owner);
            PUSH(reader->arena, path, token_string(reader->arena, owner + 1));
            path = string_split(reader->arena, string_join(reader->arena, &path, ":"), ":");
            offer(reader, parameter, string_join(reader->arena, &path, "::"));
            return;
        }
    }
}

// For `passes_for(Width)` in the kernel, where that function is a table such as `return width == 40 ? 2 : 0;`, the
// widths that it knows. Any other would get the value that stands for none. tabled_size.cu is the test.
static void offer_from_table(const Reader *reader, TemplateParameter *parameter, const Token *callee) {
    const char *word = token_string(reader->arena, callee);
    FOR_EACH (source, reader->sources->all) {
        if (!strstr((*source)->text.bytes, word))
            continue;
        FOR_EACH (function, *source_outline(reader->sources, *source)) {
            const Token *name = function->body ? outline_function_name(function->first) : NULL;
            if (!name || !token_equals(name, callee) || !token_is(name + 1, "("))
                continue;
            const Token *key = name + 1;
            while (key < function->body && !token_is_any(key + 1, ", )"))
                key++;
            for (const Token *at = function->body; at < function->last; at++) {
                bool is_entry = (token_is(at, "==") && token_equals(at - 1, key)) || token_is(at, "case");
                if (is_entry && at[1].kind == TOKEN_NUMBER && !token_is_any(at + 1, "0 1"))
                    offer(reader, parameter, token_string(reader->arena, at + 1));
            }
        }
    }
}

static const Token *qualified_name_end(const Token *first) {
    while (token_is(first + 1, "::") && first[2].kind == TOKEN_WORD)
        first += 2;
    return first + 1;
}

static void offer_from_body(const Reader *reader, TemplateParameter *parameter, bool takes_comparisons) {
    bool has_class = false;
    for (const Token *at = parameter->name + 1; at < reader->kernel->last; at++) {
        if (!token_equals(at, parameter->name))
            continue;
        bool is_compared = parameter->kind == PARAMETER_TYPE
                               ? token_starts_with(at - 2, "is_same") && token_is(at + 1, ",")
                               : token_is_any(at + 1, "== % >= <=");
        if (takes_comparisons) {
            if (is_compared && (at[2].kind == TOKEN_NUMBER || (parameter->kind != PARAMETER_INTEGER &&
                                                               (is_plain_type(at + 2) || token_is(at + 3, "::")))))
                offer(reader, parameter, text_between(reader->arena, at + 2, qualified_name_end(at + 2)));
        } else if (parameter->kind == PARAMETER_TYPE && token_is(at + 1, "::") && !has_class) {
            offer_class_with(reader, parameter, at + 2 + token_is(at + 2, "template"));
            has_class = true;
        } else if (parameter->kind == PARAMETER_TYPE && token_is_any(at + 1, ", >")) {
            offer_from_specializations(reader, parameter, at);
        } else if (parameter->kind == PARAMETER_INTEGER && token_is(at - 1, "(") && token_is_any(at + 1, ", )") &&
                   at[-2].kind == TOKEN_WORD) {
            offer_from_table(reader, parameter, at - 2);
        }
    }
}

// "_k_num_tma_threads_" for kNumTMAThreads.
static const char *words_of(Arena *arena, const Token *name) {
    Text words = {.arena = arena};
    for (uint32_t i = 0; name && i < name->length; i++) {
        const unsigned char *at = (const unsigned char *)name->text + i;
        bool starts_word =
            !i || (isupper(at[0]) && (islower(at[-1]) || (islower(at[1]) && isupper(at[-1]) && isalpha(at[2]))));
        text_format(&words, "%s%c", starts_word ? "_" : "", tolower(*at));
    }
    text_append_char(&words, '_');
    return words.bytes;
}

static bool has_any_word(Arena *arena, const char *name, const char *words) {
    StringList list = string_split(arena, words, " ");
    FOR_EACH (word, list)
        if (strstr(name, arena_format(arena, "_%s_", *word)))
            return true;
    return false;
}

static bool has_two_axes(const Declaration *kernel) {
    for (const Token *at = kernel->body; at < kernel->last; at++)
        if (token_is(at, "threadIdx") && token_is(at + 2, "y"))
            return true;
    return false;
}

static const char *usual_size(const Reader *reader, const char *name) {
    // The side of a square block.
    if (has_two_axes(reader->kernel) && has_any_word(reader->arena, name, "block blocksize blockdim tile"))
        return "16";
    for (size_t i = 0; i < COUNT_OF(usual_sizes); i++)
        if (has_any_word(reader->arena, name, usual_sizes[i].words))
            return usual_sizes[i].values[reader->attempt % 2];
    return reader->attempt % 2 ? "128" : "64";
}

static void offer_usual(const Reader *reader, TemplateParameter *parameter) {
    const char *name = words_of(reader->arena, parameter->name);
    bool prefers_integers =
        reader->attempt % 2 || has_any_word(reader->arena, name, "index idx int offset size count key id");
    if (parameter->kind == PARAMETER_TYPE)
        offer(reader, parameter, prefers_integers ? "int" : "float");
    else if (parameter->kind == PARAMETER_INTEGER)
        offer(reader, parameter, usual_size(reader, name));
    else if (parameter->kind == PARAMETER_TRUTH)
        offer(reader, parameter, "false"), offer(reader, parameter, "true");
    else
        offer(reader, parameter,
              arena_format(reader->arena, "%s{}",
                           text_between(reader->arena, parameter->first, qualified_name_end(parameter->first))));
    if (parameter->name)
        offer_from_body(reader, parameter, true);
    for (int size = 1024; parameter->kind == PARAMETER_INTEGER && size; size /= 2)
        offer(reader, parameter, arena_format(reader->arena, "%d", size));
}

static TemplateParameter read_parameter(Arena *arena, const Token *first, const Token *end) {
    TemplateParameter parameter = {PARAMETER_OTHER, first + token_is(first, "const")};
    const Token *equals = parameter.first;
    while (equals < end && !token_is(equals, "="))
        equals++;
    const Token *type = qualified_name_end(parameter.first) - 1;
    // In tokens of its own, so that the template's closing angle is not taken for an operator.
    const char *fallback = equals + 1 < end ? text_between(arena, equals + 1, end) : NULL;
    parameter.fallback = fallback ? tokens_read(arena, fallback, strlen(fallback)).code.items + 1 : NULL;
    parameter.name = equals - 1 > type && equals[-1].kind == TOKEN_WORD ? equals - 1 : NULL;
    if (token_is_any(type, "typename class"))
        parameter.kind = PARAMETER_TYPE;
    else if (token_is(type, "bool"))
        parameter.kind = PARAMETER_TRUTH;
    else if (token_is_any(type, "unsigned long short char size_t auto") || token_starts_with(type, "int") ||
             token_starts_with(type, "uint"))
        parameter.kind = PARAMETER_INTEGER;
    return parameter;
}

TemplateParameters template_parameters(Sources *sources, Neighbours *neighbours, const Declaration *kernel,
                                       int attempt) {
    Reader reader = {sources->arena, sources, kernel, attempt};
    TemplateParameters parameters = {0};
    const Token *after = token_skip_angles(kernel->first + 1);
    for (const Token *at = kernel->first + 2; after && at < after - 1; at = item_end(at, after - 1) + 1) {
        if (token_is(at, "template") || token_is(at + 1, "..."))
            return (TemplateParameters){0};
        PUSH(reader.arena, parameters, read_parameter(reader.arena, at, item_end(at, after - 1)));
    }
    const char *name = token_string(reader.arena, outline_function_name(after ? after : kernel->first));
    StringList users = neighbours_naming(neighbours, sources->main->path, name);
    offer_from_uses(&reader, &parameters, sources->main->text.bytes, name);
    FOR_EACH (user, users)
        offer_from_uses(&reader, &parameters, neighbour_text(neighbours, *user), name);
    bool has_default = false;
    FOR_EACH (parameter, parameters) {
        // An argument after one that is left to its default cannot be given.
        if (has_default && !parameter->fallback)
            return (TemplateParameters){0};
        has_default = parameter->fallback;
        if (!has_default && parameter->name)
            offer_from_body(&reader, parameter, false);
        if (!has_default)
            offer_usual(&reader, parameter);
    }
    return parameters;
}
