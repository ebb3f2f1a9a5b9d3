#include "analyzer/model/select/instances.h"

enum { MOST_SIZES = 4 };

static int *count_of_sizes(InstanceSample *sample, const uint64_t parameter[2]) {
    void **slot = map_slot(sample->arena, &sample->size_counts, parameter, 2 * sizeof *parameter);
    return *slot ? *slot : (*slot = NEW(sample->arena, int));
}

bool sample_takes(InstanceSample *sample, const IrFunction *pattern, const IrFunction *instance) {
    bool is_taken = !instance->template_arguments.count;
    for (int pass = 0; pass == 0 || (pass == 1 && is_taken); pass++) {
        for (size_t i = 0; i < instance->template_arguments.count; i++) {
            const IrTemplateArgument *argument = &instance->template_arguments.items[i];
            uint64_t key[] = {(uintptr_t)pattern, i, argument->value};
            if (map_get(&sample->is_value_seen, key, sizeof key))
                continue;
            is_taken |= !argument->is_size || *count_of_sizes(sample, key) < MOST_SIZES;
            if (pass == 1) {
                *map_slot(sample->arena, &sample->is_value_seen, key, sizeof key) = sample;
                *count_of_sizes(sample, key) += argument->is_size;
            }
        }
    }
    return is_taken;
}
