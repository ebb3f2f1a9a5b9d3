"""Kernels outside .cu files, and the source of the libraries that are otherwise modelled."""

import json

from support import ProjectTest

BODY = "{ __shared__ int s[64]; s[threadIdx.x] = threadIdx.x; out[threadIdx.x] = s[63 - threadIdx.x]; }\n"
KERNEL = "__global__ void k(int *out) " + BODY


class HolderTest(ProjectTest):
    def places(self, *arguments):
        return [(f["path"], f["line"]) for f in self.report(*arguments, "--cuda-path=builtin")["findings"]]

    def test_a_folder_takes_in_other_sources_with_kernels(self):
        self.write("a.cpp", KERNEL)
        self.write("b.hip", "#include <hip/hip_runtime.h>\n" + KERNEL.replace("threadIdx.x", "hipThreadIdx_x"))
        self.write("c.py", f"# don't\nsource = r'''\n{KERNEL}'''\nprint(source)\n")
        self.write("d.cpp", "// no __global__ void k() {} here\nint x;\n")
        self.assertEqual(self.places("."), [("a.cpp", 1), ("b.hip", 2), ("c.py", 3)])

    def test_those_that_cannot_be_checked_are_counted(self):
        self.write("used.h", KERNEL)
        self.write("k.cu", '#include "used.h"\n')
        self.write("unused.h", KERNEL)
        self.write("jit.py", 'source = f"""__global__ void k(int *out) {{ out[{n}] = 1; }}"""\n')
        said = self.run_checker(".", "--no-db", "--cuda-path=builtin", status=1).stderr
        self.assertIn("2 other files with kernels not checked: jit.py, unused.h;", said)

    def test_a_folder_takes_in_what_the_database_builds_as_cuda(self):
        self.write("k.cpp", "KERNEL void k(int *out) " + BODY)
        self.assertEqual(self.places("."), [])
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.root), "file": "k.cpp", "command": "nvcc -x cu -DKERNEL=__global__ k.cpp"}]))
        self.assertEqual(self.places("."), [("k.cpp", 1)])

    def test_headers_that_git_ignores_are_still_found(self):
        self.git("init", "-q")
        self.write(".gitignore", "build/\n")
        self.write("build/made/k.h", KERNEL)
        self.write("k.cu", '#include "made/k.h"\n')
        self.assertEqual(self.places("k.cu"), [("build/made/k.h", 1)])

    def test_cub_as_the_project_is_no_system_header(self):
        self.write("cub/block/k.cuh", "#ifndef _CCCL_NO_SYSTEM_HEADER\n#pragma GCC system_header\n#endif\n" + KERNEL)
        self.write("test/k.cu", "#include <cub/block/k.cuh>\n")
        self.assertEqual(self.places("test/k.cu"), [("cub/block/k.cuh", 4)])

    def test_a_copy_of_libcudacxx_without_its_public_headers_is_passed_over(self):
        self.write("copy/cuda/std/__cccl/version.h", "")
        self.write("copy/nv/target", "#define COPY\n")
        self.write("k.cu", "#include <nv/target>\n#ifndef COPY\n" + KERNEL + "\n#endif\n")
        self.assertEqual(self.places("k.cu", "-Icopy"), [("k.cu", 3)])
        self.write("copy/cuda/std/version", "")
        self.assertEqual(self.places("k.cu", "-Icopy", "--no-cache"), [])

    def test_cub_is_read_from_its_source_only_as_the_project(self):
        self.write("cub/block/block_turn.cuh", "namespace cub { inline __device__ void turn(int *out) " + BODY + "}")
        user = "#include <cub/block/block_turn.cuh>\n__global__ void k(int *out) { cub::turn(out); }\n"
        self.write("test/k.cu", user)
        self.write("app/k.cu", user)
        self.assertEqual(self.places("test/k.cu"), [("cub/block/block_turn.cuh", 1)])
        self.assertEqual(self.places("app/k.cu", "-I."), [])
