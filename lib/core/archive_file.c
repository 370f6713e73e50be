/* Archives in files. */
#include "core/archive.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static rogsure_status refuse(const char *action, const char *path, const char *reason)
{
    return RGS_FAIL(ROGSURE_ERROR_IO, "cannot %s '%s': %s", action, path, reason);
}

/* Unlike mkstemp this leaves the permissions to the umask. */
static FILE *create_beside(const char *path, char *name, size_t capacity)
{
    static atomic_uint saves;
    const int length = snprintf(name, capacity, "%s.%lx-%lx-%x.tmp", path, (long)time(NULL),
                                (long)getpid(), atomic_fetch_add(&saves, 1));
    errno = ENAMETOOLONG;
    return (size_t)length < capacity ? fopen(name, "wbxe") : NULL;
}

/* Returns 0 or an errno value. `old` describes the file to replace, or is NULL. */
static int replace_file(const char *path, const struct stat *old, const void *bytes, size_t size)
{
    char temporary[PATH_MAX];
    FILE *file = create_beside(path, temporary, sizeof temporary);
    if (!file)
        return errno;
    if (old) /* some file systems have no permissions */
        (void)fchmod(fileno(file), old->st_mode & 0777);
    int error = 0;
    if (fwrite(bytes, 1, size, file) != size || fflush(file) != 0 || fsync(fileno(file)) != 0)
        error = errno;
    if (fclose(file) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

rogsure_status rgs_save_file(rogsure_saved_kind kind, rgs_transfer transfer, const void *object,
                             const char *path)
{
    int64_t size;
    RGS_TRY(rgs_save_memory(kind, transfer, object, NULL, 0, &size));
    RGS_SCRATCH(scratch);
    uint8_t *bytes = RGS_ALLOC_RAW(&scratch, uint8_t, size);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_save_memory(kind, transfer, object, bytes, size, &size));

    /* Renaming must replace neither a device nor a link, only what the link points to. */
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return refuse("write", path, "it is not a regular file");
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    const int error = replace_file(target, exists ? &old : NULL, bytes, (size_t)size);
    return error ? refuse("write", path, strerror(error)) : ROGSURE_OK;
}

/* Checks the header first, so that a large file of another sort costs nothing. */
static rogsure_status read_file(rogsure_saved_kind kind, const char *path, FILE *file,
                                rgs_arena *arena, uint8_t **bytes, int64_t *size)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return refuse("read", path, "it is not a regular file");
    *size = status.st_size;
    uint8_t header[RGS_ARCHIVE_HEADER_SIZE] = {0};
    if (pread(fileno(file), header, sizeof header, 0) < 0)
        return refuse("read", path, strerror(errno));
    RGS_TRY(rgs_archive_check_header(kind, header, *size));
    if ((double)*size > rgs_machine_memory() / 2)
        return RGS_FAIL(ROGSURE_ERROR_TOO_LARGE, "'%s' is larger than half the machine's memory",
                        path);
    *bytes = RGS_ALLOC_RAW(arena, uint8_t, *size);
    RGS_TRY(arena->status);
    if (fread(*bytes, 1, (size_t)*size, file) != (size_t)*size)
        return refuse("read", path, "it ended early");
    return ROGSURE_OK;
}

rogsure_status rgs_load_file(rogsure_saved_kind kind, rgs_transfer transfer, void *object,
                             rgs_arena *arena, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return refuse("read", path, strerror(errno));
    RGS_SCRATCH(scratch);
    uint8_t *bytes = NULL;
    int64_t size = 0;
    const rogsure_status status = read_file(kind, path, file, &scratch, &bytes, &size);
    (void)fclose(file);
    RGS_TRY(status);
    return rgs_load_memory(kind, transfer, object, arena, bytes, size);
}
