#include "analyzer/model/verdict/why.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "analyzer/model/trace/print.h"
#include "analyzer/model/verdict/ledger.h"

#include <inttypes.h>

enum { MOST_RUNS = 4, MOST_LINES = 24 };

typedef struct Inquiry {
    Arena *arena;
    const char *path;
    unsigned line;
    FILE *out;
    const Kernel *kernel;
    Map is_told; // instantiations and inlined calls mostly say the same
} Inquiry;

static bool is_on_line(const Inquiry *inquiry, IrPosition position) {
    return position.line <= inquiry->line && inquiry->line <= position.end_line &&
           string_equals(position.file->path, inquiry->path);
}

// A call stands for what happens inside it.
static bool is_asked_about(const Inquiry *inquiry, Site site) {
    for (const Frame *frame = site.frame; frame->caller; frame = frame->caller)
        if (is_on_line(inquiry, frame->call))
            return true;
    return is_on_line(inquiry, site.position);
}

static const char *name_place(const Inquiry *inquiry, IrPosition position) {
    return string_equals(position.file->path, inquiry->path)
               ? arena_format(inquiry->arena, "line %u", position.line)
               : arena_format(inquiry->arena, "%s:%u", path_name(position.file->path), position.line);
}

static const char *name_event(const Inquiry *inquiry, const Event *event) {
    const char *what = event->spelling ? event->spelling : event_writes(event) ? "write" : "read";
    return event->address ? arena_format(inquiry->arena, "the %s of '%s' (%s)", what, event_subject(event),
                                         name_place(inquiry, event->site.position))
                          : arena_format(inquiry->arena, "%s (%s)", event->spelling ? what : "the synchronization",
                                         name_place(inquiry, event->site.position));
}

static const char *name_shape(Arena *arena, const int64_t size[3]) {
    return size[2] > 1   ? arena_format(arena, "%" PRId64 " x %" PRId64 " x %" PRId64, size[0], size[1], size[2])
           : size[1] > 1 ? arena_format(arena, "%" PRId64 " x %" PRId64, size[0], size[1])
                         : arena_format(arena, "%" PRId64, size[0]);
}

static void tell_runs(const Inquiry *inquiry, const Reach *reach, StringList *lines) {
    Arena *arena = inquiry->arena;
    const Sightings *seen = &inquiry->kernel->seen;
    size_t before = lines->count;
    for (size_t i = 0; i < seen->runs.count && lines->count - before < MOST_RUNS; i++) {
        const RunRecord *run = &seen->runs.items[i];
        if (!(reach->runs >> i & 1))
            continue;
        const char *line = arena_format(
            arena, "run with a grid of %s and a block of %s, %s%s%s", name_shape(arena, run->grid_dim),
            name_shape(arena, run->block_dim),
            run->launch ? arena_format(arena, "as launched at %s", name_place(inquiry, run->launch->site.position))
                        : "with no launch in sight",
            *run->inputs ? ", and " : "", run->inputs);
        if (!string_list_contains(lines, line))
            PUSH(arena, *lines, line);
    }
}

static const char *tell_verdict(const Inquiry *inquiry, const Witness *witness) {
    static const char *const names[] = {"harmless", "a note", "a warning"};
    return arena_format(inquiry->arena, "%s%s%s", names[verdict_of(witness->doubts)],
                        witness->doubts ? ", because " : "", doubts_text(inquiry->arena, witness->doubts));
}

