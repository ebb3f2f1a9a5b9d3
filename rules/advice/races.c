#include "rules/advice/advice.h"

static bool holds(const Node *node, const Event *event) {
    return node->id <= event->node->id && event->node->id < node->end_id;
}

static bool may_diverge(const Node *node) {
    return node->condition && node->condition->depends_on & ON_THREAD;
}

static const Node *place_for_barrier(const Race *race, bool *is_divergent) {
    const Node *place = race->second->node;
    const Loop *loop = race_crosses_rounds(race) ? events_common_loop(race->first, race->second) : NULL;
    while (place->parent->parent && (loop ? place->parent != loop->node : !holds(place->parent, race->first)))
        place = place->parent;
    // A barrier goes outside the branches that lead only to the access; elsewhere it stays as close to it as it can.
    const Node *close = race->second->node;
    for (const Node *around = close; around != place->parent; around = around->parent)
        if (around->kind != NODE_BLOCK)
            close = around;
    *is_divergent = false;
    for (const Node *around = place->parent; around; around = around->parent)
        *is_divergent |= may_diverge(around);
    for (const Loop *around = events_common_loop(race->first, race->second); around; around = around->outer)
        FOR_EACH (carried, around->carried)
            *is_divergent |= (*carried)->initial->depends_on & ON_THREAD && around->exits.count &&
                             around->exits.items[0]->guard &&
                             around->exits.items[0]->guard->condition->latest == (*carried)->self;
    return close;
}

static const char *suggest_barrier(Reporter *reporter, const Race *race, const char *barrier) {
    const Event *first = race->first, *second = race->second;
    bool is_one_statement =
        first->site.position.line == second->site.position.line && first->site.frame == second->site.frame;
    if (first == second && !race_crosses_rounds(race))
        return "let one thread make this write, give each thread its own element, or use an atomic";
    if (is_one_statement && first->address == second->address && !race_crosses_rounds(race))
        return "use an atomic, or give each thread its own element";
    bool is_divergent;
    const Node *place = place_for_barrier(race, &is_divergent);
    if (is_one_statement && !race_crosses_rounds(race) && event_writes(second))
        return say(reporter, "read into a local, then call %s%s, then write", barrier,
                   is_divergent ? " where all threads pass" : "");
    if (is_divergent)
        return say(reporter,
                   "split the divergent code around the two accesses, so that every thread passes a %s between them",
                   barrier);
    Site site = place->site;
    return say(reporter, "add %s before line %u%s", barrier, site.position.line,
               site.frame == second->site.frame ? "" : say(reporter, " (in '%s')", site.frame->function->name));
}

void advise_race(Reporter *reporter, Finding *finding, const Kernel *kernel, const RaceGroup *group) {
    (void)kernel;
    const Race *race = group->races.items;
    if (race->distance == OTHER_BLOCK && race->first != race->second)
        finding->fix = "write to a separate buffer, split the kernel between the two accesses, or hold the same lock "
                       "around both; __syncthreads() does not order blocks";
    else
        finding->fix = suggest_barrier(
            reporter, race,
            group->is_within_warps && race->second->space == SPACE_SHARED ? "__syncwarp()" : "__syncthreads()");
}

void advise_lost_update(Reporter *reporter, Finding *finding, const Kernel *kernel, const Race *race, const Event *read,
                        const Event *write) {
    (void)reporter;
    (void)kernel;
    (void)race;
    (void)read;
    (void)write;
    finding->fix = "use one atomic for the whole update, such as atomicAdd or atomicMax, or an atomicCAS loop";
}
