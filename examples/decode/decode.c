/* One decode step of a small language-model layer: RMS norm, a product with f16 weights, the
 * activation, a product with 4-bit weights, and softmax. The host checks each stage. */
#include "reference.h"

#include "decode.cl.h"
#include "decode.h.h"

enum { WIDTH = 9 * BLOCK, HIDDEN = 21 * BLOCK, TOKENS = 1000, ITEMS = 128 };

/* The same on the host and on the device. Each array is a multiple of 16 bytes, or comes last. */
typedef struct layer {
    float input[WIDTH];
    ferry_f16 gains[WIDTH], normed[WIDTH], up[HIDDEN * WIDTH];
    float hidden[HIDDEN];
    int8_t active[HIDDEN];
    uint32_t down[TOKENS * HIDDEN / 8];
    ferry_f16 down_scales[TOKENS * HIDDEN / BLOCK];
    float logits[TOKENS], chances[TOKENS], active_scales[HIDDEN / BLOCK];
} layer;

/* A group is whole runs of lanes, since ITEMS is a multiple of every width. */
#define RUN(e, name, count, ...)    \
    check(ferry_launch(             \
        (e).queue, kernel(e, name), \
        &(ferry_launch_desc){.items = {count}, .group = {ITEMS}, FERRY_ARGS(__VA_ARGS__)}))

static void decode(example e, layer *l)
{
    size_t lanes = e.info->lanes;
    RUN(e, "rms_norm", ITEMS, l->normed, l->input, l->gains, WIDTH);
    RUN(e, "product_f16", HIDDEN * lanes, l->hidden, l->up, l->normed, HIDDEN, WIDTH);
    RUN(e, "activate", HIDDEN / BLOCK, l->active, l->active_scales, l->hidden, HIDDEN / BLOCK);
    RUN(e, "product_i4", TOKENS * lanes, l->logits, l->down, l->down_scales, l->active,
        l->active_scales, TOKENS, HIDDEN);
    RUN(e, "softmax", ITEMS, l->chances, l->logits, TOKENS);
}

static void check_stages(const layer *l)
{
    check_norm(l->normed, l->input, l->gains, WIDTH);
    for (size_t i = 0; i < HIDDEN; i++) {
        check_product_f16(l->hidden, i, l->up, l->normed, WIDTH);
        double x = (double)l->hidden[i], scale = (double)l->active_scales[i / BLOCK];
        expect(fabs(l->active[i] * scale - x / (1 + exp(-x))) <= 0.501 * scale, i);
    }
    for (size_t i = 0; i < TOKENS; i++)
        check_product_i4(l->logits, i, l->down, l->down_scales, l->active, l->active_scales,
                         HIDDEN);
    check_softmax(l->chances, l->logits, TOKENS);
}

int main(void)
{
    example e = start(&(ferry_program_desc){.code = decode_cl,
                                            .name = "decode.cl",
                                            .headers = &(ferry_header){"decode.h", decode_h},
                                            .header_count = 1});
    static layer host;
    fill_floats(host.input, COUNT(host.input), 0);
    fill_halves(host.gains, COUNT(host.gains), 1 << 20);
    fill_halves(host.up, COUNT(host.up), 2 << 20);
    fill_words(host.down, COUNT(host.down), 3 << 20);
    fill_halves(host.down_scales, COUNT(host.down_scales), 4 << 20);

    layer *on_device = upload(e, &host, sizeof host);
    decode(e, on_device);
    check(ferry_copy(e.queue, &host, on_device, sizeof host));
    check(ferry_free(on_device));
    check_stages(&host);

    size_t best = 0;
    for (size_t i = 0; i < TOKENS; i++)
        best = host.chances[i] > host.chances[best] ? i : best;
    printf("The likeliest token is %zu, at %.2f.\n", best, (double)host.chances[best]);
    return finish(e);
}
