// Runs loads, stores and atomics against a memory that holds only what the run itself has stored.
#include "analyzer/model/machine/machine.h"

typedef struct Accessor {
    Machine *machine;
    const Event *event;
    const Lanes *address, *value, *expected;
    Lanes *result;
    Mask threads; // those whose address is usable
} Accessor;

static void note_overrun(Accessor *access, int thread, Taint taint) {
    Machine *machine = access->machine;
    mask_remove(&access->threads, thread);
    if (taint & (TAINT_DATA | TAINT_GUESS) || machine->strand->control & TAINT_DOUBTFUL)
        return;
    machine->run.has_overrun = true;
    machine->run.overrun_taint |= taint | (machine->strand->control & TAINT_INPUTS);
    map_put_pointer(machine->run.arena, &machine->run.overrun, access->event->address->base, access->event);
}

static void check_index_bounds(Accessor *access, const Term *term, int depth) {
    if (term->kind == TERM_BOUNDED) {
        const Lanes *index = lanes_of(access->machine, term);
        uint64_t count = (uint64_t)lane_value(lanes_of(access->machine, term->operands[1]), 0);
        // The real grid has no such block, which takes nothing from what the other blocks show.
        bool is_beyond_grid = term->depends_on & ON_BLOCK && access->event->space == SPACE_GLOBAL;
        FOR_THREADS (thread, &access->threads)
            if ((uint64_t)lane_value(index, thread) >= count)
                note_overrun(access, thread, index->taint | (is_beyond_grid ? TAINT_GUESS : 0));
    } else if (depth > 0 && (term_is(term, OP_ADD) || term_is(term, OP_MULTIPLY) || term_is(term, OP_CONVERT)))
        for (int i = 0; i < 2 && term->operands[i]; i++)
            check_index_bounds(access, term->operands[i], depth - 1);
}

int64_t size_of_object(const Machine *machine, const Object *object) {
    if (!object->variable)
        return 0;
    const IrType *type = object->variable->type;
    if (object->variable->storage == IR_DYNAMIC_SHARED)
        return machine->shared_bytes;
    while (type->kind == IR_ARRAY && type->count > 0)
        type = type->element;
    return type->kind == IR_ARRAY || type->kind == IR_OPAQUE ? 0 : object->variable->type->size;
}

static void drop_stray_threads(Accessor *access) {
    enum { DEEPEST_SUM = 6 };
    Machine *machine = access->machine;
    const Event *event = access->event;
    const Object *object = term_object(event->address);
    bool is_shared = event->space == SPACE_SHARED;
    int64_t start = object && is_shared ? lane_value(lanes_of(machine, event->address->base), 0) : 0;
    int64_t size = start ? size_of_object(machine, object) : 0;
    check_index_bounds(access, event->address, DEEPEST_SUM);
    FOR_THREADS (thread, &access->threads) {
        int64_t address = lane_value(access->address, thread), window = (int64_t)1 << SHARED_OFFSET_BITS;
        bool is_remote = is_shared && machine->plan.uses_cluster && is_shared_address(address) &&
                         rank_of_address(address) != machine->block->rank;
        int64_t offset = (is_remote ? address_in_rank(address, machine->block->rank) : address) - start;
        if (start && offset >= (size > 0 ? size : window / 2))
            note_overrun(access, thread, access->address->taint);
        else if (is_shared
                     ? !is_shared_address(address) || offset_in_window(address) >= window / 2 || (start && offset < 0)
                     : address < 1 << CLUSTER_RANK_SHIFT)
            mask_remove(&access->threads, thread);
        else if (is_remote && !note_remote_access(machine, event, thread, address, (Awaited){0}))
            note_overrun(access, thread, TAINT_GUESS);
    }
}

static bool holds_value(const Machine *machine, const Word *word, int64_t address) {
    return word && word->stored_by && (!is_shared_address(address) || word->stored_time >= machine->cluster.started_at);
}

