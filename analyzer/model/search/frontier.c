// Chooses the next detour: toward the arm with the most code behind it that no run has reached. A detour starts from
// the scenario that got as far as its branch, so one that ends the kernel early does not hold up the others.
#include "analyzer/model/search/explorer.h"

// A lead is followed once together with others, and once on its own.
enum { MOST_TRIES = 2, WORTH_OF_BARRIER = 4 };

static const Node *last_of_arm(const Node *branch, int arm) {
    return arm ? branch->otherwise.last : branch->body.last;
}

void frontier_extend(Machine *machine, Frontier *frontier, const Scenario *origin) {
    const Proposal *last = &frontier->last;
    const Node *end = last->branch ? last_of_arm(last->branch, last->arm) : NULL;
    if (last->branch && machine->plan.nodes[last->branch->id].was_taken[last->arm] &&
        (!end || !machine->plan.nodes[end->id].ends_thread) && !find_setting(&frontier->proven, last->setting.term))
        PUSH(machine->arena, frontier->proven, last->setting);
    frontier->last.branch = NULL;
    FOR_EACH (proposal, frontier->proposals)
        PUSH(machine->arena, frontier->leads, (Lead){*proposal, origin});
}

// Element i is the worth of the unreached events among the nodes before node i.
static const int64_t *sum_unreached(Machine *machine, const Reach *reach) {
    const Trace *trace = machine->trace;
    int64_t *sums = NEW_ARRAY(machine->run.arena, int64_t, trace->nodes.count + 1);
    for (size_t i = 0; i < trace->nodes.count; i++) {
        const Event *event = trace->nodes.items[i]->event;
        bool is_unreached = event && machine->plan.nodes[i].matters && !reach[event->index].is_reached;
        sums[i + 1] = sums[i] + (!is_unreached ? 0 : event->kind == EVENT_BARRIER ? WORTH_OF_BARRIER : 1);
    }
    machine->work += (int64_t)trace->nodes.count;
    return sums;
}

static int64_t worth_of(const Lead *lead, const int64_t *unreached) {
    const Node *branch = lead->proposal.branch, *other_end = last_of_arm(branch, !lead->proposal.arm);
    uint32_t middle = branch->otherwise.first ? branch->otherwise.first->id : branch->end_id;
    int64_t worth =
        lead->proposal.arm ? unreached[branch->end_id] - unreached[middle] : unreached[middle] - unreached[branch->id];
    if (other_end && other_end->target)
        worth += unreached[other_end->target->end_id] - unreached[branch->end_id];
    // Ragged sizes are the largest, and run loops for the most rounds.
    bool is_preferred = lead->origin->style == STYLE_RAGGED && !lead->proposal.setting.is_unlucky;
    return 2 * ((worth + 1) * MOST_TRIES / (lead->tries + 1)) + is_preferred;
}

static bool is_open(const Machine *machine, const Lead *lead) {
    return lead->tries < MOST_TRIES && !machine->plan.nodes[lead->proposal.branch->id].was_taken[lead->proposal.arm];
}

// Would following the lead keep the threads from getting to the branch?
static bool leads_away(const Lead *lead, const Node *goal) {
    const Node *branch = lead->proposal.branch, *end = last_of_arm(branch, lead->proposal.arm);
    uint32_t skipped_until = end && end->target ? end->target->end_id : branch->end_id;
    return branch->id < goal->id && goal->id < skipped_until;
}

int64_t frontier_plan_detour(Machine *machine, Frontier *frontier, const Reach *reach, Scenario *detour) {
    const int64_t *unreached = frontier->leads.count ? sum_unreached(machine, reach) : NULL;
    Lead *best = NULL;
    FOR_EACH (lead, frontier->leads)
        if (is_open(machine, lead) && (!best || worth_of(lead, unreached) > worth_of(best, unreached)))
            best = lead;
    if (!best)
        return 0;
    int64_t worth = worth_of(best, unreached) / (2 * MOST_TRIES) + 1;
    frontier->last = best->proposal;
    SettingList settings = {0};
    PUSH(machine->arena, settings, best->proposal.setting);
    FOR_EACH (lead, frontier->leads)
        if (!best->tries && !lead->has_joined && lead->origin == best->origin && is_open(machine, lead) &&
            !leads_away(lead, best->proposal.branch) && !find_setting(&settings, lead->proposal.setting.term)) {
            PUSH(machine->arena, settings, lead->proposal.setting);
            lead->has_joined = true;
        }
    best->tries = settings.count == 1 ? MOST_TRIES : best->tries + 1;
    *detour = *best->origin;
    detour->settings = join_settings(machine->arena, &settings, &detour->settings);
    return worth;
}

// A race may need two arms at once, such as a skipped round and a loop that comes round again.
bool frontier_plan_tour(Machine *machine, const Frontier *frontier, Scenario *tour) {
    size_t known = tour->settings.count;
    tour->settings = join_settings(machine->arena, &tour->settings, &frontier->proven);
    return frontier->proven.count > 1 && tour->settings.count > known;
}
