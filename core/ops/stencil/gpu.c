#include <string.h>

#include "ops/copies/copies.h"
#include "stencil.h"

/* Room for any weights. A pass passes only its own. */
typedef STENCIL_PARAMS(double, FERRY_MAX_RADIUS) stencil_params;

enum {
    /* Up to this pitch, whole rows are staged as one range. Unaligned rows of a small radius have
     * the second limit, or as u8 or u16 past the light radius the third. */
    NARROW_BYTES = 128,
    UNALIGNED_NARROW_BYTES = 1024,
    SMALL_NARROW_BYTES = 256,
    LEAST_STRIP_ROWS = 4,  /* of a wide image: 0.71 for 5 rows of u8; 0.64 at 6 */
    LEAST_LOW_ROWS = 3,    /* between this and the next, an image is low */
    LOW_COLUMN_BYTES = 64, /* 0.91 for 5 rows of f64, radius 3; 0.52 at 0 */
    FEW_ROWS = 5,          /* up to this, a block is one row */
    WIDE_FEW_ROWS = 7,     /* the same past the small radii */
};

/* The first limit past the small radii, in elements. Strips are that good only with the weights in
 * NVIDIA's constant bank: 0.37 for 21 columns of f64, radius 5; 0.31 at 16. */
static const size_t wide_narrow_cols[] = {[FERRY_CLASS_GPU] = 16, [FERRY_CLASS_NVIDIA] = 128};

static ferry_stencil_kind choose_kind(const ferry_device *device,
                                      const ferry_stencil_request *request)
{
    size_t elem = ferry_type_bytes(request->type);
    size_t skews =
        ferry_stencil_dst_skews(request) | (uintptr_t)request->src.address | request->src_pitch;
    bool is_small = request->radius <= STENCIL_SMALL_RADIUS, is_aligned = skews % CHUNK == 0;

    size_t narrow_bytes =
        is_small ? NARROW_BYTES : wide_narrow_cols[device->variants->class] * elem;
    if (is_small && !is_aligned)
        narrow_bytes = elem < sizeof(float) && request->radius > STENCIL_LIGHT_RADIUS
                           ? SMALL_NARROW_BYTES
                           : UNALIGNED_NARROW_BYTES;
    if (request->src_pitch <= ferry_min(narrow_bytes, 2 * (request->cols * elem + CHUNK)))
        return FERRY_STENCIL_NARROW;
    if (is_small && request->radius > STENCIL_LIGHT_RADIUS && elem > 1 &&
        request->rows >= LEAST_LOW_ROWS && request->rows * elem <= LOW_COLUMN_BYTES)
        return FERRY_STENCIL_LOW;
    bool suits_slots = is_small ? elem < sizeof(float) && request->radius > 0 && !is_aligned
                                : request->type == FERRY_F64 && device->traits->args_are_constants;
    if (suits_slots && request->rows >= LEAST_STRIP_ROWS)
        return FERRY_STENCIL_SLOTS;
    return request->rows <= (is_small ? FEW_ROWS : WIDE_FEW_ROWS) ? FERRY_STENCIL_FEW_ROWS
                                                                  : FERRY_STENCIL_BLOCKS;
}

/* Strips that do not fit in local memory run nothing, and clear `*fits`. */
static ferry_status run(ferry_queue *queue, const ferry_stencil_request *request,
                        ferry_stencil_kind kind, bool *fits)
{
    bool by_strips = kind >= FERRY_STENCIL_NARROW;
    bool stages_weights = STENCIL_STAGES_WEIGHTS(request->radius, by_strips,
                                                 queue->device->traits->args_are_constants);
    size_t passed_bytes = STENCIL_WEIGHTS_PASSED(stages_weights ? 0 : (size_t)request->radius) *
                          STENCIL_SUM_BYTES(ferry_type_bytes(request->type));
    stencil_params params;
    params.shape = (stencil_shape){request->rows, request->cols, request->dst_pitch,
                                   request->src_pitch, .border = request->border};
    params.shape.has_part_sectors =
        request->dst_pitch != request->cols * ferry_type_bytes(request->type) &&
        ferry_stencil_dst_skews(request) % FERRY_SECTOR_BYTES != 0;
    memset(params.weights, 0, passed_bytes);

    ferry_pass pass = {
        .ranges = {request->dst, request->src},
        .range_count = 3,
        .params = &params,
        .params_bytes = sizeof params.shape + passed_bytes,
    };
    ferry_stencil_plan plan = {queue->device, request, &params.shape, &pass, kind, stages_weights};
    FERRY_TRY(by_strips ? ferry_plan_stencil_strips(plan) : ferry_plan_stencil_blocks(plan));
    *fits = !by_strips || pass.local_bytes <= ferry_local_room(pass.kernel);
    if (!*fits)
        return FERRY_OK;
    if (stages_weights)
        return ferry_run_with_upload(queue, &pass, request->weights, request->weights_bytes);
    memcpy(params.weights, request->weights, request->weights_bytes);
    return ferry_pass_run(queue, &pass);
}

ferry_status ferry_stencil_gpu(ferry_queue *queue, const ferry_stencil_request *request)
{
    bool fits;
    FERRY_TRY(run(queue, request, choose_kind(queue->device, request), &fits));
    return fits ? FERRY_OK : run(queue, request, FERRY_STENCIL_BLOCKS, &fits);
}
