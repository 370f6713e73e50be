/* Saving and loading: one `transfer` function per structure does both, so the two cannot drift.
 *
 * A file is a header (magic, format version, kind, payload size), the payload and a CRC-32 of all
 * that, little-endian throughout: see docs/format.md. */
#ifndef RGS_CORE_ARCHIVE_H
#define RGS_CORE_ARCHIVE_H

#include <rogsure/saved.h>

#include <stdbool.h>

#include "core/memory.h"

enum { RGS_ARCHIVE_HEADER_SIZE = 24 };

typedef struct rgs_archive {
    rgs_arena *arena; /* receives what is loaded; NULL while saving, when nothing is modified */
    uint8_t *bytes;   /* NULL while only measuring */
    int64_t size, position;
    int format; /* of the file; while saving, the oldest that holds all so far */
    bool named; /* whether the payload starts with the names of classes */
} rgs_archive;

typedef rogsure_status (*rgs_transfer)(rgs_archive *archive, void *object);

/* Loading refuses an integer outside low..high, any number that is not finite, and an array longer
 * than what is left of the file, before allocating it. */
rogsure_status rgs_transfer_integer(rgs_archive *archive, int64_t *value, int64_t low,
                                    int64_t high);
rogsure_status rgs_transfer_flag(rgs_archive *archive, bool *value);
rogsure_status rgs_transfer_double(rgs_archive *archive, double *value);
rogsure_status rgs_transfer_doubles(rgs_archive *archive, double **values, int64_t count);
rogsure_status rgs_transfer_floats(rgs_archive *archive, float **values, int64_t count);
rogsure_status rgs_transfer_bytes(rgs_archive *archive, char **bytes, int64_t count);

/* Whether a part follows that came with this format. A model that is saved without any such part,
 * as `present` says, keeps the older format. */
static inline bool rgs_archive_has_format(rgs_archive *archive, int format, bool present)
{
    if (!archive->arena && present && archive->format < format)
        archive->format = format;
    return archive->format >= format;
}

/* While loading, refuses unless `count` items of `size` bytes are left: call it before allocating.
 */
rogsure_status rgs_archive_expect(const rgs_archive *archive, int64_t count, int size);

/* Fails a load, naming the place. */
rogsure_status rgs_archive_damaged(const rgs_archive *archive, const char *problem);

/* Checks the header of an archive whose whole length is `size`. */
rogsure_status rgs_archive_check_header(rogsure_saved_kind kind, const uint8_t *header,
                                        int64_t size);

/* Added to the kind if the names of classes come before the model. */
enum { RGS_ARCHIVE_NAMED = 1 << 16 };

/* These point into the archive. */
typedef struct rgs_archive_parts {
    rogsure_saved_kind kind;
    const char *names;
    const uint8_t *model;
    int64_t names_size, model_size;
    int format;
} rgs_archive_parts;

/* Checks the header, the names and, if `verify` is set, the checksum. */
rogsure_status rgs_archive_split(const uint8_t *bytes, int64_t size, bool verify,
                                 rgs_archive_parts *parts);

/* Sets *size, and fills `buffer` unless it is NULL. */
rogsure_status rgs_save_memory(rogsure_saved_kind kind, rgs_transfer transfer, const void *object,
                               void *buffer, int64_t capacity, int64_t *size);

/* Writes beside `path` and renames, so that a failure leaves an older file whole. */
rogsure_status rgs_save_file(rogsure_saved_kind kind, rgs_transfer transfer, const void *object,
                             const char *path);

/* `object` starts zeroed. */
rogsure_status rgs_load_memory(rogsure_saved_kind kind, rgs_transfer transfer, void *object,
                               rgs_arena *arena, const void *buffer, int64_t size);
rogsure_status rgs_load_file(rogsure_saved_kind kind, rgs_transfer transfer, void *object,
                             rgs_arena *arena, const char *path);

#endif
