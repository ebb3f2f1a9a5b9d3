// The edge of the data must fall inside a block in the very run that takes a rare path.
__global__ void rare_mode(float *data, int count, int mode, int key) {
    __shared__ float tile[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    if (i < count) {
        if (mode * 3 + key == 77777 && key == 2) {
            tile[threadIdx.x] = data[i];
            __syncthreads(); // expect: divergent-barrier
            data[i] = tile[0];
        }
    }
    data[count + i] = 0;
}

__global__ void whole_blocks_only(float *data, int blocks, int mode, int key) {
    __shared__ float tile[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    if (i / 128 < blocks) {
        if (mode * 3 + key == 77777 && key == 2) {
            tile[threadIdx.x] = data[i];
            __syncthreads();
            data[i] = tile[0];
        }
    }
}

// With every input free, the products here are too much for the solver.
__global__ void rare_mode_in_a_volume(float *data, long count, long rows, long planes, int mode) {
    __shared__ float tile[128];
    long i = blockIdx.x * 128L + threadIdx.x;
    if (i * rows * planes / (rows + planes) >= 0 && i < count) {
        if (mode * 3 == 7777 * 3) {
            tile[threadIdx.x] = data[i];
            __syncthreads(); // expect: divergent-barrier
            data[i] = tile[0];
        }
    }
}

// The threads that return would have filled their slots inside a branch.
__global__ void slots_filled_in_rounds(const float *in, float *out, int count, int length) {
    __shared__ float tile[64];
    int i = blockIdx.x * 128 + threadIdx.x;
    if (i >= count)
        return;
    float total = 0;
    for (int start = 0; start < length; start += 128) {
        if (threadIdx.x % 2 == 0)
            tile[threadIdx.x / 2] = in[start + threadIdx.x];
        __syncthreads(); // expect: divergent-barrier
        for (int j = 0; j < 64; j++)
            total += tile[j];
        __syncthreads();
    }
    out[i] = total;
}

void launch(float *data, float *out, int count, int length, int mode, int key) {
    rare_mode<<<(count + 127) / 128, 128>>>(data, count, mode, key);
    rare_mode_in_a_volume<<<(count + 127) / 128, 128>>>(data, count, length, key, mode);
    whole_blocks_only<<<length, 128>>>(data, count, mode, key);
    slots_filled_in_rounds<<<(count + 127) / 128, 128>>>(data, out, count, length);
}
