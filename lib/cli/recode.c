#include "recode.h"

#include <iconv.h>
#include <stdlib.h>

#include "fail.h"

char *recode(const char *from, const char *to, const char *bytes, size_t *size)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        fail("this system cannot convert text from %s to %s", from, to);
    size_t left = *size, room = 4 * left; /* no character takes more than 4 bytes */
    char *text = resize(NULL, room + 1, 1), *in = (char *)bytes, *out = text;
    const bool is_text = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *out = '\0';
    *size = is_text ? (size_t)(out - text) : *size - left;
    if (is_text)
        return resize(text, *size + 1, 1);
    free(text);
    return NULL;
}
