// Stands in for any missing header of RMM.
#pragma once
#pragma clang system_header

#include <thrust/thrust.h>

#include <cstddef>
#include <memory>

// This is among the modelled headers, whose bodies are followed in host code too.
#include <cusynccheck_rmm_buffers.h>
