"""Which edit each kind of bug gets, how it is laid out, and where there must be none."""

import unittest

from edit_support import EditTest, launched, sides
from expectations import NVCC, RULES


class BarrierTest(EditTest):
    def test_one_barrier_serves_two_arrays_and_stays_out_of_the_loops(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int keys[512], values[512];
                 for (int i = threadIdx.x; i < 512; i += 128) keys[i] = flag[i];
                 for (int i = threadIdx.x; i < 512; i += 128) values[i] = flag[512 + i];
            +    __syncthreads();
                 for (int i = 0; i < n; i++) out[threadIdx.x] += keys[i];
                 out[threadIdx.x] += values[511 - threadIdx.x];
             }
        """)

    def test_a_tile_that_the_next_round_overwrites(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 for (int round = 0; round < n; round++) {
            +        __syncthreads();
                     tile[threadIdx.x] = flag[round * 128 + threadIdx.x];
                     __syncthreads();
                     out[threadIdx.x] += tile[127 - threadIdx.x];
                 }
             }
        """)

    def test_a_wavefront_gets_its_barrier_outside_the_loop_over_its_cells(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 for (int row = 1; row < 40; row++) {
            +        __syncthreads();
                     for (int cell = threadIdx.x + 1; cell < n; cell += 128)
                         out[row * n + cell] = out[(row - 1) * n + cell - 1] + 1;
                 }
             }
        """)

    def test_a_barrier_at_the_end_of_a_loop_also_serves_what_follows(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int keys[128];
                 int t = threadIdx.x;
                 keys[t] = flag[t];
                 __syncthreads();
                 for (int gap = 64; gap > 16; gap /= 2) {
                     if (!(t & gap)) {
                         int mine = keys[t];
                         keys[t] = keys[t + gap];
                         keys[t + gap] = mine;
                     }
            +        __syncthreads();
                 }
                 out[t] = keys[t];
             }
        """)

    def test_a_warp_gets_a_barrier_of_its_own_size(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 if (threadIdx.x < 32) {
                     tile[threadIdx.x] = flag[threadIdx.x];
            +        __syncwarp();
                     out[threadIdx.x] = tile[threadIdx.x ^ 1];
                 }
             }
        """)

    def test_a_read_is_parted_from_its_write_and_the_body_gets_braces(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int sums[128];
                 int t = threadIdx.x;
                 sums[t] = flag[t];
            -    for (int step = 1; step < 128; step *= 2)
            -        if (t >= step) sums[t] += sums[t - step];
            +    for (int step = 1; step < 128; step *= 2) {
            +        __syncthreads();
            +        const auto old_sums = t >= step ? sums[t - step] : 0;
            +        __syncthreads();
            +        if (t >= step) sums[t] += old_sums;
            +    }
                 out[t] = sums[t];
             }
        """)

    def test_a_few_lanes_under_a_test_of_data_are_still_one_warp(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[16];
                 int t = threadIdx.x;
                 if (t < 16) tile[t] = flag[t];
            +    __syncwarp();
                 if (t < 16 && flag[t] > 0) out[t] = tile[15 - t];
             }
        """)

    def test_every_read_of_the_element_takes_the_local(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int low[33];
                 int t = threadIdx.x;
                 low[t] = flag[t];
                 __syncwarp();
            -    if (low[t + 1] < low[t]) low[t] = low[t + 1];
            +    const auto old_low = low[t + 1];
            +    __syncwarp();
            +    if (old_low < low[t]) low[t] = old_low;
                 out[t] = low[t];
             }
        """, block=32)

    def test_a_lane_that_arrives_for_its_warp_waits_only_for_that_warp(self):
        self.assert_fixes("""
             #include <cuda/barrier>
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[64];
                 __shared__ cuda::barrier<cuda::thread_scope_block> filled;
                 if (threadIdx.x == 0) init(&filled, 2);
                 __syncthreads();
                 if (threadIdx.x < 64) {
                     tile[threadIdx.x] = flag[threadIdx.x];
            +        __syncwarp();
                     if (threadIdx.x % 32 == 0) (void)filled.arrive();
                 } else {
                     filled.wait_parity(false);
                     out[threadIdx.x] = tile[threadIdx.x - 64];
                 }
             }
        """)

    def test_a_divergent_branch_is_ended_before_the_barrier(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 if (threadIdx.x < 100) {
                     tile[threadIdx.x] = flag[threadIdx.x];
            +    }
            +    __syncthreads();
            +    if (threadIdx.x < 100) {
                     out[threadIdx.x] = tile[99 - threadIdx.x];
                 }
             }
        """)

    def test_a_condition_that_may_change_is_kept_in_a_local(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 int t = threadIdx.x;
                 auto skip = [&] { t += 20; };
            -    if (t < 100) {
            +    const bool takes_part = t < 100;
            +    if (takes_part) {
                     tile[t] = flag[t];
                     skip();
            +    }
            +    __syncthreads();
            +    if (takes_part) {
                     out[t] = tile[119 - t];
                 }
             }
        """)

    def test_a_branch_is_not_ended_between_a_local_and_its_use(self):
        self.assertIn("not all threads go the same way on line 4", self.advice_without_edit("""
            __global__ void k(int *out, int *flag, int n) {
                __shared__ int tile[128];
                int t = 0;
                if (threadIdx.x < 100) {
                    int t = threadIdx.x;
                    tile[t] = flag[t];
                    out[t] = tile[99 - t];
                }
            }
        """))

    def test_a_divergent_barrier_leaves_its_branch(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[64];
                 if (threadIdx.x < 64) {
                     tile[threadIdx.x] = flag[threadIdx.x];
            -        __syncthreads();
                 }
            +    __syncthreads();
                 out[threadIdx.x] = tile[threadIdx.x / 2];
             }
        """)

    def test_warps_with_a_job_of_their_own_get_a_named_barrier(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[96];
                 if (threadIdx.x < 96) {
                     tile[threadIdx.x] = flag[threadIdx.x];
            +        asm volatile("bar.sync 2, 96;" ::: "memory");
                     out[threadIdx.x] = tile[95 - threadIdx.x];
                     asm volatile("bar.arrive 1, 128;" ::: "memory");
                 } else {
                     asm volatile("bar.sync 1, 128;" ::: "memory");
                 }
             }
        """)

    def test_in_a_template_the_named_barrier_is_the_projects_own(self):
        self.assert_fixes("""
             template <int N> __device__ void meet() { asm volatile("bar.sync 3, %0;" ::"n"(N) : "memory"); }
             template <int Workers = 64> __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[Workers];
                 if (threadIdx.x < Workers) {
                     tile[threadIdx.x] = flag[threadIdx.x];
                     meet<Workers>();
                     int mirrored = tile[Workers - 1 - threadIdx.x];
            +        meet<Workers>();
                     tile[threadIdx.x] = mirrored;
                 }
             }
        """)

    def test_a_note_that_the_finding_was_hiding_does_not_stop_its_edit(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int slots[128];
                 slots[threadIdx.x] = flag[threadIdx.x];
            +    __syncthreads();
                 int slot = slots[127 - threadIdx.x];
                 int next = out[flag[128 + threadIdx.x]];
                 out[slot] = next + 1;
             }
        """)
        self.assertEqual([(finding["rule"], finding["severity"]) for finding in self.report("k.cu")["findings"]],
                         [("global-race", "note")])

    def test_no_barrier_goes_after_a_return_that_only_some_threads_take(self):
        self.assertIn("between line 4 and line 5", self.advice_without_edit("""
            __global__ void k(int *out, int *flag, int n) {
                __shared__ int tile[128];
                if (threadIdx.x >= 100) return;
                tile[threadIdx.x] = flag[threadIdx.x];
                out[threadIdx.x] = tile[127 - threadIdx.x];
            }
        """))


class LayoutTest(EditTest):
    def test_a_pragma_and_a_comment_stay_with_their_loop(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
             \t__shared__ int tile[128];
             \ttile[threadIdx.x] = flag[threadIdx.x]; // staged
            +\t__syncthreads();
             \t// Add them up.
             #if 1
             #pragma unroll
             #endif
             \tfor (int i = 0; i < 128; i++) out[threadIdx.x] += tile[i];
             }
        """)

    def test_a_line_stays_in_its_branch_of_an_if_directive(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 tile[threadIdx.x] = flag[threadIdx.x];
             #ifdef FORWARDS
                 out[threadIdx.x] = tile[threadIdx.x];
             #else
            +    __syncthreads();
                 out[threadIdx.x] = tile[127 - threadIdx.x];
             #endif
             }
        """)

    def test_a_macro_is_edited_around_and_never_inside(self):
        self.assert_fixes("""
             #define STAGE(i) do { tile[i] = flag[i]; } while (0)
             #define UNROLLED _Pragma("unroll")
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 STAGE(threadIdx.x);
            +    __syncthreads();
                 UNROLLED
                 for (int i = 0; i < 128; i++) out[threadIdx.x] += tile[i];
             }
        """)
        self.advice_without_edit("""
            #define MIRROR(i) do { tile[i] = flag[i]; out[i] = tile[127 - (i)]; } while (0)
            __global__ void k(int *out, int *flag, int n) {
                __shared__ int tile[128];
                MIRROR(threadIdx.x);
            }
        """)

    def test_a_lambda_on_one_line(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
            -    auto mirror = [&](int t) { tile[t] = flag[t]; return tile[127 - t]; };
            +    auto mirror = [&](int t) { tile[t] = flag[t]; __syncthreads(); return tile[127 - t]; };
                 out[threadIdx.x] = mirror(threadIdx.x);
             }
        """)


