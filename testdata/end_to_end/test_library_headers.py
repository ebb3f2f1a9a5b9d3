"""What is read of a header that the checked file does not use, and kernels whose entry lies in a library."""

from support import ProjectTest

RACE = "__shared__ int s[64]; s[threadIdx.x] = threadIdx.x; out[threadIdx.x] = s[63 - threadIdx.x];"
LIBRARY = f"""#pragma once
template <class T> __global__ void launched(T *out) {{ {RACE} }}
template <class T> __global__ void unused(T *out) {{ {RACE} }}
inline __device__ void uncalled(int *out) {{ {RACE} }}
"""
USER = '#include "kernels.h"\nvoid run(int *out) { launched<<<1, 64>>>(out); }\n'
LAUNCHER = """#pragma once
namespace lib {
template <class Work> __global__ void entry(int *out) { Work()(out); }
template <class Work> struct Runner { static void start(int *out) { entry<Work><<<1, 64>>>(out); } };
template <class Work> void start(int *out) { Runner<Work>::start(out); }
template <class... Tags> struct Fill { __device__ void operator()(int *out) { out[threadIdx.x] = 0; } };
template <class... Parts> struct Each { __device__ void operator()(int *out) { (Parts()(out), ...); } };
}
"""


class LibraryHeadersTest(ProjectTest):
    def functions_reported(self, folder):
        self.write(f"{folder}/kernels.h", LIBRARY)
        self.write("src/user.cu", USER)
        report = self.report("--cuda-path", "builtin", "-I", folder, "src/user.cu")
        return {finding["function"] for finding in report["findings"]}

    def test_an_own_header_is_read_whole(self):
        self.assertEqual(self.functions_reported("include"), {"launched", "unused", "uncalled"})

    def test_of_a_vendored_header_only_what_is_used_is_read(self):
        self.write("copied/LICENSE", "")
        self.write("submodule/.git", "")
        for folder in ("third_party/lib", "copied/include", "submodule/include", "../elsewhere"):
            with self.subTest(folder):
                self.assertEqual(self.functions_reported(folder), {"launched"})

    def test_a_vendored_header_that_is_named_is_read_whole(self):
        report = self.report("--cuda-path", "builtin", self.write("third_party/kernels.h", LIBRARY))
        self.assertEqual({finding["function"] for finding in report["findings"]}, {"launched", "unused", "uncalled"})

    def check_through_launcher(self, work):
        self.write("lib/launcher.h", LAUNCHER)
        self.write("user.cu", "#include <launcher.h>\n"
                   f"struct Mirror {{ __device__ void operator()(int *out) {{ {RACE} }} }};\n"
                   f"void run(int *out) {{ lib::start<{work}>(out); }}\n")
        return self.report("--cuda-path", "builtin", "user.cu", "--", "-isystem", "lib")

    def test_a_system_kernel_counts_if_it_runs_the_projects_code(self):
        for work in ("Mirror", "lib::Each<lib::Fill<>, Mirror>"):
            with self.subTest(work):
                report = self.check_through_launcher(work)
                self.assertEqual([(kernel["name"], kernel["coverage"]) for kernel in report["kernels"]],
                                 [("entry", "full")])
                self.assertEqual([(finding["kernel"], finding["severity"]) for finding in report["findings"]],
                                 [("entry", "warning")])

    def test_a_system_kernel_that_runs_none_does_not_count(self):
        self.assertEqual(self.check_through_launcher("lib::Fill<Mirror>")["kernels"], [])
