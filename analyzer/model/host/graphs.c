// CUDA graphs. Captured work and nodes that are added by hand are kept with their uses of buffers, and a launch queues
// them all, with each chain of nodes as a stream of its own.
#include "analyzer/model/host/call.h"

enum { MOST_DEPENDENCIES = 64, DEEPEST_CHILD = 4 };

struct GraphNode {
    const Work *work; // NULL for one that only orders others
    Graph *child;
    VECTOR(BufferUse) uses;
    VECTOR(GraphNode *) dependencies;
    // Of the latest launch.
    uint32_t launch_number;
    Clock end;
    Stream *lane; // the stream that it ran in, until a node that depends on it takes that over
};

struct Graph {
    VECTOR(GraphNode *) nodes;
    const char *doubt;
    bool is_changed; // in a way that is not followed
    uint32_t launch_count;
    VECTOR(Stream *) lanes;
    Clock end; // of the latest launch, which the next one waits for
};

// One launch of a graph.
typedef struct Replay {
    HostRun *run;
    Graph *graph;
    const Event *launch;
    Clock start;
    size_t lanes_used;
    int depth;
} Replay;

static const char unknown_edge[] = "the graph has a dependency that could not be followed";

static Graph *new_graph(HostRun *run) {
    Graph *graph = NEW(run->arena, Graph);
    PUSH(run->arena, run->graphs, graph);
    return graph;
}

static Graph *given_graph(const HostCall *call, int place) {
    return map_get_pointer(&call->run->graph_of, given_handle(call, place));
}

static void hand_back_graph(const HostCall *call, Graph *graph) {
    Term *handle = fresh_handle(call);
    map_put_pointer(call->run->arena, &call->run->graph_of, handle, graph);
    hand_back(call, handle);
}

void create_graph(const HostCall *call) {
    hand_back_graph(call, new_graph(call->run));
}

static GraphNode *append_node(HostRun *run, Capture *capture) {
    GraphNode *node = NEW(run->arena, GraphNode);
    FOR_EACH (tail, capture->tails)
        PUSH(run->arena, node->dependencies, *tail);
    PUSH(run->arena, capture->graph->nodes, node);
    *capture = (Capture){capture->graph};
    PUSH(run->arena, capture->tails, node);
    return node;
}

// Capture

void begin_capture(const HostCall *call) {
    HostRun *run = call->run;
    Graph *graph = call->api->graph ? given_graph(call, call->api->graph) : NULL;
    if (graph)
        graph->doubt = unknown_edge;
    run->captured = given_stream(call);
    run->captured->capture = (Capture){graph ? graph : new_graph(run)};
}

void end_capture(const HostCall *call) {
    HostRun *run = call->run;
    Graph *graph = capturing_stream(run, given_stream(call))->capture.graph;
    if (!graph)
        return;
    run->captured = NULL;
    FOR_EACH (stream, run->streams) {
        if ((*stream)->capture.graph == graph)
            (*stream)->capture = (Capture){0};
        else if ((*stream)->capture.graph)
            run->captured = *stream;
    }
    hand_back_graph(call, graph);
}

Stream *capturing_stream(HostRun *run, Stream *stream) {
    if (!run->captured || stream->capture.graph || !may_be_same_stream(run, stream, run->captured))
        return stream;
    doubt_capture(run, "it is not known in which of the captured streams some of the work is");
    return run->captured;
}

void doubt_capture(HostRun *run, const char *doubt) {
    if (run->captured)
        run->captured->capture.graph->doubt = doubt;
}

void capture_work(HostRun *run, Work *work) {
    work->node = append_node(run, &work->stream->capture);
    work->node->work = work;
}

void capture_use(HostRun *run, BufferUse use) {
    PUSH(run->arena, use.work->node->uses, use);
}

bool capture_record(HostRun *run, Term *event, const Stream *stream) {
    const Capture *capture = stream->capture.graph ? arena_copy(run->arena, &stream->capture, sizeof *capture) : NULL;
    map_put_pointer(run->arena, &run->capture_of_event, event, capture);
    return capture;
}

// A wait for a captured event draws the stream into the capture.
bool capture_wait(HostRun *run, Term *event, Stream *stream) {
    const Capture *recorded = run->captured ? map_get_pointer(&run->capture_of_event, event) : NULL;
    if (!recorded) {
        if (stream->capture.graph)
            stream->capture.graph->doubt = unknown_edge;
        return stream->capture.graph;
    }
    Capture joined = {recorded->graph};
    FOR_EACH (tail, stream->capture.tails)
        PUSH(run->arena, joined.tails, *tail);
    FOR_EACH (tail, recorded->tails)
        PUSH(run->arena, joined.tails, *tail);
    append_node(run, &joined);
    stream->capture = joined;
    return true;
}

// Nodes that are added by hand

// The node whose handle is element `index` of an array; NULL if it is not known.
static Stream *listed_node(const HostCall *call, int place, int64_t index) {
    HostRun *run = call->run;
    Term *address = term_offset(&run->terms, given(call, place), SHAPE_POINTER.size * index);
    Stream *node = map_get_pointer(&run->stream_of, recall(run, address, SHAPE_POINTER));
    return node && node->head ? node : NULL;
}

static int64_t listed_count(const HostCall *call, Graph *graph) {
    const Term *count = given(call, call->api->count);
    if (term_is_constant(count) && count->value <= MOST_DEPENDENCIES)
        return count->value;
    graph->doubt = unknown_edge;
    return 0;
}

