// SARIF 2.1.0, in the subset that GitHub code scanning reads.
#include "reports/formats/writer.h"
#include "reports/unicode.h"

#include <ctype.h>
#include <string.h>

enum { DESCRIPTION_LIMIT = 1024 }; // GitHub's, in characters

static json_t *text_object(const Writer *writer, const char *text) {
    return json_pack("{so}", "text", writer_json_string(writer, text));
}

// In a result's messages, "[text](target)" is a link and "{0}" a placeholder. Code such as `table[i](0)` is neither.
static void append_plain(Text *text, const char *message) {
    for (const char *at = message; *at; at++) {
        if (*at == ']' && at[1] == '(') {
            text_append(text, "] ");
            continue;
        }
        if (*at == '{' || *at == '}')
            text_append_char(text, *at);
        text_append_char(text, *at);
    }
}

static json_t *message_object(const Writer *writer, const char *message) {
    Text text = {.arena = writer->arena};
    append_plain(&text, message);
    return text_object(writer, text_string(&text));
}

// GitHub shows a related location only where the message links to its id.
static json_t *message_with_links(const Writer *writer, const Finding *finding) {
    Text text = {.arena = writer->arena};
    append_plain(&text, writer_full_message(writer, finding, "\n"));
    for (size_t i = 0; i < finding->related.count; i++) {
        const Place *place = &finding->related.items[i];
        text_append(&text, "\n[");
        for (const char *at = writer_path_from_root(writer, place->path); *at; at++)
            text_format(&text, "%s%c", strchr("[]\\", *at) ? "\\" : *at == '{' ? "{" : *at == '}' ? "}" : "", *at);
        text_format(&text, ":%d](%zu)%s", place->line, i + 1, *place->note ? ": " : "");
        append_plain(&text, place->note);
    }
    return text_object(writer, text_string(&text));
}

static json_t *description(const Writer *writer, const char *text) {
    size_t length = 0;
    for (int count = 0; text[length] && count < DESCRIPTION_LIMIT - 3; count++)
        length += unicode_next(text + length).size;
    return text_object(writer, arena_format(writer->arena, "%.*s%s", (int)length, text, text[length] ? "..." : ""));
}

// The first paragraph of prose on the rule's page that says more than its summary, on one line.
static const char *opening_paragraph(Arena *arena, const RuleInfo *rule) {
    for (const char *start = rule->page + strspn(rule->page, "\n"); *start; start += strspn(start, "\n")) {
        const char *end = strstr(start, "\n\n");
        char *paragraph = arena_strndup(arena, start, end ? (size_t)(end - start) : strlen(start));
        start += strlen(paragraph);
        if (string_starts_with(paragraph, "```"))
            break;
        if (strchr("#|", *paragraph) || strlen(paragraph) <= strlen(rule->summary) + 2)
            continue;
        for (char *line_end = paragraph; (line_end = strchr(line_end, '\n'));)
            *line_end = line_end[1] ? ' ' : '\0';
        return paragraph;
    }
    return rule->summary;
}

static json_t *rule_descriptor(const Writer *writer, const RuleInfo *rule) {
    json_t *page = writer_json_string(writer, *rule->page ? rule->page : rule->summary);
    return json_pack("{ss ss so so s{sO so} s{ss} s{s[ss]}}", "id", rule->id, "name", rule->id, "shortDescription",
                     description(writer, rule->summary), "fullDescription",
                     description(writer, opening_paragraph(writer->arena, rule)), "help", "text", page, "markdown",
                     page, "defaultConfiguration", "level", severity_name(rule->severity), "properties", "tags",
                     "correctness", "concurrency");
}

static json_t *artifact_location(const Writer *writer, const char *path) {
    const char *relative = writer_path_from_root(writer, path);
    bool is_outside_root = *relative == '/';
    Text uri = {.arena = writer->arena};
    text_append(&uri, is_outside_root ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)relative; *at; at++) {
        if ((*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at))
            text_append_char(&uri, (char)*at);
        else
            text_format(&uri, "%%%02X", *at);
    }
    return json_pack("{ss ss*}", "uri", text_string(&uri), "uriBaseId", is_outside_root ? NULL : "%SRCROOT%");
}

