// A question is first asked with the inputs as they are, so that only data, rounds, the thread and the block may
// change. If that is impossible, the inputs of the conditions in the conflict are set free, and it is asked again. A
// conflict whose inputs are all free shows that there is no answer.
//
// Each unknown comes with wishes: that it keep its value, or at least an ordinary one. Wishes that stand in the way are
// weakened a step at a time, so the answer changes little, and takes small or odd values only where it must.
#include "analyzer/model/search/solver.h"

#include "analyzer/base/lazy_libraries.h"
#include "analyzer/model/search/encoding.h"

// The limit is in Z3's own count of steps, so it does not depend on the machine.
enum {
    STEP_LIMIT = 120000,
    STEPS_FOR_KERNEL = 400000,
    WORK_PER_STEP = 20,
    EASY_ADDERS = 2000,
    MOST_ADDERS = 9000,
    MOST_SINGLE_INPUTS = 4,
    WORK_PER_ADDER = 300,
    MOST_TRIES = 4,
    MOST_RELAXATIONS = 16,
    WISH_LEVELS = 3,
    ORDINARY_MOST = 1 << 14
};

struct Solver {
    Machine *machine;
    Z3_context context; // NULL until the first question
    int64_t steps;      // taken so far
};

// What is wished of one unknown. Each level implies the ones after it, or nearly; NULL where there is none.
typedef struct Wish {
    Z3_ast levels[WISH_LEVELS];
    int level; // the strongest that is still made
    int64_t present;
    int reluctance; // to drop it, compared with others of its level
} Wish;

// Something that must hold, under the name by which a conflict can blame it.
typedef struct Demand {
    Z3_ast name;
    const Guard *guard, *end; // the conditions that it is made of
    bool is_in_conflict;
} Demand;

typedef struct Inquiry {
    Encoding encoding;
    Z3_solver solver;
    int64_t *steps;
    VECTOR(Demand) demands; // first the parts of the question's guard, from the innermost
    Wish *wishes;           // by unknown
} Inquiry;

Solver *solver_create(Machine *machine) {
    Solver *solver = NEW(machine->arena, Solver);
    solver->machine = machine;
    return solver;
}

void solver_destroy(Solver *solver) {
    if (solver->context)
        Z3_del_context(solver->context);
}

static bool start_z3(Solver *solver) {
    if (!solver->context && !libz3_load(solver->machine->arena)) {
        Z3_config configuration = Z3_mk_config();
        solver->context = Z3_mk_context(configuration);
        Z3_del_config(configuration);
        Z3_set_error_handler(solver->context, NULL);
    }
    return solver->context;
}

static Z3_solver new_z3_solver(Z3_context z) {
    Z3_solver solver = Z3_mk_solver_for_logic(z, Z3_mk_string_symbol(z, "QF_BV"));
    Z3_solver_inc_ref(z, solver);
    Z3_params parameters = Z3_mk_params(z);
    Z3_params_inc_ref(z, parameters);
    Z3_params_set_uint(z, parameters, Z3_mk_string_symbol(z, "rlimit"), STEP_LIMIT);
    Z3_solver_set_params(z, solver, parameters);
    Z3_params_dec_ref(z, parameters);
    return solver;
}

// A name under which the fact can be assumed, and found again in a conflict.
static Z3_ast assumable(const Inquiry *inquiry, Z3_ast fact) {
    Z3_context z = inquiry->encoding.context;
    Z3_ast name = Z3_mk_fresh_const(z, "a", Z3_mk_bool_sort(z));
    Z3_solver_assert(z, inquiry->solver, Z3_mk_implies(z, name, fact));
    return name;
}

static Z3_ast equals(const Inquiry *inquiry, Z3_ast value, int64_t number) {
    return Z3_mk_eq(inquiry->encoding.context, value, encode_number(&inquiry->encoding, number));
}

static void demand(Inquiry *inquiry, const Guard *guard, const Guard *end, bool truth) {
    Encoding *encoding = &inquiry->encoding;
    Z3_ast holds = encode_guard(encoding, guard, end);
    PUSH(encoding->arena, inquiry->demands,
         (Demand){assumable(inquiry, truth ? holds : Z3_mk_not(encoding->context, holds)), guard, end});
}

static void demand_condition(Inquiry *inquiry, Term *condition) {
    demand(inquiry, arena_copy(inquiry->encoding.arena, &(Guard){NULL, condition}, sizeof(Guard)), NULL, true);
}

