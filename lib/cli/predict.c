#include "fail.h"
#include "flags.h"
#include "progress.h"
#include "result.h"
#include "saved.h"

static void run(arguments *given)
{
    saved_model saved = saved_read(arguments_take_model(given));
    rogsure_uos *uos = load_uos(&saved);
    check(rogsure_uos_inputs(uos, &given->reading.model));
    progress_attach(given->config);
    rogsure_predictor *predictor;
    check(rogsure_predictor_create(uos, given->config, &predictor));
    input in = input_read(given);
    input_check_batch(in.data, given);

    int32_t *labels = resize(NULL, (size_t)in.samples, sizeof *labels);
    progress_check(rogsure_predict(predictor, in.data, labels, NULL, in.samples));
    int64_t clusters;
    check(rogsure_uos_shape(uos, NULL, &clusters));
    result found = result_make(labels, clusters, NULL, &in);
    found.names = saved.classes;
    result_print(&found, &in, given->json);
    result_free(&found);
    input_free(&in);
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
    saved_free(&saved);
}

const command predict_command = {
    .name = "predict",
    .operands = "MODEL VIEW...",
    .summary = "classify new samples by a saved model",
    .details = "Views and columns are matched to those of the fit by name, or else by position.\n",
    .examples = "  rogsure predict vehicles.uos new_audio.npy new_magnetic.csv\n",
    .needs = "a model and at least one view",
    .groups = {&option_flags, &truth_flags, &column_flags, &reading_flags, &json_flags},
    .run = run,
};
