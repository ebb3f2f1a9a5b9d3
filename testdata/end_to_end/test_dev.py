"""How ./dev installs packages, on a PATH of stand-ins for apt and CMake that only write down their calls."""

import shutil

from gate_support import RepositoryTest
from support import SOURCE_ROOT


class DevTest(RepositoryTest):
    def setUp(self):
        super().setUp()
        for name in ("dev", "analyzer/packaging/packages.sh"):
            self.write(name, (SOURCE_ROOT / name).read_bytes()).chmod(0o755)
        self.write("build/cusynccheck", '#!/bin/sh\necho "checked $*"\nexit 1\n').chmod(0o755)
        self.tools = self.root / "tools"
        for name in ("cc", "make", "cmake", "ctest", "dpkg-query"):
            self.stand_in(name, "")
        self.stand_in("pkg-config", '[ "$2" != jansson ] && [ "$2" != cmocka ]')
        self.stand_in("sudo", 'exec "$@"')
        for name in ("bash", "env", "dirname", "readlink", "nproc"):
            (self.tools / name).symlink_to(shutil.which(name))
        self.environment = {"PATH": str(self.tools), "LLVM_ROOT": str(self.root)}
        self.write("include/clang-c/Index.h", "")

    def stand_in(self, name, script):
        self.write(f"tools/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def test_run_announces_and_installs_only_what_the_build_lacks(self):
        self.stand_in("apt-get", 'echo "apt-get $*"')
        self.assertRegex(self.run_program("./dev", "run", "a b.cu", status=1),
                         r"^cusynccheck: packages are missing.*\napt-get update.*\n.*installing libjansson-dev\n"
                         r"apt-get install .*recommends libjansson-dev\nchecked a b.cu\n$")
        self.assertRegex(self.run_program("./dev", "test"), "apt-get install .*libcmocka-dev.*pre-commit")

    def test_a_failed_installation_stops_it(self):
        self.stand_in("apt-get", "exit 100")
        self.assertIn("could not install libjansson-dev", self.run_program("./dev", "run", "a.cu", status=2))

    def test_without_apt_it_names_the_packages(self):
        self.assertRegex(self.run_program("./dev", "run", "a.cu", status=2), "Debian packages.*: libjansson-dev\n$")

    def test_libclang_is_22_where_apt_has_it(self):
        self.stand_in("apt-get", "")
        for candidate, package in (("1:22.1.8", "libclang-22-dev"), ("(none)", "libclang-19-dev")):
            self.stand_in("apt-cache", f"echo '  Candidate: {candidate}'")
            chosen = self.run_program("bash", "-c", "source analyzer/packaging/packages.sh; libclang_package")
            self.assertEqual(chosen.strip(), package)
