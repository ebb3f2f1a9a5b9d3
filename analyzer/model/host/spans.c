// Do two uses touch the same bytes? Unknown sizes are made up, many times over and at very different scales, and the
// uses must meet every time. So chunks at `i * size` never meet, and no race rests on an unlucky size.
#include "analyzer/model/host/run.h"

// In one sample every unknown is huge, so that an unknown stride clears a large constant size.
enum {
    SAMPLE_COUNT = 32,
    LEAST_SAMPLES = 2,
    SMALLEST_SIZE_BITS = 12,
    SIZE_SCALES = 9,
    HUGE_SAMPLE = 2,
    HUGE_SIZE_BITS = 34
};

static const int64_t longest_axis = (int64_t)1 << 46;

// Runs of `width` bytes, `pitch` apart, from `start` up to `end`; offsets count from the buffer's first byte.
typedef struct ByteRuns {
    int64_t start, end, width, pitch;
} ByteRuns;

typedef struct Sampled {
    uint32_t stamp;
    int64_t number;
} Sampled;

// One thread, in one round.
typedef struct Point {
    HostRun *run;
    int sample;
    int64_t at[AXIS_COUNT];
} Point;

static int64_t number_of(const Point *point, Term *value);

// Integers are worked out in 64 bits, because made-up sizes may overflow where real ones do not.
static Shape widened(Shape shape) {
    return shape_is_integer(shape) || shape.form == FORM_POINTER ? SHAPE_LONG : shape;
}

static int64_t apply(const Point *point, const Term *term) {
    Term *left = term->operands[0], *right = term->operands[1];
    int64_t first = number_of(point, left), second = right ? number_of(point, right) : 0;
    if (term->operation == OP_ADD && term_is_constant(right) && right->shape.form == FORM_UNSIGNED)
        second = wrap_to_shape((Shape){FORM_SIGNED, right->shape.size}, (uint64_t)second);
    int64_t product;
    if (term->operation == OP_MULTIPLY && term->shape.form != FORM_FLOAT)
        point->run->has_overflowed |= __builtin_mul_overflow(first, second, &product);
    return arithmetic_apply(term->operation, widened(term->shape), widened(left->shape), first, second);
}

static int64_t compute(const Point *point, Term *value) {
    if (value->kind == TERM_OPERATION)
        return apply(point, value);
    if (value->kind == TERM_SELECT)
        return number_of(point, value->operands[number_of(point, value->operands[0]) ? 1 : 2]);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (value == point->run->axes[axis])
            return point->at[axis];
    // An index from memory may at least be 0.
    if (value->base || value->depends_on & ON_GUESS)
        return 0;
    uint64_t hash = hash_pair(hash_pair(value->id, (uint64_t)point->sample), 0);
    int bits = point->sample == HUGE_SAMPLE ? HUGE_SIZE_BITS : SMALLEST_SIZE_BITS + (int)(hash % SIZE_SCALES);
    int64_t size = (int64_t)(1 + (hash >> 32) % 2) << bits;
    return value->shape.form == FORM_FLOAT ? bits_of_real((double)size) : value->shape.form == FORM_BOOL ? 1 : size;
}

static int64_t number_of(const Point *point, Term *value) {
    HostRun *run = point->run;
    if (term_is_constant(value))
        return value->value;
    while (run->sampled.count <= value->id)
        PUSH(run->arena, run->sampled, (Sampled){0});
    if (run->sampled.items[value->id].stamp != run->sample_stamp) {
        run->steps++;
        Sampled sampled = {run->sample_stamp, compute(point, value)};
        run->sampled.items[value->id] = sampled;
    }
    return run->sampled.items[value->id].number;
}

// Bounded, so that sums and differences of the results cannot overflow.
static int64_t number_at(const Point *point, Term *value) {
    const int64_t far = INT64_MAX / 8;
    point->run->sample_stamp++;
    int64_t number = number_of(point, value);
    return number > far ? far : number < -far ? -far : number;
}

int64_t sample_value(HostRun *run, Term *value, int sample) {
    return number_at(&(Point){run, sample}, value);
}

static bool is_reached(const Point *point, const Extent *extent) {
    point->run->sample_stamp++;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (extent->counts[axis] && point->at[axis] >= number_of(point, extent->counts[axis]))
            return false;
    FOR_EACH (condition, extent->conditions)
        if (!number_of(point, *condition))
            return false;
    return true;
}

// A stencil leaves out the first threads, and its radius is small.
static bool find_first_point(Point *point, const Extent *extent) {
    static const int64_t ranks[] = {0, 1, 2, 4, 8};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        for (int axis = 0; axis < 3; axis++) {
            point->at[THREAD_AXES + axis] = ranks[i];
            if (is_reached(point, extent))
                return true;
        }
        memset(point->at, 0, sizeof point->at);
    }
    return false;
}

// Moves the point along an axis for as long as it is reached and its address grows evenly; returns how far.
static int64_t go_to_end(Point *point, const Extent *extent, int axis, int64_t stride) {
    int64_t origin = point->at[axis], start = number_at(point, extent->address), reached = 0, beyond = longest_axis;
    if (extent->counts[axis])
        beyond = number_at(point, extent->counts[axis]) - origin;
    // Most axes are used to their very end, so that is tried first.
    for (int64_t middle = beyond - 1; beyond - reached > 1; middle = reached + (beyond - reached) / 2) {
        int64_t distance;
        point->at[axis] = origin + middle;
        bool is_good = is_reached(point, extent) && !__builtin_mul_overflow(middle, stride, &distance) &&
                       number_at(point, extent->address) - start == distance;
        *(is_good ? &reached : &beyond) = middle;
    }
    // An axis with no end in sight is ended by data, perhaps at once.
    reached = reached == longest_axis - 1 ? 0 : reached;
    point->at[axis] = origin + reached;
    return reached;
}

