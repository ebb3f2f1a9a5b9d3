// What the database holds, as JSON: the report's objects with the keys that only the store can fill.
#pragma once

#include "reports/formats/writer.h"
#include "reports/store/store.h"

enum { STORE_JSON_VERSION = 1 };

json_t *stored_finding_json(const Writer *writer, const StoredFinding *stored);
json_t *stored_findings_json(const Writer *writer, const StoredFindingList *findings);
json_t *stored_runs_json(const Writer *writer, const StoredRunList *runs);
