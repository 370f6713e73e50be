#include "trial.h"

#include <math.h>
#include <string.h>

#include <rogsure/rogsure.h>

#include "../check.h"
#include "sky.h"

enum { KNOWN = 1300, UNKNOWN = 1000 };
enum { RADAR = 1, TELESCOPE = 2, BOTH = RADAR | TELESCOPE };

/* A feature without a sensor is guessed from its shares among the training samples. */
static rogsure_scenario *define(int installed)
{
    const char *radar = installed & RADAR ? "from radar" : "";
    const char *telescope = installed & TELESCOPE ? "from telescope" : "";
    char text[512];
    (void)snprintf(text, sizeof text,
                   "feature speed        %s: fast >= 15\n"
                   "feature range        %s: close <= 300\n"
                   "feature section      %s: large > 20\n"
                   "feature displacement %s: moving >= 90\n"
                   "feature aspect       %s: long > 1.5\n"
                   "dangerous = close and ((fast and moving) or large or long)\n"
                   "safe      = not (close or fast or moving or large or long)\n",
                   radar, radar, radar, telescope, telescope);
    rogsure_scenario *scenario;
    check(rogsure_scenario_parse(text, (int64_t)strlen(text), &scenario));
    return scenario;
}

/* With strides of 0, one NaN stands for the whole view of a dead sensor. */
static void add_sensor(rogsure_data *data, const double *rows, int64_t columns, int works)
{
    static const double missing = NAN;
    check(works ? rogsure_data_add_view_f64(data, rows, columns, columns, 1)
                : rogsure_data_add_view_f64(data, &missing, columns, 0, 0));
}

static rogsure_data *views_of(const sky *seen, int installed, int working)
{
    rogsure_data *data;
    check(rogsure_data_create(seen->count, &data));
    if (installed & RADAR)
        add_sensor(data, seen->radar, RADAR_BINS, working & RADAR);
    if (installed & TELESCOPE)
        add_sensor(data, seen->telescope, TELESCOPE_PIXELS, working & TELESCOPE);
    return data;
}

static rogsure_events *learn(const sky *known, int installed, const rogsure_config *config)
{
    rogsure_scenario *scenario = define(installed);
    rogsure_data *data = views_of(known, installed, installed);
    rogsure_events *events;
    check(rogsure_events_fit(scenario, data, known->features, known->count * SKY_FEATURES, config,
                             &events, NULL));
    rogsure_data_free(data);
    rogsure_scenario_free(scenario);
    return events;
}

static double percent_right(const rogsure_events *events, const sky *unknown, int installed,
                            int working)
{
    rogsure_data *data = views_of(unknown, installed, working);
    int32_t decisions[UNKNOWN];
    check(rogsure_events_predict(events, data, NULL, NULL, 0, NULL, 0, decisions, UNKNOWN));
    rogsure_data_free(data);
    int right = 0;
    for (int i = 0; i < UNKNOWN; i++)
        right += decisions[i] == unknown->kind[i];
    return 100.0 * right / UNKNOWN;
}

void sky_trials(int runs, const rogsure_config *config, double percent[SETTINGS])
{
    static const struct {
        int installed, working;
    } settings[SETTINGS] = {[FUSED] = {BOTH, BOTH},
                            [RADAR_ALONE] = {RADAR, RADAR},
                            [TELESCOPE_DEAD] = {BOTH, RADAR},
                            [TELESCOPE_ALONE] = {TELESCOPE, TELESCOPE},
                            [RADAR_DEAD] = {BOTH, TELESCOPE}};
    memset(percent, 0, sizeof(double[SETTINGS]));
    for (uint64_t run = 0; run < (uint64_t)runs; run++) {
        sky known = sky_watch(KNOWN, 2 * run + 1), unknown = sky_watch(UNKNOWN, 2 * run + 2);
        for (int installed = RADAR; installed <= BOTH; installed++) {
            rogsure_events *events = learn(&known, installed, config);
            for (int s = 0; s < SETTINGS; s++)
                if (settings[s].installed == installed)
                    percent[s] +=
                        percent_right(events, &unknown, installed, settings[s].working) / runs;
            rogsure_events_free(events);
        }
        sky_free(&known);
        sky_free(&unknown);
    }
}
