// Declared with the rest of the barrier interface.
#include "cuda_awbarrier.h"
