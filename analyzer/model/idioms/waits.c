// Recognises waits, locks and observations in one trace.
#include "analyzer/model/idioms/idioms.h"

bool only_reads(const Event *event) {
    if (event->kind != EVENT_ATOMIC)
        return event->kind == EVENT_LOAD;
    if (event->action == ATOMIC_COMPARE_EXCHANGE)
        return event->expected == event->value;
    return event->action != ATOMIC_EXCHANGE && event->action != ATOMIC_AND && term_is_constant(event->value) &&
           event->value->value == 0;
}

bool event_releases(const Trace *trace, const Event *arrival) {
    for (uint32_t i = arrival->index; !(arrival->order & ORDER_RELEASE) && i-- > 0;) {
        const Event *event = trace->events.items[i];
        if (event->kind == EVENT_FENCE && event->order & ORDER_RELEASE && event->action != FENCE_MBARRIER_INIT)
            return true;
        if (event_writes(event))
            break;
    }
    return arrival->order & ORDER_RELEASE;
}

// Tries to take a word by putting a fixed mark in it. A retry loop differs in that its operands follow the word.
static bool is_claim(const Event *event) {
    bool marks =
        event->action == ATOMIC_COMPARE_EXCHANGE || event->action == ATOMIC_EXCHANGE || event->action == ATOMIC_OR;
    if (!marks || only_reads(event) || (event->action == ATOMIC_EXCHANGE && event->value->latest))
        return false;
    return !event->expected || !event->expected->latest;
}

static bool counts(const Event *event) {
    return event->action == ATOMIC_ADD || event->action == ATOMIC_SUBTRACT || event->action == ATOMIC_INCREMENT ||
           event->action == ATOMIC_DECREMENT;
}

// A semaphore is taken by counting, in a loop that does nothing else but take the count back.
static bool is_claim_by_count(const Trace *trace, const Event *event) {
    if (!counts(event) || !event->loop || only_reads(event) || !term_is_constant(event->value))
        return false;
    bool takes_back = false;
    for (uint32_t i = event->loop->first_event; i < event->loop->end_event; i++) {
        const Event *other = trace->events.items[i];
        if (other->address && other->place != event->place)
            return false;
        takes_back |= counts(other) && (other->action != event->action || other->value != event->value);
    }
    // A loop that counts until it passes a bound uses the count up.
    const Guard *exit = event->loop->exits.count ? event->loop->exits.items[0]->guard : NULL;
    return takes_back || (exit && term_is(exit->condition, OP_EQUAL));
}

static bool entails(const Term *condition, bool truth, const Term *part, bool part_truth) {
    if (term_is(part, OP_NOT))
        return entails(condition, truth, part->operands[0], !part_truth);
    if (term_is(condition, OP_NOT))
        return entails(condition->operands[0], !truth, part, part_truth);
    if (condition->shape.form == FORM_BOOL && term_is(condition, truth ? OP_AND : OP_OR))
        return entails(condition->operands[0], truth, part, part_truth) ||
               entails(condition->operands[1], truth, part, part_truth);
    return condition == part && truth == part_truth;
}

// Unlike a retry loop, this one goes on until the word's value allows a swap: a lock bit, or a count of readers.
static bool is_claim_when_free(const Event *swap) {
    const Loop *loop = swap->loop;
    if (!swap->expected || !loop || loop->exits.count != 1 || swap->guard == loop->guard)
        return false;
    const Term *test = swap->guard->condition, *old = term_without_conversions(swap->expected);
    if (old->kind != TERM_RESULT || test->latest != old || old->event->place != swap->place)
        return false;
    for (const Guard *guard = loop->exits.items[0]->guard; guard && guard != loop->guard; guard = guard->outer)
        if (entails(guard->condition, true, test, true))
            return true;
    return false;
}

// `while (true) if (*count == all) { *count = 0; break; }` readies the word for its next use.
static bool clears_on_exit(const Loop *loop, const Event *read, const Event *write) {
    bool is_on_exit = false;
    FOR_EACH (exit, loop->exits)
        is_on_exit |= write->guard && write->guard != read->guard && (*exit)->guard &&
                      (*exit)->guard->condition == write->guard->condition;
    return is_on_exit && read->access >= ACCESS_VOLATILE && write->kind == EVENT_STORE &&
           term_is_constant(write->value) && write->value->value == 0;
}

