"""Fuzzes the whole checker with the rules' cases, damaged at random as an edit in progress would leave them.

FUZZ_SEED and FUZZ_FILES in the environment choose another, or a longer, run.
"""

import os
import random
import re

from support import SOURCE_ROOT, ProjectTest

TOKEN = re.compile(r"\w+|\s+|//.*|<<<|>>>|::|\S")
SAMPLES = sorted([*SOURCE_ROOT.glob("testdata/cases/*/bad.cu"), *SOURCE_ROOT.glob("testdata/libraries/*.cu")])
STRANGERS = ["unknown", "UNKNOWN", "Unknown<int>", "0", "auto", "template", "struct", "goto", '"', "/*", "\n#if 0\n"]


def damage(text, draw):
    tokens = TOKEN.findall(text)
    for _ in range(draw.choice([1, 4, 16])):
        places = [index for index, token in enumerate(tokens) if token.strip()]
        place, other = draw.choice(places), tokens[draw.choice(places)]
        tokens[place] = draw.choice(["", other, f"{tokens[place]} {other}", draw.choice(STRANGERS)])
    return "".join(tokens[:draw.choice([len(tokens), len(tokens), draw.randrange(len(tokens))])])


class DamagedCodeTest(ProjectTest):
    def test_every_file_gets_a_result(self):
        draw = random.Random(int(os.environ.get("FUZZ_SEED", 1)))
        count = int(os.environ.get("FUZZ_FILES", 60))
        for number in range(count):
            self.write(f"{number}.cu", damage(draw.choice(SAMPLES).read_text(), draw))
        done = self.run_checker("--no-db", "--cuda-path", "builtin", "--fail-on", "never", ".")
        failed = re.findall(r"^cusynccheck: (\d+\.cu): ", done.stderr, re.MULTILINE)
        self.assertEqual(done.returncode, 0, done.stderr + "".join((self.root / name).read_text() for name in failed))
        self.assertIn(f" in {count} files; ", done.stderr)
