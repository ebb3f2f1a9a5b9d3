"""Each way to spell synchronization must become the right events. The tests read them from --dump-trace."""

import random
import re

from support import SOURCE_ROOT, ProjectTest

KERNEL = """
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_pipeline.h>
#include <new>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
#define AT(p) "r"((unsigned)__cvta_generic_to_shared(p))
#define IN(...) : : __VA_ARGS__
__shared__ uint64_t bar;
__shared__ int tile[4096];
__shared__ cuda::barrier<cuda::thread_scope_block> meeting;
__shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> ring;
__device__ uint64_t describe(void *p, uint64_t rest) { return (__cvta_generic_to_shared(p) & 0x3FFFF) >> 4 | rest; }
"""

# Each row is code, then a pattern for each line of its trace. `*` stands for anything.
BARRIERS = [
    ('asm("bar.sync 0;");', "barrier block"),
    ('asm("barrier.sync 0;");', "named-barrier id=0"),
    ('asm("barrier.cta.sync.aligned 3, %0;" IN("r"(n)));', "named-barrier id=3 count=n"),
    ('asm("bar.arrive 1, 2 * 32;");', "named-barrier arrive id=1 count=64"),
    ('asm("{ .reg .pred p; setp.gt.s32 p, %1, 0; bar.red.popc.u32 %0, 2, 64, !p; }" : "=r"(n) : "r"(n)); *g = n;',
     "named-barrier count id=2 count=64 value=!(0 < n)", "store * value=e0"),
    ("__barrier_sync_count(1, 96);", "named-barrier id=1 count=96"),
    ('asm("barrier.cluster.arrive.relaxed; barrier.cluster.wait.aligned;");', "cluster-arrive relaxed *",
     "cluster-wait"),
    ("cg::this_cluster().sync();", "cluster-arrive release *", "cluster-wait"),
    ("ptx::barrier_cluster_arrive(ptx::sem_relaxed); __cluster_barrier_wait();", "cluster-arrive relaxed *",
     "cluster-wait"),
    ('asm("fence.mbarrier_init.release.cluster; membar.gl;");', "fence mbarrier-init release cluster",
     "fence acquire-release device"),
    ('asm("fence.proxy.async.global; fence.proxy.alias;"); ptx::fence_proxy_async();', "proxy-fence global",
     "proxy-fence"),
    ('asm("griddepcontrol.launch_dependents; griddepcontrol.wait;"); cudaGridDependencySynchronize();',
     "dependency-wait", "dependency-wait"),
]

MBARRIERS = [
    ('asm("mbarrier.init.shared.b64 [%0 + 8], 4;" IN(AT(tile)));', "mbarrier init * shared 8 at=&tile + 8 count=4"),
    ('asm("mbarrier.arrive.expect_tx.relaxed.cluster.b64 _, [%0], %1;" IN("l"(&bar), "r"(n)));',
     "mbarrier arrive relaxed cluster * bytes=n"),
    ('asm("{ .reg .b64 t; .reg .pred p; mbarrier.arrive_drop.b64 t, [%0], 2; mbarrier.test_wait.b64 p, [%0], t; }"'
     ' IN("l"(&bar)));', "mbarrier drop release block * count=2", "mbarrier test acquire * token=e0"),
    ('asm("{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, 1; mbarrier.arrive.shared::cluster.b64 _, [a]; }"'
     ' IN(AT(&bar)));', "mbarrier arrive * shared 8 at=&bar + ((1 - clusterRank) * 16777216)"),
    ('asm("mbarrier.inval.shared.b64 [%0];" IN("r"(n)));', "mbarrier invalidate * shared 8 at=n"),
    ('asm("cp.async.mbarrier.arrive.noinc.b64 [%0];" IN("l"(&bar))); __pipeline_arrive_on(&bar);',
     "mbarrier arrive-after copy * count=1", "mbarrier arrive-after copy * count=0"),
    ("__mbarrier_init(&bar, 3); __mbarrier_try_wait(&bar, __mbarrier_arrive(&bar), 9);", "mbarrier init * count=3",
     "mbarrier arrive release *", "mbarrier test * token=e1"),
    ("init(&meeting, 64); meeting.arrive_and_wait(); meeting.wait_parity(true);", "mbarrier init * count=64",
     "mbarrier arrive release block *", "mbarrier wait acquire block * token=e1", "mbarrier wait * parity=1"),
    ("cuda::device::barrier_arrive_tx(meeting, 1, 512);", "mbarrier expect * bytes=512", "mbarrier arrive * count=1"),
    ("(new (&bar) cuda::latch<cuda::thread_scope_block>(5))->arrive_and_wait(2);", "store *",
     "mbarrier init * at=&bar count=5", "mbarrier arrive * count=2", "mbarrier wait * parity=0"),
    ("ptx::mbarrier_test_wait_parity(ptx::sem_relaxed, ptx::scope_cluster, &bar, n);",
     "mbarrier test relaxed cluster * parity=n"),
    ("auto pipe = cuda::make_pipeline(cg::this_thread_block(), &ring, n < 2 ? cuda::pipeline_role::producer :"
     " cuda::pipeline_role::consumer); pipe.producer_acquire(); pipe.producer_commit(); pipe.consumer_wait();"
     " pipe.consumer_release(); pipe.consumer_wait();", "barrier count *", "if rank == 0 {", "loop *", "carry *",
     "if *", "leave *", "mbarrier init * count=e0", "mbarrier init * - e0", "barrier block",
     "mbarrier wait * at=&ring + 8 parity=1", "mbarrier arrive-after copy * at=&ring count=0",
     "mbarrier arrive * at=&ring count=1", "mbarrier wait * at=&ring parity=0", "mbarrier arrive * at=&ring + 8 *",
     "mbarrier wait * at=&ring + 16 parity=0"),
]

