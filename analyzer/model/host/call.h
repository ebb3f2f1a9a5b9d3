// One call of a host API function, as a run carries it out. Private to this folder.
#pragma once

#include "analyzer/model/host/run.h"

typedef struct HostCall {
    HostRun *run;
    const Event *event;
    const Api *api;
    Outcome *outcome;
} HostCall;

// calls.c
// The value of an argument; NULL if there is none.
Term *given(const HostCall *call, int place);
// The same for a handle, which may have been cast.
Term *given_handle(const HostCall *call, int place);
Stream *given_stream(const HostCall *call);
// Makes the value the call's result.
void hand_back(const HostCall *call, Term *value);
Term *fresh_handle(const HostCall *call);

// allocations.c
void allocate(const HostCall *call);
void release(const HostCall *call);
void pin(const HostCall *call);
void keep_from_reuse(const HostCall *call);
void take_from_caller(const HostCall *call);

// transfers.c
void transfer(const HostCall *call);
void use_on_host(const HostCall *call);

// libraries.c
void create_handle(const HostCall *call);
void set_handle(const HostCall *call);
void get_handle_stream(const HostCall *call);
void queue_library_work(const HostCall *call);
void add_library_use(const HostCall *call);
void begin_group(const HostCall *call);
void end_group(const HostCall *call);

// containers.c
void call_container(const HostCall *call);
// For a call that may change the containers that it is given.
void forget_container_sizes(const HostCall *call);

// graphs.c
void begin_capture(const HostCall *call);
void end_capture(const HostCall *call);
void create_graph(const HostCall *call);
// Returns the stream through which the new node is given its work.
Stream *add_node(const HostCall *call);
void add_plain_node(const HostCall *call);
void add_edges(const HostCall *call);
void change_graph(const HostCall *call);
void launch_graph(const HostCall *call);
