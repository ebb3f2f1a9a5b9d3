"""Whatever C++ an index is computed with, the model must see its value.

Each snippet computes `slot`. The kernel writes tile[threadIdx.x] and reads tile[slot] with no barrier, so it is silent
if the slot is the thread's own and races if it is the mirrored one. Each runs as a plain kernel and as a template.
"""

import re
import unittest

from support import SOURCE_ROOT, ProjectTest

PRELUDE = """
#include <initializer_list>
#include <utility>
struct Pair { int first, second; };
struct Base { int base; __device__ int get() const { return base; } };
struct Derived : Pair, Base { __device__ Derived(int v) : Pair{1, 2}, Base{v} {} };
struct Boxed { int v; __device__ operator int() const { return v; } };
struct Adder { int by = 5; __device__ int operator()(int v) const { return v + by; } };
struct Setter { int *to, v; __device__ ~Setter() { *to = v; } };
template <class T, int N> struct Row { T at[N]; __device__ T &operator[](int i) { return at[i]; } };
__device__ Pair operator+(Pair a, Pair b) { return {a.first + b.first, a.second + b.second}; }
__device__ void consume(Setter) {}
__device__ int plus(int a, int b = 7) { return a + b; }
__device__ int first_of(std::initializer_list<int> items) { for (int item : items) return item; return 0; }
__device__ void set(int &to, int v) { to = v; }
template <class T> __device__ auto same(T v) { return v; }
template <int N, class T> __device__ T add(T v) { return v + N; }
template <class F, class... A> __device__ int apply(F f, A... a) { return f(a...); }
#define AS(T, x) ((T)(x))
template <class T, int N> struct Sum { __device__ static T of(T v) { return Sum<T, N - 1>::of(v) + 1; } };
template <class U> struct Sum<U, 0> { __device__ static U of(U v) { return v; } };
template <class... T> struct Nest {};
template <class T, class... Rest> struct Nest<T, Rest...> { T head; Nest<Rest...> rest; };
template <class... T> struct Tuple : Nest<T...> {
    template <int I> __device__ auto get() const { if constexpr (I == 0) return this->head;
        else if constexpr (I == 1) return this->rest.head; else return this->rest.rest.head; }
};
template <class... T> struct std::tuple_size<Tuple<T...>> { static constexpr size_t value = sizeof...(T); };
template <size_t I, class... T> struct std::tuple_element<I, Tuple<T...>> {
    using type = decltype(Tuple<T...>().template get<I>());
};
template <class T> __device__ constexpr int twice(const T &v) { return 2 * v; }
template <class Parent> struct Child : Parent { __device__ Child(int v) : Parent(v) {} };
template <int N> struct Overlay { union { struct { int pad[N], inner; }; int all[N + 1]; }; };
struct Tag {};
struct Tagged : Tag { int v; __device__ Tagged(int v) : v(v) { Tag &tag = *this; tag = Tag(); } };
__device__ constexpr Tag tag_of(int) { return {}; }
union Word { unsigned long long all; unsigned halves[2]; struct { unsigned short low : 5, high : 9; } bits; };
struct Flags { unsigned a : 3, b : 7; int c : 4; };
struct Shape { __device__ virtual int of(int) const { return 0; } };
struct Same : Pair, Shape { int less = 2; __device__ int of(int v) const override { return v + 2 - less; } };
struct Placed { int v; __device__ static void *operator new(size_t, int &to, int v) { to = v; return nullptr; } };
__device__ void finish(Pair **pair) { (*pair)->first = (*pair)->second; }
#define SECOND(p) (p.second + 0)
"""

