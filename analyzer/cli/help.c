// The commands that describe the checker: --help, --version, `rules` and `explain`.
#include "analyzer/cli/commands.h"
#include "analyzer/cli/console.h"
#include "analyzer/cli/options/option_table.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 34 };

static ExitStatus print(const Text *text) {
    return console_deliver(text, NULL) ? STATUS_CLEAN : STATUS_ERROR;
}

static void describe_option(Text *text, const OptionSpec *spec) {
    if (spec->heading)
        text_format(text, "\n%s:\n", spec->heading);
    const char *letter = spec->letter ? arena_format(text->arena, "-%c,", spec->letter) : "";
    const char *form =
        arena_format(text->arena, "%-3s --%s %s", letter, spec->name, spec->value_name ? spec->value_name : "");
    text_format(text, "  %-*s %s\n", HELP_COLUMN - 1, form, spec->help);
}

ExitStatus command_help(Arena *arena) {
    Text text = {.arena = arena};
    text_append(&text, "Usage: cusynccheck [check] [OPTION]... PATH... [-- COMPILER-FLAG...]\n"
                       "       cusynccheck COMMAND [OPTION]...\n\n"
                       "Finds synchronization bugs in CUDA code, with no GPU, annotations or build.\n"
                       "A folder stands for the CUDA files under it that git does not ignore.\n\n"
                       "Commands:\n");
    for (const CommandSpec *command = command_specs; command->name; command++) {
        const char *operands = command == &command_specs[COMMAND_CHECK] ? "PATH..." : command->operands;
        text_format(&text, "  %-*s%s\n", HELP_COLUMN, arena_format(arena, "%s %s", command->name, operands),
                    command->help);
    }
    for (const OptionSpec *spec = option_specs; spec->name; spec++)
        describe_option(&text, spec);
    text_append(&text,
                "\n.cusynccheck.ini in the project root takes a check's options, as `long-option = value` lines:\n"
                "not --config, --job-summary, --help, --version, or those of findings, triage or report alone.\n"
                "To accept a finding, write on its line or above it:  // cusynccheck: ignore[RULE] the reason\n\n"
                "Exit status: 0 nothing to fail on, 1 findings, 2 wrong usage or a file that could not be\n"
                "checked, 3 incomplete analysis under --strict.\n");
    return print(&text);
}

ExitStatus command_version(Arena *arena) {
    Text text = {.arena = arena};
    text_append(&text, "cusynccheck " CUSYNCCHECK_VERSION "\n");
    return print(&text);
}

static void list_rules_as_json(Text *text, const RuleCatalogue *catalogue) {
    json_t *rules = json_array();
    FOR_EACH (rule, *catalogue)
        json_array_append_new(rules, json_pack("{ssssss}", "id", rule->id, "severity", severity_name(rule->severity),
                                               "summary", rule->summary));
    json_t *document = json_pack("{siso}", "version", 1, "rules", rules);
    char *json = json_dumps(document, JSON_INDENT(2));
    text_format(text, "%s\n", json ? json : "");
    free(json);
    json_decref(document);
}

static void list_rules_as_text(Text *text, const RuleCatalogue *catalogue) {
    size_t width = 0;
    FOR_EACH (rule, *catalogue)
        width = strlen(rule->id) > width ? strlen(rule->id) : width;
    FOR_EACH (rule, *catalogue)
        text_format(text, "%-*s  %-7s  %s\n", (int)width, rule->id, severity_name(rule->severity), rule->summary);
}

ExitStatus command_rules(Arena *arena, const Options *options) {
    Text text = {.arena = arena};
    if (options->format == FORMAT_JSON) {
        list_rules_as_json(&text, &options->catalogue);
    } else if (options->format == FORMAT_TEXT) {
        list_rules_as_text(&text, &options->catalogue);
    } else {
        console_problem(arena, "--format: `rules` writes text or json");
        return STATUS_ERROR;
    }
    return print(&text);
}

ExitStatus command_explain(Arena *arena, const Options *options) {
    const char *id = options->arguments.items[0];
    Text text = {.arena = arena};
    FOR_EACH (rule, options->catalogue) {
        if (string_equals(rule->id, id)) {
            text_append(&text, rule->page);
            return print(&text);
        }
    }
    console_problem(arena, option_check_rule(arena, &options->catalogue, id));
    return STATUS_ERROR;
}
