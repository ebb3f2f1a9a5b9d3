// Turns the terms of a host trace into the values that they have at the current point of a run.
//
// The trace follows memory only where it can see that two addresses are the same. A run knows its counters, so it keeps
// a memory of its own, which tells it what `streams[i]` holds.
#include "analyzer/model/host/run.h"

static const char in_memory[] = "in memory";

// For what the trace found in memory behind a pointer: that pointer, as a term of the trace. Otherwise NULL.
static Term *pointer_behind(const Survey *survey, const Term *term) {
    return term->kind == TERM_INPUT ? map_get_pointer(&survey->is_trace_term, term->source) : NULL;
}

Term *origin_in_memory(const Term *value) {
    return value->kind == TERM_OPAQUE && value->name == in_memory ? value->operands[0] : NULL;
}

const char *name_of_pointer(const Term *term) {
    const Term *base = term->base;
    while (base && base->kind == TERM_SELECT)
        base = base->operands[1]->base;
    if (base && base->kind != TERM_OBJECT && base->field)
        return base->field->name;
    return base && base->name && base->name[0] && base->kind != TERM_GUESS ? base->name : NULL;
}

const IrVariable *parameter_of(const HostRun *run, const Term *term) {
    if (term->kind != TERM_INPUT)
        return NULL;
    FOR_EACH (parameter, run->survey->trace->function->parameters)
        if (term->source == *parameter)
            return *parameter;
    return term == run->object ? run->survey->trace->function->parameters.items[0] : NULL;
}

bool is_from_parameter(const HostRun *run, Term *value) {
    while (value && origin_in_memory(value))
        value = origin_in_memory(value)->base;
    return value && parameter_of(run, value);
}

static Term *numbered_result(HostRun *run, const Event *event, Shape shape, int64_t number) {
    return term_intern(&run->terms, (Term){TERM_RESULT, .shape = shape, .value = number, .event = (Event *)event});
}

Term *fresh_result(HostRun *run, const Event *event, Shape shape) {
    return numbered_result(run, event, shape, -(int64_t)++run->serial);
}

Term *lost_value(HostRun *run, Shape shape) {
    Term *number = term_constant(&run->terms, SHAPE_LONG, ++run->serial);
    return term_unknown(&run->terms, TERM_GUESS, shape, "lost", &number, 1);
}

// Work is taken to change numbers, but to leave tables of pointers as the host wrote them.
static uint32_t generation_at(HostRun *run, Term *address, Shape shape) {
    const Buffer *buffer = shape.form == FORM_POINTER ? NULL : buffer_at(run, address);
    return buffer ? buffer->generation : 0;
}

static Term *stored_at(HostRun *run, Term *address, Shape shape) {
    Term *stored = map_get_pointer(&run->memory, address);
    if (!stored || generation_at(run, address, shape))
        return NULL;
    // The driver's pointers and cuFFT's plans are integers.
    if (stored->kind == TERM_RESULT && stored->shape.form == FORM_POINTER && shape_is_integer(shape))
        return term_convert(&run->terms, shape, stored);
    return shape_equals(stored->shape, shape) ? stored : NULL;
}

Term *recall(HostRun *run, Term *address, Shape shape) {
    Term *stored = stored_at(run, address, shape);
    Term *key[] = {address, term_constant(&run->terms, SHAPE_LONG, generation_at(run, address, shape))};
    return stored ? stored : term_unknown(&run->terms, TERM_OPAQUE, shape, in_memory, key, 2);
}

void note_store(HostRun *run, Term *address, Term *value) {
    enum { LARGEST_RECORD = 512, SMALLEST_MEMBER = 4 };
    if (value->shape.form != FORM_BYTES) {
        map_put_pointer(run->arena, &run->memory, address, value);
        learn_member(run, address, value);
        return;
    }
    for (int64_t at = 0; at < value->shape.size && at < LARGEST_RECORD; at += SMALLEST_MEMBER) {
        Term *member = term_offset(&run->terms, address, at), *old = map_get_pointer(&run->memory, member);
        if (old)
            map_put_pointer(run->arena, &run->memory, member, term_extract(&run->terms, value, at, old->shape));
    }
    for (uint32_t i = 0; i < value->cell_count; i++) {
        Term *member = term_offset(&run->terms, address, value->cells[i].offset);
        map_put_pointer(run->arena, &run->memory, member, value->cells[i].value);
        learn_member(run, member, value->cells[i].value);
    }
}

