// Runs barriers and warp collectives: what they order, what they compute, and who is missing from them.
#include "analyzer/model/machine/simulator.h"

void synchronize_block(Simulator *simulator) {
    Block *block = &simulator->block;
    block->barrier_time = ++block->time;
    for (int thread = 0; thread < simulator->thread_count; thread++)
        block->copies[thread].published = block->copies[thread].published_in_warp = block->copies[thread].awaited;
}

bool are_synchronized(const Simulator *simulator, int earlier, uint32_t time, int later) {
    const Block *block = &simulator->block;
    if (earlier == later || time < block->barrier_time)
        return true;
    for (int a = MOST_THREADS + earlier, b = MOST_THREADS + later; block->has_tile_syncs && a; a /= 2, b /= 2)
        if (a == b && time < block->tile_time[a])
            return true;
    return block->has_lane_syncs && earlier / WARP == later / WARP &&
           time < simulator->lane_time[later][earlier % WARP];
}

static void synchronize_tile(Simulator *simulator, int thread, int size) {
    Block *block = &simulator->block;
    block->has_tile_syncs = true;
    block->tile_time[(MOST_THREADS + thread) / size] = block->time;
    block->copies[thread].published_in_warp = block->copies[thread].awaited;
    if (size > WARP)
        block->copies[thread].published = block->copies[thread].awaited;
}

// Each lane learns all that the others knew, so that order carries through a chain of partial syncs.
static void synchronize_lanes(Simulator *simulator, int warp, uint32_t lanes) {
    Block *block = &simulator->block;
    if (!simulator->lane_time)
        simulator->lane_time = arena_alloc(simulator->arena, MOST_THREADS * sizeof *simulator->lane_time);
    block->has_lane_syncs = true;
    uint32_t known[WARP] = {0};
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        int member = __builtin_ctz(rest);
        for (int lane = 0; lane < WARP; lane++)
            if (known[lane] < simulator->lane_time[warp * WARP + member][lane])
                known[lane] = simulator->lane_time[warp * WARP + member][lane];
        known[member] = block->time;
    }
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        int thread = warp * WARP + __builtin_ctz(rest);
        memcpy(simulator->lane_time[thread], known, sizeof known);
        block->copies[thread].published_in_warp = block->copies[thread].awaited;
    }
}

void run_copy_control(Simulator *simulator, const Event *event) {
    const Lanes *pending = event->value ? lanes_of(simulator, event->value) : NULL;
    FOR_THREADS (thread, &simulator->block.active) {
        uint32_t *awaited = &simulator->block.copies[thread].awaited,
                 *committed = &simulator->block.copies[thread].committed;
        // An unknown count is taken to be enough.
        int64_t left = !pending                                    ? *committed - (int64_t)*awaited - 1
                       : pending->taint & ~(Taint)(7 * TAINT_AXIS) ? 0
                                                                   : lane_value(pending, thread);
        if (event->kind == EVENT_ASYNC_COMMIT)
            ++*committed;
        else if (left >= 0 && *committed - left > *awaited)
            *awaited = (uint32_t)(*committed - left);
    }
}

// Gives each thread of a group the value that the whole group computes together.
static void reduce_group(const Event *event, const Lanes *value, const Mask *group, Lanes *result) {
    uint64_t total[2] = {0, 0}, count = 0, ballot = 0;
    int members = 0;
    FOR_THREADS (thread, group) {
        int64_t own[] = {lane_value(value, thread), lane_shadow(value, thread)};
        count += own[0] != 0;
        ballot |= (uint64_t)(own[0] != 0) << (thread % WARP);
        bool replaces = !members++ || (event->action == GROUP_MIN) == (own[0] < (int64_t)total[0]);
        for (int i = 0; i < 2; i++)
            if (event->action == GROUP_SUM || event->action == GROUP_VALUE)
                total[i] +=
                    event->action == GROUP_SUM ? (uint64_t)own[i] : hash_pair((uint64_t)own[0], (uint64_t)own[1]);
            else if (replaces)
                total[i] = (uint64_t)own[i];
    }
    Shape shape = event->result->shape;
    if (event->action == GROUP_VALUE) {
        total[1] = (uint64_t)arbitrary_value(shape, total[0]);
        total[0] = shape_is_integer(shape) ? total[1] % 5 : total[1];
        result->taint |= TAINT_DATA;
    } else if (event->action <= VOTE_BALLOT)
        total[0] = total[1] = event->action == VOTE_ALL     ? count == (uint64_t)members
                              : event->action == VOTE_ANY   ? count != 0
                              : event->action == VOTE_COUNT ? count
                                                            : ballot;
    FOR_THREADS (thread, group) {
        result->value[thread] = wrap_to_shape(shape, total[0]);
        result->shadow[thread] = wrap_to_shape(shape, total[1]);
    }
}

