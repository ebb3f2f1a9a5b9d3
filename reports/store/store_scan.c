// Prepares a run for the store. Sets are hashed by adding up the hashes of their members, so order does not matter.
#include "reports/store/store_scan.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "reports/causes.h"
#include "reports/store/store_sql.h"

#include <string.h>

static uint64_t hash_string(uint64_t seed, const char *string) {
    return hash_pair(seed, hash_bytes(string, strlen(string)));
}

int64_t store_file_id(const char *root, const char *path) {
    return (int64_t)hash_string(0, path_inside(root, path));
}

int64_t scan_file_id(const Scan *scan, const char *path) {
    return store_file_id(scan->root, path);
}

static uint64_t hash_source(Scan *scan, const char *path) {
    return hash_pair(scan_file_id(scan, path), source_digest(&scan->sources, path));
}

static uint64_t hash_place(Scan *scan, uint64_t hash, const Place *place) {
    const int numbers[] = {place->line, place->column, place->end_line, place->end_column, place->is_call};
    hash = hash_pair(hash_pair(hash, hash_source(scan, place->path)), hash_bytes(numbers, sizeof numbers));
    return hash_string(hash, place->note);
}

static int64_t hash_finding(Scan *scan, const Finding *finding, const char *silenced_by) {
    const char *strings[] = {
        finding->id,      finding->rule, finding->function,  finding->kernel,    finding->message,
        finding->witness, finding->fix,  finding->actors[0], finding->actors[1], silenced_by ? silenced_by : ""};
    uint64_t hash = hash_place(scan, finding->severity, &finding->place);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        hash = hash_string(hash, strings[i]);
    FOR_EACH (place, finding->related)
        hash = hash_place(scan, hash, place);
    FOR_EACH (step, finding->steps) {
        hash = hash_string(hash_pair(hash_pair(hash, step->actor), step->line), step->action);
        hash = hash_pair(hash_pair(hash, step->is_blocked), step->path ? hash_source(scan, step->path) : 0);
    }
    FOR_EACH (edit, finding->edits)
        hash = hash_place(scan, hash,
                          &(Place){edit->path, edit->line, edit->column, edit->end_line, edit->end_column, edit->text});
    return (int64_t)hash;
}

static void add_findings(Scan *scan, const FindingList *findings, const char *silenced_by) {
    FOR_EACH (finding, *findings)
        PUSH(scan->arena, scan->findings,
             (ScanFinding){finding, silenced_by, hash_finding(scan, finding, silenced_by)});
}

// Ids are given after the merge, so a file's own findings are recognised by their rule and place.
static uint64_t spot_of(const Finding *finding) {
    uint64_t position = hash_pair(finding->place.line, finding->place.column);
    return hash_string(hash_string(position, finding->place.path), finding->rule);
}

typedef VECTOR(ScanFinding *) FindingsAtSpot;

static Map findings_by_spot(Scan *scan) {
    Map spots = {0};
    FOR_EACH (finding, scan->findings) {
        uint64_t spot = spot_of(finding->finding);
        void **slot = map_slot(scan->arena, &spots, &spot, sizeof spot);
        if (!*slot)
            *slot = NEW(scan->arena, FindingsAtSpot);
        PUSH(scan->arena, *(FindingsAtSpot *)*slot, finding);
    }
    return spots;
}

static void add_sighting(Scan *scan, Analysis *analysis, ScanFinding *finding, const char *kernel) {
    PUSH(scan->arena, analysis->sightings, (Sighting){finding->finding->id, kernel});
    finding->is_sighted = true;
}

static uint64_t variant_of(const RecordedFile *file) {
    uint64_t hash = hash_pair(0, file->architecture);
    bool is_operand = false;
    FOR_EACH (flag, file->flags) {
        bool is_macro = string_starts_with(*flag, "-D") || string_starts_with(*flag, "-U");
        if (is_macro || is_operand)
            hash = hash_string(hash, *flag);
        is_operand = is_macro && !(*flag)[2];
    }
    return hash;
}

