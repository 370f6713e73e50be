/* Reads, shuffles, splits and reduces the samples of a study. */
#include "../npy_rows.h"
#include "chance.h"
#include "study.h"

#define LEARNING_SHARE (350.0 / 546)

static int32_t *read_labels(const char *path, int32_t *count)
{
    npy_file file;
    char header[NPY_HEADER] = "";
    const char *problem = npy_open_any(path, &file, header);
    if (problem)
        fail(path, problem);
    char *shape = strchr(header, '(');
    const long long length = shape ? strtoll(shape + 1, &shape, 10) : 0;
    if (length < 1 || length > MOST_SAMPLES || strncmp(shape, ",)", 2) != 0 ||
        !strstr(header, "'<i4'"))
        fail(path, "must hold a vector of at most 1,000,000 int32 labels");
    *count = (int32_t)length;
    int32_t *labels = allocate(length, sizeof *labels);
    file.row_size = sizeof *labels;
    if (!npy_read(&file, 0, length, (char *)labels))
        fail(path, "is cut short");
    (void)fclose(file.stream);
    return labels;
}

/* Counts the classes, and sets how many samples of each are to be learnt from. */
static void set_quotas(study *s, const char *path, const int32_t *labels, int32_t per_class,
                       int32_t quota[MOST_CLASSES])
{
    int32_t sizes[MOST_CLASSES] = {0};
    for (int32_t i = 0; i < s->samples; i++) {
        if (labels[i] < 0 || labels[i] >= MOST_CLASSES)
            fail(path, "labels must run from 0 to at most 99");
        sizes[labels[i]]++;
        if (labels[i] >= s->classes)
            s->classes = labels[i] + 1;
    }
    for (int32_t c = 0; c < s->classes; c++) {
        quota[c] = per_class ? per_class : (int32_t)lround(LEARNING_SHARE * sizes[c]);
        if (quota[c] >= sizes[c])
            fail(path, "every class from 0 up needs samples to learn from and to validate on");
        s->learning += quota[c];
    }
}

int32_t *split_labels(study *s, const char *path, int32_t per_class, uint64_t seed)
{
    int32_t *labels = read_labels(path, &s->samples), quota[MOST_CLASSES] = {0};
    set_quotas(s, path, labels, per_class, quota);
    int32_t *order = allocate(s->samples, sizeof *order);
    for (int32_t i = 0; i < s->samples; i++)
        order[i] = i;
    shuffle(&seed, order, s->samples);
    for (int32_t i = 0, taken = 0; i < s->samples; i++) {
        const int32_t row = order[i];
        if (quota[labels[row]]-- > 0) {
            order[i] = order[taken];
            order[taken++] = row;
        }
    }
    /* Again, or the classes whose quotas filled last would gather at the end. */
    shuffle(&seed, order, s->learning);
    s->labels = allocate(s->samples, sizeof *s->labels);
    for (int32_t i = 0; i < s->samples; i++)
        s->labels[i] = labels[order[i]];
    free(labels);
    return order;
}

static view read_view(const char *path, const int32_t *order, int32_t samples)
{
    npy_file file;
    const char *problem = npy_open(path, &file);
    if (problem)
        fail(path, problem);
    if (file.rows != samples || file.columns > MOST_FEATURES)
        fail(path, "must have one row for each label, and at most 1,000,000 columns");
    const view read = {file.columns, allocate(samples * file.columns, sizeof(double))};
    void *row = allocate(file.row_size, 1);
    for (int32_t i = 0; i < samples; i++) {
        if (!npy_read(&file, order[i], 1, row))
            fail(path, "is cut short");
        for (int64_t j = 0; j < file.columns; j++)
            read.rows[i * file.columns + j] =
                file.is_double ? ((double *)row)[j] : ((float *)row)[j];
    }
    free(row);
    (void)fclose(file.stream);
    return read;
}

rogsure_data *select_data(const study *s, setting how, int sensor, subset set)
{
    const int64_t first = set == LEARNING ? 0 : s->learning;
    rogsure_data *data;
    check(rogsure_data_create(set == LEARNING ? s->learning : s->samples - first, &data));
    for (int t = 0; t < s->view_count; t++) {
        const view *v = &s->views[how][t];
        if (sensor == FUSED || sensor == t)
            check(rogsure_data_add_view_f64(data, v->rows + first * v->features, v->features,
                                            v->features, 1));
    }
    return data;
}

static view reduce(const study *s, int sensor, int64_t components)
{
    if (components > s->views[PAPER][sensor].features)
        components = s->views[PAPER][sensor].features;
    if (components >= s->learning)
        components = s->learning - 1;
    rogsure_data *learning = select_data(s, PAPER, sensor, LEARNING);
    rogsure_data *validation = select_data(s, PAPER, sensor, VALIDATION);
    rogsure_pca *pca;
    check(rogsure_pca_fit(learning, NULL, components, &pca));
    const int64_t learnt = s->learning * components, all = s->samples * components;
    const view reduced = {components, allocate(all, sizeof(double))};
    check(rogsure_pca_project(pca, learning, NULL, reduced.rows, learnt));
    check(rogsure_pca_project(pca, validation, NULL, reduced.rows + learnt, all - learnt));
    rogsure_pca_free(pca);
    rogsure_data_free(validation);
    rogsure_data_free(learning);
    return reduced;
}

void add_view(study *s, const char *name, char *const paths[SETTINGS], const int32_t *order,
              int64_t components)
{
    const int sensor = s->view_count++;
    s->names[sensor] = name;
    for (setting how = DEFAULTS; how < SETTINGS; how++)
        s->views[how][sensor] = read_view(paths[how], order, s->samples);
    const view reduced = reduce(s, sensor, components);
    free(s->views[PAPER][sensor].rows);
    s->views[PAPER][sensor] = reduced;
}

void free_study(study *s)
{
    for (int t = 0; t < s->view_count; t++) {
        free(s->views[DEFAULTS][t].rows);
        free(s->views[PAPER][t].rows);
    }
    free(s->labels);
}
