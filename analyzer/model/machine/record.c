// Notes what a run sees: faults, and which threads reach each event.
#include "analyzer/model/machine/simulator.h"

Witness make_witness(const Simulator *simulator, const Event *event, int first, int second, Taint taint) {
    int64_t round = event->loop ? simulator->nodes[event->loop->node->id].round : 0, number = simulator->block.number;
    Witness witness = {CERTAIN, .threads = {{first, number, round}, {second, number, round}}, .block_count = 1};
    for (int axis = 0; axis < 3; axis++) {
        witness.block_dim[axis] = (int)simulator->block_dim[axis];
        if (__builtin_mul_overflow(witness.block_count, simulator->grid_dim[axis], &witness.block_count))
            witness.block_count = INT64_MAX;
    }
    if (taint & (TAINT_GUESS | TAINT_UNLUCKY)) {
        witness.certainty = DOUBTFUL;
        witness.doubt = taint & TAINT_GUESS ? "which threads get here depends on a value that is not known"
                                            : "it takes a small or special value of an unknown size";
    }
    return witness;
}

void record_fault(Simulator *simulator, Fault fault) {
    Run *run = &simulator->run;
    uint32_t key[] = {fault.kind, fault.event->index};
    Fault **known = (Fault **)map_slot(run->arena, &run->fault_of, key, sizeof key);
    if (!*known) {
        *known = arena_copy(run->arena, &fault, sizeof fault);
        PUSH(run->arena, run->faults, *known);
    } else if ((*known)->witness.certainty < fault.witness.certainty)
        **known = fault;
}

static void find_lanes_on_one_word(Simulator *simulator, const Event *event, Reach *reach) {
    const Lanes *address = lanes_of(simulator, event->address);
    const Mask *active = &simulator->block.active;
    FOR_THREADS (thread, active) {
        int other = mask_next(active, thread + 1);
        if (other / WARP == thread / WARP && other >= 0 && lane_value(address, thread) == lane_value(address, other) &&
            lane_shadow(address, thread) == lane_shadow(address, other)) {
            reach->same_word = make_witness(simulator, event, thread, other, simulator->block.control & TAINT_GUESS);
            return;
        }
    }
}

void record_reach(Simulator *simulator, const Event *event) {
    const Block *block = &simulator->block;
    Reach *reach = &simulator->run.reach[event->index];
    if (!reach->most_in_block) {
        reach->first_thread = mask_next(&block->active, 0);
        reach->first_block = block->number;
    }
    reach->is_in_many_blocks |= reach->first_block != block->number;
    int in_block = 0;
    for (int warp = 0; warp * WARP < simulator->thread_count; warp++) {
        int in_warp = __builtin_popcount(block->active.warps[warp]);
        in_block += in_warp;
        reach->most_in_warp = in_warp > reach->most_in_warp ? in_warp : reach->most_in_warp;
        if (in_warp > 1 && reach->lanes.certainty != CERTAIN) {
            int first = mask_next(&block->active, warp * WARP);
            reach->lanes = make_witness(simulator, event, first, mask_next(&block->active, first + 1),
                                        block->control & TAINT_GUESS);
        }
    }
    reach->most_in_block = in_block > reach->most_in_block ? in_block : reach->most_in_block;
    if (event->address && event->access >= ACCESS_VOLATILE && event->loop && !reach->same_word.certainty)
        find_lanes_on_one_word(simulator, event, reach);
}