static void tell_sightings(const Inquiry *inquiry, const Event *event, StringList *lines) {
    static const char *const distances[] = {"within a warp", "within a block", "between blocks"};
    static const char *const faults[] = {[FAULT_BARRIER_SKIPPED] = "some threads miss it",
                                         [FAULT_BARRIER_AFTER_RETURN] = "some threads return before it",
                                         [FAULT_SLOT_OF_RETURNED] = "a slot of a thread that has returned is read",
                                         [FAULT_MASK_OMITS_CALLER] = "the mask leaves out a caller",
                                         [FAULT_MASK_NAMES_ABSENT] = "the mask names a lane that is not there",
                                         [FAULT_SOURCE_ABSENT] = "a source lane takes no part",
                                         [FAULT_BAD_WIDTH] = "the width is no power of two",
                                         [FAULT_MASK_BY_CHANCE] = "the mask is whichever lanes happen to be together",
                                         [FAULT_COPY_PENDING] = "the memory is still in asynchronous use",
                                         [FAULT_COPY_UNPUBLISHED] = "only another thread has waited for the memory",
                                         [FAULT_WRITE_UNFENCED] = "no proxy fence follows a write",
                                         [FAULT_READ_UNFENCED] = "no proxy fence follows a read",
                                         [FAULT_PEER_NOT_STARTED] = "the other block may not have started",
                                         [FAULT_PEER_EXITED] = "the other block may have exited",
                                         [FAULT_BARRIER_OVERWRITTEN] = "the copy overwrites its own mbarrier",
                                         [FAULT_DEADLOCK] = "the wait never ends",
                                         [FAULT_LEFT_BEHIND] = "the barrier can move on without the wait",
                                         [FAULT_WRONG_PHASE] = "the arrival can fall in the wrong phase"};
    Arena *arena = inquiry->arena;
    StringList told = {0};
    FOR_EACH (conflict, inquiry->kernel->seen.conflicts)
        for (int distance = 0; distance < DISTANCE_COUNT; distance++)
            if ((conflict->first == event || conflict->second == event) && conflict->at[distance].is_seen)
                PUSH(arena, told,
                     arena_format(
                         arena, "conflicts with %s %s: %s",
                         conflict->first == conflict->second
                             ? "itself"
                             : name_event(inquiry, conflict->first == event ? conflict->second : conflict->first),
                         distances[distance], tell_verdict(inquiry, &conflict->at[distance])));
    FOR_EACH (fault, inquiry->kernel->seen.faults)
        if (fault->event == event || fault->other == event) {
            const Event *other = fault->event == event ? fault->other : fault->event;
            PUSH(arena, told,
                 arena_format(arena, "%s%s%s: %s", faults[fault->kind], other ? "; see " : "",
                              other ? name_event(inquiry, other) : "", tell_verdict(inquiry, &fault->witness)));
        }
    const Lock *lock = lock_acquired_by(&inquiry->kernel->sync, event);
    const Witness *lanes = &reach_of(inquiry->kernel, event)->lanes;
    if (lock && lock->is_blocking && lanes->is_seen)
        PUSH(arena, told, arena_format(arena, "lanes of a warp spin here together: %s", tell_verdict(inquiry, lanes)));
    string_list_sort_unique(&told);
    told.count = told.count > MOST_LINES ? MOST_LINES : told.count;
    string_list_extend(arena, lines, &told);
    if (!told.count && event->address)
        PUSH(arena, *lines, "no other thread was seen to touch the same bytes unordered");
}

static const char *tell_standing(const Inquiry *inquiry, const Event *event, const Reach *reach) {
    switch (standing_of(event, reach)) {
    case STANDING_HARMLESS:
        return event->address ? "needs no check: nothing in the kernel can conflict with it"
                              : "needs no check of its own";
    case STANDING_DEAD:
        return "dead code: no thread gets here under any launch in sight";
    case STANDING_UNREACHED:
        return "not checked: no run reached it, and it was not shown to be dead";
    case STANDING_ADDRESS_UNKNOWN:
        return arena_format(inquiry->arena, "not checked: where it goes rests on %s, which was not understood",
                            term_text(inquiry->arena, reach->unknown_part ? reach->unknown_part
                                                      : event->address    ? event->address
                                                                          : event->identifier));
    default:
        return reach->is_unforced ? "checked"
                                  : "checked only by forcing threads here, so whatever it shows is at most a note";
    }
}

