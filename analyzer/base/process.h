// Runs other programs, with no shell between.
#pragma once

#include "analyzer/base/text.h"

// A NULL-terminated argument vector: ARGUMENTS("git", "rev-parse", "HEAD").
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct ProcessRequest {
    const char *const *arguments;   // the first is looked up on PATH
    const char *directory;          // NULL for the current one
    const char *const *environment; // NULL, or changes to ours: "NAME=value" sets and "NAME" removes
    const char *input;              // all that standard input holds
    size_t input_size;
    int timeout_seconds; // 0 for none
} ProcessRequest;

typedef struct ProcessResult {
    int status; // the exit status; 128 + N after signal N; 127, with the cause in `errors`, if it could not start
    bool timed_out;
    Text output, errors;
} ProcessResult;

ProcessResult process_run(Arena *arena, const ProcessRequest *request);
// The output without its last line end, or NULL unless the program exits with 0.
const char *process_output(Arena *arena, const char *directory, const char *const *arguments);
// The path of a program on PATH, or NULL.
const char *process_find_program(Arena *arena, const char *name);

// Seconds on a clock that never goes back.
double process_clock(void);

// The processor time after which SIGPROF ends this process, in seconds; 0 for no limit.
double process_time_left(void);
void process_set_time_left(double seconds);
