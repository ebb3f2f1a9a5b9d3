#include "analyzer/model/verdict/ledger.h"

#include <string.h>

void ledger_enter(Arena *arena, GapList *ledger, Gap gap) {
    FOR_EACH (known, *ledger)
        if (known->cause == gap.cause && known->position.file == gap.position.file &&
            known->position.line == gap.position.line)
            return;
    gap.detail = arena_strdup(arena, gap.detail);
    PUSH(arena, *ledger, gap);
}

Standing standing_of(const Event *event, const Reach *reach) {
    if (!reach->needs_checking)
        return STANDING_HARMLESS;
    if (!reach->is_reached)
        return reach->is_dead ? STANDING_DEAD : STANDING_UNREACHED;
    bool has_place = (event->address && event->kind != EVENT_REGISTER_USE) || event->kind == EVENT_NAMED_BARRIER;
    return has_place && !reach->is_located ? STANDING_ADDRESS_UNKNOWN : STANDING_CHECKED;
}

static const char *name_event(Arena *arena, const Event *event) {
    if (event->address)
        return arena_format(arena, "the access to '%s'", event_subject(event));
    return event->spelling ? arena_format(arena, "'%s'", event->spelling) : "the synchronization";
}

void ledger_enter_events(Arena *arena, GapList *ledger, const Trace *trace, const Sightings *seen) {
    enum { MOST_GAPS = 64 };
    if (seen->is_cut_short)
        ledger_enter(arena, ledger, (Gap){CAUSE_TOO_LARGE, trace->function->position, "it is too large to simulate"});
    for (size_t i = 0; i < trace->events.count && ledger->count < MOST_GAPS; i++) {
        const Event *event = trace->events.items[i];
        Standing standing = standing_of(event, &seen->reach[i]);
        if (standing == STANDING_UNREACHED)
            ledger_enter(arena, ledger,
                         (Gap){CAUSE_UNREACHED, event->site.position,
                               arena_format(trace->arena, "no run reached %s", name_event(trace->arena, event))});
        else if (standing == STANDING_ADDRESS_UNKNOWN)
            ledger_enter(arena, ledger,
                         (Gap){CAUSE_ADDRESS_UNKNOWN, event->site.position,
                               arena_format(trace->arena, "where %s goes could not be worked out",
                                            name_event(trace->arena, event))});
    }
}

void ledger_enter_early_copies(Arena *arena, GapList *ledger, const Trace *trace, const Sightings *seen) {
    FOR_EACH (event, trace->events)
        if (event_is_tensor_copy(*event) && seen->reach[(*event)->index].precedes_dependency_wait)
            ledger_enter(
                arena, ledger,
                (Gap){CAUSE_NOT_MODELLED, (*event)->site.position,
                      "a tensor copy may start before the previous kernel ends, and its map hides the buffer"});
}

const char *ledger_reason(Arena *arena, const GapList *ledger, IrPosition home) {
    if (!ledger->count)
        return "";
    const Gap *gap = &ledger->items[0];
    if (gap->position.file == home.file)
        return arena_format(arena, "line %u: %s", gap->position.line, gap->detail);
    const char *slash = strrchr(gap->position.file->path, '/');
    return arena_format(arena, "%s:%u: %s", slash ? slash + 1 : gap->position.file->path, gap->position.line,
                        gap->detail);
}
