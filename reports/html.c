// Puts the files of reports/page/ and the database's content together. All that comes from users travels in one JSON
// block, which the page's script only ever turns into text nodes.
//
// Findings repeat their keys, paths, messages and source lines, so the block holds each string once, in a table.
// `unpack` in page/data.js reverses this:
//   a string      its index in the table
//   a number n    -1 - n; none is negative
//   an array      [0, item, ...], since the table opens with ""
//   an object     [the index of its keys joined by blanks, value, ...]
#include "reports/html.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/path.h"
#include "reports/formats/edit_lines.h"
#include "reports/named_lines.h"
#include "reports/store/store_json.h"

#include <string.h>

typedef struct Page {
    Text *text;
    Output output;
    Text strings; // the table so far, as JSON
    Map indexes;  // of the strings in it
    size_t finding_count;
} Page;

// With no "<" in it, nothing can end the script element or open a comment.
static int append_without_markup(const char *bytes, size_t size, void *text) {
    for (const char *bracket; (bracket = memchr(bytes, '<', size)); size -= bracket + 1 - bytes, bytes = bracket + 1) {
        text_append_bytes(text, bytes, bracket - bytes);
        text_append(text, "\\u003c");
    }
    text_append_bytes(text, bytes, size);
    return 0;
}

// Returns the index in decimal.
static const char *index_of_string(Page *page, const char *string) {
    const char *index = map_get_string(&page->indexes, string);
    if (index)
        return index;
    index = arena_format(page->text->arena, "%zu", page->indexes.count);
    map_put_string(page->text->arena, &page->indexes, string, index);
    text_append_char(&page->strings, page->strings.length ? ',' : '[');
    json_t *value = json_string_nocheck(string);
    json_dump_callback(value, append_without_markup, &page->strings, JSON_ENCODE_ANY);
    json_decref(value);
    return index;
}

static void pack(Page *page, Arena *scratch, json_t *value);

static void pack_members(Page *page, Arena *scratch, json_t *container) {
    VECTOR(json_t *) members = {0};
    StringList keys = {0};
    for (void *entry = json_object_iter(container); entry; entry = json_object_iter_next(container, entry)) {
        PUSH(scratch, keys, json_object_iter_key(entry));
        PUSH(scratch, members, json_object_iter_value(entry));
    }
    for (size_t i = 0; i < json_array_size(container); i++)
        PUSH(scratch, members, json_array_get(container, i));
    text_append_char(page->text, '[');
    text_append(page->text, index_of_string(page, string_join(scratch, &keys, " ")));
    FOR_EACH (member, members) {
        text_append_char(page->text, ',');
        pack(page, scratch, *member);
    }
    text_append_char(page->text, ']');
}

static void pack(Page *page, Arena *scratch, json_t *value) {
    if (json_is_string(value))
        text_append(page->text, index_of_string(page, json_string_value(value)));
    else if (json_is_integer(value))
        text_append(page->text,
                    arena_format(scratch, "%lld", json_integer_value(value) > 0 ? ~json_integer_value(value) : -1));
    else if (json_is_boolean(value))
        text_append(page->text, json_is_true(value) ? "true" : "false");
    else
        pack_members(page, scratch, value);
}

static json_t *path_json(const Writer *writer, const char *path) {
    return writer_json_string(writer, writer_path_from_root(writer, path));
}

static json_t *excerpts_json(const Writer *writer, const StoredFinding *stored) {
    json_t *list = json_array();
    FOR_EACH (excerpt, stored->excerpts) {
        json_t *lines = json_array();
        FOR_EACH (line, excerpt->lines)
            json_array_append_new(lines, writer_json_string(writer, *line));
        json_array_append_new(list, json_pack("{so si so}", "path", path_json(writer, excerpt->path), "first_line",
                                              excerpt->first_line, "lines", lines));
    }
    return list;
}

static json_t *fix_lines_json(const Writer *writer, const Finding *finding) {
    json_t *list = json_array();
    PlaceList named = lines_named_by_fix(writer->arena, finding);
    FOR_EACH (place, named)
        json_array_append_new(list, json_pack("{so si}", "path", path_json(writer, place->path), "line", place->line));
    return list;
}

