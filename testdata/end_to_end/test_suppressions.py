"""Suppression comments, and when they are reported."""

from gate_support import RULE, RepositoryTest, buggy, caller, clean

IGNORE = f"// cusynccheck: ignore[{RULE}] on purpose"


class SuppressionTest(RepositoryTest):
    def complaints(self, *arguments):
        lines = self.run_checker("--no-db", *arguments).stderr.splitlines()
        return [line for line in lines if "warning: " in line and "suppression" in line]

    def test_a_comment_hides_its_own_line_or_the_next(self):
        above = buggy("above").replace("    atomicAdd", f"    {IGNORE}\n    atomicAdd")
        source = buggy("beside", IGNORE) + above + buggy("shown") + buggy("quoted", f'(void)"{IGNORE}";')
        for encoding, line_end in (("utf-8", "\n"), ("utf-16", "\r\n")):
            self.write("a.cu", source.replace("\n", line_end).encode(encoding))
            self.assertEqual(self.shown("a.cu"), ["shown", "quoted"])
        self.assertEqual(self.complaints("a.cu"), [])
        self.assertIn("2 suppressed", self.run_checker("--no-db", "a.cu").stderr)

    def test_a_comment_stays_with_its_statement_when_a_formatter_breaks_either(self):
        call = "    atomicAdd(&n, 1); \n"
        layouts = [f"    atomicAdd(&n,\n              1); {IGNORE}\n",
                   f"    {IGNORE}, and\n    // for more reasons\n    atomicAdd(&n, 1);\n",
                   f"    atomicAdd(&n, 1); // cusynccheck:\n{' ' * 22}// ignore[{RULE}]\n{' ' * 22}// on purpose\n",
                   f"    {IGNORE}\n    if (*out)\n        atomicAdd(&n, 1);\n",
                   f"    if (*out) {{\n        atomicAdd(&n, 1);\n    }} {IGNORE}\n"]
        self.write("a.cu", "".join(buggy(f"k{i}").replace(call, layout) for i, layout in enumerate(layouts))
                   + buggy("block").replace("{", f"{{ {IGNORE}"))
        self.assertEqual(self.shown("a.cu"), ["block"])
        self.assertEqual(len(self.complaints("a.cu")), 1)

    def test_suppressed_findings_are_in_no_format(self):
        self.write("a.cu", buggy("k", IGNORE))
        for name in ("text", "sarif", "github", "gitlab"):
            self.assertNotIn("a.cu", self.run_checker("--no-db", "--format", name, "a.cu", status=0).stdout)

    def test_faulty_and_unused_ones_are_reported_where_they_are(self):
        self.write("a.cu", buggy("first", f"// cusynccheck: ignore[{RULE}]")
                   + buggy("second", "// cusynccheck: ignore[no-such-rule] why") + clean("third", IGNORE))
        self.assertEqual(self.shown("a.cu"), ["first", "second"])
        self.assertRegex("\n".join(self.complaints("a.cu")),
                         r"^a.cu:3:.*no reason.*\na.cu:8:.*unknown rule 'no-such-rule'.*\na.cu:13:.*unused")

    def test_one_is_not_unused_when_its_rule_is_off(self):
        self.write("a.cu", buggy("k", IGNORE))
        self.assertEqual(self.complaints("--ignore", RULE, "a.cu"), [])

    def test_one_is_not_unused_in_code_that_was_not_analysed(self):
        self.write("inactive.cu", f"#ifdef FAST\n{clean('fast', IGNORE)}#endif\n" + clean("k"))
        self.write("partial.cu", clean("k", IGNORE).replace("(void)n;", "out[0] = = 1;"))
        self.assertEqual(self.complaints("."), [])
        self.assertEqual(len(self.complaints("-DFAST", "inactive.cu")), 1)

    def test_one_in_a_header_is_unused_only_if_no_includer_needs_it(self):
        self.write("count.h", f"__device__ inline void count(int *p) {{ atomicAdd(p, 1); {IGNORE}\n}}\n")
        self.write("good.cu", caller("count.h"))
        bad = self.write("bad.cu", '#include "count.h"\n__global__ void k(int *p) { int n = 0; count(&n); *p = n; }\n')
        self.commit()
        self.assertEqual(self.shown("."), [])
        self.assertEqual(self.complaints("good.cu"), [])
        bad.write_text(caller("count.h"))
        self.assertRegex("".join(self.complaints(".")), "^count.h:1:.*unused")

    def test_one_in_an_excluded_header_is_not_unused(self):
        self.write("vendor/count.h", buggy("count", IGNORE, "__device__"))
        self.write("a.cu", caller("vendor/count.h"))
        self.assertEqual(self.complaints("--exclude", "vendor/*", "a.cu"), [])
