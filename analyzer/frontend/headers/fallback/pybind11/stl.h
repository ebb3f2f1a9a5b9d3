// The little of pybind11 that a CUDA file uses comes with the macros of PyTorch.
#include <cusynccheck_torch_macros.h>
