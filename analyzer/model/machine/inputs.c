// Makes up what the code does not say: parameters, missing constants and the contents of memory.
#include "analyzer/model/knowledge/guesses.h"
#include "analyzer/model/machine/machine.h"

const Setting *find_setting(const SettingList *settings, const Term *term) {
    FOR_EACH (setting, *settings)
        if (setting->term == term)
            return setting;
    return NULL;
}

int64_t arbitrary_value(Shape shape, uint64_t seed) {
    // Most real numbers lie between -1.5 and 2.5, and a quarter are a thousand times as large.
    static const double scales[] = {0x1p-4, 0x1p-14, 0x1p-14, 0x1p-14};
    uint64_t hash = hash_pair(seed, 0);
    if (shape.form == FORM_FLOAT)
        return bits_of_real((double)((int32_t)(hash >> 40 & 0xffff) - 24576) * scales[hash >> 32 & 3]);
    if (shape.form == FORM_POINTER)
        return global_window(hash | 1 << 21);
    if (shape.form == FORM_BOOL)
        return (int64_t)(hash >> 20 & 1);
    return shape.form == FORM_BYTES ? (int64_t)(hash >> 2) : wrap_to_shape(shape, (hash >> 37) + (1 << 27));
}

int64_t make_up_data(const Machine *machine, Shape shape, int64_t address) {
    enum { RISE = 45 };
    uint64_t seed = hash_pair((uint64_t)address, machine->scenario->style);
    if (shape.form == FORM_BYTES)
        return address;
    if (!shape_is_integer(shape))
        return arbitrary_value(shape, seed);
    if (machine->scenario->style == STYLE_ROUND)
        return (int64_t)(seed % SMALL_DATA);
    int64_t element = (int64_t)((uint64_t)offset_in_window(address) / (uint64_t)shape.size % (1 << 20));
    // Some warps find nothing but zeros, so that a vote on data comes out both ways.
    if (machine->scenario->style == STYLE_MIXED && element / WARP % 4 == 1)
        return 0;
    int64_t choices[] = {machine->magnitude * 3 + RISE * (element + 1),
                         -1,
                         0,
                         1,
                         (int64_t)(seed >> 8 & 63),
                         (int64_t)(seed >> 8 & 1023)};
    return wrap_to_shape(shape,
                         (uint64_t)choices[machine->scenario->style == STYLE_RAGGED ? 0 : seed % COUNT_OF(choices)]);
}

// Inputs are numbered as they are first needed.
static int64_t number_of_input(Machine *machine, const Term *input) {
    void **slot = map_slot(machine->arena, &machine->input_numbers, (const void *)&input, sizeof input);
    if (!*slot) {
        int64_t number = (int64_t)machine->input_numbers.count - 1;
        *slot = arena_copy(machine->arena, &number, sizeof number);
        PUSH(machine->arena, machine->inputs, input);
    }
    return *(int64_t *)*slot;
}

static int64_t plausible_size(const Machine *machine, const Term *input, int64_t number) {
    Style style = machine->scenario->style;
    int64_t unit = machine->magnitude;
    // Sizes that were made to fit an array are all the same, and no larger in any style.
    static const int64_t shortfall[STYLE_COUNT] = {[STYLE_RAGGED] = 3, [STYLE_MIXED] = 4};
    if (machine->scenario->shrinks)
        return input->is_compile_time || unit < WARP ? unit : unit - shortfall[style];
    if (input->is_compile_time)
        return style == STYLE_ROUND ? unit : 2 * unit;
    if (style == STYLE_RAGGED)
        return 3 * unit + 5 + 2 * (input->id % 13);
    return style == STYLE_ROUND ? 4 * unit : 2 * unit + (int64_t)WARP * (24 - number % 24);
}

// Every project has its own name for the one constant that is never anything else.
bool is_warp_size(const Term *input) {
    return input->is_compile_time && name_is_warp_size(input->name);
}

// `if constexpr (GROUP == 1)` says that 1 is an ordinary value for that parameter.
static bool is_named_value(const Machine *machine, const Term *input, int64_t value) {
    FOR_EACH (test, machine->plan.parameter_tests)
        if (term_without_conversions((*test)->operands[0]) == input && (*test)->operands[1]->value == value)
            return true;
    return false;
}

void evaluate_input(Machine *machine, const Term *input, Lanes *lanes) {
    const Setting *setting = find_setting(&machine->settings, input);
    int64_t number = number_of_input(machine, input), value = arbitrary_value(input->shape, input->id);
    Taint taint = taint_of_input(number);
    int64_t shadow = value;
    bool is_unlucky = setting && setting->is_unlucky && !is_named_value(machine, input, setting->value);
    if ((setting && setting->is_pinned) || is_warp_size(input)) {
        value = shadow = setting ? setting->value : WARP;
        taint = is_unlucky && value <= 1 ? TAINT_UNLUCKY : 0;
        taint |= !setting ? 0 : setting->is_odd ? TAINT_CHOSEN | TAINT_ODD | TAINT_UNLUCKY : TAINT_CHOSEN;
    } else if (setting) {
        value = setting->value;
        shadow = shape_is_integer(input->shape) ? shadow : value;
        taint |= is_unlucky ? TAINT_UNLUCKY : 0;
    } else if (input->shape.form == FORM_POINTER) {
        value = shadow = global_window(input->id % (1 << 20));
        taint = TAINT_CHOSEN;
    } else if (input->shape.form == FORM_BOOL)
        value = shadow = machine->scenario->style != STYLE_RAGGED;
    else if (input->shape.form == FORM_FLOAT)
        value = bits_of_real(0.5 + (double)number);
    else if (input->shape.form != FORM_BYTES) {
        value = wrap_to_shape(input->shape, (uint64_t)plausible_size(machine, input, number));
        value = input->shape.size == 1 ? 1 + number % 2 : value;
        taint |= machine->scenario->shrinks ? TAINT_UNLUCKY : 0;
    }
    lanes_set_uniform(lanes, value, shadow, taint);
}
