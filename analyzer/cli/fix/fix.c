#include "analyzer/cli/fix/fix.h"

#include "analyzer/base/map.h"
#include "analyzer/base/path.h"
#include "analyzer/cli/console.h"
#include "analyzer/cli/fix/edited_file.h"
#include "analyzer/cli/fix/verify.h"
#include "analyzer/cli/run/inputs.h"
#include "analyzer/cli/run/merge.h"

#include <string.h>

static bool deserves_edits(const Options *options, const Finding *finding) {
    return finding->severity > SEVERITY_NOTE || options->fail_on == FAIL_ON_NOTE;
}

static FindingList deserving(Arena *arena, const Options *options, const FindingList *findings) {
    FindingList chosen = {0};
    FOR_EACH (finding, *findings)
        if (deserves_edits(options, finding))
            PUSH(arena, chosen, *finding);
    return chosen;
}

FindingList fix_verify(Arena *arena, const Options *options, const CheckOutcome *outcome, const FindingList *shown) {
    FindingList chosen = deserving(arena, options, shown);
    if (chosen.count) {
        Workspace workspace = workspace_create(arena, options, outcome);
        verify_proposals(&workspace, VERIFY_EACH, &chosen);
    }
    return chosen;
}

// Not the id: the database may give a finding the one under which it knows it.
static const char *place_key(Arena *arena, const Finding *finding) {
    return arena_format(arena, "%s:%d:%d:%s:%s", finding->place.path, finding->place.line, finding->place.column,
                        finding->rule, finding->variant ? finding->variant : "");
}

void fix_hand_on(Arena *arena, const FindingList *verified, FindingList *copies) {
    Map by_place = {0};
    FOR_EACH (finding, *verified)
        map_put_string(arena, &by_place, place_key(arena, finding), finding);
    FOR_EACH (copy, *copies) {
        const Finding *finding = map_get_string(&by_place, place_key(arena, copy));
        if (finding)
            copy->edits = finding->edits, copy->fix = finding->fix;
    }
}

typedef struct Fixer {
    const Options *options;
    Workspace workspace;
    Map is_hidden; // by key_of: suppressed, in the baseline or triaged away
    Map mended_in; // from a path to how many findings were mended by edits that begin in it
} Fixer;

// The same however the lines have moved.
static const char *key_of(Fixer *fixer, const Finding *finding) {
    DraftList edited = {0};
    FOR_EACH (file, fixer->workspace.files)
        if (string_equals((*file)->edited.path, finding->place.path))
            edited = (DraftList){&(*file)->edited, 1};
    return arena_format(fixer->workspace.arena, "%s:%d:%s", finding->place.path,
                        drafts_origin(&edited, finding->place.path, finding->place.line), finding->rule);
}

static size_t *mended_in(Fixer *fixer, const char *path) {
    void **count = map_slot(fixer->workspace.arena, &fixer->mended_in, path, strlen(path));
    return *count ? *count : (*count = NEW(fixer->workspace.arena, size_t));
}

// Accepts the edits of the findings, and returns the findings that are left in the files that this touches.
static FindingList accept_round(Fixer *fixer, const FindingList *findings) {
    Workspace *workspace = &fixer->workspace;
    Arena *arena = workspace->arena;
    EditList edits = {0};
    Map is_taken = {0};
    FOR_EACH (finding, *findings) {
        if (!finding->edits.count)
            continue;
        ++*mended_in(fixer, finding->edits.items->path);
        for (size_t i = 0; !map_get_pointer(&is_taken, finding->edits.items) && i < finding->edits.count; i++)
            PUSH(arena, edits, finding->edits.items[i]);
        map_put_pointer(arena, &is_taken, finding->edits.items, finding);
    }
    DraftList drafts = {0};
    if (!workspace_draft(workspace, &edits, &drafts))
        return (FindingList){0};
    workspace_accept(workspace, &drafts);

    WorkspaceUnits touched = {0};
    FOR_EACH (unit, workspace->units) {
        bool is_touched = false;
        FOR_EACH (draft, drafts)
            is_touched |= unit_reads(&(*unit)->unit, draft->path);
        if (is_touched)
            PUSH(arena, touched, *unit);
    }
    workspace_refresh(workspace, &touched);
    UnitList units = {0};
    FOR_EACH (unit, touched)
        PUSH(arena, units, (*unit)->unit);
    FindingList all = merge_results(arena, &units).findings, left = {0};
    FOR_EACH (finding, all)
        if (deserves_edits(fixer->options, finding) && string_list_contains(&fixer->options->rules, finding->rule) &&
            !map_get_string(&fixer->is_hidden, key_of(fixer, finding)) &&
            !inputs_is_excluded(arena, fixer->options, finding->place.path))
            PUSH(arena, left, *finding);
    return left;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp((*(OpenFile *const *)left)->original.path, (*(OpenFile *const *)right)->original.path);
}

static Fixing deliver(Fixer *fixer, struct timespec run_began) {
    Arena *arena = fixer->workspace.arena;
    const Options *options = fixer->options;
    Text diff = {.arena = arena};
    size_t files = 0, mended = 0;
    bool has_error = false;
    SORT(fixer->workspace.files, compare_paths);
    FOR_EACH (file, fixer->workspace.files) {
        if (!(*file)->is_edited)
            continue;
        const char *path = (*file)->original.path, *name = path_relative(arena, options->working_directory, path);
        const char *error =
            options->diff ? edited_file_diff(&diff, *file, name) : edited_file_save(arena, *file, run_began);
        if (error)
            console_problem(arena, arena_format(arena, "%s was not fixed: %s", name, error));
        else
            files++, mended += *mended_in(fixer, path);
        has_error |= error != NULL;
    }
    string_list_sort_unique(&fixer->workspace.outsiders);
    FOR_EACH (path, fixer->workspace.outsiders)
        console_problem(arena,
                        arena_format(arena, "%s was not fixed: it lies outside the project, and was not named", *path));
    has_error |= options->diff && !console_deliver(&diff, options->output);
    if (files && !options->quiet)
        console_line(arena, "%s %zu finding%s in %zu file%s", options->diff ? "would fix" : "fixed", mended,
                     mended == 1 ? "" : "s", files, files == 1 ? "" : "s");
    return (Fixing){options->diff ? 0 : files, has_error};
}

Fixing fix_findings(Arena *arena, const Options *options, const CheckOutcome *outcome, const FindingList *shown,
                    struct timespec run_began) {
    Fixer fixer = {options, workspace_create(arena, options, outcome)};
    FOR_EACH (finding, outcome->results.findings)
        map_put_string(arena, &fixer.is_hidden, key_of(&fixer, finding), finding);
    FOR_EACH (finding, *shown)
        map_put_string(arena, &fixer.is_hidden, key_of(&fixer, finding), NULL);
    // Each round leaves fewer findings than it began with.
    for (FindingList left = deserving(arena, options, shown); left.count; left = accept_round(&fixer, &left))
        verify_proposals(&fixer.workspace, VERIFY_TOGETHER, &left);
    return deliver(&fixer, run_began);
}
