// Stands in for any missing header of PyTorch: the names that extensions commonly use, enough for their kernels to be
// read in full and for the launches in their dispatch macros to be seen.
#pragma once
#pragma clang system_header

#include <cuda.h>
#include <cuda_bf16.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

// These are among the modelled headers, whose bodies are followed in host code too. Each needs those before it.
#include <cusynccheck_torch_macros.h>
#include <cusynccheck_torch_scalars.h>
#include <cusynccheck_torch_streams.h>
#include <cusynccheck_torch_tensor.h>
#include <cusynccheck_torch_device.h>
