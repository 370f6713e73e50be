#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"
#include "methods/robust_ssc/active_set.h"
#include "neighbours/lanes.h"

/* Products are in single precision. An atom must exceed lambda by more than their rounding, and a
 * ridge of that size keeps G positive definite when an atom depends on the members. */
static const double SLACK = 1e-6, RIDGE = 1e-6;

/* Stands for an infinite lambda: a member leaves on the way there. */
static const double HUGE_LAMBDA = 1e3;

/* Keeps a square-root lasso from chasing rounding errors once its fit is exact. */
static const double EXACT_FIT = 1e-5;

enum { STEPS_PER_ATOM = 4 };

static double *factor_row(rgs_active_set *set, int64_t a)
{
    return set->factor + a * (a + 1) / 2;
}

/* Features are multiplied all at once. Stored products are fetched when they are needed. */
static void load_products(const rgs_products *products, rgs_active_set *set, int32_t sample)
{
    const rgs_view_products *view = products->view;
    const int64_t rows = set->count + 1;
    set->atoms[set->count] = sample;
    set->stride = rgs_round_up(rows, RGS_PADDING);
    memset(set->known, view->gram == NULL, (size_t)rows);
    if (view->gram)
        return;
    const float *features[RGS_MOST_WORKING + 1];
    for (int64_t j = 0; j < rows; j++)
        features[j] = view->atoms + set->atoms[j] * products->stride;
    const rgs_gram_task task = {features, rows, rows, view->width, set->gram, set->stride};
    RGS_KERNEL(rgs_multiply_rows)(&task, 0, rows, set->panel);
}

static const float *fetch_row(const rgs_products *products, rgs_active_set *set, int64_t j)
{
    float *row = set->gram + j * set->stride;
    if (!set->known[j]) {
        const float *stored = products->view->gram + set->atoms[j] * products->gram_stride;
        for (int64_t k = 0; k <= set->count; k++)
            row[k] = stored[set->atoms[k]];
        set->known[j] = true;
    }
    return row;
}

/* Replaces x with L^-1 x. Four rows at a time, since one would wait for the last one's sum. */
static void solve_forward(rgs_active_set *set, int64_t size, double *x)
{
    int64_t k = 0;
    for (; k + 4 <= size; k += 4) {
        const double *l0 = factor_row(set, k), *l1 = l0 + k + 1, *l2 = l1 + k + 2, *l3 = l2 + k + 3;
        double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
#pragma omp simd simdlen(4) reduction(+ : s0, s1, s2, s3)
        for (int64_t e = 0; e < k; e++) {
            s0 += l0[e] * x[e];
            s1 += l1[e] * x[e];
            s2 += l2[e] * x[e];
            s3 += l3[e] * x[e];
        }
        const double *scale = set->reciprocal + k;
        double *y = x + k;
        y[0] = (y[0] - s0) * scale[0];
        y[1] = (y[1] - s1 - l1[k] * y[0]) * scale[1];
        y[2] = (y[2] - s2 - l2[k] * y[0] - l2[k + 1] * y[1]) * scale[2];
        y[3] = (y[3] - s3 - l3[k] * y[0] - l3[k + 1] * y[1] - l3[k + 2] * y[2]) * scale[3];
    }
    for (; k < size; k++)
        x[k] = (x[k] - rgs_ddot(factor_row(set, k), x, k)) * set->reciprocal[k];
}

/* Makes atom j member number a, the last. */
static void append(const rgs_products *products, rgs_active_set *set, int64_t a, int32_t j,
                   double sign)
{
    const float *g = fetch_row(products, set, j);
    double *row = factor_row(set, a);
    for (int64_t k = 0; k < a; k++)
        row[k] = g[set->place[k]];
    solve_forward(set, a, row);
    const double pivot = g[j] + RIDGE - rgs_ddot(row, row, a);
    const double u = g[set->count] - rgs_ddot(row, set->u, a), v = sign - rgs_ddot(row, set->v, a);
    row[a] = sqrt(RGS_MAX(pivot, RIDGE / 4));
    set->reciprocal[a] = 1 / row[a];
    set->u[a] = u * set->reciprocal[a];
    set->v[a] = v * set->reciprocal[a];
    set->place[a] = j;
    set->sign[a] = sign;
}

static void rotate(double *pair, double cosine, double sine)
{
    const double first = pair[0];
    pair[0] = cosine * first + sine * pair[1];
    pair[1] = cosine * pair[1] - sine * first;
}

