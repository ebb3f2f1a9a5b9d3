"""A file that crashes, hangs or exhausts its worker costs that file only."""

import os
import pty
import signal
import subprocess
import time

from driver_support import RULE, CommandLineTest, faulty_kernel
from support import CHECKER

DOUBLING = "#define M0 +1\n" + "".join(f"#define M{n} M{n - 1} M{n - 1}\n" for n in range(1, 41))
ENDLESS = DOUBLING + "#if M40\n#endif\n"
GREEDY = DOUBLING + "#define KEEP(x) x\nint sum = KEEP(M40);\n"


class WorkerTest(CommandLineTest):
    def assert_costs_one_file(self, source, cause, *options):
        self.write("trouble.cu", source)
        self.write("bad.cu", faulty_kernel("bad"))
        done = self.check("trouble.cu", "bad.cu", "-j1", *options, status=2)
        self.assertRegex(done.stderr, f"cusynccheck: trouble.cu: .*{cause}")
        self.assertIn(RULE, done.stdout)

    def start(self, *arguments, **streams):
        self.write("endless.cu", ENDLESS)
        checker = subprocess.Popen([CHECKER, "--no-db", "--cuda-path=builtin", "endless.cu", *arguments], cwd=self.root,
                                   env=self.environment, stdout=subprocess.DEVNULL, **streams)
        self.addCleanup(checker.wait)
        self.addCleanup(checker.kill)
        return checker

    def worker_of(self, checker):
        while checker.poll() is None:
            with open(f"/proc/{checker.pid}/task/{checker.pid}/children") as children:
                for child in children.read().split():
                    return int(child)
            time.sleep(0.01)
        self.fail("no worker was started")

    def test_a_crash(self):
        self.assert_costs_one_file("#pragma clang __debug crash\n", "(crashed|no result)")

    def test_too_much_time(self):
        self.assert_costs_one_file(ENDLESS, "--time-limit", "--time-limit", "3")

    def test_too_much_memory(self):
        self.assert_costs_one_file(GREEDY, "--memory-limit", "--memory-limit", "600")

    def assert_keeps_results(self, *options):
        levels = "".join(f"__device__ void f{n + 1}(int *p) {{ f{n}(p); f{n}(p + {1 << n}); }}\n" for n in range(14))
        heavy = "".join(f"__global__ void heavy{n}(int *p) {{ f14(p); }}\n" for n in range(500))
        self.write("k.cu", faulty_kernel("bad") + "__device__ void f0(int *p) { p[threadIdx.x << 14] = 1; }\n"
                   + levels + heavy)
        report = self.report("k.cu", "--cuda-path=builtin", *options)
        self.assertIn(RULE, [finding["rule"] for finding in report["findings"]])
        self.assertEqual(len(report["kernels"]), 501)
        self.assertEqual(report["kernels"][-1]["coverage"], "skipped")
        self.assertIn("ran out", report["kernels"][-1]["reason"])

    def test_results_outlast_the_time_limit(self):
        self.assert_keeps_results("--time-limit=2")

    def test_results_outlast_the_memory_limit(self):
        self.assert_keeps_results("--memory-limit=400", "--time-limit=200")

    def test_a_worker_that_stands_still_is_ended(self):
        checker = self.start("--time-limit", "2", stderr=subprocess.PIPE)
        os.kill(self.worker_of(checker), signal.SIGSTOP)
        self.assertIn(b"endless.cu: the analysis stood still", checker.communicate(timeout=60)[1])
        self.assertEqual(checker.returncode, 2)

    def test_an_interrupt_leaves_no_worker_and_no_temporary_folder(self):
        temporary = self.scratch / "tmp"
        temporary.mkdir()
        self.environment["TMPDIR"] = str(temporary)
        checker = self.start("--no-cache")
        worker = self.worker_of(checker)
        self.assertEqual(len(list(temporary.iterdir())), 1)
        checker.terminate()
        self.assertEqual(checker.wait(timeout=60), -signal.SIGTERM)
        self.assertEqual(list(temporary.iterdir()), [])
        self.assertFalse(os.path.exists(f"/proc/{worker}"))

    def test_a_long_run_shows_progress_on_a_terminal(self):
        self.environment["TERM"] = "xterm"
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.start(stderr=terminal)
        os.close(terminal)
        self.assertIn(b"0 of 1", os.read(screen, 1000))
