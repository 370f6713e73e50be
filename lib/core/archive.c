/* Archives in memory: the encoding of values, the header and the checksum. */
#include "core/archive.h"

#include <math.h>
#include <string.h>

enum { NEWEST_FORMAT = 2, VERSION_AT = 8, KIND_AT = 12, PAYLOAD_SIZE_AT = 16, CHECKSUM_SIZE = 4 };

static const uint8_t magic[VERSION_AT] = {0x89, 'R', 'O', 'G', 'S', 'U', 'R', 'E'};

static void encode(uint8_t *bytes, int size, uint64_t bits)
{
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

static uint64_t decode(const uint8_t *bytes, int size)
{
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    return bits;
}

/* CRC-32 as in ISO 3309. table[k] is the effect of a byte that k more follow, so that the bytes of
 * a slice do not wait for each other. */
static uint32_t checksum(const uint8_t *bytes, int64_t size)
{
    enum { SLICE = 16 };
    uint32_t table[SLICE][256];
    for (uint32_t i = 0; i < 256; i++) {
        table[0][i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[0][i] = (table[0][i] >> 1) ^ (table[0][i] & 1 ? 0xedb88320U : 0);
    }
    for (int k = 1; k < SLICE; k++)
        for (int i = 0; i < 256; i++)
            table[k][i] = (table[k - 1][i] >> 8) ^ table[0][table[k - 1][i] & 0xff];
    uint32_t crc = UINT32_MAX;
    for (; size >= SLICE; bytes += SLICE, size -= SLICE) {
        uint32_t next = 0;
#pragma GCC unroll SLICE
        for (int k = SLICE - 1; k >= 0; k--)
            next ^= table[SLICE - 1 - k][bytes[k] ^ (k < 4 ? (crc >> 8 * k) & 0xff : 0)];
        crc = next;
    }
    for (int64_t i = 0; i < size; i++)
        crc = (crc >> 8) ^ table[0][(crc ^ bytes[i]) & 0xff];
    return ~crc;
}

rogsure_status rgs_archive_damaged(const rgs_archive *archive, const char *problem)
{
    return RGS_FAIL(ROGSURE_ERROR_FORMAT, "the saved model is damaged near byte %" PRId64 ": %s",
                    archive->position, problem);
}

rogsure_status rgs_archive_expect(const rgs_archive *archive, int64_t count, int size)
{
    if (archive->arena && (count < 0 || count > (archive->size - archive->position) / size))
        return rgs_archive_damaged(archive, "its contents end too early");
    return ROGSURE_OK;
}

/* Reads or writes `count` words of `size` bytes, for which there is room. */
static void transfer_words(rgs_archive *archive, void *words, int64_t count, int size)
{
    const uint16_t one = 1;
    const int swap = *(const uint8_t *)&one ? 0 : size - 1; /* reverses a big-endian word */
    uint8_t *memory = words;
    if (archive->bytes) {
        uint8_t *file = archive->bytes + archive->position;
        const uint8_t *restrict from = archive->arena ? file : memory;
        uint8_t *restrict to = archive->arena ? memory : file;
        for (int64_t i = 0; i < count * size; i++)
            to[i] = from[i ^ swap];
    }
    archive->position += count * size;
}

static rogsure_status transfer_reals(rgs_archive *archive, void *values, int64_t count, int size)
{
    transfer_words(archive, values, count, size);
    for (int64_t i = 0; i < count; i++) {
        if (isfinite(size == sizeof(float) ? ((float *)values)[i] : ((double *)values)[i]))
            continue;
        return archive->arena ? rgs_archive_damaged(archive, "a number is not finite")
                              : RGS_FAIL(ROGSURE_ERROR_NUMERICAL,
                                         "the model holds a number that is not finite");
    }
    return ROGSURE_OK;
}

rogsure_status rgs_transfer_integer(rgs_archive *archive, int64_t *value, int64_t low, int64_t high)
{
    RGS_TRY(rgs_archive_expect(archive, 1, sizeof *value));
    transfer_words(archive, value, 1, sizeof *value);
    if (archive->arena && (*value < low || *value > high))
        return rgs_archive_damaged(archive, "an integer is out of range");
    return ROGSURE_OK;
}

rogsure_status rgs_transfer_flag(rgs_archive *archive, bool *value)
{
    int64_t number = *value;
    RGS_TRY(rgs_transfer_integer(archive, &number, 0, 1));
    if (archive->arena)
        *value = number;
    return ROGSURE_OK;
}

rogsure_status rgs_transfer_double(rgs_archive *archive, double *value)
{
    RGS_TRY(rgs_archive_expect(archive, 1, sizeof *value));
    return transfer_reals(archive, value, 1, sizeof *value);
}

rogsure_status rgs_transfer_doubles(rgs_archive *archive, double **values, int64_t count)
{
    RGS_TRY(rgs_archive_expect(archive, count, sizeof **values));
    if (archive->arena) {
        *values = RGS_ALLOC_RAW(archive->arena, double, count);
        RGS_TRY(archive->arena->status);
    }
    return transfer_reals(archive, *values, count, sizeof **values);
}

rogsure_status rgs_transfer_floats(rgs_archive *archive, float **values, int64_t count)
{
    RGS_TRY(rgs_archive_expect(archive, count, sizeof **values));
    if (archive->arena) {
        *values = RGS_ALLOC_RAW(archive->arena, float, count);
        RGS_TRY(archive->arena->status);
    }
    return transfer_reals(archive, *values, count, sizeof **values);
}

rogsure_status rgs_transfer_bytes(rgs_archive *archive, char **bytes, int64_t count)
{
    RGS_TRY(rgs_archive_expect(archive, count, 1));
    if (archive->arena) {
        *bytes = RGS_ALLOC_RAW(archive->arena, char, count);
        RGS_TRY(archive->arena->status);
    }
    transfer_words(archive, *bytes, count, 1);
    return ROGSURE_OK;
}

rogsure_status rgs_save_memory(rogsure_saved_kind kind, rgs_transfer transfer, const void *object,
                               void *buffer, int64_t capacity, int64_t *size)
{
    rgs_archive archive = {.position = RGS_ARCHIVE_HEADER_SIZE, .format = 1};
    RGS_TRY(transfer(&archive, (void *)object));
    const int64_t end = archive.position;
    *size = end + CHECKSUM_SIZE;
    if (!buffer)
        return ROGSURE_OK;
    if (capacity < *size)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "the buffer has %" PRId64 " bytes, but the model needs %" PRId64, capacity,
                        *size);
    archive = (rgs_archive){.bytes = buffer,
                            .size = end,
                            .position = RGS_ARCHIVE_HEADER_SIZE,
                            .format = archive.format,
                            .named = archive.named};
    memcpy(archive.bytes, magic, sizeof magic);
    encode(archive.bytes + VERSION_AT, 4, (uint64_t)archive.format);
    encode(archive.bytes + KIND_AT, 4, kind | (archive.named ? RGS_ARCHIVE_NAMED : 0));
    encode(archive.bytes + PAYLOAD_SIZE_AT, 8, (uint64_t)(end - RGS_ARCHIVE_HEADER_SIZE));
    RGS_TRY(transfer(&archive, (void *)object));
    encode(archive.bytes + end, CHECKSUM_SIZE, checksum(archive.bytes, end));
    return ROGSURE_OK;
}

static rogsure_status check_frame(const uint8_t *header, int64_t size)
{
    if (size < 0)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the buffer's size is negative");
    const int64_t payload = size - RGS_ARCHIVE_HEADER_SIZE - CHECKSUM_SIZE;
    if (payload < 0 || memcmp(header, magic, sizeof magic) != 0)
        return RGS_FAIL(ROGSURE_ERROR_FORMAT, "this is not a saved model, or only its first bytes");
    const uint64_t version = decode(header + VERSION_AT, 4);
    if (version < 1 || version > NEWEST_FORMAT)
        return RGS_FAIL(ROGSURE_ERROR_FORMAT,
                        "the saved model has format %" PRIu64 ", and this release reads 1 to %d",
                        version, NEWEST_FORMAT);
    const uint64_t declared = decode(header + PAYLOAD_SIZE_AT, 8);
    if (declared != (uint64_t)payload)
        return RGS_FAIL(ROGSURE_ERROR_FORMAT,
                        "the saved model is truncated or damaged: it has %" PRId64
                        " bytes of contents, not %" PRIu64,
                        payload, declared);
    return ROGSURE_OK;
}

static rogsure_saved_kind kind_of(const uint8_t *header)
{
    return decode(header + KIND_AT, 4) & ~(uint64_t)RGS_ARCHIVE_NAMED;
}

rogsure_status rgs_archive_check_header(rogsure_saved_kind kind, const uint8_t *header,
                                        int64_t size)
{
    RGS_TRY(check_frame(header, size));
    if (kind_of(header) != kind)
        return RGS_FAIL(ROGSURE_ERROR_FORMAT, "the saved model is of another kind");
    return ROGSURE_OK;
}

rogsure_status rgs_archive_split(const uint8_t *bytes, int64_t size, bool verify,
                                 rgs_archive_parts *parts)
{
    RGS_TRY(check_frame(bytes, size));
    const uint8_t *start = bytes + RGS_ARCHIVE_HEADER_SIZE, *end = bytes + size - CHECKSUM_SIZE;
    if (verify && decode(end, CHECKSUM_SIZE) != checksum(bytes, end - bytes))
        return RGS_FAIL(ROGSURE_ERROR_FORMAT, "the saved model is damaged: its checksum is wrong");
    const int format = (int)decode(bytes + VERSION_AT, 4);
    *parts = (rgs_archive_parts){kind_of(bytes), "", start, 0, end - start, format};
    if (!(decode(bytes + KIND_AT, 4) & RGS_ARCHIVE_NAMED))
        return ROGSURE_OK;
    const int64_t room = end - start - (int64_t)sizeof(int64_t);
    const int64_t length = room > 0 ? (int64_t)decode(start, sizeof(int64_t)) : 0;
    if (length < 1 || length > room || end[length - room - 1] != '\0')
        return RGS_FAIL(ROGSURE_ERROR_FORMAT, "the saved model's class names are damaged");
    *parts = (rgs_archive_parts){
        parts->kind, (const char *)end - room, end - room + length, length, room - length, format};
    return ROGSURE_OK;
}

rogsure_status rgs_load_memory(rogsure_saved_kind kind, rgs_transfer transfer, void *object,
                               rgs_arena *arena, const void *buffer, int64_t size)
{
    RGS_TRY(rgs_archive_check_header(kind, buffer, size));
    rgs_archive_parts parts;
    RGS_TRY(rgs_archive_split(buffer, size, true, &parts));
    rgs_archive archive = {
        arena,        (uint8_t *)buffer,   size - CHECKSUM_SIZE, RGS_ARCHIVE_HEADER_SIZE,
        parts.format, parts.names_size > 0};
    RGS_TRY(transfer(&archive, object));
    if (archive.position != archive.size)
        return rgs_archive_damaged(&archive, "more follows its contents");
    return ROGSURE_OK;
}
