#include "analyzer/cli/run/progress.h"

#include "analyzer/base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ERASE_LINE "\r\x1b[K"

enum { BAR_WIDTH = 20, UPDATES_PER_SECOND = 10 };

Progress progress_start(bool is_wanted, size_t total) {
    double now = process_clock();
    bool is_terminal = isatty(STDERR_FILENO) && !string_equals(getenv("TERM"), "dumb");
    return (Progress){is_wanted && is_terminal, false, total, now, now + 1};
}

void progress_show(Progress *progress, size_t done) {
    double now = process_clock();
    if (!progress->is_wanted || now < progress->next_at)
        return;
    progress->next_at = now + 1.0 / UPDATES_PER_SECOND;
    progress->is_shown = true;
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / progress->total ? '#' : '.';
    (void)fprintf(stderr, ERASE_LINE "checking [%s] %zu of %zu, %.0f s", bar, done, progress->total,
                  now - progress->started_at);
}

void progress_end(Progress *progress) {
    if (progress->is_shown)
        (void)fputs(ERASE_LINE, stderr);
}