static json_t *region(Place place) {
    return json_pack("{si si si si}", "startLine", place.line, "startColumn", place.column, "endLine", place.end_line,
                     "endColumn", place.end_column);
}

static json_t *location(Writer *writer, const Place *place) {
    return json_pack("{s{so so} so*}", "physicalLocation", "artifactLocation", artifact_location(writer, place->path),
                     "region", region(writer_place_in_characters(writer, place)), "message",
                     *place->note ? message_object(writer, place->note) : NULL);
}

// Unlike a finding's place, the span of an edit may be empty.
static json_t *replacement(Writer *writer, const Edit *edit) {
    Place span = writer_place_in_characters(writer, &(Place){edit->path, edit->line, edit->column});
    Place end = writer_place_in_characters(writer, &(Place){edit->path, edit->end_line, edit->end_column});
    span.end_line = end.line;
    span.end_column = end.column;
    return json_pack("{so so}", "deletedRegion", region(span), "insertedContent", text_object(writer, edit->text));
}

// NULL if the finding has no edits.
static json_t *fixes(Writer *writer, const Finding *finding) {
    if (!finding->edits.count)
        return NULL;
    json_t *changes = json_array(), *replacements = NULL;
    FOR_EACH (edit, finding->edits) {
        if (edit == finding->edits.items || !string_equals(edit->path, edit[-1].path)) {
            replacements = json_array();
            json_array_append_new(changes,
                                  json_pack("{so so}", "artifactLocation", artifact_location(writer, edit->path),
                                            "replacements", replacements));
        }
        json_array_append_new(replacements, replacement(writer, edit));
    }
    return json_pack("[{so so}]", "description", message_object(writer, finding->fix), "artifactChanges", changes);
}

// GitHub follows an alert from commit to commit by primaryLocationLineHash, and reads no other fingerprint.
static json_t *result(Writer *writer, const Finding *finding) {
    json_t *related = json_array();
    FOR_EACH (place, finding->related) {
        json_t *object = location(writer, place);
        json_object_set_new(object, "id", json_integer((json_int_t)json_array_size(related) + 1));
        json_array_append_new(related, object);
    }
    json_t *id = writer_json_string(writer, finding->id);
    return json_pack("{so ss so s[o] so s{sO so} so*}", "ruleId", writer_json_string(writer, finding->rule), "level",
                     severity_name(finding->severity), "message", message_with_links(writer, finding), "locations",
                     location(writer, &finding->place), "relatedLocations", related, "partialFingerprints",
                     "cusynccheckId/v1", id, "primaryLocationLineHash", id, "fixes", fixes(writer, finding));
}

// Kernels that were not read in full, so that an empty list of results does not pass for a clean one.
static json_t *coverage_notifications(Writer *writer) {
    json_t *notifications = json_array();
    FOR_EACH (kernel, writer->output->results.kernels) {
        if (kernel->coverage == COVERAGE_FULL)
            continue;
        const char *message = arena_format(writer->arena, "coverage of kernel %s is %s: %s", kernel->name,
                                           coverage_name(kernel->coverage), kernel->reason);
        Place place = {.path = kernel->path, .line = kernel->line, .note = ""};
        json_array_append_new(notifications,
                              json_pack("{ss so s[o]}", "level", "warning", "message", message_object(writer, message),
                                        "locations", location(writer, &place)));
    }
    return notifications;
}

void write_sarif(Writer *writer) {
    json_t *rules = json_array(), *results = json_array();
    FOR_EACH (rule, writer->output->rules)
        json_array_append_new(rules, rule_descriptor(writer, rule));
    FOR_EACH (finding, writer->output->results.findings)
        json_array_append_new(results, result(writer, finding));
    json_t *run = json_pack("{s{s{ss ss ss so}} s[{sb so}] ss so}", "tool", "driver", "name", "cusynccheck", "version",
                            CUSYNCCHECK_VERSION, "semanticVersion", CUSYNCCHECK_VERSION, "rules", rules, "invocations",
                            "executionSuccessful", !writer->output->is_incomplete, "toolExecutionNotifications",
                            coverage_notifications(writer), "columnKind", "unicodeCodePoints", "results", results);
    writer_append_json(writer, json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                                         "version", "2.1.0", "runs", run));
}
