// Evaluates a term for all threads of a block at once. A value is kept until a loop that it depends on comes round.
#include "analyzer/model/machine/simulator.h"

void lanes_forget_all(Simulator *simulator) {
    simulator->run_started_at = simulator->block_started_at = ++simulator->clock;
}

void lanes_set_uniform(Lanes *lanes, int64_t value, int64_t shadow, Taint taint) {
    lanes->one[0] = value;
    lanes->one[1] = shadow;
    lanes->value = lanes->one;
    lanes->shadow = lanes->one + (value != shadow);
    lanes->spread = 0;
    lanes->taint = taint;
    lanes->undefined = NULL;
}

void lanes_spread(Simulator *simulator, Lanes *lanes, bool keeps) {
    int count = simulator->thread_count;
    Lanes old = *lanes;
    keeps = keeps && old.value && (!old.spread || old.capacity >= count);
    if (lanes->capacity < count) {
        lanes->storage = NEW_ARRAY(simulator->arena, int64_t, 2 * count);
        lanes->capacity = count;
    }
    lanes->value = lanes->storage;
    lanes->shadow = lanes->storage + lanes->capacity;
    lanes->spread = -1;
    for (int thread = 0; keeps && old.shadow != lanes->shadow && thread < count; thread++) {
        lanes->value[thread] = lane_value(&old, thread);
        lanes->shadow[thread] = lane_shadow(&old, thread);
    }
    simulator->work += count / 8;
}

static bool has_shadow(const Lanes *lanes) {
    return lanes->shadow != lanes->value;
}

// Makes room for the value of a term with these operands, and returns how many elements it needs.
static int prepare(Simulator *simulator, Lanes *lanes, const Lanes *const *operands, int count, bool needs_shadow) {
    int spread = 0;
    Taint taint = 0;
    for (int i = 0; i < count; i++) {
        spread |= operands[i]->spread;
        taint |= operands[i]->taint;
    }
    lanes_set_uniform(lanes, 0, 1, taint);
    if (spread)
        lanes_spread(simulator, lanes, false);
    if (!needs_shadow)
        lanes->shadow = lanes->value;
    return spread ? simulator->thread_count : 1;
}

void lanes_mark_undefined(Simulator *simulator, Lanes *lanes, int thread, const Event *shuffle) {
    if (!lanes->undefined)
        lanes->undefined = NEW(simulator->run.arena, Mask);
    mask_add(lanes->undefined, thread);
    lanes->undefined_by = shuffle;
}

// `chooser`, if given, limits it to the threads in which that value has the truth `chosen`.
static void inherit_undefined(Simulator *simulator, Lanes *lanes, const Lanes *from, const Lanes *chooser,
                              bool chosen) {
    if (from->undefined)
        FOR_THREADS (thread, from->undefined)
            if (!chooser || (lane_value(chooser, thread) != 0) == chosen)
                lanes_mark_undefined(simulator, lanes, thread, from->undefined_by);
}

// The commonest operations get loops of their own.
static void apply_all(const Term *term, int64_t *out, int count, const int64_t *left, int left_spread,
                      const int64_t *right, int right_spread) {
    Shape shape = term->shape, operand = term->operands[0]->shape;
    bool is_integral = operand.form != FORM_FLOAT && shape.form != FORM_FLOAT;
#define APPLY(expression)                                                                                              \
    for (int i = 0; i < count; i++) {                                                                                  \
        int64_t a = left[i & left_spread], b = right[i & right_spread];                                                \
        out[i] = (expression);                                                                                         \
    }
    if (is_integral && term->operation == OP_ADD)
        APPLY(wrap_to_shape(shape, (uint64_t)a + (uint64_t)b))
    else if (is_integral && term->operation == OP_MULTIPLY)
        APPLY(wrap_to_shape(shape, (uint64_t)a * (uint64_t)b))
    else if (is_integral && term->operation == OP_CONVERT)
        APPLY(((void)b, wrap_to_shape(shape, (uint64_t)a)))
    else
        APPLY(arithmetic_apply(term->operation, shape, operand, a, b))
#undef APPLY
}

