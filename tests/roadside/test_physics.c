/* The roadside simulator against the laws that it claims to follow. */
#include "chance.h"
#include "road.h"
#include "support/check.h"

static float source[SOURCE_LENGTH], heard[AUDIO_LENGTH];

static double level(const float *pressure, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)pressure[i] * pressure[i];
    return 20 * log10(sqrt(sum / count) / 20e-6);
}

/* From the first and last upward crossings of zero. */
static double frequency(const float *pressure, int count)
{
    double first = 0, last = 0;
    int crossings = 0;
    for (int i = 1; i < count; i++)
        if (pressure[i - 1] < 0 && pressure[i] >= 0) {
            last = i - (double)pressure[i] / (pressure[i] - pressure[i - 1]);
            if (!crossings++)
                first = last;
        }
    return (crossings - 1) / (last - first) * AUDIO_RATE;
}

static void hear_tone(double speed, double distance)
{
    for (int i = 0; i < SOURCE_LENGTH; i++)
        source[i] = (float)sin(2 * M_PI * 1000 * i / SOURCE_RATE);
    propagate(&(pass){.speed = speed, .distance = distance}, source, heard);
}

static void pitch_falls_by_the_doppler_ratio(void **state)
{
    const int part = AUDIO_LENGTH / 4;
    const double mach = 13 / SPEED_OF_SOUND;
    hear_tone(13, 0.1);
    assert_near(frequency(heard, part), 1000 / (1 - mach), 0.1);
    assert_near(frequency(heard + 3 * part, part), 1000 / (1 + mach), 0.1);
}

static void sound_loses_six_decibels_at_twice_the_distance(void **state)
{
    for (int distance = 1; distance <= 4; distance *= 2) {
        hear_tone(0, distance);
        assert_near(level(heard, AUDIO_LENGTH), level(source, SOURCE_LENGTH) - 20 * log10(distance),
                    0.05);
    }
}

static void sources_have_their_levels_and_grow_with_speed(void **state)
{
    const vehicle engine = {.cylinders = 6,
                            .engine_level = 85,
                            .exhaust_hz = 150,
                            .tyre_hz = 900,
                            .tread_pitch = 0.03,
                            .body_hz = 300};
    vehicle tyres = engine;
    tyres.engine_level = 0;
    tyres.tyre_level = 85;
    uint64_t seed = 1;
    emit(&engine, &(pass){.speed = 10, .revs = 25}, &seed, source);
    assert_near(level(source, SOURCE_LENGTH), 85, 0.1);
    const int cycle = SOURCE_RATE * 2 / 25;
    for (int i = 0; i < cycle; i++)
        assert_near(source[i + cycle], source[i], 1e-3);
    emit(&tyres, &(pass){.speed = 20, .revs = 25}, &seed, source);
    assert_near(level(source, SOURCE_LENGTH), 85 + 30 * log10(2) + 0.27 /* the tread */, 0.4);
}

static void a_dipole_falls_with_the_cube_of_distance(void **state)
{
    const double moment[3] = {0, 0, 100};
    for (int r = 1; r <= 4; r *= 2) {
        double on_axis[3] = {0}, beside[3] = {0};
        add_dipole_field(moment, (double[]){0, 0, r}, on_axis);
        add_dipole_field(moment, (double[]){0, r, 0}, beside);
        assert_near(on_axis[2], 20.0 / (r * r * r), 1e-12);
        assert_near(beside[2], -10.0 / (r * r * r), 1e-12);
    }
}

static void speed_only_compresses_a_log(void **state)
{
    double slow[LOG_LENGTH][3], fast[LOG_LENGTH][3];
    log_field(fleet, &(pass){.speed = 6, .distance = 3}, slow);
    log_field(fleet, &(pass){.speed = 12, .distance = 3}, fast);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(fast[0][axis], earth_field[axis], 0.002);
        for (int i = 0; i < LOG_LENGTH / 2; i++)
            assert_near(fast[LOG_LENGTH / 4 + i][axis], slow[2 * i][axis], 1e-9);
    }
}

static void the_two_pickups_are_the_closest_pair(void **state)
{
    double logs[VEHICLES][LOG_LENGTH][3], least = INFINITY;
    int closest = -1;
    for (int a = 0; a < VEHICLES; a++) {
        log_field(&fleet[a], &(pass){.speed = 10, .distance = 3}, logs[a]);
        for (int b = 0; b < a; b++) {
            double sum = 0;
            for (int i = 0; i < 3 * LOG_LENGTH; i++)
                sum += pow(logs[a][i / 3][i % 3] - logs[b][i / 3][i % 3], 2);
            if (sum < least) {
                least = sum;
                closest = b;
            }
        }
    }
    assert_int_equal(closest, VEHICLES - 2);
}

static void bursts_spoil_some_logs(void **state)
{
    uint64_t seed = 1;
    int spoilt = 0;
    for (int trial = 0; trial < 1000; trial++) {
        double readings[LOG_LENGTH][3] = {{0}}, largest = 0;
        disturb_log(&seed, readings);
        for (int i = 0; i < 3 * LOG_LENGTH; i++)
            largest = fmax(largest, fabs(readings[i / 3][i % 3]));
        spoilt += largest > 0.1;
    }
    assert_in_range(spoilt, 115, 185);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pitch_falls_by_the_doppler_ratio),
        cmocka_unit_test(sound_loses_six_decibels_at_twice_the_distance),
        cmocka_unit_test(sources_have_their_levels_and_grow_with_speed),
        cmocka_unit_test(a_dipole_falls_with_the_cube_of_distance),
        cmocka_unit_test(speed_only_compresses_a_log),
        cmocka_unit_test(the_two_pickups_are_the_closest_pair),
        cmocka_unit_test(bursts_spoil_some_logs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
