// Asynchronous accesses to whole tiles. They are kept as ranges and not word by word, and compared in both directions:
// a new span with the words and spans before it, and each ordinary access with the spans before it.
#include "analyzer/model/machine/machine.h"

enum { CHUNK = 16, SWIZZLE_ROW = 128, LARGEST_SPAN = 1 << 18 };

struct Span {
    Agent agent;
    int64_t start, bytes, counts[2], strides[2];
    int64_t swizzle_mask;
    int64_t lowest, end; // all of it lies between these
    int64_t round;
    uint32_t time;
    bool is_own_slice; // each issuer has its own address, and this is its shadow less that address
    uint32_t skew;
    Taint taint; // of its address, and what makes its path doubtful
};

static int64_t swizzled(const Span *span, int64_t address) {
    return address ^ (address >> 3 & span->swizzle_mask);
}

static bool holds(const Span *span, int64_t address, int64_t size) {
    if (address >= span->end || address + size <= span->lowest)
        return false;
    int64_t offset = swizzled(span, address) - span->start;
    for (int64_t outer = 0; outer < span->counts[1]; outer++, offset -= span->strides[1]) {
        int64_t last = offset + size - 1, run = span->strides[0] > 0 ? last / span->strides[0] : 0;
        run = run >= span->counts[0] ? span->counts[0] - 1 : run;
        if (last >= 0 && offset < run * span->strides[0] + span->bytes)
            return true;
    }
    return false;
}

// An address that both use, or 0.
static int64_t find_overlap(Machine *machine, const Span *first, const Span *second) {
    int64_t end = first->end < second->end ? first->end : second->end;
    int64_t step = first->bytes < CHUNK || second->bytes < CHUNK ? 4 : CHUNK;
    for (int64_t at = first->lowest > second->lowest ? first->lowest : second->lowest; at < end; at += step) {
        machine->work++;
        if (holds(first, at, 1) && holds(second, at, 1))
            return at;
    }
    return 0;
}

void record_busy(Machine *machine, const Agent *agent, int64_t round, uint32_t time, const Event *event, int thread,
                 int64_t address, Taint taint, Doubts doubts) {
    Witness witness =
        make_witness(machine, event, thread, agent->thread, (taint | machine->strand->control) & TAINT_DOUBTFUL);
    witness.threads[1].block = agent->block->number;
    witness.threads[1].round = round;
    witness.offset = offset_in_window(address);
    witness.doubts |= doubts | doubts_since(machine, agent->block, time) |
                      doubt_if(taint & TAINT_DATA, DOUBT_INDEX_FROM_MEMORY) |
                      doubt_if(agent->phase.barrier && agent->phase.barrier->is_unsure, DOUBT_OPAQUE_SYNC);
    Fault fault = {is_awaited(agent) ? FAULT_COPY_UNPUBLISHED : FAULT_COPY_PENDING, event, agent->event,
                   .witness = witness};
    uint32_t known = clock_time_of_warp(machine->block->known[thread], agent->block, agent->thread);
    if (known > time && (agent->block != machine->block || agent->thread / WARP != thread / WARP))
        fault.handback = machine->run.moments.items[known - 1].event;
    uint32_t key[] = {fault.kind, event->index};
    if (agent->phase.barrier && !map_get(&machine->run.fault_of, key, sizeof key))
        PUSH(machine->trace->arena, fault.waiters,
             describe_waiter(agent->phase.barrier, event, witness.threads[0], agent->phase.phases - 1));
    record_fault(machine, fault);
}

static bool is_own_register(const Machine *machine, const Span *span, int thread) {
    return span->agent.block == machine->block && span->agent.thread / WARP == thread / WARP;
}

