/* The outer layer of a version 5 file: a header, then one tagged element for each variable. */
#include <matio.h>
#include <string.h>
#include <zlib.h>

#include "fail.h"
#include "mat.h"

enum { SUBSYSTEM_OFFSET = 116, ORDER_OFFSET = 126, HEADER_SIZE = 128, TAG_SIZE = 8 };

/* The start of a variable: its tag, its flags and, if it is an object, its name. */
enum { FLAGS_OFFSET = 16, NAME_OFFSET = 24, LONGEST_NAME = 63, HEAD_SIZE = 96 };

static uint32_t word_at(const file *source, const char *bytes)
{
    const bool is_little_endian = source->bytes[ORDER_OFFSET] == 'I';
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | (unsigned char)bytes[is_little_endian ? 3 - i : i];
    return word;
}

/* Keeps only the head. Returns the whole size, or 0 if the checksum fails. */
static size_t inflate_head(char *bytes, uint32_t size, char head[HEAD_SIZE])
{
    unsigned char discarded[1 << 15];
    z_stream stream = {.next_in = (unsigned char *)bytes,
                       .avail_in = size,
                       .next_out = (unsigned char *)head,
                       .avail_out = HEAD_SIZE};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        status = inflate(&stream, Z_NO_FLUSH);
        stream.next_out = discarded;
        stream.avail_out = sizeof discarded;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END ? stream.total_out : 0;
}

/* A name of up to four letters lies within its tag. */
static char *object_name(const file *source, const char *tag)
{
    const uint32_t short_length = word_at(source, tag) >> 16;
    const uint32_t length = short_length ? short_length : word_at(source, tag + 4);
    return format_text("%.*s", length < LONGEST_NAME ? (int)length : LONGEST_NAME,
                       tag + (short_length ? 4 : TAG_SIZE));
}

mat_outline mat_walk(const file *source)
{
    const char *mark = source->bytes + SUBSYSTEM_OFFSET; /* 8 bytes, of which one half is 0 */
    const size_t subsystem = word_at(source, mark) | word_at(source, mark + 4);
    mat_outline outline = {0};
    for (size_t offset = HEADER_SIZE, size; offset < source->size; offset += size) {
        char *tag = source->bytes + offset, head[HEAD_SIZE] = {0};
        const size_t left = source->size - offset;
        if (left < TAG_SIZE || (size = TAG_SIZE + (size_t)word_at(source, tag + 4)) > left)
            return (mat_outline){.damage = "it is cut short"};
        size_t contents = size;
        if (word_at(source, tag) == MAT_T_COMPRESSED)
            contents = inflate_head(tag + TAG_SIZE, (uint32_t)(size - TAG_SIZE), head);
        else
            memcpy(head, tag, size < HEAD_SIZE ? size : HEAD_SIZE);
        if (contents == 0)
            return (mat_outline){.damage = "a compressed variable fails its checksum"};
        require_room(source->path, (double)(outline.contents += contents));
        outline.variables += offset != subsystem || size < left;
        if ((word_at(source, head + FLAGS_OFFSET) & 0xFF) == MAT_C_OPAQUE)
            texts_add(&outline.objects, object_name(source, head + NAME_OFFSET));
    }
    return outline;
}
