// Terms for records and arrays: a background value with the cells that were written laid over it.
#include "analyzer/model/symbolic/term.h"

// A write copies all the cells. So from MANY_CELLS on, runs of plain data are joined into one cell, and a record that
// still has MOST_CELLS forgets them all.
enum { MANY_CELLS = 96, MOST_CELLS = 512, SHORTEST_DATA_RUN = 8, DEEPEST_SELECT = 6 };

static int64_t cell_end(const Cell *cell) {
    return cell->offset + cell->value->shape.size;
}

static Term *background_of(Term *term) {
    return term->kind == TERM_RECORD ? term->operands[0] : term;
}

static Term *make_record(Terms *terms, Shape shape, Term *background, const Cell *cells, uint32_t count) {
    if (!count)
        return background;
    return term_intern(terms, (Term){TERM_RECORD, .shape = {FORM_BYTES, shape.size}, .operands = {background},
                                     .cells = cells, .cell_count = count});
}

static Cell slice_of_cell(Terms *terms, const Cell *cell, int64_t from, int64_t to) {
    from = from > cell->offset ? from : cell->offset;
    to = to < cell_end(cell) ? to : cell_end(cell);
    if (to - from == cell->value->shape.size)
        return *cell;
    // A piece of a number stays a number, so that it can be put together with others again.
    Shape shape = {shape_is_integer(cell->value->shape) ? FORM_UNSIGNED : FORM_BYTES, (int32_t)(to - from)};
    return (Cell){from, term_extract(terms, cell->value, from - cell->offset, shape)};
}

bool term_is_unset(const Term *term) {
    while (term->kind == TERM_PART)
        term = term->operands[0];
    return (term->kind == TERM_OPAQUE || term->kind == TERM_GUESS) && !strcmp(term->name, TERM_UNSET);
}

// An integer that was written in pieces, as through a union. Bytes that were never written may be anything, so zero.
static Term *join_pieces(Terms *terms, Term *record, Shape shape) {
    const Shape wide = {FORM_UNSIGNED, 8};
    Term *joined = term_constant(terms, wide, 0);
    const Cell *cell = record->cells, *end = cell + record->cell_count;
    for (int64_t at = 0, next; at < shape.size; at = next) {
        bool is_cell = cell < end && cell->offset == at;
        next = is_cell ? cell_end(cell) : cell < end ? cell->offset : shape.size;
        Term *source = is_cell ? (cell++)->value : record->operands[0];
        if (term_is_unset(source))
            continue;
        if (source->shape.form == FORM_FLOAT || source->kind == TERM_OPAQUE)
            return term_unknown(terms, TERM_OPAQUE, shape, "packed", &record, 1);
        Term *piece = term_extract(terms, source, is_cell ? 0 : at, (Shape){FORM_UNSIGNED, (int32_t)(next - at)});
        piece = term_binary(terms, OP_SHIFT_LEFT, wide, term_convert(terms, wide, piece),
                            term_constant(terms, SHAPE_INT, 8 * at));
        joined = term_binary(terms, OP_OR, wide, joined, piece);
    }
    return term_convert(terms, shape, joined);
}