void check_against_spans(Machine *machine, const Event *event, const Lanes *address, const Mask *threads) {
    int64_t lowest = INT64_MAX, highest = 0;
    bool is_register = event->kind == EVENT_REGISTER_USE;
    if (!machine->cluster.spans.count || address->taint & TAINT_GUESS)
        return;
    FOR_THREADS (thread, threads) {
        lowest = lane_value(address, thread) < lowest ? lane_value(address, thread) : lowest;
        highest = lane_value(address, thread) > highest ? lane_value(address, thread) : highest;
    }
    machine->work += (int64_t)machine->cluster.spans.count / 4;
    FOR_EACH (at, machine->cluster.spans) {
        const Span *span = *at;
        bool writes = is_register ? event->value != NULL : event_writes(event);
        if (span->lowest - event->size >= highest || span->end <= lowest ||
            (span->agent.event->kind == EVENT_ASYNC_READ && !writes))
            continue;
        const Clock *informed = NULL;
        machine->work += machine->thread_count / 4;
        FOR_THREADS (thread, threads) {
            const Clock *clock = machine->block->known[thread];
            if ((clock && clock == informed) || (is_register && !is_own_register(machine, span, thread)) ||
                !holds(span, lane_value(address, thread), event->size))
                continue;
            if (is_known_done(&span->agent, clock, NULL, -1))
                informed = clock;
            else if (!is_known_done(&span->agent, clock, machine->block, thread)) {
                record_busy(machine, &span->agent, span->round, span->time, event, thread, lane_value(address, thread),
                            span->taint | address->taint, 0);
                break;
            }
        }
    }
}

// Matrix instructions of one issuer run in order, and bulk reductions commute.
static bool are_pipelined(const Span *earlier, const Span *later) {
    const Agent *a = &earlier->agent, *b = &later->agent;
    bool is_same_issuer = a->block == b->block && a->thread == b->thread;
    if (a->event->space == SPACE_LOCAL)
        return true;
    if (a->event->access == ACCESS_ATOMIC && b->event->access == ACCESS_ATOMIC)
        return true;
    return is_same_issuer && a->event->engine == b->event->engine && a->event->engine != ENGINE_BULK;
}

// A matrix has 64 rows at least, so a shorter tile is read together with whatever lies behind it, and those products
// are dropped. Tested by async-copy-wait/padded_operand.cu.
static bool only_pads(const Span *operand, const Span *copy) {
    const Event *read = operand->agent.event;
    return read->kind == EVENT_ASYNC_READ && (read->engine == ENGINE_WGMMA || read->engine == ENGINE_TCGEN) &&
           copy->agent.event->engine == ENGINE_BULK && copy->lowest > operand->start;
}

// A load from tensor memory is over once its registers are used, which they are by the time that the memory is freed.
static bool is_loaded_before_free(const Span *load, const Span *span, const Clock *clock) {
    const Agent *loader = &load->agent, *freer = &span->agent;
    return freer->event->action == FREE_COLUMNS && loader->event->engine == ENGINE_TCGEN_LOAD &&
           ((loader->block == freer->block && loader->thread == freer->thread) ||
            load->time < clock_time(clock, loader->block, loader->thread));
}

static void compare_with_spans(Machine *machine, const Span *span, const Clock *clock) {
    const Agent *agent = &span->agent;
    machine->work += (int64_t)machine->cluster.spans.count / 4;
    FOR_EACH (at, machine->cluster.spans) {
        const Span *earlier = *at;
        if (earlier->lowest >= span->end || earlier->end <= span->lowest ||
            (earlier->agent.event->kind == EVENT_ASYNC_READ && agent->event->kind == EVENT_ASYNC_READ) ||
            are_pipelined(earlier, span) || is_loaded_before_free(earlier, span, clock) ||
            is_known_done(&earlier->agent, clock, agent->block, agent->thread))
            continue;
        int64_t address = find_overlap(machine, earlier, span);
        if (address)
            record_busy(machine, &earlier->agent, earlier->round, earlier->time, agent->event, agent->thread, address,
                        earlier->taint | span->taint,
                        doubt_if(only_pads(earlier, span) || only_pads(span, earlier), DOUBT_PADDED_OPERAND));
    }
}

static bool was_filled_before(const Machine *machine, int64_t address) {
    FOR_EACH (span, machine->cluster.spans)
        if ((*span)->agent.event->kind == EVENT_ASYNC_COPY && holds(*span, address, 1))
            return true;
    return false;
}

