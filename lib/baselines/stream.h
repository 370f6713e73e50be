/* PCA's two passes over the caller's samples, in blocks that stay in cache: copying tall data would
 * cost more than decomposing it. With `single`, samples are centred in double precision and then
 * multiplied in single. */
#ifndef RGS_BASELINES_STREAM_H
#define RGS_BASELINES_STREAM_H

#include "core/context.h"
#include "core/data.h"
#include "linalg/centred.h"

/* Centres a block of spread-out samples, for a provisional mean and unit. Needs 112 samples. */
rogsure_status rgs_stream_frame(const rogsure_data *data, rgs_arena *arena, rgs_centred *frame);

/* The lower triangle of the scatter matrix, from `arena`, in the unit of `frame`, whose mean it
 * corrects. */
rogsure_status rgs_stream_scatter(rgs_context *context, const rogsure_data *data, bool single,
                                  rgs_arena *arena, rgs_centred *frame, rgs_matrix *scatter);

/* scores = (samples - mean) axes'. A block that overflows single precision is redone in double. */
rogsure_status rgs_stream_scores(rgs_context *context, const rogsure_data *data, bool single,
                                 const rgs_centred *frame, const rgs_matrix *axes,
                                 const rgs_matrix *scores);

#endif
