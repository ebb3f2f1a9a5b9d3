#include "analyzer/cli/run/unit.h"

#include "analyzer/model/kernel.h"
#include "analyzer/model/trace/print.h"
#include "rules/registry.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static int64_t processor_microseconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static void print_traces(const Options *options, IrModule *module, FILE *out) {
    Program *program = program_build(module, options->block_dim, options->grid_dim);
    FOR_EACH (kernel, program->kernels)
        trace_print((*kernel)->trace, out);
    FOR_EACH (host, program->hosts)
        trace_print(*host, out);
    program_destroy(program);
}

static const char *printed_module(Arena *arena, const Options *options, IrModule *module) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return "";
    if (options->dump_trace)
        print_traces(options, module, stream);
    else
        ir_print_module(module, stream);
    (void)fclose(stream);
    const char *text = arena_strndup(arena, bytes, size);
    free(bytes);
    return text;
}

static void check_module(Arena *arena, const Options *options, IrModule *module, Results *results) {
    CheckSettings settings = {.rules = options->rules};
    memcpy(settings.block_dim, options->block_dim, sizeof settings.block_dim);
    memcpy(settings.grid_dim, options->grid_dim, sizeof settings.grid_dim);
    rules_check_module(arena, module, &settings, results);
}

ParsedUnit *unit_analyse(Arena *arena, const Options *options, const ParseRequest *request, UnitResult *result) {
    int64_t started = processor_microseconds();
    const char *error = NULL;
    ParsedUnit *parsed = frontend_parse(arena, request, &result->report, &error);
    result->parse_microseconds = processor_microseconds() - started;
    if (!parsed)
        result->failure = error;
    else if (options->dump_ir)
        result->ir = printed_module(arena, options, frontend_module(parsed));
    else
        check_module(arena, options, frontend_module(parsed), &result->results);
    result->analysis_microseconds = processor_microseconds() - started - result->parse_microseconds;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    result->peak_kibibytes = usage.ru_maxrss;
    return parsed;
}
