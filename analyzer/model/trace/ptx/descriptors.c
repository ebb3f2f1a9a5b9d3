// Matrix descriptors: 64-bit words that tell wgmma and tcgen05 where a tile lies in shared memory, and in what layout.
// Bits 0 to 13 hold its address, 16 to 29 the leading offset and 32 to 45 the stride offset, all in units of 16 bytes.
// The top bits choose the swizzle. PTX ISA 9.7.15.5.1.2 has the layouts.
#include "analyzer/model/trace/ptx/assembly.h"

enum { ADDRESS_BITS = 14, UNIT = 16, CORE_ROWS = 8, DEEPEST_DESCRIPTOR = 24 };

typedef struct Decoder {
    Assembly *assembly;
    Map base_in; // of each term that was searched; the term itself if it holds no shared address
} Decoder;

// Descriptors are often made in one lane and shuffled, or advanced in a loop.
static Term *origin_of(Term *term) {
    if (term->kind == TERM_CARRIED)
        return term->carried->initial;
    return term->kind == TERM_RESULT && event_is_shuffle(term->event) ? term->event->value : NULL;
}

// The base of the shared address that the term is made from, if any.
static Term *shared_base_in(Decoder *decoder, Term *term, int depth) {
    Builder *builder = decoder->assembly->builder;
    if (!term || depth > 8 * DEEPEST_DESCRIPTOR)
        return NULL;
    if (term->base && space_of_address(builder, term) == SPACE_SHARED)
        return term->base;
    Term *base = map_get_pointer(&decoder->base_in, term);
    if (base)
        return base == term ? NULL : base;
    base = shared_base_in(decoder, origin_of(term), depth + 1);
    for (int i = term->kind == TERM_SELECT; i < 3 && !base; i++)
        base = shared_base_in(decoder, term->operands[i], depth + 1);
    for (uint32_t i = 0; i < term->cell_count && !base; i++)
        base = shared_base_in(decoder, term->cells[i].value, depth + 1);
    map_put_pointer(builder->arena, &decoder->base_in, term, base ? base : term);
    return base;
}

// The descriptor as it would be with an address of 0. The layout's fields are then mostly constants, and do not depend
// on where the model puts shared memory. Whatever is added to an address, constants aside, only moves that address.
static Term *without_address(Decoder *decoder, Term *term, int depth) {
    const Assembly *assembly = decoder->assembly;
    Terms *terms = assembly->terms;
    if (!shared_base_in(decoder, term, 0) || depth > DEEPEST_DESCRIPTOR)
        return term;
    if (origin_of(term))
        return without_address(decoder, origin_of(term), depth + 1);
    if (term->kind == TERM_SELECT)
        return term_select(terms, term->operands[0], without_address(decoder, term->operands[1], depth + 2),
                           without_address(decoder, term->operands[2], depth + 2));
    if (term->kind != TERM_OPERATION || term->shape.size < 4 || term->shape.form == FORM_POINTER)
        return term_constant(terms, term->shape, 0);
    Term *parts[2] = {0};
    for (int i = 0; i < 2 && term->operands[i]; i++) {
        Term *operand = term->operands[i];
        bool is_offset = term_is(term, OP_ADD) && !term_is_constant(operand) && !shared_base_in(decoder, operand, 0);
        parts[i] = is_offset ? term_constant(terms, operand->shape, 0) : without_address(decoder, operand, depth + 1);
    }
    return parts[1] ? term_binary(terms, term->operation, term->shape, parts[0], parts[1])
                    : term_unary(terms, term->operation, term->shape, parts[0]);
}

// A descriptor that was filled in through a union is a record of its pieces.
static Term *assemble(const Assembly *assembly, Term *descriptor) {
    Term *inner = term_without_conversions(descriptor);
    inner = inner->kind == TERM_OPAQUE && !inner->operands[1] && inner->operands[0] ? inner->operands[0] : inner;
    if (inner->kind != TERM_RECORD || inner->shape.size != 8)
        return descriptor;
    Term *whole = term_extract(assembly->terms, inner->operands[0], 0, SHAPE_WIDE);
    for (uint32_t i = 0; i < inner->cell_count; i++) {
        const Cell *cell = &inner->cells[i];
        int size = cell->value->shape.size, shift = 8 * (int)cell->offset;
        Term *piece =
            term_convert(assembly->terms, SHAPE_WIDE, reinterpret(assembly, (Shape){FORM_UNSIGNED, size}, cell->value));
        uint64_t covered = (size >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * size) - 1) << shift;
        whole = apply(assembly, OP_OR, apply_number(assembly, OP_AND, whole, (int64_t)~covered),
                      apply_number(assembly, OP_SHIFT_LEFT, piece, shift));
    }
    return whole;
}

