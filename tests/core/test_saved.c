#include <stdio.h>
#include <unistd.h>

#include "core/names.h"
#include "support/check.h"

enum { ROOM = 128, NAMES_AT = RGS_ARCHIVE_HEADER_SIZE + 8 };

static const char names[] = "car\0\0lorry, \"heavy\"";
static char path[ROOM];

typedef struct saved {
    uint8_t bytes[ROOM];
    int64_t size;
} saved;

static rogsure_status transfer(rgs_archive *archive, void *number)
{
    if (archive->named)
        RGS_TRY(rgs_transfer_names(archive, &(rgs_names){0}));
    return rgs_transfer_integer(archive, number, 0, 99);
}

static saved plain(void)
{
    saved model;
    assert_ok(rgs_save_memory(ROGSURE_SAVED_UOS, transfer, &(int64_t){42}, model.bytes, ROOM,
                              &model.size));
    return model;
}

static saved with_names(saved model, const char *given, int64_t size)
{
    assert_ok(rogsure_saved_write(model.bytes, model.size, given, size, path));
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    model.size = (int64_t)fread(model.bytes, 1, ROOM, stream);
    assert_int_equal(fclose(stream), 0);
    return model;
}

static rogsure_status describe(const saved *model, const char **found, int64_t *size)
{
    rogsure_saved_kind kind;
    RGS_TRY(rogsure_saved_describe(model->bytes, model->size, &kind, found, size));
    assert_int_equal(kind, ROGSURE_SAVED_UOS);
    return ROGSURE_OK;
}

static void names_come_back_and_leave_the_model_whole(void **state)
{
    const saved bare = plain(), named = with_names(with_names(bare, "old", 4), names, sizeof names);
    const char *found = NULL;
    int64_t size = -1, number = 0;
    assert_ok(describe(&bare, &found, &size));
    assert_int_equal(size, 0);
    assert_ok(describe(&named, &found, &size));
    assert_int_equal(size, sizeof names);
    assert_memory_equal(found, names, sizeof names);

    RGS_SCRATCH(arena);
    assert_ok(rgs_load_file(ROGSURE_SAVED_UOS, transfer, &number, &arena, path));
    assert_int_equal(number, 42);
    const saved stripped = with_names(named, NULL, 0);
    assert_int_equal(stripped.size, bare.size);
    assert_memory_equal(stripped.bytes, bare.bytes, (size_t)bare.size);
}

static rogsure_status transfer_newer(rgs_archive *archive, void *number)
{
    return rgs_archive_has_format(archive, 2, true) ? transfer(archive, number) : ROGSURE_OK;
}

static void a_newer_format_is_kept(void **state)
{
    saved model;
    assert_ok(rgs_save_memory(ROGSURE_SAVED_UOS, transfer_newer, &(int64_t){42}, model.bytes, ROOM,
                              &model.size));
    with_names(model, names, sizeof names);
    RGS_SCRATCH(arena);
    int64_t number = 0;
    assert_ok(rgs_load_file(ROGSURE_SAVED_UOS, transfer_newer, &number, &arena, path));
    assert_int_equal(number, 42);
}

static void damage_is_refused(void **state)
{
    const saved named = with_names(plain(), names, sizeof names);
    const char *found;
    int64_t size;
    for (int64_t at = 0; at < named.size; at++) {
        saved damaged = named;
        damaged.bytes[at] ^= 0x80;
        assert_refused(rogsure_saved_write(damaged.bytes, damaged.size, NULL, 0, path),
                       ROGSURE_ERROR_FORMAT, "");
        if ((at >= RGS_ARCHIVE_HEADER_SIZE && at < NAMES_AT) || at == NAMES_AT + sizeof names - 1)
            assert_refused(describe(&damaged, &found, &size), ROGSURE_ERROR_FORMAT, "names");
        damaged.size = at;
        assert_refused(describe(&damaged, &found, &size), ROGSURE_ERROR_FORMAT, "");
    }
    assert_refused(rogsure_saved_write(named.bytes, named.size, names, 2, path),
                   ROGSURE_ERROR_ARGUMENT, "NUL");
    assert_refused(rogsure_saved_write(named.bytes, named.size, names, -1, path),
                   ROGSURE_ERROR_ARGUMENT, "names");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_back_and_leave_the_model_whole),
        cmocka_unit_test(a_newer_format_is_kept),
        cmocka_unit_test(damage_is_refused),
    };
    (void)snprintf(path, sizeof path, "saved-%d.model", (int)getpid());
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    (void)remove(path);
    return failed;
}
