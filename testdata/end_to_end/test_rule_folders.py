"""Ties each rule's GPU program and page to what the checker reports. Needs no GPU."""

import re

from expectations import RULES, describe, examples_of, in_file, markers, mismatches
from support import ProjectTest

SECTIONS = ["Bad", "Good", "Fix", "Severity", "What it cannot see", "Observed"]


def namespace_lines(path, name):
    lines = path.read_text().splitlines()
    return range(lines.index(f"namespace {name} {{") + 1, lines.index(f"}} // namespace {name}") + 2)


class RuleFoldersTest(ProjectTest):
    maxDiff = None

    def write_examples(self, rule):
        bad, good = examples_of(rule)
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
