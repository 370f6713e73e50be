/* From a path to the bytes that a reader is given: loading, unpacking and decoding. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "fail.h"
#include "formats.h"
#include "recode.h"

enum { MEMBER_OVERHEAD = 512 }; /* bytes, so that countless empty files meet the limit too */

static file read_whole(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        fail("cannot read %s: %s", path, strerror(errno));
    file source = {.path = path};
    struct stat about;
    const bool is_sized = fstat(fileno(stream), &about) == 0 && S_ISREG(about.st_mode);
    size_t capacity = 0;
    do {
        capacity += capacity > 0 ? capacity : BUFSIZ + (is_sized ? (size_t)about.st_size : 0);
        require_room(path, (double)capacity);
        source.bytes = resize(source.bytes, capacity + 1, 1);
        source.size += fread(source.bytes + source.size, 1, capacity - source.size, stream);
    } while (source.size == capacity);
    if (ferror(stream))
        fail("cannot read %s: %s", path, strerror(errno));
    (void)fclose(stream);
    source.bytes[source.size] = '\0';
    return source;
}

static bool has_at(const file *source, size_t offset, const char *mark)
{
    return source->size >= offset && strncmp(source->bytes + offset, mark, strlen(mark)) == 0;
}

static void check_archive(struct archive *reader, const char *path, bool is_sound)
{
    const char *cause = archive_error_string(reader);
    if (!is_sound)
        fail("cannot unpack %s: %s", path, cause ? cause : "it is damaged or cut short");
}

/* The size that an archive states is not trusted. `held` counts the bytes of earlier members. */
static file read_member(struct archive *reader, const char *path, size_t held)
{
    file member = {.path = path};
    size_t capacity = 0;
    for (la_ssize_t got = 1; got > 0; member.size += (size_t)got) {
        if (member.size == capacity) {
            capacity += capacity / 2 + BUFSIZ;
            require_room(path, (double)held + (double)capacity);
            member.bytes = resize(member.bytes, capacity + 1, 1);
        }
        got = archive_read_data(reader, member.bytes + member.size, capacity - member.size);
        check_archive(reader, path, got >= 0);
    }
    member.bytes = resize(member.bytes, member.size + 1, 1);
    member.bytes[member.size] = '\0';
    return member;
}

file_list archive_members(const file *source)
{
    /* libarchive gives a zip's names in the thread's locale, and the C locale has no accents. */
    locale_t utf8 = has_at(source, 0, "PK") ? newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) : NULL;
    locale_t usual = uselocale(utf8);
    struct archive *reader = archive_read_new();
    if (!reader)
        fail("out of memory");
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_format_zip(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_empty(reader);
    archive_read_support_format_raw(reader);
    check_archive(reader, source->path,
                  archive_read_open_memory(reader, source->bytes, source->size) == ARCHIVE_OK);
    file_list list = {0};
    size_t held = 0;
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        check_archive(reader, source->path, status == ARCHIVE_OK || status == ARCHIVE_WARN);
        if (archive_format(reader) == ARCHIVE_FORMAT_RAW && archive_filter_count(reader) == 1)
            break;
        const char *name = archive_entry_pathname(entry);
        /* macOS adds a file ._NAME beside each file that it packs. */
        if (archive_entry_filetype(entry) != AE_IFREG ||
            (name && !strncmp(basename(name), "._", 2)))
            continue;
        list.item = grow(list.item, list.names.count, sizeof *list.item);
        list.item[list.names.count] = read_member(reader, source->path, held);
        held += list.item[list.names.count].size + MEMBER_OVERHEAD;
        texts_add_copy(&list.names, name ? name : "");
    }
    archive_read_free(reader);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    return list;
}

void file_list_free(file_list *list)
{
    for (int64_t i = 0; i < list->names.count; i++)
        free(list->item[i].bytes);
    free(list->item);
    texts_free(&list->names);
}

/* A zip archive starts with the name of its first file. */
static bool is_npz(const file *source)
{
    enum { NAME_LENGTH = 26, NAME = 30 };
    if (source->size < NAME || !has_at(source, 0, "PK\3\4"))
        return false;
    return has_at(source, NAME + (unsigned char)source->bytes[NAME_LENGTH] - strlen(".npy"),
                  ".npy");
}

static void refuse_format(const char *path, const char *what)
{
    fail("%s is %s, which is not read; save the data as CSV or .npy", path, what);
}

static void unpack(file *source)
{
    file_list list = archive_members(source);
    if (texts_contain(&list.names, "xl/workbook.xml"))
        refuse_format(source->path, "an Excel workbook (xlsx)");
    if (texts_contain(&list.names, "content.xml"))
        refuse_format(source->path, "an OpenDocument spreadsheet (ods)");
    if (list.names.count > 1)
        fail("%s is an archive of %" PRId64 " files, such as '%.40s'; unpack it, and give those "
             "that are meant",
             source->path, list.names.count, *list.names.item);
    if (list.names.count == 1) {
        const file packed = *source;
        *source = *list.item;
        *list.item = packed;
    }
    file_list_free(&list);
}

static void decode_utf16(file *source)
{
    char *text = recode("UTF-16", "UTF-8", source->bytes, &source->size);
    if (!text)
        fail("%s: its UTF-16 text is damaged at byte %zu", source->path, source->size + 1);
    free(source->bytes);
    source->bytes = text;
}

static void refuse_unread_formats(const file *source)
{
    static const struct {
        const char *mark, *what;
    } unread[] = {{"PAR1\x15", "a Parquet file"},
                  {"\x89HDF\r\n", "an HDF5 file"},
                  {"%%MatrixMarket", "a Matrix Market file"},
                  {"\xD0\xCF\x11\xE0", "an Excel workbook (xls)"},
                  {"ARROW1", "an Arrow or Feather file"}};
    for (size_t i = 0; i < sizeof unread / sizeof *unread; i++)
        if (strncasecmp(source->bytes, unread[i].mark, strlen(unread[i].mark)) == 0)
            refuse_format(source->path, unread[i].what);
}

file file_load(const char *path)
{
    file source = read_whole(path);
    if (!is_npz(&source))
        unpack(&source);
    if (has_at(&source, 0, "\xFF\xFE") || has_at(&source, 0, "\xFE\xFF"))
        decode_utf16(&source);
    refuse_unread_formats(&source);
    return source;
}
