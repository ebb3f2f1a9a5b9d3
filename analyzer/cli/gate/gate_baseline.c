// --baseline and --write-baseline. Writing replaces only the entries that the run could have found again.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/base/source_text.h"
#include "reports/baseline.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static bool read_baseline(const Gate *gate, const char *path, Baseline *baseline) {
    Text content;
    const char *error = file_read(gate->arena, path, &content);
    if (error)
        return gate_fail(gate, "%s: cannot read the baseline: %s%s", gate_shown_path(gate, path), error,
                         file_exists(path) ? "" : "; --write-baseline creates one");
    // The parser names what is wrong with bytes that are no text.
    SourceText text;
    if (source_text_decode(gate->arena, content.bytes, content.length, &text))
        text = (SourceText){content.bytes, content.length};
    int line;
    error = baseline_parse(gate->arena, text.bytes, text.length, baseline, &line);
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
    gate->baseline = gate_nothing_known(gate);
    FOR_EACH (entry, baseline) {
        if (entry->marks)
            marks_parse(gate->arena, entry->marks,
                        (Mark){entry->kernel, path_absolute(gate->arena, gate->settings.root, entry->kernel_path)},
                        &gate->baseline.marks);
        else
            known_findings_add_id(gate->arena, &gate->baseline, entry->id, entry->severity);
    }
    return true;
}

static bool is_in_named_folder(const Gate *gate, const char *path) {
    FOR_EACH (named, gate->settings.paths)
        if (path_is_under(*named, path) && file_is_directory(*named))
            return true;
    return false;
}

// What the repository has and this checkout leaves out: the files outside a sparse checkout, and submodules that were
// not fetched.
typedef struct LeftOut {
    Map paths;
    bool has_cuda_file;
} LeftOut;

static LeftOut find_left_out(const Gate *gate) {
    Arena *arena = gate->arena;
    ProcessResult git =
        process_run(arena, &(ProcessRequest){ARGUMENTS("git", "ls-files", "-z", "-t", "--stage"), gate->settings.root});
    StringList lines = split_at_nuls(arena, &git.output);
    LeftOut left_out = {0};
    FOR_EACH (line, lines) {
        bool is_skipped = **line == 'S', is_submodule = string_starts_with(*line + 1, " 160000");
        const char *path = path_join(arena, gate->settings.root, strchr(*line, '\t') + 1);
        if (is_submodule ? !file_exists(path_join(arena, path, ".git")) : is_skipped && !file_exists(path)) {
            map_put_string(arena, &left_out.paths, path, path);
            left_out.has_cuda_file |= has_cuda_suffix(path);
        }
    }
    return left_out;
}

static bool is_left_out(const Gate *gate, const LeftOut *left_out, const char *path) {
    for (; !string_equals(path, "/"); path = path_directory(gate->arena, path))
        if (map_get_string(&left_out->paths, path))
            return true;
    return false;
}

// Whether the run would have found the entry again, had it still been there.
static bool is_superseded(Gate *gate, const LeftOut *left_out, const BaselineEntry *entry) {
    const char *own_path = path_absolute(gate->arena, gate->settings.root, entry->path);
    const char *path = entry->marks ? path_absolute(gate->arena, gate->settings.root, entry->kernel_path) : own_path;
    if (is_left_out(gate, left_out, own_path) || is_left_out(gate, left_out, path))
        return false;
    if (!file_exists(path))
        return is_in_named_folder(gate, path);
    if (!string_list_contains(&gate->settings.rules, entry->rule) ||
        (file_exists(own_path) && gate->settings.is_excluded(gate->settings.context, own_path)))
        return false;
    // What is found in a header depends on who includes it.
    if (left_out->has_cuda_file && !string_ends_with(path, ".cu"))
        return false;
    return string_list_contains(&gate->project_files, path) && gate_analysed_all_includers(gate, path);
}

static void add_entries(const Gate *gate, const Finding *finding, Baseline *baseline) {
    Arena *arena = gate->arena;
    BaselineEntry entry = {path_relative(arena, gate->settings.root, finding->place.path), finding->function,
                           finding->rule, finding->id, finding->severity};
    for (const Mark *next = finding->marks.items; next && next < finding->marks.items + finding->marks.count;) {
        entry.kernel = next->kernel;
        entry.kernel_path = path_relative(arena, gate->settings.root, next->kernel_path);
        entry.marks = marks_format(arena, &next, finding->marks.items + finding->marks.count);
        PUSH(arena, *baseline, entry);
    }
}

static bool rewrite(Gate *gate) {
    Arena *arena = gate->arena;
    Baseline before = {0}, after = {0};
    if (!read_baseline_to_replace(gate, &before))
        return false;
    FOR_EACH (finding, gate->findings)
        add_entries(gate, finding, &after);
    LeftOut left_out = find_left_out(gate);
    FOR_EACH (entry, before)
        if (!is_superseded(gate, &left_out, entry))
            PUSH(arena, after, *entry);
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
