// Keeps what the plausible runs saw, and weighs what several of them saw together.
#include "analyzer/base/text.h"
#include "analyzer/model/search/explorer.h"

#include <inttypes.h>

// What the runs of one launch have shown of a pair of events.
struct Evidence {
    Conflict conflict;
    Witness loose[DISTANCE_COUNT];
    unsigned loose_styles;
    bool needs_equal_sizes, has_equal_sizes;
    bool is_in_small_block;
};

// Does each thread below a run-time count take one element? `if (threadIdx.x < count) keys[threadIdx.x] = ...`.
static bool fills_to_a_count(const Event *access) {
    const Term *test = access->guard ? access->guard->condition : NULL;
    return test && term_is(test, OP_LESS) && term_is_thread_index(test->operands[0], 0) &&
           test->operands[1]->depends_on & (ON_INPUT | ON_EVENT) && access->address->depends_on & ON_THREAD;
}

// Does the access that is not indexed by data reach every element that the other could?
static bool covers_array(const Machine *machine, const Collision *collision, Distance distance) {
    const Event *direct = collision->direct;
    if (!direct)
        return false;
    // The bins of a histogram are all that its atomics can reach, however large the array around them.
    const Event *scattered =
        direct == collision->conflict.first ? collision->conflict.second : collision->conflict.first;
    // The same goes for a row that one loop fills and another scatters into. See global-race/filled_rows.cu.
    bool is_fill = direct->kind == EVENT_STORE && scattered->kind == EVENT_STORE && direct->loop != scattered->loop;
    if (distance != OTHER_BLOCK &&
        (scattered->kind == EVENT_ATOMIC || is_fill ? sweeps_to_a_count(machine, direct)
                                                    : picks_from_swept_row(machine, scattered, direct)))
        return true;
    const Object *object = term_object(direct->address);
    if (!object || object->space != SPACE_SHARED)
        return false;
    // What is looked up in a table lies among the entries that it was given. Tested by shared-race/reaching.cu.
    if (scattered->kind == EVENT_LOAD && (fills_to_a_count(direct) || sweeps_to_a_count(machine, direct)))
        return true;
    // However few of the bins are in use, those are the ones that are cleared and read out.
    if (scattered->kind == EVENT_ATOMIC && fills_to_a_count(direct))
        return true;
    const EventPlan *plan = &machine->plan.events[direct->index];
    int64_t span = plan->highest - plan->lowest + direct->size, size = object->variable->type->size;
    TermList bounds = term_collect(machine->run.arena, direct->address, TERM_BOUNDED);
    // A member, or one row, is an array of its own.
    if (bounds.count == 1 && term_is_constant(bounds.items[0]->operands[1]) &&
        (object->variable->type->kind == IR_RECORD || scattered->kind == EVENT_ATOMIC))
        size = bounds.items[0]->operands[1]->value * direct->size;
    bool is_size_unknown = object->variable->storage == IR_DYNAMIC_SHARED || object->variable->type->count_expr;
    // Of dynamic shared memory, a slot for each thread is all that can be told. Bins may be padded by one.
    return is_size_unknown ? span > direct->size && (direct->loop || span >= machine->thread_count * direct->size)
                           : span >= size - (scattered->kind == EVENT_ATOMIC) * direct->size;
}

static void keep_collision(Explorer *explorer, const Collision *collision, bool is_small_block) {
    Machine *machine = explorer->machine;
    const Event *pair[] = {collision->conflict.first, collision->conflict.second};
    // An overrun that made-up sizes may have caused makes that array's conflicts meaningless.
    if (map_get_pointer(&machine->run.overrun, pair[0]->address->base) && machine->run.overrun_taint & TAINT_INPUTS)
        return;
    Evidence **slot = (Evidence **)map_slot(machine->arena, &explorer->evidence_of, (const void *)pair, sizeof pair);
    if (!*slot) {
        *slot = NEW(machine->arena, Evidence);
        (*slot)->conflict = (Conflict){pair[0], pair[1]};
        PUSH(machine->arena, explorer->evidence, *slot);
    }
    Evidence *evidence = *slot;
    evidence->is_in_small_block |= is_small_block;
    for (int distance = 0; distance < DISTANCE_COUNT && !is_small_block; distance++) {
        Witness weak = collision->weak[distance];
        keep_stronger(&evidence->conflict.at[distance], &collision->conflict.at[distance]);
        if (weak.is_seen && !collision->is_data_indexed) {
            keep_stronger(&evidence->loose[distance], &weak);
            evidence->loose_styles |= 1U << machine->scenario->style;
            evidence->needs_equal_sizes |= collision->needs_equal_sizes;
            evidence->has_equal_sizes |= machine->scenario->style == STYLE_ROUND || machine->scenario->shrinks;
        } else if (weak.is_seen) {
            weak.doubts |= doubt_if(!covers_array(machine, collision, (Distance)distance), DOUBT_INDEX_FROM_MEMORY);
            keep_stronger(&evidence->conflict.at[distance], &weak);
        }
    }
}

