/* Wide accesses. Memory is fastest in 16-byte pieces, several in flight for each item.
 *
 * The types are ferry_u32x2, ferry_u32x4, ferry_f32x2, ferry_f32x4 and, with FERRY_HAS_F64,
 * ferry_f64x2. Each is aligned to its size, has the fields x, y, z and w as far as it goes, and is
 * made by ferry_make_u32x4(x, y, z, w) and the like. They have no operators.
 *
 * Each of these is described where it is defined:
 *   ferry_global_bytes, ferry_global_const_bytes, ferry_local_bytes, ferry_local_const_bytes
 *   ferry_load(T, global), ferry_store(T, global, value), ferry_load_local, ferry_store_local
 *   ferry_load16_unaligned(global), ferry_load16_unaligned_local(local), ferry_store16_part
 *   ferry_skew(global, align), ferry_skew_local(local, align)
 *   ferry_split_u32x4, ferry_join_u32x4, ferry_funnel_shift, ferry_pick_bytes
 *
 * A fetch is one item's copy from global to local memory, which may run in the background:
 *   ferry_fetch16(local, global), ferry_fetch4(local, global)   both ends aligned to the size
 *   ferry_fetch16_wide(local, global)   also asks the cache for the 256 bytes around it, which
 *                        speeds up rows that the next tile continues
 *   ferry_fetch_wait()   this item's fetches have landed; the others see them after a barrier
 *
 * ferry_prefetch(global) hints that a byte of an allocation will soon be used. It also speeds up a
 * later store to a part of the 32 bytes around it, which the memory must read first. */
#ifndef FERRY_DEVICE_VECTOR_H
#define FERRY_DEVICE_VECTOR_H

/* Pointers to bytes. */
typedef FERRY_GLOBAL uint8_t *ferry_global_bytes;
typedef FERRY_GLOBAL const uint8_t *ferry_global_const_bytes;
typedef FERRY_LOCAL_PTR(uint8_t) ferry_local_bytes;
typedef FERRY_LOCAL_PTR(const uint8_t) ferry_local_const_bytes;

/* One access of `type` through a pointer of any type that is aligned for it. */
#define ferry_load(type, from) (*(FERRY_GLOBAL const type *)(from))
#define ferry_store(type, to, value) (*(FERRY_GLOBAL type *)(to) = (value))
#define ferry_load_local(type, from) (*(FERRY_LOCAL_PTR(const type))(from))
#define ferry_store_local(type, to, value) (*(FERRY_LOCAL_PTR(type))(to) = (value))

/* How far a pointer is past a multiple of `align`, a power of two. */
#define ferry_skew(from, align) ((uint32_t)(uintptr_t)(from) & ((align)-1U))
#define ferry_skew_local(from, align) (ferry_local_address(from) & ((align)-1U))

#ifndef FERRY_HAS_ASYNC_FETCH
#define ferry_fetch16(to, from) ferry_store_local(ferry_u32x4, to, ferry_load(ferry_u32x4, from))
#define ferry_fetch16_wide(to, from) ferry_fetch16(to, from)
#define ferry_fetch4(to, from) ferry_store_local(uint32_t, to, ferry_load(uint32_t, from))
#define ferry_fetch_wait() ((void)0)
#endif

#ifndef FERRY_HAS_PREFETCH
#define ferry_prefetch(from) ((void)(from))
#endif

#ifndef FERRY_HAS_BYTE_OPS
/* The low word of high:low >> bits, for bits below 32. */
FERRY_INLINE uint32_t ferry_funnel_shift(uint32_t low, uint32_t high, uint32_t bits)
{
    return (uint32_t)(((uint64_t)high << 32 | low) >> bits);
}

/* Four of the eight bytes of high:low. Each hex digit of `picks`, from 0 to 7, names one. */
FERRY_INLINE uint32_t ferry_pick_bytes(uint32_t low, uint32_t high, uint32_t picks)
{
    uint32_t word = 0;
    FERRY_UNROLL
    for (uint32_t b = 0; b < 4; b++) {
        uint32_t pick = picks >> 4 * b & 7;
        word |= ((pick < 4 ? low : high) >> 8 * (pick & 3) & 255) << 8 * b;
    }
    return word;
}
#endif

/* A vector's words as an array, which stays in registers while every index is a constant. */
FERRY_INLINE void ferry_split_u32x4(uint32_t *words, ferry_u32x4 vector)
{
    words[0] = vector.x;
    words[1] = vector.y;
    words[2] = vector.z;
    words[3] = vector.w;
}

FERRY_INLINE ferry_u32x4 ferry_join_u32x4(const uint32_t *words)
{
    return ferry_make_u32x4(words[0], words[1], words[2], words[3]);
}

#ifdef FERRY_HAS_UNALIGNED_LOAD
typedef struct __attribute__((packed)) ferry_unaligned16 {
    ferry_u32x4 vector;
} ferry_unaligned16;

#define FERRY_DEFINE_LOAD16_UNALIGNED(name, bytes_type, load, skew_of) \
    FERRY_INLINE ferry_u32x4 name(bytes_type from)                     \
    {                                                                  \
        return load(ferry_unaligned16, from).vector;                   \
    }
#else
#define FERRY_DEFINE_LOAD16_UNALIGNED(name, bytes_type, load, skew_of)                           \
    FERRY_INLINE ferry_u32x4 name(bytes_type from)                                               \
    {                                                                                            \
        uint32_t skew = skew_of(from, 4), bits = 8 * skew;                                       \
        bytes_type at = from - skew;                                                             \
        uint32_t a = load(uint32_t, at), b = load(uint32_t, at + 4), c = load(uint32_t, at + 8); \
        uint32_t d = load(uint32_t, at + 12), e = load(uint32_t, at + (skew ? 16 : 12));         \
        return ferry_make_u32x4(ferry_funnel_shift(a, b, bits), ferry_funnel_shift(b, c, bits),  \
                                ferry_funnel_shift(c, d, bits), ferry_funnel_shift(d, e, bits)); \
    }
#endif

/* 16 bytes from any address. These may read the whole words that the bytes lie in, so up to 3 bytes
 * on each side must be readable. */
FERRY_DEFINE_LOAD16_UNALIGNED(ferry_load16_unaligned, ferry_global_const_bytes, ferry_load,
                              ferry_skew)
FERRY_DEFINE_LOAD16_UNALIGNED(ferry_load16_unaligned_local, ferry_local_const_bytes,
                              ferry_load_local, ferry_skew_local)

/* Stores bytes [first, end) of the vector at those offsets from `to`, which is aligned to 16. */
FERRY_INLINE void ferry_store16_part(ferry_global_bytes to, ferry_u32x4 vector, uint32_t first,
                                     uint32_t end)
{
    uint32_t words[4];
    ferry_split_u32x4(words, vector);
    FERRY_UNROLL
    for (uint32_t w = 0; w < 4; w++) {
        if (first <= 4 * w && 4 * w + 4 <= end) {
            ferry_store(uint32_t, to + 4 * w, words[w]);
        } else if ((first | end) & 3) {
            FERRY_UNROLL
            for (uint32_t b = 0; b < 4; b++)
                if (first <= 4 * w + b && 4 * w + b < end)
                    to[4 * w + b] = (uint8_t)(words[w] >> 8 * b);
        }
    }
}

#endif
