/* What a three-axis magnetometer logs while a vehicle passes. */
#include "chance.h"
#include "road.h"

#define SENSOR_NOISE 0.01  /* a magnetoresistive sensor's */
#define AMBIENT_DRIFT 0.05 /* from one pass to the next */
#define BURST_CHANCE 0.15
#define BURST_SIZE 3.0

/* 50 microtesla, dipping by 65 degrees. */
const double earth_field[3] = {18.3, 10.6, -45.3};

/* B = mu0 / (4 pi) (3 (m . r) r / r^2 - m) / r^3 */
void add_dipole_field(const double moment[3], const double place[3], double field[3])
{
    double square = 0, along = 0;
    for (int axis = 0; axis < 3; axis++) {
        square += place[axis] * place[axis];
        along += moment[axis] * place[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        field[axis] += 0.1 * (3 * along * place[axis] / square - moment[axis]) / pow(square, 1.5);
}

void log_field(const vehicle *car, const pass *drive, double readings[LOG_LENGTH][3])
{
    for (int i = 0; i < LOG_LENGTH; i++) {
        const double x = drive->speed * ((i - LOG_LENGTH / 2.0) / LOG_RATE - drive->lateness);
        for (int axis = 0; axis < 3; axis++)
            readings[i][axis] = earth_field[axis];
        for (const dipole *part = car->steel; part < car->steel + DIPOLES; part++) {
            const double place[3] = {x + part->ahead, drive->distance, part->height};
            double moment[3];
            for (int axis = 0; axis < 3; axis++)
                moment[axis] = part->permanent[axis] + part->induced * earth_field[axis];
            add_dipole_field(moment, place, readings[i]);
        }
    }
}

/* A burst spoils up to four readings of one axis, by more than most vehicles move it. */
void disturb_log(uint64_t *seed, double readings[LOG_LENGTH][3])
{
    for (int axis = 0; axis < 3; axis++) {
        const double drift = AMBIENT_DRIFT * uniform(seed);
        for (int i = 0; i < LOG_LENGTH; i++)
            readings[i][axis] += drift + SENSOR_NOISE * white(seed);
    }
    if (between(seed, 0, 1) >= BURST_CHANCE)
        return;
    const int axis = below(seed, 3), length = 1 + below(seed, 4);
    const int start = below(seed, LOG_LENGTH - length);
    for (int i = start; i < start + length; i++)
        readings[i][axis] += BURST_SIZE * uniform(seed);
}
