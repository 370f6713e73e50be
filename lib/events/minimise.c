#include "events/minimise.h"

#include <string.h>

#include "core/matrix.h"
#include "core/numbers.h"
#include "linalg/vector.h"

enum { MEMORY = 6, MAX_HALVINGS = 40, SLOW_STEPS = 3 };
static const double SUFFICIENT_DECREASE = 1e-4;

/* A ring of the last steps, and of the changes in the gradient over them. */
typedef struct history {
    rgs_matrix steps, changes;
    double curvature[MEMORY], scale;
    int64_t count;
} history;

/* The estimated inverse Hessian times the gradient. */
static void uphill(const history *past, const double *gradient, double *direction)
{
    const int64_t n = past->steps.columns, first = RGS_MAX(0, past->count - MEMORY);
    double parts[MEMORY] = {0};
    memcpy(direction, gradient, (size_t)n * sizeof *direction);
    for (int64_t k = past->count - 1; k >= first; k--) {
        const int64_t i = k % MEMORY;
        parts[i] = rgs_ddot(rgs_row(&past->steps, i), direction, n) / past->curvature[i];
        rgs_daxpy(-parts[i], rgs_row(&past->changes, i), direction, n);
    }
    rgs_dscale(past->scale, direction, n);
    for (int64_t k = first; k < past->count; k++) {
        const int64_t i = k % MEMORY;
        const double back = rgs_ddot(rgs_row(&past->changes, i), direction, n) / past->curvature[i];
        rgs_daxpy(parts[i] - back, rgs_row(&past->steps, i), direction, n);
    }
}

/* Notes a step of `length` along `direction`, unless the function curves down there. */
static void remember(history *past, double length, const double *direction, const double *before,
                     const double *after)
{
    const int64_t n = past->steps.columns, i = past->count % MEMORY;
    const double curvature =
        length * (rgs_ddot(direction, after, n) - rgs_ddot(direction, before, n));
    if (!(curvature > 1e-30))
        return;
    double *step = rgs_row(&past->steps, i), *change = rgs_row(&past->changes, i);
    for (int64_t j = 0; j < n; j++) {
        step[j] = length * direction[j];
        change[j] = after[j] - before[j];
    }
    past->curvature[i] = curvature;
    past->scale = curvature / rgs_ddot(change, change, n);
    past->count++;
}

rogsure_status rgs_minimise(const rgs_context *context, rgs_minimisation task, double *point,
                            double *value)
{
    RGS_SCRATCH(scratch);
    const int64_t n = task.size;
    history past = {.steps = rgs_matrix_alloc(&scratch, MEMORY, n),
                    .changes = rgs_matrix_alloc(&scratch, MEMORY, n)};
    double *gradient = RGS_ALLOC(&scratch, double, 4 * n);
    RGS_TRY(scratch.status);
    double *direction = gradient + n, *trial = direction + n, *trial_gradient = trial + n;
    RGS_TRY(task.evaluate(task.problem, point, value, gradient));
    past.scale = 1 / sqrt(1 + rgs_ddot(gradient, gradient, n));
    for (int64_t step = 0, slow = 0; step < task.steps && slow < SLOW_STEPS; step++) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        uphill(&past, gradient, direction);
        const double slope = SUFFICIENT_DECREASE * rgs_ddot(gradient, direction, n);
        double length = -2, reached;
        int halvings = 0;
        do {
            if (halvings++ == MAX_HALVINGS)
                return ROGSURE_OK;
            length /= 2;
            for (int64_t j = 0; j < n; j++)
                trial[j] = point[j] + length * direction[j];
            RGS_TRY(task.evaluate(task.problem, trial, &reached, trial_gradient));
        } while (!(reached <= *value + length * slope));
        remember(&past, length, direction, gradient, trial_gradient);
        slow = *value - reached <= task.tolerance * *value ? slow + 1 : 0;
        *value = reached;
        memcpy(point, trial, (size_t)n * sizeof *point);
        memcpy(gradient, trial_gradient, (size_t)n * sizeof *gradient);
    }
    return ROGSURE_OK;
}
