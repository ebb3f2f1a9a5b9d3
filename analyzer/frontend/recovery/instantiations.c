// Each instantiation is a line added to the end of the main file, which takes the kernel's address. An error belongs to
// the line at which its chain of instantiations starts.
#include "analyzer/frontend/recovery/instantiations.h"

#include "analyzer/base/path.h"
#include "analyzer/frontend/lower/lower.h"
#include "analyzer/frontend/parse/late_respelling.h"
#include "analyzer/frontend/recovery/problems.h"
#include "analyzer/frontend/recovery/template_arguments.h"
#include "analyzer/frontend/sources/respelling.h"

#include <string.h>

enum { MOST_GUESSES = 2, MOST_GUESSED_KERNELS = 40 };

// A kernel template, in tokens that outlive any rewriting of its file.
typedef struct Template {
    const Declaration *declaration;
    const Token *name;
    StringList namespaces;
    const char *path;
} Template;

struct Instantiation {
    Template kernel;
    const char *text;  // "scale<float, 128>"
    bool is_named;     // by the user
    const char *error; // the first that it caused in the last parse, or NULL
};

// Libraries spell the qualifier with macros, such as CUTLASS_GLOBAL.
static const Token *kernel_template_name(const Declaration *declaration) {
    const Token *head = declaration->body && token_is(declaration->first, "template")
                            ? token_skip_angles(declaration->first + 1)
                            : NULL;
    const Token *name = head && head > declaration->first + 3 && declaration->first == declaration->outermost
                            ? outline_function_name(head)
                            : NULL;
    for (const Token *at = head; name && at < name; at = token_skip(at))
        if (token_is_any(at, "__global__ __launch_bounds__") ||
            (token_is_capitals(at) &&
             (memmem(at->text, at->length, "GLOBAL", 6) || memmem(at->text, at->length, "KERNEL", 6))))
            return name;
    return NULL;
}

static void add(Instantiations *instantiations, Template kernel, const char *text, bool is_named) {
    Arena *arena = instantiations->sources->arena;
    PUSH(arena, instantiations->all,
         arena_copy(arena, &(Instantiation){kernel, text, is_named}, sizeof(Instantiation)));
}

static void add_guesses(Instantiations *instantiations, Template kernel) {
    Arena *arena = instantiations->sources->arena;
    TemplateParameters parameters = template_parameters(instantiations->sources, instantiations->neighbours,
                                                        kernel.declaration, instantiations->attempt);
    StringList lists = parameters.count ? template_arguments(arena, kernel.declaration, &parameters) : (StringList){0};
    FOR_EACH (list, lists)
        add(instantiations, kernel, arena_format(arena, "%s<%s>", token_string(arena, kernel.name), *list), false);
}

static void append_lines(Instantiations *instantiations) {
    Source *main = instantiations->sources->main;
    Text text = {.arena = instantiations->sources->arena};
    text_append_bytes(&text, main->text.bytes, main->text.length - instantiations->appended);
    size_t own_length = text.length;
    text_append(&text, "\n\n");
    instantiations->first_line = 1;
    for (size_t i = 0; i < text.length; i++)
        instantiations->first_line += text.bytes[i] == '\n';
    FOR_EACH (item, instantiations->all) {
        const StringList *namespaces = &(*item)->kernel.namespaces;
        FOR_EACH (name, *namespaces)
            text_format(&text, "namespace %s { ", *name);
        text_format(&text, "static auto " INSTANCE_NAME_MACRO " = &%s;", (*item)->text);
        for (size_t i = 0; i < namespaces->count; i++)
            text_append(&text, " }");
        text_append_char(&text, '\n');
    }
    instantiations->appended = text.length - own_length;
    main->text = (SourceText){text.bytes, text.length, true};
    main->tokens = NULL, main->outline = NULL;
}

