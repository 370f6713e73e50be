/* m2cc wavelets: three views from one matrix of images. */
#include <stdlib.h>

#include <rogsure/wavelet.h>

#include "fail.h"
#include "flags.h"
#include "input.h"
#include "output.h"
#include "progress.h"

static const char *folder;
static int64_t height, width;

static void run(arguments *given)
{
    if (height == 0 || !folder)
        fail_usage("m2cc wavelets needs --size HEIGHTxWIDTH and --output DIR");
    input in = input_read(given);
    const int64_t pixels = in.view->columns;
    if (pixels % height != 0 || pixels / height != width)
        fail("%s has %" PRId64 " values in a row, which is not %" PRId64 " x %" PRId64 " pixels",
             in.view->name, pixels, height, width);
    output_check_views(folder, ROGSURE_WAVELET_VIEWS, &given->inputs);

    const int64_t kept = (height + 1) / 2 * ((width + 1) / 2), each = in.samples * kept;
    const int64_t length = ROGSURE_WAVELET_VIEWS * each;
    double *views = resize(NULL, (size_t)length, sizeof *views);
    progress_attach(given->config);
    progress_check(rogsure_wavelet_views(in.data, given->config, height, width, views, length));
    for (int64_t t = 0; t < ROGSURE_WAVELET_VIEWS; t++) {
        char *path = output_view_path(folder, t);
        input_write_view(&in, path, views + t * each, kept);
        free(path);
    }
    free(views);
    input_free(&in);
}

static void take_size(arguments *given, const char *name, char *value)
{
    char *end;
    height = strtoll(value, &end, 10);
    width = *end == 'x' ? strtoll(end + 1, &end, 10) : 0;
    if (height < 1 || width < 1 || *end)
        fail_usage("--%s takes HEIGHTxWIDTH, such as 112x92, not '%s'", name, value);
}

static const flag_group wavelet_flags = {
    .flags = {
        {"size", "HEIGHTxWIDTH", "of an image; a sample has its rows one after another",
         .take = take_size},
        {"output", "DIR", "write DIR/view0.npy, view1.npy and view2.npy", .letter = 'o',
         .text = &folder},
    }};

const command m2cc_wavelets_command = {
    .name = "m2cc wavelets",
    .operands = "IMAGES",
    .summary = "make three wavelet views of grey images",
    .examples = "  rogsure m2cc wavelets faces.npy --size 112x92 -o views\n",
    .needs = "one file with an image in each row",
    .groups = {&wavelet_flags, &option_flags, &column_flags, &reading_flags},
    .run = run,
};
