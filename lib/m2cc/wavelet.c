#include <rogsure/wavelet.h>

#include "core/data.h"
#include "core/numbers.h"
#include "core/team.h"
#include "m2cc/wavelet.h"

enum { PIXELS_IN_BLOCK = 1 << 18 };

typedef struct filtering {
    const rogsure_data *images;
    rgs_isa isa;
    int64_t height, width, kept; /* `kept` pixels of an image in each view */
    rgs_matrix scratch;          /* per worker: an image, then a line */
    double *views;
} filtering;

static rogsure_status filter_images(void *argument, int64_t first, int64_t end, int worker)
{
    const filtering *job = argument;
    const rgs_matrix image = {job->height, job->width, rgs_row(&job->scratch, worker)};
    for (int64_t i = first; i < end; i++) {
        RGS_TRY(rgs_data_read(job->images, 0, i, image.values));
        RGS_DISPATCH(job->isa, rgs_low_passes)
        (&image, rgs_row(&image, image.rows), job->views + i * job->kept,
         job->images->samples * job->kept);
    }
    return ROGSURE_OK;
}

static rogsure_status check_images(const rogsure_data *images, int64_t height, int64_t width)
{
    if (images->views != 1)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the images must be one view, not %" PRId64,
                        images->views);
    RGS_TRY(rgs_check_count("rows of an image", height, ROGSURE_MAX_FEATURES));
    RGS_TRY(rgs_check_count("columns of an image", width, ROGSURE_MAX_FEATURES));
    const int64_t pixels = height * width;
    if (pixels != images->features)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "an image of %" PRId64 " x %" PRId64 " has %" PRId64
                        " pixels, but a sample has %" PRId64 " values",
                        height, width, pixels, images->features);
    return ROGSURE_OK;
}

rogsure_status rogsure_wavelet_views(const rogsure_data *images, const rogsure_config *config,
                                     int64_t height, int64_t width, double *views, int64_t length)
{
    RGS_REQUIRE(images);
    RGS_REQUIRE(views);
    RGS_TRY(check_images(images, height, width));
    const int64_t kept = rgs_ceil_div(height, 2) * rgs_ceil_div(width, 2);
    const int64_t needed = ROGSURE_WAVELET_VIEWS * images->samples * kept;
    RGS_TRY(rgs_check_length("views", length, needed));

    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    const int64_t room = images->features + width + RGS_MOST_TAPS;
    const double bytes = (double)(context.threads * room) * sizeof(double);
    RGS_TRY(rgs_check_memory(&context, "filtering the images", bytes));
    filtering job = {images, context.isa, height,
                     width,  kept,        rgs_matrix_alloc(&scratch, context.threads, room),
                     views};
    RGS_TRY(scratch.status);
    return rgs_parallel(&context, "wavelets", images->samples,
                        rgs_ceil_div(PIXELS_IN_BLOCK, images->features), filter_images, &job);
}
