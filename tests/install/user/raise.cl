#include "step.h"

FERRY_KERNEL void raise(FERRY_GLOBAL char *letter)
{
    *letter += STEP;
}