static Term *field(const Assembly *assembly, Term *descriptor, int first, int count) {
    return term_convert(assembly->terms, SHAPE_UNSIGNED, bits_of(assembly, descriptor, first, count));
}

static Pattern choose_pattern(const Assembly *assembly, Term *condition, Pattern first, Pattern second) {
    first.bytes = term_select(assembly->terms, condition, first.bytes, second.bytes);
    for (int i = 0; i < 2; i++) {
        first.counts[i] = term_select(assembly->terms, condition, first.counts[i], second.counts[i]);
        first.strides[i] = term_select(assembly->terms, condition, first.strides[i], second.strides[i]);
    }
    return first;
}

// A tile is made of blocks of eight rows, each as wide as the swizzle, or 16 bytes with none.
static Pattern pattern_of(const Assembly *assembly, const Tile *tile, Term *layout) {
    Term *leading = apply_number(assembly, OP_MULTIPLY, field(assembly, layout, 16, ADDRESS_BITS), UNIT);
    Term *stride = apply_number(assembly, OP_MULTIPLY, field(assembly, layout, 32, ADDRESS_BITS), UNIT);
    // 1, 2 and 3 stand for 128, 64 and 32 bytes.
    Term *swizzle =
        bits_of(assembly, apply(assembly, OP_SUBTRACT, word(assembly, 4), field(assembly, layout, 62, 2)), 0, 2);
    Term *width = apply(assembly, OP_SHIFT_LEFT, word(assembly, UNIT), swizzle);
    Term *block = apply_number(assembly, OP_MULTIPLY, width, CORE_ROWS), *eight = word(assembly, CORE_ROWS);

    Term *groups = apply_number(assembly, OP_DIVIDE, tile->rows, CORE_ROWS);
    Pattern along_k = choose_pattern(
        assembly, swizzle,
        (Pattern){apply_number(assembly, OP_MIN, width, tile->row_bytes), {eight, groups}, {width, stride}},
        (Pattern){block, {word(assembly, tile->row_bytes / UNIT), groups}, {leading, stride}});

    Term *bytes = apply_number(assembly, OP_MULTIPLY, tile->rows, tile->element_size);
    Term *blocks = apply(assembly, OP_DIVIDE, bytes, width);
    Term *depth = word(assembly, tile->row_bytes / tile->element_size / CORE_ROWS);
    Pattern swizzled = choose_pattern(assembly, blocks, (Pattern){block, {blocks, depth}, {leading, stride}},
                                      (Pattern){bytes, {eight, depth}, {width, stride}});
    Pattern across_k =
        choose_pattern(assembly, swizzle, swizzled, (Pattern){block, {blocks, depth}, {stride, leading}});

    Pattern pattern = choose_pattern(assembly, tile->is_transposed, across_k, along_k);
    pattern.swizzle = swizzle == word(assembly, 0) ? NULL : swizzle;
    return pattern;
}

Event tile_read(Assembly *assembly, const Tile *tile) {
    Builder *builder = assembly->builder;
    Decoder decoder = {assembly};
    Event event = instruction_event(assembly, EVENT_ASYNC_READ, ORDER_RELAXED, SCOPE_THREAD);
    Term *descriptor = assemble(assembly, tile->descriptor), *base = shared_base_in(&decoder, descriptor, 0);
    if (!base) {
        give_up(builder, CAUSE_ADDRESS_UNKNOWN, "the tile that a matrix descriptor names could not be worked out");
        return event;
    }
    Term *layout = without_address(&decoder, descriptor, 0);
    if (tile->engine == ENGINE_TCGEN && field(assembly, layout, 61, 1) == word(assembly, 1)) {
        give_up(builder, CAUSE_NOT_MODELLED, "a swizzle in pieces of 32 bytes is not modelled");
        return event;
    }
    Pattern pattern = pattern_of(assembly, tile, layout);
    Term *start = apply_number(assembly, OP_MULTIPLY, field(assembly, descriptor, 0, ADDRESS_BITS), UNIT);
    event.address =
        term_intern(assembly->terms, (Term){TERM_SHARED_AT, .shape = SHAPE_POINTER, .operands = {start, base}});
    event.address->base = base;
    event.size = 1;
    event.engine = tile->engine;
    event.pattern = arena_copy(builder->arena, &pattern, sizeof pattern);
    return event;
}
