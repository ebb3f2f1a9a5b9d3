// Runs warp collectives: what they order, what they compute, and who is missing from them.
#include "analyzer/model/machine/machine.h"

void reduce_group(const Event *event, const Lanes *value, const Mask *group, Lanes *result) {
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

int tile_size(Machine *machine, const Term *width) {
    int64_t wanted = width ? lane_value(lanes_of(machine, width), mask_next(&machine->strand->active, 0)) : 0;
    int size = 1;
    while (size < MOST_THREADS && (wanted <= 0 || size < wanted))
        size *= 2;
    return size;
}

// One warp's execution of a collective, by the lanes that give the same mask.
typedef struct Meeting {
    Machine *machine;
    const Event *event;
    int first; // the warp's first thread
    uint32_t mask, callers;
    Taint mask_taint;
    const Lanes *value;
    Lanes *result;
} Meeting;

static void report_lanes(const Meeting *meeting, FaultKind kind, uint32_t lanes, Taint taint, const Node *branch) {
    Machine *machine = meeting->machine;
    Witness witness = make_witness(machine, meeting->event, meeting->first + __builtin_ctz(meeting->callers),
                                   meeting->first + __builtin_ctz(lanes),
                                   taint | meeting->mask_taint | (machine->strand->control & TAINT_DOUBTFUL));
    witness.mask = meeting->mask;
    record_fault(machine, (Fault){kind, meeting->event, .branch = branch, .witness = witness});
}

static void check_mask(const Meeting *meeting) {
    const Machine *machine = meeting->machine;
    const Block *block = machine->block;
    int warp = meeting->first / WARP;
    uint32_t live = machine->strand->own.warps[warp] & ~block->returned.warps[warp] & ~block->halted.warps[warp];
    uint32_t absent = meeting->mask & live & ~machine->strand->active.warps[warp];
    const Term *mask = term_without_conversions(meeting->event->mask);
    if (mask->kind == TERM_RESULT && mask->event->action == ACTIVE_MASK && meeting->event->action != WARP_SYNC &&
        meeting->event->guard && meeting->callers & (meeting->callers - 1) &&
        meeting->event->guard->condition->depends_on & (ON_THREAD | ON_EVENT)) {
        int first = mask_next(&machine->strand->active, meeting->first);
        record_fault(meeting->machine,
                     (Fault){FAULT_MASK_BY_CHANCE, meeting->event, mask->event,
                             .witness = make_witness(machine, meeting->event, first,
                                                     mask_next(&machine->strand->active, first + 1), 0)});
    }
    if (meeting->callers & ~meeting->mask)
        report_lanes(meeting, FAULT_MASK_OMITS_CALLER, meeting->callers & ~meeting->mask, 0, NULL);
    else if (absent) {
        const Departure *departure = &block->departures[meeting->first + __builtin_ctz(absent)];
        // Under template arguments that were made up, a role may fall to a warp that another role has split.
        Taint path = machine->trace->function->is_dependent ? machine->strand->control & TAINT_UNLUCKY : 0;
        report_lanes(meeting, FAULT_MASK_NAMES_ABSENT, absent, departure->taint | path, departure->branch);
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
    Machine *machine = meeting->machine;
    const Block *block = machine->block;
    EventPlan *plan = &machine->plan.events[meeting->event->index];
    // Where the size of the block is only assumed, a missing lane says nothing.
    if (!meeting->event->mask ||
        (source >= machine->thread_count && (machine->is_axis_assumed[0] || machine->is_axis_assumed[1])))
        return;
    // A lane in another strand may well be there in time.
    if (source < machine->thread_count && !mask_has(&machine->strand->own, source)) {
        if (meeting->result)
            meeting->result->taint |= TAINT_GUESS;
        return;
    }
    machine->run.has_absent_source = true;
    if (!meeting->result)
        return;
    taint |= source < machine->thread_count && !mask_has(&machine->strand->active, source)
                 ? block->departures[source].taint
                 : 0;
    if (!meeting->result->undefined || !plan->absent_source.is_seen) {
        plan->absent_source = make_witness(machine, meeting->event, thread, source, taint | meeting->mask_taint);
        plan->absent_source.mask = meeting->mask;
    }
    lanes_mark_undefined(machine, meeting->result, thread, meeting->event);
}

static void shuffle(const Meeting *meeting) {
    Machine *machine = meeting->machine;
    const Event *event = meeting->event;
    const Lanes *operand = lanes_of(machine, event->lane),
                *widths = event->width ? lanes_of(machine, event->width) : NULL;
    int64_t width = widths ? lane_value(widths, meeting->first + __builtin_ctz(meeting->callers)) : WARP;
    Taint taint = operand->taint | (widths ? widths->taint : 0);
    if (width < 1 || width > WARP || (width & (width - 1))) {
        Witness witness = make_witness(machine, event, meeting->first, meeting->first, 0);
        witness.offset = width;
        if (widths && !(widths->taint & (TAINT_INPUTS | TAINT_DATA | TAINT_GUESS)))
            record_fault(machine, (Fault){FAULT_BAD_WIDTH, event, .witness = witness});
        taint |= TAINT_GUESS;
        width = WARP;
    }
    // A made-up size or datum is no sensible lane.
    taint |= operand->value != operand->shadow ? TAINT_UNLUCKY : 0;
    uint32_t present = machine->strand->active.warps[meeting->first / WARP] & meeting->mask;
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
            lanes_mark_undefined(machine, meeting->result, thread, meeting->value->undefined_by);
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

// A sync that some named lanes miss is reported as that, and not again as a race.
static void synchronize_lanes(const Meeting *meeting) {
    Machine *machine = meeting->machine;
    int warp = meeting->first / WARP;
    uint32_t named = (meeting->mask_taint & TAINT_GUESS ? UINT32_MAX : meeting->callers | meeting->mask) &
                     machine->block->all.warps[warp];
    if (named & ~machine->strand->own.warps[warp] & ~machine->block->finished.warps[warp])
        doubt_order(machine, DOUBT_OPAQUE_SYNC);
    synchronize(machine, (Mask[]){mask_of_lanes(warp, named)});
}

static void hold_meeting(const Meeting *meeting) {
    const Event *event = meeting->event;
    int warp = meeting->first / WARP;
    Mask group = {0};
    group.warps[warp] = meeting->callers;
    if (event->mask)
        check_mask(meeting);
    if (event->action == WARP_SYNC)
        synchronize_lanes(meeting);
    else if (event_is_shuffle(event))
        shuffle(meeting);
    else if (meeting->result && (event->action == ACTIVE_MASK || event->action == MATCH_ANY))
        match_lanes(meeting, &group);
    else if (meeting->result)
        reduce_group(event, meeting->value, &group, meeting->result);
}

static void meet_in_warp(Meeting meeting, const Lanes *mask) {
    uint32_t waiting = meeting.machine->strand->active.warps[meeting.first / WARP];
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

void run_collective(Machine *machine, const Event *event) {
    const Lanes *mask = event->mask ? lanes_of(machine, event->mask) : NULL;
    Meeting meeting = {machine, event, .mask_taint = mask ? mask->taint : 0};
    // A mask that the caller supplies is taken on trust.
    if (mask && mask->value != mask->shadow && !mask->spread && !(mask->taint & TAINT_DATA))
        meeting.mask_taint |= TAINT_GUESS;
    if (machine->plan.events[event->index].tracks_value && event->value)
        meeting.value = lanes_of(machine, event->value);
    meeting.result = result_begin(machine, event,
                                  (meeting.value ? meeting.value->taint : 0) | (meeting.mask_taint & TAINT_GUESS) |
                                      (event->action == ACTIVE_MASK ? machine->strand->control & TAINT_DOUBTFUL : 0));

    machine->work += machine->thread_count;
    if (event->action == GROUP_VALUE && event->width) {
        int size = tile_size(machine, event->width);
        for (int first = 0; meeting.result && first < machine->thread_count; first += size) {
            Mask tile = mask_of_tile(&machine->strand->active, first, size);
            reduce_group(event, meeting.value, &tile, meeting.result);
        }
    } else
        for (; meeting.first < machine->thread_count; meeting.first += WARP)
            meet_in_warp(meeting, mask);
    result_end(machine, meeting.result);
}
