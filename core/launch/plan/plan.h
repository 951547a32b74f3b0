/* What the planner's files share. */
#ifndef FERRY_CORE_LAUNCH_PLAN_PLAN_H
#define FERRY_CORE_LAUNCH_PLAN_PLAN_H

#include <ferry/host/plan.h>
#include <string.h>

#include "base/error.h"

#define FERRY_REQUIRE_RESULT(out)      \
    do {                               \
        FERRY_REQUIRE(out);            \
        memset(out, 0, sizeof *(out)); \
    } while (0)

static inline const char *ferry_model_label(const ferry_model *model)
{
    return model->name ? model->name : "the model";
}

/* The model has banks, and an access can have that size (banks.c). */
ferry_status ferry_banks_check(const ferry_model *model, size_t elem_bytes);

ferry_access_plan ferry_banks_serve(const ferry_model *model, const ferry_access_desc *access);

/* The largest local argument that fits beside `used` bytes (budget.c). */
size_t ferry_budget_spare(size_t limit, size_t used);

#endif
