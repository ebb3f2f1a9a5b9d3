// Builds findings out of the model's sites.
#include "rules/marks.h"
#include "rules/wrappers.h"

enum { MOST_RELATED = 40 };

// What report() hands out.
typedef struct Draft {
    Finding finding;
    Finding *kept; // the first report of the place, which gathers the marks of all
    Site site;
    const Frame *root;
    size_t first_mark; // in `kept`
    bool has_pairs;
} Draft;

#define FORMATTED(reporter, format, text)                                                                              \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        (text) = arena_vformat((reporter)->arena, (format), arguments);                                                \
        va_end(arguments);                                                                                             \
    } while (0)

const char *say(Reporter *reporter, const char *format, ...) {
    const char *text;
    FORMATTED(reporter, format, text);
    return text;
}

static bool is_at(const Place *place, IrPosition position) {
    return place->line == (int)position.line && place->column == (int)position.column &&
           !strcmp(place->path, position.file->path);
}

static void add_place(Reporter *reporter, Finding *finding, IrPosition position, const char *note, bool is_call) {
    if (position.file->origin != IR_PROJECT || finding->related.count >= MOST_RELATED ||
        is_at(&finding->place, position))
        return;
    FOR_EACH (known, finding->related)
        if (is_at(known, position))
            return;
    Place place = place_of(reporter, position, note);
    place.is_call = is_call;
    PUSH(reporter->arena, finding->related, place);
}

static void add_calls(Reporter *reporter, Finding *finding, const Frame *frame) {
    if (!frame->caller)
        return;
    add_calls(reporter, finding, frame->caller);
    const char *callee = frame->function->role == IR_LAMBDA ? "a lambda" : say(reporter, "'%s'", frame->function->name);
    add_place(reporter, finding, frame->call, say(reporter, "'%s' calls %s", frame->caller->function->name, callee),
              true);
}

static const Frame *root_of(const Frame *frame) {
    while (frame->caller)
        frame = frame->caller;
    return frame;
}

static void mark_site(Reporter *reporter, const Draft *draft, Site site) {
    if (!draft->has_pairs && site.position.file->origin == IR_PROJECT)
        add_mark(reporter, draft->kept, draft->finding.severity, draft->finding.rule, draft->root, &site, 1);
}

// All the code of a macro stands at its use, which may define several kernels, or touch several variables of one.
static const char *variant_of(Reporter *reporter, Site site, const char *subject) {
    if (!is_macro_use(reporter, site.position))
        return "";
    const char *variable = strrchr(subject, ' ') ? strrchr(subject, ' ') + 1 : subject;
    return say(reporter, "%s %s", site.frame->function->qualified_name, site.frame->caller ? "" : variable);
}

// Returns the most severe finding of the rule at that position before this one, or NULL.
static const Finding *note_at(Reporter *reporter, Map *findings, IrPosition position, const Finding *finding) {
    uintptr_t key[] = {(uintptr_t)reporter->rule, (uintptr_t)position.file, position.offset};
    const Finding **slot = (const Finding **)map_slot(reporter->arena, findings, key, sizeof key), *before = *slot;
    if (!before || before->severity < finding->severity)
        *slot = finding;
    return before;
}

static Draft *new_draft(Reporter *reporter, Severity severity, Site source, Site site, const char *subject) {
    Arena *arena = reporter->arena;
    Draft *draft = NEW(arena, Draft);
    *draft = (Draft){{"", reporter->rule->id, severity, place_of(reporter, site.position, ""),
                      .function = arena_strdup(arena, site.frame->function->name),
                      .kernel = arena_strdup(arena, root_of(site.frame)->function->name),
                      .anchor = arena_strdup(arena, subject), .variant = variant_of(reporter, site, subject),
                      .witness = "", .fix = "", .actors = {"", ""}},
                     .site = site,
                     .root = root_of(site.frame)};
    Finding *finding = &draft->finding;
    if (site.frame != source.frame) {
        finding->wrapper = arena_strdup(arena, source.frame->function->name);
        finding->in_wrapper = place_of(reporter, source.position, "");
    }
    note_at(reporter, &reporter->finding_at, site.position, finding);
    const Finding *earlier = note_at(reporter, &reporter->finding_from, source.position, finding);
    finding->follows_at_source = earlier && earlier->severity >= severity;
    return draft;
}

