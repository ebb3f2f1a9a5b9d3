"""--base with --changed: fewer files are checked, and the same findings are new."""

import json

from gate_support import BARRIER, READ, WRITE, GateTest, kernel, racy, safe

WAITING = f"#define WAIT {BARRIER}\n"
NOT_WAITING = "#define WAIT\n"


def waiter(name, heading):
    return f"{heading}\n" + kernel(name, WRITE, "WAIT", READ)


class ChangedTest(GateTest):
    def setUp(self):
        super().setUp()
        self.write("old.cu", racy("old"))

    def assert_checks(self, kernels, new, *arguments):
        whole, part = (self.report("--base", "HEAD", *more, ".", *arguments) for more in ([], ["--changed"]))
        self.assertEqual(part["findings"], whole["findings"])
        self.assertEqual([finding["function"] for finding in part["findings"]], new)
        self.assertEqual([each["name"] for each in part["kernels"]], kernels)

    def test_edited_and_added_files_are_checked_and_touched_ones_are_not(self):
        self.write("edited.cu", safe("edited"))
        self.commit()
        self.write("old.cu", racy("old"))
        self.write("notes.md", "text")
        self.assert_checks([], [])
        self.write("edited.cu", racy("edited"))
        self.write("added.cu", racy("added"))
        self.assert_checks(["added", "edited"], ["added", "edited"])

    def test_the_summary_says_that_no_file_is_affected(self):
        self.write("docs/notes.md", "text")
        self.commit()
        for folder, reason in ((".", "no file is affected"), ("docs", "no CUDA files")):
            self.assertIn(reason, self.run_checker("--base", "HEAD", "--changed", folder, status=0).stderr)

    def test_a_header_leads_to_all_that_reach_it(self):
        self.write("include/wait.tpp", WAITING)
        self.write("include/all.h", '#include "wait.tpp"\n')
        self.write("indirect.cu", waiter("indirect", "#include <all.h>"))
        self.write("named.cu", waiter("named", "#define HEADER <all.h>\n#include HEADER"))
        self.commit()
        self.write("include/wait.tpp", NOT_WAITING)
        self.assert_checks(["indirect", "named"], ["indirect", "named"], "-Iinclude")

    def test_a_deleted_header_uncovers_another(self):
        self.write("include/wait.h", NOT_WAITING)
        beside = self.write("src/wait.h", WAITING)
        self.write("src/a.cu", waiter("k", '#include "wait.h"'))
        self.commit()
        beside.unlink()
        self.assert_checks(["k"], ["k"], "-Iinclude")

    def test_a_header_that_only_the_flags_name_counts(self):
        self.write("wait.h", WAITING)
        self.write("a.cu", waiter("k", ""))
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.root), "file": name, "command": f"nvcc {flags} -c {name}"}
             for name, flags in (("a.cu", "-include wait.h"), ("old.cu", ""))]))
        self.commit()
        self.write("wait.h", NOT_WAITING)
        self.assert_checks(["k"], ["k"])

    def test_a_device_function_in_another_file_leads_to_its_users(self):
        self.write("wait.cu", f"__device__ void wait_for_all() {{ {BARRIER} }}\n")
        self.write("a.cu", "__device__ void wait_for_all();\n" + kernel("k", WRITE, "wait_for_all();", READ))
        self.commit()
        self.write("wait.cu", "__device__ void wait_for_all() {}\n")
        self.assert_checks(["k"], ["k"])

    def test_a_caller_in_another_file_leads_to_the_launch(self):
        self.write("a.cu", "__global__ void k(int *out) { if (threadIdx.x < 64) __syncthreads(); }\n"
                   "void launch(int *out, int threads) { k<<<1, threads>>>(out); }\n")
        self.write("run.cpp", "void launch(int *, int);\nvoid run(int *out, int threads) { launch(out, threads); }\n")
        main = "void run(int *, int);\nint main() {{ run(nullptr, {}); }}\n"
        self.write("main.cpp", main.format(64))
        self.commit()
        self.write("main.cpp", main.format(128))
        self.assert_checks(["k"], ["k"])

    def test_it_needs_a_base(self):
        self.assertIn("--changed needs --base", self.run_checker("--changed", ".", status=2).stderr)
