// Pipelines that split a buffer among streams: which bytes each piece of work covers decides what races.
#include <cuda_runtime.h>
#include <stdlib.h>
#include <vector>

__global__ void scale(float *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] *= 2;
}

__global__ void scale_from(float *values, int first) { values[first + blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

__global__ void scale_striding(float *values, int count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        values[i] *= 2;
}

__global__ void set_column(float *matrix, int width, int column) { matrix[threadIdx.x * width + column] = 1; }

template <int count> struct Streams {
    cudaStream_t all[count];
    Streams() {
        for (cudaStream_t &stream : all)
            cudaStreamCreate(&stream);
    }
    cudaStream_t operator[](int i) const { return all[i % count]; }
};

void chunks_of_unknown_size(float *device, float *host, int chunk, int chunks) {
    Streams<4> streams;
    for (int i = 0; i < chunks; i++) {
        size_t first = (size_t)i * chunk, bytes = chunk * sizeof(float);
        cudaMemcpyAsync(device + first, host + first, bytes, cudaMemcpyHostToDevice, streams[i]);
        scale<<<(chunk + 255) / 256, 256, 0, streams[i]>>>(device + first, chunk);
        cudaMemcpyAsync(host + first, device + first, bytes, cudaMemcpyDeviceToHost, streams[i]);
    }
}

void one_staging_buffer_for_all_streams(float *device, float *host, int chunk, int chunks) {
    Streams<4> streams;
    for (int i = 0; i < chunks; i++) {
        cudaMemcpyAsync(device, host + i * chunk, chunk * sizeof(float), cudaMemcpyHostToDevice, streams[i]);
        scale<<<(chunk + 255) / 256, 256, 0, streams[i]>>>(device, chunk); // expect: stream-race
    }
}

void offset_as_an_argument(float *device, int count) {
    Streams<2> streams;
    int half = count / 2;
    for (int i = 0; i < 2; i++)
        scale_from<<<half / 256, 256, 0, streams[i]>>>(device, i * half);
}

void whole_count_with_each_half(float *device, int count) {
    Streams<2> streams;
    scale_striding<<<8, 256, 0, streams[0]>>>(device, count);
    scale_striding<<<8, 256, 0, streams[1]>>>(device + count / 2, count / 2); // expect: stream-race
}

void ragged_halves(float *device) {
    Streams<2> streams;
    scale<<<4, 256, 0, streams[0]>>>(device, 1000);
    scale<<<4, 256, 0, streams[1]>>>(device + 1000, 1000);
}

void halves_share_one_element(float *device) {
    Streams<2> streams;
    scale<<<4, 256, 0, streams[0]>>>(device, 1001);
    scale<<<4, 256, 0, streams[1]>>>(device + 1000, 1000); // expect: stream-race
}

void unrelated_ranges(float *device, int first, int first_count, int second, int second_count) {
    Streams<2> streams;
    cudaMemsetAsync(device + first, 0, first_count * sizeof(float), streams[0]);
    cudaMemsetAsync(device + second, 0, second_count * sizeof(float), streams[1]);
}

void interleaved_columns(float *matrix, int width) {
    Streams<3> streams;
    set_column<<<1, 64, 0, streams[0]>>>(matrix, width, 0);
    set_column<<<1, 64, 0, streams[1]>>>(matrix, width, 1);
    cudaMemset2DAsync(matrix + 2, width * sizeof(float), 0, 2 * sizeof(float), 64, streams[2]);
}

float last_chunk_is_not_awaited(const float *device, int chunk) {
    Streams<4> streams;
    float *host, sum = 0;
    cudaMallocHost(&host, 4 * chunk * sizeof(float));
    for (int i = 0; i < 4; i++)
        cudaMemcpyAsync(host + i * chunk, device + i * chunk, chunk * sizeof(float), cudaMemcpyDeviceToHost,
                        streams[i]);
    for (int i = 0; i < 3; i++)
        cudaStreamSynchronize(streams[i]);
    for (int i = 0; i < 4 * chunk; i++)
        sum += host[i]; // expect: stream-race
    return sum;
}

float each_chunk_is_read_after_its_wait(const float *device, int chunk) {
    Streams<4> streams;
    float *host, sum = 0;
    cudaMallocHost(&host, 4 * chunk * sizeof(float));
    for (int i = 0; i < 4; i++)
        cudaMemcpyAsync(host + i * chunk, device + i * chunk, chunk * sizeof(float), cudaMemcpyDeviceToHost,
                        streams[i]);
    for (int i = 0; i < 4; i++) {
        cudaStreamSynchronize(streams[i]);
        for (int k = 0; k < chunk; k++)
            sum += host[i * chunk + k];
    }
    return sum;
}

template <bool waits> void double_buffering(float *device, int count, int batches) {
    float *staging[2];
    cudaEvent_t uploaded[2];
    Streams<1> streams;
    for (int i = 0; i < 2; i++) {
        cudaMallocHost(&staging[i], count * sizeof(float));
        cudaEventCreate(&uploaded[i]);
    }
    for (int batch = 0; batch < batches; batch++) {
        int slot = batch & 1;
        if (waits) {
            if (batch >= 2)
                cudaEventSynchronize(uploaded[slot]);
            staging[slot][count - 1] = batch;
        } else
            staging[slot][count - 1] = batch; // expect: stream-race
        cudaMemcpyAsync(device, staging[slot], count * sizeof(float), cudaMemcpyHostToDevice, streams[0]);
        cudaEventRecord(uploaded[slot], streams[0]);
    }
}
template void double_buffering<true>(float *, int, int);
template void double_buffering<false>(float *, int, int);

float streams_on_the_heap(int count, int chunk) {
    cudaStream_t *streams = (cudaStream_t *)malloc(count * sizeof(cudaStream_t));
    float *values;
    cudaMallocManaged(&values, count * chunk * sizeof(float));
    for (int i = 0; i < count; i++)
        cudaStreamCreate(&streams[i]);
    for (int i = 0; i < count; i++)
        scale<<<chunk / 256, 256, 0, streams[i]>>>(values + i * chunk, chunk);
    cudaStreamSynchronize(streams[0]);
    float first = values[0];
    return first + values[chunk]; // expect: stream-race
}

void streams_in_a_vector(float *device) {
    std::vector<cudaStream_t> streams(2);
    for (int i = 0; i < 2; i++)
        cudaStreamCreate(&streams[i]);
    cudaMemsetAsync(device, 0, 1024, streams[0]);
    scale<<<1, 256, 0, streams[0]>>>(device, 256);
    scale<<<1, 256, 0, streams[1]>>>(device, 256); // expect: stream-race
}

float more_streams_than_are_followed() {
    Streams<200> streams;
    float *values;
    cudaMallocManaged(&values, 200 * 256 * sizeof(float));
    for (int i = 0; i < 200; i++)
        scale<<<1, 256, 0, streams[i]>>>(values + i * 256, 256);
    for (int i = 199; i >= 0; i--)
        cudaStreamSynchronize(streams[i]);
    return values[0];
}

void unknown_stride_and_a_large_constant_size(char *device, size_t stride) {
    Streams<2> streams;
    for (int i = 0; i < 2; i++)
        cudaMemsetAsync(device + i * stride, 0, 1 << 28, streams[i]);
}

__global__ void clear_matrix(float *matrix, int rows, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows)
        matrix[y * columns + x] = 0;
}

float last_cell_of_a_matrix(float *matrix, int rows, int columns) {
    clear_matrix<<<dim3((columns + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(matrix, rows, columns);
    return matrix[rows * columns - 1]; // expect: stream-race
}

struct Job {
    float *values;
    cudaStream_t stream;
    int progress;
};

float jobs_in_nested_loops(int count, int steps) {
    Job *jobs = new Job[count];
    for (int i = 0; i < count; i++) {
        Job *job = &jobs[i];
        cudaStreamCreate(&job->stream);
        cudaMallocManaged(&job->values, 1024);
        for (int step = 0; step < steps; step++) {
            scale<<<1, 256, 0, job->stream>>>(job->values, 256);
            job->progress = step;
        }
    }
    cudaStreamSynchronize(jobs[1].stream);
    float second = jobs[1].values[0];
    return second + jobs[0].values[0]; // expect: stream-race
}
