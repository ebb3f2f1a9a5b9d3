#include "rules/advice/slots.h"

#include "rules/wrappers.h"

static bool is_in_statement(const Slot *slot, const Event *event) {
    IrPosition position;
    return position_in_frame(event->site, slot->frame, &position) && statement_holds(slot->statement, position);
}

// For a branch or loop around the slot's event.
static bool encloses(const Adviser *adviser, const Node *node, const Slot *slot) {
    IrPosition position;
    if (node->kind != NODE_BRANCH && node->kind != NODE_LOOP)
        return false;
    if (node->site.frame == slot->frame)
        return statement_is_inside(slot->statement, statement_of(adviser, node->site));
    return !position_in_frame(node->site, slot->frame, &position);
}

static void add_slot(const Adviser *adviser, Slot slot, SlotList *slots) {
    const EventList *events = &adviser->kernel->trace->events;
    FOR_EACH (known, *slots)
        if (known->statement == slot.statement && known->frame == slot.frame && known->is_after == slot.is_after)
            return;
    slot.index = slot.event->index;
    while (slot.is_after && slot.index < events->count && is_in_statement(&slot, events->items[slot.index]))
        slot.index++;
    while (!slot.is_after && slot.index > 0 && is_in_statement(&slot, events->items[slot.index - 1]))
        slot.index--;
    for (const Node *node = slot.event->node; node; node = node->parent) {
        if (encloses(adviser, node, &slot)) {
            slot.inner = slot.inner ? slot.inner : node;
            slot.loop_depth += node->kind == NODE_LOOP;
        }
    }
    PUSH(adviser->kernel->trace->arena, *slots, slot);
}

void slots_around(const Adviser *adviser, const Event *event, bool is_after, SlotList *slots) {
    // A wrapper of one instruction serves many callers, and stays what it is.
    for (Site site = site_outside_wrappers(event->site); site.frame;
         site = (Site){site.frame->call, site.frame->caller})
        for (const Statement *at = statement_of(adviser, site); at && at->parent; at = at->parent)
            if (at->kind != STATEMENT_BLOCK && !(is_after && token_is(at->first, "return")))
                add_slot(adviser, (Slot){at, is_after, event, site.frame}, slots);
}

bool slot_separates(const Slot *slot, const Event *first, const Event *second, const Loop *loop) {
    if (slot->inner && !node_holds(slot->inner, first) && !node_holds(slot->inner, second))
        return false;
    if (!loop)
        return first->index < slot->index && slot->index <= second->index;
    bool is_in_loop = slot->inner && loop->node->id <= slot->inner->id && slot->inner->id < loop->node->end_id;
    return is_in_loop && (slot->index <= second->index || slot->index > first->index);
}

static int64_t remoteness(const Slot *slot, const Event *near) {
    int64_t distance = (int64_t)slot->index - near->index;
    return ((int64_t)slot->loop_depth << 32) + 2 * (distance < 0 ? -distance : distance) + (slot->event != near);
}

SlotList slots_between(const Adviser *adviser, const Event *first, const Event *second, const Event *near) {
    SlotList all = {0}, between = {0};
    slots_around(adviser, first, true, &all);
    slots_around(adviser, second, false, &all);
    // An access that comes earlier in a loop is one of the round before.
    const Loop *loop = first->index < second->index ? NULL : events_common_loop(first, second);
    FOR_EACH (slot, all) {
        if (!slot_separates(slot, first, second, loop))
            continue;
        PUSH(adviser->kernel->trace->arena, between, *slot);
        for (Slot *at = &between.items[between.count - 1];
             at > between.items && remoteness(at - 1, near) > remoteness(at, near); at--)
            at[0] = at[-1], at[-1] = *slot;
    }
    return between;
}

// Code that already has a barrier in a branch counts on all of its threads taking that branch together.
static bool is_trusted(const Kernel *kernel, const Node *node, unsigned counted) {
    for (uint32_t id = node->id; id < node->end_id; id++) {
        const Event *event = kernel->trace->nodes.items[id]->event;
        if (event && ((event->kind == EVENT_BARRIER && event->scope >= SCOPE_BLOCK && !event->width) ||
                      (counted == BY_LANE && event->kind == EVENT_COLLECTIVE && term_is_constant(event->mask) &&
                       (uint32_t)event->mask->value == UINT32_MAX)))
            return true;
    }
    return false;
}

