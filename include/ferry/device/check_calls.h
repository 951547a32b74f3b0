/* The checked mode's checks of calls that need no barrier. */
#ifndef FERRY_DEVICE_CHECK_CALLS_H
#define FERRY_DEVICE_CHECK_CALLS_H

FERRY_INLINE void ferry_check_that(bool is_right, uint32_t kind, uint32_t which, uint64_t first,
                                   uint64_t second, ferry_check_text file, uint32_t line)
{
    ferry_check_case own = {{line, which}, {first, second}, kind};
    if (!is_right)
        ferry_check_tell(&own, file, ferry_check_group_rank(), ferry_item_rank());
}

/* The text travels after the file's name. */
#define ferry_expect(condition, text)                                            \
    ferry_check_that(condition, FERRY_FOUND_UNEXPECTED, FERRY_CALL_EXPECT, 0, 0, \
                     __FILE__ "\n" text, __LINE__)

/* The library puts this before each call for lanes, and the next around a shuffle's second
 * argument. */
FERRY_INLINE void ferry_check_lanes(ferry_check_text file, uint32_t line)
{
    uint64_t callers = ferry_lane_ballot(true);
    uint32_t count = ferry_popcount((uint32_t)callers) + ferry_popcount((uint32_t)(callers >> 32));
    ferry_check_that(count == ferry_lanes_present(), FERRY_FOUND_LANE_ABSENCE, FERRY_CALL_LANES,
                     count, ferry_lanes_present(), file, line);
}

/* `way` is 'x' for xor, 'p' for up, 'd' for down, or 'l' for a lane. */
FERRY_INLINE uint32_t ferry_check_shuffle(ferry_check_text file, uint32_t line, char way,
                                          uint32_t by)
{
    uint32_t own = ferry_lane_id(), present = ferry_lanes_present();
    uint32_t lane = way == 'l' ? by % FERRY_LANES : way == 'x' ? own ^ by : own;
    if (way == 'd' && own + by < FERRY_LANES)
        lane = own + by;
    if (way != 'l' && by >= FERRY_LANES)
        lane = by;
    ferry_check_that(FERRY_LANES == 1 || lane < present, FERRY_FOUND_MISSING_LANE, FERRY_CALL_LANES,
                     lane, present, file, line);
    return by;
}

#ifdef ferry_image_has_bytes

/* An image is a parameter's name, so it can be repeated. */
#define FERRY_CHECK_PIXEL(which, image)                                     \
    ferry_check_that(!ferry_image_has_bytes(image), FERRY_FOUND_PIXEL_TYPE, \
                     FERRY_CALL_IMAGE_##which, 0, 0, __FILE__, __LINE__)

#define ferry_image_read_f32(image, x, y) \
    (FERRY_CHECK_PIXEL(READ, image), ferry_image_read_f32(image, x, y))
#define ferry_image_write_f32(image, x, y, pixel) \
    (FERRY_CHECK_PIXEL(WRITE, image), ferry_image_write_f32(image, x, y, pixel))
#define ferry_image_array_read_f32(image, x, y, layer) \
    (FERRY_CHECK_PIXEL(READ, image), ferry_image_array_read_f32(image, x, y, layer))
#define ferry_image_array_write_f32(image, x, y, layer, pixel) \
    (FERRY_CHECK_PIXEL(WRITE, image), ferry_image_array_write_f32(image, x, y, layer, pixel))

#endif
#endif
