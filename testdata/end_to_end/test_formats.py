"""The output formats on real findings, from a folder below the root and on a path that needs escaping."""

import json
import os
import subprocess

from gate_support import RULE, RepositoryTest, buggy, racy
from support import SOURCE_ROOT

SARIF_SCHEMA = SOURCE_ROOT / "build" / "sarif-schema.json"
NAME = "é, 100%.cu"
SOURCE = ("__device__ void count(int *p) { /* é */ atomicAdd(p, 1); }\n"
          "__global__ void k(int *out) {\n    int n = 0;\n    count(&n);\n    *out = n;\n}\n"
          + buggy("twice", "\n    atomicAdd(&n, 1);") + "__global__ void unread(int *p) { *p = = 1; }\n")


class FormatTest(RepositoryTest):
    def output(self, format_name, *arguments):
        self.write(f"src/{NAME}", SOURCE)
        return self.run_checker("--no-db", "--format", format_name, *arguments, f"./{NAME}", status=1,
                                cwd=self.root / "src").stdout

    def test_text_has_the_position_source_call_chain_and_fix(self):
        text = self.output("text")
        self.assertRegex(text, rf"^{NAME}:1:42: error: .* \[{RULE}\]\n")
        self.assertIn(f" 1 | {SOURCE.splitlines()[0]}\n   | {' ' * 40}^", text)
        self.assertRegex(text, rf"= reached from: k\n +{NAME}:4:5")
        self.assertIn("= fix: ", text)
        self.assertNotIn("\x1b", text)
        self.assertIn("\x1b[1;31merror:", self.output("text", "--color", "always"))

    def test_sarif_has_what_github_needs(self):
        run = json.loads(self.output("sarif"))["runs"][0]
        rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
        self.assertIn(RULE, rules)
        for rule in rules.values():
            self.assertTrue(rule["help"]["text"])
            for key in ("shortDescription", "fullDescription"):
                self.assertIn(len(rule[key]["text"]), range(1, 1025))
        result = run["results"][0]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "src/%C3%A9%2C%20100%25.cu")
        self.assertEqual(place["region"], {"startLine": 1, "startColumn": 41, "endLine": 1, "endColumn": 56})
        self.assertIn(4, [place["physicalLocation"]["region"]["startLine"] for place in result["relatedLocations"]])
        self.assertEqual(result["partialFingerprints"]["cusynccheckId/v1"], self.report("src")["findings"][0]["id"])
        self.assertIn("unread", run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"])

    def test_sarif_has_the_fingerprint_and_the_links_that_github_reads(self):
        results = json.loads(self.output("sarif"))["runs"][0]["results"]
        self.assertEqual(len({result["partialFingerprints"]["primaryLocationLineHash"] for result in results}), 3)
        for place in results[0]["relatedLocations"]:
            line = place["physicalLocation"]["region"]["startLine"]
            self.assertIn(f"[src/{NAME}:{line}]({place['id']})", results[0]["message"]["text"])

    def test_sarif_has_the_edits_as_fixes(self):
        self.write("a.cu", racy("k"))
        [result] = json.loads(self.run_checker("--no-db", "--format", "sarif", "a.cu").stdout)["runs"][0]["results"]
        [change] = result["fixes"][0]["artifactChanges"]
        self.assertEqual(change["replacements"], [
            {"deletedRegion": {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 1},
             "insertedContent": {"text": "    __syncthreads();\n"}}])

    def test_the_job_summary_has_what_github_does_not_annotate(self):
        summary = self.scratch / "summary.md"
        summary.write_text("earlier\n")
        self.environment["GITHUB_STEP_SUMMARY"] = str(summary)
        self.write("a|<b>.cu", "".join(buggy(f"k{i}") for i in range(12)))
        lines = self.run_checker("--no-db", "--format", "github", ".", status=1).stdout.splitlines()
        self.assertRegex(lines[0], "^::notice .*12 findings.*job summary")
        self.assertEqual(len(lines), 13)
        text = summary.read_text()
        self.assertTrue(text.startswith("earlier\n## cusynccheck: 12 findings\n"))
        self.assertEqual(text.count("\n| error | a\\|\\<b\\>.cu:"), 12)
        self.run_checker("--job-summary", "own.md", ".", status=1)
        self.assertEqual("earlier\n" + (self.root / "own.md").read_text(), text)
        self.assertEqual(self.run_checker("findings", "--format", "markdown").stdout.count("\n| error |"), 12)

    def test_sarif_says_when_a_file_could_not_be_checked(self):
        self.write("a.cu", buggy("k"))
        self.write("binary.cu", bytes(range(256)))
        for paths, is_whole in ((["a.cu"], True), (["a.cu", "binary.cu"], False)):
            run = json.loads(self.run_checker("--no-db", "--format", "sarif", *paths).stdout)["runs"][0]
            self.assertEqual((run["invocations"][0]["executionSuccessful"], len(run["results"])), (is_whole, 1))

    def test_sarif_fits_the_published_schema(self):
        if not SARIF_SCHEMA.exists() and "CUSYNCCHECK_REQUIRE_SARIF_SCHEMA" not in os.environ:
            self.skipTest("./dev test fetches the schema where npm is installed")
        # Debian's python3-jsonschema belongs to the system's Python, which need not be the one that runs the tests.
        program = "import json, jsonschema as s, sys; s.validate(json.load(sys.stdin), json.load(open(sys.argv[1])))"
        done = subprocess.run(["/usr/bin/python3", "-c", program, SARIF_SCHEMA], input=self.output("sarif"),
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_merged_shards_give_every_finding_though_none_is_new(self):
        for name in "abc":
            self.write(f"{name}.cu", buggy(name))
        self.commit()
        for shard in (1, 2):
            self.run_checker("--base", "HEAD", "--shard", f"{shard}/2", "--db", f"shard-{shard}.db", ".", status=0)
        self.run_checker("merge", "shard-1.db", "shard-2.db", status=0)
        for name in ("sarif", "gitlab"):
            merged, whole = (json.loads(self.run_checker(*command, "--format", name).stdout)
                             for command in (["findings"], ["--no-db", "."]))
            self.assertEqual(merged, whole)
        self.assertEqual(len(merged), 3)

    def test_github_has_one_annotation_a_finding(self):
        lines = self.output("github").splitlines()
        self.assertEqual(len(lines), 3)
        self.assertRegex(lines[0], rf"^::error file=src/é%2C 100%25.cu,line=1,.*col=41,.*{RULE}.*::.*%0Afix: ")

    def test_gitlab_has_unique_fingerprints_and_paths_from_the_root(self):
        issues = json.loads(self.output("gitlab"))
        self.assertEqual(len({issue["fingerprint"] for issue in issues}), 3)
        self.assertEqual(issues[0]["location"], {"path": f"src/{NAME}", "lines": {"begin": 1, "end": 1}})
        self.assertEqual((issues[0]["check_name"], issues[0]["severity"]), (RULE, "critical"))
