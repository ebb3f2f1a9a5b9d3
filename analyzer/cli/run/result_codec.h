// A unit's result as bytes, for the workers' pipes and the cache.
#pragma once

#include "analyzer/base/codec.h"
#include "analyzer/cli/run/unit.h"

void codec_kernel_place(Codec *codec, KernelPlace *place);
void codec_result(Codec *codec, UnitResult *result);
// A deep copy without the paths that only the cache needs, which are most of a result's size.
UnitResult codec_compact_copy(Arena *arena, UnitResult result);
