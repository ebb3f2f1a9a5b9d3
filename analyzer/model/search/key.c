// The key of a search: a hash of all that the machine and the search read of a trace, its launches and its idioms.
// Whoever makes them read something more must add it here.
//
// A pointer counts by the order in which it is first met, and so does a place in the source. So the key is the same in
// another process, and after an edit that only moves the kernel. test_cache.py compares runs with and without it.
#include "analyzer/model/search/memo.h"

typedef struct Key {
    Arena *arena;
    VECTOR(uint64_t) words;
    Map numbers;
} Key;

static void add_words(Key *key, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        PUSH(key->arena, key->words, words[i]);
}

#define ADD(key, ...) add_words(key, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static uint64_t number_of_bytes(Key *key, const void *bytes, size_t size) {
    uint64_t **number = (uint64_t **)map_slot(key->arena, &key->numbers, bytes, size);
    if (!*number)
        *number = arena_copy(key->arena, &(uint64_t){key->numbers.count}, sizeof **number);
    return **number;
}

static uint64_t number_of(Key *key, const void *pointer) {
    return pointer ? number_of_bytes(key, (const void *)&pointer, sizeof pointer) : 0;
}

// A constant's value counts only where it is used, since a `__LINE__` that nothing reads changes with most edits.
static uint64_t of_term(const Term *term) {
    return term ? hash_pair(term->id + 1, term->kind == TERM_CONSTANT ? (uint64_t)term->value : 0) : 0;
}

static uint64_t of_event(const Event *event) {
    return event ? event->index + 1 : 0;
}

static uint64_t of_node(const Node *node) {
    return node ? node->id + 1 : 0;
}

static uint64_t of_loop(const Loop *loop) {
    return loop ? of_node(loop->node) : 0;
}

static void add_terms(Key *key, Term *const *terms, size_t count) {
    ADD(key, count);
    for (size_t i = 0; i < count; i++)
        ADD(key, of_term(terms[i]));
}

static void add_type(Key *key, const IrType *type) {
    for (; type; type = type->kind == IR_ARRAY ? type->element : NULL)
        ADD(key, type->kind, type->size, type->count, type->count_expr != NULL);
}

static void add_guard(Key *key, const Guard *guard) {
    for (size_t known = SIZE_MAX; known != key->numbers.count && guard; guard = guard->outer) {
        known = key->numbers.count;
        ADD(key, number_of(key, guard), of_term(guard->condition));
    }
    ADD(key, 0);
}

static void add_term(Key *key, const Term *term) {
    ADD(key, term->kind | term->operation << 8 | term->shape.form << 16 | term->is_compile_time << 24, term->shape.size,
        term->kind == TERM_CONSTANT ? 0 : term->value, of_term(term->operands[0]), of_term(term->operands[1]),
        of_term(term->operands[2]), term->cell_count, number_of(key, term->source));
    for (uint32_t i = 0; i < term->cell_count; i++)
        ADD(key, term->cells[i].offset, of_term(term->cells[i].value));
    if (term->kind == TERM_INPUT || term->kind == TERM_OPAQUE || term->kind == TERM_GUESS)
        ADD(key, hash_of_string(term->name), of_term(term->latest));
    if (term->kind == TERM_OBJECT)
        ADD(key, term->object->space, term->object->variable ? term->object->variable->storage : 0);
    if (term->kind == TERM_OBJECT && term->object->variable)
        add_type(key, term->object->variable->type);
    if (term->field) {
        ADD(key, number_of(key, term->field), number_of(key, term->field->owner));
        add_type(key, term->field->type);
    }
}

