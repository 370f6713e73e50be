/* The seven vehicles, and how they are driven. The constants are orders of magnitude for road
 * vehicles, not measurements: a few hundred A m^2 of magnetic moment, 1,400 to 2,000 rpm in town,
 * tyre noise that peaks near 1 kHz, and about 70 dB at 7.5 m. */
#include "chance.h"
#include "road.h"

/* The last two are one model of pickup. A cover on the bed adds a little steel at the rear, and
 * quietens the air flow over it. */
/* clang-format off */
const vehicle fleet[VEHICLES] = {
    /* steel; cylinders, gearing; engine; tyres; body */
    /* small SUV */
    {{{1.4, 0.4, {35, -15, -40}, 1.0}, {0, 0.6, {-20, 10, -10}, 0.8}, {-1.4, 0.3, {15, 20, 15}, 0.5}},
     4, 3.1, 82, 210, 82, 950, 0.028, 70, 400},
    /* large SUV */
    {{{1.6, 0.5, {-50, 20, -25}, 1.4}, {0, 0.7, {15, -30, -45}, 1.2}, {-1.6, 0.4, {-30, -10, 25}, 0.8}},
     6, 2.6, 83, 160, 84, 850, 0.033, 72, 350},
    /* sedan */
    {{{1.4, 0.3, {20, 25, 15}, 0.8}, {0, 0.4, {30, -10, -25}, 0.6}, {-1.4, 0.2, {-15, -15, -20}, 0.4}},
     4, 3.3, 80, 260, 81, 1050, 0.025, 67, 500},
    /* heavy pickup */
    {{{2.0, 0.6, {70, 30, -60}, 2.2}, {0.3, 0.8, {-40, 35, 20}, 1.4}, {-2.0, 0.5, {45, -40, -50}, 1.4}},
     8, 2.4, 88, 120, 86, 700, 0.045, 77, 180},
    /* light pickup */
    {{{1.6, 0.5, {-25, -35, 30}, 1.2}, {0.2, 0.6, {-35, 15, -30}, 0.8}, {-1.6, 0.4, {25, 25, -35}, 0.8}},
     6, 2.9, 84, 190, 83, 900, 0.035, 75, 240},
    /* pickup, open */
    {{{1.8, 0.5, {45, -30, 20}, 1.7}, {0.3, 0.7, {25, 30, -50}, 1.1}, {-1.8, 0.4, {-40, 15, -20}, 1.0}},
     8, 2.5, 85, 140, 85, 800, 0.038, 76, 200},
    /* pickup, covered */
    {{{1.8, 0.5, {45, -30, 20}, 1.7}, {0.3, 0.7, {25, 30, -50}, 1.1}, {-1.8, 0.5, {-30, 5, -30}, 1.2}},
     8, 2.5, 85, 140, 85, 800, 0.038, 71, 320},
};
/* clang-format on */

/* 25 to 47 km/h, anywhere in one lane. */
pass draw_pass(const vehicle *car, uint64_t *seed)
{
    pass drive;
    drive.speed = between(seed, 7, 13);
    drive.distance = between(seed, 2.5, 4);
    drive.lateness = between(seed, -0.1, 0.1);
    drive.revs = car->gearing * drive.speed * between(seed, 0.95, 1.05); /* the converter slips */
    drive.load = between(seed, -2, 2);
    return drive;
}