// Operations that fold many values into few would make arbitrary inputs collide by chance, or give a stride of zero.
static bool loses_information(const Term *term, const Lanes *left, const Lanes *right) {
    Operation operation = term->operation;
    if (term->base || term->shape.form == FORM_FLOAT)
        return false;
    bool divides = operation == OP_DIVIDE || operation == OP_REMAINDER;
    if ((divides || operation == OP_AND) && has_shadow(right))
        return true;
    bool narrows = operation == OP_CONVERT && (term->shape.size < 4 || term->operands[0]->shape.form == FORM_FLOAT);
    bool reduces = divides || narrows || operation == OP_AND || operation == OP_SHIFT_RIGHT || operation == OP_MIN ||
                   operation == OP_MAX || operation >= OP_COUNT_BITS;
    return reduces && ((left->taint | right->taint) & TAINT_DATA);
}

static bool is_senseless_mask(const Lanes *mask, const Lanes *other) {
    uint64_t bits = (uint64_t)mask->value[0];
    bool is_run_of_ones = !(bits & (bits + 1)) || !((uint32_t)~bits & ((uint32_t)~bits + 1));
    return has_shadow(mask) && !mask->spread && !(mask->taint & TAINT_DATA) && other->spread && !is_run_of_ones;
}

// A made-up size is no sensible number of bits, may be no mask, and may leave nothing to divide by.
static bool is_senseless(const Term *term, const Lanes *left, const Lanes *right) {
    Operation operation = term->operation;
    if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT)
        return has_shadow(right) && !(right->taint & TAINT_DATA);
    if (operation == OP_DIVIDE || operation == OP_REMAINDER)
        return term->shape.form != FORM_FLOAT && !right->spread && !right->value[0];
    return operation == OP_AND && term->shape.form != FORM_BOOL && !term->base &&
           (is_senseless_mask(left, right) || is_senseless_mask(right, left));
}

static void evaluate_operation(Simulator *simulator, const Term *term, Lanes *lanes) {
    const Lanes *left = lanes_of(simulator, term->operands[0]);
    const Lanes *right = term->operands[1] ? lanes_of(simulator, term->operands[1]) : left;
    Operation operation = term->operation;
    bool is_from_real_data =
        operation == OP_CONVERT && term->operands[0]->shape.form == FORM_FLOAT && (left->taint & TAINT_DATA);
    bool needs_shadow = term->shape.form != FORM_BOOL && (has_shadow(left) || has_shadow(right) || is_from_real_data);
    int count = prepare(simulator, lanes, (const Lanes *[]){left, right}, 2, needs_shadow);
    apply_all(term, lanes->value, count, left->value, left->spread, right->value, right->spread);
    if (needs_shadow && loses_information(term, left, right))
        for (int i = 0; i < count; i++)
            lanes->shadow[i] = arbitrary_value(
                SHAPE_INT, hash_pair((uint64_t)lane_shadow(left, i), (uint64_t)lane_shadow(right, i) + operation));
    else if (needs_shadow && (operation == OP_MIN || operation == OP_MAX))
        for (int i = 0; i < count; i++)
            lanes->shadow[i] = lane_shadow(lanes->value[i] == lane_value(left, i) ? left : right, i);
    else if (needs_shadow)
        apply_all(term, lanes->shadow, count, left->shadow, left->spread, right->shadow, right->spread);
    // Data that is scaled by one unknown for the whole block is still data.
    const Lanes *factor = left->taint & TAINT_DATA ? right : left, *data = factor == left ? right : left;
    if (term->shape.form == FORM_FLOAT && !factor->spread && !(factor->taint & TAINT_DATA) &&
        (data->taint & (TAINT_DATA | TAINT_GUESS)) == TAINT_DATA)
        lanes->taint &= ~(Taint)TAINT_GUESS;
    if (is_senseless(term, left, right))
        lanes->taint |= TAINT_GUESS;
    inherit_undefined(simulator, lanes, left, NULL, false);
    inherit_undefined(simulator, lanes, right, NULL, false);
}

