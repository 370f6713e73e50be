/* An input is the text of a scenario. What parses is fused and tabulated. */
#include <math.h>
#include <string.h>

#include "probe.h"
#include "targets.h"

enum { CERTAIN, EVEN, SLOPING, ROWS, MOST_CELLS = 1024 };

typedef struct trial {
    rgs_arena *arena;
    const rogsure_scenario *scenario;
    int64_t features, pieces, objects;
    double *chances; /* ROWS x pieces */
    double *values;  /* of the features; for classes, those that are CERTAIN */
    bool has_intervals;
    double cells;
} trial;

static void read_names(const trial *t, rogsure_scenario_part part, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        PROMISE(strlen(rogsure_scenario_name(t->scenario, part, i)) > 0);
    PROMISE(!rogsure_scenario_name(t->scenario, part, count));
}

static void invent_sample(trial *t, size_t seed)
{
    t->chances = RGS_ALLOC(t->arena, double, ROWS * t->pieces);
    t->values = RGS_ALLOC(t->arena, double, t->features);
    t->cells = 1;
    for (int64_t k = 0; k < t->features; k++) {
        int64_t first, count;
        int32_t classes;
        PROMISE(!rogsure_scenario_feature(t->scenario, k, NULL, &first, &count, &classes));
        const int64_t chosen = ((int64_t)seed + k) % count;
        t->chances[CERTAIN * t->pieces + first + chosen] = 1;
        t->values[k] = (double)chosen;
        for (int64_t p = 0; p < count; p++) {
            t->chances[EVEN * t->pieces + first + p] = 1 / (double)count;
            t->chances[SLOPING * t->pieces + first + p] =
                2 * (double)(p + 1) / (double)(count * (count + 1));
        }
        t->has_intervals |= !classes;
        t->cells *= (double)count;
    }
}

static void fuse(const trial *t, double rho)
{
    const int64_t width = t->objects + 1, length = ROWS * width;
    double *objects = RGS_ALLOC(t->arena, double, length);
    int32_t decisions[ROWS], truth;
    rogsure_config *config = impatient_config();
    PROMISE(!rogsure_scenario_fuse(t->scenario, t->chances, ROWS * t->pieces, rho, config, objects,
                                   length, decisions, ROWS));
    rogsure_config_free(config);
    require_labels(decisions, ROWS, width);
    for (const double *row = objects; row < objects + length; row += width) {
        double sum = 0;
        for (int64_t o = 0; o < width; o++) {
            PROMISE(row[o] >= 0 && row[o] + (o < t->objects) * row[t->objects] <= 1 + 1e-9);
            sum += row[o];
        }
        PROMISE(sum >= 1 - 1e-9);
    }
    PROMISE(!rogsure_scenario_truth(t->scenario, t->values, t->features, &truth, 1));
    PROMISE(truth >= 0 && truth < width && (t->has_intervals || truth == decisions[CERTAIN]));
}

static void tabulate(const trial *t)
{
    double table[MOST_CELLS], sum = 0;
    PROMISE(!rogsure_scenario_joint(t->scenario, t->chances + SLOPING * t->pieces, t->pieces, 0.5,
                                    table, (int64_t)t->cells));
    for (int64_t cell = 0; cell < (int64_t)t->cells; cell++)
        sum += table[cell];
    PROMISE(fabs(sum - 1) < 1e-9);
}

const char *fuzz_scenario(const uint8_t *bytes, size_t size)
{
    rogsure_scenario *scenario;
    if (!succeeds(rogsure_scenario_parse((const char *)bytes, (int64_t)size, &scenario)))
        return outcome();
    RGS_SCRATCH(memory);
    trial t = {&memory, .scenario = scenario};
    int64_t sensors;
    PROMISE(!rogsure_scenario_shape(scenario, &sensors, &t.features, &t.pieces, &t.objects));
    read_names(&t, ROGSURE_SCENARIO_SENSOR, sensors);
    read_names(&t, ROGSURE_SCENARIO_FEATURE, t.features);
    read_names(&t, ROGSURE_SCENARIO_PIECE, t.pieces);
    read_names(&t, ROGSURE_SCENARIO_OBJECT, t.objects + 1);
    invent_sample(&t, size);
    fuse(&t, 0);
    fuse(&t, 1);
    if (t.cells <= MOST_CELLS)
        tabulate(&t);
    const char *text = rogsure_scenario_text(scenario);
    rogsure_scenario *again;
    PROMISE(!rogsure_scenario_parse(text, (int64_t)strlen(text), &again));
    rogsure_scenario_free(again);
    rogsure_scenario_free(scenario);
    return outcome();
}
