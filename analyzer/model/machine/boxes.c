// Bounds the size of a tensor copy whose map is made on the host, out of sight.
//
// The size is a lower bound, so that a copy is never accused of bytes that it does not touch. Nothing begins inside a
// box, so it ends before the next copy's destination or the next mbarrier. Its phase expects a known number of bytes,
// and what the other copies of that phase cannot hold must be this one's. A store, which no mbarrier counts, is taken
// to read as far as the statement that wrote its first word went on writing. Tested by async-copy-wait/tensor_boxes.cu.
#include "analyzer/model/machine/machine.h"

enum { SMALLEST_BOX = 16, LARGEST_BOX = 1 << 18 };

typedef struct Box {
    int64_t size, most;
} Box;

struct Boxes {
    VECTOR(int64_t) boundaries; // in the block of rank 0
    Map is_boundary, box_of;
    bool has_news;
};

static Boxes *boxes_of(Machine *machine) {
    return machine->boxes = machine->boxes ? machine->boxes : NEW(machine->arena, Boxes);
}

static Box *box_of(Machine *machine, const Event *copy) {
    Boxes *boxes = boxes_of(machine);
    const void *key = copy->pattern->tensor_map ? (const void *)copy->pattern->tensor_map : copy;
    Box *box = map_get_pointer(&boxes->box_of, key);
    if (!box) {
        box = arena_copy(machine->arena, &(Box){SMALLEST_BOX, LARGEST_BOX}, sizeof *box);
        map_put_pointer(machine->arena, &boxes->box_of, key, box);
    }
    return box;
}

void note_box_boundary(Machine *machine, int64_t address) {
    Boxes *boxes = boxes_of(machine);
    if (!is_shared_address(address))
        return;
    address = address_in_rank(address, 0);
    void **slot = map_slot(machine->arena, &boxes->is_boundary, &address, sizeof address);
    if (!*slot) {
        *slot = boxes;
        PUSH(machine->arena, boxes->boundaries, address);
        boxes->has_news = true;
    }
}

static int64_t room_at(Machine *machine, const Event *copy, int64_t address) {
    const Object *object = term_object(copy->address);
    int64_t size = object ? size_of_object(machine, object) : 0;
    int64_t room = size > offset_in_window(address) ? size - offset_in_window(address) : LARGEST_BOX;
    address = address_in_rank(address, 0);
    FOR_EACH (boundary, boxes_of(machine)->boundaries)
        if (*boundary > address && *boundary - address < room)
            room = *boundary - address;
    machine->work += (int64_t)boxes_of(machine)->boundaries.count / 4;
    return room;
}

static int64_t length_of_written_run(Machine *machine, int64_t address, int64_t room) {
    const Word *first = find_word(machine, address, false);
    const Event *writer = first && first->written_at >= machine->cluster.started_at ? first->written_by : NULL;
    int64_t length = 0;
    for (; writer && length < room; length += 4) {
        const Word *word = find_word(machine, address + length, false);
        if (!word || word->written_at < machine->cluster.started_at ||
            word->written_by->site.frame->function != writer->site.frame->function)
            break;
    }
    machine->work += length / 4;
    return length;
}

int64_t size_of_box(Machine *machine, const Event *copy, int64_t address) {
    Box *box = box_of(machine, copy);
    int64_t room = room_at(machine, copy, address);
    box->most = room < box->most ? room : box->most;
    int64_t size = copy->barrier ? box->size : length_of_written_run(machine, address, box->most);
    return size < SMALLEST_BOX ? SMALLEST_BOX : size > box->most ? box->most : size;
}

static bool learn_from_phase(Machine *machine, const Phase *phase) {
    bool has_changed = false;
    for (size_t i = 0; i < phase->boxes.count; i++) {
        Box *box = box_of(machine, phase->boxes.items[i]);
        int64_t room = room_at(machine, phase->boxes.items[i], phase->box_addresses.items[i]);
        box->most = room < box->most ? room : box->most;
    }
    FOR_EACH (copy, phase->boxes) {
        Box *box = box_of(machine, *copy);
        int64_t left = phase->expected_bytes, alike = 0;
        FOR_EACH (other, phase->boxes) {
            alike += box_of(machine, *other) == box;
            left -= box_of(machine, *other) == box ? 0 : box_of(machine, *other)->most;
        }
        int64_t size = left / (alike ? alike : 1);
        size = size > box->most ? box->most : size;
        has_changed |= size > box->size;
        box->size = size > box->size ? size : box->size;
    }
    return has_changed;
}

bool learn_box_sizes(Machine *machine) {
    Boxes *boxes = machine->boxes;
    if (!boxes || !boxes->box_of.count)
        return false;
    bool has_changed = boxes->has_news;
    boxes->has_news = false;
    FOR_EACH (barrier, machine->cluster.mbarriers)
        for (uint32_t phase = 0; phase < phases_over(*barrier) + ((*barrier)->pending <= 0) && phase < 2; phase++)
            has_changed |= learn_from_phase(machine, (*barrier)->phases.items[phase]);
    return has_changed;
}
