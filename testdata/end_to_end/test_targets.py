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