static void tell(Inquiry *inquiry, const StringList *lines) {
    const char *text = string_join(inquiry->arena, lines, "\n    ");
    if (!map_get_string(&inquiry->is_told, text))
        (void)fprintf(inquiry->out, "%s\n", text);
    map_put_string(inquiry->arena, &inquiry->is_told, text, text);
}

static void tell_event(Inquiry *inquiry, const Event *event) {
    Arena *arena = inquiry->arena;
    const Reach *reach = reach_of(inquiry->kernel, event);
    StringList lines = {0};
    PUSH(arena, lines,
         arena_format(arena, "in '%s', %s: %s", inquiry->kernel->trace->function->name, name_event(inquiry, event),
                      tell_standing(inquiry, event, reach)));
    if (standing_of(event, reach) == STANDING_CHECKED) {
        tell_runs(inquiry, reach, &lines);
        if (reach->ordered_by)
            PUSH(arena, lines,
                 arena_format(arena, "ordered after %s by %s", name_event(inquiry, reach->ordered_after),
                              name_event(inquiry, reach->ordered_by)));
        FOR_EACH (later, inquiry->kernel->trace->events) {
            const Reach *other = reach_of(inquiry->kernel, *later);
            if (other->ordered_by && (other->ordered_after == event || other->ordered_by == event) &&
                lines.count < MOST_LINES)
                PUSH(arena, lines,
                     other->ordered_by == event
                         ? arena_format(arena, "orders %s after %s", name_event(inquiry, *later),
                                        name_event(inquiry, other->ordered_after))
                         : arena_format(arena, "ordered before %s by %s", name_event(inquiry, *later),
                                        name_event(inquiry, other->ordered_by)));
        }
        tell_sightings(inquiry, event, &lines);
    }
    tell(inquiry, &lines);
}

static void tell_line(Inquiry *inquiry, const char *text) {
    tell(inquiry, &(StringList){&text, 1, 1});
}

static bool holds_line(const Inquiry *inquiry, const IrFunction *function) {
    IrPosition extent = function->position;
    for (const IrStmt *last = function->body; last; last = last->statements.count
                                                               ? last->statements.items[last->statements.count - 1]
                                                           : last->else_branch ? last->else_branch
                                                                               : last->then_branch)
        extent.end_line = last->position.end_line > extent.end_line ? last->position.end_line : extent.end_line;
    return is_on_line(inquiry, extent);
}

// With no event on the line, the trace builder has folded its conditions or its memory away.
static void tell_absence(Inquiry *inquiry, const Program *program) {
    FOR_EACH (kernel, program->kernels)
        FOR_EACH (function, (*kernel)->trace->inlined)
            if (holds_line(inquiry, *function)) {
                tell_line(inquiry, arena_format(inquiry->arena,
                                                "in '%s': no event: the line touches only a thread's own variables, or "
                                                "is dead code under the template arguments and macros in use",
                                                (*function)->name));
                return;
            }
}

void print_why(const Program *program, const char *path, unsigned line, FILE *out) {
    Inquiry inquiry = {arena_create(), path, line, out};
    FOR_EACH (kernel, program->kernels) {
        inquiry.kernel = *kernel;
        FOR_EACH (event, (*kernel)->trace->events)
            if (is_asked_about(&inquiry, (*event)->site) && (*event)->kind != EVENT_STOP)
                tell_event(&inquiry, *event);
    }
    FOR_EACH (definition, program->definitions)
        FOR_EACH (gap, (*definition)->gaps)
            if (gap->cause < CAUSE_UNREACHED && gap->position.line == line &&
                string_equals(gap->position.file->path, path))
                tell_line(&inquiry, arena_format(inquiry.arena, "in '%s': not checked: %s",
                                                 (*definition)->function->name, gap->detail));
    if (!inquiry.is_told.count)
        tell_absence(&inquiry, program);
    arena_destroy(inquiry.arena);
}
