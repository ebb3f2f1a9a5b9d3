// Bounds how far an address lies from its base, so that the words carved from one workspace are told apart:
//
//     int *flag = workspace + 2 + (phase & 1), *counts = workspace + 4;       // counts[i] is never the flag
//
// An index that nothing bounds is taken not to be negative. Tested by missing-release-fence/carved_workspace.cu.
#include "analyzer/model/idioms/idioms.h"

#include <math.h>

typedef struct Bounds {
    double least, most;
} Bounds;

static const Bounds any_index = {0, INFINITY}, anything = {-INFINITY, INFINITY};

// `i - 1` in unsigned arithmetic is the addition of a large number.
static double signed_value(const Term *constant) {
    return (double)(constant->shape.size == 4 ? (int32_t)constant->value : constant->value);
}

static Bounds bounds_of(const Term *term, const Term *base, int *steps);

static Bounds bounds_of_operation(const Term *term, const Term *base, int *steps) {
    const Term *right = term->operands[1];
    double constant = term_is_constant(right) ? signed_value(right) : -1;
    if (term->operation == OP_AND && constant >= 0 && !term->base)
        return (Bounds){0, constant};
    Bounds first = bounds_of(term->operands[0], base, steps), second = right ? bounds_of(right, base, steps) : first;
    if (term->operation == OP_ADD)
        return (Bounds){first.least + second.least, first.most + second.most};
    bool are_indices = first.least >= 0 && isinf(first.most) && isinf(second.most);
    if (term->operation == OP_SUBTRACT && are_indices)
        return any_index;
    if (term->operation == OP_SUBTRACT)
        return (Bounds){first.least - second.most, first.most - second.least};
    if (term->operation == OP_CONVERT && term->shape.size >= 4)
        return first;
    if (term->operation == OP_MULTIPLY && constant > 0)
        return (Bounds){first.least * constant, first.most * constant};
    if (first.least < 0 || second.least < 0 || term->base)
        return anything;
    return term->operation == OP_REMAINDER && constant > 0 ? (Bounds){0, constant - 1} : any_index;
}

static Bounds bounds_of(const Term *term, const Term *base, int *steps) {
    if (term == base)
        return (Bounds){0, 0};
    if (term_is_constant(term))
        return (Bounds){signed_value(term), signed_value(term)};
    if (term->shape.form == FORM_BOOL)
        return (Bounds){0, 1};
    if (--*steps < 0)
        return anything;
    if (term->kind == TERM_OPERATION)
        return bounds_of_operation(term, base, steps);
    if (term->kind == TERM_BOUNDED)
        return bounds_of(term->operands[0], base, steps);
    if (term->kind == TERM_SELECT) {
        Bounds first = bounds_of(term->operands[1], base, steps), second = bounds_of(term->operands[2], base, steps);
        return (Bounds){first.least < second.least ? first.least : second.least,
                        first.most > second.most ? first.most : second.most};
    }
    bool starts_below = term->kind == TERM_CARRIED && bounds_of(term->carried->initial, base, steps).least < 0;
    return term->base || starts_below ? anything : any_index;
}

static Bounds bytes_of(const Event *access) {
    enum { MOST_STEPS = 48 };
    Bounds bounds = bounds_of(access->address, access->address->base, &(int){MOST_STEPS});
    return (Bounds){bounds.least, access->pattern ? INFINITY : bounds.most + (double)access->size - 1};
}

bool lie_apart(const Event *first, const Event *second) {
    Bounds a = bytes_of(first), b = bytes_of(second);
    return a.most < b.least || b.most < a.least;
}