/* Deletes a member's row from L, and makes L triangular again by rotating pairs of columns. */
static void drop(rgs_active_set *set, rgs_lasso_point *point, int64_t leaving)
{
    for (int64_t a = leaving; a + 1 < point->size; a++) {
        const double *next = factor_row(set, a + 1);
        set->reciprocal[a] = 1 / sqrt(next[a] * next[a] + next[a + 1] * next[a + 1]);
        const double cosine = next[a] * set->reciprocal[a], sine = next[a + 1] * set->reciprocal[a];
        for (int64_t k = a + 1; k < point->size; k++)
            rotate(factor_row(set, k) + a, cosine, sine);
        rotate(set->u + a, cosine, sine);
        rotate(set->v + a, cosine, sine);
        memcpy(factor_row(set, a), next, (size_t)(a + 1) * sizeof *next);
        set->place[a] = set->place[a + 1];
        set->sign[a] = set->sign[a + 1];
        point->weights[a] = point->weights[a + 1];
    }
    point->size--;
}

static void meet_goal(const rgs_active_set *set, rgs_lasso_point *point)
{
    const double unexplained = 1 - rgs_ddot(set->u, set->u, point->size);
    const double least = RGS_MAX(unexplained, 0), slope = rgs_ddot(set->v, set->v, point->size);
    const double square = point->level * point->level;
    double lambda = point->level;
    if (point->goal == RGS_GOAL_RESIDUAL)
        lambda = square > unexplained ? sqrt((square - unexplained) / slope) : 0;
    else if (point->goal == RGS_GOAL_RATIO)
        lambda = square * slope < 1 ? sqrt(square * (least + EXACT_FIT) / (1 - square * slope))
                                    : HUGE_LAMBDA;
    point->lambda = RGS_MAX(lambda, RGS_LEAST_LAMBDA);
    point->unexplained = least;
}

/* Moves towards the optimum for the members and their signs. Returns the member whose weight
 * reaches 0 first, or -1 on arrival. */
static int64_t advance(rgs_active_set *set, rgs_lasso_point *point)
{
    double target[RGS_MOST_ACTIVE], *b = point->weights, share = INFINITY;
    int64_t leaving = -1;
    meet_goal(set, point);
    for (int64_t a = 0; a < point->size; a++)
        target[a] = set->u[a] - point->lambda * set->v[a];
    for (int64_t a = point->size - 1; a >= 0; a--) {
        target[a] *= set->reciprocal[a];
        rgs_daxpy(-target[a], factor_row(set, a), target, a);
        if (target[a] * set->sign[a] > 0)
            continue;
        const double reach = b[a] * set->sign[a] > 0 ? b[a] / (b[a] - target[a]) : 0;
        if (reach < share) {
            share = reach;
            leaving = a;
        }
    }
    for (int64_t a = 0; a < point->size; a++)
        b[a] = leaving < 0 ? target[a] : b[a] + share * (target[a] - b[a]);
    return leaving;
}

/* The atom whose correlation with the residual exceeds lambda most, or -1. */
static int32_t worst_violator(rgs_active_set *set, const rgs_lasso_point *point, double *sign)
{
    const int64_t count = set->count;
    float *c = set->correlations, weights[RGS_MOST_ACTIVE], most = 0;
    double norm = 1;
    for (int64_t a = 0; a < point->size; a++) {
        weights[a] = (float)point->weights[a];
        norm += fabs(point->weights[a]);
    }
    const rgs_rows members = {set->gram, set->stride, set->place, weights, point->size};
    rgs_subtract_rows(c, set->gram + count * set->stride, members,
                      rgs_round_up(count, RGS_PADDING));
    for (int64_t a = 0; a < point->size; a++)
        c[set->place[a]] = 0;
#pragma omp simd reduction(max : most)
    for (int64_t j = 0; j < count; j++)
        most = RGS_MAX(most, fabsf(c[j]));
    for (int32_t j = 0; j < count && most > point->lambda + SLACK * norm; j++)
        if (fabsf(c[j]) == most) {
            *sign = copysign(1, c[j]);
            return j;
        }
    return -1;
}

bool RGS_KERNEL(rgs_improve_lasso)(const rgs_products *products, rgs_active_set *set,
                                   rgs_lasso_point *point)
{
    load_products(products, set, point->sample);
    fetch_row(products, set, set->count);
    for (int32_t a = 0; a < point->size; a++) {
        fetch_row(products, set, a);
        set->place[a] = a;
    }
    if (point->size == 0)
        meet_goal(set, point);
    double sign;
    int32_t joining = worst_violator(set, point, &sign);
    if (joining < 0)
        return false;
    for (int32_t a = 0; a < point->size; a++)
        append(products, set, a, a, copysign(1, point->weights[a]));

    for (int64_t step = 0; joining >= 0 && step < STEPS_PER_ATOM * set->count; step++) {
        point->full = point->size == RGS_MOST_ACTIVE;
        if (point->full)
            break;
        append(products, set, point->size, joining, sign);
        point->weights[point->size++] = 0;
        for (int64_t leaving; (leaving = advance(set, point)) >= 0;)
            drop(set, point, leaving);
        joining = worst_violator(set, point, &sign);
    }
    for (int64_t a = 0; a < point->size; a++)
        point->members[a] = set->atoms[set->place[a]];
    return true;
}
