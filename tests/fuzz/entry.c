/* libFuzzer's way in. The build defines TARGET. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    (void)TARGET(bytes, size);
    return 0;
}
