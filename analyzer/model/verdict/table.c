// Each row has a kernel body that meets its doubt on the last line. test_doubts.py compiles these very examples, with
// the declarations that it lists, and checks that `why` gives the row's words and the report the row's verdict.
#include "analyzer/model/verdict/table.h"

#include "analyzer/base/text.h"

typedef struct Row {
    Verdict verdict;
    const char *text;
} Row;

static const Row rows[DOUBT_COUNT] = {
    //     s[t] = t;
    //     if (clock() & 1)
    //         out[t] = s[127 - t];
    [DOUBT_UNKNOWN_PATH] = {VERDICT_NOTE, "which threads get here depends on a value that is not known"},
    //     s[t] = t;
    //     if (atomicAdd(out + 128, 1) == 100000)
    //         out[t] = s[127 - t];
    [DOUBT_FORCED_PATH] = {VERDICT_NOTE, "no inputs were found that lead here"},
    //     out[t] = 1;
    //     if (n < 5 && t >= n) {} else if (n < 5)
    //         __syncthreads();
    [DOUBT_UNLUCKY_INPUT] = {VERDICT_NOTE, "it takes a small or special value of an unknown size"},
    // Tested by shared-race/sized_by_parameter.cu:
    //   if (t < rows * columns) tile[t] = in[t], out[t] = tile[t % rows * columns + t / rows];
    [DOUBT_RELATED_SIZES] = {VERDICT_NOTE, "it takes unknown sizes that are about equal"},
    //     int *row = out + 4 * t;
    //     for (int k = 0; k < n; k++)
    //         row[k] = t;
    [DOUBT_LONG_ROWS] = {VERDICT_NOTE, "it takes an unknown count that runs past the end of a row of fixed length"},
    // Tested by shared-race/runs_of_keys.cu:
    //   if (keys[t] != keys[t - 1]) for (int j = t + 1; keys[j] == keys[t]; j++) s[t] += s[j];
    [DOUBT_DATA_MAY_CLASH] = {VERDICT_NOTE, "the data that leads both threads here may contradict itself"},
    //     s[t] = t;
    //     asm volatile("bar.sync %0, 128;" ::"r"(in[0]));
    //     out[t] = s[127 - t];
    [DOUBT_OPAQUE_SYNC] = {VERDICT_NOTE, "synchronization between them could not be followed, and may order them"},
    //     s[t] = t;
    //     defined_elsewhere();
    //     out[t] = s[127 - t];
    [DOUBT_HIDDEN_BODY] = {VERDICT_NOTE,
                           "a function whose body is not visible is called between them, and may hold a barrier"},
    //     s[t] = t;
    //     int lost = in.no_member;
    //     out[t] = s[127 - t];
    [DOUBT_LOST_CODE] = {VERDICT_NOTE, "code between them could not be read, and may hold a barrier"},
    //     s[t] = t;
    //     for (int i = 0; i < 5000; i++) if (i * i % 4999 == 4998) __syncthreads();
    //     out[t] = s[127 - t];
    [DOUBT_ROUNDS_LEFT_OUT] = {VERDICT_NOTE, "rounds of a loop between them were not run, and may order them"},
    //     // no launch
    //     int column = blockIdx.x * blockDim.x + t;
    //     out[column] = in[blockIdx.y];
    [DOUBT_ASSUMED_ROWS] = {VERDICT_NOTE, "the shape of the grid is not known, and one row of blocks is safe"},
    //     // no launch
    //     int slot = t % 128;
    //     out[slot] = t;
    [DOUBT_ASSUMED_BLOCK] = {VERDICT_NOTE, "the size of the block is not known, and another one may be safe"},
    //     // no launch
    //     if (t == 0) out[blockIdx.x] = n + blockIdx.x; cooperative_groups::this_cluster().sync();
    //     if (t == 0) s[0] = out[blockIdx.x ^ 2];
    [DOUBT_ASSUMED_CLUSTER] = {VERDICT_NOTE, "the size of the cluster is not known, and another one may be safe"},
    //     int next = out[t + 1];
    //     if (t == 127) s[0] = next;
    //     out[t] = t;
    [DOUBT_VALUE_UNUSED] = {VERDICT_NOTE, "the thread that reads does not use the value"},
    // Tested by async-copy-wait/padded_operand.cu:
    //   multiply_64_rows(stages[0]); // of 32 rows each, while a copy fills stages[1]
    [DOUBT_PADDED_OPERAND] = {VERDICT_NOTE, "only the last rows of the matrix reach that far, and they may be padding"},
    //     long long now = clock64();
    //     __syncthreads();
    //     out[0] = now;
    [DOUBT_MAY_STORE_SAME] = {VERDICT_NOTE, "both threads may store the same value"},
    //     int key = in[t];
    //     if (key == in[128])
    //         out[0] = t;
    [DOUBT_UNIQUE_MATCH] = {VERDICT_NOTE, "it takes two threads that find the value searched for, which may be unique"},
    //     int slot = in[t];
    //     __syncthreads();
    //     out[slot] = t;
    [DOUBT_INDEX_FROM_MEMORY] = {VERDICT_NOTE, "the index is loaded from memory, and may be unique"},
    //     __pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit(); __pipeline_wait_prior(0);
    //     __syncthreads();
    //     if (t == 0) bulk_store(out, s, 512);
    [DOUBT_ONLY_FORMAL] = {VERDICT_NOTE, "it is wrong only formally, and released libraries do the same"},
    //     if (t % 32 >= 16)
    //         out[t] = 0;
    //     else __syncwarp();
    [DOUBT_LANES_EXIT] = {VERDICT_NOTE, "the missing lanes go on to exit, and are then not waited for"},
    //     if (t >= 64)
    //         return;
    //     __syncthreads();
    [DOUBT_THREADS_RETURNED] = {VERDICT_NOTE, "threads that have returned are not waited for"},
    //     // device function
    //     while (atomicCAS(out, 0, 1)) {} atomicExch(out, 0);
    [DOUBT_CALLER_UNSEEN] = {VERDICT_NOTE, "no caller is in sight, and it may let only some threads in"},
    //     int votes = 0;
    //     if (t % 32 < 20) votes = __ballot_sync(__activemask(), in[t]); if (t % 32 == 0) out[t] = votes;
    [DOUBT_USUALLY_CONVERGED] = {VERDICT_NOTE, "the lanes mostly do arrive together"},
    //     int old = 1; auto unlock = [&] { atomicExch(out, 0); };
    //     while (old) asm volatile("atom.acquire.gpu.cas.b32 %0, [%1], 0, 1;" : "=r"(old) : "l"(out)); unlock();
    [DOUBT_NEEDS_OLD_TARGET] = {VERDICT_NOTE, "this code cannot be built for the targets on which it would hang"},
    // Tested by narrow-scope/beyond_the_device.cu:
    //   *data = 1; __threadfence(); flag_of_system_scope.store(1, relaxed);
    [DOUBT_OTHER_SIDE_UNSEEN] = {VERDICT_NOTE, "whoever reads the flag is out of sight, and may be on this device"},
    //     if (in[t] < 0)
    //         out[0] |= 4;
    [EXEMPT_SAME_RESULT] = {VERDICT_SILENT, "every order of the two gives the same result"},
    //     int own = in[t];
    //     if (own > out[0]) atomicMax(out, own);
    [EXEMPT_STALE_READ_IS_SAFE] = {VERDICT_SILENT, "an atomic or a second look makes up for a stale read"},
    //     // device function
    //     __syncthreads();
    //     out[0] = t;
    [EXEMPT_CALLERS_MEMORY] = {VERDICT_SILENT, "it rests on memory or a mask that an unseen caller gives"},
    //     volatile int *flag = s;
    //     if (t == 0) *flag = 1;
    //     else if (t == 32) while (!*flag) {}
    [EXEMPT_SYNC_WORD] = {VERDICT_SILENT, "the word is a lock or a flag"},
    //     if (t % 32 == 0) { while (atomicCAS(out, 0, 1)) {} __threadfence();
    //         out[1] += t; __threadfence(); atomicExch(out, 0); }
    [EXEMPT_LOCKED] = {VERDICT_SILENT, "both threads hold the same lock"},
    //     volatile int *flag = out;
    //     if (t == 0) { out[1] = 7; __threadfence(); *flag = 1; }
    //     if (t == 32) { while (!*flag) {} __threadfence(); s[0] = out[1]; }
    [EXEMPT_HANDED_OVER] = {VERDICT_SILENT, "a flag or a ticket hands the data over"},
    //     // flags: --arch sm_60
    //     volatile int *v = s; v[t] = t;
    //     out[t] = v[t ^ 1];
    [EXEMPT_LOCKSTEP_TARGET] = {VERDICT_SILENT, "this target runs a warp in lockstep, and the accesses are volatile"},
    //     int v = s[t];
    //     for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    //     if (t % 32 == 0) s[t + 1] = v;
    [EXEMPT_STORE_AWAITS_LOADS] = {VERDICT_SILENT, "the store depends on the very loads that it could disturb"},
    //     if (t % 2) { out[t] = 1; __syncwarp(); }
    //     else { out[t] = 2; __syncwarp(); }
    [EXEMPT_MEETS_IN_OTHER_ARM] = {VERDICT_SILENT, "the other lanes make the same call in the other arm"},
    //     if (t % 32 < 20)
    //         out[t] = __any_sync(__activemask(), in[t]);
    [EXEMPT_ANY_GROUPING] = {VERDICT_SILENT, "nothing counts on which lanes are together"},
};

Verdict verdict_of(Doubts doubts) {
    Verdict verdict = VERDICT_WARNING;
    for (int doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (doubts >> doubt & 1 && rows[doubt].verdict < verdict)
            verdict = rows[doubt].verdict;
    return verdict;
}

const char *doubts_text(Arena *arena, Doubts doubts) {
    StringList texts = {0};
    for (int doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (doubts >> doubt & 1 && rows[doubt].verdict == verdict_of(doubts))
            PUSH(arena, texts, rows[doubt].text);
    return string_join(arena, &texts, ", and ");
}
