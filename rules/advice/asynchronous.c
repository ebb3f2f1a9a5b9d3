// Advice for asynchronous copies, matrix instructions and clusters. What is added is inline PTX, which needs no header.
#include "rules/advice/barriers.h"

#include "analyzer/base/text.h"

#include <inttypes.h>
#include <string.h>

static Addition ptx(const Adviser *adviser, const char *instructions, const char *name) {
    return (Addition){say(adviser->reporter, "asm volatile(\"%s\" ::: \"memory\");", instructions), name,
                      strstr(instructions, ".aligned")};
}

// The last event of this kind that a thread passes on its way from `first` to `second`, round a loop if need be.
static const Event *last_between(const Trace *trace, const Event *first, const Event *second, EventKind kind) {
    const Loop *loop = first->index < second->index ? NULL : events_common_loop(first, second);
    size_t count = loop ? second->index - loop->first_event + loop->end_event - first->index - 1
                   : first->index < second->index ? second->index - first->index - 1
                                                  : 0;
    for (size_t i = second->index; count > 0; count--) {
        i = (loop && i == loop->first_event ? loop->end_event : i) - 1;
        const Event *event = trace->events.items[i];
        if (event->kind == kind && (kind == EVENT_BARRIER || event->engine == first->engine))
            return event;
    }
    return NULL;
}

// The wait for all of the thread's work like this. Its code is NULL where that is not one statement.
static Addition wait_for(const Adviser *adviser, const Event *agent, const Event *until) {
    bool is_committed = last_between(adviser->kernel->trace, agent, until, EVENT_ASYNC_COMMIT);
    bool is_source = agent->kind == EVENT_ASYNC_READ && agent->space == SPACE_SHARED;
    if (agent->barrier)
        return (Addition){0};
    switch (agent->engine) {
    case ENGINE_COPY:
        if (agent->spelling && string_starts_with(agent->spelling, "__pipeline"))
            return (Addition){
                is_committed ? "__pipeline_wait_prior(0);" : "__pipeline_commit();\n__pipeline_wait_prior(0);",
                is_committed ? "__pipeline_wait_prior(0)" : "__pipeline_commit() and __pipeline_wait_prior(0)"};
        // A library may copy by other means, and has waits of its own.
        return agent->is_in_library ? (Addition){0} : ptx(adviser, "cp.async.wait_all;", "cp.async.wait_all");
    case ENGINE_BULK: {
        const char *wait = is_source ? "cp.async.bulk.wait_group.read 0" : "cp.async.bulk.wait_group 0";
        return ptx(adviser, say(adviser->reporter, "%s%s;", is_committed ? "" : "cp.async.bulk.commit_group; ", wait),
                   wait);
    }
    case ENGINE_WGMMA:
        return ptx(adviser,
                   say(adviser->reporter, "%swgmma.wait_group.sync.aligned 0;",
                       is_committed ? "" : "wgmma.commit_group.sync.aligned; "),
                   "wgmma.wait_group 0");
    case ENGINE_TCGEN_LOAD:
        return ptx(adviser, "tcgen05.wait::ld.sync.aligned;", "tcgen05.wait::ld");
    case ENGINE_TCGEN_STORE:
        return ptx(adviser, "tcgen05.wait::st.sync.aligned;", "tcgen05.wait::st");
    default:
        return (Addition){0};
    }
}

// The count is a number in the call that leads to the wait, or the end of its instruction.
static void propose_count(const Adviser *adviser, const Event *wait, int64_t count) {
    Reporter *reporter = adviser->reporter;
    const char *old = say(reporter, "%" PRId64, wait->value->value), *in_ptx = say(reporter, " %s;", old);
    for (Site site = wait->site; site.frame; site = (Site){site.frame->call, site.frame->caller}) {
        const Statement *statement = statement_of(adviser, site);
        Phrase call = statement ? phrase_at(statement->code, site.position) : (Phrase){0};
        for (const Token *token = call.first; token < call.end; token++) {
            const char *text = token_string(reporter->arena, token), *at = strstr(text, in_ptx);
            if (!at && !string_equals(text, old))
                continue;
            Rewrite rewrite = {reporter->arena};
            rewrite_phrase(&rewrite, statement->code, (Phrase){token, token + 1},
                           at ? say(reporter, "%.*s %" PRId64 ";%s", (int)(at - text), text, count, at + strlen(in_ptx))
                              : say(reporter, "%" PRId64, count));
            propose(adviser, &rewrite,
                    say(reporter, "let the wait on %s leave %" PRId64 " group%s pending, not %s",
                        name_line(adviser, site.position), count, count == 1 ? "" : "s", old));
            return;
        }
    }
}

static void propose_lower_counts(const Adviser *adviser, const Event *wait) {
    int64_t count = wait && term_is_constant(wait->value) ? wait->value->value : 0;
    for (int64_t lower = count - 1; lower >= 0 && lower >= count - 2; lower--)
        propose_count(adviser, wait, lower);
}

// The issuer must wait before it lets the other thread go on, or before its own access.
static void propose_wait(const Adviser *adviser, const Fault *fault, bool is_own) {
    const Trace *trace = adviser->kernel->trace;
    const Event *agent = fault->other, *until = is_own ? fault->event : fault->handback;
    until = until ? until : last_between(trace, agent, fault->event, EVENT_BARRIER);
    const Event *existing = last_between(trace, agent, until ? until : fault->event, EVENT_ASYNC_WAIT);
    Addition wait = wait_for(adviser, agent, until ? until : fault->event);
    // In a steady pipeline, a wait for everything would end the overlap that the pipeline is for.
    bool is_steady = existing && events_common_loop(existing, fault->event);
    if (is_steady)
        propose_lower_counts(adviser, existing);
    if (wait.code && until)
        propose_addition(adviser, agent, until, until, wait);
    else if (wait.code)
        propose_barrier_between(adviser, agent, fault->event, wait);
    if (!is_steady)
        propose_lower_counts(adviser, existing);
}

