#include "analyzer/model/symbolic/substitute.h"

typedef struct Memo {
    uint32_t epoch;
    Term *result;
} Memo;

// Two addresses at constant distances from one root compare as those distances do.
static Term *rebuild_operation(Terms *terms, const Term *term, Term *left, Term *right) {
    Operation operation = term->operation;
    if (operation == OP_CONVERT)
        return term_convert(terms, term->shape, left);
    if (operation == OP_NOT)
        return term_not(terms, left);
    if (!right)
        return term_unary(terms, operation, term->shape, left);
    if (term->shape.form == FORM_BOOL && (operation == OP_AND || operation == OP_OR))
        return operation == OP_AND ? term_and(terms, left, right) : term_or(terms, left, right);
    int64_t first, second;
    bool compares = operation == OP_EQUAL || operation == OP_LESS || operation == OP_SUBTRACT;
    if (compares && left->base && term_split_offset(left, &first) == term_split_offset(right, &second))
        return term_constant(terms, term->shape, arithmetic_apply(operation, term->shape, SHAPE_LONG, first, second));
    return term_binary(terms, operation, term->shape, left, right);
}

static Term *rebuild_select(Substitution *substitution, const Term *term) {
    Term *condition = substitute(substitution, term->operands[0]);
    if (term_is_constant(condition))
        return substitute(substitution, term->operands[condition->value ? 1 : 2]);
    Term *when_true = substitute(substitution, term->operands[1]);
    return term_select(substitution->terms, condition, when_true, substitute(substitution, term->operands[2]));
}

static Term *rebuild(Substitution *substitution, const Term *term) {
    Terms *terms = substitution->terms;
    if (term->kind == TERM_SELECT)
        return rebuild_select(substitution, term);
    Term key = {term->kind, term->operation, term->shape, term->value, {term->source}, .name = term->name};
    for (int i = 0; i < 3 && term->operands[i]; i++)
        key.operands[i] = substitute(substitution, term->operands[i]);
    Term *first = key.operands[0];
    switch (term->kind) {
    case TERM_OPERATION:
        return rebuild_operation(terms, term, first, key.operands[1]);
    case TERM_BOUNDED:
        return first;
    case TERM_PART:
        return term_extract(terms, first, term->value, term->shape);
    case TERM_RECORD: {
        Cell *cells = NEW_ARRAY(terms->arena, Cell, term->cell_count);
        for (uint32_t i = 0; i < term->cell_count; i++)
            cells[i] = (Cell){term->cells[i].offset, substitute(substitution, term->cells[i].value)};
        return term_insert_all(terms, first, cells, term->cell_count);
    }
    default:
        return term_intern(terms, key);
    }
}

Term *substitute(Substitution *substitution, Term *term) {
    Arena *arena = substitution->scratch ? substitution->scratch : substitution->terms->arena;
    Memo *memo = map_get_pointer(&substitution->done, term);
    if (!memo) {
        memo = NEW(arena, Memo);
        map_put_pointer(arena, &substitution->done, term, memo);
    }
    if (!memo->result || memo->epoch != substitution->epoch) {
        Term *result = substitution->replace(substitution, term);
        result = result ? result : rebuild(substitution, term);
        *memo = (Memo){substitution->epoch, result};
    }
    return memo->result;
}
