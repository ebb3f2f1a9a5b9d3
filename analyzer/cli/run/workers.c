// A worker is a fork that writes its result to a pipe. Its limit is on processor time, which does not depend on how
// busy the machine is. The parent watches for the two things that such a limit misses: memory, and standing still.
#include "analyzer/cli/run/workers.h"

#include "analyzer/base/file.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/run/progress.h"
#include "analyzer/cli/run/result_codec.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MEBIBYTE = 1 << 20,
    STACK_SIZE = 256 * MEBIBYTE,
    FIRST_HEAP = 512 * MEBIBYTE,
    HEAP_STEP = 32 * MEBIBYTE,
    WATCH_MILLISECONDS = 50,
    LOCK_PATIENCE = 10, // how many time limits a worker may wait for another that builds its headers
};

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct Worker {
    Unit *unit; // NULL if this slot is free
    pid_t process;
    int pipe;
    Text received; // in an arena of its own
    struct timespec processor_time;
    double idle_seconds;
    const char *killed_for;
    bool is_standing_still;
    Limits limits;
} Worker;

typedef struct Pool {
    Arena *arena;
    const WorkOrder *order;
    Worker *workers;
    struct pollfd *pipes;
    size_t *begun; // for each worker's Limits
    size_t size, started, finished;
    double watched_at;
} Pool;

typedef struct Assignment {
    const Unit *unit;
    Limits limits;
    int pipe;
} Assignment;

sigset_t signals_hold(void) {
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaddset(&held, ending_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

void signals_release(const sigset_t *before) {
    sigprocmask(SIG_SETMASK, before, NULL);
}

static bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigismember(&pending, ending_signals[i]))
            return true;
    return false;
}

// Nothing is freed: ending the process is quicker.
static void *carry_out(void *argument) {
    const Assignment *assignment = argument;
    Arena *arena = arena_create();
    UnitResult result = {0};
    unit_analyse(arena, assignment->limits.options, assignment->unit, &assignment->limits, &result);
    Codec writer = codec_writer(arena);
    codec_result(&writer, &result);
    Text bytes = codec_seal(&writer);
    _exit(file_write_descriptor(assignment->pipe, bytes.bytes, bytes.length) ? STATUS_ERROR : 0);
}

// Page faults are a large part of a parse, so the heap grows in one piece, in huge pages where the system allows.
static void prepare_heap(void) {
#ifdef M_ARENA_MAX
    enum { PAGE = 4096 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_TOP_PAD, HEAP_STEP);
    char *start = malloc(FIRST_HEAP);
    if (start)
        madvise(start + PAGE - (uintptr_t)start % PAGE, FIRST_HEAP - PAGE, MADV_HUGEPAGE);
    free(start);
#endif
}

static void become_worker(Assignment *assignment) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGPROF, SIG_DFL);
    limits_start(&assignment->limits);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // Standard output carries the findings and nothing else.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // Left alone, libclang parses on a thread with a small stack, and carries on after a crash.
    setenv("LIBCLANG_NOTHREADS", "1", true);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);
    prepare_heap();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, carry_out, assignment) == 0)
        pthread_join(thread, NULL);
    carry_out(assignment);
}

// A unit that this one adds is for another target, whose headers have yet to be precompiled, so it goes next.
static void deliver(Pool *pool, Unit *unit) {
    const UnitQueue *queue = pool->order->units;
    size_t known = queue->count;
    pool->finished++;
    pool->order->finished(pool->order->context, unit);
    for (; known < queue->count; known++) {
        Unit *added = queue->items[known];
        for (size_t i = known; i > pool->started; i--)
            queue->items[i] = queue->items[i - 1];
        queue->items[pool->started] = added;
    }
}

// Returns false, with errno set, if the system has no process or pipe to give.
static bool start_worker(Pool *pool, Worker *worker, Unit *unit, size_t stop_at) {
    Limits limits = {pool->order->options, &pool->begun[worker - pool->workers], stop_at};
    *limits.begun = 0;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    (void)fflush(NULL);
    pid_t process = fork();
    if (process == 0)
        become_worker(&(Assignment){unit, limits, ends[1]});
    int cause = errno;
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    else
        *worker = (Worker){unit, process, ends[0], {.arena = arena_create()}, .limits = limits};
    errno = cause;
    return process > 0;
}

