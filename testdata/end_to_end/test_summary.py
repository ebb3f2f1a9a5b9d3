"""What a check says about the kernels that it could not analyse in full."""

import re

from database_support import DatabaseTest
from support import SOURCE_ROOT


def calling(name, helper):
    return (f"__device__ void {helper}(int *);\n"
            f"__global__ void {name}(int *out) {{ __shared__ int tile[32]; {helper}(tile); *out = tile[0]; }}\n")


class SummaryTest(DatabaseTest):
    def setUp(self):
        super().setUp()
        helpers = ["rare_a", "rare_b", "rare_c", *["seldom"] * 2, *["often"] * 9]
        self.write("calls.cu", "".join(calling(f"k{number}", helper) for number, helper in enumerate(helpers)))
        self.write("broken.cu", "__global__ void broken(int *out) { out[0] = = 1; }\n__global__ void fine() {}\n")

    def test_kernels_are_grouped_by_cause_and_the_commonest_reasons_come_first(self):
        said = self.run_checker(".", status=0).stderr
        missing, unparsed, rest = said.split("\n\n")
        self.assertRegex(missing, r"^14 kernels with .* \[missing-body\]\n"
                                  r"calls\.cu:12: kernel k5 is partial: .*'often'.* \(and 8 more like it\)\n"
                                  r".*'seldom'.* \(and 1 more like it\)\n.*'rare_a'.*\n"
                                  r"\.\.\. and 2 more for other reasons\nhint: .*-include FILE")
        self.assertRegex(unparsed, r"^1 kernel with .* \[parse-error\]\nbroken\.cu:1: kernel broken is .*\nhint: .* -D")
        self.assertIn("--verbose lists all 15", rest)
        self.assertEqual(self.run_checker(".", "--verbose", status=0).stderr.count(" is partial: "), 15)

    def test_json_and_the_database_give_the_causes_of_the_terminal(self):
        said = self.run_checker(".", status=0).stderr
        report = self.report(".")
        self.assertEqual([(each["name"], each["kernels"]) for each in report["causes"]],
                         [("missing-body", 14), ("parse-error", 1)])
        for cause in report["causes"]:
            self.assertIn(f" with {cause['title']} [{cause['name']}]\n", said)
            self.assertIn(f"hint: {cause['hint']}\n", said)
        self.assertEqual([each["cause"] for each in report["kernels"][:3]], ["parse-error", "", "missing-body"])
        stored = self.ask("findings")
        self.assertEqual((stored["kernels"], stored["causes"]), (report["kernels"], report["causes"]))
        self.assertEqual(self.sql("SELECT name, path, line, coverage, reason, cause FROM kernels ORDER BY path, line"),
                         [tuple(each.values()) for each in report["kernels"]])

    def test_the_hint_for_a_missing_body_works(self):
        self.write("a.cu", calling("k", "helper"))
        self.write("helper.inc", "__device__ void helper(int *tile) { tile[threadIdx.x % 32] = 0; }\n")
        self.assertIn("`-- -include FILE`", self.report("a.cu")["causes"][0]["hint"])
        self.assertEqual(self.report("a.cu", "--", "-include", "helper.inc")["causes"], [])

    def test_the_header_that_most_files_want_is_named_first(self):
        self.write("a.cu", '#include "once.h"\n#include "twice.h"\n')
        self.write("b.cu", '#include "twice.h"\n')
        self.assertIn("headers not found: twice.h, once.h;", self.run_checker("a.cu", "b.cu", status=0).stderr)

    def test_the_manual_lists_every_cause(self):
        names = re.findall(r'\] = \{"([a-z-]+)"', (SOURCE_ROOT / "reports" / "causes.c").read_text())
        self.assertIn("parse-error", names)
        for name in names:
            self.assertIn(f"\n| `{name}` |", (SOURCE_ROOT / "docs" / "usage.md").read_text())
