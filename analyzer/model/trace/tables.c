// Constant functions that are too large to follow with unknown template arguments, as tables of tuning values are.
// The result of such a call is one more unknown constant.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/builder.h"

enum { MOST_TABLE_STEPS = 400 };

static bool has_only_constant_arguments(const Call *call) {
    bool has_unknown = false;
    FOR_EACH (argument, call->arguments) {
        const Term *value = term_without_conversions(*argument);
        if (!value->is_compile_time && !term_is_constant(value))
            return false;
        has_unknown |= value->is_compile_time;
    }
    return has_unknown && call->function->result->kind != IR_VOID;
}

static Term *unknown_entry(Builder *builder, const Call *call) {
    Text name = {.arena = builder->context->module->arena};
    text_append(&name, call->function->name);
    FOR_EACH (argument, call->arguments) {
        const Term *value = term_without_conversions(*argument);
        text_append(&name, argument == call->arguments.items ? "(" : ", ");
        if (term_is_constant(value))
            text_format(&name, "%lld", (long long)value->value);
        else
            text_append(&name, value->name);
    }
    text_append_char(&name, ')');
    return unknown_constant(builder, text_string(&name), call->result);
}

Term *unknown_constant(Builder *builder, const char *name, Shape shape) {
    TraceContext *context = builder->context;
    void **identity = map_slot(context->module->arena, &context->symbols, name, strlen(name));
    if (!*identity)
        *identity = (void *)name;
    Term *input = term_input(builder->terms, shape.form == FORM_BYTES ? shape : SHAPE_INT, *identity, name);
    input->is_compile_time = shape.form != FORM_BYTES;
    return term_convert(builder->terms, shape, input);
}

Term *inline_or_look_up(Builder *builder, const Call *call) {
    TraceContext *context = builder->context;
    if (!has_only_constant_arguments(call))
        return inline_call(builder, call);
    if (!map_get_pointer(&context->is_table, call->function)) {
        int64_t steps = builder->steps;
        size_t events = builder->trace->events.count;
        Term *result = inline_call(builder, call);
        if (builder->steps - steps <= MOST_TABLE_STEPS || builder->trace->events.count > events)
            return result;
        map_put_pointer(context->module->arena, &context->is_table, call->function, call->function);
    }
    return unknown_entry(builder, call);
}
