// Chooses the next detour: toward the arm with the most code behind it that no run has reached. A detour starts from
// the scenario that got as far as its branch, so one that ends the kernel early does not hold up the others.
#include "analyzer/model/machine/simulator.h"

// A lead is followed once together with others, and once on its own.
enum { MOST_TRIES = 2, WORTH_OF_BARRIER = 4 };

static const Node *last_of_arm(const Node *branch, int arm) {
    return arm ? branch->otherwise.last : branch->body.last;
}

void frontier_extend(Simulator *simulator, Frontier *frontier) {
    const Proposal *last = &frontier->last;
    const Node *end = last->branch ? last_of_arm(last->branch, last->arm) : NULL;
    if (last->branch && simulator->nodes[last->branch->id].was_taken[last->arm] &&
        (!end || !simulator->nodes[end->id].ends_thread) && !find_setting(&frontier->proven, last->setting.term))
        PUSH(simulator->arena, frontier->proven, last->setting);
    frontier->last.branch = NULL;
    const Scenario *origin = arena_copy(simulator->arena, simulator->scenario, sizeof *origin);
    FOR_EACH (proposal, simulator->run.proposals)
        PUSH(simulator->arena, frontier->leads, (Lead){*proposal, origin});
}

// Element i is the worth of the unreached events among the nodes before node i.
static const int64_t *sum_unreached(Simulator *simulator, const Reach *reach) {
    const Trace *trace = simulator->trace;
    int64_t *sums = NEW_ARRAY(simulator->run.arena, int64_t, trace->nodes.count + 1);
    for (size_t i = 0; i < trace->nodes.count; i++) {
        const Event *event = trace->nodes.items[i]->event;
        bool is_unreached = event && simulator->nodes[i].matters && !reach[event->index].most_in_block;
        sums[i + 1] = sums[i] + (!is_unreached ? 0 : event->kind == EVENT_BARRIER ? WORTH_OF_BARRIER : 1);
    }
    simulator->work += (int64_t)trace->nodes.count;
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

static bool is_open(const Simulator *simulator, const Lead *lead) {
    return lead->tries < MOST_TRIES && !simulator->nodes[lead->proposal.branch->id].was_taken[lead->proposal.arm];
}

// Would following the lead keep the threads from getting to the branch?
static bool leads_away(const Lead *lead, const Node *goal) {
    const Node *branch = lead->proposal.branch, *end = last_of_arm(branch, lead->proposal.arm);
    uint32_t skipped_until = end && end->target ? end->target->end_id : branch->end_id;
    return branch->id < goal->id && goal->id < skipped_until;
}

// Where both set a term, the first wins.
static SettingList joined(Simulator *simulator, const SettingList *first, const SettingList *second) {
    SettingList all = {0};
    FOR_EACH (setting, *first)
        PUSH(simulator->arena, all, *setting);
    FOR_EACH (setting, *second)
        if (!find_setting(first, setting->term))
            PUSH(simulator->arena, all, *setting);
    return all;
}

int64_t frontier_plan_detour(Simulator *simulator, Frontier *frontier, const Reach *reach, Scenario *detour) {
    const int64_t *unreached = frontier->leads.count ? sum_unreached(simulator, reach) : NULL;
    Lead *best = NULL;
    FOR_EACH (lead, frontier->leads)
        if (is_open(simulator, lead) && (!best || worth_of(lead, unreached) > worth_of(best, unreached)))
            best = lead;
    if (!best)
        return 0;
    int64_t worth = worth_of(best, unreached) / (2 * MOST_TRIES) + 1;
    frontier->last = best->proposal;
    SettingList settings = {0};
    PUSH(simulator->arena, settings, best->proposal.setting);
    FOR_EACH (lead, frontier->leads)
        if (!best->tries && !lead->has_joined && lead->origin == best->origin && is_open(simulator, lead) &&
            !leads_away(lead, best->proposal.branch) && !find_setting(&settings, lead->proposal.setting.term)) {
            PUSH(simulator->arena, settings, lead->proposal.setting);
            lead->has_joined = true;
        }
    best->tries = settings.count == 1 ? MOST_TRIES : best->tries + 1;
    *detour = *best->origin;
    detour->settings = joined(simulator, &settings, &detour->settings);
    return worth;
}

// A race may need two arms at once, such as a skipped round and a loop that comes round again.
bool frontier_plan_tour(Simulator *simulator, const Frontier *frontier, Scenario *tour) {
    size_t known = tour->settings.count;
    tour->settings = joined(simulator, &tour->settings, &frontier->proven);
    return frontier->proven.count > 1 && tour->settings.count > known;
}
