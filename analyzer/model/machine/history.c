// Remembers who has touched each word, and notices when two touches conflict.
#include "analyzer/model/machine/machine.h"

enum { MOST_TOUCHES = 24, MOST_TOUCHES_WITH_WRITES = 32, MOST_ALIKE = 4, MOST_COLLISIONS = 4096 };

static Word *probe(Word *words, size_t capacity, int64_t address) {
    // Neighbouring words stay neighbours in the table, as threads mostly access them in order.
    size_t at = (size_t)(hash_pair((uint64_t)address >> 7, 0) + (((uint64_t)address >> 2) & 31));
    while (words[at & (capacity - 1)].address && words[at & (capacity - 1)].address != address)
        at += 33;
    return &words[at & (capacity - 1)];
}

Word *find_word(Machine *machine, int64_t address, bool creates) {
    Run *run = &machine->run;
    address &= ~(int64_t)3;
    if (run->word_count * 2 >= run->word_capacity) {
        size_t capacity = run->word_capacity ? run->word_capacity * 4 : 1024;
        Word *words = NEW_ARRAY(run->arena, Word, capacity);
        for (size_t i = 0; i < run->word_capacity; i++)
            if (run->words[i].address)
                *probe(words, capacity, run->words[i].address) = run->words[i];
        run->words = words;
        run->word_capacity = capacity;
    }
    Word *word = probe(run->words, run->word_capacity, address);
    if (!word->address && creates) {
        word->address = address;
        run->word_count++;
        machine->work += 30;
    }
    return word->address ? word : NULL;
}

static Collision *collision_of(Machine *machine, const Event *first, const Event *second) {
    Run *run = &machine->run;
    Collision *last = run->last_collision;
    if (last && last->conflict.first == first && last->conflict.second == second)
        return last;
    uint32_t key[] = {first->index, second->index};
    Collision *collision = map_get(&run->collision_of, key, sizeof key);
    if (!collision && run->collisions.count < MOST_COLLISIONS) {
        collision = *map_slot(run->arena, &run->collision_of, key, sizeof key) = NEW(run->arena, Collision);
        collision->conflict = (Conflict){first, second};
        PUSH(run->arena, run->collisions, collision);
    }
    return run->last_collision = collision;
}

static bool needs_assumed_rows(const Machine *machine, int64_t first_block, int64_t second_block) {
    int64_t row = machine->grid_dim[0];
    return !machine->scenario->launch->grid[1] && machine->plan.reads_block_axis[0] &&
           first_block / row != second_block / row;
}

// The scenario itself has put the value that the guard looks for in many places.
static bool is_chosen_by_setting(const Machine *machine, const Event *store) {
    FOR_EACH (setting, machine->settings)
        if (setting->term->kind == TERM_RESULT && store->guard && store->guard->condition->latest == setting->term &&
            setting->term->event->address &&
            setting->term->event->address->depends_on & (ON_THREAD | ON_BLOCK | ON_LOOP))
            return true;
    return false;
}

// Do two rounds of a loop meet only because each thread counts from 0 to a made-up size, past a constant stride?
static bool overruns_row(const Machine *machine, const Touch *earlier, const Touch *later) {
    const Event *access = later->event;
    const Loop *loop = access->loop;
    if (!loop || earlier->event->place != access->place || access->space != SPACE_GLOBAL ||
        earlier->round == later->round || !(access->address->depends_on & (ON_THREAD | ON_BLOCK)))
        return false;
    TermList counters = term_collect(machine->run.arena, access->address, TERM_CARRIED);
    return counters.count == 1 && counters.items[0]->carried->loop == loop &&
           term_is_constant(counters.items[0]->carried->initial) &&
           machine->plan.nodes[loop->node->body.first->id].seen_taint & TAINT_INPUTS & ~later->taint;
}

static bool shares_no_lock(const Machine *machine, const Touch *earlier, const Touch *later) {
    return machine->sync->locks.count && !(earlier->locks & later->locks);
}