static void keep_reach(Reach *known, const Reach *seen) {
    known->is_reached |= seen->most_in_block > 0;
    known->is_located |= seen->is_located;
    known->unknown_part = known->unknown_part ? known->unknown_part : seen->unknown_part;
    if (!known->ordered_by) {
        known->ordered_after = seen->ordered_after;
        known->ordered_by = seen->ordered_by;
    }
    // Which threads were forced into an arm says nothing of which would get there.
    if (!seen->is_unforced)
        return;
    if (!known->is_unforced) {
        known->first_thread = seen->first_thread;
        known->first_block = seen->first_block;
    }
    known->is_unforced = true;
    known->is_in_later_round |= seen->is_in_later_round;
    known->precedes_dependency_wait |= seen->precedes_dependency_wait;
    known->most_in_block = seen->most_in_block > known->most_in_block ? seen->most_in_block : known->most_in_block;
    known->most_in_warp = seen->most_in_warp > known->most_in_warp ? seen->most_in_warp : known->most_in_warp;
    known->is_in_many_blocks |=
        seen->is_in_many_blocks || (seen->most_in_block && seen->first_block != known->first_block);
    known->is_in_many_blocks_of_one_run |= seen->is_in_many_blocks;
    known->shares_word_across_blocks |= seen->shares_word_across_blocks;
    known->repeats_value |= seen->repeats_value;
    keep_stronger(&known->lanes, &seen->lanes);
    keep_stronger(&known->same_word, &seen->same_word);
}

// Returns the run's bit, or 0 once there are no more.
static uint64_t record_run(Explorer *explorer) {
    enum { MOST_INPUTS = 8 };
    Machine *machine = explorer->machine;
    Arena *arena = machine->trace->arena;
    if (explorer->sightings->runs.count == 64)
        return 0;
    StringList values = {0};
    FOR_EACH (input, machine->inputs)
        if (values.count < MOST_INPUTS && (*input)->name && shape_is_integer((*input)->shape))
            PUSH(machine->run.arena, values,
                 arena_format(machine->run.arena, "%s = %" PRId64, (*input)->name,
                              lane_value(lanes_of(machine, *input), 0)));
    RunRecord record = {explorer->launch->event, .inputs = string_join(arena, &values, ", ")};
    memcpy(record.block_dim, machine->block_dim, sizeof record.block_dim);
    memcpy(record.grid_dim, machine->grid_dim, sizeof record.grid_dim);
    PUSH(arena, explorer->sightings->runs, record);
    return (uint64_t)1 << (explorer->sightings->runs.count - 1);
}

// Only in a block that is assumed to be narrow does a warp hold threads of several rows.
static bool needs_narrow_rows(const Machine *machine, const Fault *fault) {
    const Thread *threads = fault->witness.threads;
    return fault->kind == FAULT_MASK_NAMES_ABSENT && machine->is_axis_assumed[0] &&
           threads[0].rank / machine->block_dim[0] != threads[1].rank / machine->block_dim[0];
}

