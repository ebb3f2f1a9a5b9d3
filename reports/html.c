// Puts the files of reports/page/ and the database's content together. All that comes from users travels in one JSON
// block, which the page's script only ever turns into text nodes.
#include "reports/html.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/path.h"
#include "reports/store/store_json.h"

#include <string.h>

static json_t *strings_json(const Writer *writer, const StringList *strings) {
    json_t *list = json_array();
    FOR_EACH (string, *strings)
        json_array_append_new(list, writer_json_string(writer, *string));
    return list;
}

static void add_source_and_sides(const Writer *writer, json_t *object, const StoredFinding *stored) {
    json_t *excerpts = json_array();
    FOR_EACH (excerpt, stored->excerpts)
        json_array_append_new(excerpts, json_pack("{si so}", "first_line", excerpt->first_line, "lines",
                                                  strings_json(writer, &excerpt->lines)));
    json_object_set_new(object, "excerpts", excerpts);
    for (size_t i = 0; i < stored->finding.steps.count; i++)
        json_object_set_new(json_array_get(json_object_get(object, "steps"), i), "side",
                            json_integer(stored->finding.steps.items[i].actor));
}

static json_t *page_data(const Writer *writer, Store *store, const RuleCatalogue *catalogue) {
    const char *root = writer->output->root;
    StoredFindingList stored = store_findings(store, "");
    json_t *findings = stored_findings_json(writer, &stored), *rules = json_array();
    for (size_t i = 0; i < stored.count; i++)
        add_source_and_sides(writer, json_array_get(findings, i), &stored.items[i]);
    FOR_EACH (rule, *catalogue)
        json_array_append_new(rules, json_pack("{ss so so}", "id", rule->id, "summary",
                                               writer_json_string(writer, rule->summary), "page",
                                               writer_json_string(writer, rule->page ? rule->page : "")));
    StringList failed = store_failed_files(store);
    FOR_EACH (path, failed)
        *path = path_inside(root, *path);
    StoredRunList runs = store_runs(store);
    CoverageList kernels = store_kernels(store);
    return json_pack("{so so so so so so}", "project", writer_json_string(writer, path_name(root)), "findings",
                     findings, "rules", rules, "runs", stored_runs_json(writer, &runs), "kernels",
                     stored_kernels_json(writer, &kernels), "failed_files", strings_json(writer, &failed));
}

// With no "<" in it, nothing can end the script element or open a comment.
static int append_without_markup(const char *bytes, size_t size, void *text) {
    for (const char *bracket; (bracket = memchr(bytes, '<', size)); size -= bracket + 1 - bytes, bytes = bracket + 1) {
        text_append_bytes(text, bytes, bracket - bytes);
        text_append(text, "\\u003c");
    }
    text_append_bytes(text, bytes, size);
    return 0;
}

void html_write(Text *text, Store *store, const char *root, const RuleCatalogue *rules) {
    Writer writer = {.arena = text->arena, .text = text, .output = &(Output){.root = root, .directory = root}};
    // In the template, {{name}} stands for the file of that name beside it, or for the data.
    const char *rest = embedded_file("reports/page/index.html")->bytes;
    for (const char *start; (start = strstr(rest, "{{"));) {
        const char *end = strstr(start, "}}"), *name = arena_strndup(text->arena, start + 2, end - start - 2);
        text_append_bytes(text, rest, start - rest);
        if (string_equals(name, "data")) {
            json_t *data = page_data(&writer, store, rules);
            json_dump_callback(data, append_without_markup, text, JSON_COMPACT);
            json_decref(data);
        } else {
            text_append(text, embedded_file(path_join(text->arena, "reports/page", name))->bytes);
        }
        rest = end + 2;
    }
    text_append(text, rest);
}
