"""The `repro` command. A stand-in for nvcc gives it each kind of program without a GPU."""

import re
import subprocess
import unittest

from expectations import NVCC
from support import SOURCE_ROOT, ProjectTest

# Called as `nvcc ... SOURCE -o OUTPUT`. It "compiles" a rule's source by copying the script that is named after it.
STAND_IN = """#!/bin/sh
toolkit=$(dirname "$0")/..
echo "$*" >> "$toolkit/calls"
while [ $# -gt 3 ]; do shift; done
folder=$(dirname "$1")
test -f "$1" && test -f "$folder/../repro.cuh" && cp "$toolkit/$(basename "$folder")" "$3"
"""

# Trials that need no GPU, with the harness's questions about the device answered by macros.
HARNESS_USER = """
#include <cuda_runtime.h>
#undef cudaGetDeviceProperties
#define cudaGetDeviceCount(count) (*(count) = 1, cudaSuccess)
#define cudaGetDeviceProperties(device, number) (*(device) = cudaDeviceProp(), cudaSuccess)
#define cudaRuntimeGetVersion(version) (*(version) = 13010, cudaSuccess)
#include "repro.cuh"

int calls;
Seen right() { return 8; }
Seen sometimes_wrong() { return ++calls % 4 ? 8 : -calls; }
Seen breaks() { CHECK(cudaErrorMemoryAllocation); return 8; }
Seen needs_a_new_process() { return ++calls == 1 ? Seen(0, cudaErrorLaunchFailure) : Seen(8); }

int main(int, char **arguments) {
    Seen (*trials[])() = {right, sometimes_wrong, breaks, needs_a_new_process};
    return demonstrate({{"things", 8, trials[atoi(arguments[1])], trials[atoi(arguments[2])]}});
}
"""


def demonstration(outcome, measure="things"):
    return (f"measure: {measure}\nexpected: 8\nwith the bug: 3 (19/20 wrong)\nfixed: 8 (0/20 wrong)\n"
            f"outcome: {outcome}\n")


def table(done):
    return [re.split(r"  +", line) for line in done.stdout.split("\n\n")[-1].splitlines()[1:]]


class ReproTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("toolkit/bin/nvcc", STAND_IN).chmod(0o755)
        self.write("toolkit/include/cuda_runtime.h", "")
        self.write("toolkit/include/crt/host_defines.h", "")
        self.temporary = self.scratch / "temporary files"
        self.temporary.mkdir()
        self.environment["TMPDIR"] = str(self.temporary)

    def program(self, rule, output, status=0, errors=""):
        script = f"#!/bin/sh\nprintf %s '{output}'\nprintf %s '{errors}' >&2\nexit {status}\n"
        self.write(f"toolkit/{rule}", script).chmod(0o755)

    def repro(self, *rules, status):
        done = self.run_checker("repro", "--cuda-path", "toolkit", *rules, status=status)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return done

    def calls(self):
        return (self.root / "toolkit/calls").read_text().splitlines()

    def test_prints_the_device_and_a_row_for_each_demonstration(self):
        self.program("warp-spin-lock", "device: Card (sm_90), CUDA 13.0\n" + demonstration("observed", "first form")
                     + demonstration("observed", "second form"))
        done = self.repro("warp-spin-lock", "warp-spin-lock", status=0)
        self.assertTrue(done.stdout.startswith("Card (sm_90), CUDA 13.0\n"))
        self.assertEqual(table(done), [["warp-spin-lock", form, "8", "3 (19/20 wrong)", "8 (0/20 wrong)", "observed"]
                                       for form in ("first form", "second form")])
        self.assertEqual(["-ptx" in call.split() for call in self.calls()], [False, True])

    def test_the_worst_outcome_gives_the_status(self):
        self.program("shared-race", demonstration("observed"))
        self.program("stale-poll", demonstration("not observed on this GPU"), status=3)
        self.program("warp-mask", demonstration("the fix failed"), status=1)
        self.repro("stale-poll", "shared-race", status=3)
        done = self.repro("warp-mask", "stale-poll", "shared-race", status=1)
        self.assertEqual([row[-1] for row in table(done)], ["the fix failed", "not observed on this GPU", "observed"])

    def test_a_broken_program_is_named_and_hides_no_other(self):
        self.program("stale-poll", "measure: things\n", status=2, errors="cudaMalloc: out of memory\n")
        self.program("global-race", "")
        self.program("shared-race", demonstration("observed"))
        done = self.repro("warp-mask", "stale-poll", "global-race", "shared-race", status=2)
        self.assertEqual([row[-1] for row in table(done)],
                         ["did not build", "did not finish", "did not finish", "observed"])
        self.assertIn("warp-mask did not build", done.stderr)
        self.assertIn("cudaMalloc: out of memory", done.stderr)

    def test_no_gpu_is_found_out_once_for_all_rules(self):
        rules = sorted(path.parent.name for path in SOURCE_ROOT.glob("rules/*/repro.cu"))
        self.program(rules[0], "no GPU: no driver\n", status=77)
        done = self.repro(status=3)
        self.assertIn("no GPU: no driver", done.stdout)
        self.assertEqual([(row[0], row[-1]) for row in table(done)], [(rule, "no GPU") for rule in rules])
        self.assertEqual(len(self.calls()), 1)

    def test_an_unknown_rule_is_refused_before_anything_is_built(self):
        self.assertIn("no-such-rule", self.repro("stale-poll", "no-such-rule", status=2).stderr)
        self.assertFalse((self.root / "toolkit/calls").exists())

    def test_a_toolkit_without_nvcc(self):
        (self.root / "toolkit/bin/nvcc").unlink()
        self.assertIn("needs nvcc", self.repro("stale-poll", status=2).stderr)

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_the_embedded_sources_build_with_the_real_nvcc(self):
        self.environment["CUDA_VISIBLE_DEVICES"] = ""
        done = self.run_checker("repro", "warp-spin-lock", status=3)
        self.assertEqual([row[-1] for row in table(done)], ["no GPU"])

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_the_harness_succeeds_only_if_the_bug_shows_and_the_fix_holds(self):
        program = self.root / "program"
        subprocess.run([NVCC, "-I", SOURCE_ROOT / "rules", self.write("program.cu", HARNESS_USER), "-o", program],
                       check=True)
        right, sometimes_wrong, breaks, needs_a_new_process = "0123"
        for buggy, fixed, status, said in [
            (sometimes_wrong, right, 0, "with the bug: -4 (5/20 wrong)\nfixed: 8 (0/20 wrong)\noutcome: observed"),
            (right, right, 3, "outcome: not observed on this GPU"),
            (sometimes_wrong, sometimes_wrong, 1, "outcome: the fix failed"),
            (needs_a_new_process, right, 0, "with the bug: 0, cudaErrorLaunchFailure (20/20 wrong)"),
            (breaks, right, 2, "out of memory"),
        ]:
            with self.subTest(said):
                done = subprocess.run([program, buggy, fixed], capture_output=True, text=True, timeout=60)
                self.assertEqual(done.returncode, status, done.stderr)
                self.assertIn(said, done.stdout + done.stderr)
