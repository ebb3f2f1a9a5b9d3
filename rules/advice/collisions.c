// Threads that write one element are either adding up their own shares, which takes an atomic, or were never meant to
// meet there. In the second case an atomic or a barrier would silence the finding and keep the wrong result, so there
// is no edit. The tests are in LogicMistakesTest.
#include "rules/advice/collisions.h"

// What a thread has to itself: its index, or a ticket.
static bool is_own_number(const Term *term) {
    if (term->kind == TERM_RESULT)
        return term->event->action == ATOMIC_ADD || term->event->action == ATOMIC_INCREMENT;
    if (term->kind == TERM_CARRIED)
        return is_own_number(term->carried->initial);
    if (term_is(term, OP_ADD) || term_is(term, OP_MULTIPLY))
        return (term->operands[0]->depends_on & (ON_THREAD | ON_EVENT | ON_LOOP) && is_own_number(term->operands[0])) ||
               is_own_number(term->operands[1]);
    return term_is(term, OP_CONVERT) ? is_own_number(term->operands[0])
                                     : term->kind == TERM_BUILTIN && term->depends_on & ON_THREAD;
}

typedef struct ClampSearch {
    const Adviser *adviser;
    const Term *clamped;
} ClampSearch;

// `out[min(i, n - 1)]`, or the same with `?:`. An index from data, as in `bins[min(v, 255)]`, is shared on purpose.
static bool find_clamp(TermWalk *walk, Term *term) {
    ClampSearch *search = walk->context;
    int first = term->kind == TERM_SELECT ? 1 : 0;
    for (int side = 0; side < 2 && (term->kind == TERM_SELECT || term_is(term, OP_MIN)); side++) {
        const Term *own = term->operands[first + side], *limit = term->operands[first + !side];
        if (is_own_number(own) && !(variation_of(search->adviser, limit) & (BY_THREAD | BY_BLOCK)))
            search->clamped = own;
    }
    return !search->clamped;
}

static bool advise_clamp(const Adviser *adviser, const Event *write) {
    ClampSearch search = {adviser};
    term_walk(&(TermWalk){adviser->kernel->trace->arena, find_clamp, &search}, write->address);
    if (search.clamped)
        adviser->finding->fix =
            variation_of(adviser, search.clamped) & BY_DATA
                ? "every ticket past the end is clamped onto the same element: drop the entry when there is no room, "
                  "instead of clamping; each thread already has a ticket of its own, so more atomics would not help"
                : "every thread past the end is clamped onto the same element: let those threads do nothing, instead "
                  "of "
                  "clamping the index";
    return search.clamped;
}

static bool is_made_by_whole_block(const Adviser *adviser, const Event *write) {
    return reach_of(adviser->kernel, write)->most_in_block > 1 &&
           !((variation_of(adviser, write->address) | variation_of_guard(adviser, write->guard, NULL)) & BY_THREAD);
}

// Is there a store under the same condition to another member or array?
static bool has_companion(const Trace *trace, const Event *write) {
    FOR_EACH (other, trace->events)
        if ((*other)->kind == EVENT_STORE && (*other)->guard == write->guard && (*other)->space == write->space &&
            (*other)->address != write->address)
            return true;
    return false;
}

// In `x = x + share` and its relatives, the share. NULL if the order of the updates would matter.
static const Term *share_of(const Trace *trace, const Event *read, const Event *write) {
    const Term *value = write->value;
    if (!value || value->kind != TERM_OPERATION)
        return NULL;
    Operation operation = value->operation;
    bool commutes = operation == OP_ADD || operation == OP_AND || operation == OP_OR || operation == OP_XOR ||
                    operation == OP_MIN || operation == OP_MAX;
    for (int side = 0; side < (commutes ? 2 : operation == OP_SUBTRACT); side++)
        if (value->operands[side] == read->result && !term_depends_on_event(trace->arena, value->operands[!side], read))
            return value->operands[!side];
    return NULL;
}

static void advise_update(const Adviser *adviser, const Race *race, const Event *read, const Event *write) {
    const Trace *trace = adviser->kernel->trace;
    Finding *finding = adviser->finding;
    const Term *share = share_of(trace, read, write);
    bool counts = term_is_constant(share) && write->value->operation <= OP_SUBTRACT;
    unsigned address = variation_of(adviser, write->address);
    unsigned work = variation_of(adviser, write->value) | variation_of_guard(adviser, write->guard, NULL) | address;
    // Whoever wrote an atomicExch expected others at the same word.
    bool may_be_repeat = write->access != ACCESS_ATOMIC;
    if (may_be_repeat && is_made_by_whole_block(adviser, write) && !(work & BY_THREAD) && !counts) {
        finding->fix = write->space == SPACE_SHARED ? "every thread computes the same new value: keep it in a local "
                                                      "instead of storing it, or let one thread "
                                                      "store it between two barriers"
                                                    : say(adviser->reporter,
                                                          "every thread of the block makes the same update, and an "
                                                          "atomic would only make each repeat count: "
                                                          "let one thread make it%s",
                                                          address & BY_BLOCK || race->distance != OTHER_BLOCK
                                                              ? ""
                                                              : ", atomically if each block is to add its own");
    } else if (may_be_repeat && race->distance == OTHER_BLOCK && !(work & BY_BLOCK) &&
               (address & BY_THREAD || !counts)) {
        finding->fix = "every block makes the same update to the same element: make the index depend on blockIdx, or "
                       "let one block make it; use an atomic only if each block is meant to repeat it";
    } else if (!share && is_guarded_by(trace, write, read) && has_companion(trace, write)) {
        finding->fix =
            "one atomic cannot update several words: pack them into one for an atomicMax or atomicCAS loop, or "
            "hold a lock around the test and the writes";
    } else {
        finding->fix = "use one atomic for the whole update, such as atomicAdd or atomicMax, or an atomicCAS loop";
        if (share && finding->severity > SEVERITY_NOTE && wants_proposals(adviser))
            propose_atomic_update(adviser, read, write, write->value->operation);
    }
}

