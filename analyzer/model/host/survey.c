// Surveys each host trace, and runs those in which work could be left unordered.
#include "analyzer/model/host/run.h"
#include "analyzer/model/verdict/ledger.h"

enum { FEW_RUNS = 2, MOST_RUNS = 32, MOST_SEEKING_STEPS = 4000000, MOST_METHODS = 16, MOST_HELPERS = 32 };

typedef VECTOR(Survey *) SurveyList;

static bool has_effect(const Api *api, Effect effect) {
    return api && api->effect == effect;
}

static bool creates(const Api *api) {
    return api && api->memory != MEMORY_PAGEABLE && api->memory != MEMORY_CACHED &&
           (api->effect == EFFECT_ALLOCATE || api->effect == EFFECT_PIN || api->effect == EFFECT_CREATE_STREAM ||
            api->effect == EFFECT_CREATE_EVENT);
}

static bool queues_work(const Event *event, const Api *api) {
    return event->kind == EVENT_LAUNCH || has_effect(api, EFFECT_LAUNCH_GRAPH) ||
           (api && api->effect >= EFFECT_TRANSFER && api->effect <= EFFECT_REDUCTION);
}

static bool is_wait(const Api *api) {
    return api && (api->effect >= EFFECT_STREAM_WAIT || api->effect == EFFECT_REDUCTION ||
                   (api->effect == EFFECT_TRANSFER && !api->stream && !api->nodes) ||
                   (api->effect == EFFECT_FREE && api->memory == MEMORY_DEVICE));
}

// Returns how much work no run has reached.
static uint32_t tally_nodes(Survey *survey) {
    const Trace *trace = survey->trace;
    for (size_t i = 0; i < trace->nodes.count; i++) {
        const Event *event = trace->nodes.items[i]->event;
        Tally tally = survey->tally_before[i];
        if (event) {
            const Api *api = survey->apis[event->index];
            tally.work += queues_work(event, api) || creates(api) || has_effect(api, EFFECT_RECORD) ||
                          has_effect(api, EFFECT_ADD_NODE) || has_effect(api, EFFECT_ADD_EDGES);
            tally.waits += is_wait(api);
            tally.unreached += queues_work(event, api) && !survey->visits[i];
        }
        survey->tally_before[i + 1] = tally;
    }
    return survey->tally_before[trace->nodes.count].unreached;
}

static void note_pointers(Arena *arena, Map *passed, const Term *argument) {
    if (argument->base)
        map_put_pointer(arena, passed, argument->base, argument);
    for (uint32_t i = 0; i < argument->cell_count; i++)
        note_pointers(arena, passed, argument->cells[i].value);
}

static bool always_needs_run(const Api *api) {
    switch (api->effect) {
    case EFFECT_ALLOCATE:
    case EFFECT_FREE:
        return api->memory != MEMORY_DEVICE && api->memory != MEMORY_PAGEABLE && api->memory != MEMORY_CACHED;
    case EFFECT_SET_DEVICE:
        return api->device;
    case EFFECT_WORK:
        return api->handle;
    case EFFECT_NOT_MODELLED:
    case EFFECT_HOST_USE:
    case EFFECT_POLL:
    case EFFECT_TRANSFER:
    case EFFECT_PEER_COPY:
    case EFFECT_REDUCTION:
    case EFFECT_CREATE_STREAM:
    case EFFECT_SET_CURRENT_STREAM:
    case EFFECT_STREAM_WAIT:
    case EFFECT_BEGIN_CAPTURE:
    case EFFECT_LAUNCH_GRAPH:
        return true;
    default:
        return false;
    }
}

