"""The cache changes how long a run takes, and nothing else."""

import json
import os
import re
import resource
from concurrent.futures import ThreadPoolExecutor

from driver_support import RULE, CommandLineTest, faulty_kernel, kernel, kernel_if


class CacheTest(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.cache = self.scratch / "cache" / "cusynccheck"
        self.write("a.cu", "#include <size.h>\n" + kernel_if("SIZE == 1", "one") + kernel_if("SIZE == 2", "two"))

    def seen(self, *arguments):
        """The kernels of a.cu, and whether they came from the cache."""
        done = self.check("a.cu", "-Ifirst", "-Isecond", "--stats", "--format", "json", *arguments, status=0)
        names = [entry["name"] for entry in json.loads(done.stdout)["kernels"]]
        return names, "0 analysed, 1 from the cache" in done.stderr

    def write_project(self):
        self.write("common.cuh", "#pragma once\n" + faulty_kernel("common"))
        return [self.write(f"{name}.cu", '#include "common.cuh"\n' + faulty_kernel(name) + kernel(name * 2)).name
                for name in "abcd"]

    def cached_files(self):
        return [path for path in self.cache.glob("*/**/*") if path.is_file()]

    def test_a_touch_keeps_an_entry_and_an_edit_in_disguise_does_not(self):
        header = self.write("second/size.h", "#define SIZE 1\n")
        self.assertEqual(self.seen(), (["one"], False))
        self.assertEqual(self.seen(), (["one"], True))
        header.touch()
        self.assertEqual(self.seen(), (["one"], True))
        before = header.stat()
        header.write_text("#define SIZE 2\n")
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.seen(), (["two"], False))

    def test_a_header_that_turns_up_or_hides_another_is_noticed(self):
        self.assertEqual(self.seen(), ([], False))
        self.write("second/size.h", "#define SIZE 1\n")
        self.assertEqual(self.seen(), (["one"], False))
        hiding = self.write("first/size.h", "#define SIZE 2\n")
        self.assertEqual(self.seen(), (["two"], False))
        hiding.unlink()
        self.assertEqual(self.seen(), (["one"], False))

    def test_a_link_that_points_elsewhere_is_noticed(self):
        link = self.write("first/size.h", "")
        for size, name in enumerate(["one", "two"], 1):
            link.unlink()
            link.symlink_to(self.write(f"{name}.h", f"#define SIZE {size}\n"))
            self.assertEqual(self.seen(), ([name], False))

    def test_flags_and_settings_have_entries_of_their_own(self):
        self.write("first/size.h", "")
        choices = [[], ["-DSIZE=1"], ["--arch=sm_80"], ["--block-dim=64"], ["--grid-dim=2"], ["--select", RULE]]
        for is_cached in (False, True):
            self.assertEqual([self.seen(*choice)[1] for choice in choices], [is_cached] * len(choices))
        self.assertEqual(self.seen("-DSIZE=1", "--no-cache"), (["one"], False))

    def test_output_is_the_same_for_any_jobs_order_or_cache_state(self):
        names = self.write_project()
        expected = self.check(*names, "--no-cache", "-j1", status=1)
        self.assertFalse(self.cache.exists())
        self.assertEqual(expected.stdout.count(f"[{RULE}]"), 5)
        self.check("c.cu")
        for arguments in ([*reversed(names), "-j4"], names):
            done = self.check(*arguments)
            self.assertEqual((done.stdout, done.stderr), (expected.stdout, expected.stderr))

    def test_an_edit_runs_only_the_kernel_that_it_changes(self):
        def check(padding, step, *options):
            self.write("two.cu", padding + "".join(
                f"__global__ void {name}(int *out, int n) {{ __shared__ int s[1024];\n"
                f"int line = __LINE__; out[n + threadIdx.x] = clock(); "
                f"for (int i = 0; i < n; i++) {{ s[threadIdx.x] = i; __syncthreads(); "
                f"out[i] += s[threadIdx.x ^ {by}]; }} }}\n"
                for name, by in (("kept", 64), ("edited", step))))
            done = self.run_checker("two.cu", "--no-db", "--no-edits", "--stats", "--format", "json", *options,
                                    status=1)
            return json.loads(done.stdout)["findings"], int(re.search(r"(\d+) not run again", done.stderr)[1])

        self.assertEqual(check("", 32)[1], 0)
        for padding, step, spared in (("\n\n", 32, 2), ("\n", 1, 1)):
            self.assertEqual(check(padding, step), (check(padding, step, "--no-cache")[0], spared))

    def test_damage_is_mended_in_silence(self):
        names = self.write_project()
        expected = self.check(*names, status=1)
        for damage in (lambda old: b"", lambda old: old[:len(old) // 2], lambda old: old.replace(b"common", b"cammon")):
            for path in self.cached_files():
                path.write_bytes(damage(path.read_bytes()))
            done = self.check(*names, status=1)
            self.assertEqual((done.stdout, done.stderr), (expected.stdout, expected.stderr))
            self.assertIn("4 from the cache", self.check(*names, "--stats").stderr)

    def test_a_cache_that_cannot_be_made_is_done_without(self):
        (self.scratch / "cache").write_text("a file in the way")
        self.assertEqual(len(self.check(*self.write_project(), status=1).stderr.splitlines()), 1)

    def test_a_cache_with_no_room_for_headers_is_done_without(self):
        names = self.write_project()
        cramped = self.check(*names, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
        self.assertEqual([path for path in self.cached_files() if path.stat().st_size], [])
        self.assertEqual(cramped.stdout, self.check(*names, status=1).stdout)

    def test_concurrent_runs_agree_even_while_it_is_trimmed(self):
        names = self.write_project()
        with ThreadPoolExecutor(4) as pool:
            runs = list(pool.map(lambda _: self.check(*names, "--cache-size=1", status=1), range(8)))
        self.assertEqual(len({(done.stdout, done.stderr) for done in runs}), 1)

    def test_what_was_used_longest_ago_is_removed_first(self):
        names = self.write_project()
        self.check(*names)
        limit = int(re.search(r"\((\d+) of", self.run_checker("doctor", "--cuda-path=builtin").stdout)[1]) + 5
        (self.cache / "pch").mkdir(exist_ok=True)
        old, recent = self.cache / "pch" / "old.pch", self.cache / "pch" / "recent.pch"
        for path, moment in ((old, 1e9), (recent, 1.5e9)):
            path.write_bytes(os.urandom(3 << 20))
            os.utime(path, (moment, moment))
        self.check(*names, "--block-dim=32", f"--cache-size={limit}")
        self.assertEqual((old.exists(), recent.exists()), (False, True))
        self.check(*names, "--block-dim=64", "--cache-size=1")
        self.assertLessEqual(sum(path.stat().st_size for path in self.cached_files()), 1 << 20)
