"""`cusynccheck why`, and the ledger that it reads."""

from support import ProjectTest

SOURCE = """__device__ int mirrored(const int *tile) { return tile[127 - threadIdx.x]; }
__global__ void flip(const int *in, int *out, int mode) {
    __shared__ int tile[128];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    int value = mirrored(tile);
    if (mode == 7 && mode % 2 == 0)
        tile[0] = 1;
    if (mode * 3 == 111)
        tile[threadIdx.x] = value;
    int unused = value + 1;
    out[threadIdx.x] = value;
}
void run(const int *in, int *out, int mode) { flip<<<1, 128>>>(in, out, mode); }
"""


class WhyTest(ProjectTest):
    def why(self, place, *more):
        return self.run_checker("why", "--cuda-path", "builtin", place, *more, status=0).stdout

    def setUp(self):
        super().setUp()
        self.write("flip.cu", SOURCE)

    def test_tells_the_runs_and_what_orders_an_access(self):
        answer = self.why("flip.cu:6")
        self.assertIn("the read of 'tile' (line 1): checked", answer)
        self.assertIn("a grid of 1 and a block of 128, as launched at line 14", answer)
        self.assertIn("ordered after the write of 'tile' (line 4) by __syncthreads (line 5)", answer)
        self.assertIn("orders the read of 'tile' (line 1) after the write of 'tile' (line 4)", self.why("flip.cu:5"))

    def test_tells_dead_code(self):
        self.assertIn("dead code", self.why("flip.cu:8"))
        self.assertEqual(self.report("--cuda-path", "builtin", "flip.cu")["kernels"][0]["coverage"], "full")

    def test_tells_the_inputs_that_reach_a_race(self):
        answer = self.why("flip.cu:10")
        self.assertIn("mode = 37", answer)
        self.assertIn("within a block: a warning", answer)

    def test_tells_a_line_with_no_event_from_one_outside_kernels(self):
        self.assertIn("no event", self.why("flip.cu:11"))
        self.assertIn("in no kernel", self.why("flip.cu:14"))

    def test_sees_a_header_through_a_source(self):
        self.write("store.cuh",
                   "template <int N> __device__ void put(int *p) {\n    p[threadIdx.x % N] = threadIdx.x;\n}\n")
        self.write("user.cu", '#include "store.cuh"\n__global__ void k(int *p) { put<8>(p); }\n'
                              "void run(int *p) { k<<<1, 64>>>(p); }\n")
        self.assertIn("in 'k', the write of 'p' (line 2): checked", self.why("store.cuh:2", "user.cu"))

    def test_an_unknown_address_makes_its_kernel_partial(self):
        self.write("odd.cu", "__global__ void k(int *p) {\n    __shared__ int s[64];\n    s[clock() % 64] = 1;\n}\n")
        kernel = self.report("--cuda-path", "builtin", "odd.cu")["kernels"][0]
        self.assertEqual((kernel["coverage"], kernel["cause"]), ("partial", "address-unknown"))
        self.assertIn("line 3", kernel["reason"])
        self.assertIn("rests on ?clock", self.why("odd.cu:3"))

    def test_refuses_what_is_no_place(self):
        for place in ("flip.cu", "flip.cu:0", "flip.cu:3x"):
            self.assertIn("FILE:LINE", self.run_checker("why", place, status=2).stderr)
        self.assertIn("gone.cu", self.run_checker("why", "gone.cu:3", status=2).stderr)
