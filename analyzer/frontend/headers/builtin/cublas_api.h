// The types and calls are declared together.
#include "cublas_v2.h"
