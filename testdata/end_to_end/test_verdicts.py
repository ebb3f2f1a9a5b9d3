"""A verdict stays with the code that it was given to, and what release 0.1 stored keeps working.

testdata/release-0.1/ holds sources with the baseline and the database that this release wrote for them."""

import json
import shutil

from gate_support import BARRIER, READ, WRITE, GateTest, kernel, racy, safe
from support import SOURCE_ROOT

RELEASED = SOURCE_ROOT / "testdata" / "release-0.1"


class StoredTest(GateTest):
    def check(self, *arguments):
        return json.loads(self.run_checker("--format", "json", *arguments).stdout)["findings"]

    def stored(self, *arguments):
        return json.loads(self.run_checker("findings", "--all", "--format", "json", *arguments).stdout)["findings"]

    def verdicts(self):
        return [(finding["id"], finding["verdict"]) for finding in self.stored()]


class VerdictTest(StoredTest):
    def judge(self, *verdicts):
        ids = [finding["id"] for finding in self.check(".")]
        self.assertEqual(len(ids), len(verdicts))
        for finding_id, verdict in zip(ids, verdicts):
            self.run_checker("triage", finding_id, verdict, status=0)
        return ids

    def test_the_second_of_two_like_findings_keeps_its_verdict_when_the_first_goes(self):
        first = ["int n = 0;", "v += 1;", "atomicAdd(&n, 1);", "v += 2;"]
        second = ["v += 3;", "atomicAdd(&n, 1);", "v += n;"]
        self.write("a.cu", kernel("k", *first, *second))
        gone, kept = self.judge("intended", "confirmed")
        for last in ("atomicAdd(&n, 1);", "atomicAdd(&n, 5);"):
            self.write("a.cu", kernel("k", "int n = 0;", "v += 3;", last, "v += n;"))
            self.assertEqual([finding["id"] for finding in self.check(".")], [kept])
            self.assertEqual(self.verdicts(), [(kept, "confirmed")])
        self.assertEqual([finding["id"] for finding in self.stored("--status", "fixed")], [gone])

    def test_a_like_finding_that_is_added_above_gets_no_verdict(self):
        self.write("a.cu", kernel("k", "int n = 0;", "atomicAdd(&n, 1);", "v += n;"))
        [judged] = self.judge("intended")
        self.write("a.cu", kernel("k", "int n = 0;", "atomicAdd(&n, 2);", "atomicAdd(&n, 1);", "v += n;"))
        [added] = self.check(".")
        self.assertEqual(added["line"], 5)
        self.assertEqual(self.verdicts(), [(added["id"], "unreviewed"), (judged, "intended")])

    def test_a_kernel_of_the_same_name_gets_no_verdict(self):
        layout = "namespace fwd {{\n{}}}\nnamespace bwd {{\n{}}}\n"
        self.write("a.cu", layout.format(racy("k"), safe("k")))
        self.judge("intended")
        self.write("a.cu", layout.format(safe("k"), racy("k")))
        [broken] = self.check(".")
        self.assertEqual(self.verdicts(), [(broken["id"], "unreviewed")])

    def test_a_verdict_is_not_for_races_that_come_later(self):
        before, after = kernel("k", WRITE, READ, BARRIER, "tile[t] = 1;"), kernel("k", WRITE, READ, "tile[t] = 1;")
        self.write("a.cu", before)
        self.judge("intended")
        for source, count in ((after, 1), (after, 1), (before, 0), (after, 1)):
            self.write("a.cu", source)
            self.assertEqual(len(self.check(".")), count)
        self.judge("intended")
        self.assertEqual(self.check("."), [])

    def test_a_finding_that_outgrew_its_verdict_is_listed(self):
        before, after = kernel("k", WRITE, READ, BARRIER, "tile[t] = 1;"), kernel("k", WRITE, READ, "tile[t] = 1;")
        self.write("a.cu", before)
        [judged] = self.judge("intended")
        edited = before.replace("63 - t", "62 - t + 1")
        for source, has_grown in ((edited, False), (after, True), (before, False), (after, True)):
            self.write("a.cu", source)
            self.assertEqual(bool(self.check(".")), has_grown)
            for command in (["findings"], ["show", judged]):
                self.assertEqual("has grown since" in self.run_checker(*command, status=0).stdout, has_grown)
            self.assertEqual("outgrew_verdict" in self.stored()[0], has_grown)
        self.judge("intended")
        self.assertEqual(self.run_checker("findings", status=0).stdout, "")

    def test_a_kernel_that_moves_does_not_outgrow_its_verdict(self):
        self.write("count.h", "__device__ void count(int *p) { atomicAdd(p, 1); }\n")
        first = self.write("a.cu", '#include "count.h"\n' + kernel("k", "count(&v);"))
        self.judge("intended")
        first.rename(self.root / "b.cu")
        self.assertEqual(self.check("."), [])
        self.assertEqual(self.run_checker("findings", status=0).stdout, "")

    def test_two_findings_on_a_line_that_different_runs_see_have_different_ids(self):
        self.write("count.h", "template <bool B> __device__ void count(int *p) "
                   "{ if (B) atomicAdd(p, 1); else atomicAdd(p, 2); }\n")
        ids = []
        for name in ("true", "false"):
            self.write(f"{name}.cu", '#include "count.h"\n' + kernel(f"k_{name}", f"count<{name}>(&v);"))
            ids += [finding["id"] for finding in self.check(f"{name}.cu")]
        self.assertEqual(len(set(ids)), 2)
        self.assertEqual([finding["id"] for finding in self.check(".")], ids)


