/* Operators that do not commute, and in which every element matters. Each adds its words, and adds
 * a's first times b's second to the third, as unitriangular matrices multiply. Zeros are the
 * identity. */
#include "fold.h"

#define ON_STRUCT(word, count)                                                    \
    {                                                                             \
        "typedef struct { " #word " at[" #count "]; } matrix;\n"                  \
        "static inline matrix product(matrix a, matrix b) {\n"                    \
        "    a.at[2] += a.at[0] * b.at[1];\n"                                     \
        "    for (int n = 0; n < " #count "; n++) a.at[n] += b.at[n];\n"          \
        "    return a;\n"                                                         \
        "}",                                                                      \
            "matrix", (count) * sizeof(word), "{{0}}", .combine = "product(a, b)" \
    }

static const ferry_operator of_bytes = ON_STRUCT(uint8_t, 3), of_triples = ON_STRUCT(uint32_t, 3),
                            of_largest = ON_STRUCT(uint64_t, 8);

static const ferry_operator of_numbers = {
    "#define ADD(a, b) ((((a) & 0x7f7f7f7fU) + ((b) & 0x7f7f7f7fU)) ^ (((a) ^ (b)) & 0x80808080U))",
    .identity = "0", .combine = "ADD(ADD(a, b), (a * (b >> 8) & 255) << 16)"};

const fold custom_number = {FERRY_U32, FERRY_U32, .custom = &of_numbers, .word = FERRY_U8};
const fold custom_bytes = {.custom = &of_bytes, .word = FERRY_U8};
const fold custom_triple = {.custom = &of_triples, .word = FERRY_U32};
const fold custom_largest = {.custom = &of_largest, .word = FERRY_U64};

void combine_on_host(fold how, void *total, const void *value)
{
    uint64_t product = load_integer(how.word, total, 0) * load_integer(how.word, value, 1);
    for (size_t n = 0; n < src_bytes(how) / ferry_type_bytes(how.word); n++)
        store_integer(how.word, total, n,
                      load_integer(how.word, total, n) + load_integer(how.word, value, n) +
                          (n == 2 ? product : 0));
}