static Witness witness_of(const Machine *machine, const Touch *earlier, const Touch *later, int64_t address) {
    Witness witness = make_witness(machine, later->event, earlier->thread, later->thread, 0);
    int64_t first_block = earlier->block->number;
    bool is_one_store = earlier->event == later->event && later->event->kind == EVENT_STORE;
    bool has_cluster_barrier = machine->plan.has_cluster_barrier && earlier->time < machine->cluster.started_at;
    witness.threads[0].block = first_block;
    witness.threads[0].round = earlier->round;
    witness.offset = offset_in_window(address);
    witness.shares_no_lock = shares_no_lock(machine, earlier, later);
    witness.doubts =
        doubts_of_touch(earlier) | doubts_of_touch(later) | doubts_since(machine, earlier->block, earlier->time) |
        doubt_if((earlier->taint | later->taint) & (is_shared_address(address) ? TAINT_ODD : TAINT_UNLUCKY),
                 DOUBT_UNLUCKY_INPUT) |
        doubt_if(overruns_row(machine, earlier, later), DOUBT_LONG_ROWS) |
        doubt_if(needs_assumed_rows(machine, first_block, later->block->number), DOUBT_ASSUMED_ROWS) |
        doubt_if(has_cluster_barrier && machine->is_cluster_assumed, DOUBT_ASSUMED_CLUSTER) |
        doubt_if(earlier->control & later->control & TAINT_DATA &&
                     (earlier->control | later->control) & TAINT_OVERRULED,
                 DOUBT_DATA_MAY_CLASH) |
        doubt_if(earlier->is_unused || later->is_unused, DOUBT_VALUE_UNUSED) |
        doubt_if(earlier->is_value_guessed && later->is_value_guessed, DOUBT_MAY_STORE_SAME) |
        doubt_if(is_one_store && (is_guarded_by_search(later->event) || is_chosen_by_setting(machine, later->event)),
                 DOUBT_UNIQUE_MATCH);
    return witness;
}

static Distance distance_of(const Thread threads[2]) {
    return threads[0].block != threads[1].block               ? OTHER_BLOCK
           : threads[0].rank / WARP != threads[1].rank / WARP ? SAME_BLOCK
                                                              : SAME_WARP;
}

void record_conflict(Machine *machine, const Event *first, const Event *second, const Witness *witness) {
    Collision *collision = machine->cluster.is_derailed ? NULL : collision_of(machine, first, second);
    if (collision)
        keep_stronger(&collision->conflict.at[distance_of(witness->threads)], witness);
}

// Whether flags connect two blocks is known only once both have run.
static bool is_new_pair_of_blocks(const Collision *collision, const Touch *earlier, const Touch *later) {
    enum { MOST_PAIRS = 12 };
    FOR_EACH (known, collision->across)
        if (known->threads[0].block == earlier->block->number && known->threads[1].block == later->block->number)
            return false;
    return collision->across.count < MOST_PAIRS;
}

bool sweeps_to_a_count(const Machine *machine, const Event *access) {
    if (!access->loop || loop_is_invariant(access->loop, access->address))
        return false;
    FOR_EACH (exit, machine->plan.nodes[access->loop->node->id].counted_exits)
        if ((*exit)->depends_on & (ON_INPUT | ON_EVENT))
            return true;
    return false;
}

static bool adds_datum(const Term *term) {
    if (term_is(term, OP_ADD))
        return adds_datum(term->operands[!(term->operands[0]->depends_on & ON_EVENT)]);
    bool scales = term_is(term, OP_CONVERT) || (term_is(term, OP_MULTIPLY) && term_is_constant(term->operands[1]));
    return scales ? adds_datum(term->operands[0]) : term->kind == TERM_RESULT;
}

bool picks_from_swept_row(const Machine *machine, const Event *load, const Event *store) {
    return load->kind == EVENT_LOAD && store->kind == EVENT_STORE && load->space == SPACE_GLOBAL &&
           !machine->plan.events[load->index].is_scattered && adds_datum(load->address) &&
           !(store->address->depends_on & ON_EVENT) && sweeps_to_a_count(machine, store);
}

