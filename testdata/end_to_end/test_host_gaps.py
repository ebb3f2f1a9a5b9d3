"""Host code that was not followed to its end is listed in the JSON report and in the summary."""

from support import ProjectTest

KERNEL = "__global__ void fill(int *values) { values[threadIdx.x] = 1; }\n"
GAPS = {
    "missing-body": "void elsewhere();\n"
                    "void run(int *values) { cudaMemsetAsync(values, 0, 4); elsewhere(); }\n",
    "address-unknown": "cudaStream_t any_stream();\n"
                       "void run(int *values) { auto s = any_stream(); cudaMemsetAsync(values, 0, 4); "
                       "fill<<<1, 32, 0, s>>>(values); }\n",
    "indirect-call": "\nvoid run(void (*kernel)(int *), int *values) { cudaMemsetAsync(values, 0, 4); "
                     "kernel<<<1, 32>>>(values); }\n",
    "not-modelled": "\nvoid run(cudaGraphExec_t executable, cudaGraph_t graph, int *values) { "
                    "cudaGraphExecUpdate(executable, graph, nullptr); cudaMemset(values, 0, 4); }\n",
    "parse-error": "\nvoid run(int *values) { fill<<<1, 32>>>(values); values = = 3; }\n",
}


class HostGapsTest(ProjectTest):
    def test_each_cause_is_listed_at_its_line(self):
        report = self.report("--cuda-path", "builtin",
                             *(self.write(f"{cause}.cu", KERNEL + code) for cause, code in GAPS.items()))
        self.assertEqual([(gap["path"], gap["line"], gap["cause"]) for gap in report["host_gaps"]],
                         [(f"{cause}.cu", 3, cause) for cause in sorted(GAPS)])
        self.assertEqual({kernel["coverage"] for kernel in report["kernels"]}, {"full"})

    def test_code_that_was_followed_has_none(self):
        code = ("void elsewhere();\n"
                "void run(int *values) { cudaMemset(values, 0, 4); cudaDeviceSynchronize(); elsewhere(); }\n")
        self.assertEqual(self.report(self.write("a.cu", KERNEL + code))["host_gaps"], [])

    def test_the_summary_names_them_from_the_cache_too_and_they_fail_no_gate(self):
        path = self.write("a.cu", KERNEL + GAPS["missing-body"])
        for _ in range(2):
            done = self.run_checker("--no-db", "--strict", path)
            self.assertEqual(done.returncode, 0)
            self.assertIn("host code was not followed to its end in 1 place", done.stderr)
            self.assertRegex(done.stderr, r"a.cu:3: what 'elsewhere' does .* \[missing-body\]")

    def test_a_costly_static_is_not_initialized_again_at_each_call(self):
        code = ("int probe() { int count = 0, device;" + "cudaGetDevice(&device); count += device;" * 500 +
                "return count; }\n"
                "int devices() { static int count = probe(); return count; }\n"
                "int run(int *values) { int sum = 0;" + "sum += devices();" * 600 +
                "cudaMallocManaged(&values, 128); fill<<<1, 32>>>(values); return sum + values[0]; }\n")
        report = self.report(self.write("a.cu", KERNEL + code))
        self.assertEqual(report["host_gaps"], [])
        self.assertEqual([finding["rule"] for finding in report["findings"]], ["stream-race"])

    def test_a_kernel_among_unknown_streams_that_wait_for_each_other_is_partial(self):
        code = ("cudaStream_t stream_of(int);\n"
                "void run(int *values, cudaEvent_t done) { cudaEventRecord(done, stream_of(0));\n"
                "cudaStreamWaitEvent(stream_of(1), done);\n"
                "fill<<<1, 32, 0, stream_of(1)>>>(values); }\n")
        report = self.report(self.write("a.cu", KERNEL + code))
        self.assertIn((4, "address-unknown"), [(gap["line"], gap["cause"]) for gap in report["host_gaps"]])
        self.assertEqual([(kernel["coverage"], kernel["reason"][:7]) for kernel in report["kernels"]],
                         [("partial", "line 5:")])

    def test_so_is_one_whose_launch_no_run_gets_to(self):
        code = ("void run(int *values, cudaStream_t *streams, cudaEvent_t done, int count) { int waits = 0;\n"
                "for (int i = 0; i < count; i++, waits++) cudaStreamWaitEvent(streams[i], done);\n"
                "cudaMemsetAsync(values, 0, 4, streams[0]);\n"
                "if (waits == 1000) fill<<<1, 32, 0, streams[0]>>>(values); }\n")
        report = self.report(self.write("a.cu", KERNEL + code))
        self.assertEqual([(gap["line"], gap["cause"]) for gap in report["host_gaps"]], [(5, "unreached")])
        self.assertEqual([(kernel["coverage"], kernel["cause"]) for kernel in report["kernels"]],
                         [("partial", "stream-order")])
