#include "mpeg.h"

#include <stdbool.h>
#include <string.h>

enum { TAG_HEADER_SIZE = 10 };

/* Eleven bits of 1, then a version, a layer, a bit rate and a sample rate that all exist. */
static bool starts_frame(const unsigned char *at)
{
    return at[0] == 0xFF && at[1] >> 5 == 7 && (at[1] >> 3 & 3) != 1 && (at[1] >> 1 & 3) != 0 &&
           at[2] >> 4 != 15 && (at[2] >> 2 & 3) != 3;
}

int64_t mpeg_first_frame(const unsigned char *bytes, int64_t size)
{
    for (int64_t offset = 0; offset + TAG_HEADER_SIZE <= size;) {
        const unsigned char *at = bytes + offset;
        if (starts_frame(at))
            return offset;
        if (memcmp(at, "ID3", 3) == 0) /* its size has seven bits in each of four bytes */
            offset += TAG_HEADER_SIZE + (at[6] << 21 | at[7] << 14 | at[8] << 7 | at[9]);
        else
            offset++;
    }
    return size;
}
