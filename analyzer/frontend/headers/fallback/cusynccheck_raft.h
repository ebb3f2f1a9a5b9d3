// Stands in for any missing header of RAFT: its streams, arrays and copies. Recovery makes up the rest.
#pragma once
#pragma clang system_header

#include "cusynccheck_rmm.h"

#include <optional>
#include <string>

// These are among the modelled headers, whose bodies are followed in host code too.
#include <cusynccheck_raft_arrays.h>
#include <cusynccheck_raft_resources.h>