// The schedule happened to run the reader first, but what it lacks is the wait for this copy.
static void record_early_read(Machine *machine, const Span *span, const Touch *read, int64_t address) {
    Witness witness = make_witness(machine, span->agent.event, read->thread, span->agent.thread,
                                   machine->strand->control & TAINT_DOUBTFUL);
    witness.threads[0].block = read->block->number;
    witness.threads[0].round = read->round;
    witness.offset = offset_in_window(address);
    witness.doubts |= doubts_of_touch(read) | doubts_since(machine, read->block, read->time) |
                      doubt_if((read->taint | span->taint) & TAINT_DATA, DOUBT_INDEX_FROM_MEMORY);
    record_fault(machine, (Fault){FAULT_COPY_PENDING, read->event, span->agent.event, .witness = witness});
}

static void compare_with_touch(Machine *machine, const Span *span, const Clock *clock, const Word *word,
                               const Touch *touch) {
    const Agent *agent = &span->agent;
    const Event *event = agent->event;
    if (touch->time < machine->cluster.started_at || (event->kind == EVENT_ASYNC_READ && !event_writes(touch->event)))
        return;
    if (event_is_async(touch->event)) {
        Agent copy = {touch->event, touch->block, touch->thread, touch->sequence};
        if (!is_known_done(&copy, clock, agent->block, agent->thread)) {
            record_busy(machine, &copy, touch->round, touch->time, event, agent->thread, word->address,
                        span->taint | touch->taint, 0);
            return;
        }
    } else if ((touch->block != agent->block || touch->thread != agent->thread) &&
               touch->time >= clock_time(clock, touch->block, touch->thread)) {
        Touch own = begin_touch(machine, event, span->taint & ~TAINT_DOUBTFUL);
        own.thread = (int16_t)agent->thread;
        own.skew = touch->taint & TAINT_DATA ? 0 : span->is_own_slice ? span->skew : touch->skew;
        if (!event_writes(touch->event) && word->written_at < machine->cluster.started_at &&
            !was_filled_before(machine, word->address))
            record_early_read(machine, span, touch, word->address);
        else
            record_collision(machine, touch, &own, word->address);
        return;
    }
    if (event_uses_async_proxy(event))
        check_proxies(machine, touch, event, agent->thread, clock, word->address);
}

static void compare_with_words(Machine *machine, const Span *span, const Clock *clock) {
    for (int64_t line = span->lowest - span->lowest % LINE; line < span->end; line += LINE) {
        machine->work += 2;
        if (!is_line_touched(machine, line))
            continue;
        for (int64_t at = line; at < line + LINE; at += 4) {
            const Word *word = holds(span, at, 4) ? find_word(machine, at, false) : NULL;
            for (const Touch *touch = word ? word->touches : NULL; touch; touch = touch->next, machine->work++)
                compare_with_touch(machine, span, clock, word, touch);
        }
        machine->work += LINE / 4;
    }
}

// A span takes the place of the one that the same thread made at the same place: if that one is still busy, so is this.
static void keep_span(Machine *machine, const Span *span) {
    Cluster *cluster = &machine->cluster;
    int64_t key[] = {span->agent.event->index, span->agent.block->rank, span->agent.thread, span->start};
    Span **slot = (Span **)map_slot(machine->run.arena, &cluster->span_of, key, sizeof key);
    if (!*slot) {
        *slot = NEW(machine->run.arena, Span);
        PUSH(machine->run.arena, cluster->spans, *slot);
    }
    **slot = *span;
}

static int64_t value_or(Machine *machine, const Term *term, int thread, int64_t otherwise, Taint *taint) {
    const Lanes *lanes = term ? lanes_of(machine, term) : NULL;
    *taint |= lanes ? lanes->taint & TAINT_GUESS : 0;
    return lanes ? lane_value(lanes, thread) : otherwise;
}