static uint32_t first_cell_ending_after(const Term *record, int64_t offset) {
    uint32_t low = 0, high = record->cell_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (cell_end(&record->cells[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Term *extract_from_record(Terms *terms, Term *record, int64_t offset, Shape shape) {
    const Cell *first = record->cells + first_cell_ending_after(record, offset),
               *end = record->cells + record->cell_count;
    int64_t limit = offset + shape.size;
    if (first == end || first->offset >= limit)
        return term_extract(terms, record->operands[0], offset, shape);
    if (first->offset == offset && (shape.form == FORM_ANY || first->value->shape.form == FORM_ANY))
        return term_extract(terms, first->value, 0, shape);
    if (first->offset <= offset && limit <= cell_end(first))
        return term_extract(terms, first->value, offset - first->offset, shape);
    Cell inside[end - first];
    uint32_t count = 0;
    for (const Cell *cell = first; cell < end && cell->offset < limit; cell++) {
        inside[count] = slice_of_cell(terms, cell, offset, limit);
        inside[count++].offset -= offset;
    }
    Term *part = make_record(terms, shape, term_extract(terms, record->operands[0], offset, shape), inside, count);
    if (shape.form == FORM_BYTES)
        return part;
    bool is_integer = (shape.form == FORM_SIGNED || shape.form == FORM_UNSIGNED) && shape.size <= 8;
    return is_integer ? join_pieces(terms, part, shape) : term_unknown(terms, TERM_OPAQUE, shape, "packed", &part, 1);
}

static Term *extract(Terms *terms, Term *whole, int64_t offset, Shape shape, int depth) {
    bool is_all = offset == 0 && whole->shape.size == shape.size;
    if (offset == 0 && (shape.form == FORM_ANY || (is_all && shape.form == whole->shape.form)))
        return whole;
    if (whole->kind == TERM_RECORD)
        return extract_from_record(terms, whole, offset, shape);
    if (term_is_constant(whole) && whole->value == 0)
        return term_constant(terms, shape, 0);
    if (whole->kind == TERM_INPUT && (whole->shape.form == FORM_BYTES || whole->shape.form == FORM_ANY) &&
        !whole->is_compile_time)
        return term_intern(terms, (Term){TERM_INPUT, .shape = shape, .value = whole->value + offset,
                                         .source = whole->source, .name = whole->name, .latest = whole->latest});
    if (offset == 0 && whole->shape.form == FORM_ANY)
        return term_convert(terms, shape, whole);
    if (whole->kind == TERM_PART)
        return extract(terms, whole->operands[0], whole->value + offset, shape, depth);
    if (whole->kind == TERM_SELECT && whole->shape.form == FORM_BYTES && depth < DEEPEST_SELECT)
        return term_select(terms, whole->operands[0], extract(terms, whole->operands[1], offset, shape, depth + 1),
                           extract(terms, whole->operands[2], offset, shape, depth + 1));
    if (is_all && whole->shape.form != FORM_BYTES && shape.form == FORM_BYTES)
        return make_record(terms, shape, term_constant(terms, shape, 0), &(Cell){0, whole}, 1);
    bool are_integers = whole->shape.form != FORM_FLOAT && whole->shape.form != FORM_BYTES &&
                        shape.form != FORM_FLOAT && shape.form != FORM_BYTES;
    // The upper half of something unknown is as unknown, and not the zero that a made-up value would have there.
    bool is_computed = whole->kind == TERM_OPERATION || whole->kind == TERM_SELECT || whole->kind == TERM_CARRIED ||
                       term_is_constant(whole);
    if (are_integers && (offset == 0 || (offset > 0 && is_computed)) && offset + shape.size <= whole->shape.size) {
        Term *bits = term_constant(terms, SHAPE_INT, 8 * offset);
        return term_convert(terms, shape, term_binary(terms, OP_SHIFT_RIGHT, whole->shape, whole, bits));
    }
    return term_intern(terms, (Term){TERM_PART, .shape = shape, .value = offset, .operands = {whole}});
}

Term *term_extract(Terms *terms, Term *whole, int64_t offset, Shape shape) {
    return extract(terms, whole, offset, shape, 0);
}

Term *term_member(Terms *terms, Term *whole, int64_t offset, Shape shape) {
    if (offset || shape.form != FORM_ANY || whole->shape.form != FORM_BYTES)
        return term_extract(terms, whole, offset, shape);
    if (whole->cell_count && whole->cells[0].offset == 0)
        return whole->cells[0].value;
    Term *background = background_of(whole);
    if (term_is_constant(background))
        return term_constant(terms, shape, 0);
    if (background->kind == TERM_INPUT)
        return term_intern(terms, (Term){TERM_INPUT, .shape = shape, .value = background->value,
                                         .source = background->source, .name = background->name});
    return term_intern(terms, (Term){TERM_PART, .shape = shape, .operands = {background}});
}

static bool is_plain_data(const Term *value) {
    return value->shape.form == FORM_FLOAT ||
           (value->kind == TERM_PART ? value->operands[0] : value)->kind == TERM_OPAQUE;
}

static Term *with_fewer_cells(Terms *terms, Term *whole) {
    Cell cells[whole->cell_count];
    uint32_t count = 0;
    for (const Cell *first = whole->cells, *end = first + whole->cell_count, *last; first < end; first = last + 1) {
        for (last = first; is_plain_data(last->value) && last + 1 < end && last[1].offset == cell_end(last) &&
                           is_plain_data(last[1].value);)
            last++;
        if (last - first + 1 < SHORTEST_DATA_RUN) {
            cells[count++] = *(last = first);
            continue;
        }
        Shape shape = {FORM_BYTES, (int32_t)(cell_end(last) - first->offset)};
        Term *run = term_extract(terms, whole, first->offset, shape);
        cells[count++] = (Cell){first->offset, term_unknown(terms, TERM_OPAQUE, shape, "data", &run, 1)};
    }
    if (count >= MOST_CELLS)
        return term_unknown(terms, TERM_GUESS, whole->shape, "many members", &whole, 1);
    return make_record(terms, whole->shape, background_of(whole), cells, count);
}

// The added cells are sorted and disjoint, and none is a record.
static Term *overlay(Terms *terms, Term *whole, const Cell *added, uint32_t added_count) {
    if (whole->cell_count >= MANY_CELLS)
        whole = with_fewer_cells(terms, whole);
    Cell cells[whole->cell_count + 2 * added_count + 1];
    uint32_t count = 0, old = 0;
    int64_t from = INT64_MIN;
    for (uint32_t i = 0; i <= added_count; i++) {
        int64_t to = i < added_count ? added[i].offset : INT64_MAX;
        for (; old < whole->cell_count && whole->cells[old].offset < to; old++) {
            if (from < to && from < cell_end(&whole->cells[old]))
                cells[count++] = slice_of_cell(terms, &whole->cells[old], from, to);
            if (cell_end(&whole->cells[old]) > to)
                break;
        }
        if (i < added_count) {
            cells[count++] = added[i];
            from = cell_end(&added[i]);
        }
    }
    return make_record(terms, whole->shape, background_of(whole), cells, count);
}

// Nominal sizes may overlap, and then the later cell wins.
static Term *overlay_in_order(Terms *terms, Term *whole, const Cell *cells, uint32_t count) {
    for (uint32_t i = 1, done = 0; i <= count; i++)
        if (i == count || cells[i].offset < cell_end(&cells[i - 1])) {
            whole = overlay(terms, whole, cells + done, i - done);
            done = i;
        }
    return whole;
}

// Cells are kept flat, so that a loop or a branch that changes one member leaves the others as they were.
Term *term_insert_all(Terms *terms, Term *whole, const Cell *parts, uint32_t count) {
    size_t inner_count = 0;
    for (uint32_t i = 0; i < count; i++)
        inner_count += parts[i].value->cell_count;
    if (count + inner_count > MOST_TABLE_CELLS)
        return term_unknown(terms, TERM_GUESS, whole->shape, "many members", &whole, 1);
    Cell flat[count + 2 * inner_count + 1];
    uint32_t flat_count = 0;
    for (const Cell *part = parts; part < parts + count; part++) {
        const Cell background = {part->offset, background_of(part->value)};
        int64_t at = part->offset;
        for (uint32_t i = 0; i < part->value->cell_count; i++) {
            Cell cell = {part->offset + part->value->cells[i].offset, part->value->cells[i].value};
            if (at < cell.offset && at < cell_end(&background))
                flat[flat_count++] = slice_of_cell(terms, &background, at, cell.offset);
            flat[flat_count++] = cell;
            at = cell_end(&cell);
        }
        if (at < cell_end(&background))
            flat[flat_count++] = slice_of_cell(terms, &background, at, INT64_MAX);
    }
    return overlay_in_order(terms, whole, flat, flat_count);
}

Term *term_insert(Terms *terms, Term *whole, int64_t offset, Term *part) {
    if (offset == 0 && part->shape.form == FORM_BYTES && part->shape.size >= whole->shape.size)
        return part;
    return term_insert_all(terms, whole, &(Cell){offset, part}, 1);
}

static Term *merge_cells(Terms *terms, Term *merged, Term *condition, Term *const sides[2], const Term *source) {
    // All are written at once, because each write copies the record.
    Cell changed[source->cell_count + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->cell_count; i++) {
        const Cell *cell = &source->cells[i];
        Term *when_true = term_member(terms, sides[0], cell->offset, cell->value->shape);
        Term *when_false = term_member(terms, sides[1], cell->offset, cell->value->shape);
        // A cell that the other side has split is merged when that side's smaller cells come.
        if (when_true->kind == TERM_RECORD || when_false->kind == TERM_RECORD) {
            when_true = background_of(when_true);
            when_false = background_of(when_false);
            if (source == sides[1])
                continue;
        }
        Term *value = term_select(terms, condition, when_true, when_false);
        if (term_member(terms, merged, cell->offset, value->shape) != value)
            changed[count++] = (Cell){cell->offset, value};
    }
    return overlay_in_order(terms, merged, changed, count);
}

Term *term_merge_records(Terms *terms, Term *condition, Term *when_true, Term *when_false) {
    Term *const sides[2] = {when_true, when_false};
    Term *background = term_select(terms, condition, background_of(when_true), background_of(when_false));
    Term *merged = make_record(terms, when_true->shape, background, when_true->cells, when_true->cell_count);
    merged = merge_cells(terms, merged, condition, sides, when_true);
    return merge_cells(terms, merged, condition, sides, when_false);
}
