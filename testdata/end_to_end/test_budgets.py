"""Large kernels are analysed in full, and runaway ones are cut short and called partial."""

import resource

from support import ProjectTest


def long_kernel(statements):
    body = "".join(f"s[t] = x * 3 + {n}; __syncthreads(); x = s[(t + 1) % 64]; __syncthreads();\n"
                   for n in range(statements // 4))
    return ("__global__ void work(int *out) { __shared__ int s[64]; int t = threadIdx.x, x = t;\n"
            f"{body} s[t] = x; out[t] = s[63 - t]; }}\nvoid run(int *out) {{ work<<<1, 64>>>(out); }}\n")


def many_kernels(count):
    return "".join(f"__global__ void work{n}(int *out) {{ __shared__ int s[64]; s[threadIdx.x] = {n} + threadIdx.x;\n"
                   f"{'__syncthreads();' if n else ''} out[threadIdx.x] = s[63 - threadIdx.x]; }}\n"
                   for n in range(count))


class BudgetTest(ProjectTest):
    def check(self, source):
        """Returns the report and the processor time that it took."""
        self.write("work.cu", source)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        report = self.report("--cuda-path", "builtin", "work.cu")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return report, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def assert_scales(self, make, size):
        _, small = self.check(make(size // 10))
        report, large = self.check(make(size))
        self.assertEqual([finding["rule"] for finding in report["findings"]], ["shared-race"])
        self.assertEqual({kernel["coverage"] for kernel in report["kernels"]}, {"full"})
        self.assertLess(large, 20 * small)

    def test_time_grows_with_the_length_of_a_kernel(self):
        self.assert_scales(long_kernel, 4000)

    def test_time_grows_with_the_number_of_kernels(self):
        self.assert_scales(many_kernels, 3000)

    def test_a_call_tree_that_doubles_is_partial(self):
        levels = "".join(f"__device__ void f{n + 1}(int *p) {{ f{n}(p); f{n}(p + 1); }}\n" for n in range(40))
        report, _ = self.check("__device__ void f0(int *p) { p[threadIdx.x * 64] = 1; }\n"
                               f"{levels}__global__ void work(int *p) {{ f40(p); }}\n")
        self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["partial"])

    def test_recursion_is_partial(self):
        report, _ = self.check("__device__ int depth(int *up, int at) { return at ? 1 + depth(up, up[at]) : 0; }\n"
                               "__global__ void work(int *up, int *out) { out[threadIdx.x] = depth(up, threadIdx.x); }")
        self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["partial"])
        self.assertIn("recursion", report["kernels"][0]["reason"])

    def test_recursion_that_only_computes_is_read_in_full(self):
        report, _ = self.check("__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }\n"
                               "__global__ void work(int *out, int n) { out[threadIdx.x] = gcd(n, threadIdx.x); }")
        self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["full"])

    def test_a_barrier_after_the_recursive_call_is_partial(self):
        report, _ = self.check("__device__ void down(int n) { if (n) down(n - 1); __syncthreads(); }\n"
                               "__global__ void work(int n) { down(n); }")
        self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["partial"])

    def test_host_functions_share_one_budget(self):
        levels = "".join(f"void f{n + 1}(int *p) {{ f{n}(p); f{n}(p + 1); }}\n" for n in range(30))
        source = "__global__ void work(int *p) { p[threadIdx.x] = 1; }\nvoid f0(int *p) { work<<<1, 8>>>(p); }\n"
        callers = [f"void caller{n}(int *p) {{ f30(p); }}\n" for n in range(20)]
        _, one = self.check(source + levels + callers[0])
        _, twenty = self.check(source + levels + "".join(callers))
        self.assertLess(twenty, 10 * one)

    def test_drawn_sizes_that_put_two_roles_out_of_step_show_nothing(self):
        # Only the caller knows that both roles are given the same sizes, and the solver cannot work out a count.
        report, _ = self.check("""struct Sizes { long rows, skipped_rows, columns, skipped_columns, group; };
__device__ int count_tiles(Sizes s) {
    long rows = max(0L, s.rows - s.skipped_rows), columns = max(0L, s.columns - s.skipped_columns);
    return min(3L, rows / (s.group + 1) * (columns / (s.group + 2)) / (s.group + 3));
}
__global__ void relay(Sizes of_producer, Sizes of_consumer, int *out) {
    __shared__ int tile[32];
    if (threadIdx.x < 32) {
        for (int i = 0, count = count_tiles(of_producer); i < count; i++) {
            tile[threadIdx.x] = i;
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;");
        }
    } else {
        for (int i = 0, count = count_tiles(of_consumer); i < count; i++) {
            asm volatile("bar.sync 1, 64;");
            out[threadIdx.x] += tile[threadIdx.x - 32];
            asm volatile("bar.arrive 2, 64;");
        }
    }
}
void run(Sizes of_producer, Sizes of_consumer, int *out) { relay<<<1, 64>>>(of_producer, of_consumer, out); }
""")
        self.assertEqual(report["findings"], [])
