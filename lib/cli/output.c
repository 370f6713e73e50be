#include "output.h"

#include <errno.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fail.h"

#define TEMPORARY "%s.partial"

static void refuse_to_overwrite(const char *output, const char *source)
{
    struct stat a, b;
    if (stat(output, &a) == 0 && stat(source, &b) == 0 && a.st_dev == b.st_dev &&
        a.st_ino == b.st_ino)
        fail("writing %s would overwrite the input %s", output, source);
}

void output_check(const char *path, const texts *inputs)
{
    if (!path)
        return;
    char *copy = format_text("%s", path);
    if (access(dirname(copy), W_OK) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    free(copy);
    for (int64_t f = 0; f < inputs->count; f++)
        refuse_to_overwrite(path, inputs->item[f]);
    struct stat old; /* outputs are renamed into place, which would replace a device or a link */
    if (lstat(path, &old) == 0 && !S_ISREG(old.st_mode))
        fail("cannot write %s: it exists and is not a regular file", path);
}

char *output_view_path(const char *folder, int64_t view)
{
    return format_text("%s/view%" PRId64 ".npy", folder, view);
}

void output_check_views(const char *folder, int64_t views, const texts *inputs)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        fail("cannot create %s: %s", folder, strerror(errno));
    for (int64_t t = 0; t < views; t++) {
        char *path = output_view_path(folder, t);
        output_check(path, inputs);
        free(path);
    }
}

FILE *output_open(const char *path)
{
    char *temporary = format_text(TEMPORARY, path);
    FILE *stream = fopen(temporary, "wb");
    if (!stream)
        fail("cannot write %s: %s", path, strerror(errno));
    free(temporary);
    return stream;
}

void output_close(FILE *stream, const char *path)
{
    char *temporary = format_text(TEMPORARY, path);
    const bool damaged = ferror(stream);
    if (fclose(stream) != 0 || damaged || rename(temporary, path) != 0) {
        const int cause = errno;
        (void)remove(temporary);
        fail("cannot write %s: %s", path, strerror(cause));
    }
    free(temporary);
}
