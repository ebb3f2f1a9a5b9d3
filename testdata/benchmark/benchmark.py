#!/usr/bin/env python3
"""Times the checker on a generated project: with an empty cache, after an edit, unchanged, and as a file grows."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import generate


@dataclass
class Timing:
    seconds: float
    worker_mebibytes: int


@dataclass
class Bench:
    command: list[str]
    root: Path
    repeats: int

    def check(self, paths: list[Path], cache: str = "cache") -> Timing:
        """A run that fails, warns or skips code would flatter the figures, so it ends the benchmark."""
        started = time.perf_counter()
        done = subprocess.run([*self.command, *map(str, paths)], cwd=self.root, capture_output=True, text=True,
                              env={**os.environ, "XDG_CACHE_HOME": str(self.root / f".{cache}")})
        seconds = time.perf_counter() - started
        if done.returncode != 0 or not json.loads(done.stdout)["kernels"]:
            sys.exit(f"the checker ended with status {done.returncode}:\n{done.stderr}")
        memory = re.search(r"(\d+) MiB in the largest worker", done.stderr)
        return Timing(seconds, int(memory[1]) if memory else 0)

    def check_edited(self, path: Path, text: str, edit: int) -> Timing:
        path.write_text(f"{text}\nconstexpr int edit = {edit};\n")
        return self.check([path])

    def report(self, name: str, run: Callable[[int], Timing]) -> None:
        timings = [run(repeat) for repeat in range(self.repeats)]
        memory = max(timing.worker_mebibytes for timing in timings)
        seconds = statistics.median(timing.seconds for timing in timings)
        print(f"| {name} | {seconds:.3f} s | {f'{memory} MiB' if memory else 'none'} |", flush=True)

    def report_file(self, name: str, text: str) -> None:
        path = self.root / f"{re.sub(r'[^a-z0-9]+', '_', name)}.cu"
        self.report(name, lambda repeat: self.check_edited(path, text, repeat))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checker", type=Path, default=Path(__file__).resolve().parents[2] / "build" / "cusynccheck")
    parser.add_argument("--files", type=int, default=24)
    parser.add_argument("--kernels", type=int, default=12, help="in each file")
    parser.add_argument("--repeats", type=int, default=3, help="each figure is the median of this many runs")
    parser.add_argument("options", nargs="*", help="for the checker, after --")
    arguments = parser.parse_args()
    command = [str(arguments.checker.resolve()), "--no-db", "--strict", "--stats", "--format=json", *arguments.options]

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(command, Path(folder), arguments.repeats)
        paths = generate.write_project(bench.root, arguments.files, arguments.kernels)
        print("| run | time | largest worker |\n| --- | --- | --- |")
        bench.report(f"{len(paths)} files, empty cache", lambda repeat: bench.check(paths, f"empty{repeat}"))
        bench.check(paths)
        bench.report(f"{len(paths)} files, unchanged", lambda _: bench.check(paths))
        bench.report_file("one file after an edit", paths[0].read_text())
        for count in (300, 3000):
            bench.report_file(f"{count:,} kernels in a file", generate.many_kernels("kernel", count))
        for count in (400, 4000):
            bench.report_file(f"{count:,} statements in a kernel", generate.long_kernel(count))


if __name__ == "__main__":
    main()
