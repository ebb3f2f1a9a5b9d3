"""Compares a JSON report with the markers in the files that were checked.

A marker is a comment on a line that the finding points at, by its own place or a related one:

    // expect: RULE           one warning or error
    // expect-error: RULE     one finding of exactly this severity; also expect-warning and expect-note
    // allow-note: RULE       a note may point here, and need not
    // known-miss: RULE       a bug that is not found yet; the test fails once it is, so that the marker is changed

`// flags: ...` on a line of its own gives the options with which a file is checked.
"""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from support import SOURCE_ROOT

MARKER = re.compile(r"// (expect(?:-\w+)?|allow-note|known-miss): ([a-z-]+)")
DEFINITION = re.compile(r"__global__[^;{]*{")
SEVERITIES = {"expect": ("warning", "error"), "expect-error": ("error",), "expect-warning": ("warning",),
              "expect-note": ("note",), "allow-note": ("note",), "known-miss": ("warning", "error")}
RULES = sorted({path.parent for name in ("rule.c", "repro.cu", "README.md")
                for path in SOURCE_ROOT.glob(f"rules/*/{name}")})
NVCC = shutil.which("nvcc", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/local/cuda/bin"]))


@dataclass(frozen=True)
class Marker:
    line: int
    kind: str
    rule: str


def markers(path):
    return [Marker(number, *found) for number, line in enumerate(path.read_text().splitlines(), 1)
            for found in MARKER.findall(line)]


def examples_of(rule):
    """The bad and the good example on a rule's page."""
    return re.findall(r"^```cuda\n(.*?)^```$", (rule / "README.md").read_text(), re.MULTILINE | re.DOTALL)


def flags(path):
    found = re.search(r"^// flags: (.*)", path.read_text(), re.MULTILINE)
    return tuple(found[1].split()) if found else ()


def in_file(entries, path, folder):
    """The findings, places or kernels of a report made in `folder` that lie in the file."""
    return [entry for entry in entries if Path(folder, entry["path"]).resolve() == path]


def describe(finding):
    return f"{finding['line']}: {finding['severity']} [{finding['rule']}] in {finding['function']}"


def mismatches(report, path, folder, rule):
    """What the report gets wrong about one file. Notes of rules other than `rule` need no marker."""
    findings = in_file(report["findings"], path, folder)
    problems, explained = [], []
    for marker in markers(path):
        matches = [finding for finding in findings
                   if finding["rule"] == marker.rule and finding["severity"] in SEVERITIES[marker.kind]
                   and any(place["line"] == marker.line
                           for place in in_file([finding, *finding["related"]], path, folder))]
        explained += matches
        if marker.kind != "allow-note" and len(matches) != (marker.kind != "known-miss"):
            problems.append(f"{marker.line}: {len(matches)} findings for `{marker.kind}: {marker.rule}`")
    problems += [f"{describe(finding)} is unexpected: {finding['message']}" for finding in findings
                 if finding not in explained and (finding["severity"] != "note" or finding["rule"] == rule)]

    kernels = in_file(report["kernels"], path, folder)
    problems += [f"{kernel['line']}: {kernel['name']} is {kernel['coverage']}: {kernel['reason']}"
                 for kernel in kernels if kernel["coverage"] != "full"]
    defined = len(DEFINITION.findall(path.read_text()))
    if len(kernels) != defined:
        problems.append(f"1: {len(kernels)} of {defined} kernels are listed")
    return [f"{path.parent.name}/{path.name}:{problem}" for problem in problems]
