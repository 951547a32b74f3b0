/* ferry_permute. */
#include "suite.h"

typedef struct tensor {
    size_t elem;
    unsigned dims;
    size_t shape[FERRY_MAX_DIMS];
    unsigned order[FERRY_MAX_DIMS];
} tensor;

enum { PACKED = 0, GAPS = 1, FLIPS = 2, SHUFFLED = 4, BROADCAST = 8, ANY_BYTE = 16 };

typedef struct side {
    ptrdiff_t strides[FERRY_MAX_DIMS];
    size_t skew, origin, bytes;
} side;

static void shuffle(unsigned *order, unsigned dims)
{
    for (unsigned k = 0; k < dims; k++) {
        size_t other = random_below(k + 1);
        order[k] = order[other];
        order[other] = k;
    }
}

static side place(const tensor *t, bool is_dst, unsigned how)
{
    size_t unit = how & ANY_BYTE ? 1 : t->elem, step = t->elem;
    side made = {.skew = how ? random_skew(unit) : 0, .bytes = t->elem};
    unsigned nesting[FERRY_MAX_DIMS] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (how & SHUFFLED)
        shuffle(nesting, t->dims);
    for (unsigned i = t->dims; i-- > 0;) {
        unsigned axis = nesting[i];
        size_t count = t->shape[is_dst ? t->order[axis] : axis];
        if (how & BROADCAST && !is_dst && random_below(3) == 0)
            continue;
        if (how & GAPS && random_below(t->dims) == 0)
            step += random_between(1, step < 64 ? 3 : 40) * unit;
        bool is_flipped = how & FLIPS && random_below(2);
        made.strides[axis] = is_flipped ? -(ptrdiff_t)step : (ptrdiff_t)step;
        made.origin += is_flipped ? (count - 1) * step : 0;
        made.bytes += (count - 1) * step;
        step *= count;
    }
    return made;
}

static void permute_on_host(const tensor *t, uint8_t *dst, const side *to, const uint8_t *src,
                            const side *from)
{
    size_t index[FERRY_MAX_DIMS] = {0};
    for (unsigned carried = 0; carried <= t->dims;) {
        ptrdiff_t dst_at = 0, src_at = 0;
        for (unsigned k = 0; k < t->dims; k++) {
            dst_at += (ptrdiff_t)index[t->order[k]] * to->strides[k];
            src_at += (ptrdiff_t)index[k] * from->strides[k];
        }
        memcpy(dst + dst_at, src + src_at, t->elem);
        for (carried = 0; carried < t->dims && ++index[carried] == t->shape[carried]; carried++)
            index[carried] = 0;
        carried += carried == t->dims;
    }
}

static void check_sides(const tensor *t, side to, side from, bool by_default)
{
    char axes[FERRY_MAX_DIMS * 100] = "";
    for (size_t k = 0, used = 0; k < t->dims; k++)
        used +=
            (size_t)snprintf(axes + used, sizeof axes - used, " [%zu, order %u, dst %td, src %td]",
                             t->shape[k], t->order[k], to.strides[k], from.strides[k]);
    begin_case("%zu bytes each; dst +%zu, src +%zu;%s", t->elem, to.skew, from.skew, axes);
    region dst = region_create(to.bytes, to.skew), src = region_input(from.bytes, from.skew);
    region_upload(src);
    assert_ok(ferry_permute(
        queue, &(ferry_permute_desc){.dst = dst.device + to.origin,
                                     .src = src.device + from.origin,
                                     .elem_bytes = t->elem,
                                     .dims = t->dims,
                                     .shape = t->shape,
                                     .order = t->order,
                                     .dst_strides = by_default ? NULL : to.strides,
                                     .src_strides = by_default ? NULL : from.strides}));
    permute_on_host(t, dst.host + to.origin, &to, src.host + from.origin, &from);
    region_verify(dst);
}

static void check_placed(tensor t, unsigned how)
{
    check_sides(&t, place(&t, true, random_below(2) ? how : PACKED), place(&t, false, how),
                how == PACKED);
}

/* Each element size is a kernel of its own on a CPU, so the lower levels have few. */
static size_t random_elem(void)
{
    static const size_t sizes[] = {4, 1, 3, 8, 2, 16, 12, 7, 5, 6, 9, 10, 11, 13, 14, 15};
    return sizes[random_below(is_thorough() ? COUNT_OF(sizes) : by_level(1, 3, 3))];
}

