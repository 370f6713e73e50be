#include "signal/event.h"

#include "core/numbers.h"

static const double CLEARANCE = 1.5; /* of an event's peak over the noise */

void rgs_running_median(const double *values, int64_t length, int64_t stride, int64_t radius,
                        double *medians)
{
    const int64_t width = RGS_MIN(2 * radius + 1, length);
    double window[2 * RGS_MAX_MEDIAN_RADIUS + 1];
    for (int64_t i = 0; i < length; i++) {
        const int64_t first = RGS_MIN(RGS_MAX(i - radius, 0), length - width);
        for (int64_t j = 0; j < width; j++)
            window[j] = values[(first + j) * stride];
        medians[i * stride] = rgs_median(window, width);
    }
}

/* The run above the threshold that has the most energy. */
static rogsure_signal_event strongest_run(const double *envelope, int64_t length, double threshold)
{
    rogsure_signal_event best = {.found = 1};
    double most = 0, energy = 0;
    for (int64_t i = 0, start = 0; i < length; i++) {
        if (envelope[i] < threshold) {
            start = i + 1;
            energy = 0;
        } else if ((energy += envelope[i] * envelope[i]) >= most) {
            most = energy;
            best.start = start;
            best.end = i + 1;
        }
    }
    return best;
}

rogsure_signal_event rgs_event_find(const double *envelope, int64_t length, double noise,
                                    double edge)
{
    double peak = 0;
    for (int64_t i = 0; i < length; i++)
        peak = RGS_MAX(peak, envelope[i]);
    if (peak <= CLEARANCE * noise)
        return (rogsure_signal_event){.end = length};
    const double threshold = RGS_MAX(noise, edge * peak);
    rogsure_signal_event event = strongest_run(envelope, length, threshold);
    /* A field that crosses zero and a pause between syllables leave gaps. Each side is crossed
     * for as long as its gaps are shorter than the strongest run. */
    const int64_t gap = event.end - event.start;
    for (int64_t i = event.end; i < length && i - event.end < gap; i++)
        if (envelope[i] >= threshold)
            event.end = i + 1;
    for (int64_t i = event.start - 1; i >= 0 && event.start - i <= gap; i--)
        if (envelope[i] >= threshold)
            event.start = i;
    return event;
}