static int tile_size(Simulator *simulator, const Term *width) {
    int64_t wanted = width ? lane_value(lanes_of(simulator, width), mask_next(&simulator->block.active, 0)) : 0;
    int size = 1;
    while (size < MOST_THREADS && (wanted <= 0 || size < wanted))
        size *= 2;
    return size;
}

static Mask threads_of_tile(const Mask *threads, int first, int size) {
    Mask tile = {0};
    for (int thread = mask_next(threads, first); thread >= 0 && thread < first + size;
         thread = mask_next(threads, thread + 1))
        mask_add(&tile, thread);
    return tile;
}

static void check_arrivals(Simulator *simulator, const Event *event) {
    Block *block = &simulator->block;
    Mask gone = mask_union(block->returned, &block->halted);
    Mask absent = mask_without(mask_without(block->all, &gone), &block->active);
    bool is_skipped = !mask_is_empty(&absent);
    if (!is_skipped && mask_is_empty(&block->returned))
        return;
    // The best-founded absence is the one to report.
    int missing = -1;
    FOR_THREADS (thread, is_skipped ? &absent : &block->returned)
        if (missing < 0 || (block->departures[missing].taint & (TAINT_GUESS | TAINT_UNLUCKY)))
            missing = thread;
    const Departure *departure = &block->departures[missing];
    record_fault(simulator, (Fault){is_skipped ? FAULT_BARRIER_SKIPPED : FAULT_BARRIER_AFTER_RETURN, event,
                                    .branch = departure->branch,
                                    .witness = make_witness(simulator, event, mask_next(&block->active, 0), missing,
                                                            departure->taint | (block->control & TAINT_GUESS))});
    if (!is_skipped && !block->barrier_after_return)
        block->barrier_after_return = event;
}

void run_barrier(Simulator *simulator, const Event *event) {
    Block *block = &simulator->block;
    int size = tile_size(simulator, event->width);
    if (event->width && (size <= WARP || size < simulator->thread_count)) {
        block->time++;
        FOR_THREADS (thread, &block->active)
            synchronize_tile(simulator, thread, size);
        return;
    }
    check_arrivals(simulator, event);
    synchronize_block(simulator);
    block->grid_phase += event->scope > SCOPE_BLOCK;
    if (event->value && simulator->events[event->index].tracks_value) {
        const Lanes *value = lanes_of(simulator, event->value);
        Lanes *result = result_begin(simulator, event, value->taint);
        if (result)
            reduce_group(event, value, &block->active, result);
        result_end(simulator, result);
    }
}

// One warp's execution of a collective, by the lanes that give the same mask.
typedef struct Meeting {
    Simulator *simulator;
    const Event *event;
    int first; // the warp's first thread
    uint32_t mask, callers;
    Taint mask_taint;
    const Lanes *value;
    Lanes *result;
} Meeting;

static void report_lanes(const Meeting *meeting, FaultKind kind, uint32_t lanes, Taint taint, const Node *branch) {
    Simulator *simulator = meeting->simulator;
    Witness witness = make_witness(simulator, meeting->event, meeting->first + __builtin_ctz(meeting->callers),
                                   meeting->first + __builtin_ctz(lanes),
                                   taint | meeting->mask_taint | (simulator->block.control & TAINT_GUESS));
    witness.mask = meeting->mask;
    record_fault(simulator, (Fault){kind, meeting->event, .branch = branch, .witness = witness});
}

