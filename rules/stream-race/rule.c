#include "rules/rule.h"
#include "analyzer/model/host/host.h"

static const char *const does[] = {
    [DEED_READ] = "reads", [DEED_WRITE] = "writes", [DEED_ALLOCATE] = "allocates", [DEED_FREE] = "frees"};
static const char *const doing[] = {
    [DEED_READ] = "reading", [DEED_WRITE] = "writing", [DEED_ALLOCATE] = "allocating", [DEED_FREE] = "freeing"};

static const char *name_party(Reporter *reporter, const Party *party) {
    if (party->is_host || party->is_callers)
        return party->is_host ? "the host" : "the caller's last operator";
    const Event *event = party->event;
    if (event->kind == EVENT_LAUNCH)
        return say(reporter, "kernel '%s'", event->function->name);
    return strchr(event->spelling, '~') ? say(reporter, "the destructor %s", strchr(event->spelling, '~'))
                                        : say(reporter, "%s", event->spelling);
}

static const char *name_stream(Reporter *reporter, const Party *party) {
    static const char *const fixed_names[STREAM_UNKNOWN + 1] = {[STREAM_LEGACY] = "the default stream",
                                                                [STREAM_PER_THREAD] = "the per-thread default stream",
                                                                [STREAM_CURRENT] = "PyTorch's current stream",
                                                                [STREAM_GRAPH] = "the graph"};
    const char *kind = party->stream == STREAM_NON_BLOCKING ? "non-blocking " : "";
    const char *name = fixed_names[party->stream];
    if (!name)
        name = party->stream_name ? say(reporter, "%sstream '%s'", kind, party->stream_name)
                                  : say(reporter, "a %sstream", kind);
    return party->device < 0 ? name : say(reporter, "%s of device %d", name, party->device);
}

static const char *fix_for(const StreamRace *race) {
    const Party *first = &race->first, *second = &race->second;
    if (first->deed == DEED_FREE)
        return "free it after its last use, in a stream that is ordered after that use";
    if (party_outside_current_stream(race))
        return "pass at::cuda::getCurrentCUDAStream() as the stream";
    if (second->is_host)
        return "first call cudaStreamSynchronize on that stream, or wait for an event recorded after the work";
    if (first->stream == STREAM_GRAPH && second->stream == STREAM_GRAPH && first->graph_launch == second->graph_launch)
        return "make one node depend on the other; in a capture, record an event and wait for it";
    if (second->deed == DEED_FREE && strstr(second->event->spelling, "Tensor"))
        return "call record_stream on the tensor with the stream that uses it, or make its own stream wait for that "
               "one";
    return "record an event after the earlier work and call cudaStreamWaitEvent before the later, or put both in one "
           "stream";
}

static void point_at_parties(Reporter *reporter, Finding *finding, const StreamRace *race) {
    const Party *first = &race->first, *second = &race->second;
    point_at(reporter, finding, second->event->site, "%s %s it here", finding->actors[1], does[second->deed]);
    if (!first->is_callers)
        point_at(reporter, finding, first->event->site, "queued here, in %s", finding->actors[0]);
    if (first->graph_launch)
        point_at(reporter, finding, first->graph_launch->site, "the graph is launched here");
    if (second->graph_launch && second->graph_launch != first->graph_launch)
        point_at(reporter, finding, second->graph_launch->site, "the graph is launched here");
}

static void report_stream_race(Reporter *reporter, const StreamRace *race) {
    const Party *first = &race->first, *second = &race->second, *outside = party_outside_current_stream(race);
    const char *earlier = name_party(reporter, first), *later = name_party(reporter, second);
    const char *stream = name_stream(reporter, first);
    const char *other = second->is_host ? "the host" : name_stream(reporter, second);
    bool is_freed = first->deed == DEED_FREE;
    if (!strcmp(stream, other) && !is_freed) {
        stream = first->stream == STREAM_GRAPH ? "one branch of the graph" : "the first stream";
        other = first->stream == STREAM_GRAPH ? "another branch" : "the second stream";
    }
    // The subject is part of the finding's id, and so leaves out the container.
    const char *subject = race->buffer ? say(reporter, "'%s'", race->buffer) : "a buffer";
    const char *buffer = !race->buffer && race->container ? say(reporter, "'%s'", race->container) : subject;
    const char *circumstance = is_freed ? say(reporter, "after %s has freed it", earlier)
                                        : say(reporter, "while %s%s may still be %s it", earlier,
                                              second->is_host ? "" : ", in another stream,", doing[first->deed]);
    Finding *finding =
        report(reporter, race->doubt ? SEVERITY_NOTE : SEVERITY_WARNING, (outside ? outside : second)->event->site,
               say(reporter, "%s %s", does[second->deed], subject), "%s %s %s %s", later, does[second->deed], buffer,
               circumstance);
    FOR_EACH (pair, race->pairs)
        add_pair(reporter, finding, pair->is_doubtful ? SEVERITY_NOTE : SEVERITY_WARNING, pair->first, pair->second);
    finding->actors[0] = stream;
    finding->actors[1] = other;
    point_at_parties(reporter, finding, race);
    const char *witness = is_freed
                              ? "the memory may have gone to another allocation by then"
                              : say(reporter, "nothing makes %s wait for %s%s", other, stream,
                                    outside ? ", which differ under torch.cuda.stream() and in a graph capture" : "");
    finding->witness = race->doubt ? say(reporter, "%s; but %s", witness, race->doubt) : witness;
    finding->fix = fix_for(race);
    add_step(reporter, finding, 0, &first->event->site, "is given %s", earlier);
    add_step(reporter, finding, 1, &second->event->site, "%s%s %s", is_freed ? "" : "runs ahead and ",
             does[second->deed], buffer);
    if (!is_freed)
        add_step(reporter, finding, 0, &first->event->site, "only now %s %s", does[first->deed], buffer);
}

static void report_first_call(Reporter *reporter, const FirstCallWork *first) {
    const char *work = name_party(reporter, &(Party){first->work});
    Finding *finding =
        report(reporter, SEVERITY_NOTE, first->work->site, first->stream,
               "%s runs only in the first call's '%s', and a later call in another stream does not wait for it", work,
               first->stream);
    point_at(reporter, finding, first->work->site, "queued here, with no event after it");
    point_at(reporter, finding, first->branch->site, "later calls skip the work here");
    finding->witness = "nothing makes the second call's stream wait for the first; but all callers may pass one stream";
    finding->fix = "record an event after the work, and call cudaStreamWaitEvent on it in each later call";
    finding->actors[0] = "the first call";
    finding->actors[1] = "a later call";
    add_step(reporter, finding, 0, &first->work->site, "queues %s", work);
    add_step(reporter, finding, 1, &first->branch->site, "takes it to be done, and goes on in its own stream");
}

static void check(Reporter *reporter, Program *program) {
    StreamRaceList races = find_stream_races(program);
    FOR_EACH (race, races)
        report_stream_race(reporter, race);
    FirstCallList first_calls = find_first_calls(program);
    FOR_EACH (first, first_calls)
        report_first_call(reporter, first);
}

const Rule stream_race_rule = {"stream-race",
                               "The host or another stream uses a buffer that asynchronous work still uses",
                               SEVERITY_WARNING, .check_program = check};