static Unit *take_next_unit(Pool *pool) {
    Unit *unit = pool->order->units->items[pool->started++];
    unit->request.cache_directory = pool->order->cache_directory;
    unit->tools = pool->order->tools;
    return unit;
}

static void fill_free_slots(Pool *pool) {
    for (size_t i = 0; i < pool->size && pool->started < pool->order->units->count; i++) {
        if (pool->workers[i].unit)
            continue;
        Unit *unit = take_next_unit(pool);
        if (start_worker(pool, &pool->workers[i], unit, 0))
            continue;
        // It can wait for one that is running to end.
        if (pool->started - 1 > pool->finished) {
            pool->started--;
            return;
        }
        unit->result.failure = arena_format(pool->arena, "cannot start a worker: %s", strerror(errno));
        deliver(pool, unit);
    }
}

static const char *describe_end(Pool *pool, const Worker *worker, int status) {
    if (worker->killed_for)
        return worker->killed_for;
    if (!WIFSIGNALED(status))
        return arena_format(pool->arena, "the analysis ended with status %d and no result", WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGPROF)
        return arena_format(pool->arena, "the analysis needs more than %d s of processor time (see --time-limit)",
                            pool->order->options->time_limit);
    if (WTERMSIG(status) == SIGKILL)
        return "the analysis was killed, perhaps because the machine ran out of memory (try a lower -j)";
    return arena_format(pool->arena, "the analysis crashed (%s)", strsignal(WTERMSIG(status)));
}

static int reap(Worker *worker) {
    int status = 0;
    close(worker->pipe);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

// libclang aborts when it cannot write a precompiled header, as on a full disk, and the file can do without one. A
// worker that ran out of time or memory in some kernel is run again up to that kernel, for the results before it.
static bool restart(Pool *pool, Worker *worker, int status) {
    Unit *unit = worker->unit;
    Arena *received = worker->received.arena;
    int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    size_t stop_at = worker->limits.stop_at;
    bool ran_out = cause == SIGPROF || (cause == SIGKILL && worker->killed_for && !worker->is_standing_still);
    if (cause == SIGABRT && unit->request.cache_directory)
        unit->request.cache_directory = NULL;
    else if (ran_out && !stop_at && *worker->limits.begun)
        stop_at = *worker->limits.begun;
    else
        return false;
    if (!start_worker(pool, worker, unit, stop_at))
        return false;
    arena_destroy(received);
    return true;
}

static void receive(Pool *pool, Worker *worker) {
    char block[1 << 16];
    ssize_t size = read(worker->pipe, block, sizeof block);
    if (size > 0)
        text_append_bytes(&worker->received, block, (size_t)size);
    if (size > 0 || (size < 0 && errno == EINTR))
        return;
    int status = reap(worker);
    if (restart(pool, worker, status))
        return;
    Unit *unit = worker->unit;
    Codec reader = codec_reader(worker->received.arena, &worker->received);
    codec_result(&reader, &unit->result);
    if (reader.is_damaged)
        unit->result = (UnitResult){.failure = describe_end(pool, worker, status)};
    worker->unit = NULL;
    deliver(pool, unit);
    unit->result = codec_compact_copy(pool->arena, unit->result);
    arena_destroy(worker->received.arena);
}

static long resident_mebibytes(Arena *scratch, pid_t process) {
    Text sizes;
    if (file_read(scratch, arena_format(scratch, "/proc/%d/statm", process), &sizes))
        return 0;
    return strtol(sizes.bytes + strcspn(sizes.bytes, " "), NULL, 10) * sysconf(_SC_PAGESIZE) / MEBIBYTE;
}

// A waiter's line reads "3: -> FLOCK ADVISORY WRITE 1234 ...".
static bool waits_for_lock(Arena *scratch, pid_t process) {
    Text locks;
    if (file_read(scratch, "/proc/locks", &locks))
        return false;
    StringList lines = string_split(scratch, locks.bytes, "\n");
    FOR_EACH (line, lines)
        if (strstr(*line, "->") && strstr(*line, arena_format(scratch, " %d ", process)))
            return true;
    return false;
}

static bool has_advanced(Worker *worker) {
    clockid_t clock = 0;
    struct timespec before = worker->processor_time, *now = &worker->processor_time;
    return clock_getcpuclockid(worker->process, &clock) != 0 || clock_gettime(clock, now) != 0 ||
           now->tv_sec != before.tv_sec || now->tv_nsec != before.tv_nsec;
}

static void watch(Pool *pool, Worker *worker, double elapsed) {
    const Options *options = pool->order->options;
    Arena *scratch = arena_create();
    if (has_advanced(worker))
        worker->idle_seconds = 0;
    else
        worker->idle_seconds += waits_for_lock(scratch, worker->process) ? elapsed / LOCK_PATIENCE : elapsed;
    if (resident_mebibytes(scratch, worker->process) > options->memory_limit)
        worker->killed_for = arena_format(
            pool->arena, "the analysis needs more than %d MiB of memory (see --memory-limit)", options->memory_limit);
    else if (worker->idle_seconds > options->time_limit)
        worker->killed_for =
            arena_format(pool->arena, "the analysis stood still for %d s (see --time-limit)", options->time_limit);
    worker->is_standing_still = worker->idle_seconds > options->time_limit;
    if (worker->killed_for)
        kill(worker->process, SIGKILL);
    arena_destroy(scratch);
}

static void watch_all(Pool *pool) {
    double now = process_clock(), elapsed = now - pool->watched_at;
    if (elapsed * 1000 < WATCH_MILLISECONDS)
        return;
    pool->watched_at = now;
    // A long gap means that the whole run was suspended, which is not the workers' fault.
    for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++)
        if (worker->unit && !worker->killed_for)
            watch(pool, worker, elapsed < 1 ? elapsed : 0);
}