// Returns false if its extent makes no sense.
static bool measure(Machine *machine, Span *span) {
    const Event *event = span->agent.event;
    const Pattern *pattern = event->pattern ? event->pattern : &(Pattern){0};
    int thread = span->agent.thread;
    bool is_box = event->pattern && !pattern->bytes;
    span->bytes = is_box ? size_of_box(machine, event, span->start)
                         : value_or(machine, pattern->bytes, thread, event->size, &span->taint);
    if (span->bytes < 1 || span->bytes > LARGEST_SPAN)
        return false;
    span->lowest = span->start;
    span->end = span->start + span->bytes;
    for (int level = 0; level < 2; level++) {
        span->counts[level] = value_or(machine, pattern->counts[level], thread, 1, &span->taint);
        span->strides[level] = value_or(machine, pattern->strides[level], thread, 0, &span->taint);
        if (span->counts[level] < 1 || span->counts[level] > MOST_THREADS ||
            (uint64_t)span->strides[level] > LARGEST_SPAN)
            return false;
        span->end += (span->counts[level] - 1) * span->strides[level];
    }
    span->swizzle_mask =
        (int64_t)((1 << (value_or(machine, pattern->swizzle, thread, 0, &span->taint) & 3)) - 1) * CHUNK;
    if (span->swizzle_mask) {
        span->lowest -= span->lowest % SWIZZLE_ROW;
        span->end += -span->end & (SWIZZLE_ROW - 1);
    }
    return !(span->taint & TAINT_GUESS) && span->end - span->lowest <= LARGEST_SPAN;
}

// The block whose mbarrier hears of a copy: the destination's own, unless the address names another of its pair.
static void deliver(Machine *machine, Span *span, bool is_multicast) {
    const Event *event = span->agent.event;
    int thread = span->agent.thread;
    Taint taint = 0;
    int64_t barrier = value_or(machine, event->barrier, thread, 0, &taint);
    int64_t bytes = !event->pattern ? event->size : value_or(machine, event->pattern->bytes, thread, -1, &taint);
    if (taint || !is_shared_address(barrier) || !machine->trace->function->is_kernel) {
        doubt_order(machine, DOUBT_OPAQUE_SYNC);
        machine->cluster.sync_doubts |= doubts_of(DOUBT_OPAQUE_SYNC);
        return;
    }
    if (is_multicast) {
        int rank = rank_of_address(span->start), named = rank_of_address(barrier);
        barrier = address_in_rank(barrier, named == machine->block->rank ? rank : (rank & ~1) | (named & 1));
    }
    if (rank_of_address(barrier) >= machine->run.live_blocks)
        return;
    // A copy's read of its source comes first, counts no bytes, and is over with the same phase.
    span->agent.phase =
        deliver_bytes(machine, event, thread, barrier, span->start, event->kind == EVENT_ASYNC_READ ? 0 : bytes);
}

// A made-up size may well run on into the barrier, which says something only if the barrier's place is worked out from
// the same unknowns: `full = buffer + row_bytes; fetch(buffer, row_bytes + scale_bytes, full)`.
static void check_own_barrier(Machine *machine, const Span *span) {
    const Event *copy = span->agent.event;
    const Barrier *barrier = span->agent.phase.barrier;
    if (copy->kind != EVENT_ASYNC_COPY || !barrier || !barrier->init || !holds(span, barrier->address, 1))
        return;
    Taint of_size = copy->pattern && copy->pattern->bytes ? lanes_of(machine, copy->pattern->bytes)->taint : 0;
    Taint of_place = lanes_of(machine, copy->barrier)->taint, taint = of_size | of_place | span->taint;
    if (event_is_tensor_copy(copy) || taint & TAINT_DATA ||
        ((of_size | of_place) & TAINT_INPUTS && !(of_size & of_place & TAINT_INPUTS)))
        return;
    Witness witness = make_witness(machine, copy, span->agent.thread, span->agent.thread, taint & TAINT_DOUBTFUL);
    witness.offset = barrier->address - span->start;
    record_fault(machine, (Fault){FAULT_BARRIER_OVERWRITTEN, copy, barrier->init, .witness = witness});
}