// Something that is the same for all work in one stream, or NULL if the event queues none.
static const void *stream_key(const Survey *survey, const Event *event, const Api *api) {
    if (has_effect(api, EFFECT_FROM_CALLER))
        return survey;
    if (!queues_work(event, api))
        return NULL;
    Term *stream = api ? argument_at(event, api->stream) : event->arguments.items[IR_LAUNCH_STREAM];
    bool is_current = stream && stream->kind == TERM_RESULT && stream->event->index < survey->trace->events.count &&
                      has_effect(survey->apis[stream->event->index], EFFECT_GET_CURRENT_STREAM);
    return is_current ? (const void *)survey : stream;
}

// Most host functions only launch into one stream, and leave the memory alone.
static bool could_race(Arena *arena, const Survey *survey) {
    const void *only_stream = NULL;
    Map passed = {0};
    bool has_work = false, is_worth_running = false;
    FOR_EACH (at, survey->trace->events) {
        const Event *event = *at;
        const Api *api = survey->apis[event->index];
        const void *stream = stream_key(survey, event, api);
        is_worth_running |= (api && always_needs_run(api)) || event->may_start_early ||
                            (has_effect(api, EFFECT_GET_CURRENT_STREAM) && event->loop &&
                             !loop_is_invariant(event->loop, argument_at(event, api->device))) ||
                            (stream && only_stream && stream != only_stream) ||
                            (event->address && event->address->base &&
                             (event->space == SPACE_GLOBAL || map_get_pointer(&passed, event->address->base)));
        only_stream = stream ? stream : only_stream;
        has_work |= queues_work(event, api) || has_effect(api, EFFECT_NOT_MODELLED) ||
                    (api && api->memory == MEMORY_STREAM_ORDERED);
        if (has_effect(api, EFFECT_ALLOCATE) && api->source && event->result && argument_at(event, api->source)->base)
            note_pointers(arena, &passed, event->result);
        if (queues_work(event, api) || has_effect(api, EFFECT_WORK_USES))
            FOR_EACH (argument, event->arguments)
                note_pointers(arena, &passed, *argument);
    }
    return has_work && is_worth_running;
}

static Survey *begin_survey(Arena *arena, Program *program, Trace *trace) {
    Survey *survey = NEW(arena, Survey);
    *survey = (Survey){program, trace, NEW_ARRAY(arena, const Api *, trace->events.count)};
    FOR_EACH (event, trace->events) {
        if ((*event)->kind == EVENT_CALL)
            survey->apis[(*event)->index] = api_of(&program->context, *event);
        if (!survey->first_from_caller && has_effect(survey->apis[(*event)->index], EFFECT_FROM_CALLER))
            survey->first_from_caller = *event;
    }
    return survey;
}

static void note_ring(Survey *survey, const Term *term) {
    enum { LARGEST_RING = 16 };
    if ((!term_is(term, OP_REMAINDER) && !term_is(term, OP_AND)) || !term_is_constant(term->operands[1]) ||
        !term->latest || term->latest->kind != TERM_CARRIED)
        return;
    uint64_t size = (uint64_t)term->operands[1]->value + term_is(term, OP_AND);
    int *known = &survey->ring_sizes[term->latest->carried->loop->node->id];
    *known = size <= LARGEST_RING && (int)size > *known ? (int)size : *known;
}

static void prepare_runs(Arena *arena, Survey *survey) {
    const Trace *trace = survey->trace;
    if (survey->visits)
        return;
    survey->tally_before = NEW_ARRAY(arena, Tally, trace->nodes.count + 1);
    survey->visits = NEW_ARRAY(arena, uint32_t, trace->nodes.count + 1);
    survey->ring_sizes = NEW_ARRAY(arena, int, trace->nodes.count + 1);
    tally_nodes(survey);
    FOR_EACH (at, trace->terms.all) {
        const Term *term = *at;
        note_ring(survey, term);
        map_put_pointer(arena, &survey->is_trace_term, term, term);
        if (term->kind == TERM_OBJECT)
            map_put_pointer(arena, &survey->address_of, term->object->variable, term);
    }
}

