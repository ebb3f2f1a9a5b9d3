"""The findings database through its commands."""

import json
import os
import shutil
import unittest

from database_support import FIXTURES, LOCAL, LOCAL_FIXED, POLL, DatabaseTest
from support import SOURCE_ROOT

OLD_SQLITE = SOURCE_ROOT / "build" / "old-sqlite" / "lib"
VIEWS = {
    "findings": "id rule severity path line column function kernel message witness fix status verdict note "
                "silenced_by first_run last_run",
    "locations": "finding position path line column end_line end_column note is_call",
    "history": "finding run time commit_id status",
    "verdicts": "finding time verdict note",
    "runs": "id time commit_id version files failed findings appeared fixed",
    "run_files": "run path failed",
    "kernels": "name path line coverage reason",
}


class TrackingTest(DatabaseTest):
    def test_a_finding_keeps_its_id_from_new_to_reopened(self):
        ids = set()
        for source, status in [(LOCAL, "new"), ("\n\n" + LOCAL, "open"), (LOCAL_FIXED, "fixed"), (LOCAL, "reopened")]:
            self.write("a.cu", source)
            self.run_checker("a.cu", status=int(status != "fixed"))
            self.assertEqual(self.statuses(), {"a.cu": status})
            self.assertEqual(len(self.findings()), int(status != "fixed"))
            ids.add(self.findings("--status", status)[0]["id"])
        self.assertEqual(ids, {self.report("a.cu")["findings"][0]["id"]})
        shown = self.run_checker("show", ids.pop(), status=0).stdout
        self.assertRegex(shown, r"(?s)new in run 1.*fixed in run 3.*reopened in run 4")

    def test_code_that_was_not_analysed_again_is_not_fixed(self):
        self.write("a.cu", LOCAL)
        self.write("b.cu", POLL)
        self.run_checker("a.cu", status=1)
        for source, arguments in [
            (LOCAL_FIXED, ["b.cu"]),
            (LOCAL_FIXED, ["a.cu", "--ignore", "atomic-on-local"]),
            (LOCAL_FIXED, [".", "--exclude", "a.cu"]),
            (b"\0\1\2\3" * 100, ["a.cu"]),
            (LOCAL.replace("atomicAdd(&n, 1);", "atomicAdd(&n, 1 +* );"), ["a.cu"]),
            (f"#ifdef NEVER\n{LOCAL}#endif\n", ["a.cu"]),
        ]:
            with self.subTest(source=source, arguments=arguments):
                self.write("a.cu", source)
                self.run_checker(*arguments)
                self.assertNotEqual(self.statuses()["a.cu"], "fixed")
        self.write("a.cu", LOCAL_FIXED)
        self.run_checker("a.cu", status=0)
        self.assertEqual(self.statuses()["a.cu"], "fixed")

    def test_a_run_without_the_macro_does_not_fix_what_the_macro_enables(self):
        self.write("a.cu", LOCAL.replace("    atomicAdd(&n, 1);\n", "#ifdef FAST\n    atomicAdd(&n, 1);\n#endif\n"))
        self.run_checker("-DFAST", "a.cu", status=1)
        self.run_checker("a.cu", status=0)
        self.assertEqual(self.statuses(), {"a.cu": "new"})

    def test_a_header_is_fixed_only_through_the_file_that_showed_its_finding(self):
        self.write("bump.cuh", "__device__ inline void bump(int *n) { atomicAdd(n, 1); }\n")
        self.write("a.cu", '#include "bump.cuh"\n' + LOCAL.replace("atomicAdd(&n, 1)", "bump(&n)"))
        self.write("b.cu", '#include "bump.cuh"\n__global__ void fine(int *out) { bump(out); }\n')
        self.run_checker("a.cu", status=1)
        self.run_checker("b.cu", "bump.cuh", status=0)
        self.assertEqual(list(self.statuses().values()), ["new"])
        self.write("bump.cuh", "__device__ inline void bump(int *n) { *n += 1; }\n")
        self.run_checker("a.cu", status=0)
        self.assertEqual(list(self.statuses().values()), ["fixed"])

    def test_a_deleted_file_is_closed_by_a_run_on_its_folder(self):
        self.write("src/b.cu", POLL)
        doomed = self.write("src/a.cu", LOCAL)
        self.run_checker("src", status=1)
        doomed.unlink()
        self.run_checker("src/b.cu", status=1)
        self.assertEqual(self.statuses()["src/a.cu"], "new")
        self.run_checker("src", status=1)
        self.assertEqual(self.statuses(), {"src/a.cu": "fixed", "src/b.cu": "open"})
        self.assertEqual([kernel["name"] for kernel in self.ask("findings")["kernels"]], ["await"])

    def test_silenced_findings_are_not_fixed(self):
        self.write("a.cu", LOCAL)
        self.write("b.cu", POLL)
        self.run_checker(".", "--write-baseline", "baseline.txt", status=0)
        self.write("a.cu", LOCAL.replace("1);", "1); // cusynccheck: ignore[atomic-on-local] on purpose"))
        self.run_checker(".", "--baseline", "baseline.txt", status=0)
        self.assertEqual(self.statuses(), {"a.cu": "open", "b.cu": "open"})
        self.assertEqual([finding["path"] for finding in self.findings()], ["b.cu"])
        self.assertEqual([finding["silenced_by"] for finding in self.findings("--all")], ["comment", "baseline"])


