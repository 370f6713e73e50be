/* Distances between a cloud's samples as they were before the lift and the unit length, which
 * crowd the samples that are far from the centre. */
#ifndef RGS_SELECTION_METRIC_H
#define RGS_SELECTION_METRIC_H

#include "neighbours/products.h"
#include "prepare/prepare.h"

typedef struct rgs_metric {
    const rgs_preparation *preparation;
    const rgs_products *products;
} rgs_metric;

/* Squared, and summed over the views that both samples have. Dividing a row by its last entry, the
 * lift, undoes its scaling. */
static inline double rgs_distance(const rgs_metric *metric, int64_t i, int64_t j)
{
    const rgs_products *products = metric->products;
    double sum = 0;
    for (const rgs_view_products *v = products->view; v < products->view + products->views; v++) {
        const float *a = v->samples + i * products->stride, *b = v->samples + j * products->stride;
        const int64_t last = v->width - 1;
        if (i == j || a[last] <= 0 || b[last] <= 0)
            continue;
        const double weight = metric->preparation->view[v->number].weight;
        const float p = 1 / a[last], q = 1 / b[last];
        if (v->gram) {
            const double product = v->gram[i * products->gram_stride + j];
            sum += weight * (weight * ((double)p * p + (double)q * q) - 2 * product * p * q);
            continue;
        }
        float squares = 0;
#pragma omp simd reduction(+ : squares)
        for (int64_t f = 0; f < last; f++)
            squares += (a[f] * p - b[f] * q) * (a[f] * p - b[f] * q);
        sum += weight * squares;
    }
    return sum;
}

#endif
