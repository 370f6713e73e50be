/* What an output may replace. With `--model *.csv` the shell offers it a data file. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fail.h"
#include "output.h"

static const char *const kind_names[] = {
    [OUTPUT_UOS] = "a model of 'rogsure fit'",
    [OUTPUT_M2CC] = "an M2CC model",
    [OUTPUT_EVENTS] = "a model of events",
    [OUTPUT_PAGE] = "a report page of rogsure's",
    [OUTPUT_FEATURES] = "an array that rogsure wrote",
    [OUTPUT_ARRAY] = "an array that rogsure made from other views",
};

static bool contains(const char *bytes, size_t size, const char *text)
{
    return memmem(bytes, size, text, strlen(text)) != NULL;
}

/* NumPy ends the header of a .npy file with "), }", and npy_write leaves out that comma. */
static bool is_own_array(const char *bytes, size_t size)
{
    enum { HEADER_SIZE = 128 };
    return size >= HEADER_SIZE && memcmp(bytes, "\x93NUMPY", strlen("\x93NUMPY")) == 0 &&
           contains(bytes, HEADER_SIZE, ")} ");
}

static bool is_of_kind(const char *bytes, size_t size, output_kind kind)
{
    rogsure_saved_kind saved;
    switch (kind) {
    case OUTPUT_PAGE:
        return size > strlen(PAGE_OPENING) && !memcmp(bytes, PAGE_OPENING, strlen(PAGE_OPENING));
    case OUTPUT_FEATURES: return is_own_array(bytes, size);
    case OUTPUT_ARRAY: /* the settings of features start with this key */
        return is_own_array(bytes, size) && !contains(bytes, size, "features=");
    default:
        return rogsure_saved_describe(bytes, (int64_t)size, &saved, NULL, NULL) == ROGSURE_OK &&
               (int)saved == (int)kind;
    }
}

static void require_kind(const char *path, size_t size, output_kind kind)
{
    const int old = open(path, O_RDONLY);
    char *bytes = old < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, old, 0);
    if (bytes == MAP_FAILED)
        fail("will not replace %s, which cannot be read: %s", path, strerror(errno));
    if (!is_of_kind(bytes, size, kind))
        fail("will not replace %s, which is not %s; if the output's name was forgotten, give it, "
             "or else remove that file first",
             path, kind_names[kind]);
    (void)munmap(bytes, size);
    (void)close(old);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void check_old_file(const char *path, output_kind kind, const texts *inputs)
{
    struct stat old, other;
    if (stat(path, &old) == 0)
        for (int64_t f = 0; f < inputs->count; f++)
            if (stat(inputs->item[f], &other) == 0 && is_same_file(&old, &other))
                fail("writing %s would overwrite the input %s", path, inputs->item[f]);
    if (lstat(path, &old) != 0) {
        if (errno != ENOENT)
            fail("cannot write %s: %s", path, strerror(errno));
        return;
    }
    if (!S_ISREG(old.st_mode)) /* renaming into place would replace a device or a link */
        fail("cannot write %s: it exists and is not a regular file", path);
    if (fstat(STDOUT_FILENO, &other) == 0 && is_same_file(&old, &other))
        fail("cannot write %s: standard output goes to the same file", path);
    if (old.st_size > 0)
        require_kind(path, (size_t)old.st_size, kind);
}

void output_check(const char *path, output_kind kind, const texts *inputs)
{
    static texts claimed; /* by the outputs of this run */
    if (!path)
        return;
    check_old_file(path, kind, inputs);
    char *copy = format_text("%s", path), *folder = realpath(dirname(copy), NULL);
    if (!folder || access(folder, W_OK) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    const char *slash = strrchr(path, '/');
    char *place = format_text("%s/%s", folder, slash ? slash + 1 : path);
    if (texts_contain(&claimed, place))
        fail_usage("two outputs name the same file, %s", path);
    texts_add(&claimed, place);
    free(folder);
    free(copy);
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
        output_check(path, OUTPUT_ARRAY, inputs);
        free(path);
    }
}