// In `if (i < n) a[i] = a[n - 1 - i]` another size only pairs other threads. An unknown stride, by contrast, bounds
// nothing, and a larger one keeps all apart. Tested by global-race/mirrored.cu and shared-race/sized_by_parameter.cu.
static bool is_bounded_by_own_sizes(const Touch *earlier, const Touch *later) {
    Taint taint = earlier->taint | later->taint, sizes = taint & TAINT_INPUTS;
    return sizes && !(sizes & ~(earlier->control | later->control)) &&
           earlier->event->place->base == later->event->place->base;
}

// Of addresses that meet only under the plausible inputs.
static Doubts doubts_of_sizes(const Machine *machine, const Touch *earlier, const Touch *later) {
    Taint taint = earlier->taint | later->taint, sizes = (taint | earlier->control | later->control) & TAINT_INPUTS;
    // The first shrinking gives the size of the block, which is as ordinary as any.
    return doubt_if(__builtin_popcountll(sizes) > 1, DOUBT_RELATED_SIZES) |
           doubt_if(taint & TAINT_UNLUCKY && machine->scenario->shrinks != 1, DOUBT_UNLUCKY_INPUT);
}

void record_collision(Machine *machine, const Touch *earlier, const Touch *later, int64_t address) {
    if (machine->cluster.is_derailed)
        return;
    Distance distance =
        distance_of((Thread[]){{earlier->thread, earlier->block->number}, {later->thread, later->block->number}});
    Taint taint = earlier->taint | later->taint;
    // Where threads scatter through indices that they worked out together, as a compaction does, a clash more likely
    // shows that the made-up data is impossible.
    bool is_scattered = earlier->taint & later->taint & (is_shared_address(address) ? TAINT_DATA : TAINT_RELAYED) &&
                        earlier->event->kind == EVENT_STORE && later->event->kind == EVENT_STORE;
    bool is_exact = earlier->skew == later->skew && !is_scattered, is_data_indexed = taint & TAINT_DATA;
    // A plausible size is larger than the block, so one alone is never too short a stride in shared memory.
    bool has_one_large_size =
        is_shared_address(address) && __builtin_popcountll(taint & TAINT_INPUTS) == 1 && !(taint & TAINT_UNLUCKY);
    bool is_loose = has_one_large_size || (is_bounded_by_own_sizes(earlier, later) &&
                                           (is_shared_address(address) || !(taint & TAINT_UNLUCKY)));
    // Only small indices from memory are sure to stay in the array that they are meant for.
    bool stays_in_array =
        machine->scenario->style == STYLE_ROUND ||
        (is_data_indexed && distance != OTHER_BLOCK && picks_from_swept_row(machine, earlier->event, later->event));
    if (!is_exact && !(is_data_indexed ? stays_in_array : is_loose))
        return;
    Collision *collision = collision_of(machine, earlier->event, later->event);
    if (!collision)
        return;
    Witness *known = is_exact ? &collision->conflict.at[distance] : &collision->weak[distance];
    if (is_exact && distance == OTHER_BLOCK && machine->sync->observations.count &&
        is_new_pair_of_blocks(collision, earlier, later))
        PUSH(machine->run.arena, collision->across, witness_of(machine, earlier, later, address));
    if (witness_is_sure(known) && (known->shares_no_lock || !shares_no_lock(machine, earlier, later)))
        return;
    Witness witness = witness_of(machine, earlier, later, address);
    if (!is_exact && !is_data_indexed && !has_one_large_size) {
        witness.doubts |= doubts_of_sizes(machine, earlier, later);
        collision->needs_equal_sizes = true;
    }
    keep_stronger(known, &witness);
    if (!is_exact && is_data_indexed) {
        collision->is_data_indexed = true;
        collision->direct = !(earlier->taint & TAINT_DATA) ? earlier->event
                            : !(later->taint & TAINT_DATA) ? later->event
                                                           : NULL;
    }
}

static bool are_both_atomic(const Machine *machine, const Touch *first, const Touch *second) {
    const Event *a = first->event, *b = second->event;
    bool is_same_cluster = first->time >= machine->cluster.started_at || machine->is_cluster_assumed;
    Scope needed = first->block == second->block ? SCOPE_BLOCK : is_same_cluster ? SCOPE_CLUSTER : SCOPE_DEVICE;
    return a->access == ACCESS_ATOMIC && b->access == ACCESS_ATOMIC && a->scope >= needed && b->scope >= needed &&
           !(machine->sync->is_split_update[a->index] && machine->sync->is_split_update[b->index]);
}