static bool changes_word_itself(const Trace *trace, const Loop *loop, const Event *read) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *other = trace->events.items[i];
        if (other->kind == EVENT_CALL && read->access < ACCESS_VOLATILE)
            return true;
        if (other == read || !event_writes(other) || only_reads(other) || !same_word(other, read) || is_claim(read) ||
            clears_on_exit(loop, read, other))
            continue;
        if (other->kind == EVENT_STORE && other->access < ACCESS_VOLATILE && read->access < ACCESS_VOLATILE)
            return true;
        if (other->place == read->place && (other->expected || guard_implies(read->guard, other->guard) ||
                                            (other->guard && other->guard->outer == read->guard &&
                                             term_depends_on_event(trace->arena, other->guard->condition, read))))
            return !other->expected || !is_claim(other) || read->access >= ACCESS_VOLATILE;
    }
    return false;
}

static TermList conditions_of_exit(Arena *arena, const Loop *loop, const Node *exit) {
    TermList conditions = {0};
    for (const Guard *guard = exit->guard; guard && guard != loop->guard; guard = guard->outer)
        PUSH(arena, conditions, guard->condition);
    return conditions;
}

static const Wait *wait_on(const Sync *sync, const Event *read) {
    FOR_EACH (wait, sync->waits)
        if (wait->read == read)
            return wait;
    return NULL;
}

static bool rereads_a_word(const Trace *trace, const Loop *loop) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = trace->events.items[i];
        if (event->loop == loop && event_reads(event) && stays_in_place(trace, loop, event))
            return true;
    }
    return false;
}

static bool finds_polled_word(const Trace *trace, const Sync *sync, size_t first_wait, const Event *load) {
    for (size_t i = first_wait; i < sync->waits.count; i++)
        if (term_depends_on_event(trace->arena, sync->waits.items[i].read->address, load))
            return true;
    return false;
}

// The thread's own count is what it compares the flag with, and no flag itself. See early-signal/semaphores.cu:
//
//     *expected += 1;
//     while (arrived.load() < *expected) {}
static bool is_own_target(const Trace *trace, const Event *read, const Sources *sources) {
    bool has_flag = false;
    FOR_EACH (other, sources->reads)
        has_flag |= (*other)->access >= ACCESS_VOLATILE;
    for (uint32_t i = read->loop->first_event; has_flag && read->access < ACCESS_VOLATILE && i-- > 0;) {
        const Event *earlier = trace->events.items[i];
        if (event_writes(earlier))
            return earlier->kind == EVENT_STORE && earlier->guard == read->loop->guard && same_word(earlier, read);
    }
    return false;
}

static void find_waits_in(Trace *trace, Sync *sync, const Loop *loop) {
    size_t first = sync->waits.count;
    bool has_other_exit = false;
    int accesses = 0;
    FOR_EACH (exit, loop->exits) {
        TermList conditions = conditions_of_exit(trace->arena, loop, *exit);
        Sources sources = sources_of(trace, loop, &conditions);
        has_other_exit |= sources.advances;
        FOR_EACH (at, sources.reads) {
            const Event *read = *at;
            bool is_shared_word = read->space == SPACE_GLOBAL || read->space == SPACE_SHARED;
            if (!is_shared_word || read->loop != loop || wait_on(sync, read) || is_own_target(trace, read, &sources))
                has_other_exit |= read->loop != loop && read->kind == EVENT_ATOMIC;
            else if (is_claim_by_count(trace, read) || is_claim_when_free(read) ||
                     ((only_reads(read) || is_claim(read)) && !changes_word_itself(trace, loop, read)))
                PUSH(trace->arena, sync->waits, (Wait){loop, read, *exit});
            else
                has_other_exit |= read->space == SPACE_GLOBAL || read->kind == EVENT_ATOMIC;
        }
    }
    for (uint32_t i = loop->first_event; i < loop->end_event; i++)
        accesses += trace->events.items[i]->address && !finds_polled_word(trace, sync, first, trace->events.items[i]);
    for (size_t i = first; i < sync->waits.count; i++) {
        sync->waits.items[i].has_other_exit = has_other_exit;
        sync->waits.items[i].is_idle = accesses <= (int)(sync->waits.count - first);
    }
}