/* Up to `bytes`, with axes of any proportions, which are often round. */
static tensor random_tensor(size_t bytes)
{
    tensor t = {.elem = random_elem(), .dims = (unsigned)random_between(1, FERRY_MAX_DIMS)};
    shuffle(t.order, t.dims);
    size_t elements = 1;
    for (unsigned k = 0; k < t.dims; k++)
        t.shape[k] = 1;
    for (;;) {
        size_t *side_of = &t.shape[random_below(t.dims)], others = elements / *side_of;
        size_t grown = *side_of * random_between(2, 4) - (random_below(3) == 0);
        if (others * grown * t.elem > bytes)
            return t;
        *side_of = grown;
        elements = others * grown;
    }
}

static void check_random(unsigned how)
{
    for (size_t i = 0; i < by_level(3, is_thorough() ? 100 : 25, 600); i++)
        check_placed(random_tensor(random_between(1, by_level(12000, 300000, 1000000))), how);
}

TEST(of_packed_arrays)
{
    check_random(PACKED);
}

TEST(of_slices)
{
    check_random(GAPS);
}

TEST(of_flips_and_broadcasts)
{
    check_random(FLIPS | BROADCAST);
}

TEST(with_any_strides_at_any_byte)
{
    check_random(GAPS | FLIPS | SHUFFLED | BROADCAST | ANY_BYTE);
}

TEST(of_long_runs)
{
    static const size_t lengths[] = {643, 128, 32, 700, 20011, 40000};
    for (size_t i = 0; i < by_level(1, COUNT_OF(lengths), COUNT_OF(lengths)); i++)
        for (size_t elem = 1; elem <= 4; elem += 3) {
            size_t planes = 1 + by_level(1000, 30000, 300000) / lengths[i] / elem;
            tensor t = {elem, 3, {planes, 3, lengths[i]}, {1, 0, 2}};
            check_placed(t, PACKED);
            check_placed(t, GAPS | ANY_BYTE);
        }
}

TEST(of_matrices_along_several_axes)
{
    static const tensor tensors[] = {{4, 4, {2, 2, 45, 47}, {1, 0, 3, 2}},
                                     {4, 4, {130, 2, 3, 131}, {3, 2, 1, 0}},
                                     {1, 5, {2, 3, 2, 3001, 3}, {2, 1, 0, 4, 3}},
                                     {4, 8, {2, 2, 2, 2, 2, 2, 5, 500}, {5, 4, 3, 2, 1, 0, 7, 6}}};
    for (size_t i = 0; i < by_level(1, COUNT_OF(tensors), COUNT_OF(tensors)); i++) {
        const tensor *t = &tensors[i];
        check_placed(*t, PACKED);
        side from = place(t, false, PACKED);
        from.origin = (t->shape[1] - 1) * (size_t)from.strides[1];
        from.strides[1] *= -1;
        check_sides(t, place(t, true, PACKED), from, false);
        for (size_t n = 0; n < by_level(0, 4, 20); n++)
            check_placed(*t, GAPS | BROADCAST);
    }
}

/* The tiles of these are padded as the device's model advises. */
TEST(of_large_arrays_with_short_axes)
{
    skip_unless(is_thorough(), "the large level");
    check_placed((tensor){1, 5, {32, 32, 16, 32, 32}, {4, 2, 0, 3, 1}}, PACKED);
    check_placed((tensor){4, 8, {7, 7, 7, 7, 7, 7, 7, 7}, {7, 6, 5, 4, 3, 2, 1, 0}}, PACKED);
}

TEST(of_one_element_or_none)
{
    check_placed((tensor){.elem = 4}, PACKED);
    check_placed((tensor){4, 3, {1, 1, 1}, {2, 0, 1}}, GAPS | FLIPS);
    assert_ok(ferry_permute(
        queue,
        &(ferry_permute_desc){.elem_bytes = 4, .dims = 3, .shape = (size_t[]){SIZE_MAX, 7, 0}}));
}

TEST(from_one_half_of_an_image_to_the_other)
{
    enum { ROWS = 9, HALF = 64 };
    region image = region_create(ROWS * 2 * HALF * sizeof(uint32_t), 0);
    ptrdiff_t pitch = 2 * HALF * sizeof(uint32_t);
    assert_ok(ferry_permute(queue, &(ferry_permute_desc){.dst = image.device + pitch - 4,
                                                         .src = image.device,
                                                         .elem_bytes = 4,
                                                         .dims = 2,
                                                         .shape = (size_t[]){ROWS, HALF},
                                                         .dst_strides = (ptrdiff_t[]){pitch, -4},
                                                         .src_strides = (ptrdiff_t[]){pitch, 4}}));
    for (ptrdiff_t y = 0; y < ROWS; y++)
        for (ptrdiff_t x = 0; x < HALF; x++)
            memcpy(image.host + (y + 1) * pitch - 4 * (x + 1), image.host + y * pitch + 4 * x, 4);
    region_verify(image);
}
