"""A guess from a name matches whole words, gives way to a body, and leaves a kernel partial if it may hide a barrier.

Each kernel writes its slot, runs one statement, and reads another thread's slot.
"""

from support import ProjectTest

LIBRARY = """
#pragma GCC system_header
inline __device__ void texel_sync() { __syncthreads(); }
inline __device__ void __meet() { __syncthreads(); }
struct Gate { int open; };
inline __device__ void operator!(Gate) { __syncthreads(); }
namespace lanes { inline __device__ int exchange(int &a, int b) { __syncthreads(); return a + b; } }
__device__ void library_step();
__device__ int library_block_total(int);
__device__ int library_hash(int);
"""

ORDERED, RACES, DOUBTFUL = ([], "full"), (["warning"], "full"), (["note"], "partial")
STATEMENTS = {
    "texel_sync();": ORDERED,
    "__meet();": ORDERED,
    "!Gate();": ORDERED,
    "v = lanes::exchange(v, 1);": ORDERED,
    "library_step();": DOUBTFUL,
    "v = library_block_total(v);": DOUBTFUL,
    "v = library_hash(v);": RACES,
    "v = checksum(v);": RACES,
    "v = crc(v);": RACES,
    "v = deadlock_free_hash(v);": RACES,
    "v = blockSum(v);": DOUBTFUL,
    "v = CTASyncAnd(v);": DOUBTFUL,
    "CHECKPOINT_BARRIER(0);": DOUBTFUL,
    "CHECK_BARRIER(0);": DOUBTFUL,
    "MY_DCHECK(v > 0);": RACES,
}


class GuessTest(ProjectTest):
    def test_each_statement(self):
        self.write("library.h", LIBRARY)
        kernels = [f"__global__ void k{i}(int *g) {{ __shared__ int s[64]; int v = g[0]; s[threadIdx.x] = v;\n"
                   f"{statement}\ng[1 + threadIdx.x] = s[63 - threadIdx.x] + v; }}\n"
                   f"void run{i}(int *g) {{ k{i}<<<1, 64>>>(g); }}\n" for i, statement in enumerate(STATEMENTS)]
        report = self.report(self.write("kernels.cu", '#include "library.h"\n' + "".join(kernels)))
        coverage = {kernel["name"]: kernel["coverage"] for kernel in report["kernels"]}
        for i, (statement, wanted) in enumerate(STATEMENTS.items()):
            with self.subTest(statement):
                found = [finding["severity"] for finding in report["findings"] if finding["function"] == f"k{i}"]
                self.assertEqual((found, coverage[f"k{i}"]), wanted)
