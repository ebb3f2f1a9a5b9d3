// What the model may ask of the front end about code that is not in a module: that of other files and other targets.
// Each answer can cost a parse, so it is worked out only when asked for.
#pragma once

#include "analyzer/ir/ir.h"

typedef VECTOR(IrModule *) IrModuleList;

typedef struct IrOtherTarget {
    const char *name; // "sm_100a"; NULL if there is no such code
    Gap gap;
} IrOtherTarget;

struct IrSurroundings {
    // Gives a function that is only declared the body that another file has for it, if there is one.
    void (*link)(IrSurroundings *self, IrFunction *declared);
    // The modules of the other files that may call the function. Clears *is_complete if some were left out.
    IrModuleList (*callers)(IrSurroundings *self, IrFunction *callee, bool *is_complete);
    // Whether two functions, perhaps of different modules, are one to the linker.
    bool (*are_same)(IrSurroundings *self, IrFunction *first, IrFunction *second);
    // Synchronizing code in these functions that the module's target compiles away and a newer one keeps. If they
    // leave their kernel with nothing to do, any code and any target count.
    IrOtherTarget (*compiled_away)(IrSurroundings *self, const IrFunctionList *functions, bool is_idle);
};
