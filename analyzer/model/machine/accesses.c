// Runs loads, stores and atomics against a memory that holds only what the run itself has stored.
#include "analyzer/model/machine/simulator.h"

typedef struct Accessor {
    Simulator *simulator;
    const Event *event;
    const Lanes *address, *value, *expected;
    Lanes *result;
    Mask threads; // those whose address is usable
} Accessor;

static void note_overrun(Accessor *access, int thread, Taint taint) {
    Simulator *simulator = access->simulator;
    access->threads.warps[thread / WARP] &= ~(1U << (thread % WARP));
    if (taint & (TAINT_DATA | TAINT_GUESS) || simulator->block.control & TAINT_GUESS)
        return;
    simulator->run.has_overrun = true;
    simulator->run.overrun_taint |= taint | (simulator->block.control & TAINT_INPUTS);
    map_put_pointer(simulator->run.arena, &simulator->run.overrun, access->event->address->base, access->event);
}

static void check_index_bounds(Accessor *access, const Term *term, int depth) {
    if (term->kind == TERM_BOUNDED) {
        const Lanes *index = lanes_of(access->simulator, term);
        uint64_t count = (uint64_t)lane_value(lanes_of(access->simulator, term->operands[1]), 0);
        FOR_THREADS (thread, &access->threads)
            if ((uint64_t)lane_value(index, thread) >= count)
                note_overrun(access, thread, index->taint);
    } else if (depth > 0 && (term_is(term, OP_ADD) || term_is(term, OP_MULTIPLY) || term_is(term, OP_CONVERT)))
        for (int i = 0; i < 2 && term->operands[i]; i++)
            check_index_bounds(access, term->operands[i], depth - 1);
}

static int64_t size_of_object(const Simulator *simulator, const Object *object) {
    const IrType *type = object->variable->type;
    if (object->variable->storage == IR_DYNAMIC_SHARED)
        return simulator->shared_bytes;
    while (type->kind == IR_ARRAY && type->count > 0)
        type = type->element;
    return type->kind == IR_ARRAY || type->kind == IR_OPAQUE ? 0 : object->variable->type->size;
}

static void drop_stray_threads(Accessor *access) {
    enum { DEEPEST_SUM = 6 };
    Simulator *simulator = access->simulator;
    const Event *event = access->event;
    const Object *object = term_object(event->address);
    bool is_shared = event->space == SPACE_SHARED;
    int64_t start = object && is_shared ? lane_value(lanes_of(simulator, event->address->base), 0) : 0;
    int64_t size = start ? size_of_object(simulator, object) : 0;
    check_index_bounds(access, event->address, DEEPEST_SUM);
    FOR_THREADS (thread, &access->threads) {
        int64_t address = lane_value(access->address, thread);
        bool is_before =
            is_shared && is_shared_address(address) && offset_in_window(address) >= 1 << (SHARED_WINDOW_BITS - 1);
        if (size > 0 && address >> SHARED_WINDOW_BITS == start >> SHARED_WINDOW_BITS && address - start >= size)
            note_overrun(access, thread, access->address->taint);
        else if (is_before || (is_shared ? !is_shared_address(address) : address < 1 << SHARED_WINDOW_BITS))
            access->threads.warps[thread / WARP] &= ~(1U << (thread % WARP));
    }
}

static bool holds_value(const Simulator *simulator, const Word *word, int64_t address) {
    return word && word->stored_by && (!is_shared_address(address) || word->block == (uint32_t)simulator->block.number);
}