static void add_named(Instantiations *instantiations, const char *text) {
    Sources *sources = instantiations->sources;
    StringList path = string_split(sources->arena, arena_strndup(sources->arena, text, strcspn(text, "<")), ": ");
    const char *wanted = path.count ? path.items[path.count - 1] : "<";
    FOR_EACH (source, sources->all) {
        if (!strstr((*source)->text.bytes, wanted))
            continue;
        FOR_EACH (declaration, *source_outline(sources, *source)) {
            const Token *name = kernel_template_name(declaration);
            if (name && token_is(name, wanted))
                add(instantiations,
                    (Template){declaration, name, namespaces_around(sources->arena, (*source)->tokens, name),
                               (*source)->path},
                    text, true);
        }
    }
}

static bool has_assertion(Arena *arena, const Declaration *kernel) {
    for (const Token *at = kernel->body; at < kernel->last; at++)
        if (at->kind == TOKEN_WORD && strcasestr(token_string(arena, at), "static_assert"))
            return true;
    return false;
}

// A header that is checked alone instantiates none of its own launchers. Guesses are then worth more than the template
// as written only if its assertions vouch for them and its bounds give the block.
static bool is_in_idle_launcher(Sources *sources, const Declaration *kernel, const Token *mention) {
    const Declaration *launcher = outline_at(source_outline(sources, sources->main), mention->text);
    bool has_bounds = false;
    for (const Token *at = kernel->first; at < kernel->body; at++)
        has_bounds |= token_is(at, "__launch_bounds__");
    return launcher && token_is(launcher->outermost, "template") && path_is_header(sources->main->path) && has_bounds &&
           has_assertion(sources->arena, kernel);
}

// A declaration, with `void` before it, is no mention.
static bool is_mentioned(const Instantiations *instantiations, const Declaration *kernel, const Token *name) {
    Sources *sources = instantiations->sources;
    FOR_EACH (item, instantiations->all)
        if (token_equals((*item)->kernel.name, name))
            return true;
    const char *word = token_string(sources->arena, name);
    FOR_EACH (source, sources->all) {
        const Tokens *tokens = strstr((*source)->text.bytes, word) ? source_tokens(sources, *source) : NULL;
        for (int list = 0; tokens && list < 2; list++)
            FOR_EACH (token, *(list ? &tokens->directives : &tokens->code))
                if (token != name && token_equals(token, name) && !token_is(token - 1, "void") &&
                    !(*source == sources->main && is_in_idle_launcher(sources, kernel, token)))
                    return true;
    }
    return false;
}

void instantiations_add(Instantiations *instantiations, const StringList *named, ParseReport *report) {
    Sources *sources = instantiations->sources;
    FOR_EACH (text, *named)
        add_named(instantiations, *text);
    int guessed = 0;
    FOR_EACH (declaration, *source_outline(sources, sources->main)) {
        const Token *name = guessed < MOST_GUESSED_KERNELS ? kernel_template_name(declaration) : NULL;
        if (!name || is_mentioned(instantiations, declaration, name))
            continue;
        guessed++;
        PUSH(sources->arena, report->searched_words, token_string(sources->arena, name));
        add_guesses(instantiations,
                    (Template){declaration, name, namespaces_around(sources->arena, sources->main->tokens, name),
                               sources->main->path});
    }
    if (instantiations->all.count)
        append_lines(instantiations);
}

void instantiations_judge(Instantiations *instantiations, Reading *reading) {
    Sources *sources = instantiations->sources;
    FOR_EACH (item, instantiations->all)
        (*item)->error = NULL;
    instantiations->problems = (Problems){0};
    size_t kept = 0;
    FOR_EACH (problem, reading->problems) {
        size_t index = problem->root_line - (size_t)instantiations->first_line;
        Instantiation *cause = index < instantiations->all.count ? instantiations->all.items[index] : NULL;
        if (cause && !cause->error &&
            (problem_loses_code(sources, problem) || string_starts_with(problem->message, "static assertion")))
            cause->error = problem->message;
        if (!cause || (cause->is_named && problem->is_in_instantiation))
            reading->problems.items[kept++] = *problem;
        if (cause)
            PUSH(sources->arena, instantiations->problems, *problem);
    }
    reading->problems.count = kept;
}

