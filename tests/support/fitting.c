#include "support/fitting.h"

#include "model/model.h"

rogsure_model *fit_set(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("clusters=%d %s", (int)set->classes, options);
    rogsure_model *model;
    assert_ok(rogsure_fit(set->data, config, &model));
    rogsure_config_free(config);
    return model;
}

const int32_t *labels_of(const rogsure_model *model)
{
    return model->labels;
}

double agreement(const int32_t *truth, const int32_t *labels, int64_t count)
{
    double accuracy;
    assert_ok(rogsure_accuracy(truth, labels, count, &accuracy));
    return accuracy;
}

static void note_solving(void *solving, const char *stage, double fraction)
{
    *(bool *)solving = strcmp(stage, "coefficients") == 0 && fraction > 0;
}

static int32_t is_solving(void *solving)
{
    return *(const bool *)solving;
}

rogsure_status fit_until_solving(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("%s", options);
    bool solving = false;
    assert_ok(rogsure_config_on_progress(config, note_solving, &solving));
    assert_ok(rogsure_config_on_cancel(config, is_solving, &solving));
    rogsure_model *model;
    const rogsure_status status = rogsure_fit(set->data, config, &model);
    rogsure_model_free(model);
    rogsure_config_free(config);
    return status;
}

double fit_accuracy(const dataset *set, const char *options)
{
    rogsure_model *model = fit_set(set, options);
    const double accuracy = agreement(set->truth, model->labels, set->samples);
    rogsure_model_free(model);
    return accuracy;
}

const rogsure_report *report_of(const rogsure_model *model)
{
    const rogsure_report *report;
    assert_ok(rogsure_model_report(model, &report));
    return report;
}

double reported(const rogsure_model *model, const char *name, int64_t index)
{
    const double *values;
    int64_t rows, columns;
    assert_ok(rogsure_report_matrix(report_of(model), name, &values, &rows, &columns));
    assert_true(index < rows * columns);
    return values[index];
}

bool warns_of(const rogsure_model *model, const char *words)
{
    const char *warning;
    for (int64_t i = 0; (warning = rogsure_report_warning(report_of(model), i)); i++)
        if (strstr(warning, words))
            return true;
    return false;
}
