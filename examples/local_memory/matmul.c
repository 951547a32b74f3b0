/* A double-buffered matrix product on the begin/wait pair. bench/native times the same kernel. */
#include "matmul.h"
#include "example.h"

#include "matmul.cl.h"
#include "matmul.h.h"

enum { M = TILE, N = 2 * TILE, K = 3 * DEPTH };

/* Small whole numbers, whose sums of products are exact in any order. */
static void fill(float *values, size_t count, size_t seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(scrambled(seed + i) >> 28) - 8;
}

int main(void)
{
    example e = start(&(ferry_program_desc){.code = matmul_cl,
                                            .name = "matmul.cl",
                                            .headers = &(ferry_header){"matmul.h", matmul_h},
                                            .header_count = 1});
    static float a[M * K], b[K * N], c[M * N];
    fill(a, COUNT(a), 0);
    fill(b, COUNT(b), COUNT(a));
    void *memories[] = {device_memory(e.device, sizeof c), upload(e, a, sizeof a),
                        upload(e, b, sizeof b)};

    /* The mistake: a count that was worked out as a float. */
    ferry_arg args[] = {FERRY_ARG(memories[0]), FERRY_ARG(memories[1]),
                        FERRY_ARG(memories[2]), FERRY_ARG(2.0 * TILE),
                        FERRY_ARG(K),           ferry_arg_local(sizeof(float[2][2][SLICE]))};
    const ferry_launch_desc desc = {.dims = 2,
                                    .items = {N / TILE * (size_t)SIDE, M / TILE * (size_t)SIDE},
                                    .group = {SIDE, SIDE},
                                    .args = args,
                                    .arg_count = COUNT(args)};
    show_refusal(ferry_launch(e.queue, kernel(e, "matmul"), &desc));
    args[3] = FERRY_ARG(N);
    check(ferry_launch(e.queue, kernel(e, "matmul"), &desc));

    check(ferry_copy(e.queue, c, memories[0], sizeof c));
    for (size_t i = 0; i < COUNT(c); i++) {
        float sum = 0;
        for (size_t d = 0; d < K; d++)
            sum += a[i / N * K + d] * b[d * N + i % N];
        expect(c[i] == sum, i);
    }
    for (size_t i = 0; i < COUNT(memories); i++)
        check(ferry_free(memories[i]));
    return finish(e);
}
