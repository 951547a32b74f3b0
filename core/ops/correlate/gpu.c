#include <string.h>

#include "correlate.h"

/* Room for any weights. A pass passes only its own. */
typedef STENCIL_PARAMS(double, MOST_WEIGHTS) stencil_params;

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
    /* From this width on, and this many windows high, a band of floats beats tiles under a wide
     * dense window. That is on NVIDIA's GPUs: Intel's compiler keeps such a band's sums in memory.
     */
    BAND_COLS = 1024,
    BAND_WINDOWS = 8,
};

/* The first limit past the small radii, in elements. Strips are that good only with the weights in
 * NVIDIA's constant bank: 0.37 for 21 columns of f64, radius 5; 0.31 at 16. */
static const size_t wide_narrow_cols[] = {[FERRY_CLASS_GPU] = 16, [FERRY_CLASS_NVIDIA] = 128};

/* Along both axes of a plane. An item has a sum for each row of the window. */
static const size_t fused_radius[] = {[FERRY_CLASS_GPU] = 8, [FERRY_CLASS_NVIDIA] = 32};

bool ferry_gpu_fuses(const ferry_device *device, const ferry_stencil_request *request)
{
    const size_t *radius = request->radius;
    size_t most = radius[AXIS_Z] ? STENCIL_SMALL_RADIUS : fused_radius[device->variants->class];
    return radius[AXIS_Z] <= most && radius[AXIS_Y] <= most && radius[AXIS_X] <= most;
}

static ferry_zeros find_zeros(const ferry_stencil_request *request)
{
    size_t across = ferry_taps(request, AXIS_X), down = ferry_taps(request, AXIS_Y);
    size_t count[2] = {0}, zeros[2] = {0};
    bool has_doubles = ferry_sum_bytes(request) == sizeof(double);
    for (size_t i = 0; request->skips_zeros && i < ferry_weight_count(request); i++) {
        int off_centre = (i % across != request->radius[AXIS_X]) +
                         (i / across % down != request->radius[AXIS_Y]) +
                         (i / across / down != request->radius[AXIS_Z]);
        bool is_off_axes = !request->is_separable && off_centre > 1;
        count[is_off_axes]++;
        zeros[is_off_axes] +=
            has_doubles ? request->weights[i] == 0 : (float)request->weights[i] == 0;
    }
    bool is_star = count[1] > 0 && zeros[1] == count[1];
    return (ferry_zeros){is_star, zeros[0] > 0 || (!is_star && zeros[1] > 0)};
}

static ferry_stencil_kind choose_blocks(const ferry_device *device,
                                        const ferry_stencil_request *request, ferry_zeros zeros)
{
    size_t radius = request->radius[AXIS_Y];
    bool is_small = radius <= STENCIL_SMALL_RADIUS;
    if (request->radius[AXIS_Z] > 0)
        return FERRY_STENCIL_TILES;
    if (radius > FERRY_MAX_RADIUS)
        return FERRY_STENCIL_DOWN;
    if (request->rows <= (is_small ? FEW_ROWS : WIDE_FEW_ROWS))
        return FERRY_STENCIL_FEW_ROWS;
    bool is_large = device->variants->class == FERRY_CLASS_NVIDIA &&
                    request->dst_type == FERRY_F32 && request->cols >= BAND_COLS &&
                    request->rows >= BAND_WINDOWS * ferry_taps(request, AXIS_Y);
    /* At the last small radius, a band saves instructions if it need not shift its results. That
     * pays only on a card that runs out of them before it does of bandwidth. */
    bool is_heavy = radius == STENCIL_SMALL_RADIUS && request->radius[AXIS_X] >= radius &&
                    !zeros.is_star && ferry_stencil_dst_skews(request) % CHUNK == 0 &&
                    strstr(device->info->name, "H200");
    bool goes_down = request->is_separable ? radius > STENCIL_LIGHT_RADIUS
                     : is_small            ? is_large && is_heavy
                                : is_large || zeros.is_star || request->radius[AXIS_X] == 0;
    return goes_down ? FERRY_STENCIL_DOWN : FERRY_STENCIL_TILES;
}

/* Strips take only one image of one type and channel, and a square with all its cells. */
static bool suits_strips(const ferry_stencil_request *request, ferry_zeros zeros)
{
    if (zeros.is_star || (zeros.has_others && ferry_type_is_float(request->type)))
        return false;
    return request->planes == 1 && request->channels == 1 && request->type == request->dst_type &&
           !request->is_separable && request->radius[AXIS_Z] == 0 &&
           request->radius[AXIS_Y] == request->radius[AXIS_X];
}

