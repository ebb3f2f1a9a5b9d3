// Declared with the 4-bit format.
#include "cuda_fp4.h"
