/* Three views of each image, for M2CC or any multi-view method: see docs/m2cc-usage.md. */
#ifndef ROGSURE_WAVELET_H
#define ROGSURE_WAVELET_H

#include <rogsure/config.h>
#include <rogsure/data.h>

/* By the Coiflet 1, Daubechies 2 and Symlet 4 filters, in that order. */
#define ROGSURE_WAVELET_VIEWS 3

ROGSURE_BEGIN_DECLS

/* The low-pass quarter of one level of each wavelet transform, with periodic borders.
 *
 * `images` has one view, in which a sample is `height` rows of `width` pixels. Each becomes
 * (height + 1) / 2 rows of (width + 1) / 2. `views` is ROGSURE_WAVELET_VIEWS x samples x that many
 * pixels, `length` in all. A missing pixel (NaN) makes those missing that it would contribute to.
 * The time is linear in the pixels, and each thread holds one image. */
ROGSURE_API rogsure_status rogsure_wavelet_views(const rogsure_data *images,
                                                 const rogsure_config *config, int64_t height,
                                                 int64_t width, double *views, int64_t length);

ROGSURE_END_DECLS

#endif
