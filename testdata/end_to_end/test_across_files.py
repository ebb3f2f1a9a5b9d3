"""Launches and device functions that lie in other files than the one checked."""

from support import ProjectTest

KERNEL = "__global__ void count(int *sum) { if (threadIdx.x == 0) sum[blockIdx.x / 8] += 1; }\n"
WRAPPER = KERNEL + 'extern "C" void run_count(dim3 grid, dim3 block, int *sum) { count<<<grid, block>>>(sum); }\n'
DECLARED = 'extern "C" void run_count(dim3 grid, dim3 block, int *sum);\n'
USER = ("__device__ void meet();\n__global__ void k(int *out) { __shared__ int s[64]; s[threadIdx.x] = threadIdx.x;\n"
        "meet(); out[threadIdx.x] = s[63 - threadIdx.x]; }\n")


def caller(blocks):
    return DECLARED + f"void step(int *sum) {{ run_count({blocks}, 64, sum); }}\n"


class AcrossFilesTest(ProjectTest):
    def warnings(self, *paths):
        report = self.report(*paths, "--cuda-path=builtin")
        self.coverage = [kernel["coverage"] for kernel in report["kernels"]]
        return [(f["rule"], f["path"]) for f in report["findings"] if f["severity"] != "note"]

    def test_the_shape_follows_the_callers_through_the_cache(self):
        race = [("non-atomic-update", "gpu/k.cu")]
        self.write("gpu/k.cu", WRAPPER)
        self.write("app/main.cpp", caller(1))
        self.assertEqual(self.warnings("gpu/k.cu"), [])
        other = self.write("app/other.cpp", caller(4))
        self.assertEqual(self.warnings("gpu/k.cu"), race)
        self.assertEqual(self.warnings("."), race)
        other.unlink()
        self.assertEqual(self.warnings("gpu/k.cu"), [])
        self.write("app/main.cpp", caller(2))
        self.assertEqual(self.warnings("gpu/k.cu"), race)

    def test_a_wrapper_in_a_header_lies_between(self):
        self.write("k.cu", WRAPPER)
        self.write("k.h", DECLARED + "inline void count_all(dim3 grid, int *sum) { run_count(grid, 64, sum); }\n")
        self.write("main.cc", '#include "k.h"\nvoid step(int *sum) { count_all(1, sum); }\n')
        self.assertEqual(self.warnings("k.cu"), [])

    def test_a_caller_belongs_to_the_nearest_definition(self):
        for folder, blocks in (("one", 1), ("many", 4)):
            self.write(f"{folder}/k.cu", WRAPPER)
            self.write(f"{folder}/main.cpp", caller(blocks))
        self.assertEqual(self.warnings("."), [("non-atomic-update", "many/k.cu")])

    def test_arguments_of_a_kernel_that_another_file_launches(self):
        head = "template <class T> __global__ void fill(T *out, int step)"
        self.write("k.cu", head + " { out[threadIdx.x * step] = threadIdx.x; }\n"
                   "template __global__ void fill(int *, int);\n")
        self.write("main.cu", head + ";\nvoid run(int *out) { fill<<<1, 64>>>(out, 0); }\n")
        self.assertEqual(self.warnings("k.cu"), [("global-race", "k.cu")])

    def test_a_device_function_is_followed(self):
        self.write("k.cu", USER)
        self.assertEqual((self.warnings("k.cu"), self.coverage), ([], ["partial"]))
        self.write("lib/meet.cu", "__device__ void meet() { __syncthreads(); }\n")
        self.assertEqual((self.warnings("k.cu"), self.coverage), ([], ["full"]))
        self.write("lib/meet.cu", "__device__ void meet() {}\n")
        self.assertEqual(self.warnings("k.cu"), [("shared-race", "k.cu")])

    def test_a_private_or_doubtful_definition_is_not(self):
        self.write("k.cu", USER)
        self.write("a.cu", "static __device__ void meet() {}\n__device__ void meet(int) {}\n")
        self.assertEqual((self.warnings("k.cu"), self.coverage), ([], ["partial"]))
        self.write("a.cu", "__device__ void meet() {}\n")
        self.write("b.cu", "__device__ void meet() { __syncthreads(); }\n")
        self.assertEqual((self.warnings("k.cu"), self.coverage), ([], ["partial"]))
