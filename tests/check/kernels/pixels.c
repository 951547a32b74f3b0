/* The test names the line of the read. */
#ifdef FERRY_HAS_IMAGES
FERRY_KERNEL void read_float(FERRY_GLOBAL float *out, ferry_image_in image)
{
    *out = ferry_image_read_f32(image, 0, 0).x;
}
#endif