// Returns whether two stores may differ. Their values are computed only once that question comes up.
static bool store_different_values(Machine *machine, const Touch *earlier, const Touch *later) {
    if (!earlier->has_value || !later->has_value) {
        // A scatter is only a note, which is not worth another run.
        if (earlier->skew != later->skew && (earlier->taint | later->taint) & TAINT_DATA &&
            later->event->space != SPACE_SHARED)
            return earlier->event->value != later->event->value ||
                   later->event->value->depends_on & (ON_THREAD | ON_BLOCK | ON_EVENT | ON_LOOP);
        machine->plan.events[earlier->event->index].wants_value =
            machine->plan.events[later->event->index].wants_value = true;
        machine->run.needs_values = true;
        return false;
    }
    if (earlier->value == later->value && earlier->event == later->event)
        machine->run.reach[later->event->index].repeats_value = true;
    return earlier->value != later->value;
}

static bool only_writes(const Event *event) {
    return event_writes(event) && !event_reads(event);
}

static Agent agent_of(const Touch *copy) {
    return (Agent){copy->event, copy->block, copy->thread, copy->sequence};
}

static bool is_in_flight(const Machine *machine, const Touch *copy, const Touch *later) {
    Agent agent = agent_of(copy);
    return !is_known_done(&agent, machine->block->known[later->thread], machine->block, later->thread);
}

// A store changes nothing for a reader who already has the same value from its own store, or from one of its own warp.
static bool is_known_to_reader(const Machine *machine, const Touch *store, const Touch *load) {
    int twin = load->thread - load->thread % WARP + store->thread % WARP;
    return load->event->kind == EVENT_LOAD && store->block == load->block &&
           (store->is_by_everyone ||
            (store->is_by_all_warps && is_ordered(machine, store->block, twin, store->time, load->thread)));
}

static void compare_touches(Machine *machine, const Touch *earlier, const Touch *later, int64_t address) {
    const Event *first = earlier->event, *second = later->event;
    bool is_same_block = earlier->block == later->block, is_same_cluster = earlier->time >= machine->cluster.started_at;
    if (!is_same_block && earlier->skew == later->skew)
        machine->run.reach[first->index].shares_word_across_blocks =
            machine->run.reach[second->index].shares_word_across_blocks = true;
    if (!(earlier->bytes & later->bytes) || (!event_writes(first) && !event_writes(second)))
        return;
    // Two copies into one place leave the same doubt as two stores do, and are judged like them.
    if (event_is_async(first) && is_same_cluster && !event_is_async(second) && first->space == SPACE_SHARED) {
        if (earlier->skew == later->skew && is_in_flight(machine, earlier, later))
            record_busy(machine, (Agent[]){agent_of(earlier)}, earlier->round, earlier->time, second, later->thread,
                        address, 0, doubts_of_touch(earlier));
        return;
    }
    if (is_ordered(machine, earlier->block, earlier->thread, earlier->time, later->thread) ||
        (!is_same_block && earlier->grid_phase != later->grid_phase) ||
        (first->kind == EVENT_ASYNC_READ && is_same_cluster) ||
        (event_is_async(first) && is_same_cluster && !is_in_flight(machine, earlier, later)))
        return;
    if (are_both_atomic(machine, earlier, later) || is_known_to_reader(machine, earlier, later))
        return;
    if (only_writes(first) && only_writes(second) && !store_different_values(machine, earlier, later))
        return;
    record_collision(machine, earlier, later, address);
}

static bool is_obsolete(const Machine *machine, const Touch *touch, int64_t address) {
    const Block *block = machine->block;
    if (!is_shared_address(address))
        return false;
    if (touch->time < machine->cluster.started_at)
        return true;
    // A block barrier is enough for neither another block nor another proxy.
    if (machine->run.live_blocks > 1 || machine->plan.has_async_proxy)
        return false;
    return event_is_async(touch->event) ? is_known_done((Agent[]){agent_of(touch)}, block->common, NULL, -1)
                                        : touch->time < block->barrier_time;
}

