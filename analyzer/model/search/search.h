// Chooses scenarios for the machine until every event that matters has been reached or shown to be dead.
#pragma once

#include "analyzer/model/idioms/idioms.h"
#include "analyzer/model/machine/sightings.h"
#include "analyzer/model/select/launch.h"

Sightings search_kernel(Trace *trace, const LaunchList *launches, const Sync *sync);
