#include "permute.h"

static size_t count_passes(const ferry_model *model, const ferry_samples *samples, uint32_t shift)
{
    ferry_access_desc access = {.elem_bytes = samples->unit};
    size_t passes = 0;
    for (size_t sample = 0; sample < PADDING_SAMPLES; sample++) {
        for (size_t lane = 0; lane < model->lanes; lane++)
            access.offsets[lane] = ferry_padded(samples->offsets[sample][lane], shift);
        passes += ferry_banks_serve(model, &access).passes;
    }
    return passes;
}

uint32_t ferry_best_padding(const ferry_model *model, const ferry_samples *samples, uint32_t usual)
{
    static const uint32_t others[] = {NO_PADDING, 12, 11, 10, 9, 8, 7};
    uint32_t best = usual;
    size_t least_passes = count_passes(model, samples, usual);
    for (size_t i = 0; i < FERRY_COUNT(others); i++) {
        size_t passes = count_passes(model, samples, others[i]);
        if (4 * passes <= 3 * least_passes) {
            least_passes = passes;
            best = others[i];
        }
    }
    return best;
}
