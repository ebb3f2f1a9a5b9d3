// A trial is one more analysis of a file, in a worker and through the cache like any other. The search goes in waves:
// each wave runs one trial of every file that has work left, and a trial takes one candidate for each of its kernels.
//
// A candidate holds if its finding is gone, it has brought no other, and no kernel is covered less. If it leaves or
// uncovers another finding, that one's proposals are added to it, and the longer candidates queue behind the shorter.
#include "analyzer/cli/fix/verify.h"

#include "analyzer/cli/fix/comparison.h"
#include "analyzer/cli/run/check.h"

#include <string.h>

enum {
    MOST_TRIALS_OF_FILE = 24,
    MOST_TRIALS_OF_FINDING = 10,
    MOST_EXTENSIONS = 2, // of one candidate
    MOST_BYSTANDERS = 3, // files that only share the edited header, unless the goal is VERIFY_TOGETHER
};

typedef struct Subject Subject;

// The search for one finding's edits.
typedef struct Repair {
    Finding *finding;
    ProposalList candidates; // all counted in the current text
    size_t next;             // the candidate on trial
    size_t untried;          // the first that has been neither on trial nor rehearsed
    int trials;
    bool is_over;
    VECTOR(Subject *) subjects; // on which this wave tries it
} Repair;

typedef VECTOR(Repair *) RepairList;

// One file under one set of flags.
struct Subject {
    WorkspaceUnit *unit;
    int trials;
    int64_t spent_microseconds, last_microseconds;
    RepairList accepted;
    // This wave's trial.
    RepairList batch;
    DraftList drafts;
    Comparison comparison;
};

typedef struct Search {
    Arena *arena;
    Workspace *workspace;
    VerifyGoal goal;
    VECTOR(Repair) repairs;
    VECTOR(Subject) subjects;
} Search;

static Proposal *candidate_of(const Repair *repair) {
    return &repair->candidates.items[repair->next];
}

// The position of the finding among the subject's, or their count.
static size_t position_of(const Subject *subject, const Finding *finding) {
    const FindingList *findings = &subject->unit->unit.result.results.findings;
    FOR_EACH (own, *findings)
        if (own->place.line == finding->place.line && own->place.column == finding->place.column &&
            string_equals(own->rule, finding->rule) && string_equals(own->place.path, finding->place.path) &&
            string_equals(own->variant, finding->variant))
            return (size_t)(own - findings->items);
    return findings->count;
}

static bool has_finding(const Subject *subject, const Finding *finding) {
    return position_of(subject, finding) < subject->unit->unit.result.results.findings.count;
}

static const Finding *successor_of(const Subject *subject, const Finding *finding) {
    return has_finding(subject, finding) ? subject->comparison.successors[position_of(subject, finding)] : NULL;
}

// Scheduling

static bool are_apart(const EditList *left, const EditList *right) {
    FOR_EACH (a, *left)
        FOR_EACH (b, *right)
            if (string_equals(a->path, b->path) && a->line <= b->end_line + 1 && b->line <= a->end_line + 1)
                return false;
    return true;
}

// Edits inside different kernels can be tried at once, and each be judged by what happens to its own kernel.
static bool is_independent(const Repair *repair, const RepairList *others) {
    FOR_EACH (other, *others)
        if (!candidate_of(repair)->is_confined || !candidate_of(*other)->is_confined ||
            string_equals(repair->finding->kernel, (*other)->finding->kernel) ||
            !are_apart(&candidate_of(repair)->edits, &candidate_of(*other)->edits))
            return false;
    return true;
}

static bool has_budget(const Search *search, const Subject *subject) {
    return subject->trials < MOST_TRIALS_OF_FILE && subject->spent_microseconds + subject->last_microseconds <=
                                                        (int64_t)search->workspace->options.time_limit * 1000000;
}

// Returns false if the candidate cannot be tried on all the files that it must.
static bool choose_subjects(Search *search, Repair *repair) {
    const EditList *edits = &candidate_of(repair)->edits;
    int bystanders = 0, bearers = 0;
    repair->subjects.count = 0;
    FOR_EACH (subject, search->subjects) {
        bool is_bearer = has_finding(subject, repair->finding), is_reader = is_bearer;
        FOR_EACH (edit, *edits)
            is_reader = is_reader || unit_reads(&subject->unit->unit, edit->path);
        if (!is_reader || (search->goal == VERIFY_EACH && (is_bearer ? bearers : bystanders) >= MOST_BYSTANDERS))
            continue;
        if (!has_budget(search, subject))
            return false;
        *(is_bearer ? &bearers : &bystanders) += 1;
        PUSH(search->arena, repair->subjects, subject);
    }
    return bearers && workspace_draft(search->workspace, edits, &(DraftList){0});
}

