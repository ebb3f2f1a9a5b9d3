"""Which changes are new to --base and --baseline, and which are not."""

import os
import signal
import subprocess
import time

from gate_support import BARRIER, READ, WRITE, GateTest, buggy, kernel, racy, safe
from support import CHECKER

MIRROR = "__device__ inline int mirror(int *p) { return p[63 - threadIdx.x]; }\n"
IGNORE = "// cusynccheck: ignore[shared-race] any value will do"


def namespace(name, text):
    return f"namespace {name} {{\n{text}}}\n"


class NewBugTest(GateTest):
    def test_a_race_that_merges_into_a_known_finding_is_new(self):
        steps = [WRITE, READ, BARRIER, "tile[t] = v + 1;"]
        self.write("a.cu", kernel("k", *steps))
        self.accept()
        [known] = self.report(".")["findings"]
        steps.remove(BARRIER)
        self.write("a.cu", kernel("k", *steps))
        self.assert_new(["k"])
        [grown] = self.report("--base", "HEAD", ".")["findings"]
        self.assertEqual(grown["id"], known["id"])
        self.assertIn("now also at a.cu:6", grown["message"])
        self.assertIn((6, "new: this races with line 5 in 'k'"),
                      [(place["line"], place["note"]) for place in grown["related"]])

    def test_a_barrier_that_moves_from_one_twin_to_the_other_makes_a_new_race(self):
        self.write("a.cu", kernel("k", WRITE, READ, BARRIER, WRITE, BARRIER, READ))
        self.accept()
        self.write("a.cu", kernel("k", WRITE, BARRIER, READ, BARRIER, WRITE, READ))
        self.assert_new(["k"])

    def test_another_kernel_that_misuses_a_helper_is_new(self):
        self.write("mirror.h", MIRROR)
        for name, barrier in (("old", ""), ("fresh", BARRIER)):
            self.write(f"{name}.cu", '#include "mirror.h"\n' + kernel(name, WRITE, barrier, "v = mirror(tile);"))
        self.accept()
        self.write("fresh.cu", '#include "mirror.h"\n' + kernel("fresh", WRITE, "v = mirror(tile);"))
        self.assert_new(["mirror"])
        self.assertIn("in 'fresh'", self.report("--base", "HEAD", ".")["findings"][0]["message"])

    def test_fixing_a_kernel_does_not_excuse_one_of_the_same_name(self):
        def write(first, second):
            self.write("a.cu", namespace("fwd", first("k")) + namespace("bwd", second("k")))
            self.write("b.cu", first("overloaded") + second("overloaded").replace("int *out", "float *out"))
            self.write("c.cu", first("local"))
            self.write("d.cu", second("local"))

        write(racy, safe)
        self.accept()
        write(safe, racy)
        self.assert_new(["k", "overloaded", "local"])

    def test_a_race_in_the_body_of_a_macro_is_new(self):
        def write(*steps):
            self.write("a.cu", f"#define BODY {' '.join(steps)}\n" + kernel("k", "BODY"))

        write(WRITE, READ, BARRIER, WRITE, BARRIER, READ)
        self.accept()
        write(WRITE, READ, BARRIER, WRITE, READ)
        self.assert_new(["k"])

    def test_findings_at_one_use_of_a_macro_have_ids_of_their_own(self):
        self.write("a.cu", "#define BOTH int m = 0, n = 0; atomicAdd(&m, 1); atomicAdd(&n, 1); v = m + n;\n"
                   + kernel("k", "BOTH"))
        self.assertEqual(len({finding["id"] for finding in self.report(".")["findings"]}), 2)

    def test_an_old_suppression_does_not_hide_a_race_elsewhere(self):
        steps = [WRITE, f"{READ} {IGNORE}", BARRIER, "tile[t] = v + 1;", BARRIER, "v += tile[t ^ 32];"]
        self.write("a.cu", kernel("k", *steps))
        self.commit()
        self.assertEqual(self.shown("--base", "HEAD", "."), [])
        steps = [step for step in steps if step != BARRIER]
        self.write("a.cu", kernel("k", *steps))
        self.assertEqual(self.shown("--base", "HEAD", "."), ["k"])
        self.write("a.cu", kernel("k", *steps[:2], *(f"{step} {IGNORE}" for step in steps[2:])))
        self.assertNotIn("unused", self.run_checker("--no-db", "--base", "HEAD", ".", status=0).stderr)

    def test_strict_fails_only_on_kernels_that_were_in_full_or_absent(self):
        def lost(name):
            return "__device__ void elsewhere(int *);\n" + kernel(name, WRITE, "elsewhere(tile);", READ)

        self.write("a.cu", lost("old") + safe("k"))
        self.commit()
        self.run_checker("--no-db", "--strict", ".", status=3)
        self.git("mv", "a.cu", "b.cu")
        self.run_checker("--no-db", "--strict", "--base", "HEAD", ".", status=0)
        self.write("b.cu", lost("old") + lost("k") + lost("added"))
        errors = self.run_checker("--no-db", "--strict", "--base", "HEAD", ".", status=3).stderr
        self.assertEqual([line.split("'")[1] for line in errors.splitlines() if "--strict: " in line], ["k", "added"])