static void check_mask(const Meeting *meeting) {
    const Block *block = &meeting->simulator->block;
    int warp = meeting->first / WARP;
    uint32_t live = block->all.warps[warp] & ~block->returned.warps[warp] & ~block->halted.warps[warp];
    uint32_t absent = meeting->mask & live & ~block->active.warps[warp];
    if (meeting->callers & ~meeting->mask)
        report_lanes(meeting, FAULT_MASK_OMITS_CALLER, meeting->callers & ~meeting->mask, 0, NULL);
    else if (absent) {
        const Departure *departure = &block->departures[meeting->first + __builtin_ctz(absent)];
        report_lanes(meeting, FAULT_MASK_NAMES_ABSENT, absent, departure->taint, departure->branch);
    }
}

static int source_lane(Action action, int lane, int64_t operand, int width) {
    int start = lane & -width, distance = (int)(operand & (WARP - 1));
    if (action == SHUFFLE_INDEX)
        return start + (distance & (width - 1));
    int source = action == SHUFFLE_UP ? lane - distance : action == SHUFFLE_DOWN ? lane + distance : lane ^ distance;
    return source >= start + width || (source < start && action == SHUFFLE_UP) ? lane : source;
}

static void note_absent_source(const Meeting *meeting, int thread, int source, Taint taint) {
    Simulator *simulator = meeting->simulator;
    const Block *block = &simulator->block;
    EventPlan *plan = &simulator->events[meeting->event->index];
    // Where the size of the block is only assumed, a missing lane says nothing.
    if (!meeting->event->mask ||
        (source >= simulator->thread_count && (simulator->is_axis_assumed[0] || simulator->is_axis_assumed[1])))
        return;
    simulator->run.has_absent_source = true;
    if (!meeting->result)
        return;
    taint |=
        source < simulator->thread_count && !mask_has(&block->active, source) ? block->departures[source].taint : 0;
    if (!meeting->result->undefined || !plan->absent_source.certainty) {
        plan->absent_source = make_witness(simulator, meeting->event, thread, source, taint | meeting->mask_taint);
        plan->absent_source.mask = meeting->mask;
    }
    lanes_mark_undefined(simulator, meeting->result, thread, meeting->event);
}

static void shuffle(const Meeting *meeting) {
    Simulator *simulator = meeting->simulator;
    const Event *event = meeting->event;
    const Lanes *operand = lanes_of(simulator, event->lane),
                *widths = event->width ? lanes_of(simulator, event->width) : NULL;
    int64_t width = widths ? lane_value(widths, meeting->first + __builtin_ctz(meeting->callers)) : WARP;
    Taint taint = operand->taint | (widths ? widths->taint : 0);
    if (width < 1 || width > WARP || (width & (width - 1))) {
        Witness witness = make_witness(simulator, event, meeting->first, meeting->first, 0);
        witness.offset = width;
        if (widths && !(widths->taint & (TAINT_INPUTS | TAINT_DATA | TAINT_GUESS)))
            record_fault(simulator, (Fault){FAULT_BAD_WIDTH, event, .witness = witness});
        taint |= TAINT_GUESS;
        width = WARP;
    }
    // A made-up size or datum is no sensible lane.
    taint |= operand->value != operand->shadow ? TAINT_UNLUCKY : 0;
    uint32_t present = simulator->block.active.warps[meeting->first / WARP] & meeting->mask;
    for (uint32_t rest = meeting->callers; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest), thread = meeting->first + lane;
        int source = meeting->first + source_lane(event->action, lane, lane_value(operand, thread), (int)width);
        if (!(present >> (source % WARP) & 1)) {
            note_absent_source(meeting, thread, source, taint);
            source = thread;
        }
        if (!meeting->result)
            continue;
        meeting->result->value[thread] = lane_value(meeting->value, source);
        meeting->result->shadow[thread] = lane_shadow(meeting->value, source);
        meeting->result->taint |= taint & (TAINT_GUESS | TAINT_DATA);
        if (meeting->value->undefined && mask_has(meeting->value->undefined, source))
            lanes_mark_undefined(simulator, meeting->result, thread, meeting->value->undefined_by);
    }
}

