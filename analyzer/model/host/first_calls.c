// Work that only the first call of a function queues, in whichever stream that call was given:
//
//     if (!is_ready) { fill<<<1, 256, 0, stream>>>(table); is_ready = true; }
//     look_up<<<1, 256, 0, stream>>>(table);
//
// A later call with another stream does not wait for it. Tested by stream-race/first_call.cu.
#include "analyzer/model/host/run.h"

// The member or global that a load or a store names, or that a method is called on. NULL if it is neither.
static const Term *state_used_by(const Event *event) {
    const Term *address =
        event->kind == EVENT_CALL && event->arguments.count ? event->arguments.items[0] : event->address;
    const Object *object = address ? term_object(address) : NULL;
    bool is_lasting =
        object ? object->space == SPACE_HOST : address && address->base && address->base->kind == TERM_INPUT;
    return is_lasting ? address : NULL;
}

static bool changes(const Event *event, const Term *state) {
    bool is_setter = event->kind == EVENT_CALL && event->function->role == IR_METHOD && event->arguments.count > 1 &&
                     !(event->function->read_only_parameters & 1);
    return (is_setter || event->kind == EVENT_STORE) && state_used_by(event) == state;
}

static bool is_before(const Event *event, const Node *branch) {
    return event->node->id < branch->id;
}

static bool is_after(const Event *event, const Node *branch) {
    return event->node->id >= branch->end_id;
}

static bool visit_all(TermWalk *walk, Term *term) {
    (void)walk;
    return term->operands[0];
}

static bool is_made_from(Arena *arena, Term *term, const Event *read) {
    TermWalk parts = {arena, visit_all};
    term_walk(&parts, term);
    return map_get_pointer(&parts.seen, read->result ? read->result : read->value);
}

// A counter, or a flag that other code of the function sets too, may lead into the branch again.
static bool is_set_for_good(Arena *arena, const Trace *trace, const Event *read, const Node *branch,
                            const Event *work) {
    bool is_set = false;
    FOR_EACH (at, trace->events) {
        const Event *write = *at;
        if (!changes(write, state_used_by(read)))
            continue;
        if (is_before(write, branch) || is_after(write, branch) || is_made_from(arena, write->value, read))
            return false;
        is_set |= !guards_exclude(write->guard, work->guard);
    }
    return is_set;
}

// Does the branch test some state that it changes itself, under the same conditions as the work?
static bool is_taken_once(Arena *arena, const Trace *trace, const Node *branch, const Event *work) {
    FOR_EACH (read, trace->events)
        if (is_before(*read, branch) && !event_writes(*read) && state_used_by(*read) &&
            is_made_from(arena, branch->condition, *read) && is_set_for_good(arena, trace, *read, branch, work))
            return true;
    return false;
}

static const IrVariable *stream_parameter(const Survey *survey, const Event *work) {
    const Api *api = survey->apis[work->index];
    Term *stream = api ? argument_at(work, api->stream) : work->arguments.items[IR_LAUNCH_STREAM];
    stream = stream ? term_without_conversions(stream) : NULL;
    FOR_EACH (parameter, survey->trace->function->parameters)
        if (stream && stream->kind == TERM_INPUT && stream->source == *parameter)
            return *parameter;
    return NULL;
}

static bool prepares_memory(const Event *event, const Api *api) {
    return event->kind == EVENT_LAUNCH || (api && api->effect == EFFECT_TRANSFER) ||
           (api && api->effect == EFFECT_ALLOCATE && api->memory == MEMORY_STREAM_ORDERED);
}

static bool is_followed_by_work(const Trace *trace, const Node *branch) {
    FOR_EACH (event, trace->events)
        if (is_after(*event, branch) && ((*event)->kind == EVENT_LAUNCH || (*event)->kind == EVENT_CALL))
            return true;
    return false;
}

// The outermost branch that later calls skip. Something must follow it, which is what relies on the work.
static const Node *skipping_branch(Arena *arena, const Trace *trace, const Event *work) {
    const Node *found = NULL;
    for (const Node *node = work->node; node; node = node->parent)
        if (node->kind == NODE_BRANCH && is_followed_by_work(trace, node) && is_taken_once(arena, trace, node, work))
            found = node;
    return found;
}

// From the end, since a wait or a recorded event may stand for all the work before it.
void find_first_call_work(Arena *arena, const Survey *survey) {
    enum { MOST_EVENTS = 500 };
    const Trace *trace = survey->trace;
    for (size_t i = trace->events.count; i-- > 0 && trace->events.count <= MOST_EVENTS;) {
        const Event *work = trace->events.items[i];
        const Api *api = survey->apis[i];
        if (api && (api->effect == EFFECT_RECORD || api->effect >= EFFECT_WAIT))
            return;
        const IrVariable *stream = prepares_memory(work, api) ? stream_parameter(survey, work) : NULL;
        const Node *branch = stream ? skipping_branch(arena, trace, work) : NULL;
        if (branch) {
            PUSH(survey->program->arena, survey->program->host->first_calls,
                 (FirstCallWork){work, branch, stream->name});
            return;
        }
    }
}

FirstCallList find_first_calls(Program *program) {
    return host_findings(program)->first_calls;
}
