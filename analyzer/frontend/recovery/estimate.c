#include "analyzer/frontend/recovery/estimate.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_VALUE = INT32_MAX };

typedef struct Operator {
    const char *text;
    int precedence;
    char code;
} Operator;

// The lexer gives "<<" and ">>" as two signs, so operators are matched in the text, the longest first.
static const Operator operators[] = {
    {"and", 2, 'a'}, {"or", 1, 'o'}, {"&&", 2, 'a'}, {"||", 1, 'o'}, {"==", 4, '='}, {"!=", 4, '!'},
    {"<<", 6, 'L'},  {">>", 6, 'R'}, {"<=", 5, 'l'}, {">=", 5, 'g'}, {"<", 5, '<'},  {">", 5, '>'},
    {"&", 3, '&'},   {"+", 7, '+'},  {"-", 7, '-'},  {"*", 8, '*'},  {"/", 8, '/'},  {"%", 8, '%'},
};

static Estimate known(int64_t value) {
    bool fits = value >= -LARGEST_VALUE && value <= LARGEST_VALUE;
    return (Estimate){fits, fits ? value : 0};
}

static int64_t size_of_type(const char *name) {
    static const struct {
        const char *part;
        int64_t size;
    } sizes[] = {{"float4", 16}, {"int4", 16}, {"float2", 8}, {"half2", 4},  {"16", 2},
                 {"half", 2},    {"short", 2}, {"64", 8},     {"double", 8}, {"long", 8},
                 {"8", 1},       {"char", 1},  {"float", 4},  {"int", 4},    {"unsigned", 4}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (strstr(name, sizes[i].part))
            return sizes[i].size;
    return 0;
}

Estimate estimate_of_text(const char *text) {
    if (isdigit((unsigned char)*text))
        return known(strtoll(text, NULL, 0));
    if (string_equals(text, "true") || string_equals(text, "false"))
        return known(*text == 't');
    const char *word = strrchr(text, ':') ? strrchr(text, ':') + 1 : text;
    return (Estimate){!strchr(text, '{'), (int64_t)(hash_bytes(word, strlen(word)) >> 34), size_of_type(word)};
}

void estimator_define(Estimator *estimator, const Token *name, Estimate value) {
    *map_slot(estimator->arena, &estimator->names, name->text, name->length) =
        arena_copy(estimator->arena, &value, sizeof value);
}

// The type whose last word comes before `end`.
static Estimate type_before(Estimator *estimator, const Token *end) {
    const Estimate *defined = map_get(&estimator->names, end[-1].text, end[-1].length);
    return defined                      ? *defined
           : end[-1].kind == TOKEN_WORD ? estimate_of_text(token_string(estimator->arena, end - 1))
                                        : (Estimate){0};
}

static Estimate call(Estimator *estimator, const char *name, const Token *open) {
    Estimate first = estimate(estimator, open + 1), second = {0};
    if (token_is(estimator->at, ","))
        second = estimate(estimator, estimator->at + 1);
    bool is_whole = estimator->at == open + open->partner;
    estimator->at = token_skip(open);
    if (string_equals(name, "sizeof")) {
        int64_t size = type_before(estimator, open + open->partner).size;
        return (Estimate){size > 0, size};
    }
    if (is_whole && string_equals(name, "static_cast"))
        return first;
    if (!is_whole || !first.is_known || !second.is_known || second.value <= 0)
        return (Estimate){0};
    int64_t a = first.value, b = second.value, rounded_up = (a + b - 1) / b;
    if (string_ends_with(name, "min") || string_ends_with(name, "max"))
        return known((a < b) == string_ends_with(name, "min") ? a : b);
    if (strcasestr(name, "ceil") && strcasestr(name, "div"))
        return known(rounded_up);
    return strcasestr(name, "align") ? known(rounded_up * b) : (Estimate){0};
}

static Estimate name_or_call(Estimator *estimator) {
    const Token *first = estimator->at, *name = first;
    while (token_is(name + 1, "::") && name[2].kind == TOKEN_WORD)
        name += 2;
    const Estimate *defined = name == first ? map_get(&estimator->names, name->text, name->length) : NULL;
    const Token *after_angles = defined ? NULL : token_skip_angles(name + 1),
                *next = after_angles ? after_angles : name + 1;
    const char *word = token_string(estimator->arena, name);
    if (token_is(next, "(") && next->partner > 0)
        return call(estimator, word, next);
    estimator->at = next + 2 * token_is(next, "::");
    if (after_angles && string_starts_with(word, "is_same") && token_is(name + 3, ","))
        return known(type_before(estimator, name + 3).value == type_before(estimator, after_angles - 1).value);
    // `Layout::Rows` is taken for an enumerator only where it is compared for equality.
    bool is_enumerator =
        name != first && token_is_any(first - 1, "== !=") && !map_get(&estimator->names, first->text, first->length);
    return defined                                                                ? *defined
           : !after_angles && (is_enumerator || token_is_any(name, "true false")) ? estimate_of_text(word)
                                                                                  : (Estimate){0};
}

static Estimate operand(Estimator *estimator) {
    const Token *token = estimator->at;
    if (token_is_any(token, "! not -")) {
        estimator->at++;
        Estimate inner = operand(estimator);
        return (Estimate){inner.is_known, token_is(token, "-") ? -inner.value : !inner.value};
    }
    if (token->kind == TOKEN_WORD)
        return name_or_call(estimator);
    Estimate result = token->kind == TOKEN_NUMBER ? known(strtoll(token->text, NULL, 0)) : (Estimate){0};
    if (token_is(token, "(")) {
        result = estimate(estimator, token + 1);
        result.is_known &= estimator->at == token + token->partner;
    }
    estimator->at = token->kind == TOKEN_NUMBER || token_is(token, "(") ? token_skip(token) : token;
    return result;
}

static Estimate apply(Estimator *estimator, char code, Estimate left, Estimate right) {
    int64_t a = left.value, b = right.value;
    if ((code == 'a' || code == 'o') &&
        ((left.is_known && !a == (code == 'a')) || (right.is_known && !b == (code == 'a'))))
        return known(code == 'o');
    if (!left.is_known || !right.is_known)
        return (Estimate){0};
    estimator->remainders += (code == '/' && (!b || a % b)) || (code == '%' && !b);
    switch (code) {
    case 'a':
    case 'o':
        return known(code == 'a');
    case '=':
    case '!':
        return known((a == b) == (code == '='));
    case '<':
    case 'g':
        return known((a < b) == (code == '<'));
    case '>':
    case 'l':
        return known((a > b) == (code == '>'));
    case 'L':
    case 'R':
        return a < 0 || b < 0 || b > 30 ? (Estimate){0} : known(code == 'L' ? a << b : a >> b);
    case '&':
        return known(a & b);
    case '+':
        return known(a + b);
    case '-':
        return known(a - b);
    case '*':
        return known(a * b);
    default:
        return b ? known(code == '/' ? a / b : a % b) : (Estimate){0};
    }
}

static const Operator *operator_at(const Token *token) {
    for (const Operator *op = operators; token->kind != TOKEN_END && op < operators + COUNT_OF(operators); op++)
        if (token->kind == TOKEN_WORD ? token_is(token, op->text) : string_starts_with(token->text, op->text))
            return op;
    return NULL;
}

static Estimate binary(Estimator *estimator, int least_precedence) {
    Estimate left = operand(estimator);
    for (const Operator *op; (op = operator_at(estimator->at)) && op->precedence >= least_precedence;) {
        for (const char *end = estimator->at->text + strlen(op->text);
             estimator->at->kind != TOKEN_END && estimator->at->text < end;)
            estimator->at++;
        left = apply(estimator, op->code, left, binary(estimator, op->precedence + 1));
    }
    return left;
}

Estimate estimate(Estimator *estimator, const Token *first) {
    estimator->at = first;
    Estimate condition = binary(estimator, 0);
    if (!token_is(estimator->at, "?"))
        return condition;
    Estimate when_true = estimate(estimator, estimator->at + 1);
    if (!token_is(estimator->at, ":"))
        return (Estimate){0};
    Estimate when_false = estimate(estimator, estimator->at + 1);
    return !condition.is_known ? condition : condition.value ? when_true : when_false;
}
