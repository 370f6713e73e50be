/* Clusters vehicles seen by two sensors.
 *
 *     cc cluster.c $(pkg-config --cflags --libs rogsure) */
#include <stdio.h>
#include <stdlib.h>

#include <rogsure/rogsure.h>

#include "check.h"
#include "sensors.h"

enum { SAMPLES = 200 };

int main(void)
{
    static double audio[SAMPLES * AUDIO_FEATURES], magnetic[SAMPLES * MAGNETIC_FEATURES];
    int32_t kinds[SAMPLES], labels[SAMPLES];
    simulate(SAMPLES, 1, kinds, audio, magnetic);

    rogsure_data *data;
    check(rogsure_data_create(SAMPLES, &data));
    check(rogsure_data_add_view_f64(data, audio, AUDIO_FEATURES, AUDIO_FEATURES, 1));
    check(rogsure_data_add_view_f64(data, magnetic, MAGNETIC_FEATURES, MAGNETIC_FEATURES, 1));

    rogsure_config *config;
    check(rogsure_config_create(&config));
    check(rogsure_config_set_int(config, "clusters", KINDS));

    rogsure_model *model;
    check(rogsure_fit(data, config, &model));
    check(rogsure_model_labels(model, labels, SAMPLES));

    double accuracy;
    check(rogsure_accuracy(kinds, labels, SAMPLES, &accuracy));
    printf("accuracy: %.3f\n", accuracy);

    rogsure_model_free(model);
    rogsure_config_free(config);
    rogsure_data_free(data);
    return accuracy > 0.95 ? EXIT_SUCCESS : EXIT_FAILURE;
}