JUMPS = [
    ('asm("{ .reg .pred p; L: mbarrier.try_wait.parity.b64 p, [%0], 1; @p bra.uni D; bra.uni L; D: }" IN("l"(&bar)));',
     "mbarrier wait * parity=1"),
    ('asm("{ .reg .pred p; L%=: mbarrier.try_wait.parity.b64 p, [%0], 0; @!p bra L%=; }" IN("l"(&bar)));',
     "mbarrier wait * parity=0"),
    ('asm("{ .reg .pred p; .reg .b32 v; L: ld.acquire.gpu.u32 v, [%0]; setp.ne.u32 p, v, 7; @p bra L; }" IN("l"(g)));',
     "loop L1 {", "block L2 {", "load atomic acquire device *", "if !(e0 == 7) {", "leave L2", "leave L1"),
    ('asm("{ .reg .pred p; setp.eq.s32 p, %0, 0; @p bra S; bar.sync 0; S: st.u32 [%1], 1; }" IN("r"(n), "l"(g)));',
     "block L1 {", "if n == 0 {", "leave L1", "barrier block", "store *"),
    ('asm("{ .reg .pred p; .reg .b32 i; mov.b32 i, 0; L: st.u32 [%0], i; add.s32 i, i, 1; setp.lt.s32 p, i, 4;'
     ' @p bra L; }" IN("l"(g)));', "loop *", "carry i#* from 0 to *", "block *", "store * value=i#*", "if *", "leave *",
     "leave *"),
    ('asm(".reg .pred q; setp.lt.s32 q, %0, 3;" IN("r"(n))); asm("@q bar.sync 0;");', "if n < 3 {", "barrier block"),
    ('asm("bra ELSEWHERE;");', "gap: a jump out of *"),
]

COPIES = [
    ('asm("cp.async.cg.shared.global [%0], [%1], 16, %2;" IN(AT(tile), "l"(g), "r"(n)));', "if n {",
     "load global 16 at=g", "async-write copy shared 16 *"),
    ('asm("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 4, %2;" IN(AT(tile), "l"(g), "l"(0l)));',
     "load global 4 at=g", "async-write copy shared 4 *"),
    ("cg::memcpy_async(cg::this_thread(), tile, g, n);", "if *", "async-read copy global * run=n",
     "async-write copy shared * run=n", "async-commit copy"),
    ("cuda::memcpy_async(tile, g, 8, meeting);", "load global 8 *", "async-write copy shared 8 *",
     "mbarrier arrive-after copy * count=0"),
    ('asm("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster.L2::cache_hint"'
     ' " [%0], [%1], 256, [%2], 3, %3;" IN(AT(tile), "l"(g), AT(&bar), "l"(0l)));',
     "async-read bulk global 256 at=g barrier=&bar", "async-write bulk shared 256 at=&tile barrier=&bar mask=3"),
    ('asm("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], %2; cp.async.bulk.commit_group;"'
     ' "cp.async.bulk.wait_group.read 1;" IN("l"(g), AT(tile), "r"(n)));', "async-read bulk shared * run=n",
     "async-write add bulk atomic * global * run=n", "async-commit bulk", "async-wait reads bulk value=1"),
    ('asm("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];"'
     ' IN(AT(tile), "l"(g), AT(&bar)));', "async-write bulk shared * at=&tile map=g barrier=&bar"),
    ("int at[2] = {}; ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, g, at, tile);"
     " ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, ptx::cta_group_1, tile, g, at, &bar, 5);",
     "async-read bulk shared * at=&tile map=g", "async-write bulk shared * map=g barrier=&bar mask=5"),
    ("cuda::device::experimental::cp_async_bulk_tensor_2d_global_to_shared(tile, g, 0, n, meeting);",
     "async-write bulk shared * map=g barrier=&meeting"),
    ("ptx::st_async(cg::this_cluster().map_shared_rank(tile, 0), n, &bar);",
     "async-write remote-store shared 4 at=&tile + * barrier=&bar value=n"),
    ('asm("cp.async.bulk.prefetch.L2.global [%0], 16; prefetch.global.L2 [%0]; setmaxnreg.inc.sync.aligned.u32 96;"'
     ' IN("l"(g)));',),
]

