#include "support/check.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/archive.h"

enum { SIZE = 24 + 3 * 8 + 2 * 8 + 2 * 4 + 4 };

typedef struct record {
    int64_t count;
    bool flag;
    double number;
    double *doubles;
    float *floats;
} record;

static const record example = {2, true, -0.5, (double[]){1, 1e-300}, (float[]){3, -4}};

static rogsure_status transfer(rgs_archive *archive, void *object)
{
    record *r = object;
    RGS_TRY(rgs_transfer_integer(archive, &r->count, 1, INT64_MAX));
    RGS_TRY(rgs_transfer_flag(archive, &r->flag));
    RGS_TRY(rgs_transfer_double(archive, &r->number));
    RGS_TRY(rgs_transfer_doubles(archive, &r->doubles, r->count));
    return rgs_transfer_floats(archive, &r->floats, r->count);
}

/* Writes any five integers, to make well-sealed files with wrong contents. */
static rogsure_status forge(rgs_archive *archive, void *words)
{
    for (int i = 0; i < 5; i++)
        RGS_TRY(rgs_transfer_integer(archive, (int64_t *)words + i, 0, 0));
    return ROGSURE_OK;
}

/* Loads a file if `size` is -1. Whatever loads must equal the example. */
static rogsure_status load(const void *source, int64_t size)
{
    RGS_SCRATCH(arena);
    record r = {0};
    RGS_TRY(size == -1 ? rgs_load_file(ROGSURE_SAVED_UOS, transfer, &r, &arena, source)
                       : rgs_load_memory(ROGSURE_SAVED_UOS, transfer, &r, &arena, source, size));
    assert_true(r.count == 2 && r.flag && r.number == -0.5);
    assert_memory_equal(r.doubles, example.doubles, 2 * sizeof(double));
    assert_memory_equal(r.floats, example.floats, 2 * sizeof(float));
    return ROGSURE_OK;
}

static rogsure_status save(const record *r, const char *path)
{
    return rgs_save_file(ROGSURE_SAVED_UOS, transfer, r, path);
}

static void bytes_are_as_documented(void **state)
{
    uint8_t bytes[SIZE];
    int64_t size;
    assert_refused(rgs_save_memory(ROGSURE_SAVED_UOS, transfer, &example, bytes, SIZE - 1, &size),
                   ROGSURE_ERROR_ARGUMENT, "needs 76");
    assert_ok(rgs_save_memory(ROGSURE_SAVED_UOS, transfer, &example, bytes, SIZE, &size));
    assert_memory_equal(bytes, "\x89ROGSURE\1\0\0\0\1\0\0\0\x30\0\0\0\0\0\0\0\2\0", 26);
    assert_memory_equal(bytes + SIZE - 4, "\x4d\xde\x32\xc1", 4); /* zlib's crc32 */
    assert_ok(load(bytes, size));
}

static void every_truncation_and_flip_is_refused(void **state)
{
    uint8_t bytes[SIZE + 1] = {0};
    int64_t size;
    assert_ok(rgs_save_memory(ROGSURE_SAVED_UOS, transfer, &example, bytes, SIZE, &size));
    assert_refused(load(bytes, SIZE + 1), ROGSURE_ERROR_FORMAT, "damaged");
    for (int i = 0; i < SIZE; i++) {
        assert_refused(load(bytes, i), ROGSURE_ERROR_FORMAT, "saved model");
        for (int flip = 1; flip < 256; flip++) {
            bytes[i] ^= flip;
            assert_refused(load(bytes, SIZE), ROGSURE_ERROR_FORMAT, "saved model");
            bytes[i] ^= flip;
        }
    }
}

static void sealed_nonsense_is_refused(void **state)
{
    const struct {
        int64_t words[5];
        const char *message;
    } cases[] = {{{0}, "out of range"},
                 {{1, 2}, "out of range"},
                 {{INT64_MAX}, "too early"},
                 {{1, 1, -1}, "not finite"},
                 {{1}, "more follows"}};
    for (int c = 0; c < 5; c++) {
        uint8_t bytes[SIZE];
        int64_t size;
        assert_ok(rgs_save_memory(ROGSURE_SAVED_UOS, forge, cases[c].words, bytes, SIZE, &size));
        assert_refused(load(bytes, size), ROGSURE_ERROR_FORMAT, cases[c].message);
    }
}

static void failed_save_leaves_only_the_old_file(void **state)
{
    assert_ok(save(&example, "model"));
    struct rlimit old;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &old), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE / 2, old.rlim_max});
    const rogsure_status status = save(&example, "model");
    setrlimit(RLIMIT_FSIZE, &old);
    assert_refused(status, ROGSURE_ERROR_IO, "cannot write 'model'");
    assert_refused(save(&(record){.number = NAN}, "model"), ROGSURE_ERROR_NUMERICAL, "finite");
    assert_ok(load("model", -1));
    glob_t found;
    assert_int_equal(glob("model?*", 0, NULL, &found), GLOB_NOMATCH);
}

static void saving_keeps_links_and_permissions(void **state)
{
    assert_ok(save(&example, "model"));
    assert_true(chmod("model", 0600) == 0 && symlink("model", "link") == 0);
    assert_ok(save(&example, "link"));
    struct stat status;
    assert_true(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("model", &status) == 0 && (status.st_mode & 0777) == 0600);
    unlink("link");
}

static void wrong_paths_are_named(void **state)
{
    assert_refused(load("absent", -1), ROGSURE_ERROR_IO, "cannot read 'absent'");
    assert_refused(load(".", -1), ROGSURE_ERROR_IO, "not a regular file");
    assert_refused(save(&example, "absent/model"), ROGSURE_ERROR_IO, "'absent/model'");
    assert_refused(save(&example, "."), ROGSURE_ERROR_IO, "not a regular file");
}

static void huge_file_is_refused_unread(void **state)
{
    const off_t huge = (off_t)1 << 40; /* a hole: no disk space, but too much to load */
    assert_ok(save(&example, "model"));
    assert_int_equal(truncate("model", huge), 0);
    assert_refused(load("model", -1), ROGSURE_ERROR_FORMAT, "truncated or damaged");
    assert_true(truncate("model", 0) == 0 && truncate("model", huge) == 0);
    assert_refused(load("model", -1), ROGSURE_ERROR_FORMAT, "not a saved model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_are_as_documented),
        cmocka_unit_test(every_truncation_and_flip_is_refused),
        cmocka_unit_test(sealed_nonsense_is_refused),
        cmocka_unit_test(failed_save_leaves_only_the_old_file),
        cmocka_unit_test(saving_keeps_links_and_permissions),
        cmocka_unit_test(wrong_paths_are_named),
        cmocka_unit_test(huge_file_is_refused_unread),
    };
    char folder[] = "/tmp/rogsure-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink("model");
    rmdir(folder);
    return failures;
}
