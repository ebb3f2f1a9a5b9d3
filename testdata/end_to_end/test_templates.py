"""Kernel templates that only a compiler at run time instantiates."""

from support import ProjectTest

RACE = "__shared__ int s[Threads]; s[threadIdx.x] = threadIdx.x; if ({}) __syncthreads(); out[threadIdx.x] = s[0];"


def kernel(parameters, body):
    return f"namespace jit {{ template <{parameters}> __global__ void work(int *out) {{\n{body}\n}} }}\n"


class TemplateTest(ProjectTest):
    def check(self, source, *options, status=0):
        self.write("k.cuh", source)
        return self.run_checker("k.cuh", "--no-db", "--cuda-path=builtin", *options, status=status).stderr

    def test_arguments_meet_the_assertions(self):
        said = self.check(kernel("int Rows, int Columns, class T, int Pad = Columns + 1",
                                 "constexpr int cells = Rows * Columns;\n"
                                 "static_assert(Rows == 24 && cells % 768 == 0 && Pad < 40, \"\");\n"
                                 "static_assert(std::is_same<T, double>::value, \"\"); out[threadIdx.x] = cells;")
                          .replace("namespace", "#include <type_traits>\nnamespace"))
        self.assertIn("checked as work<24, 32, double>", said)
        self.assertIn("1 in full", said)

    def test_types_come_from_specializations_and_members(self):
        said = self.check("template <class T> struct Lanes;\n"
                          "template <> struct Lanes<short> { enum { count = 2 }; };\n"
                          "namespace ops { struct Twice { static __device__ int apply(int x) { return 2 * x; } }; }\n"
                          + kernel("class T, class Op", "out[threadIdx.x] = Op::apply(Lanes<T>::count);"))
        self.assertIn("checked as work<short, ops::Twice>", said)
        self.assertIn("1 in full", said)

    def test_a_use_in_a_string_nearby_gives_the_arguments(self):
        source = kernel("int Threads", RACE.format("Threads != 96") + "static_assert(Threads > 8);")
        self.check(source)
        self.write("compile.cpp", 'const char *name = "jit::work<96>";')
        self.assertIn("work<96>", self.check(source, status=1))

    def test_switches_are_tried_both_ways(self):
        said = self.check(kernel("int Threads, bool IsQuick", RACE.format("!IsQuick")), status=1)
        self.assertIn("work<128, true>", said)

    def test_a_guess_that_does_not_compile_leaves_the_template_as_written(self):
        said = self.check(kernel("int Threads, class Tile", "static_assert(Tile::is_tile); " + RACE.format("false")),
                          status=1)
        self.assertNotIn("checked as", said)
        self.assertIn("1 in full", said)

    def test_a_launcher_that_nothing_instantiates_gives_its_constants(self):
        said = self.check("template <int Threads> __global__ void __launch_bounds__(Threads) work(int *out) {\n"
                          "static_assert(Threads > 8);" + RACE.format("Threads != 96") + "\n}\n"
                          "template <class T> void run(T *out) {\n"
                          "    constexpr int Threads = 96; work<Threads><<<1, Threads>>>(out);\n}\n", status=1)
        self.assertIn("checked as work<96>", said)

    def test_the_project_names_its_own(self):
        source = kernel("int Threads, class T", RACE.format("Threads != 96"))
        self.check(source, "--instantiate", "jit::work<64, float>")
        self.write(".cusynccheck.ini", "instantiate = work<96, float>\ninstantiate = absent<1>\n")
        said = self.check(source, status=1)
        self.assertIn("'absent<1>' matches no kernel template", said)
        self.assertNotIn("work<96", said)

    def test_wrong_arguments_are_explained(self):
        source = kernel("int Threads", RACE.format("true"))
        self.assertIn("--instantiate 'work<float>': ", self.check(source, "--instantiate", "work<float>"))
        self.assertIn("expected a kernel template", self.check(source, "--instantiate", "work", status=2))

    def test_refused_arguments_leave_the_kernel_partial(self):
        source = kernel("class T, int Threads", "static_assert(Threads > 8); " + RACE.format("true"))
        self.check(source, "--strict", "--instantiate", "work<float, 64>")
        for arguments, reason in (("flaot, 64", "use of undeclared identifier 'flaot'"),
                                  ("float, 64, 3", "the arguments do not fit the template"),
                                  ("float, 4", "static assertion failed")):
            for more in ([], [], ["--instantiate", "work<float, 64>"]):
                said = self.check(source, "--strict", "--instantiate", f"work<{arguments}>", *more, status=3)
                self.assertRegex(said, f"is partial: .*{reason}")
                self.assertNotIn("__cusynccheck", said)

    def test_refused_arguments_count_in_a_header_and_hide_no_finding(self):
        self.write("k.cuh", kernel("int Threads", RACE.format("false")))
        self.write("a.cu", '#include "k.cuh"\nvoid run(int *out) { jit::work<64><<<1, 64>>>(out); }\n')
        report = self.report("a.cu", "--cuda-path=builtin", "--instantiate", "work<1, 2>")
        self.assertEqual([each["coverage"] for each in report["kernels"]], ["partial"])
        self.assertEqual([each["severity"] for each in report["findings"]], ["warning"])
