/* Stands in for the command's fail.c: a failure returns to the target instead of exiting. */
#ifndef FUZZ_UNWIND_H
#define FUZZ_UNWIND_H

#include "cli/formats.h"

/* Gives `read` a copy of the bytes, then frees what it left, and its notes. Returns the message
 * that it failed with, or "". */
const char *attempt(void (*read)(file source), const uint8_t *bytes, size_t size);

/* Checks what the command relies on in the views, reading all of them. */
void inspect_views(const harvest *found);
void inspect_texts(const texts *list);

#endif
