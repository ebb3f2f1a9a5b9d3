// Finds a function's row and reads its words.
#include "analyzer/base/text.h"
#include "analyzer/model/knowledge/host_api_rows.h"

#include <fnmatch.h>
#include <stddef.h>

#define MATCHES_ANY(text, test, ...) matches_any((text), (test), (const char *const[]){__VA_ARGS__, NULL})

static bool matches_any(const char *text, bool (*test)(const char *, const char *), const char *const *patterns) {
    while (*patterns && !test(text, *patterns))
        patterns++;
    return *patterns;
}

bool is_gpu_api(const IrFunction *function) {
    // NCCL is no part of the toolkit, so its header may well come through -I.
    bool is_foreign = function->position.file->origin != IR_PROJECT || function->is_unresolved ||
                      string_ends_with(function->position.file->path, "/nccl.h");
    return function->role == IR_PLAIN_FUNCTION && is_foreign &&
           MATCHES_ANY(function->name, string_starts_with, "cuda", "cuMem", "cuLaunch", "cuStream", "cuEvent",
                       "cuGraph", "cuCtx", "cublas", "cufft", "curandGenerate", "nccl");
}

bool is_container_method(const IrFunction *function) {
    return MATCHES_ANY(function->qualified_name, string_starts_with, "std::vector::", "std::array::",
                       "std::unique_ptr::", "std::shared_ptr::", "std::__shared_ptr::", "std::__shared_ptr_access::");
}

bool is_per_thread_call(const Event *call) {
    return MATCHES_ANY(call->function->name, string_ends_with, "_ptds", "_ptsz");
}

// The toolkit's macros add suffixes for a version, for 64-bit sizes and for per-thread default streams.
static const char *plain_name(Arena *arena, const IrFunction *function) {
    const char *name = function->qualified_name;
    name += string_starts_with(name, "std::") ? strlen("std::") : 0;
    bool has_suffixes = string_starts_with(name, "cu") && !strchr(name, ':');
    return has_suffixes ? arena_strndup(arena, name, strcspn(name, "_")) : name;
}

static const ApiRow *find_row(const char *name) {
    enum { LONGEST_PATTERN = 63 };
    for (const ApiRow *row = host_api_rows; row->names; row++) {
        for (const char *word = row->names; *word; word += *word == ' ') {
            char pattern[LONGEST_PATTERN + 1] = {0};
            size_t length = strcspn(word, " ");
            if (*word == *name && !fnmatch(memcpy(pattern, word, length), name, 0))
                return row;
            word += length;
        }
    }
    return NULL;
}

static void note_place(Api *api, const char *word, int place) {
#define PLACE(member)                                                                                                  \
    {                                                                                                                  \
        #member, offsetof(Api, member)                                                                                 \
    }
    static const struct {
        const char *word;
        size_t offset;
    } members[] = {PLACE(result),        PLACE(target),       PLACE(source),          PLACE(size),
                   PLACE(rows),          PLACE(target_pitch), PLACE(source_pitch),    PLACE(target_offset),
                   PLACE(source_offset), PLACE(direction),    PLACE(copy_parameters), PLACE(fill_parameters),
                   PLACE(stream),        PLACE(event),        PLACE(flags),           PLACE(device),
                   PLACE(handle),        PLACE(graph),        PLACE(nodes),           PLACE(count)};
#undef PLACE
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (string_equals(word, members[i].word))
            ((ArgumentPlace *)api)[members[i].offset] = (ArgumentPlace)place;
    if (place > 0) {
        api->inputs |= (uint32_t)string_equals(word, "in") << (place - 1);
        api->outputs |= (uint32_t)string_equals(word, "out") << (place - 1);
    }
}

// A declaration that was made up during recovery has no default arguments.
static bool may_be_left_out(const char *word) {
    return MATCHES_ANY(word, string_equals, "-", "stream", "flags", "direction", "target_offset", "source_offset");
}

static Api read_row(Arena *arena, const ApiRow *row) {
    Api api = {row->effect, row->memory, row->direction, row->element_size};
    StringList words = string_split(arena, row->parameters, " ");
    int place = 1;
    for (size_t i = 0; i < words.count; i++) {
        if (string_equals(words.items[i], "...")) {
            place = (int)i + 1 - (int)words.count;
            continue;
        }
        if (place > 0 && !may_be_left_out(words.items[i]))
            api.least_arguments = (size_t)place;
        note_place(&api, words.items[i], place++);
    }
    return api;
}

// Libraries that may wait for the device, or for another thread or process that does, or call a lambda that does.
static bool may_wait(const IrFunction *function) {
    return (function->position.file->origin == IR_SYSTEM || is_gpu_api(function)) &&
           MATCHES_ANY(function->qualified_name, string_starts_with, "cu", "nccl", "npp", "nvshmem", "MPI_", "pthread_",
                       "sem_", "std::thread", "std::function", "std::future", "std::condition_variable", "std::atomic",
                       "std::__atomic", "std::for_each", "std::all_of", "std::any_of",
                       "at::", "c10::cuda::", "torch::", "rmm::", "raft::");
}

static Api describe(TraceContext *context, IrFunction *function) {
    Arena *arena = context->module->arena;
    if (function->position.file->origin == IR_PROJECT && !function->is_unresolved && !is_gpu_api(function) &&
        !string_starts_with(function->name, "operator "))
        return (Api){function->body && !host_function_uses_cuda(context, function) ? EFFECT_NONE : EFFECT_UNSEEN};
    const ApiRow *row = find_row(plain_name(arena, function));
    if (row) {
        Api api = read_row(arena, row);
        api.returns_status = string_starts_with(row->names, "cu") || string_starts_with(row->names, "nccl");
        return api;
    }
    if (is_container_method(function))
        return (Api){EFFECT_CONTAINER, .least_arguments = 1};
    bool is_unseen = function->is_unresolved ? !string_starts_with(function->name, "__builtin_") : may_wait(function);
    return (Api){is_unseen ? EFFECT_UNSEEN : EFFECT_NONE};
}

const Api *api_of(TraceContext *context, const Event *call) {
    static const Api unseen = {EFFECT_UNSEEN};
    // The stand-in for a call through a pointer has no name, and does not outlive its trace.
    if (!call->function->qualified_name[0])
        return &unseen;
    Arena *arena = context->module->arena;
    const Api *api = map_get_pointer(&context->host_apis, call->function);
    if (!api) {
        Api described = describe(context, call->function);
        map_put_pointer(arena, &context->host_apis, call->function,
                        api = arena_copy(arena, &described, sizeof described));
    }
    return call->arguments.count >= api->least_arguments ? api : &unseen;
}
