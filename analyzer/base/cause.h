// Why some code was not checked. Every stage gives up in these terms, and the reports group by them.
#pragma once

typedef enum Cause {
    CAUSE_NONE,
    CAUSE_PARSE_ERROR,     // code was lost to an error, most often a missing header or macro
    CAUSE_MISSING_BODY,    // a function is declared and its definition is out of sight
    CAUSE_INDIRECT_CALL,   // a virtual call, or one through a pointer
    CAUSE_NOT_MODELLED,    // an instruction, library call or language feature that the model has no meaning for
    CAUSE_OTHER_TARGET,    // the code is compiled only for another architecture
    CAUSE_TOO_LARGE,       // a budget of steps ran out
    CAUSE_RESOURCE_LIMIT,  // the file's time or memory ran out first
    CAUSE_INSTANCES_LEFT,  // some instantiations or launches were not run
    CAUSE_UNREACHED,       // no run got there, and it was not shown to be dead
    CAUSE_ADDRESS_UNKNOWN, // an access whose address rests on code that was not understood
    CAUSE_STREAM_ORDER,    // a launch among streams that wait for each other was not checked against their work
    CAUSE_COUNT,
} Cause;