// Returns whether the value rests on made-up data, and so could as well be another.
static bool load_value(Accessor *access, int thread, const Word *word) {
    Lanes *result = access->result;
    Shape shape = access->event->result->shape;
    int64_t address = lane_value(access->address, thread);
    uint64_t seed = (uint64_t)lane_shadow(access->address, thread);
    bool is_stored = holds_value(access->machine, word, address);
    if (is_stored && word->undefined_by)
        lanes_mark_undefined(access->machine, result, thread, word->undefined_by);
    if (is_stored && word->stored_at == address && word->stored_size == shape.size &&
        (word->stored_by->value->shape.form == FORM_FLOAT) == (shape.form == FORM_FLOAT) &&
        (word->stored_by->value->shape.form == FORM_BYTES) == (shape.form == FORM_BYTES)) {
        result->value[thread] = wrap_to_shape(shape, (uint64_t)word->value);
        result->shadow[thread] = wrap_to_shape(shape, (uint64_t)word->shadow);
        result->taint |= word->taint;
        return word->is_free;
    }
    if (is_stored && word->stored_by->value->shape.form == FORM_BYTES &&
        recall_member(access->machine, word->value, address - word->stored_at, shape, result, thread)) {
        result->taint |= word->taint;
        return false;
    }
    if (is_stored && word->stored_by->value->shape.form == FORM_BYTES && word->taint & TAINT_DATA) {
        // Part of a record that was copied here: what the same part of the original holds.
        seed = (uint64_t)word->shadow + (uint64_t)(address - word->stored_at);
        address = (int64_t)((uint64_t)word->value + (uint64_t)(address - word->stored_at));
    } else if (is_shared_address(address)) {
        // Each block has its own shared memory.
        seed = hash_pair(seed, is_stored ? (uint64_t)word->shadow : (uint64_t)access->machine->block->number);
        result->taint |= !is_stored || word->taint & TAINT_DATA ? 0 : TAINT_GUESS;
    } else if (is_stored)
        result->taint |= word->taint & TAINT_DATA ? 0 : TAINT_GUESS;
    result->value[thread] = make_up_data(access->machine, shape, address);
    result->shadow[thread] = shape_is_integer(shape)    ? arbitrary_value(shape, seed)
                             : shape.form == FORM_BYTES ? (int64_t)seed
                             : shape.form == FORM_POINTER
                                 ? result->value[thread] + (arbitrary_value(SHAPE_INT, seed) & ~255)
                                 : result->value[thread];
    result->taint |= TAINT_DATA;
    return true;
}

static void store_value(Accessor *access, int thread, int64_t value, int64_t shadow, Taint taint) {
    enum { MOST_BYTES = 64 };
    int64_t address = lane_value(access->address, thread), size = access->event->size;
    bool is_undefined = access->value->undefined && mask_has(access->value->undefined, thread);
    for (int64_t at = address; at < address + size && at < address + MOST_BYTES; at += 4) {
        Word *word = find_word(access->machine, at, true);
        word->stored_by = access->event;
        word->stored_at = address;
        word->stored_size = (int)size;
        word->stored_time = current_time(access->machine);
        word->value = value;
        word->shadow = shadow;
        word->taint = taint;
        word->is_free =
            access->event->kind != EVENT_ATOMIC && (access->value->taint & (TAINT_DATA | TAINT_DRAWN)) == TAINT_DATA;
        word->undefined_by = is_undefined ? access->value->undefined_by : NULL;
    }
}

static int64_t apply_atomic(const Event *event, int64_t old, int64_t operand, bool matches) {
    static const Operation operations[] = {
        [ATOMIC_ADD] = OP_ADD, [ATOMIC_SUBTRACT] = OP_SUBTRACT, [ATOMIC_AND] = OP_AND, [ATOMIC_OR] = OP_OR,
        [ATOMIC_MIN] = OP_MIN, [ATOMIC_MAX] = OP_MAX,           [ATOMIC_XOR] = OP_XOR, [ATOMIC_OTHER] = OP_XOR};
    if (event->action == ATOMIC_EXCHANGE || event->action == ATOMIC_COMPARE_EXCHANGE)
        return matches ? operand : old;
    if (event->action == ATOMIC_INCREMENT || event->action == ATOMIC_DECREMENT)
        return (int64_t)((uint64_t)old + (event->action == ATOMIC_INCREMENT ? 1 : UINT64_MAX));
    return arithmetic_apply(operations[event->action], event->value->shape, event->value->shape, old, operand);
}

