/* The names and types of kernels' parameters, as portable source declares them. */
#ifndef FERRY_CORE_PROGRAM_SOURCE_PARAMETERS_H
#define FERRY_CORE_PROGRAM_SOURCE_PARAMETERS_H

#include "backend/binary.h"
#include "outline.h"

/* What the name of one of the layer's types tells. */
ferry_type_facts ferry_library_type(const char *name);

/* A type of number so far, which is 0 at first, with one more of its keywords. */
uint32_t ferry_number_with(uint32_t number, const char *keyword);

/* Adds each kernel to `declared`, with only its name and its details. */
void ferry_parameters_read(ferry_outline *outline, ferry_binary *declared);

/* Adds those details to what a compiler told of the same kernels. */
ferry_status ferry_parameters_apply(const ferry_binary *declared, ferry_binary *compiled);

#endif
