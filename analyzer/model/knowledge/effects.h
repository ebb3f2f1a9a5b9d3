// What an instruction or a library call can do: the words that the tables here and the events of a trace share.
#pragma once

typedef enum EventKind {
    EVENT_LOAD,
    EVENT_STORE,
    EVENT_ATOMIC, // a read-modify-write
    EVENT_FENCE,
    EVENT_PROXY_FENCE,    // fence.proxy.async, for one space or, with SPACE_UNKNOWN, for all
    EVENT_BARRIER,        // of all threads in its scope, or of a tile; all reach the same instruction
    EVENT_NAMED_BARRIER,  // identifier, count; its action is BARRIER_ARRIVE if it does not wait, else none or a vote
    EVENT_CLUSTER_ARRIVE, // order
    EVENT_CLUSTER_WAIT,
    EVENT_MBARRIER, // on the object at address, as its action says; order, scope
    EVENT_COLLECTIVE,
    EVENT_ASYNC_COPY,      // an engine writes the bytes at address, some time after this
    EVENT_ASYNC_READ,      // an engine reads it
    EVENT_ASYNC_COMMIT,    // closes the thread's current group on that engine
    EVENT_ASYNC_WAIT,      // value is how many of those groups may stay pending; NULL waits for the oldest only
    EVENT_REGISTER_USE,    // of size bytes at address, in a local that some matrix instruction takes as an operand
    EVENT_DEPENDENCY_WAIT, // for the kernel before this one: cudaGridDependencySynchronize
    EVENT_CALL,            // of a function whose body is not followed; in host code, the runtime API
    EVENT_LAUNCH,          // arguments are laid out as IR_LAUNCH_KERNEL describes
    EVENT_COPY,            // of the object at address, whose type has a destructor; value is what the copy holds
    EVENT_STOP,            // a trap, a failed assertion or assumption, exit()
} EventKind;

typedef enum Access {
    ACCESS_PLAIN,
    ACCESS_HINTED, // __ldg, __ldcg and their relatives: plain, with a cache hint
    ACCESS_VOLATILE,
    ACCESS_ATOMIC,
} Access;

typedef enum Action {
    ACTION_NONE,
    // Atomics.
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_XOR,
    ATOMIC_OTHER,
    // Collectives; the votes and the count also serve barriers.
    WARP_SYNC,
    SHUFFLE_INDEX,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_COUNT,
    VOTE_BALLOT,
    ACTIVE_MASK,
    MATCH_ANY,
    GROUP_SUM,
    GROUP_MIN,
    GROUP_MAX,
    GROUP_VALUE, // some value that groups of `width` threads share
    // A named barrier.
    BARRIER_ARRIVE,
    // An mbarrier, or an object that works like one. A NULL count is 1.
    MBARRIER_INIT,         // for count arrivals in each phase
    MBARRIER_ARRIVE,       // expects bytes, if given, then arrives count times; the result is a token
    MBARRIER_DROP,         // the same, and later phases expect that many fewer arrivals
    MBARRIER_EXPECT,       // bytes
    MBARRIER_COMPLETE,     // bytes
    MBARRIER_ARRIVE_AFTER, // arrives count times, perhaps 0, once the thread's work so far on engine is done
    MBARRIER_WAIT,         // until the phase that value names is over: a parity, or a token if is_token
    MBARRIER_TEST,         // the same without blocking; the result says whether it is over
    MBARRIER_INVALIDATE,
    // A fence that publishes nothing but the thread's MBARRIER_INITs.
    FENCE_MBARRIER_INIT,
    // A wait for groups after which they have read their sources, but perhaps not written their destinations.
    WAIT_FOR_READS,
    // The write that stands for giving up tensor memory.
    FREE_COLUMNS,
} Action;

// What carries out an asynchronous access. Each has its own commit groups.
typedef enum Engine {
    ENGINE_COPY,         // cp.async
    ENGINE_BULK,         // cp.async.bulk and cp.reduce.async.bulk, tensor forms included
    ENGINE_WGMMA,        // its accesses to registers have the address of the local
    ENGINE_TCGEN,        // tcgen05.mma, cp and shift; tensor memory is one more shared object
    ENGINE_TCGEN_LOAD,   // tcgen05.ld
    ENGINE_TCGEN_STORE,  // tcgen05.st
    ENGINE_REMOTE_STORE, // st.async and red.async
    ENGINE_COUNT,
} Engine;

typedef enum Scope { SCOPE_THREAD, SCOPE_WARP, SCOPE_BLOCK, SCOPE_CLUSTER, SCOPE_DEVICE, SCOPE_SYSTEM } Scope;
typedef enum Order { ORDER_RELAXED, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_BOTH } Order;
