"""A plain `cmake -B build` needs only the build's packages, and refuses by name what is too old."""

import re
from pathlib import Path

from support import CHECKER, SOURCE_ROOT, ProjectTest

# The libclang of the build under test, which need not be where CMake looks by itself.
LLVM_ROOT = re.search(r"^CLANG_INCLUDE_DIR:\w+=(.*)/include$", Path(CHECKER).with_name("CMakeCache.txt").read_text(),
                      re.MULTILINE)[1]


class ConfigureTest(ProjectTest):
    def configure(self, *options, status=1):
        output = self.run_program("cmake", "-S", SOURCE_ROOT, "-B", "build", f"-DLLVM_ROOT={LLVM_ROOT}", *options,
                                  status=status)
        return " ".join(output.split())

    def test_the_packages_of_the_tests_are_not_needed(self):
        for module in ("sqlite3", "jansson", "libxxhash"):
            folder = self.run_program("pkg-config", "--variable=pcfiledir", module).strip()
            self.write(f"modules/{module}.pc", Path(folder, f"{module}.pc").read_bytes())
        self.environment.update(PKG_CONFIG_LIBDIR=str(self.root / "modules"), PKG_CONFIG_PATH="")
        self.configure("-DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON", status=0)

    def test_another_system_is_refused(self):
        self.assertIn("runs on Linux only, and this system is Darwin", self.configure("-DCMAKE_SYSTEM_NAME=Darwin"))

    def test_an_old_libclang_is_refused_and_then_forgotten(self):
        self.write("old/include/clang-c/Index.h",
                   "const char *clang_getClangVersion(void);\n#define clang_getCString(string) string\n")
        self.write("old/lib/version.c", 'const char *clang_getClangVersion(void) { return "clang version 15.0.7"; }\n')
        self.run_program("cc", "-shared", "-fPIC", "-o", "libclang.so", "version.c", cwd=self.root / "old/lib")
        self.assertIn("needs libclang 19 or newer, and found 15.0.7", self.configure(f"-DLLVM_ROOT={self.root}/old"))
        self.configure(status=0)

    def test_an_old_sqlite_is_refused(self):
        self.write("modules/sqlite3.pc", "Name: SQLite\nDescription: That of Rocky Linux 8\nVersion: 3.26.0\n")
        self.environment["PKG_CONFIG_PATH"] = str(self.root / "modules")
        self.assertIn("needs SQLite 3.31.0 or newer, and found 3.26.0", self.configure())

    def test_an_old_z3_is_refused(self):
        self.write("old/z3_version.h", '#define Z3_FULL_VERSION "4.8.7.0"\n')
        self.assertIn("needs Z3 4.8.12 or newer, and found 4.8.7", self.configure(f"-DZ3_INCLUDE_DIR={self.root}/old"))
