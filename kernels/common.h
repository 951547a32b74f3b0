/* What the algorithms' kernels share. */
#ifndef FERRY_KERNELS_COMMON_H
#define FERRY_KERNELS_COMMON_H

/* A range arrives as its allocation and an offset, and RANGE gives its address. */
#define RANGE_OUT(name) ferry_global_bytes name##_base, uint64_t name##_offset
#define RANGE_IN(name) ferry_global_const_bytes name##_base, uint64_t name##_offset
#define RANGE(name) (name##_base + name##_offset)

/* Work of more groups than a device takes at once is several launches. GROUP counts through all. */
#define FIRST_GROUP uint32_t first_group
#define GROUP (first_group + (uint32_t)ferry_group_id(0))

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* The unsigned type of 1, 2, 4, 8 or 16 bytes. */
#define BITS_OF(bytes) JOIN(bits_, bytes)
typedef uint8_t bits_1;
typedef uint16_t bits_2;
typedef uint32_t bits_4;
typedef ferry_u32x2 bits_8;
typedef ferry_u32x4 bits_16;

/* Between an array of words and local memory, in the widest accesses that `bytes` allows. The
 * address is aligned to match, and `bytes` is a constant. */
FERRY_INLINE void load_words(uint32_t *words, ferry_local_const_bytes from, uint32_t bytes)
{
    FERRY_UNROLL
    for (uint32_t w = 0; 4 * w < bytes; w += bytes % 16 == 0 ? 4 : bytes % 8 == 0 ? 2 : 1) {
        if (bytes % 16 == 0) {
            ferry_split_u32x4(words + w, ferry_load_local(ferry_u32x4, from + 4 * w));
        } else if (bytes % 8 == 0) {
            ferry_u32x2 pair = ferry_load_local(ferry_u32x2, from + 4 * w);
            words[w] = pair.x;
            words[w + 1] = pair.y;
        } else if (bytes % 4 == 0) {
            words[w] = ferry_load_local(uint32_t, from + 4 * w);
        } else {
            words[w] = bytes == 2 ? ferry_load_local(uint16_t, from) : *from;
        }
    }
}

FERRY_INLINE void store_words(ferry_local_bytes to, const uint32_t *words, uint32_t bytes)
{
    FERRY_UNROLL
    for (uint32_t w = 0; 4 * w < bytes; w += bytes % 16 == 0 ? 4 : bytes % 8 == 0 ? 2 : 1) {
        if (bytes % 16 == 0)
            ferry_store_local(ferry_u32x4, to + 4 * w, ferry_join_u32x4(words + w));
        else if (bytes % 8 == 0)
            ferry_store_local(ferry_u32x2, to + 4 * w, ferry_make_u32x2(words[w], words[w + 1]));
        else if (bytes % 4 == 0)
            ferry_store_local(uint32_t, to + 4 * w, words[w]);
        else if (bytes == 2)
            ferry_store_local(uint16_t, to, (uint16_t)words[w]);
        else
            *to = (uint8_t)words[w];
    }
}

/* The same into global memory, for a power of two up to 16. */
FERRY_INLINE void store_global_words(ferry_global_bytes to, const uint32_t *words, uint32_t bytes)
{
    if (bytes == 16)
        ferry_store(ferry_u32x4, to, ferry_join_u32x4(words));
    else if (bytes == 8)
        ferry_store(ferry_u32x2, to, ferry_make_u32x2(words[0], words[1]));
    else if (bytes == 4)
        ferry_store(uint32_t, to, words[0]);
    else if (bytes == 2)
        ferry_store(uint16_t, to, (uint16_t)words[0]);
    else
        *to = (uint8_t)words[0];
}

/* Element `index` of 1, 2, 4 or 8 bytes in an array of words. */
FERRY_INLINE uint64_t get_bits(const uint32_t *words, uint32_t index, uint32_t bytes)
{
    if (bytes == 1)
        return ferry_pick_bytes(words[index / 4], 0, 0x4440 + index % 4);
    if (bytes == 2)
        return ferry_pick_bytes(words[index / 2], 0, index % 2 ? 0x4432 : 0x4410);
    return bytes == 4 ? words[index] : (uint64_t)words[2 * index + 1] << 32 | words[2 * index];
}

/* Sets it from the low bytes of `bits`. The elements of a word are set in rising order. */
FERRY_INLINE void set_bits(uint32_t *words, uint32_t index, uint32_t bytes, uint64_t bits)
{
    uint32_t w = index * bytes / 4, byte = index * bytes % 4, low = (uint32_t)bits;
    if (byte == 0)
        words[w] = low;
    else
        words[w] = ferry_pick_bytes(words[w], low,
                                    byte == 1   ? 0x3240
                                    : byte == 2 ? 0x5410
                                                : 0x4210);
    if (bytes == 8)
        words[w + 1] = (uint32_t)(bits >> 32);
}

/* Exact for n below 2^18, at a fraction of the cost of dividing integers. */
FERRY_INLINE uint32_t small_quotient(uint32_t n, uint32_t divisor)
{
    return (uint32_t)ferry_fast_divide((float)n + 0.5F, divisor);
}

/* These kernels have one-dimensional groups. */
#define RANK ((uint32_t)ferry_local_id(0))
#define ITEMS ((uint32_t)ferry_group_size(0))

#endif
