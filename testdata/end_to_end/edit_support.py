"""Programs written as diffs: --fix must add the lines that start with +, and remove those that start with -."""

import tempfile
import textwrap

from support import ProjectTest

LAUNCH = "void run(int *out, int *flag, int n) { k<<<GRID, BLOCK>>>(out, flag, n); }\n"


def sides(diff):
    lines = textwrap.dedent(diff).strip("\n").splitlines()
    return tuple("".join(line[1:] + "\n" for line in lines if line[:1] != other) for other in "+-")


def launched(source, grid=1, block=128):
    return source + LAUNCH.replace("GRID", str(grid)).replace("BLOCK", str(block))


# The smallest bug with an edit.
BUGGY, MENDED = (launched(side) for side in sides("""
     __global__ void k(int *out, int *flag, int n) {
         __shared__ int tile[128];
         tile[threadIdx.x] = n;
    +    __syncthreads();
         out[threadIdx.x] = tile[127 - threadIdx.x];
     }
"""))


class EditTest(ProjectTest):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.shared_cache = cls.enterClassContext(tempfile.TemporaryDirectory())

    def setUp(self):
        super().setUp()
        # Precompiling the headers once is most of the time that these tests take.
        self.environment["XDG_CACHE_HOME"] = self.shared_cache
        self.write(".cusynccheck.ini", "cuda-path = builtin\n")

    def fix(self, *arguments, status=0):
        return self.run_checker("--no-db", "--fix", *arguments, status=status)

    def assert_fixes(self, diff, *arguments, **launch):
        before, after = (launched(side, **launch) for side in sides(diff))
        path = self.write("k.cu", before)
        done = self.fix("k.cu", *arguments, status=None)
        self.assertEqual(path.read_text(), after, done.stdout + done.stderr)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def advice_without_edit(self, source, **launch):
        self.write("k.cu", launched(textwrap.dedent(source).lstrip("\n"), **launch))
        findings = [finding for finding in self.report("k.cu")["findings"] if finding["severity"] != "note"]
        self.assertEqual([finding["edits"] for finding in findings], [[]])
        return findings[0]["fix"]
