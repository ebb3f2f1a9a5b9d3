// Reads the tokens around a use of an unknown name, and records whether it acts as a type, a function, a value or a
// scope, and what is asked of it.
#include "analyzer/frontend/recovery/guess.h"

#include <ctype.h>
#include <string.h>

#define ARITHMETIC "+ - * / % < > <= >= += -= *= /= ^"
#define NUMBER_TYPES "int unsigned long short char float double bool size_t uint32_t int32_t int64_t uint64_t uint"
#define BEFORE_VALUES "return else case do throw delete sizeof goto and or not"

enum { LONGEST_SEARCH = 20000 };

Guess *guess_find(const GuessList *list, const char *name, size_t length) {
    FOR_EACH (guess, *list)
        if (!strncmp((*guess)->name, name, length) && !(*guess)->name[length])
            return *guess;
    return NULL;
}

Guess *guess_add(Guesses *guesses, GuessList *list, const char *name, size_t length) {
    Guess *guess = guess_find(list, name, length);
    if (!guess) {
        guess = NEW(guesses->arena, Guess);
        guess->name = arena_strndup(guesses->arena, name, length);
        PUSH(guesses->arena, *list, guess);
    }
    return guess;
}

bool guess_name_has(const char *name, const char *parts) {
    for (size_t length; *parts; parts += length + (parts[length] == ' ')) {
        length = strcspn(parts, " ");
        for (const char *at = name; *at; at++)
            if (!strncasecmp(at, parts, length))
                return true;
    }
    return false;
}

static bool starts_statement(const Token *before) {
    return before->kind == TOKEN_END || token_is_any(before, "; { }");
}

bool guess_is_declared_at(const Token *name) {
    const Token *before = name - 1;
    while (token_is_any(before, "* & const __restrict__"))
        before--;
    bool follows_type = (before->kind == TOKEN_WORD && !token_is_any(before, BEFORE_VALUES " new typename")) ||
                        (token_is(before, ">") && token_opening_angle(before));
    if (before != name - 1 && before->kind == TOKEN_WORD && !token_is(name - 1, "const")) {
        // `a * b` is a product, unless it opens a statement or a parameter.
        const Token *start = before - 1;
        follows_type &= start->kind == TOKEN_WORD ? !token_is_any(start, BEFORE_VALUES)
                                                  : starts_statement(start) || token_is(start, "::") ||
                                                        token_is_any(before, NUMBER_TYPES " void auto");
    }
    return follows_type && token_is_any(name + 1, "= ; , ( ) [ { :");
}

static bool looks_like_constant(const Token *word) {
    return (token_is_capitals(word) && word->length > 1) ||
           (word->text[0] == 'k' && (isupper((unsigned char)word->text[1]) || word->text[1] == '_'));
}

// Whether the template argument in [first, end) is a value, going by how the declaration around it introduces it.
static bool is_value_argument(const Token *first, const Token *end, const Declaration *declaration) {
    if (first->kind != TOKEN_WORD || token_is_any(first, "true false sizeof"))
        return true;
    if (token_is_any(first, "typename const decltype void " NUMBER_TYPES) || token_is_any(end - 1, "* & >"))
        return false;
    for (const Token *at = first; at < end; at = token_skip_angles(at) ? token_skip_angles(at) : token_skip(at))
        if (token_is_any(at, "+ - * / % ? == != ("))
            return true;
    const Token *word = end - 1;
    for (const Token *at = declaration ? declaration->outermost : first; word == first && at < first; at++) {
        if (!token_equals(at, word))
            continue;
        if (token_is_any(at - 1, "typename class using struct ...") || token_is(at + 1, ";"))
            return false;
        if (guess_is_declared_at(at) || (at[-1].kind == TOKEN_WORD && token_is(at + 1, ">")))
            return true;
    }
    return looks_like_constant(word) || token_is_any(word, "value size");
}

