#ifndef FERRY_CORE_OPS_SCAN_SCAN_H
#define FERRY_CORE_OPS_SCAN_SCAN_H

#include "kernels/scan/params.h"
#include "ops/reduce/reduce.h"

ferry_fold_form ferry_scan_gpu, ferry_scan_cpu;

#endif