void bind_term(HostRun *run, const Term *term, Term *value) {
    if (map_get_pointer(&run->bindings, term) == value)
        return;
    map_put_pointer(run->arena, &run->bindings, term, value);
    run->values.epoch++;
}

// Did the trace lose sight of what a variable holds here?
static bool is_unfollowed(const Term *read) {
    if (read->kind == TERM_PART)
        return read->operands[0]->kind != TERM_RESULT;
    return read->kind == TERM_INPUT || (read->kind == TERM_GUESS && read->operands[0]);
}

void note_load(HostRun *run, const Event *load, Term *address) {
    Term *read = load->result ? load->result : load->value;
    if (!read || read->shape.form == FORM_BYTES)
        return;
    Term *stored = stored_at(run, address, read->shape);
    if (load->result && load->access >= ACCESS_VOLATILE)
        bind_term(run, read, fresh_result(run, load, read->shape));
    else if (load->result || pointer_behind(run->survey, read))
        bind_term(run, read, recall(run, address, read->shape));
    else if (is_unfollowed(read) || (read->kind == TERM_CARRIED && read->shape.form == FORM_POINTER && stored))
        bind_term(run, read, stored);
}

static Term *result_value(HostRun *run, const Term *term) {
    enum { MOST_ARGUMENTS = 256 };
    const Outcome *outcome = &run->outcomes[term->event->index];
    Term *known = term->value == 0 ? outcome->returned : term->value == outcome->place ? outcome->handed_back : NULL;
    if (known && term->shape.form != FORM_BYTES)
        return term_convert(&run->terms, term->shape, known);
    return numbered_result(run, term->event, term->shape, (int64_t)outcome->serial * MOST_ARGUMENTS + term->value);
}

// A comparison of sizes, as in `min(chunk, rest)`, goes as it does in the first sample, which all overlaps are tried
// on.
static Term *chosen_value(HostRun *run, const Term *select) {
    Term *condition = value_of(run, select->operands[0]);
    if (condition->depends_on & ON_GUESS)
        return NULL;
    bool wanted = term_is(condition, OP_LESS) ? sample_value(run, condition, 0) != 0
                                              : !run->number || hash_pair(condition->id, (uint64_t)run->number) & 1;
    return value_of(run, select->operands[decide(run, condition, wanted) ? 1 : 2]);
}

static Term *replace(Substitution *substitution, Term *term) {
    HostRun *run = substitution->context;
    run->steps++;
    Term *bound = map_get_pointer(&run->bindings, term), *pointer = pointer_behind(run->survey, term);
    if (bound)
        return bound;
    // A later call is on the same object, and nothing is known of the other pointers that it is given.
    const IrVariable *parameter = run->purpose == RUN_LATER_CALL ? parameter_of(run, term) : NULL;
    if (parameter && term->shape.form == FORM_POINTER)
        return parameter == run->survey->trace->function->parameters.items[0] ? run->object
                                                                              : lost_value(run, term->shape);
    if (term_is(term, OP_REMAINDER))
        return settled_remainder(run, value_of(run, term->operands[0]), value_of(run, term->operands[1]));
    if (pointer)
        return recall(run, term_offset(&run->terms, value_of(run, pointer), term->value), term->shape);
    // A pass over a loop that the trace threw away leaves terms whose events are gone.
    const EventList *events = &run->survey->trace->events;
    if (term->kind == TERM_RESULT && term->event->index < events->count)
        return result_value(run, term);
    if (term->kind == TERM_RESULT || term->kind == TERM_CARRIED)
        return lost_value(run, term->shape);
    return term->kind == TERM_SELECT ? chosen_value(run, term) : NULL;
}

Term *value_of(HostRun *run, Term *term) {
    return term ? substitute(&run->values, term) : NULL;
}

void values_begin(HostRun *run) {
    run->terms = (Terms){.arena = run->arena};
    run->values = (Substitution){&run->terms, replace, run};
    run->outcomes = NEW_ARRAY(run->arena, Outcome, run->survey->trace->events.count);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        run->axes[axis] = term_input(&run->terms, SHAPE_LONG, &run->axes[axis], NULL);
}

void values_begin_later_call(HostRun *run, Survey *later) {
    const IrVariable *object = run->survey->trace->function->parameters.items[0];
    run->object = term_input(&run->terms, SHAPE_POINTER, object, object->name);
    run->survey = later;
    run->bindings = (Map){0};
    run->values = (Substitution){&run->terms, replace, run};
    run->outcomes = NEW_ARRAY(run->arena, Outcome, later->trace->events.count);
}
