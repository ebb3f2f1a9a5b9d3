"""Checks testdata/cases/RULE/*.cu against their markers, which expectations.py describes."""

import unittest

from expectations import NVCC, flags, in_file, markers, mismatches
from support import SOURCE_ROOT, ProjectTest

CASES = sorted((SOURCE_ROOT / "testdata" / "cases").glob("*/*.cu"))
LEAST_SPELLINGS = 6


class CasesTest(ProjectTest):
    maxDiff = None

    def check_cases(self, *options):
        """Fails on every mismatch, and returns each finding's file, line, rule and severity."""
        problems, found = [], []
        for extra in sorted({flags(case) for case in CASES}):
            group = [case for case in CASES if flags(case) == extra]
            report = self.report(*options, *extra, *group)
            for case in group:
                problems += mismatches(report, case, self.root, case.parent.name)
                found += [(str(case), finding["line"], finding["rule"], finding["severity"])
                          for finding in in_file(report["findings"], case, self.root)]
        if problems:
            self.fail(f"{len(problems)} mismatches:\n" + "\n".join(problems))
        return sorted(found)

    def test_with_built_in_declarations(self):
        self.check_cases("--cuda-path", "builtin")

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_the_toolkit_gives_the_same_findings(self):
        self.assertEqual(self.check_cases(), self.check_cases("--cuda-path", "builtin"))

    def test_every_rule_has_buggy_and_correct_cases(self):
        for rule in (path.parent.name for path in SOURCE_ROOT.glob("rules/*/rule.c")):
            with self.subTest(rule):
                folder = SOURCE_ROOT / "testdata" / "cases" / rule
                bugs = [marker for marker in markers(folder / "bad.cu") if not marker.kind.endswith("note")]
                self.assertGreaterEqual(len(bugs), LEAST_SPELLINGS)
                self.assertEqual({marker.rule for marker in bugs}, {rule})
                self.assertLessEqual({marker.kind for marker in markers(folder / "good.cu")}, {"allow-note"})
