/* The committed files, which every later release must load and answer alike: see make.c. */
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "classify/layout.h"
#include "inputs/described.h"
#include "kinds.h"

enum { NOBODY = 65534, FILE_STRIDE = 61, EDGE = 40 };

/* Parts of the computation are in single precision, and processors round differently. */
static const double TOLERANCE = 2e-4;

static const char old_text[] = "the older file";

static glob_t paths;

/* The committed file that is being checked. */
static const char *path;
static file_bytes file;
static const model_kind *kind;
static void *model;

static void for_each_file(void (*check)(void))
{
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        path = paths.gl_pathv[i];
        read_file(path, &file);
        kind = kind_of(&file);
        assert_ok(kind->load_memory(file.bytes, file.size, &model));
        check();
        kind->release(model);
    }
}

static void write_file(const char *name, const void *bytes, int64_t size)
{
    unlink(name); /* ext4 would flush a file that is rewritten in place */
    FILE *stream = fopen(name, "wb");
    assert_non_null(stream);
    assert_true(fwrite(bytes, 1, (size_t)size, stream) == (size_t)size && fclose(stream) == 0);
}

static void assert_holds(const char *name, const void *bytes, int64_t size)
{
    file_bytes found;
    read_file(name, &found);
    if (found.size != size || memcmp(found.bytes, bytes, (size_t)size) != 0)
        fail_msg("%s: '%s' has other bytes", path, name);
}

static double next_number(char **text)
{
    const char *start = *text;
    const double number = strtod(start, text);
    assert_true(*text > start);
    return number;
}

static dataset *read_samples(char **text)
{
    dataset *set = dataset_create((int64_t)next_number(text), 1);
    for (int views = (int)next_number(text); views > 0; views--) {
        const rgs_matrix *view = dataset_add_view(set, (int64_t)next_number(text));
        for (int64_t e = 0; e < view->rows * view->columns; e++)
            view->values[e] = next_number(text);
    }
    return set;
}

static void compare_answers(const answers *found, char *text)
{
    assert_int_equal(found->count, (int64_t)next_number(&text));
    for (int64_t i = 0; i < found->count; i++) {
        const double value = found->values[i], expected = next_number(&text);
        const bool same = isfinite(expected)
                              ? fabs(value - expected) <= TOLERANCE * (1 + fabs(expected))
                              : value == expected || (isnan(value) && isnan(expected));
        if (!same)
            fail_msg("%s: answer %" PRId64 " is %.9g, not %.9g", path, i, value, expected);
    }
}

static void check_answers(void)
{
    static const char *const options[] = {"instructions=baseline", "instructions=avx2", ""};
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%.*s.txt", (int)(strrchr(path, '.') - path), path);
    file_bytes recorded;
    read_file(name, &recorded);
    char *text = recorded.bytes;
    dataset *set = read_samples(&text);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        answers found;
        ask_file(path, set, options[i], &found);
        compare_answers(&found, text);
    }
    dataset_free(set);
}

static void each_answers_as_it_did(void **state)
{
    for_each_file(check_answers);
}

static void check_saving(void)
{
    file_bytes saved;
    assert_ok(kind->save_memory(model, saved.bytes, sizeof saved.bytes, &saved.size));
    assert_ok(kind->save(model, "model"));
    assert_holds("model", saved.bytes, saved.size);
    assert_holds("model", file.bytes, file.size);
}

static void each_is_saved_as_it_was(void **state)
{
    for_each_file(check_saving);
}

/* Files are slower, so between the header and the checksum they are only sampled. */
static void assert_damaged(const char *bytes, int64_t size, int64_t place)
{
    void *handle = model;
    assert_refused(kind->load_memory(bytes, size, &handle), ROGSURE_ERROR_FORMAT, "saved model");
    assert_null(handle);
    if (place >= EDGE && place < file.size - EDGE && place % FILE_STRIDE != 0)
        return;
    write_file("model", bytes, size);
    handle = model;
    assert_refused(kind->load("model", &handle), ROGSURE_ERROR_FORMAT, "saved model");
    assert_null(handle);
}

static void check_damage(void)
{
    char *copy = malloc((size_t)file.size), *end = copy + file.size;
    assert_non_null(copy);
    for (int64_t size = 0; size < file.size; size++) /* at the end, for the sanitizer to watch */
        assert_damaged(memcpy(end - size, file.bytes, (size_t)size), size, size);
    free(copy);
    assert_damaged(file.bytes, file.size + 1, 0);
    uint8_t *bytes = (uint8_t *)file.bytes;
    for (int64_t place = 0; place < file.size; place++) {
        const uint8_t byte = bytes[place];
        bytes[place] = (uint8_t)~byte;
        assert_damaged(file.bytes, file.size, place);
        bytes[place] = (uint8_t)(byte ^ 1 << place % 7);
        assert_damaged(file.bytes, file.size, place);
        bytes[place] = byte;
    }
}

static void every_truncation_and_flip_is_refused(void **state)
{
    for_each_file(check_damage);
}

static void die(int number)
{
    (void)raise(SIGKILL);
}

static bool limit_file_size(void (*at_limit)(int))
{
    const rlim_t half = (rlim_t)file.size / 2;
    return signal(SIGXFSZ, at_limit) != SIG_ERR &&
           setrlimit(RLIMIT_FSIZE, &(struct rlimit){half, half}) == 0;
}

static bool fill_the_disk(void)
{
    return limit_file_size(SIG_IGN);
}

static bool be_killed_halfway(void)
{
    return limit_file_size(die);
}

