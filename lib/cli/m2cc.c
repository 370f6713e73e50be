/* m2cc fit, transform and predict. */
#include <stdlib.h>

#include <rogsure/m2cc.h>

#include "classes.h"
#include "fail.h"
#include "flags.h"
#include "output.h"
#include "progress.h"
#include "result.h"
#include "saved.h"

enum { ALL_VIEWS = -1, SHOWN_EIGENVALUES = 6 };

static const char *model_path, *features_path;
static rogsure_m2cc_fusion fusion = ROGSURE_M2CC_SUM;
static rogsure_m2cc_distance distance = ROGSURE_M2CC_COSINE;
static int64_t lone_view = ALL_VIEWS;

static rogsure_m2cc *load(const saved_model *saved)
{
    saved_require(saved, ROGSURE_SAVED_M2CC);
    rogsure_m2cc *m2cc;
    check_file(saved->source.path,
               rogsure_m2cc_load_memory(saved->source.bytes, (int64_t)saved->source.size, &m2cc));
    return m2cc;
}

/* Reads the views that follow the model. */
static input read_batch(const rogsure_m2cc *m2cc, arguments *given)
{
    check(rogsure_m2cc_inputs(m2cc, &given->reading.model));
    given->needs_all_views = true;
    given->reading.likely_view = lone_view == ALL_VIEWS ? 0 : lone_view;
    const input in = input_read(given);
    if (lone_view == ALL_VIEWS)
        input_check_batch(in.data, given);
    return in;
}

/* Returns their number per sample. */
static int64_t write_features(const rogsure_m2cc *m2cc, const input *in,
                              const rogsure_config *config)
{
    int64_t projections, width;
    check(rogsure_m2cc_shape(m2cc, NULL, &projections, &width, NULL));
    if (fusion == ROGSURE_M2CC_STACK && lone_view == ALL_VIEWS)
        width *= projections;
    const int64_t length = in->samples * width;
    double *features = resize(NULL, (size_t)length, sizeof *features);
    progress_check(
        lone_view == ALL_VIEWS
            ? rogsure_m2cc_transform(m2cc, in->data, config, fusion, features, length)
            : rogsure_m2cc_transform_view(m2cc, in->data, config, lone_view, features, length));
    input_write_view(in, features_path, features, width);
    free(features);
    return width;
}

/* The components and their eigenvalues: two lines, or two JSON members. */
static void print_spectrum(const rogsure_m2cc *m2cc, FILE *stream, bool json)
{
    int64_t count;
    const double *eigenvalues;
    check(rogsure_m2cc_shape(m2cc, NULL, NULL, &count, NULL));
    check(rogsure_m2cc_arrays(m2cc, &eigenvalues, NULL));
    (void)fprintf(stream,
                  json ? "\"components\": %" PRId64 ", \"eigenvalues\": ["
                       : "components: %" PRId64 "\neigenvalues: ",
                  count);
    for (int64_t c = 0; c < count && (json || c < SHOWN_EIGENVALUES); c++)
        (void)fprintf(stream, json ? "%s%.17g" : "%s%.4g", comma(c), eigenvalues[c]);
    (void)fputs(json ? "]" : count > SHOWN_EIGENVALUES ? ", ...\n" : "\n", stream);
}

void describe_m2cc(const saved_model *saved, bool json)
{
    rogsure_m2cc *m2cc = load(saved);
    const rogsure_inputs *inputs;
    int64_t views, labelled, features;
    check(rogsure_m2cc_inputs(m2cc, &inputs));
    check(rogsure_m2cc_shape(m2cc, &views, NULL, NULL, &labelled));
    printf(json ? "{\"kind\": \"m2cc\", " : "kind: m2cc\n");
    print_spectrum(m2cc, stdout, json);
    printf(json ? ", \"labelled\": %" PRId64 : "labelled samples: %" PRId64 "\n", labelled);
    print_classes(&saved->classes, json);
    printf("%s", json ? ", \"views\": [" : "");
    for (int64_t t = 0; t < views; t++) {
        check(rogsure_m2cc_features(m2cc, t, &features));
        if (json)
            printf("%s{\"features\": %" PRId64, comma(t), features);
        else
            printf("view %" PRId64 ": %" PRId64 " feature%s", t, features, plural(features));
        describe_inputs(inputs, t, json);
    }
    printf("%s", json ? "]}\n" : "");
    rogsure_m2cc_free(m2cc);
}

static void fit(arguments *given)
{
    output_check(model_path, OUTPUT_M2CC, &given->inputs);
    output_check(features_path, OUTPUT_ARRAY, &given->inputs);
    given->needs_all_views = true;
    input in = input_read(given);
    if (given->reading.label_column && !in.truth)
        fail("--label-column: m2cc fit needs a class for every sample");
    if (in.truth)
        check(rogsure_data_name_classes(in.data, (const char *const *)in.classes.item,
                                        in.classes.count));
    rogsure_m2cc *m2cc;
    rogsure_report *report;
    progress_attach(given->config);
    progress_check(rogsure_m2cc_fit(in.data, in.truth, in.samples, given->config, &m2cc, &report));
    if (model_path) {
        output_begin();
        output_end(rogsure_m2cc_save(m2cc, model_path));
    }
    if (features_path)
        write_features(m2cc, &in, given->config);
    if (given->json) {
        putchar('{');
        print_spectrum(m2cc, stdout, true);
        print_json_report(report);
        printf("}\n");
    }
    print_spectrum(m2cc, stderr, false);
    print_warnings(report);
    if (!model_path && !features_path && !given->json)
        (void)fputs("nothing was written: see --model and --output\n", stderr);
    rogsure_report_free(report);
    rogsure_m2cc_free(m2cc);
    input_free(&in);
}

