"""The tree under test does not steer the gate, and cannot make a run write over anything else."""

from gate_support import GateTest, racy, safe


class UntrustedTest(GateTest):
    def configure(self, text):
        self.write(".cusynccheck.ini", f"cuda-path = builtin\n{text}\n")


class ChangeUnderTestTest(UntrustedTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", safe("k"))
        self.commit()
        self.write("a.cu", racy("k"))

    def test_settings_that_take_control_are_ignored(self):
        for setting in ("output = ../made", "db = ../made", "write-baseline = ../made", "dump-ir = true", "fix = true"):
            self.configure(f"quiet = true\n{setting}")
            done = self.run_checker("--base", "HEAD", ".", status=1)
            self.assertIn("[shared-race]", done.stdout)
            self.assertRegex(done.stderr, f"`{setting}`, where HEAD has no .* is ignored")
            self.assertFalse((self.scratch / "made").exists())

    def test_those_of_the_base_revision_hold(self):
        self.configure("output = report.txt")
        self.git("commit", "-m", "Configure", ".cusynccheck.ini")
        for name in ("report.txt", "other.txt"):
            self.configure(f"output = {name}")
            self.assertEqual(self.run_checker("--base", "HEAD", ".", status=1).stdout, "")
        self.assertEqual([path.name for path in self.root.glob("*.txt")], ["report.txt"])

    def test_settings_that_loosen_the_gate_are_named(self):
        self.configure("strict = true\nignore = stale-poll, warp-mask\ntime-limit = 50")
        self.git("commit", "-m", "Configure", ".cusynccheck.ini")
        self.configure("quiet = true\nignore = stale-poll\ntime-limit = 50\n"
                       "fail-on = never\nexclude = a.cu\ndefine = X")
        done = self.run_checker("--no-db", "--base", "HEAD", "--format", "github", ".", status=0)
        self.assertEqual([line.split("`")[1] for line in done.stderr.splitlines()],
                         ["define-macro = X", "exclude = a.cu", "fail-on = never", "strict"])
        self.assertRegex(done.stdout, "^::notice .*fail-on = never.*loosens the gate")

    def test_a_baseline_that_grows_is_named(self):
        self.run_checker("--no-db", "--write-baseline", "known", ".", status=0)
        self.commit()
        done = self.run_checker("--no-db", "--base", "HEAD^", "--baseline", "known", ".", status=0)
        self.assertIn("known: has entries that HEAD^ lacks", done.stderr)

    def test_verdicts_that_the_change_commits_hide_nothing(self):
        self.run_checker(".", status=1)
        self.run_checker("triage", self.report(".")["findings"][0]["id"], "intended", status=0)
        self.run_checker("--base", "HEAD", ".", status=0)
        self.git("add", "-f", ".cusynccheck/findings.db")
        self.commit()
        self.assertIn("the change brings a database", self.run_checker("--base", "HEAD^", ".", status=1).stderr)


class AnyRunTest(UntrustedTest):
    def setUp(self):
        super().setUp()
        self.write("a.cu", racy("k"))
        self.outside = self.scratch / "outside"
        self.outside.mkdir()
        self.precious = self.outside / "precious"
        self.precious.write_text("keep me\n")

    def assert_untouched(self):
        self.assertEqual({path.name: path.read_text() for path in self.outside.iterdir()}, {"precious": "keep me\n"})

    def test_no_link_is_followed_out_of_the_tree(self):
        links = {".cusynccheck": self.outside, "out": self.outside, "report": self.precious,
                 "dangling": self.outside / "new"}
        for name, target in links.items():
            (self.root / name).symlink_to(target)
        self.commit()
        self.assertIn(".cusynccheck is a link that leads out", self.run_checker(".", status=1).stderr)
        for arguments in (["-o", "report", "."], ["-o", "out/new", "."], ["--db", "dangling", "."], ["report"],
                          ["--write-baseline", "out/new", "."], ["--job-summary", "report", "."]):
            self.assertIn("is a link that leads out", self.run_checker(*arguments, status=2).stderr)
        self.assert_untouched()

    def test_a_link_that_git_ignores_is_the_users_own(self):
        self.write(".gitignore", "build\n")
        (self.root / "build").symlink_to(self.outside)
        self.run_checker("--no-db", "-o", "build/report.txt", ".", status=1)
        self.assertIn("shared-race", (self.outside / "report.txt").read_text())

    def test_the_configuration_replaces_no_file_but_ours(self):
        for setting in ("output = ../outside/precious", "db = ../outside/precious", "output = a.cu",
                        "write-baseline = ../outside/precious", "output = .git/hooks/post-commit"):
            self.configure(setting)
            self.assertIn(setting.split("/")[-1].split()[-1], self.run_checker(".", status=2).stderr)
        self.assert_untouched()
        self.assertEqual((self.root / "a.cu").read_text(), racy("k"))

    def test_it_replaces_its_own_reports_anywhere(self):
        for source, status in ((racy("k"), 1), (safe("k"), 0)):
            self.write("a.cu", source)
            for name in ("text", "concise", "json", "sarif", "github", "gitlab", "markdown", "text"):
                self.configure(f"output = ../outside/report\ndb = ../outside/db\nformat = {name}\ncolor = always")
                self.run_checker(".", status=status)

    def test_the_configuration_chooses_no_nvcc_from_the_tree(self):
        ran = self.scratch / "ran"
        self.write("toolkit/bin/nvcc", f"#!/bin/sh\ntouch {ran}\nexit 1\n").chmod(0o755)
        self.configure("cuda-path = toolkit")
        self.assertIn("only if --cuda-path names it", self.run_checker("repro", "stale-poll", status=2).stderr)
        self.assertFalse(ran.exists())
        self.run_checker("repro", "--cuda-path", "toolkit", "stale-poll")
        self.assertTrue(ran.exists())

    def test_a_file_name_starts_no_command_of_a_github_runner(self):
        for name in ("::error::a.cu", " ::stop-commands::b.cu", "##[error]c.cu"):
            self.write(name, racy("k") + "// cusynccheck: ignore[no-such-rule] why\n")
        done = self.run_checker("--no-db", ".", status=1)
        self.assertEqual(done.stderr.count("unknown rule"), 3)
        self.assertNotRegex(done.stderr + done.stdout, r"(?m)^\s*::|##\[")