static void depend_on(HostRun *run, Graph *graph, const Stream *later, const Stream *earlier) {
    if (!later || !earlier) {
        graph->doubt = unknown_edge;
        return;
    }
    FOR_EACH (tail, earlier->capture.tails)
        PUSH(run->arena, later->head->dependencies, *tail);
}

Stream *add_node(const HostCall *call) {
    HostRun *run = call->run;
    Graph *graph = given_graph(call, call->api->graph);
    if (!graph)
        map_put_pointer(run->arena, &run->graph_of, given_handle(call, call->api->graph), graph = new_graph(run));
    Stream *node = NEW(run->arena, Stream);
    *node = (Stream){.kind = STREAM_GRAPH, .handle = fresh_handle(call), .capture = {graph}};
    node->head = append_node(run, &node->capture);
    for (int64_t i = 0, count = listed_count(call, graph); i < count; i++)
        depend_on(run, graph, node, listed_node(call, call->api->nodes, i));
    map_put_pointer(run->arena, &run->stream_of, node->handle, node);
    hand_back(call, node->handle);
    return node;
}

void add_plain_node(const HostCall *call) {
    GraphNode *node = add_node(call)->head;
    node->child = call->api->source ? given_graph(call, call->api->source) : NULL;
}

void add_edges(const HostCall *call) {
    Graph *graph = given_graph(call, call->api->graph);
    for (int64_t i = 0, count = graph ? listed_count(call, graph) : 0; i < count; i++)
        depend_on(call->run, graph, listed_node(call, call->api->target, i), listed_node(call, call->api->source, i));
}

void change_graph(const HostCall *call) {
    FOR_EACH (graph, call->run->graphs)
        (*graph)->is_changed = true;
    host_give_up(call->run, call->event->site.position, CAUSE_NOT_MODELLED, "what '%s' does to a graph is not followed",
                 call->event->function->name);
}

// Launch

static Clock replay_graph(HostRun *run, Graph *graph, const Event *launch, Clock start, int depth);

static Stream *free_lane(Replay *replay) {
    HostRun *run = replay->run;
    Graph *graph = replay->graph;
    if (replay->lanes_used == graph->lanes.count)
        PUSH(run->arena, graph->lanes, create_stream(run, lost_value(run, SHAPE_POINTER), STREAM_GRAPH, NULL));
    return graph->lanes.items[replay->lanes_used++];
}

static void queue_node(Replay *replay, GraphNode *node) {
    HostRun *run = replay->run;
    if (!node->lane) {
        node->lane = free_lane(replay);
        node->lane->latest = NULL;
    }
    stream_wait(run, node->lane, node->end);
    Work *work = enqueue(run, node->work->event, node->lane);
    work->arguments = node->work->arguments;
    work->polls = node->work->polls;
    work->awaits_flag = node->work->awaits_flag;
    work->doubt = replay->graph->doubt;
    work->graph_launch = replay->launch;
    FOR_EACH (captured, node->uses) {
        BufferUse use = *captured;
        use.work = work;
        use_buffer(run, use, NULL);
    }
    node->end = node->lane->clock;
}

static void replay_node(Replay *replay, GraphNode *node) {
    if (node->launch_number == replay->graph->launch_count)
        return;
    node->launch_number = replay->graph->launch_count;
    node->end = replay->start;
    node->lane = NULL;
    FOR_EACH (at, node->dependencies) {
        GraphNode *earlier = *at;
        replay_node(replay, earlier);
        clock_join(&node->end, &earlier->end);
        if (!node->lane) {
            node->lane = earlier->lane;
            earlier->lane = NULL;
        }
    }
    if (node->child && replay->depth < DEEPEST_CHILD)
        node->end = replay_graph(replay->run, node->child, replay->launch, node->end, replay->depth + 1);
    if (node->work)
        queue_node(replay, node);
}

// Returns what comes before the graph's end.
static Clock replay_graph(HostRun *run, Graph *graph, const Event *launch, Clock start, int depth) {
    clock_join(&start, &graph->end);
    graph->launch_count++;
    graph->end = start;
    Replay replay = {run, graph, launch, start, .depth = depth};
    for (size_t i = 0; i < graph->nodes.count && !graph->is_changed; i++) {
        run->steps++;
        replay_node(&replay, graph->nodes.items[i]);
        clock_join(&graph->end, &graph->nodes.items[i]->end);
    }
    return graph->end;
}

void launch_graph(const HostCall *call) {
    HostRun *run = call->run;
    Graph *graph = given_graph(call, call->api->graph);
    Stream *stream = given_stream(call);
    Work *work = enqueue(run, call->event, stream);
    FOR_EACH (buffer, run->freed_outside_graphs)
        (*buffer)->freed_by = NULL;
    if (!graph)
        host_give_up(run, call->event->site.position, CAUSE_MISSING_BODY, "what this graph holds is not visible");
    else if (work->node)
        work->node->child = graph;
    else
        stream_wait(run, stream, replay_graph(run, graph, call->event, stream->clock, 0));
}

void launch_remaining_graphs(HostRun *run) {
    if (run->captured)
        return;
    FOR_EACH (graph, run->graphs) {
        host_wait(run, all_work(run));
        if (!(*graph)->launch_count)
            replay_graph(run, *graph, NULL, run->host, 0);
    }
}