// Shares the operand's storage, which stays valid for as long as this term's value does.
static void alias(Lanes *lanes, const Lanes *source) {
    lanes_set_uniform(lanes, source->value[0], source->shadow[0], source->taint);
    if (source->spread) {
        lanes->value = source->value;
        lanes->shadow = source->shadow;
        lanes->spread = source->spread;
    }
}

static void evaluate_select(Simulator *simulator, const Term *term, Lanes *lanes) {
    const Lanes *condition = lanes_of(simulator, term->operands[0]);
    const Lanes *first = lanes_of(simulator, term->operands[condition->spread || condition->value[0] ? 1 : 2]);
    const Lanes *second = condition->spread ? lanes_of(simulator, term->operands[2]) : first;
    int count = prepare(simulator, lanes, (const Lanes *[]){condition, first, second}, 3,
                        has_shadow(first) || has_shadow(second));
    for (int i = 0; i < count; i++) {
        const Lanes *chosen = lane_value(condition, i) ? first : second;
        lanes->shadow[i] = lane_shadow(chosen, i);
        lanes->value[i] = lane_value(chosen, i);
    }
    inherit_undefined(simulator, lanes, first, condition, true);
    inherit_undefined(simulator, lanes, second, condition, false);
}

// Whatever is not computed is a hash of what it depends on, so equal operands give equal results.
static void evaluate_hash(Simulator *simulator, const Term *term, Lanes *lanes) {
    enum { MOST_OPERANDS = 16 };
    const Lanes *operands[MOST_OPERANDS];
    int used = 0;
    for (int i = 0; i < 3 && term->operands[i]; i++)
        operands[used++] = lanes_of(simulator, term->operands[i]);
    for (uint32_t i = 0; i < term->cell_count && used < MOST_OPERANDS; i++)
        operands[used++] = lanes_of(simulator, term->cells[i].value);
    bool is_index = shape_is_integer(term->shape);
    int count = prepare(simulator, lanes, operands, used, is_index);
    for (int i = 0; i < count; i++) {
        // A sum, so that f(a, b) equals f(b, a), as it does in a butterfly reduction.
        uint64_t seed = (uint64_t)term->value;
        for (int j = 0; j < used; j++)
            seed += hash_pair((uint64_t)lane_value(operands[j], i), (uint64_t)lane_shadow(operands[j], i));
        lanes->shadow[i] = arbitrary_value(term->shape, seed);
        lanes->value[i] = is_index ? (int64_t)(hash_pair(seed, simulator->scenario->style) % 5) : lanes->shadow[i];
        if (is_index && count == 1 && term->kind == TERM_GUESS && simulator->scenario->style == STYLE_RAGGED)
            lanes->value[i] += simulator->magnitude;
    }
    bool is_like_data = term->shape.form == FORM_FLOAT || term->shape.form == FORM_BYTES || !term->depends_on ||
                        (lanes->taint & TAINT_DATA);
    lanes->taint |=
        term->kind == TERM_GUESS || term->shape.form == FORM_POINTER || !is_like_data ? TAINT_GUESS : TAINT_DATA;
    for (int j = 0; j < used; j++)
        inherit_undefined(simulator, lanes, operands[j], NULL, false);
}

