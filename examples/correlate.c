/* Learns the features on which two sensors agree, and classifies new vehicles by them.
 *
 *     cc correlate.c $(pkg-config --cflags --libs rogsure) */
#include <stdio.h>
#include <stdlib.h>

#include <rogsure/rogsure.h>

#include "check.h"
#include "sensors.h"

enum { SAMPLES = 300, COMPONENTS = KINDS * PATTERNS };

typedef struct traffic {
    int32_t kinds[SAMPLES];
    double audio[SAMPLES * AUDIO_FEATURES], magnetic[SAMPLES * MAGNETIC_FEATURES];
    rogsure_data *data;
} traffic;

static void record(traffic *seen, uint64_t seed)
{
    simulate(SAMPLES, seed, seen->kinds, seen->audio, seen->magnetic);
    check(rogsure_data_create(SAMPLES, &seen->data));
    check(rogsure_data_add_view_f64(seen->data, seen->audio, AUDIO_FEATURES, AUDIO_FEATURES, 1));
    check(rogsure_data_add_view_f64(seen->data, seen->magnetic, MAGNETIC_FEATURES,
                                    MAGNETIC_FEATURES, 1));
}

int main(void)
{
    static traffic known, unknown;
    record(&known, 1);
    record(&unknown, 2);

    rogsure_config *config;
    check(rogsure_config_create(&config));
    check(rogsure_config_set_int(config, "m2cc_components", COMPONENTS));

    rogsure_m2cc *m2cc;
    check(rogsure_m2cc_fit(known.data, known.kinds, SAMPLES, config, &m2cc, NULL));
    const double *correlations; /* components x 2 x 2 */
    check(rogsure_m2cc_arrays(m2cc, NULL, &correlations));
    printf("correlation of the sensors' first features: %.3f\n", correlations[1]);

    int32_t labels[SAMPLES];
    check(rogsure_m2cc_classify(m2cc, unknown.data, config, ROGSURE_M2CC_SUM, ROGSURE_M2CC_COSINE,
                                labels, SAMPLES));
    int right = 0;
    for (int i = 0; i < SAMPLES; i++)
        right += labels[i] == unknown.kinds[i];
    printf("new vehicles named right: %d of %d\n", right, SAMPLES);

    rogsure_m2cc_free(m2cc);
    rogsure_config_free(config);
    rogsure_data_free(known.data);
    rogsure_data_free(unknown.data);
    return right > SAMPLES * 3 / 4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