static const Token *read_template_arguments(Guesses *guesses, Guess *guess, const Token *open, NameUse use) {
    const Token *after = token_skip_angles(open);
    if (!after || after->kind == TOKEN_NUMBER || (looks_like_constant(open - 1) && !token_is_any(after, "( ::")))
        return open;
    Text form = {.arena = guesses->arena};
    for (const Token *first = open + 1, *at = first; at < after && first < after - 1;) {
        if (token_is(at, ",") || at == after - 1) {
            text_append_char(&form, is_value_argument(first, at, use.declaration) ? 'v' : 't');
            first = ++at;
        } else {
            at = token_skip_angles(at) && token_skip_angles(at) < after ? token_skip_angles(at) : token_skip(at);
        }
    }
    if (!string_list_contains(&guess->template_forms, text_string(&form)))
        PUSH(guesses->arena, guess->template_forms, text_string(&form));
    return after;
}

// `before` and `after` stand on either side of an expression whose type is the guess's, or that it returns.
static void read_value(Guesses *guesses, Guess *guess, const Token *before, const Token *after, NameUse use) {
    guess->is_number |=
        token_is_any(after, ARITHMETIC " ++ --") || (token_is_any(before, ARITHMETIC " [") && !token_is(before, "*")) ||
        (token_is(before, "=") && before[-1].kind == TOKEN_WORD && token_is_any(before - 2, NUMBER_TYPES));
    guess->is_assigned |= token_is_any(after, "= += -= *= /= |= &= ++ --") || token_is_any(before, "++ --");
    for (; token_is(after, "["); after = token_skip(after))
        guess->is_indexed = true;
    if (token_is_any(after, ". ->")) {
        guess->is_opaque = true;
        guess->is_pointer |= token_is(after, "->");
        guess_read_member(guesses, &guesses->global, (NameUse){after + 1, use.declaration});
    }
}

void guess_read_member(Guesses *guesses, Guess *owner, NameUse use) {
    const Token *name = use.token + token_is(use.token, "template");
    if (name->kind != TOKEN_WORD || token_is(name, "operator"))
        return;
    Guess *member = guess_add(guesses, &owner->members, name->text, name->length);
    const Token *after = token_skip_angles(name + 1), *start = use.token;
    after = after && token_is(after, "(") ? read_template_arguments(guesses, member, name + 1, use) : name + 1;
    if (token_is(after, "(")) {
        member->is_called = true;
        after = token_skip(after);
    }
    while (token_is_any(start - 1, ". ->") && start[-2].kind == TOKEN_WORD)
        start -= 2;
    read_value(guesses, member, start - 1, after, use);
}

// Follows a variable of the type through the rest of its function.
static void read_object(Guesses *guesses, Guess *type, const Token *variable, bool is_pointer, NameUse use) {
    const Token *last = use.declaration ? use.declaration->last : variable;
    int dimensions = is_pointer;
    for (const Token *at = variable + 1; token_is(at, "["); at = token_skip(at))
        dimensions++;
    for (const Token *at = variable + 1; at < last && at < variable + LONGEST_SEARCH; at++) {
        if (!token_equals(at, variable) || token_is_any(at - 1, ". -> ::"))
            continue;
        if (guess_is_declared_at(at))
            break;
        int left = dimensions;
        const Token *after = at + 1;
        for (; token_is(after, "["); after = token_skip(after))
            left--;
        type->is_indexed |= left < 0;
        type->is_integer |= left == 0 && (token_is_any(at - 1, "[ %") || token_is(after, "%"));
        if ((left == 0 && token_is(after, ".")) || (left == 1 && token_is(after, "->")))
            guess_read_member(guesses, type, (NameUse){after + 1, use.declaration});
    }
}

static bool has_several_arguments(const Token *open) {
    for (const Token *at = open + 1; token_is_any(open, "( {") && at < open + open->partner; at = token_skip(at))
        if (token_is(at, ","))
            return true;
    return false;
}

