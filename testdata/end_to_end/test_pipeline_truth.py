"""Random producer and consumer kernels, judged by trying every schedule, against what the checker says of them."""

import collections
import os
import random

from support import ProjectTest

SEED = int(os.environ.get("CUSYNCCHECK_SEED", "1"))
MISTAKES = [None, None, None, "no wait for room", "no wait for data", "no release", "early release", "early signal",
            "fixed parity", "count too high", "count too low", "extra round"]
PRELUDE = r"""
#define SHARED(p) "r"((unsigned)__cvta_generic_to_shared(p))
typedef unsigned long long Barrier;
__device__ void init(Barrier *b, int count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::SHARED(b), "r"(count));
}
__device__ void arrive(Barrier *b) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::SHARED(b)); }
__device__ void wait(Barrier *b, int parity) {
    asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra L; }"
                 ::SHARED(b), "r"(parity));
}
__device__ void copy(int *to, const int *from, Barrier *b) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 16;" ::SHARED(b));
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];"
                 ::SHARED(to), "l"(from), SHARED(b));
}
"""
CUDA = {"wait": "wait(&{0}[s], {1});", "arrive": "arrive(&{0}[s]);", "write": "ring[s][0] = i;",
        "read": "sum += ring[s][0];", "copy": "copy(ring[s], in + 4 * i, &full[s]);"}


class Pipeline:
    """One thread of warp 0 fills a ring, and one thread of each other warp reads it."""

    def __init__(self, draw):
        self.stages, self.consumers, self.rounds = draw.randint(1, 3), draw.randint(1, 2), draw.randint(4, 7)
        self.mistake = mistake = draw.choice(MISTAKES)
        fill = [("copy",)] if draw.random() < 0.5 else [("write",), ("arrive", "full")]
        self.producer = [("wait", "empty", "(lap + 1) % 2")] * (mistake != "no wait for room") + (
            fill[::-1] if mistake == "early signal" else fill)
        use = [("read",)] + [("arrive", "empty")] * (mistake != "no release")
        self.consumer = [("wait", "full", "0" if mistake == "fixed parity" else "lap % 2")] * (
            mistake != "no wait for data") + (use[::-1] if mistake == "early release" else use)
        miscount = {"count too high": 1, "count too low": -1}.get(mistake, 0)
        self.counts = {"full": 1, "empty": max(1, self.consumers + miscount)}
        self.consumer_rounds = self.rounds + (mistake == "extra round")

    def loop(self, steps, rounds):
        body = "\n".join(CUDA[kind].format(*rest) for kind, *rest in steps)
        return f"for (int i = 0; i < {rounds}; i++) {{\nint s = i % {self.stages}, lap = i / {self.stages};\n{body}\n}}"

    def cuda(self, name):
        return f"""__global__ void {name}(const int *in, int *out) {{
__shared__ __align__(16) int ring[{self.stages}][4];
__shared__ Barrier full[{self.stages}], empty[{self.stages}];
int sum = 0;
for (int s = 0; s < {self.stages} && threadIdx.x == 0; s++) init(&full[s], 1), init(&empty[s], {self.counts["empty"]});
__syncthreads();
if (threadIdx.x == 0) {self.loop(self.producer, self.rounds)}
else if (threadIdx.x % 32 == 0) {self.loop(self.consumer, self.consumer_rounds)}
out[threadIdx.x] = sum;
}}
void run_{name}(const int *in, int *out) {{ {name}<<<1, {32 + 32 * self.consumers}>>>(in, out); }}
"""

    def unrolled(self, steps, rounds):
        return [(kind, i % self.stages, rest[0] if rest else "full",
                 eval(rest[1], {"lap": i // self.stages}) if kind == "wait" else None)
                for i in range(rounds) for kind, *rest in steps]

    def arrive(self, barrier, name, arrivals, copies):
        """A barrier is its parity, the arrivals that it has, and the copies that it awaits."""
        parity, count, pending = barrier[0], barrier[1] + arrivals, barrier[2] + copies
        is_over = count >= self.counts[name] and not pending
        return (1 - parity, count - self.counts[name], 0) if is_over else (parity, count, pending)

    def outcomes(self):
        """Whether some schedule has a race, and whether some schedule never ends."""
        threads = [self.unrolled(self.producer, self.rounds)]
        threads += [self.unrolled(self.consumer, self.consumer_rounds)] * self.consumers
        names = [(name, stage) for name in self.counts for stage in range(self.stages)]
        start = (0,) * len(threads), ((0, 0, 0),) * len(names)
        seen, waiting, found = {start}, [start], set()
        while waiting:
            places, barriers = waiting.pop()
            state = dict(zip(names, barriers))
            steps = {who: thread[at] for who, (thread, at) in enumerate(zip(threads, places)) if at < len(thread)}
            in_flight = [stage for stage in range(self.stages) if state["full", stage][2]]
            written = in_flight + [stage for kind, stage, *_ in steps.values() if kind in ("write", "copy")]
            read = {stage for kind, stage, *_ in steps.values() if kind == "read"}
            if len(set(written)) < len(written) or read & set(written):
                found.add("race")
            moves = [(None, "full", stage, 0, -1) for stage in in_flight]
            moves += [(who, name, stage, kind in ("arrive", "copy"), kind == "copy")
                      for who, (kind, stage, name, parity) in steps.items()
                      if kind != "wait" or state[name, stage][0] != parity]
            if steps and not moves:
                found.add("deadlock")
            for who, name, stage, arrivals, copies in moves:
                changed = dict(state)
                if arrivals or copies:
                    changed[name, stage] = self.arrive(state[name, stage], name, arrivals, copies)
                after = tuple(at + (index == who) for index, at in enumerate(places)), tuple(changed.values())
                if after not in seen:
                    seen.add(after)
                    waiting.append(after)
        return found


class PipelineTruthTest(ProjectTest):
    def test_races_and_deadlocks_match_every_schedule(self):
        draw = random.Random(SEED)
        pipelines = {f"kernel{number}": Pipeline(draw) for number in range(120)}
        truths = {name: pipeline.outcomes() for name, pipeline in pipelines.items()}
        self.assertEqual(len({frozenset(truth) for truth in truths.values()}), 4)

        # A finding stands at the call of a one-instruction wrapper, and `copy` has two, so each kernel gets its own.
        self.write("random.cu", "".join(f"namespace in_{name} {{{PRELUDE}{pipeline.cuda(name)}}}\n"
                                        for name, pipeline in pipelines.items()))
        report = self.report("--cuda-path", "builtin", "--no-edits", "random.cu")
        self.assertEqual({kernel["coverage"] for kernel in report["kernels"]}, {"full"})
        found = collections.defaultdict(set)
        for finding in report["findings"]:
            if finding["severity"] != "note":
                found[finding["kernel"]].add("deadlock" if finding["rule"] == "barrier-deadlock" else "race")
        for name, truth in truths.items():
            with self.subTest(name, mistake=pipelines[name].mistake):
                # Where one mistake causes both, one finding is enough.
                self.assertLessEqual(found[name], truth, pipelines[name].cuda(name))
                self.assertEqual(bool(found[name]), bool(truth), pipelines[name].cuda(name))