static bool schedule(Search *search, Repair *repair) {
    for (; !repair->is_over; repair->next++) {
        repair->is_over = repair->next == repair->candidates.count || repair->trials == MOST_TRIALS_OF_FINDING;
        if (repair->is_over || choose_subjects(search, repair))
            break;
    }
    for (size_t i = 0; !repair->is_over && i < repair->subjects.count; i++) {
        const Subject *subject = repair->subjects.items[i];
        repair->is_over = search->goal == VERIFY_TOGETHER && !is_independent(repair, &subject->accepted);
        if (!is_independent(repair, &subject->batch))
            return false;
    }
    for (size_t i = 0; !repair->is_over && i < repair->subjects.count; i++)
        PUSH(search->arena, repair->subjects.items[i]->batch, repair);
    return !repair->is_over;
}

// Cores that the wave leaves idle try the candidates that later waves are likely to, and leave the results in the
// cache.
static void add_rehearsals(Search *search, UnitList *trials) {
    Workspace *workspace = search->workspace;
    for (size_t ahead = 0; workspace->cache && ahead < MOST_TRIALS_OF_FINDING; ahead++) {
        FOR_EACH (repair, search->repairs) {
            size_t index = repair->next + ahead;
            if (repair->is_over || repair->subjects.count != 1 || index < repair->untried ||
                index >= repair->candidates.count || trials->count >= (size_t)workspace->options.jobs)
                continue;
            repair->untried = index + 1;
            DraftList drafts = {0};
            if (workspace_draft(workspace, &repair->candidates.items[index].edits, &drafts))
                PUSH(search->arena, *trials, workspace_trial(workspace, repair->subjects.items[0]->unit, &drafts));
        }
    }
}

static void run_trials(Search *search) {
    Workspace *workspace = search->workspace;
    WorkspaceUnits tried = {0};
    UnitList trials = {0};
    FOR_EACH (subject, search->subjects) {
        if (!subject->batch.count)
            continue;
        EditList edits = {0};
        FOR_EACH (repair, subject->batch) {
            FOR_EACH (edit, candidate_of(*repair)->edits)
                PUSH(search->arena, edits, *edit);
            if ((*repair)->untried <= (*repair)->next)
                (*repair)->untried = (*repair)->next + 1;
        }
        subject->drafts = (DraftList){0};
        workspace_draft(workspace, &edits, &subject->drafts);
        PUSH(search->arena, tried, subject->unit);
        PUSH(search->arena, trials, workspace_trial(workspace, subject->unit, &subject->drafts));
    }
    workspace_refresh(workspace, &tried);
    add_rehearsals(search, &trials);
    check_units(search->arena, &workspace->options, &trials, workspace->cache);
    for (size_t i = 0, next = 0; next < tried.count; i++) {
        Subject *subject = &search->subjects.items[i];
        if (!subject->batch.count)
            continue;
        const UnitResult *result = &trials.items[next++].result;
        subject->comparison = compare_results(search->arena, &subject->unit->unit.result, result, &subject->drafts);
        subject->last_microseconds = result->parse_microseconds + result->analysis_microseconds;
        subject->spent_microseconds += subject->last_microseconds;
        // A trial that passed a limit would do so again.
        subject->trials += result->failure || result->is_cut_short ? MOST_TRIALS_OF_FILE : 1;
    }
}

// Judging

typedef enum Outcome { MENDED, UNFINISHED, HARMFUL, UNCLEAR } Outcome;

// Whose doing is a change in this kernel? NULL if that cannot be told.
static const Repair *cause_in(const Subject *subject, const char *kernel) {
    FOR_EACH (repair, subject->batch)
        if (subject->batch.count == 1 || string_equals((*repair)->finding->kernel, kernel))
            return *repair;
    return NULL;
}

// Sets `left` to a finding that further edits would have to mend.
static Outcome outcome_in(const Subject *subject, const Repair *repair, const Finding **left) {
    const Comparison *comparison = &subject->comparison;
    if (comparison->is_broken)
        return subject->batch.count == 1 ? HARMFUL : UNCLEAR;
    FOR_EACH (kernel, comparison->less_covered)
        if (!cause_in(subject, *kernel) || cause_in(subject, *kernel) == repair)
            return cause_in(subject, *kernel) ? HARMFUL : UNCLEAR;
    *left = successor_of(subject, repair->finding);
    FOR_EACH (fresh, comparison->fresh) {
        const Repair *cause = cause_in(subject, (*fresh)->kernel);
        if (!cause)
            return UNCLEAR;
        if (cause != repair)
            continue;
        bool is_about_edit =
            points_at_insertion(*fresh, &subject->drafts) && !string_equals((*fresh)->rule, repair->finding->rule);
        if (is_about_edit || !(*fresh)->proposals.count)
            return HARMFUL;
        *left = *left ? *left : *fresh;
    }
    return *left ? UNFINISHED : MENDED;
}

