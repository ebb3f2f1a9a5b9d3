// Unknowns, objects and events are numbered in the order in which they are met, so that hashes from different traces
// can be compared.
#include "analyzer/model/select/fingerprint.h"

typedef struct Hasher {
    Arena *arena;
    const IrFunction *function;
    bool *matters; // by parameter; NULL for a launch
    Map known;     // from a term, an event, a guard, a loop or an input's source to its hash
    uint64_t count;
    bool is_steered_by_shared; // a value from shared memory feeds an address or a guard
} Hasher;

static uint64_t hash_term(Hasher *hasher, const Term *term);
static uint64_t hash_event(Hasher *hasher, const Event *event);

// Returns false if the key is new. Its hash is then its number until the caller sets it, which ends cycles.
static bool look_up(Hasher *hasher, const void *key, uint64_t **hash) {
    *hash = map_get_pointer(&hasher->known, key);
    if (*hash)
        return true;
    *hash = NEW(hasher->arena, uint64_t);
    **hash = ++hasher->count;
    map_put_pointer(hasher->arena, &hasher->known, key, *hash);
    return false;
}

static uint64_t hash_terms(Hasher *hasher, uint64_t hash, Term *const *terms, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_pair(hash, hash_term(hasher, terms[i]));
    return hash;
}

static uint64_t hash_source(Hasher *hasher, const Term *input) {
    if (input->is_compile_time)
        return (uintptr_t)input->source;
    for (size_t i = 0; hasher->matters && i < hasher->function->parameters.count; i++) {
        if (hasher->function->parameters.items[i] == input->source) {
            hasher->matters[i] = true;
            return ~i;
        }
    }
    // The source may be a term, which has a hash of its own under its own address.
    uint64_t *number;
    look_up(hasher, (const char *)input->source + 1, &number);
    return *number;
}

static uint64_t hash_result(Hasher *hasher, const Event *event) {
    hasher->is_steered_by_shared |= event->space == SPACE_SHARED;
    uint64_t hash = hash_event(hasher, event);
    return hash_pair(hash, hash_term(hasher, event->value));
}

static uint64_t hash_identity(Hasher *hasher, const Term *term, uint64_t number) {
    const IrVariable *variable = term->kind == TERM_OBJECT ? term->object->variable : NULL;
    switch (term->kind) {
    case TERM_INPUT:
        return hash_source(hasher, term);
    case TERM_OBJECT:
        return hash_pair(hash_pair(number, term->object->space), variable ? (uint64_t)variable->type->size : 0);
    case TERM_FUNCTION:
        return (uintptr_t)term->function;
    case TERM_RESULT:
        return hash_result(hasher, term->event);
    case TERM_CARRIED:
        return hash_terms(hasher, number, (Term *[]){term->carried->initial, term->carried->next}, 2);
    default:
        return 0;
    }
}

static uint64_t hash_term(Hasher *hasher, const Term *term) {
    uint64_t *known;
    if (!term || look_up(hasher, term, &known))
        return term ? *known : 0;
    uint64_t hash = hash_pair(hash_pair(term->kind, term->operation), (uint64_t)term->value);
    hash = hash_pair(hash, hash_pair(term->shape.form, (uint64_t)term->shape.size));
    hash = hash_terms(hasher, hash_pair(hash, hash_identity(hasher, term, *known)), term->operands, 3);
    for (uint32_t i = 0; i < term->cell_count; i++)
        hash = hash_pair(hash_pair(hash, (uint64_t)term->cells[i].offset), hash_term(hasher, term->cells[i].value));
    return *known = hash;
}

static uint64_t hash_guard(Hasher *hasher, const Guard *guard) {
    uint64_t *known;
    if (!guard || look_up(hasher, guard, &known))
        return guard ? *known : 0;
    uint64_t outer = hash_guard(hasher, guard->outer);
    return *known = hash_pair(outer, hash_term(hasher, guard->condition));
}

static uint64_t hash_loop(Hasher *hasher, const Loop *loop) {
    uint64_t *known;
    if (!loop || look_up(hasher, loop, &known))
        return loop ? *known : 0;
    uint64_t hash = hash_pair(*known, hash_loop(hasher, loop->outer));
    FOR_EACH (leave, loop->exits)
        hash = hash_pair(hash, hash_guard(hasher, (*leave)->guard));
    return *known = hash;
}

static uint64_t hash_event(Hasher *hasher, const Event *event) {
    uint64_t *known;
    if (look_up(hasher, event, &known))
        return *known;
    const IrPosition *place = &event->site.position;
    const uint64_t facts[] = {(uintptr_t)place->file, place->offset, event->kind,    event->size,
                              event->space,           event->access, event->action,  event->scope,
                              event->order,           event->engine, event->is_token};
    Term *const terms[] = {event->address, event->expected,   event->mask,  event->lane,  event->width,
                           event->users,   event->identifier, event->count, event->bytes, event->barrier};
    uint64_t hash = hash_terms(hasher, hash_bytes(facts, sizeof facts), terms, COUNT_OF(terms));
    const Pattern *pattern = event->pattern;
    if (pattern) {
        hash = hash_terms(hasher, hash, (Term *[]){pattern->bytes, pattern->swizzle, pattern->tensor_map}, 3);
        hash = hash_terms(hasher, hash_terms(hasher, hash, pattern->counts, 2), pattern->strides, 2);
    }
    hash = hash_pair(hash, hash_guard(hasher, event->guard));
    return *known = hash_pair(hash, hash_loop(hasher, event->loop));
}