class InnocentChangeTest(GateTest):
    def test_a_file_that_is_moved_and_indented_anew(self):
        path = self.write("a.cu", racy("k") + buggy("count"))
        self.accept()
        self.write("src/b.cu", "\t" + path.read_text().replace("    ", "\t").replace("\n", "\n\t"))
        path.unlink()
        self.assert_new([])

    def test_a_kernel_that_moves_to_a_header(self):
        launch = "void run(int *p) { k<<<1, 64>>>(p); }\n"
        self.write("a.cu", racy("k") + launch)
        self.accept()
        self.write("k.h", racy("k"))
        self.write("a.cu", '#include "k.h"\n' + launch)
        self.assert_new([])

    def test_a_copy_is_no_move(self):
        self.write("a.cu", racy("k"))
        self.accept()
        self.write("b.cu", racy("k"))
        self.write("c.cu", racy("k"))
        (self.root / "a.cu").unlink()
        self.assert_new(["k"])

    def test_an_argument_that_is_renamed(self):
        source = MIRROR + kernel("k", WRITE, "v = mirror(tile);")
        self.write("a.cu", source)
        self.accept()
        self.write("a.cu", source.replace("tile", "staging"))
        self.assert_new([])

    def test_a_racing_statement_that_is_edited_among_new_code(self):
        self.write("a.cu", racy("k"))
        self.accept()
        self.write("a.cu", kernel("k", "int other = 63 - t;", "tile[t] = 2 * v;", "v -= tile[other];"))
        self.assert_new([])


class SubmoduleTest(GateTest):
    def setUp(self):
        super().setUp()
        library = self.scratch / "library"
        library.mkdir()
        self.git("init", "-q", cwd=library)
        (library / "wait.h").write_text("__device__ inline void wait_for_all() { __syncthreads(); }\n")
        (library / "own.cu").write_text(racy("own"))
        self.commit(cwd=library)
        self.git("-c", "protocol.file.allow=always", "submodule", "add", library.as_uri(), "library")
        self.write("a.cu", '#include "library/wait.h"\n' + kernel("k", WRITE, "wait_for_all();", READ))
        self.commit()

    def update(self):
        self.write("library/wait.h", "__device__ inline void wait_for_all() {}\n")
        self.commit(cwd=self.root / "library")
        self.commit()

    def test_an_unchanged_tree_passes_and_an_update_that_takes_a_barrier_fails(self):
        self.assertEqual(self.shown("."), ["own"])
        self.assertEqual(self.shown("--base", "HEAD", "."), [])
        self.update()
        for more in ([], ["--changed"], ["--exclude", "library"]):
            self.assertEqual(self.shown("--base", "HEAD^", *more, "."), ["k"], more)

    def test_a_commit_that_the_submodule_lacks_is_named(self):
        self.git("update-index", "--cacheinfo", f"160000,{'1' * 40},library")
        self.git("commit", "-m", "Point at a commit that is not here")
        self.update()
        self.assertIn(f"git -C library fetch origin {'1' * 40}",
                      self.run_checker("--no-db", "--base", "HEAD^", ".", status=2).stderr)


class CheckoutTest(GateTest):
    def test_a_sparse_checkout_keeps_the_entries_that_it_lacks(self):
        for name in ("here", "away"):
            self.write(f"{name}/a.cu", racy(name))
        self.accept()
        whole = (self.root / "known").read_text()
        self.git("sparse-checkout", "set", "here")
        self.assertFalse((self.root / "away").exists())
        self.run_checker("--no-db", "--write-baseline", "known", ".", status=0)
        self.assertEqual((self.root / "known").read_text(), whole)

    def test_an_interrupted_comparison_leaves_no_copy(self):
        self.write("a.cu", racy("k"))
        self.commit()
        # Git runs this filter while it copies the revision, which holds the run there until the signal is sent.
        started, sent, temporary = (self.scratch / name for name in ("started", "sent", "temporary"))
        temporary.mkdir()
        self.write(".git/info/attributes", "*.cu filter=wait\n")
        self.git("config", "filter.wait.smudge", f"touch {started}; until test -e {sent}; do sleep 0.05; done; cat")
        run = subprocess.Popen([CHECKER, "--no-db", "--base", "HEAD", "."], cwd=self.root, stdout=subprocess.DEVNULL,
                               env={**self.environment, "TMPDIR": str(temporary)})
        while not started.exists() and run.poll() is None:
            time.sleep(0.05)
        run.terminate()
        sent.touch()
        self.assertEqual(run.wait(), -signal.SIGTERM)
        self.assertEqual(os.listdir(temporary), [])
