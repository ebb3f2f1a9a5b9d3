// What the members of objects, and globals, hold when a function that nothing in sight calls finds them.
//
// A constructor that creates `stream_` as non-blocking and `staging_` as pinned memory is one trace, and the method
// that uses them another. So the traces that create anything are run first, and what they store is kept by its *home*:
// a number made from the class or the global, and the offset. See testdata/cases/stream-race/members.cu.
#include "analyzer/model/host/run.h"

static uint64_t home_of_value(HostRun *run, Term *value, int depth);

static uint64_t home_of_type(const IrType *type) {
    return type->kind == IR_RECORD ? hash_pair(hash_bytes(type->name, strlen(type->name)), (uint64_t)type->size) : 0;
}

static uint64_t home_behind(const IrVariable *parameter) {
    return parameter->type->kind == IR_POINTER ? home_of_type(parameter->type->element) : 0;
}

uint64_t class_of(const IrFunction *function) {
    bool is_method = function->role != IR_PLAIN_FUNCTION && function->role != IR_LAMBDA;
    return is_method && function->parameters.count ? home_behind(function->parameters.items[0]) : 0;
}

// 0 if the address has no home.
static uint64_t home_of_address(HostRun *run, Term *address, int depth) {
    int64_t offset;
    Term *root = term_split_offset(address, &offset);
    const uint64_t *elements = map_get_pointer(&run->home_of, root);
    const IrVariable *parameter = parameter_of(run, root);
    uint64_t owner = 0;
    if (elements)
        owner = *elements;
    else if (parameter)
        owner = home_behind(parameter);
    else if (root->kind == TERM_OBJECT)
        owner = root->object->space == SPACE_LOCAL ? 0 : (uintptr_t)root->object->variable;
    else if (depth > 0)
        owner = home_of_value(run, root, depth - 1);
    return owner ? hash_pair(owner, (uint64_t)offset) : 0;
}

static uint64_t home_of_value(HostRun *run, Term *value, int depth) {
    value = term_without_conversions(value);
    if (value->kind == TERM_INPUT) {
        const Term *global = map_get_pointer(&run->survey->address_of, value->source);
        bool is_global = global && global->object->space != SPACE_LOCAL;
        return is_global ? hash_pair((uintptr_t)value->source, (uint64_t)value->value) : 0;
    }
    Term *address = origin_in_memory(value);
    return address ? home_of_address(run, address, depth) : 0;
}

enum { DEEPEST_MEMBER = 4 };

void note_elements(HostRun *run, Term *container, Term *elements, const IrType *type) {
    uint64_t home = home_of_type(type);
    home = home ? home : home_of_address(run, container, DEEPEST_MEMBER);
    if (home)
        map_put_pointer(run->arena, &run->home_of, elements, arena_copy(run->arena, &home, sizeof home));
}

bool is_member(HostRun *run, Term *value) {
    return home_of_value(run, value, DEEPEST_MEMBER);
}

MemberFact fact_about(HostRun *run, Term *value) {
    uint64_t home = run->purpose == RUN_TO_LEARN ? 0 : home_of_value(run, value, DEEPEST_MEMBER);
    const MemberFact *fact = home ? map_get(&run->survey->program->host->member_facts, &home, sizeof home) : NULL;
    return fact ? *fact : (MemberFact){THING_UNKNOWN};
}

// Where two stores disagree, nothing is known.
static void learn(HostRun *run, uint64_t home, MemberFact fact) {
    Program *program = run->survey->program;
    if (!home)
        return;
    MemberFact **known = (MemberFact **)map_slot(program->arena, &program->host->member_facts, &home, sizeof home);
    if (!*known)
        *known = arena_copy(program->arena, &fact, sizeof fact);
    else if ((*known)->thing != fact.thing || (*known)->stream != fact.stream || (*known)->memory != fact.memory)
        **known = (MemberFact){THING_UNKNOWN};
}

void learn_member(HostRun *run, Term *address, Term *value) {
    value = term_without_conversions(value);
    if (run->purpose != RUN_TO_LEARN || value->shape.form != FORM_POINTER || term_is_constant(value))
        return;
    const Stream *stream = map_get_pointer(&run->stream_of, value);
    const Buffer *buffer = map_get_pointer(&run->buffer_of, value);
    MemberFact fact = {THING_UNKNOWN};
    if (stream && (stream->kind == STREAM_BLOCKING || stream->kind == STREAM_NON_BLOCKING))
        fact = (MemberFact){THING_STREAM, stream->kind};
    else if (map_get_pointer(&run->recording_of, value))
        fact.thing = THING_EVENT;
    // Pageable memory may be registered later.
    else if (buffer && buffer->memory != MEMORY_UNKNOWN && buffer->memory != MEMORY_PAGEABLE)
        fact = (MemberFact){THING_BUFFER, .memory = buffer->memory};
    // A move or a swap passes on what another object of the class held.
    uint64_t home = home_of_address(run, address, DEEPEST_MEMBER);
    if (home != home_of_value(run, value, DEEPEST_MEMBER))
        learn(run, home, fact);
}

void learn_pinned(HostRun *run, Term *value) {
    if (run->purpose == RUN_TO_LEARN)
        learn(run, home_of_value(run, value, DEEPEST_MEMBER), (MemberFact){THING_BUFFER, .memory = MEMORY_PINNED});
}
