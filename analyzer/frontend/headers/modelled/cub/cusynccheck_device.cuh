// CUB's device-wide algorithms. Each is work in its stream, and waits for nothing. With no temporary storage, a call
// only says how much it needs.
#pragma once
#pragma clang system_header

#include <cusynccheck_host.h>

namespace cub {

// A stream may come as any class that converts to one.
template <class T, bool = __is_convertible_to(T, cudaStream_t)> struct __stream_argument {
    static __CSC_ANY void __take(cudaStream_t &, const T &) {}
};
template <class T> struct __stream_argument<T, true> {
    static __CSC_ANY void __take(cudaStream_t &stream, const T &argument) { stream = argument; }
};

// Bit i of a mask stands for argument i.
template <class... Arguments>
__CSC_ANY cudaError_t __queue(unsigned reads, unsigned writes, const Arguments &...arguments) {
    cudaStream_t stream = nullptr;
    __CSC_FOR_PACK(__stream_argument<Arguments>::__take(stream, arguments))
    __csc_work(stream);
    __CSC_FOR_PACK(::__csc_host::__use(reads, writes, false, arguments))
    return cudaSuccess;
}

// The masks count from the argument after the storage and its size.
#define __CSC_DEVICE_CALL(name, reads, writes)                                                                         \
    template <class... Arguments>                                                                                      \
    static __CSC_ANY cudaError_t name(void *storage, size_t &bytes, const Arguments &...arguments) {                   \
        if (storage)                                                                                                   \
            return __queue((reads) << 1, (writes) << 1 | 1, storage, arguments...);                                    \
        bytes = __csc_unknown<size_t>();                                                                               \
        return cudaSuccess;                                                                                            \
    }                                                                                                                  \
    __CSC_DEVICE_CALL_WITHOUT_STORAGE(name, reads, writes)
#define __CSC_DEVICE_CALL_WITHOUT_STORAGE(name, reads, writes)                                                         \
    template <class First, class... Rest, class = typename __no_storage<First, Rest...>::type>                         \
    static __CSC_ANY cudaError_t name(First first, Rest &&...) { return __csc_unknown<cudaError_t>(); }
template <class... Arguments> struct __no_storage { typedef void type; };
template <class Storage, class... Rest> struct __no_storage<Storage *, size_t &, Rest...> {};
template <class... Rest> struct __no_storage<decltype(nullptr), size_t &, Rest...> {};
template <class... Rest> struct __no_storage<long, size_t &, Rest...> {};
template <class... Rest> struct __no_storage<int, size_t &, Rest...> {};

#define __CSC_IN(name) __CSC_DEVICE_CALL(name, 1, 0)
#define __CSC_IN_PLACE(name) __CSC_DEVICE_CALL(name, 0, 1)
#define __CSC_IN_OUT(name) __CSC_DEVICE_CALL(name, 1, 2)
#define __CSC_IN_OUT_OUT(name) __CSC_DEVICE_CALL(name, 1, 2 | 4)
#define __CSC_IN_IN_OUT(name) __CSC_DEVICE_CALL(name, 1 | 2, 4)
#define __CSC_IN_IN_OUT_OUT(name) __CSC_DEVICE_CALL(name, 1 | 2, 4 | 8)
#define __CSC_IN_OUT_IN_OUT(name) __CSC_DEVICE_CALL(name, 1 | 4, 2 | 8)
#define __CSC_SORTS(...)                                                                                               \
    __CSC_IN_OUT(__VA_ARGS__##SortKeys) __CSC_IN_OUT(__VA_ARGS__##SortKeysDescending)                                  \
    __CSC_IN_OUT_IN_OUT(__VA_ARGS__##SortPairs) __CSC_IN_OUT_IN_OUT(__VA_ARGS__##SortPairsDescending)

struct DeviceReduce {
    __CSC_EACH(__CSC_IN_OUT, Reduce, Sum, Min, Max, ArgMin, ArgMax, TransformReduce)
    __CSC_DEVICE_CALL(ReduceByKey, 1 | 4, 2 | 8 | 16)
};
struct DeviceSegmentedReduce { __CSC_EACH(__CSC_IN_OUT, Reduce, Sum, Min, Max, ArgMin, ArgMax) };
struct DeviceScan {
    __CSC_EACH(__CSC_IN_OUT, ExclusiveSum, InclusiveSum, ExclusiveScan, InclusiveScan, InclusiveScanInit)
    __CSC_EACH(__CSC_IN_IN_OUT, ExclusiveSumByKey, InclusiveSumByKey, ExclusiveScanByKey, InclusiveScanByKey)
};
struct DeviceRadixSort { __CSC_SORTS() };
struct DeviceSegmentedRadixSort { __CSC_SORTS() };
struct DeviceSegmentedSort { __CSC_SORTS() __CSC_SORTS(Stable) };
struct DeviceMergeSort {
    __CSC_EACH(__CSC_IN_PLACE, SortKeys, StableSortKeys) __CSC_IN_OUT(SortKeysCopy) __CSC_IN_IN_OUT_OUT(SortPairsCopy)
    __CSC_DEVICE_CALL(SortPairs, 0, 1 | 2) __CSC_DEVICE_CALL(StableSortPairs, 0, 1 | 2)
};
struct DeviceMerge { __CSC_DEVICE_CALL(MergeKeys, 1 | 4, 16) __CSC_DEVICE_CALL(MergePairs, 1 | 2 | 8 | 16, 64 | 128) };
struct DeviceSelect {
    __CSC_EACH(__CSC_IN_OUT_OUT, If, Unique) __CSC_EACH(__CSC_IN_IN_OUT_OUT, Flagged, FlaggedIf)
    __CSC_DEVICE_CALL(UniqueByKey, 1 | 2, 4 | 8 | 16)
};
struct DevicePartition { __CSC_IN_OUT_OUT(If) __CSC_IN_IN_OUT_OUT(Flagged) };
struct DeviceRunLengthEncode { __CSC_DEVICE_CALL(Encode, 1, 2 | 4 | 8) __CSC_DEVICE_CALL(NonTrivialRuns, 1, 2 | 4 | 8) };
struct DeviceHistogram { __CSC_EACH(__CSC_IN_OUT, HistogramEven, HistogramRange) };
struct DeviceAdjacentDifference {
    __CSC_EACH(__CSC_IN_PLACE, SubtractLeft, SubtractRight) __CSC_EACH(__CSC_IN_OUT, SubtractLeftCopy, SubtractRightCopy)
};
struct DeviceFor { __CSC_EACH(__CSC_IN, Bulk, ForEach, ForEachN) };
struct DeviceTransform { __CSC_IN_OUT(Transform) };
struct DeviceMemcpy { __CSC_IN(Batched) };
struct DeviceTopK { __CSC_EACH(__CSC_IN_OUT, MaxKeys, MinKeys) __CSC_EACH(__CSC_IN_OUT_IN_OUT, MaxPairs, MinPairs) };

// It keeps what is freed until the stream that used it is done.
struct CachingDeviceAllocator {
    template <class... Settings> CachingDeviceAllocator(Settings...) {}
#define __CSC_ALLOCATOR_CALL(name) template <class... Arguments> cudaError_t name(Arguments...);
    __CSC_EACH(__CSC_ALLOCATOR_CALL, DeviceAllocate, DeviceFree, FreeAllCached, SetMaxCachedBytes)
};

} // namespace cub
