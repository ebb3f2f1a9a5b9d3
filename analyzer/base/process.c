#include "analyzer/base/process.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, STATUS_NOT_STARTED = 127, STATUS_SIGNALLED = 128, POLL_MICROSECONDS = 5000 };

double process_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_changed(const char *variable, const char *const *changes) {
    size_t length = strcspn(variable, "=");
    for (; *changes; changes++)
        if (strcspn(*changes, "=") == length && strncmp(*changes, variable, length) == 0)
            return true;
    return false;
}

static char *const *changed_environment(Arena *arena, const char *const *changes) {
    if (!changes)
        return environ;
    StringList variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, changes))
            PUSH(arena, variables, *variable);
    for (; *changes; changes++)
        if (strchr(*changes, '='))
            PUSH(arena, variables, *changes);
    PUSH(arena, variables, NULL);
    return (char *const *)variables.items;
}

// In the child. posix_spawn would do, but it cannot change the folder before glibc 2.29, and Rocky Linux 8 has 2.28.
static _Noreturn void become(const ProcessRequest *request, const int *streams, char *const *environment) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        dup2(streams[i], i);
        fcntl(i, F_SETFD, 0); // dup2 leaves close-on-exec set where the two are the same
    }
    if (!request->directory || chdir(request->directory) == 0)
        execvpe(request->arguments[0], (char *const *)request->arguments, environment);
    dprintf(STDERR_FILENO, "cannot run %s: %s", request->arguments[0], strerror(errno));
    _exit(STATUS_NOT_STARTED);
}

// The streams are files in memory rather than pipes, so neither side can block the other.
static const char *start(Arena *arena, const ProcessRequest *request, const int *streams, pid_t *child) {
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] < 0)
            return strerror(errno);
    const char *error = file_write_descriptor(streams[STDIN_FILENO], request->input, request->input_size);
    if (error)
        return error;
    lseek(streams[STDIN_FILENO], 0, SEEK_SET);

    char *const *environment = changed_environment(arena, request->environment);
    *child = fork();
    if (*child == 0)
        become(request, streams, environment);
    return *child < 0 ? strerror(errno) : NULL;
}

static void finish(pid_t child, int timeout_seconds, ProcessResult *result) {
    double deadline = process_clock() + timeout_seconds;
    int status = 0;
    for (;;) {
        pid_t ended = waitpid(child, &status, timeout_seconds && !result->timed_out ? WNOHANG : 0);
        if (ended == child)
            break;
        if (ended < 0 && errno != EINTR)
            return;
        if (timeout_seconds && process_clock() > deadline) {
            result->timed_out = true;
            kill(child, SIGKILL);
        }
        usleep(POLL_MICROSECONDS);
    }
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNALLED + WTERMSIG(status);
}

static void read_back(int stream, Text *content) {
    lseek(stream, 0, SEEK_SET);
    file_read_descriptor(stream, content);
}

ProcessResult process_run(Arena *arena, const ProcessRequest *request) {
    ProcessResult result = {.status = STATUS_NOT_STARTED, .output.arena = arena, .errors.arena = arena};
    int streams[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        streams[i] = memfd_create("stream", MFD_CLOEXEC);
    pid_t child = 0;
    const char *error = start(arena, request, streams, &child);
    if (error) {
        text_format(&result.errors, "cannot run %s: %s", request->arguments[0], error);
    } else {
        finish(child, request->timeout_seconds, &result);
        read_back(streams[STDOUT_FILENO], &result.output);
        read_back(streams[STDERR_FILENO], &result.errors);
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return result;
}

const char *process_output(Arena *arena, const char *directory, const char *const *arguments) {
    ProcessResult result = process_run(arena, &(ProcessRequest){.arguments = arguments, .directory = directory});
    if (result.status != 0)
        return NULL;
    if (result.output.length && result.output.bytes[result.output.length - 1] == '\n')
        result.output.bytes[result.output.length - 1] = '\0';
    return text_string(&result.output);
}

const char *process_find_program(Arena *arena, const char *name) {
    const char *search = getenv("PATH");
    StringList directories = string_split(arena, search ? search : "", ":");
    FOR_EACH (directory, directories) {
        const char *path = path_join(arena, *directory, name);
        if (file_is_regular(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

double process_time_left(void) {
    struct itimerval timer;
    getitimer(ITIMER_PROF, &timer);
    return (double)timer.it_value.tv_sec + (double)timer.it_value.tv_usec / 1e6;
}

void process_set_time_left(double seconds) {
    int64_t microseconds = (int64_t)(seconds * 1e6);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {microseconds / 1000000, microseconds % 1000000}}, NULL);
}
