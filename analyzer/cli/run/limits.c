#include "analyzer/cli/run/limits.h"

#include "analyzer/base/process.h"

#include <sys/resource.h>

// No work begins after the time limit, or in the last tenth of the memory. What has begun may take a quarter more time.
enum { GRACE_SHARE = 4, MEMORY_SHARE = 10 };

void limits_start(const Limits *limits) {
    process_set_time_left(limits->options->time_limit);
}

bool limits_allow_more(const Limits *limits) {
    const Options *options = limits->options;
    double grace = (double)options->time_limit / GRACE_SHARE;
    if (++*limits->begun == 1)
        process_set_time_left(process_time_left() + grace);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    // The rules need memory too, and a second attempt leaves them half.
    int reserve = options->memory_limit / (limits->stop_at ? 2 : MEMORY_SHARE);
    return *limits->begun != limits->stop_at && process_time_left() > grace &&
           usage.ru_maxrss >> 10 < options->memory_limit - reserve;
}
