/* What the decode step's kernels and its host share. */
#ifndef EXAMPLES_DECODE_H
#define EXAMPLES_DECODE_H

/* Quantised values come in blocks of BLOCK, which share a scale. A block of weights is four words.
 * In word k, the bytes' low halves are values 8 k to 8 k + 3, and the high halves the next four.
 * Each is stored as its value plus ZERO_WEIGHT. */
enum { BLOCK = 32, ZERO_WEIGHT = 8, MOST_ROW_ITEMS = 1024 };

/* A lane asks for this many pieces of its row before it uses the first. */
enum { IN_FLIGHT = 4 };

#define NORM_EPSILON 1e-5F

#endif
