// A finding for unit tests to start from.
#pragma once

#include "analyzer/base/testing.h"
#include "reports/finding.h"

static inline Finding sample_finding(const char *path, int line) {
    return (Finding){.id = "0123456789abcdef",
                     .rule = "stale-poll",
                     .severity = SEVERITY_WARNING,
                     .place = {path, line, 1, line, 2, ""},
                     .function = "drain",
                     .kernel = "drain",
                     .anchor = "flag",
                     .message = "the wait may never end",
                     .witness = "",
                     .fix = "",
                     .actors = {"thread 0", "thread 1"}};
}