class CommandTest(DatabaseTest):
    def setUp(self):
        super().setUp()
        self.write("src/a.cu", LOCAL)
        self.write("lib/b.cu", POLL)

    def check_all(self):
        self.run_checker(".", status=1)
        return {finding["path"]: finding["id"] for finding in self.findings()}

    def test_reading_and_no_db_create_nothing(self):
        self.run_checker("--no-db", ".", status=1)
        self.assertEqual(self.findings(), [])
        self.assertEqual(self.ask("runs")["runs"], [])
        self.run_checker("triage", "abc", "intended", status=2)
        self.assertIn("typo.db", self.run_checker("findings", "--db", "typo.db", status=2).stderr)
        self.assertEqual(sorted(path.name for path in self.root.iterdir()), [".cusynccheck.ini", "lib", "src"])

    def test_findings_are_filtered_and_agree_with_the_run(self):
        self.check_all()
        for stored, fresh in zip(self.findings(), self.report(".")["findings"], strict=True):
            self.assertEqual({key: stored[key] for key in fresh}, fresh)
        for arguments, paths in [(["--rule", "stale-poll"], ["lib/b.cu"]), (["--path", "src/*"], ["src/a.cu"]),
                                 (["--path", "./lib/"], ["lib/b.cu"]), (["--path", "src/**/a.cu"], ["src/a.cu"]),
                                 (["--path", "*.cu", "--status", "new"], ["lib/b.cu", "src/a.cu"]),
                                 (["--status", "open"], [])]:
            self.assertEqual([finding["path"] for finding in self.findings(*arguments)], paths, arguments)
        self.assertEqual(len(json.loads(self.run_checker("findings", "--format", "gitlab", status=0).stdout)), 2)

    def test_wrong_operands_are_named(self):
        known = self.check_all()["src/a.cu"]
        for arguments in [("findings", "--status", "closed"), ("findings", "--rule", "no-such"), ("show", "xyz"),
                          ("show", "%"), ("triage", known, "wontfix"), ("diff", "1", "7"), ("diff", "1", "1x"),
                          ("merge", "absent.db"), ("report", "-o", self.database)]:
            self.assertIn(str(arguments[-1]), self.run_checker(*arguments, status=2).stderr)
        self.run_checker("show", "", status=2)
        self.assertEqual(len(self.findings()), 2)

    def test_the_report_can_go_to_standard_output(self):
        known = self.check_all()["src/a.cu"]
        page = self.run_checker("report", "-o", "-", status=0).stdout
        self.assertIn("</html>", page)
        self.assertIn(known, page)
        self.assertEqual(list(self.root.rglob("*.html")), [])
        self.assertIn("--open needs a file", self.run_checker("report", "-o", "-", "--open", status=2).stderr)

    def test_a_prefix_must_be_unique(self):
        self.write("many.cu", "".join(LOCAL.replace("count", f"count{i}") for i in range(17)))
        self.run_checker("many.cu", status=1)
        ids = [finding["id"] for finding in self.findings()]
        shared = max("0123456789abcdef", key=[each[0] for each in ids].count)
        self.assertIn("ambiguous", self.run_checker("triage", shared, "intended", status=2).stderr)
        self.assertIn(ids[0], self.run_checker("show", ids[0][:12], status=0).stdout)

    def test_a_verdict_outlives_runs_and_can_be_taken_back(self):
        known = self.check_all()["src/a.cu"]
        self.write("src/a.cu", "// moved down\n" + LOCAL)
        for verdict, status in [("false-positive", 0), ("confirmed", 1), ("intended", 0), ("unreviewed", 1)]:
            self.run_checker("triage", known[:10], verdict, "--note", f"so it's {verdict}", status=0)
            done = self.run_checker("src", "--format", "json", status=status)
            self.assertEqual(len(json.loads(done.stdout)["findings"]), status)
            self.assertEqual(len(self.findings("--path", "src")), status)
            [stored] = self.findings("--all", "--path", "src")
            self.assertEqual((stored["status"], stored["verdict"]), ("open", verdict))
        self.assertIn("so it's confirmed", self.run_checker("show", known, status=0).stdout)

    def test_the_concise_format_gives_each_finding_one_line_that_ends_with_its_id(self):
        checked = self.run_checker(".", "--format", "concise", status=1).stdout.splitlines()
        found = self.findings()
        headings = ["{path}:{line}:{column}: {severity}: {message} [{rule}]".format(**each) for each in found]
        self.assertEqual(checked, [f"{heading} {each['id']}" for heading, each in zip(headings, found)])
        self.run_checker("triage", found[0]["id"], "confirmed", "--note", "two\nlines", status=0)
        listed = self.run_checker("findings", "--format", "concise", status=0).stdout.splitlines()
        self.assertEqual([line.split()[-1] for line in listed], [each["id"] for each in found])
        self.assertIn(f"{headings[0]} (new, confirmed", listed[0])

    def verdicts(self):
        return [finding["verdict"] for finding in self.findings("--all")]

    def test_triage_takes_several_ids_or_none_of_them(self):
        first, second = self.check_all().values()
        self.assertIn("'ffffx'", self.run_checker("triage", first, "ffffx", "intended", status=2).stderr)
        self.assertEqual(self.verdicts(), ["unreviewed"] * 2)
        said = self.run_checker("triage", first, second, first[:8], "intended", "--note", "both", status=0).stderr
        self.assertIn("2 findings in all are now intended", said)
        self.assertEqual(self.sql("SELECT verdict, note FROM verdicts"), [("intended", "both")] * 2)

    def test_triage_selects_by_rule_and_path(self):
        poll = self.check_all()["lib/b.cu"]
        for arguments, verdicts in [
            (["--rule", "stale-poll", "intended"], ["intended", "unreviewed"]),
            (["--path", "src", "confirmed"], ["intended", "confirmed"]),
            (["--path", "*.cu", "--rule", "stale-poll", "unreviewed"], ["unreviewed", "confirmed"]),
            ([poll, "false-positive", "--path", "src/*"], ["false-positive"] * 2),
        ]:
            self.run_checker("triage", *arguments, status=0)
            self.assertEqual(self.verdicts(), verdicts, arguments)
        for arguments in [[], ["--path", ""], ["--path", "absent"], ["--path", "src", "--rule", "stale-poll"]]:
            self.run_checker("triage", *arguments, "confirmed", status=2)
        self.assertEqual(self.verdicts(), ["false-positive"] * 2)

    def test_a_query_reads_only_the_findings_that_it_returns(self):
        wanted, other = map(self.check_all().get, ["src/a.cu", "lib/b.cu"])
        self.run_checker(".", status=1)
        # Reading this finding is now an error.
        self.sql("DELETE FROM place WHERE finding = ?", other)
        self.run_checker("findings", status=2)
        for arguments in [["--path", "src"], ["--rule", "atomic-on-local"]]:
            self.assertEqual([finding["id"] for finding in self.findings(*arguments)], [wanted])
        self.assertEqual(self.findings("--status", "new"), [])
        self.assertEqual([kernel["name"] for kernel in self.ask("findings", "--path", "src")["kernels"]], ["count"])

    def test_show_quotes_the_source_as_it_was(self):
        known = self.check_all()["src/a.cu"]
        self.write("src/a.cu", "replaced\n" * 9)
        self.assertIn("atomicAdd(&n, 1);", self.run_checker("show", known, status=0).stdout)

    def test_show_draws_the_edit_that_the_check_drew(self):
        checked = self.run_checker("lib", status=1).stdout
        self.assertRegex(checked, r"\n 2 - +while \(\*flag == 0\) {}\n   \+ +while ")
        self.write("lib/b.cu", "replaced\n")
        self.assertIn(checked.rstrip(), self.run_checker("show", self.findings()[0]["id"], status=0).stdout)

    def test_runs_carry_their_commit_and_diff_compares_them(self):
        self.git("init", "-q")
        self.commit()
        head = self.git("rev-parse", "HEAD").strip()
        self.run_checker("a.cu", status=1, cwd=self.root / "src")
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.write("src/a.cu", LOCAL_FIXED)
        self.run_checker(".", status=1)
        runs = self.ask("runs")["runs"]
        self.assertEqual([(run["id"], run["commit"], run["appeared"], run["fixed"]) for run in runs],
                         [(1, head, 1, 0), (2, head, 1, 1)])
        self.assertIn(runs[0]["commit"][:7], self.run_checker("runs", status=0).stdout)
        self.assertIn(runs[0]["version"], self.run_checker("--version").stdout)
        diff = self.ask("diff", 1, 2)
        self.assertEqual([[finding["path"] for finding in diff[key]] for key in ("appeared", "fixed")],
                         [["lib/b.cu"], ["src/a.cu"]])
        self.assertRegex(self.run_checker("diff", 1, 2, status=0).stdout, r"(?s)\+ \w+ lib/b.cu.*- \w+ src/a.cu")

    def test_shards_from_other_clones_merge_into_the_whole(self):
        shards = [self.scratch / f"shard{number}.db" for number in (1, 2)]
        for number, shard in enumerate(shards, 1):
            clone = shutil.copytree(self.root, self.scratch / f"clone{number}")
            self.run_checker(".", "--shard", f"{number}/2", "--db", shard, cwd=clone)
            shutil.rmtree(clone)
        whole = self.report(".")
        shutil.rmtree(self.root / "src")
        for _ in range(2):
            self.run_checker("merge", *shards, status=0)
        merged = self.ask("findings")
        self.assertEqual([each["id"] for each in merged["findings"]], [each["id"] for each in whole["findings"]])
        self.assertEqual(merged["kernels"], whole["kernels"])
        self.assertEqual([run["id"] for run in self.ask("runs")["runs"]], [1, 2])
        self.assertIn("atomicAdd(&n, 1);", self.run_checker("findings", status=0).stdout)

    def test_the_latest_verdict_wins_a_merge(self):
        ids = self.check_all()
        other = shutil.copyfile(self.database, self.scratch / "other.db")
        self.run_checker("triage", ids["src/a.cu"], "intended", status=0)
        for known in ids.values():
            self.run_checker("triage", known, "confirmed", "--db", other, status=0)
        self.run_checker("triage", ids["lib/b.cu"], "false-positive", status=0)
        self.run_checker("merge", other, status=0)
        self.assertEqual(self.sql("SELECT path, verdict FROM findings ORDER BY path"),
                         [("lib/b.cu", "false-positive"), ("src/a.cu", "confirmed")])

    def test_hostile_text_stays_text(self):
        name, note = "it's\"; DROP TABLE run; --\x1b[2J.cu", "'); DELETE FROM finding; --\x1b]0;title\x07\nnext"
        self.write(name, LOCAL.replace("1);", "1); // \x1b[31m"))
        self.run_checker(name, status=1)
        [finding] = self.findings()
        printed = [self.run_checker("triage", finding["id"], "confirmed", "--note", note, status=0),
                   self.run_checker("findings", status=0), self.run_checker("show", finding["id"], status=0)]
        self.assertNotRegex("".join(done.stdout + done.stderr for done in printed), "[\x1b\x07]")
        self.assertEqual(self.sql("SELECT path, note FROM findings"), [(name, note)])


