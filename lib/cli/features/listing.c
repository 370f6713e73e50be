#include "listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../fail.h"
#include "../formats.h"

static int is_visible(const struct dirent *item)
{
    return item->d_name[0] != '.';
}

/* Returns how many files it left out. Links to folders are among them, since they may loop. */
static int64_t add_folder(texts *paths, const char *folder, const char *const *extensions)
{
    struct dirent **items;
    const int count = scandir(folder, &items, is_visible, versionsort);
    if (count < 0)
        fail("cannot read %s: %s", folder, strerror(errno));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    int64_t others = 0;
    for (int i = 0; i < count; i++) {
        char *path = format_text("%s%s%s", folder, slash, items[i]->d_name);
        const char *dot = strrchr(items[i]->d_name, '.');
        struct stat about;
        if (lstat(path, &about) == 0 && S_ISDIR(about.st_mode))
            others += add_folder(paths, path, extensions);
        else if (dot && is_one_of(dot + 1, extensions))
            texts_add_copy(paths, path);
        else
            others++;
        free(path);
        free(items[i]);
    }
    free(items);
    return others;
}

void listing_add(texts *paths, const char *path, const char *const *extensions)
{
    struct stat about;
    if (stat(path, &about) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    if (!S_ISDIR(about.st_mode)) {
        texts_add_copy(paths, path);
        return;
    }
    const int64_t before = paths->count, others = add_folder(paths, path, extensions);
    if (paths->count == before)
        fail("%s holds no recordings, such as .%s files", path, *extensions);
    if (others > 0)
        note(path, "left out %" PRId64 " file(s) of other types", others);
}

void listing_add_lines(texts *paths, const char *list_path, const char *const *extensions)
{
    const file list = file_load(strcmp(list_path, "-") == 0 ? "/dev/stdin" : list_path);
    if (strlen(list.bytes) != list.size)
        fail("%s is not a text with one path a line", list_path);
    char *rest = list.bytes;
    for (const char *line; (line = strsep(&rest, "\r\n"));)
        if (*line)
            listing_add(paths, line, extensions);
    free(list.bytes);
}

texts listing_names(const texts *paths)
{
    const char *first = paths->item[0];
    size_t shared = strlen(first);
    for (int64_t i = 0; i < paths->count; i++)
        while (shared > 0 &&
               (first[shared - 1] != '/' || strncmp(first, paths->item[i], shared) != 0))
            shared--;
    texts names = {0};
    for (int64_t i = 0; i < paths->count; i++)
        texts_add_copy(&names, paths->item[i] + shared);
    return names;
}