// A record that was loaded whole is represented by its address.
static void evaluate_part(Simulator *simulator, const Term *term, Lanes *lanes) {
    const Lanes *whole = lanes_of(simulator, term->operands[0]);
    int count = prepare(simulator, lanes, &whole, 1, shape_is_integer(term->shape));
    for (int i = 0; i < count; i++) {
        int64_t address = (int64_t)((uint64_t)lane_value(whole, i) + (uint64_t)term->value);
        lanes->shadow[i] = arbitrary_value(term->shape, (uint64_t)lane_shadow(whole, i) + (uint64_t)term->value);
        lanes->value[i] = make_up_data(simulator, term->shape, address);
    }
    lanes->taint |= whole->taint & TAINT_DATA ? 0 : TAINT_GUESS;
    inherit_undefined(simulator, lanes, whole, NULL, false);
}

static void evaluate_builtin(Simulator *simulator, const Term *term, Lanes *lanes) {
    int axis = (int)(term->value % 3);
    const int64_t *sizes = simulator->block_dim;
    if (term->value == BUILTIN_BLOCK_RANK) {
        const int64_t *index = simulator->block.index, *grid = simulator->grid_dim;
        int64_t rank = index[0] + grid[0] * (index[1] + grid[1] * index[2]);
        lanes_set_uniform(lanes, rank, rank, 0);
        return;
    }
    if (term->value >= 3 && term->value != BUILTIN_RANK) {
        const int64_t *const uniform[] = {NULL, simulator->block.index, sizes, simulator->grid_dim};
        lanes_set_uniform(lanes, uniform[term->value / 3][axis], uniform[term->value / 3][axis], 0);
        return;
    }
    lanes_set_uniform(lanes, 0, 0, (Taint)TAINT_AXIS << axis);
    if (term->value != BUILTIN_RANK && sizes[axis] == 1)
        return;
    lanes_spread(simulator, lanes, false);
    lanes->shadow = lanes->value;
    for (int thread = 0; thread < simulator->thread_count; thread++) {
        int64_t rest = axis == 0 ? thread : axis == 1 ? thread / sizes[0] : thread / sizes[0] / sizes[1];
        lanes->value[thread] = term->value == BUILTIN_RANK ? thread : rest % sizes[axis];
    }
}

static int64_t address_of(Simulator *simulator, const Term *term) {
    if (term->kind != TERM_OBJECT || term->object->space != SPACE_SHARED)
        return global_window(term->id % (1 << 20));
    // It keeps the window that it was first given.
    int64_t known = simulator->lanes[term->id].one[0];
    return known ? known : (int64_t)(1 + simulator->shared_windows++ % SHARED_WINDOWS) << SHARED_WINDOW_BITS;
}

static void compute(Simulator *simulator, const Term *term, Lanes *lanes) {
    const Term *argument = term->kind == TERM_INPUT ? map_get_pointer(&simulator->binding, term) : NULL;
    int64_t address;
    switch (term->kind) {
    case TERM_CONSTANT:
        lanes_set_uniform(lanes, term->value, term->value, 0);
        break;
    case TERM_INPUT:
        if (argument)
            alias(lanes, lanes_of(simulator, argument));
        else
            evaluate_input(simulator, term, lanes);
        break;
    case TERM_BUILTIN:
        evaluate_builtin(simulator, term, lanes);
        break;
    case TERM_OBJECT:
    case TERM_FUNCTION:
        address = address_of(simulator, term);
        lanes_set_uniform(lanes, address, address, 0);
        break;
    case TERM_OPERATION:
        evaluate_operation(simulator, term, lanes);
        break;
    case TERM_SELECT:
        evaluate_select(simulator, term, lanes);
        break;
    case TERM_BOUNDED:
        alias(lanes, lanes_of(simulator, term->operands[0]));
        break;
    case TERM_PART:
        evaluate_part(simulator, term, lanes);
        break;
    default:
        evaluate_hash(simulator, term, lanes);
    }
}

// Threads that compare the same numbers still agree.
static void force_condition(Simulator *simulator, const Setting *forced, Lanes *lanes) {
    if (!forced->is_partial || !lanes->spread) {
        lanes_set_uniform(lanes, forced->value, forced->value, lanes->taint);
        return;
    }
    const Lanes *left = lanes_of(simulator, forced->term->operands[0]);
    const Lanes *right = lanes_of(simulator, forced->term->operands[1]);
    for (int thread = 0; thread < simulator->thread_count; thread++)
        if (is_in_chosen_half(lane_value(left, thread), lane_value(right, thread)))
            lanes->value[thread] = forced->value;
}

