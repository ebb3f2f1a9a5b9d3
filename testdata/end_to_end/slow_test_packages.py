"""The wheel and the tarball in build/packages, and the builds from conda-forge. `.ci/run packages` runs this, as root.

BARE_SUITE names the Debian release to test in, and BARE_SYSTEM a folder in which to keep it between runs. REAL_PROJECT
names a folder of CUDA code to compare the findings on, in place of our own cases.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from gate_support import RULE, RepositoryTest, buggy, clean
from hook_support import HookTest
from support import CHECKER, SOURCE_ROOT, ProjectTest

BUILD = SOURCE_ROOT / "build"
(WHEEL,), (TARBALL,) = BUILD.glob("packages/*.whl"), BUILD.glob("packages/*.tar.gz")
USER = 1000


def unpack(folder):
    folder.mkdir()
    subprocess.run(["tar", "-xf", TARBALL, "-C", folder, "--strip-components=1"], check=True)
    return folder


class ContentsTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.bundle = unpack(self.root / "tools")
        self.checker = self.bundle / "bin/cusynccheck"
        self.write("a.cu", "#include <vector>\n" + buggy("k"))

    def test_the_wheel_is_small_enough_for_an_index(self):
        self.assertLess(WHEEL.stat().st_size, 100 << 20)
        self.run_program("sha256sum", "--check", "SHA256SUMS", cwd=WHEEL.parent)

    def test_glibc_2_28_is_enough(self):
        symbols = self.run_program("objdump", "-T", self.checker, *self.bundle.glob("lib/cusynccheck/*.so*"))
        self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", symbols))), 28)
        (loader,) = BUILD.glob("conda/environment/*/sysroot/lib64/ld-2.28.so")
        self.assertIn(RULE, self.run_program(loader, "--library-path", loader.parent, self.checker, "a.cu", status=1))

    def test_each_library_has_its_licence(self):
        licences = self.bundle / "lib/cusynccheck/licenses"
        for package in ("libclang13", "libllvm*", "libz3", "jansson", "xxhash", "libstdcxx", "sysroot*"):
            self.assertTrue(list(licences.glob(f"{package}/*")), package)
        self.assertIn("libsqlite", (licences / "README").read_text())

    def test_the_libraries_of_a_loaded_module_are_not_used(self):
        for library in self.bundle.glob("lib/cusynccheck/*.so*"):
            self.write(f"module/{library.name}", "not a library\n")
        self.environment["LD_LIBRARY_PATH"] = str(self.root / "module")
        self.assertIn(RULE, self.run_program(self.checker, "a.cu", status=1))

    def test_the_machine_s_headers_are_found_and_ours_are_not_taken_for_the_project_s(self):
        self.assertTrue(list(self.bundle.rglob("linux/fadvise.h")))
        self.write("b.cu", '#include <sqlite3.h>\n#include "fadvise.h"\n'
                           f'#if defined SQLITE_VERSION && !defined FADVISE_H_INCLUDED\n{buggy("k")}#endif\n')
        self.assertIn(RULE, self.run_program(self.checker, "b.cu", status=1))

    def test_the_database_works_with_the_package_s_sqlite(self):
        self.environment.update(CUSYNCCHECK=str(self.checker), BUNDLED_SQLITE="1")
        self.run_program(sys.executable, "-B", "-m", "unittest", "test_database", cwd=Path(__file__).parent)

    def test_results_are_kept_through_a_reinstall(self):
        self.run_program(self.checker, "a.cu", status=1)
        shutil.rmtree(self.bundle)
        unpack(self.bundle)
        # With the same size and date, but no longer a library: only the cache can answer.
        library = self.bundle / "lib/cusynccheck/libclang.so.13"
        before = library.stat()
        with library.open("r+b") as file:
            file.write(b"none")
        os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertIn(RULE, self.run_program(self.checker, "a.cu", status=1))
        os.utime(library)
        self.assertIn("libclang cannot be loaded", self.run_program(self.checker, "a.cu", status=2))


class BareSystemTest(ProjectTest):
    """An older Debian with Python and git, and no compiler, headers or toolkit."""

    maxDiff = None
    OPTIONS = ("--no-db", "--cuda-path", "builtin", "--time-limit", "600", "--fail-on", "never", "--format", "json")

    @classmethod
    def setUpClass(cls):
        cls.system = Path(os.environ.get("BARE_SYSTEM") or cls.enterClassContext(tempfile.TemporaryDirectory()))
        if not (cls.system / "usr/bin/git").exists():
            subprocess.run(["debootstrap", "--variant=minbase", "--include=python3-venv,git",
                            os.environ.get("BARE_SUITE", "bullseye"), cls.system], check=True)
            cls.system.chmod(0o755)

    def as_user(self, script):
        """The mount of /proc ends with the command."""
        self.run_program("unshare", "--mount", "sh", "-c", 'mount -t proc proc "$0/proc" && exec chroot "$@"',
                         self.system, f"--userspec={USER}:{USER}", self.system,
                         "env", "-i", "-C", "/home/user", "HOME=/home/user", "PATH=/usr/bin:/bin", "sh", "-ec", script)

    @staticmethod
    def essentials(path):
        """Not the witnesses, whose values may depend on the solver's version."""
        report = json.loads(path.read_text())
        return ([[item[key] for key in ("id", "rule", "severity", "path", "line")] for item in report["findings"]],
                [[item[key] for key in ("name", "path", "coverage")] for item in report["kernels"]])

    def test_each_package_finds_what_the_ordinary_build_does(self):
        self.assertFalse([name for name in ("usr/bin/cc", "usr/include/c++", "usr/include/stdio.h", "usr/local/cuda")
                          if (self.system / name).exists()])
        shutil.copytree(os.environ.get("REAL_PROJECT", SOURCE_ROOT / "testdata/cases"), self.root,
                        dirs_exist_ok=True, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        self.write("utf16.cu", ("#include <iostream>\n#include <thread>\n" + buggy("wide")).encode("utf-16"))
        home = self.system / "home/user"
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(self.root, home / "project", symlinks=True)
        for package in (WHEEL, TARBALL):
            shutil.copy(package, home)
        self.run_program("chown", "-R", f"{USER}:{USER}", home)

        self.run_program(CHECKER, *self.OPTIONS, "-o", self.scratch / "ordinary.json", ".")
        expected = self.essentials(self.scratch / "ordinary.json")
        self.assertIn("utf16.cu", [finding[3] for finding in expected[0]])
        for name, install in (("wheel", "python3 -m venv env; . env/bin/activate; pip install --no-index *.whl"),
                              ("tarball", "tar -xf *.tar.gz; PATH=$(echo $PWD/cusynccheck-*/bin):$PATH")):
            with self.subTest(name):
                self.as_user(f"{install}; cd project; XDG_CACHE_HOME=$HOME/cache-{name} "
                             f"cusynccheck {' '.join(self.OPTIONS)} -o ../{name}.json .")
                self.assertEqual(self.essentials(home / f"{name}.json"), expected)
        print(f"\nthe same {len(expected[0])} findings in {len(expected[1])} kernels")


class WheelHookTest(RepositoryTest):
    """The configuration is the one in the documentation."""

    def check_hook(self, requirement):
        page = (SOURCE_ROOT / "docs/pre-commit.md").read_text()
        (configuration,) = [block for block in re.findall(r"```yaml\n(.*?)```", page, re.S) if "repo: local" in block]
        self.write(".pre-commit-config.yaml", configuration.replace("cusynccheck==0.2.0", requirement))
        self.environment["PRE_COMMIT_HOME"] = str(self.scratch / "pre-commit")
        self.commit()
        self.run_program("pre-commit", "install")
        self.write("a.cu", "#include <vector>\n" + buggy("k"))
        self.assertIn("a.cu:4:5: error", self.commit(status=1))
        self.write("a.cu", clean("k"))
        self.assertIn("Passed", self.commit())

    def test_from_a_url(self):
        self.environment["PIP_NO_INDEX"] = "1"
        self.check_hook(WHEEL.as_uri())

    def test_from_an_index(self):
        index = self.scratch / "index/cusynccheck/index.html"
        index.parent.mkdir(parents=True)
        index.write_text(f'<!DOCTYPE html><a href="{WHEEL.as_uri()}">{WHEEL.name}</a>')
        self.environment["PIP_INDEX_URL"] = index.parents[1].as_uri()
        self.check_hook("cusynccheck==" + WHEEL.name.split("-")[1])


class CondaHookTest(HookTest):
    def test_it_builds_from_conda_forge_where_a_package_is_missing(self):
        self.install_hook("cusynccheck")
        self.environment.update(PKG_CONFIG_LIBDIR=str(self.scratch), PKG_CONFIG_PATH="", CFLAGS="--not-a-flag")
        self.write("a.cu", "#include <vector>\n" + buggy("k"))
        self.assertRegex(self.commit(status=1), "(?s)from conda-forge.*a.cu:4:5: error")
        self.write("a.cu", clean("k"))
        self.assertIn("Passed", self.commit())
        self.assertFalse(list(self.scratch.glob("pre-commit/*/build-hook/build")))
