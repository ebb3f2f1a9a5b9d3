"""--dump-trace, and the validator whose verdict it prints."""

import re

from support import SOURCE_ROOT, ProjectTest

REVERSE = """__global__ void reverse(float *data) {
    __shared__ float tile[64];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[63 - threadIdx.x];
}
"""


class TraceTest(ProjectTest):
    def dump(self, source):
        return self.run_checker("--dump-trace", self.write("kernel.cu", source), status=0).stdout

    def test_the_page_shows_what_is_printed(self):
        shown = re.search(r"```text\n(.*?)```", (SOURCE_ROOT / "docs/trace.md").read_text(), re.S)
        self.assertEqual(self.dump(REVERSE).strip(), shown[1].strip())

    def test_a_term_that_doubles_on_every_line_is_cut_short(self):
        printed = self.dump("__global__ void k(int *p, int v) {" + "v = v * v + 1;" * 80 + "*p = v; }")
        self.assertIn("...", printed)
        self.assertLess(len(printed), 1000)

    def test_every_case_has_a_valid_trace(self):
        printed = self.run_checker("--dump-trace", "cases", "libraries", cwd=SOURCE_ROOT / "testdata", status=0).stdout
        self.assertGreater(printed.count("\nkernel "), 100)
        self.assertEqual(re.findall(r"invalid: .*", printed), [])
