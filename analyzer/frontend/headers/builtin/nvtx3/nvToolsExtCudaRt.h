// Declared with the rest of NVTX.
#include "nvToolsExt.h"
