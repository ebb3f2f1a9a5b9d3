// Finds copies that leave two objects to free one pointer. What a class frees, and when, is read from the trace of its
// destructor, which is then tried on what the original and the copy hold.
#include "analyzer/model/host/host.h"
#include "analyzer/model/knowledge/host_api.h"
#include "analyzer/model/symbolic/substitute.h"

// A destructor, with the calls in it that free the device's memory or pinned memory.
typedef struct Owner {
    Trace *trace;
    Term *self;
    EventList releases;
    Map is_trace_term;
} Owner;

// A destructor as it would run on one object.
typedef struct Trial {
    const Owner *owner;
    Term *contents;
    Map *imported;
    int64_t freed_offset;
    VECTOR(int64_t) offsets; // of the members that were read
    bool looks_elsewhere;    // at a count behind a pointer, at a global, or at the object's own address
    bool reads_unknown_flag;
} Trial;

static bool is_release(TraceContext *context, const Event *event) {
    // What a library's own destructor frees is the library's to copy or to move.
    const Api *api = event->kind == EVENT_CALL && !strchr(event->spelling, '~') ? api_of(context, event) : NULL;
    return api && api->effect == EFFECT_FREE && api->memory != MEMORY_PAGEABLE;
}

static const Owner *owner_of(Program *program, Map *owners, const IrType *type) {
    Owner *owner = map_get_pointer(owners, type);
    if (owner)
        return owner;
    owner = NEW(program->arena, Owner);
    map_put_pointer(program->arena, owners, type, owner);
    IrFunction *destructor = type->destructor;
    if (!host_function_uses_cuda(&program->context, destructor) || !destructor->body || !destructor->parameters.count)
        return owner;
    owner->trace = trace_build(&program->context, destructor, true);
    PUSH(program->arena, program->spare_traces, owner->trace);
    owner->self = term_input(&owner->trace->terms, SHAPE_POINTER, destructor->parameters.items[0], NULL);
    FOR_EACH (event, owner->trace->events)
        if (is_release(&program->context, *event))
            PUSH(program->arena, owner->releases, *event);
    FOR_EACH (term, owner->trace->terms.all)
        map_put_pointer(program->arena, &owner->is_trace_term, *term, *term);
    return owner;
}

// Is the term a member, as the destructor found it? An array's first element stands for the array.
static bool find_member(const Owner *owner, const Term *term, int64_t *offset) {
    const Term *pointer = term->kind == TERM_INPUT ? map_get_pointer(&owner->is_trace_term, term->source) : NULL;
    *offset = term->value;
    return pointer && pointer->base == owner->self;
}

static Term *replace(Substitution *substitution, Term *term) {
    Trial *trial = substitution->context;
    Terms *terms = substitution->terms;
    int64_t offset;
    if (find_member(trial->owner, term, &offset)) {
        PUSH(terms->arena, trial->offsets, offset);
        if (offset == trial->freed_offset)
            return term_constant(terms, term->shape, 1);
        Term *member = term_extract(terms, term_import(terms, trial->imported, trial->contents), offset, term->shape);
        trial->reads_unknown_flag |= term->shape.form == FORM_BOOL && !term_is_constant(member);
        return member;
    }
    if (term->kind == TERM_CARRIED)
        return substitute(substitution, term->carried->initial);
    if (term->kind == TERM_RESULT && term->event->kind == EVENT_CALL && !term->value &&
        is_gpu_api(term->event->function))
        return term_constant(terms, term->shape, 0);
    trial->looks_elsewhere |= term->kind == TERM_INPUT || term->kind == TERM_RESULT || term->kind == TERM_OPAQUE ||
                              term->kind == TERM_GUESS || term->kind == TERM_OBJECT;
    return NULL;
}

static bool would_free(Terms *terms, Trial *trial, const Event *release, Term *contents) {
    trial->contents = contents;
    Substitution substitution = {terms, replace, trial};
    for (const Guard *guard = release->guard; guard; guard = guard->outer) {
        const Term *condition = substitute(&substitution, guard->condition);
        if (term_is_constant(condition) && !condition->value)
            return false;
    }
    return !trial->looks_elsewhere;
}

static bool is_within(const Frame *frame, IrRole first, IrRole last) {
    while (frame && (frame->function->role < first || frame->function->role > last))
        frame = frame->caller;
    return frame;
}