static void require_two_rounds(Inquiry *inquiry, const Loop *loop) {
    Encoding *encoding = &inquiry->encoding;
    encoding->fixed_loop = loop;
    for (encoding->fixed_round = 0; encoding->fixed_round < 2; encoding->fixed_round++)
        FOR_EACH (exit, loop->exits)
            demand(inquiry, (*exit)->guard, loop->guard, false);
    encoding->fixed_loop = NULL;
}

static void require_assertions(Inquiry *inquiry, const Question *question) {
    Encoding *encoding = &inquiry->encoding;
    const Machine *machine = encoding->machine;
    Z3_context z = encoding->context;
    FOR_EACH (stop, machine->trace->events)
        if ((*stop)->kind == EVENT_STOP && (*stop)->guard &&
            (*stop == machine->run.broken_assertion ||
             !((*stop)->guard->condition->depends_on & (ON_EVENT | ON_GUESS | ON_LOOP))))
            demand(inquiry, (*stop)->guard, NULL, false);
    // The first or the last thread and block stand for all: an assertion that some break, mostly one of these does.
    for (int axis = 0, rest = question->asserter->rank; axis < 3; rest /= (int)machine->block_dim[axis++]) {
        Z3_ast size = encode_builtin(encoding, IR_BLOCK_DIM, axis),
               last = Z3_mk_bvsub(z, size, encode_number(encoding, 1));
        int64_t index = rest % machine->block_dim[axis];
        Z3_solver_assert(
            z, inquiry->solver,
            Z3_mk_eq(z, encode_builtin(encoding, IR_THREAD_INDEX, axis), index ? last : encode_number(encoding, 0)));
        size = encode_builtin(encoding, IR_GRID_DIM, axis);
        last = Z3_mk_bvsub(z, size, encode_number(encoding, 1));
        Z3_solver_assert(z, inquiry->solver,
                         Z3_mk_eq(z, encode_builtin(encoding, IR_BLOCK_INDEX, axis),
                                  question->asserter_block[axis] ? last : encode_number(encoding, 0)));
    }
    const Guard *path = machine->run.broken_assertion->guard ? machine->run.broken_assertion->guard->outer : NULL;
    // Nor does it help that this one thread goes another way.
    for (; path; path = path->outer)
        if (path->condition->depends_on & (ON_EVENT | ON_GUESS | ON_LOOP))
            demand_condition(inquiry, path->condition);
}

bool is_simple_condition(Arena *arena, Term *condition) {
    enum { MOST_OPERATIONS = 10 };
    return term_collect(arena, condition, TERM_OPERATION).count <= MOST_OPERATIONS;
}

static void pose(Inquiry *inquiry, const Question *question) {
    Encoding *encoding = &inquiry->encoding;
    const Launch *launch = encoding->machine->scenario->launch;
    for (const Guard *guard = question->guard; guard; guard = guard->outer)
        demand(inquiry, guard, guard->outer, true);
    encoding->is_other_thread = true;
    for (const Guard *guard = question->in_other_thread; guard; guard = guard->outer)
        demand(inquiry, guard, guard->outer, true);
    encoding->is_other_thread = false;
    if (question->second_round)
        require_two_rounds(inquiry, question->second_round);
    if (question->asserter)
        require_assertions(inquiry, question);
    // A host has many conditions that have nothing to do with the question.
    FOR_EACH (condition, launch->conditions)
        if (has_input_among(*condition, &encoding->freedom->inputs) && is_simple_condition(encoding->arena, *condition))
            demand_condition(inquiry, *condition);
    for (int axis = 0; axis < 3 && encoding->freedom->block_dim; axis++)
        encode_builtin(encoding, IR_BLOCK_DIM, axis);
    FOR_EACH (fact, encoding->facts)
        Z3_solver_assert(encoding->context, inquiry->solver, *fact);
}

static Wish wish_for_input(const Inquiry *inquiry, const Unknown *unknown) {
    const Encoding *encoding = &inquiry->encoding;
    Machine *machine = encoding->machine;
    const Setting *setting = find_setting(&machine->settings, unknown->term);
    Wish wish = {.present = lane_value(lanes_of(machine, unknown->term), 0),
                 .reluctance = setting ? 3 + setting->is_pinned : 2};
    wish.levels[0] = equals(inquiry, unknown->value, wish.present);
    if (unknown->term->shape.form == FORM_POINTER) {
        // Out of alignment, or else null, which turns code off.
        wish.levels[1] = equals(inquiry, unknown->value, wish.present + 4);
        wish.levels[2] = equals(inquiry, unknown->value, 0);
        wish.reluctance = 5;
    } else if (shape_is_integer(unknown->term->shape)) {
        wish.levels[1] = encode_between(encoding, unknown->value, ORDINARY_LEAST, ORDINARY_MOST);
        wish.levels[2] = encode_between(encoding, unknown->value, 1, ORDINARY_MOST << 6);
    }
    return wish;
}

