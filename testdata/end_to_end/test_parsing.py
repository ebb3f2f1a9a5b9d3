"""Code as people save it and as nvcc takes it, with no build: each case hides one race that must still be found."""

import json
import shutil
import unittest

from driver_support import CommandLineTest, kernel, kernel_if
from expectations import NVCC

RACE = "__shared__ int s[64]; s[threadIdx.x] = out[threadIdx.x]; out[threadIdx.x] = s[63 - threadIdx.x];"


def racy(before="", head="__global__ void k(int *out)"):
    """A kernel that races once it has got past `before`."""
    return f"{head} {{\n    {before}\n    {RACE}\n}}\n"


class ParsingTest(CommandLineTest):
    maxDiff = None

    def outcomes(self, *arguments):
        """For each file, the rules that warn and the coverage of its kernels."""
        report = self.report("--cuda-path", "builtin", *arguments)
        return {path: ([each["rule"] for each in report["findings"]
                        if each["path"] == path and each["severity"] != "note"],
                       [each["coverage"] for each in report["kernels"] if each["path"] == path])
                for path in {each["path"] for each in report["kernels"] + report["findings"]}}

    def assert_race_is_found(self, sources):
        names = [self.write(f"{name}.cu", source).name for name, source in sources.items()]
        self.assertEqual(self.outcomes(*names), dict.fromkeys(names, (["shared-race"], ["full"])))


class EncodingTest(ParsingTest):
    def test_a_file_gives_the_same_finding_however_it_was_saved(self):
        text = "// COMMENT\n#define SIZE \\\n    64\n" + racy("// COMMENT").replace("s[64]", "s[SIZE]")
        western, chinese = text.replace("COMMENT", "Größe"), text.replace("COMMENT", "共享内存")
        saved = {
            "plain": western.encode(), "crlf": western.replace("\n", "\r\n").encode(),
            "cr": western.replace("\n", "\r").encode(), "bom": western.encode("utf-8-sig"),
            "latin1": western.encode("latin-1"), "utf16": western.replace("\n", "\r\n").encode("utf-16"),
            "utf16-unmarked": western.encode("utf-16-be"), "utf32": western.encode("utf-32"),
            "tabs": western.replace("    ", "\t").encode(), "unfinished": western.rstrip().encode(),
            "gbk": chinese.encode("gbk"),
            # The last byte of these comments is that of a backslash, which must not swallow the next line.
            "gbk-backslash": text.replace("COMMENT", "共享運").encode("gbk"),
            "shift-jis": text.replace("COMMENT", "共有の表").encode("shift_jis"),
        }
        for name, content in saved.items():
            self.write(f"{name}.cu", content)
            self.write(f"{name}.h", content)
            self.write(f"through-{name}.cu", f'#include "{name}.h"\n')
        report = self.report("--cuda-path", "builtin", ".")
        self.assertEqual({each["path"]: (each["rule"], each["line"]) for each in report["findings"]},
                         {name + suffix: ("shared-race", 6) for name in saved for suffix in (".cu", ".h")})
        self.assertEqual({each["coverage"] for each in report["kernels"]}, {"full"})

    def test_source_lines_are_printed_as_utf8(self):
        self.write("a.cu", racy().replace("x];\n", "x]; // Größe\r\n").encode("utf-16"))
        self.assertIn("// Größe\n", self.check("a.cu", status=1).stdout)

    def test_an_empty_file_has_nothing_to_fail_on(self):
        self.write("a.cu", "")
        self.assertEqual(self.kernels("a.cu", "--strict"), [])


