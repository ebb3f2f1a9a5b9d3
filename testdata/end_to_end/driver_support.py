"""What the tests of the command line share. A kernel's name tells which files and #if branches were read."""

import json

from support import ProjectTest

RULE = "atomic-on-local"


def kernel(name):
    return f"__global__ void {name}(int *out) {{ atomicAdd(out, 1); }}\n"


def faulty_kernel(name):
    return f"__global__ void {name}(int *out) {{ int local = 0; atomicAdd(&local, 1); *out = local; }}\n"


def kernel_if(condition, name):
    return f"#if {condition}\n{kernel(name)}#endif\n"


class CommandLineTest(ProjectTest):
    """Uses the built-in declarations, which are quick and the same everywhere."""

    def check(self, *arguments, **options):
        return self.run_checker("--no-db", "--cuda-path", "builtin", *arguments, **options)

    def kernels(self, *arguments, status=0, cwd=None):
        done = self.check("--format", "json", *arguments, status=status, cwd=cwd)
        return sorted(entry["name"] for entry in json.loads(done.stdout)["kernels"])

    def assert_refused(self, arguments, *causes):
        done = self.run_checker(*arguments, status=2)
        self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1), done.stderr)
        for cause in causes:
            self.assertIn(cause, done.stderr)
