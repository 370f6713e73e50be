/* Where an event starts and ends. */
#ifndef RGS_SIGNAL_EVENT_H
#define RGS_SIGNAL_EVENT_H

#include <rogsure/signal.h>

#define RGS_MAX_MEDIAN_RADIUS 10

/* The median of the 2 radius + 1 values around each, or of all if they are fewer. Both arrays have
 * `length` values, `stride` apart. */
void rgs_running_median(const double *values, int64_t length, int64_t stride, int64_t radius,
                        double *medians);

/* The strongest stretch of `envelope` that lies above `noise` and above `edge` times the peak,
 * with its near neighbours. All of it, with found = 0, if nothing stands clear of the noise. */
rogsure_signal_event rgs_event_find(const double *envelope, int64_t length, double noise,
                                    double edge);

#endif
