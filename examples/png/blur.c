/* Blurs a PNG file with a Gaussian, as scipy.ndimage.gaussian_filter does for each channel. */
#include "example.h"
#include "picture.h"

#include <math.h>

#define SIGMAS 4 /* in the radius */
#define MAX_SIGMA (FERRY_MAX_SEPARABLE_RADIUS / SIGMAS)

static double read_sigma(const char *text)
{
    char *end;
    double sigma = strtod(text, &end);
    if (end == text || *end || !(sigma >= 0 && sigma * SIGMAS <= FERRY_MAX_SEPARABLE_RADIUS))
        errx(EXIT_USAGE, "SIGMA is '%s', and must be a number from 0 to %d, such as 2.5", text,
             MAX_SIGMA);
    return sigma;
}

/* Blurs samples of `type` in the host's memory. */
static void blur(ferry_device *device, const picture *image, void *samples, ferry_type type,
                 double sigma)
{
    unsigned radius = (unsigned)lround(SIGMAS * sigma), taps = 2 * radius + 1;
    double weights[2 * (2 * FERRY_MAX_SEPARABLE_RADIUS + 1)], total = 0;
    for (unsigned i = 0; i < taps; i++)
        total += weights[i] = i == radius ? 1 : exp(-pow(((double)i - radius) / sigma, 2) / 2);
    for (unsigned i = 0; i < taps; i++)
        weights[taps + i] = weights[i] /= total;

    size_t bytes = image->height * image->width * image->channels * ferry_type_bytes(type);
    void *sharp = device_memory(device, bytes), *soft = device_memory(device, bytes);
    const ferry_correlate_desc gaussian = {
        .dst = soft,
        .src = sharp,
        .type = type,
        .dims = 2,
        .shape = {image->height, image->width},
        .channels = image->channels,
        .radius = {radius, radius},
        .separable = true,
        .border = FERRY_BORDER_REFLECT,
        .weights = weights,
    };
    ferry_queue *queue = ferry_device_queue(device);
    check(ferry_copy(queue, sharp, samples, bytes));
    check(ferry_correlate(queue, &gaussian));
    check(ferry_copy(queue, samples, soft, bytes));
    check(ferry_free(sharp));
    check(ferry_free(soft));
}

static float sample_at(const picture *image, size_t i)
{
    return (float)(image->sample_bytes == 1 ? image->pixels[i] : ((uint16_t *)image->pixels)[i]);
}

static void set_sample(picture *image, size_t i, float value)
{
    if (image->sample_bytes == 1)
        image->pixels[i] = (uint8_t)lrintf(fminf(value, UINT8_MAX));
    else
        ((uint16_t *)image->pixels)[i] = (uint16_t)lrintf(fminf(value, UINT16_MAX));
}

/* Colours count by their alpha, so that those of invisible pixels do not bleed into the others. */
static void blur_with_alpha(ferry_device *device, picture *image, double sigma)
{
    size_t channels = image->channels, count = image->height * image->width * channels;
    float *weighted = calloc(count, sizeof *weighted);
    if (!weighted)
        errx(EXIT_FAILURE, "no host memory for %zu samples", count);
    for (size_t alpha = channels - 1; alpha < count; alpha += channels)
        for (size_t i = alpha + 1 - channels; i <= alpha; i++)
            weighted[i] = sample_at(image, i) * (i < alpha ? sample_at(image, alpha) : 1);
    blur(device, image, weighted, FERRY_F32, sigma);
    for (size_t alpha = channels - 1; alpha < count; alpha += channels)
        for (size_t i = alpha + 1 - channels; i <= alpha; i++)
            set_sample(image, i,
                       i < alpha && weighted[alpha] > 0 ? weighted[i] / weighted[alpha]
                                                        : weighted[i]);
    free(weighted);
}

int main(int argc, char **argv)
{
    expect_arguments(argc, argv, " SIGMA",
                     "Blur a picture with a Gaussian of SIGMA pixels, up to 16.");
    double sigma = read_sigma(argv[3]);
    picture image = picture_read(argv[1], PICTURE_EXPANDED);

    ferry_device *device;
    check(ferry_device_open(NULL, &device));
    if (image.channels % 2 == 0)
        blur_with_alpha(device, &image, sigma);
    else
        blur(device, &image, image.pixels, image.sample_bytes == 1 ? FERRY_U8 : FERRY_U16, sigma);

    picture_write(&image, argv[2]);
    fprintf(stderr, "%s: %zu x %zu pixels, blurred on %s\n", argv[2], image.width, image.height,
            ferry_device_get_info(device)->selector);
    ferry_device_close(device);
    picture_free(&image);
    return EXIT_SUCCESS;
}