void keep_run(Explorer *explorer, bool is_small_block) {
    Machine *machine = explorer->machine;
    Sightings *sightings = explorer->sightings;
    Run *run = &machine->run;
    const bool *is_in_focus = machine->scenario->focus;
    // A long shot that has put two roles out of step shows nothing of the kernel. test_budgets.py has the test.
    if (machine->scenario->is_long_shot && run->has_protocol_fault)
        return;
    FOR_EACH (collision, run->collisions) {
        const Event *first = (*collision)->conflict.first, *second = (*collision)->conflict.second;
        if (!is_in_focus ||
            (first->place == second->place && (is_in_focus[first->index] || is_in_focus[second->index])))
            keep_collision(explorer, *collision, is_small_block);
    }
    if (is_in_focus) {
        // The blocks that meet at a store may meet at its lock too.
        for (size_t i = 0; i < machine->trace->events.count; i++)
            sightings->reach[i].shares_word_across_blocks |=
                machine->trace->events.items[i]->kind == EVENT_ATOMIC && run->reach[i].shares_word_across_blocks;
        return;
    }
    FOR_EACH (fault, run->faults) {
        // The counts of arrivals are meant for one size of block, and nothing says that this is the one.
        (*fault)->witness.doubts |= doubt_if(((*fault)->kind >= FAULT_DEADLOCK && machine->is_size_arbitrary) ||
                                                 needs_narrow_rows(machine, *fault),
                                             DOUBT_ASSUMED_BLOCK);
        map_put_pointer(machine->arena, is_small_block ? &explorer->faults_in_small_block : &explorer->faulty_events,
                        (*fault)->event, explorer);
        if (!is_small_block)
            PUSH(machine->arena, explorer->faults, **fault);
    }
    for (size_t i = 0; is_small_block && i < machine->trace->events.count; i++)
        keep_reach(&explorer->in_small_block[i], &run->reach[i]);
    if (is_small_block)
        return;
    const Scenario *scenario = arena_copy(machine->arena, machine->scenario, sizeof *scenario);
    frontier_extend(machine, &explorer->frontier, scenario);
    uint64_t bit = record_run(explorer);
    for (size_t i = 0; i < machine->trace->events.count; i++) {
        keep_reach(&sightings->reach[i], &run->reach[i]);
        if (run->reach[i].is_unforced && !explorer->reached_in[i])
            explorer->reached_in[i] = scenario;
        sightings->reach[i].runs |= run->reach[i].most_in_block ? bit : 0;
    }
    int64_t blocks = machine->grid_dim[0] * (machine->grid_dim[1] > 1 || machine->grid_dim[2] > 1 ? 2 : 1);
    sightings->most_threads =
        machine->thread_count > sightings->most_threads ? machine->thread_count : sightings->most_threads;
    sightings->most_blocks = blocks > sightings->most_blocks ? blocks : sightings->most_blocks;
}

// A small block speaks against a conflict only if it got as far as the two accesses, as it does not in
// `for (int half = blockDim.x / 2; half > 32; half /= 2)`. Tested by shared-race/fold_of_unknown_block.cu.
static bool is_spared_in_small_block(const Explorer *explorer, const Evidence *evidence, Distance distance) {
    const Event *events[] = {evidence->conflict.first, evidence->conflict.second};
    bool is_spared = !evidence->is_in_small_block;
    for (int side = 0; side < 2; side++) {
        const Reach *reach = &explorer->in_small_block[events[side]->index];
        is_spared &= reach->most_in_warp > (distance == SAME_WARP && !explorer->machine->plan.reads_thread_axis[1]) &&
                     (reach->is_in_later_round || !evidence->conflict.at[distance].threads[side].round);
    }
    return is_spared;
}

void publish_evidence(Explorer *explorer, bool needs_small_block) {
    Arena *arena = explorer->machine->trace->arena;
    FOR_EACH (at, explorer->evidence) {
        Evidence *evidence = *at;
        bool is_seen = false;
        for (int distance = 0; distance < DISTANCE_COUNT; distance++) {
            if (__builtin_popcount(evidence->loose_styles) > 1 &&
                (!evidence->needs_equal_sizes || evidence->has_equal_sizes))
                keep_stronger(&evidence->conflict.at[distance], &evidence->loose[distance]);
            evidence->conflict.at[distance].doubts |=
                doubt_if(explorer->launch->is_launcher_unseen, DOUBT_CALLER_UNSEEN) |
                doubt_if(needs_small_block && is_spared_in_small_block(explorer, evidence, (Distance)distance),
                         DOUBT_ASSUMED_BLOCK);
            is_seen |= evidence->conflict.at[distance].is_seen;
        }
        if (is_seen)
            PUSH(arena, explorer->sightings->conflicts, evidence->conflict);
    }
    FOR_EACH (fault, explorer->faults) {
        bool is_in_small_block =
            fault->witness.has_roles || map_get_pointer(&explorer->faults_in_small_block, fault->event);
        fault->witness.doubts |= doubt_if(explorer->launch->is_launcher_unseen, DOUBT_CALLER_UNSEEN) |
                                 doubt_if(needs_small_block && !is_in_small_block, DOUBT_ASSUMED_BLOCK);
        PUSH(arena, explorer->sightings->faults, *fault);
    }
    explorer->evidence.count = explorer->faults.count = 0;
    explorer->evidence_of = (Map){0};
}