static ferry_stencil_kind choose_kind(const ferry_device *device,
                                      const ferry_stencil_request *request, ferry_zeros zeros)
{
    if (!suits_strips(request, zeros))
        return choose_blocks(device, request, zeros);
    size_t radius = request->radius[AXIS_X];
    size_t elem = ferry_type_bytes(request->type);
    size_t skews =
        ferry_stencil_dst_skews(request) | (uintptr_t)request->src.address | request->src_pitch;
    bool is_small = radius <= STENCIL_SMALL_RADIUS, is_aligned = skews % CHUNK == 0;

    size_t narrow_bytes =
        is_small ? NARROW_BYTES : wide_narrow_cols[device->variants->class] * elem;
    if (is_small && !is_aligned)
        narrow_bytes = elem < sizeof(float) && radius > STENCIL_LIGHT_RADIUS
                           ? SMALL_NARROW_BYTES
                           : UNALIGNED_NARROW_BYTES;
    if (request->src_pitch <= ferry_min(narrow_bytes, 2 * (request->cols * elem + CHUNK)))
        return FERRY_STENCIL_NARROW;
    if (is_small && radius > STENCIL_LIGHT_RADIUS && elem > 1 && request->rows >= LEAST_LOW_ROWS &&
        request->rows * elem <= LOW_COLUMN_BYTES)
        return FERRY_STENCIL_LOW;
    bool suits_slots = is_small ? elem < sizeof(float) && radius > 0 && !is_aligned
                                : request->type == FERRY_F64 && device->traits->args_are_constants;
    if (suits_slots && request->rows >= LEAST_STRIP_ROWS)
        return FERRY_STENCIL_SLOTS;
    return choose_blocks(device, request, zeros);
}

/* A plan that does not fit in local memory runs nothing, and clears `*fits`; unless that is NULL.
 */
static ferry_status run(ferry_queue *queue, const ferry_stencil_request *request, ferry_zeros zeros,
                        ferry_stencil_kind kind, bool *fits)
{
    size_t count = ferry_weight_count(request), dst_elem = ferry_type_bytes(request->dst_type);
    bool stages_weights =
        STENCIL_STAGES_WEIGHTS(count, STENCIL_LOOPS_OVER_ROWS(kind, request->radius[AXIS_Y]),
                               queue->device->traits->args_are_constants);
    size_t passed_bytes = ((stages_weights ? 1 : count) + 1) * ferry_sum_bytes(request);
    stencil_params params;
    params.shape = (stencil_shape){request->rows,
                                   request->cols,
                                   request->dst_pitch,
                                   request->src_pitch,
                                   request->planes,
                                   request->dst_plane_pitch,
                                   request->src_plane_pitch,
                                   request->cols / request->channels,
                                   .border = request->border};
    params.shape.has_part_sectors = request->dst_pitch != request->cols * dst_elem &&
                                    ferry_stencil_dst_skews(request) % FERRY_SECTOR_BYTES != 0;
    memset(params.weights, 0, passed_bytes);

    ferry_pass pass = {
        .ranges = {request->dst, request->src},
        .range_count = 3,
        .params = &params,
        .params_bytes = sizeof params.shape + passed_bytes,
    };
    ferry_stencil_plan plan = {queue->device, request,        &params.shape, &pass,
                               kind,          stages_weights, zeros};
    FERRY_TRY(kind >= FERRY_STENCIL_NARROW ? ferry_plan_stencil_strips(plan)
                                           : ferry_plan_stencil_blocks(plan));
    if (fits && !(*fits = pass.local_bytes <= ferry_local_room(pass.kernel)))
        return FERRY_OK;
    return ferry_run_with_weights(queue, &pass, request, stages_weights ? NULL : params.weights);
}

/* Tiles take less local memory than strips, and a band less than a tile. */
ferry_status ferry_correlate_gpu(ferry_queue *queue, const ferry_stencil_request *request)
{
    bool fits, can_go_down = request->radius[AXIS_Y] > 0 && request->radius[AXIS_Z] == 0;
    ferry_zeros zeros = find_zeros(request);
    ferry_stencil_kind kind = choose_kind(queue->device, request, zeros);
    FERRY_TRY(run(queue, request, zeros, kind, &fits));
    if (!fits && kind >= FERRY_STENCIL_NARROW)
        FERRY_TRY(run(queue, request, zeros, FERRY_STENCIL_TILES, &fits));
    return fits ? FERRY_OK
                : run(queue, request, zeros, can_go_down ? FERRY_STENCIL_DOWN : kind, NULL);
}
