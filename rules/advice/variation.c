// Tells from a term alone which threads agree on it. This only chooses what to try and what to say: an edit is offered
// on the verdict of the model.
#include "rules/advice/adviser.h"

enum { WARP_SHIFT = 5, BY_ANYTHING = BY_THREAD | BY_BLOCK | BY_INPUT | BY_DATA };

typedef struct Survey {
    const Adviser *adviser;
    Arena *scratch;
    Map seen;
    unsigned found;
} Survey;

static unsigned variation_of_builtin(const Witness *witness, int64_t builtin) {
    if (builtin == 0 || builtin == BUILTIN_RANK)
        return BY_THREAD;
    if (builtin < 3 && witness && witness->block_dim[builtin] == 1)
        return 0;
    if (builtin < 3)
        return witness && witness->block_dim[0] % WARP_SIZE == 0 ? BY_WARP : BY_THREAD;
    return builtin / 3 == IR_BLOCK_INDEX || builtin == BUILTIN_BLOCK_RANK || builtin == BUILTIN_CLUSTER_RANK ? BY_BLOCK
                                                                                                             : 0;
}

// `thread / 32`, `thread >> 5` and `thread < 64` are the same in all lanes of a warp.
static bool drops_lane(const Term *term) {
    const Term *left = term->operands[0], *right = term->operands[1];
    if (term_is(term, OP_LESS) && term_is_constant(left))
        return left->value % WARP_SIZE == WARP_SIZE - 1;
    if (term->kind != TERM_OPERATION || !term_is_constant(right) || right->value <= 0)
        return false;
    return term->operation == OP_SHIFT_RIGHT
               ? right->value >= WARP_SHIFT
               : (term->operation == OP_DIVIDE || term->operation == OP_LESS) && right->value % WARP_SIZE == 0;
}

static unsigned variation_of_result(const Event *event) {
    if (event->kind == EVENT_LOAD && event->space != SPACE_LOCAL)
        return BY_DATA | BY_INPUT | (event->space == SPACE_SHARED ? BY_BLOCK : 0);
    if (event->kind == EVENT_BARRIER)
        return BY_ANYTHING & ~BY_THREAD;
    bool is_broadcast = event->action == SHUFFLE_INDEX && term_is_constant(event->lane);
    bool is_vote = event->action >= VOTE_ALL && event->action <= VOTE_BALLOT;
    return event->kind == EVENT_COLLECTIVE && (is_broadcast || is_vote) ? BY_ANYTHING & ~BY_LANE : BY_ANYTHING;
}

static void visit(Survey *survey, const Term *term, unsigned counted) {
    uintptr_t key[] = {(uintptr_t)term, counted};
    void **seen = term ? map_slot(survey->scratch, &survey->seen, key, sizeof key) : NULL;
    if (!seen || *seen)
        return;
    *seen = survey;
    if (term->kind == TERM_BUILTIN)
        survey->found |= counted & variation_of_builtin(survey->adviser->witness, term->value);
    else if (term->kind == TERM_INPUT && !term->is_compile_time)
        survey->found |= BY_INPUT;
    else if (term->kind == TERM_GUESS)
        survey->found |= counted & BY_ANYTHING;
    else if (term->kind == TERM_RESULT)
        survey->found |= counted & variation_of_result(term->event);
    if (term->kind == TERM_RESULT && term->event->kind == EVENT_LOAD)
        visit(survey, term->event->address, counted);
    if (term->kind == TERM_CARRIED) {
        visit(survey, term->carried->initial, counted);
        visit(survey, term->carried->next, counted);
    }
    for (size_t i = 0; i < COUNT_OF(term->operands); i++)
        visit(survey, term->operands[i], drops_lane(term) ? counted & ~BY_LANE : counted);
    for (uint32_t i = 0; i < term->cell_count; i++)
        visit(survey, term->cells[i].value, counted);
}

unsigned variation_of(const Adviser *adviser, const Term *term) {
    Survey survey = {adviser, arena_create()};
    visit(&survey, term, BY_ANYTHING);
    arena_destroy(survey.scratch);
    return survey.found;
}

unsigned variation_of_guard(const Adviser *adviser, const Guard *guard, const Guard *end) {
    unsigned found = 0;
    for (; guard && guard != end; guard = guard->outer)
        found |= variation_of(adviser, guard->condition);
    return found;
}