/* Root may write anywhere. */
static bool lock_the_folder(void)
{
    return chmod(".", 0555) == 0 && (geteuid() != 0 || setuid(NOBODY) == 0);
}

/* Saves over an older file in a child that meets `mishap`. Returns its status as a shell would. */
static int save_in_child(bool (*mishap)(void), bool with_names)
{
    write_file("model", old_text, sizeof old_text);
    const pid_t child = fork();
    if (child == 0) {
        if (!mishap())
            _exit(UINT8_MAX);
        _exit((int)(with_names ? rogsure_saved_write(file.bytes, file.size, "a", 2, "model")
                               : kind->save(model, "model")));
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child && chmod(".", 0700) == 0);
    assert_holds("model", old_text, sizeof old_text);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static size_t remove_temporary_files(void)
{
    glob_t found = {0};
    (void)glob("model?*", 0, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static void check_mishaps(void)
{
    for (int with_names = 0; with_names < 2; with_names++) {
        assert_int_equal(save_in_child(fill_the_disk, with_names), ROGSURE_ERROR_IO);
        assert_int_equal(save_in_child(lock_the_folder, with_names), ROGSURE_ERROR_IO);
        assert_int_equal(remove_temporary_files(), 0);
        assert_int_equal(save_in_child(be_killed_halfway, with_names), 128 + SIGKILL);
        check_saving(); /* the remains are not in the way */
        assert_int_equal(remove_temporary_files(), 1);
    }
}

static void a_failed_or_killed_save_leaves_the_old_file(void **state)
{
    for_each_file(check_mishaps);
}

enum { UOS_KINDS = 4, SCALINGS = 4, STEPS = 11 };

/* A bit for each optional step that the view has. */
static unsigned steps_of(const rogsure_uos *uos, const rgs_view_map *map)
{
    const rgs_intake *intake = &map->intake;
    const bool steps[STEPS] = {intake->folded_from > 0, intake->zero_is_missing,
                               intake->gross.detected,  intake->completion.rank > 0,
                               intake->components > 0,  map->root,
                               map->shift != NULL,      map->lift != 0,
                               map->damped > 0,         map->weight == 0,
                               uos->mixture.diagonal};
    unsigned bits = 0;
    for (int i = 0; i < STEPS; i++)
        bits |= (unsigned)steps[i] << i;
    return bits;
}

static void together_they_use_every_part_of_a_uos(void **state)
{
    unsigned kinds = 0, scalings = 0, steps = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        rogsure_uos *uos;
        if (rogsure_uos_load(paths.gl_pathv[i], &uos) != ROGSURE_OK)
            continue;
        kinds |= 1U << uos->kind;
        scalings |= 1U << uos->preparation.scaling;
        for (int64_t t = 0; t < uos->preparation.views; t++)
            steps |= steps_of(uos, &uos->preparation.view[t]);
        rogsure_uos_free(uos);
    }
    assert_int_equal(kinds, (1U << UOS_KINDS) - 1);
    assert_int_equal(scalings, (1U << SCALINGS) - 1);
    assert_int_equal(steps, (1U << STEPS) - 1);
}

static void assert_knows(const rogsure_inputs *inputs, const char *column, int64_t classes)
{
    const char *name, *settings;
    int64_t features, named;
    assert_ok(rogsure_inputs_view(inputs, 0, &name, &settings, &features));
    assert_int_equal(features, 16);
    assert_string_equal(name ? name : "", column ? view_names[0] : "");
    assert_string_equal(settings ? settings : "", column ? sound_settings : "");
    assert_ok(rogsure_inputs_feature(inputs, 0, 1, &name, NULL));
    assert_true(column ? strcmp(name, column) == 0 : !name);
    assert_ok(rogsure_inputs_shape(inputs, NULL, &named));
    assert_int_equal(named, classes);
    for (int64_t c = 0; c < classes; c++) {
        assert_ok(rogsure_inputs_class(inputs, c, &name));
        assert_string_equal(name, class_names[c]);
    }
}

#define ASSERT_KNOWS(type, name, column, classes)                      \
    do {                                                               \
        rogsure_##type *loaded;                                        \
        const rogsure_inputs *inputs;                                  \
        assert_ok(rogsure_##type##_load(MODELS_FOLDER name, &loaded)); \
        assert_ok(rogsure_##type##_inputs(loaded, &inputs));           \
        assert_knows(inputs, column, classes);                         \
        rogsure_##type##_free(loaded);                                 \
    } while (0)

static void each_knows_the_names_that_it_was_given(void **state)
{
    ASSERT_KNOWS(uos, "/format1/uos-named.model", NULL, 4);
    ASSERT_KNOWS(uos, "/format2/uos-described.model", "a1", 4);
    ASSERT_KNOWS(m2cc, "/format2/m2cc-described.model", "a1", 4);
    ASSERT_KNOWS(events, "/format2/events-described.model", "a1", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_answers_as_it_did),
        cmocka_unit_test(each_is_saved_as_it_was),
        cmocka_unit_test(each_knows_the_names_that_it_was_given),
        cmocka_unit_test(every_truncation_and_flip_is_refused),
        cmocka_unit_test(a_failed_or_killed_save_leaves_the_old_file),
        cmocka_unit_test(together_they_use_every_part_of_a_uos),
    };
    char folder[] = "/tmp/rogsure-XXXXXX";
    if (glob(MODELS_FOLDER "/format*/*.model", 0, NULL, &paths) != 0 || !mkdtemp(folder) ||
        chdir(folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&paths);
    unlink("model");
    rmdir(folder);
    return failures;
}
