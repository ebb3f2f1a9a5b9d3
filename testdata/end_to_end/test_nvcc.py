"""The rules' GPU programs and the examples on their pages are real CUDA. Needs nvcc, but no GPU."""

import os
import re
import subprocess
import unittest

from expectations import NVCC, RULES, examples_of
from support import SOURCE_ROOT, ProjectTest


@unittest.skipUnless(NVCC, "no CUDA Toolkit")
class NvccTest(ProjectTest):
    def test_nvcc_accepts_the_examples(self):
        # One unit with a namespace for each example, because starting nvcc is most of its cost.
        examples = [example for rule in RULES for example in examples_of(rule)]
        includes = re.findall(r"^#include.*\n", "".join(examples), re.MULTILINE)
        wrapped = [f"namespace example_{number} {{\n{example}}}\n" for number, example in enumerate(examples)]
        self.run_program(NVCC, "-arch=sm_90", "-c", self.write("examples.cu", "".join(includes + wrapped)))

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
