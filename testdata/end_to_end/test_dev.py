"""Where ./dev gets its packages, on a PATH of stand-ins for apt, conda and CMake that only write down their calls."""

import os
import re
import shutil
import subprocess

from gate_support import RepositoryTest
from support import SOURCE_ROOT


class DevTest(RepositoryTest):
    """The system lacks Jansson and cmocka until the file `installed` exists."""

    def setUp(self):
        super().setUp()
        for path in (SOURCE_ROOT / "dev", SOURCE_ROOT / "CMakeLists.txt", *SOURCE_ROOT.glob("analyzer/packaging/*.sh")):
            self.write(path.relative_to(SOURCE_ROOT), path.read_bytes()).chmod(0o755)
        self.write("build/cusynccheck", '#!/bin/sh\necho "checked $*"\nexit 1\n').chmod(0o755)
        self.tools = self.root / "tools"
        for name in ("cc", "make", "cmake", "ctest", "dpkg-query"):
            self.stand_in(name, "")
        self.stand_in("pkg-config", 'case $2 in jansson* | cmocka) [ -f installed ] ;; esac')
        self.stand_in("sudo", 'exec "$@"')
        for name in ("bash", "env", "dirname", "readlink", "nproc", "uname", "grep", "sed", "rm", "mkdir"):
            (self.tools / name).symlink_to(shutil.which(name))
        self.environment = {"PATH": str(self.tools), "LLVM_ROOT": str(self.root)}
        self.write("include/clang-c/Index.h", "clang_Cursor_getBinaryOpcode\n")

    def stand_in(self, name, script):
        path = self.write(f"tools/{name}", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def working_apt(self):
        self.stand_in("apt-get", 'echo "apt-get $*"; [ "$1" = update ] || : >installed')

    def failing_conda(self, name):
        """It fails so that its call is shown, and no build follows."""
        return self.stand_in(name, f'echo "{name} $*"; exit 1')

    def dev(self, *arguments, status=2):
        return self.run_program("./dev", *arguments, status=status)

    def test_run_announces_and_installs_only_what_the_build_lacks(self):
        self.working_apt()
        self.assertRegex(self.dev("run", "a b.cu", status=1),
                         r"^cusynccheck: packages are missing.*\napt-get update.*\n.*installing libjansson-dev\n"
                         r"apt-get install .*recommends libjansson-dev\nchecked a b.cu\n$")

    def test_test_installs_the_packages_of_the_tests(self):
        self.working_apt()
        self.assertRegex(self.dev("test", status=0), "apt-get install .*libcmocka-dev.*pre-commit")

    def test_what_is_installed_comes_first(self):
        self.write("installed", "")
        self.working_apt()
        self.failing_conda("conda")
        self.assertEqual(self.dev("run", "a.cu", status=1), "checked a.cu\n")

    def test_a_failed_installation_stops_it(self):
        self.stand_in("apt-get", "exit 100")
        self.assertRegex(self.dev("run"), "(?s)could not install libjansson-dev.*micromamba on PATH")

    def test_without_apt_any_conda_serves(self):
        for name in ("conda", "mamba", "micromamba"):
            self.failing_conda(name)
            self.assertRegex(self.dev("run"), rf"\n{name} create .*--override-channels --channel conda-forge .*libz3")
        self.environment["CUSYNCCHECK_CONDA"] = "none"
        self.assertNotIn("create", self.dev("run"))

    def test_an_activated_conda_is_found_off_the_path(self):
        self.environment["CONDA_EXE"] = str(self.failing_conda("elsewhere/conda"))
        self.assertIn("elsewhere/conda create", self.dev("run"))

    def test_conda_serves_where_apt_has_nothing_new_enough(self):
        self.failing_conda("conda")
        for status in (0, 100):
            self.stand_in("apt-get", f"exit {status}")
            self.assertIn("conda create", self.dev("run"))

    def test_conda_comes_before_sudo(self):
        self.working_apt()
        self.failing_conda("conda")
        user = {}
        if os.geteuid() == 0:
            self.run_program(shutil.which("chown"), "-R", "65534", self.scratch)
            user = {"user": 65534}
        done = subprocess.run(["./dev", "run"], cwd=self.root, env=self.environment, capture_output=True, text=True,
                              **user)
        self.assertIn("conda create", done.stderr)
        self.assertNotIn("apt-get", done.stderr)

    def test_with_neither_it_names_the_packages_as_the_system_does(self):
        self.stand_in("cmake", "echo cmake version 3.16.3")
        self.assertIn("Debian's names for them are: cmake libjansson-dev\n", self.dev("run"))
        for program, advice in (("pacman", "pacman -S cmake jansson"),
                                ("zypper", "zypper install cmake libjansson-devel"),
                                ("dnf", "dnf install cmake jansson-devel")):
            self.stand_in(program, "exit 1")
            self.assertIn(f"As root, run: {advice}\n", self.dev("run"))

    def test_libclang_is_22_where_apt_has_it(self):
        self.stand_in("apt-get", "")
        for candidate, package in (("1:22.1.8", "libclang-22-dev"), ("(none)", "libclang-19-dev")):
            self.stand_in("apt-cache", f"echo '  Candidate: {candidate}'")
            chosen = self.run_program("bash", "-c", "source analyzer/packaging/packages.sh; libclang_package")
            self.assertEqual(chosen.strip(), package)

    def test_package_needs_conda_and_the_tag_of_this_version(self):
        self.assertIn("put conda, mamba or micromamba on PATH", self.dev("package"))
        self.failing_conda("conda")
        tag = re.search(r"the tag must be (v\d+\.\d+\.\d+)\n$", self.dev("package", "v0.0.0"))[1]
        self.assertIn("conda create", self.dev("package", tag))