class DialectTest(ParsingTest):
    def test_what_only_nvcc_accepts(self):
        self.assert_race_is_found({
            "lane": racy('int lane; asm("mov.u32 %0, %laneid;" : "=r"(lane)); out += lane / 32;'),
            "member": "template <class T> struct Row { template <int> __device__ static int sum(T) { return 0; } };\n"
                      + racy("out += Row<T>::sum<4>(1);", "template <class T> __global__ void k(int *out)")
                      + "void run(int *p) { k<int><<<1, 64>>>(p); }\n",
            "constructed": "struct Pair { int a; __device__ Pair() : a(0) {} };\n" + racy("__shared__ Pair pair;"),
            "unroll": racy("\n#pragma unroll 0\nfor (int i = 0; i < 2; i++) out++;\n#pragma unroll\n"),
            "narrowing": racy("register int n = out[64]; char small[] = {n}; static_assert(sizeof n == 1, \"\");"),
            "assertion": "struct Tile { enum { Size = 4 }; };\n"
                         + racy('static_assert(tiles[0].Size == 4, "");', "__global__ void k(int *out, Tile *tiles)"),
            "host-minimum": racy() + "void run(int *p, int n) { k<<<min(n, 1), max(64, 32)>>>(p); }\n",
            "sized-extern": racy().replace("__shared__", "extern __shared__"),
            "void-arithmetic": racy("void *bytes = out; out = (int *)(bytes + 8 - 4);"),
            "shadowing": racy("constexpr int N = 2; out += N;", "template <int N> __global__ void k(int *out)"),
            "error": "#error build me with make\n" + racy(),
        })

    def test_a_macro_may_stand_for_a_pragma_in_any_header(self):
        self.write("lib/unroll.h", "#pragma once\n#define UNROLL #pragma unroll 1\n")
        self.write("k.cu", "#include <unroll.h>\n" + racy("UNROLL for (int i = 0; i < 2; i++) out++;"))
        for flags in (["-Ilib"], ["--", "-isystem", "lib"]):
            self.assertEqual(self.outcomes("k.cu", *flags), {"k.cu": (["shared-race"], ["full"])})

    def test_a_launch_is_read_in_each_spelling(self):
        body = "__global__ void k(int *out) { __shared__ int s; s = threadIdx.y; out[threadIdx.y] = s; }\n"
        for name, launch in {"spaced": "k << <1, dim3(1, N) >> >(p)", "braced": "k<<<1, {1, N}>>>(p)"}.items():
            for height in (1, 64):
                self.write(f"{name}{height}.cu", f"{body}void run(int *p) {{ {launch.replace('N', str(height))}; }}\n")
        self.assertEqual({path: bool(rules) for path, (rules, _) in self.outcomes(".").items()},
                         {"spaced1.cu": False, "spaced64.cu": True, "braced1.cu": False, "braced64.cu": True})

    def test_a_kernel_may_launch_another(self):
        self.write("a.cu", racy() + "__global__ void parent(int *p) { if (!threadIdx.x) k<<<1, 64>>>(p); }\n")
        self.assertEqual(self.outcomes("a.cu"), {"a.cu": (["shared-race"], ["full", "full"])})

    def test_code_that_no_kernel_calls_is_checked_too(self):
        fault = "{ int n = 0; atomicAdd(&n, 1); *out = n; }"
        self.write("function.cuh", f"template <class T> __device__ void count(T *out) {fault}\n")
        self.write("lambda.cu", f"void run(int *out) {{ for_each(64, [=] __device__(int i) {fault}); }}\n")
        self.assertEqual(self.outcomes("."), {"function.cuh": (["atomic-on-local"], []),
                                              "lambda.cu": (["atomic-on-local"], ["full"])})

    def test_a_target_newer_than_libclang_has_its_own_branch(self):
        self.write("a.cu", kernel_if("__CUDA_ARCH__ == 1500", "future") + kernel_if("__CUDA_ARCH__ == 350", "kepler"))
        self.assertEqual(self.kernels("a.cu", "--arch", "sm_150,sm_35"), ["future", "kepler"])

    def test_a_parameter_of_type_auto_needs_no_flag(self):
        self.write("a.cu", "__device__ void set(const auto &to) { to[threadIdx.x] = 1; }\n"
                           "__global__ void k(int *out) { set(out); }\n")
        self.assertEqual(self.outcomes("a.cu"), {"a.cu": ([], ["full"])})

    def test_code_that_is_hidden_from_clang_is_read(self):
        self.write("a.cu", kernel_if("!(defined(__clang__) && defined(__CUDA__))", "for_nvcc"))
        self.assertEqual(self.kernels("a.cu"), ["for_nvcc"])

    def test_templates_are_reached(self):
        template = ("template <int N> __global__ void k(int *out) { __shared__ int s[64]; s[threadIdx.x] = out[0];\n"
                    "    if (N != 7) __syncthreads();\n    out[threadIdx.x + 1] = s[63 - threadIdx.x]; }\n")
        self.assert_race_is_found({
            "explicit": template + "template __global__ void k<7>(int *);\n",
            "by-macro": template + "#define MAKE(n) template __global__ void k<n>(int *)\nMAKE(6); MAKE(7);\n",
            "of-a-class": template + "template <int N> struct Launcher { void run(int *p) { k<N><<<1, 64>>>(p); } };\n"
                                     "template struct Launcher<7>;\n",
            "unused": racy("T unused = T();", "template <class T, int N> __global__ void k(int *out)"),
        })