static void load_value(Accessor *access, int thread, const Word *word) {
    Lanes *result = access->result;
    Shape shape = access->event->result->shape;
    int64_t address = lane_value(access->address, thread);
    uint64_t seed = (uint64_t)lane_shadow(access->address, thread);
    bool is_stored = holds_value(access->simulator, word, address);
    if (is_stored && word->undefined_by)
        lanes_mark_undefined(access->simulator, result, thread, word->undefined_by);
    if (is_stored && word->stored_at == address && word->stored_size == shape.size &&
        (word->stored_by->value->shape.form == FORM_FLOAT) == (shape.form == FORM_FLOAT) &&
        (word->stored_by->value->shape.form == FORM_BYTES) == (shape.form == FORM_BYTES)) {
        result->value[thread] = wrap_to_shape(shape, (uint64_t)word->value);
        result->shadow[thread] = wrap_to_shape(shape, (uint64_t)word->shadow);
        result->taint |= word->taint;
        return;
    }
    if (is_stored && word->stored_by->value->shape.form == FORM_BYTES && word->taint & TAINT_DATA) {
        // Part of a record that was copied here: what the same part of the original holds.
        seed = (uint64_t)word->shadow + (uint64_t)(address - word->stored_at);
        address = (int64_t)((uint64_t)word->value + (uint64_t)(address - word->stored_at));
    } else if (is_shared_address(address)) {
        // Each block has its own shared memory.
        seed = hash_pair(seed, is_stored ? (uint64_t)word->shadow : (uint64_t)access->simulator->block.number);
        result->taint |= !is_stored || word->taint & TAINT_DATA ? 0 : TAINT_GUESS;
    } else if (is_stored)
        result->taint |= word->taint & TAINT_DATA ? 0 : TAINT_GUESS;
    result->value[thread] = make_up_data(access->simulator, shape, address);
    result->shadow[thread] = shape_is_integer(shape)    ? arbitrary_value(shape, seed)
                             : shape.form == FORM_BYTES ? (int64_t)seed
                             : shape.form == FORM_POINTER
                                 ? result->value[thread] + (arbitrary_value(SHAPE_INT, seed) & ~255)
                                 : result->value[thread];
    result->taint |= TAINT_DATA;
}

static void store_value(Accessor *access, int thread, int64_t value, int64_t shadow, Taint taint) {
    enum { MOST_BYTES = 64 };
    int64_t address = lane_value(access->address, thread), size = access->event->size;
    bool is_undefined = access->value->undefined && mask_has(access->value->undefined, thread);
    for (int64_t at = address; at < address + size && at < address + MOST_BYTES; at += 4) {
        Word *word = find_word(access->simulator, at, true);
        word->stored_by = access->event;
        word->stored_at = address;
        word->stored_size = (int)size;
        word->block = (uint32_t)access->simulator->block.number;
        word->value = value;
        word->shadow = shadow;
        word->taint = taint;
        word->undefined_by = is_undefined ? access->value->undefined_by : NULL;
    }
}

static int64_t apply_atomic(const Event *event, int64_t old, int64_t operand, bool matches) {
    static const Operation operations[] = {[ATOMIC_ADD] = OP_ADD,
                                           [ATOMIC_SUBTRACT] = OP_SUBTRACT,
                                           [ATOMIC_AND] = OP_AND,
                                           [ATOMIC_OR] = OP_OR,
                                           [ATOMIC_OTHER] = OP_MAX};
    if (event->action == ATOMIC_EXCHANGE || event->action == ATOMIC_COMPARE_EXCHANGE)
        return matches ? operand : old;
    if (event->action == ATOMIC_INCREMENT || event->action == ATOMIC_DECREMENT)
        return (int64_t)((uint64_t)old + (event->action == ATOMIC_INCREMENT ? 1 : UINT64_MAX));
    return arithmetic_apply(operations[event->action], event->value->shape, event->value->shape, old, operand);
}

// The blocks that were not run have taken their tickets by the time that the last one does.
static int64_t ticket_of_last_block(const Accessor *access, int64_t old) {
    const Simulator *simulator = access->simulator;
    const Event *event = access->event;
    bool counts_blocks =
        simulator->block.is_last && event->space == SPACE_GLOBAL && !event->loop &&
        !(event->address->depends_on & ~(unsigned)ON_INPUT) && simulator->run.reach[event->index].most_in_block == 1 &&
        (event->action == ATOMIC_INCREMENT || (event->action == ATOMIC_ADD && access->value->value[0] == 1));
    return counts_blocks && simulator->block.number > old ? simulator->block.number : old;
}

