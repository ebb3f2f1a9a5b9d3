// Tells when two kernels, or a kernel and the host, may mean the same word, and finds the candidates by an index so
// that a file of many kernels is not searched once for each.
#include "analyzer/base/text.h"
#include "analyzer/model/kernel.h"

// Mapped memory has one pointer on the host and another on the device.
static const Term *without_mapping(const Term *pointer) {
    const Event *call = pointer && pointer->kind == TERM_RESULT ? pointer->event : NULL;
    bool is_mapped = call && call->kind == EVENT_CALL && call->arguments.count > 1 &&
                     string_equals(call->spelling, "cudaHostGetDevicePointer");
    return is_mapped ? call->arguments.items[1]->base : pointer;
}

const Term *host_pointer(const Kernel *kernel, const Term *base) {
    if (!kernel)
        return base;
    const Event *launch = kernel->launches.items[0].event;
    const IrFunction *function = kernel->trace->function;
    for (size_t i = 0; launch && base->kind == TERM_INPUT && i < function->parameters.count; i++)
        if (function->parameters.items[i] == base->source && IR_LAUNCH_ARGUMENTS + i < launch->arguments.count)
            return without_mapping(launch->arguments.items[IR_LAUNCH_ARGUMENTS + i]->base);
    return NULL;
}

// Is the other kernel's pointer named like a parameter of this one, and not the parameter that `base` is?
static bool has_closer_namesake(const Kernel *kernel, const Term *base, const Term *other) {
    if (!kernel || base->kind != TERM_INPUT || other->kind != TERM_INPUT || !other->name)
        return false;
    FOR_EACH (parameter, kernel->trace->function->parameters)
        if (*parameter != base->source && string_equals((*parameter)->name, other->name))
            return true;
    return false;
}

bool same_word_across(const Kernel *first_kernel, const Event *first, const Kernel *second_kernel,
                      const Event *second) {
    if (first_kernel == second_kernel)
        return same_word(first, second);
    const Term *a = first->address->base, *b = second->address->base;
    if (!a || !b || first->space == SPACE_SHARED || second->space == SPACE_SHARED)
        return false;
    const Term *first_pointer = host_pointer(first_kernel, a), *second_pointer = host_pointer(second_kernel, b);
    bool is_one_buffer = first_pointer && first_pointer == second_pointer;
    if (!is_one_buffer && (has_closer_namesake(first_kernel, a, b) || has_closer_namesake(second_kernel, b, a)))
        return false;
    const IrField *first_field = first->address->field, *second_field = second->address->field;
    if (first_field && second_field && first_field->owner == second_field->owner)
        return first_field == second_field;
    if (a->kind == TERM_OBJECT || b->kind == TERM_OBJECT)
        return a->kind == b->kind && a->object->variable == b->object->variable;
    if (is_one_buffer)
        return true;
    if (a->field || b->field)
        return a->field == b->field && !lie_apart(first, second);
    return a->kind != TERM_RESULT && b->kind != TERM_RESULT && a->name && b->name && string_equals(a->name, b->name) &&
           !lie_apart(first, second);
}

// Kernels that are far apart in a file of this many uses of one name are hardly meant for each other.
enum { NEAREST_USES = 48, MOST_KEYS = 5 };

// Two accesses that same_word_across accepts have one of these in common.
static int keys_of(const Kernel *kernel, const Event *event, uint64_t keys[MOST_KEYS]) {
    const Term *base = event->address->base;
    const void *pointers[] = {event->address->field, base->field,
                              term_object(base) ? term_object(base)->variable : NULL, host_pointer(kernel, base)};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        if (pointers[i])
            keys[count++] = (uintptr_t)pointers[i];
    if (base->name)
        keys[count++] = hash_bytes(base->name, strlen(base->name));
    return count;
}

static void add_use(Program *program, WordRole role, WordUse use) {
    uint64_t keys[MOST_KEYS];
    if (!use.event->address->base || use.event->space == SPACE_SHARED)
        return;
    for (int i = keys_of(use.kernel, use.event, keys); i-- > 0;) {
        uint64_t key[] = {keys[i], role, use.kernel != NULL};
        WordUses **uses = (WordUses **)map_slot(program->arena, &program->word_uses, key, sizeof key);
        *uses = *uses ? *uses : NEW(program->arena, WordUses);
        PUSH(program->arena, **uses, use);
    }
}

void index_words(Program *program) {
    for (size_t i = 0; i < program->kernels.count; i++) {
        Kernel *kernel = program->kernels.items[i];
        const Event *last = NULL;
        kernel->number = i;
        FOR_EACH (write, kernel->trace->events)
            if (event_writes(*write) && !only_reads(*write) && (!last || last->place != (*write)->place))
                add_use(program, WORD_WRITTEN, (WordUse){kernel, last = *write, i});
        FOR_EACH (observation, kernel->sync.observations)
            add_use(program, WORD_OBSERVED, (WordUse){kernel, observation->read, i});
    }
    // The host looks at a flag through a volatile or atomic load. A copy of the flag in a local is no such look.
    for (size_t i = 0; i < program->hosts.count; i++)
        FOR_EACH (event, program->hosts.items[i]->events)
            if ((*event)->access >= ACCESS_VOLATILE && (*event)->address &&
                (event_writes(*event) || (*event)->space != SPACE_LOCAL))
                add_use(program, only_reads(*event) ? WORD_OBSERVED : WORD_WRITTEN, (WordUse){NULL, *event, i});
}

static size_t first_nearby(const WordUses *uses, size_t number) {
    size_t low = 0, high = uses->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (uses->items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low > NEAREST_USES ? low - NEAREST_USES : 0;
}

WordUses uses_elsewhere(const Kernel *kernel, const Event *event, WordRole role) {
    Arena *arena = kernel->trace->arena;
    WordUses found = {0};
    uint64_t keys[MOST_KEYS];
    int count = event->address->base ? keys_of(kernel, event, keys) : 0;
    for (int turn = 0; turn < 2 * count; turn++) {
        uint64_t key[] = {keys[turn % count], role, turn < count};
        const WordUses *uses = map_get(&kernel->program->word_uses, key, sizeof key);
        size_t first = uses ? first_nearby(uses, kernel->number) : 0;
        for (size_t i = first; uses && i < uses->count && i < first + 2 * NEAREST_USES; i++) {
            const WordUse *use = &uses->items[i];
            bool is_new = use->kernel != kernel && same_word_across(kernel, event, use->kernel, use->event);
            FOR_EACH (known, found)
                is_new = is_new && known->event != use->event;
            if (is_new)
                PUSH(arena, found, *use);
        }
    }
    return found;
}
