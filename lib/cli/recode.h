/* Changing the encoding of text, by iconv. */
#ifndef CLI_RECODE_H
#define CLI_RECODE_H

#include <stddef.h>

/* UTF-16 and UTF-32 in this machine's byte order. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define NATIVE_UTF(bits) "UTF-" #bits "LE"
#else
#define NATIVE_UTF(bits) "UTF-" #bits "BE"
#endif

/* Returns new text with a NUL after it, and changes `size` to its bytes. For bytes that are not
 * text in `from` it returns NULL, and `size` counts those before the fault. */
char *recode(const char *from, const char *to, const char *bytes, size_t *size);

#endif
