// Adds to each sighting the doubts and exemptions that no single run can see.
#pragma once

#include "analyzer/model/sync/sync.h"

// Needs the handoffs of every kernel of the program.
void weigh_sightings(Kernel *kernel);
