/* Types of numbers, as FERRY_NUMBER_ constants describe them, and conversions among them. */
#ifndef FERRY_CORE_BASE_NUMBER_H
#define FERRY_CORE_BASE_NUMBER_H

#include <ferry/host/arg.h>

/* Whether a host's type `a` can be read as a kernel's `b`: signs do not matter. */
bool ferry_numbers_agree(uint32_t a, uint32_t b);

/* Gives a FERRY_ARG_NUMBER as the first bytes of `*word`. False if the type cannot hold it. */
bool ferry_number_convert(const ferry_arg *arg, uint32_t to, uint64_t *word);

/* The value of a FERRY_ARG_NUMBER, for a message. */
void ferry_number_spell(const ferry_arg *arg, char *text, size_t capacity);

/* The nearest f16 or bf16. */
uint16_t ferry_half_bits(long double value, bool is_bf16);

#endif
