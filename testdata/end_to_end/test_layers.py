"""The direction of the includes (docs/architecture.md). A file belongs to the longest entry that starts its path."""

import re
import unittest

from support import SOURCE_ROOT

BASE, IR, MODEL = "analyzer/base/", "analyzer/ir/", "analyzer/model/"
FINDING_TYPE = ["reports/finding.h", "reports/mark.h", "reports/place.h"]

# What each layer may include, besides itself.
LAYERS = {
    BASE: [],
    IR: [BASE],
    **{header: [BASE, *FINDING_TYPE] for header in FINDING_TYPE},
    "analyzer/frontend/": [BASE, IR],
    MODEL: [BASE, IR],
    "rules/": [BASE, IR, MODEL, *FINDING_TYPE],
    "reports/": [BASE, *FINDING_TYPE],
    "analyzer/cli/": [BASE, IR, MODEL, *FINDING_TYPE, "analyzer/frontend/", "rules/", "reports/"],
    "analyzer/packaging/": [BASE, "analyzer/cli/", "rules/"],
}

# A part of the model may include those on its own line and on the lines above.
MODEL_ORDER = [
    ["symbolic/"],
    ["trace/", "knowledge/"],
    ["select/launch."],
    ["idioms/"],
    ["machine/"],
    ["search/"],
    ["sync/", "host/", "kernel.", "verdict/ledger.h"],
    ["verdict/"],
    ["select/"],
]

# Includes within the model that go against its order.
EXCEPTIONS = {
    ("symbolic/substitute.h", "trace/trace.h"),
    ("kernel.c", "verdict/exemptions.h"),
    ("kernel.h", "select/selection.h"),
    ("kernel.h", "verdict/causes.h"),
}

# The one layer that may include each of these libraries.
LIBRARIES = {"clang-c/": "analyzer/frontend/", "z3": MODEL, "sqlite3.h": "reports/"}

MODEL_RANKS = {part: rank for rank, parts in enumerate(MODEL_ORDER) for part in parts}


def entry_of(path, table):
    return max((entry for entry in table if path.startswith(entry)), key=len, default=None)


def includes(opening):
    """Unit tests may use any layer, and the built-in headers are CUDA C++."""
    for folder in ("analyzer", "reports", "rules"):
        for file in sorted((SOURCE_ROOT / folder).rglob("*.[ch]")):
            path = file.relative_to(SOURCE_ROOT).as_posix()
            if not path.endswith("_test.c") and not path.startswith("analyzer/frontend/headers/"):
                for header in re.findall(rf'^\s*#\s*include\s*{opening}([^">]+)', file.read_text(), re.MULTILINE):
                    yield path, header


class LayerTest(unittest.TestCase):
    maxDiff = None

    def test_each_layer_includes_only_those_that_it_may(self):
        pairs = list(includes('"'))
        self.assertGreater(len(pairs), 100)
        self.assertEqual([path for path, _ in pairs if not entry_of(path, LAYERS)], [], "these are in no layer")
        self.assertEqual([(path, header) for path, header in pairs for layer in [entry_of(path, LAYERS)]
                          if entry_of(header, LAYERS) not in [layer, *LAYERS[layer]]], [])

    def test_the_model_includes_downwards(self):
        pairs = {(path.removeprefix(MODEL), header.removeprefix(MODEL)) for path, header in includes('"')
                 if path.startswith(MODEL) and header.startswith(MODEL)}
        ranks = {path: MODEL_RANKS.get(entry_of(path, MODEL_RANKS)) for pair in pairs for path in pair}
        self.assertEqual([path for path, rank in ranks.items() if rank is None], [], "add these to MODEL_ORDER")
        upwards = {(path, header) for path, header in pairs if ranks[header] > ranks[path]}
        self.assertEqual(sorted(upwards - EXCEPTIONS), [], "these go against MODEL_ORDER")
        self.assertEqual(sorted(EXCEPTIONS - upwards), [], "remove these from EXCEPTIONS")

    def test_each_library_stays_in_its_layer(self):
        self.assertEqual([(path, header) for path, header in includes("<") if entry_of(header, LIBRARIES)
                          and entry_of(path, LAYERS) != LIBRARIES[entry_of(header, LIBRARIES)]], [])
