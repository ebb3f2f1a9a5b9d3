"""Checks testdata/libraries/*.cu, which use the built-in and modelled headers, against their markers."""

import unittest

from expectations import NVCC, mismatches
from support import SOURCE_ROOT, ProjectTest

FILES = sorted((SOURCE_ROOT / "testdata" / "libraries").glob("*.cu"))
NEEDS_CXX17 = {"extension.cu"}


class LibrariesTest(ProjectTest):
    def check(self, files, *options):
        """Every kernel is read in full, and the warnings are the marked ones."""
        report = self.report(*options, *files)
        problems = [problem for path in files for problem in mismatches(report, path, self.root, None)]
        self.assertFalse(problems, "\n" + "\n".join(problems))

    def test_with_built_in_declarations(self):
        self.check(FILES, "--cuda-path", "builtin")

    @unittest.skipUnless(NVCC, "no CUDA Toolkit")
    def test_with_the_toolkit(self):
        self.check(FILES)

    def test_with_the_oldest_standard(self):
        files = [path for path in FILES if path.name not in NEEDS_CXX17]
        self.check(files, "--cuda-path", "builtin", "--std", "c++11")

    def test_with_the_newest_standard(self):
        self.check(FILES, "--cuda-path", "builtin", "--std", "c++20")