// A loop that only reads an array anew until it likes what it finds waits for every word of it.
static void find_repeated_scan(Trace *trace, Sync *sync, const Loop *loop) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = trace->events.items[i];
        if ((!only_reads(event) && event->kind != EVENT_FENCE) || wait_on(sync, event))
            return;
    }
    if (loop->exits.count != 1)
        return;
    TermList conditions = conditions_of_exit(trace->arena, loop, loop->exits.items[0]);
    EventList reads = reads_repeated_by(trace, loop, &conditions);
    FOR_EACH (read, reads)
        if ((*read)->loop != loop && ((*read)->space == SPACE_GLOBAL || (*read)->space == SPACE_SHARED))
            PUSH(trace->arena, sync->waits, (Wait){loop, *read, loop->exits.items[0], .is_idle = true});
}

static bool gives_back(const Trace *trace, const Event *acquire, const Wait *wait, const Event *write) {
    if (!event_writes(write) || only_reads(write) || write->place != acquire->place)
        return false;
    bool is_after_wait = wait && !loop_contains(wait->loop, write);
    if (counts(acquire) && !only_reads(acquire))
        return is_after_wait && (write->action != acquire->action || write->value != acquire->value);
    // A word that holds data while it is free gets its new value after the wait.
    if (acquire->action == ATOMIC_EXCHANGE)
        return term_is_constant(write->value)
                   ? write->value != acquire->value
                   : is_after_wait && term_depends_on_event(trace->arena, write->value, acquire);
    // Another attempt at the same lock is no release.
    return write->value != acquire->value || only_reads(acquire) || write->action == ATOMIC_SUBTRACT ||
           write->action == ATOMIC_XOR || write->action == ATOMIC_OTHER;
}

// The releases that end the critical section, one for each path out of it.
static EventList find_releases(const Trace *trace, const Event *acquire, const Wait *wait) {
    EventList releases = {0};
    for (size_t i = acquire->index + 1; i < trace->events.count; i++) {
        Event *write = trace->events.items[i];
        bool is_reachable = gives_back(trace, acquire, wait, write) && !guards_exclude(acquire->guard, write->guard);
        FOR_EACH (earlier, releases)
            is_reachable = is_reachable && guards_exclude((*earlier)->guard, write->guard);
        if (is_reachable)
            PUSH(trace->arena, releases, write);
    }
    return releases;
}

// A ticket lock waits for a word to show the number that the thread has drawn, or the thread's own index.
static bool waits_for_own_ticket(const Trace *trace, const Wait *wait) {
    if (wait->exit->guard && term_is(wait->exit->guard->condition, OP_EQUAL) &&
        wait->exit->guard->condition->depends_on & ON_THREAD && !(wait->read->address->depends_on & ON_THREAD) &&
        wait->read->space == SPACE_GLOBAL)
        return true;
    TermList results =
        wait->exit->guard ? term_collect(trace->arena, wait->exit->guard->condition, TERM_RESULT) : (TermList){0};
    FOR_EACH (result, results)
        if ((*result)->event->kind == EVENT_ATOMIC && !loop_contains(wait->loop, (*result)->event) &&
            !same_word((*result)->event, wait->read) && !only_reads((*result)->event))
            return true;
    return false;
}

static bool is_release(const Sync *sync, const Event *event) {
    FOR_EACH (lock, sync->locks)
        FOR_EACH (release, lock->releases)
            if (*release == event)
                return true;
    return false;
}

// The winner of a single try does the work and leaves a third value in the word, for which the losers wait.
static bool is_election(const Sync *sync, const Lock *lock) {
    const Event *acquire = lock->acquire, *release = lock->releases.items[0];
    if (!acquire->expected || release->value == acquire->expected || !term_is_constant(release->value))
        return false;
    FOR_EACH (wait, sync->waits)
        if (only_reads(wait->read) && same_word(wait->read, acquire))
            return true;
    return false;
}

static void find_locks(Trace *trace, Sync *sync) {
    FOR_EACH (at, trace->events) {
        const Event *acquire = *at;
        if (acquire->access < ACCESS_VOLATILE || (acquire->space != SPACE_GLOBAL && acquire->space != SPACE_SHARED))
            continue;
        const Wait *wait = wait_on(sync, acquire);
        bool takes_word =
            is_claim(acquire) || (wait && (is_claim_by_count(trace, acquire) || is_claim_when_free(acquire) ||
                                           waits_for_own_ticket(trace, wait)));
        if (!takes_word || is_release(sync, acquire))
            continue;
        Lock lock = {acquire, wait, .releases = find_releases(trace, acquire, wait)};
        if (!lock.releases.count || (!wait && !is_guarded_by(trace, lock.releases.items[0], acquire)))
            continue;
        if (!wait && is_election(sync, &lock))
            continue;
        lock.is_blocking = wait && !loop_contains(wait->loop, lock.releases.items[0]);
        PUSH(trace->arena, sync->locks, lock);
    }
}