// The candidate with a proposal for what it left, which is counted in the text of the whole batch.
static void extend(Search *search, Repair *repair, const Subject *subject, const Finding *left, const Proposal *more) {
    Arena *arena = search->arena;
    DraftList drafts = {0};
    FOR_EACH (draft, subject->drafts)
        PUSH(arena, drafts, *draft);
    if (!workspace_draft(search->workspace, &more->edits, &drafts))
        return;
    Proposal longer = *candidate_of(repair);
    EditList all = workspace_edits(search->workspace, &drafts);
    longer.edits = (EditList){0};
    FOR_EACH (edit, all) {
        bool is_own = true;
        FOR_EACH (other, subject->batch)
            is_own &= *other == repair || are_apart(&(EditList){edit, 1}, &candidate_of(*other)->edits);
        if (is_own)
            PUSH(arena, longer.edits, *edit);
    }
    longer.is_confined &= more->is_confined && string_equals(left->kernel, repair->finding->kernel);
    const char *remark = string_equals(left->rule, repair->finding->rule)
                             ? "; the edit does the like where else it is needed"
                             : arena_format(arena, "; the edit also mends the %s that lies behind this", left->rule);
    if (!strstr(longer.fix, remark))
        longer.fix = arena_format(arena, "%s%s", longer.fix, remark);
    PUSH(arena, repair->candidates, longer);
}

// Other findings that the edits remove get them too, so that one barrier is offered where one will do.
static void accept(Search *search, Repair *repair) {
    const Proposal *proposal = candidate_of(repair);
    DraftList drafts = {0};
    workspace_draft(search->workspace, &proposal->edits, &drafts);
    EditList edits = workspace_edits(search->workspace, &drafts);
    FOR_EACH (other, search->repairs) {
        bool is_seen = false, is_gone = true;
        FOR_EACH (subject, repair->subjects) {
            if (has_finding(*subject, other->finding)) {
                is_seen = true;
                is_gone &=
                    cause_in(*subject, other->finding->kernel) == repair && !successor_of(*subject, other->finding);
            }
        }
        if (other == repair || (is_seen && is_gone)) {
            other->finding->edits = edits;
            other->finding->fix = proposal->fix;
            other->is_over = true;
        }
    }
    FOR_EACH (subject, repair->subjects)
        PUSH(search->arena, (*subject)->accepted, repair);
}

// Returns whether to go on to the next candidate.
static bool judge(Search *search, Repair *repair) {
    Outcome worst = MENDED;
    const Subject *worst_subject = NULL;
    const Finding *worst_left = NULL;
    FOR_EACH (subject, repair->subjects) {
        const Finding *left = NULL;
        Outcome outcome = outcome_in(*subject, repair, &left);
        if (outcome > worst)
            worst = outcome, worst_subject = *subject, worst_left = left;
    }
    repair->trials++;
    if (worst == MENDED)
        accept(search, repair);
    else if (worst == UNCLEAR)
        candidate_of(repair)->is_confined = false;
    else if (worst == UNFINISHED && (!is_unaltered(repair->finding, worst_left, &worst_subject->drafts) ||
                                     !string_equals(repair->finding->kernel, worst_left->kernel)))
        for (size_t i = 0; i < worst_left->proposals.count && i < MOST_EXTENSIONS; i++)
            extend(search, repair, worst_subject, worst_left, &worst_left->proposals.items[i]);
    return worst == UNFINISHED || worst == HARMFUL;
}

static bool run_wave(Search *search) {
    FOR_EACH (subject, search->subjects)
        subject->batch.count = 0;
    RepairList tried = {0}, failed = {0};
    FOR_EACH (repair, search->repairs)
        if (schedule(search, repair))
            PUSH(search->arena, tried, repair);
    run_trials(search);
    FOR_EACH (repair, tried)
        if (judge(search, *repair))
            PUSH(search->arena, failed, *repair);
    FOR_EACH (repair, failed)
        (*repair)->next++;
    return tried.count;
}

void verify_proposals(Workspace *workspace, VerifyGoal goal, FindingList *findings) {
    Arena *arena = workspace->arena;
    Search search = {arena, workspace, goal};
    FOR_EACH (unit, workspace->units)
        PUSH(arena, search.subjects, (Subject){*unit});
    FOR_EACH (finding, *findings) {
        Repair repair = {finding};
        FOR_EACH (proposal, finding->proposals)
            PUSH(arena, repair.candidates, *proposal);
        PUSH(arena, search.repairs, repair);
    }
    while (run_wave(&search))
        continue;
}