static Wish wish_for(const Inquiry *inquiry, const Unknown *unknown) {
    const Encoding *encoding = &inquiry->encoding;
    const Machine *machine = encoding->machine;
    Z3_ast value = unknown->value;
    switch (unknown->kind) {
    case UNKNOWN_INPUT:
        return wish_for_input(inquiry, unknown);
    case UNKNOWN_DATUM:
        return (Wish){
            {NULL, encode_between(encoding, value, 1, 1024), encode_between(encoding, value, -1, ORDINARY_MOST << 6)},
            1};
    case UNKNOWN_ROUND:
    case UNKNOWN_BLOCK:
        return (Wish){{equals(inquiry, value, 0), encode_between(encoding, value, 0, 2),
                       encode_between(encoding, value, 0, 4096)},
                      .reluctance = unknown->kind == UNKNOWN_BLOCK};
    case UNKNOWN_THREAD:
        // Where a late thread gets in, mostly the earlier ones do too.
        return (Wish){{encode_between(encoding, value, machine->block_dim[unknown->axis] / 2, MOST_THREADS),
                       encode_between(encoding, value, 1, MOST_THREADS)},
                      .reluctance = -2};
    case UNKNOWN_BLOCK_DIM:
    case UNKNOWN_GRID_DIM: {
        int64_t present = (unknown->kind == UNKNOWN_BLOCK_DIM ? machine->block_dim : machine->grid_dim)[unknown->axis];
        return (Wish){{equals(inquiry, value, present), encode_between(encoding, value, 2, 2 * present + WARP),
                       encode_between(encoding, value, 1, ORDINARY_MOST)},
                      .present = present,
                      .reluctance = unknown->kind == UNKNOWN_BLOCK_DIM ? 4 : 1};
    }
    default:
        return (Wish){.level = WISH_LEVELS};
    }
}

static bool is_in_conflict(Z3_context z, Z3_ast_vector conflict, Z3_ast name) {
    for (unsigned i = 0; i < Z3_ast_vector_size(z, conflict); i++)
        if (Z3_is_eq_ast(z, Z3_ast_vector_get(z, conflict, i), name))
            return true;
    return false;
}

static Z3_ast present_level(const Wish *wish) {
    return wish->level < WISH_LEVELS ? wish->levels[wish->level] : NULL;
}

// Z3 counts them for the whole context.
static int64_t steps_taken(const Inquiry *inquiry) {
    Z3_context z = inquiry->encoding.context;
    Z3_stats statistics = Z3_solver_get_statistics(z, inquiry->solver);
    Z3_stats_inc_ref(z, statistics);
    int64_t steps = *inquiry->steps;
    for (unsigned i = 0; i < Z3_stats_size(z, statistics); i++)
        if (!strcmp(Z3_stats_get_key(z, statistics, i), "rlimit count") && Z3_stats_is_uint(z, statistics, i))
            steps = Z3_stats_get_uint_value(z, statistics, i);
    Z3_stats_dec_ref(z, statistics);
    return steps;
}

static Z3_lbool check(Inquiry *inquiry) {
    Encoding *encoding = &inquiry->encoding;
    VECTOR(Z3_ast) assumed = {0};
    FOR_EACH (demand, inquiry->demands)
        PUSH(encoding->arena, assumed, demand->name);
    for (size_t i = 0; inquiry->wishes && i < encoding->unknowns.count; i++)
        if (present_level(&inquiry->wishes[i]))
            PUSH(encoding->arena, assumed, present_level(&inquiry->wishes[i]));
    if (*inquiry->steps > STEPS_FOR_KERNEL)
        return Z3_L_UNDEF;
    Z3_lbool outcome =
        Z3_solver_check_assumptions(encoding->context, inquiry->solver, (unsigned)assumed.count, assumed.items);
    int64_t steps = steps_taken(inquiry);
    encoding->machine->work += WORK_PER_STEP * (steps - *inquiry->steps);
    *inquiry->steps = steps;
    return outcome;
}

