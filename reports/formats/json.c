// The checker's own JSON report. Its keys are a public interface: add to them, never change them.
#include "reports/causes.h"
#include "reports/formats/writer.h"

enum { JSON_REPORT_VERSION = 1 };

static void set_string(const Writer *writer, json_t *object, const char *key, const char *value) {
    json_object_set_new(object, key, writer_json_string(writer, value));
}

static json_t *with_place(const Writer *writer, json_t *object, const Place *place) {
    set_string(writer, object, "path", writer_path_from_directory(writer, place->path));
    json_object_update_new(object, json_pack("{si si si si}", "line", place->line, "column", place->column, "end_line",
                                             place->end_line, "end_column", place->end_column));
    set_string(writer, object, "note", place->note);
    return object;
}

static json_t *related_places(const Writer *writer, const Finding *finding) {
    json_t *places = json_array();
    FOR_EACH (place, finding->related) {
        json_t *object = with_place(writer, json_object(), place);
        json_object_set_new(object, "is_call", json_boolean(place->is_call));
        json_array_append_new(places, object);
    }
    return places;
}

static json_t *steps(const Writer *writer, const Finding *finding) {
    json_t *list = json_array();
    FOR_EACH (step, finding->steps) {
        json_t *object =
            json_pack("{so so si sb}", "actor", writer_json_string(writer, finding->actors[step->actor != 0]), "action",
                      writer_json_string(writer, step->action), "line", step->line, "is_blocked", step->is_blocked);
        set_string(writer, object, "path", step->path ? writer_path_from_directory(writer, step->path) : "");
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *edits(const Writer *writer, const Finding *finding) {
    json_t *list = json_array();
    FOR_EACH (edit, finding->edits)
        json_array_append_new(
            list, json_pack("{so si si si si so}", "path",
                            writer_json_string(writer, writer_path_from_directory(writer, edit->path)), "line",
                            edit->line, "column", edit->column, "end_line", edit->end_line, "end_column",
                            edit->end_column, "text", writer_json_string(writer, edit->text)));
    return list;
}

json_t *finding_object(const Writer *writer, const Finding *finding, const char *status) {
    json_t *object = json_object();
    set_string(writer, object, "id", finding->id);
    set_string(writer, object, "rule", finding->rule);
    set_string(writer, object, "severity", severity_name(finding->severity));
    if (status)
        set_string(writer, object, "status", status);
    with_place(writer, object, &finding->place);
    set_string(writer, object, "function", finding->function);
    set_string(writer, object, "kernel", finding->kernel);
    set_string(writer, object, "message", finding->message);
    set_string(writer, object, "witness", finding->witness);
    set_string(writer, object, "fix", finding->fix);
    json_object_set_new(object, "related", related_places(writer, finding));
    json_object_set_new(object, "steps", steps(writer, finding));
    json_object_set_new(object, "edits", edits(writer, finding));
    return object;
}

static json_t *kernel_object(const Writer *writer, const KernelCoverage *kernel) {
    json_t *object = json_object();
    set_string(writer, object, "name", kernel->name);
    set_string(writer, object, "path", writer_path_from_directory(writer, kernel->path));
    json_object_set_new(object, "line", json_integer(kernel->line));
    set_string(writer, object, "coverage", coverage_name(kernel->coverage));
    set_string(writer, object, "reason", kernel->reason);
    set_string(writer, object, "cause", cause_name_of(kernel));
    return object;
}

json_t *with_coverage(const Writer *writer, json_t *report, const CoverageList *kernels) {
    json_t *list = json_array(), *causes = json_array();
    FOR_EACH (kernel, *kernels)
        json_array_append_new(list, kernel_object(writer, kernel));
    CauseGroupList groups = cause_groups(writer->arena, kernels);
    FOR_EACH (group, groups)
        json_array_append_new(causes,
                              json_pack("{ss ss ss sI}", "name", group->info->name, "title", group->info->title, "hint",
                                        group->info->hint, "kernels", (json_int_t)group->kernels.count));
    json_object_set_new(report, "kernels", list);
    json_object_set_new(report, "causes", causes);
    return report;
}

static json_t *host_gap_list(const Writer *writer) {
    json_t *list = json_array();
    FOR_EACH (gap, writer->output->results.host_gaps) {
        json_t *object = json_object();
        set_string(writer, object, "path", writer_path_from_directory(writer, gap->path));
        json_object_set_new(object, "line", json_integer(gap->line));
        set_string(writer, object, "reason", gap->reason);
        set_string(writer, object, "cause", cause_name(gap->cause));
        json_array_append_new(list, object);
    }
    return list;
}

void write_json(Writer *writer) {
    const Output *output = writer->output;
    json_t *findings = json_array();
    for (size_t i = 0; i < output->results.findings.count; i++)
        json_array_append_new(findings, finding_object(writer, &output->results.findings.items[i],
                                                       output->statuses ? output->statuses[i] : NULL));
    json_t *report = json_pack("{si so}", "version", JSON_REPORT_VERSION, "findings", findings);
    with_coverage(writer, report, &output->results.kernels);
    json_object_set_new(report, "host_gaps", host_gap_list(writer));
    writer_append_json(writer, report);
}