static void issue_span(Machine *machine, Span span, const Clock *clock, bool is_multicast) {
    const Event *event = span.agent.event;
    bool is_shared = event->space == SPACE_SHARED;
    if (event->barrier)
        deliver(machine, &span, is_multicast);
    if (is_shared && (!is_shared_address(span.start) || span.taint & TAINT_GUESS ||
                      !note_remote_access(machine, event, span.agent.thread, span.start, span.agent.phase)))
        return;
    Taint control = machine->strand->control & TAINT_DOUBTFUL;
    if (is_shared)
        note_box_boundary(machine, event->engine == ENGINE_BULK ? span.start : 0);
    if (!measure(machine, &span)) {
        machine->run.reach[event->index].is_located |= span.bytes == 0;
        machine->run.has_overrun |= span.bytes > LARGEST_SPAN;
        machine->run.overrun_taint |= span.bytes > LARGEST_SPAN ? TAINT_INPUTS : 0;
        return;
    }
    span.taint |= control;
    machine->run.reach[event->index].is_located = true;
    if (is_shared) {
        check_own_barrier(machine, &span);
        compare_with_spans(machine, &span, clock);
        compare_with_words(machine, &span, clock);
    }
    keep_span(machine, &span);
}

// Each warp of a warpgroup reads its own rows of the first operand, and all of the second. So for the first, it is
// enough that some warp is ordered after each write.
static bool is_first_of_two_operands(const Machine *machine, const Event *event) {
    const EventList *events = &machine->trace->events;
    const Event *next = event->index + 1 < events->count ? events->items[event->index + 1] : NULL;
    return next && next->kind == EVENT_ASYNC_READ && next->space == SPACE_SHARED && next->engine == ENGINE_WGMMA &&
           next->site.frame == event->site.frame && next->site.position.offset == event->site.position.offset;
}

static const Clock *clock_of_issuer(Machine *machine, const Event *event, int thread) {
    const Clock *clock = machine->block->known[thread];
    int first = thread - thread % WARPGROUP;
    if (event->engine == ENGINE_WGMMA && event->space == SPACE_SHARED && is_first_of_two_operands(machine, event))
        for (int other = first; other < first + WARPGROUP && other < machine->thread_count; other += WARP)
            clock = join_clocks(machine, clock, machine->block->known[other]);
    return clock;
}

void run_span(Machine *machine, const Event *event) {
    const Lanes *address = lanes_of(machine, event->address);
    const Lanes *targets = event->mask ? lanes_of(machine, event->mask) : NULL;
    const Mask *active = &machine->strand->active;
    bool is_by_warp = is_issued_by_warp(event->engine);
    int last = -1;
    if (address->taint & TAINT_GUESS)
        record_unknown_address(machine, event, event->address);
    for (int thread = mask_next(active, 0); thread >= 0;
         thread = mask_next(active, is_by_warp ? (thread / WARP + 1) * WARP : thread + 1)) {
        Span span = {{event, machine->block, thread, issue_operation(machine, event->engine, thread)},
                     lane_value(address, thread),
                     .round = round_of(machine, event),
                     .time = current_time(machine),
                     .is_own_slice = event->engine == ENGINE_BULK && address->spread,
                     .skew = (uint32_t)((uint64_t)lane_shadow(address, thread) - (uint64_t)lane_value(address, thread)),
                     .taint = address->taint & ~(Taint)TAINT_FORCED};
        // The first warp stands for its warpgroup.
        if (event->engine == ENGINE_WGMMA && last >= 0 && last / WARPGROUP == thread / WARPGROUP)
            continue;
        last = thread;
        const Clock *clock = clock_of_issuer(machine, event, thread);
        int64_t start = span.start;
        for (int rank = 0; targets && rank < MOST_CLUSTER_BLOCKS; rank++) {
            span.start = address_in_rank(start, rank);
            if (lane_value(targets, thread) >> rank & 1)
                issue_span(machine, span, clock, true);
        }
        if (!targets)
            issue_span(machine, span, clock, false);
    }
}
