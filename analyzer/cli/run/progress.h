// A line on standard error that counts the files, if that is a terminal and the run takes more than a second.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    bool is_wanted, is_shown;
    size_t total;
    double started_at, next_at;
} Progress;

Progress progress_start(bool is_wanted, size_t total);
void progress_show(Progress *progress, size_t done);
// Leaves no trace of the line.
void progress_end(Progress *progress);
