/* Kernels whose parameters have each kind of type. */
typedef float real;
typedef enum mode { ADD, SUBTRACT } mode;

FERRY_KERNEL void scale(FERRY_GLOBAL real *x, real a, size_t n)
{
    if (ferry_global_id(0) < n)
        x[ferry_global_id(0)] *= a;
}

FERRY_KERNEL void integers(FERRY_GLOBAL int64_t *out, int8_t i8, unsigned char u8, short int i16,
                           uint16_t u16, int i32, unsigned u32, long long i64, uint64_t u64,
                           mode how)
{
    const int64_t all[] = {i8, u8, i16, u16, i32, u32, i64, (int64_t)u64, how};
    for (int i = 0; i < 9; i++)
        out[i] = all[i];
}

FERRY_KERNEL void others(FERRY_GLOBAL const uint8_t *bytes, FERRY_GLOBAL ferry_f32x4 *vectors,
                         ferry_f32x2 pair)
{
}

/* It cannot be told a bound. */
FERRY_KERNEL void count_items(FERRY_GLOBAL uint32_t *count, float unused)
{
    ferry_atomic_add(count, 1U);
}

#ifdef FERRY_HAS_IMAGES
FERRY_KERNEL void two_images(ferry_image_out to, ferry_image_in from, ferry_image_in again)
{
    ferry_image_write_u32(to, 0, 0, ferry_image_read_u32(from, 0, 0));
}
#endif
