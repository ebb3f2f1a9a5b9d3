"""`cmake --install` and the Debian package, each put to work outside the checkout."""

import re
import shutil
import unittest
from pathlib import Path

from gate_support import RULE, RepositoryTest, buggy
from support import CHECKER

BUILD = Path(CHECKER).parent


class InstallTest(RepositoryTest):
    def install(self):
        """Installs, and then moves what was installed."""
        self.run_program("cmake", "--install", BUILD, "--prefix", self.scratch / "installed")
        return (self.scratch / "installed").rename(self.scratch / "moved")

    def assert_does_its_job(self, prefix):
        checker = prefix / "bin/cusynccheck"
        self.write("a.cu", "#include <vector>\n" + buggy("k"))
        self.assertIn("a.cu:4:5: error", self.run_program(checker, "--cuda-path", "builtin", "a.cu", status=1))
        self.assertIn(RULE, self.run_program(checker, "findings"))
        self.assertIn("atomicAdd", self.run_program(checker, "explain", RULE))

    def test_the_binary_runs_wherever_it_is_moved(self):
        self.assert_does_its_job(self.install())

    def test_no_library_is_loaded_from_the_checked_project(self):
        self.write("libsqlite3.so.0", "not a library\n")
        self.assertIn("cusynccheck", self.run_checker("--version", status=0).stdout)

    def test_the_manual_has_every_option_and_no_warnings(self):
        page = self.install() / "share/man/man1/cusynccheck.1"
        self.assertEqual(self.run_program("groff", "-man", "-ww", "-z", page), "")
        manual = self.run_program("groff", "-man", "-Tascii", "-P-cbou", "-rHY=0", page)
        for name in re.findall(r"--[a-z][a-z-]+", self.run_checker("--help", status=0).stdout) + [RULE, "triage"]:
            self.assertIn(name, manual)

    def test_bash_completes_commands_options_and_values(self):
        script = self.install() / "share/bash-completion/completions/cusynccheck"
        program = ('source "$0"; COMP_WORDS=(cusynccheck "$@"); COMP_CWORD=$#; '
                   '_cusynccheck cusynccheck "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        for typed, expected in {
            "tri": "triage",
            "a.cu --write-b": "--write-baseline",
            "findings --write-b": "",
            "--format sa": "sarif",
            "--format = sa": "sarif",
            "explain atomic-on": RULE,
            "--select stale-poll,atomic-on": f"stale-poll,{RULE}",
            "triage 9f2c fa": "false-positive",
        }.items():
            self.assertEqual(self.run_program("bash", "-c", program, script, *typed.split()).strip(), expected)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "not a Debian system")
    def test_the_debian_package_names_its_dependencies_and_runs(self):
        self.run_program("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.scratch)
        (package,) = self.scratch.glob("cusynccheck_*.deb")
        depends = self.run_program("dpkg-deb", "--field", package, "Depends")
        version = re.search(r"libclang1-(\d+)", depends)[1]
        for name in (f"libclang-common-{version}-dev", "libsqlite3-0", "libjansson4", "libz3-4", "libxxhash0"):
            self.assertIn(name, depends)
        self.run_program("dpkg-deb", "--extract", package, self.scratch / "unpacked")
        self.assertTrue((self.scratch / "unpacked/usr/share/man/man1/cusynccheck.1").is_file())
        self.assert_does_its_job(self.scratch / "unpacked/usr")
