/* What of two lists of IDs has to agree. Two sensors' files of one pass differ in their extension,
 * as 7.wav and 7.csv, and often in a word, as mic_007.wav and mag_7.csv. */
#ifndef CLI_PAIRING_H
#define CLI_PAIRING_H

#include "texts.h"

typedef struct pairing {
    texts first, second; /* a key for each ID */
    bool by_numbers;
} pairing;

/* The IDs themselves, unless one list names files. Then the names without their extension or, if
 * the lists share none of those and numbers tell the names apart, the numbers in them. */
pairing pairing_keys(const texts *first, const texts *second);
void pairing_free(pairing *keys);

#endif
