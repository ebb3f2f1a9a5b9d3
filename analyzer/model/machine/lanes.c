// Evaluates a term for all threads of a block at once. A value is kept until a loop that it depends on comes round.
#include "analyzer/model/machine/calculate.h"
#include "analyzer/model/machine/machine.h"

void lanes_forget_all(Machine *machine) {
    machine->strand->started_at = machine->strand->settled_at = ++machine->clock;
}

static Range range_of_strand(const Machine *machine) {
    return (Range){machine->strand->first_thread, machine->strand->end_thread};
}

static Lanes *slot_of(Machine *machine, const Term *term) {
    Strand *strand = machine->strand;
    if (term->id >= strand->lanes_count) {
        size_t count = machine->trace->terms.all.count + 64;
        Lanes **lanes = (Lanes **)NEW_ARRAY(machine->arena, Lanes *, count);
        for (size_t id = 0; id < strand->lanes_count; id++)
            lanes[id] = strand->lanes[id];
        strand->lanes = lanes;
        strand->lanes_count = count;
    }
    if (!strand->lanes[term->id]) {
        strand->lanes[term->id] = NEW(machine->arena, Lanes);
        if (term->kind == TERM_RESULT || term->kind == TERM_CARRIED)
            PUSH(machine->arena, strand->states, term);
    }
    return strand->lanes[term->id];
}

