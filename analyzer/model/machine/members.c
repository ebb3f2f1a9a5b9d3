// The machine holds a whole record as one hash. This remembers the numbers that a stored record was built from, so that
// whoever loads it gets them back:
//
//     work = make_int4(tile, rounds, 0, 0);  ...  int4 mine = work;  for (i = 0; i < mine.y; i++) ...
//
// Tested by barrier-deadlock/work_in_a_record.cu.
#include "analyzer/model/machine/machine.h"

enum { MOST_MEMBERS = 8 };

typedef struct Member {
    int64_t value, shadow;
} Member;

void remember_members(Machine *machine, const Term *record, const Mask *threads) {
    if (record->kind != TERM_RECORD || record->cell_count > MOST_MEMBERS)
        return;
    Run *run = &machine->run;
    const Lanes *whole = lanes_of(machine, record);
    for (const Cell *cell = record->cells; cell < record->cells + record->cell_count; cell++) {
        if (!shape_is_integer(cell->value->shape))
            continue;
        const Lanes *lanes = lanes_of(machine, cell->value);
        FOR_THREADS (thread, threads) {
            int64_t key[] = {lane_value(whole, thread), cell->offset, cell->value->shape.size};
            void **slot = map_slot(run->arena, &run->members, key, sizeof key);
            if (!*slot)
                *slot = arena_copy(run->arena, &(Member){lane_value(lanes, thread), lane_shadow(lanes, thread)},
                                   sizeof(Member));
            machine->work += 4;
        }
    }
}

bool recall_member(const Machine *machine, int64_t record, int64_t offset, Shape shape, Lanes *lanes, int thread) {
    int64_t key[] = {record, offset, shape.size};
    const Member *member =
        machine->run.members.count && shape_is_integer(shape) ? map_get(&machine->run.members, key, sizeof key) : NULL;
    if (member) {
        lanes->value[thread] = wrap_to_shape(shape, (uint64_t)member->value);
        lanes->shadow[thread] = wrap_to_shape(shape, (uint64_t)member->shadow);
    }
    return member;
}
