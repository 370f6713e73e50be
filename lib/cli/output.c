#include "output.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

#define TEMPORARY "%s.partial"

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
