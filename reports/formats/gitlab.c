// GitLab's Code Quality report: one array of issues, which GitLab compares between branches by fingerprint.
#include "reports/formats/writer.h"

static json_t *issue(Writer *writer, const Finding *finding) {
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "info", [SEVERITY_WARNING] = "major", [SEVERITY_ERROR] = "critical"};
    Place place = writer_place_in_characters(writer, &finding->place);
    json_t *location =
        json_pack("{so s{si si}}", "path", writer_json_string(writer, writer_path_from_root(writer, place.path)),
                  "lines", "begin", place.line, "end", place.end_line);
    return json_pack("{ss so so so ss so}", "type", "issue", "check_name", writer_json_string(writer, finding->rule),
                     "description", writer_json_string(writer, writer_full_message(writer, finding, "; ")),
                     "fingerprint", writer_json_string(writer, finding->id), "severity", severities[finding->severity],
                     "location", location);
}

void write_gitlab(Writer *writer) {
    json_t *issues = json_array();
    FOR_EACH (finding, writer->output->results.findings)
        json_array_append_new(issues, issue(writer, finding));
    writer_append_json(writer, issues);
}