static void run_several(Arena *arena, Survey *survey, int most_runs, RunPurpose purpose) {
    prepare_runs(arena, survey);
    memset(survey->visits, 0, survey->trace->nodes.count * sizeof *survey->visits);
    uint32_t unreached = UINT32_MAX;
    for (int number = 0; number < most_runs && run_trace(survey, number, purpose);) {
        if (++number < FIRST_SEEKING_RUN)
            continue;
        uint32_t before = unreached;
        unreached = tally_nodes(survey);
        if (!unreached || unreached == before || survey->steps > MOST_SEEKING_STEPS)
            break;
    }
}

static bool holds_call(const Survey *survey, bool (*test)(const Api *)) {
    for (size_t i = 0; i < survey->trace->events.count; i++)
        if (test(survey->apis[i]))
            return true;
    return false;
}

static void enter_gap(Survey *survey, Gap gap) {
    if (survey->causes >> gap.cause & 1)
        return;
    survey->causes |= 1U << gap.cause;
    ledger_enter(survey->program->arena, &survey->program->host_gaps, gap);
}

void host_give_up(HostRun *run, IrPosition position, Cause cause, const char *format, ...) {
    if (run->purpose != RUN_TO_CHECK || run->survey->causes >> cause & 1)
        return;
    va_list arguments;
    va_start(arguments, format);
    enter_gap(run->survey, (Gap){cause, position, arena_vformat(run->arena, format, arguments)});
    va_end(arguments);
}

void note_unplaced_launch(Program *program, const Event *launch, const char *why) {
    const IrFunction *kernel = pattern_of(launch->function);
    Gap gap = {CAUSE_STREAM_ORDER, launch->site.position, why};
    if (!map_get_pointer(&program->host->unplaced_launches, kernel))
        map_put_pointer(program->arena, &program->host->unplaced_launches, kernel,
                        arena_copy(program->arena, &gap, sizeof gap));
}

// A class that has such a method leaves it to its user to wait between the others.
static bool only_waits(const Survey *survey) {
    FOR_EACH (event, survey->trace->events)
        if (queues_work(*event, survey->apis[(*event)->index]) ||
            has_effect(survey->apis[(*event)->index], EFFECT_FREE))
            return false;
    return survey->trace->function->role == IR_METHOD && holds_call(survey, is_wait);
}

// Follows a method that returns with work in flight by each method of its class, itself included.
static void run_later_calls(Arena *arena, const SurveyList *surveys, Survey *earlier) {
    uint64_t class = class_of(earlier->trace->function);
    SurveyList methods = {0};
    FOR_EACH (at, *surveys) {
        Survey *other = *at;
        if (!class || class_of(other->trace->function) != class)
            continue;
        if (only_waits(other))
            return;
        if (other->trace->function->role == IR_METHOD && methods.count < MOST_METHODS)
            PUSH(arena, methods, other);
    }
    FOR_EACH (later, methods) {
        prepare_runs(arena, *later);
        run_calls_in_turn(earlier, *later);
    }
}

static bool is_asynchronous_copy(const Survey *survey, const Event *event) {
    const Api *api = survey->apis[event->index];
    return has_effect(api, EFFECT_TRANSFER) && api->stream;
}

// Whether any run has got to that place in the source, through any chain of calls.
static void **reached_flag(Arena *arena, Map *is_reached, const Event *event) {
    uintptr_t key[] = {(uintptr_t)event->site.position.file, event->site.position.offset};
    return map_slot(arena, is_reached, key, sizeof key);
}

static void note_reached_work(Arena *arena, Map *is_reached, Survey *survey) {
    FOR_EACH (event, survey->trace->events)
        if (survey->visits && queues_work(*event, survey->apis[(*event)->index]) && survey->visits[(*event)->node->id])
            *reached_flag(arena, is_reached, *event) = survey;
}