static bool is_current(const Simulator *simulator, const Term *term, const Lanes *lanes) {
    bool differs_by_block = term->depends_on & (ON_BLOCK | ON_EVENT | ON_LOOP);
    if (lanes->computed_at < (differs_by_block ? simulator->block_started_at : simulator->run_started_at))
        return false;
    for (const Loop *loop = term->latest ? loop_of_term(term->latest) : NULL; loop; loop = loop->outer)
        if (lanes->computed_at < simulator->nodes[loop->node->id].round_started_at)
            return false;
    return true;
}

const Lanes *lanes_of(Simulator *simulator, const Term *term) {
    Lanes *lanes = &simulator->lanes[term->id];
    if (term->kind == TERM_RESULT || term->kind == TERM_CARRIED) {
        // Not set in this block: only threads that will not use the value can be asking.
        if (lanes->computed_at < simulator->block_started_at)
            lanes_set_uniform(lanes, 0, 0, 0);
    } else if (!is_current(simulator, term, lanes)) {
        simulator->work += 2;
        compute(simulator, term, lanes);
        const Setting *forced = term->shape.form == FORM_BOOL ? find_setting(&simulator->settings, term) : NULL;
        if (forced && forced->is_forced)
            force_condition(simulator, forced, lanes);
        lanes->computed_at = simulator->clock;
    }
    return lanes;
}

// Readies a result or a carried value for writing. Threads that have left a loop keep what they had.
static bool begin_assignment(Simulator *simulator, Lanes *target, Taint taint) {
    bool keeps = simulator->block.uneven_loops && target->computed_at >= simulator->block_started_at;
    target->taint = taint | (keeps ? target->taint : 0);
    target->computed_at = simulator->clock;
    target->undefined = NULL;
    return keeps;
}

void lanes_assign(Simulator *simulator, Lanes *target, const Lanes *source) {
    bool keeps = begin_assignment(simulator, target, source->taint);
    if (!keeps && !source->spread)
        lanes_set_uniform(target, source->value[0], source->shadow[0], source->taint);
    else {
        bool needs_shadow = has_shadow(source) || (keeps && has_shadow(target));
        lanes_spread(simulator, target, keeps);
        for (int thread = 0; thread < simulator->thread_count; thread++) {
            if (!keeps || mask_has(&simulator->block.active, thread)) {
                target->value[thread] = lane_value(source, thread);
                target->shadow[thread] = lane_shadow(source, thread);
            }
        }
        target->shadow = needs_shadow ? target->shadow : target->value;
    }
    inherit_undefined(simulator, target, source, NULL, false);
}

Lanes *result_begin(Simulator *simulator, const Event *event, Taint taint) {
    if (!event->result || !map_get_pointer(&simulator->term_matters, event->result))
        return NULL;
    Lanes *result = &simulator->lanes[event->result->id];
    lanes_spread(simulator, result, begin_assignment(simulator, result, taint));
    return result;
}

void result_end(Simulator *simulator, Lanes *result) {
    if (!result || simulator->block.uneven_loops)
        return;
    const Mask *active = &simulator->block.active;
    int first = mask_next(active, 0);
    bool is_uniform = !result->undefined, needs_shadow = false;
    FOR_THREADS (thread, active) {
        is_uniform &= result->value[thread] == result->value[first] && result->shadow[thread] == result->shadow[first];
        needs_shadow |= result->value[thread] != result->shadow[thread];
    }
    if (is_uniform)
        lanes_set_uniform(result, result->value[first], result->shadow[first], result->taint);
    else if (!needs_shadow)
        result->shadow = result->value;
}
