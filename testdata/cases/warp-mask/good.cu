// Masks that name exactly the lanes that take part.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void ballot_of_the_same_condition(int *values) {
    int mine = values[threadIdx.x];
    unsigned positive = __ballot_sync(0xffffffffu, mine > 0);
    if (mine > 0)
        mine = __shfl_sync(positive, mine, __ffs(positive) - 1);
    values[threadIdx.x] = mine;
}

__global__ void complement_in_the_other_branch(int *values) {
    int mine = values[threadIdx.x];
    unsigned positive = __ballot_sync(0xffffffffu, mine > 0);
    if (mine > 0)
        mine = __any_sync(positive, mine > 9);
    else
        mine = __any_sync(~positive, mine < -9);
    values[threadIdx.x] = mine;
}

__global__ void branch_takes_whole_warps(int *values) {
    int mine = values[threadIdx.x];
    if (threadIdx.x / warpSize == 1)
        mine = __shfl_xor_sync(0xffffffffu, mine, 1);
    __syncthreads();
    values[threadIdx.x] = mine;
}

__global__ void width_keeps_sources_inside(int *values) {
    if (threadIdx.x % 32 < 16)
        values[threadIdx.x] = __shfl_down_sync(0xffffu, values[threadIdx.x], 8, 16);
}

__global__ void outside_value_is_not_used(int *values) {
    int lane = threadIdx.x % 32;
    if (lane < 16) {
        int above = __shfl_down_sync(0xffffu, values[threadIdx.x], 8);
        if (lane < 8)
            values[threadIdx.x] = above;
    }
}

__global__ void mask_computed_for_each_group(int *values) {
    unsigned group = 0xffu << (threadIdx.x % 32 & ~7u);
    values[threadIdx.x] = __shfl_sync(group, values[threadIdx.x], 0, 8);
}

__global__ void active_mask(int *values) {
    if (values[threadIdx.x] > 0)
        values[threadIdx.x] = __popc(__ballot_sync(__activemask(), true));
}

__global__ void named_lanes_have_exited(int *values) {
    if (threadIdx.x >= 40)
        return;
    values[threadIdx.x] = __any_sync(0xffffffffu, values[threadIdx.x]);
}

__global__ void tile_makes_its_own_mask(int *values) {
    auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    if (tile.meta_group_rank() % 2 == 0)
        values[threadIdx.x] = tile.shfl(values[threadIdx.x], 0);
}

void launch(int *values) {
    ballot_of_the_same_condition<<<1, 64>>>(values);
    complement_in_the_other_branch<<<1, 64>>>(values);
    branch_takes_whole_warps<<<1, 64>>>(values);
    width_keeps_sources_inside<<<1, 64>>>(values);
    outside_value_is_not_used<<<1, 64>>>(values);
    mask_computed_for_each_group<<<1, 64>>>(values);
    active_mask<<<1, 64>>>(values);
    named_lanes_have_exited<<<1, 64>>>(values);
    tile_makes_its_own_mask<<<1, 64>>>(values);
}
