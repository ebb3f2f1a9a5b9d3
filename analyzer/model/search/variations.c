// For code that the solver cannot reach and that hangs when it is forced, as a consumer's loop does without its
// producer's. The run that came nearest is repeated with some of the values that steer it drawn anew. The draws are
// hashes, so they are the same every time. Tested by barrier-deadlock/reached_by_variation.cu.
#include "analyzer/model/search/explorer.h"

enum { MOST_VARIATIONS = 128 };

// The inputs and the data that decide whether, and where, an event happens.
typedef struct Steering {
    Machine *machine;
    TermList values;
} Steering;

static void walk_guard(TermWalk *walk, const Guard *guard) {
    for (; guard; guard = guard->outer)
        term_walk(walk, guard->condition);
}

// What one thread works out may reach another through a shuffle or through memory.
static void walk_result(TermWalk *walk, Term *result) {
    Steering *steering = walk->context;
    const Plan *plan = &steering->machine->plan;
    const Event *event = result->event;
    const EventList *stores = event->address ? map_get_pointer(&plan->stores_of_base, event->address->base) : NULL;
    if (event->kind == EVENT_LOAD && !plan->events[event->index].is_watched && shape_is_integer(result->shape))
        PUSH(walk->arena, steering->values, result);
    for (size_t i = 0; stores && i < stores->count; i++)
        if (stores->items[i]->place == event->place)
            term_walk(walk, stores->items[i]->value);
    term_walk(walk, event->value);
}

static bool find_steering(TermWalk *walk, Term *term) {
    Steering *steering = walk->context;
    Term *argument = map_get_pointer(&steering->machine->plan.binding, term);
    Form form = term->shape.form;
    if (argument)
        term_walk(walk, argument);
    else if (term->kind == TERM_INPUT && !term->is_compile_time &&
             (form == FORM_POINTER || form == FORM_BOOL || shape_is_integer(term->shape)))
        PUSH(walk->arena, steering->values, term);
    else if (term->kind == TERM_RESULT)
        walk_result(walk, term);
    else if (term->kind == TERM_CARRIED) {
        term_walk(walk, term->carried->initial);
        term_walk(walk, term->carried->next);
    }
    return form != FORM_FLOAT;
}

// Half of the numbers change, mostly to a few tiles' worth and otherwise to very little. A quarter of the pointers
// become null. Returns false if the value stays as it is.
static bool draw(const Term *term, uint64_t hash, Setting *setting) {
    enum { SIZE_RANGE = 4 * ORDINARY_LEAST };
    bool is_pointer = term->shape.form == FORM_POINTER, is_small = (hash >> 8) % 3 == 0;
    int64_t bits = (int64_t)(hash >> 24);
    int64_t value = is_pointer              ? 0
                    : term->shape.size == 1 ? bits % 2
                    : is_small              ? bits % SMALL_DATA
                                            : ORDINARY_LEAST + bits % SIZE_RANGE;
    *setting = (Setting){term, value, .is_unlucky = !is_pointer && value < ORDINARY_LEAST};
    return hash % (is_pointer ? 4 : 2) == 0;
}

static void vary(Explorer *explorer, const Event *goal, uint64_t turn) {
    Machine *machine = explorer->machine;
    Scenario scenario = *nearest_scenario(explorer, goal->guard);
    Steering steering = {machine};
    TermWalk walk = {arena_create(), find_steering, &steering};
    walk_guard(&walk, goal->guard);
    SettingList drawn = {0};
    for (size_t i = 0; i < steering.values.count; i++) {
        Setting setting;
        if (draw(steering.values.items[i], hash_pair(hash_pair(turn, 0), i), &setting) &&
            !find_setting(&explorer->first.settings, setting.term))
            PUSH(machine->arena, drawn, setting);
    }
    arena_destroy(walk.arena);
    scenario.settings = join_settings(machine->arena, &drawn, &scenario.settings);
    take_long_shot(explorer, &scenario);
}

static bool is_unchecked(const Explorer *explorer, const Event *event) {
    const Reach *reach = &explorer->sightings->reach[event->index];
    return is_goal(explorer, event) ||
           (reach->needs_checking && reach->is_reached && reach->unknown_part && !reach->is_located);
}

void vary_nearest_runs(Explorer *explorer) {
    const EventList *events = &explorer->machine->trace->events;
    for (uint64_t turn = 0; turn < MOST_VARIATIONS && !is_over_budget(explorer->machine); turn++) {
        EventList goals = {0};
        FOR_EACH (event, *events)
            if (is_unchecked(explorer, *event))
                PUSH(explorer->machine->run.arena, goals, *event);
        if (!goals.count)
            return;
        vary(explorer, goals.items[hash_pair(turn, 1) % goals.count], turn);
    }
}
