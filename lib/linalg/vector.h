/* Short vector loops, inlined so that each caller's instruction set applies. */
#ifndef RGS_LINALG_VECTOR_H
#define RGS_LINALG_VECTOR_H

#include <math.h>
#include <stdint.h>

static inline double rgs_ddot(const double *a, const double *b, int64_t n)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static inline float rgs_sdot(const float *a, const float *b, int64_t n)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* In order, so that the instruction set does not change the rounding. */
static inline double rgs_dsum(const double *values, int64_t n)
{
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += values[i];
    return sum;
}

/* The place of the first largest of n >= 1 values. */
static inline int32_t rgs_argmax(const double *values, int64_t n)
{
    int32_t best = 0;
    double largest = values[0];
    for (int32_t i = 1; i < n; i++) {
        best = values[i] > largest ? i : best;
        largest = values[i] > largest ? values[i] : largest;
    }
    return best;
}

/* Squared. */
static inline double rgs_ddistance(const double *a, const double *b, int64_t n)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

/* y += factor x */
static inline void rgs_daxpy(double factor, const double *restrict x, double *restrict y, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        y[i] += factor * x[i];
}

static inline void rgs_saxpy(float factor, const float *restrict x, float *restrict y, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        y[i] += factor * x[i];
}

static inline void rgs_dscale(double factor, double *x, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        x[i] *= factor;
}

static inline void rgs_sscale(float factor, float *x, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        x[i] *= factor;
}

static inline void rgs_narrow(const double *from, float *to, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        to[i] = (float)from[i];
}

static inline void rgs_widen(const float *from, double *to, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        to[i] = from[i];
}

/* Of an n x n matrix. */
static inline void rgs_add_identity(double factor, double *matrix, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        matrix[i * n + i] += factor;
}

/* Scales to unit length, leaving zero alone, and returns the former length. */
static inline double rgs_dnormalise(double *x, int64_t n)
{
    const double length = sqrt(rgs_ddot(x, x, n));
    if (length > 0)
        rgs_dscale(1 / length, x, n);
    return length;
}

#endif
