"""Nothing is lost: concurrent runs, killed runs, and databases that must be refused."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

from database_support import LOCAL, LOCAL_FIXED, DatabaseTest
from support import CHECKER

NOBODY = 65534


class SafetyTest(DatabaseTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", LOCAL)
        self.journal = self.database.with_name("findings.db-journal")

    def start(self, *arguments, checker=CHECKER, **keywords):
        return subprocess.Popen([checker, *arguments], cwd=self.root, env=self.environment, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True, **keywords)

    def dismiss_the_finding(self):
        self.run_checker("a.cu", status=1)
        self.run_checker("triage", self.findings()[0]["id"], "intended", status=0)

    def assert_whole(self):
        self.assertEqual([finding["verdict"] for finding in self.findings("--all", "--path", "a.cu")], ["intended"])
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])

    def test_sixteen_runs_at_once_create_and_share_one_database(self):
        names = [self.write(f"k{number}.cu", LOCAL).name for number in range(16)]
        for run in [self.start(name) for name in names]:
            errors = run.communicate()[1]
            self.assertEqual(run.returncode, 1, errors)
        self.assertEqual(self.statuses(), dict.fromkeys(names, "new"))
        self.assertEqual([run["id"] for run in self.ask("runs")["runs"]], list(range(1, 17)))

    def test_a_run_that_is_killed_while_it_writes_leaves_all_or_nothing(self):
        self.dismiss_the_finding()
        before = self.database.read_bytes()
        self.write("many.cu", "".join(LOCAL.replace("count", f"count{number}") for number in range(300)))
        interrupted = 0
        for attempt in range(40):
            self.journal.unlink(missing_ok=True)
            self.database.write_bytes(before)
            run = self.start("many.cu")
            # Every other run is killed in its commit, when the file itself has begun to change.
            while run.poll() is None and not (self.database.stat().st_size > len(before) if attempt % 2
                                              else self.journal.exists()):
                pass
            time.sleep(0 if attempt % 2 else attempt / 2000)
            if run.returncode is None:
                os.kill(run.pid, signal.SIGKILL)
            run.communicate()
            interrupted += self.journal.exists()
            self.assert_whole()
            self.assertIn(self.sql("SELECT (SELECT count(*) FROM runs), count(*) FROM findings")[0], [(1, 1), (2, 301)])
            if interrupted >= 8:
                break
        self.assertTrue(interrupted)
        self.run_checker("many.cu", status=1)

    def assert_refused(self, cause):
        before = self.database.read_bytes()
        done = self.run_checker("a.cu", status=2)
        self.assertIn("[atomic-on-local]", done.stdout)
        for done in [done, *(self.run_checker(*arguments, status=2) for arguments in [
                ["findings"], ["runs"], ["show", "0"], ["triage", "0", "intended"], ["diff", "1", "1"], ["report"],
                ["merge", self.database, "--db", self.scratch / "merged.db"]])]:
            self.assertRegex(done.stderr, f"findings.db: the database .*{cause}")
        self.assertEqual(self.database.read_bytes(), before)
        self.assertEqual({path.name for path in self.database.parent.iterdir()}, {"findings.db", ".gitignore"})

    def test_a_corrupt_database_is_refused(self):
        self.run_checker("a.cu", status=1)
        whole, page = self.database.read_bytes(), 4096
        for damaged in [b"no database\n", whole[:len(whole) // 2], whole[:-page] + b"\xff" * page,
                        whole[:100] + b"\xff" * (page - 100) + whole[page:]]:
            self.database.write_bytes(damaged)
            self.assert_refused("corrupt")

    def test_a_foreign_database_is_refused(self):
        self.database.parent.mkdir()
        for statement in ["CREATE TABLE recipes (name)", "PRAGMA user_version = 1", "PRAGMA journal_mode = WAL"]:
            self.sql(statement)
            self.assert_refused("another program")

    def test_a_newer_database_is_refused(self):
        self.run_checker("a.cu", status=1)
        self.sql("PRAGMA user_version = 99")
        self.assert_refused("newer.*99")

    def test_one_bad_database_undoes_the_whole_merge(self):
        self.dismiss_the_finding()
        before = self.database.read_bytes()
        self.run_checker("a.cu", "--db", "good.db", status=1)
        self.assertIn("bad.db", self.run_checker("merge", "good.db", self.write("bad.db", "bad"), status=2).stderr)
        self.assertEqual(self.database.read_bytes(), before)

    def test_only_the_target_of_a_merge_is_to_be_moved_away(self):
        self.run_checker("a.cu", "--db", "good.db", status=1)
        good = (self.root / "good.db").read_bytes()
        self.write("cut.db", good[:len(good) // 2])
        self.write("foreign.db", good[:68] + b"else" + good[72:])
        for name, advice in (("a.cu", "move it away"), ("cut.db", "move it away"), ("foreign.db", "--db")):
            said = self.run_checker("merge", name, status=2).stderr
            self.assertIn(name, said)
            self.assertNotIn(advice, said)
            self.assertIn(advice, self.run_checker("merge", "good.db", "--db", name, status=2).stderr)

    def assert_printed_but_not_stored(self, cause, **keywords):
        before = self.database.read_bytes()
        run = self.start("--no-cache", "a.cu", "b.cu", **keywords)
        output, errors = run.communicate()
        self.assertEqual(run.returncode, 2, errors)
        self.assertRegex(errors, f"findings.db: the database .*{cause}")
        self.assertIn("b.cu:3:", output)
        self.assertNotIn("a.cu:3:", output)
        self.assert_whole()
        self.assertEqual(self.database.read_bytes(), before)

    def ordinary_user(self):
        """Permissions do not bind root."""
        self.scratch.chmod(0o755)
        return {"user": NOBODY, "checker": shutil.copy(CHECKER, self.scratch)} if os.geteuid() == 0 else {}

    def test_a_read_only_checkout_needs_no_database_unless_one_is_named(self):
        self.write("clean.cu", LOCAL_FIXED)
        user = self.ordinary_user()
        self.root.chmod(0o555)
        for arguments, status, said in [(["clean.cu"], 0, "not stored"), (["a.cu"], 1, "not stored"),
                                        (["clean.cu", "--db", "named.db"], 2, "named.db: the database")]:
            run = self.start("--no-cache", *arguments, **user)
            self.assertIn(said, run.communicate()[1])
            self.assertEqual(run.returncode, status, arguments)

    def test_a_read_only_database_still_gives_its_verdicts(self):
        self.dismiss_the_finding()
        self.write("b.cu", LOCAL)
        self.database.chmod(0o444)
        self.database.parent.chmod(0o555)
        user = self.ordinary_user()
        self.assert_printed_but_not_stored("read-only", **user)
        self.assertIn("intended", self.start("findings", "--all", **user).communicate()[0])

    def test_a_database_that_cannot_grow_is_left_as_it_was(self):
        self.dismiss_the_finding()
        self.write("b.cu", "".join(LOCAL.replace("count", f"count{number}") for number in range(30)))
        limit = self.database.stat().st_size
        self.assert_printed_but_not_stored(
            "too large", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))

    def test_a_run_waits_for_another_writer(self):
        self.run_checker("a.cu", status=1)
        with closing(sqlite3.connect(self.database, isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            run = self.start("a.cu")
            self.assertRaises(subprocess.TimeoutExpired, run.wait, 0.5)
        run.communicate()
        self.assertEqual((run.returncode, self.statuses()), (1, {"a.cu": "open"}))
