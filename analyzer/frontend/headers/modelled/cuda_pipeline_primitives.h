// Declared with the rest of the pipeline interface.
#include "cuda_pipeline.h"
