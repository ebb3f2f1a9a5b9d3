"""The `repro` command. A stand-in for nvcc gives it each kind of program without a GPU."""

import re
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


def demonstration(outcome, measure="things"):
    return f"measure: {measure}\nexpected: 8\nwith the bug: 3 (19/20 wrong)\nfixed: 8 (0/20 wrong)\noutcome: {outcome}\n"


def table(done):
    return [re.split(r"  +", line) for line in done.stdout.split("\n\n")[-1].splitlines()[1:]]


class ReproTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("toolkit/bin/nvcc", STAND_IN).chmod(0o755)
        self.write("toolkit/include/cuda_runtime.h", "")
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