class SignalTest(EditTest):
    def test_a_plain_poll_and_the_fences_behind_it(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 if (blockIdx.x == 0) {
                     out[0] = n;
                     __threadfence();
                     atomicExch(flag, 1);
                 } else {
            -        while (flag[0] == 0) {}
            +        while (*(volatile int *)&flag[0] == 0) {}
            +        __threadfence();
                     out[1] = out[0];
                 }
             }
        """, grid=2, block=1)

    def test_the_other_accesses_of_a_polled_word_become_volatile_if_they_race(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 int turn = atomicAdd(out, 1);
            -    int seen = __ldcg(&flag[turn + 2]);
            -    while (seen == 0) seen = __ldcg(&flag[turn]);
            -    __stcg(&flag[turn + 1], seen + 1);
            +    int seen = *(volatile int *)&flag[turn + 2];
            +    while (seen == 0) seen = *(volatile int *)&flag[turn];
            +    *(volatile int *)&flag[turn + 1] = seen + 1;
             }
        """, grid=4, block=1)

    def test_a_poll_in_a_template_keeps_its_type(self):
        self.assert_fixes("""
             template <class Word> __device__ void await(const Word *__restrict__ word) {
            -    while (!__ldg(word)) {}
            +    while (!*(volatile const Word *)word) {}
             }
             __global__ void k(int *out, int *flag, int n) {
                 if (blockIdx.x == 0) atomicExch(flag, 1);
                 else await(flag);
             }
        """, grid=2, block=1)

    def test_a_lock_gets_both_fences(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 while (atomicCAS(flag, 0, 1) != 0) {}
            +    __threadfence();
                 *out = *out * 3 + blockIdx.x;
            +    __threadfence();
                 atomicExch(flag, 0);
             }
        """, grid=64, block=1)

    def test_a_fence_reaches_as_far_as_its_flag(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 if (blockIdx.x == 0) {
                     out[0] = n;
            +        __threadfence_system();
                     atomicExch_system(flag, 1);
                 } else {
                     while (atomicAdd_system(flag, 0) == 0) {}
                     __threadfence_system();
                     out[1] = out[0];
                 }
             }
        """, grid=2, block=1)

    def test_a_flag_that_no_kernel_raises_gets_a_fence_for_the_host(self):
        before, after = sides("""
             __global__ void k(volatile int *go, int *data) {
                 while (*go == 0) {}
            +    __threadfence_system();
                 data[1] = data[0];
             }
             void run() {
                 int *go, *data;
                 cudaMallocHost(&go, 4);
                 cudaMallocHost(&data, 8);
                 k<<<1, 1>>>(go, data);
                 data[0] = 7;
                 __sync_synchronize();
                 *(volatile int *)go = 1;
             }
        """)
        path = self.write("k.cu", before)
        self.fix("--ignore", "stream-race", "k.cu")
        self.assertEqual(path.read_text(), after)

    def test_the_block_is_awaited_before_its_signal(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 if (blockIdx.x == 0) {
                     out[threadIdx.x] = n;
            +        __threadfence();
            +        __syncthreads();
                     if (threadIdx.x == 0) atomicExch(flag, 1);
                 } else {
                     while (atomicAdd(flag, 0) == 0) {}
                     __threadfence();
                     out[128 + threadIdx.x] = out[threadIdx.x];
                 }
             }
        """, grid=2)

    def test_a_scope_is_widened_where_it_is_declared(self):
        self.assert_fixes("""
             #include <cuda/atomic>
             __global__ void k(int *out, int *flag, int n) {
            -    cuda::atomic_ref<int, cuda::thread_scope_block> total(*out);
            +    cuda::atomic_ref<int, cuda::thread_scope_device> total(*out);
                 total.fetch_add(n);
            -    atomicMax_block(flag, n + blockIdx.x);
            +    atomicMax(flag, n + blockIdx.x);
             }
        """, grid=8)

    def test_shares_are_added_by_atomics(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 int v = flag[blockIdx.x * 128 + threadIdx.x];
            -    out[0] -= v * n;
            -    out[1] = max(v, out[1]);
            -    if (v > n) ++out[2];
            +    atomicSub(&out[0], v * n);
            +    atomicMax(&out[1], v);
            +    if (v > n) atomicAdd(&out[2], 1);
             }
        """, grid=8)


