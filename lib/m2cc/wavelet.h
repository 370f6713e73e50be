/* The low-pass filters, applied to one image. */
#ifndef RGS_M2CC_WAVELET_H
#define RGS_M2CC_WAVELET_H

#include "core/isa.h"
#include "core/matrix.h"

enum { RGS_MOST_TAPS = 8 };

/* View t of the image goes to out + t * view_stride. `line` is scratch space for one row and
 * RGS_MOST_TAPS more values. */
RGS_DECLARE_KERNEL(void, rgs_low_passes,
                   (const rgs_matrix *image, double *line, double *out, int64_t view_stride));

#endif
