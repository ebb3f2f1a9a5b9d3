// JSON for the database commands and the web page. The keys are a public interface: add to them, never change them.
#include "reports/store/store_json.h"

static json_t *history_json(const Writer *writer, const StoredFinding *stored) {
    json_t *history = json_array();
    FOR_EACH (entry, stored->history) {
        json_t *object = json_pack("{so so so}", "time", writer_json_string(writer, entry->time),
                                   entry->run ? "status" : "verdict", writer_json_string(writer, entry->what),
                                   entry->run ? "commit" : "note", writer_json_string(writer, entry->detail));
        if (entry->run)
            json_object_set_new(object, "run", json_integer(entry->run));
        json_array_append_new(history, object);
    }
    return history;
}

json_t *stored_finding_json(const Writer *writer, const StoredFinding *stored) {
    json_t *object = finding_object(writer, &stored->finding, stored->status);
    json_object_update_new(
        object, json_pack("{so so so sI sI so}", "verdict", writer_json_string(writer, stored->verdict), "verdict_note",
                          writer_json_string(writer, stored->note), "silenced_by",
                          writer_json_string(writer, stored->silenced_by), "first_run", (json_int_t)stored->first_run,
                          "last_run", (json_int_t)stored->last_run, "history", history_json(writer, stored)));
    if (stored->outgrew_verdict)
        json_object_set_new(object, "outgrew_verdict", json_true());
    return object;
}

json_t *stored_findings_json(const Writer *writer, const StoredFindingList *findings) {
    json_t *list = json_array();
    FOR_EACH (stored, *findings)
        json_array_append_new(list, stored_finding_json(writer, stored));
    return list;
}

json_t *stored_runs_json(const Writer *writer, const StoredRunList *runs) {
    json_t *list = json_array();
    FOR_EACH (run, *runs)
        json_array_append_new(list, json_pack("{sI so so so sI sI sI sI sI}", "id", (json_int_t)run->id, "time",
                                              writer_json_string(writer, run->time), "commit",
                                              writer_json_string(writer, run->commit), "version",
                                              writer_json_string(writer, run->version), "files", (json_int_t)run->files,
                                              "failed", (json_int_t)run->failed, "findings", (json_int_t)run->findings,
                                              "appeared", (json_int_t)run->appeared, "fixed", (json_int_t)run->fixed));
    return list;
}