WGMMA = '"wgmma.mma_async.sync.aligned.m64n16k16.f16.f16.f16 {%0, %1, %2, %3}, '
SUMS = ': "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) :'
MATRICES = [
    (f'int d[4]; asm({WGMMA} %4, %5, 1, 1, 1, 0, 1;" {SUMS} "l"(describe(tile, 64l << 32 | 1l << 62) + 2 * n),'
     ' "l"(describe(tile + 2048, 16 << 16 | 8l << 32))); asm("" : "+r"(d[0]));\n*g = d[1] + d[2];',
     "async-read wgmma shared * at=in(&tile, *) run=32 times=8 stride=128 times=8 stride=1024 swizzle=3",
     "async-read wgmma shared * run=128 times=2 stride=128 times=2 stride=256", "async-write wgmma local 16 at=&d",
     "register-use local 8 at=&d + 4", "store *"),
    (f'int d[4], a[4] = {{}}; asm({WGMMA} {{%4, %5, %6, %7}}, %8, 1, 1, 1, 0;" {SUMS} "r"(a[0]), "r"(a[1]), "r"(a[2]),'
     ' "r"(a[3]), "l"(describe(tile, 0)));\na[3] = 1;', "async-read wgmma local 16 at=&a", "async-read wgmma shared *",
     "async-write wgmma local 16 at=&d", "register-use local 4 at=&a + 12 value=*"),
    (f'int d[4]; asm({WGMMA} %4, %4, 1, 1, 1, 0, 0;" {SUMS} "l"((long)n));', "async-write wgmma local *",
     "gap: the tile that *"),
    ("ptx::tcgen05_mma(ptx::kind_f16, ptx::cta_group_1, 16, describe(tile, 64l << 32 | 2l << 61),"
     " describe(tile, 32l << 32 | 4l << 61), 8 << 24 | 4 << 17, true); ptx::tcgen05_commit(ptx::cta_group_1, &bar);",
     "async-read tcgen shared * run=32 times=8 stride=128 times=16 stride=1024 swizzle=3",
     "async-read tcgen shared * run=32 times=8 stride=64 times=4 stride=512 swizzle=2",
     "async-write tcgen shared * at=&tensor memory + 64 run=128 times=4 stride=2048",
     "mbarrier arrive-after tcgen * count=1"),
    ('asm("tcgen05.ld.sync.aligned.16x64b.x2.b32 {%0, _}, [%1]; tcgen05.wait::ld.sync.aligned;" : "=r"(n) :'
     ' "r"(32 << 16 | 4));', "if (rank & 31) < 1 {",
     "async-read tcgen-load shared 16 at=&tensor memory + *((rank >> 5) & 3) << 21) | 4)*",
     "async-commit tcgen-load", "async-wait tcgen-load value=0", "collective sync"),
]

ACCESSES = [
    ('asm volatile("ld.global.cv.u32 %0, [%1];" : "=r"(n) : "l"(g));', "load hinted global 4 at=g"),
    ('asm("st.shared.v2.u32 [%0], {1, 2};" IN("r"(n)));', "store hinted shared 8 at=n *"),
    ('asm("red.release.sys.add.f16x2 [%0], %1;" IN("l"(g), "r"(n)));', "atomic add release system global 4 *"),
    ('asm("multimem.red.add.u32 [%1], 1; multimem.ld_reduce.acquire.gpu.add.u32 %0, [%1];" : "=r"(n) : "l"(g));',
     "atomic add relaxed system *", "load atomic acquire device *"),
    ("int old = 0; __nv_atomic_compare_exchange_n(g, &old, 1, false, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED,"
     " __NV_THREAD_SCOPE_CLUSTER);", "block *", "atomic compare-exchange acquire cluster * expected=0 value=1", "if *",
     "leave *", "leave *"),
    ("__atomic_store_n(g, __atomic_add_fetch(g, 2, __ATOMIC_RELAXED), __ATOMIC_RELEASE); __sync_synchronize();",
     "atomic add relaxed system *", "store atomic release system * value=e0 + 2", "fence acquire-release system"),
    ('asm("{ .reg .pred p; elect.sync _|p, 0xff00; @p st.u32 [%0], 1; }" IN("l"(g)));', "if (rank & 31) == 8 {",
     "store *"),
    ('asm("shfl.sync.down.b32 %0, %0, 4, 0x101f, -1; shfl.sync.down.b32 %0, %0, 4, 19, 0xfffff;" : "+r"(n));',
     "collective shuffle-down * lane=4 width=16", "collective shuffle * lane=select(*) width=32"),
    ('asm("sust.b.1d.b32.trap [%0, {0}], {1};" IN("l"(g)));', "gap: the instruction 'sust.b.1d.b32.trap' *"),
    ('asm("newly.invented [%0];" IN("l"(g)));', "gap: the instruction 'newly.invented' is not modelled"),
]