class ReleasedTest(StoredTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED, self.root, dirs_exist_ok=True)
        (self.root / ".cusynccheck").mkdir()
        shutil.move(self.root / "findings.db", self.root / ".cusynccheck")
        self.baseline = self.root / "cusynccheck.baseline"
        self.source = self.root / "kernels.cu"

    def test_its_ids_still_name_findings_and_its_comment_in_a_wrapper_still_hides(self):
        findings = self.report(".")["findings"]
        self.assertEqual([finding["function"] for finding in findings],
                         ["mirror", "count", "count", "first_caller", "second_caller"])
        released = {line.split("\t")[4] for line in self.baseline.read_text().splitlines()[1:]}
        self.assertEqual({finding["id"] for finding in findings[:4]}, released)
        self.assertNotIn("unused", self.run_checker("--no-db", ".").stderr)

    def test_its_baseline_accepts_its_findings_and_is_written_again_with_marks(self):
        self.assertEqual(self.shown("--baseline", self.baseline, "."), [])
        self.run_checker("--no-db", "--write-baseline", self.baseline, ".", status=0)
        self.assertEqual([line.count("\t") for line in self.baseline.read_text().splitlines()], [0] + [7] * 5)
        self.assertEqual(self.shown("--baseline", self.baseline, "."), [])

    def test_its_verdicts_stay_on_their_findings(self):
        before = self.verdicts()
        for _ in range(2):
            self.assertEqual([finding["line"] for finding in self.check(".")], [12])
        self.assertLessEqual({pair for pair in before if pair[1] != "unreviewed"}, set(self.verdicts()))
        self.assertEqual([finding["verdict"] for finding in self.stored() if "caller" in finding["function"]],
                         ["intended", "intended"])
        self.source.write_text(self.source.read_text() + kernel("third", WRITE, "v = load_shared(&tile[63 - t]);"))
        self.assertEqual([finding["function"] for finding in self.check(".")], ["count", "third"])

    def test_its_verdicts_survive_the_deletion_of_a_like_finding(self):
        [confirmed] = [finding_id for finding_id, verdict in self.verdicts() if verdict == "confirmed"]
        self.source.write_text(self.source.read_text().replace("    atomicAdd(&n, 1);\n", ""))
        self.assertEqual([finding["id"] for finding in self.check(".")], [confirmed])
