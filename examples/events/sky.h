/* Simulated objects in orbit, seen by a radar and a telescope: the scenario of Roheda, Krim, Luo
 * and Wu, "Event Driven Sensor Fusion". The distributions and the signals are ours. */
#ifndef EVENTS_SKY_H
#define EVENTS_SKY_H

#include <stdint.h>

enum { RADAR_BINS = 64, TRACK_PIXELS = 32, OUTLINE_PIXELS = 16 };
enum { TELESCOPE_PIXELS = TRACK_PIXELS + OUTLINE_PIXELS };
enum { SPEED, RANGE, CROSS_SECTION, DISPLACEMENT, ASPECT_RATIO, SKY_FEATURES };
enum { DANGEROUS, SAFE, NEITHER };

/* A row of each array per object. */
typedef struct sky {
    int64_t count;
    double *radar;     /* RADAR_BINS: a power spectrum */
    double *telescope; /* TELESCOPE_PIXELS */
    double *features;  /* SKY_FEATURES: the true values */
    int32_t *kind;     /* DANGEROUS, SAFE or NEITHER */
} sky;

/* The same seed gives the same objects. Exits without memory. */
sky sky_watch(int64_t count, uint64_t seed);
void sky_free(sky *seen);

#endif
