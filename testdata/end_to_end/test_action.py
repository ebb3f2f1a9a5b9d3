"""The GitHub Action's script, on clones like those of actions/checkout. Its tarball holds the binary under test."""

import re
import tarfile

from gate_support import RULE, RepositoryTest, buggy, clean
from support import CHECKER, SOURCE_ROOT

ACTION = SOURCE_ROOT / ".github/actions/gate"


class ActionTest(RepositoryTest):
    """On main, old.cu has a finding throughout, and the one in mended.cu is fixed after `topic` has branched off."""

    def setUp(self):
        super().setUp()
        self.write("old.cu", buggy("old"))
        self.write("mended.cu", buggy("mended"))
        self.commit()
        self.git("checkout", "-q", "-b", "topic")
        self.write("my kernels/new.cu", buggy("added"))
        self.commit()
        self.git("checkout", "-q", "main")
        self.write("mended.cu", clean("mended"))
        self.commit()

        self.package = self.scratch / "package.tar"
        with tarfile.open(self.package, "w", dereference=True) as tarball:
            tarball.add(CHECKER, "cusynccheck-0/bin/cusynccheck")
        self.workspace = self.scratch / "workspace"
        self.workspace.mkdir()
        self.environment.update({name: str(self.scratch / name) for name in (
            "RUNNER_TEMP", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY")})
        self.environment.update(GITHUB_JOB="gate", GITHUB_REF="refs/heads/topic", GITHUB_WORKSPACE=str(self.workspace),
                                ARGUMENTS=".", BASE="", EVENT_BASE="", DEFAULT_BRANCH="main", PACKAGE=str(self.package))

    def hash_of(self, revision):
        return self.git("rev-parse", revision).strip()

    def step(self, name, status=0, **variables):
        self.environment.update(variables)
        return self.run_program(ACTION / "gate.sh", name, status=status, cwd=self.workspace)

    def plan(self, **variables):
        self.step("plan", **variables)
        return dict(line.split("=", 1) for line in (self.scratch / "GITHUB_OUTPUT").read_text().splitlines())

    def check_out(self, revision, *options):
        self.environment["GITHUB_SHA"] = commit = self.hash_of(revision)
        for command in (["init", "-q"], ["remote", "add", "origin", self.root.as_uri()],
                        ["fetch", "-q", *options, "origin", commit], ["checkout", "-q", commit]):
            self.git(*command, cwd=self.workspace)
        self.step("install")

    def annotated(self, event, status=1, **variables):
        output = self.step("check", status, GITHUB_EVENT_NAME=event, **variables)
        return sorted(re.findall(r"^::error .*?file=([^,]+)", output, re.MULTILINE))

    def test_a_pull_request_fails_on_what_it_adds_and_gets_a_summary(self):
        self.git("checkout", "-q", "-b", "trial")
        self.git("merge", "-q", "--no-edit", "topic")
        self.check_out("trial", "--depth=1")
        self.assertEqual(self.annotated("pull_request"), ["my kernels/new.cu"])
        self.assertIn(RULE, (self.scratch / "GITHUB_STEP_SUMMARY").read_text())
        plan = self.plan()
        self.assertTrue(list(self.scratch.joinpath(plan["results"]).iterdir()))
        self.assertEqual((self.scratch / "GITHUB_PATH").read_text(), plan["checker"] + "/bin\n")

    def test_a_branch_that_lags_is_compared_with_where_it_started(self):
        self.check_out("topic", "--depth=1")
        self.assertEqual(self.annotated("pull_request", GITHUB_SHA="1" * 40, EVENT_BASE=self.hash_of("main")),
                         ["my kernels/new.cu"])

    def test_a_push_is_compared_with_what_was_there(self):
        self.check_out("main")
        self.assertEqual(self.annotated("push", status=0, EVENT_BASE=self.hash_of("main^")), [])
        self.assertEqual(self.annotated("push", BASE="origin/topic", status=0), [])
        self.assertEqual(self.git("rev-parse", "--is-shallow-repository", cwd=self.workspace), "false\n")
        self.assertEqual(self.annotated("push", BASE="", EVENT_BASE="0" * 40, GITHUB_REF="refs/heads/main"), ["old.cu"])

    def test_a_new_branch_is_compared_with_the_default_one(self):
        self.check_out("topic", "--depth=1")
        self.assertEqual(self.annotated("push", EVENT_BASE="0" * 40), ["my kernels/new.cu"])

    def test_without_a_base_every_finding_counts(self):
        self.check_out("topic", "--depth=1")
        self.assertEqual(self.annotated("schedule"), ["mended.cu", "my kernels/new.cu", "old.cu"])
        self.assertEqual(self.annotated("pull_request", BASE="none", ARGUMENTS="'my kernels'\n old.cu"),
                         ["my kernels/new.cu", "old.cu"])

    def test_bad_inputs_are_named(self):
        self.check_out("main", "--depth=1")
        self.assertIn("cannot get the revision", self.step("check", 2, GITHUB_EVENT_NAME="push", BASE="absent"))
        self.assertIn("unmatched quote", self.step("check", 2, BASE="none", ARGUMENTS="'a"))
        self.assertIn("is not a tarball", self.step("install", 2, PACKAGE="old.cu"))
        self.assertIn("no conda", self.step("install", 2, PACKAGE="", CUSYNCCHECK_CONDA="none"))

    def test_a_package_is_downloaded(self):
        self.step("install", PACKAGE=self.package.as_uri())
        self.assertIn("cusynccheck", self.run_program(self.plan()["checker"] + "/bin/cusynccheck", "--version"))
        self.assertIn("cannot download", self.step("install", 2, PACKAGE=(self.scratch / "absent").as_uri()))

    def test_the_cache_keys_follow_the_checker_and_the_arguments(self):
        first, shard = self.plan(), self.plan(ARGUMENTS="--shard 1/2 .")
        self.assertEqual(first["checker-key"], shard["checker-key"])
        self.assertNotEqual(first["results-key"], shard["results-key"])
        self.package.write_bytes(b"another")
        keys = {first["checker-key"], self.plan()["checker-key"], self.plan(PACKAGE="")["checker-key"]}
        self.assertEqual(len(keys), 3)
        used = re.findall(r"steps\.plan\.outputs\.([\w-]+)", (ACTION / "action.yml").read_text())
        self.assertEqual(set(used), set(first))