static const char *describe_wait(const Fault *fault, bool is_own) {
    const Event *agent = fault->other;
    if (fault->kind == FAULT_COPY_UNPUBLISHED)
        return "put a barrier between the wait and this access: a wait covers only the thread that makes it";
    if (agent->barrier)
        return "first wait on the mbarrier for the phase that counts this copy, with the parity of that phase";
    if (agent->is_in_library && agent->engine == ENGINE_COPY)
        return "commit the copy, and first wait for it with its library's call, such as __pipeline_wait_prior, "
               "consumer_wait or cooperative_groups::wait; other threads need a barrier after that too";
    if (agent->engine == ENGINE_TCGEN)
        return "commit the instruction to an mbarrier with tcgen05.commit, and wait for that phase first";
    if (agent->engine == ENGINE_TCGEN_LOAD || agent->engine == ENGINE_TCGEN_STORE)
        return "first wait for it with tcgen05.wait";
    return is_own ? "commit its group, and first wait with a count that leaves only later groups pending"
                  : "have the thread that starts it commit its group and wait for that, and only then let the others "
                    "go on";
}

void advise_async_wait(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    Adviser adviser = {reporter, finding, kernel, &fault->witness};
    const Thread *threads = fault->witness.threads;
    bool is_own = threads[0].rank == threads[1].rank && threads[0].block == threads[1].block;
    finding->fix = describe_wait(fault, is_own);
    if (finding->severity == SEVERITY_NOTE || !wants_proposals(&adviser))
        return;
    if (fault->kind == FAULT_COPY_PENDING) {
        propose_wait(&adviser, fault, is_own);
        return;
    }
    const Event *wait = last_between(kernel->trace, fault->other, fault->event, EVENT_ASYNC_WAIT);
    if (wait)
        propose_barrier_between(&adviser, wait, fault->event, (Addition){0});
}

void advise_proxy_fence(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    Adviser adviser = {reporter, finding, kernel, &fault->witness};
    const Event *ordinary = fault->other, *engine = fault->event;
    finding->fix =
        say(reporter, "have each thread run fence.proxy.async after its %s and before the barrier, on every path",
            fault->kind == FAULT_WRITE_UNFENCED ? "writes" : "reads");
    if (finding->severity == SEVERITY_NOTE)
        return;
    Addition fence = ptx(&adviser, "fence.proxy.async;", "fence.proxy.async");
    const Event *handback =
        fault->handback ? fault->handback : last_between(kernel->trace, ordinary, engine, EVENT_BARRIER);
    if (handback)
        propose_addition(&adviser, ordinary, handback, handback, fence);
    propose_addition(&adviser, ordinary, engine, engine, fence);
}

void advise_cluster_lifetime(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    Adviser adviser = {reporter, finding, kernel, &fault->witness};
    bool is_early = fault->kind == FAULT_PEER_NOT_STARTED;
    finding->fix = is_early ? "synchronize the cluster before the first access to another block"
                            : "synchronize the cluster after the last access to another block, before any block exits";
    SlotList slots = {0};
    if (finding->severity > SEVERITY_NOTE && wants_proposals(&adviser))
        slots_around(&adviser, fault->event, !is_early, &slots);
    // The outermost slot is in the kernel's own body, which all threads of all blocks run.
    Slot slot = slots.count ? slots.items[slots.count - 1] : (Slot){0};
    if (!slot.statement || slot.frame->caller)
        return;
    const Statement *body = slot.statement->parent, *last = body->inner.items[body->inner.count - 1];
    if (!is_early)
        slot.statement = last, slot.is_after = !token_is(last->first, "return");
    bool has_groups = strstr(body->code->tokens.text, "this_cluster");
    Rewrite rewrite = {reporter->arena};
    slot_insert(&rewrite, &slot,
                has_groups ? "cooperative_groups::this_cluster().sync();"
                           : ptx(&adviser, "barrier.cluster.arrive; barrier.cluster.wait;", NULL).code);
    propose(&adviser, &rewrite, say(reporter, "synchronize the cluster %s", name_slot(&adviser, &slot)));
}

void propose_dependency_wait(Reporter *reporter, Finding *finding, const Program *program, const Trace *trace,
                             const Event *access) {
    Adviser adviser = {reporter, finding};
    FOR_EACH (kernel, program->kernels)
        adviser.kernel = (*kernel)->trace == trace ? *kernel : adviser.kernel;
    SlotList slots = {0};
    if (adviser.kernel && finding->severity > SEVERITY_NOTE && wants_proposals(&adviser))
        slots_around(&adviser, access, false, &slots);
    const Slot *slot = slots.count ? &slots.items[slots.count - 1] : NULL;
    // A file that is also built for older GPUs needs the call under an #if, and only its author knows which.
    if (!slot || strstr(slot->statement->code->tokens.text, "__CUDA_ARCH__"))
        return;
    Rewrite rewrite = {reporter->arena};
    slot_insert(&rewrite, slot, "cudaGridDependencySynchronize();");
    propose(&adviser, &rewrite, say(reporter, "call cudaGridDependencySynchronize() %s", name_slot(&adviser, slot)));
}
