// Remembers who touched each word since the last barrier, and notices when two touches conflict.
#include "analyzer/model/machine/simulator.h"

enum { MOST_TOUCHES = 24, MOST_WORDS_PER_ACCESS = 16, MOST_WORDS_PER_COPY = 1024, MOST_COLLISIONS = 4096 };

static Word *probe(Word *words, size_t capacity, int64_t address) {
    // Neighbouring words stay neighbours in the table, as threads mostly access them in order.
    size_t at = (size_t)(hash_pair((uint64_t)address >> 7, 0) + (((uint64_t)address >> 2) & 31));
    while (words[at & (capacity - 1)].address && words[at & (capacity - 1)].address != address)
        at += 33;
    return &words[at & (capacity - 1)];
}

Word *find_word(Simulator *simulator, int64_t address, bool creates) {
    Run *run = &simulator->run;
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
        simulator->work += 30;
    }
    return word->address ? word : NULL;
}

static Collision *collision_of(Simulator *simulator, const Event *first, const Event *second) {
    Run *run = &simulator->run;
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

static const char *doubt_from(const Event *event) {
    if (event->kind != EVENT_CALL)
        return "a named barrier or a barrier object between them may order them";
    return strcmp(event->spelling, IR_UNREADABLE_CODE)
               ? "a function whose body is not visible is called between them, and may hold a barrier"
               : "code between them could not be read, and may hold a barrier";
}

static bool needs_assumed_rows(const Simulator *simulator, int64_t first_block, int64_t second_block) {
    int64_t row = simulator->grid_dim[0];
    return !simulator->scenario->launch->grid[1] && simulator->reads_block_axis[0] &&
           first_block / row != second_block / row;
}

static Witness witness_of(const Simulator *simulator, const Touch *earlier, const Touch *later, int64_t address) {
    Witness witness = make_witness(simulator, later->event, earlier->thread, later->thread,
                                   earlier->is_guessed || later->is_guessed ? TAINT_GUESS : 0);
    witness.threads[0].block = earlier->block;
    witness.threads[0].round = earlier->round;
    witness.offset = offset_in_window(address);
    const char *doubt = NULL;
    if (earlier->time < simulator->block.doubt_time && earlier->block == later->block)
        doubt = doubt_from(simulator->block.doubt);
    else if ((earlier->taint | later->taint) & TAINT_UNLUCKY && !is_shared_address(address))
        doubt = "it takes a small or special value of an unknown size";
    else if (needs_assumed_rows(simulator, earlier->block, later->block))
        doubt = "the shape of the grid is not known, and one row of blocks is safe";
    else if (earlier->is_unused || later->is_unused)
        doubt = "the thread that reads does not use the value";
    else if (earlier->is_value_guessed && later->is_value_guessed)
        doubt = "both threads may store the same value";
    else if (earlier->event == later->event && later->event->kind == EVENT_STORE &&
             is_guarded_by_search(simulator, later->event))
        doubt = "it takes two threads that find the value searched for, which may be unique";
    if (doubt) {
        witness.certainty = DOUBTFUL;
        witness.doubt = doubt;
    }
    return witness;
}

static void record_collision(Simulator *simulator, const Touch *earlier, const Touch *later, int64_t address) {
    Distance distance = earlier->block != later->block                   ? OTHER_BLOCK
                        : earlier->thread / WARP != later->thread / WARP ? SAME_BLOCK
                                                                         : SAME_WARP;
    Taint taint = earlier->taint | later->taint;
    // Where threads scatter through indices that they worked out together, as a compaction does, a clash more likely
    // shows that the made-up data is impossible.
    bool is_scattered = earlier->taint & later->taint & (is_shared_address(address) ? TAINT_DATA : TAINT_RELAYED) &&
                        earlier->event->kind == EVENT_STORE && later->event->kind == EVENT_STORE;
    bool is_exact = earlier->skew == later->skew && !is_scattered, is_data_indexed = taint & TAINT_DATA;
    bool is_loose =
        is_shared_address(address) && __builtin_popcountll(taint & TAINT_INPUTS) == 1 && !(taint & TAINT_UNLUCKY);
    // Only small indices from memory are sure to stay in the array that they are meant for.
    if (!is_exact && (is_data_indexed ? simulator->scenario->style != STYLE_ROUND : !is_loose))
        return;
    Collision *collision = collision_of(simulator, earlier->event, later->event);
    if (!collision)
        return;
    Witness *known = is_exact ? &collision->conflict.at[distance] : &collision->weak[distance];
    if (known->certainty == CERTAIN)
        return;
    Witness witness = witness_of(simulator, earlier, later, address);
    if (witness.certainty > known->certainty)
        *known = witness;
    if (!is_exact && is_data_indexed) {
        collision->is_data_indexed = true;
        collision->direct = !(earlier->taint & TAINT_DATA) ? earlier->event
                            : !(later->taint & TAINT_DATA) ? later->event
                                                           : NULL;
    }
}

static bool are_both_atomic(const Simulator *simulator, const Touch *first, const Touch *second) {
    const Event *a = first->event, *b = second->event;
    Scope needed = first->block == second->block ? SCOPE_BLOCK : SCOPE_CLUSTER;
    return a->access == ACCESS_ATOMIC && b->access == ACCESS_ATOMIC && a->scope >= needed && b->scope >= needed &&
           !(simulator->counts_as_plain[a->index] && simulator->counts_as_plain[b->index]);
}

// Returns whether the copy is still on its way as far as the later thread can tell.
static bool check_copy(Simulator *simulator, const Touch *copy, const Touch *later, int64_t address) {
    const Block *block = &simulator->block;
    uint32_t awaited = block->copies[copy->thread].awaited;
    uint32_t visible = copy->thread == later->thread                 ? awaited
                       : copy->thread / WARP == later->thread / WARP ? block->copies[copy->thread].published_in_warp
                                                                     : block->copies[copy->thread].published;
    bool is_opaque = copy->time < block->doubt_time && block->doubt->kind == EVENT_OPAQUE_SYNC;
    if (copy->copy_group < visible || is_opaque || !event_reads(later->event) || copy->skew != later->skew)
        return false;
    Witness witness = witness_of(simulator, copy, later, address);
    Thread copier = witness.threads[0];
    witness.threads[0] = witness.threads[1];
    witness.threads[1] = copier;
    record_fault(simulator, (Fault){copy->copy_group < awaited ? FAULT_COPY_UNPUBLISHED : FAULT_COPY_PENDING,
                                    later->event, copy->event, .witness = witness});
    return true;
}

// Returns whether two stores may differ. Their values are computed only once that question comes up.
static bool store_different_values(Simulator *simulator, const Touch *earlier, const Touch *later) {
    if (!earlier->has_value || !later->has_value) {
        if (earlier->skew == later->skew || !((earlier->taint | later->taint) & TAINT_DATA) ||
            later->event->space == SPACE_SHARED) {
            simulator->events[earlier->event->index].wants_value = simulator->events[later->event->index].wants_value =
                true;
            simulator->run.needs_values = true;
        }
        return false;
    }
    if (earlier->value == later->value && earlier->event == later->event)
        simulator->run.reach[later->event->index].repeats_value = true;
    return earlier->value != later->value;
}

static void compare_touches(Simulator *simulator, const Touch *earlier, const Touch *later, int64_t address) {
    const Event *first = earlier->event, *second = later->event;
    bool is_same_block = earlier->block == later->block;
    if (!is_same_block && earlier->skew == later->skew)
        simulator->run.reach[first->index].shares_word_across_blocks =
            simulator->run.reach[second->index].shares_word_across_blocks = true;
    if (!(earlier->bytes & later->bytes) || (first->kind == EVENT_LOAD && second->kind == EVENT_LOAD))
        return;
    if (first->kind == EVENT_ASYNC_COPY && is_same_block && check_copy(simulator, earlier, later, address))
        return;
    if (is_same_block ? are_synchronized(simulator, earlier->thread, earlier->time, later->thread)
                      : earlier->grid_phase != later->grid_phase)
        return;
    if (are_both_atomic(simulator, earlier, later) ||
        (earlier->is_by_everyone && is_same_block && second->kind == EVENT_LOAD))
        return;
    if (!event_reads(first) && !event_reads(second) && !store_different_values(simulator, earlier, later))
        return;
    record_collision(simulator, earlier, later, address);
}

static bool is_obsolete(const Simulator *simulator, const Touch *touch, int64_t address) {
    const Block *block = &simulator->block;
    if (!is_shared_address(address))
        return false;
    if (touch->event->kind == EVENT_ASYNC_COPY && touch->block == block->number)
        return touch->copy_group < block->copies[touch->thread].published;
    return touch->block != block->number || touch->time < block->barrier_time;
}

// Two touches per event and block are enough to show a conflict, if they are by threads far apart.
static Touch *touch_to_replace(Touch *const alike[2], const Touch *touch) {
    for (int i = 0; i < 2; i++)
        if (alike[i] && (alike[i]->thread == touch->thread || alike[i]->time < touch->time))
            return alike[i];
    return alike[1] && alike[0]->thread / WARP == alike[1]->thread / WARP ? alike[0] : NULL;
}

static void touch_word(Simulator *simulator, int64_t address, const Touch *touch) {
    Word *word = find_word(simulator, address, true);
    Touch *alike[2] = {0}, *spare = NULL;
    int count = 0;
    if (event_writes(touch->event))
        word->written_in = touch->block + 1;
    for (Touch **link = &word->touches; *link;) {
        Touch *earlier = *link;
        if (count == MOST_TOUCHES || is_obsolete(simulator, earlier, address)) {
            *link = earlier->next;
            spare = earlier;
            continue;
        }
        compare_touches(simulator, earlier, touch, address);
        if (earlier->event == touch->event && earlier->block == touch->block && earlier->bytes == touch->bytes &&
            earlier->is_unused == touch->is_unused)
            alike[alike[0] != NULL] = earlier;
        link = &earlier->next;
        count++;
    }
    simulator->work += 2 + count;
    Touch *place = touch_to_replace(alike, touch);
    if (!place && alike[1])
        return;
    Touch *next = place ? place->next : word->touches;
    if (!place)
        place = word->touches = spare ? spare : NEW(simulator->run.arena, Touch);
    *place = *touch;
    place->next = next;
}

void history_add(Simulator *simulator, int64_t address, int64_t size, Touch touch) {
    if (address > INT64_MAX / 2)
        return;
    int64_t end = address + size, first = address & ~(int64_t)3;
    int64_t most_words = touch.event->kind == EVENT_ASYNC_COPY ? MOST_WORDS_PER_COPY : MOST_WORDS_PER_ACCESS;
    for (int64_t word = first; word < end && word < first + 4 * most_words; word += 4) {
        int64_t from = address > word ? address - word : 0, to = end < word + 4 ? end - word : 4;
        touch.bytes = (uint8_t)((1 << to) - (1 << from));
        touch_word(simulator, word + from, &touch);
    }
}
