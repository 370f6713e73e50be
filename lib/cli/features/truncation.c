#include "truncation.h"

#include <stdlib.h>
#include <string.h>

/* A recorder that writes to a pipe leaves a size from here up to 2^32, meaning "unknown". */
#define PLACEHOLDER_SIZE 0x7F000000LL

/* The line is such as "data : 16000 (should be 7956)". */
bool truncation_is_logged(const char *log)
{
    static const char *const labels[] = {
        "\ndata : ", "\n SSND : ", "\nriff : ", "\n  Riff size : ", "\n  Data Size   : "};
    static const char correction[] = " (should be ";
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        const char *line = strstr(log, labels[i]);
        if (!line)
            continue;
        char *end;
        const long long promised = strtoll(line + strlen(labels[i]), &end, 10);
        if (strncmp(end, correction, strlen(correction)) == 0 &&
            (promised < PLACEHOLDER_SIZE || promised > 0xFFFFFFFFLL) &&
            promised > strtoll(end + strlen(correction), NULL, 10))
            return true;
    }
    /* An Ogg file that ends within a page. */
    return strstr(log, "lacks an end-of-stream bit") && strstr(log, "Junk after the last page");
}