static void add_event(Key *key, const Event *event) {
    const Site *site = &event->site;
    const uintptr_t position[] = {(uintptr_t)site->position.file, site->position.offset};
    ADD(key, number_of(key, event), event->kind, event->first_term, of_loop(event->loop),
        hash_of_string(event->spelling), event->is_in_library, event->size, event->space, event->access, event->action,
        event->scope, event->order, event->is_token, event->is_by_warp, event->engine,
        number_of_bytes(key, position, sizeof position), number_of(key, site->frame),
        number_of(key, site->frame->function));
    Term *const terms[] = {event->address, event->place,  event->value,  event->expected,   event->mask,
                           event->lane,    event->width,  event->users,  event->identifier, event->count,
                           event->bytes,   event->result, event->barrier};
    add_terms(key, terms, COUNT_OF(terms));
    add_terms(key, event->arguments.items, event->arguments.count);
    add_guard(key, event->guard);
    const Pattern *pattern = event->pattern;
    if (pattern)
        ADD(key, of_term(pattern->bytes), of_term(pattern->counts[0]), of_term(pattern->counts[1]),
            of_term(pattern->strides[0]), of_term(pattern->strides[1]), of_term(pattern->swizzle),
            of_term(pattern->tensor_map));
}

static void add_node(Key *key, const Node *node) {
    ADD(key, node->kind, node->end_id, of_node(node->parent), of_node(node->otherwise.first), of_node(node->target),
        of_event(node->event), of_term(node->condition), node->is_call);
    add_guard(key, node->guard);
    const Loop *loop = node->loop;
    if (!loop)
        return;
    ADD(key, loop->first_event, loop->end_event, loop->first_term, loop->carried.count, loop->exits.count);
    add_guard(key, loop->guard);
    FOR_EACH (carried, loop->carried)
        ADD(key, of_term((*carried)->self), of_term((*carried)->initial), of_term((*carried)->next));
    FOR_EACH (exit, loop->exits)
        ADD(key, of_node(*exit));
}

static void add_launch(Key *key, const Launch *launch) {
    ADD(key, launch->event != NULL, of_term(launch->shared_bytes), launch->keeps_blocks_resident,
        launch->is_launcher_unseen);
    add_terms(key, launch->grid, 3);
    add_terms(key, launch->block, 3);
    add_terms(key, launch->arguments.items, launch->arguments.count);
    add_terms(key, launch->conditions.items, launch->conditions.count);
    for (int axis = 0; launch->event && axis < 3; axis++)
        ADD(key, launch->event->cluster_dims[axis] ? launch_cluster_size(launch->event->cluster_dims[axis]) + 1 : 0);
}

static void add_idioms(Key *key, const Trace *trace, const Sync *sync) {
    ADD(key, sync->waits.count, sync->locks.count, sync->observations.count,
        hash_bytes(sync->is_split_update, trace->events.count));
    FOR_EACH (wait, sync->waits)
        ADD(key, of_loop(wait->loop), of_event(wait->read), of_node(wait->exit), wait->has_other_exit, wait->is_idle);
    FOR_EACH (lock, sync->locks) {
        ADD(key, of_event(lock->acquire), lock->wait != NULL, lock->is_blocking, lock->releases.count);
        FOR_EACH (release, lock->releases)
            ADD(key, of_event(*release));
    }
    FOR_EACH (observation, sync->observations)
        ADD(key, observation->kind, of_event(observation->read), of_term(observation->condition),
            of_node(observation->branch));
}

uint64_t key_of_search(const Trace *trace, const LaunchList *launches, const Sync *sync) {
    Key *key = &(Key){arena_create()};
    const IrFunction *function = trace->function;
    ADD(key, function->is_kernel, function->is_dependent, trace->has_lost_code, of_term(trace->max_threads),
        function->parameters.count, trace->terms.all.count, trace->events.count, trace->nodes.count, launches->count);
    add_terms(key, trace->cluster_dims, 3);
    FOR_EACH (parameter, function->parameters)
        ADD(key, number_of(key, *parameter));
    FOR_EACH (term, trace->terms.all)
        add_term(key, *term);
    FOR_EACH (event, trace->events)
        add_event(key, *event);
    FOR_EACH (node, trace->nodes)
        add_node(key, *node);
    FOR_EACH (launch, *launches)
        add_launch(key, launch);
    add_idioms(key, trace, sync);
    uint64_t hash = hash_bytes(key->words.items, key->words.count * sizeof *key->words.items);
    arena_destroy(key->arena);
    return hash;
}
