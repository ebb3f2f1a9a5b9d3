"""Ties each rule's GPU program and page to what the checker reports. Needs no GPU."""

import os
import re
import subprocess
import unittest

from expectations import NVCC, describe, in_file, markers, mismatches
from support import SOURCE_ROOT, ProjectTest

RULES = sorted({path.parent for name in ("rule.c", "repro.cu", "README.md")
                for path in SOURCE_ROOT.glob(f"rules/*/{name}")})
SECTIONS = ["Bad", "Good", "Fix", "Severity", "What it cannot see", "Observed"]


def namespace_lines(path, name):
    lines = path.read_text().splitlines()
    return range(lines.index(f"namespace {name} {{") + 1, lines.index(f"}} // namespace {name}") + 2)


class RuleFoldersTest(ProjectTest):
    maxDiff = None

    def write_examples(self, rule):
        bad, good = re.findall(r"^```cuda\n(.*?)^```$", (rule / "README.md").read_text(), re.MULTILINE | re.DOTALL)
        return self.write(f"{rule.name}.bad.cu", bad), self.write(f"{rule.name}.good.cu", good)

    def test_every_rule_has_a_program_and_a_page(self):
        listed = self.run_checker("rules", status=0).stdout.split()
        for rule in RULES:
            with self.subTest(rule.name):
                self.assertIn(rule.name, listed)
                self.assertTrue((rule / "repro.cu").is_file(), "the rule has no GPU program")
                page = (rule / "README.md").read_text()
                self.assertTrue(page.startswith(f"# {rule.name}\n"))
                self.assertEqual(re.findall(r"^## (.*)", page, re.MULTILINE), SECTIONS)
                self.assertRegex(" ".join(page.split()), r"\d+ of 20 runs.* with CUDA \d+\.\d+")

    def test_the_buggy_half_is_reported_and_the_fixed_half_is_not(self):
        report = self.report("--cuda-path", "builtin", *(rule / "repro.cu" for rule in RULES))
        for rule in RULES:
            with self.subTest(rule.name):
                program = rule / "repro.cu"
                buggy, fixed = namespace_lines(program, "buggy"), namespace_lines(program, "fixed")
                self.assertEqual({(marker.rule, marker.line in buggy) for marker in markers(program)},
                                 {(rule.name, True)})
                self.assertEqual(mismatches(report, program, self.root, rule.name), [])
                in_fixed_half = [describe(finding) for finding in report["findings"]
                                 if any(place["line"] in fixed
                                        for place in in_file([finding, *finding["related"]], program, self.root))]
                self.assertEqual(in_fixed_half, [])
        self.assertEqual([describe(finding) for finding in report["findings"] if finding["path"].endswith(".cuh")], [])

    def test_the_examples_on_each_page(self):
        examples = {rule.name: self.write_examples(rule) for rule in RULES}
        report = self.report("--cuda-path", "builtin", self.root)
        for rule, (bad, good) in examples.items():
            with self.subTest(rule):
                self.assertEqual([finding["rule"] for finding in in_file(report["findings"], bad, self.root)
                                  if finding["severity"] != "note"], [rule])
                self.assertEqual(list(map(describe, in_file(report["findings"], good, self.root))), [])
        self.assertEqual({kernel["coverage"] for kernel in report["kernels"]}, {"full"})

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_nvcc_accepts_the_examples(self):
        # One unit with a namespace for each example, because starting nvcc is most of its cost.
        examples = [path.read_text() for rule in RULES for path in self.write_examples(rule)]
        includes = re.findall(r"^#include.*\n", "".join(examples), re.MULTILINE)
        wrapped = [f"namespace example_{number} {{\n{example}}}\n" for number, example in enumerate(examples)]
        self.run_program(NVCC, "-arch=sm_80", "-c", self.write("examples.cu", "".join(includes + wrapped)))

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_the_programs_build_with_only_cmake_and_the_toolkit(self):
        build = self.scratch / "build"
        self.run_program("cmake", "-S", SOURCE_ROOT / "rules", "-B", build, f"-DCMAKE_CUDA_COMPILER={NVCC}",
                         "-DREPRO_ARCH=sm_80")
        self.run_program("cmake", "--build", build, "-j", os.cpu_count())
        self.assertIn(".target sm_75", (build / "warp-spin-lock.ptx").read_text())
        for rule in RULES:
            with self.subTest(rule.name):
                done = subprocess.run([build / rule.name], env={**os.environ, "CUDA_VISIBLE_DEVICES": ""},
                                      capture_output=True, text=True, timeout=60)
                self.assertEqual(done.returncode, 77, done.stderr)
                self.assertRegex(done.stdout, "^no GPU: ")
