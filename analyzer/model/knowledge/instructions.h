// What each instruction of PTX ISA 9.1 means to the model.
#pragma once

// Each family has a handler in trace/ptx. The comments say what `detail` is.
typedef enum InstructionFamily {
    PTX_UNMODELLED, // makes its kernel partial
    PTX_INERT,      // orders no threads, and touches no data
    PTX_DATA,       // computes a number that is not followed
    PTX_GUESS,      // computes a number that is not followed, and that may decide an address or a branch
    // Values.
    PTX_MOVE,
    PTX_CONVERT,
    PTX_SELECT,
    PTX_COMPARE,
    PTX_INTEGER,   // an IntegerFunction; on floating-point types, data
    PTX_OPERATION, // an Operation, likewise
    PTX_ELECT,
    PTX_MAP_ADDRESS,
    PTX_RANK_OF_ADDRESS,
    // Control.
    PTX_JUMP,
    PTX_STOP,
    // Ordinary accesses.
    PTX_ACCESS,        // an EventKind
    PTX_MATRIX_ACCESS, // an EventKind
    PTX_OVERWRITE,     // the size, or 0 if an operand gives it
    PTX_TENSOR_MAP_COPY,
    // Synchronization.
    PTX_EVENT, // an EventKind that takes no operands
    PTX_FENCE, // an Action
    PTX_PROXY_FENCE,
    PTX_BARRIER,
    PTX_CLUSTER_ARRIVE,
    PTX_MBARRIER,     // an Action
    PTX_ARRIVE_AFTER, // an Engine
    PTX_SHUFFLE,
    PTX_COLLECTIVE, // an Action, unless a qualifier gives it
    // Asynchronous work.
    PTX_COMMIT,     // an Engine
    PTX_WAIT_GROUP, // an Engine
    PTX_WAIT_ALL,   // an Engine
    PTX_COPY,
    PTX_BULK_COPY,
    PTX_REMOTE_STORE,
    PTX_CANCEL_CLUSTER,
    PTX_WGMMA,
    PTX_TENSOR_ALLOCATE,
    PTX_TENSOR_FREE,
    PTX_TENSOR_TRANSFER, // an Engine
    PTX_TENSOR_COPY,
    PTX_TENSOR_SHIFT,
    PTX_TENSOR_MULTIPLY,
    PTX_FAMILY_COUNT,
} InstructionFamily;

typedef enum IntegerFunction {
    INTEGER_SUM,
    INTEGER_DIFFERENCE,
    INTEGER_PRODUCT,
    INTEGER_PRODUCT_SUM,
    INTEGER_DISTANCE_SUM,
    INTEGER_DOT_PRODUCT,
    INTEGER_NEGATION,
    INTEGER_COMPLEMENT,
    INTEGER_HIGHEST_BIT,
    INTEGER_NTH_BIT,
    INTEGER_EXTRACT_FIELD,
    INTEGER_INSERT_FIELD,
    INTEGER_EXTEND,
    INTEGER_MASK,
    INTEGER_LOOKUP_LOGIC,
    INTEGER_FUNNEL_SHIFT,
    INTEGER_PERMUTE,
} IntegerFunction;

typedef struct Instruction {
    const char *name; // the leading parts of the opcode
    InstructionFamily family;
    int detail;
} Instruction;

// An opcode that the table lacks is PTX_UNMODELLED.
const Instruction *instruction_of(const char *opcode);
