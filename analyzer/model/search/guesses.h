#pragma once

#include "analyzer/model/machine/machine.h"

// Looks for one value of an input or a load that gives the condition the wanted truth in that thread.
bool find_setting_for(Machine *machine, Term *condition, bool wanted, int thread, Setting *found);
// The same for a comparison of each thread's own input data with a bound, which made-up data may never meet.
bool find_rare_datum(Machine *machine, Term *condition, bool wanted, int thread, Setting *found);