static void wait_for_workers(Pool *pool) {
    for (size_t i = 0; i < pool->size; i++)
        pool->pipes[i] = (struct pollfd){pool->workers[i].unit ? pool->workers[i].pipe : -1, POLLIN};
    poll(pool->pipes, pool->size, WATCH_MILLISECONDS);
    for (size_t i = 0; i < pool->size; i++)
        if (pool->pipes[i].revents)
            receive(pool, &pool->workers[i]);
    watch_all(pool);
}

// For debuggers, profilers and leak checkers, which see one process best.
static void run_in_process(Pool *pool) {
    sigset_t none;
    sigemptyset(&none);
    signals_release(&none);
    while (pool->started < pool->order->units->count) {
        Unit *unit = take_next_unit(pool);
        ParsedUnit *parsed = unit_analyse(pool->arena, pool->order->options, unit, NULL, &unit->result);
        if (parsed)
            frontend_close(parsed);
        deliver(pool, unit);
    }
}

void workers_run(Arena *arena, const WorkOrder *order) {
    // The queue may grow, by a unit or two for other targets.
    size_t jobs = (size_t)order->options->jobs, wanted = order->units->count + 2, size = jobs < wanted ? jobs : wanted;
    size_t *begun = mmap(NULL, size * sizeof *begun, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Pool pool = {arena,
                 order,
                 NEW_ARRAY(arena, Worker, size),
                 NEW_ARRAY(arena, struct pollfd, size),
                 begun == MAP_FAILED ? NEW_ARRAY(arena, size_t, size) : begun,
                 size};
    if (getenv("CUSYNCCHECK_IN_PROCESS"))
        run_in_process(&pool);
    // A parent that ignores SIGCHLD would hand that down, and the workers' exit statuses would be lost.
    (void)signal(SIGCHLD, SIG_DFL);
    Progress progress = progress_start(!order->options->quiet, order->units->count);
    while (pool.finished < order->units->count && !is_interrupted()) {
        fill_free_slots(&pool);
        wait_for_workers(&pool);
        progress.total = order->units->count;
        progress_show(&progress, pool.finished);
    }
    progress_end(&progress);
    for (Worker *worker = pool.workers; worker < pool.workers + size; worker++) {
        if (worker->unit) {
            kill(worker->process, SIGKILL);
            reap(worker);
            arena_destroy(worker->received.arena);
        }
    }
    if (begun != MAP_FAILED)
        munmap(begun, size * sizeof *begun);
}
