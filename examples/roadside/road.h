/* A simulated roadside. The sensors stand at the origin, x runs along the road in the direction of
 * travel, y across it and z up. Units are SI, but magnetic fields are in microtesla. */
#ifndef ROADSIDE_ROAD_H
#define ROADSIDE_ROAD_H

#include <stdint.h>

enum {
    VEHICLES = 7,
    DIPOLES = 3,
    LOG_RATE = 40,
    LOG_LENGTH = 6 * LOG_RATE,
    AUDIO_RATE = 192000,
    AUDIO_LENGTH = 225600, /* 1.175 s, which holds the paper's 116 windows */
    /* The sound as emitted lasts 2 s, and is centred on the closest approach. */
    SOURCE_RATE = 48000,
    SOURCE_LENGTH = 2 * SOURCE_RATE
};

#define SPEED_OF_SOUND 343.0
#define FULL_SCALE 20.0 /* the pressure at which the recorder clips: 120 dB */

/* One mass of steel. */
typedef struct dipole {
    double ahead, height; /* from the middle of the vehicle, and above the magnetometer */
    double permanent[3];  /* A m^2 */
    double induced;       /* A m^2 for each microtesla of the earth's field */
} dipole;

/* Levels are in dB at 1 m, at 10 m/s. */
typedef struct vehicle {
    dipole steel[DIPOLES]; /* engine, cabin, rear axle */
    int cylinders;
    double gearing; /* turns of the crankshaft a metre */
    double engine_level, exhaust_hz;
    double tyre_level, tyre_hz, tread_pitch;
    double body_level, body_hz; /* the air flow around the body */
} vehicle;

typedef struct pass {
    double speed, distance;
    double lateness; /* of the closest approach, after the middle of the recordings */
    double revs;     /* turns of the crankshaft a second */
    double load;     /* the engine's level above its usual one, in dB */
} pass;

extern const vehicle fleet[VEHICLES];
extern const double earth_field[3];

pass draw_pass(const vehicle *car, uint64_t *seed);

/* Adds the field of a dipole at `place` to `field`. */
void add_dipole_field(const double moment[3], const double place[3], double field[3]);
void log_field(const vehicle *car, const pass *drive, double readings[LOG_LENGTH][3]);
void disturb_log(uint64_t *seed, double readings[LOG_LENGTH][3]);

/* Pressure in pascals: at 1 m from the vehicle, and at the microphone. */
void emit(const vehicle *car, const pass *drive, uint64_t *seed, float source[SOURCE_LENGTH]);
void propagate(const pass *drive, const float source[SOURCE_LENGTH], float heard[AUDIO_LENGTH]);
void disturb_sound(uint64_t *seed, float heard[AUDIO_LENGTH]);

#endif
