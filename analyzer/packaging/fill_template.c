// A build step: `fill_template TEMPLATE OUTPUT` writes the manual page or the bash completion. It replaces each line of
// the template that is a marker with text made from the checker's own tables, so neither can fall behind them.
#include "analyzer/base/file.h"
#include "analyzer/cli/options/option_table.h"
#include "rules/registry.h"

#include <stdio.h>
#include <string.h>

static void append_roff_line(Text *text, const char *font, const char *line) {
    text_format(text, "\\f%s", font);
    for (; *line; line++) {
        if (*line == '-' || *line == '\\')
            text_append(text, *line == '-' ? "\\-" : "\\e");
        else
            text_append_char(text, *line);
    }
    text_append(text, "\\fR\n");
}

static void append_manual_entry(Text *text, const char *term, const char *meaning) {
    text_append(text, ".TP\n");
    append_roff_line(text, "B", term);
    append_roff_line(text, "R", meaning);
}

static void manual_title(Text *text) {
    text_append(text, ".TH CUSYNCCHECK 1 \"\" \"cusynccheck " CUSYNCCHECK_VERSION "\"\n");
}

static void manual_commands(Text *text) {
    for (Command command = COMMAND_CHECK; command < COMMAND_HELP; command++) {
        const CommandSpec *spec = &command_specs[command];
        append_manual_entry(text, arena_format(text->arena, "%s %s", spec->name, spec->operands), spec->help);
    }
}

static void manual_options(Text *text) {
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            text_format(text, ".SS %s\n", spec->heading);
        Text term = {.arena = text->arena};
        if (spec->letter)
            text_format(&term, "-%c, ", spec->letter);
        text_format(&term, "--%s %s", spec->name, spec->value_name ? spec->value_name : "");
        append_manual_entry(text, text_string(&term), spec->help);
    }
}

static void manual_rules(Text *text) {
    RuleCatalogue catalogue = rules_catalogue(text->arena);
    FOR_EACH (rule, catalogue)
        append_manual_entry(text, rule->id, rule->summary);
}

static void completion_tables(Text *text) {
    text_append(text, "    options_of=(\n");
    for (Command command = COMMAND_CHECK; command < COMMAND_HELP; command++) {
        text_format(text, "        [%s]='", command_specs[command].name);
        for (const OptionSpec *spec = option_specs; spec->name; spec++)
            if (option_applies_to(spec, command))
                text_format(text, " --%s", spec->name);
        text_append(text, "'\n");
    }
    text_append(text, "    )\n    rules='");
    RuleCatalogue catalogue = rules_catalogue(text->arena);
    FOR_EACH (rule, catalogue)
        text_format(text, " %s", rule->id);
    text_append(text, "'\n");
}

static void append_filled_line(Text *text, const char *line) {
    static const struct {
        const char *marker;
        void (*append)(Text *text);
    } markers[] = {{"@TITLE@", manual_title},
                   {"@COMMANDS@", manual_commands},
                   {"@OPTIONS@", manual_options},
                   {"@RULES@", manual_rules},
                   {"@TABLES@", completion_tables}};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        if (string_ends_with(line, markers[i].marker)) {
            markers[i].append(text);
            return;
        }
    }
    text_format(text, "%s\n", line);
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3) {
        fputs("usage: fill_template TEMPLATE OUTPUT\n", stderr);
        return STATUS_ERROR;
    }
    Arena *arena = arena_create();
    Text pattern, filled = {.arena = arena};
    const char *error = file_read(arena, arguments[1], &pattern);
    if (!error) {
        for (char *rest = pattern.bytes; rest && *rest;)
            append_filled_line(&filled, strsep(&rest, "\n"));
        error = file_write_atomic(arguments[2], filled.bytes, filled.length);
    }
    if (error)
        fprintf(stderr, "cannot make %s from %s: %s\n", arguments[2], arguments[1], error);
    arena_destroy(arena);
    return error ? STATUS_ERROR : STATUS_CLEAN;
}
