"""--fix and --diff: what they do to files, which findings they touch, and what they cost."""

import os
import shutil
import time
import unittest

from edit_support import BUGGY, MENDED, EditTest, launched
from hook_support import HookTest
from support import CHECKER

HELPER = "__device__ int mirror(int *tile, int value) {\n    tile[threadIdx.x] = value;\n" \
         "    return tile[63 - threadIdx.x % 64];\n}\n"


def caller(condition):
    return launched('#include "mirror.cuh"\n__global__ void k(int *out, int *flag, int n) {\n'
                    f"    __shared__ int tile[128];\n    if ({condition}) out[threadIdx.x] = mirror(tile, n);\n}}\n")


def with_edits(text, edits):
    lines = text.splitlines(keepends=True)
    for edit in reversed(edits):
        start, end = (len("".join(lines[:edit[line] - 1])) + edit[column] - 1
                      for line, column in (("line", "column"), ("end_line", "end_column")))
        text = text[:start] + edit["text"] + text[end:]
    return text


class ReportTest(EditTest):
    def test_a_check_offers_edits_and_makes_none(self):
        path = self.write("k.cu", BUGGY)
        [finding] = self.report("k.cu")["findings"]
        self.assertEqual(with_edits(BUGGY, finding["edits"]), MENDED)
        self.assertEqual((finding["fix"], finding["edits"][0]["path"]), ("add __syncthreads() before line 4", "k.cu"))
        self.assertEqual(self.report("--no-edits", "k.cu")["findings"][0]["edits"], [])
        self.assertEqual(path.read_text(), BUGGY)

    def test_the_edits_of_many_kernels_are_found_and_fit_together(self):
        buggy, mended = ("".join(text.replace("k(", f"k{i}(").replace("k<", f"k{i}<").replace("run(", f"run{i}(")
                                 for i in range(30)) for text in (BUGGY, MENDED))
        path = self.write("k.cu", buggy)
        edits = [edit for finding in self.report("k.cu")["findings"] for edit in finding["edits"]]
        self.assertEqual(with_edits(buggy, edits), mended)
        self.assertIn("fixed 30 findings in 1 file", self.fix("k.cu").stderr)
        self.assertEqual(path.read_text(), mended)

    def test_a_run_with_nothing_to_show_makes_no_trial(self):
        self.environment["XDG_CACHE_HOME"] = str(self.scratch / "cache")
        self.write("k.cu", BUGGY)
        time.sleep(0.05)  # a file that is as new as the run is not cached
        self.run_checker("--no-edits", "--write-baseline", "known", "k.cu", status=0)
        identifier = self.report("--no-edits", "k.cu")["findings"][0]["id"]
        self.run_checker("--no-db", "--baseline", "known", "k.cu", status=0)
        self.run_checker("triage", identifier, "intended", status=0)
        self.run_checker("k.cu", status=0)
        results = self.scratch / "cache/cusynccheck/results"
        self.assertEqual(len(list(results.iterdir())), 1)
        self.report("k.cu")
        self.assertEqual(len(list(results.iterdir())), 2)