static void run_without_callers(Arena *arena, Map *is_reached, Program *program, IrFunction *function) {
    Trace *trace = trace_build(&program->context, function, true);
    PUSH(program->arena, program->spare_traces, trace);
    Survey *survey = begin_survey(arena, program, trace);
    survey->is_without_callers = true;
    run_several(arena, survey, MOST_RUNS, RUN_TO_CHECK);
    note_reached_work(arena, is_reached, survey);
}

// In a large program, a few runs from the top miss most helpers. One that copies asynchronously is then run on its own.
static void follow_unreached_copies(Arena *arena, const SurveyList *surveys, Map *is_reached) {
    Map is_tried = {0};
    FOR_EACH (at, *surveys) {
        Survey *survey = *at;
        FOR_EACH (event, survey->trace->events) {
            if (!is_asynchronous_copy(survey, *event) || *reached_flag(arena, is_reached, *event))
                continue;
            const Frame *frame = (*event)->site.frame;
            while (frame->function->role == IR_LAMBDA && frame->caller)
                frame = frame->caller;
            if (frame->caller && is_tried.count < MOST_HELPERS && !map_get_pointer(&is_tried, frame->function)) {
                map_put_pointer(arena, &is_tried, frame->function, frame);
                run_without_callers(arena, is_reached, survey->program, frame->function);
            }
            if (!*reached_flag(arena, is_reached, *event))
                enter_gap(survey, (Gap){CAUSE_UNREACHED, (*event)->site.position, "no run got to this copy"});
        }
    }
}

// Most launches that no run gets to are the other arms of a dispatch in one stream. These are the ones that matter.
static void admit_unreached_launches(Arena *arena, Survey *survey, Map *is_reached) {
    Map orders_streams = {0};
    FOR_EACH (event, survey->trace->events)
        if (has_effect(survey->apis[(*event)->index], EFFECT_STREAM_WAIT))
            map_put_pointer(arena, &orders_streams, (*event)->site.frame, survey);
    FOR_EACH (at, survey->trace->events) {
        const Event *event = *at;
        if (event->kind != EVENT_LAUNCH || !event->function || !map_get_pointer(&orders_streams, event->site.frame) ||
            *reached_flag(arena, is_reached, event))
            continue;
        enter_gap(survey, (Gap){CAUSE_UNREACHED, event->site.position, "no run got to this launch"});
        note_unplaced_launch(survey->program, event, "no run of the host code got to this launch");
    }
}

const HostFindings *host_findings(Program *program) {
    if (program->host)
        return program->host;
    program->host = NEW(program->arena, HostFindings);
    Arena *arena = arena_create();
    SurveyList surveys = {0};
    FOR_EACH (trace, program->hosts) {
        Survey *survey = begin_survey(arena, program, *trace);
        PUSH(arena, surveys, survey);
        FOR_EACH (gap, (*trace)->gaps)
            enter_gap(survey, *gap);
        find_first_call_work(arena, survey);
        if (holds_call(survey, creates))
            run_several(arena, survey, FEW_RUNS, RUN_TO_LEARN);
    }
    FOR_EACH (survey, surveys)
        if (could_race(arena, *survey))
            run_several(arena, *survey, MOST_RUNS, RUN_TO_CHECK);
    Map is_reached = {0};
    FOR_EACH (survey, surveys)
        note_reached_work(arena, &is_reached, *survey);
    follow_unreached_copies(arena, &surveys, &is_reached);
    FOR_EACH (survey, surveys)
        admit_unreached_launches(arena, *survey, &is_reached);
    FOR_EACH (survey, surveys)
        if ((*survey)->leaves_work)
            run_later_calls(arena, &surveys, *survey);
    arena_destroy(arena);
    note_unlaunched_dependents(program);
    return program->host;
}

StreamRaceList find_stream_races(Program *program) {
    const HostFindings *findings = host_findings(program);
    FOR_EACH (definition, program->definitions) {
        const Gap *gap = map_get_pointer(&findings->unplaced_launches, (*definition)->function);
        if (gap)
            ledger_enter(program->arena, &(*definition)->gaps, *gap);
    }
    return findings->races;
}