SNIPPETS = {
    "default_argument": "slot = plus(v) - 7;",
    "reference": "set(slot, v);",
    "aggregate": "Pair p{3, v}; slot = p.second;",
    "macro_member": "Row<Pair, 2> r; r[one].second = v; slot = SECOND(r[one]);",
    "overloaded_operator": "slot = (Pair{v, 0} + Pair{0, 1}).first;",
    "second_base": "slot = Derived(v).get();",
    "conversion": "Boxed b{v}; slot = b + 0;",
    "functor": "slot = Adder()(v) - 5;",
    "destructor": "{ Setter s{&slot, v}; }",
    "parameter_destructor": "consume(Setter{&slot, (int)v});",
    "capture_by_value": "auto w = v; auto f = [=] { return w; }; w = 0; slot = f();",
    "capture_by_reference": "auto f = [&] { slot = v; }; f();",
    "initialized_capture": "slot = [w = v + 1] { return w - 1; }();",
    "generic_lambda": "slot = [](auto a, auto b) { return a - b; }(v + 4, 4);",
    "deduced_result": "slot = same(v);",
    "explicit_arguments": "slot = add<9>(v) - 9;",
    "partial_specialization": "slot = Sum<decltype(v), 1>::of(v) - 1;",
    "pack": "slot = apply([](int a, int b) { return a - b; }, v + 2, 2);",
    "binding": "auto [a, b] = Pair{v, 1}; slot = a * b;",
    "fallthrough": "switch (one) { case 0: slot = 0; break; case 1: slot = v - 1; default: slot++; }",
    "forward_goto": "slot = v; if (one) goto done; slot = 0; done:;",
    "backward_goto": "int n = 0; slot = v - 3; again: slot++; if (++n < 3) goto again;",
    "bare_for": "int n = 0; slot = v - 2; for (; n < 2;) n++, slot++;",
    "first_written_in_a_loop": "int kept[2]; for (int i = 0; i < 2; i++) kept[i] = v + i; slot = kept[one] - 1;",
    "scalar_written_in_a_loop": "int last; for (int i = 0; i < 2; i++) last = v - i; slot = last + 1;",
    "range_for": "int parts[] = {v, 2, -2}; slot = 0; for (int part : parts) slot += part;",
    "initializer_list": "slot = first_of({(int)v, 2});",
    "if_with_opening": "if (int w = v; one) slot = w; else slot = 0;",
    "conditional_place": "int other; (one ? slot : other) = v;",
    "cast_to_reference": "reinterpret_cast<unsigned &>(slot) = v;",
    "cast_to_hidden_reference": "AS(unsigned &, slot) = v;",
    "builtin_address": "*__builtin_launder(__builtin_addressof(slot)) = v;",
    "statement_expression": "slot = ({ int w = v; w; });",
    "pointer_difference": "slot = &tile[v] - tile;",
    "tuple_binding": "Tuple<int, Tag, int> t; t.head = 3; t.rest.rest.head = v; auto [a, b, c] = t; slot = c + a - 3;",
    "constant_by_reference": "constexpr int n = twice(sizeof(v) / 4), m = n; slot = v + m - 2;",
    "base_from_parameter": "slot = Child<Derived>((int)v).get();",
    "anonymous_members": "Overlay<2> o; o.inner = v; slot = o.all[2];",
    "empty_base": "slot = Tagged(v).v;",
    "argument_of_a_tag": "tag_of(slot = v);",
    "union_halves": "Word w; w.halves[0] = 1; w.halves[1] = v; slot = w.all >> 32;",
    "union_bits": "Word w; w.all = 0; w.bits.high = v; w.bits.low = 31; slot = w.all >> 5;",
    "bit_fields": "Flags f{7, 1, -2}; f.b = v; f.a++; slot = f.b + f.a + f.c + 2;",
    "reference_through_pointer": "void (*call)(int &, int) = set; call(slot, v);",
    "lambda_as_pointer": "int (*call)(int) = [](int a) { return a; }; slot = call(v);",
    "table_of_functions": "int (*calls[])(int) = {same<int>, add<0, int>}; slot = calls[threadIdx.x % 2](v);",
    "virtual_call": "Same own; const Shape *shape = &own; slot = shape->of(v);",
    "own_operator_new": "new (slot, v) Placed;",
    "cleanup": "Pair p{0, v}; { Pair *at __attribute__((cleanup(finish))) = &p; } slot = p.first;",
    "long_table": "const int same[200] = {" + ", ".join(map(str, range(200))) + "}; slot = same[(int)v];",
    "filled_table": "int at[100]; for (int i = 0; i < 100; i++) at[i] = i - 30; slot = at[(int)v + 30];",
    "table_of_records": "Pair at[64]; for (int i = 0; i < 64; i++) at[i] = {1, i}; slot = same(at[(int)v]).second;",
    "pointer_table": "int *rows[2]; for (int i = 0; i < 2; i++) rows[i] = tile + i * 32;"
                     "slot = rows[(int)v / 32] + (int)v % 32 - tile;",
    "pointers_by_case": "struct { int *rows[2]; } view; for (int i = 0; i < 2; i++)"
                        "if (i == 0) view.rows[0] = tile; else view.rows[1] = tile + 32;"
                        "slot = view.rows[(int)v / 32] + (int)v % 32 - tile;",
    "chosen_array": "int a[2] = {}, b[2] = {}; (threadIdx.x % 2 ? a : b)[threadIdx.x / 32] = v;"
                    "slot = a[0] + a[1] + b[0] + b[1];",
    "move": "auto w = v; slot = std::move(w);",
    "assembly": 'asm("add.s32 %[to], %[from], 0;" : [to] "=r"(slot) : [from] "r"((int)v));',
}

