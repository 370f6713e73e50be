/* Saved models of any kind, and the names of their classes. */
#include <rogsure/saved.h>

#include "core/archive.h"

rogsure_status rogsure_saved_describe(const void *saved, int64_t size, rogsure_saved_kind *kind,
                                      const char **names, int64_t *names_size)
{
    RGS_REQUIRE(saved);
    rgs_archive_parts parts;
    RGS_TRY(rgs_archive_split(saved, size, false, &parts));
    if (kind)
        *kind = parts.kind;
    if (names)
        *names = parts.names;
    rgs_give(names_size, parts.names_size);
    return ROGSURE_OK;
}

static rogsure_status join_parts(rgs_archive *archive, void *object)
{
    rgs_archive_parts *parts = object;
    archive->format = parts->format;
    archive->named = parts->names_size > 0;
    if (archive->named) {
        RGS_TRY(rgs_transfer_integer(archive, &parts->names_size, 1, INT64_MAX));
        RGS_TRY(rgs_transfer_bytes(archive, (char **)&parts->names, parts->names_size));
    }
    return rgs_transfer_bytes(archive, (char **)&parts->model, parts->model_size);
}

rogsure_status rogsure_saved_write(const void *saved, int64_t size, const char *names,
                                   int64_t names_size, const char *path)
{
    RGS_REQUIRE(saved);
    RGS_REQUIRE(path);
    if (names_size != 0) {
        RGS_REQUIRE(names);
        RGS_TRY(rgs_check_count("bytes of names", names_size, INT32_MAX));
        if (names[names_size - 1] != '\0')
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the last name does not end with a NUL");
    }
    rgs_archive_parts parts;
    RGS_TRY(rgs_archive_split(saved, size, true, &parts));
    parts.names = names;
    parts.names_size = names_size;
    return rgs_save_file(parts.kind, join_parts, &parts, path);
}