static void add_file(Scan *scan, Analysis *analysis, const RecordedFile *file, const Map *spots) {
    analysis->failed |= file->failed;
    analysis->variant = (int64_t)(analysis->variant + variant_of(file));
    PUSH(scan->arena, analysis->reads, file->path);
    FOR_EACH (path, file->project_files)
        PUSH(scan->arena, analysis->reads, *path);
    FOR_EACH (kernel, file->results.kernels)
        PUSH(scan->arena, analysis->kernels, *kernel);
    if (file->failure)
        PUSH(scan->arena, analysis->remarks, (FileRemark){file->path, "failure", file->failure});
    FOR_EACH (header, file->missing_headers)
        PUSH(scan->arena, analysis->remarks, (FileRemark){file->path, "missing-header", *header});
    FOR_EACH (remark, file->remarks)
        PUSH(scan->arena, analysis->remarks, (FileRemark){file->path, "remark", *remark});
    FOR_EACH (own, file->results.findings) {
        uint64_t spot = spot_of(own);
        const FindingsAtSpot *merged = map_get(spots, &spot, sizeof spot);
        for (size_t i = 0; merged && i < merged->count; i++)
            add_sighting(scan, analysis, merged->items[i], own->kernel);
    }
}

static void add_analyses(Scan *scan) {
    Map spots = findings_by_spot(scan), by_path = {0};
    // Room for all, so that the map's pointers stay valid.
    scan->analyses.items = NEW_ARRAY(scan->arena, Analysis, scan->run->files.count);
    scan->analyses.capacity = scan->run->files.count;
    FOR_EACH (file, scan->run->files) {
        Analysis *analysis = map_get_string(&by_path, file->path);
        if (!analysis) {
            analysis = &scan->analyses.items[scan->analyses.count++];
            analysis->path = file->path;
            map_put_string(scan->arena, &by_path, file->path, analysis);
        }
        add_file(scan, analysis, file, &spots);
    }
}

// A finding that no file has as its own belongs to the files that read its code, or failing that to all.
static void adopt_finding(Scan *scan, ScanFinding *finding) {
    FOR_EACH (analysis, scan->analyses)
        if (string_list_contains(&analysis->reads, finding->finding->place.path))
            add_sighting(scan, analysis, finding, finding->finding->kernel);
    if (!finding->is_sighted)
        FOR_EACH (analysis, scan->analyses)
            add_sighting(scan, analysis, finding, finding->finding->kernel);
}

static int64_t hash_analysis(const Scan *scan, const Analysis *analysis) {
    uint64_t members = 0;
    FOR_EACH (path, analysis->reads)
        members += scan_file_id(scan, *path);
    FOR_EACH (kernel, analysis->kernels) {
        uint64_t hash = hash_pair(hash_pair(scan_file_id(scan, kernel->path), kernel->line), kernel->coverage);
        members += hash_string(hash_string(hash_string(hash, kernel->name), kernel->reason), cause_name_of(kernel));
    }
    FOR_EACH (remark, analysis->remarks)
        members += hash_string(hash_string(0, remark->kind), remark->text);
    FOR_EACH (sighting, analysis->sightings)
        members += hash_string(hash_string(0, sighting->id), sighting->kernel);
    uint64_t hash = hash_pair(scan_file_id(scan, analysis->path), analysis->variant);
    return (int64_t)hash_pair(hash_pair(hash, analysis->failed), members);
}

Scan scan_of_run(Arena *arena, const char *root, const NewRun *run) {
    Scan scan = {.arena = arena, .root = root, .sources = {.arena = arena}, .run = run};
    add_findings(&scan, &run->findings, NULL);
    add_findings(&scan, &run->suppressed, "comment");
    add_findings(&scan, &run->in_baseline, "baseline");
    add_analyses(&scan);
    FOR_EACH (finding, scan.findings)
        if (!finding->is_sighted)
            adopt_finding(&scan, finding);
    Map is_read = {0};
    FOR_EACH (analysis, scan.analyses) {
        analysis->id = hash_analysis(&scan, analysis);
        FOR_EACH (path, analysis->reads)
            if (!map_get_string(&is_read, *path)) {
                map_put_string(arena, &is_read, *path, *path);
                PUSH(arena, scan.reads, *path);
            }
    }
    return scan;
}

int64_t scan_id(Scan *scan) {
    uint64_t members = 0;
    FOR_EACH (rule, scan->run->rules)
        members += hash_string(0, *rule);
    FOR_EACH (finding, scan->findings)
        members += finding->digest;
    FOR_EACH (analysis, scan->analyses)
        members += analysis->id;
    FOR_EACH (path, scan->reads)
        members += hash_source(scan, *path);
    FOR_EACH (file, scan->deleted_files)
        members += hash_pair(file->was_looked_for, scan_file_id(scan, file->path));
    FOR_EACH (kernel, scan->inactive_kernels)
        members += hash_string(scan_file_id(scan, kernel->path), kernel->name);
    return (int64_t)members;
}
