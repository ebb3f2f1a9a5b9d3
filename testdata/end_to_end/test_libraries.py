"""Checks testdata/libraries/*.cu, which use the built-in and modelled headers, against their markers."""

import unittest

from expectations import NVCC, mismatches
from support import SOURCE_ROOT, ProjectTest

FILES = sorted((SOURCE_ROOT / "testdata" / "libraries").glob("*.cu"))
NEEDS_CXX17 = {"extension.cu"}


class LibrariesTest(ProjectTest):
    def check(self, files, *options):
        """Every kernel is read in full, and the warnings are the marked ones."""
        report = self.report(*options, *files)
        problems = [problem for path in files for problem in mismatches(report, path, self.root, None)]
        self.assertFalse(problems, "\n" + "\n".join(problems))

    def test_with_built_in_declarations(self):
        self.check(FILES, "--cuda-path", "builtin")

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_with_the_toolkit(self):
        self.check(FILES)

    def test_macros_of_one_letter_do_not_break_the_headers(self):
        self.write("a.cu", """#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <mma.h>
__global__ void k(int *count) {
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sums;
    cooperative_groups::this_thread_block().sync();
    __atomic_fetch_add(count, M + N + K, 0);
}
""")
        macros = [f"-D{name}=16" for name in "ABCDKMNUVW"]
        self.assertEqual([kernel["coverage"] for kernel in self.report(*macros, "a.cu")["kernels"]], ["full"])

    def test_with_the_oldest_standard(self):
        files = [path for path in FILES if path.name not in NEEDS_CXX17]
        self.check(files, "--cuda-path", "builtin", "--std", "c++11")

    def test_with_the_newest_standard(self):
        self.check(FILES, "--cuda-path", "builtin", "--std", "c++20")