// Weakens the wish in the conflict that costs least. Returns false if the conflict has none.
static bool relax(Inquiry *inquiry) {
    Z3_context z = inquiry->encoding.context;
    Z3_ast_vector conflict = Z3_solver_get_unsat_core(z, inquiry->solver);
    Z3_ast_vector_inc_ref(z, conflict);
    Wish *cheapest = NULL;
    for (size_t i = 0; i < inquiry->encoding.unknowns.count; i++) {
        Wish *wish = &inquiry->wishes[i];
        if (present_level(wish) && is_in_conflict(z, conflict, present_level(wish)) &&
            (!cheapest || 2 * wish->level + wish->reluctance < 2 * cheapest->level + cheapest->reluctance))
            cheapest = wish;
    }
    FOR_EACH (demand, inquiry->demands)
        demand->is_in_conflict = is_in_conflict(z, conflict, demand->name);
    Z3_ast_vector_dec_ref(z, conflict);
    if (cheapest)
        cheapest->level++;
    return cheapest;
}

static void take_value(Machine *machine, const Unknown *unknown, const Wish *wish, int64_t value, Scenario *scenario,
                       SettingList *settings) {
    Arena *arena = machine->arena;
    switch (unknown->kind) {
    case UNKNOWN_INPUT:
        if (value != wish->present) {
            const Setting *known = find_setting(&machine->settings, unknown->term);
            Setting setting = known ? *known : (Setting){unknown->term};
            setting.value = value;
            setting.is_unlucky = unknown->term->shape.form != FORM_POINTER && value < ORDINARY_LEAST;
            PUSH(arena, *settings, setting);
        }
        break;
    case UNKNOWN_DATUM:
    case UNKNOWN_OUTCOME:
        PUSH(arena, *settings,
             (Setting){unknown->term, value, .is_outcome = unknown->kind == UNKNOWN_OUTCOME,
                       .is_partial = unknown->kind == UNKNOWN_OUTCOME});
        break;
    case UNKNOWN_ROUND:
        if (value)
            PUSH(arena, scenario->visits, (Visit){unknown->loop, value});
        break;
    case UNKNOWN_BLOCK:
        scenario->has_chosen_block |= value != 0;
        scenario->chosen_block[unknown->axis] = value;
        break;
    case UNKNOWN_BLOCK_DIM:
    case UNKNOWN_GRID_DIM:
        (unknown->kind == UNKNOWN_BLOCK_DIM ? scenario->block_dim : scenario->grid_dim)[unknown->axis] = value;
        break;
    default:
        break;
    }
}

static void take_answer(Inquiry *inquiry, Scenario *scenario) {
    Encoding *encoding = &inquiry->encoding;
    Z3_context z = encoding->context;
    Arena *arena = encoding->machine->arena;
    Z3_model model = Z3_solver_get_model(z, inquiry->solver);
    Z3_model_inc_ref(z, model);
    SettingList settings = {0};
    memset(&scenario->visits, 0, sizeof scenario->visits);
    FOR_EACH (unknown, encoding->unknowns) {
        Z3_ast found;
        uint64_t value;
        if (Z3_model_eval(z, model, unknown->value, true, &found) && Z3_get_numeral_uint64(z, found, &value))
            take_value(encoding->machine, unknown, &inquiry->wishes[unknown - encoding->unknowns.items], (int64_t)value,
                       scenario, &settings);
    }
    Z3_model_dec_ref(z, model);
    // What the answer left alone must stay as it is, though the launch is settled anew.
    for (size_t i = 0; settings.count && i < encoding->unknowns.count; i++) {
        const Unknown *unknown = &encoding->unknowns.items[i];
        const Setting *known = unknown->term ? find_setting(&encoding->machine->settings, unknown->term) : NULL;
        if (unknown->kind == UNKNOWN_INPUT && shape_is_integer(unknown->term->shape) &&
            !find_setting(&settings, unknown->term))
            PUSH(arena, settings,
                 known ? *known
                       : (Setting){unknown->term, inquiry->wishes[i].present, .is_unlucky = scenario->shrinks > 0});
    }
    FOR_EACH (setting, scenario->settings)
        if (!find_setting(&settings, setting->term))
            PUSH(arena, settings, *setting);
    scenario->settings = settings;
}

