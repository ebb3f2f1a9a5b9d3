// CUB, as what it does to threads and memory. Every <cub/...> header resolves to this one.
#pragma once
#pragma clang system_header
#define CUB_VERSION 300000
#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0
#define CUB_NS_QUALIFIER ::cub

#include "cusynccheck_block_movement.cuh"
#include "cusynccheck_block_reduction.cuh"
#include "cusynccheck_warp.cuh"

namespace cub {

// The device-wide algorithms run on a stream like any kernel, and wait for nothing. What they touch is not modelled.
#define __CSC_DEVICE_CALL(name)                                                                                        \
    template <class... Arguments> static __CSC_ANY cudaError_t name(Arguments &&...) {                                 \
        return __csc_unknown<cudaError_t>();                                                                           \
    }
#define __CSC_DEVICE_CLASS(name, ...) struct name { __CSC_EACH(__CSC_DEVICE_CALL, __VA_ARGS__) };
#define __CSC_SORTS SortKeys, SortPairs, SortKeysDescending, SortPairsDescending
__CSC_DEVICE_CLASS(DeviceReduce, Reduce, Sum, Min, Max, ArgMin, ArgMax, ReduceByKey, TransformReduce)
__CSC_DEVICE_CLASS(DeviceSegmentedReduce, Reduce, Sum, Min, Max, ArgMin, ArgMax)
__CSC_DEVICE_CLASS(DeviceScan, ExclusiveSum, InclusiveSum, ExclusiveScan, InclusiveScan, InclusiveScanInit,
                   ExclusiveSumByKey, InclusiveSumByKey, ExclusiveScanByKey, InclusiveScanByKey)
__CSC_DEVICE_CLASS(DeviceRadixSort, __CSC_SORTS)
__CSC_DEVICE_CLASS(DeviceSegmentedRadixSort, __CSC_SORTS)
__CSC_DEVICE_CLASS(DeviceSegmentedSort, __CSC_SORTS, StableSortKeys, StableSortPairs, StableSortKeysDescending,
                   StableSortPairsDescending)
__CSC_DEVICE_CLASS(DeviceMergeSort, SortKeys, SortPairs, SortKeysCopy, SortPairsCopy, StableSortKeys, StableSortPairs)
__CSC_DEVICE_CLASS(DeviceMerge, MergeKeys, MergePairs)
__CSC_DEVICE_CLASS(DeviceSelect, If, Flagged, FlaggedIf, Unique, UniqueByKey)
__CSC_DEVICE_CLASS(DevicePartition, If, Flagged)
__CSC_DEVICE_CLASS(DeviceRunLengthEncode, Encode, NonTrivialRuns)
__CSC_DEVICE_CLASS(DeviceHistogram, HistogramEven, HistogramRange)
__CSC_DEVICE_CLASS(DeviceAdjacentDifference, SubtractLeft, SubtractRight, SubtractLeftCopy, SubtractRightCopy)
__CSC_DEVICE_CLASS(DeviceFor, Bulk, ForEach, ForEachN)
__CSC_DEVICE_CLASS(DeviceTransform, Transform)
__CSC_DEVICE_CLASS(DeviceMemcpy, Batched)
__CSC_DEVICE_CLASS(DeviceTopK, MaxKeys, MinKeys, MaxPairs, MinPairs)

struct CachingDeviceAllocator {
    template <class... Settings> CachingDeviceAllocator(Settings...) {}
    __CSC_EACH(__CSC_DEVICE_CALL, DeviceAllocate, DeviceFree, FreeAllCached, SetMaxCachedBytes)
};

} // namespace cub
