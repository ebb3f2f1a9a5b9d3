"""Which files a run reads: folders, links, excludes, shards and bad input."""

import json
import os

from driver_support import RULE, CommandLineTest, faulty_kernel, kernel, kernel_if


class FilesTest(CommandLineTest):
    def test_a_folder_means_its_cuda_files_and_a_named_file_any_suffix(self):
        for name in ("a.cu", "deep/er/b.cuh", "c.inc"):
            self.write(name, kernel(name.split("/")[-1][0]))
        (self.root / "deep/loop").symlink_to(self.root)
        self.assertEqual(self.kernels("."), ["a", "b"])
        self.assertEqual(self.kernels("deep/", "c.inc"), ["b", "c"])

    def test_a_folder_leaves_out_what_git_ignores(self):
        self.git("init", "-q")
        self.git("init", "-q", "nested")
        self.write(".gitignore", "build/\n")
        for name in ("tracked", "deleted", "untracked", "build/ignored", "nested/inner"):
            self.write(f"{name}.cu", kernel(name.split("/")[-1]))
        self.git("add", "tracked.cu", "deleted.cu")
        (self.root / "deleted.cu").unlink()
        self.assertEqual(self.kernels("."), ["inner", "tracked", "untracked"])
        self.assertEqual(self.kernels("build/ignored.cu"), ["ignored"])
        self.assertIn("no CUDA files", self.check("build", status=0).stderr)

    def test_a_file_is_checked_once_whatever_it_is_called(self):
        path = self.write("caf\u00e9 au lait/a b.cu", faulty_kernel("bad"))
        (self.root / "link.cu").symlink_to(path)
        done = self.check("link.cu", path, ".", "./caf\u00e9 au lait/../link.cu", "--format", "json", status=1)
        paths = [finding["path"] for finding in json.loads(done.stdout)["findings"]]
        self.assertEqual(paths, ["caf\u00e9 au lait/a b.cu"])
        self.assertIn("in 1 file;", done.stderr)

    def test_each_bad_file_gets_one_line_and_hides_nothing(self):
        self.write("bad.cu", faulty_kernel("bad"))
        self.write("binary.cu", bytes(range(256)))
        (self.root / "dangling.cu").symlink_to("nowhere")
        os.mkfifo(self.root / "pipe.cu")
        os.truncate(self.write("huge.cu", ""), 1 << 40)
        causes = {"absent.cu": "No such file", "binary.cu": "binary", "dangling.cu": "No such file",
                  "pipe.cu": "not a regular file", "huge.cu": "too large", "line\nbreak.cu": "No such file"}
        done = self.check(*causes, "bad.cu", "--arch", "sm_80,sm_90", status=2)
        self.assertIn(RULE, done.stdout)
        self.assertEqual(len(done.stderr.splitlines()), len(causes) + 1, done.stderr)
        for name, cause in causes.items():
            self.assertRegex(done.stderr, f"{name.split()[-1]}: .*{cause}")
        self.assertIn("in 1 file (6 could not be checked)", done.stderr)

    def test_excludes_apply_to_named_files_too(self):
        names = ["top.cu", "src/main.cu", "src/gen/a_gen.cu", "vendor/lib/v.cu"]
        for name in names:
            self.write(name, kernel(name.split("/")[-1][:-3]))
        for glob, gone in [("vendor", "v"), ("vendor/", "v"), ("./vendor/*", "v"), ("*_gen.cu", "a_gen"),
                           ("src/**/*.cu", "main a_gen"), ("**/top.cu", "top"), ("*/lib/*", "v"), ("project", ""),
                           ("gen", "a_gen"), ("gen/*", ""), ("top.cu,vendor", "top v")]:
            with self.subTest(glob):
                left = sorted({"top", "main", "a_gen", "v"} - set(gone.split()))
                self.assertEqual(self.kernels(*names, "--exclude", glob), left)
                self.assertEqual(self.kernels(".", "--exclude", glob), left)
        self.assertIn("1 excluded", self.check("top.cu", "--exclude", "*.cu", status=0).stderr)

    def test_a_header_is_reported_once_unless_it_is_excluded(self):
        self.write("vendor/k.cuh", faulty_kernel("shared"))
        for name in "ab":
            self.write(f"{name}.cu", '#include "vendor/k.cuh"\n' + kernel(name))
        report = json.loads(self.check(".", "--format", "json", status=1).stdout)
        self.assertEqual((len(report["findings"]), len(report["kernels"])), (1, 3))
        self.assertEqual(self.kernels(".", "--exclude", "vendor"), ["a", "b"])

    def test_shards_divide_the_files_in_any_order(self):
        names = [self.write(f"{name}.cu", kernel(name)).name for name in "abcde"]
        shards = [self.kernels(*names[i:], *names[:i], "--shard", f"{i}/3") for i in (1, 2, 3)]
        self.assertEqual(shards, [["a", "d"], ["b", "e"], ["c"]])
        self.assertEqual(self.kernels("a.cu", "--shard", "2/2"), [])


