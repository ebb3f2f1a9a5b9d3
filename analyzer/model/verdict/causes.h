// One cause gives one finding. These tell which sightings follow from which.
#pragma once

#include "analyzer/model/verdict/races.h"

// Where two rules describe one cause, the one with the earlier turn tells it, and marks its events as explained.
int turn_of_rule(const char *id);
// The deadlock or slip of phases to report, if any. A kernel has at most one, since each upsets all that comes after.
const Fault *worst_protocol_fault(const Kernel *kernel);
// The same for all faults that one missing wait would mend.
const void *cause_of_busy_memory(const Fault *fault);
// Were the two seen in a race, with at least this verdict? A fence between them would then not be enough.
bool are_racing(const Kernel *kernel, const Event *first, const Event *second, Verdict verdict);
