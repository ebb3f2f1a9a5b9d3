"""The command line, the configuration file, exit statuses and the summary."""

import json
import re

from driver_support import RULE, CommandLineTest, faulty_kernel, kernel, kernel_if
from support import SOURCE_ROOT

UNREADABLE = "__global__ void unread(int *out) { out[0] = 1 +; }\n"


class UsageTest(CommandLineTest):
    def test_help_says_which_options_are_no_keys(self):
        said = self.run_checker("--help", status=0).stdout.split(".cusynccheck.ini in the project root")[1]
        for key, words in (("config", "--config"), ("job-summary", "--job-summary"), ("rule", "findings, triage")):
            self.assertIn(words, said)
            self.write(".cusynccheck.ini", f"{key} = x\n")
            self.assert_refused(["."], "only be given on the command line")

    def test_repro_refuses_the_built_in_declarations_only_on_its_command_line(self):
        self.assert_refused(["repro", "--cuda-path", "builtin", "no-such-rule"], "builtin has no nvcc")
        self.write(".cusynccheck.ini", "cuda-path = builtin\n")
        self.assert_refused(["repro", "no-such-rule"], "unknown rule")

    def test_wrong_usage_is_named_in_one_line(self):
        self.write("a.cu", kernel("k"))
        for arguments, cause in [
            ("", "usage: cusynccheck check"),
            ("a.cu --bogus", "unknown option '--bogus'"),
            ("a.cu --stric", "did you mean '--strict'?"),
            ("a.cu -std=c++17", "did you mean '--std'?"),
            ("a.cu -O3", "compiler flags go after --"),
            ("a.cu -include x.h", "compiler flags go after --"),
            ("a.cu -g", "compiler flags go after --"),
            ("a.cu --strict=1", "--strict takes no value"),
            ("a.cu -I", "-I needs a value"),
            ("a.cu -- -isystem", "-isystem needs a value"),
            ("a.cu --format xml", "'xml'"),
            ("a.cu --select nonsense", "unknown rule 'nonsense'"),
            ("a.cu --ignore atomic-on-locals", f"did you mean '{RULE}'?"),
            ("a.cu --fail-on always", "'always'"),
            ("a.cu --color=pink", "'pink'"),
            ("a.cu --arch gfx906", "'gfx906'"),
            ("a.cu --std c99", "'c99'"),
            ("a.cu -j 0", "positive"),
            ("a.cu -j 99999999999", "positive"),
            ("a.cu --shard 3/2", "'3/2'"),
            ("a.cu --shard 0/2", "'0/2'"),
            ("a.cu --block-dim 32,0", "'32,0'"),
            ("a.cu --grid-dim 1,2,3,4", "'1,2,3,4'"),
            ("a.cu --block-dim -1", "'-1'"),
            ("a.cu --cuda-path .", "is no CUDA Toolkit"),
            ("a.cu -p nowhere", "nowhere/compile_commands.json: No such file"),
            ("a.cu --config nowhere.ini", "nowhere.ini: No such file"),
            ("a.cu --note x", "--note is not an option of `check`"),
            ("explain", "usage: cusynccheck explain"),
            ("explain nonsense", "unknown rule 'nonsense'"),
            ("rules extra", "usage: cusynccheck rules"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments.split(), cause)
        self.assertEqual([path.name for path in self.root.iterdir()], ["a.cu"])

    def test_a_mistyped_command_gets_a_hint(self):
        self.assertIn("did you mean 'cusynccheck findings'?", self.run_checker("finding", status=2).stderr)

    def test_the_manual_has_every_option_of_the_help(self):
        self.assertRegex(self.run_checker("--version", status=0).stdout, r"^cusynccheck \d+\.\d+\.\d+\n$")
        options = set(re.findall(r"--[a-z][a-z-]+", self.run_checker("--help", status=0).stdout))
        self.assertIn("--block-dim", options)
        self.assertEqual(self.run_checker("help", status=0).stdout, self.run_checker("--help").stdout)
        manual = "".join(page.read_text() for page in (SOURCE_ROOT / "docs").glob("*.md"))
        self.assertEqual(options - set(re.findall(r"--[a-z][a-z-]+", manual)), set())

    def test_every_listed_rule_is_explained_by_its_page(self):
        ids = [line.split()[0] for line in self.run_checker("rules", status=0).stdout.splitlines()]
        self.assertIn(RULE, ids)
        catalogue = json.loads(self.run_checker("rules", "--format=json").stdout)
        self.assertEqual([rule["id"] for rule in catalogue["rules"]], ids)
        for rule in ids:
            page = (SOURCE_ROOT / "rules" / rule / "README.md").read_text()
            self.assertEqual(self.run_checker("explain", rule, status=0).stdout, page)

    def test_doctor_names_what_is_in_use_and_what_is_wrong(self):
        self.write(".cusynccheck.ini", "cuda-path = builtin\ndefine = N=4\n")
        rows = self.run_checker("doctor", status=0).stdout
        for expected in ("clang version", "builtin", ".cusynccheck.ini", "-DN=4", str(self.scratch), "in full"):
            self.assertIn(expected, rows)
        self.write("compile_commands.json", "[")
        self.assertRegex(self.run_checker("doctor", status=2).stdout, "PROBLEM: .*compile_commands.json")

    def test_a_toolkit_is_found_through_the_environment_or_nvcc(self):
        for name in ("first", "second/targets/x86_64-linux"):
            self.write(f"{name}/include/crt/host_defines.h", "")
            self.write(f"{name}/include/cuda_runtime.h", "")
            self.write(f"{name}/include/cuda_runtime_api.h", "#define CUDART_VERSION 12040\n")
        self.write("second/bin/nvcc", "").chmod(0o755)
        self.environment.update(CUDA_HOME=str(self.root / "first"), CUDA_PATH="", PATH=str(self.root / "second/bin"))
        self.assertIn(f"CUDA 12.4 in {self.root}/first (CUDA_HOME)", self.run_checker("doctor").stdout)
        self.environment["CUDA_HOME"] = str(self.root)
        self.assertIn("second/targets/x86_64-linux (nvcc on PATH)", self.run_checker("doctor").stdout)


class StatusTest(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.write("good.cu", kernel("good"))
        self.write("bad.cu", faulty_kernel("bad"))
        self.write("unread.cu", UNREADABLE)

    def test_errors_win_over_findings_and_findings_over_incomplete_analysis(self):
        for arguments, status in [
            ("good.cu --strict", 0), ("unread.cu", 0), ("unread.cu --strict", 3), ("bad.cu unread.cu --strict", 1),
            ("bad.cu unread.cu --strict --fail-on never", 3), ("bad.cu --fail-on error", 1), ("bad.cu absent.cu", 2),
            (f"bad.cu --ignore {RULE}", 0), (f"check bad.cu --select {RULE}", 1), ("bad.cu --select stale-poll", 0),
        ]:
            with self.subTest(arguments):
                self.check(*arguments.split(), status=status)

    def test_the_summary_counts_kernels_and_says_what_was_not_read(self):
        self.write("header.cu", '#include "absent/config.h"\n')
        done = self.check(".", status=1)
        self.assertRegex(done.stdout, rf"^bad\.cu:1:\d+: error: .* \[{RULE}\]\n")
        self.assertRegex(done.stderr, r"unread\.cu:1: kernel unread is partial: \w")
        self.assertRegex(done.stderr, "headers not found: absent/config.h; .* -I")
        self.assertTrue(done.stderr.endswith("1 error in 4 files; 3 kernels: 2 in full, 1 partial, 0 skipped\n"))
        self.assertEqual(self.check(".", "--quiet").stderr, "")

    def test_findings_are_printed_when_their_file_cannot_be_written(self):
        self.assertEqual(self.check("bad.cu", "-o", "out.txt", status=1).stdout, "")
        self.assertIn(RULE, (self.root / "out.txt").read_text())
        for target in ("absent/out.txt", "/dev/full"):
            done = self.check("bad.cu", "-o", target, status=2)
            self.assertIn(RULE, done.stdout)
            self.assertRegex(done.stderr, f"cannot write .*{target}")

    def test_no_output_replaces_a_source(self):
        sources = [self.write(name, kernel("k")) for name in ("b.cu", "b.h", "b.cpp", "b.hip", "b.txt")]
        (self.root / "link").symlink_to("b.cu")
        for arguments in ("b.cu -o b.cu", "b.cu -o b.h", "b.cu -o link", "b.txt -o b.txt", "report -o b.cu",
                          "findings -o b.cpp", "why b.cu:1 -o b.hip", "b.cu --job-summary b.h"):
            self.assert_refused(arguments.split(), "is a source file")
        self.assertEqual({source.read_text() for source in sources}, {kernel("k")})
        for _ in range(2):
            self.check("bad.cu", "-o", "report.inc", status=1)

    def test_color_is_used_only_when_asked_for(self):
        self.environment["NO_COLOR"] = "1"
        for arguments, is_colored in [("", False), ("--color", True), ("--color always", True),
                                      ("--color=never", False)]:
            self.assertEqual("\x1b[" in self.check(*arguments.split(), "bad.cu", status=1).stdout, is_colored)

    def test_dump_ir_prints_functions_and_no_findings(self):
        printed = self.check("--dump-ir", "bad.cu", status=0).stdout
        self.assertIn("local", printed)
        self.assertNotIn(RULE, printed)


class ConfigurationTest(CommandLineTest):
    def setUp(self):
        super().setUp()
        self.write(".git/HEAD", "ref: refs/heads/main\n")

    def test_its_paths_are_relative_to_the_root_wherever_the_run_starts(self):
        self.write(".cusynccheck.ini", "include-path = include\nexclude = src/old/*\n")
        self.write("include/size.h", "#define SIZE 4\n")
        self.write("src/a.cu", "#include <size.h>\n" + kernel_if("SIZE == 4", "sized"))
        self.write("src/old/b.cu", kernel("old"))
        self.assertEqual(self.kernels("a.cu", "old/b.cu", cwd=self.root / "src"), ["sized"])

    def test_the_command_line_wins(self):
        self.write(".cusynccheck.ini", f"define = N=1\ndefine = KEPT\narch = sm_70\nignore = {RULE}\n")
        self.write("a.cu", kernel_if("N == 2 && KEPT", "macro") + kernel_if("__CUDA_ARCH__ == 700", "volta")
                   + faulty_kernel("bad"))
        self.assertEqual(self.kernels("a.cu"), ["bad", "volta"])
        self.assertEqual(self.kernels("a.cu", "-DN=2", "--arch=sm_80", "--select", RULE, status=1), ["bad", "macro"])

    def test_it_is_read_however_it_was_saved(self):
        self.write("a.cu", faulty_kernel("bad"))
        text = "# r\u00e9glages\nstrict = true\nfail-on = never\n"
        for saved in (text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16"), text.encode("latin-1"),
                      text.replace("\n", "\r").encode(), text.rstrip().encode()):
            self.write(".cusynccheck.ini", saved)
            self.check("a.cu", status=0)

    def test_an_unknown_key_is_refused_with_its_line(self):
        self.write(".cusynccheck.ini", "strict = true\n\nexcluded = x\n")
        self.assert_refused(["a.cu"], ".cusynccheck.ini:3: unknown key 'excluded'")
        self.run_checker("--help", status=0)
