// Turns sightings into bytes and back, with one function for both ways. Each record goes as it is, and is followed by
// the numbers of the events, nodes and terms that it points at.
#include "analyzer/model/search/memo.h"

#include "analyzer/base/codec.h"
#include "analyzer/model/search/search.h"

// A shorter search takes less time than a file does.
enum { LEAST_KEPT_WORK = 100000 };

typedef struct Packer {
    Codec codec; // reads into the trace's arena
    const Trace *trace;
    const LaunchList *launches;
    size_t term_count; // before the search
    bool is_unfit;     // something points at what only the search made
} Packer;

// Writes the number, or reads the one that was written here.
static uint64_t pack_number(Packer *packer, uint64_t number) {
    CODEC_VALUE(&packer->codec, number);
    return number;
}

// The array of a record that has just been packed. A reader gets a new one.
static void *pack_array(Packer *packer, void *items, size_t size) {
    items = packer->codec.is_reading ? arena_alloc(packer->codec.arena, size) : items;
    if (size)
        codec_bytes(&packer->codec, items, size);
    return items;
}

#define PACK_VECTOR(packer, vector)                                                                                    \
    ((vector).capacity = (vector).count,                                                                               \
     (vector).items = pack_array(packer, (vector).items, (vector).count * sizeof *(vector).items))

static void pack_event(Packer *packer, const Event **event) {
    if (*event)
        *event = packer->trace->events.items[pack_number(packer, packer->codec.is_reading ? 0 : (*event)->index)];
}

static void pack_fault(Packer *packer, Fault *fault) {
    pack_event(packer, &fault->event);
    pack_event(packer, &fault->other);
    pack_event(packer, &fault->handback);
    if (fault->branch)
        fault->branch =
            packer->trace->nodes.items[pack_number(packer, packer->codec.is_reading ? 0 : fault->branch->id)];
    PACK_VECTOR(packer, fault->waiters);
    FOR_EACH (waiter, fault->waiters) {
        pack_event(packer, &waiter->event);
        pack_event(packer, &waiter->init);
        pack_event(packer, &waiter->arrival);
    }
}

static void pack_run(Packer *packer, RunRecord *run) {
    size_t launch = 0;
    while (!packer->codec.is_reading && packer->launches->items[launch].event != run->launch)
        launch++;
    run->launch = packer->launches->items[pack_number(packer, launch)].event;
    size_t size = pack_number(packer, packer->codec.is_reading ? 0 : strlen(run->inputs) + 1);
    run->inputs = pack_array(packer, (char *)run->inputs, size);
}

static void pack_reach(Packer *packer, Reach *reach) {
    pack_event(packer, &reach->ordered_after);
    pack_event(packer, &reach->ordered_by);
    if (!reach->unknown_part)
        return;
    size_t id = pack_number(packer, packer->codec.is_reading ? 0 : reach->unknown_part->id);
    packer->is_unfit |= id >= packer->term_count;
    reach->unknown_part = packer->trace->terms.all.items[id];
}

static void pack_sightings(Packer *packer, Sightings *seen) {
    size_t events = packer->trace->events.count;
    CODEC_VALUE(&packer->codec, *seen);
    PACK_VECTOR(packer, seen->conflicts);
    FOR_EACH (conflict, seen->conflicts) {
        pack_event(packer, &conflict->first);
        pack_event(packer, &conflict->second);
    }
    PACK_VECTOR(packer, seen->faults);
    FOR_EACH (fault, seen->faults)
        pack_fault(packer, fault);
    PACK_VECTOR(packer, seen->runs);
    FOR_EACH (run, seen->runs)
        pack_run(packer, run);
    seen->reach = pack_array(packer, seen->reach, events * sizeof *seen->reach);
    for (size_t i = 0; i < events; i++)
        pack_reach(packer, &seen->reach[i]);
}

Sightings search_or_recall(SearchMemo *memo, Trace *trace, const LaunchList *launches, const Sync *sync) {
    if (!memo)
        return search_kernel(trace, launches, sync);
    uint64_t key = hash_pair(memo->tools, key_of_search(trace, launches, sync));
    Arena *scratch = arena_create();
    Text bytes = memo->recall(memo, scratch, key);
    Packer packer = {codec_reader(trace->arena, &bytes), trace, launches, trace->terms.all.count};
    Sightings seen = {0};
    if (pack_number(&packer, 0) == key && !packer.codec.is_damaged) {
        pack_sightings(&packer, &seen);
        memo->recalled++;
    } else {
        seen = search_kernel(trace, launches, sync);
        if (seen.work >= LEAST_KEPT_WORK) {
            packer.codec = codec_writer(scratch);
            pack_number(&packer, key);
            pack_sightings(&packer, &seen);
            if (!packer.is_unfit)
                memo->remember(memo, key, codec_seal(&packer.codec));
        }
    }
    arena_destroy(scratch);
    return seen;
}
