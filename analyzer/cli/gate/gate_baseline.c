// --baseline and --write-baseline. Writing replaces only the entries that the run could have found again.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "reports/baseline.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool read_baseline(const Gate *gate, const char *path, Baseline *baseline) {
    Text content;
    const char *error = file_read(gate->arena, path, &content);
    if (error)
        return gate_fail(gate, "%s: cannot read the baseline: %s%s", gate_shown_path(gate, path), error,
                         file_exists(path) ? "" : "; --write-baseline creates one");
    int line;
    error = baseline_parse(gate->arena, content.bytes, content.length, baseline, &line);
    return !error || gate_fail(gate, "%s:%d: %s", gate_shown_path(gate, path), line, error);
}

// A file that is no baseline is refused rather than overwritten.
static bool read_baseline_to_replace(const Gate *gate, Baseline *baseline) {
    const char *path = gate->settings.write_baseline;
    return !(file_is_regular(path) || file_is_directory(path)) || read_baseline(gate, path, baseline);
}

bool gate_load_baseline(Gate *gate) {
    Baseline baseline = {0};
    if (gate->settings.write_baseline)
        return read_baseline_to_replace(gate, &baseline);
    if (gate->settings.baseline && !read_baseline(gate, gate->settings.baseline, &baseline))
        return false;
    FOR_EACH (entry, baseline)
        known_findings_add(gate->arena, &gate->baseline, entry->id, entry->severity);
    return true;
}

static bool is_in_named_folder(const Gate *gate, const char *path) {
    FOR_EACH (named, gate->settings.paths)
        if (path_is_under(*named, path) && file_is_directory(*named))
            return true;
    return false;
}

static bool is_superseded(Gate *gate, const BaselineEntry *entry) {
    const char *path = path_absolute(gate->arena, gate->settings.root, entry->path);
    if (!file_exists(path))
        return is_in_named_folder(gate, path);
    if (!string_list_contains(&gate->settings.rules, entry->rule))
        return false;
    // What is found in a header depends on who includes it.
    return string_list_contains(&gate->project_files, path) && gate_analysed_all_includers(gate, path);
}

static bool rewrite(Gate *gate) {
    Arena *arena = gate->arena;
    Baseline before = {0}, after = {0};
    if (!read_baseline_to_replace(gate, &before))
        return false;
    Map ids = {0};
    FOR_EACH (finding, gate->findings) {
        const char *path = path_relative(arena, gate->settings.root, finding->place.path);
        PUSH(arena, after, (BaselineEntry){path, finding->function, finding->rule, finding->id, finding->severity});
        map_put_string(arena, &ids, finding->id, finding);
    }
    FOR_EACH (entry, before) {
        const Finding *again = map_get_string(&ids, entry->id);
        if ((!again || again->severity < entry->severity) && !is_superseded(gate, entry))
            PUSH(arena, after, *entry);
    }
    Text text = baseline_format(arena, &after);
    const char *error = file_write_atomic(gate->settings.write_baseline, text.bytes, text.length);
    return !error || gate_fail(gate, "%s: cannot write the baseline: %s",
                               gate_shown_path(gate, gate->settings.write_baseline), error);
}

bool gate_write_baseline(Gate *gate) {
    // Runs that write one baseline at once take turns. The file is replaced, so it is its folder that is locked.
    int folder = open(path_directory(gate->arena, gate->settings.write_baseline), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    bool is_written = rewrite(gate);
    if (folder >= 0)
        close(folder);
    return is_written;
}
