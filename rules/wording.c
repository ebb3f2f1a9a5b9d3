// The words that findings use for threads, launches and accesses.
#include "rules/rule.h"

#include <inttypes.h>

static bool mentions_blocks(const Witness *witness) {
    return witness->threads[0].block || witness->threads[1].block;
}

const char *name_thread(Reporter *reporter, const Witness *witness, int which) {
    const Thread *thread = &witness->threads[which];
    const int *size = witness->block_dim;
    int x = thread->rank % size[0], y = thread->rank / size[0] % size[1], z = thread->rank / size[0] / size[1];
    const char *name = size[2] > 1   ? say(reporter, "thread (%d, %d, %d)", x, y, z)
                       : size[1] > 1 ? say(reporter, "thread (%d, %d)", x, y)
                                     : say(reporter, "thread %d", x);
    return mentions_blocks(witness) ? say(reporter, "%s of block %" PRId64, name, thread->block) : name;
}

const char *name_launch(Reporter *reporter, const Witness *witness) {
    const int *size = witness->block_dim;
    const char *threads = size[2] > 1   ? say(reporter, "%d x %d x %d threads", size[0], size[1], size[2])
                          : size[1] > 1 ? say(reporter, "%d x %d threads", size[0], size[1])
                                        : say(reporter, "%d thread%s", size[0], size[0] > 1 ? "s" : "");
    return mentions_blocks(witness) ? say(reporter, "%" PRId64 " blocks of %s", witness->block_count, threads)
                                    : threads;
}

const char *verb_of(const Event *event) {
    if (event->kind == EVENT_MBARRIER)
        return event->action == MBARRIER_INIT ? "initializes" : "uses";
    return only_reads(event) || event->kind == EVENT_ASYNC_READ ? "reads"
           : event->kind == EVENT_ATOMIC                        ? "atomically updates"
                                                                : "writes";
}

const char *name_element(Reporter *reporter, const Event *event, const Witness *witness) {
    const Term *base = event->address->base;
    const Object *object = term_object(event->address);
    const char *subject = event_subject(event);
    const IrField *member = event->address->field;
    bool is_scalar_member = member && member->name == subject && member->type->kind != IR_ARRAY;
    if (is_scalar_member || (object && !object->variable) || (object && object->variable->type->kind != IR_ARRAY))
        return subject;
    if (!base || subject != base->name || event->is_in_library || (!object && base->kind != TERM_INPUT))
        return say(reporter, "the same element of %s", subject);
    const IrType *type = object ? object->variable->type : NULL;
    if (!type || object->variable->storage == IR_DYNAMIC_SHARED)
        return witness->offset % event->size || type
                   ? say(reporter, "byte %" PRId64 " of %s", witness->offset, subject)
                   : say(reporter, "%s[%" PRId64 "]", subject, witness->offset / event->size);
    for (int64_t offset = witness->offset; type->kind == IR_ARRAY; type = type->element) {
        if (type->element->count_expr || type->element->size < 1)
            return say(reporter, "the same element of %s", base->name);
        subject = say(reporter, "%s[%" PRId64 "]", subject, offset / type->element->size);
        offset %= type->element->size;
    }
    return subject;
}

Site site_of_exit(const Wait *wait) {
    return wait->exit->parent->kind == NODE_BRANCH ? wait->exit->parent->site : wait->loop->node->site;
}

void tell_stale_handoff(Reporter *reporter, Finding *finding, const char *data, const char *flag) {
    finding->actors[0] = "the writer";
    finding->actors[1] = "the reader";
    add_step(reporter, finding, 0, NULL, "writes '%s'", data);
    add_step(reporter, finding, 0, NULL, "signals through '%s'", flag);
    add_step(reporter, finding, 1, NULL, "sees '%s' change", flag);
    add_step(reporter, finding, 1, NULL, "gets the old '%s'", data);
}