bool lock_is_held(const Lock *lock, const Event *event) {
    if (event->index <= lock->acquire->index || (lock->is_blocking && loop_contains(lock->wait->loop, event)))
        return false;
    FOR_EACH (release, lock->releases)
        if (event->index < (*release)->index && !guards_exclude(event->guard, (*release)->guard))
            return true;
    return false;
}

const Lock *lock_acquired_by(const Sync *sync, const Event *event) {
    FOR_EACH (lock, sync->locks)
        if (lock->acquire == event)
            return lock;
    return NULL;
}

static bool is_on_lock_word(const Sync *sync, const Event *event) {
    FOR_EACH (lock, sync->locks)
        if (lock->acquire->place == event->place)
            return true;
    return false;
}

static bool is_zero(const Term *term) {
    return term_is_constant(term) && term->value == 0;
}

static bool find_ticket_test(TermWalk *walk, Term *term) {
    const Event **ticket = walk->context;
    bool is_test = term_is(term, OP_EQUAL) || (term_is(term, OP_LESS) && term->depends_on & ON_GRID_SIZE);
    if (*ticket && is_test && term_depends_on_event(walk->arena, term, *ticket)) {
        // Drawing the first ticket shows nothing about the others.
        bool is_first =
            is_zero(term->operands[1]) && term_without_conversions(term->operands[0]) == (*ticket)->result &&
            ((*ticket)->action == ATOMIC_INCREMENT || ((*ticket)->action == ATOMIC_ADD && (*ticket)->value->value > 0));
        *ticket = is_first ? *ticket : NULL;
    }
    return *ticket != NULL;
}

// Is the count, as drawn or as relayed to the test, used as an index?
static bool numbers_a_slot(const Trace *trace, const Event *count, const Term *test) {
    const Event *relay = test->latest && test->latest->kind == TERM_RESULT ? test->latest->event : count;
    for (size_t i = count->index + 1; i < trace->events.count; i++) {
        Term *place = trace->events.items[i]->place;
        TermList results = place && place->latest ? term_collect(trace->arena, place, TERM_RESULT) : (TermList){0};
        FOR_EACH (result, results)
            if ((*result)->event == count || same_word((*result)->event, relay))
                return true;
    }
    return false;
}

// Threads climb a tree: the first to reach a node stops, and the second goes on with the results of both.
static bool stops_first_arrival(const Event *count, const Node *branch) {
    const Term *test = term_without_not(branch->condition);
    const Node *first_arm = term_is(branch->condition, OP_NOT) ? branch->otherwise.first : branch->body.first;
    return count->loop && !loop_is_invariant(count->loop, count->address) && term_is(test, OP_EQUAL) &&
           is_zero(test->operands[1]) && term_without_conversions(test->operands[0]) == count->result && first_arm &&
           first_arm->target;
}

// A count that is only compared, here or after it is relayed, tells a thread that it is the last.
static bool is_ticket(const Trace *trace, const Event *read, const Node *branch) {
    if (!counts(read) || only_reads(read) || read->value->depends_on & (ON_EVENT | ON_LOOP))
        return false;
    if (stops_first_arrival(read, branch))
        return true;
    const Event *untested = read;
    TermWalk walk = {trace->arena, find_ticket_test, (void *)&untested};
    term_walk(&walk, branch->condition);
    for (size_t i = read->index + 1; i < trace->events.count && trace->events.items[i]->node->id < branch->id; i++) {
        const Event *relay = trace->events.items[i];
        if (relay->space == SPACE_SHARED || !relay->address) {
            term_walk(&walk, relay->value);
            term_walk(&walk, relay->guard && relay->kind == EVENT_STORE ? relay->guard->condition : NULL);
        }
    }
    // The number itself may be what is relayed.
    const Term *test = branch->condition;
    while (test->shape.form == FORM_BOOL && (term_is(test, OP_NOT) || term_is(test, OP_AND) || term_is(test, OP_OR)))
        test = test->operands[!test->operands[0]->latest];
    if (!untested || (term_is(test, OP_EQUAL) && test->depends_on & ON_GRID_SIZE))
        return true;
    bool is_comparison = term_is(test, OP_LESS) || term_is(test, OP_EQUAL);
    return is_comparison && !read->loop && !is_zero(test->operands[1]) && !numbers_a_slot(trace, read, test);
}