class RecoveryTest(ParsingTest):
    def test_a_kernel_is_read_around_unknown_names(self):
        self.assert_race_is_found({name: '#include "absent/common.h"\n' + source for name, source in {
            "type": racy("real_t scale = 2; out += (int)scale;"),
            "structure": racy("out += options.offset;", "__global__ void k(int *out, Options options)"),
            "constant": racy("out += TILE_SIZE * kScale;"),
            "bounds": racy("", "__global__ void __launch_bounds__(MOST_THREADS) k(int *out)"),
            "qualifier": racy("", "API __global__ void k(int *RESTRICT out)"),
            "well-known": racy("uint8_t small = 1; half h = __float2half(1); out += small;"),
            "loop": racy("out += blockIdx.x * 64; GPU_KERNEL_LOOP(i, 64) { (void)i; }"),
            "kernel-macro": racy("", "KERNEL void k(int *out)"),
            "assertion": racy("DEVICE_ASSERT(out != nullptr);"),
            "host": racy() + "void run(Tensor t) { CHECK(t); DISPATCH(t.type(), [&] { k<<<1, 64>>>(t.data()); }); }",
        }.items()})

    def test_an_unseen_method_that_fills_a_local_is_no_barrier(self):
        self.write("fill.cu", """struct Packet { int items[4]; __device__ void fill(int); __device__ void wait(); };
__global__ void k(int *out) {
    __shared__ int tile[64];
    Packet packet;
    tile[threadIdx.x] = threadIdx.x;
    packet.CALL;
    out[threadIdx.x] = tile[63 - threadIdx.x];
}""")
        for call, severity in ("fill(0)", "warning"), ("wait()", "note"):
            report = self.report(f"-DCALL={call}", "fill.cu")
            self.assertEqual([finding["severity"] for finding in report["findings"]], [severity])
            self.assertEqual([kernel["coverage"] for kernel in report["kernels"]], ["partial"])

    def test_an_error_in_a_members_initializer_makes_its_users_partial(self):
        self.write("member.cu", "struct Slot { int at = threadIdx.x + * / 2; };\n"
                                "__global__ void k(int *out) { Slot slot; out[slot.at] = threadIdx.x; }\n")
        self.assertEqual([kernel["coverage"] for kernel in self.report("member.cu")["kernels"]], ["partial"])

    def test_pytorch_need_not_be_installed(self):
        self.assert_race_is_found({"extension": (
            "#include <torch/extension.h>\n#include <ATen/cuda/CUDAContext.h>\n"
            + racy("out += C10_WARP_SIZE;", "template <class T> C10_LAUNCH_BOUNDS_1(64) __global__ void k(T *out)")
            + 'void run(at::Tensor t) { AT_DISPATCH_FLOATING_TYPES_AND_HALF(t.scalar_type(), "k", [&] {\n'
              "    k<scalar_t><<<1, 64, 0, at::cuda::getCurrentCUDAStream()>>>(t.data_ptr<scalar_t>()); }); }\n")})

    def test_a_guess_that_could_hide_a_barrier_is_partial_until_it_is_defined(self):
        self.write("a.cu", racy().replace("]; out", "];\n    SYNC_WARPS\n    out"))
        done = self.check("a.cu", "--strict", status=3)
        self.assertRegex(done.stderr, r"(?s)kernel k is partial: .*SYNC_WARPS.*hint: .* -D")
        self.assertEqual(self.outcomes("a.cu", "-DSYNC_WARPS=__syncthreads();"), {"a.cu": ([], ["full"])})
        self.assertEqual(self.outcomes("a.cu", "-DSYNC_WARPS="), {"a.cu": (["shared-race"], ["full"])})

    def test_broken_code_is_analysed_as_far_as_it_goes(self):
        self.write("a.cu", racy("out[0] = = 1;"))
        report = self.report("--cuda-path", "builtin", "a.cu")
        self.assertEqual([each["rule"] for each in report["findings"]], ["shared-race"])
        self.assertEqual([each["coverage"] for each in report["kernels"]], ["partial"])

    def test_no_broken_kernel_passes_as_clean(self):
        for name, source in {"head": "__global__ void k(int *out,, ) ) { out[0] = 1; }\n",
                             "cut-off": "__global__ void k(int *out) { if (out) {\n",
                             "helper": "__device__ void f(int *p) { p[0] = = 1; }\n"
                                       "__global__ void k(int *out) { f(out); }\n"}.items():
            with self.subTest(name):
                self.write("a.cu", source)
                self.assertRegex(self.check("a.cu", "--strict", status=3).stderr, "kernel k is (partial|skipped): .")

    def test_a_file_of_inactive_kernels_is_named_with_its_macro(self):
        self.write("a.cu", kernel_if("defined(WITH_SOLVER)", "k"))
        self.assertRegex(self.check("a.cu", status=0).stderr, r"a\.cu: all kernels are in inactive .*WITH_SOLVER")

    def test_the_nearest_of_the_projects_headers_is_found_with_no_flags(self):
        for folder in ("one", "two"):
            self.write(f"{folder}/include/lib/Config.h", f"#define NAME {folder}\n")
            self.write(f"{folder}/src/a.cu", "#include <lib/config.h>\n" + kernel("NAME"))
        self.assertEqual(self.kernels("two/src/a.cu"), ["two"])
        self.assertEqual(self.kernels("one/src/a.cu"), ["one"])

    def test_findings_in_system_headers_are_not_reported(self):
        self.write("vendor/k.h", racy())
        self.write("a.cu", "#include <k.h>\n")
        self.assertEqual(self.outcomes("a.cu", "--", "-isystem", "vendor"), {})
        self.assertEqual(self.outcomes("a.cu", "-Ivendor"), {"vendor/k.h": (["shared-race"], ["full"])})

    def test_nesting_is_read_up_to_its_limit_and_refused_past_it(self):
        self.assert_race_is_found({"deep": racy("{" * 200 + f"out += {'(' * 280}1{')' * 280};" + "}" * 200)})
        self.write("deeper.cu", racy("{" * 100_000 + "}" * 100_000))
        self.assertRegex(self.check("deeper.cu", status=2).stderr, "deeper.cu: .*nest")