class FixTest(EditTest):
    def test_the_status_is_that_of_what_remains_and_a_second_run_changes_nothing(self):
        rest = "__global__ void other(int n) { atomicAdd(&n, 1); }\n"
        path = self.write("k.cu", BUGGY + rest)
        path.chmod(0o751)
        self.assertRegex(self.fix("k.cu", status=1).stdout, r"\Ak.cu:8:.*\[atomic-on-local\]")
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o777), (MENDED + rest, 0o751))
        stamp = path.stat().st_mtime_ns
        self.assertNotIn("fixed", self.fix("k.cu", status=1).stderr)
        self.assertEqual(path.stat().st_mtime_ns, stamp)

    def test_a_file_keeps_its_encoding_and_line_ends(self):
        forms = [("utf-8", "\r\n", "é"), ("utf-8-sig", "\n", "é"), ("utf-16", "\r\n", "é"), ("utf-16-be", "\n", "é"),
                 ("utf-32", "\n", "é"), ("latin-1", "\n", "é"), ("gbk", "\r\n", "共享内存"), ("utf-8", "\r", "é")]

        def saved(text, encoding, end, word):
            # The edit falls in the first line, and the last has no end.
            return text.replace("\n", " ", text.count("\n") - 2).replace(" }", f" /* {word} */ }}", 1) \
                .replace("\n", end)[:-len(end)].encode(encoding)

        for number, form in enumerate(forms):
            self.write(f"{number}.cu", saved(BUGGY, *form))
            self.write(f"{number}_lines.cu", BUGGY.replace("\n", f" // {form[2]}{form[1]}").encode(form[0]))
        self.fix(".")
        for number, (encoding, end, word) in enumerate(forms):
            with self.subTest(encoding=encoding, end=end):
                self.assertEqual((self.root / f"{number}.cu").read_bytes().decode(encoding).split(),
                                 saved(MENDED, encoding, end, word).decode(encoding).split())
                self.assertEqual((self.root / f"{number}.cu").read_bytes()[:8], saved(BUGGY, encoding, end, word)[:8])
                self.assertEqual((self.root / f"{number}_lines.cu").read_bytes(),
                                 MENDED.replace("\n", f" // {word}{end}")
                                 .replace(f"__syncthreads(); // {word}", "__syncthreads();").encode(encoding))

    def test_the_diff_applies_and_changes_nothing_itself(self):
        padding = "".join(f"// {i}\n" for i in range(9))
        buggy, mended = ((text + padding + text.replace("k(", "j(").replace("k<", "j<").replace("run", "go"))
                         .rstrip().replace("\n", "\r\n").encode() for text in (BUGGY, MENDED))
        path = self.write("my kernels/k.cu", buggy)
        done = self.run_checker("--no-db", "--diff", "-o", self.scratch / "edits.diff", ".", status=1)
        self.assertIn("would fix 2 findings in 1 file", done.stderr)
        self.assertEqual(path.read_bytes(), buggy)
        self.git("apply", self.scratch / "edits.diff")
        self.assertEqual(path.read_bytes(), mended)
        self.assertEqual(self.run_checker("--no-db", "--diff", ".", status=0).stdout, "")

    def test_what_the_run_hides_is_left_alone(self):
        self.write("known.cu", BUGGY)
        self.run_checker("--no-db", "--write-baseline", "known", ".", status=0)
        self.write("judged.cu", BUGGY)
        self.run_checker("judged.cu", status=1)
        self.run_checker("triage", self.report("judged.cu")["findings"][0]["id"], "false-positive", status=0)
        self.write("new.cu", BUGGY)
        self.run_checker("--fix", "--baseline", "known", "--ignore", "shared-race", ".", status=0)
        self.assertEqual((self.root / "new.cu").read_text(), BUGGY)
        self.run_checker("--fix", "--baseline", "known", ".", status=0)
        self.assertEqual([(self.root / f"{name}.cu").read_text() for name in ("known", "judged", "new")],
                         [BUGGY, BUGGY, MENDED])

    def test_a_header_is_edited_only_if_that_harms_none_of_its_includers(self):
        header = self.write("mirror.cuh", HELPER)
        self.write("all.cu", caller("n > 0"))
        self.write("one.cu", caller("threadIdx.x == 0"))
        self.fix("--select", "shared-race", "all.cu", "one.cu", status=1)
        self.fix("--exclude", "mirror.cuh", "all.cu", status=0)
        self.assertEqual(header.read_text(), HELPER)
        self.fix("all.cu")
        self.assertEqual(header.read_text(), HELPER.replace("    return", "    __syncthreads();\n    return"))

    def test_a_system_header_is_not_edited(self):
        header = self.write("library/mirror.cuh", HELPER)
        self.write("k.cu", caller("n > 0"))
        self.fix("k.cu", "--", "-isystem", "library", status=1)
        self.assertEqual(header.read_text(), HELPER)

    def test_a_link_does_not_lead_edits_out_of_the_project(self):
        outside = self.write("../outside.cu", BUGGY).resolve()
        (self.root / "k.cu").symlink_to(outside)
        self.assertIn("lies outside the project", self.fix("k.cu", status=1).stderr)
        self.assertEqual(outside.read_text(), BUGGY)
        self.fix(outside)
        self.assertEqual(outside.read_text(), MENDED)

    @unittest.skipIf(os.geteuid() == 0, "root may write any file")
    def test_a_read_only_file_is_named_and_the_others_are_fixed(self):
        self.write("a.cu", BUGGY).chmod(0o444)
        self.write("b.cu", BUGGY)
        self.assertIn("a.cu was not fixed: Permission denied", self.fix(".", status=2).stderr)
        self.assertEqual([(self.root / name).read_text() for name in ("a.cu", "b.cu")], [BUGGY, MENDED])

    def test_a_file_that_changes_during_the_run_is_left_alone(self):
        path = self.write("k.cu", BUGGY)
        # The run asks git for the commit after the analysis, and this git saves the file as an editor would.
        git = self.write("../bin/git", f'#!/bin/sh\ncase "$*" in *"-q HEAD"*) echo "// later" >> "{path}";; esac\n'
                                       f'exec "{shutil.which("git")}" "$@"\n')
        git.chmod(0o755)
        self.environment["PATH"] = f"{git.parent}{os.pathsep}{self.environment['PATH']}"
        done = self.run_checker("--fix", "k.cu", status=2)
        self.assertIn("k.cu was not fixed: it changed during the run", done.stderr)
        self.assertEqual(path.read_text(), BUGGY + "// later\n")


class FixingHookTest(HookTest):
    def test_the_hook_fixes_and_stops_the_commit_once(self):
        self.environment["PATH"] = os.path.dirname(CHECKER) + os.pathsep + self.environment["PATH"]
        self.install_hook("cusynccheck-system")
        configuration = self.root / ".pre-commit-config.yaml"
        configuration.write_text(configuration.read_text() + "    args: [--fix]\n")
        path = self.write("k.cu", BUGGY)
        self.assertIn("files were modified by this hook", self.commit(status=1))
        self.assertEqual(path.read_text(), MENDED)
        self.assertIn("Passed", self.commit())
