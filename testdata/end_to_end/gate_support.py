"""What the tests of the gate, the hooks and the packages share: kernels with one known finding, and a repository."""

import json
import subprocess

from support import ProjectTest

RULE = "atomic-on-local"


def buggy(name, comment="", qualifier="__global__"):
    """A function of five lines, with an error on the third."""
    return f"{qualifier} void {name}(int *out) {{\n    int n = 0;\n    atomicAdd(&n, 1); {comment}\n    *out = n;\n}}\n"


def clean(name, comment="", qualifier="__global__"):
    return buggy(name, comment, qualifier).replace("&n", "out").replace("*out = n;", "(void)n;")


def caller(header, function="count"):
    return f'#include "{header}"\n__global__ void run(int *out) {{ {function}(out + threadIdx.x); }}\n'


class RepositoryTest(ProjectTest):
    """The project is a git repository, cut off from the user's own git settings."""

    def setUp(self):
        super().setUp()
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("GIT_")}
        self.environment.update(GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_NOSYSTEM="1")
        for role in ("AUTHOR", "COMMITTER"):
            self.environment.update({f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"})
        self.git("init", "-q", "-b", "main")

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

    def shown(self, *arguments, cwd=None):
        """The function of each finding shown, having checked that the exit status agrees."""
        done = self.run_checker("--no-db", "--format", "json", *arguments, cwd=cwd)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        functions = [finding["function"] for finding in json.loads(done.stdout)["findings"]]
        self.assertEqual(done.returncode, int(bool(functions)), done.stderr)
        return functions