// The blocks that were not run have taken their tickets by the time that the last one does.
static int64_t ticket_of_last_block(const Accessor *access, int64_t old) {
    const Machine *machine = access->machine;
    const Event *event = access->event;
    bool counts_blocks =
        machine->block->is_last && event->space == SPACE_GLOBAL && !event->loop &&
        !(event->address->depends_on & ~(unsigned)ON_INPUT) && machine->run.reach[event->index].most_in_block == 1 &&
        (event->action == ATOMIC_INCREMENT || (event->action == ATOMIC_ADD && access->value->value[0] == 1));
    return counts_blocks && machine->block->number > old ? machine->block->number : old;
}

static void run_atomic(Accessor *access, int thread) {
    const Event *event = access->event;
    int64_t address = lane_value(access->address, thread);
    const Word *word = find_word(access->machine, address, false);
    bool is_stored = holds_value(access->machine, word, address) && word->stored_at == address;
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
                apply_atomic(event, old_shadow, lane_shadow(access->value, thread), matches),
                taint | (event->action == ATOMIC_OTHER ? TAINT_GUESS : 0));
}

// A producer and a consumer each look up their tile's length through one helper. Their addresses are different terms,
// and yet they must agree. Tested by barrier-deadlock/shared_lookup_good.cu.
static bool is_same_lookup(const Event *first, const Event *second) {
    return first->place && first->place->base == second->place->base &&
           ir_start_together(first->site.position, second->site.position) &&
           guards_exclude(first->guard, second->guard);
}

// Loads from one place get the same value, if nothing in the kernel writes it.
static const Setting *setting_of_load(const Machine *machine, const Event *load) {
    FOR_EACH (setting, machine->settings) {
        const Event *other = setting->term->kind == TERM_RESULT ? setting->term->event : NULL;
        if (other == load || (other && (other->place == load->place || is_same_lookup(other, load)) &&
                              !machine->plan.events[load->index].is_watched && load->access < ACCESS_VOLATILE &&
                              shape_equals(other->result->shape, load->result->shape)))
            return setting;
    }
    return NULL;
}

static void run_load(Accessor *access) {
    Machine *machine = access->machine;
    const Event *event = access->event;
    const Setting *setting = setting_of_load(machine, event);
    bool may_be_stored = machine->plan.events[event->index].is_watched;
    Lanes *result = access->result;
    int first = mask_next(&machine->strand->active, 0);
    if (setting && access->address->spread && machine->plan.events[event->index].is_also_read_elsewhere)
        result->taint |= TAINT_OVERRULED;
    FOR_THREADS (thread, &machine->strand->active) {
        if (thread != first && !access->address->spread && !result->undefined) {
            result->value[thread] = result->value[first];
            result->shadow[thread] = result->shadow[first];
            continue;
        }
        bool is_usable = may_be_stored && mask_has(&access->threads, thread);
        bool is_made_up = load_value(access, thread,
                                     is_usable ? find_word(machine, lane_value(access->address, thread), false) : NULL);
        if (setting && is_made_up &&
            (!setting->is_partial || is_in_chosen_half(lane_value(access->address, thread), 0)))
            result->value[thread] = setting->value;
        machine->work += 2;
    }
}

static void check_undefined(Accessor *access, const Lanes *value) {
    if (!value || !value->undefined)
        return;
    FOR_THREADS (thread, &access->threads) {
        if (!mask_has(value->undefined, thread))
            continue;
        Fault fault = {FAULT_SOURCE_ABSENT, value->undefined_by, access->event,
                       .witness = access->machine->plan.events[value->undefined_by->index].absent_source};
        fault.witness.doubts |= doubts_of_path(access->machine->strand->control);
        record_fault(access->machine, fault);
        return;
    }
}