class SchemaTest(DatabaseTest):
    @unittest.skipUnless(OLD_SQLITE.is_dir(), "needs the old SQLite that ./dev test fetches")
    @unittest.skipIf("BUNDLED_SQLITE" in os.environ, "a package always uses its own SQLite")
    def test_an_old_sqlite_creates_migrates_and_tracks(self):
        self.environment["LD_LIBRARY_PATH"] = str(OLD_SQLITE)
        for source, status in [(LOCAL, "new"), (LOCAL_FIXED, "fixed"), (LOCAL, "reopened")]:
            self.write("a.cu", source)
            self.run_checker("a.cu", status=int(status != "fixed"))
            self.assertEqual(self.statuses(), {"a.cu": status})
        # The file's header names the version that last wrote it.
        self.assertLess(int.from_bytes(self.database.read_bytes()[96:100], "big"), 3_035_000)
        for command in [["triage", "--path", ".", "confirmed"], ["diff", 1, 2], ["runs"],
                        ["merge", FIXTURES / "schema-1.db"], ["report"]]:
            self.run_checker(*command, status=0)

    def test_the_current_schema_has_a_fixture(self):
        self.write("a.cu", LOCAL)
        self.run_checker("a.cu", status=1)
        [(version,)] = self.sql("PRAGMA user_version")
        self.use_fixture(f"schema-{version}.db")
        released = self.sql("SELECT sql FROM sqlite_master ORDER BY name")
        self.database.unlink()
        self.run_checker("a.cu", status=1)
        self.assertEqual(self.sql("SELECT sql FROM sqlite_master ORDER BY name"), released)

    def test_migrating_leaves_every_row_of_the_released_views_as_it_was(self):
        def rows():
            return {view: sorted(self.sql(f"SELECT [{'], ['.join(columns.split())}] FROM {view}"), key=repr)
                    for view, columns in VIEWS.items()}

        self.use_fixture("schema-1.db")
        released = rows()
        self.run_checker("merge", self.database, status=0)
        self.assertEqual(self.sql("PRAGMA user_version"), [(2,)])
        self.assertEqual(rows(), released)
        self.assertEqual(self.sql("SELECT DISTINCT cause FROM kernels WHERE coverage <> 'full'"), [("unrecorded",)])

    def test_every_released_schema_opens_merges_and_takes_runs(self):
        self.write("a.cu", LOCAL)
        fixtures = sorted(FIXTURES.glob("schema-*.db"))
        self.assertTrue(fixtures)
        for fixture in fixtures:
            self.use_fixture(fixture.name)
            before = self.findings("--all")
            self.assertIn("intended", [finding["verdict"] for finding in before])
            self.assertTrue(self.findings("--status", "fixed"))
            self.assertEqual(self.database.read_bytes(), fixture.read_bytes())
            merged = self.scratch / f"merged-{fixture.name}"
            self.run_checker("merge", self.database, "--db", merged, status=0)
            self.assertEqual(self.findings("--all", "--db", merged), before)
            self.run_checker("a.cu", status=1)
            self.assertEqual(self.findings("--all")[1:], before)
            for view, columns in VIEWS.items():
                self.assertTrue(self.sql(f"SELECT [{'], ['.join(columns.split())}] FROM {view}"), view)
