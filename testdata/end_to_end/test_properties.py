"""Rewrites that keep a kernel's meaning must keep its findings."""

import itertools
import random
import re

from support import ProjectTest

# LOOP(counter, start, test, step) { ... } and DO(statement) mark the places that get rewritten. Each kernel comes
# with its bug and, where FIX is filled in, without.
KERNELS = {
    "shared-race": ("__syncthreads();", """
        __shared__ int tile[128];
        int total = 0;
        LOOP(round, 0, round < size, round += 1) {
            DO(tile[threadIdx.x] = data[round * 128 + threadIdx.x])
            DO(__syncthreads())
            DO(total += tile[127 - threadIdx.x])
            FIX
        } END
        result[blockIdx.x * 128 + threadIdx.x] = total;"""),
    "divergent-barrier": ("- threadIdx.x", """
        int total = 0;
        LOOP(item, threadIdx.x FIX, item < size, item += 128) {
            DO(total += data[item])
            DO(__syncthreads())
        } END
        result[blockIdx.x * 128 + threadIdx.x] = total;"""),
    "stale-poll": ("(volatile int *)", """
        LOOP(seen, 0, seen == 0, (void)0) {
            DO(seen = *FIX data)
        } END"""),
    "missing-release-fence": ("__threadfence();", """
        if (threadIdx.x == 0) {
            LOOP(taken, 1, taken != 0, (void)0) {
                DO(taken = atomicCAS(data, 0, 1))
            } END
            DO(__threadfence())
            DO(result[0] += size)
            FIX
            DO(atomicExch(data, 0))
        }"""),
    "non-atomic-update": ("+ blockIdx.x * 128 + threadIdx.x", """
        LOOP(item, 0, item < size, item += 1) {
            DO(result[0 FIX] += data[item])
        } END"""),
}

LOOPS = [
    "for (int {c} = {start}; {test}; {step}) {{ {body} }}",
    "int {c} = {start}; while ({test}) {{ {body} {step}; }}",
    "int {c} = {start}; if ({test}) do {{ {body} {step}; }} while ({test});",
    "int {c} = {start}; for (;;) {{ if (!({test})) break; {body} {step}; }}",
    "int {c} = {start};\nagain: if ({test}) {{ {body} {step}; goto again; }}",
    "int {c} = {start}; while (true) {{ if ({test}) {{ {body} {step}; continue; }} break; }}",
]
WRAPPERS = ["{};", "{{ {}; }}", "ONCE({});", "[&] {{ {}; }}();", "perform([&] {{ {}; }});"]
PREAMBLE = """#define ONCE(...) do { __VA_ARGS__; } while (0)
template <class Work> __device__ void perform(Work work) { work(); }
"""
NAMES = ["tile", "total", "round", "item", "seen", "taken", "data", "result", "size"]


def rewrite(text, draw):
    text = re.sub(r"DO\((.*)\)$", lambda m: draw.choice(WRAPPERS).format(m[1]), text, flags=re.M)
    text = re.sub(r"LOOP\((\w+), (.*?), (.*?), ([^\n]*)\) \{(.*)\} END",
                  lambda m: draw.choice(LOOPS).format(c=m[1], start=m[2], test=m[3], step=m[4], body=m[5]),
                  text, flags=re.S)
    for name in NAMES:
        text = re.sub(rf"\b{name}\b", f"{name[0]}_{draw.randrange(10 ** 6)}", text)
    return re.sub(r"\s+", lambda _: draw.choice([" ", " ", "\t", "\n", " /* x */ "]), text)


class PropertyTest(ProjectTest):
    def test_rewrites_keep_findings(self):
        draw = random.Random(2)
        expected = {}
        for (rule, (fix, body)), is_fixed, number in itertools.product(KERNELS.items(), (False, True), range(12)):
            kernel = ("__global__ void work(int *data, int *result, int size) {"
                      + body.replace("FIX", fix if is_fixed else "")
                      + "\n}\nvoid run(int *a, int *b, int n) { work<<<4, 128>>>(a, b, n); }")
            name = f"{rule}-{'fixed' if is_fixed else 'buggy'}-{number}.cu"
            expected[name] = [] if is_fixed else [rule]
            self.write(name, PREAMBLE + rewrite(kernel, draw))
        report = self.report("--cuda-path", "builtin", ".")
        self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["full"] * len(expected))
        for name, rules in expected.items():
            with self.subTest(name):
                found = [f["rule"] for f in report["findings"] if f["path"] == name and f["severity"] != "note"]
                self.assertEqual(found, rules, (self.root / name).read_text())