static void run_atomic(Accessor *access, int thread) {
    const Event *event = access->event;
    int64_t address = lane_value(access->address, thread);
    const Word *word = find_word(access->simulator, address, false);
    bool is_stored = holds_value(access->simulator, word, address) && word->stored_at == address;
    // An untouched word is free, or has counted nothing yet.
    int64_t old = is_stored ? word->value : access->expected ? lane_value(access->expected, thread) : 0;
    int64_t old_shadow = is_stored ? word->shadow
                         : access->expected
                             ? lane_shadow(access->expected, thread)
                             : arbitrary_value(SHAPE_INT, (uint64_t)lane_shadow(access->address, thread));
    int64_t leap = ticket_of_last_block(access, old) - old;
    old += leap;
    old_shadow = (int64_t)((uint64_t)old_shadow + (uint64_t)leap);
    Taint taint = TAINT_DATA | TAINT_DRAWN | access->value->taint | (is_stored ? word->taint : 0) |
                  (access->address->taint & TAINT_GUESS);
    bool matches = !access->expected || old == lane_value(access->expected, thread);
    if (access->result) {
        access->result->value[thread] = old;
        access->result->shadow[thread] = old_shadow;
        access->result->taint |= taint;
    }
    store_value(access, thread, apply_atomic(event, old, lane_value(access->value, thread), matches),
                apply_atomic(event, old_shadow, lane_shadow(access->value, thread), matches), taint);
}

static void run_load(Accessor *access) {
    Simulator *simulator = access->simulator;
    const Event *event = access->event;
    const Setting *setting = find_setting(&simulator->settings, event->result);
    bool may_be_stored = simulator->events[event->index].is_watched;
    Lanes *result = access->result;
    int first = mask_next(&simulator->block.active, 0);
    FOR_THREADS (thread, &simulator->block.active) {
        if (thread != first && !access->address->spread && !result->undefined) {
            result->value[thread] = result->value[first];
            result->shadow[thread] = result->shadow[first];
            continue;
        }
        bool is_usable = may_be_stored && mask_has(&access->threads, thread);
        load_value(access, thread, is_usable ? find_word(simulator, lane_value(access->address, thread), false) : NULL);
        if (setting && (!setting->is_partial || is_in_chosen_half(lane_value(access->address, thread), 0)))
            result->value[thread] = setting->value;
        simulator->work += 2;
    }
}

static void check_undefined(Accessor *access, const Lanes *value) {
    if (!value || !value->undefined)
        return;
    FOR_THREADS (thread, &access->threads) {
        if (!mask_has(value->undefined, thread))
            continue;
        Fault fault = {FAULT_SOURCE_ABSENT, value->undefined_by, access->event,
                       .witness = access->simulator->events[value->undefined_by->index].absent_source};
        if (access->simulator->block.control & TAINT_GUESS)
            fault.witness =
                make_witness(access->simulator, access->event, thread, fault.witness.threads[1].rank, TAINT_GUESS);
        record_fault(access->simulator, fault);
        return;
    }
}

// Marks the slots that returned threads would have written here, and reports a read of one.
static void check_slots_of_returned(Accessor *access) {
    Simulator *simulator = access->simulator;
    const Block *block = &simulator->block;
    const Event *event = access->event;
    if (event->space != SPACE_SHARED || mask_is_empty(&block->returned) ||
        access->address->taint & (TAINT_DATA | TAINT_GUESS))
        return;
    Mask live = mask_without(block->all, &block->returned), absent = mask_without(live, &block->active);
    if (event->kind == EVENT_STORE && mask_is_empty(&absent) && !(event->address->depends_on & ON_LOOP)) {
        FOR_THREADS (thread, &block->returned) {
            int64_t address = lane_value(access->address, thread);
            Word *word = is_shared_address(address) ? find_word(simulator, address, true) : NULL;
            if (word && word->written_in != block->number + 1) {
                word->missed_store = event;
                word->missed_thread = thread;
                word->block = (uint32_t)block->number;
            }
        }
    }
    if (event->kind != EVENT_LOAD || !block->barrier_after_return)
        return;
    FOR_THREADS (thread, &access->threads) {
        const Word *word = find_word(simulator, lane_value(access->address, thread), false);
        if (!word || !word->missed_store || word->written_in == block->number + 1 ||
            word->block != (uint32_t)block->number)
            continue;
        const Departure *departure = &block->departures[word->missed_thread];
        Witness witness =
            make_witness(simulator, event, thread, word->missed_thread, block->control | departure->taint);
        witness.offset = offset_in_window(word->address);
        record_fault(simulator,
                     (Fault){FAULT_SLOT_OF_RETURNED, block->barrier_after_return, event, departure->branch, witness});
        return;
    }
}

// Of the many threads that read one address, a few near and far stand for all.
static Mask representatives(const Mask *threads) {
    Mask chosen = {0};
    int first = mask_next(threads, 0), last = first;
    FOR_THREADS (thread, threads)
        last = thread;
    int candidates[] = {first, mask_next(threads, first + 1), mask_next(threads, (first / WARP + 1) * WARP), last};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] >= 0)
            mask_add(&chosen, candidates[i]);
    return chosen;
}

