#include "analyzer/cli/run/result_codec.h"

// A field that is added to one of these records needs a line below, or it is lost on its way from the worker.
_Static_assert(sizeof(void *) != 8 ||
                   sizeof(Finding) + sizeof(Step) + sizeof(KernelCoverage) + sizeof(ParseReport) == 632,
               "a record has changed: update its function in this file, then this sum");

static void codec_place(Codec *codec, Place *place) {
    CODEC_VALUE(codec, place->line);
    CODEC_VALUE(codec, place->column);
    CODEC_VALUE(codec, place->end_line);
    CODEC_VALUE(codec, place->end_column);
    CODEC_VALUE(codec, place->is_call);
    codec_string(codec, &place->path);
    codec_string(codec, &place->note);
}

static void codec_step(Codec *codec, Step *step) {
    CODEC_VALUE(codec, step->actor);
    CODEC_VALUE(codec, step->line);
    CODEC_VALUE(codec, step->is_blocked);
    codec_string(codec, &step->path);
    codec_string(codec, &step->action);
}

static void codec_edit(Codec *codec, Edit *edit) {
    CODEC_VALUE(codec, edit->line);
    CODEC_VALUE(codec, edit->column);
    CODEC_VALUE(codec, edit->end_line);
    CODEC_VALUE(codec, edit->end_column);
    codec_string(codec, &edit->path);
    codec_string(codec, &edit->text);
}

static void codec_proposal(Codec *codec, Proposal *proposal) {
    CODEC_VALUE(codec, proposal->is_confined);
    codec_string(codec, &proposal->fix);
    CODEC_VECTOR(codec, proposal->edits, codec_edit);
}

static void codec_mark(Codec *codec, Mark *mark) {
    CODEC_VALUE(codec, mark->severity);
    CODEC_VALUE(codec, mark->traits);
    codec_string(codec, &mark->kernel);
    codec_string(codec, &mark->kernel_path);
    codec_place(codec, &mark->first);
    codec_place(codec, &mark->second);
}

static void codec_finding(Codec *codec, Finding *finding) {
    CODEC_VALUE(codec, finding->severity);
    const char **strings[] = {&finding->id,        &finding->rule,     &finding->function, &finding->kernel,
                              &finding->anchor,    &finding->message,  &finding->witness,  &finding->fix,
                              &finding->actors[0], &finding->actors[1]};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        codec_string(codec, strings[i]);
    codec_place(codec, &finding->place);
    CODEC_VALUE(codec, finding->follows_at_source);
    codec_string(codec, &finding->variant);
    codec_string(codec, &finding->wrapper);
    codec_place(codec, &finding->in_wrapper);
    CODEC_VECTOR(codec, finding->marks, codec_mark);
    CODEC_VECTOR(codec, finding->related, codec_place);
    CODEC_VECTOR(codec, finding->steps, codec_step);
    CODEC_VECTOR(codec, finding->edits, codec_edit);
    CODEC_VECTOR(codec, finding->proposals, codec_proposal);
}

static void codec_kernel(Codec *codec, KernelCoverage *kernel) {
    CODEC_VALUE(codec, kernel->line);
    CODEC_VALUE(codec, kernel->coverage);
    CODEC_VALUE(codec, kernel->cause);
    CODEC_VALUE(codec, kernel->is_unused);
    codec_string(codec, &kernel->name);
    codec_string(codec, &kernel->path);
    codec_string(codec, &kernel->reason);
}

static void codec_host_gap(Codec *codec, HostGap *gap) {
    CODEC_VALUE(codec, gap->line);
    CODEC_VALUE(codec, gap->cause);
    codec_string(codec, &gap->path);
    codec_string(codec, &gap->reason);
}

void codec_kernel_place(Codec *codec, KernelPlace *place) {
    CODEC_VALUE(codec, place->line);
    codec_string(codec, &place->path);
}

static void codec_deferral(Codec *codec, Deferral *deferral) {
    CODEC_VALUE(codec, deferral->target);
    codec_kernel_place(codec, &deferral->kernel);
}

void codec_result(Codec *codec, UnitResult *result) {
    codec_string(codec, &result->failure);
    CODEC_VECTOR(codec, result->results.findings, codec_finding);
    CODEC_VECTOR(codec, result->results.kernels, codec_kernel);
    CODEC_VECTOR(codec, result->results.host_gaps, codec_host_gap);
    codec_strings(codec, &result->report.files_read);
    codec_strings(codec, &result->report.files_absent);
    codec_strings(codec, &result->report.project_files);
    codec_strings(codec, &result->report.missing_headers);
    codec_strings(codec, &result->report.remarks);
    codec_strings(codec, &result->report.searched_names);
    codec_strings(codec, &result->report.instantiated);
    codec_strings(codec, &result->report.searched_words);
    CODEC_VALUE(codec, result->report.neighbours_stamp);
    CODEC_VALUE(codec, result->report.neighbours_digest);
    CODEC_VALUE(codec, result->report.trouble);
    CODEC_VECTOR(codec, result->deferrals, codec_deferral);
    CODEC_VALUE(codec, result->is_cut_short);
    codec_string(codec, &result->ir);
    CODEC_VALUE(codec, result->parse_microseconds);
    CODEC_VALUE(codec, result->analysis_microseconds);
    CODEC_VALUE(codec, result->peak_kibibytes);
    CODEC_VALUE(codec, result->kernels_recalled);
}

UnitResult codec_compact_copy(Arena *arena, UnitResult result) {
    result.report.files_read = result.report.files_absent = (StringList){0};
    Arena *scratch = arena_create();
    Codec writer = codec_writer(scratch);
    codec_result(&writer, &result);
    Text bytes = codec_seal(&writer);
    bytes.bytes = arena_copy(arena, bytes.bytes, bytes.length);
    arena_destroy(scratch);
    Codec reader = codec_reader(arena, &bytes);
    codec_result(&reader, &result);
    return result;
}
