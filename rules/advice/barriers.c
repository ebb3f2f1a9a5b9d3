#include "rules/advice/barriers.h"

#include "analyzer/base/text.h"

enum { MOST_WAYS = 4, MOST_OUTER_LOOPS = 2, MOST_CUTS = 16 };

// From the plainest to the most doubtful.
typedef enum CutKind {
    CUT_PLAIN,
    CUT_NAMED_IN_ROLE, // a named barrier, in a kernel that is written with such
    CUT_INTERRUPT,     // the divergent branches end before the barrier and begin again after it
    CUT_EARLY_READ,    // what the statement reads is read before the barrier
    CUT_NAMED,
    CUT_IN_BRANCH, // in a branch on nothing but the thread's index, which may yet take all threads the same way
} CutKind;

typedef struct Cut {
    CutKind kind;
    Slot slot;
    const char *barrier;
    bool is_of_warp;
    bool is_relayed;            // a warp's barrier, after which one lane tells other warps for all
    const Statement *outermost; // that CUT_INTERRUPT ends
    size_t demands_met, wishes_met;
} Cut;

typedef VECTOR(Cut) CutList;

typedef struct Planner {
    const Adviser *adviser;
    Arena *arena;
    const DemandList *demands, *wishes;
    Addition prelude;
    CutList possible;
} Planner;

static bool is_in_statement(const Cut *cut, const Event *event) {
    IrPosition position;
    return position_in_frame(event->site, cut->slot.frame, &position) && statement_holds(cut->slot.statement, position);
}

static bool reads_early(const Planner *planner, const Cut *cut, const Demand *demand) {
    return cut->kind == CUT_EARLY_READ && !demand->loop && demand->first->kind == EVENT_LOAD &&
           demand->first->site.frame == cut->slot.frame && is_in_statement(cut, demand->first) &&
           is_in_statement(cut, demand->second) && can_read_early(planner->adviser, demand->first, cut->slot.statement);
}

static bool meets(const Planner *planner, const Cut *cut, const Demand *demand) {
    if (cut->is_of_warp && !cut->is_relayed && !demand->is_within_warp)
        return false;
    if (cut->kind != CUT_EARLY_READ)
        return slot_separates(&cut->slot, demand->first, demand->second, demand->loop);
    // The reads that move stay on the near side of this barrier, so it orders nothing before them.
    if (demand->second->kind == EVENT_LOAD && is_in_statement(cut, demand->second))
        return false;
    return reads_early(planner, cut, demand) || slot_separates(&cut->slot, demand->first, demand->second, demand->loop);
}

static void add_cuts_at(Planner *planner, const Slot *slot, bool is_of_warp) {
    const Adviser *adviser = planner->adviser;
    Divergence divergence = slot_divergence(adviser, slot, is_of_warp ? BY_LANE : BY_THREAD);
    Cut cut = {CUT_PLAIN, *slot, is_of_warp ? "__syncwarp();" : "__syncthreads();", is_of_warp,
               .outermost = divergence.statement};
    if (!divergence.node) {
        PUSH(planner->arena, planner->possible, cut);
        cut.kind = CUT_EARLY_READ;
        if (!slot->is_after && !planner->prelude.code)
            PUSH(planner->arena, planner->possible, cut);
        return;
    }
    cut.kind = CUT_IN_BRANCH;
    if (!(divergence.variation & BY_INPUT))
        PUSH(planner->arena, planner->possible, cut);
    cut.kind = CUT_INTERRUPT;
    if (!slot->is_after && slot->statement != slot->statement->parent->inner.items[0] &&
        slot_can_interrupt(adviser, slot, cut.outermost))
        PUSH(planner->arena, planner->possible, cut);
    cut.kind = has_warp_roles(adviser->kernel) ? CUT_NAMED_IN_ROLE : CUT_NAMED;
    cut.barrier = is_of_warp || slot_divergence(adviser, slot, BY_LANE).node
                      ? NULL
                      : named_barrier_for(adviser, slot, divergence.node);
    if (cut.barrier)
        PUSH(planner->arena, planner->possible, cut);
}

// `data[lane] = ...; if (lane == 0) arrive(&ready);` lacks only a __syncwarp(), whichever warps wait for `ready`.
static bool precedes_arrival(const Planner *planner, const Slot *slot) {
    const EventList *events = &planner->adviser->kernel->trace->events;
    return slot->index < events->count && events->items[slot->index]->action == MBARRIER_ARRIVE;
}

static void find_possible_cuts(Planner *planner) {
    SlotList slots = {0};
    bool has_warp_demand = false;
    FOR_EACH (demand, *planner->demands) {
        slots_around(planner->adviser, demand->second, false, &slots);
        slots_around(planner->adviser, demand->first, true, &slots);
        has_warp_demand |= demand->is_within_warp;
    }
    FOR_EACH (slot, slots) {
        if (has_warp_demand)
            add_cuts_at(planner, slot, true);
        add_cuts_at(planner, slot, false);
        if (precedes_arrival(planner, slot) && !slot_divergence(planner->adviser, slot, BY_LANE).node)
            PUSH(planner->arena, planner->possible, (Cut){CUT_PLAIN, *slot, "__syncwarp();", true, true});
    }
}

