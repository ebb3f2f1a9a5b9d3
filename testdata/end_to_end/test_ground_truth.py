"""Random kernels, judged by running every thread in a plain interpreter, against what the checker says of them."""

import collections
import itertools
import os
import random

from support import ProjectTest

SEED = int(os.environ.get("CUSYNCCHECK_SEED", "1"))
SIZE = 256

# Each is valid, and means the same, in C and in Python for operands that are not negative.
INDICES = ["t", "t", "t", "t", "(t + {c}) % {n}", "t ^ {c}", "t >> 1", "(2 * t) % 256", "(2 * t + 1) % 256",
           "{n} - 1 - t", "t + 128", "(t + {i} * {n}) % 256", "(t & 31) + 32 * {i}", "{c}", "t + ({i} & 1) * 128",
           "(t + {i}) % {n}"]
CONDITIONS = ["t < {c}", "t == {c}", "t % 2 == 0", "t >= 32", "(t & 31) == 0", "t < (32 >> {i})", "{i} == 1"]
# These hold in one round of a long loop, or for one pair of arguments; the whole block takes them together.
RARE_CONDITIONS = ["a == {c} and b == {n} + 3", "a + b == 1000 and a - b == 2 * {c}"]
LONG_LOOP, RARE_ROUND = 60, 37


class Generator:
    def __init__(self, draw, threads, syncs):
        self.draw, self.threads, self.syncs = draw, threads, syncs

    def fill(self, forms, counters):
        return self.draw.choice(forms).format(c=self.draw.choice([1, 2, 7, 16, 32]), n=self.threads,
                                              i=self.draw.choice(counters or ["0"]))

    def statements(self, counters, may_sync, depth=0):
        body = []
        for _ in range(self.draw.randint(1, 4 - depth)):
            kind = self.draw.choices(["read", "write", "if", "for"], [4, 3, 2 * (depth < 2), 2 * (depth < 2)])[0]
            if kind == "if":
                body.append((kind, self.fill(CONDITIONS, counters), self.statements(counters, False, depth + 1)))
            elif kind == "for":
                name = f"i{depth}"
                body.append((kind, name, self.draw.randint(2, 4),
                             self.statements([*counters, name], may_sync, depth + 1)))
            else:
                body.append((kind, self.fill(INDICES, counters)))
            if may_sync and self.draw.random() < 0.7:
                body.append(("sync", self.draw.choice(self.syncs)))
        return body


def surround(draw, generator):
    """Puts statements where a few made-up runs would not see them. Returns them with each launch's arguments."""
    before, inner, after = (generator.statements([], True, 1) for _ in range(3))
    kind = draw.choice(["guard", "round", "launches", "syncs"])
    if kind == "guard":
        condition = generator.fill(RARE_CONDITIONS, [])
        code = compile(condition, "guard", "eval")
        a, b = next((a, b) for a in range(600) for b in range(600) if eval(code, {}, {"a": a, "b": b}))
        return [*before, ("if", condition, inner), *after], [(a, b), (0, 0)], False
    if kind == "launches":
        return [*before, ("if", "a == 5", inner), *after], [(a, 0) for a in range(6)], True
    body = [("if", f"j == {RARE_ROUND}", [*inner])] if kind == "round" else [("sync", draw.choice(generator.syncs))]
    return [*before, ("for", "j", LONG_LOOP, body), *after], [(0, 0)], True


def to_cuda(body):
    forms = {"read": "sum += s[{}];", "write": "s[{}] = t;", "sync": "{}();"}
    parts = []
    for kind, *rest in body:
        if kind == "if":
            parts.append(f"if ({rest[0]}) {{\n{to_cuda(rest[1])}\n}}")
        elif kind == "for":
            parts.append(f"for (int {rest[0]} = 0; {rest[0]} < {rest[1]}; ++{rest[0]}) {{\n{to_cuda(rest[2])}\n}}")
        else:
            parts.append(forms[kind].format(rest[0]))
    return "\n".join(parts)