// Operations are computed for threads that have returned too, but not what those would have loaded or carried.
static bool holds_for_returned(Machine *machine, Term *term) {
    for (TermKind kind = TERM_RESULT; kind <= TERM_CARRIED && term->latest; kind++) {
        TermList states = term_collect(machine->run.arena, term, kind);
        FOR_EACH (state, states)
            if (lanes_of(machine, *state)->spread)
                return false;
    }
    return true;
}

// The threads that have returned, and would otherwise be where the strand is.
static Mask returned_companions(Machine *machine) {
    Mask threads = machine->block->returned;
    FOR_EACH (nesting, machine->strand->nest) {
        Term *condition = nesting->node->condition;
        if (nesting->node->kind != NODE_BRANCH)
            continue;
        if (!holds_for_returned(machine, condition))
            return (Mask){0};
        const Lanes *truth = lanes_of(machine, condition);
        FOR_THREADS (thread, &threads)
            if ((lane_value(truth, thread) == 0) != nesting->arm)
                mask_remove(&threads, thread);
    }
    return threads;
}

// Marks the slots that returned threads would have written here, and reports a read of one.
static void check_slots_of_returned(Accessor *access) {
    Machine *machine = access->machine;
    const Block *block = machine->block;
    const Event *event = access->event;
    if (event->space != SPACE_SHARED || mask_is_empty(&block->returned) || block->strand_count > 1 ||
        machine->run.live_blocks > 1 || access->address->taint & (TAINT_DATA | TAINT_GUESS))
        return;
    if (event->kind == EVENT_STORE && holds_for_returned(machine, event->address)) {
        Mask companions = returned_companions(machine);
        FOR_THREADS (thread, &companions) {
            int64_t address = lane_value(access->address, thread);
            Word *word = is_shared_address(address) ? find_word(machine, address, true) : NULL;
            if (word && word->written_at < machine->cluster.started_at) {
                word->missed_store = event;
                word->missed_thread = thread;
                word->missed_time = current_time(machine);
            }
        }
    }
    if (event->kind != EVENT_LOAD || !block->barrier_after_return)
        return;
    FOR_THREADS (thread, &access->threads) {
        const Word *word = find_word(machine, lane_value(access->address, thread), false);
        if (!word || !word->missed_store || word->written_at >= machine->cluster.started_at ||
            word->missed_time < machine->cluster.started_at)
            continue;
        const Departure *departure = &block->departures[word->missed_thread];
        Witness witness =
            make_witness(machine, event, thread, word->missed_thread, machine->strand->control | departure->taint);
        witness.offset = offset_in_window(word->address);
        record_fault(machine,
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

// Each warp may fill one table for itself, and then needs no block barrier. Tested by shared-race/table_per_warp.cu.
static bool is_repeated_by_all_warps(const Accessor *access) {
    const Lanes *parts[] = {access->address, access->value};
    if (access->event->kind != EVENT_STORE || !access->value || access->value->taint & TAINT_GUESS)
        return false;
    for (int warp = 1; warp < warps_in_block(access->machine); warp++)
        if (access->threads.warps[warp] != access->threads.warps[0])
            return false;
    FOR_THREADS (thread, &access->threads)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (lane_value(parts[i], thread) != lane_value(parts[i], thread % WARP) ||
                lane_shadow(parts[i], thread) != lane_shadow(parts[i], thread % WARP))
                return false;
    return true;
}

static void remember_touches(Accessor *access) {
    Machine *machine = access->machine;
    const Block *block = machine->block;
    const Event *event = access->event;
    EventPlan *plan = &machine->plan.events[event->index];
    Mask absent = mask_without(mask_without(block->all, &block->returned), &machine->strand->active);
    Touch touch = begin_touch(machine, event, access->address->taint);
    touch.has_value = access->value;
    touch.is_value_guessed = access->value && access->value->taint & TAINT_GUESS;
    touch.is_by_everyone = event->kind == EVENT_STORE && !access->address->spread && access->value &&
                           !access->value->spread && mask_is_empty(&absent);
    touch.is_by_all_warps = is_repeated_by_all_warps(access);
    check_against_spans(machine, event, access->address, &access->threads);
    plan->is_scattered |=
        access->address->spread && (access->address->taint & (TAINT_DATA | TAINT_DRAWN)) == TAINT_DATA;
    plan->has_met_small_indices |=
        machine->scenario->style == STYLE_ROUND && machine->run.reach[event->index].most_in_block >= 8;
    Mask threads =
        access->address->spread || (event->kind == EVENT_STORE && !touch.is_by_everyone) || event_is_async(event)
            ? access->threads
            : representatives(&access->threads);
    const Lanes *users = event->users ? lanes_of(machine, event->users) : NULL;
    if (users && !access->address->spread)
        threads = mask_union(threads, (Mask[]){representative_users(&access->threads, users)});
    // A thread with no lock of its own may work under one that another took for the block.
    uint32_t locks_of_block = 0;
    for (int thread = 0; machine->sync->locks.count && thread < machine->thread_count; thread++)
        locks_of_block |= block->locks[thread];
    FOR_THREADS (thread, &threads) {
        int64_t address = lane_value(access->address, thread);
        touch.thread = (int16_t)thread;
        touch.is_unused = users && !lane_value(users, thread);
        touch.skew = (uint32_t)((uint64_t)lane_shadow(access->address, thread) - (uint64_t)address);
        touch.sequence = event_is_async(event) ? issue_operation(machine, event->engine, thread) : 0;
        touch.locks = block->locks[thread] ? block->locks[thread] : locks_of_block;
        if (access->value)
            touch.value =
                hash_pair((uint64_t)lane_value(access->value, thread), (uint64_t)lane_shadow(access->value, thread));
        plan->lowest = !plan->lowest || address < plan->lowest ? address : plan->lowest;
        plan->highest = address > plan->highest ? address : plan->highest;
        if ((uint64_t)block->number < 2 && (!plan->starts[block->number] || address < plan->starts[block->number]))
            plan->starts[block->number] = address;
        history_add(machine, address, event->size, touch);
    }
}

void run_access(Machine *machine, const Event *event) {
    const EventPlan *plan = &machine->plan.events[event->index];
    Accessor access = {machine, event, lanes_of(machine, event->address), .threads = machine->strand->active};
    if (plan->tracks_value && event->value)
        access.value = lanes_of(machine, event->value);
    if (event->expected)
        access.expected = lanes_of(machine, event->expected);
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
    // Where the made-up data leads every thread out of bounds, the address was still understood.
    if (access.address->taint & TAINT_GUESS)
        record_unknown_address(machine, event, event->address);
    else
        machine->run.reach[event->index].is_located = !is_stray_access(event) && event->size <= LARGEST_ACCESS;
    if (machine->sync->locks.count || machine->sync->observations.count)
        note_lock_or_flag(machine, event, access.address);
    if (event->space != SPACE_SHARED || event->kind != EVENT_STORE)
        check_undefined(&access, access.value);
    access.result = result_begin(machine, event, access.address->taint & (TAINT_GUESS | TAINT_DATA | TAINT_UNLUCKY));
    if (event->kind == EVENT_LOAD && access.result)
        run_load(&access);
    else if (event->kind == EVENT_ATOMIC && access.result && (!is_followed || mask_is_empty(&access.threads)))
        lanes_set_uniform(access.result, 0, 0, TAINT_GUESS);
    else if (event->kind != EVENT_LOAD && access.value && is_followed) {
        if (event->space == SPACE_SHARED)
            remember_members(machine, event->value, &access.threads);
        FOR_THREADS (thread, &access.threads) {
            if (event->kind == EVENT_ATOMIC)
                run_atomic(&access, thread);
            else
                store_value(&access, thread, lane_value(access.value, thread), lane_shadow(access.value, thread),
                            access.value->taint | (machine->strand->control & (TAINT_DOUBTFUL | TAINT_DATA)));
        }
    }
    if (access.result && access.result->taint & TAINT_DATA && access.address->spread && event->space == SPACE_SHARED &&
        event->kind == EVENT_LOAD)
        access.result->taint |= TAINT_RELAYED;
    if (access.result && access.result->spread)
        result_end(machine, access.result);
}