# Each holds a barrier or a store that the model does not see.
UNFOLLOWED_PRELUDE = """
struct Idle { __device__ virtual void step() {} __device__ virtual void operator()() {} __device__ virtual ~Idle() {} };
struct Pair { int first, second; };
__device__ int wait() { __syncthreads(); return 1; }
__device__ int *begin(Pair &pair) { wait(); return &pair.first; }
__device__ int *end(Pair &pair) { return &pair.second; }
"""

UNFOLLOWED = {
    "virtual_call": "idle->step();",
    "virtual_operator": "(*idle)();",
    "virtual_destructor": "delete (idle + threadIdx.x);",
    "loaded_pointer": "(*(void (**)())out)();",
    "pointer_that_leaves_a_local": "int own, *at = &own; wait(); for (int i = 0; i < 9; i++) *at = 1, at = tile;",
    "member_pointer": "int Pair::*member = &Pair::first; ((Pair *)tile)->*member = 1;",
    "switch_with_opening": "switch (wait(); 1) { default:; }",
    "range_with_opening": "int parts[2] = {}; for (wait(); int part : parts) {}",
    "free_iterators": "Pair pair; for (int part : pair) {}",
    "new_array": "new int[1]{wait()};",
}


def source(index, head, number):
    kernels = (f"""{head} __global__ void __launch_bounds__(64) {name}(int *out) {{
    __shared__ int tile[64];
    {number} v = {index};
    int slot = 0, one = 1;
    {snippet}
    tile[threadIdx.x] = out[threadIdx.x];
    out[threadIdx.x] = tile[slot];
}}""" for name, snippet in SNIPPETS.items())
    return PRELUDE + "\n".join(kernels)


