"""The hook for an installed binary, and the choice of files that both hooks make."""

import json
import os

from gate_support import RULE, RepositoryTest, buggy, caller, clean
from hook_support import HookTest
from support import CHECKER


class SystemHookTest(HookTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = os.path.dirname(CHECKER) + os.pathsep + self.environment["PATH"]
        self.install_hook("cusynccheck-system")

    def test_a_bug_stops_the_commit_until_it_is_fixed(self):
        self.write("my kernels/a.cu", buggy("k"))
        self.assertRegex(self.commit(status=1), rf"my kernels/a.cu:3:5: error: .*\[{RULE}\]")
        self.write("my kernels/a.cu", clean("k"))
        self.assertIn("Passed", self.commit())
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_a_commit_of_only_a_header_checks_its_includers(self):
        self.write("include/lib/target.h", "#define TARGET out\n")
        self.write("include/lib/all.hpp", '#include "target.h"\n')
        self.write("src/a.cu", "#include <lib/all.hpp>\n" + clean("k").replace("(out,", "(TARGET,"))
        self.commit()
        self.write("include/lib/target.h", "#define TARGET &n\n")
        self.assertIn("src/a.cu:4:5: error", self.commit(status=1))

    def test_included_files_of_every_kind_are_followed(self):
        suffixes = ["ipp", "tpp", "tcc", "cuinl", "def"]
        for suffix in suffixes:
            self.write(f"target.{suffix}", "#define TARGET out\n")
            self.write(f"{suffix}.cu", f'#include "target.{suffix}"\n' + clean("k").replace("(out,", "(TARGET,"))
        self.commit()
        for suffix in suffixes:
            self.write(f"target.{suffix}", "#define TARGET &n\n")
        self.assertEqual(self.commit(status=1).count(".cu:4:5: error"), len(suffixes))

    def test_unrelated_headers_and_known_findings_pass(self):
        self.write("gui/window.h", "#include <QtWidgets>\nclass Window { Q_OBJECT };\n")
        self.assertIn("Passed", self.commit())
        self.write("old.cu", buggy("old"))
        self.run_checker("--write-baseline", "known", ".", status=0)
        self.write(".cusynccheck.ini", "baseline = known\n")
        self.assertIn("Passed", self.commit())


class IncluderTest(RepositoryTest):
    def checked(self, *arguments):
        return sorted({kernel["path"] for kernel in self.report("--with-includers", *arguments)["kernels"]})

    def test_only_files_that_reach_the_header_are_added(self):
        for folder in ("one", "two"):
            self.write(f"{folder}/count.h", '#pragma once\n#include "count.h"\n' + clean("count", "", "__device__"))
            self.write(f"{folder}/a.cu", caller("count.h"))
        self.write("one/excluded.cu", caller("count.h"))
        self.write("alone.h", clean("alone"))
        self.write("plain.h", "this is not even C++\n")
        self.commit()
        self.write("one/untracked.cu", caller("count.h"))
        self.assertEqual(self.checked("--exclude", "one/excluded.cu", "one/count.h"), ["one/a.cu"])
        self.assertEqual(self.checked("alone.h", "plain.h"), ["alone.h"])
        self.assertEqual(self.checked("--strict", "plain.h"), [])
        self.assertIn("absent.h", self.run_checker("--with-includers", "absent.h", status=2).stderr)

    def test_includers_are_the_files_of_a_folder_run(self):
        self.write("count.h", clean("count", "", "__device__"))
        for name in ("a.cu", "b.cpp", "c.hip"):
            self.write(name, caller("count.h"))
        self.write("built.cc", "#define KERNEL __global__\n" + caller("count.h").replace("__global__", "KERNEL"))
        self.write("host.cpp", '#include "count.h"\n')
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.root), "file": "built.cc", "command": "nvcc -x cu -c built.cc"}]))
        self.commit()
        self.assertEqual(self.checked("count.h"), ["a.cu", "b.cpp", "built.cc", "c.hip"])
        for arguments in (["."], ["--with-includers", "."], ["--with-includers", "count.h"]):
            self.assertIn("in 4 files", self.run_checker("--no-db", *arguments, status=0).stderr)

    def test_a_baseline_keeps_what_only_an_unchecked_cpp_file_shows(self):
        self.write("k.h", "template <class T> __global__ void k(T *out) { T n = 0; atomicAdd(&n, 1); *out = n; }\n")
        self.write("a.cu", '#include "k.h"\n')
        self.write("b.cpp", '#include "k.h"\n' + clean("other"))
        self.commit()
        self.run_checker("--no-db", "--write-baseline", "known", ".", status=0)
        self.write("k.h", "\n")
        for named, is_kept in (("a.cu", True), (".", False)):
            self.run_checker("--no-db", "--write-baseline", "known", named, status=0)
            self.assertEqual(RULE in (self.root / "known").read_text(), is_kept)