static unsigned variation_of_node(const Adviser *adviser, const Node *node) {
    unsigned variation = variation_of(adviser, node->condition);
    for (size_t i = 0; node->loop && i < node->loop->exits.count; i++) {
        const Guard *guard = node->loop->exits.items[i]->guard;
        variation |= variation_of_guard(adviser, guard, guards_common(guard, node->loop->guard));
    }
    return variation;
}

Divergence slot_divergence(const Adviser *adviser, const Slot *slot, unsigned counted) {
    Divergence divergence = {0};
    for (const Node *node = slot->inner; node; node = node->parent) {
        unsigned variation = variation_of_node(adviser, node);
        if (!(variation & counted) || is_trusted(adviser->kernel, node, counted))
            continue;
        divergence = (Divergence){divergence.variation | variation, node,
                                  node->site.frame == slot->frame ? statement_of(adviser, node->site) : NULL};
    }
    return divergence;
}

bool is_pure_condition(const Adviser *adviser, const Statement *branch, const Frame *frame) {
    Phrase condition = phrase_in(branch->condition);
    if (phrase_find(condition, ASSIGNMENT_SIGNS " ;") || phrase_calls(condition))
        return false;
    FOR_EACH (event, adviser->kernel->trace->events) {
        IrPosition position;
        if (position_in_frame((*event)->site, frame, &position) && statement_holds(branch, position) &&
            statement_of(adviser, (Site){position, frame}) == branch)
            return false;
    }
    return true;
}

// Would the conditions come out the same if they were tested again at the slot? A call may change a variable unseen.
static bool can_test_again(const Adviser *adviser, const Slot *slot, const Statement *outermost) {
    for (const Statement *at = slot->statement; at != outermost; at = at->parent->parent) {
        const Statement *branch = at->parent->parent;
        Phrase done = {at->parent->first, slot->statement->first};
        if (!is_pure_condition(adviser, branch, slot->frame) || phrase_calls(done) ||
            phrase_disturbs(done, phrase_in(branch->condition)))
            return false;
    }
    return true;
}

bool slot_can_interrupt(const Adviser *adviser, const Slot *slot, const Statement *outermost) {
    return can_interrupt(outermost, slot->statement) &&
           (can_test_again(adviser, slot, outermost) || can_keep_condition(outermost, slot->statement));
}

void slot_interrupt(const Adviser *adviser, Rewrite *rewrite, const Slot *slot, const Statement *outermost,
                    const char *text) {
    rewrite_interrupt(rewrite, outermost, slot->statement, text, !can_test_again(adviser, slot, outermost));
}

void slot_insert(Rewrite *rewrite, const Slot *slot, const char *text) {
    (slot->is_after ? rewrite_after : rewrite_before)(rewrite, slot->statement, text);
}

const char *name_slot(const Adviser *adviser, const Slot *slot) {
    const Statement *statement = slot->statement;
    FOR_EACH (hash, statement->code->tokens.directives)
        if (!slot->is_after && hash->text > statement->first[-1].text && hash->text < statement->first->text &&
            token_is_directive(hash, "pragma"))
            return say(adviser->reporter, "before the #pragma on %s", name_line_of(adviser, statement, hash));
    return say(adviser->reporter, "%s %s", slot->is_after ? "after" : "before",
               name_line_of(adviser, statement, slot->is_after ? statement->last : statement->first));
}

void propose_addition(const Adviser *adviser, const Event *first, const Event *second, const Event *near,
                      Addition addition) {
    enum { MOST_PLACES = 3 };
    SlotList slots = wants_proposals(adviser) ? slots_between(adviser, first, second, near) : (SlotList){0};
    for (size_t i = 0, tried = 0; i < slots.count && tried < MOST_PLACES; i++) {
        if (addition.needs_whole_warp && slot_divergence(adviser, &slots.items[i], BY_LANE).node)
            continue;
        tried++;
        Rewrite rewrite = {adviser->reporter->arena};
        slot_insert(&rewrite, &slots.items[i], addition.code);
        propose(adviser, &rewrite,
                say(adviser->reporter, "add %s %s", addition.name, name_slot(adviser, &slots.items[i])));
    }
}
