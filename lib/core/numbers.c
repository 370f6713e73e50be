#include "core/numbers.h"

#include <stdbool.h>

#include "core/random.h"

/* Moves the values below the pivot (or equal to it too) to the front, without a branch on them. */
static int64_t partition(double *values, int64_t count, double pivot, bool take_equal)
{
    int64_t front = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += take_equal ? value <= pivot : value < pivot;
    }
    return front;
}

double rgs_select(double *values, int64_t count, int64_t rank)
{
    rgs_random random = {0};
    while (count > 1) {
        const double pivot = values[rgs_random_below(&random, count)];
        int64_t front = partition(values, count, pivot, false);
        if (rank < front) {
            count = front;
            continue;
        }
        if (front == 0) { /* the pivot is the minimum, and may be repeated many times */
            front = partition(values, count, pivot, true);
            if (rank < front || front == 0)
                return pivot;
        }
        values += front;
        count -= front;
        rank -= front;
    }
    return values[0];
}

double rgs_median(double *values, int64_t count)
{
    const double upper = rgs_select(values, count, count / 2);
    if (count % 2 == 1)
        return upper;
    double lower = values[0];
    for (int64_t i = 1; i < count / 2; i++)
        lower = RGS_MAX(lower, values[i]);
    return 0.5 * lower + 0.5 * upper;
}
