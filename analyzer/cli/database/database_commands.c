// The commands that read and change the findings database. Each closes the store before it prints, so that a pager
// never keeps other runs waiting.
#include "analyzer/cli/database/database_commands.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/database/database_access.h"
#include "analyzer/cli/database/database_print.h"
#include "analyzer/cli/run/inputs.h"
#include "reports/html.h"
#include "reports/store/store_json.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

static const char *const STATUSES[] = {"new", "open", "fixed", "reopened", NULL};
static const char *const VERDICTS[] = {"confirmed", "false-positive", "intended", "unreviewed", NULL};

static bool is_one_of(Arena *arena, const char *kind, const char *word, const char *const *words) {
    Text expected = {.arena = arena};
    for (size_t i = 0; words[i]; i++) {
        if (string_equals(words[i], word))
            return true;
        text_format(&expected, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    database_tell(arena, "unknown %s '%s'; use %s", kind, word, text_string(&expected));
    return false;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void hint_if_empty(Arena *arena, const DatabaseSettings *settings) {
    if (!file_exists(database_path(arena, settings)))
        database_tell(arena, "no run is stored yet; `cusynccheck FILE...` stores one");
}

// `base` is no part of the pattern, since a folder's name may hold "[" or "*".
static bool matches_from(Arena *arena, const char *base, const char *glob, const char *path) {
    if (*glob == '/' || string_starts_with(glob, "../"))
        return glob_matches(arena, path_absolute(arena, base, glob), path);
    return path_is_under(path_absolute(arena, base, glob), path) ||
           (path_is_under(base, path) &&
            glob_matches(arena, path_absolute(arena, "/", glob), path_join(arena, "/", path_inside(base, path))));
}

typedef struct Globs {
    Arena *arena;
    const DatabaseSettings *settings;
    StringList list;
} Globs;

// A glob may be written from the current folder or from the project root, and a folder stands for what is in it.
static bool path_matches(const void *context, const char *path) {
    const Globs *globs = context;
    FOR_EACH (glob, globs->list)
        if (matches_from(globs->arena, globs->settings->directory, *glob, path) ||
            (**glob != '.' && matches_from(globs->arena, globs->settings->root, *glob, path)))
            return true;
    return false;
}

// Returns false, having said why, for a status that does not exist.
static bool read_filter(Arena *arena, const DatabaseSettings *settings, const FindingFilter *filter,
                        FindingQuery *query) {
    FOR_EACH (status, filter->statuses)
        if (!is_one_of(arena, "status", *status, STATUSES))
            return false;
    *query = (FindingQuery){.rules = filter->rules, .statuses = filter->statuses, .with_hidden = filter->all};
    if (!query->statuses.count)
        query->statuses = string_split(arena, "new open reopened", " ");
    if (filter->paths.count)
        query->paths =
            (PathFilter){path_matches, arena_copy(arena, &(Globs){arena, settings, filter->paths}, sizeof(Globs))};
    return true;
}

int database_findings(Arena *arena, const DatabaseSettings *settings, const FindingFilter *filter) {
    FindingQuery query;
    Store *store = read_filter(arena, settings, filter, &query) ? database_open(arena, settings, STORE_READ) : NULL;
    if (!store)
        return STATUS_ERROR;
    size_t hidden = 0;
    StoredFindingList listed = store_select(store, &query, &hidden);
    bool lists_kernels = settings->format != FORMAT_TEXT && settings->format != FORMAT_CONCISE;
    CoverageList kernels = lists_kernels ? store_kernels(store, query.paths) : (CoverageList){0};
    if (!database_close(arena, store))
        return STATUS_ERROR;

    Text text = {.arena = arena};
    print_stored_findings(&text, settings, &listed, &kernels);
    int status = database_deliver(settings, &text);
    database_tell(arena, "%zu stored finding%s%s", listed.count, plural(listed.count),
                  hidden ? arena_format(arena, "; --all adds %zu suppressed or hidden by triage", hidden) : "");
    hint_if_empty(arena, settings);
    return status;
}

// Returns NULL unless exactly one id starts with `prefix`, and says why unless the store has failed.
static StoredFinding *finding_with_id(Arena *arena, Store *store, const char *prefix) {
    enum { LISTED_IDS = 5 };
    StoredFindingList matches = *prefix ? store_findings(store, prefix) : (StoredFindingList){0};
    if (store_failed(store) || matches.count == 1)
        return matches.items;
    Text ids = {.arena = arena};
    for (size_t i = 0; i < matches.count && i <= LISTED_IDS; i++)
        text_format(&ids, " %s", i < LISTED_IDS ? matches.items[i].finding.id : "...");
    if (matches.count)
        database_tell(arena, "the id '%s' is ambiguous; %zu findings start with it:%s", prefix, matches.count,
                      text_string(&ids));
    else
        database_tell(arena, "no finding has the id '%s'; `cusynccheck findings` lists them", prefix);
    return NULL;
}

int database_show(Arena *arena, const DatabaseSettings *settings, const char *id) {
    Store *store = database_open(arena, settings, STORE_READ);
    if (!store)
        return STATUS_ERROR;
    StoredFindingList matches = {finding_with_id(arena, store, id), 1, 1};
    if (!database_close(arena, store) || !matches.items)
        return STATUS_ERROR;
    Text text = {.arena = arena};
    print_stored_findings(&text, settings, &matches, &(CoverageList){0});
    if (settings->format == FORMAT_TEXT)
        print_history(&text, matches.items);
    return database_deliver(settings, &text);
}

// Each once: those that the ids name, and those that pass the query if there is one. Empty if any id is wrong.
static StoredFindingList findings_to_judge(Arena *arena, Store *store, const StringList *ids,
                                           const FindingQuery *query) {
    StoredFindingList chosen = query ? store_select(store, query, NULL) : (StoredFindingList){0};
    bool is_good = !query || chosen.count;
    if (!is_good && !store_failed(store))
        database_tell(arena, "no finding passes these filters; `cusynccheck findings --all` lists what is stored");
    Map is_chosen = {0};
    FOR_EACH (stored, chosen)
        map_put_string(arena, &is_chosen, stored->finding.id, stored->finding.id);
    FOR_EACH (id, *ids) {
        const StoredFinding *stored = finding_with_id(arena, store, *id);
        is_good = is_good && stored;
        if (stored && !map_get_string(&is_chosen, stored->finding.id)) {
            map_put_string(arena, &is_chosen, stored->finding.id, stored);
            PUSH(arena, chosen, *stored);
        }
    }
    return is_good ? chosen : (StoredFindingList){0};
}

static void tell_verdicts(Arena *arena, const DatabaseSettings *settings, const StoredFindingList *judged,
                          const char *verdict) {
    enum { LISTED_FINDINGS = 20 };
    for (size_t i = 0; i < judged->count && i < LISTED_FINDINGS; i++) {
        const Finding *finding = &judged->items[i].finding;
        database_tell(arena, "%s (%s at %s:%d) is now %s", finding->id, finding->rule,
                      path_inside(settings->directory, finding->place.path), finding->place.line, verdict);
    }
    if (judged->count > 1)
        database_tell(arena, "%zu findings in all are now %s", judged->count, verdict);
}

int database_triage(Arena *arena, const DatabaseSettings *settings, const StringList *operands,
                    const FindingFilter *filter, const char *note) {
    StringList ids = {operands->items, operands->count - 1};
    const char *verdict = operands->items[ids.count];
    bool has_filter = filter->rules.count || filter->paths.count || filter->statuses.count;
    if (!ids.count && !has_filter)
        return database_refuse(arena, "usage: cusynccheck triage ID... VERDICT; --rule, --path and --status may stand "
                                      "for the ids");
    // In a script, an unset variable would otherwise pass the verdict on everything.
    if (string_list_contains(&filter->paths, ""))
        return database_refuse(arena, "--path is empty; `--path .` names this folder");
    FindingQuery query;
    if (!is_one_of(arena, "verdict", verdict, VERDICTS) || !read_filter(arena, settings, filter, &query))
        return STATUS_ERROR;
    query.with_hidden = true;
    // A missing database has no finding to judge, and is not created.
    Store *store =
        database_open(arena, settings, file_exists(database_path(arena, settings)) ? STORE_WRITE : STORE_READ);
    if (!store)
        return STATUS_ERROR;
    StoredFindingList judged = findings_to_judge(arena, store, &ids, has_filter ? &query : NULL);
    FOR_EACH (stored, judged)
        store_triage(store, stored->finding.id, verdict, note ? note : "");
    if (!database_close(arena, store) || !judged.count)
        return STATUS_ERROR;
    tell_verdicts(arena, settings, &judged, verdict);
    return STATUS_CLEAN;
}

static Store *open_for_text_or_json(Arena *arena, const DatabaseSettings *settings, const char *command) {
    if (settings->format == FORMAT_TEXT || settings->format == FORMAT_JSON)
        return database_open(arena, settings, STORE_READ);
    database_tell(arena, "%s takes --format text or json", command);
    return NULL;
}

int database_runs(Arena *arena, const DatabaseSettings *settings) {
    Store *store = open_for_text_or_json(arena, settings, "runs");
    if (!store)
        return STATUS_ERROR;
    StoredRunList runs = store_runs(store);
    if (!database_close(arena, store))
        return STATUS_ERROR;
    Text text = {.arena = arena};
    Writer writer = {.arena = arena, .text = &text};
    if (settings->format == FORMAT_JSON)
        writer_append_json(
            &writer, json_pack("{si so}", "version", STORE_JSON_VERSION, "runs", stored_runs_json(&writer, &runs)));
    else
        print_runs(&text, &runs);
    hint_if_empty(arena, settings);
    return database_deliver(settings, &text);
}

// Returns 0 for a run that does not exist.
static int64_t run_named(Arena *arena, const StoredRunList *runs, const char *name) {
    FOR_EACH (run, *runs)
        if (string_equals(name, arena_format(arena, "%lld", (long long)run->id)))
            return run->id;
    return 0;
}

int database_diff(Arena *arena, const DatabaseSettings *settings, const char *from, const char *to) {
    Store *store = open_for_text_or_json(arena, settings, "diff");
    if (!store)
        return STATUS_ERROR;
    StoredRunList runs = store_runs(store);
    int64_t first = run_named(arena, &runs, from), second = run_named(arena, &runs, to);
    StoredFindingList appeared = store_findings_gained(store, first, second),
                      fixed = store_findings_gained(store, second, first);
    if (!database_close(arena, store))
        return STATUS_ERROR;
    if (!first || !second)
        return database_refuse(arena, "there is no run '%s'; `cusynccheck runs` lists them", first ? to : from);

    Text text = {.arena = arena};
    if (settings->format == FORMAT_JSON) {
        Output output = database_output(settings);
        Writer writer = {.arena = arena, .text = &text, .output = &output};
        writer_append_json(&writer,
                           json_pack("{si sI sI so so}", "version", STORE_JSON_VERSION, "from", (json_int_t)first, "to",
                                     (json_int_t)second, "appeared", stored_findings_json(&writer, &appeared), "fixed",
                                     stored_findings_json(&writer, &fixed)));
    } else {
        text_format(&text, "appeared: %zu\n", appeared.count);
        print_finding_lines(&text, settings, '+', &appeared);
        text_format(&text, "fixed: %zu\n", fixed.count);
        print_finding_lines(&text, settings, '-', &fixed);
    }
    return database_deliver(settings, &text);
}

int database_merge(Arena *arena, const DatabaseSettings *settings, const StringList *databases) {
    StringList paths = {0};
    FOR_EACH (name, *databases) {
        const char *path = path_join(arena, settings->directory, *name);
        if (!file_exists(path))
            return database_refuse(arena, "%s: no such database; nothing was merged", *name);
        PUSH(arena, paths, path);
    }
    Store *store = database_open(arena, settings, STORE_WRITE);
    if (!store)
        return STATUS_ERROR;
    size_t runs = store_merge(store, &paths);
    if (!database_close(arena, store))
        return database_refuse(arena, "nothing was merged");
    database_tell(arena, "merged %zu database%s, with %zu new run%s", paths.count, plural(paths.count), runs,
                  plural(runs));
    return STATUS_CLEAN;
}

// The opener may live as long as the browser does, so it is not waited for.
static int open_page(Arena *arena, const char *path) {
    const char *opener = process_find_program(arena, "xdg-open");
    if (!opener)
        return database_refuse(arena, "--open needs xdg-open, which is not on PATH; open %s in a browser", path);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
    pid_t child;
    int error = posix_spawn(&child, opener, &actions, NULL, (char *const *)ARGUMENTS(opener, path), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? database_refuse(arena, "%s: %s", opener, strerror(error)) : STATUS_CLEAN;
}

int database_report(Arena *arena, const DatabaseSettings *settings, bool open_in_browser) {
    const char *database = database_path(arena, settings);
    if (settings->names_standard_output && open_in_browser)
        return database_refuse(arena, "--open needs a file, and -o - names standard output");
    if (!settings->output && !settings->names_standard_output && !file_exists(database))
        return database_refuse(arena, "%s: no such database; `cusynccheck FILE...` creates it", database);
    Store *store = database_open(arena, settings, STORE_READ);
    if (!store)
        return STATUS_ERROR;
    Text page = {.arena = arena};
    html_write(&page, store, settings->root, settings->path, &settings->catalogue);
    if (!database_close(arena, store))
        return STATUS_ERROR;
    if (settings->names_standard_output) {
        hint_if_empty(arena, settings);
        return database_deliver(settings, &page);
    }
    DatabaseSettings to_file = *settings;
    if (!to_file.output)
        to_file.output = path_join(arena, path_directory(arena, database), "report.html");
    if (database_deliver(&to_file, &page) != STATUS_CLEAN)
        return STATUS_ERROR;
    database_tell(arena, "wrote %s", path_inside(settings->directory, to_file.output));
    hint_if_empty(arena, settings);
    return open_in_browser ? open_page(arena, to_file.output) : STATUS_CLEAN;
}
