"""What the tests of the findings database share: small kernels with known findings, and ways to ask for them."""

import json
import shutil
import sqlite3
from contextlib import closing

from support import SOURCE_ROOT, ProjectTest

FIXTURES = SOURCE_ROOT / "testdata" / "databases"
LOCAL = "__global__ void count(int *out) {\n    int n = 0;\n    atomicAdd(&n, 1);\n    out[threadIdx.x] = n;\n}\n"
LOCAL_FIXED = "__global__ void count(int *out) {\n    atomicAdd(out, 1);\n}\n"
POLL = "__global__ void await(int *flag) {\n    while (*flag == 0) {}\n}\n"


class DatabaseTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.database = self.root / ".cusynccheck" / "findings.db"
        self.write(".cusynccheck.ini", "cuda-path = builtin\n")

    def use_fixture(self, name="schema-1.db"):
        self.database.parent.mkdir(exist_ok=True)
        shutil.copyfile(FIXTURES / name, self.database)

    def ask(self, *arguments, **keywords):
        return json.loads(self.run_checker(*arguments, "--format", "json", status=0, **keywords).stdout)

    def findings(self, *arguments, **keywords):
        return self.ask("findings", *arguments, **keywords)["findings"]

    def statuses(self, *arguments):
        """The status of every stored finding, by its path."""
        found = self.findings("--all", *arguments) + self.findings("--all", "--status", "fixed", *arguments)
        return {finding["path"]: finding["status"] for finding in found}

    def sql(self, statement, *values, database=None):
        with closing(sqlite3.connect(database or self.database, isolation_level=None)) as connection:
            return connection.execute(statement, values).fetchall()