void advise_lost_update(Reporter *reporter, Finding *finding, const Kernel *kernel, const Race *race, const Event *read,
                        const Event *write) {
    Adviser adviser = {reporter, finding, kernel, race->witness};
    if (!advise_clamp(&adviser, write))
        advise_update(&adviser, race, read, write);
}

// The nearest access of this kind before the write, with no barrier between, to the same element or to another of its
// array.
static const Event *access_before(const Trace *trace, const Event *write, EventKind kind, bool is_same_element) {
    for (size_t i = write->index; i-- > 0;) {
        const Event *event = trace->events.items[i];
        if (event->kind == kind && event->address->base == write->address->base &&
            (event->address == write->address) == is_same_element && !guards_exclude(event->guard, write->guard))
            return barrier_between(trace, event, write) ? NULL : event;
    }
    return NULL;
}

static const char *describe_write_by_all(const Adviser *adviser, const Event *write) {
    const Trace *trace = adviser->kernel->trace;
    const Event *earlier = access_before(trace, write, EVENT_STORE, true);
    if (!earlier || !is_made_by_whole_block(adviser, earlier))
        return "every thread that gets here writes the same element: let one thread make this write, or give each its "
               "own element";
    const char *first = name_line(adviser, earlier->site.position), *second = name_line(adviser, write->site.position);
    bool is_overwritten = earlier->guard != write->guard && guards_common(earlier->guard, write->guard) == write->guard;
    return say(adviser->reporter,
               "%severy thread writes this element, on %s and on %s: let one thread make both writes",
               is_overwritten ? say(adviser->reporter,
                                    "%s always overwrites what the branch before it wrote, so an `else` "
                                    "may be missing; also, ",
                                    second)
                              : "",
               first, second);
}

static const char *describe_shared_index(const Adviser *adviser, const Race *race) {
    const Event *write = race->second;
    if (race->distance == OTHER_BLOCK && !(variation_of(adviser, write->address) & BY_BLOCK))
        return "the index is the same in every block: make it depend on blockIdx, or let one block make this write";
    const Event *read = access_before(adviser->kernel->trace, write, EVENT_LOAD, false);
    return say(adviser->reporter,
               "these threads compute the same index: give each its own element, or let only one of them write%s",
               read && race->distance != OTHER_BLOCK
                   ? say(adviser->reporter,
                         "; if the right element is one that another thread reads on %s, a barrier "
                         "is needed between that read and this write too",
                         name_line(adviser, read->site.position))
                   : "");
}

static const Token *name_written(const Adviser *adviser, const Event *store) {
    const Statement *statement = store->is_in_library ? NULL : statement_of(adviser, store->site);
    Phrase phrase = statement ? phrase_at(statement->code, store->site.position) : (Phrase){0};
    return phrase.first && phrase.first->kind == TOKEN_WORD && token_is(phrase.first + 1, "[") ? phrase.first : NULL;
}

// Two arrays are filled one after the other, and lie on the same bytes: dynamic shared memory was carved up wrongly.
// Where it is used again on purpose, the first is read before the second is filled.
static bool advise_overlap(const Adviser *adviser, const Race *race) {
    const Event *first = race->first, *second = race->second;
    if (first->kind != EVENT_STORE || second->kind != EVENT_STORE || first->space != SPACE_SHARED ||
        first->site.frame != second->site.frame || race_crosses_rounds(race))
        return false;
    for (size_t i = first->index; i < second->index; i++)
        if (event_reads(adviser->kernel->trace->events.items[i]) &&
            adviser->kernel->trace->events.items[i]->space == SPACE_SHARED)
            return false;
    const Token *early = name_written(adviser, first), *late = name_written(adviser, second);
    if (!early || !late || token_equals(early, late))
        return false;
    Arena *arena = adviser->reporter->arena;
    adviser->finding->fix = say(adviser->reporter,
                                "'%s' and '%s' lie on the same bytes, and a barrier would only decide which is lost: "
                                "give each its own part of the memory",
                                token_string(arena, early), token_string(arena, late));
    return true;
}

bool advise_collision(const Adviser *adviser, const Race *race) {
    const Trace *trace = adviser->kernel->trace;
    const Event *write = race->second->kind == EVENT_STORE ? race->second : race->first;
    const Event *other = write == race->second ? race->first : race->second;
    if (write->kind != EVENT_STORE)
        return false;
    const Event *read = read_of_update(trace, write);
    bool is_by_all = is_made_by_whole_block(adviser, write);
    // In a later round another thread may own the element, and then only the rounds need an order.
    bool is_with_itself = (other == write || other == read) && (is_by_all || !race_crosses_rounds(race));
    if (is_with_itself && advise_clamp(adviser, write))
        return true;
    if (is_with_itself && read)
        advise_update(adviser, race, read, write);
    else if (is_by_all && (is_with_itself || (other->kind == EVENT_STORE && other->address == write->address &&
                                              is_made_by_whole_block(adviser, other))))
        adviser->finding->fix = describe_write_by_all(adviser, write->index > other->index ? write : other);
    else if (is_with_itself)
        adviser->finding->fix = describe_shared_index(adviser, race);
    else
        return advise_overlap(adviser, race);
    return true;
}
