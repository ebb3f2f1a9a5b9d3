#include "rules/rule.h"
#include "analyzer/model/host/host.h"

static const char *const does[] = {
    [DEED_READ] = "reads", [DEED_WRITE] = "writes", [DEED_ALLOCATE] = "allocates", [DEED_FREE] = "frees"};
static const char *const doing[] = {
    [DEED_READ] = "reading", [DEED_WRITE] = "writing", [DEED_ALLOCATE] = "allocating", [DEED_FREE] = "freeing"};

static const char *name_party(Reporter *reporter, const Party *party) {
    if (party->is_host)
        return "the host";
    const Event *event = party->event;
    return event->kind == EVENT_LAUNCH ? say(reporter, "kernel '%s'", event->function->name)
                                       : say(reporter, "%s", event->spelling);
}

static const char *name_stream(Reporter *reporter, const Party *party) {
    if (party->stream == STREAM_LEGACY || party->stream == STREAM_PER_THREAD)
        return party->stream == STREAM_LEGACY ? "the default stream" : "the per-thread default stream";
    const char *kind = party->stream == STREAM_NON_BLOCKING ? "non-blocking " : "";
    return party->stream_name ? say(reporter, "%sstream '%s'", kind, party->stream_name)
                              : say(reporter, "a %sstream", kind);
}

static void report_stream_race(Reporter *reporter, const StreamRace *race) {
    const Party *first = &race->first, *second = &race->second;
    const char *earlier = name_party(reporter, first), *later = name_party(reporter, second);
    const char *stream = name_stream(reporter, first);
    const char *other = second->is_host ? "the host" : name_stream(reporter, second);
    if (!strcmp(stream, other)) {
        stream = "the first stream";
        other = "the second stream";
    }
    const char *buffer = race->buffer ? say(reporter, "'%s'", race->buffer) : "a buffer";
    Finding *finding =
        report(reporter, race->doubt ? SEVERITY_NOTE : SEVERITY_WARNING, second->event->site,
               say(reporter, "%s %s", does[second->deed], buffer), "%s %s %s while %s%s may still be %s it", later,
               does[second->deed], buffer, earlier, second->is_host ? "" : ", in another stream,", doing[first->deed]);
    point_at(reporter, finding, second->event->site, "%s %s it here", other, does[second->deed]);
    point_at(reporter, finding, first->event->site, "queued here, in %s", stream);
    finding->witness = say(reporter, "nothing makes %s wait for %s%s%s", other, stream, race->doubt ? "; but " : "",
                           race->doubt ? race->doubt : "");
    finding->fix = second->is_host
                       ? "first call cudaStreamSynchronize on that stream, or wait for an event recorded after the work"
                       : "record an event after the earlier work and call cudaStreamWaitEvent before the later, or "
                         "put both in one stream";
    finding->actors[0] = stream;
    finding->actors[1] = other;
    add_step(reporter, finding, 0, &first->event->site, "is given %s", earlier);
    add_step(reporter, finding, 1, &second->event->site, "runs ahead and %s %s", does[second->deed], buffer);
    add_step(reporter, finding, 0, &first->event->site, "only now %s %s", does[first->deed], buffer);
}

static void check(Reporter *reporter, Program *program) {
    StreamRaceList races = find_stream_races(program);
    FOR_EACH (race, races)
        report_stream_race(reporter, race);
}

const Rule stream_race_rule = {"stream-race",
                               "The host or another stream uses a buffer that asynchronous work still uses",
                               SEVERITY_WARNING, .check_program = check};
