// The checked files as they would be with the edits accepted so far, and their results. Nothing here touches the disk.
#pragma once

#include "analyzer/base/source_text.h"
#include "analyzer/base/text.h"
#include "analyzer/cli/fix/draft.h"
#include "analyzer/cli/run/check.h"

typedef struct OpenFile {
    Text bytes;           // as they were on disk
    const char *encoding; // of those
    Draft original;       // decoded
    Draft edited;         // made from `original`
    Draft current;        // the same text as `edited`, with its lines counted afresh
    bool is_edited;
} OpenFile;

typedef struct WorkspaceUnit {
    Unit unit;
    bool is_stale; // its result is not of the current text, or leaves out rules or files
} WorkspaceUnit;

typedef VECTOR(WorkspaceUnit *) WorkspaceUnits;

typedef struct Workspace {
    Arena *arena;
    Options options; // with every rule on: an edit must not bring a bug that the user has chosen not to hear of
    Cache *cache;
    WorkspaceUnits units;
    VECTOR(OpenFile *) files;
    StringList outsiders; // files that were asked for, and lie outside the project
} Workspace;

Workspace workspace_create(Arena *arena, const Options *options, const CheckOutcome *outcome);
// NULL for a file that cannot be read, or is not to be edited.
OpenFile *workspace_open(Workspace *workspace, const char *path);
// Makes the edits in `drafts`, adding a draft of the current text for each file that has none. False if they do not
// fit.
bool workspace_draft(Workspace *workspace, const EditList *edits, DraftList *drafts);
// What turns the current text into the drafts.
EditList workspace_edits(Workspace *workspace, const DraftList *drafts);
// Makes the drafts the current text.
void workspace_accept(Workspace *workspace, const DraftList *drafts);

bool unit_reads(const Unit *unit, const char *path);
// A unit for check_units that reads the drafts, and the current text of other files.
Unit workspace_trial(Workspace *workspace, const WorkspaceUnit *unit, const DraftList *drafts);
// Analyses those of the units that are stale.
void workspace_refresh(Workspace *workspace, const WorkspaceUnits *units);