// A barrier just before the later access is the least surprising. One in the kernel is safer than one in a function
// that others call.
static int compare_cuts(const void *left_cut, const void *right_cut) {
    const Cut *left = left_cut, *right = right_cut;
    const int64_t differences[] = {
        (int)left->kind - (int)right->kind,
        (int64_t)right->demands_met - (int64_t)left->demands_met,
        (int)right->is_of_warp - (int)left->is_of_warp,
        (int64_t)right->wishes_met - (int64_t)left->wishes_met,
        left->slot.loop_depth - right->slot.loop_depth,
        left->slot.frame->depth - right->slot.frame->depth,
        (int)left->slot.is_after - (int)right->slot.is_after,
        left->slot.statement->depth - right->slot.statement->depth,
        (int64_t)right->slot.index - left->slot.index,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static bool is_met(const Planner *planner, const CutList *plan, const Demand *demand) {
    FOR_EACH (cut, *plan)
        if (meets(planner, cut, demand))
            return true;
    return false;
}

// The cuts that meet this demand, the best first, given those that the plan has.
static CutList ranked_cuts(const Planner *planner, const CutList *plan, const Demand *wanted) {
    CutList ranked = {0};
    FOR_EACH (possible, planner->possible) {
        Cut cut = *possible;
        if (cut.kind == CUT_EARLY_READ ? !reads_early(planner, &cut, wanted) : !meets(planner, &cut, wanted))
            continue;
        FOR_EACH (demand, *planner->demands)
            cut.demands_met += meets(planner, &cut, demand) && !is_met(planner, plan, demand);
        FOR_EACH (wish, *planner->wishes)
            cut.wishes_met += meets(planner, &cut, wish);
        PUSH(planner->arena, ranked, cut);
    }
    SORT(ranked, compare_cuts);
    return ranked;
}

// A later cut may do all that an earlier one was for.
static void drop_needless_cuts(const Planner *planner, CutList *plan) {
    for (size_t dropped = plan->count; dropped-- > 0;) {
        CutList rest = {0};
        FOR_EACH (cut, *plan)
            if (cut != &plan->items[dropped])
                PUSH(planner->arena, rest, *cut);
        bool is_enough = true;
        FOR_EACH (demand, *planner->demands)
            is_enough = is_enough && (is_met(planner, &rest, demand) || !meets(planner, &plan->items[dropped], demand));
        *plan = is_enough ? rest : *plan;
    }
}

// A demand that no cut up to the kind `worst` meets is passed over: the trial shows whether it still matters.
static CutList plan_from(const Planner *planner, Cut first, CutKind worst) {
    bool allows_warp = first.is_of_warp || !planner->demands->items->is_within_warp;
    CutList plan = {0};
    PUSH(planner->arena, plan, first);
    FOR_EACH (demand, *planner->demands) {
        CutList ranked = plan.count < MOST_CUTS && !is_met(planner, &plan, demand) ? ranked_cuts(planner, &plan, demand)
                                                                                   : (CutList){0};
        FOR_EACH (cut, ranked) {
            if (cut->kind <= worst && (allows_warp || !cut->is_of_warp)) {
                PUSH(planner->arena, plan, *cut);
                break;
            }
        }
    }
    drop_needless_cuts(planner, &plan);
    return plan;
}

static const char *make_cut(const Planner *planner, Rewrite *rewrite, const Cut *cut) {
    const Adviser *adviser = planner->adviser;
    Reporter *reporter = adviser->reporter;
    const char *text =
        planner->prelude.code ? say(reporter, "%s\n%s", planner->prelude.code, cut->barrier) : cut->barrier;
    bool is_named = cut->kind == CUT_NAMED || cut->kind == CUT_NAMED_IN_ROLE;
    const char *name = is_named          ? "a named barrier for only the warps of this branch"
                       : cut->is_of_warp ? "__syncwarp()"
                                         : "__syncthreads()";
    name = planner->prelude.code ? say(reporter, "%s and then %s", planner->prelude.name, name) : name;
    const char *where = name_slot(adviser, &cut->slot);
    if (cut->kind == CUT_INTERRUPT) {
        slot_interrupt(adviser, rewrite, &cut->slot, cut->outermost, text);
        return say(reporter, "end the branch of %s %s, have all threads call %s, and begin it again",
                   name_line_of(adviser, cut->outermost, cut->outermost->first), where, name);
    }
    FOR_EACH (demand, *planner->demands)
        if (reads_early(planner, cut, demand))
            rewrite_early_read(adviser, rewrite, demand->first, cut->slot.statement);
    slot_insert(rewrite, &cut->slot, text);
    return cut->kind == CUT_EARLY_READ ? say(reporter, "read into a local %s, then call %s, then write", where, name)
                                       : say(reporter, "add %s %s", name, where);
}

// A plain barrier at a statement goes before the reads that are made early there.
static int compare_places(const void *left_cut, const void *right_cut) {
    const Cut *left = left_cut, *right = right_cut;
    return left->slot.index != right->slot.index ? (left->slot.index < right->slot.index ? -1 : 1)
                                                 : (int)left->kind - (int)right->kind;
}

static void propose_plan(const Planner *planner, CutList plan) {
    Reporter *reporter = planner->adviser->reporter;
    Rewrite rewrite = {reporter->arena};
    StringList steps = {0};
    SORT(plan, compare_places);
    for (size_t i = 0; i < plan.count; i++) {
        const Cut *cut = &plan.items[i];
        // A function that is called twice has two slots for each of its statements.
        bool is_repeat = false;
        for (const Cut *earlier = plan.items; earlier < cut; earlier++)
            is_repeat |= earlier->slot.statement == cut->slot.statement && earlier->kind == cut->kind &&
                         earlier->slot.is_after == cut->slot.is_after;
        if (!is_repeat)
            PUSH(reporter->arena, steps, make_cut(planner, &rewrite, cut));
    }
    propose(planner->adviser, &rewrite, string_join(reporter->arena, &steps, "; "));
}

// Would trying this cut teach much, after those that were tried? In a loop, a barrier at the end also orders what
// follows the loop, and one at the start what precedes it.
static bool differs_from_all(const Cut *cut, const CutList *tried, bool by_much) {
    FOR_EACH (other, *tried)
        if (cut->kind == other->kind && cut->is_of_warp == other->is_of_warp && cut->slot.frame == other->slot.frame &&
            (by_much ? !cut->slot.loop_depth || cut->slot.is_after == other->slot.is_after
                     : (cut->slot.index == other->slot.index && cut->slot.inner == other->slot.inner)))
            return false;
    return true;
}

// There, accesses that seem to be of one round may be of different rounds of the outer loop, and need no cut of their
// own.
static bool is_in_nested_loops(const DemandList *demands) {
    const Loop *loop = events_common_loop(demands->items->first, demands->items->second);
    return loop && loop->outer;
}

static void propose_plans(Planner planner, size_t most_ways) {
    const DemandList *demands = planner.demands;
    find_possible_cuts(&planner);
    CutList ranked = ranked_cuts(&planner, &(CutList){0}, demands->items), tried = {0};
    size_t ways = 0;
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH (cut, ranked) {
            // The first pass takes the best of each sort, but leaves room for a second place for the best sort.
            if (ways < most_ways - (pass == 0 && most_ways > 1) && differs_from_all(cut, &tried, pass == 0)) {
                PUSH(planner.arena, tried, *cut);
                if (!ways && is_in_nested_loops(demands))
                    propose_plan(&planner, plan_from(&planner, *cut, CUT_PLAIN));
                propose_plan(&planner, plan_from(&planner, *cut, cut->kind > CUT_NAMED ? cut->kind : CUT_NAMED));
                ways++;
            }
        }
    }
}

// A race is known to go round some loop, but not which. A barrier in the innermost orders them all; where that one is
// divergent, as a loop over a row's elements is, the barrier may belong in the loop around it.
void propose_barriers(const Adviser *adviser, const DemandList *demands, const DemandList *wishes) {
    Arena *arena = adviser->kernel->trace->arena;
    propose_plans((Planner){adviser, arena, demands, wishes}, MOST_WAYS);
    DemandList outer = {arena_copy(arena, demands->items, demands->count * sizeof *demands->items), demands->count};
    for (int level = 0; level < MOST_OUTER_LOOPS; level++) {
        bool has_moved = false;
        FOR_EACH (demand, outer) {
            const Loop *loop = demand->loop ? demand->loop->outer : NULL;
            demand->loop = loop ? loop : demand->loop;
            has_moved |= loop != NULL;
        }
        if (has_moved)
            propose_plans((Planner){adviser, arena, &outer, wishes}, 1);
    }
}

void propose_barrier_between(const Adviser *adviser, const Event *first, const Event *second, Addition prelude) {
    const Reach *early = reach_of(adviser->kernel, first), *late = reach_of(adviser->kernel, second);
    bool is_one_warp = early->most_in_block == early->most_in_warp && late->most_in_block == late->most_in_warp &&
                       early->first_thread / WARP_SIZE == late->first_thread / WARP_SIZE;
    Demand demand = {first, second, first->index < second->index ? NULL : events_common_loop(first, second),
                     is_one_warp};
    propose_plans(
        (Planner){adviser, adviser->kernel->trace->arena, &(DemandList){&demand, 1}, &(DemandList){0}, prelude},
        MOST_WAYS);
}