def run_thread(body, names, clock, log):
    for kind, *rest in body:
        if kind == "if":
            if eval(rest[0], {}, names):
                run_thread(rest[1], names, clock, log)
        elif kind == "for":
            for value in range(rest[1]):
                run_thread(rest[2], {**names, rest[0]: value}, clock, log)
        elif kind == "sync":
            clock[rest[0]] += 1
        else:
            log[clock["__syncthreads"], eval(rest[0], {}, names)].add((names["t"], clock["__syncwarp"], kind))


def true_verdict(body, threads, a=0, b=0):
    """The rule that the kernel breaks, if any."""
    log = collections.defaultdict(set)
    for thread in range(threads):
        run_thread(body, {"t": thread, "a": a, "b": b}, collections.Counter(), log)
    verdict = None
    for accesses in log.values():
        writes = [access for access in accesses if access[2] == "write"]
        for (writer, written_in, _), (other, accessed_in, _) in itertools.product(writes, accesses):
            if writer // 32 != other // 32:
                return "shared-race"
            if writer != other and written_in == accessed_in:
                verdict = "implicit-warp-sync"
    return verdict


class GroundTruthTest(ProjectTest):
    def test_races_match_an_interpreter(self):
        draw = random.Random(SEED)
        source, expected = [], {}
        for number in range(400):
            threads = draw.choice([32, 64, 128])
            syncs = draw.choice([["__syncthreads"], ["__syncthreads", "__syncwarp"]])
            body = Generator(draw, threads, syncs).statements([], True)
            name = f"kernel{number}"
            text = (f"__global__ void {name}(int *out) {{\n__shared__ int s[{SIZE}];\nint t = threadIdx.x, sum = 0;\n"
                    f"{to_cuda(body)}\nout[t] = sum;\n}}\n"
                    f"void run{number}(int *out) {{ {name}<<<1, {threads}>>>(out); }}\n")
            source.append(text)
            expected[name] = true_verdict(body, threads), text
        self.assertEqual({verdict for verdict, _ in expected.values()}, {None, "shared-race", "implicit-warp-sync"})

        self.compare(source, expected)

    def test_rare_guards_long_loops_and_many_launches(self):
        draw = random.Random(SEED)
        source, expected = [], {}
        for number in range(60):
            threads = draw.choice([32, 64])
            generator = Generator(draw, threads, draw.choice([["__syncthreads"], ["__syncthreads", "__syncwarp"]]))
            body, arguments, are_passed = surround(draw, generator)
            name = f"kernel{number}"
            launches = "".join(f"{name}<<<1, {threads}>>>(out, {a}, {b}); "
                               for a, b in (arguments if are_passed else ["ab"]))
            text = (f"__global__ void {name}(int *out, int a, int b) {{\n__shared__ int s[{SIZE}];\n"
                    f"int t = threadIdx.x, sum = 0;\n{to_cuda(body)}\nout[t] = sum;\n}}\n"
                    f"void run{number}(int *out, int a, int b) {{ {launches}}}\n")
            source.append(text)
            verdicts = {true_verdict(body, threads, a, b) for a, b in arguments}
            worst = next((rule for rule in ("shared-race", "implicit-warp-sync") if rule in verdicts), None)
            expected[name] = worst, text
        self.assertEqual({verdict for verdict, _ in expected.values()}, {None, "shared-race", "implicit-warp-sync"})
        self.compare(source, expected)

    def compare(self, source, expected):
        self.write("random.cu", "".join(source))
        found = collections.defaultdict(set)
        for finding in self.report("--cuda-path", "builtin", "--no-edits", "random.cu")["findings"]:
            self.assertEqual(finding["severity"], "warning", finding["witness"] + expected[finding["function"]][1])
            found[finding["function"]].add(finding["rule"])
        for name, (verdict, text) in expected.items():
            with self.subTest(name):
                rules = found[name]
                self.assertEqual("shared-race" if "shared-race" in rules else next(iter(rules), None), verdict, text)