Lanes *lanes_of_state(Machine *machine, const Term *term) {
    return slot_of(machine, term);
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

void lanes_spread(Machine *machine, Lanes *lanes, bool keeps) {
    int count = machine->thread_count;
    Lanes old = *lanes;
    keeps = keeps && old.value && (!old.spread || old.capacity >= count);
    if (lanes->capacity < count) {
        lanes->storage = NEW_ARRAY(machine->arena, int64_t, 2 * count);
        lanes->capacity = count;
    }
    lanes->value = lanes->storage;
    lanes->shadow = lanes->storage + lanes->capacity;
    lanes->spread = -1;
    Range range = range_of_strand(machine);
    if (keeps && old.shadow != lanes->shadow)
        FOR_RANGE (thread, range) {
            lanes->value[thread] = lane_value(&old, thread);
            lanes->shadow[thread] = lane_shadow(&old, thread);
        }
    machine->work += (range.end - range.first) / 8;
}

static bool has_shadow(const Lanes *lanes) {
    return lanes->shadow != lanes->value;
}

// Makes room for the value of a term with these operands, and returns the elements to fill.
static Range prepare(Machine *machine, Lanes *lanes, const Lanes *const *operands, int count, bool needs_shadow) {
    int spread = 0;
    Taint taint = 0;
    for (int i = 0; i < count; i++) {
        spread |= operands[i]->spread;
        taint |= operands[i]->taint;
    }
    lanes_set_uniform(lanes, 0, 1, taint);
    if (spread)
        lanes_spread(machine, lanes, false);
    if (!needs_shadow)
        lanes->shadow = lanes->value;
    return spread ? range_of_strand(machine) : (Range){0, 1};
}

void lanes_mark_undefined(Machine *machine, Lanes *lanes, int thread, const Event *shuffle) {
    if (!lanes->undefined)
        lanes->undefined = NEW(machine->run.arena, Mask);
    mask_add(lanes->undefined, thread);
    lanes->undefined_by = shuffle;
}

// `chooser`, if given, limits it to the threads in which that value has the truth `chosen`.
static void inherit_undefined(Machine *machine, Lanes *lanes, const Lanes *from, const Lanes *chooser, bool chosen) {
    if (from->undefined)
        FOR_THREADS (thread, from->undefined)
            if (!chooser || (lane_value(chooser, thread) != 0) == chosen)
                lanes_mark_undefined(machine, lanes, thread, from->undefined_by);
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

static bool is_cut_to_range(Term *number) {
    number = term_without_conversions(number);
    return (term_is(number, OP_REMAINDER) || term_is(number, OP_AND)) && term_is_constant(number->operands[1]);
}

// A made-up size is no sensible number of bits, may be no mask, and may leave nothing to divide by.
static bool is_senseless(const Term *term, const Lanes *left, const Lanes *right) {
    Operation operation = term->operation;
    if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT)
        return has_shadow(right) && !(right->taint & TAINT_DATA) && !is_cut_to_range(term->operands[1]);
    if (operation == OP_DIVIDE || operation == OP_REMAINDER)
        return term->shape.form != FORM_FLOAT && !right->spread && !right->value[0];
    return operation == OP_AND && term->shape.form != FORM_BOOL && !term->base &&
           (is_senseless_mask(left, right) || is_senseless_mask(right, left));
}

static void note_zero_divisor(Run *run, Term *divisor) {
    FOR_EACH (known, run->zero_divisors)
        if (*known == divisor)
            return;
    PUSH(run->arena, run->zero_divisors, divisor);
}

static void evaluate_operation(Machine *machine, const Term *term, Lanes *lanes) {
    const Lanes *left = lanes_of(machine, term->operands[0]);
    const Lanes *right = term->operands[1] ? lanes_of(machine, term->operands[1]) : left;
    Operation operation = term->operation;
    bool is_from_real_data =
        operation == OP_CONVERT && term->operands[0]->shape.form == FORM_FLOAT && (left->taint & TAINT_DATA);
    bool needs_shadow = term->shape.form != FORM_BOOL && (has_shadow(left) || has_shadow(right) || is_from_real_data);
    Range range = prepare(machine, lanes, (const Lanes *[]){left, right}, 2, needs_shadow);
    calculate_lanes(term, lanes->value, range, (Operand){left->value, left->spread},
                    (Operand){right->value, right->spread});
    if (needs_shadow && loses_information(term, left, right))
        FOR_RANGE (i, range)
            lanes->shadow[i] = arbitrary_value(
                SHAPE_INT, hash_pair((uint64_t)lane_shadow(left, i), (uint64_t)lane_shadow(right, i) + operation));
    else if (needs_shadow && (operation == OP_MIN || operation == OP_MAX))
        FOR_RANGE (i, range)
            lanes->shadow[i] = lane_shadow(lanes->value[i] == lane_value(left, i) ? left : right, i);
    else if (needs_shadow)
        calculate_lanes(term, lanes->shadow, range, (Operand){left->shadow, left->spread},
                        (Operand){right->shadow, right->spread});
    // The bin that a real number falls into is as small as the whole numbers in memory are. Tested by
    // shared-race/bins.cu.
    if (is_from_real_data && shape_is_integer(term->shape) && machine->scenario->style == STYLE_ROUND &&
        !(term->depends_on & (ON_THREAD | ON_BLOCK | ON_LOOP)))
        FOR_RANGE (i, range)
            lanes->value[i] &= SMALL_DATA - 1;
    // Data that is scaled by one unknown for the whole block is still data.
    const Lanes *factor = left->taint & TAINT_DATA ? right : left, *data = factor == left ? right : left;
    if (term->shape.form == FORM_FLOAT && !factor->spread && !(factor->taint & TAINT_DATA) &&
        (data->taint & (TAINT_DATA | TAINT_GUESS)) == TAINT_DATA)
        lanes->taint &= ~(Taint)TAINT_GUESS;
    if (is_senseless(term, left, right)) {
        lanes->taint |= TAINT_GUESS;
        if (operation == OP_DIVIDE || operation == OP_REMAINDER)
            note_zero_divisor(&machine->run, term->operands[1]);
    }
    inherit_undefined(machine, lanes, left, NULL, false);
    inherit_undefined(machine, lanes, right, NULL, false);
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

static void evaluate_select(Machine *machine, const Term *term, Lanes *lanes) {
    const Lanes *condition = lanes_of(machine, term->operands[0]);
    // An operand that no thread picks is not computed, and so casts no doubt.
    int picked = condition->spread ? 0 : 1 << !condition->value[0];
    for (int i = machine->strand->first_thread; condition->spread && picked != 3 && i < machine->strand->end_thread;
         i++)
        picked |= 1 << !condition->value[i];
    const Lanes *first = lanes_of(machine, term->operands[picked & 1 ? 1 : 2]);
    const Lanes *second = picked == 3 ? lanes_of(machine, term->operands[2]) : first;
    Range range = prepare(machine, lanes, (const Lanes *[]){condition, first, second}, 3,
                          has_shadow(first) || has_shadow(second));
    FOR_RANGE (i, range) {
        const Lanes *chosen = lane_value(condition, i) ? first : second;
        lanes->shadow[i] = lane_shadow(chosen, i);
        lanes->value[i] = lane_value(chosen, i);
    }
    // A count of the data that meets a test, such as a rank, is an index that the data decides.
    if (condition->taint & TAINT_DATA && term_is(term->operands[1], OP_ADD) &&
        term->operands[2]->kind == TERM_CARRIED && term->operands[1]->operands[0] == term->operands[2])
        lanes->taint |= TAINT_RELAYED;
    inherit_undefined(machine, lanes, first, condition, true);
    inherit_undefined(machine, lanes, second, condition, false);
}

// Whatever is not computed is a hash of what it depends on, so equal operands give equal results.
static void evaluate_hash(Machine *machine, const Term *term, Lanes *lanes) {
    enum { MOST_OPERANDS = 16 };
    const Lanes *operands[MOST_OPERANDS];
    int used = 0;
    for (int i = 0; i < 3 && term->operands[i]; i++)
        operands[used++] = lanes_of(machine, term->operands[i]);
    for (uint32_t i = 0; i < term->cell_count && used < MOST_OPERANDS; i++)
        operands[used++] = lanes_of(machine, term->cells[i].value);
    bool is_index = shape_is_integer(term->shape);
    Range range = prepare(machine, lanes, operands, used, is_index);
    // A sum, so that f(a, b) equals f(b, a), as it does in a butterfly reduction. In a record the order counts.
    uint64_t seeds[MOST_THREADS], common = (uint64_t)term->value;
    FOR_RANGE (i, range)
        seeds[i] = 0;
    for (int j = 0; j < used; j++) {
        const int64_t *value = operands[j]->value, *shadow = operands[j]->shadow;
        uint64_t weight = term->kind == TERM_RECORD ? 2 * (uint64_t)j + 1 : 1;
        if (operands[j]->spread)
            FOR_RANGE (i, range)
                seeds[i] += weight * hash_pair((uint64_t)value[i], (uint64_t)shadow[i]);
        else
            common += weight * hash_pair((uint64_t)value[0], (uint64_t)shadow[0]);
    }
    FOR_RANGE (i, range) {
        uint64_t seed = common + seeds[i];
        lanes->shadow[i] = arbitrary_value(term->shape, seed);
        lanes->value[i] = is_index ? (int64_t)(hash_pair(seed, machine->scenario->style) % 5) : lanes->shadow[i];
        if (is_index && !lanes->spread && term->kind == TERM_GUESS && machine->scenario->style == STYLE_RAGGED)
            lanes->value[i] += machine->magnitude;
    }
    bool is_like_data = term->shape.form == FORM_FLOAT || term->shape.form == FORM_BYTES || !term->depends_on ||
                        (lanes->taint & TAINT_DATA);
    lanes->taint |=
        term->kind == TERM_GUESS || term->shape.form == FORM_POINTER || !is_like_data ? TAINT_GUESS : TAINT_DATA;
    for (int j = 0; j < used; j++)
        inherit_undefined(machine, lanes, operands[j], NULL, false);
}

// A record that was loaded whole is represented by its address.
static void evaluate_part(Machine *machine, const Term *term, Lanes *lanes) {
    const Lanes *whole = lanes_of(machine, term->operands[0]);
    Range range = prepare(machine, lanes, &whole, 1, shape_is_integer(term->shape));
    lanes->is_recalled = false;
    FOR_RANGE (i, range) {
        int64_t address = (int64_t)((uint64_t)lane_value(whole, i) + (uint64_t)term->value);
        lanes->shadow[i] = arbitrary_value(term->shape, (uint64_t)lane_shadow(whole, i) + (uint64_t)term->value);
        lanes->value[i] = make_up_data(machine, term->shape, address);
        lanes->is_recalled |= recall_member(machine, lane_value(whole, i), term->value, term->shape, lanes, i);
    }
    lanes->taint |= whole->taint & TAINT_DATA ? 0 : TAINT_GUESS;
    inherit_undefined(machine, lanes, whole, NULL, false);
}

static void evaluate_builtin(Machine *machine, const Term *term, Lanes *lanes) {
    int axis = (int)(term->value % 3);
    const int64_t *sizes = machine->block_dim;
    Taint assumed =
        machine->is_axis_assumed[axis] || term->value == BUILTIN_RANK
            ? TAINT_CHOSEN * (machine->is_axis_assumed[0] || machine->is_axis_assumed[1] || machine->is_axis_assumed[2])
            : 0;
    if (term->value >= 3 && term->value != BUILTIN_RANK) {
        const Block *block = machine->block;
        const int64_t *const by_axis[] = {NULL, block->index, sizes, machine->grid_dim};
        int64_t value = term->value == BUILTIN_BLOCK_RANK     ? block->number
                        : term->value == BUILTIN_CLUSTER_RANK ? block->rank
                        : term->value >= BUILTIN_CLUSTER_DIM  ? machine->cluster_dim[axis]
                                                              : by_axis[term->value / 3][axis];
        lanes_set_uniform(lanes, value, value, term->value / 3 == IR_BLOCK_DIM ? assumed : TAINT_CHOSEN);
        return;
    }
    lanes_set_uniform(lanes, 0, 0, (Taint)TAINT_AXIS << axis | assumed);
    if (term->value != BUILTIN_RANK && sizes[axis] == 1)
        return;
    lanes_spread(machine, lanes, false);
    lanes->shadow = lanes->value;
    FOR_RANGE (thread, range_of_strand(machine)) {
        int64_t rest = axis == 0 ? thread : axis == 1 ? thread / sizes[0] : thread / sizes[0] / sizes[1];
        lanes->value[thread] = term->value == BUILTIN_RANK ? thread : rest % sizes[axis];
    }
}

static void evaluate_address(Machine *machine, const Term *term, Lanes *lanes) {
    int64_t address = global_window(term->id % (1 << 20));
    Taint taint = 0;
    if (term->kind == TERM_OBJECT && term->object->space == SPACE_SHARED) {
        const int *number = map_get_pointer(&machine->window_of, term);
        if (!number) {
            number = arena_copy(machine->arena, &(int){(int)machine->window_of.count}, sizeof *number);
            map_put_pointer(machine->arena, &machine->window_of, term, number);
        }
        address = address_in_rank(shared_window(*number), machine->block->rank);
        // One variable too many would lie on top of an earlier one.
        taint = *number < SHARED_WINDOWS ? 0 : TAINT_GUESS;
    }
    lanes_set_uniform(lanes, address, address, taint);
}

// A descriptor keeps only the low bits of an address. The object that it was made from gives the rest.
static void evaluate_shared_at(Machine *machine, const Term *term, Lanes *lanes) {
    bool has_base = term->base && term->base != term;
    const Lanes *offset = lanes_of(machine, term->operands[0]),
                *base = has_base ? lanes_of(machine, term->base) : offset;
    Range range = prepare(machine, lanes, (const Lanes *[]){offset, base}, 2, false);
    FOR_RANGE (i, range)
        lanes->value[i] =
            lane_value(base, i) - offset_in_window(lane_value(base, i)) + (lane_value(offset, i) & 0x3ffff);
    lanes->taint |= has_base ? 0 : TAINT_GUESS;
}

static void compute(Machine *machine, const Term *term, Lanes *lanes) {
    const Term *argument = term->kind == TERM_INPUT ? map_get_pointer(&machine->plan.binding, term) : NULL;
    switch (term->kind) {
    case TERM_CONSTANT:
        lanes_set_uniform(lanes, term->value, term->value, 0);
        break;
    case TERM_INPUT:
        if (argument)
            alias(lanes, lanes_of(machine, argument));
        else
            evaluate_input(machine, term, lanes);
        break;
    case TERM_BUILTIN:
        evaluate_builtin(machine, term, lanes);
        break;
    case TERM_OBJECT:
    case TERM_FUNCTION:
        evaluate_address(machine, term, lanes);
        break;
    case TERM_OPERATION:
        evaluate_operation(machine, term, lanes);
        break;
    case TERM_SELECT:
        evaluate_select(machine, term, lanes);
        break;
    case TERM_BOUNDED:
        alias(lanes, lanes_of(machine, term->operands[0]));
        break;
    case TERM_SHARED_AT:
        evaluate_shared_at(machine, term, lanes);
        break;
    case TERM_PART:
        (is_part_of_input(term) ? evaluate_input : evaluate_part)(machine, term, lanes);
        break;
    default:
        evaluate_hash(machine, term, lanes);
    }
}

// The machine makes up what a thread computes from data that it does not follow, so a scenario may choose that too.
static void apply_setting(Machine *machine, const Setting *setting, Lanes *lanes) {
    const Term *term = setting->term;
    if (!setting->is_outcome && (lanes->taint & (TAINT_DATA | TAINT_DRAWN)) != TAINT_DATA)
        return;
    if (!lanes->spread) {
        lanes_set_uniform(lanes, setting->value, setting->is_outcome ? setting->value : lanes->shadow[0], lanes->taint);
        return;
    }
    // Threads that compare the same numbers still agree.
    const Lanes *left = setting->is_partial ? lanes_of(machine, term->operands[0]) : NULL;
    const Lanes *right = left && term->operands[1] ? lanes_of(machine, term->operands[1]) : left;
    FOR_RANGE (thread, range_of_strand(machine))
        if (!left || is_in_chosen_half(lane_value(left, thread), lane_value(right, thread)))
            lanes->value[thread] = setting->value;
}

static bool is_current(const Machine *machine, const Term *term, const Lanes *lanes) {
    const Strand *strand = machine->strand;
    bool differs_by_block = term->depends_on & (ON_BLOCK | ON_EVENT | ON_LOOP);
    if (lanes->computed_at < (differs_by_block ? strand->started_at : strand->settled_at))
        return false;
    for (const Loop *loop = term->latest ? loop_of_term(term->latest) : NULL; loop; loop = loop->outer)
        if (lanes->computed_at < state_of_loop(machine, loop)->round_started_at)
            return false;
    return true;
}

const Lanes *lanes_of(Machine *machine, const Term *term) {
    Lanes *lanes = slot_of(machine, term);
    if (term->kind == TERM_RESULT || term->kind == TERM_CARRIED) {
        // Not set in this block: only threads that will not use the value can be asking.
        if (lanes->computed_at < machine->strand->started_at)
            lanes_set_uniform(lanes, 0, 0, 0);
    } else if (!is_current(machine, term, lanes)) {
        machine->work += 2;
        compute(machine, term, lanes);
        bool may_be_set = (term->kind == TERM_PART && !is_part_of_input(term) && !lanes->is_recalled) ||
                          term->kind == TERM_OPAQUE ||
                          (term->kind == TERM_OPERATION && term->operands[0]->shape.form == FORM_FLOAT);
        const Setting *setting = may_be_set ? find_setting(&machine->settings, term) : NULL;
        if (setting)
            apply_setting(machine, setting, lanes);
        lanes->computed_at = machine->clock;
    }
    return lanes;
}

// Readies a result or a carried value for writing. Threads that have left a loop keep what they had.
static bool begin_assignment(Machine *machine, Lanes *target, Taint taint) {
    bool keeps = machine->strand->uneven_loops && target->computed_at >= machine->strand->started_at;
    target->taint = taint | (keeps ? target->taint : 0);
    target->computed_at = machine->clock;
    target->undefined = NULL;
    return keeps;
}

void lanes_assign(Machine *machine, Lanes *target, const Lanes *source) {
    bool keeps = begin_assignment(machine, target, source->taint);
    if (!keeps && !source->spread)
        lanes_set_uniform(target, source->value[0], source->shadow[0], source->taint);
    else {
        bool needs_shadow = has_shadow(source) || (keeps && has_shadow(target));
        lanes_spread(machine, target, keeps);
        Range range = range_of_strand(machine);
        size_t size = sizeof *source->value * (size_t)(range.end - range.first);
        if (keeps)
            FOR_THREADS (thread, &machine->strand->active) {
                target->value[thread] = lane_value(source, thread);
                target->shadow[thread] = lane_shadow(source, thread);
            }
        else {
            memmove(target->shadow + range.first, source->shadow + range.first, needs_shadow ? size : 0);
            memmove(target->value + range.first, source->value + range.first, size);
        }
        target->shadow = needs_shadow ? target->shadow : target->value;
    }
    inherit_undefined(machine, target, source, NULL, false);
}

Lanes *result_begin(Machine *machine, const Event *event, Taint taint) {
    if (!event->result || !map_get_pointer(&machine->plan.term_matters, event->result))
        return NULL;
    Lanes *result = slot_of(machine, event->result);
    lanes_spread(machine, result, begin_assignment(machine, result, taint));
    return result;
}

void result_end(Machine *machine, Lanes *result) {
    const Event *event = machine->event;
    const Setting *setting = result && !event->address ? find_setting(&machine->settings, event->result) : NULL;
    if (setting)
        apply_setting(machine, setting, result);
    if (!result || !result->spread || machine->strand->uneven_loops)
        return;
    const Mask *active = &machine->strand->active;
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
