/* Two sensors see the same point of a plane, through mixtures of 4 and 3 channels. The first is to
 * tell which side the point is on; when it dies, the second stands in.
 *
 *     cc toy.c $(pkg-config --cflags --libs rogsure) -lm */
#include <math.h>

#include <rogsure/rogsure.h>

#include "../check.h"
#include "../sensors.h"

enum { SAMPLES = 200, FIRST = 4, SECOND = 3, CHANNELS = FIRST + SECOND };

static const char definition[] = "sensors first, second\n"
                                 "feature side from first: left, right\n"
                                 "target = left\n";

typedef struct points {
    double side[SAMPLES], channels[SAMPLES][CHANNELS];
    rogsure_data *data;
} points;

static void record(points *seen, uint64_t seed)
{
    for (int i = 0; i < SAMPLES; i++) {
        seen->side[i] = i % 2;
        const double x = uniform(&seed) + 3 * seen->side[i] - 1.5, y = uniform(&seed);
        uint64_t mixture = 4;
        for (int j = 0; j < CHANNELS; j++) {
            seen->channels[i][j] = uniform(&mixture) * x + 0.1 * uniform(&seed);
            seen->channels[i][j] += uniform(&mixture) * y;
        }
    }
    check(rogsure_data_create(SAMPLES, &seen->data));
    check(rogsure_data_add_view_f64(seen->data, seen->channels[0], FIRST, CHANNELS, 1));
    check(rogsure_data_add_view_f64(seen->data, seen->channels[0] + FIRST, SECOND, CHANNELS, 1));
}

/* The decision is 0 for the target and 1 for "none", as the side is. */
static int count_right(const rogsure_events *events, const points *seen, const char *title)
{
    int32_t decisions[SAMPLES];
    check(rogsure_events_predict(events, seen->data, NULL, NULL, 0, NULL, 0, decisions, SAMPLES));
    int right = 0;
    for (int i = 0; i < SAMPLES; i++)
        right += decisions[i] == seen->side[i];
    printf("%s: %d of %d right\n", title, right, SAMPLES);
    return right;
}

int main(void)
{
    static points known, unknown;
    record(&known, 1);
    record(&unknown, 2);

    rogsure_scenario *scenario;
    check(rogsure_scenario_parse(definition, sizeof definition - 1, &scenario));
    rogsure_events *events;
    check(rogsure_events_fit(scenario, known.data, known.side, SAMPLES, NULL, &events, NULL));

    const int measured = count_right(events, &unknown, "both sensors");
    for (int i = 0; i < SAMPLES; i++)
        for (int j = 0; j < FIRST; j++)
            unknown.channels[i][j] = NAN;
    const int recovered = count_right(events, &unknown, "the first is dead");

    rogsure_events_free(events);
    rogsure_scenario_free(scenario);
    rogsure_data_free(known.data);
    rogsure_data_free(unknown.data);
    return fmin(measured, recovered) >= 0.95 * SAMPLES ? EXIT_SUCCESS : EXIT_FAILURE;
}
