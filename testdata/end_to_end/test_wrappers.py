"""A finding in a function that only names some PTX stands at its call."""

from gate_support import WRITE, GateTest, kernel

LOAD = ('int value; asm volatile("ld.shared.b32 %0, [%1];" : "=r"(value) : "r"((unsigned)__cvta_generic_to_shared(p)));'
        " return value;")
HEADER = (f"__device__ inline int load(int *p) {{ {LOAD} }}\n"
          "__device__ inline float load_float(int *p) { return __int_as_float(load(p)); }\n"
          "__device__ inline int load_mirrored(int *p) { return load(p + 63 - threadIdx.x); }\n"
          '__device__ inline void wait_for_all() { asm volatile("bar.sync 0;"); }\n')
DIVERGENT = '__device__ inline void wait_for_half() { if (threadIdx.x < 32) asm volatile("bar.sync 0;"); }\n'


class WrapperTest(GateTest):
    def places(self, *kernels, header=HEADER):
        self.write("ptx.h", header)
        self.write("a.cu", '#include "ptx.h"\n' + "".join(kernels))
        return [(each["path"], each["line"], each["function"]) for each in self.report(".")["findings"]]

    def test_each_call_has_its_own_finding_and_its_own_comment(self):
        first = kernel("first", WRITE, "v = load(&tile[63 - t]);")
        second = kernel("second", WRITE, "v = load_float(tile);")
        self.assertEqual(self.places(first, second), [("a.cu", 6, "first"), ("a.cu", 13, "second")])
        annotations = self.run_checker("--no-db", "--format", "github", ".").stdout
        self.assertIn("::warning file=a.cu,line=13,", annotations)
        self.assertNotIn("ptx.h", annotations)
        commented = first.replace("t]);", "t]); // cusynccheck: ignore[shared-race] any value will do")
        self.assertEqual(self.places(commented, second), [("a.cu", 13, "second")])

    def test_a_function_that_may_hold_the_fault_keeps_its_finding(self):
        self.assertEqual(self.places(kernel("mirror", WRITE, "v = load_mirrored(tile);"),
                                     kernel("half", "wait_for_half();"), kernel("some", "if (t < 32) wait_for_all();"),
                                     header=HEADER + DIVERGENT),
                         [("a.cu", 18, "some"), ("ptx.h", 3, "load_mirrored"), ("ptx.h", 5, "wait_for_half")])

    def test_a_finding_in_a_library_stands_at_the_call_into_it(self):
        library = ("namespace %s { __device__ inline int sum(int *p) {\n"
                   "    int total = 0; for (int i = 0; i < 64; i++) total += p[i]; return total; } }\n")
        self.write("third_party/sums.h", library % "vendored")
        header = '#include "third_party/sums.h"\n' + library % "cute" + library % "own"
        callers = (kernel(f"calls_{name}", WRITE, f"v = {name}::sum(tile);") for name in ("vendored", "cute", "own"))
        self.assertEqual(self.places(*callers, header=header),
                         [("a.cu", 6, "calls_vendored"), ("a.cu", 13, "calls_cute"), ("ptx.h", 5, "sum")])

    def test_a_narrow_scope_also_points_at_the_instruction(self):
        self.write("scope.cu", """__device__ void count(int *p) {
    asm volatile("red.relaxed.cta.add.s32 [%0], 1;" ::"l"(p) : "memory");
}
__global__ void k(int *total) { count(total); }
void run(int *total) { k<<<4, 32>>>(total); }
""")
        [finding] = self.report("--cuda-path", "builtin", "scope.cu")["findings"]
        self.assertEqual((finding["rule"], finding["line"]), ("narrow-scope", 4))
        self.assertIn(2, [place["line"] for place in finding["related"]])

    def test_each_misuse_of_a_shuffle_has_its_own_finding(self):
        header = "__device__ inline int first(int v, unsigned mask = ~0u) { return __shfl_sync(mask, v, 0); }\n"
        misuse = "if (t % 32 < 16) v = first(t); __syncthreads();"
        self.assertEqual(self.places(kernel("one", misuse), kernel("two", misuse), header=header),
                         [("a.cu", 5, "one"), ("a.cu", 11, "two")])
