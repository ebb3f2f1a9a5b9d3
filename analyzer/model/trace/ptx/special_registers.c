// Who and where a thread is: the special registers, the elected lane, and the blocks of its cluster.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx/assembly.h"

static Term *builtin(const Assembly *assembly, int which) {
    return term_intern(assembly->terms, (Term){TERM_BUILTIN, .shape = SHAPE_UNSIGNED, .value = which});
}

Term *lane_number(const Assembly *assembly) {
    return apply_number(assembly, OP_AND, thread_rank(assembly->builder), 31);
}

Term *cluster_rank(const Assembly *assembly) {
    return builtin(assembly, BUILTIN_CLUSTER_RANK);
}

static Term *cluster_dim(const Assembly *assembly, int axis) {
    return builtin(assembly, BUILTIN_CLUSTER_DIM + axis);
}

static Term *register_on_axis(const Assembly *assembly, const char *name, int axis) {
    static const char *const builtins[] = {"tid.", "ctaid.", "ntid.", "nctaid."};
    for (int i = 0; i < 4; i++)
        if (string_starts_with(name, builtins[i]))
            return term_builtin(assembly->terms, (IrBuiltin)i, axis);
    if (string_starts_with(name, "cluster_nctaid."))
        return cluster_dim(assembly, axis);
    if (string_starts_with(name, "clusterid.") || string_starts_with(name, "nclusterid."))
        return apply(assembly, OP_DIVIDE,
                     term_builtin(assembly->terms, name[0] == 'n' ? IR_GRID_DIM : IR_BLOCK_INDEX, axis),
                     cluster_dim(assembly, axis));
    if (!string_starts_with(name, "cluster_ctaid."))
        return NULL;
    Term *rest = cluster_rank(assembly);
    for (int inner = 0; inner < axis; inner++)
        rest = apply(assembly, OP_DIVIDE, rest, cluster_dim(assembly, inner));
    return apply(assembly, OP_REMAINDER, rest, cluster_dim(assembly, axis));
}

static Term *lane_mask(const Assembly *assembly, const char *relation) {
    bool counts_self = string_equals(relation, "le") || string_equals(relation, "gt");
    Term *bit = apply(assembly, OP_SHIFT_LEFT, word(assembly, counts_self ? 2 : 1), lane_number(assembly));
    Term *below = apply_number(assembly, OP_SUBTRACT, bit, 1);
    return relation[0] == 'e' ? bit : relation[0] == 'l' ? below : apply_number(assembly, OP_XOR, below, -1);
}

// These are unknown, but the threads of a block agree on them.
static Term *register_of_block(const Assembly *assembly, const char *name) {
    static const char *const names[] = {"smid",
                                        "nsmid",
                                        "nwarpid",
                                        "gridid",
                                        "total_smem_size",
                                        "aggr_smem_size",
                                        "dynamic_smem_size",
                                        "is_explicit_cluster"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals(name, names[i]))
            return term_unknown(assembly->terms, TERM_GUESS, SHAPE_UNSIGNED, names[i],
                                (Term *[]){builtin(assembly, BUILTIN_BLOCK_RANK)}, i == 0);
    return NULL;
}

Term *special_register(Assembly *assembly, const char *name) {
    const char *dot = strchr(name, '.');
    if (dot && dot[1] >= 'x' && dot[1] <= 'z')
        return register_on_axis(assembly, name, dot[1] - 'x');
    if (string_equals(name, "laneid"))
        return lane_number(assembly);
    if (string_equals(name, "warpid"))
        return apply_number(assembly, OP_SHIFT_RIGHT, thread_rank(assembly->builder), 5);
    if (string_equals(name, "WARP_SZ"))
        return word(assembly, 32);
    if (string_starts_with(name, "lanemask_"))
        return lane_mask(assembly, name + strlen("lanemask_"));
    if (string_equals(name, "cluster_ctarank"))
        return cluster_rank(assembly);
    if (string_equals(name, "cluster_nctarank"))
        return apply(assembly, OP_MULTIPLY,
                     apply(assembly, OP_MULTIPLY, cluster_dim(assembly, 0), cluster_dim(assembly, 1)),
                     cluster_dim(assembly, 2));
    return register_of_block(assembly, name);
}

// The manual promises only that a mask always elects the same lane. The lowest is as good as any.
void ptx_elect(Assembly *assembly) {
    Term *first = term_unary(assembly->terms, OP_FIRST_BIT, SHAPE_UNSIGNED, read_as(assembly, 1, SHAPE_UNSIGNED));
    Term *leader = apply_number(assembly, OP_SUBTRACT, first, 1);
    write_pair(assembly, leader, apply(assembly, OP_EQUAL, lane_number(assembly), leader));
}

Term *address_in_block(const Assembly *assembly, Term *address, Term *rank) {
    Terms *terms = assembly->terms;
    Term *blocks = apply(assembly, OP_SUBTRACT, term_convert(terms, SHAPE_LONG, rank),
                         term_convert(terms, SHAPE_LONG, cluster_rank(assembly)));
    return apply(assembly, OP_ADD, reinterpret(assembly, SHAPE_POINTER, address),
                 apply_number(assembly, OP_MULTIPLY, blocks, 1 << CLUSTER_RANK_SHIFT));
}

void ptx_map_address(Assembly *assembly) {
    write_result(assembly, address_in_block(assembly, read_operand(assembly, 1), read_as(assembly, 2, SHAPE_UNSIGNED)));
}

void ptx_rank_of_address(Assembly *assembly) {
    Term *blocks = apply_number(assembly, OP_SHIFT_RIGHT, read_as(assembly, 1, SHAPE_UNSIGNED), CLUSTER_RANK_SHIFT);
    write_result(assembly, apply_number(assembly, OP_AND, blocks, MOST_CLUSTER_BLOCKS - 1));
}
