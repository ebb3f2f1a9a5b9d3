#include "rules/advice/advice.h"

#include <inttypes.h>

// So few blocks are resident together on any GPU, although nothing promises it.
enum { SMALL_GRID = 16 };

static void check_launch(Reporter *reporter, const Wait *wait, const Event *arrival, const Launch *launch) {
    int64_t blocks = launch_block_count(launch);
    if (launch->keeps_blocks_resident || blocks == 1)
        return;
    bool is_large = launch->grid[0] && (blocks == 0 || blocks > SMALL_GRID);
    const char *name = event_subject(wait->read);
    Finding *finding = report(reporter, is_large ? SEVERITY_WARNING : SEVERITY_NOTE, wait->read->site, name,
                              "blocks wait on '%s' for all other blocks, which need not be running yet", name);
    point_at(reporter, finding, wait->read->site, "a resident block waits here, and keeps its place");
    point_at(reporter, finding, site_of_exit(wait), "until every block has arrived");
    point_at(reporter, finding, arrival->site, "blocks arrive here");
    if (launch->event)
        point_at(reporter, finding, launch->event->site, "this launch is neither cooperative nor sized by occupancy");
    finding->witness =
        say(reporter, "if %s do not all fit on the GPU at once, those that started wait for ever for those that cannot",
            blocks ? say(reporter, "the %" PRId64 " blocks", blocks) : "the blocks");
    advise_grid_barrier(finding);
    finding->actors[0] = "an early block";
    finding->actors[1] = "a late block";
    add_step(reporter, finding, 0, &arrival->site, "arrives");
    add_step(reporter, finding, 0, &wait->read->site, "waits for the others");
    add_step(reporter, finding, 1, NULL, "cannot start until an early block ends");
}

static void check_grid_sync(Reporter *reporter, const Event *barrier, const Launch *launch) {
    if (!launch->event || launch->event->is_cooperative)
        return;
    Finding *finding = report(reporter, SEVERITY_WARNING, barrier->site, barrier->spelling,
                              "the whole grid synchronizes here, but the launch is not cooperative");
    point_at(reporter, finding, barrier->site, "this needs every block to be running");
    point_at(reporter, finding, launch->event->site, "an ordinary launch");
    finding->witness = "outside a cooperative launch the grid's group is not valid, and its barrier aborts the kernel";
    advise_grid_sync(finding);
}

static void check(Reporter *reporter, Kernel *kernel) {
    FOR_EACH (at, kernel->trace->events) {
        const Event *event = *at;
        bool is_grid_sync = event->kind == EVENT_BARRIER && event->scope >= SCOPE_DEVICE;
        // One kernel may be launched both ways, with an argument that says which.
        for (size_t i = 0; is_grid_sync && i < kernel->launches.count; i++)
            if (guard_implies(NULL, event->guard) && (!event->guard || kernel->launches.count == 1) &&
                reach_of(kernel, event)->most_in_block)
                check_grid_sync(reporter, event, &kernel->launches.items[i]);
    }
    FOR_EACH (wait, kernel->sync.waits) {
        const Event *arrival = arrival_of_grid_barrier(kernel, wait);
        for (size_t i = 0; arrival && i < kernel->launches.count; i++)
            check_launch(reporter, wait, arrival, &kernel->launches.items[i]);
    }
}

const Rule grid_barrier_rule = {"grid-barrier", "Blocks wait for all other blocks in an ordinary launch",
                                SEVERITY_WARNING, check};
