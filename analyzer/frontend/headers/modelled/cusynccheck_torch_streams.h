// PyTorch's devices, streams and events, and the guards that change the current ones.
#pragma once
#pragma clang system_header

#include <cusynccheck_host.h>

struct cublasContext;
// The row for cublasSetStream, which this header cannot declare.
void __csc_set_handle_stream(cublasContext *handle, cudaStream_t stream);

namespace c10 {

typedef int8_t DeviceIndex;
enum class DeviceType : int8_t { CPU, CUDA, PrivateUse1 = 20 };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kPrivateUse1 = DeviceType::PrivateUse1;

struct Device {
    Device(DeviceType type, int index = -1) : __type(type) {}
    Device(const char *);
    DeviceType type() const;
    DeviceIndex index() const;
    bool is_cuda() const, is_cpu() const, operator==(const Device &) const, operator!=(const Device &) const;
    DeviceType __type;
};

struct DeviceGuard { template <class... Arguments> DeviceGuard(const Arguments &...); };
typedef DeviceGuard OptionalDeviceGuard;

namespace cuda {

struct CUDAStream {
    operator cudaStream_t() const { return __stream; }
    cudaStream_t stream() const { return __stream; }
    CUDAStream unwrap() const { return *this; }
    void synchronize() const { cudaStreamSynchronize(__stream); }
    bool query() const { return cudaStreamQuery(__stream) == cudaSuccess; }
    bool operator==(const CUDAStream &other) const { return __stream == other.__stream; }
    bool operator!=(const CUDAStream &other) const { return __stream != other.__stream; }
    int64_t id() const { return (int64_t)__stream; }
    DeviceIndex device_index() const;
    cudaStream_t __stream;
};

inline CUDAStream getDefaultCUDAStream(int device = -1) { return {nullptr}; }
inline CUDAStream getCurrentCUDAStream(int device = -1) { return {__csc_current_stream(device)}; }
inline CUDAStream getStreamFromExternal(cudaStream_t stream, int device) { return {stream}; }
inline CUDAStream getStreamFromPool(int priority = 0, int device = -1) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return {stream};
}
inline void setCurrentCUDAStream(CUDAStream stream) { __csc_set_current_stream(stream.__stream); }
inline void device_synchronize() { cudaDeviceSynchronize(); }
inline void stream_synchronize(cudaStream_t stream) { cudaStreamSynchronize(stream); }
DeviceIndex current_device(), device_count();
void set_device(int);
typedef DeviceGuard CUDAGuard, OptionalCUDAGuard;

struct CUDAStreamGuard {
    CUDAStreamGuard(CUDAStream stream) : __original(getCurrentCUDAStream()) { setCurrentCUDAStream(stream); }
    ~CUDAStreamGuard() { setCurrentCUDAStream(__original); }
    void reset_stream(CUDAStream stream) { setCurrentCUDAStream(stream); }
    CUDAStream original_stream() const { return __original; }
    CUDAStream current_stream() const { return getCurrentCUDAStream(); }
    CUDAStream __original;
};
struct OptionalCUDAStreamGuard : CUDAStreamGuard {
    OptionalCUDAStreamGuard(CUDAStream stream = getCurrentCUDAStream()) : CUDAStreamGuard(stream) {}
};

namespace CUDACachingAllocator {
inline void recordStream(const void *data, CUDAStream) { __csc_cache_keep(data); }
}

} // namespace cuda

typedef cuda::CUDAStream Stream;
typedef cuda::CUDAStreamGuard StreamGuard;

} // namespace c10

namespace at {
namespace cuda {

using namespace c10::cuda;

struct CUDAEvent {
    CUDAEvent(unsigned flags = 0) { cudaEventCreate(&__event); }
    operator cudaEvent_t() const { return __event; }
    cudaEvent_t event() const { return __event; }
    void record(const CUDAStream &stream = getCurrentCUDAStream()) { cudaEventRecord(__event, stream.__stream); }
    void block(const CUDAStream &stream) { cudaStreamWaitEvent(stream.__stream, __event, 0); }
    void synchronize() const { cudaEventSynchronize(__event); }
    bool query() const { return cudaEventQuery(__event) == cudaSuccess; }
    float elapsed_time(const CUDAEvent &) const;
    cudaEvent_t __event;
};

cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(int device);
inline int warp_size() { return 32; }
cublasContext *__blas_handle();
inline cublasContext *getCurrentCUDABlasHandle() {
    cublasContext *handle = __blas_handle();
    __csc_set_handle_stream(handle, __csc_current_stream());
    return handle;
}

} // namespace cuda
} // namespace at

namespace torch {
namespace cuda {
using namespace at::cuda;
inline void synchronize(int64_t device = -1) {
    c10::DeviceGuard guard(device);
    cudaDeviceSynchronize();
}
bool is_available();
}
}
