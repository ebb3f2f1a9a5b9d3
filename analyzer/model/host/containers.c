// Standard containers and smart pointers. Their elements are a buffer, which any call that could move them replaces.
#include "analyzer/base/text.h"
#include "analyzer/model/host/call.h"

typedef struct Container {
    Term *elements; // NULL until they are asked for
    // A vector that began empty and has only been pushed to, as lists of streams and of graph nodes are.
    bool is_listed;
    TermList listed;
} Container;

static Container *container_at(HostRun *run, Term *object) {
    Container *container = map_get_pointer(&run->container_of, object);
    if (!container)
        map_put_pointer(run->arena, &run->container_of, object, container = NEW(run->arena, Container));
    return container;
}

void forget_container_sizes(const HostCall *call) {
    for (size_t i = 0; i < call->event->arguments.count && call->run->container_of.count; i++) {
        const Term *argument = call->event->arguments.items[i];
        if (argument->shape.form != FORM_POINTER || (i < 64 && call->event->function->read_only_parameters >> i & 1))
            continue;
        Container *container = map_get_pointer(&call->run->container_of, given(call, (int)i + 1));
        if (container)
            container->is_listed = false;
    }
}

// The trace gives a const method's result a term of its own, which is the event's value.
static void give(const HostCall *call, Term *result) {
    call->outcome->returned = result;
    Term *term = call->event->value;
    if (term && term->shape.form != FORM_BYTES)
        bind_term(call->run, term, result ? term_convert(&call->run->terms, term->shape, result) : NULL);
}

static void access_element(const HostCall *call, Container *container, Term *index) {
    HostRun *run = call->run;
    Terms *terms = &run->terms;
    const IrType *result = call->event->function->result;
    if (!result || result->kind != IR_POINTER || !index)
        return;
    if (!container->elements) {
        container->elements = fresh_result(run, call->event, SHAPE_POINTER);
        note_elements(run, given(call, 1), container->elements, result->element);
        const Term *object = argument_at(call->event, 1);
        Buffer *buffer = buffer_at(run, container->elements);
        buffer->container = object->field ? object->field->name : name_of_pointer(object);
        // Any other allocator may hand out pinned memory.
        if (call->event->type && call->event->type->uses_std_allocator)
            buffer->memory = MEMORY_PAGEABLE;
        for (size_t i = 0; container->is_listed && result->element->kind == IR_POINTER && i < container->listed.count;
             i++)
            note_store(run, term_offset(terms, container->elements, SHAPE_POINTER.size * (int64_t)i),
                       container->listed.items[i]);
    }
    Term *offset = term_binary(terms, OP_MULTIPLY, SHAPE_LONG, term_convert(terms, SHAPE_LONG, index),
                               term_constant(terms, SHAPE_LONG, result->element->size));
    give(call, term_binary(terms, OP_ADD, SHAPE_POINTER, container->elements, offset));
}

static bool is_named(const IrFunction *method, const char *const *names) {
    while (*names && !string_equals(method->name, *names))
        names++;
    return *names;
}

#define IS_NAMED(method, ...) is_named((method), (const char *const[]){__VA_ARGS__, NULL})

static void change_container(const HostCall *call, Container *container) {
    HostRun *run = call->run;
    const IrFunction *method = call->event->function;
    bool is_vector = string_starts_with(method->qualified_name, "std::vector::");
    size_t count = call->event->arguments.count;
    Term *argument = given(call, 2);
    if (IS_NAMED(method, "push_back", "emplace_back") && count == 2 && container->is_listed) {
        // What was stored through the elements since they were listed stays.
        for (size_t i = 0; container->elements && i < container->listed.count; i++)
            container->listed.items[i] = recall(
                run, term_offset(&run->terms, container->elements, SHAPE_POINTER.size * (int64_t)i), SHAPE_POINTER);
        PUSH(run->arena, container->listed, argument);
        container->elements = NULL;
    } else if (IS_NAMED(method, "reserve") && container->is_listed && !container->elements)
        return;
    else if (!is_vector && method->role == IR_CONSTRUCTOR && count >= 2 && argument->base == argument &&
             argument->kind == TERM_RESULT)
        *container = (Container){argument};
    else
        *container = (Container){.is_listed = is_vector && IS_NAMED(method, "clear")};
}

// A default constructor leaves no call. What it leaves in a local, which is the event's `expected`, rests on nothing.
static bool is_new_vector(const HostCall *call) {
    const IrFunction *method = call->event->function;
    return call->event->expected && string_starts_with(method->qualified_name, "std::vector::") &&
           IS_NAMED(method, "push_back", "emplace_back", "reserve") &&
           !(call->event->expected->depends_on & (ON_EVENT | ON_INPUT)) &&
           !(value_of(call->run, call->event->expected)->depends_on & (ON_EVENT | ON_INPUT | ON_GUESS));
}

// As `vector(first, first + count)` and `insert(end, first, first + count)` do.
static void read_given_range(const HostCall *call) {
    int count = (int)call->event->arguments.count;
    for (int place = 2; place < count; place++) {
        const Term *first = argument_at(call->event, place), *end = argument_at(call->event, place + 1);
        if (first->base && first != end && first->base == end->base)
            use_on_host(&(HostCall){call->run, call->event, &(Api){EFFECT_HOST_USE, .source = (ArgumentPlace)place},
                                    call->outcome});
    }
}

void call_container(const HostCall *call) {
    HostRun *run = call->run;
    const IrFunction *method = call->event->function;
    Container *container = container_at(run, given(call, 1));
    Term *zero = term_constant(&run->terms, SHAPE_LONG, 0);
    if (method->role == IR_CONSTRUCTOR || IS_NAMED(method, "assign", "insert"))
        read_given_range(call);
    if (is_new_vector(call))
        *container = (Container){.is_listed = true};
    if (IS_NAMED(method, "operator[]", "at"))
        access_element(call, container, given(call, 2));
    else if (IS_NAMED(method, "data", "get", "front", "operator->", "operator*"))
        access_element(call, container, zero);
    else if (IS_NAMED(method, "size"))
        give(call,
             container->is_listed ? term_constant(&run->terms, SHAPE_LONG, (int64_t)container->listed.count) : NULL);
    else if (!(method->read_only_parameters & 1) && !IS_NAMED(method, "begin", "end", "back")) {
        // A move or a swap changes its other argument too.
        bool is_listed = container->is_listed;
        forget_container_sizes(call);
        container->is_listed = is_listed;
        change_container(call, container);
    }
}