static bool changes_member(const Trial *trial, const Event *store, Term *object) {
    int64_t start, stored;
    if (!object || term_split_offset(object, &start) != term_split_offset(store->address, &stored))
        return false;
    FOR_EACH (offset, trial->offsets)
        if (stored - start == *offset)
            return true;
    return false;
}

// Is one of the two objects told to let go, by a new pointer or flag, before either frees the memory?
static bool is_disowned(Program *program, const Trace *trace, const Event *copy, const Trial *trial, Term *pointer) {
    Term *destination = argument_at(copy, 1);
    for (size_t i = copy->index + 1; i < trace->events.count; i++) {
        const Event *event = trace->events.items[i];
        if (is_release(&program->context, event) && term_without_conversions(event->arguments.items[0]) == pointer)
            return false;
        if (event->kind != EVENT_STORE || is_within(event->site.frame, IR_DESTRUCTOR, IR_DESTRUCTOR))
            continue;
        if (event->value == copy->value)
            destination = event->address;
        else if (event->value->shape.form != FORM_BYTES &&
                 (changes_member(trial, event, copy->address) || changes_member(trial, event, destination)))
            return true;
    }
    return false;
}

static bool is_kernel_argument(const Trace *trace, const Event *copy) {
    for (size_t i = copy->index + 1; i < trace->events.count; i++) {
        const Event *launch = trace->events.items[i];
        if (launch->kind != EVENT_LAUNCH)
            continue;
        IrPosition outer = launch->site.position, inner = copy->site.position;
        return outer.file == inner.file && outer.offset <= inner.offset && inner.offset < outer.end_offset;
    }
    return false;
}

static const char *member_at(const IrType *type, int64_t offset) {
    FOR_EACH (at, type->fields) {
        const IrField *field = *at;
        if (offset >= field->offset && offset < field->offset + field->type->size)
            return field->type->kind == IR_RECORD ? member_at(field->type, offset - field->offset) : field->name;
    }
    return "";
}

static Term *deny_self_assignment(Substitution *substitution, Term *term) {
    const Event *copy = substitution->context;
    if (!term_is(term, OP_EQUAL))
        return NULL;
    const Term *left = term->operands[0], *right = term->operands[1], *destination = argument_at(copy, 1);
    bool is_test = (left == destination && right == copy->address) || (left == copy->address && right == destination);
    return is_test ? term_constant(substitution->terms, SHAPE_BOOL, false) : term;
}

static void judge_copy(Program *program, Trace *trace, const Event *copy, const Owner *owner, ShallowCopyList *found) {
    Terms terms = {.arena = program->arena};
    Map imported = {0};
    Term *contents = copy->value, *original = copy->value;
    if (copy->expected && owner->releases.count) {
        Substitution distinct = {&trace->terms, deny_self_assignment, (Event *)copy};
        contents = substitute(&distinct, copy->value);
        original = substitute(&distinct, copy->expected);
    }
    FOR_EACH (at, owner->releases) {
        const Event *release = *at;
        Trial trial = {owner, .imported = &imported};
        if (!find_member(owner, term_without_conversions(release->arguments.items[0]), &trial.freed_offset))
            continue;
        Term *pointer = term_extract(&trace->terms, contents, trial.freed_offset, SHAPE_POINTER);
        PUSH(program->arena, trial.offsets, trial.freed_offset);
        if (term_is_constant(pointer) ||
            pointer != term_extract(&trace->terms, original, trial.freed_offset, SHAPE_POINTER) ||
            !would_free(&terms, &trial, release, contents) || !would_free(&terms, &trial, release, original) ||
            is_disowned(program, trace, copy, &trial, pointer))
            continue;
        PUSH(program->arena, *found,
             (ShallowCopy){copy, member_at(copy->type, trial.freed_offset), release->spelling, release->site.position,
                           is_kernel_argument(trace, copy),
                           trial.reads_unknown_flag ? "a flag may say that this object owns nothing" : NULL});
        return;
    }
}

ShallowCopyList find_shallow_copies(Program *program) {
    ShallowCopyList found = {0};
    Map owners = {0};
    FOR_EACH (trace, program->hosts) {
        FOR_EACH (at, (*trace)->events) {
            const Event *copy = *at;
            // The steps of a copy constructor or an assignment are judged by their outcome, at the call.
            if (copy->kind == EVENT_COPY && !copy->is_in_library &&
                !is_within(copy->site.frame, IR_COPY_CONSTRUCTOR, IR_MOVE_ASSIGNMENT))
                judge_copy(program, *trace, copy, owner_of(program, &owners, copy->type), &found);
        }
    }
    return found;
}