class SpellingTest(ProjectTest):
    def check(self, rows):
        kernels = [f"__global__ void k{i}(int *g, int n) {{\n{row[0]}\n}}\n" for i, row in enumerate(rows)]
        source = self.write("kernels.cu", KERNEL + "".join(kernels))
        printed = self.run_checker("--dump-trace", "--arch", "sm_100a", source, status=0).stdout
        traces = dict(re.findall(r"^kernel (\w+)\n.*\n((?:.+\n)*)", printed, re.M))
        for i, (code, *wanted) in enumerate(rows):
            with self.subTest(code):
                lines = [re.sub(r"^ *\d* +(e\d+ )?| value=copy\(.*\)", "", line)
                         for line in traces[f"k{i}"].splitlines()]
                pattern = "\n".join(re.escape(line).replace(r"\*", ".*") for line in wanted)
                self.assertRegex("\n".join(line for line in lines if line != "}"), rf"\A{pattern}\Z")

    def test_barriers_and_fences(self):
        self.check(BARRIERS)

    def test_mbarriers(self):
        self.check(MBARRIERS)

    def test_jumps_and_predicates(self):
        self.check(JUMPS)

    def test_copies(self):
        self.check(COPIES)

    def test_matrix_instructions(self):
        self.check(MATRICES)

    def test_accesses_and_collectives(self):
        self.check(ACCESSES)

    def test_integers_are_what_a_gpu_computes(self):
        rows = [line.split("\t") for line in (SOURCE_ROOT / "testdata/ptx/integers.tsv").read_text().splitlines()[2:]]
        types, source = {"r": "unsigned", "l": "unsigned long long"}, "__global__ void k(unsigned long long *out) {\n"
        for code, constraints, inputs, _ in rows:
            given = list(zip(constraints[1:], "abce", inputs.split()))
            operands = ", ".join(f'"{constraint}"({name})' for constraint, name, _ in given)
            source += "{ " + "".join(f"{types[constraint]} {name} = 0x{value}; " for constraint, name, value in given)
            source += f"{types[constraints[0]]} d; "
            source += f'asm("{code}" : "={constraints[0]}"(d) : {operands});' if "%" in code else f"d = {code};"
            source += " *out = d; }\n"
        printed = self.run_checker("--dump-trace", self.write("integers.cu", source + "}"), status=0).stdout
        values = re.findall(r"at=out value=(-?\d+)$", printed, re.M)
        self.assertEqual([(row[0], row[2], f"{int(value) % 2**64:x}") for row, value in zip(rows, values, strict=True)],
                         [(row[0], row[2], row[3]) for row in rows])

    def test_any_operands_leave_a_valid_trace(self):
        table = (SOURCE_ROOT / "analyzer/model/knowledge/instructions.c").read_text()
        qualifiers = ["", ".b64", ".s8.u64", ".pred", ".v4.f16", ".b128", ".m64n8k8", ".32x32b.x2", ".sync", ".tensor",
                      ".red", ".multicast", ".sp.wide.hi"]
        operands = ["%0", "%1", "%2", "[%1+4]", "{%0,%2}", "{}", "[]", "p|q", "!p", "-1", "0f00000000", "L", "(", "_"]
        pick, statements = random.Random(1), []
        for opcode in re.findall(r'{"([\w.:]+)", PTX_', table) * 4:
            given = ", ".join(pick.choices(operands, k=pick.randrange(6)))
            statements.append(f'if (n == {len(statements)}) asm("L: {opcode}{pick.choice(qualifiers)} {given};"'
                              ' : "+r"(g[1]) : "l"(g), "f"(x));\n')
        source = self.write("any.cu", "__global__ void k(int *g, int n, float x) {\n" + "".join(statements) + "}")
        printed = self.run_checker("--dump-trace", source, status=0).stdout
        self.assertIn(" mbarrier ", printed)
        self.assertNotIn("invalid:", printed)