static void match_lanes(const Meeting *meeting, const Mask *group) {
    FOR_THREADS (thread, group) {
        uint32_t peers = 0;
        FOR_THREADS (other, group)
            if (!meeting->value || lane_value(meeting->value, other) == lane_value(meeting->value, thread))
                peers |= 1U << (other % WARP);
        meeting->result->value[thread] = meeting->result->shadow[thread] = peers;
    }
}

static void hold_meeting(const Meeting *meeting) {
    Simulator *simulator = meeting->simulator;
    const Event *event = meeting->event;
    const Block *block = &simulator->block;
    int warp = meeting->first / WARP;
    Mask group = {0};
    group.warps[warp] = meeting->callers;
    if (event->mask)
        check_mask(meeting);
    // A sync that some named lanes miss is reported as that, and not again as a race.
    if (event->action == WARP_SYNC && (!(block->all.warps[warp] & ~meeting->mask) || meeting->mask_taint & TAINT_GUESS))
        FOR_THREADS (thread, &group)
            synchronize_tile(simulator, thread, WARP);
    else if (event->action == WARP_SYNC)
        synchronize_lanes(simulator, warp, (meeting->callers | meeting->mask) & block->all.warps[warp]);
    else if (event_is_shuffle(event))
        shuffle(meeting);
    else if (meeting->result && (event->action == ACTIVE_MASK || event->action == MATCH_ANY))
        match_lanes(meeting, &group);
    else if (meeting->result)
        reduce_group(event, meeting->value, &group, meeting->result);
}

static void meet_in_warp(Meeting meeting, const Lanes *mask) {
    uint32_t waiting = meeting.simulator->block.active.warps[meeting.first / WARP];
    while (waiting) {
        meeting.mask = mask ? (uint32_t)lane_value(mask, meeting.first + __builtin_ctz(waiting)) : UINT32_MAX;
        meeting.callers = waiting;
        for (uint32_t rest = waiting; mask && mask->spread && rest; rest &= rest - 1)
            if ((uint32_t)lane_value(mask, meeting.first + __builtin_ctz(rest)) != meeting.mask)
                meeting.callers &= ~(rest & -rest);
        waiting &= ~meeting.callers;
        hold_meeting(&meeting);
    }
}

void run_collective(Simulator *simulator, const Event *event) {
    Block *block = &simulator->block;
    const Lanes *mask = event->mask ? lanes_of(simulator, event->mask) : NULL;
    Meeting meeting = {simulator, event, .mask_taint = mask ? mask->taint : 0};
    // A mask that the caller supplies is taken on trust.
    if (mask && mask->value != mask->shadow && !mask->spread && !(mask->taint & TAINT_DATA))
        meeting.mask_taint |= TAINT_GUESS;
    if (simulator->events[event->index].tracks_value && event->value)
        meeting.value = lanes_of(simulator, event->value);
    meeting.result = result_begin(simulator, event,
                                  (meeting.value ? meeting.value->taint : 0) | (meeting.mask_taint & TAINT_GUESS) |
                                      (event->action == ACTIVE_MASK ? block->control & TAINT_GUESS : 0));
    block->time += event->action == WARP_SYNC;
    simulator->work += simulator->thread_count;
    if (event->action == GROUP_VALUE && event->width) {
        int size = tile_size(simulator, event->width);
        for (int first = 0; meeting.result && first < simulator->thread_count; first += size) {
            Mask tile = threads_of_tile(&block->active, first, size);
            reduce_group(event, meeting.value, &tile, meeting.result);
        }
    } else
        for (; meeting.first < simulator->thread_count; meeting.first += WARP)
            meet_in_warp(meeting, mask);
    result_end(simulator, meeting.result);
}
