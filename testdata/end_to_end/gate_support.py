"""What the tests of the gate, the hooks and the packages share: kernels with one known finding, and a repository."""

import json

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
    """The project is a git repository."""

    def setUp(self):
        super().setUp()
        self.git("init", "-q", "-b", "main")

    def shown(self, *arguments, cwd=None):
        """The function of each finding shown, having checked that the exit status agrees."""
        done = self.run_checker("--no-db", "--format", "json", *arguments, cwd=cwd)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        functions = [finding["function"] for finding in json.loads(done.stdout)["findings"]]
        self.assertEqual(done.returncode, int(bool(functions)), done.stderr)
        return functions


class GateTest(RepositoryTest):
    """Compares a change with what was there before, both as a revision and as a baseline."""

    def setUp(self):
        super().setUp()
        self.write(".cusynccheck.ini", "cuda-path = builtin\n")

    def accept(self):
        self.run_checker("--no-db", "--write-baseline", "known", ".", status=0)
        self.commit()

    def assert_new(self, functions):
        for way in (["--base", "HEAD"], ["--baseline", "known"]):
            self.assertEqual(self.shown(*way, "."), functions, way)


def kernel(name, *statements):
    """A kernel for 64 threads, in which `t` is the thread and `tile` is shared."""
    lines = ["__shared__ int tile[64];", "int t = threadIdx.x, v = out[t];", *statements, "out[t] = v;"]
    return f"__global__ void {name}(int *out) {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


WRITE, READ, BARRIER = "tile[t] = v;", "v += tile[63 - t];", "__syncthreads();"


def racy(name):
    return kernel(name, WRITE, READ)


def safe(name):
    return kernel(name, WRITE, BARRIER, READ)
