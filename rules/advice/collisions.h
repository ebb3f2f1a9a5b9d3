// Advice where several threads write one element.
#pragma once

#include "rules/advice/adviser.h"

// Returns false, having given no advice, if the race is one that a barrier should order.
bool advise_collision(const Adviser *adviser, const Race *race);

// atomic_updates.c

// `write` stores `operation` of what `read` found and something else.
void propose_atomic_update(const Adviser *adviser, const Event *read, const Event *write, Operation operation);
