"""What a target defines, and what becomes of the code that it compiles away."""

from support import ProjectTest

RACE = "__shared__ int s[64]; s[threadIdx.x] = 1; out[threadIdx.x] = s[63 - threadIdx.x];"


class MacroTest(ProjectTest):
    def test_each_variant_defines_what_nvcc_defines(self):
        expected = {"sm_90": (900, 0, 0, 0), "sm_90a": (900, 900, 900, 0), "sm_100f": (1000, 1000, 0, 0),
                    "sm_100a": (1000, 1000, 1000, 1), "compute_120a": (1200, 1200, 1200, 0)}
        for target, (arch, family, specific, has_feature) in expected.items():
            self.write("k.cu", f"#if __CUDA_ARCH__ == {arch} && __CUDA_ARCH_FAMILY_SPECIFIC__ == {family} && "
                               f"__CUDA_ARCH_SPECIFIC__ == {specific} && "
                               f"defined(__CUDA_ARCH_FEAT_SM100_ALL) == {has_feature}\n"
                               f"__global__ void k(int *out) {{ {RACE} }}\n#endif\n")
            with self.subTest(target):
                self.assertEqual(len(self.report("k.cu", "--arch", target)["findings"]), 1)


def kernel_under(condition, otherwise=""):
    return f"__global__ void k(int *out) {{\n#if {condition}\n{RACE}\n#else\n{otherwise}\n#endif\n}}\n"


class CompiledAwayTest(ProjectTest):
    def outcome(self, *options):
        report = self.report("k.cu", "--cuda-path=builtin", *options)
        return len(report["findings"]), [kernel["coverage"] for kernel in report["kernels"]]

    def test_a_given_target_leaves_the_kernel_partial_at_the_directive(self):
        self.write("k.cu", kernel_under("__CUDA_ARCH__ >= 900", "__trap();"))
        (kernel,) = self.report("k.cu", "--cuda-path=builtin", "--arch=sm_80")["kernels"]
        self.assertEqual(kernel["coverage"], "partial")
        self.assertRegex(kernel["reason"], "line 2: sm_80 compiles away .* sm_90a has")
        self.assertEqual(self.outcome("--arch=sm_80,sm_90"), (1, ["full"]))

    def test_with_no_target_one_that_has_the_body_is_taken(self):
        self.write("features.h", "#if __CUDA_ARCH__ >= 1200 && CUDART_VERSION >= 12080\n#define HAS_NEW_UNIT\n#endif\n")
        for condition in ("defined(__CUDA_ARCH_FEAT_SM90_ALL)", "defined(HAS_NEW_UNIT)", "__CUDA_ARCH__ == 700"):
            self.write("k.cu", '#include "features.h"\n' + kernel_under(condition, 'printf("unsupported");'))
            with self.subTest(condition):
                self.assertEqual(self.outcome(), (1, ["full"]))
                self.assertEqual(self.outcome(), (1, ["full"]))

    def test_an_early_return_hides_the_body_too(self):
        self.write("k.cu", f"__global__ void k(int *out) {{\n#if __CUDA_ARCH__ < 1000\nreturn;\n#endif\n{RACE} }}\n")
        self.assertEqual(self.outcome(), (1, ["full"]))

    def test_a_whole_definition(self):
        self.write("k.cu", f"#if __CUDA_ARCH__ < 1000\n#else\n__global__ void k(int *out) {{ {RACE} }}\n#endif\n")
        self.assertEqual(self.outcome(), (1, ["full"]))
        self.assertEqual(self.outcome("--arch=sm_90"), (0, []))

    def test_a_helper_of_a_library_that_loses_its_barrier(self):
        self.write("lib/meet.h", "inline __device__ void meet() {\n#if __CUDA_ARCH__ >= 1000\n"
                                 "__syncthreads();\n#endif\n}\n")
        self.write("k.cu", "#include <meet.h>\n__global__ void k(int *out) { "
                   + RACE.replace("out[", "meet(); out[") + " }")
        self.assertEqual(self.outcome("--", "-isystem", "lib"), (0, ["full"]))
        self.assertEqual(self.outcome("--arch=sm_90", "--", "-isystem", "lib")[1], ["partial"])

    def test_an_arm_with_a_stand_in_or_for_no_target_is_no_gap(self):
        self.write("k.cu", "__global__ void k(int *out) {\n#if __CUDA_ARCH__ >= 1000\n"
                           "__syncwarp();\n#else\n__syncthreads();\n"
                           "#endif\n#ifdef DEBUG\n__syncthreads();\n#endif\nout[threadIdx.x] = 1; }\n")
        self.assertEqual(self.outcome("--arch=sm_80"), (0, ["full"]))
