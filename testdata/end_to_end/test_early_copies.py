"""A tensor map hides the buffer that a copy reads, so one that does not wait for the previous kernel is unchecked."""

from support import ProjectTest

KERNEL = """__global__ void k(const void *map) {
    __shared__ __align__(128) int tile[64];
    __shared__ unsigned long long full;
    unsigned to = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&full);
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier));
    BEFORE
    asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0}], [%2];"
                 ::"r"(to), "l"(map), "r"(barrier));
    AFTER
}
"""
WAIT = "cudaGridDependencySynchronize();"


class EarlyCopyTest(ProjectTest):
    def outcome(self, before="", after=""):
        self.write("k.cu", KERNEL.replace("BEFORE", before).replace("AFTER", after))
        report = self.report("--cuda-path", "builtin", "k.cu")
        return report["kernels"][0]["coverage"], [(each["rule"], each["severity"]) for each in report["findings"]]

    def test_a_copy_before_the_wait(self):
        self.assertEqual(self.outcome(after=WAIT), ("partial", [("dependent-launch-wait", "note")]))

    def test_a_copy_after_the_wait_or_in_an_ordinary_kernel(self):
        self.assertEqual(self.outcome(before=WAIT), ("full", []))
        self.assertEqual(self.outcome(), ("full", []))