typedef struct Axis {
    int index;
    int64_t stride;
} Axis;

static int compare_strides(const void *left, const void *right) {
    const Axis *first = left, *second = right;
    return first->stride != second->stride ? (first->stride < second->stride ? -1 : 1) : first->index - second->index;
}

static size_t rising_axes(const Point *first, const Extent *extent, Axis axes[AXIS_COUNT]) {
    size_t count = 0;
    int64_t start = number_at(first, extent->address);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        Point next = *first;
        next.at[axis]++;
        int64_t stride = number_at(&next, extent->address) - start;
        if (stride > 0 && is_reached(&next, extent))
            axes[count++] = (Axis){axis, stride};
    }
    vector_sort(axes, count, sizeof *axes, compare_strides);
    return count;
}

// Covers no byte that the access does not touch: axes that would leave a second pattern of gaps are left out.
static ByteRuns span_of_extent(HostRun *run, const Extent *extent, int sample) {
    Point first = {run, sample};
    run->has_overflowed = false;
    if (!find_first_point(&first, extent))
        return (ByteRuns){0};
    int64_t size = number_at(&first, extent->size), start = number_at(&first, extent->address);
    if (run->has_overflowed)
        return (ByteRuns){0};
    ByteRuns span = {start, .width = size};
    Axis axes[AXIS_COUNT];
    size_t count = rising_axes(&first, extent, axes), used = 0;
    for (int64_t length = size; used < count; used++) {
        int64_t stride = axes[used].stride, filled = length + (span.pitch ? span.pitch - span.width : 0);
        if (span.pitch && (stride > filled || stride % span.pitch))
            break;
        if (stride > filled)
            span.pitch = stride;
        Point point = first;
        length += stride * go_to_end(&point, extent, axes[used].index, stride);
        span.width = span.pitch ? span.width : length;
    }
    Point last = first;
    while (used-- > 0)
        go_to_end(&last, extent, axes[used].index, axes[used].stride);
    span.end = number_at(&last, extent->address) + size;
    return span;
}

static ByteRuns span_of(HostRun *run, BufferUse *use, int sample) {
    complete_extent(run, use);
    if (!use->extent.size)
        return (ByteRuns){-INT64_MAX / 4, INT64_MAX / 4};
    if ((size_t)sample < use->spans.count)
        return use->spans.items[sample];
    ByteRuns span = span_of_extent(run, &use->extent, sample);
    if (is_scattered(use) && span.start < span.end)
        span = (ByteRuns){span.start, INT64_MAX / 4};
    if ((size_t)sample == use->spans.count)
        PUSH(run->arena, use->spans, span);
    return span;
}

// Does a run of `rows` meet the bytes from `start` up to `end`?
static bool meets_range(ByteRuns rows, int64_t start, int64_t end) {
    start = start > rows.start ? start : rows.start;
    end = end < rows.end ? end : rows.end;
    if (start >= end || !rows.pitch)
        return start < end;
    int64_t phase = (start - rows.start) % rows.pitch;
    return phase < rows.width || end - start > rows.pitch - phase;
}

static bool spans_meet(ByteRuns first, ByteRuns second) {
    if (first.pitch && (!second.pitch || second.start > first.start))
        return spans_meet(second, first);
    // Of two patterns, the first run of the later one is tried.
    return meets_range(second, first.start, first.pitch ? first.start + first.width : first.end);
}

// Where the host's own offset was lost track of, nothing can be said.
static bool is_placed(const BufferUse *use) {
    return is_kernel_use(use) || !use->extent.size || !(use->extent.address->depends_on & ON_GUESS);
}

bool covers_buffer(HostRun *run, BufferUse *use, const Buffer *buffer) {
    for (int sample = 0; sample < LEAST_SAMPLES; sample++) {
        ByteRuns span = span_of(run, use, sample);
        if (use->extent.size && (!buffer->size || is_scattered(use) || span.pitch || span.start > 0 ||
                                 span.end < sample_value(run, buffer->size, sample)))
            return false;
    }
    return true;
}

static bool meet_in_all_samples(HostRun *run, BufferUse *first, BufferUse *second, bool is_anywhere) {
    // Where all work starts at the buffer's first byte, one whose end is not known is taken to use all of it.
    const Buffer *buffer = buffer_at(run, first->extent.address);
    is_anywhere |= first->extent.is_open_ended && !second->work && buffer && !buffer->is_split;
    int met = 0;
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        ByteRuns a = span_of(run, first, sample), b = span_of(run, second, sample);
        if (a.start >= a.end || b.start >= b.end)
            continue;
        if (!is_anywhere && !spans_meet(a, b))
            return false;
        met++;
    }
    return met >= LEAST_SAMPLES;
}

bool uses_overlap(HostRun *run, BufferUse *first, BufferUse *second) {
    const Buffer *buffer = buffer_at(run, first->extent.address);
    bool is_anywhere = buffer && (covers_buffer(run, first, buffer) || covers_buffer(run, second, buffer));
    complete_extent(run, first);
    complete_extent(run, second);
    return (is_anywhere || (is_placed(first) && is_placed(second))) &&
           meet_in_all_samples(run, first, second, is_anywhere);
}
