/* The calibrated SVM as public calls of its own. */
#include <rogsure/svm.h>

#include "core/data.h"
#include "core/report.h"
#include "events/classifier.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

/* Checks the shape of the weights, and reads the data. */
static rogsure_status read_samples(const rgs_context *context, const rogsure_data *data,
                                   int64_t classes, int64_t weights, rgs_arena *arena,
                                   rgs_matrix *x)
{
    RGS_TRY(rgs_check_count("classes", classes, ROGSURE_MAX_CLUSTERS));
    const int64_t needed = classes * (data->features + 1);
    RGS_TRY(rgs_check_length("weights", weights, needed));
    return rgs_data_join(context, data, arena, x);
}

static rogsure_status check_labels(rgs_labels labels)
{
    bool any = false;
    for (int64_t i = 0; i < labels.samples; i++) {
        if (labels.of[i] < -1 || labels.of[i] >= labels.classes)
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "row %" PRId64 " (counted from 0) has the label %" PRId32
                            ", but there are %" PRId64 " classes",
                            i, labels.of[i], labels.classes);
        any |= labels.of[i] >= 0;
    }
    return any ? ROGSURE_OK : RGS_FAIL(ROGSURE_ERROR_DATA, "no sample has a label");
}

rogsure_status rogsure_svm_fit(const rogsure_data *data, const int32_t *labels, int64_t samples,
                               int64_t classes, const rogsure_config *config, double *weights,
                               int64_t length, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(data);
    RGS_REQUIRE(labels);
    RGS_REQUIRE(weights);
    RGS_TRY(rgs_check_length("labels", samples, data->samples));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    const rgs_labels known = {samples, classes, labels};
    rgs_matrix x;
    rgs_readings readings;
    RGS_TRY(read_samples(&context, data, classes, length, &scratch, &x));
    RGS_TRY(check_labels(known));
    RGS_TRY(rgs_readings_of(x, data->view, &scratch, &readings));
    rgs_classifier classifier = {.weights = {classes, x.columns + 1, weights},
                                 .log_prior = RGS_ALLOC(&scratch, double, classes)};
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_classifier_fit(&context, &readings, known, &classifier));
    for (int64_t t = 0; t < classes; t++) {
        double *row = rgs_row(&classifier.weights, t);
        row[x.columns] += classifier.log_prior[t] - rgs_ddot(row, readings.mean, x.columns);
    }
    RGS_TRY(rgs_report_classifiers(&context, &classifier, 1));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}

rogsure_status rogsure_svm_predict(const double *weights, int64_t weights_length, int64_t classes,
                                   const rogsure_data *data, const rogsure_config *config,
                                   double *probabilities, int64_t length)
{
    RGS_REQUIRE(weights);
    RGS_REQUIRE(data);
    RGS_REQUIRE(probabilities);
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(read_samples(&context, data, classes, weights_length, &scratch, &x));
    const int64_t m = x.columns, needed = x.rows * classes;
    RGS_TRY(rgs_check_length("probabilities", length, needed));
    RGS_TRY(rgs_dgemm_parallel(&context, RGS_NT, x.rows, classes, m, 1, x.values, m, weights, m + 1,
                               0, probabilities, classes));
    for (int64_t i = 0; i < x.rows; i++) {
        double *p = probabilities + i * classes;
        for (int64_t t = 0; t < classes; t++)
            p[t] += weights[t * (m + 1) + m];
        if (!isfinite(rgs_softmax(p, classes)))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "the scores of row %" PRId64 " (counted from 0) are not finite", i);
    }
    return ROGSURE_OK;
}
