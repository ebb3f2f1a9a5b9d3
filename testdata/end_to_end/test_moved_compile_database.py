"""A compile database that was made at another path, as in a container."""

import json
import os

from gate_support import GateTest, racy


class MovedCompileDatabaseTest(GateTest):
    def write_database(self, *entries):
        self.write("build/compile_commands.json", json.dumps(
            [{"directory": directory, "file": file, "command": f"nvcc {flags} -c {file}"}
             for directory, file, flags in entries]))

    def test_each_file_gets_its_own_flags(self):
        for folder, value in (("other", 0), ("include", 1)):
            self.write(f"{folder}/choice.h", f"#define CHOICE {value}\n")
        for name in "ab":
            self.write(f"src/{name}.cu", f"#include <choice.h>\n#if CHOICE && defined IN_{name}\n{racy(name)}#endif\n")
        self.write("build/flags.rsp", "-I/container/work/include -DIN_b")
        for build in ("/container/work/build", "/container/elsewhere"):
            relative = os.path.relpath("/container/work/src/b.cu", build)
            self.write_database((build, "/container/work/src/a.cu", "-I/container/work/include -DIN_a"),
                                (build, relative, f"@{build}/flags.rsp"))
            self.assertEqual(self.shown("src"), ["a", "b"])
        self.assertIn("was made for /container/work", self.run_checker("--no-db", "src").stderr)

    def test_one_that_fits_nothing_is_named(self):
        self.write("a.cu", racy("k"))
        self.write_database(("/container/work", "unrelated.cu", ""))
        self.assertIn("lists no file of this project", self.run_checker("--no-db", ".").stderr)
