"""Runs the example above each row of the verdict table, and checks what `why` and the report say of it."""

import re

from support import SOURCE_ROOT, ProjectTest

TABLE = (SOURCE_ROOT / "analyzer/model/verdict/table.c").read_text()
ROW = re.compile(r'((?: +//     .*\n)+) +\[(\w+)\] =\s*\{VERDICT_(\w+),((?:\s*"[^"]*")+)\}')
DECLARATIONS = """#include <cooperative_groups.h>
#include <cuda_pipeline.h>
__device__ void defined_elsewhere();
__device__ inline void bulk_store(void *to, const void *from, unsigned bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                 ::"l"(to), "r"((unsigned)__cvta_generic_to_shared(from)), "r"(bytes));
}
"""


def program_of(example):
    """The source, the example's last line in it, and the options."""
    lines = [line.strip()[len("//     "):] for line in example.splitlines()]
    is_function = "// device function" in lines
    flags = next((line.split()[2:] for line in lines if line.startswith("// flags:")), [])
    head = (f"{DECLARATIONS}{'__device__' if is_function else '__global__'} void k(const int *in, int *out, int n) {{\n"
            "__shared__ int s[256];\nint t = threadIdx.x;\n" + "\n".join(lines))
    is_launched = not is_function and "// no launch" not in lines
    launch = "void run(int *in, int *out, int n) { k<<<1, 128>>>(in, out, n); }\n" if is_launched else ""
    return f"{head}\n}}\n{launch}", head.count("\n") + 1, ["--cuda-path", "builtin", *flags]


class DoubtsTest(ProjectTest):
    def test_each_row_judges_its_example(self):
        rows = ROW.findall(TABLE)
        self.assertEqual(len(rows) + TABLE.count("// Tested by"), TABLE.count("{VERDICT_"))
        for example, doubt, verdict, words in rows:
            with self.subTest(doubt):
                source, line, options = program_of(example)
                self.write("example.cu", source)
                answer = self.run_checker("why", *options, f"example.cu:{line}", status=0).stdout
                self.assertRegex(answer, ("a note" if verdict == "NOTE" else "harmless") + ", because .*"
                                 + re.escape("".join(re.findall(r'"([^"]*)"', words))))
                severities = {finding["severity"] for finding in self.report(*options, "example.cu")["findings"]}
                self.assertEqual(severities, {"note"} if verdict == "NOTE" else set())
