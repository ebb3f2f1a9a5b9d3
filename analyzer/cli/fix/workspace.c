#include "analyzer/cli/fix/workspace.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/cli/run/inputs.h"

#include <string.h>

Workspace workspace_create(Arena *arena, const Options *options, const CheckOutcome *outcome) {
    Workspace workspace = {arena, *options, outcome->cache};
    workspace.options.rules = (StringList){0};
    FOR_EACH (rule, options->catalogue)
        PUSH(arena, workspace.options.rules, rule->id);
    bool is_filtered = options->rules.count < options->catalogue.count || options->excludes.count;
    FOR_EACH (unit, outcome->units)
        if (!unit->result.failure)
            PUSH(arena, workspace.units,
                 arena_copy(arena, &(WorkspaceUnit){*unit, is_filtered}, sizeof(WorkspaceUnit)));
    return workspace;
}

// A path on the command line counts as it is typed, so that a link in the project does not lead edits out of it.
static bool is_within_reach(Arena *arena, const Options *options, const char *path) {
    FOR_EACH (typed, options->arguments)
        if (path_is_under(path_absolute(arena, options->working_directory, *typed), path))
            return true;
    return path_is_under(options->project_root, path);
}

OpenFile *workspace_open(Workspace *workspace, const char *path) {
    Arena *arena = workspace->arena;
    FOR_EACH (file, workspace->files)
        if (string_equals((*file)->original.path, path))
            return *file;
    if ((workspace->options.fix || workspace->options.diff) && !is_within_reach(arena, &workspace->options, path)) {
        PUSH(arena, workspace->outsiders, path);
        return NULL;
    }
    OpenFile *file = NEW(arena, OpenFile);
    SourceText text;
    if (inputs_is_excluded(arena, &workspace->options, path) || !file_is_regular(path) ||
        file_read(arena, path, &file->bytes) || source_text_decode(arena, file->bytes.bytes, file->bytes.length, &text))
        return NULL;
    file->encoding = text.encoding;
    file->original = file->edited = file->current = draft_from_text(arena, path, text.bytes);
    PUSH(arena, workspace->files, file);
    return file;
}

bool workspace_draft(Workspace *workspace, const EditList *edits, DraftList *drafts) {
    FOR_EACH (edit, *edits) {
        const OpenFile *file = workspace_open(workspace, edit->path);
        if (!file)
            return false;
        if (!drafts_find(drafts, edit->path))
            PUSH(workspace->arena, *drafts, file->current);
    }
    FOR_EACH (draft, *drafts)
        if (!draft_apply(workspace->arena, draft, edits))
            return false;
    return true;
}

EditList workspace_edits(Workspace *workspace, const DraftList *drafts) {
    EditList edits = {0};
    FOR_EACH (draft, *drafts)
        draft_edits(workspace->arena, &workspace_open(workspace, draft->path)->current, draft, &edits);
    edits_sort(&edits);
    return edits;
}

void workspace_accept(Workspace *workspace, const DraftList *drafts) {
    Arena *arena = workspace->arena;
    EditList edits = workspace_edits(workspace, drafts);
    FOR_EACH (draft, *drafts) {
        OpenFile *file = workspace_open(workspace, draft->path);
        file->is_edited |= draft_apply(arena, &file->edited, &edits);
        file->current = draft_from_text(arena, draft->path, draft_text(arena, &file->edited));
        FOR_EACH (unit, workspace->units)
            (*unit)->is_stale |= unit_reads(&(*unit)->unit, draft->path);
    }
}

bool unit_reads(const Unit *unit, const char *path) {
    return string_equals(unit->request.path, path) || string_list_contains(&unit->result.report.project_files, path);
}

Unit workspace_trial(Workspace *workspace, const WorkspaceUnit *unit, const DraftList *drafts) {
    Unit trial = {unit->unit.request};
    trial.request.overlays = (OverlayList){0};
    FOR_EACH (file, workspace->files) {
        const Draft *draft = drafts_find(drafts, (*file)->current.path);
        draft = draft || !(*file)->is_edited ? draft : &(*file)->current;
        if (draft && unit_reads(&unit->unit, draft->path))
            PUSH(workspace->arena, trial.request.overlays, (Overlay){draft->path, draft_text(workspace->arena, draft)});
    }
    return trial;
}

void workspace_refresh(Workspace *workspace, const WorkspaceUnits *units) {
    UnitList fresh = {0};
    FOR_EACH (unit, *units)
        if ((*unit)->is_stale)
            PUSH(workspace->arena, fresh, workspace_trial(workspace, *unit, &(DraftList){0}));
    check_units(workspace->arena, &workspace->options, &fresh, workspace->cache);
    size_t next = 0;
    FOR_EACH (unit, *units)
        if ((*unit)->is_stale)
            **unit = (WorkspaceUnit){fresh.items[next++]};
}