static bool has_guess(const Instantiations *instantiations, const Token *name, bool has_failed) {
    FOR_EACH (item, instantiations->all)
        if ((*item)->kernel.name == name && !(*item)->is_named && ((*item)->error != NULL) == has_failed)
            return true;
    return false;
}

bool instantiations_retry(Instantiations *instantiations) {
    // Some of what nvcc accepts and clang does not shows only in an instantiation.
    if (!instantiations->has_respelled && instantiations->problems.count &&
        respell_refused_code(instantiations->sources, &instantiations->problems))
        return instantiations->has_respelled = true;
    Instantiations before = *instantiations;
    bool has_changed = false;
    instantiations->all.items = NULL, instantiations->all.count = instantiations->all.capacity = 0;
    instantiations->attempt++;
    const Token *guessed = NULL;
    FOR_EACH (item, before.all) {
        const Instantiation *old = *item;
        Arena *arena = before.sources->arena;
        bool has_sound_sibling = has_guess(&before, old->kernel.name, false);
        // A kernel in an inactive branch is undeclared, whatever its arguments.
        bool is_kept =
            !old->error || old->is_named || (before.attempt >= MOST_GUESSES - 1 && !has_sound_sibling) ||
            strstr(old->error, arena_format(arena, "identifier '%s'", token_string(arena, old->kernel.name)));
        has_changed |= !is_kept;
        if (is_kept)
            PUSH(arena, instantiations->all, *item);
        else if (guessed != old->kernel.name && !has_sound_sibling)
            add_guesses(instantiations, old->kernel), guessed = old->kernel.name;
    }
    if (has_changed)
        append_lines(instantiations);
    return has_changed;
}

static bool is_template_of(const Template *kernel, const IrFunction *function) {
    const IrFunction *pattern = function->pattern ? function->pattern : function;
    return function->is_kernel && string_equals(pattern->position.file->path, kernel->path) &&
           pattern->position.line == kernel->name->line && token_is(kernel->name, pattern->name);
}

static void report_refusal(Arena *arena, const Instantiation *item, IrModule *module, ParseReport *report) {
    // Where the arguments pick no function, clang speaks only of the variable that was to hold its address.
    const char *error =
        strstr(item->error, INSTANTIATION_PREFIX) ? "the arguments do not fit the template" : item->error;
    const char *reason = arena_format(arena, "--instantiate '%s': %s", item->text, error);
    PUSH(arena, report->remarks, reason);
    FOR_EACH (function, module->functions)
        if (is_template_of(&item->kernel, *function))
            ((*function)->pattern ? (*function)->pattern : *function)->refused_instance = reason;
}

void instantiations_conclude(const Instantiations *instantiations, IrModule *module, ParseReport *report) {
    Arena *arena = instantiations->sources->arena;
    FOR_EACH (at, instantiations->all) {
        const Instantiation *item = *at;
        if (item->is_named) {
            PUSH(arena, report->instantiated, item->text);
            if (item->error)
                report_refusal(arena, item, module, report);
            continue;
        }
        bool has_failed = has_guess(instantiations, item->kernel.name, true), is_used = false;
        size_t kept = 0;
        FOR_EACH (function, module->functions) {
            bool is_guess = (*function)->pattern && is_template_of(&item->kernel, *function);
            if (is_guess && has_failed)
                continue;
            is_used |= is_guess;
            (*function)->is_arbitrary |= is_guess && !has_assertion(arena, item->kernel.declaration);
            module->functions.items[kept++] = *function;
        }
        module->functions.count = kept;
        if (is_used)
            PUSH(arena, report->remarks,
                 arena_format(arena, "nothing instantiates %s, so it is checked as %s (see --instantiate)",
                              token_string(arena, item->kernel.name), item->text));
    }
}
