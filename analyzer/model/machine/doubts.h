// What stands between something that a run saw and a bug. The stages only collect these; verdict/table.c says
// what each one means for the report, and gives an example of it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum Doubt {
    DOUBT_UNKNOWN_PATH,
    DOUBT_FORCED_PATH,
    DOUBT_UNLUCKY_INPUT,
    DOUBT_RELATED_SIZES,
    DOUBT_LONG_ROWS,
    DOUBT_DATA_MAY_CLASH,
    DOUBT_OPAQUE_SYNC,
    DOUBT_HIDDEN_BODY,
    DOUBT_LOST_CODE,
    DOUBT_ROUNDS_LEFT_OUT,
    DOUBT_ASSUMED_ROWS,
    DOUBT_ASSUMED_BLOCK,
    DOUBT_ASSUMED_CLUSTER,
    DOUBT_VALUE_UNUSED,
    DOUBT_PADDED_OPERAND,
    DOUBT_MAY_STORE_SAME,
    DOUBT_UNIQUE_MATCH,
    DOUBT_INDEX_FROM_MEMORY,
    DOUBT_ONLY_FORMAL,
    DOUBT_LANES_EXIT,
    DOUBT_THREADS_RETURNED,
    DOUBT_CALLER_UNSEEN,
    DOUBT_USUALLY_CONVERGED,
    DOUBT_NEEDS_OLD_TARGET,
    DOUBT_OTHER_SIDE_UNSEEN,
    // These make a conflict harmless.
    EXEMPT_SAME_RESULT,
    EXEMPT_STALE_READ_IS_SAFE,
    EXEMPT_CALLERS_MEMORY,
    EXEMPT_SYNC_WORD,
    EXEMPT_LOCKED,
    EXEMPT_HANDED_OVER,
    EXEMPT_LOCKSTEP_TARGET,
    EXEMPT_STORE_AWAITS_LOADS,
    EXEMPT_MEETS_IN_OTHER_ARM,
    EXEMPT_ANY_GROUPING,
    DOUBT_COUNT,
} Doubt;

typedef uint64_t Doubts;

static inline Doubts doubt_if(bool holds, Doubt doubt) {
    return (Doubts)holds << doubt;
}

static inline Doubts doubts_of(Doubt doubt) {
    return doubt_if(true, doubt);
}
