#include "analyzer/model/knowledge/guesses.h"

#include "analyzer/base/text.h"
#include "analyzer/base/words.h"

#include <string.h>

// A row matches a name that starts with `start`, has one of `words`, and has none of `unless`. Each may be absent.
static const struct {
    NameGuess guess;
    const char *start, *words, *unless;
} rows[] = {
    {GUESS_SYNCHRONIZES, .words = SYNCHRONIZING_WORDS},
    {GUESS_SYNCHRONIZES, .words = "block cta warp warpgroup group cluster grid signal poll vote broadcast atomic*"},
    {GUESS_SYNCHRONIZES, .words = "*reduce reduction reducer scan sum sort"},

    // The compiler's own names. Those that synchronize and are modelled are in intrinsics.c.
    {GUESS_HARMLESS, "__", .unless = SYNCHRONIZING_WORDS " atom atomic* shfl vote mbarrier"},
    {GUESS_HARMLESS, "std::"},
    {GUESS_HARMLESS, "cuda::std::"},
    {GUESS_HARMLESS, "operator"},
    // Of the runtime calls that device code may make, only copies and waits concern other threads.
    {GUESS_HARMLESS, "cuda", .words = "get peek malloc create destroy record conditional"},
    {GUESS_FILLS_FIRST_ARGUMENT, "cuda", .words = "get malloc create"},
    {GUESS_HARMLESS, .words = "curand tex surf sincos* modf* frexp* remquo* free", .unless = SYNCHRONIZING_WORDS},

    {GUESS_ALGORITHM, "std::"},
    {GUESS_ALGORITHM, "cuda::std::"},
    {GUESS_ALGORITHM, "thrust::"},

    {GUESS_BUILDING_BLOCK, "cute::"},
    {GUESS_BUILDING_BLOCK, "cutlass::arch::"},
    {GUESS_BUILDING_BLOCK, "cutlass::Pipeline"},
};

bool name_suggests(const char *name, NameGuess guess) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].guess == guess && (!rows[i].start || string_starts_with(name, rows[i].start)) &&
            (!rows[i].words || name_has_word(name, rows[i].words)) &&
            !(rows[i].unless && name_has_word(name, rows[i].unless)))
            return true;
    return false;
}

bool name_is_warp_size(const char *name) {
    const char *warp = strcasestr(name, "warp");
    return warp &&
           (!strcasecmp(warp + 4 + (warp[4] == '_'), "size") || (strcasestr(name, "threads") == name && !warp[4]));
}
