// All that the search chooses for one run.
#pragma once

#include "analyzer/model/select/launch.h"

// How a scenario makes up what is unknown.
typedef enum Style {
    STYLE_ROUND,  // equal powers of two; memory holds small numbers
    STYLE_RAGGED, // rising, and no multiples of the block; memory holds rising offsets
    STYLE_MIXED,  // falling multiples of 32; memory holds all sorts
    STYLE_COUNT,
} Style;

enum { SMALL_DATA = 4 }; // the numbers in memory stay below this in STYLE_ROUND

// A value that a scenario fixes for an input, a load or a comparison of real numbers.
typedef struct Setting {
    const Term *term;
    int64_t value;
    bool is_pinned;    // taken as known, so it has no separate shadow
    bool is_unlucky;   // chosen only to reach some code
    bool is_odd;       // see TAINT_ODD
    bool is_shortened; // made smaller, to keep the grid in bounds
    bool is_partial;   // for about half of the addresses that a load reads, or of the numbers that a condition compares
    bool is_outcome;   // the term compares real numbers, which the machine does not compute exactly
} Setting;

// Picks the half that a partial setting holds for.
static inline bool is_in_chosen_half(int64_t first, int64_t second) {
    return hash_pair((uint64_t)first, (uint64_t)second) >> 20 & 1;
}

typedef VECTOR(Setting) SettingList;

const Setting *find_setting(const SettingList *settings, const Term *term);

// A round of a loop that is run even if those around it are skipped.
typedef struct Visit {
    const Loop *loop;
    int64_t round;
} Visit;

typedef struct Scenario {
    const Launch *launch;
    Style style;
    int shrinks;           // how often the unknown sizes were made smaller, to keep accesses inside their arrays
    int64_t axis_limit[3]; // on unknown block sizes; 0 if none
    int64_t block_dim[3], grid_dim[3], cluster_dim[3]; // to take where the launch does not say; 0 if none
    SettingList settings;
    bool has_chosen_block;
    int64_t chosen_block[3]; // is run besides the usual ones
    VECTOR(Visit) visits;
    const bool *forced_arms; // by 2 * branch id + arm: entered once even if no thread would; NULL if none is
    const bool *focus; // by event index: only the conflicts of these stores with their own place count; NULL if all do
    bool ignores_assertions;
    // One of many tries to reach some code. Long loops with phases are cut off sooner, and the values may not suit each
    // other.
    bool is_long_shot;
} Scenario;
