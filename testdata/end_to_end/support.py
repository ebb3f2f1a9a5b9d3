"""What the end-to-end tests share: a scratch project in which to run the binary."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE_ROOT = Path(__file__).resolve().parents[2]
CHECKER = os.path.abspath(os.environ.get("CUSYNCCHECK", SOURCE_ROOT / "build" / "cusynccheck"))


class ProjectTest(unittest.TestCase):
    """Gives each test an empty project folder and a cache of its own, cut off from the user's git settings."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.root = self.scratch / "project"
        self.root.mkdir()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        self.environment.pop("GITHUB_STEP_SUMMARY", None)
        self.environment.update(GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_NOSYSTEM="1",
                                XDG_CACHE_HOME=str(self.scratch / "cache"))
        # A sanitizer would otherwise exit with 1, which a test takes for findings.
        self.environment.update(ASAN_OPTIONS="exitcode=99", UBSAN_OPTIONS="exitcode=99")
        for role in ("AUTHOR", "COMMITTER"):
            self.environment.update({f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"})

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run_checker(self, *arguments, status=None, cwd=None, **options):
        done = subprocess.run([CHECKER, *map(str, arguments)], cwd=cwd or self.root, env=self.environment,
                              capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def run_program(self, *command, status=0, cwd=None):
        """Returns standard output and standard error together."""
        done = subprocess.run(list(map(str, command)), cwd=cwd or self.root, env=self.environment, timeout=900,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def git(self, *arguments, **options):
        return self.run_program("git", *arguments, **options)

    def commit(self, status=0, cwd=None):
        self.git("add", "-A", cwd=cwd)
        return self.git("commit", "-m", "Change", status=status, cwd=cwd)

    def report(self, *arguments):
        """Checks without a database and returns the JSON report."""
        done = self.run_checker("--no-db", "--format", "json", *arguments)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)
