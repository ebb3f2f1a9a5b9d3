// A function that only gives a name to some PTX, or to a warp collective, is to its callers what an intrinsic is, so
// findings stand at its calls. The same goes for the functions of a library that is read from its source.
#pragma once

#include "analyzer/model/trace/event.h"

// The call of the outermost such wrapper around the site, or the site itself.
Site site_outside_wrappers(Site site);
// The call in that frame which leads to the site, or the site itself if none does.
Site site_in_caller(Site site, const Frame *caller);