class SharedHeaderTest(ParsingTest):
    def test_a_precompiled_header_means_to_each_file_what_its_text_would(self):
        self.write("common.h", "#pragma once\n#include <vector>\n#ifndef NAME\n#define NAME plain\n#endif\n")
        self.write("a.cu", '#include "common.h"\n' + kernel("NAME"))
        self.write("b.cu", '#define NAME chosen\n#include "common.h"\n' + kernel("NAME"))
        self.assertEqual(self.kernels("."), ["chosen", "plain"])
        self.write("common.h", "#pragma once\n#include <vector>\n#ifndef NAME\n#define NAME other\n#endif\n")
        self.assertEqual(self.kernels("."), ["chosen", "other"])

    def test_the_standard_library_is_precompiled_once_for_all_targets_and_orders(self):
        def layers_after(*arguments):
            self.assertEqual(self.kernels(*arguments), ["recent" if "sm_100" in arguments else "old"])
            return len(list((self.scratch / "cache").rglob("*.pch")))

        self.write("common.h", "#pragma once\n#define READY\n#include <vector>\n#include <array>\n"
                   "#include <cuda_fp16.h>\n#if __CUDA_ARCH__ >= 1000\n#define NAME recent\n"
                   "#else\n#define NAME old\n#endif\n")
        self.write("a.cu", '#include "common.h"\n' + kernel("NAME"))
        self.write("b.cu", '#include <array>\n#include "common.h"\n' + kernel("NAME"))
        first = layers_after("a.cu")
        self.assertEqual(layers_after("b.cu"), first)
        self.assertEqual(layers_after("a.cu", "--arch", "sm_100"), first + 1)


@unittest.skipUnless(NVCC, "no CUDA Toolkit")
class BuildSystemTest(ParsingTest):
    def test_the_databases_that_cmake_writes(self):
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nadd_library(p a.cu)\n"
                   'target_include_directories(p PRIVATE "right one")\n'
                   "target_include_directories(p SYSTEM PRIVATE vendor)\n"
                   'target_compile_definitions(p PRIVATE "SUM=1 + 2")\n')
        self.write("right one/size.h", "#define SIZE 4\n")
        self.write("size.h", "#define SIZE 5\n")
        self.write("vendor/k.h", racy())
        self.write("a.cu", "#include <size.h>\n#include <k.h>\n"
                   + kernel_if("SIZE == 4 && SUM == 3 && __CUDA_ARCH__ == 800", "built"))
        for generator, program in (("Unix Makefiles", "make"), ("Ninja", "ninja")):
            if shutil.which(program):
                self.run_program("cmake", "-B", program, "-G", generator, f"-DCMAKE_CUDA_COMPILER={NVCC}",
                                 "-DCMAKE_CUDA_ARCHITECTURES=80", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
                report = json.loads(self.check("a.cu", "-p", program, "--format=json", status=0).stdout)
                self.assertEqual([each["name"] for each in report["kernels"]], ["built"], generator)
