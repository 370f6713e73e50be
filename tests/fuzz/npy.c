/* An input is a .npy file. It is read as a view, either way round, and as classes. */
#include "targets.h"
#include "unwind.h"

static void read_view(file source, answer transpose)
{
    harvest found = {0};
    npy_format.read_views(source, &(reading){.transpose = transpose}, &found);
    inspect_views(&found);
}

static void read_rows(file source)
{
    read_view(source, ANSWER_AUTO);
}

static void read_columns(file source)
{
    read_view(source, ANSWER_YES);
}

static void read_classes(file source)
{
    const annotation known = npy_format.read_classes(source, 1);
    inspect_texts(&known.classes);
}

const char *fuzz_npy(const uint8_t *bytes, size_t size)
{
    if (!npy_format.recognises(&(file){.bytes = (char *)bytes, .size = size}))
        return "not .npy";
    (void)attempt(read_classes, bytes, size);
    (void)attempt(read_columns, bytes, size);
    return attempt(read_rows, bytes, size);
}
