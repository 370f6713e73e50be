#include "commands.h"
#include "fail.h"
#include "progress.h"
#include "result.h"

void run_predict(const arguments *given)
{
    rogsure_uos *uos = load_model(given->model_path);
    progress_attach(given->config);
    rogsure_predictor *predictor;
    check(rogsure_predictor_create(uos, given->config, &predictor));
    input in = input_read(given);

    int32_t *labels = resize(NULL, (size_t)in.samples, sizeof *labels);
    progress_check(rogsure_predict(predictor, in.data, labels, NULL, in.samples));
    int64_t clusters;
    check(rogsure_uos_shape(uos, NULL, &clusters));
    result found = result_make(labels, clusters, NULL, &in);
    result_print(&found, &in, given->json);
    result_free(&found);
    input_free(&in);
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
}