static void transform(arguments *given)
{
    if (!features_path)
        fail_usage("m2cc transform needs --output FILE");
    output_check(features_path, OUTPUT_ARRAY, &given->inputs);
    saved_model saved = saved_read(arguments_take_model(given));
    rogsure_m2cc *m2cc = load(&saved);
    saved_free(&saved);
    input in = read_batch(m2cc, given);
    progress_attach(given->config);
    const int64_t width = write_features(m2cc, &in, given->config);
    if (given->json)
        printf("{\"samples\": %" PRId64 ", \"features\": %" PRId64 "}\n", in.samples, width);
    input_free(&in);
    rogsure_m2cc_free(m2cc);
}

static void predict(arguments *given)
{
    saved_model saved = saved_read(arguments_take_model(given));
    rogsure_m2cc *m2cc = load(&saved);
    int64_t labelled;
    check(rogsure_m2cc_shape(m2cc, NULL, NULL, NULL, &labelled));
    if (labelled == 0)
        fail("%s has no classes to predict: give 'rogsure m2cc fit' --labels or --label-column",
             saved.source.path);
    input in = read_batch(m2cc, given);
    int32_t *labels = resize(NULL, (size_t)in.samples, sizeof *labels);
    progress_attach(given->config);
    progress_check(
        rogsure_m2cc_classify(m2cc, in.data, given->config, fusion, distance, labels, in.samples));
    print_labels(labels, &saved.classes, &in, given->json);
    print_accuracy(labels, &saved.classes, &in, given->json);
    if (given->json) {
        print_json_warnings();
        printf("}\n");
    }
    free(labels);
    input_free(&in);
    rogsure_m2cc_free(m2cc);
    saved_free(&saved);
}

static void take_option(arguments *given, const char *name, char *value)
{
    char *option = format_text("m2cc_%s", name);
    arguments_set_option(given, option, value);
    free(option);
}

static void take_fusion(arguments *given, const char *name, char *value)
{
    fusion = is_first_of(name, value, "sum", "stack") ? ROGSURE_M2CC_SUM : ROGSURE_M2CC_STACK;
}

static void take_distance(arguments *given, const char *name, char *value)
{
    distance = is_first_of(name, value, "cosine", "euclidean") ? ROGSURE_M2CC_COSINE
                                                               : ROGSURE_M2CC_EUCLIDEAN;
}

static void take_view(arguments *given, const char *name, char *value)
{
    lone_view = parse_count(name, value);
}

static const flag_group fit_flags = {
    .flags = {
        {"method", "NAME", "m2cc, kmcca, kcca or kpca", .take = take_option},
        {"components", "N", "features per view", .letter = 'd', .take = take_option},
        {"kernels", "KERNELS,...", "for all views or for each, such as rbf or linear+rbf",
         .take = take_option},
        {"kappa", "NUMBER", "the strength of the regulariser", .take = take_option},
        {"pca", "N,...", "first reduce each view to N principal components", .take = take_option},
        {"model", "FILE", "save the fitted model, for transform and predict", .text = &model_path},
    }};

static const flag_group output_flags = {
    .flags = {{"output", "FILE", "write the features as .npy, a view for 'rogsure fit'",
               .letter = 'o', .text = &features_path}}};

static const flag_group fusion_flags = {
    .flags = {{"fusion", "sum|stack", "add the views' features (the default) or join them",
               .take = take_fusion}}};

static const flag_group transform_flags = {
    .flags = {
        {"view", "N", "the only VIEW given is number N of the fit, from 0", .take = take_view}}};

static const flag_group predict_flags = {
    .flags = {{"distance", "NAME", "cosine (the default) or euclidean", .take = take_distance}}};

const command m2cc_fit_command = {
    .name = "m2cc fit",
    .operands = "VIEW...",
    .summary = "learn features on which the views agree",
    .details =
        "Classes do not change what m2cc fit learns; the model keeps them for m2cc predict.\n",
    .examples =
        "  rogsure m2cc fit audio.npy magnetic.csv --labels kinds.txt --model vehicles.m2cc\n"
        "  rogsure m2cc fit audio.npy magnetic.csv -d 10 -o features.npy\n",
    .needs = "at least one view",
    .groups = {&fit_flags, &output_flags, &fusion_flags, &option_flags, &training_flags,
               &column_flags, &reading_flags, &json_flags},
    .run = fit,
};

const command m2cc_transform_command = {
    .name = "m2cc transform",
    .operands = "MODEL VIEW...",
    .summary = "write the features of new samples",
    .examples =
        "  rogsure m2cc transform vehicles.m2cc new_audio.npy new_magnetic.csv -o new.npy\n",
    .needs = "a model and at least one view",
    .groups = {&transform_flags, &output_flags, &fusion_flags, &option_flags, &column_flags,
               &reading_flags, &json_flags},
    .run = transform,
};

const command m2cc_predict_command = {
    .name = "m2cc predict",
    .operands = "MODEL VIEW...",
    .summary = "give new samples the class of the nearest known one",
    .examples = "  rogsure m2cc predict vehicles.m2cc new_audio.npy new_magnetic.csv\n",
    .needs = "a model and at least one view",
    .groups = {&predict_flags, &fusion_flags, &option_flags, &truth_flags, &column_flags,
               &reading_flags, &json_flags},
    .run = predict,
};
