// Surveys each host trace, and runs those in which work could be left unordered.
#include "analyzer/model/host/run.h"

enum { MOST_RUNS = 8 };

static bool is_work(const Event *event, const Api *api) {
    return event->kind == EVENT_LAUNCH ||
           (api && api->memory != MEMORY_PAGEABLE &&
            (api->effect == EFFECT_TRANSFER || api->effect == EFFECT_ALLOCATE || api->effect == EFFECT_CREATE_STREAM ||
             api->effect == EFFECT_CREATE_EVENT || api->effect == EFFECT_RECORD));
}

static bool is_wait(const Api *api) {
    return api && (api->effect >= EFFECT_STREAM_WAIT || (api->effect == EFFECT_TRANSFER && !api->stream) ||
                   (api->effect == EFFECT_FREE && api->memory == MEMORY_DEVICE));
}

static void tally_nodes(Arena *arena, Survey *survey) {
    const Trace *trace = survey->trace;
    survey->tally_before = NEW_ARRAY(arena, Tally, trace->nodes.count + 1);
    for (size_t i = 0; i < trace->nodes.count; i++) {
        const Event *event = trace->nodes.items[i]->event;
        Tally tally = survey->tally_before[i];
        if (event) {
            tally.work += is_work(event, survey->apis[event->index]);
            tally.waits += is_wait(survey->apis[event->index]);
        }
        survey->tally_before[i + 1] = tally;
    }
}

static void note_pointers(Arena *arena, Map *passed, const Term *argument) {
    if (argument->base)
        map_put_pointer(arena, passed, argument->base, argument);
    for (uint32_t i = 0; i < argument->cell_count; i++)
        note_pointers(arena, passed, argument->cells[i].value);
}

// Most host functions only launch into one stream, and leave the memory alone.
static bool could_race(Arena *arena, const Survey *survey) {
    const Term *only_stream = NULL;
    Map passed = {0};
    FOR_EACH (at, survey->trace->events) {
        const Event *event = *at;
        const Api *api = survey->apis[event->index];
        if (api &&
            (api->effect == EFFECT_TRANSFER || api->effect == EFFECT_CREATE_STREAM || api->effect == EFFECT_HOST_USE ||
             api->memory == MEMORY_PINNED || api->memory == MEMORY_MANAGED || api->memory == MEMORY_STREAM_ORDERED))
            return true;
        if (event->address && (event->space == SPACE_GLOBAL || map_get_pointer(&passed, event->address->base)))
            return true;
        if (event->kind != EVENT_LAUNCH)
            continue;
        const Term *stream = event->arguments.items[IR_LAUNCH_STREAM];
        if (only_stream && stream != only_stream)
            return true;
        only_stream = stream;
        FOR_EACH (argument, event->arguments)
            note_pointers(arena, &passed, *argument);
    }
    return false;
}

static void run_survey(Arena *arena, Survey *survey) {
    const Trace *trace = survey->trace;
    survey->apis = NEW_ARRAY(arena, const Api *, trace->events.count);
    FOR_EACH (event, trace->events)
        if ((*event)->kind == EVENT_CALL)
            survey->apis[(*event)->index] = api_of(&survey->program->context, *event);
    if (!could_race(arena, survey))
        return;
    tally_nodes(arena, survey);
    survey->visits = NEW_ARRAY(arena, uint32_t, trace->nodes.count);
    FOR_EACH (at, trace->terms.all) {
        const Term *term = *at;
        map_put_pointer(arena, &survey->is_trace_term, term, term);
        if (term->kind == TERM_OBJECT)
            map_put_pointer(arena, &survey->address_of, term->object->variable, term);
    }
    for (int number = 0; number < MOST_RUNS && run_trace(survey, number);)
        number++;
}

StreamRaceList find_stream_races(Program *program) {
    StreamRaceList races = {0};
    Map footprints = {0};
    FOR_EACH (trace, program->hosts) {
        Arena *arena = arena_create();
        run_survey(arena, &(Survey){program, *trace, .footprints = &footprints, .races = &races});
        arena_destroy(arena);
    }
    return races;
}
