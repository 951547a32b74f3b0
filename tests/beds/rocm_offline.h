#ifndef TESTS_BEDS_ROCM_OFFLINE_H
#define TESTS_BEDS_ROCM_OFFLINE_H

extern const char *rocm_architecture;                   /* set before the first device is opened */
extern unsigned rocm_vector_spills, rocm_scalar_spills; /* of the last program that was built */

#endif