static Answer inquire(Inquiry *inquiry, Scenario *scenario) {
    Encoding *encoding = &inquiry->encoding;
    // Z3 hardly counts the building of circuits, and uses up its steps on larger ones without an answer.
    if (encoding->adders > MOST_ADDERS)
        return ANSWER_NONE;
    encoding->machine->work += (int64_t)WORK_PER_ADDER * encoding->adders;
    Wish *wishes = NEW_ARRAY(encoding->arena, Wish, encoding->unknowns.count);
    for (size_t i = 0; i < encoding->unknowns.count; i++) {
        wishes[i] = wish_for(inquiry, &encoding->unknowns.items[i]);
        for (int level = 0; level < WISH_LEVELS; level++)
            wishes[i].levels[level] = wishes[i].levels[level] ? assumable(inquiry, wishes[i].levels[level]) : NULL;
    }
    inquiry->wishes = wishes;
    for (int relaxations = 0; relaxations < MOST_RELAXATIONS; relaxations++) {
        Z3_lbool outcome = check(inquiry);
        if (outcome == Z3_L_TRUE) {
            take_answer(inquiry, scenario);
            return ANSWER_PERHAPS;
        }
        if (outcome == Z3_L_UNDEF)
            return ANSWER_NONE;
        if (!relax(inquiry))
            return ANSWER_NEVER;
    }
    return ANSWER_NONE;
}

// Returns whether the conflict may be due to something that was held constant.
static bool free_conflict(const Inquiry *inquiry, Arena *arena, Freedom *freedom) {
    Machine *machine = inquiry->encoding.machine;
    bool has_grown = false;
    FOR_EACH (demand, inquiry->demands)
        for (const Guard *part = demand->guard; demand->is_in_conflict && part && part != demand->end;
             part = part->outer)
            has_grown |= set_free(machine, arena, freedom, part->condition);
    // The host may compute the block from these inputs too, and it must stay one that can be launched.
    for (int axis = 0; axis < 3; axis++)
        if (has_input_among(machine->scenario->launch->block[axis], &freedom->inputs))
            has_grown |= set_free(machine, arena, freedom, term_builtin(&machine->trace->terms, IR_BLOCK_DIM, 0));
    return has_grown;
}

static const Guard *innermost_in_conflict(const Inquiry *inquiry, const Guard *guard) {
    for (const Demand *demand = inquiry->demands.items; guard && !demand->is_in_conflict; demand++)
        guard = guard->outer;
    return guard;
}

static Inquiry begin_inquiry(Solver *solver, Arena *arena, const Freedom *freedom, const Question *question) {
    Inquiry inquiry = {
        {solver->machine, arena, solver->context, .freedom = freedom}, new_z3_solver(solver->context), &solver->steps};
    pose(&inquiry, question);
    return inquiry;
}

// `blockIdx.y * tile + threadIdx.y >= height` is hard with all its inputs free, and easy with `height` alone. Those of
// the innermost conditions come first. Tested by divergent-barrier/edge_of_rare_path.cu.
static bool answer_with_one_input(Solver *solver, Arena *arena, const Freedom *all, const Question *question,
                                  Scenario *scenario) {
    int tries = 0;
    FOR_EACH (input, all->input_list) {
        const Setting *known = find_setting(&solver->machine->settings, *input);
        if (!shape_is_integer((*input)->shape) || (known && known->is_pinned) || tries++ >= MOST_SINGLE_INPUTS)
            continue;
        const Launch *launch = solver->machine->scenario->launch;
        Freedom one = {.block_dim = all->block_dim && launch->block[0], .grid_dim = all->grid_dim && launch->grid[0]};
        map_put_pointer(arena, &one.inputs, *input, *input);
        Inquiry inquiry = begin_inquiry(solver, arena, &one, question);
        bool is_answered = inquiry.encoding.adders <= EASY_ADDERS && inquire(&inquiry, scenario) == ANSWER_PERHAPS;
        Z3_solver_dec_ref(solver->context, inquiry.solver);
        if (is_answered)
            return true;
    }
    return false;
}

Answer solver_ask(Solver *solver, Question *question, Scenario *scenario) {
    if (solver->steps > STEPS_FOR_KERNEL || !start_z3(solver))
        return ANSWER_NONE;
    Arena *arena = arena_create();
    Freedom freedom = {0};
    Answer answer = ANSWER_NONE;
    bool has_grown = true;
    for (int tries = 0; has_grown; tries++) {
        Inquiry inquiry = begin_inquiry(solver, arena, &freedom, question);
        if (tries >= MOST_TRIES)
            answer = ANSWER_NONE;
        else if (inquiry.encoding.adders > EASY_ADDERS &&
                 answer_with_one_input(solver, arena, &freedom, question, scenario))
            answer = ANSWER_PERHAPS;
        else
            answer = inquire(&inquiry, scenario);
        has_grown = answer == ANSWER_NEVER && free_conflict(&inquiry, arena, &freedom);
        question->impossible = answer == ANSWER_NEVER ? innermost_in_conflict(&inquiry, question->guard) : NULL;
        Z3_solver_dec_ref(solver->context, inquiry.solver);
    }
    arena_destroy(arena);
    return answer;
}
