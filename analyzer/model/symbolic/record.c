// Terms for records and arrays: a background value with the cells that were written laid over it.
#include "analyzer/model/symbolic/term.h"

// Past this many cells a record forgets its members, so that filling a large array costs linear time.
enum { MOST_CELLS = 96, DEEPEST_SELECT = 6 };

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

static Term *extract_from_record(Terms *terms, Term *record, int64_t offset, Shape shape) {
    Cell inside[MOST_CELLS + 2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < record->cell_count; i++) {
        const Cell *cell = &record->cells[i];
        if (cell->offset == offset && (shape.form == FORM_ANY || cell->value->shape.form == FORM_ANY))
            return term_extract(terms, cell->value, 0, shape);
        if (cell->offset <= offset && offset + shape.size <= cell_end(cell))
            return term_extract(terms, cell->value, offset - cell->offset, shape);
        if (cell->offset >= offset && cell_end(cell) <= offset + shape.size)
            inside[count++] = (Cell){cell->offset - offset, cell->value};
    }
    Term *part = make_record(terms, shape, term_extract(terms, record->operands[0], offset, shape), inside, count);
    return count && shape.form != FORM_BYTES ? term_unknown(terms, TERM_OPAQUE, shape, "packed", &part, 1) : part;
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
    bool is_computed = whole->kind == TERM_OPERATION || term_is_constant(whole);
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

static Cell slice_of_cell(Terms *terms, const Cell *cell, int64_t from, int64_t to) {
    Shape shape = {FORM_BYTES, (int32_t)(to - from)};
    return (Cell){from, term_extract(terms, cell->value, from - cell->offset, shape)};
}

static Term *insert_cell(Terms *terms, Term *whole, Cell added) {
    Cell cells[MOST_CELLS + 2];
    uint32_t count = 0;
    if (whole->cell_count >= MOST_CELLS)
        whole = term_unknown(terms, TERM_GUESS, whole->shape, "many members", &whole, 1);
    for (uint32_t i = 0; i < whole->cell_count && whole->cells[i].offset < added.offset; i++) {
        const Cell *cell = &whole->cells[i];
        cells[count++] =
            cell_end(cell) <= added.offset ? *cell : slice_of_cell(terms, cell, cell->offset, added.offset);
    }
    cells[count++] = added;
    for (uint32_t i = 0; i < whole->cell_count; i++) {
        const Cell *cell = &whole->cells[i];
        if (cell_end(cell) > cell_end(&added))
            cells[count++] =
                cell->offset >= cell_end(&added) ? *cell : slice_of_cell(terms, cell, cell_end(&added), cell_end(cell));
    }
    return make_record(terms, whole->shape, background_of(whole), cells, count);
}

Term *term_insert(Terms *terms, Term *whole, int64_t offset, Term *part) {
    if (offset == 0 && part->shape.form == FORM_BYTES && part->shape.size >= whole->shape.size)
        return part;
    // Cells are kept flat, so that a loop or a branch that changes one member leaves the others as they were.
    whole = insert_cell(terms, whole, (Cell){offset, background_of(part)});
    for (uint32_t i = 0; i < part->cell_count; i++)
        whole = insert_cell(terms, whole, (Cell){offset + part->cells[i].offset, part->cells[i].value});
    return whole;
}

static Term *merge_cells(Terms *terms, Term *merged, Term *condition, Term *const sides[2], const Term *source) {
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
            merged = insert_cell(terms, merged, (Cell){cell->offset, value});
    }
    return merged;
}

Term *term_merge_records(Terms *terms, Term *condition, Term *when_true, Term *when_false) {
    Term *const sides[2] = {when_true, when_false};
    Term *background = term_select(terms, condition, background_of(when_true), background_of(when_false));
    Term *merged = make_record(terms, when_true->shape, background, when_true->cells, when_true->cell_count);
    merged = merge_cells(terms, merged, condition, sides, when_true);
    return merge_cells(terms, merged, condition, sides, when_false);
}
