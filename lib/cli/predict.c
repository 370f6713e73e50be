#include <stdlib.h>

#include <rogsure/uos.h>

#include "commands.h"
#include "fail.h"
#include "result.h"

void run_predict(const arguments *given)
{
    rogsure_uos *uos;
    const rogsure_status loaded = rogsure_uos_load(given->model_path, &uos);
    if (loaded == ROGSURE_ERROR_FORMAT) /* these messages do not name the file */
        fail("%s: %s", given->model_path, rogsure_last_error());
    check(loaded);
    rogsure_predictor *predictor;
    check(rogsure_predictor_create(uos, given->config, &predictor));
    input in = input_read(given);

    int32_t *labels = resize(NULL, (size_t)in.samples, sizeof *labels);
    result found = {.labels = labels};
    check(rogsure_predict(predictor, in.data, labels, NULL, in.samples));
    check(rogsure_uos_shape(uos, NULL, &found.clusters));
    result_print(&found, &in, given->json);
    free(labels);
    input_free(&in);
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
}