class AsynchronousTest(EditTest):
    def test_a_missing_wait_goes_before_the_barrier(self):
        self.assert_fixes("""
             #include <cuda_pipeline.h>
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 __pipeline_memcpy_async(&tile[threadIdx.x], &flag[threadIdx.x], 4);
                 __pipeline_commit();
            +    __pipeline_wait_prior(0);
                 __syncthreads();
                 out[threadIdx.x] = tile[127 - threadIdx.x];
             }
        """)

    def test_a_wait_is_published_by_a_barrier(self):
        self.assert_fixes("""
             #include <cuda_pipeline.h>
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int tile[128];
                 __pipeline_memcpy_async(&tile[threadIdx.x], &flag[threadIdx.x], 4);
                 __pipeline_commit();
                 __pipeline_wait_prior(0);
            +    __syncthreads();
                 out[threadIdx.x] = tile[127 - threadIdx.x];
             }
        """)

    def test_a_steady_pipeline_keeps_its_overlap(self):
        self.assert_fixes("""
             #include <cuda_pipeline.h>
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ int ring[4][128];
                 int t = threadIdx.x;
                 __pipeline_memcpy_async(&ring[0][t], &flag[t], 4);
                 __pipeline_commit();
                 for (int i = 0; i < 16; i++) {
                     __pipeline_memcpy_async(&ring[(i + 1) % 4][t], &flag[(i + 1) * 128 + t], 4);
                     __pipeline_commit();
            -        __pipeline_wait_prior(2);
            +        __pipeline_wait_prior(1);
                     out[t] += ring[i % 4][t];
                 }
             }
        """)

    def test_a_bulk_store_gets_its_proxy_fence_and_its_wait(self):
        self.assert_fixes("""
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ __align__(16) int tile[128];
                 tile[threadIdx.x] = flag[threadIdx.x];
            +    asm volatile("fence.proxy.async;" ::: "memory");
                 __syncthreads();
                 if (threadIdx.x == 0) {
                     unsigned from = (unsigned)__cvta_generic_to_shared(tile);
                     asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out), "r"(from));
                     asm volatile("cp.async.bulk.commit_group;");
                 }
            +    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
                 __syncthreads();
                 tile[threadIdx.x] = 0;
             }
        """)

    def test_a_warps_wait_stays_out_of_a_wrapper_and_of_one_lanes_branch(self):
        self.assert_fixes("""
             __device__ void release(unsigned at) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at)); }
             __global__ void k(int *out, int *flag, int n) {
                 __shared__ __align__(128) int tile[1024];
                 __shared__ long long done;
                 unsigned bar = __cvta_generic_to_shared(&done);
                 if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 4;" ::"r"(bar));
                 __syncthreads();
                 if (threadIdx.x < 128) {
                     unsigned long long at = __cvta_generic_to_shared(tile) >> 4 | 8 << 16 | 16ull << 32;
                     float a = 0, b = 0, c = 0, d = 0;
                     asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, "
                                  "1, 1, 1, 0, 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(at));
                     asm volatile("wgmma.commit_group.sync.aligned;");
            +        asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
                     if (threadIdx.x % 32 == 0) release(bar);
                 } else {
                     asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }"
                                  ::"r"(bar));
                     tile[threadIdx.x - 128] = n;
                 }
             }
        """, "--arch", "sm_90a", block=160)

    def test_a_dependent_launch_waits_before_its_first_read(self):
        before, after = sides("""
             __global__ void fill(int *data) { data[threadIdx.x] = 1; }
             __global__ void use(const int *data, int *out) {
                 int t = threadIdx.x;
            +    cudaGridDependencySynchronize();
                 if (t < 16) out[t] = data[t];
             }
             void run(int *data, int *out) {
                 fill<<<1, 32>>>(data);
                 cudaLaunchAttribute early;
                 early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
                 early.val.programmaticStreamSerializationAllowed = 1;
                 cudaLaunchConfig_t launch = {};
                 launch.gridDim = 1, launch.blockDim = 32, launch.attrs = &early, launch.numAttrs = 1;
                 cudaLaunchKernelEx(&launch, use, data, out);
             }
        """)
        path = self.write("k.cu", before)
        self.fix("k.cu")
        self.assertEqual(path.read_text(), after)

    def test_a_cluster_meets_before_its_blocks_exit(self):
        self.assert_fixes("""
             #include <cooperative_groups.h>
             __global__ void __cluster_dims__(2) k(int *out, int *flag, int n) {
                 __shared__ int mine;
                 auto cluster = cooperative_groups::this_cluster();
                 if (threadIdx.x == 0) mine = flag[blockIdx.x];
                 cluster.sync();
                 out[blockIdx.x * 128 + threadIdx.x] = *cluster.map_shared_rank(&mine, cluster.block_rank() ^ 1);
            +    cooperative_groups::this_cluster().sync();
             }
        """, grid=2)


