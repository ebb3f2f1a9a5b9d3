"""Stable ids, --write-baseline and --baseline."""

import re
import shutil

from gate_support import RULE, RepositoryTest, buggy, caller, clean
from support import SOURCE_ROOT


class BaselineTest(RepositoryTest):
    def accept(self, *arguments):
        """Writes the baseline, and returns the path and function of each entry."""
        self.run_checker("--no-db", "--write-baseline", "known", *arguments, status=0)
        return [tuple(line.split("\t")[:2]) for line in (self.root / "known").read_text().splitlines()[1:]]

    def test_ids_survive_layout_and_another_clone(self):
        twice = buggy("k", "\n    atomicAdd(&n, 1);")
        self.write("src/a.cu", twice)
        before = [finding["id"] for finding in self.report("src")["findings"]]
        self.assertEqual(len(set(before)), 2)
        self.root = shutil.move(self.root, self.scratch / "elsewhere")
        self.write("src/a.cu", "// moved\n\n" + twice.replace("(&n, 1)", "( & n,\n1 )"))
        self.assertEqual([finding["id"] for finding in self.report("src")["findings"]], before)

    def test_the_ids_of_every_rule_survive_reformatting(self):
        def ids(reformat):
            for case in SOURCE_ROOT.glob("testdata/cases/*/bad.cu"):
                self.write(f"{case.parent.name}.cu", "".join(map(reformat, case.read_text().splitlines(True))))
            return {(each["rule"], each["function"], each["id"])
                    for each in self.report("--cuda-path", "builtin", ".")["findings"]}

        def spread(line):
            is_delicate = re.search(r'[#"\\]', line)
            return line if is_delicate else re.sub(r"[(\[,;]", "\\g<0>\n  ", re.sub("//.*", "", line))

        before = ids(str)
        self.assertEqual(len({rule for rule, _, _ in before}), len(list(SOURCE_ROOT.glob("rules/*/rule.c"))))
        self.assertEqual(ids(spread), before)

    def test_only_new_findings_fail(self):
        self.write("src/a.cu", buggy("old"))
        self.accept(".")
        self.assertEqual(self.shown("--baseline", "../known", "a.cu", cwd=self.root / "src"), [])
        self.write("src/a.cu", buggy("fresh") + buggy("old"))
        self.assertEqual(self.shown("--baseline", "known", "."), ["fresh"])
        self.write("src/a.cu", buggy("old", "\n    atomicAdd(&n, 1);"))
        self.assertEqual(self.shown("--baseline", "known", "."), ["old"])

    def test_writing_replaces_only_what_was_looked_for(self):
        for name in "cba":
            self.write(f"{name}.cu", buggy(name))
        self.assertEqual(self.accept("."), [("a.cu", "a"), ("b.cu", "b"), ("c.cu", "c")])
        self.write("a.cu", clean("a"))
        (self.root / "c.cu").unlink()
        self.assertEqual(len(self.accept("--ignore", RULE, "a.cu")), 3)
        self.assertEqual(self.accept("a.cu"), [("b.cu", "b"), ("c.cu", "c")])
        self.assertEqual(self.accept("."), [("b.cu", "b")])

    def test_an_entry_in_a_header_stays_until_all_its_includers_are_analysed(self):
        self.write("count.h", "__device__ inline void count(int *p) { atomicAdd(p, 1); }\n")
        self.write("good.cu", caller("count.h"))
        bad = self.write("bad.cu", '#include "count.h"\n__global__ void k(int *p) { int n = 0; count(&n); *p = n; }\n')
        self.commit()
        self.assertEqual(self.accept("."), [("count.h", "count")])
        self.assertEqual(self.accept("good.cu"), [("count.h", "count")])
        bad.write_text(caller("count.h"))
        self.assertEqual(self.accept("--exclude", "good.cu", "."), [])

    def test_a_baseline_that_an_editor_saved_another_way_is_read(self):
        self.write("a.cu", buggy("a"))
        self.accept(".")
        self.write("known", (self.root / "known").read_text().replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.shown("--baseline", "known", "."), [])

    def test_two_branches_merge(self):
        self.write(".gitattributes", "known merge=union\n")
        self.write("a.cu", buggy("a"))
        self.accept(".")
        self.commit()
        for name in "bc":
            self.git("checkout", "-qb", name, "main")
            self.write(f"{name}.cu", buggy(name))
            self.accept(f"{name}.cu")
            self.commit()
        self.git("merge", "--no-edit", "b")
        self.assertEqual(self.shown("--baseline", "known", "."), [])

    def test_a_bad_file_is_refused_by_name_and_left_alone(self):
        source = self.write("a.cu", buggy("a"))
        self.assertIn("absent", self.run_checker("--baseline", "absent", "a.cu", status=2).stderr)
        for option in ("--baseline", "--write-baseline"):
            self.assertIn("a.cu:1: is not a", self.run_checker(option, "a.cu", "a.cu", status=2).stderr)
        self.assertEqual(source.read_text(), buggy("a"))
        done = self.run_checker("--write-baseline", "no/folder/known", "a.cu", status=2)
        self.assertIn("no/folder/known", done.stderr)
        self.assertIn(RULE, done.stdout)
