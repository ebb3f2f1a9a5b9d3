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
static json_t *message_object(const Writer *writer, const char *message) {
    Text text = {.arena = writer->arena};
    for (const char *at = message; *at; at++) {
        if (*at == ']' && at[1] == '(') {
            text_append(&text, "] ");
            continue;
        }
        if (*at == '{' || *at == '}')
            text_append_char(&text, *at);
        text_append_char(&text, *at);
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

static json_t *location(Writer *writer, const Place *byte_place) {
    Place place = writer_place_in_characters(writer, byte_place);
    return json_pack("{s{so s{si si si si}} so*}", "physicalLocation", "artifactLocation",
                     artifact_location(writer, place.path), "region", "startLine", place.line, "startColumn",
                     place.column, "endLine", place.end_line, "endColumn", place.end_column, "message",
                     *place.note ? message_object(writer, place.note) : NULL);
}

static json_t *result(Writer *writer, const Finding *finding) {
    json_t *related = json_array();
    FOR_EACH (place, finding->related) {
        json_t *object = location(writer, place);
        json_object_set_new(object, "id", json_integer((json_int_t)json_array_size(related) + 1));
        json_array_append_new(related, object);
    }
    return json_pack("{so ss so s[o] so s{so}}", "ruleId", writer_json_string(writer, finding->rule), "level",
                     severity_name(finding->severity), "message",
                     message_object(writer, writer_full_message(writer, finding, "\n")), "locations",
                     location(writer, &finding->place), "relatedLocations", related, "partialFingerprints",
                     "cusynccheckId/v1", writer_json_string(writer, finding->id));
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
