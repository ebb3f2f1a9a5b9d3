"""On generated kernels that have old findings, every deleted barrier that adds a racing pair fails the gate, and no
added barrier, move or reformatting does. The racing pairs are worked out here, from the indices.

CUSYNCCHECK_SEED and CUSYNCCHECK_KERNELS choose other and more kernels."""

import itertools
import os
import random
import re

from gate_support import BARRIER, GateTest

SEED = int(os.environ.get("CUSYNCCHECK_SEED", 1))
KERNEL_COUNT = int(os.environ.get("CUSYNCCHECK_KERNELS", 8))
INDICES = ["t", "t", "63 - t", "t ^ 32", "t ^ 1", "(t + 1) % 64"]
LOOP = "for (int round = 0; round < 3; round++)"
HELPERS = ("__device__ inline int get(int *p, int i) { return p[i]; }\n"
           "__device__ inline void put(int *p, int i, int value) { p[i] = value; }\n")


def random_steps(generator):
    """Barriers, and accesses as (is_write, array, index, is_through_helper). A LOOP at the start repeats the rest."""
    steps = [LOOP] * (generator.random() < 0.5)
    for _ in range(generator.randint(5, 8)):
        steps.append((generator.random() < 0.5, generator.choice("aab"), generator.choice(INDICES),
                      generator.random() < 0.25))
        steps += [BARRIER] * (generator.random() < 0.6)
    return steps


def racing_pairs(steps):
    """Every index is a permutation of the threads, so two accesses race unless they have the same one."""
    accesses = [step for step in steps if step not in (BARRIER, LOOP)]
    numbers = itertools.count()
    order = [None if step == BARRIER else next(numbers) for step in steps if step != LOOP] * (2 if LOOP in steps else 1)
    phases = (list(phase) for _, phase in itertools.groupby(order, lambda number: number is None))
    pairs = {pair for phase in phases if phase[0] is not None for pair in itertools.combinations(phase, 2)}

    def race(first, second):
        return (first[0] or second[0]) and first[1] == second[1] and first[2] != second[2]

    return {(i, j) for i, j in pairs if race(accesses[i], accesses[j])}


def statement(step):
    if step == BARRIER:
        return step
    is_write, array, index, is_through_helper = step
    if is_write:
        return f"put({array}, {index}, v++);" if is_through_helper else f"{array}[{index}] = v++;"
    return f"v += get({array}, {index});" if is_through_helper else f"v += {array}[{index}];"


def source(kernels):
    return HELPERS + "".join(
        f"__global__ void __launch_bounds__(64) {name}(int *out) {{\n    __shared__ int a[64], b[64];\n"
        "    int t = threadIdx.x, v = out[t];\n" + f"    {LOOP * (LOOP in steps)} {{\n"
        + "".join(f"        {statement(step)}\n" for step in steps if step != LOOP)
        + "    }\n    out[t] = v;\n}\n" for name, steps in kernels.items())


def own_helpers(kernels):
    """Each kernel in a namespace with helpers of its own, so that no two share a finding."""
    return "".join(f"namespace of_{name} {{\n{source({name: steps})}}}\n" for name, steps in kernels.items())


class GatePropertyTest(GateTest):
    def setUp(self):
        super().setUp()
        self.generator = random.Random(SEED)
        candidates = (random_steps(self.generator) for _ in itertools.count())
        self.kernels = list(itertools.islice(filter(racing_pairs, candidates), KERNEL_COUNT))

    def assert_failing(self, changes):
        """Makes each change, a pair of lists of steps, to a kernel of its own."""
        before, after = ({f"k{i}": change[side] for i, change in enumerate(changes)} for side in (0, 1))
        self.write("a.cu", own_helpers(before))
        self.accept()
        self.write("a.cu", own_helpers(after))
        expected = {name for name in before if racing_pairs(after[name]) - racing_pairs(before[name])}
        for way in (["--base", "HEAD"], ["--baseline", "known"]):
            failing = {finding["kernel"] for finding in self.report(*way, ".")["findings"]
                       if finding["severity"] != "note"}
            wrong = "".join(source({f"{name}_before": before[name], f"{name}_after": after[name]})
                            for name in sorted(failing ^ expected)[:2])
            self.assertEqual(failing, expected, f"\n{way}, seed {SEED}:\n{wrong}")
        return expected

    def test_a_deleted_barrier_fails_exactly_when_it_adds_a_racing_pair(self):
        changes = [(steps, steps[:at] + steps[at + 1:])
                   for steps in self.kernels for at, step in enumerate(steps) if step == BARRIER]
        self.assertIn(len(self.assert_failing(changes)), range(KERNEL_COUNT // 2, len(changes)))

    def test_no_added_barrier_fails(self):
        changes = [(steps, steps[:at] + [BARRIER] + steps[at:]) for steps in self.kernels
                   for at in range(1, len(steps)) if BARRIER not in steps[at - 1:at + 1]]
        self.assertEqual(self.assert_failing(changes), set())

    def test_no_move_or_reformatting_fails(self):
        kernels = [(f"k{i}", steps) for i, steps in enumerate(self.kernels)]
        self.write("a.cu", source(dict(kernels)))
        self.accept()
        self.generator.shuffle(kernels)
        stay, move = (source(dict(half)).replace(HELPERS, "") for half in (kernels[::2], kernels[1::2]))

        def reformatted(text):
            return re.sub(r"\s+", lambda _: self.generator.choice([" ", " ", "\n", "\n\t", " /* remark */ "]), text)

        (self.root / "a.cu").unlink()
        self.write("src/helpers.h", reformatted(HELPERS))
        self.write("src/moved.h", reformatted(move))
        self.write("src/b.cu", '#include "helpers.h"\n#include "moved.h"\n' + reformatted(stay))
        self.assertTrue(self.report(".")["findings"])
        self.assert_new([])
