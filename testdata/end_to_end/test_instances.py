"""Which instantiations and launches of a kernel are run, and what is said of the rest."""

from support import ProjectTest

# Only a tile of 96 is read before it is whole.
TILED = """template <int Size> __global__ void tiled(int *out) {
    __shared__ int tile[Size];
    tile[threadIdx.x] = threadIdx.x;
    if (Size != 96) __syncthreads();
    out[threadIdx.x] = tile[Size - 1 - threadIdx.x];
}
template <int Size> void launch(int *out) { tiled<Size><<<1, Size>>>(out); }
"""


def dispatch(sizes):
    return "void run(int *out, int n) {\n" + "".join(f"if (n == {n}) launch<{n}>(out);\n" for n in sizes) + "}\n"


class InstanceTest(ProjectTest):
    def check(self, source, *options):
        self.write("k.cu", source)
        return self.report("k.cu", "--cuda-path=builtin", *options)

    def assert_outcome(self, report, rules, coverage="full"):
        self.assertEqual([f["rule"] for f in report["findings"] if f["severity"] != "note"], rules)
        self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], [coverage])

    def test_one_size_among_many(self):
        self.assert_outcome(self.check(TILED + dispatch(range(64, 129, 4))), ["shared-race"])

    def test_instantiations_that_are_left_enter_the_ledger(self):
        report = self.check(TILED + dispatch(range(100, 900)), "--time-limit=4")
        self.assert_outcome(report, [], "partial")
        self.assertIn("instantiations", report["kernels"][0]["reason"])

    def test_a_file_that_only_includes_a_template_does_not_spoil_its_coverage(self):
        self.write("k.cuh", """template <class T> __device__ void put(T *at);
template <> __device__ inline void put<int>(int *at) { *at = 1; }
template <> __device__ inline void put<char>(char *at) { *at = 1; }
template <class T> __global__ void fill(T *out, int *done) { put<T>(out + threadIdx.x); done[threadIdx.x] = 1; }
""")
        self.write("uses.cu", '#include "k.cuh"\nvoid run(int *a, int *b) { fill<<<1, 64>>>(a, b); }\n')
        self.write("includes.cu", '#include "k.cuh"\n')
        for files, coverage in ((["includes.cu"], "partial"), (["includes.cu", "uses.cu"], "full")):
            self.assertEqual([kernel["coverage"] for kernel in self.report(*files)["kernels"]], [coverage])

    def test_only_what_a_file_instantiates_is_owed_a_run(self):
        cases = "".join(f"if (n == {n}) typed<T, {n}><<<1, {n}>>>(out);\n" for n in range(800, 1000))
        self.write("k.cuh", """template <class T, int Size> __global__ void typed(T *out) {
    __shared__ T tile[Size];
    for (int i = 0; i < 16; i++) {
        tile[threadIdx.x] = out[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = tile[Size - 1 - threadIdx.x];
        __syncthreads();
    }
}
template <class T> void run(T *out, int n) {
""" + cases + "}\n")
        source = '#include "k.cuh"\n'
        self.assert_outcome(self.check(source, "--time-limit=4"), [])
        use = "void use(int *out, int n) { run(out, n); }\n"
        self.assert_outcome(self.check(source + use, "--time-limit=4"), [], "partial")
        header = (self.root / "k.cuh").read_text()
        self.write("k.cuh", header.replace("__syncthreads();", "if (Size != 901) __syncthreads();", 1))
        self.assert_outcome(self.check(source, "--time-limit=4"), ["shared-race"])

    def test_a_template_as_written_gets_no_block_beyond_its_launch_bounds(self):
        self.write("k.cuh", """template <int Warps> __launch_bounds__(32 * Warps) __global__ void sums(float *out) {
    extern __shared__ float parts[];
    parts[threadIdx.y * 32 + threadIdx.x] = out[threadIdx.x];
    if (Warps > 1)
        __syncthreads();
    else
        __syncwarp();
    out[(blockIdx.x * blockDim.y + threadIdx.y) * 32 + threadIdx.x + 32] = parts[31 - threadIdx.x];
}
""")
        self.write("a.cu", '#include "k.cuh"\n')
        report = self.report("a.cu")
        self.assertEqual((report["findings"], report["kernels"][0]["coverage"]), ([], "full"))

    def test_over_heavy_headers_each_value_of_each_argument_is_instantiated(self):
        self.write("heavy.h", "#pragma once\n" + "// padding\n" * 200000)
        source = ('#include "heavy.h"\n'
                  '#define KERNEL(name, ...) template <__VA_ARGS__> __global__ void name(int *out)\n'
                  "KERNEL(mixed, int A, int B, bool Skips) {\n__shared__ int tile[64];\ntile[threadIdx.x] = A + B;\n"
                  "if (!Skips) __syncthreads();\nout[threadIdx.x] = tile[63 - threadIdx.x];\n}\n"
                  "void run(int *out) {\n")
        launches = [f"mixed<{a}, {b}, false><<<1, 64>>>(out);\n" for a in range(4) for b in range(4)]
        self.assert_outcome(self.check(source + "".join(launches[:8]) + "}"), [])
        source += "".join(launches) + "mixed<3, 3, true><<<1, 64>>>(out);\n}"
        report = self.check(source)
        self.assert_outcome(report, ["shared-race"], "partial")
        self.assertIn("6 of its 17 instantiations were not read", report["kernels"][0]["reason"])
        self.assert_outcome(self.check(source, "--time-limit=600"), ["shared-race"])

    def test_a_headers_unused_shell_is_no_kernel(self):
        self.write("shell.h", "template <class Op> __global__ void run(typename Op::Data data) { Op op; op(data); }\n")
        self.assert_outcome(self.check('#include "shell.h"\n' + TILED + dispatch([64])), [])

    def test_instantiations_that_differ_only_in_arithmetic_are_run_once(self):
        source = ("template <int N> __global__ void scale(const float *in, float *out) {\n"
                  "out[threadIdx.x] = in[threadIdx.x + N] * N; }\n"
                  "void run(float *in, float *out) {\n"
                  + "".join(f"scale<{n}><<<1, 64>>>(in, out);\n" for n in range(2, 30)) + "}")
        self.write("k.cu", source)
        traces = self.run_checker("k.cu", "--cuda-path=builtin", "--dump-trace", status=0).stdout
        self.assertEqual(traces.count("kernel scale"), 1, traces)

    def test_launch_bounds_that_are_members_give_the_block(self):
        self.write("k.cu", "struct Op { static constexpr unsigned Most = 96, Least = 1; };\n"
                   "template <class T> __global__ __launch_bounds__(T::Most, T::Least) void k(int *p) { *p = 0; }\n"
                   "void *address() { return (void *)k<Op>; }\n")
        self.assertIn("threads at most 96", self.run_checker("k.cu", "--cuda-path=builtin", "--dump-ir").stdout)

    def test_the_last_of_many_launches(self):
        launches = "".join(f"fill<<<1, 64>>>(out, {step});\n" for step in (*range(1, 12), 0))
        source = "__global__ void fill(int *out, int step) { out[threadIdx.x * step] = threadIdx.x; }\n"
        self.assert_outcome(self.check(source + f"void run(int *out) {{\n{launches}}}"), ["global-race"])

    def test_the_options_reach_a_shape_that_is_passed_on(self):
        for shape in ("dim3", "int"):
            source = ("__global__ void count(int *sum) { if (threadIdx.x == 0) sum[blockIdx.x / 2] += 1; }\n"
                      f"void run({shape} grid, {shape} block, int *sum) {{ count<<<grid, block>>>(sum); }}")
            with self.subTest(shape):
                self.assert_outcome(self.check(source, "--grid-dim=1"), [])
                self.assert_outcome(self.check(source, "--grid-dim=4"), ["non-atomic-update"])
