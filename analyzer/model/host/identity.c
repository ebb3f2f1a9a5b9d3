// Which streams, events and devices are taken to differ, where only their values in the run are known.
#include "analyzer/model/host/run.h"

bool is_given(HostRun *run, Term *value) {
    Term *address = origin_in_memory(value);
    if (!address)
        return value->kind == TERM_INPUT;
    int64_t offset;
    Term *root = term_split_offset(address, &offset);
    return root->kind == TERM_OBJECT ? root->object->space != SPACE_LOCAL
                                     : is_member(run, value) || is_given(run, root);
}

void note_equal(HostRun *run, Term *first, Term *second) {
    const Term *pair[] = {term_without_conversions(first), term_without_conversions(second)};
    *map_slot(run->arena, &run->is_equal, (const void *)pair, sizeof pair) = run;
}

// Has this run passed a test such as `if (producer == consumer)`?
static bool were_found_equal(const HostRun *run, const Term *first, const Term *second) {
    const Term *pair[] = {first, second}, *swapped[] = {second, first};
    return map_get(&run->is_equal, (const void *)pair, sizeof pair) ||
           map_get(&run->is_equal, (const void *)swapped, sizeof swapped);
}

bool are_kept_apart(Term *first, Term *second) {
    Term *first_address = origin_in_memory(first), *second_address = origin_in_memory(second);
    if (!first_address || !second_address)
        return false;
    int64_t first_offset, second_offset;
    Term *first_root = term_split_offset(first_address, &first_offset);
    Term *second_root = term_split_offset(second_address, &second_offset);
    return first_root == second_root ? first_offset != second_offset
                                     : first_offset == second_offset && are_kept_apart(first_root, second_root);
}

// Two parameters, or two members of one object, are taken to differ. A parameter may well repeat a member.
static bool may_be_same_handle(const Term *first, const Term *second) {
    Term *first_address = origin_in_memory(first), *second_address = origin_in_memory(second);
    if (first_address && second_address)
        return first_address->base != second_address->base;
    return first_address || second_address;
}

static bool is_named_value(const Term *value) {
    return (value->kind == TERM_INPUT || origin_in_memory(value)) && !(value->depends_on & ON_GUESS);
}

// Devices differ as 0 and 1 do, as `device` and `device + 1` do, and as two parameters or two elements of a list do.
bool may_be_same_device(const HostRun *run, Term *first, Term *second) {
    if (!first || !second || first == second || were_found_equal(run, first, second))
        return true;
    if (term_is_constant(first) && term_is_constant(second))
        return false;
    int64_t first_offset, second_offset;
    if (term_split_offset(first, &first_offset) == term_split_offset(second, &second_offset))
        return first_offset == second_offset;
    return !is_named_value(first) || !is_named_value(second) || may_be_same_handle(first, second);
}

// `layers[0]->stream` may well be `layers[1]->stream`. But code that makes one such stream wait for another expects
// them to differ:
//
//     cudaEventRecord(gpus[0]->done, gpus[0]->stream);
//     cudaStreamWaitEvent(gpus[1]->stream, gpus[0]->done);       // stream-race/contexts.cu
bool may_be_same_stream(const HostRun *run, const Stream *first, const Stream *second) {
    if (first == second || first->kind == STREAM_UNKNOWN || second->kind == STREAM_UNKNOWN ||
        were_found_equal(run, first->handle, second->handle))
        return true;
    if (first->kind == second->kind &&
        (first->kind == STREAM_LEGACY || first->kind == STREAM_PER_THREAD || first->kind == STREAM_CURRENT))
        return may_be_same_device(run, first->device, second->device);
    if (first->kind == STREAM_CURRENT || second->kind == STREAM_CURRENT)
        return first->kind == STREAM_GIVEN || second->kind == STREAM_GIVEN;
    return first->is_given && second->is_given && may_be_same_handle(first->handle, second->handle) &&
           !(run->orders_streams_of_objects && are_kept_apart(first->handle, second->handle));
}

static bool is_created_event(HostRun *run, Term *event) {
    return event->kind == TERM_RESULT || fact_about(run, event).thing == THING_EVENT;
}

bool may_be_same_event(HostRun *run, Term *first, Term *second) {
    return first == second || were_found_equal(run, first, second) ||
           !(are_kept_apart(first, second) || (is_created_event(run, first) && is_created_event(run, second)));
}