// Of data, it matters only whether all threads store the same. Flags, counts and phases matter in full.
static uint64_t hash_value(Hasher *hasher, const Event *event, bool is_steered_by_shared) {
    const Term *value = event->value;
    if (!value)
        return 0;
    bool is_data = event->kind == EVENT_COLLECTIVE ||
                   ((event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC) && value->shape.form == FORM_FLOAT) ||
                   (event->kind == EVENT_STORE && event->access < ACCESS_VOLATILE &&
                    !(is_steered_by_shared && event->space == SPACE_SHARED));
    return is_data && !term_is_constant(value)
               ? value->depends_on & (ON_THREAD | ON_BLOCK | ON_EVENT | ON_LOOP | ON_GUESS)
               : hash_term(hasher, value);
}

static bool shares_base(const Launch *launch, size_t argument) {
    const Term *base = launch->arguments.items[argument]->base;
    for (size_t i = 0; base && i < launch->arguments.count; i++)
        if (i != argument && launch->arguments.items[i]->base == base)
            return true;
    return false;
}

static bool may_alias(const LaunchList *launches) {
    FOR_EACH (launch, *launches) {
        for (size_t i = 0; i < launch->arguments.count; i++) {
            const Term *argument = launch->arguments.items[i];
            for (uint32_t k = 0; k < argument->cell_count; k++)
                if (argument->cells[k].value->shape.form == FORM_POINTER)
                    return true;
            if (shares_base(launch, i))
                return true;
        }
    }
    return false;
}

// A plain load from an argument that the kernel never writes through can be in no race.
static bool only_reads_input(const Event *event, const Map *is_written) {
    const Term *base = event->kind == EVENT_LOAD ? event->address->base : NULL;
    return base && event->space != SPACE_SHARED && event->access < ACCESS_VOLATILE &&
           (event->space == SPACE_CONSTANT || base->kind == TERM_INPUT || base->kind == TERM_OBJECT) &&
           !map_get_pointer(is_written, base);
}

Fingerprint fingerprint_of_trace(Trace *trace, const LaunchList *launches) {
    Fingerprint fingerprint = {0, NEW_ARRAY(trace->arena, bool, trace->function->parameters.count + 1)};
    Hasher hasher = {arena_create(), trace->function, fingerprint.matters};
    Map is_written = {0};
    bool takes_all_loads = may_alias(launches);
    FOR_EACH (event, trace->events) {
        const Term *base = event_writes(*event) && (*event)->address ? (*event)->address->base : NULL;
        if (base)
            map_put_pointer(hasher.arena, &is_written, base, base);
        takes_all_loads |= base && base->kind == TERM_SELECT && (*event)->space != SPACE_SHARED;
    }
    uint64_t hash = hash_terms(&hasher, hash_term(&hasher, trace->max_threads), trace->cluster_dims, 3);
    FOR_EACH (event, trace->events)
        if (takes_all_loads || !only_reads_input(*event, &is_written))
            hash = hash_pair(hash, hash_event(&hasher, *event));
    bool is_steered_by_shared = hasher.is_steered_by_shared;
    FOR_EACH (event, trace->events)
        if ((*event)->value)
            hash = hash_pair(hash, hash_value(&hasher, *event, is_steered_by_shared));
    arena_destroy(hasher.arena);
    fingerprint.hash = hash;
    return fingerprint;
}

static bool has_known_input(const Hasher *hasher, Term *condition) {
    TermList inputs = term_collect(hasher->arena, condition, TERM_INPUT);
    FOR_EACH (input, inputs)
        if ((*input)->is_compile_time || map_get_pointer(&hasher->known, *input))
            return true;
    return false;
}

uint64_t fingerprint_of_run(Trace *trace, const Fingerprint *fingerprint, const Launch *launch) {
    Hasher hasher = {arena_create(), trace->function};
    uint64_t hash = hash_pair(fingerprint->hash, launch->keeps_blocks_resident);
    hash = hash_terms(&hasher, hash_terms(&hasher, hash, launch->block, 3), launch->grid, 3);
    hash = hash_pair(hash, term_is_constant(launch->shared_bytes) ? (uint64_t)launch->shared_bytes->value : 0);
    if (launch->event) {
        hash = hash_pair(hash, launch->event->may_start_early);
        hash = hash_terms(&hasher, hash, launch->event->cluster_dims, 3);
    }
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const Term *argument = launch->arguments.items[i];
        // Where a pointer points makes no difference unless another argument points near it.
        if (fingerprint->matters[i])
            hash = hash_pair(hash, argument->base && !shares_base(launch, i) ? 1 : hash_term(&hasher, argument));
    }
    // A condition counts if it bears on the sizes or the arguments, perhaps through another condition.
    bool *is_taken = NEW_ARRAY(hasher.arena, bool, launch->conditions.count + 1);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < launch->conditions.count; i++) {
            if (!is_taken[i] && has_known_input(&hasher, launch->conditions.items[i])) {
                hash = hash_pair(hash, hash_term(&hasher, launch->conditions.items[i]));
                has_grown = is_taken[i] = true;
            }
        }
    }
    arena_destroy(hasher.arena);
    return hash;
}