static Mask representative_users(const Mask *threads, const Lanes *users) {
    Mask using = {0};
    FOR_THREADS (thread, threads)
        if (lane_value(users, thread))
            mask_add(&using, thread);
    return representatives(&using);
}

static void remember_touches(Accessor *access) {
    Simulator *simulator = access->simulator;
    const Block *block = &simulator->block;
    const Event *event = access->event;
    EventPlan *plan = &simulator->events[event->index];
    Mask absent = mask_without(mask_without(block->all, &block->returned), &block->active);
    Touch touch = {.event = event,
                   .block = block->number,
                   .taint = access->address->taint,
                   .time = block->time,
                   .round = event->loop ? simulator->nodes[event->loop->node->id].round : 0,
                   .grid_phase = block->grid_phase,
                   .is_guessed = block->control & TAINT_GUESS,
                   .has_value = access->value,
                   .is_value_guessed = access->value && access->value->taint & TAINT_GUESS,
                   .is_by_everyone = event->kind == EVENT_STORE && !access->address->spread && access->value &&
                                     !access->value->spread && mask_is_empty(&absent)};
    Mask threads = access->address->spread || (event->kind == EVENT_STORE && !touch.is_by_everyone)
                       ? access->threads
                       : representatives(&access->threads);
    const Lanes *users = event->users ? lanes_of(simulator, event->users) : NULL;
    if (users && !access->address->spread)
        threads = mask_union(threads, (Mask[]){representative_users(&access->threads, users)});
    FOR_THREADS (thread, &threads) {
        int64_t address = lane_value(access->address, thread);
        touch.thread = (int16_t)thread;
        touch.is_unused = users && !lane_value(users, thread);
        touch.skew = (uint32_t)((uint64_t)lane_shadow(access->address, thread) - (uint64_t)address);
        touch.copy_group = block->copies[thread].committed;
        if (access->value)
            touch.value =
                hash_pair((uint64_t)lane_value(access->value, thread), (uint64_t)lane_shadow(access->value, thread));
        plan->lowest = !plan->lowest || address < plan->lowest ? address : plan->lowest;
        plan->highest = address > plan->highest ? address : plan->highest;
        history_add(simulator, address, event->size, touch);
    }
}

void run_access(Simulator *simulator, const Event *event) {
    const EventPlan *plan = &simulator->events[event->index];
    Accessor access = {simulator, event, lanes_of(simulator, event->address), .threads = simulator->block.active};
    if (plan->tracks_value && event->value)
        access.value = lanes_of(simulator, event->value);
    if (event->expected)
        access.expected = lanes_of(simulator, event->expected);
    bool is_followed = plan->is_watched && !(access.address->taint & TAINT_GUESS);
    if (access.address->undefined && event_writes(event)) {
        check_undefined(&access, access.address);
        access.threads = mask_without(access.threads, access.address->undefined);
    }
    if (is_followed) {
        drop_stray_threads(&access);
        check_slots_of_returned(&access);
        remember_touches(&access);
    }
    if (event->space != SPACE_SHARED || event->kind != EVENT_STORE)
        check_undefined(&access, access.value);
    access.result = result_begin(simulator, event, access.address->taint & (TAINT_GUESS | TAINT_DATA | TAINT_UNLUCKY));
    if (event->kind == EVENT_LOAD && access.result)
        run_load(&access);
    else if (event->kind == EVENT_ATOMIC && access.result && (!is_followed || mask_is_empty(&access.threads)))
        lanes_set_uniform(access.result, 0, 0, TAINT_GUESS);
    else if (event->kind != EVENT_LOAD && access.value && is_followed) {
        FOR_THREADS (thread, &access.threads) {
            if (event->kind == EVENT_ATOMIC)
                run_atomic(&access, thread);
            else
                store_value(&access, thread, lane_value(access.value, thread), lane_shadow(access.value, thread),
                            access.value->taint | (simulator->block.control & (TAINT_GUESS | TAINT_DATA)));
        }
    }
    if (access.result && access.result->taint & TAINT_DATA && access.address->spread && event->space == SPACE_SHARED &&
        event->kind == EVENT_LOAD)
        access.result->taint |= TAINT_RELAYED;
    if (access.result && access.result->spread)
        result_end(simulator, access.result);
}
