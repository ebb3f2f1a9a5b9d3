// cuBLAS and cuFFT run in their handle's stream, and NCCL in the one that it is given.
#include <cublas_v2.h>
#include <cufft.h>
#include <nccl.h>

constexpr int count = 256;

__global__ void fill(float *values) { values[threadIdx.x] = threadIdx.x; }

static float *managed() {
    float *values;
    cudaMallocManaged(&values, 2 * count * sizeof(float));
    return values;
}

static cudaStream_t make_stream() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

static cublasHandle_t make_handle() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    return handle;
}

void handle_left_in_the_default_stream(float *a, const float *b, float *c) {
    const float one = 1, zero = 0;
    fill<<<1, count, 0, make_stream()>>>(a);
    cublasSgemm(make_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 16, 16, 16, &one, a, 16, b, 16, &zero, c, 16); // expect: stream-race
}

float product_read_at_once(const float *x) {
    const float two = 2;
    float *y = managed();
    cublasSaxpy(make_handle(), count, &two, x, 1, y, 1);
    return y[9]; // expect: stream-race
}

float scalar_result_blocks(cublasHandle_t handle) {
    float *x = managed(), norm;
    cudaStream_t stream = make_stream();
    cublasSetStream(handle, stream);
    fill<<<1, count, 0, stream>>>(x);
    cublasSnrm2(handle, count, x, 1, &norm);
    return x[0] / norm;
}

float scalar_result_on_the_device(const float *x) {
    float *norm = managed();
    cublasHandle_t handle = make_handle();
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSnrm2(handle, count, x, 1, norm);
    return *norm; // expect: stream-race
}

void transform_in_another_stream(float *signal, cufftComplex *spectrum, bool is_set) {
    cufftHandle plan;
    cudaStream_t stream = make_stream();
    cufftPlan1d(&plan, count, CUFFT_R2C, 1);
    fill<<<1, count, 0, stream>>>(signal);
    cufftExecR2C(plan, signal, spectrum); // expect: stream-race
}

void transform_in_the_same_stream(float *signal, cufftComplex *spectrum) {
    cufftHandle plan;
    cudaStream_t stream = make_stream();
    cufftPlan1d(&plan, count, CUFFT_R2C, 1);
    cufftSetStream(plan, stream);
    fill<<<1, count, 0, stream>>>(signal);
    cufftExecR2C(plan, signal, spectrum);
}

void gradients_sent_too_early(float *gradients, ncclComm_t world) {
    cudaStream_t computing = make_stream(), sending = make_stream();
    fill<<<1, count, 0, computing>>>(gradients);
    ncclAllReduce(gradients, gradients, count, ncclFloat, ncclSum, world, sending); // expect: stream-race
}

void a_group_joins_its_streams(float *out, float *in, ncclComm_t world) {
    cudaStream_t sending = make_stream(), receiving = make_stream();
    fill<<<1, count, 0, sending>>>(out);
    ncclGroupStart();
    ncclSend(out, count, ncclFloat, 1, world, sending);
    ncclRecv(in, count, ncclFloat, 1, world, receiving);
    ncclGroupEnd();
    fill<<<1, count, 0, sending>>>(in);
}