static void find_tests(Trace *trace, Sync *sync) {
    FOR_EACH (at, trace->nodes) {
        const Node *branch = *at;
        if (!branch->condition || !branch->condition->latest)
            continue;
        TermList condition = {&((Node *)branch)->condition, 1, 1};
        Sources sources = sources_of(trace, NULL, &condition);
        FOR_EACH (found, sources.reads) {
            const Event *read = *found;
            if (read->access < ACCESS_VOLATILE || read->space == SPACE_LOCAL || wait_on(sync, read) ||
                is_on_lock_word(sync, read))
                continue;
            bool is_test = only_reads(read) && (read->space == SPACE_GLOBAL || read->access == ACCESS_ATOMIC);
            if (is_test || is_ticket(trace, read, branch))
                PUSH(trace->arena, sync->observations,
                     (Observation){is_test ? OBSERVED_BY_TEST : OBSERVED_BY_TICKET, read, NULL, branch->condition,
                                   branch});
        }
    }
}

// A wait that compares two counters of one queue, and may give up, hands no data over.
static bool waits_for_room(const Sync *sync, const Wait *wait) {
    FOR_EACH (other, sync->waits)
        if (wait->has_other_exit && other->exit == wait->exit &&
            other->read->address->base == wait->read->address->base && !same_word(other->read, wait->read))
            return true;
    return false;
}

void find_synchronization(Trace *trace, Sync *sync) {
    sync->is_split_update = NEW_ARRAY(trace->arena, bool, trace->events.count);
    bool has_strong_read = false;
    find_places(trace);
    find_users_of_loads(trace);
    FOR_EACH (at, trace->events) {
        const Event *event = *at, *read = event->access == ACCESS_ATOMIC ? read_of_update(trace, event) : NULL;
        has_strong_read |= event_reads(event) && (event->access == ACCESS_ATOMIC ||
                                                  (event->access == ACCESS_VOLATILE && event->space == SPACE_GLOBAL));
        if (read && read->access == ACCESS_ATOMIC)
            sync->is_split_update[read->index] = sync->is_split_update[event->index] = true;
    }
    FOR_EACH (loop, trace->loops)
        if (rereads_a_word(trace, *loop))
            find_waits_in(trace, sync, *loop);
    FOR_EACH (loop, trace->loops)
        find_repeated_scan(trace, sync, *loop);
    find_locks(trace, sync);
    FOR_EACH (wait, sync->waits)
        if (!is_on_lock_word(sync, wait->read) && !waits_for_room(sync, wait))
            PUSH(trace->arena, sync->observations,
                 (Observation){OBSERVED_BY_WAIT, wait->read, wait, .branch = wait->loop->node});
    if (has_strong_read)
        find_tests(trace, sync);
}

bool follows_observation(const Observation *observation, const Event *event) {
    if (event->index <= observation->read->index)
        return false;
    if (observation->wait)
        return !loop_contains(observation->wait->loop, event) ||
               guard_implies(event->guard, observation->wait->exit->guard);
    return guard_tests(event->guard, observation->condition);
}

static bool evaluate_with(const Term *term, const Term *result, int64_t read, int64_t *value, int depth) {
    int64_t operands[2] = {0};
    if (term == result || term_is_constant(term) || (term->kind == TERM_CARRIED && term->carried->next == result)) {
        *value = term_is_constant(term) ? term->value : read;
        return true;
    }
    if (term->kind != TERM_OPERATION || depth == 0)
        return false;
    for (int i = 0; i < 2 && term->operands[i]; i++)
        if (!evaluate_with(term->operands[i], result, read, &operands[i], depth - 1))
            return false;
    *value = arithmetic_apply(term->operation, term->shape, term->operands[0]->shape, operands[0], operands[1]);
    return true;
}

bool may_end_wait(const Wait *wait, const Event *write) {
    enum { DEEPEST_TEST = 8 };
    int64_t ends;
    if (write == wait->read || only_reads(write))
        return false;
    bool sets_constant =
        (write->kind == EVENT_STORE || write->action == ATOMIC_EXCHANGE) && term_is_constant(write->value);
    if (sets_constant && wait->exit->guard &&
        evaluate_with(wait->exit->guard->condition, wait->read->result, write->value->value, &ends, DEEPEST_TEST))
        return ends;
    return write->place != wait->read->place || !clears_on_exit(wait->loop, wait->read, write);
}