class LoweringTest(ProjectTest):
    maxDiff = None

    def racing_kernels(self, index, head, number):
        self.write("kernels.cu", source(index, head, number))
        report = self.report("--cuda-path", "builtin", "kernels.cu")
        coverage = {kernel["name"]: kernel["coverage"] for kernel in report["kernels"]}
        self.assertEqual(coverage, {name: "full" if name in self.followed else "partial" for name in SNIPPETS})
        return sorted(finding["function"] for finding in report["findings"] if finding["severity"] == "warning")

    def has_old_libclang(self):
        return re.search(r"libclang:.* version 19\.", self.run_checker("doctor").stdout)

    def check_values(self, head, number):
        # libclang 19 does not list an instantiation's bases, and this tuple keeps its elements in one.
        self.followed = set(SNIPPETS) - ({"tuple_binding"} if self.has_old_libclang() else set())
        self.assertEqual(self.racing_kernels("threadIdx.x", head, number), [])
        self.assertEqual(self.racing_kernels("63 - threadIdx.x", head, number), sorted(self.followed))

    def test_plain_kernels(self):
        self.check_values("", "int")

    def test_templates_that_nothing_instantiates(self):
        self.check_values("template <class Number>", "Number")

    def test_a_nested_list_calls_a_constructor_that_takes_the_pack_of_its_class(self):
        if self.has_old_libclang():
            self.skipTest("libclang 19 does not list an instantiation's constructors")
        self.write("pack.cu", """struct Two { int a, b; __device__ Two(int a, int b) : a(a), b(b) {} };
template <class... T> struct Packed : Two { __device__ Packed(const T &...each) : Two(each...) {} };
struct Held { int tag; Packed<int, int> packed; };
__global__ void k(int *out, int n) { Held held = {1, {7, n}}; out[held.packed.a] = held.packed.b; }""")
        self.assertIn("at=out + 28 value=n", self.run_checker("--dump-trace", "pack.cu").stdout)

    def test_a_default_that_follows_from_another_parameter_is_no_unknown(self):
        self.write("k.cuh", "template <int N, int Twice = 2 * N> __global__ void k(int *out) { *out = Twice; }\n")
        self.write("a.cu", '#include "k.cuh"\n')
        self.assertIn("value=$N * 2", self.run_checker("--dump-trace", "a.cu").stdout)

    def test_an_unreadable_statement_casts_doubt_only_across_itself(self):
        self.write("lost.cu", """__global__ void lost(int *out) {
    __shared__ int first[64], second[64];
    first[threadIdx.x] = 1;
    out[threadIdx.x] = first[63 - threadIdx.x];
    second[threadIdx.x] = 1;
    MAYBE_A_BARRIER;
    out[threadIdx.x] = second[63 - threadIdx.x];
}""")
        findings = self.report("lost.cu")["findings"]
        self.assertEqual([(finding["line"], finding["severity"]) for finding in findings],
                         [(4, "warning"), (7, "note")])

    def test_what_is_not_followed_is_not_called_full(self):
        followed = {"known_class": "Idle own; own.step(); own();", "qualified_call": "idle->Idle::step();"}
        self.write("kernels.cu", UNFOLLOWED_PRELUDE + "\n".join(f"""__global__ void {name}(int *out, Idle *idle) {{
    __shared__ int tile[64];
    tile[threadIdx.x] = out[threadIdx.x];
    {snippet}
    out[threadIdx.x] = tile[63 - threadIdx.x];
}}""" for name, snippet in {**UNFOLLOWED, **followed}.items()))
        report = self.report("--cuda-path", "builtin", "--std", "c++20", "kernels.cu")
        self.assertEqual({kernel["name"]: kernel["coverage"] for kernel in report["kernels"]},
                         dict.fromkeys(UNFOLLOWED, "partial") | dict.fromkeys(followed, "full"))
        self.assertEqual([finding["kernel"] for finding in report["findings"] if finding["severity"] != "note"],
                         list(followed))

    def test_stores_in_inherited_constructors_and_standard_ranges_are_seen(self):
        self.write("a.cu", """#include <array>
struct Clearer { __device__ Clearer(int &word) { word = 0; } };
struct Heir : Clearer { using Clearer::Clearer; };
__global__ void inherited(int *out) {
    __shared__ int tile[64];
    Heir heir(tile[threadIdx.x]);
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void ranged(int *out) {
    __shared__ std::array<int, 2> tile[64];
    for (int &word : tile[threadIdx.x]) word = 0;
    out[threadIdx.x] = tile[63 - threadIdx.x][1];
}""")
        self.assertEqual([(finding["kernel"], finding["severity"]) for finding in self.report("a.cu")["findings"]],
                         [("inherited", "warning"), ("ranged", "warning")])

    def test_an_error_in_a_file_included_by_a_body_counts(self):
        self.write("body.inc", "out[0] = = 1;\n")
        self.write("a.cu", '__global__ void broken(int *out) {\n#include "body.inc"\n}\n__global__ void whole() {}\n')
        broken, whole = self.report("a.cu")["kernels"]
        self.assertEqual((broken["coverage"], whole["coverage"]), ("partial", "full"))
        self.assertIn("body.inc:1", broken["reason"])

    def test_writes_that_are_not_followed_make_a_kernel_partial(self):
        self.write("writes.cu", """#include <thrust/fill.h>
__global__ void algorithm() { __shared__ int tile[8]; thrust::fill(thrust::seq, tile, tile + 8, 0); }
__global__ void instruction() { __shared__ int tile[8]; asm volatile("novel.shared [%0], 1;" :: "l"(tile)); }""")
        self.assertEqual([kernel["coverage"] for kernel in self.report("writes.cu")["kernels"]], ["partial"] * 2)

    def test_a_switch_for_cuda_is_on_unless_undefined(self):
        self.write("switched.cu", "#if PROJECT_USE_CUDA\n__global__ void k() {}\n#endif\n")
        self.assertEqual(len(self.report("switched.cu")["kernels"]), 1)
        self.assertEqual(self.report("-UPROJECT_USE_CUDA", "switched.cu")["kernels"], [])

    def test_every_type_of_a_large_dispatch_is_read(self):
        launches = "".join(f"k<{element}, {size}><<<1, 64>>>(p);\n" for element in ("int", "char", "double", "float")
                           for size in range(64, 96))
        self.write("dispatch.cu", """template <class T, int N> __global__ void k(int *out) {
    __shared__ int tile[N];
    tile[threadIdx.x] = 1;
    if constexpr (sizeof(T) != 1)
        __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
void launch(int *p) {""" + launches + "}")
        self.assertEqual([finding["rule"] for finding in self.report("dispatch.cu")["findings"]], ["shared-race"])

    def test_every_size_that_a_generic_lambda_passes_on_is_read(self):
        self.write("lambda.cu", """template <int N> struct Size { static constexpr int value = N; };
template <int N> __global__ void k(int *out) {
    __shared__ int tile[N];
    tile[threadIdx.x] = 1;
    __syncwarp();
    out[threadIdx.x] = tile[N - 1 - threadIdx.x];
}
template <class Launch> void dispatch(Launch launch, int n) { n == 32 ? launch(Size<32>()) : launch(Size<128>()); }
void run(int *p, int n) { dispatch([&](auto size) { k<size.value><<<1, size.value>>>(p); }, n); }""")
        self.assertEqual([finding["rule"] for finding in self.report("lambda.cu")["findings"]], ["shared-race"])

    def test_the_dump_is_what_the_manual_shows(self):
        self.write("kernel.cu", """__global__ void reverse(float *data) {
    __shared__ float tile[64];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[63 - threadIdx.x];
}""")
        dump = self.run_checker("--dump-ir", "kernel.cu").stdout.strip()
        self.assertIn("(call __syncthreads)", dump)
        self.assertIn(dump, (SOURCE_ROOT / "docs" / "ir.md").read_text())


if __name__ == "__main__":
    unittest.main()
