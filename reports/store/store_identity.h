// Keeps a stored finding's id, history and verdict with the code that they were given to.
#pragma once

#include "analyzer/base/map.h"
#include "reports/store/store.h"

// An id counts like findings, so deleting the first gives the second its id. Returns, by the id that a finding of this
// run has, the one under which the store knows it or is to; NULL means its own.
// Writes nothing.
Map store_known_ids(Store *store, const FindingList *findings);

// A verdict is for the marks that the finding had when it was given. Before the run is recorded, this notes those of
// all its findings.
void store_note_marks(Store *store, const NewRun *run);
// Sets is_known on the marks that the finding's verdict is for; on all, if the store cannot tell.
void store_recognise_judged(Store *store, const Finding *finding);

// For the store's own files: the marks that a finding was last seen with. Empty if release 0.1 stored it.
MarkList store_seen_marks(Store *store, const char *id);
// Whether those marks have one that the latest verdict is not for.
bool store_outgrew_verdict(Store *store, const Finding *stored);
