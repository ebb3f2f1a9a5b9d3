// CUB, as what it does to threads and memory. Every <cub/...> header resolves to this one.
#pragma once
#pragma clang system_header
#define CUB_VERSION 300000
#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0
#define CUB_NS_QUALIFIER ::cub

#include "cusynccheck_block_movement.cuh"
#include "cusynccheck_block_ranking.cuh"
#include "cusynccheck_block_reduction.cuh"
#include "cusynccheck_device.cuh"
#include "cusynccheck_warp.cuh"