// A few touches per event and block are enough to show a conflict, if they are by threads far apart. One that is
// ordered before the new one says nothing that the new one does not.
static Touch *touch_to_replace(const Machine *machine, Touch *const *alike, int count, const Touch *touch) {
    for (int i = 0; i < count; i++)
        if (is_ordered(machine, alike[i]->block, alike[i]->thread, alike[i]->time, touch->thread))
            return alike[i];
    for (int i = 1; i < count; i++)
        if (alike[i - 1]->thread / WARP == alike[i]->thread / WARP)
            return alike[i - 1];
    return NULL;
}

Touch begin_touch(const Machine *machine, const Event *event, Taint taint) {
    return (Touch){.event = event,
                   .block = machine->block,
                   .round = round_of(machine, event),
                   .taint = taint,
                   .control = machine->strand->control,
                   .time = current_time(machine),
                   .grid_phase = machine->block->grid_phase};
}

Doubts doubts_of_touch(const Touch *touch) {
    return doubts_of_path((touch->control & ~(Taint)TAINT_BLURRED) | (touch->taint & TAINT_FORCED));
}

static void touch_word(Machine *machine, int64_t address, const Touch *touch) {
    Word *word = find_word(machine, address, true);
    Touch *alike[MOST_ALIKE], *spare = NULL;
    int count = 0, alike_count = 0, most_alike = machine->block->strand_count > 1 ? MOST_ALIKE : 2;
    bool wants_order = !machine->run.reach[touch->event->index].ordered_by;
    if (event_writes(touch->event)) {
        word->written_at = touch->time;
        word->written_by = touch->event;
    }
    for (Touch **link = &word->touches; *link;) {
        Touch *earlier = *link;
        if (wants_order && earlier->thread != touch->thread)
            record_order(machine, earlier, touch);
        // However many reads have followed a write, the next one may be the first to race with it.
        if (count >= (event_writes(earlier->event) ? MOST_TOUCHES_WITH_WRITES : MOST_TOUCHES) ||
            is_obsolete(machine, earlier, address)) {
            *link = earlier->next;
            spare = earlier;
            continue;
        }
        compare_touches(machine, earlier, touch, address);
        if (earlier->event == touch->event && earlier->block == touch->block && earlier->bytes == touch->bytes &&
            earlier->is_unused == touch->is_unused && alike_count < MOST_ALIKE)
            alike[alike_count++] = earlier;
        link = &earlier->next;
        count++;
    }
    machine->work += 2 + count;
    Touch *place = touch_to_replace(machine, alike, alike_count, touch);
    if (!place && alike_count >= most_alike)
        return;
    Touch *next = place ? place->next : word->touches;
    if (!place)
        place = word->touches = spare ? spare : NEW(machine->run.arena, Touch);
    *place = *touch;
    place->next = next;
}

static size_t line_number(int64_t address) {
    return (size_t)(address / LINE + (address >> SHARED_OFFSET_BITS) * 2531) % TOUCHED_LINES;
}

bool is_line_touched(const Machine *machine, int64_t address) {
    return machine->cluster.touched_lines[line_number(address) / 64] >> line_number(address) % 64 & 1;
}

void history_add(Machine *machine, int64_t address, int64_t size, Touch touch) {
    if (address > INT64_MAX / 2)
        return;
    int64_t end = address + size, first = address & ~(int64_t)3;
    if (machine->plan.has_spans && is_shared_address(address)) {
        size_t line = line_number(address);
        machine->cluster.touched_lines[line / 64] |= (uint64_t)1 << line % 64;
    }
    for (int64_t word = first; word < end && word < first + LARGEST_ACCESS; word += 4) {
        int64_t from = address > word ? address - word : 0, to = end < word + 4 ? end - word : 4;
        touch.bytes = (uint8_t)((1 << to) - (1 << from));
        touch_word(machine, word + from, &touch);
    }
}