class LogicMistakesTest(EditTest):
    """An atomic or a barrier would silence each of these, and leave the result wrong."""

    def advice(self, body, **launch):
        return self.advice_without_edit(f"__global__ void k(int *out, int *flag, int n) {{\n{body}\n}}\n", **launch)

    def test_a_whole_block_repeats_one_update(self):
        self.assertIn("let one thread make it", self.advice("out[blockIdx.x] += flag[blockIdx.x];", grid=4))

    def test_every_block_repeats_the_same_work(self):
        self.assertIn("depend on blockIdx", self.advice("out[threadIdx.x] += flag[threadIdx.x];", grid=4))

    def test_threads_are_clamped_onto_the_last_element(self):
        self.assertIn("let those threads do nothing",
                      self.advice("out[min((int)threadIdx.x, 99)] += flag[threadIdx.x];"))

    def test_tickets_are_clamped_onto_the_last_element(self):
        self.assertIn("drop the entry", self.advice(
            "int at = atomicAdd(flag, 1);\nout[at < 15 ? at : 15] = threadIdx.x;"))

    def test_a_shared_value_is_updated_by_all(self):
        self.assertIn("keep it in a local", self.advice("""
            __shared__ int limit;
            if (threadIdx.x == 0) limit = *flag;
            __syncthreads();
            limit = max(limit, n);
            out[threadIdx.x] = limit;"""))

    def test_a_special_case_is_overwritten(self):
        self.assertRegex(self.advice("if (n == 0) *out = -1;\n*out = *flag * n + 7;"), "`else`.*let one thread")

    def test_the_right_index_would_need_a_barrier_too(self):
        self.assertRegex(self.advice("""
            __shared__ int carry[64];
            if (threadIdx.x < 64) carry[threadIdx.x] = flag[threadIdx.x];
            __syncthreads();
            int sum = carry[threadIdx.x / 32] + threadIdx.x;
            if (threadIdx.x % 32 == 8) carry[threadIdx.x % 32] = sum;"""), "same index.*line 6, a barrier is needed")

    def test_two_arrays_lie_on_the_same_bytes(self):
        self.assertIn("'sums' and 'counts' lie on the same bytes", self.advice("""
            extern __shared__ int pool[];
            int *sums = pool, *counts = pool + 64;
            sums[threadIdx.x] = flag[threadIdx.x];
            counts[threadIdx.x] = threadIdx.x;
            __syncthreads();
            out[threadIdx.x] = sums[threadIdx.x] + counts[threadIdx.x];"""))

    def test_an_operator_that_locals_use_too_stays_plain(self):
        self.assertIn("one atomic", self.advice_without_edit("""
            struct Sum { int value; __device__ void operator+=(int more) { value += more; } };
            __global__ void k(int *out, int *flag, int n) { *(Sum *)out += flag[threadIdx.x]; }
        """))

    def test_a_bound_that_others_raise_is_read_atomically(self):
        self.assertIn("relaxed atomic load", self.advice(
            "out[blockIdx.x] = *flag;\natomicMax(flag, n * blockIdx.x);", grid=8, block=1))

    def test_a_shuffle_needs_all_its_source_lanes(self):
        self.assertIn("neutral value", self.advice(
            "if (threadIdx.x < 20) out[threadIdx.x] = __shfl_down_sync(~0u, flag[threadIdx.x], 8);", block=32))

    def test_a_line_in_another_file_is_named_with_it(self):
        self.write("stage.cuh", "__device__ void stage(int *tile) {\n    tile[threadIdx.x] = threadIdx.x;\n}\n")
        self.write("k.cu", launched('#include "stage.cuh"\n__global__ void k(int *out, int *flag, int n) {\n'
                                    "__shared__ int tile[128];\nstage(tile);\nout[threadIdx.x] = tile[0];\n}\n"))
        self.assertEqual([finding["fix"] for finding in self.report("--no-edits", "k.cu")["findings"]],
                         ["have all threads call __syncthreads() between line 2 of stage.cuh and line 5"])


class GpuProgramTest(EditTest):
    WITH_EDITS = {"async-copy-wait", "divergent-barrier", "early-signal", "implicit-warp-sync", "missing-acquire-fence",
                  "missing-release-fence", "narrow-scope", "non-atomic-update", "shared-race", "stale-poll"}

    def fix_programs(self):
        for header in RULES[0].parent.glob("*.cuh"):
            self.write(header.name, header.read_bytes())
        programs = [self.write(f"{rule.name}/repro.cu", (rule / "repro.cu").read_bytes())
                    for rule in RULES if rule.name in self.WITH_EDITS]
        self.assertIn(f"fixed {len(programs)} findings in {len(programs)} files", self.fix(*programs).stderr)
        return programs

    def test_the_buggy_halves_are_mended(self):
        self.assertEqual(len(self.fix_programs()), len(self.WITH_EDITS))

    @unittest.skipUnless(NVCC, "needs nvcc")
    def test_nvcc_takes_the_mended_programs(self):
        for program in self.fix_programs():
            self.run_program(NVCC, "-arch=sm_90", "-ptx", program, "-o", self.scratch / "program.ptx")
