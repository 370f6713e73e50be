/* One run of the radar and telescope scenario: learn from some objects, and judge new ones. */
#ifndef EVENTS_TRIAL_H
#define EVENTS_TRIAL_H

#include <rogsure/config.h>

enum { FUSED, RADAR_ALONE, TELESCOPE_DEAD, TELESCOPE_ALONE, RADAR_DEAD, SETTINGS };

/* Fills the percentage of right decisions in each setting, as the mean of `runs` runs. */
void sky_trials(int runs, const rogsure_config *config, double percent[SETTINGS]);

#endif