Finding *report_in_caller(Reporter *reporter, Severity severity, Site source, const Frame *caller, const char *subject,
                          const char *message) {
    Site site = site_outside_wrappers(site_in_caller(source, caller));
    Draft *draft = new_draft(reporter, severity, source, site, subject);
    Finding *finding = &draft->finding;
    finding->message = message;
    add_calls(reporter, finding, site.frame);

    const char *key = say(reporter, "%s %p %u %s", finding->rule, (const void *)site.position.file,
                          site.position.offset, finding->variant);
    Draft *first = map_get_string(&reporter->first_reports, key);
    if (!first) {
        map_put_string(reporter->arena, &reporter->first_reports, key, first = draft);
        if (site.position.file->origin == IR_PROJECT)
            PUSH(reporter->arena, reporter->findings, finding);
    }
    draft->kept = &first->finding;
    draft->first_mark = first->finding.marks.count;
    if (first->finding.severity < severity) {
        finding->marks = first->finding.marks;
        *first = *draft;
        draft = first;
    } else if (first->finding.severity == severity) {
        add_calls(reporter, draft->kept, site.frame);
    }
    mark_site(reporter, draft, site);
    return &draft->finding;
}

Finding *report(Reporter *reporter, Severity severity, Site site, const char *subject, const char *format, ...) {
    const char *message;
    FORMATTED(reporter, format, message);
    return report_in_caller(reporter, severity, site, site.frame, subject, message);
}

bool is_reported(const Reporter *reporter, const Rule *rule, Site site, Severity severity) {
    site = site_outside_wrappers(site);
    uintptr_t key[] = {(uintptr_t)rule, (uintptr_t)site.position.file, site.position.offset};
    const Finding *known = map_get(&reporter->finding_at, key, sizeof key);
    return known && known->severity >= severity;
}

void point_at(Reporter *reporter, Finding *finding, Site site, const char *format, ...) {
    const char *note;
    FORMATTED(reporter, format, note);
    site = site_outside_wrappers(site);
    if (is_at(&finding->place, site.position) && !finding->place.note[0])
        finding->place.note = note;
    add_calls(reporter, finding, site.frame);
    add_place(reporter, finding, site.position, note, false);
    mark_site(reporter, (Draft *)finding, site);
}

void point_into_wrapper(Reporter *reporter, Finding *finding, Site site, const char *note) {
    if (site_outside_wrappers(site).frame != site.frame)
        add_place(reporter, finding, site.position, note, false);
}

void add_pair(Reporter *reporter, Finding *finding, Severity severity, const Event *first, const Event *second) {
    Draft *draft = (Draft *)finding;
    if (!draft->has_pairs)
        draft->kept->marks.count = draft->first_mark;
    draft->has_pairs = true;
    // Not the rule: a barrier that is added can leave of a shared-race only what is an implicit-warp-sync.
    const char *kind = say(reporter, "%c%c", event_writes(first) ? 'w' : 'r', event_writes(second) ? 'w' : 'r');
    Site sites[] = {site_outside_wrappers(first->site), site_outside_wrappers(second->site)};
    add_mark(reporter, draft->kept, severity, kind, draft->root, sites, COUNT_OF(sites));
}

void blame_function_if_own(Reporter *reporter, Finding *finding, const IrVariable *variable) {
    Draft *draft = (Draft *)finding;
    if (!body_holds(reporter, draft->site.frame->function, variable->position))
        return;
    draft->kept->marks.count = draft->first_mark;
    draft->root = draft->site.frame;
    mark_site(reporter, draft, draft->site);
}

void add_step(Reporter *reporter, Finding *finding, int actor, const Site *site, const char *format, ...) {
    Site shown = site ? site_outside_wrappers(*site) : (Site){0};
    site = site ? &shown : NULL;
    Step step = {actor, .line = site ? (int)site->position.line : 0};
    step.path = step.line ? arena_strdup(reporter->arena, site->position.file->path) : NULL;
    FORMATTED(reporter, format, step.action);
    PUSH(reporter->arena, finding->steps, step);
}

void set_witness(Reporter *reporter, Finding *finding, const Witness *witness, const char *format, ...) {
    const char *text;
    FORMATTED(reporter, format, text);
    finding->actors[0] = name_thread(reporter, witness, 0);
    finding->actors[1] = name_thread(reporter, witness, 1);
    finding->witness = say(reporter, "with %s, %s%s%s", name_launch(reporter, witness), text,
                           witness->doubts ? "; but " : "", doubts_text(reporter->arena, witness->doubts));
}
