#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <rogsure/recovery.h>
#include <rogsure/uos.h>

#include "commands.h"
#include "fail.h"
#include "page/page.h"
#include "progress.h"

static char *clean_path(const arguments *given, int64_t view)
{
    return format_text("%s/view%" PRId64 ".npy", given->clean_folder, view);
}

static void refuse_to_overwrite(const char *output, const char *source)
{
    struct stat a, b;
    if (stat(output, &a) == 0 && stat(source, &b) == 0 && a.st_dev == b.st_dev &&
        a.st_ino == b.st_ino)
        fail("writing %s would overwrite the input %s", output, source);
}

static void check_output(const char *path, const input *in)
{
    char *copy = format_text("%s", path);
    if (access(dirname(copy), W_OK) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    free(copy);
    for (int64_t f = 0; f < in->files; f++)
        refuse_to_overwrite(path, in->paths[f]);
    struct stat old; /* outputs are renamed into place, which would replace a device or a link */
    if (lstat(path, &old) == 0 && !S_ISREG(old.st_mode))
        fail("cannot write %s: it exists and is not a regular file", path);
}

/* Runs before the fit, so that a mistyped path does not waste it. */
static void prepare_outputs(const arguments *given, const input *in)
{
    if (given->clean_folder && mkdir(given->clean_folder, 0777) != 0 && errno != EEXIST)
        fail("cannot create %s: %s", given->clean_folder, strerror(errno));
    for (int64_t t = 0; given->clean_folder && t < in->views; t++) {
        char *path = clean_path(given, t);
        check_output(path, in);
        free(path);
    }
    if (given->model_path)
        check_output(given->model_path, in);
    if (given->report_path)
        check_output(given->report_path, in);
}

static void save_model(const rogsure_model *model, const char *path)
{
    rogsure_uos *uos;
    check(rogsure_model_uos(model, &uos));
    check(rogsure_uos_save(uos, path));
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
        char *path = clean_path(given, t);
        npy_write(path, clean, in->samples, in->view[t].columns);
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

void run_fit(const arguments *given)
{
    input in = input_read(given);
    prepare_outputs(given, &in);
    rogsure_model *model;
    progress_attach(given->config);
    progress_check(rogsure_fit(in.data, given->config, &model));
    if (given->model_path)
        save_model(model, given->model_path);
    if (given->clean_folder)
        save_clean_views(model, &in, given);

    result found = read_result(model, &in);
    if (given->report_path)
        page_write(given->report_path, &in, model, &found);
    result_print(&found, &in, given->json);
    result_free(&found);
    rogsure_model_free(model);
    input_free(&in);
}
