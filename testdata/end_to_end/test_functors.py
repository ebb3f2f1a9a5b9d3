"""Device lambdas and functors are checked as the kernels that a library makes of them."""

from support import ProjectTest

PRELUDE = """#include <thrust/for_each.h>
#include <thrust/device_vector.h>
#include <cub/cub.cuh>
template <class T> struct Add { T *sum; __host__ __device__ void operator()(T v) const { *sum += v; } };
template <class F> void parallel(int count, F f);
"""


class FunctorTest(ProjectTest):
    def check(self, statement):
        self.write("k.cu", PRELUDE + "void run(int *x, int n, int *sum, thrust::device_vector<int> &d) {\n"
                   + statement + "; }")
        return self.report("k.cu", "--cuda-path=builtin")

    def test_faulty_ones(self):
        for statement in ("thrust::for_each(d.begin(), d.end(), Add<int>{sum})",
                          "thrust::transform(thrust::device, x, x + n, x, [=] __device__(int v) { return ++*sum; })",
                          "cub::DeviceFor::Bulk(n, [=] __device__(int i) { sum[i / 2] += 1; })",
                          "auto add = [=] __device__(int i) { *sum += x[i]; }; parallel(n, add)"):
            with self.subTest(statement):
                report = self.check(statement)
                self.assertEqual([f["rule"] for f in report["findings"]], ["non-atomic-update"])
                self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["full"])

    def test_sound_ones(self):
        count = "thrust::make_counting_iterator(0)"
        for statement in ("thrust::for_each(thrust::host, x, x + n, Add<int>{sum})",
                          "thrust::for_each(x, x + n, Add<int>{sum})",
                          f"thrust::for_each_n(thrust::device, {count}, 1, Add<int>{{sum}})",
                          f"thrust::for_each_n({count}, n, [=] __device__(const int &i) {{ x[i] += 1; }})",
                          "thrust::for_each(d.begin(), d.end(), [=] __device__(int &v) { v += atomicAdd(sum, 1); })",
                          "parallel(n, [=] __device__(int i, int &total) { total += x[i]; })"):
            with self.subTest(statement):
                self.assertEqual(self.check(statement)["findings"], [])
