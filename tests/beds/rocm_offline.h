#ifndef TESTS_BEDS_ROCM_OFFLINE_H
#define TESTS_BEDS_ROCM_OFFLINE_H

extern const char *rocm_architecture; /* set before the first device is opened */
extern unsigned rocm_spills;          /* vector registers, in the last program that was built */

#endif