static json_t *diff_json(Writer *writer, const Finding *finding) {
    json_t *list = json_array();
    EditLineList lines = edit_lines(writer, &finding->edits);
    FOR_EACH (line, lines)
        json_array_append_new(list,
                              json_pack("{ss# so si so}", "mark", &line->mark, 1, "path", path_json(writer, line->path),
                                        "line", line->number, "text", writer_json_string(writer, line->text)));
    return list;
}

static void pack_finding(void *context, Arena *scratch, StoredFinding *stored) {
    Page *page = context;
    page->output.read_line_context = stored;
    Writer writer = {.arena = scratch, .output = &page->output};
    const Finding *finding = &stored->finding;
    json_t *object = stored_finding_json(&writer, stored);
    json_object_del(object, "edits");
    json_object_update_new(
        object, json_pack("{s[oo] so so so}", "actors", writer_json_string(&writer, finding->actors[0]),
                          writer_json_string(&writer, finding->actors[1]), "excerpts", excerpts_json(&writer, stored),
                          "fix_lines", fix_lines_json(&writer, finding), "diff", diff_json(&writer, finding)));
    for (size_t i = 0; i < finding->steps.count; i++)
        json_object_set_new(json_array_get(json_object_get(object, "steps"), i), "side",
                            json_integer(finding->steps.items[i].actor));
    text_append(page->text, page->finding_count++ ? "," : "");
    pack(page, scratch, object);
    json_decref(object);
}

// All but the findings.
static json_t *overview_json(const Writer *writer, Store *store, const char *database) {
    json_t *rules = json_array(), *remarks = json_array();
    FOR_EACH (rule, writer->output->rules)
        json_array_append_new(rules, json_pack("{ss so so}", "id", rule->id, "summary",
                                               writer_json_string(writer, rule->summary), "page",
                                               writer_json_string(writer, rule->page ? rule->page : "")));
    FileRemarkList stored_remarks = store_remarks(store);
    FOR_EACH (remark, stored_remarks)
        json_array_append_new(remarks, json_pack("{so so so}", "path", path_json(writer, remark->path), "kind",
                                                 writer_json_string(writer, remark->kind), "text",
                                                 writer_json_string(writer, remark->text)));
    StoredRunList runs = store_runs(store);
    CoverageList kernels = store_kernels(store, (PathFilter){0});
    json_t *overview =
        json_pack("{so so so so so}", "project", writer_json_string(writer, path_name(writer->output->root)), "file",
                  database ? path_json(writer, database) : json_string(""), "rules", rules, "runs",
                  stored_runs_json(writer, &runs), "remarks", remarks);
    return with_coverage(writer, overview, &kernels);
}

// One finding at a time, so that a large database costs little more memory than its page.
static void write_data(Page *page, Store *store, const char *database) {
    Arena *arena = page->text->arena;
    index_of_string(page, "");
    text_append(page->text, "{\"findings\":[");
    store_visit(store, pack_finding, page);
    text_append(page->text, "],\"overview\":");
    json_t *overview = overview_json(&(Writer){.arena = arena, .output = &page->output}, store, database);
    pack(page, arena, overview);
    json_decref(overview);
    text_append(page->text, ",\"strings\":");
    text_append(page->text, text_string(&page->strings));
    text_append(page->text, "]}");
}

void html_write(Text *text, Store *store, const char *root, const char *database, const RuleCatalogue *rules) {
    Page page = {.text = text,
                 .output = {.rules = *rules, .root = root, .directory = root, .read_line = stored_source_line},
                 .strings.arena = text->arena};
    // In the template, {{name}} stands for the file of that name beside it, or for the data.
    const char *rest = embedded_file("reports/page/index.html")->bytes;
    for (const char *start; (start = strstr(rest, "{{"));) {
        const char *end = strstr(start, "}}"), *name = arena_strndup(text->arena, start + 2, end - start - 2);
        text_append_bytes(text, rest, start - rest);
        if (string_equals(name, "data"))
            write_data(&page, store, database);
        else
            text_append(text, embedded_file(path_join(text->arena, "reports/page", name))->bytes);
        rest = end + 2;
    }
    text_append(text, rest);
}
