// What people are told about kernels that were not analysed in full: on the terminal, in JSON and on the web page.
#pragma once

#include "reports/finding.h"

typedef struct CauseInfo {
    const char *name;  // public, and stored in the database: never change one
    const char *title; // completes "3 kernels with ..."
    const char *hint;
} CauseInfo;

const char *cause_name(Cause cause);
// "" for a kernel that was analysed in full.
const char *cause_name_of(const KernelCoverage *kernel);
// CAUSE_NONE for a name that no cause has.
Cause cause_named(const char *name);

typedef struct CauseGroup {
    const CauseInfo *info;
    CoverageList kernels;
} CauseGroup;

typedef VECTOR(CauseGroup) CauseGroupList;

// The incomplete kernels, the commonest cause first. Within a group they keep their order.
CauseGroupList cause_groups(Arena *arena, const CoverageList *kernels);