static bool read_as_type(Guesses *guesses, Guess *guess, const Token *before, const Token *after, NameUse use) {
    const Token *declarator = after;
    bool is_pointer = false;
    for (; token_is_any(declarator, "* & && const volatile __restrict__ __restrict") ||
           (token_is_capitals(declarator) && declarator[1].kind == TOKEN_WORD);
         declarator++)
        is_pointer |= token_is(declarator, "*");
    bool is_base = token_is_any(before, "public private protected");
    bool is_introduced = is_base || token_is_any(before, "const volatile typename typedef new struct class static "
                                                         "__shared__ __device__ extern inline constexpr");
    bool is_cast = token_is(before, "(") && before[-1].kind != TOKEN_WORD && token_is(after, ")") &&
                   (after[1].kind == TOKEN_WORD || after[1].kind == TOKEN_NUMBER || token_is(after + 1, "("));
    bool is_alias = token_is(before, "=") && before[-1].kind == TOKEN_WORD && token_is(before - 2, "using");
    bool is_parameter = use.declaration && use.declaration->body && before < use.declaration->body &&
                        token_is_any(before, "( ,") && token_is_any(declarator + 1, ", )") &&
                        !token_is_capitals(declarator);
    bool has_no_operand = declarator != after && token_is_any(declarator, ") , >");
    bool declares = declarator->kind == TOKEN_WORD && !token_is_any(declarator, "and or else") &&
                    (after->kind == TOKEN_WORD || starts_statement(before) || is_parameter);
    if (!is_introduced && !is_cast && !is_alias && !has_no_operand && !declares && !guess->is_type &&
        !(token_is(after, "{") && !token_is(before, "namespace")))
        return false;
    guess->is_type = true;
    guess->is_class |= is_base || token_is_any(before, "struct class") || has_several_arguments(after);
    if (declarator->kind == TOKEN_WORD) {
        bool is_local = use.declaration && use.declaration->body && declarator > use.declaration->body;
        guess->is_class |= is_local && has_several_arguments(declarator + 1);
        read_object(guesses, guess, declarator, is_pointer, use);
    }
    return true;
}

void guess_read_use(Guesses *guesses, Guess *guess, NameUse use) {
    const Token *before = use.token - 1, *name = use.token;
    while (token_is(before, "::"))
        before -= before[-1].kind == TOKEN_WORD && !token_is_any(before - 1, BEFORE_VALUES " const typename") ? 2 : 1;
    const Token *after = read_template_arguments(guesses, guess, name + 1, use);
    while (token_is(after, "::") && (name = after + 1 + token_is(after + 1, "template"))->kind == TOKEN_WORD) {
        guess = guess_add(guesses, &guess->scoped, name->text, name->length);
        after = read_template_arguments(guesses, guess, name + 1, use);
    }
    if (token_is(before, "namespace") || (token_is(before, "=") && token_is(before - 2, "namespace"))) {
        guess_add(guesses, &guess->scoped, "__csc_scope", strlen("__csc_scope"));
    } else if (token_is(before, "using") || read_as_type(guesses, guess, before, after, use)) {
        guess->may_be_type |= !looks_like_constant(name);
    } else if (token_is(after, "(") || token_is_triple(after, "<")) {
        guess->is_called = true;
        read_value(guesses, guess, before, token_skip(after), use);
    } else if ((token_is(before, "(") && token_is(before - 1, "sizeof")) ||
               (!looks_like_constant(name) && !token_is(name, "value") && token_is_any(before, "< ,") &&
                (token_is(after, ">") || (token_is(before, "<") && token_skip_angles(before))))) {
        guess->may_be_type = true;
    } else {
        // Between two commas it may as well be a template's argument.
        bool is_listed = token_is(before, ",") && token_is(after, ",");
        guess->may_be_type |= is_listed && string_ends_with(guess->name, "_t");
        guess->is_value |= !is_listed;
        guess->is_case_label |= token_is(before, "case");
        read_value(guesses, guess, before, after, use);
    }
}
