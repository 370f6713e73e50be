#include <stdlib.h>

#include <rogsure/recovery.h>
#include <rogsure/uos.h>

#include "fail.h"
#include "flags.h"
#include "npy.h"
#include "output.h"
#include "page/page.h"
#include "progress.h"

static const char *model_path, *clean_folder, *report_path;

static void save_model(const rogsure_model *model, const char *path)
{
    rogsure_uos *uos;
    check(rogsure_model_uos(model, &uos));
    output_begin();
    output_end(rogsure_uos_save(uos, path));
    rogsure_uos_free(uos);
}

static void save_clean_views(const rogsure_model *model, const input *in, const arguments *given)
{
    rogsure_recovery *recovery;
    progress_check(rogsure_recover(model, in->data, given->config, &recovery));
    for (int64_t t = 0; t < in->views; t++) {
        const int64_t length = in->samples * in->view[t].columns;
        double *clean = resize(NULL, (size_t)length, sizeof *clean);
        check(rogsure_recovery_clean(recovery, t, clean, length));
        char *path = output_view_path(clean_folder, t);
        npy_write(path, clean, in->samples, in->view[t].columns, &in->ids, NULL);
        free(path);
        free(clean);
    }
    const rogsure_report *report;
    check(rogsure_recovery_report(recovery, &report));
    print_warnings(report);
    rogsure_recovery_free(recovery);
}

static result read_result(const rogsure_model *model, const input *in)
{
    int32_t *labels = resize(NULL, (size_t)in->samples, sizeof *labels);
    int64_t clusters;
    const rogsure_report *report;
    check(rogsure_model_labels(model, labels, in->samples));
    check(rogsure_model_shape(model, NULL, NULL, &clusters));
    check(rogsure_model_report(model, &report));
    return result_make(labels, clusters, report, in);
}

/* What is printed at the end, even if a file could not be written. */
static struct {
    const result *found;
    const input *in;
    bool json;
} outcome;

static void print_outcome(void)
{
    result_print(outcome.found, outcome.in, outcome.json);
}

static void run(arguments *given)
{
    output_check(model_path, OUTPUT_UOS, &given->inputs);
    output_check(report_path, OUTPUT_PAGE, &given->inputs);
    input in = input_read(given);
    if (clean_folder)
        output_check_views(clean_folder, in.views, &given->inputs);
    rogsure_model *model;
    progress_attach(given->config);
    progress_check(rogsure_fit(in.data, given->config, &model));
    result found = read_result(model, &in);

    outcome.found = &found;
    outcome.in = &in;
    outcome.json = given->json;
    before_failing(print_outcome);
    if (model_path)
        save_model(model, model_path);
    if (clean_folder)
        save_clean_views(model, &in, given);
    if (report_path)
        page_write(report_path, &in, model, &found);
    before_failing(NULL);
    print_outcome();
    result_free(&found);
    rogsure_model_free(model);
    input_free(&in);
}

static const flag_group fit_flags = {
    .flags = {
        {"clusters", "N", "the number of clusters; estimated if not given", .letter = 'k'},
        {"method", "NAME", .help = "the algorithm; 'rogsure options' lists them"},
        {"seed", "N", .help = "seeds every random choice"},
        {"model", "FILE", "save the fitted model, for predict", .text = &model_path},
        {"clean", "DIR", "write the views without gross errors as DIR/view0.npy, ...",
         .text = &clean_folder},
        {"report", "FILE", "write an HTML page with pictures of the fit", .text = &report_path},
    }};

const command fit_command = {
    .name = "fit",
    .operands = "VIEW...",
    .summary = "cluster unlabelled samples",
    .details = "A VIEW is one sensor's data: a .npy file, a text table (CSV, TSV, GCT), or "
               "FILE.mat:NAME.\n"
               "FILE.mat alone stands for all the views in it.\n"
               "Labels go to standard output, one a line, and a summary to standard error.\n",
    .examples = "  rogsure fit -k 7 audio.npy magnetic.csv --model vehicles.uos > labels.txt\n"
                "  rogsure fit -k 7 views.mat --report fit.html\n"
                "  rogsure fit -k 3 iris.csv --label-column last --json\n",
    .needs = "at least one view",
    .groups = {&fit_flags, &option_flags, &truth_flags, &column_flags, &reading_flags, &json_flags},
    .run = run,
};
