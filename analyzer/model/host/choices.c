// Settles the conditions that a run cannot compute, and keeps its answers consistent with each other.
#include "analyzer/model/host/run.h"

// What the run has assumed of a number so far.
typedef struct Range {
    int64_t least, most;
    VECTOR(int64_t) excluded;
} Range;

// Keeps sums of bounds and constants from overflowing.
static const int64_t far = INT64_MAX / 4;

static bool is_small_constant(const Term *term) {
    return term_is_constant(term) && term->shape.form != FORM_FLOAT && -far < term->value && term->value < far;
}

// Rewrites the comparison of `number + c` with a constant as one of `number`.
static Range *range_of(HostRun *run, Term *number, int64_t *constant) {
    number = term_without_conversions(number);
    if (term_is(number, OP_ADD) && is_small_constant(number->operands[1])) {
        *constant -= wrap_to_shape((Shape){FORM_SIGNED, number->shape.size}, (uint64_t)number->operands[1]->value);
        number = term_without_conversions(number->operands[0]);
    }
    Range *range = map_get_pointer(&run->ranges, number);
    if (!range) {
        const Buffer *buffer = number->base ? buffer_at(run, number) : NULL;
        bool is_handle = map_get_pointer(&run->stream_of, number) && number->kind == TERM_RESULT;
        bool is_never_null = is_handle || (buffer && buffer->memory != MEMORY_UNKNOWN);
        range = NEW(run->arena, Range);
        *range = (Range){is_never_null ? 1 : number->shape.form == FORM_SIGNED ? -far : 0, far};
        map_put_pointer(run->arena, &run->ranges, number, range);
    }
    return range;
}

static bool is_excluded(const Range *range, int64_t value) {
    FOR_EACH (excluded, range->excluded)
        if (*excluded == value)
            return true;
    return false;
}

static void tighten(Range *range) {
    while (range->least < range->most && is_excluded(range, range->least))
        range->least++;
    while (range->least < range->most && is_excluded(range, range->most))
        range->most--;
}

static bool decide_equal(HostRun *run, Term *number, int64_t constant, bool wanted) {
    Range *range = range_of(run, number, &constant);
    if (constant < range->least || constant > range->most || is_excluded(range, constant))
        return false;
    if (range->least == range->most)
        return true;
    run->has_chosen = true;
    if (wanted)
        range->least = range->most = constant;
    else
        PUSH(run->arena, range->excluded, constant);
    tighten(range);
    return wanted;
}

static bool decide_below(HostRun *run, Term *number, int64_t constant, bool wanted) {
    Range *range = range_of(run, number, &constant);
    if (range->most < constant || range->least >= constant)
        return range->most < constant;
    run->has_chosen = true;
    if (wanted)
        range->most = constant - 1;
    else
        range->least = constant;
    tighten(range);
    return wanted;
}

static bool decide_outright(HostRun *run, Term *condition, bool wanted) {
    Term *verdict = map_get_pointer(&run->verdicts, condition);
    if (verdict)
        return verdict->value;
    run->has_chosen = true;
    map_put_pointer(run->arena, &run->verdicts, condition, term_constant(&run->terms, SHAPE_BOOL, wanted));
    return wanted;
}

bool decide(HostRun *run, Term *condition, bool wanted) {
    if (term_is_constant(condition))
        return condition->value;
    run->steps++;
    Term *left = condition->operands[0], *right = condition->operands[1];
    if (term_is(condition, OP_NOT))
        return !decide(run, left, !wanted);
    bool is_logical = condition->shape.form == FORM_BOOL;
    if (is_logical && (term_is(condition, OP_AND) || term_is(condition, OP_OR))) {
        // Remembered, or conditions that share their parts would take exponential time.
        if (!map_get_pointer(&run->verdicts, condition))
            wanted = term_is(condition, OP_AND) ? decide(run, left, wanted) && decide(run, right, wanted)
                                                : decide(run, left, wanted) || decide(run, right, wanted);
        return decide_outright(run, condition, wanted);
    }
    if (term_is(condition, OP_CONVERT)) {
        Term *inner = term_without_conversions(left);
        return inner->shape.form == FORM_BOOL ? decide(run, inner, wanted) : !decide_equal(run, left, 0, !wanted);
    }
    if (term_is(condition, OP_EQUAL) && is_small_constant(right))
        return decide_equal(run, left, right->value, wanted);
    if (term_is(condition, OP_LESS) && is_small_constant(right))
        return decide_below(run, left, right->value, wanted);
    if (term_is(condition, OP_LESS) && is_small_constant(left))
        return !decide_below(run, right, left->value + 1, !wanted);
    // So that `done < count` agrees with `count - done > 0`.
    if (term_is(condition, OP_LESS) && left->shape.form == FORM_SIGNED) {
        Term *excess = term_binary(&run->terms, OP_SUBTRACT, left->shape, right, left);
        return term_is_constant(excess) ? excess->value > 0 : !decide_below(run, excess, 1, !wanted);
    }
    bool holds = decide_outright(run, condition, wanted);
    if (holds && term_is(condition, OP_EQUAL))
        note_equal(run, left, right);
    return holds;
}

// In a ring of n devices or streams, `(i + 1) % n` is known once the loop over i has settled how large n is.
Term *settled_remainder(HostRun *run, Term *dividend, Term *divisor) {
    const Range *range = map_get_pointer(&run->ranges, term_without_conversions(divisor));
    if (!range || range->least <= 0 || !is_small_constant(dividend) || dividend->value < 0)
        return NULL;
    if (dividend->value < range->least)
        return dividend;
    return range->least == range->most ? term_constant(&run->terms, dividend->shape, dividend->value % range->least)
                                       : NULL;
}
