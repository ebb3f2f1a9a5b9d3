// The places where a statement could be added around an event, and what the model knows of each.
#pragma once

#include "rules/advice/adviser.h"

// Just before or just after a statement that holds the event, in the event's function or in one of its callers.
typedef struct Slot {
    const Statement *statement;
    bool is_after;
    const Event *event;
    const Frame *frame;
    uint32_t index;    // of the first event that comes after it
    const Node *inner; // the innermost branch or loop around it, if any
    int loop_depth;
} Slot;

typedef VECTOR(Slot) SlotList;

// Appends those that the list lacks, from the innermost outwards.
void slots_around(const Adviser *adviser, const Event *event, bool is_after, SlotList *slots);
// Does a thread that runs `first`, and then `second`, pass the slot on its way? `loop` is the loop that it goes round
// in between, or NULL.
bool slot_separates(const Slot *slot, const Event *first, const Event *second, const Loop *loop);
// The slots between two events of one round, the least deep in loops first, and among those the nearest to `near`.
SlotList slots_between(const Adviser *adviser, const Event *first, const Event *second, const Event *near);

// Which threads may miss the slot while others get there.
typedef struct Divergence {
    unsigned variation;         // of the conditions around it that tell threads of a block apart
    const Node *node;           // the outermost of those branches and loops
    const Statement *statement; // the same as it is written, if it is in the slot's function
} Divergence;

// `counted` is BY_THREAD for a barrier of the block, and BY_LANE for one of a warp.
Divergence slot_divergence(const Adviser *adviser, const Slot *slot, unsigned counted);
// Has the condition of the `if` no effect, and does it read no memory?
bool is_pure_condition(const Adviser *adviser, const Statement *branch, const Frame *frame);
// Can the branches from `outermost` inwards be ended before the slot, and begun again after it?
bool slot_can_interrupt(const Adviser *adviser, const Slot *slot, const Statement *outermost);
// Does so, with `text` in between.
void slot_interrupt(const Adviser *adviser, Rewrite *rewrite, const Slot *slot, const Statement *outermost,
                    const char *text);

void slot_insert(Rewrite *rewrite, const Slot *slot, const char *text);
// "before line 12".
const char *name_slot(const Adviser *adviser, const Slot *slot);

// Statements to add, and what the advice calls them.
typedef struct Addition {
    const char *code, *name;
    bool needs_whole_warp;
} Addition;

static inline Addition call_of(Reporter *reporter, const char *call) {
    return (Addition){say(reporter, "%s;", call), call};
}

// Proposes a few places for it between the two events, those nearest to `near` first.
void propose_addition(const Adviser *adviser, const Event *first, const Event *second, const Event *near,
                      Addition addition);

static inline bool node_holds(const Node *node, const Event *event) {
    return node->id <= event->node->id && event->node->id < node->end_id;
}