class FlagsTest(CommandLineTest):
    def write_commands(self, *entries, folder="build"):
        self.write(f"{folder}/compile_commands.json",
                   json.dumps([{"directory": str(self.root / folder), **entry} for entry in entries]))

    def test_flags_reach_the_parser(self):
        self.write("forced.h", "#define FORCED 1\n")
        self.write("a.cu", kernel_if("N == 3 && !defined(GONE)", "macros") + kernel_if("FORCED", "forced")
                   + kernel_if("__cplusplus > 201703L", "modern") + kernel_if("__CUDA_ARCH__ == 900", "hopper"))
        self.assertEqual(self.kernels("a.cu", "-D", "N=3", "-DGONE", "-UGONE", "--std", "c++20", "--", "-include",
                                      "forced.h", "--use_fast_math"), ["forced", "hopper", "macros", "modern"])

    def test_several_targets_are_merged(self):
        self.write("a.cu", kernel_if("__CUDA_ARCH__ < 700", "pascal") + kernel_if("__CUDA_ARCH__ >= 800", "ampere")
                   + faulty_kernel("both"))
        report = json.loads(self.check("a.cu", "--arch", "sm_60", "--arch", "sm_80", "--format=json", status=1).stdout)
        self.assertEqual([entry["name"] for entry in report["kernels"]], ["pascal", "ampere", "both"])
        self.assertEqual(len(report["findings"]), 1)

    def test_an_nvcc_command_gives_flags_and_targets(self):
        self.write("my headers/size.h", "#define SIZE 4\n")
        self.write("build/includes.rsp", '-I"../my headers"\n')
        self.write_commands({"file": "../a.cu", "command": "ccache nvcc -forward-unknown-to-host-compiler -DN=1 "
                             "--options-file includes.rsp -Xcompiler=-fPIC,-DHOST --default-stream per-thread "
                             "--generate-code=arch=compute_75,code=[compute_75,sm_75] -x cu -c ../a.cu -o a.o"})
        self.write("a.cu", "#include <size.h>\n"
                   + kernel_if("SIZE && HOST && CUDA_API_PER_THREAD_DEFAULT_STREAM", "flags")
                   + kernel_if("__CUDA_ARCH__ == 750", "turing") + kernel_if("N == 2", "overridden"))
        self.assertEqual(self.kernels("a.cu"), ["flags", "turing"])
        self.assertEqual(self.kernels("a.cu", "--arch", "sm_80", "-DN=2"), ["flags", "overridden"])

    def test_the_commands_that_bear_records(self):
        self.write("include/size.h", "#define SIZE 4\n")
        source = self.write("a.cu", "#include <size.h>\n" + kernel_if("SIZE && __CUDA_ARCH__ == 800", "ampere")
                            + kernel_if("defined(INNER)", "inner"))
        steps = ["/usr/local/cuda/bin/nvcc -c -I include -gencode arch=compute_80,code=sm_80 -Xcompiler -O2,-Wall a.cu",
                 "/usr/bin/gcc -c -D__CUDA_ARCH__=800 -DINNER -E -x c++ -D__NVCC__ -Iinclude -o a.cpp1.ii a.cu"]
        self.write_commands(*({"file": str(source), "arguments": step.split(), "output": "a.o"} for step in steps),
                            {"file": "/gone/a.cudafe1.cpp", "arguments": ["gcc", "-c", "/gone/a.cudafe1.cpp"]},
                            folder=".")
        self.assertEqual(self.kernels("a.cu"), ["ampere"])

    def test_the_commands_of_a_pytorch_extension(self):
        source = self.write("csrc/a.cu", "#include <torch/extension.h>\n"
                            + kernel_if("defined(TORCH_EXTENSION_NAME) && HOST && __cplusplus == 201703L", "flags")
                            + kernel_if("__CUDA_ARCH__ == 860", "ampere") + kernel_if("__CUDA_ARCH__ == 900", "hopper"))
        command = ("/usr/local/cuda/bin/nvcc --generate-dependencies-with-compile --dependency-output a.cuda.o.d "
                   "-DTORCH_EXTENSION_NAME=fused -DTORCH_API_INCLUDE_EXTENSION_H "
                   '-DPYBIND11_COMPILER_TYPE=\\"_gcc\\" '
                   "-isystem /gone/torch/include -isystem /usr/local/cuda/include -D_GLIBCXX_USE_CXX11_ABI=0 "
                   "-D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ --expt-relaxed-constexpr "
                   "-gencode=arch=compute_86,code=compute_86 -gencode=arch=compute_86,code=sm_86 "
                   f"""--compiler-options ''"'"'-fPIC'"'"'' --compiler-options '-DHOST' -std=c++17 -c {source} """
                   "-o a.cuda.o")
        self.write_commands({"file": str(source), "command": command, "output": "a.cuda.o"})
        self.assertEqual(self.kernels("csrc/a.cu", "--strict"), ["ampere", "flags"])

    def test_each_way_of_compiling_a_file_is_checked(self):
        self.write("a.cu", "".join(kernel_if(f"KIND == {kind}", f"kind{kind}") for kind in (1, 2, 3)))
        commands = ["nvcc -DKIND=1 -c a.cu", "nvcc -DKIND=2 -c a.cu", "gcc -E -D__NVCC__ -DKIND=3 a.cu"]
        self.write_commands(*({"file": "../a.cu", "arguments": line.split()} for line in commands), folder="out")
        self.assertEqual(self.kernels("a.cu", "-p", "out"), ["kind1", "kind2"])

    def test_a_header_borrows_from_its_includer_and_a_new_file_from_its_neighbour(self):
        body = kernel_if("FROM == 1", "first") + kernel_if("FROM == 2", "second")
        for name, text in {"one/a.cu": "", "one/k.cuh": body, "one/new.cu": body, "two/b.cu": '#include "b.h"\n',
                           "two/b.h": "#include <k.cuh>\n"}.items():
            self.write(name, text)
        self.write_commands({"file": "../one/a.cu", "command": "nvcc -DFROM=1"},
                            {"file": "../two/b.cu", "command": "nvcc -DFROM=2 -I../one"})
        self.assertEqual(self.kernels("one/k.cuh"), ["second"])
        self.assertEqual(self.kernels("one/new.cu"), ["first"])

    def test_a_faulty_database_is_named(self):
        self.write("a.cu", kernel("k"))
        for text, cause in [("[\n{]", "compile_commands.json:2:"), ("{}", "not a list"),
                            ('[{"file": "a.cu"}]', "entry 1")]:
            self.write("compile_commands.json", text)
            self.assert_refused(["a.cu"], cause)
        self.assertEqual(self.kernels("a.cu", "--no-compile-commands"), ["k"])
        self.write_commands({"file": "a.cu", "command": "nvcc @gone.rsp"}, folder=".")
        self.assertIn("gone.rsp: No such file", self.check("a.cu", status=0).stderr)
