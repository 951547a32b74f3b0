/* Faults that need no help from the kernel to be found. */
FERRY_KERNEL void copy_byte(FERRY_GLOBAL uint8_t *out, FERRY_GLOBAL const uint8_t *in, int64_t at)
{
    out[at] = in[at];
}

FERRY_KERNEL void take_pair(ferry_u32x4 pair)
{
}

typedef struct holder {
    FERRY_GLOBAL uint32_t *word;
} holder;

FERRY_KERNEL void follow(FERRY_GLOBAL const holder *from, uint32_t amount)
{
    if (ferry_global_id(0) == 0)
        *from->word += amount;
}
