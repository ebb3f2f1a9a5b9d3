// Builds findings out of the model's sites.
#include "rules/rule.h"

enum { MOST_RELATED = 40 };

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

static Place place_of(Reporter *reporter, IrPosition position, const char *note) {
    return (Place){arena_strdup(reporter->arena, position.file->path),
                   (int)position.line,
                   (int)position.column,
                   (int)position.end_line,
                   (int)position.end_column,
                   note};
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

Finding *report(Reporter *reporter, Severity severity, Site site, const char *subject, const char *format, ...) {
    Arena *arena = reporter->arena;
    const Frame *root = site.frame;
    while (root->caller)
        root = root->caller;
    Finding *finding = NEW(arena, Finding);
    *finding = (Finding){"",
                         reporter->rule->id,
                         severity,
                         place_of(reporter, site.position, ""),
                         .function = arena_strdup(arena, site.frame->function->name),
                         .kernel = arena_strdup(arena, root->function->name),
                         .anchor = arena_strdup(arena, subject),
                         .witness = "",
                         .fix = "",
                         .actors = {"", ""}};
    FORMATTED(reporter, format, finding->message);
    add_calls(reporter, finding, site.frame);

    uintptr_t key[] = {(uintptr_t)reporter->rule, (uintptr_t)site.position.file, site.position.offset};
    Finding **known = (Finding **)map_slot(arena, &reporter->finding_at, key, sizeof key);
    if (!*known) {
        *known = finding;
        if (site.position.file->origin == IR_PROJECT)
            PUSH(arena, reporter->findings, finding);
    } else if ((*known)->severity < severity) {
        **known = *finding;
        return *known;
    } else if ((*known)->severity == severity)
        add_calls(reporter, *known, site.frame);
    return finding;
}

bool is_reported(const Reporter *reporter, const Rule *rule, Site site, Severity severity) {
    uintptr_t key[] = {(uintptr_t)rule, (uintptr_t)site.position.file, site.position.offset};
    const Finding *known = map_get(&reporter->finding_at, key, sizeof key);
    return known && known->severity >= severity;
}

void point_at(Reporter *reporter, Finding *finding, Site site, const char *format, ...) {
    const char *note;
    FORMATTED(reporter, format, note);
    if (is_at(&finding->place, site.position) && !finding->place.note[0])
        finding->place.note = note;
    add_calls(reporter, finding, site.frame);
    add_place(reporter, finding, site.position, note, false);
}

void add_step(Reporter *reporter, Finding *finding, int actor, const Site *site, const char *format, ...) {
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
                           witness->doubt ? "; but " : "", witness->doubt ? witness->doubt : "");
}
