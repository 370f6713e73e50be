/* The nearest labelled training sample, in the space of the fused features. */
#include "m2cc/model.h"

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

enum { QUERIES = 48, KNOWN = 96 };

/* Distances this close, against the vectors' squared lengths, are a tie. */
static const double tie = 1e-13;

typedef struct searching {
    rgs_matrix known, queries;
    double *squares; /* of the known rows; 0 for the cosine, whose rows have unit length */
    const int64_t *known_labels;
    int32_t *labels;
} searching;

/* Minimises |g|^2 - 2 f'g over the known rows g. */
static rogsure_status search_block(void *job, int64_t first, int64_t end, int worker)
{
    const searching *s = job;
    const int64_t count = end - first, width = s->known.columns;
    double products[QUERIES * KNOWN], to_beat[QUERIES];
    for (int64_t i = 0; i < count; i++) {
        to_beat[i] = INFINITY;
        s->labels[first + i] = (int32_t)s->known_labels[0];
    }
    for (int64_t start = 0; start < s->known.rows; start += KNOWN) {
        const int64_t size = RGS_MIN(KNOWN, s->known.rows - start);
        rgs_dgemm(RGS_NT, count, size, width, 2, rgs_row(&s->queries, first), width,
                  rgs_row(&s->known, start), width, 0, products, size);
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < size; j++) {
                const double square = s->squares[start + j], product = products[i * size + j];
                if (square - product < to_beat[i]) {
                    to_beat[i] = square - product - tie * (square + fabs(product));
                    s->labels[first + i] = (int32_t)s->known_labels[start + j];
                }
            }
    }
    return ROGSURE_OK;
}

static void fuse_known(const rogsure_m2cc *m2cc, rogsure_m2cc_distance distance, const searching *s)
{
    const int64_t width = s->known.columns;
    for (int64_t i = 0; i < s->known.rows; i++) {
        double *row = rgs_row(&s->known, i);
        for (int64_t at = 0; at < m2cc->known.columns; at += width)
            rgs_daxpy(1, rgs_row(&m2cc->known, i) + at, row, width);
        if (distance == ROGSURE_M2CC_COSINE)
            rgs_dnormalise(row, width);
        else
            s->squares[i] = rgs_ddot(row, row, width);
    }
}

rogsure_status rogsure_m2cc_classify(const rogsure_m2cc *m2cc, const rogsure_data *data,
                                     const rogsure_config *config, rogsure_m2cc_fusion fusion,
                                     rogsure_m2cc_distance distance, int32_t *labels,
                                     int64_t samples)
{
    RGS_REQUIRE(m2cc);
    RGS_REQUIRE(data);
    RGS_REQUIRE(labels);
    int64_t width;
    RGS_TRY(rgs_m2cc_fused_width(m2cc, fusion, &width));
    RGS_TRY(rgs_check_length("labels", samples, data->samples));
    if (distance != ROGSURE_M2CC_EUCLIDEAN && distance != ROGSURE_M2CC_COSINE)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "there is no distance %d", (int)distance);
    if (m2cc->known.rows == 0)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the model was fitted without labels");
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    searching s = {rgs_matrix_alloc(&scratch, m2cc->known.rows, width),
                   rgs_matrix_alloc(&scratch, samples, width),
                   RGS_ALLOC(&scratch, double, m2cc->known.rows), m2cc->labels, labels};
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_m2cc_transform(&context, m2cc, data, &s.queries));
    fuse_known(m2cc, distance, &s);
    return rgs_parallel(&context, "nearest neighbours", samples, QUERIES, search_block, &s);
}
