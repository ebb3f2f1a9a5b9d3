// Each warp fills a tile and sends it to global memory with a bulk copy, round after round. All lanes of a store hit one
// bank, so the stores are slow, and the copy overtakes them.
#include "../repro.cuh"

constexpr int blocks = 128, warps = 8, rounds = 8, tile_words = 1024;
constexpr int tiles = blocks * warps * rounds;

// Every word of a tile should hold the tile's number.
__global__ void count_wrong(const int *sent, int *wrong) {
    if (sent[blockIdx.x * tile_words + threadIdx.x] != blockIdx.x + 1)
        atomicAdd(wrong, 1);
}

namespace buggy {

__global__ void send(int *sent) {
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) int staged[warps][tile_words];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    for (int round = 0; round < rounds; round++) {
        int tile = (blockIdx.x * warps + warp) * rounds + round;
        for (int i = 0; i < 32; i++)
            static_cast<volatile int *>(staged[warp])[lane * 32 + i] = tile + 1;
        __syncwarp();
        if (lane == 0) {
            unsigned source = __cvta_generic_to_shared(staged[warp]);
            asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" // expect: missing-proxy-fence
                         : : "l"(sent + tile * tile_words), "r"(source), "n"(4 * tile_words) : "memory");
            asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" : : : "memory");
        }
        __syncwarp();
    }
#endif
}

Seen run() {
    DeviceWords sent(tiles * tile_words), wrong;
    send<<<blocks, warps * 32>>>(sent.words);
    count_wrong<<<tiles, tile_words>>>(sent.words, wrong.words);
    return wrong.result();
}

} // namespace buggy

namespace fixed {

__global__ void send(int *sent) {
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) int staged[warps][tile_words];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    for (int round = 0; round < rounds; round++) {
        int tile = (blockIdx.x * warps + warp) * rounds + round;
        for (int i = 0; i < 32; i++)
            static_cast<volatile int *>(staged[warp])[lane * 32 + i] = tile + 1;
        asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
        __syncwarp();
        if (lane == 0) {
            unsigned source = __cvta_generic_to_shared(staged[warp]);
            asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                         : : "l"(sent + tile * tile_words), "r"(source), "n"(4 * tile_words) : "memory");
            asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" : : : "memory");
        }
        __syncwarp();
    }
#endif
}

Seen run() {
    DeviceWords sent(tiles * tile_words), wrong;
    send<<<blocks, warps * 32>>>(sent.words);
    count_wrong<<<tiles, tile_words>>>(sent.words, wrong.words);
    return wrong.result();
}

} // namespace fixed

int main() { return demonstrate({{"old words that were sent", 0, buggy::run, fixed::run}}, 90); }
