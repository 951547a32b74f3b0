/* The built-in functions that a translated module may call and PoCL 3.1 lacks. */
#define OVERLOADED __attribute__((overloadable))

/* SPIR-V's integers have no sign, so every integer write comes back as this one. PoCL goes by the
 * image's format anyway. */
OVERLOADED void write_imagei(write_only image2d_array_t image, int4 at, int4 color)
{
    write_imageui(image, at, as_uint4(color));
}

OVERLOADED void mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Sub-groups, as far as block reads need them: an item can fetch its own share of a block without
 * the others. A read that the specification leaves undefined faults. */
#define LANES 16

static uint item_rank(void)
{
    return get_local_id(0) +
           get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

static uint group_items(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

OVERLOADED uint get_max_sub_group_size(void)
{
    return LANES;
}

OVERLOADED uint get_num_sub_groups(void)
{
    return (group_items() + LANES - 1) / LANES;
}

OVERLOADED uint get_sub_group_id(void)
{
    return item_rank() / LANES;
}

OVERLOADED uint get_sub_group_local_id(void)
{
    return item_rank() % LANES;
}

OVERLOADED uint4 intel_sub_group_block_read4(const __global uint *block)
{
    bool is_whole = (item_rank() | (LANES - 1)) < group_items();
    const __global uint *mine = block + item_rank() % LANES;
    if (!is_whole || (ulong)block % 4)
        mine = (const __global uint *)64;
    return (uint4)(mine[0], mine[LANES], mine[2 * LANES], mine[3 * LANES]);
}
