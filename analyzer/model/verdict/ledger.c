#include "analyzer/model/verdict/ledger.h"

#include <string.h>

void ledger_enter(Arena *arena, GapList *ledger, Gap gap) {
    FOR_EACH (known, *ledger)
        if (known->cause == gap.cause && known->position.file == gap.position.file &&
            known->position.line == gap.position.line)
            return;
    gap.detail = arena_strdup(arena, gap.detail);
    PUSH(arena, *ledger, gap);
}

const char *ledger_reason(Arena *arena, const GapList *ledger, IrPosition home) {
    if (!ledger->count)
        return "";
    const Gap *gap = &ledger->items[0];
    if (gap->position.file == home.file)
        return arena_format(arena, "line %u: %s", gap->position.line, gap->detail);
    const char *slash = strrchr(gap->position.file->path, '/');
    return arena_format(arena, "%s:%u: %s", slash ? slash + 1 : gap->position.file->path, gap->position.line,
                        gap->detail);
}
