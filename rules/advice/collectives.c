// Advice where only some threads reach a barrier or a warp's collective.
#include "rules/advice/slots.h"

static bool is_at_edge(const Statement *statement, const Statement *outermost, bool is_end) {
    for (; statement != outermost; statement = statement->parent) {
        const Statement *parent = statement->parent;
        if (parent->inner.items[is_end ? parent->inner.count - 1 : 0] != statement)
            return false;
    }
    return true;
}

// Moves a __syncthreads() out of the branches that keep threads from it, and leaves their work inside.
static void propose_barrier_for_all(const Adviser *adviser, const Event *barrier) {
    SlotList slots = {0};
    slots_around(adviser, barrier, false, &slots);
    const Statement *statement = slots.count ? slots.items->statement : NULL, *outermost = NULL;
    if (!statement || !token_is(statement->first, "__syncthreads") || slots.items->frame != barrier->site.frame)
        return;
    for (const Node *node = slots.items->inner; node && node->site.frame == barrier->site.frame; node = node->parent)
        if (variation_of(adviser, node->condition) & BY_THREAD)
            outermost = statement_of(adviser, node->site);
    if (!slot_can_interrupt(adviser, slots.items, outermost))
        return;
    Rewrite rewrite = {adviser->reporter->arena};
    if (is_at_edge(statement, outermost, true))
        rewrite_after(&rewrite, outermost, "__syncthreads();");
    else if (is_at_edge(statement, outermost, false) && outermost == statement->parent->parent &&
             is_pure_condition(adviser, outermost, barrier->site.frame))
        rewrite_before(&rewrite, outermost, "__syncthreads();");
    else
        slot_interrupt(adviser, &rewrite, slots.items, outermost, "__syncthreads();");
    rewrite_remove(&rewrite, statement);
    propose(adviser, &rewrite,
            say(adviser->reporter,
                "take the barrier out of the branch of %s, and keep only the work under that condition",
                name_line_of(adviser, outermost, outermost->first)));
}

void advise_divergent_barrier(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    Adviser adviser = {reporter, finding, kernel, &fault->witness};
    if (fault->kind != FAULT_BARRIER_SKIPPED) {
        finding->fix = "guard the work instead of returning, and let every thread write its slot and reach the barrier";
        return;
    }
    finding->fix =
        "make the condition the same for the whole block, and guard the work inside it rather than the barrier";
    if (finding->severity > SEVERITY_NOTE && wants_proposals(&adviser))
        propose_barrier_for_all(&adviser, fault->event);
}

void advise_mask(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    (void)reporter, (void)kernel;
    const Event *event = fault->event;
    // A narrower mask does not help a shuffle that goes on reading the lanes that it now leaves out.
    bool reads_absent_lanes =
        fault->kind == FAULT_SOURCE_ABSENT || event->action == SHUFFLE_DOWN || event->action == SHUFFLE_XOR;
    finding->fix = fault->kind == FAULT_BAD_WIDTH ? "use a width of 2, 4, 8, 16 or 32"
                   : fault->kind == FAULT_MASK_OMITS_CALLER
                       ? "name every calling lane in the mask, or keep the other lanes from making the call"
                   : reads_absent_lanes
                       ? "let all lanes of the warp make the call, those with no data giving a neutral value such as 0 "
                         "for a sum; with a narrower mask the others would still read from them"
                       : "let the whole warp make the call, or take the mask from a __ballot_sync of the condition "
                         "before the branch";
}

void advise_grid_barrier(Finding *finding) {
    finding->fix = "split the kernel in two, or launch it with cudaLaunchCooperativeKernel and use grid.sync()";
}

void advise_grid_sync(Finding *finding) {
    finding->fix = "launch it with cudaLaunchCooperativeKernel, or split the kernel in two";
}
